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
    pub fn bytes(&self) -> &[u8] {
        match &self.0.bytes {
            Bytes::Embedded(bytes) => bytes,
            Bytes::Read(bytes) => bytes,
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
