//! The checker's command line, for any registry of kits.

use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use seamkit_contract::message::printable;
use seamkit_contract::{Contract, Registry};
use seamkit_output::{FileKind, Protection};
use seamkit_pack::{Kits, Subject};
use seamkit_world::shell::path_word;
use seamkit_world::{Folder, World, load_with_files, source_files};

use crate::Checker;
use crate::job::Job;
use crate::process::{Ended, Launch, Outcome, Task, Verdict, supervise};
use crate::quiet::quietly;
use crate::reproduce::program;
use crate::survey::stream::is_endless;

const FAILED: u8 = 1;
const COULD_NOT_RUN: u8 = 2;

/// The arguments of `seamkit check`.
#[derive(Clone, Debug, clap::Args)]
pub struct Args {
    /// Kits to check against all kits: names, kit files, crates, or folders of kit files. Or one world file [default: every kit]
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
    /// Check the kits in this version of the contract alone [default: each in all that it works in]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_contract)]
    contract: Option<Contract>,
    /// Run only the case that a finding names
    #[arg(long, value_name = "ID")]
    case: Option<String>,
    /// Find the files that the world names from this folder [default: the world file's own]
    #[arg(long, value_name = "DIR")]
    files: Option<String>,
}

impl Args {
    fn report_file(&self) -> Option<(&PathBuf, FileKind)> {
        self.junit.as_ref().map(|path| (path, FileKind::JUNIT))
    }
}

/// Reads the value of `--contract`.
///
/// # Errors
/// If it is the number of no version.
pub fn parse_contract(text: &str) -> Result<Contract, String> {
    let contract = text.trim().parse().ok().and_then(Contract::from_number);
    contract.ok_or_else(|| format!("a version of the contract is a whole number from 1 to {}", Contract::LATEST))
}

/// Proves that kits join with a height difference of exactly zero
#[derive(Parser)]
#[command(name = "checker", version, after_help = "Exit code: 0 passed, 1 a check failed, 2 could not run.")]
struct Program {
    #[command(flatten)]
    args: Args,
}

/// The whole of a program that does nothing but check these kits. It takes the arguments of `seamkit check`, and starts the
/// program again to do the work.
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
    let run = |task: Option<&Task>| {
        check(command, args, registry, task).unwrap_or_else(|error| Outcome::Error(error.to_string()))
    };
    if let Some(task) = Launch::task().filter(|task| task.launch.earlier.is_none()) {
        task.carry_out(|| run(Some(&task)));
    }
    if args.targets.is_empty() && args.case.is_none() {
        note_what_is_left_out(command);
    }
    let outcome = match supervise(Launch::new(None, None)) {
        Ended::Done(outcome) => outcome,
        Ended::NoWorker => run(None),
    };
    match outcome.verdict().map_err(Box::from).and_then(|verdict| deliver(&verdict, args).map(|()| verdict.passed)) {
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

/// With no argument, a pass says nothing of the world or the kit in this folder, though it looks as if it did.
fn note_what_is_left_out(command: &str) {
    let here = [("world.toml", "the world", "world.toml"), ("tests/kit.rs", "the crate", ".")];
    for (_, what, word) in here.into_iter().filter(|(sign, ..)| Path::new(sign).is_file()) {
        let _ = writeln!(
            io::stderr(),
            "note: this checks the kits that are compiled in; for {what} here, run `{command} {word}`"
        );
    }
}

/// For [`Checker::progress`]: a bar on a terminal's standard error, which is cleared when this is dropped.
pub fn progress_bar() -> impl Fn(u64, u64) + Sync {
    let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
    bar.set_style(ProgressStyle::with_template("checking {wide_bar} {pos}/{len}").expect("the template is valid"));
    move |done, total| {
        bar.set_length(total);
        bar.set_position(done);
    }
}

fn check(command: &str, args: &Args, registry: &Registry, task: Option<&Task>) -> Result<Outcome, Box<dyn Error>> {
    let progress = progress_bar();
    let checker = Checker::new().progress(&progress);
    let subjects = Vec::from_iter(args.targets.iter().map(|word| Subject::of(word, registry)));
    if let Some((path, _)) = args.targets.iter().zip(&subjects).find(|(_, subject)| **subject == Subject::World) {
        return check_world(checker, command, path, args, registry, task);
    }
    if args.files.is_some() {
        return Err("--files is for a world file; name one, or leave it out".into());
    }
    Protection::new(args.overwrite).check_named(args.report_file())?;
    let (mut kits, mut names, mut command) = (Kits::new(registry), Vec::new(), command.to_owned());
    for (word, subject) in args.targets.iter().zip(subjects) {
        names.extend(kits.add(word)?.iter().map(|kit| kit.name().to_owned()));
        if subject != Subject::Name {
            command = format!("{command} {}", path_word(word));
        }
    }
    command.extend(args.contract.map(|contract| format!(" --contract {contract}")));
    let mut checker = checker.command(command).deep(args.deep);
    checker.contract = args.contract;
    (checker.twins, checker.command.files) = (registry.clone(), kits.files().clone());
    let job = Job { checker: &checker, registry: kits.registry(), case: args.case.as_deref(), task };
    Ok(job.kits(&Vec::from_iter(names.iter().map(String::as_str)))?)
}

fn check_world(
    checker: Checker,
    command: &str,
    path: &str,
    args: &Args,
    registry: &Registry,
    task: Option<&Task>,
) -> Result<Outcome, Box<dyn Error>> {
    if args.targets.len() > 1 {
        return Err(format!("{path} is a world, which is checked by itself; name one world, or only kits").into());
    }
    if args.deep {
        return Err(format!("--deep is for kits; all of {path} is checked without it").into());
    }
    if args.contract.is_some() {
        return Err(format!("--contract is for kits; {path} names its own with the key `contract`").into());
    }
    let files = args.files.as_ref().map(|folder| format!(" --files {}", path_word(folder))).unwrap_or_default();
    let checker = checker.command(format!("{command} {}{files}", path_word(path)));
    let job = Job { checker: &checker, registry, case: args.case.as_deref(), task };
    if let Some(outcome) = job.unloadable() {
        return Ok(outcome);
    }
    let world = quietly(|| match &args.files {
        Some(folder) => Ok(load_with_files(path.as_ref(), &Folder::of(Path::new(folder).join("world")), registry)),
        None => Ok(World::load(path, registry)),
    })??;
    Protection::new(args.overwrite).with_sources(source_files(&world)).check_named(args.report_file())?;
    if args.case.as_ref().is_none_or(|id| id == "rerun") && !is_endless(&world) {
        world.chunk_count()?;
    }
    Ok(job.world(&world, Path::new(path).is_file())?)
}

fn deliver(verdict: &Verdict, args: &Args) -> Result<(), Box<dyn Error>> {
    let text = if args.json { &verdict.json } else { &verdict.text };
    let printed = writeln!(io::stdout(), "{text}");
    if let Some(path) = &args.junit {
        Protection::new(args.overwrite).write(path, FileKind::JUNIT, verdict.junit.as_bytes())?;
    }
    match printed {
        // A reader that has seen enough, such as `head`, changes no verdict.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot print the report: {error}").into())
        }
        _ => Ok(()),
    }
}
