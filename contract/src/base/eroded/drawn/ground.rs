//! The geology of an inset: the natural land as its forms have shaped it, and how deep that may be eroded.

use std::sync::Arc;

use super::form::Form;
use super::shape::{Setting, Shaped};
use super::survey::natural_land;
use crate::base::batch::Batch;
use crate::base::cache::{Cache, Key};
use crate::base::eroded::erosion::Erosion;
use crate::base::eroded::geology::Geology;
use crate::base::eroded::nodes::Nodes;

use crate::base::eroded::solve::SEA_DEPTH;
use crate::base::eroded::tile::{FAR_FROM_COAST, Plane, Tile};
use crate::field::Field;
use crate::toolbox::math::{self, ramp};

/// The natural land is known this many nodes beyond the forms' reach, for slopes and coasts.
const APRON: f32 = 8.0;
/// What a square holds at each node.
const PLANES: usize = 9;

pub(in crate::base::eroded) struct DrawnGround {
    pub(super) natural: Arc<Erosion>,
    pub(super) setting: Setting,
    pub(super) forms: Arc<[Form]>,
    /// Their waters and the natural rivers round them, as valleys that every level drains to.
    pub outlets: Arc<Tile>,
    /// The share of a range that counts towards the flow of rivers.
    pub(super) runoff: f32,
    /// Each node is worked out in its own square, and so has the same bits in every tile.
    pub(super) squares: Cache<[Vec<f32>; PLANES]>,
}

impl DrawnGround {
    pub(in crate::base::eroded) fn geology(&self, nodes: Nodes) -> Geology {
        let [natural, ground, depth, relief, steepness, rock, valley, dry, coast] = self.gather(nodes);
        let (plane, sea, spacing) = (|value: f32| Field::constant(nodes.len(), value), self.setting.sea, nodes.spacing);
        // Water leaves an inset wherever nothing is eroded, but only a river that finds other water is kept.
        let sinks = depth.zip(&valley, |depth, valley| f32::from(depth < 0.05 && valley < 0.05));
        let dry = sinks.zip3(&ground, &dry, |sink, ground, dry| {
            f32::from((sink > 0.0 && ground >= sea - SEA_DEPTH) || dry < 0.9 * spacing + 30.0)
        });
        let steepness = steepness + 0.02;
        Geology {
            floor: &ground - &depth,
            rounding: &depth * 0.08 + 0.01,
            uplift: steepness.zip(&relief, |steepness, relief| steepness * math::max(0.85 * relief, 24.0)),
            hillside: plane(8.0),
            talus: steepness.map(|slope| math::min(2.6 * slope, math::max(1.15, 1.8 * slope))),
            cliff: plane(0.0),
            sinks,
            dry,
            rock,
            soil: steepness.ramp(0.6, 0.2),
            plateau: plane(0.0),
            moisture: plane(0.0),
            runoff: depth.ramp(0.0, 4.0) * self.runoff,
            warmth: plane(0.0),
            change: ground.zip3(&natural, &valley, |ground, natural, valley| {
                math::max(ramp((ground - natural).abs(), 0.0, 6.0), ramp(valley, 0.0, 0.6))
            }),
            coast: Some(coast),
            ceiling: ground,
            given: Some(natural),
        }
    }

    /// The planes at some nodes. Far from every form they are of no use, and hold level land.
    fn gather(&self, nodes: Nodes) -> [Field; PLANES] {
        let side = math::clamp(1024.0 / nodes.spacing, 1.0, 16.0) as i32;
        let mut planes = [(); PLANES].map(|()| Field::constant(nodes.len(), 0.0));
        let [first, last] = [nodes.first, nodes.key(nodes.len() - 1)].map(|key| key.map(|it| it.div_euclid(side)));
        for key in (first[1]..=last[1]).flat_map(|j| (first[0]..=last[0]).map(move |i| [i, j])) {
            let square = Nodes { first: key.map(|it| it * side), width: side as usize, depth: side as usize, ..nodes };
            let corners = Batch::of(&[square.point(square.first), square.point(square.key(square.len() - 1))]);
            if !self.forms.iter().any(|form| form.touches(&corners, APRON * nodes.spacing)) {
                continue;
            }
            let level: Key = [key[0] * 16 + (nodes.spacing as i32).ilog2() as i32, key[1]];
            let values = self.squares.get(level, || self.square(square));
            let places = Vec::from_iter((0..square.len()).filter_map(|n| Some((n, nodes.find(square.key(n))?))));
            for (plane, values) in planes.iter_mut().map(|it| &mut it[..]).zip(values.iter()) {
                places.iter().for_each(|&(from, to)| plane[to] = values[from]);
            }
        }
        planes
    }

    fn square(&self, nodes: Nodes) -> [Vec<f32>; PLANES] {
        let batch = Batch::of(&Vec::from_iter((0..nodes.len()).map(|n| nodes.point(nodes.key(n)))));
        let (natural, sampler) = natural_land(&self.natural, &batch, nodes.spacing);
        let Shaped { ground, depth, relief, steepness, rock, valley, dry, .. } =
            self.setting.shape(&self.forms, &batch, natural.clone());
        let coast = sampler.map_or(Field::constant(nodes.len(), FAR_FROM_COAST), |it| it.plane(Plane::Coast));
        [natural, ground, depth, relief, steepness, rock, valley, dry, coast].map(|plane| plane.to_vec())
    }
}
