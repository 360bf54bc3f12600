//! Elevation that is given as numbers.

use std::sync::Arc;

use super::batch::Batch;
use crate::field::Field;
use crate::fingerprint::{Fingerprint, Sink};
use crate::position::Point;
use crate::rows::{self, RowsError};
use crate::toolbox::{math, spline};

/// The lie of the land, as heights on a lattice, which clones share. The base runs a smooth spline past them. Unless
/// they are [surveyed](ElevationGrid::surveyed), it bends that a little and cuts its own valleys into it. Beyond the
/// last row or column, that one carries on.
#[derive(Clone, Debug, PartialEq)]
pub struct ElevationGrid {
    origin: Point,
    spacing: [f32; 2],
    detail: Option<f32>,
    width: usize,
    heights: Arc<[f32]>,
}

impl ElevationGrid {
    /// Rows of `width` heights in metres, `spacing` metres apart, the first of which lies at `origin`.
    ///
    /// # Errors
    /// Unless the heights make one or more whole rows.
    pub fn new(
        origin: Point,
        spacing: f32,
        width: usize,
        heights: impl Into<Arc<[f32]>>,
    ) -> Result<ElevationGrid, RowsError> {
        let heights = heights.into();
        rows::whole(&heights, width)?;
        Ok(ElevationGrid { origin, spacing: [spacing; 2], detail: None, width, heights })
    }

    /// With these metres between heights, along x and along z.
    #[must_use]
    pub fn with_spacing(self, spacing: [f32; 2]) -> ElevationGrid {
        ElevationGrid { spacing, ..self }
    }

    /// As the ground itself, not a sketch of it. Nothing is bent, and the base adds only gullies and bumps that are too
    /// small for the lattice to hold, most on steep slopes. `detail` scales them, from 0 (none) through 1 to 2.
    #[must_use]
    pub fn surveyed(self, detail: f32) -> ElevationGrid {
        ElevationGrid { detail: Some(detail), ..self }
    }

    /// The detail, if it is [surveyed](ElevationGrid::surveyed).
    pub fn detail(&self) -> Option<f32> {
        self.detail
    }

    /// Where the first height lies.
    pub fn origin(&self) -> Point {
        self.origin
    }

    /// Metres between heights, along x and along z.
    pub fn spacing(&self) -> [f32; 2] {
        self.spacing
    }

    /// The heights in metres, a row at a time by rising z.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f32]> {
        self.heights.chunks_exact(self.width)
    }

    /// The cubic B-spline of the heights at each point. Straight interpolation would show the lattice.
    pub(super) fn sample(&self, batch: &Batch) -> Field {
        let ([x, z], [first_x, first_z]) = (batch.origin.metres(), self.origin.metres());
        let counts = self.counts();
        let taps = |metres: f64, axis: usize| {
            let (cells, count) = (metres / f64::from(self.spacing[axis]), counts[axis]);
            let index = |n: i64| (cells.floor() as i64 + n).clamp(0, count as i64 - 1) as usize;
            ([-1, 0, 1, 2].map(index), spline::weights((cells - cells.floor()) as f32))
        };
        batch.x.zip(&batch.z, |dx, dz| {
            let (columns, along_x) = taps(x - first_x + f64::from(dx), 0);
            let (rows, along_z) = taps(z - first_z + f64::from(dz), 1);
            spline::weigh(
                rows.map(|j| spline::weigh(columns.map(|i| self.heights[j * self.width + i]), along_x)),
                along_z,
            )
        })
    }

    /// The spline's rise over run at each point, across one cell.
    pub(super) fn slope(&self, batch: &Batch) -> Field {
        let [along_x, along_z] = [[self.spacing[0], 0.0], [0.0, self.spacing[1]]].map(|[dx, dz]| {
            let [before, after] = [-0.5, 0.5].map(|way| {
                self.sample(&Batch::new(batch.origin.offset(way * dx, way * dz), batch.x.clone(), batch.z.clone()))
            });
            after.zip(&before, |after, before| (after - before) / (dx + dz))
        });
        along_x.zip(&along_z, math::length)
    }

    /// The least and the greatest height that the spline depends on in an area: `[low, high]` metres on each axis.
    pub(super) fn limits(&self, area: [[f64; 2]; 2]) -> [f32; 2] {
        let [columns, rows] = [0, 1].map(|axis| {
            let cell = |metres: f64| ((metres - self.origin.metres()[axis]) / f64::from(self.spacing[axis])).floor();
            let index = |cell: f64| (cell as usize).min(self.counts()[axis] - 1);
            index(cell(area[axis][0]) - 1.0)..=index(cell(area[axis][1]) + 2.0)
        });
        let heights = rows.flat_map(|j| &self.heights[j * self.width..][columns.clone()]);
        heights.fold([f32::MAX, f32::MIN], |[low, high], &height| [math::min(low, height), math::max(high, height)])
    }

    fn counts(&self) -> [usize; 2] {
        [self.width, self.heights.len() / self.width]
    }

    /// The height furthest from zero, or NaN if there is one.
    pub(super) fn extreme(&self) -> f32 {
        self.heights.iter().copied().max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or_default()
    }
}

impl Fingerprint for ElevationGrid {
    fn feed(&self, sink: Sink) {
        let ElevationGrid { origin, spacing, detail, width, heights } = self;
        (origin, spacing, detail, width, heights.len()).feed(sink);
        // A grid can have millions of heights.
        self.rows().for_each(|row| sink(Vec::from_iter(row.iter().map(|height| height.to_le_bytes())).as_flattened()));
    }
}
