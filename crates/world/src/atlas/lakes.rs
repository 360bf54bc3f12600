//! The outlines of lakes, traced by marching squares.

use std::collections::{BTreeMap, BTreeSet};

use seamkit_contract::{ChunkPos, LakeSamples, Point};

use crate::layout::Extent;
use crate::world::World;

const SIDE: i32 = LakeSamples::SIDE;
/// Fewer square metres of water are a puddle, and fewer of land are a rock.
const LEAST_AREA: f32 = 50.0;
/// A sample beyond the world counts as so many metres from the water.
const DRY: f32 = 4.0;
/// A river is in a lake only if their levels differ by less than so many metres.
const SAME_LEVEL: f32 = 1.0;

/// A body of still water with one level.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lake {
    /// That of the drawn lake which it is.
    pub name: Option<String>,
    /// The height of its surface, in metres.
    pub level: f32,
    /// Its square metres of water.
    pub area: f32,
    /// Its shore, with a point about every 4 m, clockwise on a map with north up. The last is joined to the first.
    pub outline: Vec<Point>,
    /// The shore of each island, counter-clockwise.
    pub islands: Vec<Vec<Point>>,
    /// Where its water leaves it, unless that is nowhere or beyond the atlas.
    pub outlet: Option<Outlet>,
}

/// Where a river leaves a [`Lake`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outlet {
    /// The river's place in the atlas.
    pub river: usize,
    /// The place in its line of the first station below the lake.
    pub station: usize,
}

impl Lake {
    /// Whether a point is in its water.
    pub fn contains(&self, point: Point) -> bool {
        encloses(&self.outline, point) && !self.islands.iter().any(|island| encloses(island, point))
    }
}

/// The lakes of a list, by the chunks that the rectangles round them touch.
pub(super) struct LakeFinder<'a>(&'a [Lake], BTreeMap<ChunkPos, Vec<usize>>);

impl LakeFinder<'_> {
    pub(super) fn new(lakes: &[Lake]) -> LakeFinder<'_> {
        let mut chunks = BTreeMap::<_, Vec<usize>>::new();
        for (index, lake) in lakes.iter().enumerate() {
            let around = lake.outline.iter().map(|point| Extent::new(point.chunk(), [1; 2]));
            let under = around.reduce(Extent::union).into_iter().flat_map(Extent::chunks);
            under.for_each(|pos| chunks.entry(pos).or_default().push(index));
        }
        LakeFinder(lakes, chunks)
    }

    /// The lake that holds water of this level at a point.
    pub(super) fn lake_at(&self, point: Point, level: f32) -> Option<usize> {
        let holds = |lake: &Lake| (lake.level - level).abs() < SAME_LEVEL && lake.contains(point);
        self.1.get(&point.chunk())?.iter().copied().find(|&index| holds(&self.0[index]))
    }
}

/// The distances of one level, by their squares.
type Sheet<'a> = BTreeMap<[i32; 2], &'a [f32]>;
/// From a wet sample to the dry one beside it.
type Edge = [[i32; 2]; 2];

