//! A river's long profile: the heights that the water's mesh will have along its centre line.
//!
//! Each of those is a weighted mean of a few of the base's coefficients, so it is known before any chunk is built.

use super::course::RiverPoint;
use crate::base::pyramid;
use crate::base::settings::Rivers;
use crate::chunk::zip;
use crate::grid::Grid;
use crate::position::Point;
use crate::toolbox::math;
use crate::units::{CHUNK_TICKS, Pitch, TICKS_PER_METRE};

/// Along a centre line, a mesh may come back up by this many metres for each metre of pitch. The contract allows a
/// twentieth more, which covers the rounding of positions.
const RIPPLE: f32 = 0.0095;
/// The share of a height that the roundings of an `f32` can add to a rise.
const ROUNDING: f32 = 2e-7;
/// A river of the usual size has left its spring, where it tapers to nothing, once it is this many metres to each bank.
const FULL_HALF_WIDTH: f32 = 3.0;

/// One centre line on the meshes of one pitch.
pub(super) struct Profile {
    pitch: Pitch,
    /// In order, going downstream. A station beside a chunk line has one for each way in which a mesh can be cut there.
    pub samples: Vec<WaterSample>,
}

/// A station of a river, on a triangle of a mesh.
#[derive(Clone, Copy)]
pub(super) struct WaterSample {
    pub station: RiverPoint,
    /// The triangle's vertices, in ticks.
    pub corners: [[i32; 2]; 3],
    /// The share of each at the station. They sum to 1.
    weights: [f32; 3],
}

/// A place where the water comes back up by more than it may.
pub(super) struct Rise {
    /// The sample at its foot, and the one downstream at its top.
    pub samples: [WaterSample; 2],
    /// The metres that it rises, and that it may.
    pub metres: f32,
    pub allowed: f32,
}

impl Profile {
    /// A line's profile at each pitch that is fine enough to show the rivers.
    pub(super) fn all(line: &[RiverPoint], rivers: Rivers) -> impl Iterator<Item = Profile> {
        Pitch::ALL.into_iter().filter(move |&pitch| rivers.show_at(pitch)).map(move |pitch| {
            let mut samples = Vec::with_capacity(line.len());
            for &station in line.iter().filter(|station| station.half_width > FULL_HALF_WIDTH * rivers.size) {
                WaterSample::add_all(station, pitch, &mut samples);
            }
            Profile { pitch, samples }
        })
    }

    /// The greatest rise, if it is too great. `levels` are the coefficients at `nodes`, which must hold all that it reads.
    pub(super) fn rise(&self, nodes: Grid, levels: &[f32]) -> Option<Rise> {
        // Heights are summed as offsets from a level of the river, which keeps their precision high up.
        let datum = self.samples.last()?.station.level;
        let (mut lowest, mut worst) = (None::<(f32, &WaterSample)>, None::<(f32, [&WaterSample; 2])>);
        for station in self.samples.chunk_by(|a, b| a.station.point == b.station.point) {
            let upstream = lowest;
            for sample in station {
                let height: f32 = sample.terms(nodes).map(|(index, share)| share * (levels[index] - datum)).sum();
                if let Some((low, foot)) = upstream.filter(|(low, _)| height - low > worst.map_or(0.0, |it| it.0)) {
                    worst = Some((height - low, [foot, sample]));
                }
                lowest = lowest.filter(|&(low, _)| low <= height).or(Some((height, sample)));
            }
        }
        let (metres, [&foot, &top]) = worst?;
        let allowed = RIPPLE * self.pitch.metres() - ROUNDING * top.station.level.abs();
        (metres > allowed).then_some(Rise { samples: [foot, top], metres, allowed })
    }
}

impl WaterSample {
    /// Each coefficient that the height here depends on, as its index in `nodes` and its share. Some come more than once.
    pub(super) fn terms(&self, nodes: Grid) -> impl Iterator<Item = (usize, f32)> {
        let corners = self.corners.into_iter().zip(self.weights);
        corners.flat_map(move |(at, weight)| terms(at, nodes).map(move |(index, share)| (index, weight * share)))
    }

