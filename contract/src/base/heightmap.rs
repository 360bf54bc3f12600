//! Elevation that is given as numbers.

use std::sync::Arc;

use super::batch::Batch;
use crate::field::Field;
use crate::fingerprint::{Fingerprint, Sink};
use crate::position::Point;
use crate::rows::{self, RowsError};
use crate::toolbox::{math, spline};

/// Added to some metres, it leaves the count of their fours in the low bits.
const WHOLE_QUADS: f64 = (3_u64 << 53) as f64;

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
        let (xs, zs) = (&batch.x[..], &batch.z[..]);
        self.at_each(xs.len(), true, |n| [x - first_x + f64::from(xs[n]), z - first_z + f64::from(zs[n])])
    }

    /// The height at a point, as contract 2 reads it. A sketch goes through its heights, and is level between equal ones.
    pub(super) fn at(&self, point: Point) -> f32 {
        let ([x, z], is_spline) = (self.place(point), self.detail.is_some());
        let (row, t) = self.cell(1, z);
        evaluate(self.column(x, row, is_spline), t, is_spline)
    }

    /// [`ElevationGrid::at`] each of so many points.
    pub(super) fn at_points(&self, count: usize, point: impl Fn(usize) -> Point) -> Field {
        self.at_each(count, self.detail.is_some(), |n| self.place(point(n)))
    }

    /// The metres from the first height to the last, along x and along z.
    pub(super) fn size(&self) -> [f32; 2] {
        [0, 1].map(|axis| (self.counts()[axis] - 1) as f32 * self.spacing[axis])
    }

    /// The metres from the first height to a point.
    #[inline]
    fn place(&self, point: Point) -> [f64; 2] {
        let ([x, z], [first_x, first_z]) = (point.metres(), self.origin.metres());
        [x - first_x, z - first_z]
    }

    /// The height at each of so many places. Those of a lattice share their columns and rows, which are worked out once.
    fn at_each(&self, count: usize, is_spline: bool, place: impl Fn(usize) -> [f64; 2]) -> Field {
        let (mut heights, mut columns) = (Field::scratch(count), [((u64::MAX, 0), [0.0; 4]); 512]);
        let (mut last_z, mut row, mut t) = (f64::NAN, 0, 0.0);
        for (n, height) in heights.iter_mut().enumerate() {
            let [x, z] = place(n);
            if z != last_z {
                (last_z, (row, t)) = (z, self.cell(1, z));
            }
            // Fibonacci hashing spreads evenly spaced keys evenly.
            let known = &mut columns[(((x + WHOLE_QUADS).to_bits() as u32).wrapping_mul(0x9e37_79b9) >> 23) as usize];
            if known.0 != (x.to_bits(), row) {
                *known = ((x.to_bits(), row), self.column(x, row, is_spline));
            }
            *height = evaluate(known.1, t, is_spline);
        }
        heights
    }

    /// The cell that lies so many metres from the first height along an axis, and the share of it that they cover.
    #[inline]
    fn cell(&self, axis: usize, metres: f64) -> (i64, f32) {
        let cells = metres / f64::from(self.spacing[axis]);
        // Without SSE4, `floor` is a call.
        let whole = cells as i64 - i64::from(cells < cells as i64 as f64);
        (whole, (cells - whole as f64) as f32)
    }

    /// The [`curve`] down a cell, `x` metres from the rows' first heights.
    fn column(&self, x: f64, row: i64, is_spline: bool) -> [f32; 4] {
        let ((column, t), [width, depth], mut values) = (self.cell(0, x), self.counts(), [0.0; 4]);
        let index = |index: i64, count: usize| index.min(count as i64 - 1).max(0) as usize;
        for (row, value) in (row - 1..).zip(&mut values) {
            let height = |n: i64| self.heights[index(row, depth) * width + index(column + n, width)];
            *value = evaluate(curve([height(-1), height(0), height(1), height(2)], is_spline), t, is_spline);
        }
        curve(values, is_spline)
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

/// The coefficients of the curve from the second of four heights to the third.
#[inline]
fn curve(heights: [f32; 4], is_spline: bool) -> [f32; 4] {
    if is_spline { heights } else { monotone_cubic(heights) }
}

#[inline]
fn evaluate(curve @ [a, b, c, d]: [f32; 4], t: f32, is_spline: bool) -> f32 {
    if is_spline { spline::weigh(curve, spline::weights(t)) } else { a + t * (b + t * (c + t * d)) }
}

/// The cubic from the second height to the third that passes neither (Fritsch and Butland), by rising powers.
#[inline]
fn monotone_cubic([a, b, c, d]: [f32; 4]) -> [f32; 4] {
    if b == c {
        // Only negative zeros leave every `b` its bits.
        return [b, -0.0, -0.0, -0.0];
    }
    let tangent =
        |before: f32, after: f32| if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 };
    let (rise, from, to) = (c - b, tangent(b - a, c - b), tangent(c - b, d - c));
    [b, from, 3.0 * rise - 2.0 * from - to, from + to - 2.0 * rise]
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_points_have_the_bits_that_each_has_alone() {
        let heights = Vec::from_iter((0..35).map(|n| (n * 7919 % 101) as f32));
        let sketch = ElevationGrid::new(Point::new(-90.0, 40.0), 37.0, 7, heights).unwrap();
        // These pass the grid on every side, and have more columns than are remembered.
        let point = |n: usize| Point::new((n % 800) as f64 * 0.75 - 250.0, (n / 800) as f64 * 11.0 - 60.0);
        for grid in [sketch.clone(), sketch.surveyed(1.0)] {
            let alone = Vec::from_iter((0..32_000).map(|n| grid.at(point(n))));
            assert_eq!(grid.at_points(alone.len(), point)[..], alone);
        }
    }
}
