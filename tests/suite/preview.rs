//! `seamkit preview`, end to end.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use assert_cmd::assert::Assert;

const WORLD: &str = "seed = 7\n\n[[block]]\nkit = \"forest\"\nat = [0, 0]\nsize = [2, 1]\npitch = 4\n";

fn preview(folder: &Path, args: &str) -> Assert {
    Command::new(env!("CARGO_BIN_EXE_seamkit")).current_dir(folder).arg("preview").args(args.split(' ')).assert()
}

/// The width and height in a PNG's header.
fn size(png: &[u8]) -> [u32; 2] {
    assert_eq!(&png[..4], b"\x89PNG");
    [16, 20].map(|at| u32::from_be_bytes(png[at..at + 4].try_into().unwrap()))
}

#[test]
fn each_option_changes_a_kits_picture_and_threads_do_not() {
    let folder = tempfile::tempdir().unwrap();
    let picture = |more: &str| {
        preview(folder.path(), &format!("forest --out a.png --width 96 --size 1 {more}")).success();
        fs::read(folder.path().join("a.png")).unwrap()
    };
    let plain = picture("--threads 1");
    assert_eq!(size(&plain), [96, 54]);
    assert!(plain == picture("--threads 3"));
    for option in
        ["--seed 5", "--pitch 4", "--set clearing=30", "--shading flat", "--azimuth -90", "--tilt 60", "--zoom 2"]
    {
        assert!(plain != picture(option), "{option}");
    }
}

#[test]
fn the_moon_is_shown_without_rivers_unless_they_are_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let [plain, dry, wet] = ["", " --rivers none", " --rivers 1"].map(|more| {
        preview(folder.path(), &format!("moon --out a.png --width 64 --size 4 --pitch 4{more}")).success();
        fs::read(folder.path().join("a.png")).unwrap()
    });
    assert!(plain == dry && plain != wet);
}

#[test]
fn a_world_file_gives_a_map_of_its_own_shape() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("w.toml"), WORLD).unwrap();
    preview(folder.path(), "w.toml --view map --height 40 --out map.png").success();
    assert_eq!(size(&fs::read(folder.path().join("map.png")).unwrap()), [80, 40]);
}

