//! What is remembered of each piece of a build's work.

use std::path::Path;

use seamkit_contract::ChunkPos;
use seamkit_output::Digest;
use seamkit_preview::Sketch;
use serde::{Deserialize, Serialize};

use crate::counts::ChunkStats;
use crate::foundation::Foundation;
use crate::seams::Edge;

/// One finished piece of work: all that a build needs of it to finish without doing it again.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub unit: Unit,
    /// Of all that it was made from, the program included.
    #[serde(rename = "stamp")]
    pub cache_key: Digest,
    pub files: Vec<WrittenFile>,
    /// That of each chunk that it was made from, or else none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub foundations: Vec<Foundation>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edges: Vec<Edge>,
    #[serde(default, rename = "facts", skip_serializing_if = "Option::is_none")]
    pub stats: Option<ChunkStats>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sketch: Option<Sketch>,
}

/// A piece of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Unit {
    /// The chunk at this x and z, with its files if the meshes are split.
    Chunk(i32, i32),
    /// The heightfields' job of this index.
    Job(u32),
    Preview,
    /// Files that are never kept by their cache key.
    Other,
}

/// A file as it was written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct WrittenFile {
    /// Within the folder, with `/` after an inner folder.
    pub name: String,
    pub bytes: u64,
    pub xxh3: Digest,
}

impl Entry {
    /// An entry that holds only files.
    pub(crate) fn of_files(unit: Unit, cache_key: Digest, files: Vec<WrittenFile>) -> Entry {
        Entry { unit, cache_key, files, foundations: Vec::new(), edges: Vec::new(), stats: None, sketch: None }
    }
}

impl From<ChunkPos> for Unit {
    fn from(pos: ChunkPos) -> Unit {
        Unit::Chunk(pos.x, pos.z)
    }
}

impl WrittenFile {
    /// Whether `folder` holds it, byte for byte.
    pub(crate) fn is_in(&self, folder: &Path) -> bool {
        let path = folder.join(&self.name);
        path.metadata().is_ok_and(|it| it.is_file() && it.len() == self.bytes)
            && Digest::of_file(&path).is_ok_and(|found| found == self.xxh3)
    }

    /// Stands for its name and its bytes together.
    pub(crate) fn key(&self) -> u64 {
        key(&self.name) ^ self.xxh3.0 as u64
    }

    /// Whether a build could have chosen its name, which then leads nowhere outside the folder.
    pub(crate) fn stays_inside(&self) -> bool {
        self.name.splitn(2, '/').all(|part| {
            part.starts_with(|first: char| first.is_ascii_alphabetic())
                && part.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-.".contains(letter))
        })
    }

    /// The pattern of the tiles that it is one of: `chunk_*.glb` or `unity/*`. No name that leaves the folder has one.
    pub(crate) fn family(&self) -> Option<String> {
        let family = match self.name.split_once('/') {
            Some((folder, _)) => format!("{folder}/*"),
            None => format!("chunk_*.{}", self.name.strip_prefix("chunk_")?.split_once('.')?.1),
        };
        self.stays_inside().then_some(family)
    }
}

/// Stands for a name, in less room.
pub(crate) fn key(name: &str) -> u64 {
    Digest::of(name.as_bytes()).0 as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_tiles_inside_the_folder_have_a_family() {
        let family = |name: &str| WrittenFile { name: name.into(), bytes: 0, xxh3: Digest::default() }.family();
        assert_eq!(family("chunk_-1_0.glb").unwrap(), "chunk_*.glb");
        assert_eq!(family("unity/height_0_0.raw").unwrap(), "unity/*");
        for name in
            ["world.glb", "../chunk_0_0.glb", "/chunk_0_0.glb", "unity/../../a", "unity/..", "chunk_\\..\\a.glb"]
        {
            assert_eq!(family(name), None, "{name}");
        }
    }
}
