//! Building a world into a folder.
//!
//! A [`Build`] writes a world to a folder, and a [`Merge`] makes one build of its [`Shard`]s. [`write_pieces`] makes one
//! file of a few chunks.

// A plan divides the work into *units*: chunks, and the heightfields' jobs. Each finished unit leaves an entry in the
// build's state, and finishing needs nothing but the entries. So they may be made now, come from the record of an
// earlier build, or come from the records of shards in a merge, and the result has the same bytes.

mod backdrop;
mod brush_key;
mod cache_key;
mod changed_kit;
mod counts;
mod dir;
mod entry;
mod entry_index;
mod error;
mod finish;
mod foundation;
mod inventory;
mod leftovers;
mod make;
mod manifest;
mod merge;
mod picture;
mod pieces;
mod plan;
mod progress;
mod record;
mod seams;
mod settings;
mod shard;
mod spool;
mod state;
mod summary;
mod unit_keys;
mod walk;

use std::path::Path;

use seamkit_contract::Pitch;
use seamkit_formats::{Bake, Content, Format, MeshOptions, TileSize};
use seamkit_preview::Preview;
use seamkit_world::{Shading, World};

pub use self::cache_key::CacheKeys;
pub use self::changed_kit::{ChangedKit, KitPin};
use self::dir::OutputDir;
use self::entry::Unit;
pub use self::error::BuildError;
pub use self::foundation::Foundation;
use self::make::UnitBuilder;
pub use self::merge::{Merge, MergeError};
use self::picture::PendingPreview;
pub use self::pieces::{overwrite_pieces, write_pieces};
use self::plan::{Plan, Worlds};
use self::progress::Meter;
pub use self::progress::{Progress, Step};
pub use self::shard::{Shard, ShardError};
use self::state::BuildState;
pub use self::summary::{Output, Summary};

const PREVIEW: &str = "preview.png";
const ATLAS: &str = "atlas.json";
const BACKDROP: &str = "backdrop.glb";
const MANIFEST: &str = "manifest.json";

/// How to write a world to a folder. Start from the default and change the fields.
///
/// ```no_run
/// # use seamkit_build::{Build, BuildError};
/// # fn build(world: &seamkit_world::World) -> Result<(), BuildError> {
/// let mut build = Build::default();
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
    /// Whether the materials' textures are written to `textures/`, and their weights to each GLB and heightfield.
    pub materials: bool,
    /// How finely the ground's materials are baked into two pictures of each chunk, for the meshes, if at all.
    pub bake: Option<Bake>,
    /// How to draw `preview.png`, if at all. Its shading gives way to the build's. The default is the oblique view.
    pub preview: Option<Preview>,
    /// The metres beyond the world's edge, up to 200,000, to which `backdrop.glb` carries the land on. It joins the
    /// world's meshes exactly. By default there is none, and a shard never has one: see [`Merge::backdrop`].
    pub backdrop: Option<f64>,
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
            materials: false,
            bake: None,
            preview: Some(Preview::default()),
            backdrop: None,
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
    /// anything changes, if an image or a model that it needs cannot be used, or
    /// if an output would replace a file that is not seamkit's own and unaltered: see
    /// [`Build::overwrite`].
    pub fn run(
        &self,
        world: &World,
        folder: impl AsRef<Path>,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Summary, BuildError> {
        let worlds = Worlds::of(self, world)?;
        let (plan, folder) = (Plan::new(self, &worlds)?, folder.as_ref());
        let dir = OutputDir::new(&plan, dir::claim(folder, self.shard)?)?;
        dir.protect_all()?;
        let mut state = BuildState::open(&dir)?;

        let meter = Meter::new(progress, Step::Building, plan.tiles().map(|unit| plan.work(unit)).sum());
        // A file for the whole world needs every chunk.
        state.resume(&dir, |unit| plan.whole.is_empty() || !matches!(unit, Unit::Chunk(..)), &meter)?;
        let preview =
            plan.build.preview.as_ref().filter(|_| plan.sketch_cells.is_none() && !state.done.has(Unit::Preview));
        let picture = preview.map(|preview| PendingPreview::begin(preview, plan.world)).transpose()?;
        let writers = UnitBuilder { dir: &dir, picture: picture.as_ref(), meter: &meter }.run(&mut state)?;

        let superseded = Vec::from_iter(dir.resumable().cloned());
        let summary = finish::finish(dir, state, writers, picture, progress)?;
        finish::forget(superseded.iter().filter(|_| self.shard.is_none()));
        Ok(summary)
    }

    /// The options that the formats read.
    fn content(&self) -> Content {
        Content { shading: self.shading, lod: self.lod, scatter: self.scatter, mesh: self.mesh }
    }
}
