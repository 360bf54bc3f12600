//! Ground, maps, density, stamps and assets from the files that a world names. It needs the `images` feature.

mod asset;
mod elevation;
mod image;
mod painting;
mod repair;

use std::collections::{BTreeMap, BTreeSet};

use seamkit_contract::deferred::in_the_decoders;
use seamkit_contract::{Asset, Registry, Stamp};
use seamkit_raster::encode::exr32;
use seamkit_raster::{HeightImage, ReadError, ReadOptions, Source, read_elevation};
use sha2::{Digest, Sha256};

use self::image::Reading;
use crate::file::images::Images;
use crate::file::problem::Problem;
use crate::file::{self, FileError, Files, OpenKit};
use crate::world::World;

/// Does what [`read_elevation`] does.
pub type Decoder = fn(&dyn Source, &str, &ReadOptions) -> Result<HeightImage, ReadError>;

/// [`World::from_toml_with`], with the images decoded and the kit files run elsewhere.
/// A program that reads worlds only so holds no decoder.
///
/// # Errors
/// As that.
pub fn world_from_toml(
    text: &str,
    file_name: &str,
    registry: &Registry,
    files: &dyn Files,
    decode: Decoder,
    open: OpenKit,
) -> Result<World, FileError> {
    file::parse(text, file_name, registry, Images::with(files, Importer::with(decode)), open, None)
}

/// What reading the images of one world file remembers between them.
pub(crate) struct Importer {
    decode: Decoder,
    /// The table and the name of each import.
    known: BTreeSet<(&'static str, String)>,
    /// The grey images so far. A thousand stamps may name one.
    greys: BTreeMap<Reading, Stamp>,
    /// The images of materials and the files of models so far, by name.
    assets: BTreeMap<String, Asset>,
}

impl Importer {
    pub(crate) fn new() -> Importer {
        Importer::with(read_elevation)
    }

    fn with(decode: Decoder) -> Importer {
        Importer { decode, known: BTreeSet::new(), greys: BTreeMap::new(), assets: BTreeMap::new() }
    }
}

/// The bytes of an EXR file that holds a stamp exactly, and their hash.
pub(crate) fn stamp_file(stamp: &Stamp) -> Result<(Vec<u8>, String), Problem> {
    let (width, pixels) = (stamp.width(), stamp.pixels());
    let bytes = exr32([width, pixels.len() / width], |x, y| pixels[y * width + x]);
    let hash = sha256(&bytes);
    Ok((bytes, hash))
}

fn sha256(bytes: &[u8]) -> String {
    in_the_decoders(|| Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect())
}
