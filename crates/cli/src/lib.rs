//! The `seamkit` command, as a function of a kit registry.

mod add;
mod block;
mod build;
mod check_tiles;
mod completions;
mod elevation;
mod error;
mod init;
mod judge;
mod kits;
mod lone;
mod merge;
mod module;
mod new;
mod open_seam;
mod options;
mod pack;
mod panics;
mod place;
mod preview;
mod query;
mod region;
mod report;
mod schema;
mod terminal;
mod values;
mod view;

use std::path::Path;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use seamkit_contract::Registry;

use self::error::Error;

/// Runs the `seamkit` command on this process's arguments, with these kits. It replaces the process's panic hook.
///
/// `seamkit` is the folder of that package's source, which a new crate may depend on.
pub fn run(registry: &Registry, seamkit: &Path) -> ExitCode {
    let command = Cli::parse().command;
    panics::contain(|| command.run(registry, seamkit)).unwrap_or_else(Error::report)
}

/// Game terrain from independently written generators that join with a height difference of exactly zero.
#[derive(Debug, Parser)]
#[command(name = "seamkit", version, after_help = "Exit code: 0 done or passed, 1 a check failed, 2 could not run.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Write a first world file, to open in the viewer
    Init(init::Args),
    /// Build a world file into meshes, a picture and a manifest
    Build(build::Args),
    /// Make one build of its shards, and check the seams between them
    Merge(merge::Args),
    /// Build one block of a kit as a closed solid
    Block(block::Args),
    /// List the kits, or one kit's knobs
    Kits(kits::Args),
    /// Draw a picture of a kit or a world
    Preview(preview::Args),
    /// Print the height, normal, kit, surface and water level at points of a world
    Query(query::Args),
    /// Draw a world, or try a kit's knobs, live in the browser
    View(view::Args),
    /// Print the elevation that a map gives, as a table that pins it in the world file
    Elevation(elevation::Args),
    /// Prove that kits, or the blocks of a world, join with a height difference of exactly zero
    Check(seamkit_checker::cli::Args),
    /// Check the seams of height tiles from any tool, and name the likely cause of a bad one
    CheckTiles(check_tiles::Args),
    /// Say whether the grid shows in a kit or a world, and whether its land is dull
    Judge(judge::Args),
    /// Start a crate with a working kit of your own
    New(new::Args),
    /// Pack a kit's crate into a kit file, which any seamkit can run
    Pack(pack::Args),
    /// Check a kit file, and pin it in a world file
    Add(add::Args),
    /// Build this program's kits into an npm package, for Node and browsers
    Module(module::Args),
    /// Print the JSON schema of world files, with this program's kits and knobs, for editors
    Schema(schema::Args),
    /// Print a script that completes commands, flags and kits in a shell
    Completions(completions::Args),
}

impl Command {
    fn run(self, registry: &Registry, seamkit: &Path) -> Result<ExitCode, Error> {
        match self {
            Command::Init(args) => init::run(args)?,
            Command::Build(args) => build::run(args, registry)?,
            Command::Block(args) => block::run(args, registry)?,
            Command::Kits(args) => kits::run(args, registry)?,
            Command::Preview(args) => preview::run(args, registry)?,
            Command::Query(args) => query::run(args, registry)?,
            Command::View(args) => view::run(args, registry)?,
            Command::Elevation(args) => elevation::run(args, registry)?,
            Command::Schema(args) => schema::run(args, registry)?,
            Command::Completions(args) => completions::run(args, registry)?,
            Command::Module(args) => module::run(args, registry, seamkit)?,
            Command::Pack(args) => pack::run(args)?,
            Command::New(args) => new::run(args, seamkit)?,
            Command::Check(args) => return Ok(seamkit_checker::cli::run(args, registry)),
            Command::Add(args) => return add::run(args, registry),
            Command::Merge(args) => return merge::run(args, registry),
            Command::CheckTiles(args) => return check_tiles::run(args),
            Command::Judge(args) => return judge::run(args, registry),
        }
        Ok(ExitCode::SUCCESS)
    }
}
