//! `seamkit new` and `seamkit init`. What takes compiling the new crate is in `.ci/tutorial`.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::tempdir;

const URL: &str = "https://example.com/seamkit.git";

/// The exit code and standard error of `seamkit new`, run in `folder`.
fn new(folder: &Path, arguments: &[&str]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_seamkit"));
    let output = command.current_dir(folder).arg("new").args(arguments).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

fn dependency(folder: &Path) -> toml::Value {
    let manifest: toml::Table = fs::read_to_string(folder.join("Cargo.toml")).unwrap().parse().unwrap();
    manifest["dependencies"]["seamkit"].clone()
}

#[test]
fn the_kit_is_short_and_formatted_whatever_its_name() {
    let scratch = tempdir().unwrap();
    for name in ["a", "forest", "kit", "noise", "my-kit", "deep/er/salt_flats-2/", "abcdefghijklmnopqrstuvwxyz0123"] {
        assert_eq!(new(scratch.path(), &[name, "--git", URL]), (0, String::new()));
        let folder = scratch.path().join(name);
        assert_eq!(dependency(&folder)["git"].as_str(), Some(URL));
        let kit = fs::read_to_string(folder.join("src/lib.rs")).unwrap();
        assert!(kit.lines().count() <= 40 && !kit.contains("{{") && !kit.contains("struct Kit;"), "{kit}");
        let files = ["src/lib.rs", "tests/kit.rs"].map(|file| folder.join(file));
        assert!(Command::new("rustfmt").args(["--check", "--edition=2024"]).args(files).status().unwrap().success());
    }
}

#[test]
fn a_refusal_gives_the_mend_and_writes_nothing() {
    let scratch = tempdir().unwrap();
    for (arguments, words) in [
        (&["seamkit"][..], "try `my-seamkit`"),
        (&["seamkit-world"], "seamkit has a crate"),
        (&["seamkit_viewer"], "seamkit has a crate"),
        (&["none"], "stands for no block"),
        (&["parent/loop"], "Rust keyword"),
        (&["test"], "try `my-test`"),
        (&["proc-macro"], "Rust has a crate"),
        (&["build"], "cargo keeps it"),
        (&["Salt Flats"], "try `salt-flats`"),
        (&["3d"], "try `my-3d`"),
        (&["a--b"], "try `a-b`"),
        (&["."], "try `my-kit`"),
        (&["abcdefghijklmnopqrstuvwxyz01234"], "the most is 30"),
        (&["fine", "--git", "../seamkit"], "use --path"),
        (&["fine", "--path", "missing"], "cannot take seamkit from `missing`"),
        (&["fine", "--path", concat!(env!("CARGO_MANIFEST_DIR"), "/kits")], "package named `seamkit`"),
        (&["fine", "--git", URL, "--path", "."], "cannot be used with"),
    ] {
        let (code, message) = new(scratch.path(), arguments);
        assert!(code == 2 && message.contains(words), "{arguments:?}: {message}");
        assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 0);
    }
}

#[test]
fn it_never_overwrites() {
    let scratch = tempdir().unwrap();
    fs::create_dir(scratch.path().join("folder")).unwrap();
    let mine = ["file", "folder/Cargo.toml"].map(|path| scratch.path().join(path));
    mine.iter().for_each(|path| fs::write(path, "mine").unwrap());
    for (name, words) in [("file", "already exists"), ("folder/", "already exists"), ("file/kit", "cannot make")] {
        let (code, message) = new(scratch.path(), &[name]);
        assert!(code == 2 && message.contains(words), "{name}: {message}");
    }
    assert_eq!(mine.map(|path| fs::read_to_string(path).unwrap()), ["mine"; 2]);
}

#[test]
fn a_url_loses_its_credentials() {
    let scratch = tempdir().unwrap();
    assert_eq!(new(scratch.path(), &["downs", "--git", "https://me:secret@example.com/seamkit.git"]).0, 0);
    assert_eq!(dependency(&scratch.path().join("downs"))["git"].as_str(), Some(URL));
}

