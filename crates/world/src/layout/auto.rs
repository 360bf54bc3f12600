//! A layout that picks a kit for each chunk.

use std::fmt;

use seamkit_contract::{Block, ChunkPos, Fault, Pitch, sort};

use super::picker::{MOST_CANDIDATES, Picker};
use super::{Candidate, Layout, LayoutKind, Owners};
use crate::layout::Extent;

/// Why an automatic layout cannot be made.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum AutoError {
    /// The extent has no chunks.
    EmptyExtent,
    /// The extent reaches more than 10,000 km from the origin.
    TooFar(ChunkPos),
    /// There are no candidates, or too many.
    Count(usize),
    /// A candidate cannot be used.
    #[non_exhaustive]
    Candidate {
        /// Its place in the list, from 0.
        index: usize,
        /// The field or the knob at fault.
        name: &'static str,
        /// What that is.
        value: String,
        /// What it must be.
        expected: &'static str,
    },
    /// A kit panicked while it was set up.
    Kit(Fault),
}

impl fmt::Display for AutoError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            AutoError::EmptyExtent => write!(f, "the layout has a size of 0; it must be at least 1 chunk each way"),
            AutoError::TooFar(it) => write!(
                f,
                "the layout reaches chunk {it}; chunk indices end at ±{limit} (10,000 km)",
                limit = ChunkPos::LIMIT
            ),
            AutoError::Count(it) => write!(f, "the layout lists {it} kits, and must list 1 to {MOST_CANDIDATES}"),
            AutoError::Candidate { name, value, expected, .. } => {
                write!(f, "`{name}` is {value}, and must be {expected}")
            }
            AutoError::Kit(it) => it.fmt(f),
        }
    }
}

impl std::error::Error for AutoError {}

impl From<Fault> for AutoError {
    fn from(cause: Fault) -> AutoError {
        AutoError::Kit(cause)
    }
}

impl Layout {
    pub(crate) fn automatic(extent: Extent, mut candidates: Vec<Candidate>, pitch: Pitch) -> Result<Layout, AutoError> {
        validate(extent, &candidates)?;
        sort::by_key(&mut candidates, Candidate::order);
        let block = |candidate: &Candidate| Ok((Block::new(candidate.recipe.clone(), pitch, None)?, extent));
        let blocks = candidates.iter().map(block).collect::<Result<_, Fault>>()?;
        Ok(Layout::new(LayoutKind::Auto, blocks, Vec::new(), Owners::Picked(extent, Picker::new(candidates).into())))
    }
}

fn validate(extent: Extent, candidates: &[Candidate]) -> Result<(), AutoError> {
    if extent.count() == 0 {
        return Err(AutoError::EmptyExtent);
    }
    if let Some(chunk) = extent.stray_corner() {
        return Err(AutoError::TooFar(chunk));
    }
    if !(1..=MOST_CANDIDATES).contains(&candidates.len()) {
        return Err(AutoError::Count(candidates.len()));
    }
    match candidates.iter().enumerate().find_map(|(index, candidate)| Some((index, candidate.flaw()?))) {
        Some((index, (name, value, expected))) => Err(AutoError::Candidate { index, name, value, expected }),
        None => Ok(()),
    }
}
