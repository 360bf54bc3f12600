//! A smooth bending of the plane, between the world and the lattices that the land is solved on.
//!
//! It hides their straight lines. It never folds, so valleys that do not cross on a lattice do not cross in the world.

use crate::base::batch::Batch;
use crate::position::Point;
use crate::seed::Seed;
use crate::toolbox::gradient::Frame;

/// Each octave pushes by this share of its size. Much more would smear the ridges.
const PUSH: f32 = 0.115;
/// The size of the finest octave in metres, and the factor from each to the next.
const FINEST: f32 = 46.0;
const GROWTH: f32 = 2.7;
/// The rounds that undo one octave. Each leaves about a quarter of the error.
const ROUNDS: usize = 6;

/// The metres that a noise pushes by, and its lattices for x and z.
pub(super) type Octave = (f32, [Frame; 2]);

/// Octaves from `finest` up to `largest` metres, each `growth` times the last, that push by this share of their size.
pub(super) fn octaves(seed: Seed, [finest, largest]: [f32; 2], growth: f32, push: f32) -> Vec<Octave> {
    let sizes = std::iter::successors(Some(finest), |size| Some(size * growth)).take_while(|&size| size <= largest);
    sizes
        .map(|size| (push * size, ["x", "z"].map(|axis| Frame::new(seed.named(axis).nth(size as u64), size))))
        .collect()
}

/// Octaves that apply one after another, finest first.
pub(super) struct Warp(Vec<Octave>);

impl Warp {
    /// With octaves up to `largest` metres.
    pub(super) fn new(seed: Seed, largest: f32) -> Warp {
        Warp(octaves(seed, [FINEST, largest], GROWTH, PUSH))
    }

    /// Where points of the world lie on the lattices.
    pub(super) fn apply(&self, batch: &Batch) -> Batch {
        let (mut x, mut z) = (batch.x.clone(), batch.z.clone());
        for (push, frames) in &self.0 {
            let [dx, dz] = frames.map(|frame| frame.around(batch.origin, &x, &z) * *push);
            (x, z) = (x + dx, z + dz);
        }
        Batch::new(batch.origin, x, z)
    }

    /// Where a point of the lattices lies in the world.
    pub(super) fn undo(&self, point: Point) -> Point {
        self.0.iter().rev().fold(point, |pushed, (push, [x, z])| {
            (0..ROUNDS).fold(pushed, |guess, _| pushed.offset(-push * x.at(guess), -push * z.at(guess)))
        })
    }
}
