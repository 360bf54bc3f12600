//! Geology from a grid of heights.
//!
//! Erosion adds only the forms that the grid lacks: deep valleys in a sketch or a smooth image, and mere gullies in a
//! survey of real land. It works in proportion to the slope, so summits keep their heights and level ground stays level.

use std::sync::OnceLock;

use super::bays::Bays;
use super::climate::{self, SNOW_HEIGHT};
use super::flood::Flood;
use super::geology::{Geology, runoff};
use super::nodes::Nodes;
use super::outlets::FAR_FROM_PLAIN;
use super::source::Proportions;
use super::tile::{self, Plane};
use super::{sampler, sweeps};
use crate::base::ElevationGrid;
use crate::base::batch::Batch;
use crate::base::settings::{BaseSettings, Land};
use crate::field::{Field, zip_into};
use crate::position::Point;
use crate::seed::Seed;
use crate::toolbox::math::{self, mix, ramp};

/// The most nodes along a side of the top level, which is solved whole.
const MOST_NODES: f32 = 700.0;
/// Ground is smooth at a spacing if it strays from its chords by less than this share of their rise.
const SMOOTH: f32 = 0.05;
/// A grid is a survey of real land if it is this many times as wide as its smallest forms.
const FORMS: f32 = 50.0;
/// Valleys are as deep as the ground rises over this many metres of grain, and ridges stand this share of that higher.
const DEPTH: f32 = 1.3;
const RIDGE: f32 = 0.3;
/// Erosion takes no slope to be steeper than this.
const STEEPEST: f32 = 0.9;
/// The side, in metres, of a grid that has rivers like those of endless land at a scale of 1.
const FULL_SIDE: f32 = 25_000.0;

pub(super) struct Given {
    pub seed: Seed,
    grid: ElevationGrid,
    /// The grid's lowest height.
    lowest: f32,
    bays: Bays,
    land: Land,
    pub proportions: Proportions,
    /// The nodes of the top level that cover the grid. Water ends at their outer ring.
    pub nodes: Nodes,
    /// The metres that erosion may cut where the slope is 1.
    pub depth: f32,
    /// Whether the grid has small forms of its own, as a survey of real land does.
    pub is_survey: bool,
    pub has_canyons: bool,
    /// The sea's level, and minus infinity in a dry world.
    pub sea: f32,
    /// As [`Waterways::spring`](super::network::Waterways::spring).
    pub spring: f32,
    flood: OnceLock<Flood>,
}

impl Given {
    pub(super) fn new(seed: Seed, grid: &ElevationGrid, settings: &BaseSettings) -> Given {
        let (size, sample) = (grid.size(), math::max(grid.spacing()[0], grid.spacing()[1]));
        let (side, sea) = (math::max(size[0], size[1]), settings.sea_level.unwrap_or(f32::NEG_INFINITY));
        let range = grid.limits([[f64::NEG_INFINITY, f64::INFINITY]; 2]);
        let [low, high] = range.map(|it| math::max(it, sea));
        let grain = match grid.detail() {
            Some(_) => grain(grid, seed, sea, math::max(sample, 4.0)),
            None => math::clamp((high - low) / 3.5, 32.0, 512.0),
        };
        let is_survey = grid.detail().is_some() && grain <= math::max(2.0 * sample, side / FORMS);
        let top = (math::max(math::max(0.75 * grain, side / MOST_NODES), 16.0) as u32).next_power_of_two() as f32;
        let scale = math::min(settings.land.scale, math::max(side / FULL_SIDE, 0.07));
        let snow = match grid.detail() {
            Some(_) => math::max(SNOW_HEIGHT * settings.land.scale, 0.62 * (high - low)),
            None => math::max(330.0 * settings.land.scale, 0.7 * (high - low)),
        };
        let detail = grid.detail().unwrap_or(1.0) * if is_survey { 0.3 * ramp(sample, 2.0, 20.0) } else { 1.0 };
        let margin = 3.0 * top + 300.0;
        Given {
            seed,
            grid: grid.clone(),
            lowest: range[0],
            bays: Bays::new(seed.named("bays"), grid, range, sea),
            land: settings.land,
            proportions: Proportions { top, scale, warp: 0.0, detail: math::min(detail, 1.0), climate: [low, snow] },
            nodes: Nodes::covering(top, grid.origin(), size.map(|far| [-margin, far + margin])),
            depth: DEPTH * grain * detail,
            is_survey,
            has_canyons: grid.has_canyons(),
            sea,
            spring: super::erosion::usual_spring(scale) / settings.rivers.amount,
            flood: OnceLock::new(),
        }
    }