/// The lakes of these samples, with no outlets yet.
pub(super) fn trace(world: &World, samples: &[([i32; 2], LakeSamples)]) -> Vec<Lake> {
    let (mut sheets, mut lakes) = (BTreeMap::<u32, Sheet>::new(), Vec::<Lake>::new());
    for (square, lake) in samples {
        sheets.entry(lake.level.to_bits()).or_default().insert(*square, &lake.distances);
    }
    for (level, sheet) in sheets {
        let (first, mut islands) = (lakes.len(), Vec::new());
        for (area, outline) in rings(world, &sheet).into_iter().map(|ring| (area(&ring), ring)) {
            if area >= LEAST_AREA {
                let level = f32::from_bits(level);
                lakes.push(Lake { name: None, level, area, outline, islands: Vec::new(), outlet: None });
            } else if area <= -LEAST_AREA {
                islands.push((area, outline));
            }
        }
        for (area, island) in islands {
            let around = lakes[first..].iter_mut().filter(|lake| encloses(&lake.outline, island[0]));
            if let Some(lake) = around.min_by(|a, b| a.area.total_cmp(&b.area)) {
                lake.area += area;
                lake.islands.push(island);
            }
        }
    }
    for drawn in world.base().settings().drawing.lakes.iter().filter(|drawn| drawn.name.is_some()) {
        // Its shore winds about the figure's edge.
        let [low, high] = drawn.figure.bounds();
        let is_within = |at: &&Point| (low.x..=high.x).contains(&at.x) && (low.z..=high.z).contains(&at.z);
        let shared =
            |lake: &Lake| lake.outline.iter().filter(is_within).filter(|&&at| drawn.figure.distance(at) < 20.0).count();
        let best = lakes.iter_mut().map(|lake| (shared(lake), lake)).filter(|it| it.0 > 0).max_by_key(|it| it.0);
        best.into_iter().for_each(|(_, lake)| lake.name = lake.name.take().or(drawn.name.clone()));
    }
    lakes
}

/// Every shore of one level, with the water on its right.
fn rings(world: &World, sheet: &Sheet) -> Vec<Vec<Point>> {
    let away = |sample @ [i, j]: [i32; 2]| {
        let square = sheet.get(&[i.div_euclid(SIDE), j.div_euclid(SIDE)]);
        let square = square.filter(|_| world.contains(LakeSamples::point(sample).chunk()));
        square.map_or(DRY, |square| square[(j.rem_euclid(SIDE) * SIDE + i.rem_euclid(SIDE)) as usize])
    };
    let (mut seen, mut rings) = (BTreeSet::<Edge>::new(), Vec::new());
    for (&[x, z], distances) in sheet {
        let wet = (0..SIDE * SIDE).filter(|&n| distances[n as usize] < 0.0);
        // Every ring has an edge that leads west.
        for [i, j] in wet.map(|n| [x * SIDE + n % SIDE, z * SIDE + n / SIDE]) {
            let (mut edge, mut ring) = ([[i, j], [i - 1, j]], Vec::new());
            while away(edge[1]) >= 0.0 && away(edge[0]) < 0.0 && seen.insert(edge) {
                let ([wet, dry], share) = (edge, away(edge[0]) / (away(edge[0]) - away(edge[1])));
                let [dx, dz] = LakeSamples::point(dry).relative_to(LakeSamples::point(wet));
                ring.push(LakeSamples::point(wet).offset(share * dx, share * dz));
                let [by_wet, by_dry] = edge.map(|[i, j]| [i - (dry[1] - wet[1]), j + (dry[0] - wet[0])]);
                edge = match [by_wet, by_dry].map(|sample| away(sample) < 0.0) {
                    [_, true] => [by_dry, dry],
                    [true, false] => [by_wet, by_dry],
                    [false, false] => [wet, by_wet],
                };
            }
            rings.extend((!ring.is_empty()).then_some(ring));
        }
    }
    rings
}

/// The sides of a ring, in metres from a point.
fn sides(ring: &[Point], from: Point) -> impl Iterator<Item = [[f32; 2]; 2]> {
    (0..ring.len()).map(move |n| [ring[n], ring[(n + 1) % ring.len()]].map(|point| point.relative_to(from)))
}

/// It is positive if the ring is clockwise.
fn area(ring: &[Point]) -> f32 {
    let twice = |[a, b]: [[f32; 2]; 2]| f64::from(a[0]) * f64::from(b[1]) - f64::from(b[0]) * f64::from(a[1]);
    (sides(ring, ring[0]).map(twice).sum::<f64>() / 2.0) as f32
}

fn encloses(ring: &[Point], point: Point) -> bool {
    let is_west =
        |[a, b]: &[[f32; 2]; 2]| (a[1] <= 0.0) != (b[1] <= 0.0) && a[0] < (b[0] - a[0]) * a[1] / (b[1] - a[1]);
    sides(ring, point).filter(is_west).count() % 2 == 1
}
