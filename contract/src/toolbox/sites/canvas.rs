//! Drawing landforms. A site's samples are gathered into plain lists, so that a kit's profile vectorises.

use multiversion::multiversion;

use super::Spot;
use crate::field::{Field, run, run_mut};
use crate::grid::Grid;
use crate::position::Point;
use crate::toolbox::math;

/// Samples of one row that are gathered together.
const RUN: usize = 8;
/// Runs that are handed to a profile together.
const RUNS: usize = 32;

/// Where one landform lies.
pub(super) struct Footprint {
    pub centre: Point,
    pub radius: f32,
    /// The cosine and the sine of the way that its length points.
    pub heading: [f32; 2],
    /// Its length over its width.
    pub squeeze: f32,
}

/// The landforms so far on one patch.
pub(super) struct Canvas<'a> {
    grid: Grid,
    base: &'a Field,
    /// The factor, 1 or more, that a ragged rim puts on each sample's distance from a centre.
    bite: Field,
    rise: Field,
    /// The deepest drops. Stacked landforms are added together in `rise` instead.
    drop: Field,
    stacked: bool,
    spots: Box<Spots>,
}

/// Runs of samples in a site. A lane that is not `live` holds some other spot of it, and its height is dropped.
pub(super) struct Spots {
    starts: Vec<usize>,
    /// All ones, or all zeros.
    live: [u32; RUN * RUNS],
    r: [f32; RUN * RUNS],
    along: [f32; RUN * RUNS],
    across: [f32; RUN * RUNS],
    base: [f32; RUN * RUNS],
    heights: [f32; RUN * RUNS],
}

impl<'a> Canvas<'a> {
    pub(super) fn new(grid: Grid, base: &'a Field, bite: Field, stacked: bool) -> Canvas<'a> {
        let (zeros, none) = (Field::constant(grid.len(), 0.0), [0.0; RUN * RUNS]);
        let (starts, live) = (Vec::with_capacity(RUNS), [0; RUN * RUNS]);
        let spots = Box::new(Spots { starts, live, r: none, along: none, across: none, base: none, heights: none });
        Canvas { grid, base, bite, rise: zeros.clone(), drop: zeros, stacked, spots }
    }

    /// Adds one landform. `profile` calls [`Spots::shape`].
    pub(super) fn draw(&mut self, footprint: &Footprint, profile: &dyn Fn(&mut Spots)) {
        draw(self, footprint, profile);
    }

    pub(super) fn finish(self) -> Field {
        (if self.drop.even().is_some() { self.rise } else { self.rise + self.drop }).settled()
    }

    /// Runs the profile on the gathered samples, and lays its heights.
    #[inline(always)]
    fn flush(&mut self, profile: &dyn Fn(&mut Spots)) {
        let spots = &mut *self.spots;
        profile(spots);
        let mut drops = false;
        for (height, &live) in spots.heights[..RUN * spots.starts.len()].iter_mut().zip(&spots.live) {
            *height = masked(*height, live);
            drops |= *height < 0.0;
        }
        if self.stacked {
            spots.lay(&mut self.rise, |sum, height| sum + height);
        } else {
            // A NaN is kept, to be reported.
            spots.lay(&mut self.rise, |rise, height| if height.is_nan() { height } else { math::max(rise, height) });
            if drops {
                spots.lay(&mut self.drop, math::min);
            }
        }
        spots.starts.clear();
    }
}

#[inline(always)]
fn masked(value: f32, mask: u32) -> f32 {
    f32::from_bits(value.to_bits() & mask)
}

impl Spots {
    /// Works out the height of each.
    pub(super) fn shape(&mut self, profile: &impl Fn(Spot) -> f32) {
        shape(self, profile);
    }

