//! How a world is set before the camera: how much of it shows, and what lies round it.

use seamkit_contract::math::ramp;
use seamkit_contract::{CHUNK_SIZE, Chunk, ChunkPos, Side};
use seamkit_world::{Extent, World};

const CHUNK: f32 = CHUNK_SIZE as f32;
/// The most vertices, and the most chunks, that the page holds at once.
const BUDGET: (usize, usize) = (5_000_000, 2500);
/// The share of the border that must lie under the sea for the sea to go on beyond it.
const SEA_BORDER: f32 = 0.8;
/// The rings of chunks that the fade into the open sea reads. A chunk's cache key covers no more.
const RINGS: i32 = 3;
/// The metres of ground that the camera starts on, where it cannot take in the world.
const FIRST_RADIUS: f32 = 250.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Surroundings {
    /// Whether all of the world is shown at once, as a cut-away model. If not, the far view carries it on.
    pub whole: bool,
    /// The level of the sea, if it goes on beyond the world.
    pub open_sea: Option<f32>,
    /// The height at which the world's cut sides end.
    pub floor: f32,
    /// The metres over which the sea floor fades towards the border.
    pub fade: f32,
    /// The disc of ground that the camera starts on.
    pub middle: [f64; 3],
    pub radius: f32,
}

impl Surroundings {
    pub(crate) fn new(world: &World) -> Surroundings {
        let (base, extent, side) = (world.base(), world.extent(), world.finest_pitch().cells() + 1);
        let most = (BUDGET.0 / (side * side)).min(BUDGET.1);
        let reach = (most as f32 / std::f32::consts::PI).sqrt() as i32;
        let whole = world.chunks().len() <= most;

        let border: Vec<f32> = border(world, whole).into_iter().map(|pos| base.rough_altitude(pos)).collect();
        let sunken =
            border.iter().filter(|&&altitude| altitude < -1.0).count() as f32 >= SEA_BORDER * border.len() as f32;
        let (sea, width) = (base.settings().sea_level, CHUNK * (world.chunks().len().min(most) as f32).sqrt());
        let lowest = border.into_iter().fold(f32::MAX, f32::min) + sea.unwrap_or(0.0);

        let fits = whole && extent.size.iter().all(|&chunks| chunks <= 200);
        let shown = if fits { extent } else { Extent::new(first_sight(world, reach), [1; 2]) };
        let [x, z] = [0, 1].map(|axis| shown.at.origin().metres()[axis] + f64::from(shown.size[axis]) * 32.0);
        let altitude = base.rough_altitude(shown.at.offset(shown.size[0] as i32 / 2, shown.size[1] as i32 / 2));
        let y = sea.map_or(altitude, |sea| sea + altitude.max(0.0));
        let open_sea = sea.filter(|_| sunken && whole);
        let [across, down] = extent.size.map(|chunks| chunks as f32 * CHUNK);
        let radius = (across * across + down * down).sqrt() * if open_sea.is_some() { 0.39 } else { 0.62 };
        Surroundings {
            whole,
            open_sea,
            floor: ((lowest - 14.0 - 0.03 * width) / 4.0).floor() * 4.0,
            fade: (0.2 * width).min(RINGS as f32 * CHUNK),
            middle: [x, y.into(), z],
            radius: if fits { radius } else { FIRST_RADIUS },
        }
    }

    /// For a place in a chunk, how much of the ground round it is in the world: 1/2 on a straight border.
    pub(crate) fn inside(&self, world: &World, chunk: &Chunk) -> impl Fn([f32; 2]) -> f32 + use<> {
        const SIDE: usize = 2 * RINGS as usize + 1;
        let held = |i: usize, j: usize| world.block_at(chunk.pos.offset(i as i32 - RINGS, j as i32 - RINGS)).is_some();
        let held: [[f32; SIDE]; SIDE] = std::array::from_fn(|j| std::array::from_fn(|i| f32::from(held(i, j))));
        let (fade, deep) = (self.fade, self.open_sea.is_none() || held == [[1.0; SIDE]; SIDE]);
        let shares = move |metres: f32| -> [f32; SIDE] {
            let past = |line: usize| ramp(metres - (line as f32 - RINGS as f32) * CHUNK, -fade, fade);
            std::array::from_fn(|n| past(n) - past(n + 1))
        };
        let dot = |a: [f32; SIDE], b: [f32; SIDE]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        move |[x, z]| {
            if deep {
                return 1.0;
            }
            let across = shares(x);
            dot(held.map(|row| dot(row, across)), shares(z))
        }
    }
}

/// The chunks on the world's border, or of a large world some of those round its extent. The origin stands for an
/// endless world, whose border nobody sees.
fn border(world: &World, whole: bool) -> Vec<ChunkPos> {
    if whole {
        let outermost = |&pos: &ChunkPos| Side::ALL.iter().any(|side| world.block_at(side.neighbour(pos)).is_none());
        return world.chunks().filter(outermost).collect();
    }
    if world.extent() == Extent::ENDLESS {
        return vec![ChunkPos::default()];
    }
    let Extent { at, size } = world.extent();
    let steps = (0..16).flat_map(|n| [[n, 0], [16, n], [16 - n, 16], [0, 16 - n]]);
    steps.map(|[i, j]| at.offset((size[0] as i32 - 1) * i / 16, (size[1] as i32 - 1) * j / 16)).collect()
}

/// Where to start in a world that is too large to see at once: the dry land nearest to its middle, if any is near.
fn first_sight(world: &World, reach: i32) -> ChunkPos {
    let Extent { at, size } = world.extent();
    let middle = at.offset(size[0] as i32 / 2, size[1] as i32 / 2);
    let mut ways: Vec<ChunkPos> =
        Extent::new(ChunkPos::new(-reach, -reach), [2 * reach as u32 + 1; 2]).chunks().collect();
    ways.sort_by_key(|way| way.x * way.x + way.z * way.z);
    let mut held = ways.into_iter().map(|way| middle.offset(way.x, way.z)).filter(|&pos| world.block_at(pos).is_some());
    let nearest = held.clone().next();
    held.find(|&pos| world.base().rough_altitude(pos) > 5.0).or(nearest).or_else(|| world.chunks().next()).unwrap_or(at)
}
