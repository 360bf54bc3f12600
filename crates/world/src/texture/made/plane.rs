//! One number for each pixel.

use std::ops::Deref;

use glam::{Vec2, Vec4};

use super::dice::Dice;
use super::{SIZE, whole, wrapped};

#[derive(Clone)]
pub(super) struct Plane(pub Vec<f32>);

impl Deref for Plane {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        &self.0
    }
}

impl Plane {
    pub(super) fn level(value: f32) -> Plane {
        Plane(vec![value; SIZE * SIZE])
    }

    /// Smooth noise, mostly within ±1, with so many knots across and down.
    pub(super) fn noise(dice: &mut Dice, knots: [usize; 2]) -> Plane {
        let mut plane = Plane::level(0.0);
        plane.add_noise(dice, knots, 1.0);
        plane
    }

    fn add_noise(&mut self, dice: &mut Dice, [across, down]: [usize; 2], share: f32) {
        let columns: Vec<_> = (0..SIZE).map(|x| spline(x, across)).collect();
        let mut rows = Vec::with_capacity(down * SIZE);
        for _ in 0..down {
            let knots: Vec<f32> = (0..across).map(|_| dice.within(1.7 * share)).collect();
            rows.extend(columns.iter().map(|&([a, b, c, d], weights)| {
                knots[a] * weights[0] + knots[b] * weights[1] + knots[c] * weights[2] + knots[d] * weights[3]
            }));
        }
        for (y, row) in self.0.chunks_exact_mut(SIZE).enumerate() {
            let (knots, weights) = spline(y, down);
            let [a, b, c, d] = knots.map(|knot| &rows[knot * SIZE..][..SIZE]);
            let [a, b, c, d] = [a, b, c, d].map(|row| row.as_chunks().0);
            let (four, weights) = (Vec4::from_array, weights.map(Vec4::splat));
            for (x, out) in row.as_chunks_mut().0.iter_mut().enumerate() {
                let sum = four(a[x]) * weights[0] + four(b[x]) * weights[1] + four(c[x]) * weights[2];
                *out = (four(*out) + sum + four(d[x]) * weights[3]).to_array();
            }
        }
    }

    /// Three sizes of noise, of which the largest has so many knots.
    pub(super) fn clouds(dice: &mut Dice, knots: [usize; 2]) -> Plane {
        let mut plane = Plane::level(0.0);
        for (quarters, share) in [(4, 0.85), (9, 0.45), (19, 0.25)] {
            plane.add_noise(dice, knots.map(|knots| knots * quarters / 4), share);
        }
        plane
    }

    pub(super) fn at(&self, place: Vec2) -> f32 {
        self[wrapped(whole(place.x), whole(place.y))]
    }

    /// The mean of a square round each pixel.
    pub(super) fn blurred(&self, reach: i32) -> Plane {
        let (share, mut plane) = (1.0 / ((2 * reach + 1) * (2 * reach + 1)) as f32, Plane::level(0.0));
        let row = |y: i32| &self.0[wrapped(0, y)..][..SIZE];
        let mut sums = [0.0; SIZE];
        let add = |sums: &mut [f32; SIZE], y: i32, sign: Vec4| {
            for (sum, &values) in sums.as_chunks_mut().0.iter_mut().zip(row(y).as_chunks().0) {
                *sum = (Vec4::from_array(*sum) + Vec4::from_array(values) * sign).to_array();
            }
        };
        for y in -reach..reach {
            add(&mut sums, y, Vec4::ONE);
        }
        for (y, out) in (0..).zip(plane.0.chunks_exact_mut(SIZE)) {
            add(&mut sums, y + reach, Vec4::ONE);
            let mut sum: f32 = (-reach..reach).map(|x| sums[x as usize % SIZE]).sum();
            for x in 0..SIZE {
                let ahead = sums[(x + reach as usize) % SIZE];
                out[x] = (sum + ahead) * share;
                sum += ahead - sums[(x + SIZE - reach as usize) % SIZE];
            }
            add(&mut sums, y - reach, Vec4::NEG_ONE);
        }
        plane
    }
}

/// The four knots of a closed cubic B-spline that bear on a pixel, and their weights.
fn spline(pixel: usize, knots: usize) -> ([usize; 4], [f32; 4]) {
    let (first, t) = (pixel * knots / SIZE, (pixel * knots % SIZE) as f32 / SIZE as f32);
    let (outer, inner) = (|t: f32| t * t * t / 6.0, |t: f32| 2.0 / 3.0 - t * t * (1.0 - 0.5 * t));
    ([0, 1, 2, 3].map(|n| (first + n) % knots), [outer(1.0 - t), inner(t), inner(1.0 - t), outer(t)])
}
