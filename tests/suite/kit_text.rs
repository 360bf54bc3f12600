//! Text from a kit file stays text: on the terminal, in reports, in the world file, in exports and in the viewer.

use std::fs;
use std::path::Path;

use seamkit::KnobValue;
use seamkit::materials::Asset;
use seamkit::prelude::*;
use seamkit_kit_file::{Contents, seal};
use serde_json::Value as Json;

use crate::kit_files::Project;
use crate::wat_kit::{SOUND, WatKit};

const MARK: &str = "QUUX9";
const NASTY: &str = "QUUX9<b>]]>&\"'`$(x),/../\\\r\nmtllib x\u{1b}[2J\u{9b}\u{7f}\u{202e}\u{ffff}";
const WORLD: &str = "pitch = 4\nsea_level = 'none'\n[[block]]\nkit = 'odd'\nat = [0, 0]\n";

/// The pinned kit, with that text wherever its description and its model take any.
fn nasty_kit() -> Vec<u8> {
    let Contents { module, mut description, .. } =
        Contents::read(include_bytes!("../../digests/worlds/version-1.kit")).unwrap();
    let mut stone = gltf::Glb::from_slice(include_bytes!("../../digests/worlds/stone.glb")).unwrap();
    let mut json: Json = serde_json::from_slice(&stone.json).unwrap();
    for list in ["nodes", "meshes", "materials", "scenes"] {
        json.get_mut(list).and_then(Json::as_array_mut).into_iter().flatten().for_each(|it| it["name"] = NASTY.into());
    }
    stone.json = json.to_string().into_bytes().into();
    let image = include_bytes!("../../digests/worlds/level.png").to_vec();
    description.materials[0].colour_image = Some(Asset::new(&format!("{NASTY}.png"), image));
    description.models[0].variants = vec![Asset::new(NASTY, stone.to_vec().unwrap())];
    (description.summary, description.knobs[3].help, description.knobs[3].unit) =
        (NASTY.into(), NASTY.into(), NASTY.into());
    seal(module, &description)
}

#[track_caller]
fn assert_inert(text: &str) {
    let acts = |c: char| c.is_control() && c != '\n' || ['\u{202e}', '\u{ffff}'].contains(&c);
    assert!(!text.contains(acts) && !text.contains("\nmtllib x"), "{text:?}");
}

/// The name and the bytes of each file under a folder.
fn files_in(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = |path: &Path| vec![(path.file_name().unwrap().to_str().unwrap().into(), fs::read(path).unwrap())];
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { files(&path) }).collect()
}

#[test]
fn a_description_is_shown_as_text_and_reaches_no_export() {
    let project = Project::new(&format!("kits.odd.file = 'kits/a.kit'\n{WORLD}"));
    project.put("kits/a.kit", nasty_kit());
    for line in ["kits kits/a.kit", "kits kits", "kits w.toml", "kits kits/a.kit --json", "schema w.toml"] {
        let said = project.run(line, 0);
        assert!(said.contains("QUUX9<b>"), "{line}");
        assert_inert(&said);
    }
    let formats = "glb,obj,fbx,usdz,instances,heightmap,unity,unreal,godot";
    assert_inert(&project.run(&format!("build w.toml --no-preview --format {formats}"), 0));
    assert!(project.text("out/world.obj").contains("odd_stones_scatter"));
    for (name, bytes) in files_in(&project.0.path().join("out")) {
        assert!(name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c)), "{name}");
        if name == "manifest.json" {
            serde_json::from_slice::<Json>(&bytes).unwrap();
            assert_inert(str::from_utf8(&bytes).unwrap());
        } else {
            assert!(!bytes.windows(MARK.len()).any(|it| it == MARK.as_bytes()), "{name}");
        }
    }
}

#[test]
fn a_name_that_would_reach_a_file_or_a_shell_is_refused() {
    let (project, plain) = (Project::new(WORLD), || SOUND.description());
    let mut choice = Knob::choice("rock", &["grey"], "");
    choice.default = KnobValue::Choice(NASTY.into());
    for description in [
        Description::new(NASTY, ""),
        plain().knob(Knob::switch(NASTY, true, "")),
        plain().knob(Knob::choice("rock", &[NASTY], "")),
        plain().knob(choice),
        plain().material(Material::new(NASTY, Surface::Dirt)),
        plain().model(OwnModel::new(NASTY, [Asset::new("", Vec::new())])),
    ] {
        let file = seal(&SOUND.module(), &description);
        let error = seamkit::kit_file::from_bytes(&file).unwrap_err().to_string();
        assert!(error.contains(MARK), "{error}");
        assert_inert(&error);
        project.put("kits/a.kit", file);
        assert_inert(&project.run("add kits/a.kit w.toml", 2));
    }
    assert_eq!(project.text("w.toml"), WORLD);
}

#[test]
fn a_features_name_and_a_panic_are_text_in_every_report() {
    // The question 2 carries the message of a panic.
    let more =
        format!("(data (i32.const 512) \"\\02{}\")", String::from_iter(NASTY.bytes().map(|it| format!("\\{it:02x}"))));
    let first = format!("(call $ask (i32.const 512) (i32.const {}) (i32.const 0) (i32.const 0))", NASTY.len() + 1);
    let mut module = WatKit { more: &more, first: &first, ..SOUND }.module();
    let name = module.windows(5).position(|it| it == b"hills").unwrap();
    module[name..name + 5].copy_from_slice(b"<i>\x1b\n");
    let project = Project::new(&format!("kits.odd.file = 'kits/a.kit'\n{WORLD}"));
    project.put("kits/a.kit", seal(&module, &SOUND.description()));
    for (line, code) in [("check w.toml --junit r.xml", 1), ("check w.toml --json", 1), ("query w.toml 30 30", 2)] {
        let said = project.run(line, code);
        assert!(said.contains("QUUX9<b>") && said.contains("<i>"), "{line}: {said}");
        assert_inert(&said);
    }
    let report = project.text("r.xml");
    assert!(report.contains("QUUX9&lt;b&gt;") && !report.contains("<b>") && !report.contains("<i>"), "{report}");
    assert_inert(&report);
}

#[test]
fn the_viewers_page_never_reads_text_as_markup() {
    let scripts = files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/viewer/page"));
    assert!(scripts.iter().any(|(name, _)| name == "panel.js"));
    for (name, bytes) in scripts {
        let text = String::from_utf8_lossy(&bytes);
        let sinks = ["innerHTML", "outerHTML", "insertAdjacentHTML", "document.write", "srcdoc", "DOMParser", "eval("];
        assert!(!sinks.iter().any(|sink| text.contains(sink)), "{name}");
    }
}
