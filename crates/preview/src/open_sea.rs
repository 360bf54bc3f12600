//! The fade from a world's sea floor into the open sea round it.

use glam::{Vec2, Vec3, vec2};
use rayon::prelude::*;
use seamkit_contract::math::ramp;

use crate::View;
use crate::base_heights::CHUNK;
use crate::framing::Framing;
use crate::water::swell;

/// Nodes along the longer side of the grid.
const NODES: f32 = 400.0;
/// The fade's width as a share of the world's side, and the most metres that it takes.
const WIDTH: (f32, f32) = (0.22, 260.0);

/// How much of the sea floor shows, on a grid over the pictured part of the world. It is 0 on the border.
pub(crate) struct Fade {
    corner: Vec2,
    step: f32,
    size: [usize; 2],
    shown: Vec<f32>,
}

impl Fade {
    pub(crate) fn new(framing: &Framing) -> Fade {
        let (base, lens) = (&framing.base, &framing.overhead);
        let width = (WIDTH.0 * CHUNK * (base.world.chunks().len() as f32).sqrt()).min(WIDTH.1);
        let corner = -lens.centre / lens.scale - width;
        let span = vec2(lens.size[0] as f32, lens.size[1] as f32) / lens.scale + 2.0 * width;
        let step = span.max_element() / NODES;
        let size = (span / step).to_array().map(|nodes| nodes as usize + 2);
        let place = |index: usize| corner + vec2((index % size[0]) as f32, (index / size[0]) as f32) * step;
        let extent = base.world.extent();
        let (first, last) = (extent.at, extent.last());
        let held = |at: Vec2| {
            let mut pos = base.origin.offset(at.x, at.y).chunk();
            if framing.view == View::Map {
                // A map ends with the extent, so it has nothing to hide there.
                (pos.x, pos.z) = (pos.x.clamp(first.x, last.x), pos.z.clamp(first.z, last.z));
            }
            base.world.contains(pos)
        };
        let inside: Vec<f32> = (0..size[0] * size[1]).into_par_iter().map(|n| f32::from(held(place(n)))).collect();
        let blurred = |metres: f32| blur(&inside, size, (metres / step / 2.0) as usize);
        // The wide blur rounds the outer corners. It is 3/4 on an inner corner, which the narrow one sees to.
        let (wide, narrow) = (blurred(1.25 * width), blurred(0.25 * width));
        let shown = (0..inside.len()).map(|n| {
            let wander = 0.5 + 0.36 * swell(place(n) / width) + 0.14 * swell(place(n) / (0.37 * width));
            ramp(wide[n], 0.36 + 0.42 * wander, 0.85 + 0.15 * wander) * ramp(narrow[n], 0.7, 1.0)
        });
        Fade { corner, step, size, shown: shown.collect() }
    }

    /// How much of the sea floor shows at a point, from 0 to 1.
    pub(crate) fn at(&self, point: Vec3) -> f32 {
        let last = vec2(self.size[0] as f32, self.size[1] as f32) - 1.001;
        let place = ((vec2(point.x, point.z) - self.corner) / self.step).clamp(Vec2::ZERO, last);
        let (x, y) = (place.x as usize, place.y as usize);
        let [above, below] = [y, y + 1].map(|y| Vec2::from_slice(&self.shown[y * self.size[0] + x..]));
        let row = above.lerp(below, place.y - y as f32);
        row.x + (row.y - row.x) * (place.x - x as f32)
    }
}

/// Two box blurs along each axis.
fn blur(values: &[f32], [width, height]: [usize; 2], radius: usize) -> Vec<f32> {
    [width, height, width, height].into_iter().fold(values.to_vec(), |values, length| {
        // Each pass blurs the rows and writes them as columns.
        let (mut turned, rows) = (vec![0.0; values.len()], values.len() / length);
        let mut sums = vec![0.0; length + 1];
        for (y, row) in values.chunks_exact(length).enumerate() {
            (0..length).for_each(|x| sums[x + 1] = sums[x] + f64::from(row[x]));
            for x in 0..length {
                let (from, to) = (x.saturating_sub(radius), (x + radius + 1).min(length));
                turned[x * rows + y] = ((sums[to] - sums[from]) / (to - from) as f64) as f32;
            }
        }
        turned
    })
}
