//! What a game wants to know of a world's geography, as data.

mod flow;
mod lakes;
mod rivers;

use std::collections::BTreeSet;
use std::sync::Arc;

use seamkit_contract::{ChunkPos, Crossing, DrawnRange, LakeSamples, Point, RiverPoint, SurveyedRoad, SurveyedSite};

pub use self::lakes::{Lake, Outlet};
pub use self::rivers::{Mouth, River, RiverStation};
use crate::error::TooManyChunks;
use crate::layout::Extent;
use crate::world::World;

/// The sites, roads, rivers and lakes of a world, or of a [region](World::region) of one.
///
/// ```
/// # use seamkit_contract::ChunkPos;
/// # use seamkit_world::{Extent, World};
/// # let kits = seamkit_kits::bundled();
/// let world = World::from_toml("auto = { size = 'endless', kits = ['forest'] }", "world.toml", &kits)?;
/// let atlas = world.region(Extent::new(ChunkPos::new(0, 0), [16, 16])).unwrap().atlas()?;
/// for river in &atlas.rivers {
///     assert!(river.line[0].level >= river.line[river.line.len() - 1].level);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Atlas {
    /// The rectangle round its chunks.
    pub extent: Extent,
    /// The sites whose middles lie in it, in the world's order.
    pub sites: Vec<SurveyedSite>,
    /// The roads that pass through it, each whole, in the world's order.
    pub roads: Vec<SurveyedRoad>,
    /// The bridges and fords of those roads, in their order.
    pub crossings: Vec<Arc<Crossing>>,
    /// The drawn ranges that have a point in it.
    pub ranges: Vec<DrawnRange>,
    /// Its rivers. One that leaves it and comes back is two.
    pub rivers: Vec<River>,
    /// Its lakes, cut off at its edge.
    pub lakes: Vec<Lake>,
}

/// The water of a square of two chunks a side.
#[derive(Debug, Default)]
pub struct SquareWater {
    stretches: Vec<Vec<RiverPoint>>,
    lakes: Vec<LakeSamples>,
}

/// Calls a function on each of some squares, in any order, and gives the results in theirs.
pub type EachSquare<'a> = &'a dyn Fn(&[[i32; 2]], &(dyn Fn(&[i32; 2]) -> SquareWater + Sync)) -> Vec<SquareWater>;

impl World {
    /// Its atlas. This builds no chunk, and takes time in proportion to its area.
    ///
    /// # Errors
    /// If it has more than 2^20 chunks. Take a [region](World::region) of an endless world.
    pub fn atlas(&self) -> Result<Atlas, TooManyChunks> {
        atlas_by(self, &|squares, survey| squares.iter().map(survey).collect())
    }
}

/// [`World::atlas`], with the work shared out by `each`.
///
/// # Errors
/// As that.
pub fn atlas_by(world: &World, each: EachSquare) -> Result<Atlas, TooManyChunks> {
    world.chunk_count()?;
    let mut squares = BTreeSet::new();
    squares.extend(world.chunks().map(|pos| ChunkPos::new(pos.x >> 1, pos.z >> 1)));
    let squares = Vec::from_iter(squares.into_iter().map(|square| [square.x, square.z]));
    let waters = each(&squares, &|&[x, z]| {
        let chunks = Extent::new(ChunkPos::new(2 * x, 2 * z), [2; 2]).chunks().filter(|&pos| world.contains(pos));
        let stretches = chunks.flat_map(|pos| world.base().rivers(pos)).collect();
        SquareWater { stretches, lakes: LakeSamples::of(world.base(), [x, z]) }
    });
    let (mut stretches, mut samples) = (Vec::new(), Vec::new());
    for (square, water) in squares.into_iter().zip(waters) {
        stretches.extend(water.stretches);
        samples.extend(water.lakes.into_iter().map(|lake| (square, lake)));
    }
    let mut lakes = lakes::trace(world, &samples);
    let rivers = rivers::join(world, &stretches, &mut lakes);

    let holds = |point: Point| world.contains(point.chunk());
    let roads = Vec::from_iter(world.roads().filter(|road| road.line.iter().any(|point| holds(point.at))).cloned());
    let ranges = world.base().settings().drawing.ranges.iter();
    Ok(Atlas {
        extent: world.extent(),
        sites: world.sites().filter(|site| holds(site.at)).cloned().collect(),
        crossings: roads.iter().flat_map(|road| road.crossings.iter().cloned()).collect(),
        roads,
        ranges: ranges.filter(|range| range.points.iter().any(|point| holds(point.0))).cloned().collect(),
        rivers,
        lakes,
    })
}

fn distance(a: Point, b: Point) -> f32 {
    let [x, z] = a.relative_to(b);
    seamkit_contract::math::length(x, z)
}
