//! Checks the seams of height tiles from any tool.
//!
//! ```no_run
//! # use seamkit_tile_check::{TileOptions, check_tiles};
//! let report = check_tiles("export/tiles", &TileOptions::default())?;
//! assert!(report.passed(), "{report}");
//! # Ok::<(), seamkit_tile_check::TileError>(())
//! ```

mod border;
mod cause;
mod choose;
mod coverage;
mod diagnose;
mod error;
mod family;
mod fit;
mod gaps;
mod index;
mod layout;
mod map;
mod name;
mod render;
mod report;
mod rim;
mod scan;
mod set;
mod step;
mod store;
mod subject;
mod template;
#[cfg(test)]
mod tests;
mod walk;

use std::path::Path;

pub use cause::CHECKS;
pub use error::{ImageError, TileError};
pub use report::{SetReport, TileFinding, TileReport};
pub use seamkit_raster::{ByteOrder, Picture};

use self::choose::Chosen;
use self::scan::Scan;
use self::set::Set;

/// Checks each set of height tiles in a folder, and in the folders under it. Only the rims of tiles are kept, and no
/// more than 128 MiB of those.
///
/// # Errors
/// If the folder holds no height tiles, their names can be read in more than one way, or one cannot be read.
pub fn check_tiles(folder: impl AsRef<Path>, options: &TileOptions) -> Result<TileReport, TileError> {
    let Chosen { mut sets, loose, skipped, other_tiles } = choose::choose(folder.as_ref(), options)?;
    let mut report = TileReport { cases: 0, sets: Vec::new(), skipped, findings: Vec::new(), other_tiles };
    for set in &mut sets {
        check_set(set, options, &mut report)?;
    }
    // With no seam at all, the verdict says it for every tile.
    if report.cases > 0 {
        let uncompared = sets.iter().zip(&report.sets).flat_map(|(set, seen)| coverage::of_set(set, seen, options));
        report.findings.extend(uncompared);
    }
    for image in loose {
        let finding = coverage::stray(&image, &report.sets, options);
        report.other_tiles.extend(finding.is_some().then_some(image.path));
        report.findings.extend(finding);
        report.skipped.push(image.name);
    }
    Ok(report)
}

fn check_set(set: &mut Set, options: &TileOptions, report: &mut TileReport) -> Result<(), TileError> {
    let scan = Scan::of(set, options)?;
    if let Some(axis) = step::doubtful_axis(&scan).filter(|_| options.step.is_none()) {
        let shorter = set.stride[1 - axis];
        // If gaps are allowed, nothing would show that the shorter step is wrong. Only that of a plain index is sure.
        if options.sparse && set.written(shorter) != 1.0 {
            return Err(step::unclear(set, axis));
        }
        set.stride[axis] = shorter;
        return check_set(set, options, report);
    }
    let diagnosis = diagnose::diagnose(&scan)?;
    let checked = SetReport::new(&scan, diagnosis.marks);
    report.cases += checked.seams;
    report.sets.push(checked);
    report.findings.extend(diagnosis.findings);
    Ok(())
}

/// What is known of the tiles. Whatever is `None` is worked out from the files. Start from the default and change the
/// fields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TileOptions {
    /// Checks the sets whose pattern or file names hold this text, in any letter case. `*` stands for any text.
    pub set: Option<String>,
    /// The files' name, with `{x}` for the column, `{y}` for the row, `{z}` for any zoom level and `*` for any text.
    pub names: Option<String>,
    /// What the two numbers of a name grow by from one tile to the next.
    pub step: Option<[u32; 2]>,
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
