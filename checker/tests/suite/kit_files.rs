//! The checker on kit files.

use std::fs;

use assert_cmd::Command;
use seamkit_checker::{Checker, Report};
use seamkit_contract::Registry;
use serde_json::Value;

use crate::wat_kit::{ENDLESS_LOOP, SOUND, WatKit};

fn check(kit: WatKit) -> Report {
    let mut kits = Registry::new();
    kits.insert(seamkit_kit_file::from_bytes(&kit.file()).unwrap());
    Checker::new().kits(&kits, &[]).unwrap()
}

fn ids(report: &Report) -> Vec<&str> {
    report.findings.iter().map(|finding| finding.check.id).collect()
}

#[test]
fn a_sound_one_passes_and_a_loop_or_a_trap_is_one_finding() {
    let sound = check(SOUND);
    assert!(sound.passed() && sound.checks.iter().any(|(check, _)| check.id == "portable"), "{sound}");
    assert_eq!(ids(&check(WatKit { first: ENDLESS_LOOP, ..SOUND })), ["hang"]);
    assert_eq!(ids(&check(WatKit { first: "unreachable", ..SOUND })), ["crash"]);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn the_sign_of_a_nan_is_not_portable() {
    let zero = "(f32.load (i32.const 200))";
    let report = check(WatKit { sample: &format!("(f32.copysign (f32.const 1) (f32.div {zero} {zero}))"), ..SOUND });
    assert_eq!((ids(&report), &*report.findings[0].case), (vec!["portable"], "portable/ridges"));
}

#[test]
fn a_folder_is_all_of_its_kit_files_and_a_finding_names_it_again() {
    let folder = tempfile::tempdir().unwrap();
    let kits = folder.path().join("my kits");
    fs::create_dir(&kits).unwrap();
    for (name, height) in [("a.kit", 4.0), ("b.KIT", 40.0), ("copy of a.kit", 4.0)] {
        fs::write(kits.join(name), WatKit { height, ..SOUND }.file()).unwrap();
    }
    fs::write(kits.join("._a.kit"), "what macOS leaves").unwrap();
    let run = |args: &[&str]| {
        let done =
            Command::new(env!("CARGO_BIN_EXE_checker")).current_dir(&folder).args(args).arg("--json").assert().code(1);
        serde_json::from_slice::<Value>(&done.get_output().stdout).unwrap()["findings"].take()
    };
    let findings = run(&["my kits"]);
    let [finding] = &findings.as_array().unwrap()[..] else { panic!("{findings}") };
    assert_eq!(finding["message"], "`ridges-2` goes past its declared rise");
    let case = finding["case"].as_str().unwrap();
    assert!(finding["command"].as_str().unwrap().replace('"', "'").ends_with(&format!(" './my kits' --case {case}")));
    assert_eq!(run(&["./my kits", "--case", case])[0]["values"], finding["values"]);
}
