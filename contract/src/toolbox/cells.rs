//! Cellular noise.

use multiversion::multiversion;

use super::gradient::{CELL, Frame, Located, fraction, hash};
use super::{Noise, math};
use crate::field::{Field, LANES};
use crate::seed::Seed;
use crate::window::Window;

/// A pattern of polygons, each round a random point: plates, slabs, columns, and the cracks between them.
/// [`Area::cells`](crate::Area::cells) fills a patch with it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Cells {
    size: f32,
    warp: f32,
    honeycomb: bool,
    pub(crate) name: Option<&'static str>,
}

/// What [`Cells`] give for each sample.
#[derive(Debug)]
#[non_exhaustive]
pub struct CellFields {
    /// Metres to the point of the sample's cell.
    pub centre: Field,
    /// Roughly the metres to the cell's border, and exactly 0 on it.
    pub border: Field,
    /// A random number from 0 up to 1 that is the same all over a cell.
    pub value: Field,
}

impl Cells {
    /// Cells about `size` metres across (at least 1).
    pub const fn new(size: f32) -> Cells {
        Cells { size: size.max(1.0), warp: 0.0, honeycomb: false, name: None }
    }

    /// Makes the borders wander by about this many metres, up to the cells' size.
    pub const fn warp(self, metres: f32) -> Cells {
        Cells { warp: metres.clamp(0.0, self.size), ..self }
    }

    /// Makes the cells nearly regular hexagons, like columns of basalt.
    pub const fn honeycomb(self) -> Cells {
        Cells { honeycomb: true, ..self }
    }

    /// Seeds the cells from this name, as [`Noise::named`] does.
    pub const fn named(self, name: &'static str) -> Cells {
        Cells { name: Some(name), ..self }
    }

    /// The fields of [`CellFields`] in their order. They are 0 wherever `mask` is.
    pub(crate) fn fill(&self, seed: Seed, window: &Window, mask: &Field) -> [Field; 3] {
        let grid = window.grid;
        assert!(mask.count() == grid.len(), "the mask belongs to a different patch");
        if mask.is_zero() {
            return [0; 3].map(|_| Field::constant(grid.len(), 0.0));
        }
        let seed = seed.named("cells").nth(self.size.to_bits().into());
        let wander = Noise::new(0.7 * self.size).octaves(3);
        let push = (self.warp > 0.0).then(|| ["x", "z"].map(|axis| window.noise(wander, seed.named(axis)) * self.warp));
        let frame = Frame::new(seed, self.size);
        let mask = mask.even().is_none().then(|| mask.padded());
        self.nearest_two(frame.locate_grid(grid, push.as_ref()), frame.key, mask)
    }

    fn nearest_two(&self, located: Located, key: u32, mask: Option<&[f32]>) -> [Field; 3] {
        let Located { u: mut centre, v: mut border } = located;
        let mut value = Field::scratch(centre.count());
        let len = centre.count();
        let mut out = [centre.padded_mut(), border.padded_mut(), value.padded_mut()];
        for start in (0..len).step_by(SPAN) {
            let span = start..len.next_multiple_of(LANES).min(start + SPAN);
            let [centre, border, value] = &mut out;
            let (centre, border, value) =
                (&mut centre[span.clone()], &mut border[span.clone()], &mut value[span.clone()]);
            match mask.map(|mask| &mask[span]) {
                Some(mask) if mask.iter().fold(true, |none, &value| none & (value == 0.0)) => {
                    [centre, border, value].into_iter().for_each(|values| values.fill(0.0));
                }
                mask => search(centre, border, value, mask.unwrap_or(&[1.0; SPAN]), *self, key),
            }
        }
        [centre, border, value]
    }
}

/// Samples that a mask keeps or skips together.
const SPAN: usize = 64;

/// `centre` and `border` come holding each sample's lattice coordinates.
#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
fn search(centre: &mut [f32], border: &mut [f32], value: &mut [f32], mask: &[f32], cells: Cells, key: u32) {
    /// How far a point strays from the middle of its square. Within this, the nearest is always among nine.
    const JITTER: f32 = 0.4;
    // A honeycomb spends most of that on setting its rows off to the left and the right in turn.
    let stagger = if cells.honeycomb { 0.25 } else { 0.0 };
    let jitter = (JITTER - stagger) / 512.0;
    for (((centre, border), value), &mask) in centre.iter_mut().zip(border).zip(value).zip(mask) {
        let (u, v) = (centre.to_bits(), border.to_bits());
        let (x, z) = (fraction(u) - 0.5, fraction(v) - 0.5);
        let (mut first, mut second, mut owner) = (9.0, 9.0, 0);
        for n in 0..9 {
            let (i, j) = (n % 3 - 1, n / 3 - 1);
            let h = hash(u.wrapping_add_signed(i * CELL as i32), v.wrapping_add_signed(j * CELL as i32), key);
            let row = if v.wrapping_add_signed(j * CELL as i32) & CELL == 0 { stagger } else { -stagger };
            let dx = i as f32 - x + row + (h as i32 >> 22) as f32 * jitter;
            let dz = j as f32 - z + ((h << 10) as i32 >> 22) as f32 * jitter;
            let squared = dx * dx + dz * dz;
            owner = if squared < first { h } else { owner };
            second = math::min(second, math::max(first, squared));
            first = math::min(first, squared);
        }
        let masked = |value: f32| if mask == 0.0 { 0.0 } else { value };
        *centre = masked(first.sqrt() * cells.size);
        *border = masked((second.sqrt() - first.sqrt()) * 0.5 * cells.size);
        *value = masked(fraction(owner.wrapping_mul(0x9e37_79b1) >> 16));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Base;
    use crate::grid::Grid;
    use crate::position::ChunkPos;
    use crate::units::Pitch;

    #[test]
    fn a_mask_leaves_the_same_cells_under_it_and_zeros_elsewhere() {
        let (grid, cells) = (Grid::of_chunk(ChunkPos::new(-2, 9), Pitch::Two), Cells::new(7.0).warp(2.0));
        let mask = Field::from_fn(grid, |index| f32::from(index % 97 > 70 || index == grid.len() - 1));
        let base = Base::from_seed(1);
        let window = Window::new(&base, grid);
        let whole = cells.fill(Seed::new(3), &window, &Field::constant(grid.len(), 1.0));
        assert_eq!(cells.fill(Seed::new(3), &window, &mask), whole.map(|values| values * &mask));
    }
}
