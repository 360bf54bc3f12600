//! The blurred ground that a smoothing brush brings the true ground towards.
//!
//! No chunk may read its neighbour's heights, so they are read and blurred once, when the edit is made ready.

use std::collections::BTreeMap;

use super::setting::Setting;
use super::stroke::Stroke;
use crate::fingerprint::{Fingerprint, Sink};
use crate::position::Point;
use crate::toolbox::math;
use crate::units::{Height, TICKS_PER_METRE, quantise};

/// Nodes along a tile, without the ring round it that its spline reads.
const TILE: usize = 16;
const KERNEL: [f32; 5] = [0.0625, 0.25, 0.375, 0.25, 0.0625];
/// The brush's radius is about so many steps of the lattice, which makes a wider brush smooth larger shapes.
const STEPS_A_RADIUS: f32 = 6.0;

#[derive(Debug)]
pub(super) struct Blurred {
    /// Ticks between nodes.
    step: i32,
    /// Metres at the nodes, for each tile that the stroke reaches.
    tiles: BTreeMap<[i32; 2], Vec<f32>>,
}

impl Blurred {
    pub(super) fn new(stroke: &Stroke, setting: &Setting) -> Blurred {
        let step = Blurred::step(stroke);
        let mut blurred = Blurred { step, tiles: BTreeMap::new() };
        for part in stroke.parts() {
            let [low, high] = [part.low, part.high].map(|corner| blurred.locate(corner).map(|(tile, ..)| tile));
            for tile in (low[1]..=high[1]).flat_map(|z| (low[0]..=high[0]).map(move |x| [x, z])) {
                blurred.tiles.entry(tile).or_insert_with(|| blur(tile, step, stroke, setting));
            }
        }
        blurred
    }

    /// The metres beyond a stroke to which it reads the ground.
    pub(super) fn apron(stroke: &Stroke) -> f32 {
        (5 * Blurred::step(stroke) / TICKS_PER_METRE) as f32
    }

    fn step(stroke: &Stroke) -> i32 {
        ((stroke.reach() / STEPS_A_RADIUS) as i32).max(2) * TICKS_PER_METRE
    }

    /// The height at a vertex under the stroke, on a quadratic spline.
    pub(super) fn height_at(&self, point: Point) -> Option<Height> {
        let [(x, i, east), (z, j, south)] = self.locate(point);
        let nodes = self.tiles.get(&[x, z])?;
        let spline = |t: f32, [a, b, c]: [f32; 3]| b + 0.5 * ((1.0 - t) * (1.0 - t) * (a - b) + t * t * (c - b));
        let row = |j: usize| spline(east, [0, 1, 2].map(|n| nodes[j * (TILE + 2) + i + n]));
        Some(quantise(spline(south, [j, j + 1, j + 2].map(row))))
    }

    /// The lowest and the highest of its metres.
    pub(super) fn levels(&self) -> [f32; 2] {
        let all = self.tiles.values().flatten();
        all.fold([f32::MAX, f32::MIN], |[low, high], &it| [math::min(low, it), math::max(high, it)])
    }

    /// On each axis: the tile, the nearest node in it, and how far across that node's cell the point lies.
    fn locate(&self, point: Point) -> [(i32, usize, f32); 2] {
        point.ticks().map(|ticks| {
            let (node, within) =
                ((ticks + self.step / 2).div_euclid(self.step), (ticks + self.step / 2).rem_euclid(self.step));
            (node.div_euclid(TILE as i32), node.rem_euclid(TILE as i32) as usize, within as f32 / self.step as f32)
        })
    }
}

fn blur(tile: [i32; 2], step: i32, stroke: &Stroke, setting: &Setting) -> Vec<f32> {
    const READ: usize = TILE + 6;
    let needed = stroke.bounds().grown(Blurred::apron(stroke));
    let read = |index: usize| {
        let [x, z] =
            [(0, index % READ), (1, index / READ)].map(|(axis, n)| (tile[axis] * TILE as i32 + n as i32 - 3) * step);
        let Point { x, z } = Point::from_ticks(x, z);
        // Nodes further out have no weight under the stroke, and are not worth the chunks that they would cost.
        setting.height_at(Point { x: x.clamp(needed.low.x, needed.high.x), z: z.clamp(needed.low.z, needed.high.z) })
    };
    let ground = Vec::from_iter((0..READ * READ).map(read));
    let node = |index: usize| {
        let first = index / (TILE + 2) * READ + index % (TILE + 2);
        let row = |j: usize| (0..KERNEL.len()).map(|i| KERNEL[i] * ground[first + j * READ + i]).sum::<f32>();
        (0..KERNEL.len()).map(|j| KERNEL[j] * row(j)).sum()
    };
    (0..(TILE + 2) * (TILE + 2)).map(node).collect()
}

impl Fingerprint for Blurred {
    fn feed(&self, sink: Sink) {
        self.tiles.values().for_each(|nodes| nodes.feed(sink));
    }
}
