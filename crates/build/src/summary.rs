//! What a build made.

use seamkit_contract::{ChunkPos, Height};

use crate::changed_kit::ChangedKit;
use crate::entry::WrittenFile;

/// What a build made, or found made. That of a shard tells of its share alone.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// How many chunks there are.
    pub chunks: u64,
    /// The triangles of the ground.
    pub ground_triangles: u64,
    /// The triangles of the water.
    pub water_triangles: u64,
    /// The scattered objects.
    pub instances: u64,
    /// The height of the lowest ground. With no chunk, it is above `highest`.
    pub lowest: Height,
    /// The height of the highest ground.
    pub highest: Height,
    /// The chunk whose lowest corner is x = 0, z = 0 in the files.
    pub origin: ChunkPos,
    /// How many edges are shared by two chunks. Each was compared, and was exactly equal.
    pub edges_compared: u64,
    /// How many of those a merge compared between two shards.
    pub edges_between_shards: u64,
    /// The outputs, the manifest last. The manifest names each tile.
    pub outputs: Vec<Output>,
    /// How many of their files were written.
    pub written: u64,
    /// How many were in the folder already, byte for byte, and were not touched.
    pub kept: u64,
    /// How many tiles of an earlier build were removed, because they are no longer part of the world.
    pub removed: u64,
    /// The names of files that were left in the folder, and that an importer would take for outputs of these formats.
    pub strays: Vec<String>,
    /// The other outputs of earlier builds that are still in the folder, such as those of other formats. They may show
    /// an older world.
    pub older: Vec<Output>,
    /// The kits that are not the ones in the manifest that the folder had.
    pub changed_kits: Vec<ChangedKit>,
}

/// One file, or all the tiles of one format.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Output {
    /// Its name within the folder, or a pattern such as `chunk_*.glb` or `unity/*`.
    pub name: String,
    /// How many files it is.
    pub files: u64,
    /// Their length in all.
    pub bytes: u64,
}

impl Summary {
    pub(crate) fn empty(origin: ChunkPos) -> Summary {
        Summary {
            chunks: 0,
            ground_triangles: 0,
            water_triangles: 0,
            instances: 0,
            lowest: Height::MAX,
            highest: Height::MIN,
            origin,
            edges_compared: 0,
            edges_between_shards: 0,
            outputs: Vec::new(),
            written: 0,
            kept: 0,
            removed: 0,
            strays: Vec::new(),
            older: Vec::new(),
            changed_kits: Vec::new(),
        }
    }

    pub(crate) fn list(&mut self, file: &WrittenFile) {
        Output::count(&mut self.outputs, file);
    }
}

impl Output {
    /// Adds a file to the output that it belongs to.
    pub(crate) fn count(outputs: &mut Vec<Output>, file: &WrittenFile) {
        let name = file.family().unwrap_or_else(|| file.name.clone());
        match outputs.iter_mut().find(|output| output.name == name) {
            Some(output) => (output.files, output.bytes) = (output.files + 1, output.bytes + file.bytes),
            None => outputs.push(Output { name, files: 1, bytes: file.bytes }),
        }
    }
}