    /// The top level.
    pub(super) fn flood(&self) -> &Flood {
        self.flood.get_or_init(|| Flood::of(self))
    }

    pub(super) fn height(&self, point: Point) -> f32 {
        self.bays.height(&self.grid, point, self.grid.at(point))
    }

    /// The metres along an axis by which a point lies outside the grid.
    pub(super) fn beyond(&self, point: Point) -> f32 {
        let ([x, z], [width, depth]) = (point.relative_to(self.grid.origin()), self.grid.size());
        math::max(math::max(-x, x - width), math::max(-z, z - depth))
    }

    /// Whether a box of metres from `origin` lies well beyond its nodes, where no water runs and nothing is eroded.
    pub(super) fn is_untouched(&self, origin: Point, bounds: [[f32; 2]; 2]) -> bool {
        let (own, other) = (self.nodes.grown(4), Nodes::covering(self.nodes.spacing, origin, bounds));
        let ends = |nodes: Nodes| [nodes.first[0] + nodes.width as i32, nodes.first[1] + nodes.depth as i32];
        (0..2).any(|axis| other.first[axis] > ends(own)[axis] || own.first[axis] > ends(other)[axis])
    }

    /// About what a level would hold at nodes that are [untouched](Given::is_untouched), with nothing solved.
    pub(super) fn outlying(&self, plane: Plane, nodes: Nodes) -> Field {
        match plane {
            Plane::Ground => self.heights_at(nodes),
            Plane::Coast => tile::coast(nodes, &self.heights_at(nodes), self.sea, None),
            Plane::Moisture | Plane::Warmth => {
                let [moisture, warmth] = self.climate(nodes, &self.heights_at(nodes));
                if plane == Plane::Moisture { moisture } else { warmth }
            }
            Plane::Plain => Field::constant(nodes.len(), -FAR_FROM_PLAIN - nodes.spacing),
            _ => Field::constant(nodes.len(), 0.0),
        }
    }

    fn heights_at(&self, nodes: Nodes) -> Field {
        self.heights_beside(nodes, [0.0; 2])
    }

    /// The heights so many metres from each node.
    fn heights_beside(&self, nodes: Nodes, [x, z]: [f32; 2]) -> Field {
        let Point { x, z } = Point::default().offset(x, z);
        let points = Vec::from_iter(nodes.keys().map(|key| nodes.point(key)));
        self.bays.heights(&self.grid, points.len(), |n| Point { x: points[n].x + x, z: points[n].z + z })
    }

    pub(super) fn heights(&self, batch: &Batch) -> Field {
        let (xs, zs) = (&batch.x[..], &batch.z[..]);
        self.bays.heights(&self.grid, xs.len(), |n| batch.origin.offset(xs[n], zs[n]))
    }

    /// What no eroded ground passes in an area: `[low, high]` metres on each axis. Canyons reach down from afar.
    pub(super) fn limits(&self, area: [[f64; 2]; 2]) -> [f32; 2] {
        let area = area.map(|[low, high]| [low - self.bays.reach(), high + self.bays.reach()]);
        let [_, high] = self.grid.limits(area);
        [self.lowest - self.depth * STEEPEST, high + RIDGE * self.depth * STEEPEST]
    }

    /// The metres that erosion may cut ground of this height and slope. It does not move the coast.
    pub(super) fn depth_at(&self, height: f32, slope: f32) -> f32 {
        math::min(self.depth * math::min(slope, STEEPEST), 0.7 * math::max(height - self.sea, 0.0))
    }

