//! What one tile of a level holds, and how it is made.

use super::erosion::Erosion;
use super::geology::Geology;
use super::level::{Kind, valleys_near};
use super::network::Network;
use super::nodes::Nodes;
use super::outlets::{FAR_FROM_PLAIN, Outlets, REACH};
use super::solve::{Drained, Problem, SEA_DEPTH};
use super::source::Source;
use super::sweeps;
use super::valley_index::ValleyIndex;
use crate::field::Field;
use crate::position::Point;
use crate::toolbox::math::{self, mix, ramp};

/// The metres above the sea of a flood plain at a river's mouth.
const DELTA: f32 = 1.2;
/// Soil smooths the levels whose spacing is at most this many metres.
const CREEP: f32 = 16.0;
/// The distance to the coast stops at this many metres.
pub(super) const FAR_FROM_COAST: f32 = 2000.0;
/// The sweeps that find it. Further out, the level above knows it well enough.
const COAST_SWEEPS: usize = 4;

/// One of the quantities that a tile holds at each node.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Plane {
    Ground,
    /// The ground less the given heights, if there are any.
    Worn,
    /// The metres that the ceiling was raised, so that no river stands above its land.
    Lift,
    /// As [`Quantity::Flow`](crate::climate::Quantity::Flow).
    Flow,
    /// As [`Outlets::plain`].
    Plain,
    Coast,
    Rock,
    Plateau,
    Moisture,
    Warmth,
    /// As [`Geology::change`].
    Change,
}

pub(super) struct Tile {
    /// One that is the same all over has one value.
    pub planes: [Vec<f32>; 11],
    pub origin: Point,
    /// The valleys that hold water, and the others. Their boxes are in metres from the origin.
    pub valleys: [ValleyIndex; 2],
}

/// `[low, high]` metres on each axis.
pub(super) type Bounds = [[f32; 2]; 2];

/// The metres from a level's nodes within which it must know the floors of the coarser levels' valleys.
pub(super) fn margin(spacing: f32) -> f32 {
    (REACH + 1.0) * spacing + FAR_FROM_PLAIN
}

impl Erosion {
    /// The tile of a level that holds these nodes, and owns those of its `core`.
    pub(super) fn solve(&self, level: usize, own: Nodes, core: Nodes) -> Tile {
        let (effort, seed, sea) =
            (self.levels[level].effort, self.seed.named("level").nth(own.spacing as u64), self.waterways.sea);
        let nodes = own.grown(effort.apron());
        let margin = margin(nodes.spacing);
        let tiles = self.tiles_near(0..level, nodes, margin);
        let origin = nodes.point(nodes.first);
        let bounds = nodes.point(nodes.key(nodes.len() - 1)).relative_to(origin).map(|far| [0.0, far]);
        let outlets = Outlets::new(nodes, valleys_near(&tiles, Kind::All, origin, bounds, margin), effort.is_wet);
        let inherited =
            |plane: Plane| (level > 0).then(|| nodes.halved(&self.gather(level - 1, plane, nodes.parents())));

        let mut geology = self.geology(nodes, effort.is_wet);
        let uneroded = geology.ceiling.clone();
        let lift = lift(&outlets, &uneroded, nodes.spacing, sea);
        let mut lift = inherited(Plane::Lift).map_or(lift.clone(), |inherited| inherited.max(&lift));
        if let Source::Drawn(_) = self.source {
            // Where an inset's streams leave it for the sea, they must come down to that.
            lift =
                lift.zip3(
                    &uneroded,
                    &geology.sinks,
                    |lift, ground, sink| {
                        if sink > 0.0 && ground < sea - SEA_DEPTH { 0.0 } else { lift }
                    },
                );
        }
        geology.ceiling = geology.ceiling + &lift;
        let parent = inherited(Plane::Ground);
        if let (Some(parent), None) = (&parent, &geology.given) {
            geology.ease_flanks(parent, self.proportions.climate[1]);
        }
        let mut drained = match &self.source {
            Source::Given(given) if level == 0 => given.flood().window(nodes, &uneroded),
            _ => Problem { nodes, seed, effort, geology: &geology, outlets: &outlets, parent: parent.as_ref(), sea }
                .solve(),
        };

        let glaciers = if geology.given.is_some() { f32::INFINITY } else { 0.55 * self.proportions.climate[1] };
        let network = Network {
            drained: &drained,
            outlets: &outlets,
            waterways: self.waterways,
            carries_water: effort.is_wet,
            seed,
            geology: &geology,
            glaciers,
        };
        let mut valleys =
            if level + 1 < self.levels.len() || effort.is_wet { network.valleys(own, core) } else { Vec::new() };
        // A river builds its flood plain up out of the sea, as far as the coast.
        drained.heights = drained.heights.zip3(&outlets.plain, &uneroded, |height, inside, ceiling| {
            height + ramp(inside, -FAR_FROM_PLAIN, 0.0) * math::max(math::min(ceiling, sea + DELTA) - height, 0.0)
        });
        if !effort.is_wet && nodes.spacing <= CREEP {
            let blur = |rings, old: &[f32], new: &mut [f32]| sweeps::blur(nodes, rings, old, new);
            let blurred =
                sweeps::repeat(drained.heights.clone(), (2.0 * CREEP / nodes.spacing) as usize - 1, &mut 0, &blur);
            drained.heights = drained.heights.mix(&blurred, &geology.soil);
        }
        let coast = coast(nodes, &drained.heights, sea, inherited(Plane::Coast).or(geology.coast.take()));
        let flow = flow(&drained, &outlets, inherited(Plane::Flow));
        let worn = match &geology.given {
            Some(given) => drained.heights.zip3(&geology.floor, &uneroded, math::clamp) - given,
            None => Field::constant(nodes.len(), 0.0),
        };
        let Geology { rock, plateau, moisture, warmth, change, .. } = &geology;
        let (ground, plain) = (&drained.heights, &outlets.plain);
        let planes = [ground, &worn, &lift, &flow, plain, &coast, rock, plateau, moisture, warmth, change];
        let kept = |plane: &Field| {
            let plane = nodes.pick(plane, own);
            plane.even().map_or_else(|| plane.to_vec(), |value| vec![value])
        };
        let watered = Vec::from_iter(valleys.extract_if(.., |it| it.is_wet() || it.lake > 0.0));
        let valleys = [watered, valleys].map(|valleys| ValleyIndex::new(valleys, origin));
        Tile { planes: planes.map(kept), origin, valleys }
    }
}

