//! `seamkit completions`: a script that completes commands, flags and kits in a shell.
//!
//! `clap_complete` writes most of it. It has no way to offer both names and files for one argument, and offers no names
//! for a positional one in fish, so each shell gets a few lines more.

use std::path::Path;

use clap::builder::PossibleValuesParser;
use clap::{Command, CommandFactory};
use clap_complete::Shell;
use seamkit_contract::{Recipe, Registry};

use super::{Cli, Error, terminal};

/// The value name of an argument that is a kit, and of one that may be a world file instead.
const KIT: &str = "KIT";
const KIT_OR_WORLD: &str = "KIT|WORLD";

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<(), Error> {
    // A crate from `seamkit new` is this command under a name of its own.
    let called = std::env::args_os().next().unwrap_or_default();
    let program = Path::new(&called).file_stem().and_then(|name| name.to_str()).filter(|name| is_plain(name));
    let kits: Vec<&str> = registry.iter().map(Recipe::name).collect();
    terminal::print(script(args.shell, program.unwrap_or("seamkit"), &kits).trim_end())
}

/// Whether every shell takes it for one word, as it does a kit's name.
fn is_plain(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

fn script(shell: Shell, program: &str, kits: &[&str]) -> String {
    let generated = |program: &str| {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut with_kits(Cli::command(), kits), program, &mut script);
        String::from_utf8_lossy(&script).into_owned()
    };
    let (kits, (commands, ids)) = (kits.join(" "), arguments_named(KIT_OR_WORLD));
    match shell {
        Shell::Bash => {
            // The generated script fails for a name with a hyphen.
            let function = program.replace('-', "_");
            let more = include_str!("files.bash.in").replace("{{commands}}", &commands.join("|"));
            generated(&function) + &more.replace("{{function}}", &function).replace("{{program}}", program)
        }
        Shell::Zsh => {
            // Without the space, zsh would pass `_alternative` options that it does not take.
            let either = format!(": _alternative \"kits:kit:({kits})\" files:file:_files'");
            let takes_either = |line: &str| ids.iter().any(|id| line.contains(&format!(":{id} -- ")));
            let mend = |line: &str| {
                if takes_either(line) { line.replace(&format!(":({kits})'"), &either) } else { line.into() }
            };
            generated(program).split_inclusive('\n').map(mend).collect()
        }
        Shell::Fish => {
            let line = |commands: &[String], flags| {
                let commands = commands.join(" ");
                format!("complete -c {program} -n '__fish_seen_subcommand_from {commands}' {flags} '{kits}'\n")
            };
            generated(program) + &line(&arguments_named(KIT).0, "-f -a") + &line(&commands, "-a")
        }
        _ => generated(program),
    }
}

/// The command with these names as the values of each argument that takes a kit.
fn with_kits(command: Command, kits: &[&str]) -> Command {
    // Clap keeps names for good, and the program ends once it has printed them.
    let names = PossibleValuesParser::new(kits.iter().map(|&kit| &*String::from(kit).leak()));
    command.mut_subcommands(|inner| {
        inner.mut_args(|arg| {
            if is_named(&arg, KIT) || is_named(&arg, KIT_OR_WORLD) { arg.value_parser(names.clone()) } else { arg }
        })
    })
}

/// The subcommands that have an argument with this value name, and those arguments' ids.
fn arguments_named(name: &str) -> (Vec<String>, Vec<String>) {
    let of = |inner: &Command| {
        let arg = inner.get_positionals().find(|arg| is_named(arg, name))?;
        Some((inner.get_name().to_owned(), arg.get_id().to_string()))
    };
    Cli::command().get_subcommands().filter_map(of).unzip()
}

fn is_named(arg: &clap::Arg, name: &str) -> bool {
    arg.get_value_names().is_some_and(|names| names == [name])
}