    /// Replaces each sample of a field that they cover with `merge` of it and their height.
    #[inline(always)]
    fn lay(&self, field: &mut Field, merge: impl Fn(f32, f32) -> f32) {
        let out = field.padded_mut();
        for (&heights, &start) in self.heights.as_chunks::<RUN>().0.iter().zip(&self.starts) {
            let mut values = *run::<_, RUN>(out, start);
            for n in 0..RUN {
                values[n] = merge(values[n], heights[n]);
            }
            *run_mut(out, start) = values;
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn shape<P: Fn(Spot) -> f32>(spots: &mut Spots, profile: &P) {
    for n in 0..RUN * spots.starts.len().min(RUNS) {
        spots.heights[n] =
            profile(Spot { r: spots.r[n], along: spots.along[n], across: spots.across[n], base: spots.base[n] });
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn draw(canvas: &mut Canvas, footprint: &Footprint, profile: &dyn Fn(&mut Spots)) {
    let (grid, pitch, &Footprint { centre, radius, heading: [cos, sin], squeeze }) =
        (canvas.grid, canvas.grid.pitch(), footprint);
    let (columns, rows) = grid.near(centre, radius);
    // These are exact, as a site is small and its centre is fixed point.
    let [left, top] =
        Point::from_ticks(grid.x + columns.start as i32 * grid.step, grid.z + rows.start as i32 * grid.step)
            .relative_to(centre);
    let (stretch, scale) = (cos * cos + squeeze * squeeze * sin * sin, 1.0 / radius);
    let (lean, per_column) = (cos * sin * (squeeze * squeeze - 1.0), 1.0 / (stretch * pitch));
    for (row, j) in rows.enumerate() {
        let dz = top + row as i32 as f32 * pitch;
        // The row's chord of the oval, with a little to spare.
        let half = math::max(1.01 * stretch * radius * radius - squeeze * squeeze * dz * dz, 0.0).sqrt() * per_column;
        let middle = (lean * dz - left * stretch) * per_column;
        let end = ((middle + half + 1.01) as u16 as usize).min(columns.len());
        for column in (((middle - half + 0.99) as u16 as usize)..end).step_by(RUN) {
            let (start, spots) = (j * grid.width + columns.start + column, &mut *canvas.spots);
            let (bite, base) =
                (*run::<_, RUN>(canvas.bite.padded(), start), *run::<_, RUN>(canvas.base.padded(), start));
            let (first, count) = (RUN * spots.starts.len().min(RUNS - 1), (end - column) as i32);
            let first_dx = left + column as i32 as f32 * pitch;
            for n in 0..RUN {
                let dx = first_dx + n as f32 * pitch;
                let (along, across) = (cos * dx + sin * dz, cos * dz - sin * dx);
                let r = math::length(along, across * squeeze) * scale * bite[n];
                let live = if (r < 1.0) & ((n as i32) < count) { u32::MAX } else { 0 };
                spots.live[first + n] = live;
                spots.r[first + n] = masked(r, live);
                spots.along[first + n] = masked(along, live);
                spots.across[first + n] = masked(across, live);
                spots.base[first + n] = f32::from_bits(base[n].to_bits() & live | base[0].to_bits() & !live);
            }
            spots.starts.push(start);
            if spots.starts.len() == RUNS {
                canvas.flush(profile);
            }
        }
    }
    canvas.flush(profile);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::position::ChunkPos;
    use crate::seed::Seed;
    use crate::units::Pitch;

    #[test]
    fn a_landform_has_the_bits_of_one_drawn_sample_by_sample() {
        let profile = |spot: Spot| 1.0 + spot.r - 0.1 * spot.along + 0.01 * spot.across * spot.base;
        for n in 0..120 {
            let [x, z, size, turn] = Seed::new(n).units();
            let grid = Grid::of_chunk(ChunkPos::new(-9, 4), Pitch::ALL[n as usize % 4]).grown(1);
            let centre = grid.point(0).offset(90.0 * x - 10.0, 90.0 * z - 10.0);
            let (radius, squeeze) = (0.1 + 87.0 * size * size * size, 1.0 + (n % 10) as f32);
            let [cos, sin] = [math::cos(6.3 * turn), math::sin(6.3 * turn)];
            let base = Field::from_fn(grid, |index| index as f32 % 13.0);
            let bite = Field::from_fn(grid, |index| 1.0 + (index % 3) as f32 * 0.1);
            let plain = Field::from_fn(grid, |index| {
                let [dx, dz] = grid.point(index).relative_to(centre);
                let (along, across) = (cos * dx + sin * dz, cos * dz - sin * dx);
                let r = math::length(along, across * squeeze) * (1.0 / radius) * bite[index];
                if r < 1.0 { profile(Spot { r, along, across, base: base[index] }) } else { 0.0 }
            });
            let mut canvas = Canvas::new(grid, &base, bite, n % 3 == 0);
            canvas.draw(&Footprint { centre, radius, heading: [cos, sin], squeeze }, &|spots| spots.shape(&profile));
            assert_eq!(canvas.finish(), plain, "site {n}");
        }
    }
}
