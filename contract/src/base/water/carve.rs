//! Shaping the ground to its rivers and lakes.

use multiversion::multiversion;

use super::course::{HALF_WIDTHS, RiverPoint};
use super::drainage::Drainage;
use super::hydrography::{Channels, Hydrography};
use super::repair::{self, REPAIR_REACH};
use crate::base::cache::Key;
use crate::field::{Field, LANES, run, run_mut};
use crate::grid::Grid;
use crate::position::Point;
use crate::toolbox::Noise;
use crate::toolbox::math::{self, Segment, ramp};
use crate::window::WATER_FAR;

/// A node's lines stay within this many metres of it: half of the longest edge, and the meander.
const LINE_REACH: f32 = 60.0;

/// Banks wander outwards by up to this many metres.
const BAY: f32 = 1.7;

/// The samples that are measured together.
const RUN: usize = LANES;

/// The water near each sample of a grid.
pub(in crate::base) struct Carved {
    /// Metres to the water's edge, negative in the water and within [`WATER_FAR`].
    pub distance: Field,
    /// The level of the nearest water.
    pub level: Field,
    /// The ground with its beds and banks.
    pub ground: Field,
}

/// Cuts the `waters` near a grid into its `land`, unless there are none.
pub(in crate::base) fn carve(all: &dyn Hydrography, waters: &Waters, grid: Grid, land: &Field) -> Option<Carved> {
    let channels = all.channels();
    let mut carved = waters.blend(channels, grid, WATER_FAR)?.carve(land, channels.sea);
    for repair in repair::of_all(all, &mut waters.rivers_in(grid)) {
        repair.apply(&mut carved, grid, land, channels.sea);
    }
    Some(carved)
}

/// The rivers and lakes near a grid.
pub(in crate::base) struct Waters {
    /// Each centre line, with its owner.
    pub lines: Vec<(Key, Vec<RiverPoint>)>,
    /// For each lake, its distance at every sample and its level.
    pub lakes: Vec<(Field, f32)>,
}

/// The water at each sample of a grid, before any repair. The fields are those of [`Carved`].
pub(super) struct Blended {
    pub distance: Field,
    pub level: Field,
}

impl Waters {
    pub(super) fn near(drainage: &Drainage, grid: Grid) -> Waters {
        let origin = grid.point(0);
        let margin = WATER_FAR + LINE_REACH + HALF_WIDTHS[1] * drainage.rivers.size;
        let bounds = grid.point(grid.len() - 1).relative_to(origin).map(|far| [-margin, far + margin]);
        let (mut lines, mut owned, mut lakes) = (Vec::new(), Vec::new(), Vec::new());
        for key in drainage.lattice.nodes_within(origin, bounds) {
            drainage.courses(key, &mut owned);
            lines.extend(owned.drain(..).map(|line| (key, line)));
            if let Some(lake) = drainage.lake(key) {
                match lakes.binary_search_by_key(&lake.outlet, |&(outlet, _)| outlet) {
                    Ok(place) => lakes[place].1 = lake,
                    Err(place) => lakes.insert(place, (lake.outlet, lake)),
                }
            }
        }
        let lakes = lakes.iter().map(|(_, lake)| {
            let level = math::max(drainage.level(lake.outlet), drainage.sea);
            (lake_distance(grid, drainage.shoreline(lake)), level)
        });
        Waters { lines, lakes: lakes.collect() }
    }

    /// The owners whose repairs could reach a grid, some more than once.
    pub(super) fn rivers_in(&self, grid: Grid) -> impl Iterator<Item = Key> {
        self.lines.iter().filter(move |(_, line)| passes(line, grid, REPAIR_REACH)).map(|&(key, _)| key)
    }

    /// The distance to all these waters and their level, or `None` if every sample is far from them.
    ///
    /// It holds for the samples `within` so many metres of a river. The fewer those are, the less it costs.
    pub(super) fn blend(&self, Channels { seed, rivers, .. }: Channels, grid: Grid, within: f32) -> Option<Blended> {
        let (reaches, lakes) = (self.lines.iter().flat_map(|(_, line)| line.array_windows()), &self.lakes);
        let (mut nearest, far) = (Nearest::none(grid), math::min(within + spread(within), WATER_FAR));
        let mut runs = Vec::new();
        reaches.for_each(|&reach| offer_reach(&mut nearest, grid, reach, far, &mut runs));
        lakes.iter().for_each(|(distance, level)| offer_lake(&mut nearest, distance, *level));
        if nearest.distance.iter().all(|&distance| distance == WATER_FAR) {
            return None;
        }
        let mut mean = [0.0, 1e-9].map(|start| Field::constant(grid.len(), start));
        average_runs(&mut mean, &nearest, &runs);
        lakes.iter().for_each(|(distance, level)| average_lake(&mut mean, &nearest, distance, *level));
        let [offsets, weights] = mean;
        let level = nearest.level + offsets / weights;
        // Banks that run parallel look dug. They only ever move outwards, so no river gets too narrow for a coarse mesh.
        let bays = Noise::new(21.0).octaves(2).gain(0.45).fill(seed.named("bays"), grid);
        let bay = BAY * rivers.size.min(1.0);
        let distance =
            nearest.distance.zip(&bays, |away, noise| away - bay * ramp(noise, -0.7, 0.9) * ramp(away, 28.0, 4.0));
        Some(Blended { distance, level })
    }
}

