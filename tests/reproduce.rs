//! The command in a finding, pasted into a shell, shows that finding again.
//!
//! That takes a program with a broken kit, so this test runs itself: as `seamkit` with one such kit or another, and as
//! the `broken_seam` example, whose `main` is the `checker` binary's with other kits.

#[path = "../examples/broken_seam.rs"]
mod broken_seam;
#[path = "../checker/tests/suite/mistaken_kit.rs"]
mod mistaken_kit;

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use serde_json::Value;

const ROLE: &str = "SEAMKIT_TEST_ROLE";
const WORLD: &str = "pitch = 4\n[[block]]\nkit = 'forest'\nat = [-1, 0]\n[[block]]\nkit = 'cracked'\nat = [0, 0]\n";

fn main() -> ExitCode {
    match std::env::var(ROLE).as_deref() {
        Ok("example") => return broken_seam::main(),
        Ok("seamkit") => return seamkit::cli::run(&broken_seam::registry()),
        Ok(mistake) => return seamkit::cli::run(&mistaken_kit::registry(String::from(mistake).leak())),
        Err(_) => {}
    }
    let folder = tempfile::tempdir().unwrap();
    let world = folder.path().join("it's my $world.toml");
    fs::write(&world, WORLD).unwrap();
    let world = world.to_str().unwrap();
    reproduces("example", &["cracked"], "seam-height");
    reproduces("example", &[world], "seam-height");
    reproduces("seamkit", &["check", "cracked"], "seam-height");
    reproduces("seamkit", &["check", world], "seam-height");
    reproduces("rare-site", &["check"], "chunk-line");
    reproduces("cache-without-seed", &["check"], "rerun");

    std::env::set_current_dir(&folder).unwrap();
    for (kit, check) in [("aborts", "crash"), ("aborts-at-once", "crash"), ("hash-order", "rerun"), ("clock", "rerun")]
    {
        let block = format!("{{ kit = '{kit}', at = [0, 0], size = 3, knobs = {{ height = 4 }} }}");
        fs::write(format!("{kit}.toml"), format!("pitch = 4\nsea_level = 'none'\nblock = [{block}]")).unwrap();
        for target in [kit, &format!("{kit}.toml")] {
            let first = first_finding(kit, this().args(["check", target, "--junit", "report.xml", "--json"]));
            assert_eq!((first["check"].as_str(), first["kits"][0]["name"].as_str()), (Some(check), Some(kit)));
            assert!(fs::read_to_string("report.xml").unwrap().contains(&format!("error[{check}]")));
            assert_eq!(pasted(kit, first["command"].as_str().unwrap())["check"], check, "{first}");
        }
    }
    a_merge_names_a_check_that_fails();
    the_viewers_command_checks_what_it_shows(folder.path());
    ExitCode::SUCCESS
}

fn a_merge_names_a_check_that_fails() {
    let run = |args: &[&str]| this().env(ROLE, "hash-order").args(args).arg("--no-preview").output().unwrap();
    for shard in ["1/3", "2/3", "3/3"] {
        assert!(run(&["build", "hash-order.toml", "--shard", shard]).status.success());
    }
    let merged = run(&["merge", "hash-order.toml"]);
    let said = String::from_utf8(merged.stdout).unwrap();
    let (_, command) = said.split_once("This shows the cause: ").unwrap_or_else(|| panic!("{said}"));
    assert_eq!((merged.status.code(), &pasted("hash-order", command.trim())["check"]), (Some(1), &"rerun".into()));
}

/// A lone kit has no file, and a world's file has not got the page's change.
fn the_viewers_command_checks_what_it_shows(home: &Path) {
    fs::write("sound.toml", "pitch = 4\nblock = [{ kit = 'forest', at = [0, 0] }]").unwrap();
    for subject in ["cracked", "sound.toml"] {
        let mut view = this();
        view.env(ROLE, "seamkit").env("XDG_STATE_HOME", home).env("XDG_CACHE_HOME", home).stderr(Stdio::null());
        let mut view = view.args(["view", subject, "--port", "0", "--no-open"]).stdout(Stdio::piped()).spawn().unwrap();
        let address = BufReader::new(view.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let host = address.trim_start_matches("http://").trim_end_matches('/');
        let ask = |request: &str, body: &str| {
            let (mut stream, mut answer) = (TcpStream::connect(host).unwrap(), String::new());
            write!(stream, "{request} HTTP/1.1\r\nHost: {host}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
                .unwrap();
            stream.shutdown(std::net::Shutdown::Write).and_then(|()| stream.read_to_string(&mut answer)).unwrap();
            serde_json::from_str::<Value>(answer.split_once("\r\n\r\n").unwrap().1).unwrap()
        };
        ask("POST /change", r#"{ "kit": { "entry": 0, "kit": "cracked" } }"#);
        let finding = ask("GET /findings?x=0&z=0", "")["findings"][0].take();
        view.kill().and_then(|()| view.wait()).unwrap();
        assert_eq!(pasted("seamkit", finding["command"].as_str().unwrap())["message"], finding["message"]);
    }
}

fn this() -> Command {
    Command::new(std::env::current_exe().unwrap())
}

fn pasted(role: &str, command: &str) -> Value {
    first_finding(role, &mut shell(&format!("{command} --json")))
}

fn reproduces(role: &str, args: &[&str], check: &str) {
    let first = first_finding(role, this().args(args).arg("--json"));
    assert_eq!(first["check"], check);
    let again = pasted(role, first["command"].as_str().unwrap());
    for key in ["check", "message", "kits", "seed", "pitches", "position", "values", "command"] {
        assert!(!first[key].is_null());
        assert_eq!(first[key], again[key], "{role} {args:?}");
    }
}

fn first_finding(role: &str, command: &mut Command) -> Value {
    let output = command.env(ROLE, role).output().unwrap();
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(1), ""));
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["findings"][0].take()
}

#[cfg(not(windows))]
fn shell(line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", line]);
    command
}

#[cfg(windows)]
fn shell(line: &str) -> Command {
    let mut command = Command::new("cmd");
    std::os::windows::process::CommandExt::raw_arg(&mut command, format!("/C \"{line}\""));
    command
}
