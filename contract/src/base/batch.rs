//! Points that the base is worked out at together.

use std::cell::OnceCell;

use crate::field::Field;
use crate::position::Point;
use crate::seed::Seed;
use crate::toolbox::gradient::Frame;
use crate::toolbox::math;

/// Points near one another, as metres from an origin. That keeps `f32` as exact at 10,000 km as at the origin.
pub(super) struct Batch {
    pub origin: Point,
    pub x: Field,
    pub z: Field,
    /// The least and the greatest metres of each part on each axis, rounded.
    parts: OnceCell<Vec<[[i32; 2]; 2]>>,
}

impl Batch {
    /// Points in one of the parts that have bounds of their own.
    pub(super) const PART: usize = 64;

    pub(super) fn new(origin: Point, x: Field, z: Field) -> Batch {
        Batch { origin, x, z, parts: OnceCell::new() }
    }

    pub(super) fn of(points: &[Point]) -> Batch {
        let origin = points[0];
        let [x, z] = [0, 1].map(|axis| Field::of(points, |point| point.relative_to(origin)[axis]));
        Batch::new(origin, x, z)
    }

    /// `[low, high]` on each axis, widened by at least `margin` metres.
    pub(super) fn bounds(&self, margin: f32) -> [[f32; 2]; 2] {
        let join =
            |[low, high]: [i32; 2], [other_low, other_high]: [i32; 2]| [low.min(other_low), high.max(other_high)];
        widened(
            self.parts().iter().fold(self.parts()[0], |all, part| [join(all[0], part[0]), join(all[1], part[1])]),
            margin,
        )
    }

    /// [`Batch::bounds`] of the `n`th [part](Batch::PART).
    pub(super) fn bounds_of_part(&self, n: usize, margin: f32) -> [[f32; 2]; 2] {
        widened(self.parts()[n], margin)
    }

    fn parts(&self) -> &[[[i32; 2]; 2]] {
        let span = |values: &[f32]| {
            let metres = values.iter().map(|&value| math::round(value));
            [metres.clone().fold(i32::MAX, i32::min), metres.fold(i32::MIN, i32::max)]
        };
        let parts = || self.x.chunks(Batch::PART).zip(self.z.chunks(Batch::PART));
        self.parts.get_or_init(|| parts().map(|(xs, zs)| [span(xs), span(zs)]).collect())
    }

    /// One octave of noise with cells `size` metres across.
    pub(super) fn noise(&self, seed: Seed, size: f32) -> Field {
        Frame::new(seed.nth(size.to_bits().into()), size).around(self.origin, &self.x, &self.z)
    }

    /// The points pushed sideways by noises, each given as (metres, size).
    pub(super) fn warped(&self, seed: Seed, noises: &[(f32, f32)]) -> Batch {
        let [x, z] = [("x", &self.x), ("z", &self.z)].map(|(name, axis)| {
            noises.iter().fold(axis.clone(), |sum, &(metres, size)| sum + self.noise(seed.named(name), size) * metres)
        });
        Batch::new(self.origin, x, z)
    }
}

fn widened([x, z]: [[i32; 2]; 2], margin: f32) -> [[f32; 2]; 2] {
    let widen = |[low, high]: [i32; 2]| [low as f32 - margin - 1.0, high as f32 + margin + 1.0];
    [widen(x), widen(z)]
}