#[test]
fn by_default_only_a_folder_is_warned_of() {
    let scratch = tempdir().unwrap();
    let (code, message) = new(scratch.path(), &["downs"]);
    let source = dependency(&scratch.path().join("downs"));
    assert_eq!(code, 0);
    let asked = Command::new("git").args(["--git-dir=.git", "config", "--local", "remote.origin.url"]).output();
    let origin = asked.map(|it| String::from_utf8(it.stdout).unwrap()).unwrap_or_default();
    match origin.trim().rsplit_once('/').filter(|(place, _)| place.find(':') > Some(1) && !place.starts_with("file:")) {
        None => assert!(source.get("path").is_some() && message.contains("will not find"), "{message}"),
        Some((_, name)) => assert!(source["git"].as_str().unwrap().ends_with(name) && message.is_empty(), "{message}"),
    }
}

#[test]
#[cfg(unix)]
fn a_path_is_made_absolute_and_stays_text() {
    let (scratch, odd) = (tempdir().unwrap(), "it's \"é\" \\ {{name}}\n#");
    let checkout = scratch.path().canonicalize().unwrap().join(odd);
    fs::create_dir(&checkout).unwrap();
    fs::write(checkout.join("Cargo.toml"), "[package]\nname = 'seamkit'").unwrap();
    let (code, message) = new(scratch.path(), &["downs", "--path", odd]);
    assert!(code == 0 && message.contains("CI on another machine will not find"), "{message}");
    assert_eq!(dependency(&scratch.path().join("downs"))["path"].as_str(), checkout.to_str());
}

#[test]
fn the_world_file_names_a_schema_that_has_the_new_kit() {
    let scratch = tempdir().unwrap();
    assert_eq!(new(scratch.path(), &["downs", "--git", URL]).0, 0);
    let read = |name: &str| fs::read_to_string(scratch.path().join("downs").join(name)).unwrap();
    let schema = read(read("world.toml").lines().next().unwrap().strip_prefix("#:schema ").unwrap());
    let schema: serde_json::Value = serde_json::from_str(&schema).unwrap();
    assert_eq!(schema["definitions"]["knobs-downs"]["properties"]["height"]["maximum"], 12);
    assert!(schema["definitions"]["knobs-forest"].is_object());
}

#[test]
fn the_tutorial_makes_the_kit_of_the_example() {
    // The two are formatted to different widths.
    let bare = |code: &str| code.replace(|c: char| c.is_whitespace() || c == ',', "");
    let example = bare(include_str!("../../examples/write_a_kit.rs"));
    let (steps, _) = include_str!("../../docs/writing-a-kit.md").split_once("## 5.").unwrap();
    let methods = Vec::from_iter(steps.split("```").filter_map(|block| block.strip_prefix("rust")));
    assert_eq!(methods.len(), 4);
    methods.iter().for_each(|method| assert!(example.contains(&bare(method)), "write_a_kit.rs lacks {method}"));
}

#[test]
fn the_crate_bans_all_that_seamkit_bans_itself() {
    let scratch = tempdir().unwrap();
    assert_eq!(new(scratch.path(), &["downs", "--git", URL]).0, 0);
    let bans = |text: &str| {
        let methods = text.parse::<toml::Table>().unwrap().remove("disallowed-methods").unwrap();
        Vec::from_iter(methods.as_array().unwrap().iter().map(|ban| ban["path"].clone()))
    };
    let theirs = bans(&fs::read_to_string(scratch.path().join("downs/clippy.toml")).unwrap());
    assert!(bans(include_str!("../../clippy.toml")).iter().all(|ban| theirs.contains(ban)));
}

#[test]
fn init_writes_a_sound_world_and_never_replaces_a_file() {
    let scratch = tempdir().unwrap();
    let init = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_seamkit"));
        let output = command.current_dir(scratch.path()).arg("init").args(arguments).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    let (code, said) = init(&[]);
    assert!(code == 0 && said.contains("seamkit view world.toml"), "{said}");
    let world = seamkit::World::load(scratch.path().join("world.toml"), &seamkit::kits::bundled()).unwrap();
    assert_eq!((world.warnings().len(), world.base().settings().drawing.rivers.len()), (0, 1));
    assert!(init(&["my isle"]).1.contains("seamkit view 'my isle.toml'"));

    fs::write(scratch.path().join("world.toml"), "mine").unwrap();
    for (arguments, words) in [(&["."][..], "already exists"), (&[], "already exists"), (&["no/w.toml"], "its folder")]
    {
        let (code, said) = init(arguments);
        assert!(code == 2 && said.contains(words), "{said}");
    }
    assert_eq!(fs::read_to_string(scratch.path().join("world.toml")).unwrap(), "mine");
    assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 2);
}
