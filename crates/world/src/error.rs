//! Why a world or one of its chunks cannot be built.

use std::fmt;

use seamkit_contract::{ChunkPos, Fault};

use crate::layout::MOST_CHUNKS;

/// Why blocks do not make a world. A block is named by its place in the list, counted from 0 (from 1 in messages).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum WorldError {
    /// There are no blocks.
    Empty,
    /// A block has no chunks.
    #[non_exhaustive]
    EmptyBlock {
        /// The block.
        block: usize,
    },
    /// A block reaches more than 10,000 km from the origin.
    #[non_exhaustive]
    TooFar {
        /// The block.
        block: usize,
        /// A chunk of it that is out of range.
        chunk: ChunkPos,
    },
    /// The blocks have more than 2^20 chunks.
    #[non_exhaustive]
    TooLarge {
        /// The block that passes the limit.
        block: usize,
        /// The chunks up to and including that block.
        chunks: u64,
    },
    /// Two blocks hold the same chunk.
    #[non_exhaustive]
    Overlap {
        /// The blocks, the earlier first.
        blocks: [usize; 2],
        /// A chunk that both hold.
        chunk: ChunkPos,
    },
    /// A kit panicked while it was set up.
    Kit(Fault),
}

impl fmt::Display for WorldError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            WorldError::Empty => write!(f, "the world has no blocks"),
            WorldError::EmptyBlock { block } => {
                write!(f, "block {} has a size of 0; it must be at least 1 chunk each way", block + 1)
            }
            WorldError::TooFar { block, chunk } => write!(
                f,
                "block {} reaches chunk {chunk}; chunk indices end at ±{} (10,000 km)",
                block + 1,
                ChunkPos::LIMIT
            ),
            WorldError::TooLarge { block, chunks } => {
                write!(f, "block {} brings the world to {chunks} chunks; the limit is {MOST_CHUNKS}", block + 1)
            }
            WorldError::Overlap { blocks, chunk } => {
                write!(f, "blocks {} and {} overlap at chunk {chunk}", blocks[0] + 1, blocks[1] + 1)
            }
            WorldError::Kit(it) => it.fmt(f),
        }
    }
}

impl std::error::Error for WorldError {}

impl From<Fault> for WorldError {
    fn from(cause: Fault) -> WorldError {
        WorldError::Kit(cause)
    }
}

/// Why a chunk cannot be built.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ChunkError {
    /// No block holds the chunk.
    Outside(ChunkPos),
    /// A kit broke the contract, or an edit took the ground past the height limit.
    Kit(Fault),
}

impl fmt::Display for ChunkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ChunkError::Outside(it) => write!(f, "chunk {it} is not in the world"),
            ChunkError::Kit(it) => it.fmt(f),
        }
    }
}

impl std::error::Error for ChunkError {}

impl From<Fault> for ChunkError {
    fn from(cause: Fault) -> ChunkError {
        ChunkError::Kit(cause)
    }
}

/// A world that has more than 2^20 chunks, and so can only be built a chunk at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TooManyChunks {
    /// How many it has.
    pub chunks: u64,
}

impl fmt::Display for TooManyChunks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let TooManyChunks { chunks } = self;
        write!(
            f,
            "the world has {chunks} chunks, and at most {MOST_CHUNKS} can be gone through at once; take a \
             region of it, or in the world file choose a part with `at` and `size` (a number, not \"endless\") under \
             `[auto]`, which changes no chunk's kit"
        )
    }
}

impl std::error::Error for TooManyChunks {}

/// Why an image of a material, or a file of a model, cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AssetError {
    /// The file's name.
    pub file: String,
    /// What is wrong, and the way out.
    pub reason: String,
}

impl fmt::Display for AssetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", seamkit_contract::message::printable(&self.file), self.reason)
    }
}

impl std::error::Error for AssetError {}
