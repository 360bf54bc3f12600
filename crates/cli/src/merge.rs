//! `seamkit merge`: the shards of a build to its manifest and its picture.

use std::path::PathBuf;
use std::process::ExitCode;

use seamkit_build::{BuildError, Merge, MergeError};
use seamkit_contract::{ChunkPos, Registry};
use seamkit_world::World;

use crate::build::{is_busy, this_program};
use crate::options::{BackdropArg, Threads, origin_in_words};
use crate::region::{RegionArg, USUAL_BUILD};
use crate::{Error, open_seam, report, terminal};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The world file that the shards were built from
    world: PathBuf,
    /// Folders of shards, whose tiles are copied into --out; shards that were built there need no naming
    #[arg(value_name = "FOLDER")]
    from: Vec<PathBuf>,
    /// The folder of the whole build
    #[arg(long, value_name = "DIR", default_value = "out")]
    out: PathBuf,
    #[command(flatten)]
    region: RegionArg,
    #[command(flatten)]
    backdrop: BackdropArg,
    /// Leave out preview.png
    #[arg(long)]
    no_preview: bool,
    /// Replace files with an output's name even if seamkit did not write them, or they have changed since
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    threads: Threads,
}

pub(crate) fn run(args: Args, registry: &Registry) -> Result<ExitCode, Error> {
    let world = args.region.of(World::load(&args.world, registry)?, USUAL_BUILD, None)?;
    let mut merge = Merge::default();
    (merge.from, merge.program, merge.overwrite) = (args.from, this_program(), args.overwrite);
    merge.backdrop = args.backdrop.backdrop;
    merge.preview.take_if(|_| args.no_preview);

    let must_wait = |error: &MergeError| matches!(error, MergeError::Build(error) if is_busy(error));
    match args.threads.install(|| report::watch(|progress| merge.run(&world, &args.out, progress), must_wait))? {
        Ok(summary) => {
            if summary.origin != ChunkPos::default() {
                terminal::note(format_args!("note: {}, as the shards were built", origin_in_words(summary.origin)));
            }
            report::print(&format!("Merged {}", report::size(&world, &summary)), &summary, &args.out)?;
            Ok(ExitCode::SUCCESS)
        }
        Err(MergeError::Build(open @ (BuildError::Edge(_) | BuildError::Mismatch { .. }))) => {
            let open = open_seam::explain(&open, &args.world).unwrap_or_default();
            terminal::print(format_args!("FAILED: a seam between shards is open, and nothing was merged.\n{open}"))?;
            Ok(ExitCode::FAILURE)
        }
        Err(error @ MergeError::OtherWorld { .. }) if world.is_region() => {
            Err(Error::new(format!("{error}, or give the --region that it was built with")))
        }
        Err(error) => Err(error.into()),
    }
}
