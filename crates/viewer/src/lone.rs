//! What a world of one block needs: ground that suits its kit, and a file of its own to be saved in.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use seamkit_contract::{Base, ChunkPos, Contract};
use seamkit_world::{LayoutKind, World};

/// Finds the lowest chunk of a place that suits the one block of a world, if there is any.
pub type FindPlace = fn(&World) -> Option<ChunkPos>;

/// Rolled seeds are below this, so that they can be read out and typed.
const SEEDS: u64 = 1_000_000;
/// So many seeds are tried for one that suits a lone block.
const TRIES: u64 = 300;
/// The most chunks of a block for which that is done.
const MOST_CHUNKS: usize = 64;
/// The metres by which a chunk's ground is taken to stray from its rough altitude.
const MARGIN: f32 = 3.0;

/// Another seed, at random. In contract 1, a lone block gets the one, of some hundreds, whose base best suits its kit where it lies.
pub(crate) fn roll(world: &World) -> u64 {
    let (random, settings) = (RandomState::new(), world.base().settings());
    let mut seeds = (0..TRIES).map(|n| random.hash_one(n) % SEEDS).filter(|&seed| seed != settings.seed).peekable();
    let mut best = (f32::INFINITY, seeds.peek().copied().unwrap_or_default());
    // A base of contract 2 takes too long to make for hundreds to be tried.
    let is_cheap = settings.contract == Contract::One;
    let Some((block, extent)) = world.blocks().next().filter(|_| is_lone(world) && is_cheap) else { return best.1 };
    let suits = &block.recipe().description().elevation;
    let margin = MARGIN.min((suits.end() - suits.start()) / 4.0);
    for seed in seeds {
        let mut settings = settings.clone();
        settings.seed = seed;
        let Ok(base) = Base::new(settings) else { continue };
        let outside = |altitude: f32| (suits.start() + margin - altitude).max(altitude - suits.end() + margin);
        let misfit = extent.chunks().map(|pos| outside(base.rough_altitude(pos))).fold(0.0, f32::max);
        if misfit < best.0 {
            best = (misfit, seed);
        }
        if misfit == 0.0 {
            break;
        }
    }
    best.1
}

/// Whether a world is one small block.
pub(crate) fn is_lone(world: &World) -> bool {
    world.layout() == LayoutKind::Blocks && world.blocks().len() == 1 && world.chunks().len() <= MOST_CHUNKS
}

/// The first of `KIT.toml`, `KIT-2.toml` and so on that nothing in the working folder is called.
pub(crate) fn free_name(kit: &str) -> PathBuf {
    let name = |n: u32| PathBuf::from(if n == 1 { format!("{kit}.toml") } else { format!("{kit}-{n}.toml") });
    (1..).map(name).find(|path| fs::symlink_metadata(path).is_err()).expect("a folder holds only so many files")
}

/// Writes a new file in the working folder, whole or not at all. It fails if the name is taken.
pub(crate) fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = tempfile::Builder::new().prefix(".seamkit-").make_in(".", |path| File::create_new(path))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist_noclobber(path).map(drop).map_err(|failed| failed.error)
}
