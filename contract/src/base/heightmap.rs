//! Elevation that is given as numbers.

use std::sync::Arc;

use super::batch::Batch;
use crate::field::Field;
use crate::fingerprint::{Fingerprint, Sink};
use crate::position::Point;
use crate::rows::{self, RowsError};
use crate::toolbox::{math, spline};

/// The lie of the land, as heights on a lattice, which clones share. The base runs a smooth spline past them. Unless
/// they are [surveyed](ElevationGrid::surveyed), it cuts its own valleys into that. Beyond the last row or column,
/// that one carries on.
#[derive(Clone, Debug, PartialEq)]
pub struct ElevationGrid {
    origin: Point,
    spacing: [f32; 2],
    detail: Option<f32>,
    has_canyons: bool,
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
        Ok(ElevationGrid { origin, spacing: [spacing; 2], detail: None, has_canyons: false, width, heights })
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

    /// With canyons where water leaves high, level land, in contract 2. Without them, level ground stays level.
    #[must_use]
    pub fn with_canyons(self, has_canyons: bool) -> ElevationGrid {
        ElevationGrid { has_canyons, ..self }
    }

    /// Whether it is [with canyons](ElevationGrid::with_canyons).
    pub fn has_canyons(&self) -> bool {
        self.has_canyons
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
        let place = |dx: f32, dz: f32| [x - first_x + f64::from(dx), z - first_z + f64::from(dz)];
        batch.x.zip(&batch.z, |dx, dz| self.between(place(dx, dz), b_spline))
    }

    /// The height at a point, as contract 2 reads it. A sketch goes through its heights, and is level between equal ones.
    pub(super) fn at(&self, point: Point) -> f32 {
        let ([x, z], [first_x, first_z]) = (point.metres(), self.origin.metres());
        let place = [x - first_x, z - first_z];
        if self.detail.is_some() { self.between(place, b_spline) } else { self.between(place, monotone_cubic) }
    }

    /// The metres from the first height to the last, along x and along z.
    pub(super) fn size(&self) -> [f32; 2] {
        [0, 1].map(|axis| (self.counts()[axis] - 1) as f32 * self.spacing[axis])
    }

    /// A `curve` through four heights, taken along x and then along z, at these metres from the first height.
    fn between(&self, place: [f64; 2], curve: impl Fn([f32; 4], f32) -> f32) -> f32 {
        let taps = |axis: usize| {
            let (cells, count) = (place[axis] / f64::from(self.spacing[axis]), self.counts()[axis]);
            let index = |n: i64| (cells.floor() as i64 + n).clamp(0, count as i64 - 1) as usize;
            ([index(-1), index(0), index(1), index(2)], (cells - cells.floor()) as f32)
        };
        let (([a, b, c, d], x), (rows, z)) = (taps(0), taps(1));
        let along = |n: usize| {
            let row = &self.heights[rows[n] * self.width..];
            curve([row[a], row[b], row[c], row[d]], x)
        };
        curve([along(0), along(1), along(2), along(3)], z)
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

fn b_spline(heights: [f32; 4], t: f32) -> f32 {
    spline::weigh(heights, spline::weights(t))
}

/// The cubic from the second height to the third that passes neither (Fritsch and Butland).
fn monotone_cubic([a, b, c, d]: [f32; 4], t: f32) -> f32 {
    if b == c {
        return b;
    }
    let tangent =
        |before: f32, after: f32| if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 };
    let (rise, from, to) = (c - b, tangent(b - a, c - b), tangent(c - b, d - c));
    b + t * (from + t * (3.0 * rise - 2.0 * from - to + t * (from + to - 2.0 * rise)))
}

impl Fingerprint for ElevationGrid {
    fn feed(&self, sink: Sink) {
        let ElevationGrid { origin, spacing, detail, has_canyons, width, heights } = self;
        (origin, spacing, detail, width, heights.len()).feed(sink);
        if *has_canyons {
            sink(b"canyons");
        }
        // A grid can have millions of heights.
        self.rows().for_each(|row| sink(Vec::from_iter(row.iter().map(|height| height.to_le_bytes())).as_flattened()));
    }
}