    pub(super) fn geology(&self, nodes: Nodes, is_wet: bool) -> Geology {
        let (flood, top) = (self.flood(), self.nodes);
        let [mut slope, mut canyon, mut sinks] = [(); 3].map(|()| Field::constant(nodes.len(), 0.0));
        let ([top_slopes, top_canyons], ratio) = ([&flood.slopes[..], &flood.canyons[..]], nodes.spacing / top.spacing);
        let outs = slope.iter_mut().zip(&mut canyon[..]).zip(&mut sinks[..]);
        for (key, ((slope, canyon), sink)) in nodes.keys().zip(outs) {
            // The lattices nest, so this is exact.
            let along = |axis: usize| (f64::from(key[axis]) * f64::from(ratio) - f64::from(top.first[axis])) as f32;
            let (i, j) = (along(0), along(1));
            if i <= 0.0 || j <= 0.0 || i >= (top.width - 1) as f32 || j >= (top.depth - 1) as f32 {
                *sink = 1.0;
                continue;
            }
            let place = sampler::place(top, [i, j]);
            (*slope, *canyon) = (sampler::between(top, top_slopes, place), sampler::between(top, top_canyons, place));
        }
        // The top level's slopes reach a little way into level ground.
        let wide = nodes.grown(3);
        let given = self.heights_at(wide);
        let widen = |rings, old: &[f32], new: &mut [f32]| sweeps::widen(wide, rings, old, new);
        let local = sweeps::repeat(sweeps::slopes(wide, &given), 2, &mut 1, &widen);
        let (given, slope) = (wide.pick(&given, nodes), slope.min(&(wide.pick(&local, nodes) * 5.0)));
        let depth = given.zip(&slope, |height, slope| self.depth_at(height, slope));
        let steepness = slope.zip(&canyon, |slope, canyon| math::max(slope, 1.2 * ramp(canyon, 0.0, 25.0)) + 0.002);
        let plane = |value: f32| Field::constant(nodes.len(), value);
        let [moisture, warmth] = if is_wet { self.climate(nodes, &given) } else { [plane(0.0), plane(0.0)] };
        Geology {
            ceiling: &given + &depth * RIDGE,
            rounding: &depth * 0.08 + 0.01,
            floor: given.zip3(&depth, &canyon, |given, depth, canyon| given - math::max(depth, canyon)),
            uplift: &steepness * (1.5 * math::max(self.depth, 16.0)),
            hillside: plane(8.0),
            talus: steepness.map(|slope| math::min(2.6 * slope, math::max(1.15, 1.5 * slope))),
            cliff: plane(0.0),
            dry: plane(0.0),
            sinks,
            rock: canyon.zip(&depth, |canyon, depth| math::max(ramp(canyon, 0.0, 20.0), 0.8 * ramp(depth, 15.0, 90.0))),
            soil: if self.is_survey { plane(0.0) } else { steepness.ramp(0.6, 0.2) },
            plateau: canyon.ramp(0.0, 20.0),
            runoff: self.runoff(&moisture, &slope),
            moisture,
            warmth,
            given: Some(given),
            change: plane(0.0),
            coast: None,
        }
    }

    /// As [`Geology::runoff`]. No river rises on level ground, unless it is to cut a canyon.
    pub(super) fn runoff(&self, moisture: &Field, slope: &Field) -> Field {
        if self.has_canyons { runoff(moisture) } else { runoff(moisture) * slope.ramp(0.0, 0.004) }
    }

    /// The moisture and the warmth. Rain falls where the wind climbs, and not behind higher ground.
    pub(super) fn climate(&self, nodes: Nodes, heights: &[f32]) -> [Field; 2] {
        let ([x, z], Proportions { scale, climate: [_, snow], .. }) = (climate::wind(self.seed), self.proportions);
        let [near, far] = [3000.0 * scale, 8000.0 * scale].map(|by| self.heights_beside(nodes, [-x * by, -z * by]));
        let mut rain = Field::scratch(nodes.len());
        zip_into(&mut rain, &near, &far, heights, |near, far, height| {
            let barrier = math::max(math::max(near, far), self.sea);
            mix(0.15, -0.25, ramp((barrier - math::max(height, self.sea)) / snow, -0.4, 0.7))
        });
        // A designer who gives the land expects about the climate that was asked for.
        climate::weather(nodes, self.seed, self.land, rain, 0.3)
    }
}

/// The widest spacing, in metres, at which a grid's land is still smooth. It has no forms much smaller.
fn grain(grid: &ElevationGrid, seed: Seed, sea: f32, sample: f32) -> f32 {
    let size = grid.size();
    let is_smooth = |spacing: &f32| {
        let (mut bend, mut rise) = (0.0, 0.0);
        for n in 0..2000 {
            let [x, z, way, _] = seed.named("grain").nth(n).units();
            let (middle, [dx, dz]) =
                (grid.origin().offset(x * size[0], z * size[1]), if way < 0.5 { [0.5, 0.0] } else { [0.0, 0.5] });
            let [before, at, after] =
                [-spacing, 0.0, *spacing].map(|by| math::max(grid.at(middle.offset(dx * by, dz * by)), sea));
            (bend, rise) = (bend + (at - 0.5 * (before + after)).abs(), rise + (after - before).abs());
        }
        bend <= SMOOTH * 1.4 * rise
    };
    // Any closer, the steps of an 8-bit image would count as forms.
    let spacings =
        std::iter::successors(Some(3.0 * sample), |spacing| Some(spacing * 1.25)).take_while(|&it| it <= 512.0);
    spacings.take_while(is_smooth).last().unwrap_or(math::clamp(sample, 8.0, 512.0))
}
