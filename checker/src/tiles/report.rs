//! What a check of tiles saw.

use std::path::{Path, PathBuf};

use seamkit_raster::{Depth, HeightFormat, Picture};

use super::diagnose::Marks;
use super::map::{self, Plan};
use super::survey::Survey;
use super::{Edges, Order, Rows, TileError, gaps};
use crate::checks::{Check, Severity};
use crate::finding::Reading;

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
    pub(super) other_tiles: Vec<PathBuf>,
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
    pub(super) format: (Depth, HeightFormat),
    pub(super) plan: Plan,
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

    pub(super) fn count(&self, severity: Severity) -> u64 {
        self.findings.iter().filter(|finding| finding.check.severity == severity).count() as u64
    }
}

impl SetReport {
    pub(super) fn new(survey: &Survey, marks: Marks) -> SetReport {
        SetReport {
            pattern: survey.set.pattern.clone(),
            tiles: survey.tiles.len(),
            grid: survey.layout.arrange(gaps::extent(survey.set)),
            step: survey.layout.arrange(survey.set.stride).map(|step| survey.set.written(step)),
            size: survey.size,
            edges: survey.edges,
            rows: survey.layout.rows(),
            order: survey.layout.order(),
            seams: survey.fits.iter().filter(|fit| fit.compared > 0 || fit.is_bad(survey.edges)).count() as u64,
            bad_seams: marks.seams.iter().flatten().count() as u64,
            samples: survey.fits.iter().map(|fit| fit.compared as u64).sum(),
            format: (survey.tiles[0].depth, survey.tiles[0].format),
            plan: Plan::new(survey, marks),
        }
    }
}