    /// Adds a sample for each triangle that can hold a station at this pitch, whatever the pitches of the chunks around.
    fn add_all(station: RiverPoint, pitch: Pitch, samples: &mut Vec<WaterSample>) {
        let (step, origin) = (pitch.ticks(), station.point.chunk().origin());
        let place = station.point.relative_to(origin).map(|metres| metres * TICKS_PER_METRE as f32);
        let cell = place.map(|ticks| ticks as i32 / step * step);
        // The half of the cell that holds it has a right angle, and a leg from there along each axis.
        let north_east = place[0] - cell[0] as f32 > place[1] - cell[1] as f32;
        let ([dx, dz], way) = if north_east { ([step, 0], 1) } else { ([0, step], -1) };
        let [x, z] = [origin.ticks()[0] + cell[0] + dx, origin.ticks()[1] + cell[1] + dz];
        // A leg on a chunk line is cut into the steps of the finer chunk.
        let steps = |line: i32| {
            Pitch::ALL
                .map(Pitch::ticks)
                .into_iter()
                .filter(move |&it| it == step || (it < step && line % CHUNK_TICKS == 0))
        };
        for (down, across) in steps(x).flat_map(|down| steps(z).map(move |across| (down, across))) {
            if down == step && across == step {
                samples.push(WaterSample::new(station, [[x, z + way * step], [x, z], [x - way * step, z]]));
                continue;
            }
            let along_z = Vec::from_iter((0..=step / down).map(|n| [x, z + way * n * down]));
            let along_x = Vec::from_iter((0..=step / across).map(|n| [x - way * n * across, z]));
            let mut triangles = Vec::new();
            zip(&along_z, &along_x, &mut triangles);
            let depth = |it: &WaterSample| it.weights.into_iter().fold(1.0, math::min);
            let candidates = triangles.into_iter().map(|corners| WaterSample::new(station, corners));
            samples.extend(candidates.max_by(|a, b| depth(a).total_cmp(&depth(b))));
        }
    }

    fn new(station: RiverPoint, corners: [[i32; 2]; 3]) -> WaterSample {
        let [a, b, c] = corners.map(|[x, z]| Point::from_ticks(x, z).relative_to(station.point));
        let areas = [(b, c), (c, a), (a, b)].map(|(p, q)| p[1] * q[0] - p[0] * q[1]);
        WaterSample { station, corners, weights: areas.map(|area| area / (areas[0] + areas[1] + areas[2])) }
    }
}

/// Each coefficient that the vertex at these ticks depends on, as its index in `nodes` and its share.
pub(super) fn terms([x, z]: [i32; 2], nodes: Grid) -> impl Iterator<Item = (usize, f32)> {
    pyramid::shares(z).flat_map(move |(z, down)| {
        let index = move |x| nodes.index_of([x, z]).expect("the nodes lie under the whole line");
        pyramid::shares(x).map(move |(x, across)| (index(x), down * across))
    })
}

/// The coefficients that the profiles of some lines depend on, at any pitch. There must be a station.
pub(super) fn nodes_under<'a>(lines: impl Iterator<Item = &'a Vec<RiverPoint>>) -> Grid {
    let step = Pitch::Four.ticks();
    let (mut low, mut high) = ([i32::MAX; 2], [i32::MIN; 2]);
    for ticks in lines.flatten().map(|station| station.point.ticks()) {
        // Ticks are rounded, so the station may lie in the cell before them.
        low = [0, 1].map(|axis| low[axis].min((ticks[axis] - 1).div_euclid(step)));
        high = [0, 1].map(|axis| high[axis].max(ticks[axis].div_euclid(step) + 1));
    }
    let [width, depth] = [0, 1].map(|axis| (high[axis] - low[axis] + 1) as usize);
    pyramid::nodes_under(Grid { x: low[0] * step, z: low[1] * step, step, width, depth })
}
