//! What passes a limit of a world is refused before the work that it would take, and told the way out.

use std::fs::File;

use crate::kit_files::Project;

const WORLD: &str = "contract = 2\npitch = 4\nauto = { size = 4, at = [0, 0], kits = ['grassland'] }\n";
const LEVEL: &str = "elevation = { heights = [[9]], detail = 0 }\nrivers = 0\n";

#[test]
fn each_is_refused_with_its_limit() {
    let project = Project::new("");
    project.put("dem.asc", include_bytes!("../../digests/worlds/coast.asc"));
    File::create(project.0.path().join("dem.prj")).unwrap().set_len(1 << 30).unwrap();
    image::GrayImage::new(16_385, 1).save(project.0.path().join("strip.bmp")).unwrap();
    // The first route, in the sea, would be refused if it were searched for.
    let routes =
        "elevation.heights = [[-9]]\nroute = [{ between = [[9, 9], [99, 99]] }, { between = [[9, 9], [30000.1, 9]] }]";
    for (lines, words) in [
        (
            &*"[[zone]]\nkit = 'forest'\nat = [0, 0]\nradius = 9\n".repeat(4097),
            "a list of 4097, and must be a list of 0 to 4096",
        ),
        ("elevation.file = 'dem.asc'", "a sidecar may have 16 MiB"),
        ("[[material]]\nname = 'grass'\ncolour_image = 'strip.bmp'", "a side may have 16384"),
        (routes, "(9, 9) to (30000.1, 9), and must be two stops from 1 m to 20 km apart"),
    ] {
        let error = project.load(&format!("{WORLD}{lines}")).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_road_is_never_told_to_take_a_grade_that_is_refused() {
    let tower = "{ kind = 'raise', at = [99, 99], radius = 20, height = 400 }";
    let road = "{ kind = 'road', points = [[60, 99], [99, 99]] }";
    let error = Project::new("").load(&format!("{WORLD}{LEVEL}edit = [{tower}, {road}]")).unwrap_err();
    assert!(error.contains("`points` is a list that no `grade` can follow"), "{error}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_memory_cannot_hold_is_an_error() {
    let project = Project::new("map = { file = 'kits.png', legend = { '#228b22' = 'forest' } }");
    File::create(project.0.path().join("kits.png")).unwrap().set_len(2 << 30).unwrap();
    let script = "ulimit -v 2000000 && exec \"$0\" query w.toml 0 0";
    let mut capped = std::process::Command::new("sh");
    let output = capped.args(["-c", script, env!("CARGO_BIN_EXE_seamkit")]).current_dir(&project.0).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && said.contains("not enough memory for its 2048 MiB"), "{said}");
}
