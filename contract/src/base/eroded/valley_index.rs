//! Finding the valleys of a tile that lie near a place.

use super::tile::Bounds;
use super::valley::Valley;
use crate::position::Point;
use crate::toolbox::math;

/// So many valleys in a row share a box. They come in the order of their nodes, and so lie close together.
const RUN: usize = 16;

/// Valleys, and the boxes round their floors.
#[derive(Default)]
pub(super) struct ValleyIndex {
    valleys: Vec<Valley>,
    boxes: Vec<Bounds>,
    /// The box round each [`RUN`] of those.
    runs: Vec<Bounds>,
}

impl ValleyIndex {
    /// Its boxes are in metres from `origin`.
    pub(super) fn new(mut valleys: Vec<Valley>, origin: Point) -> ValleyIndex {
        valleys.shrink_to_fit();
        let boxes = Vec::from_iter(valleys.iter().map(|it| it.bounds(origin, it.breadth())));
        let span = |[low, high]: [f32; 2], [from, to]: [f32; 2]| [math::min(low, from), math::max(high, to)];
        let round = |run: &[Bounds]| run.iter().fold(run[0], |all, it| [span(all[0], it[0]), span(all[1], it[1])]);
        ValleyIndex { valleys, runs: boxes.chunks(RUN).map(round).collect(), boxes }
    }

    /// Those whose boxes meet another, in order.
    pub(super) fn meeting(&self, [xs, zs]: Bounds) -> impl Iterator<Item = &Valley> {
        let meets = move |[x, z]: &Bounds| (z[0] <= zs[1]) & (z[1] >= zs[0]) & (x[0] <= xs[1]) & (x[1] >= xs[0]);
        let runs = self.runs.iter().enumerate().filter(move |(_, run)| meets(run));
        let near = runs.flat_map(|(n, _)| n * RUN..self.boxes.len().min((n + 1) * RUN));
        near.filter(move |&n| meets(&self.boxes[n])).map(|n| &self.valleys[n])
    }
}
