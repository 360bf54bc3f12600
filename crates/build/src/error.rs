//! Why a build stopped.

use std::io;
use std::path::PathBuf;

use seamkit_contract::ChunkPos;
use seamkit_formats::HeightfieldError;
use seamkit_output::OutputError;
use seamkit_preview::PreviewError;
use seamkit_world::{AssetError, ChunkError, FarError, OpenEdge, TooManyChunks};

/// Why a build stopped. The tiles that it had finished stay, for the next build to keep. It wrote nothing else.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The world does not fit one file of a format.
    #[error(
        "{file} would need {}, and its format holds at most 4 GB; \
         write a file a chunk with --split, or choose a coarser pitch{}",
        least_bytes.map_or("more room".into(), |bytes| format!("at least {:.1} GB", bytes as f64 / f64::from(1 << 30))),
        if *is_baked { " and a lower --bake" } else { "" }
    )]
    #[non_exhaustive]
    TooLarge {
        /// The file's name.
        file: String,
        /// What it needs at the least, if that was known beforehand.
        least_bytes: Option<u64>,
        /// Whether baked pictures were counted in that.
        is_baked: bool,
    },
    /// The world has too many chunks to go through.
    #[error(transparent)]
    TooManyChunks(#[from] TooManyChunks),
    /// A kit broke the contract.
    #[error(transparent)]
    Chunk(#[from] ChunkError),
    /// Two chunks do not join.
    #[error(transparent)]
    Edge(#[from] Box<OpenEdge>),
    /// Two tiles do not join as they were written, though the kits as they are now show no cause.
    #[error(
        "{} and {} do not join as they were written: either their kits differed, or a kit gives another result each \
         time",
        tiles[0], tiles[1]
    )]
    #[non_exhaustive]
    Mismatch {
        /// The two, in words.
        tiles: [String; 2],
        /// The western or northern one, if they are chunks.
        chunk: Option<ChunkPos>,
    },
    /// The world does not fit a heightfield, or its height range.
    #[error(transparent)]
    Heightfield(#[from] HeightfieldError),
    /// A material's image or a layer's own model cannot be used.
    #[error(transparent)]
    Asset(#[from] AssetError),
    /// The world cannot be pictured.
    #[error(transparent)]
    Preview(#[from] PreviewError),
    /// The backdrop's distance is out of range.
    #[error("the backdrop is {} m wide, and must be from {} to {} m", .0.value, .0.range.start(), .0.range.end())]
    Backdrop(#[from] FarError),
    /// The record of an earlier build cannot be read.
    #[error("cannot read the build record {}: {cause}; move it away and build again, or give --overwrite", path.display())]
    #[non_exhaustive]
    Record {
        /// The record.
        path: PathBuf,
        /// What is wrong with it.
        cause: io::Error,
    },
    /// A file could not be written.
    #[error(transparent)]
    Output(#[from] OutputError),
}

/// Tells a format's own limit, which a build can pass late, from the system's refusals.
pub(crate) fn explained(file: &str, error: OutputError) -> BuildError {
    match error {
        OutputError::Io { cause, .. } if cause.kind() == io::ErrorKind::FileTooLarge && cause.get_ref().is_some() => {
            BuildError::TooLarge { file: file.into(), least_bytes: None, is_baked: false }
        }
        other => other.into(),
    }
}