#[test]
fn bad_input_is_refused_and_nothing_is_written() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("w.toml"), WORLD).unwrap();
    for (args, message) in [
        ("w.toml --out w.toml", ".png"),
        ("w.toml --out a.png --width 5000", "from 16 to 4096"),
        ("w.toml --out a.png --zoom nan", "the zoom cannot be NaN"),
        ("w.toml --out a.png --look-at -5,900", "x 0 to 128 and z 0 to 64"),
        ("w.toml --out a.png --look-at 5", "x and z in metres"),
        ("w.toml --out a.png --size 2", "are for a kit"),
        ("w.toml --out a.png --view map --tilt 40", "north up"),
        ("forrest --out a.png", "`forest`"),
    ] {
        let stderr = preview(folder.path(), args).code(2).get_output().stderr.clone();
        let stderr = String::from_utf8(stderr).unwrap();
        assert!(stderr.contains(message), "{args}: {stderr}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(folder.path().join("w.toml")).unwrap(), WORLD);
}

#[test]
fn an_imported_image_is_named_in_the_manifest_and_never_written_over() {
    let folder = tempfile::tempdir().unwrap();
    let run =
        |args: &str| Command::new(env!("CARGO_BIN_EXE_seamkit")).current_dir(&folder).args(args.split(' ')).assert();
    // Four grey pixels.
    let image = b"\x89PNG\x0d\x0a\x1a\x0a\0\0\0\x0dIHDR\0\0\0\x02\0\0\0\x02\x08\0\0\0\0W\xddR\xf8\
        \0\0\0\x0eIDATx\x9cc\x60\x08\x60X\xf0\x1f\0\x03\x85\x01\xf0\xd9\xb5\xaa\x28\0\0\0\0IEND\xaeB\x60\x82";
    fs::write(folder.path().join("preview.png"), image).unwrap();
    fs::write(folder.path().join("w.toml"), format!("{WORLD}[elevation]\nfile = './preview.png'\nrange = [9, 60]"))
        .unwrap();
    for args in [
        "preview w.toml --out preview.png",
        "judge w.toml --sheet preview.png",
        "build w.toml --out .",
        "check w.toml --junit preview.png",
    ] {
        let refusal = run(args).code(2);
        assert!(String::from_utf8_lossy(&refusal.get_output().stderr).contains("the world imports"), "{args}");
    }
    assert_eq!(fs::read(folder.path().join("preview.png")).unwrap(), image);

    run("build w.toml").success();
    let manifest: serde_json::Value =
        serde_json::from_slice(&fs::read(folder.path().join("out/manifest.json")).unwrap()).unwrap();
    let import = serde_json::json!({ "table": "elevation", "name": "preview.png", "bytes": image.len(), "sha256": "1745f08ba5fa7cbc9051ff76b7b9fc725334cff48deba2b4f28cb343244c7abb" });
    assert_eq!(manifest["imports"], serde_json::json!([import]));
    assert_eq!(manifest["base"]["elevation"]["samples"], serde_json::json!([2, 2]));
}

#[test]
fn labels_write_names_on_a_map_and_spell_out_other_letters() {
    let folder = tempfile::tempdir().unwrap();
    let picture = |name: &str, flag: &str| {
        let world = format!(
            "contract = 2\npitch = 4\nelevation = {{ heights = [[30]] }}\nauto = {{ size = 4, kits = ['farm'] }}
            range = [{{ name = '{name}', points = [{{ at = [0, 0], height = 70 }}] }}]"
        );
        fs::write(folder.path().join("w.toml"), world).unwrap();
        preview(folder.path(), &format!("w.toml --out a.png --width 200 --no-scatter {flag}")).success();
        fs::read(folder.path().join("a.png")).unwrap()
    };
    let labelled = picture("Älvsjö", "--labels");
    assert!(labelled == picture("alvsjo", "--labels") && labelled != picture("Alvsja", "--labels"));
    assert!(picture("a", "--view map") == picture("b", "--view map"));
    preview(folder.path(), "w.toml --out a.png --labels --view oblique").code(2);
}

#[test]
fn each_option_changes_a_picture_from_eye_level_and_threads_do_not() {
    let folder = tempfile::tempdir().unwrap();
    let picture = |more: &str| {
        preview(folder.path(), &format!("forest --eye 30,-40 --pitch 4 --out a.png --width 48 {more}")).success();
        fs::read(folder.path().join("a.png")).unwrap()
    };
    let plain = picture("--threads 1");
    assert_eq!(size(&plain), [48, 27]);
    assert!(plain == picture("--threads 3"));
    for option in ["--sun 90,10", "--sky space", "--look-at 90,0", "--tilt -20", "--shading flat", "--no-scatter"] {
        assert!(plain != picture(option), "{option}");
    }
}

#[test]
fn an_eye_with_nowhere_to_stand_is_told_why() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("w.toml"), format!("{WORLD}\n[[edit]]\nkind = 'hole'\nat = [20, 20]\nradius = 6\n"))
        .unwrap();
    for (args, words) in [
        ("--eye 500,0", "no block at 500,0"),
        ("--eye 20,20", "hole at 20,20"),
        ("--eye 9", "x and z in metres"),
        ("--eye 60,30 --sun 90,0", "from 2 to 90"),
        ("--eye 60,30 --view map", "cannot be used with"),
        ("--eye 60,30 --look-at 9,9 --tilt 3", "leave out --azimuth and --tilt"),
        ("--sun 90,20", "--eye"),
    ] {
        let refused = preview(folder.path(), &format!("w.toml --out a.png {args}")).code(2);
        let said = String::from_utf8_lossy(&refused.get_output().stderr).into_owned();
        assert!(said.contains(words) && !folder.path().join("a.png").exists(), "{args}: {said}");
    }
}

#[test]
fn a_layers_own_model_shows_from_afar_and_from_eye_level() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("stone.glb"), include_bytes!("../../digests/worlds/stone.glb")).unwrap();
    for view in ["--view oblique", "--eye 60,30"] {
        let [own, stand_in] = ["file = 'stone.glb'\n", ""].map(|model| {
            let layer = format!("[[layer]]\nname = 'bushes'\n{model}scale = 5\ntint = ['#808080', '#808080']\n");
            fs::write(folder.path().join("w.toml"), format!("sea_level = 'none'\n{WORLD}{layer}")).unwrap();
            preview(folder.path(), &format!("w.toml --out a.png --width 64 {view}")).success();
            fs::read(folder.path().join("a.png")).unwrap()
        });
        assert!(own != stand_in, "{view}");
    }
}