impl Blended {
    pub(super) fn carve(self, land: &Field, sea: f32) -> Carved {
        let Blended { distance, level } = self;
        let ground = land.zip3(&distance, &level, |land, distance, level| section(land, distance, level, sea));
        Carved { distance, level, ground }
    }
}

/// Whether a station of a line is within so many metres of a sample of a grid, along both axes.
pub(super) fn passes(line: &[RiverPoint], grid: Grid, metres: f32) -> bool {
    line.iter().map(|station| grid.near(station.point, metres)).any(|(xs, zs)| !xs.is_empty() && !zs.is_empty())
}

/// The bed or the bank at `distance` metres from water of this level, whatever the land there.
#[inline(always)]
pub(super) fn channel(distance: f32, level: f32) -> f32 {
    let (out, inside) = (math::max(distance, 0.0), math::max(-distance, 0.0));
    // Bank and bed have about one slope at the waterline. The bed deepens with the width, towards 4 m.
    level + 0.7 * out / (out + 1.5) + 0.04 * out - 4.0 * inside / (inside + 7.0)
}

/// The ground at `distance` metres from water of this level.
#[inline(always)]
pub(in crate::base) fn section(ground: f32, distance: f32, level: f32, sea: f32) -> f32 {
    let (out, shaped) = (math::max(distance, 0.0), channel(distance, level));
    let cut = math::mix(shaped, ground, ramp(out, 0.5, 19.0));
    // Lower ground is filled further out, so that the bank holds. Not so the sea floor, nor the depths of a lake.
    let kept = math::max(ramp(distance.abs(), 6.0, 24.0), 1.0 - math::clamp((level - sea) / 0.4, 0.0, 1.0));
    if ground > shaped { cut } else { math::mix(shaped, ground, kept) }
}

/// The distance to one water at a run of samples, and that water's level at each.
#[derive(Clone, Copy)]
struct Run {
    start: usize,
    distances: [f32; RUN],
    levels: [f32; RUN],
}

/// Hands `visit` each run of samples that comes within `far` metres of one piece of river.
#[inline(always)]
fn measure(grid: Grid, [from, to]: [RiverPoint; 2], far: f32, mut visit: impl FnMut(Run)) {
    let (a, b) = (from.point.relative_to(grid.point(0)), to.point.relative_to(grid.point(0)));
    let (segment, pitch) = (Segment::new(a, b), grid.pitch());
    let reach = far + math::max(from.half_width, to.half_width) + 0.1;
    let ([west, north], [east, south]) =
        ([math::min(a[0], b[0]), math::min(a[1], b[1])], [math::max(a[0], b[0]), math::max(a[1], b[1])]);
    let per_metre = 1.0 / pitch;
    let index = |metres: f32, count: usize| math::clamp(metres * per_metre + 1.0, 0.0, count as f32) as i32 as usize;
    let rows = |aside: f32| index(north - aside, grid.depth)..index(south + aside, grid.depth);
    if rows(reach).is_empty() {
        return;
    }
    // By strips, since their loops are long and alike, and those along rows are neither.
    for first in (index(west - reach, grid.width)..index(east + reach, grid.width)).step_by(RUN) {
        let [left, right] = [first, first + RUN - 1].map(|i| i as i32 as f32 * pitch);
        let beyond = math::max(math::max(west - right, left - east), 0.0);
        for j in rows(math::max(reach * reach - beyond * beyond, 0.0).sqrt()) {
            let z = j as i32 as f32 * pitch;
            let (mut distances, mut levels) = ([0.0; RUN], [0.0; RUN]);
            for n in 0..RUN {
                let i = first as i32 + n as i32;
                let (squared, along) = segment.nearest(i as f32 * pitch, z);
                let distance = squared.sqrt() - math::mix(from.half_width, to.half_width, along);
                distances[n] = if i < grid.width as i32 { distance } else { WATER_FAR };
                levels[n] = math::mix(from.level, to.level, along);
            }
            visit(Run { start: j * grid.width + first, distances, levels });
        }
    }
}

