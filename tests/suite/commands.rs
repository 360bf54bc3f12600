//! The list of commands and flags, and `seamkit completions`.

use std::collections::BTreeSet;

use crate::kits::{seamkit, stdout};

/// The commands that `--help` lists.
fn commands() -> Vec<String> {
    let help = stdout(&["--help"]);
    let lines = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    lines.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").map(String::from).collect()
}

fn flags<'a>(words: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
    words.filter(|word| word.starts_with("--") && *word != "--help").collect()
}

/// Scripts rely on these for good, so a flag is never taken off that page.
#[test]
fn the_manual_has_every_command_with_just_its_flags() {
    let manual = include_str!("../../docs/commands.md");
    let row = |name: &str| {
        let row = manual
            .lines()
            .find(|row| row.starts_with(&format!("| `{name}` ")) || row.starts_with(&format!("| [`{name}`]")));
        row.unwrap_or_else(|| panic!("docs/commands.md has no row for `{name}`"))
    };
    for command in commands() {
        let shared = Some(row(&command)).filter(|row| row.contains("`KIT OPTIONS`")).map(|_| row("KIT OPTIONS"));
        let listed = flags([row(&command)].into_iter().chain(shared).flat_map(|row| row.split(['`', ' '])));
        let help = stdout(&[&command, "-h"]);
        let taken = flags(help.lines().filter_map(|line| line.split_whitespace().next()));
        assert_eq!(listed, taken, "the row of `{command}` in docs/commands.md");
    }
    assert_eq!(manual.lines().filter(|row| row.starts_with("| [`")).count(), commands().len());
}

#[test]
fn each_shell_is_told_of_every_command_and_three_of_the_kits() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = stdout(&["completions", shell]);
        assert!(commands().iter().all(|command| script.contains(command)), "{shell}");
        assert_eq!(script.contains("desert farm forest"), shell.len() <= 4, "{shell}");
    }
    assert_eq!(stdout(&["completions", "zsh"]).matches(": _alternative ").count(), 7);
    assert_eq!(seamkit(&["completions", "dos"]).output().unwrap().status.code(), Some(2));
}

#[test]
#[cfg(unix)]
fn bash_completes_commands_flags_kits_and_worlds_under_any_name() {
    use std::os::unix::process::CommandExt;

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("for me.toml"), "").unwrap();
    for program in ["seamkit", "my-kit"] {
        let script = seamkit(&["completions", "bash"]).arg0(program).output().unwrap().stdout;
        std::fs::write(folder.path().join("script"), script).unwrap();
        for (line, offers) in [
            ("check-", "check-tiles"),
            ("block fo", "forest"),
            ("preview fo", "forest,for me.toml"),
            ("preview forest --az", "--azimuth"),
            ("build w.toml --format un", "unity,unreal"),
        ] {
            let typed = format!(
                "source ./script; COMP_WORDS=({program} {line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
                 function=$(complete -p {program} | sed 's/.*-F //; s/ .*//')
                 $function {program} \"${{COMP_WORDS[COMP_CWORD]}}\" \"${{COMP_WORDS[COMP_CWORD - 1]}}\"
                 IFS=,; printf %s \"${{COMPREPLY[*]}}\""
            );
            let output = std::process::Command::new("bash").args(["-c", &typed]).current_dir(&folder).output().unwrap();
            assert_eq!(String::from_utf8(output.stdout).unwrap(), offers, "{program} {line}");
        }
    }
}
