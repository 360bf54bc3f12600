//! `seamkit kits`, `query`, `schema` and `completions`, and what every subcommand does with output and errors.

use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

pub(crate) fn seamkit(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_seamkit"));
    command.args(arguments);
    command
}

pub(crate) fn stdout(arguments: &[&str]) -> String {
    let Output { status, stdout, stderr } = seamkit(arguments).output().unwrap();
    assert!(status.success() && stderr.is_empty(), "{}", stderr.escape_ascii());
    String::from_utf8(stdout).unwrap()
}

#[test]
fn the_tables_have_a_row_for_each_kit_and_knob() {
    let has_row = |table: &str, name: &str, text: &str| {
        table.lines().any(|row| row.starts_with(&format!("{name} ")) && row.ends_with(text))
    };
    let list = stdout(&["kits"]);
    for kit in seamkit::kits::bundled().iter().map(seamkit::Recipe::description) {
        assert!(has_row(&list, &kit.name, &kit.summary), "{list}");
        let page = stdout(&["kits", &kit.name.to_uppercase()]);
        assert!(kit.knobs.iter().all(|knob| has_row(&page, &knob.name, &knob.help)), "{page}");
    }
}

#[test]
fn the_json_is_always_an_array_of_descriptions() {
    let all: Vec<Value> = serde_json::from_str(&stdout(&["kits", "--json"])).unwrap();
    let registry = seamkit::kits::bundled();
    assert_eq!(all.len(), registry.iter().len());
    for (shown, kit) in all.iter().zip(registry.iter().map(seamkit::Recipe::description)) {
        assert_eq!((&shown["name"], &shown["version"]), (&json!(kit.name), &json!(kit.version)));
        assert_eq!(shown["reach"]["rise"].as_f64().map(|rise| rise as f32), Some(kit.rise));
        for (key, range) in [("elevation", &kit.elevation), ("climate", &kit.climate)] {
            assert_eq!(serde_json::from_value::<[f32; 2]>(shown[key].clone()).unwrap(), [*range.start(), *range.end()]);
        }
        assert_eq!(shown["knobs"][1]["options"], json!([0.5, 1, 2, 4]));
        for (index, knob) in kit.knobs.iter().enumerate() {
            let shown = &shown["knobs"][index];
            assert_eq!((&shown["name"], &shown["geometry"]), (&json!(knob.name), &json!(knob.geometry)));
            assert_eq!(shown["default"].to_string().trim_matches('"'), knob.default.to_string());
            let range = shown["min"].as_f64().zip(shown["max"].as_f64()).map(|(min, max)| min..=max);
            assert_eq!(range, knob.kind.range());
        }
        assert_eq!(serde_json::from_str::<Value>(&stdout(&["kits", &kit.name, "--json"])).unwrap(), json!([shown]));
    }
}

#[test]
fn an_unknown_kit_exits_2_with_the_nearest_name() {
    let Output { status, stdout, stderr } = seamkit(&["kits", "reef\u{1b}"]).current_dir("docs").output().unwrap();
    assert_eq!((status.code(), stdout.len()), (Some(2), 0));
    assert_eq!(String::from_utf8(stderr).unwrap(), "error: there is no kit `reef\\u{1b}`; did you mean `reef`?\n");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = seamkit(&["kits", "--json"]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}
