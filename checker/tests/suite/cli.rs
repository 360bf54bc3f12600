//! The `checker` binary.

use std::fs;
use std::process::Stdio;

use assert_cmd::Command;
use seamkit_checker::Check;
use serde_json::Value;

const CHECKER: &str = env!("CARGO_BIN_EXE_checker");
const WORLD: &str =
    "pitch = 4\n[[block]]\nkit = 'reef'\nat = [-2, 0]\nsize = 2\n[[block]]\nkit = 'forest'\nat = [0, 0]\n";

#[test]
fn a_world_gives_a_matrix_json_and_junit() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("w.toml"), WORLD).unwrap();
    let run = |args: &[&str]| {
        let done = Command::new(CHECKER).current_dir(&folder).args(args).assert().success().stderr("");
        String::from_utf8(done.get_output().stdout.clone()).unwrap()
    };
    assert!(run(&["w.toml"]).contains("  forest       -     -\n  reef         0     -\n\npassed: 5 cases, 17 seam"));
    let json: Value = serde_json::from_str(&run(&["w.toml", "--json", "--junit", "out.xml"])).unwrap();
    assert_eq!((&json["passed"], &json["cases"], &json["findings"]), (&true.into(), &5.into(), &Value::Array(vec![])));
    let xml = fs::read_to_string(folder.path().join("out.xml")).unwrap();
    assert!(xml.contains("name=\"seam-height\"") && xml.contains("failures=\"0\"") && !xml.contains("purity"));
}

#[test]
fn what_cannot_run_says_why_and_exits_with_2() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("w.toml"), WORLD).unwrap();
    for (args, says) in [
        (&["forrest"][..], "`forest`"),
        (&["missing.toml"], "missing.toml"),
        (&["reef", "w.toml"], "name one world"),
        (&["w.toml", "--deep"], "--deep is for kits"),
        (&["w.toml", "--case", "chunk/9_9"], "[9, 9] is not in the world"),
        (&["w.toml", "--junit", "w.toml/out.xml"], "w.toml: it is not a folder"),
        (&["w.toml", "--junit", "./w.toml"], "is the world"),
        (&["--case", "chunk/0_0"], "no world is named"),
        (&["--case", "lone/3m/seed1/at0_0/dry/reef:default:1x1"], "\"3m\" should be 0.5m"),
    ] {
        let done = Command::new(CHECKER).current_dir(&folder).args(args).assert().code(2);
        let stderr = String::from_utf8_lossy(&done.get_output().stderr);
        assert!(stderr.starts_with("error: ") && stderr.contains(says), "{args:?}: {stderr}");
    }
    assert_eq!(fs::read_to_string(folder.path().join("w.toml")).unwrap(), WORLD);
}

#[test]
fn a_closed_pipe_changes_no_verdict() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = std::process::Command::new(CHECKER);
    let output = command.args(["--case", "knob/reef/coral"]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn the_manual_lists_every_check() {
    let manual = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/checker.md")).unwrap();
    for check in Check::ALL {
        assert!(manual.contains(&format!("\n| `{}` |", check.id)), "{}", check.id);
    }
}