/// A coarse level does not see every hollow or bay that its valleys cross. The land is raised to carry them.
fn lift(outlets: &Outlets, ceiling: &Field, spacing: f32, sea: f32) -> Field {
    let near = outlets.away.zip(&outlets.flats, |away, flat| ramp(away, REACH * spacing, math::min(flat, spacing)));
    near.zip3(
        &outlets.levels,
        ceiling,
        |near, level, ceiling| if level > sea { near * math::max(level + 1.0 - ceiling, 0.0) } else { 0.0 },
    )
}

/// Metres to the sea's edge, negative at sea.
pub(super) fn coast(nodes: Nodes, heights: &Field, sea: f32, inherited: Option<Field>) -> Field {
    let mut near = Field::constant(nodes.len(), 1e6);
    if heights.map(|height| f32::from(height < sea)).settled().even().is_none() {
        sweeps::shore(nodes, sea, heights, &mut near);
        near = sweeps::repeat(near, COAST_SWEEPS, &mut 1, &|rings, old, new| sweeps::spread(nodes, rings, old, new));
    }
    let known = COAST_SWEEPS as f32 * nodes.spacing;
    let inherited = inherited.unwrap_or_else(|| Field::constant(nodes.len(), FAR_FROM_COAST));
    near.zip3(&inherited, heights, |near, inherited, height| {
        let away = mix(near, math::max(inherited.abs(), known), ramp(near, 0.5 * known, known));
        math::min(away, FAR_FROM_COAST).copysign(height - sea)
    })
}

/// As [`Quantity::Flow`](crate::climate::Quantity::Flow): it grows with the logarithm of the catchment.
fn flow(drained: &Drained, outlets: &Outlets, inherited: Option<Field>) -> Field {
    let spacing = drained.nodes.spacing;
    let own = drained.cells.ramp(1.0, 9.0) * math::min(0.3 * (spacing / 8.0).sqrt(), 1.0);
    let beside = outlets.away.zip(&outlets.lengths, |away, length| {
        ramp(away, 1.1 * spacing, 0.0) * math::min(0.23 * length.sqrt().sqrt(), 1.0)
    });
    let flow = own.max(&beside).max(&outlets.plain.ramp(-8.0 - spacing, 4.0));
    inherited
        .map_or(flow.clone(), |inherited| flow.zip(&inherited, |flow, inherited| math::max(flow, 0.55 * inherited)))
}
