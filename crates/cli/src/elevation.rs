//! `seamkit elevation`: a world's elevation as a table to paste into its file.

use std::path::PathBuf;

use seamkit_contract::message::printable;
use seamkit_contract::{Elevation, Registry};
use seamkit_world::{World, elevation_table};

use crate::{Error, terminal};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The world file
    world: PathBuf,
}

pub(crate) fn run(args: Args, registry: &Registry) -> Result<(), Error> {
    let world = World::load(&args.world, registry)?;
    if let Some(import) = world.imports().iter().find(|import| import.table == "elevation") {
        return Err(Error::new(format!(
            "the elevation of {} comes from `{}`, which no layout moves, so there is nothing to pin",
            args.world.display(),
            printable(&import.name)
        )));
    }
    let Elevation::Grid(grid) = &world.base().settings().elevation else {
        return Err(Error::new(format!(
            "the elevation of {} is endless noise, which has no table and which no layout moves; \
             a `[map]` or blocks can derive one with `elevation = \"map\"`",
            args.world.display()
        )));
    };
    let advice = "# Put this at the end of the world file, and remove any other `elevation` from it.";
    terminal::print(format_args!("\n{advice}\n{}", elevation_table(grid)))
}
