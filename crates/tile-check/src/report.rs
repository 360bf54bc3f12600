//! What a check of tiles saw.

use std::path::{Path, PathBuf};

use seamkit_raster::{Depth, HeightFormat, Picture};
use seamkit_report::{Check, Reading, Severity};

use crate::diagnose::Marks;
use crate::map::{self, Plan};
use crate::scan::Scan;
use crate::{Edges, Order, Rows, TileError, gaps};

/// What a check of tiles saw. It prints as the sets, the findings and a verdict.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct TileReport {
    /// How many seams were compared.
    pub cases: u64,
    /// The sets that were checked.
    pub sets: Vec<SetReport>,
    /// The patterns of the folder's other sets, and the names of its other images.
    pub skipped: Vec<String>,
    /// The findings of each set, in the order of [`CHECKS`](super::CHECKS), and then the images that were compared
    /// with nothing.
    pub findings: Vec<TileFinding>,
    pub(crate) other_tiles: Vec<PathBuf>,
}

/// One set of tiles, and the conventions that it was held to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SetReport {
    /// The files' name, with `*` for what differs.
    pub pattern: String,
    /// How many files it has.
    pub tiles: usize,
    /// Columns and rows of tiles.
    pub grid: [u64; 2],
    /// What the numbers in the names grow by from one column to the next, and from one row to the next.
    pub step: [f64; 2],
    /// The commonest samples across and down in a tile.
    pub size: [u32; 2],
    /// Whether neighbours share a row.
    pub edges: Edges,
    /// Which way rows of tiles are counted.
    pub rows: Rows,
    /// Which number of a name is first.
    pub order: Order,
    /// How many seams were compared.
    pub seams: u64,
    /// How many of them are bad.
    pub bad_seams: u64,
    /// How many pairs of samples were compared.
    pub samples: u64,
    pub(crate) format: (Depth, HeightFormat),
    pub(crate) plan: Plan,
}

/// One fault, under its likely cause.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TileFinding {
    /// The cause.
    pub check: &'static Check,
    /// What is wrong, in one line.
    pub message: String,
    /// The pattern of the set.
    pub set: String,
    /// The files at fault. There are none if it is the set as a whole.
    pub tiles: Vec<String>,
    /// The two files of each bad seam that it explains.
    pub seams: Vec<[String; 2]>,
    /// The two samples that differ most on those seams, as stored.
    pub values: Option<[Reading; 2]>,
}

impl TileReport {
    /// Whether any seam was compared, and nothing is an error. Warnings do not count.
    pub fn passed(&self) -> bool {
        self.cases > 0 && self.count(Severity::Error) == 0
    }

    /// Draws each set as shaded ground, with its faults marked. It reads the tiles again.
    ///
    /// # Errors
    /// If a tile can no longer be read, or the grid is too large.
    pub fn map(&self) -> Result<Picture, TileError> {
        map::draw(self)
    }

    /// The path of every tile in the folder: those that were checked, those of its other sets, and stray ones.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let checked = self.sets.iter().flat_map(|set| &set.plan.tiles).map(|tile| &tile.path);
        checked.chain(&self.other_tiles).map(PathBuf::as_path)
    }

    pub(crate) fn count(&self, severity: Severity) -> u64 {
        self.findings.iter().filter(|finding| finding.check.severity == severity).count() as u64
    }
}

impl SetReport {
    pub(crate) fn new(scan: &Scan, marks: Marks) -> SetReport {
        SetReport {
            pattern: scan.set.pattern.clone(),
            tiles: scan.tiles.len(),
            grid: scan.layout.arrange(gaps::extent(scan.set)),
            step: scan.layout.arrange(scan.set.stride).map(|step| scan.set.written(step)),
            size: scan.size,
            edges: scan.edges,
            rows: scan.layout.rows(),
            order: scan.layout.order(),
            seams: scan.fits.iter().filter(|fit| fit.compared > 0 || fit.is_bad(scan.edges)).count() as u64,
            bad_seams: marks.seams.iter().flatten().count() as u64,
            samples: scan.fits.iter().map(|fit| fit.compared as u64).sum(),
            format: (scan.tiles[0].depth, scan.tiles[0].format),
            plan: Plan::new(scan, marks),
        }
    }
}
