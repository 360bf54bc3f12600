//! Checks the seams of height tiles from any tool.
//!
//! ```no_run
//! use seamkit_checker::tiles::{TileOptions, check_tiles};
//!
//! let report = check_tiles("export/tiles", &TileOptions::default())?;
//! assert!(report.passed(), "{report}");
//! # Ok::<(), seamkit_checker::tiles::TileError>(())
//! ```

mod cause;
mod diagnose;
mod error;
mod fit;
mod font;
mod gaps;
mod layout;
mod map;
mod name;
mod render;
mod report;
mod rim;
mod set;
mod store;
mod survey;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use cause::CHECKS;
pub use error::{ImageError, TileError};
pub use report::{SetReport, TileFinding, TileReport};
pub use seamkit_raster::{ByteOrder, Picture};

use self::survey::Survey;

/// Checks each set of height tiles in a folder. Only the rims of tiles are kept, and no more than 128 MiB of those.
///
/// # Errors
/// If the folder holds no height tiles, or one cannot be read.
pub fn check_tiles(folder: impl AsRef<Path>, options: &TileOptions) -> Result<TileReport, TileError> {
    let folder = folder.as_ref();
    let (sets, mut skipped) = set::choose(folder, options.set.as_deref())?;
    let mut report = TileReport { cases: 0, sets: Vec::new(), skipped: Vec::new(), findings: Vec::new() };
    let several = sets.len() > 1;
    for set in &sets {
        match Survey::of(set, options) {
            Ok(survey) => {
                let diagnosis = diagnose::diagnose(&survey)?;
                report.sets.push(SetReport::new(&survey, diagnosis.marks));
                report.findings.extend(diagnosis.findings);
            }
            Err(error) if error.is_colour() && several && set.is_in_colour() => {
                skipped.push(set.pattern.clone());
            }
            Err(error) => return Err(error),
        }
    }
    if report.sets.is_empty() {
        return Err(TileError::NoHeights { folder: folder.into(), sets: skipped });
    }
    Ok(TileReport { cases: report.sets.iter().map(|set| set.seams).sum(), skipped, ..report })
}

/// What is known of the tiles. Whatever is `None` is worked out from the files. Start from the default and change the
/// fields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TileOptions {
    /// Checks the sets whose pattern or file names hold this text, in any letter case. `*` stands for any text.
    pub set: Option<String>,
    /// Whether neighbours share a row.
    pub edges: Option<Edges>,
    /// Which way the index of a row of tiles runs.
    pub rows: Option<Rows>,
    /// Which number of a name such as `_0_1` is first.
    pub order: Option<Order>,
    /// Samples across and down in a RAW tile that is not square.
    pub size: Option<[u32; 2]>,
    /// The byte order of RAW tiles.
    pub byte_order: Option<ByteOrder>,
    /// Whether the grid may have gaps.
    pub sparse: bool,
}

/// How two neighbours meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Edges {
    /// A tile's last row is its neighbour's first, as in Unity
    Shared,
    /// Each sample is in one tile, as in Unreal and Terrain3D
    Separate,
}

/// Which way the index of a row of tiles runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Rows {
    /// Tile y + 1 follows the last row of tile y
    Down,
    /// Tile y + 1 comes before the first row of tile y
    Up,
}

/// Which number of a name such as `_0_1` is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Order {
    /// The column, then the row
    Xy,
    /// The row, then the column
    Yx,
}
