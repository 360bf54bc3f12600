//! The checker's command line, for any registry of kits.

use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use indicatif::{ProgressBar, ProgressStyle};
use seamkit_contract::Registry;
use seamkit_contract::message::printable;
use seamkit_output::{FileKind, Protection};
use seamkit_world::{World, find_kit, is_world_path};

use crate::quiet::quietly;
use crate::{Checker, Report};

const FAILED: u8 = 1;
const COULD_NOT_RUN: u8 = 2;

/// The arguments of `seamkit check`.
#[derive(Clone, Debug, clap::Args)]
pub struct Args {
    /// Kits to check against all kits, or one world file [default: every kit]
    #[arg(value_name = "KIT|WORLD")]
    targets: Vec<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Also write the report to this file as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Replace that file even if it is not a JUnit report
    #[arg(long)]
    overwrite: bool,
    /// Put the kits through eight times as many seeds and random settings
    #[arg(long, conflicts_with = "case")]
    deep: bool,
    /// Run only the case that a finding names
    #[arg(long, value_name = "ID")]
    case: Option<String>,
}

impl Args {
    fn report_file(&self) -> Option<(&PathBuf, FileKind)> {
        self.junit.as_ref().map(|path| (path, FileKind::JUNIT))
    }
}

/// Proves that kits join with a height difference of exactly zero
#[derive(Parser)]
#[command(name = "checker", version, after_help = "Exit code: 0 passed, 1 a check failed, 2 could not run.")]
struct Program {
    #[command(flatten)]
    args: Args,
}

/// The whole of a program that does nothing but check these kits. It takes the arguments of `seamkit check`.
///
/// The exit code is 0 if it passed, 1 if a check failed or no case ran, and 2 if it could not run.
pub fn main(registry: &Registry) -> ExitCode {
    run_as(&program(), &Program::parse().args, registry)
}

/// Runs as the `check` subcommand of this program, with the same exit codes.
pub fn run(args: Args, registry: &Registry) -> ExitCode {
    run_as(&format!("{} check", program()), &args, registry)
}

fn run_as(command: &str, args: &Args, registry: &Registry) -> ExitCode {
    let bar = ProgressBar::no_length();
    bar.set_style(ProgressStyle::with_template("checking {wide_bar} {pos}/{len}").expect("the template is valid"));
    let progress = |done, total| {
        bar.set_length(total);
        bar.set_position(done);
    };
    let report = check(Checker::new().progress(&progress), command, args, registry);
    bar.finish_and_clear();
    match report.and_then(|report| deliver(&report, args).map(|()| report.passed())) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(FAILED),
        Err(error) => {
            let lines: Vec<String> = error.to_string().lines().map(printable).collect();
            // If standard error is closed too, the exit code is all that is left to say it with.
            let _ = writeln!(io::stderr(), "error: {}", lines.join("\n"));
            ExitCode::from(COULD_NOT_RUN)
        }
    }
}

fn check(checker: Checker, command: &str, args: &Args, registry: &Registry) -> Result<Report, Box<dyn Error>> {
    let names: Vec<&str> = args.targets.iter().map(String::as_str).collect();
    let Some(path) = names.iter().find(|name| is_world_path(name)) else {
        Protection::new(args.overwrite).check_named(args.report_file())?;
        let checker = checker.command(command).deep(args.deep);
        let Some(id) = &args.case else { return Ok(checker.kits(registry, &names)?) };
        names.iter().try_for_each(|name| find_kit(registry, name).map(drop))?;
        return Ok(checker.case(registry, id)?);
    };
    check_world(checker, command, path, args, registry)
}

fn check_world(
    checker: Checker,
    command: &str,
    path: &str,
    args: &Args,
    registry: &Registry,
) -> Result<Report, Box<dyn Error>> {
    if args.targets.len() > 1 {
        return Err(format!("{path} is a world, which is checked by itself; name one world, or only kits").into());
    }
    if args.deep {
        return Err(format!("--deep is for kits; all of {path} is checked without it").into());
    }
    let world = quietly(|| Ok(World::load(path, registry)))??;
    Protection::new(args.overwrite).with_sources(world.source_files()).check_named(args.report_file())?;
    if args.case.is_none() {
        world.chunk_count()?;
    }
    let dot = if path.starts_with('-') { "./" } else { "" };
    let checker = checker.command(format!("{command} {}", quoted(&format!("{dot}{path}"))));
    Ok(args.case.as_ref().map_or_else(|| Ok(checker.world(&world)), |id| checker.world_case(&world, id))?)
}

fn deliver(report: &Report, args: &Args) -> Result<(), Box<dyn Error>> {
    let text = if args.json { report.to_json() } else { report.to_string() };
    let printed = writeln!(io::stdout(), "{text}");
    if let Some(path) = &args.junit {
        Protection::new(args.overwrite).write(path, FileKind::JUNIT, report.to_junit().as_bytes())?;
    }
    match printed {
        // A reader that has seen enough, such as `head`, changes no verdict.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot print the report: {error}").into())
        }
        _ => Ok(()),
    }
}

/// This program as it was called, so that a finding's command finds the same kits.
fn program() -> String {
    std::env::args_os().next().map_or("checker".into(), |path| quoted(&path.to_string_lossy()))
}

/// One word of a shell command.
fn quoted(word: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "_-./:+".contains(c) || (cfg!(windows) && c == '\\');
    match word {
        _ if !word.is_empty() && word.chars().all(plain) => word.into(),
        _ if cfg!(windows) => format!("\"{word}\""),
        _ => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
