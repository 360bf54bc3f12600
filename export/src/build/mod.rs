//! Building a world into a folder.
//!
//! A [`plan`] divides the work into *units*: chunks, and the heightfields' jobs. Each finished unit leaves an [`entry`]
//! in the [`books`], and [`finish`] needs nothing but the entries. So they may come from [`make`], from the [`record`]
//! of an earlier build, or from the records of shards in a [`merge`], and the result has the same bytes.

mod books;
mod entry;
mod error;
mod finish;
mod inventory;
mod ledger;
mod leftovers;
mod make;
mod merge;
mod old_manifest;
mod picture;
mod plan;
mod progress;
mod record;
mod seams;
mod settings;
mod shard;
mod site;
mod summary;
mod walk;

use std::path::Path;

use seamkit_contract::{Chunk, Pitch};
use seamkit_world::{Piece, Shading, World};

use self::books::Books;
use self::entry::Unit;
pub use self::error::BuildError;
use self::make::Maker;
pub use self::merge::{Merge, MergeError};
use self::picture::Picture;
use self::plan::{Plan, Worlds};
use self::progress::Meter;
pub use self::progress::{Progress, Step};
pub(crate) use self::seams::Edge;
pub use self::shard::{Shard, ShardError};
use self::site::Site;
pub use self::summary::{Output, Summary};
pub(crate) use self::walk::batch_size;
use crate::format::Format;
use crate::frame::MeshOptions;
use crate::heightfield::TileSize;
use crate::preview::Preview;

const PREVIEW: &str = "preview.png";
const MANIFEST: &str = "manifest.json";

/// How to write a world to a folder. Start from the default and change the fields.
///
/// ```no_run
/// # fn build(world: &seamkit_world::World) -> Result<(), seamkit_export::BuildError> {
/// let mut build = seamkit_export::Build::default();
/// build.split = true;
/// let summary = build.run(world, "out", &|_| {})?;
/// println!("{} shared edges are equal", summary.edges_compared);
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Build {
    /// The formats of the geometry, in any order. The default is GLB alone.
    pub formats: Vec<Format>,
    /// How the ground is lit.
    pub shading: Shading,
    /// Whether each chunk gets a file of its own, `chunk_X_Z.glb`, in place of one `world.glb`; and whether
    /// heightfields are cut into tiles.
    pub split: bool,
    /// The size of a heightfield's tiles, which it is then cut into even without `split`. The default suits the world.
    pub tile_size: Option<TileSize>,
    /// The pitch that every block is rebuilt at. Without it, meshes keep their own and heightfields take the finest.
    pub pitch: Option<Pitch>,
    /// Whether the ground has its three levels of detail, whose errors and switch distances the manifest then lists.
    pub lod: bool,
    /// Whether scattered objects are written and pictured. The default is that they are.
    pub scatter: bool,
    /// The origin and the UVs of the meshes. The instance list takes the same origin.
    pub mesh: MeshOptions,
    /// How to draw `preview.png`, if at all. Its shading gives way to the build's. The default is the oblique view.
    pub preview: Option<Preview>,
    /// The one share of the tiles to write, which implies `split`. A [`Merge`] of all shards writes the other files.
    pub shard: Option<Shard>,
    /// Any text that changes whenever a kit's code does, such as a hash of the program.
    ///
    /// With it, a tile that an earlier build made with the same text is not built again, unless the world has changed
    /// there. Without it, every tile is built. Either way, a tile that the folder has already is not written again.
    pub program: Option<String>,
    /// Whether every tile is built and written again. It lifts no protection.
    pub force: bool,
    /// Whether a file with an output's name is replaced even if seamkit did not write it, or it has changed since. The
    /// files that the world is made from never are.
    pub overwrite: bool,
}

impl Default for Build {
    fn default() -> Build {
        Build {
            formats: vec![Format::Glb],
            shading: Shading::Smooth,
            split: false,
            tile_size: None,
            pitch: None,
            lod: false,
            scatter: true,
            mesh: MeshOptions::default(),
            preview: Some(Preview::default()),
            shard: None,
            program: None,
            force: false,
            overwrite: false,
        }
    }
}

impl Build {
    /// Writes the geometry, `preview.png` and `manifest.json` into `folder`, which is made if need be.
    ///
    /// Tiles appear one by one, each whole, with a record from which a later build resumes. All other files appear
    /// together at the end. It works on rayon's current pool, whose size changes no byte.
    ///
    /// # Errors
    /// If the world is too large for a format, a kit breaks the contract, or a file cannot be written. And before
    /// anything changes, if an output would replace a file that is not seamkit's own and unaltered: see
    /// [`Build::overwrite`].
    pub fn run(
        &self,
        world: &World,
        folder: impl AsRef<Path>,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Summary, BuildError> {
        let worlds = Worlds::of(self, world)?;
        let (plan, folder) = (Plan::new(self, &worlds)?, folder.as_ref());
        let site = Site::new(&plan, site::claim(folder, self.shard)?)?;
        site.protect_all()?;
        let mut books = Books::open(&site)?;

        let meter = Meter::new(progress, Step::Building, plan.tiles().map(|unit| plan.work(unit)).sum());
        // A file for the whole world needs every chunk.
        books.resume(&site, |unit| plan.whole.is_empty() || !matches!(unit, Unit::Chunk(..)), &meter)?;
        let preview =
            plan.build.preview.as_ref().filter(|_| plan.sketch_cells.is_none() && !books.ledger.has(Unit::Preview));
        let picture = preview.map(|preview| Picture::begin(preview, plan.world)).transpose()?;
        let writers = Maker { site: &site, picture: picture.as_ref(), meter: &meter }.run(&mut books)?;

        let superseded = Vec::from_iter(site.resumable().cloned());
        let summary = finish::finish(site, books, writers, picture, progress)?;
        finish::forget(superseded.iter().filter(|_| self.shard.is_none()));
        Ok(summary)
    }

    /// What is written of a chunk.
    pub(crate) fn piece(&self, chunk: &Chunk) -> Piece {
        if self.lod { Piece::with_levels(chunk, self.shading) } else { Piece::of(chunk, self.shading) }
    }
}
