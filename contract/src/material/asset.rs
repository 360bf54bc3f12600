//! A file that a kit or a world brings along.

use std::fmt;
use std::sync::{Arc, OnceLock};

use wyhash::v1::wyhash;

/// The bytes of an image or a model, under the name that messages give it. It is cheap to clone.
#[derive(Clone)]
pub struct Asset(Arc<File>);

struct File {
    name: String,
    bytes: Bytes,
    digest: OnceLock<u64>,
}

enum Bytes {
    Embedded(&'static [u8]),
    Read(Vec<u8>),
    /// Where they are.
    Absent(String),
}

/// A kit's image or model, by its path from the folder of the kit's crate.
///
/// A program has the file compiled in. A kit file holds it beside the kit's code, which cannot read it.
///
/// ```
/// # use seamkit_contract::prelude::*;
/// # macro_rules! asset { ($path:literal) => { seamkit_contract::Asset::new($path, Vec::new()) } }
/// Description::new("oakwood", "Old oaks on moss")
///     .material(Material::new("moss", Surface::Grass).colour_image(asset!("images/moss.png")))
///     .model(OwnModel::new("oak", [asset!("models/oak.glb"), asset!("models/old-oak.glb")]));
/// ```
#[cfg(not(seamkit_pack))]
#[macro_export]
macro_rules! asset {
    ($path:literal) => {
        $crate::Asset::embedded($path, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $path)))
    };
}

/// The name of a kit's image or model, for which `seamkit pack` puts in the file.
#[cfg(seamkit_pack)]
#[macro_export]
macro_rules! asset {
    ($path:literal) => {
        $crate::remote::absent_asset(env!("CARGO_PKG_NAME"), $path)
    };
}

/// What stands for a file whose bytes are elsewhere. In a guest, `home` is the name of the package that has it.
pub fn absent_asset(home: &str, name: &str) -> Asset {
    Asset::of(name, Bytes::Absent(home.into()))
}

/// Where the bytes of an [`absent_asset`] are.
pub fn home_of(asset: &Asset) -> Option<&str> {
    if let Bytes::Absent(home) = &asset.0.bytes { Some(home) } else { None }
}

impl Asset {
    /// A file that has been read.
    pub fn new(name: &str, bytes: Vec<u8>) -> Asset {
        Asset::of(name, Bytes::Read(bytes))
    }

    /// A file that is part of the program.
    pub fn embedded(name: &str, bytes: &'static [u8]) -> Asset {
        Asset::of(name, Bytes::Embedded(bytes))
    }

    fn of(name: &str, bytes: Bytes) -> Asset {
        Asset(Arc::new(File { name: name.into(), bytes, digest: OnceLock::new() }))
    }

    /// Its name, which is usually its path.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its content.
    ///
    /// # Panics
    /// In the code of a kit file, if it comes from [`asset!`](crate::asset).
    pub fn bytes(&self) -> &[u8] {
        match &self.0.bytes {
            Bytes::Embedded(bytes) => bytes,
            Bytes::Read(bytes) => bytes,
            Bytes::Absent(_) if cfg!(seamkit_pack) => panic!("a kit cannot read an `asset!`; use `include_bytes!`"),
            Bytes::Absent(_) => &[],
        }
    }

    /// A hash of its content, by which a cache can know it.
    pub fn digest(&self) -> u64 {
        *self.0.digest.get_or_init(|| wyhash(self.bytes(), 0))
    }
}

/// Two are equal if their content is, whatever their names.
impl PartialEq for Asset {
    fn eq(&self, other: &Asset) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.bytes() == other.bytes()
    }
}

impl fmt::Debug for Asset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} ({} bytes)", self.name(), self.bytes().len())
    }
}