/// The distance to a shoreline, negative inside it.
fn lake_distance(grid: Grid, shoreline: &[[Point; 2]]) -> Field {
    let (mut nearest, mut runs) = (Nearest::none(grid), Vec::new());
    for piece in shoreline {
        let reach = piece.map(|point| RiverPoint { point, half_width: 0.0, level: 0.0 });
        offer_reach(&mut nearest, grid, reach, WATER_FAR, &mut runs);
        runs.clear();
    }
    let mut distance = nearest.distance;
    // A sample is inside if the shore crosses its row an odd number of times before it.
    let pitch = grid.pitch();
    let pieces: Vec<_> = shoreline.iter().map(|piece| piece.map(|point| point.relative_to(grid.point(0)))).collect();
    for (j, row) in distance.chunks_exact_mut(grid.width).enumerate() {
        let z = j as f32 * pitch;
        for [a, b] in pieces.iter().filter(|[a, b]| (a[1] <= z) != (b[1] <= z)) {
            let x = a[0] + (b[0] - a[0]) * (z - a[1]) / (b[1] - a[1]);
            row.iter_mut().skip((x / pitch).ceil() as usize).for_each(|value| *value = -*value);
        }
    }
    distance
}

/// The nearest water so far, at each sample.
struct Nearest {
    distance: Field,
    level: Field,
}

impl Nearest {
    fn none(grid: Grid) -> Nearest {
        Nearest { distance: Field::constant(grid.len(), WATER_FAR), level: Field::constant(grid.len(), 0.0) }
    }
}

/// It adds to `runs` those that may yet have some [`weight`]. The nearest water only comes nearer, so no other will.
#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
fn offer_reach(nearest: &mut Nearest, grid: Grid, reach: [RiverPoint; 2], far: f32, runs: &mut Vec<Run>) {
    let (distances, levels) = (nearest.distance.padded_mut(), nearest.level.padded_mut());
    measure(
        grid,
        reach,
        far,
        #[inline(always)]
        |offered| {
            let (least, level) = (*run::<_, RUN>(distances, offered.start), *run::<_, RUN>(levels, offered.start));
            let (mut lesser, mut its_level, mut counts) = ([0.0; RUN], [0.0; RUN], 0);
            for n in 0..RUN {
                let (distance, is_nearer) =
                    (offered.distances[n], u32::from(offered.distances[n] < least[n]).wrapping_neg());
                counts |= u32::from((distance < WATER_FAR) & (distance - least[n] < spread(least[n])));
                its_level[n] =
                    f32::from_bits(offered.levels[n].to_bits() & is_nearer | level[n].to_bits() & !is_nearer);
                lesser[n] = math::min(least[n], distance);
            }
            // A water that is the nearest counts.
            if counts != 0 {
                (*run_mut(distances, offered.start), *run_mut(levels, offered.start)) = (lesser, its_level);
                runs.push(offered);
            }
        },
    );
}

fn offer_lake(nearest: &mut Nearest, distance: &Field, level: f32) {
    nearest.level =
        distance.zip3(&nearest.distance, &nearest.level, |away, least, old| if away < least { level } else { old });
    nearest.distance.update(distance, math::min);
}

/// The level is a mean of the waters that are nearly the nearest. The nearest alone would leave steps in the ground
/// between two waters. It is summed as offsets from the nearest, so that a lake's level stays exact.
#[inline(always)]
fn weight(distance: f32, least: f32) -> f32 {
    let near = math::max(1.0 - (distance - least) / spread(least), 0.0);
    near * near * math::max(WATER_FAR - distance, 0.0)
}

/// The metres beyond the nearest water at which another stops counting.
#[inline(always)]
fn spread(least: f32) -> f32 {
    1.5 + 0.9 * math::max(least, 0.0)
}

#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
fn average_runs(mean: &mut [Field; 2], nearest: &Nearest, runs: &[Run]) {
    let ([offsets, weights], distances, levels) =
        (mean.each_mut().map(Field::padded_mut), nearest.distance.padded(), nearest.level.padded());
    for &Run { start, distances: offered, levels: offered_levels } in runs {
        let (least, level) = (run::<_, RUN>(distances, start), run::<_, RUN>(levels, start));
        let (mut offset, mut total) = (*run::<_, RUN>(offsets, start), *run::<_, RUN>(weights, start));
        for n in 0..RUN {
            let weight = weight(offered[n], least[n]);
            (offset[n], total[n]) = (offset[n] + weight * (offered_levels[n] - level[n]), total[n] + weight);
        }
        (*run_mut(offsets, start), *run_mut(weights, start)) = (offset, total);
    }
}

fn average_lake([offsets, weights]: &mut [Field; 2], nearest: &Nearest, distance: &Field, level: f32) {
    let weight = distance.zip(&nearest.distance, weight);
    offsets.update(&weight.zip(&nearest.level, |weight, nearest| weight * (level - nearest)), |sum, part| sum + part);
    weights.update(&weight, |sum, part| sum + part);
}
