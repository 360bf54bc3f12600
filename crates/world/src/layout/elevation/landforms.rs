//! The height of each cell of a sheet in contract 2, in metres above the sea: the landform that its kit asks for.
//!
//! These are smooth shapes, which the base erodes. A floor rises very gently from the sea, so that all land can drain.
//! Hills and plains roll on that floor, and plateaus and ranges stand on them.

use seamkit_contract::math::{self, mix, ramp};
use seamkit_contract::{CHUNK_SIZE, Description, DrawnRange, Habitat, Landform, Noise, Seed};

use super::heights::{BEACH, HEADROOM, depth};
use super::sheet::{Cell, Sheet};
use crate::layout::Extent;

/// Hills are as high as their kit climbs in so many chunks.
const HILL_CHUNKS: f32 = 12.0;
/// The metres by which a plain rolls.
const PLAIN: f32 = 14.0;
/// A marsh lies at least so many metres above the lowest land that its kit suits.
const MARSH: f32 = 1.3;
/// The metres of a sea cliff, and of a plateau above its floor, if their kits suit such heights.
const CLIFF: f32 = 40.0;
const PLATEAU: f32 = 160.0;
/// A range's highest peak has so many metres for each chunk from its edge to its middle, up to the second number.
const RANGE: (f32, f32) = (44.0, 45.0);
/// The most metres that a filled hollow is deep, which is too few for a lake.
const DIP: f32 = 2.4;
/// The foothills round a drawn range are as high as a kit that climbs so many metres in a chunk.
const FOOTHILLS: f32 = 5.0;
/// No flank of a range climbs more metres in a chunk.
const STEEPEST: f32 = 72.0;

pub(super) fn of(sheet: &Sheet, seed: Seed) -> Vec<f32> {
    let shores = shores(sheet, seed.named("shore"));
    let mut heights = lowland(sheet, &shores, seed);
    raise_plateaus(sheet, &mut heights, seed.named("rim"));
    raise_ranges(sheet, &mut heights, seed.named("range"));
    let offshore = offshore(sheet, seed.named("shelf"));
    for (index, (height, cell)) in heights.iter_mut().zip(&sheet.cells).enumerate() {
        *height = match cell.kit.habitat {
            Habitat::Sea => -depth(*cell, offshore[index]),
            _ => shores[index].unwrap_or(*height),
        };
    }
    round_coast(sheet, &mut heights, seed.named("coast"));
    fill_hollows(sheet, &mut heights);
    heights
}

/// Marks each part of the map that has kits of ranges and a drawn range through it. That range is its only one.
pub(super) fn mark_drawn(sheet: &mut Sheet, ranges: &[DrawnRange]) {
    let crest = Vec::from_iter(
        ranges.iter().flat_map(|range| &range.points).filter_map(|it| sheet.extent.index_of(it.0.chunk())),
    );
    for region in sheet.regions(&|cell| is(cell, Landform::Range)) {
        if crest.iter().any(|index| region.contains(index)) {
            region.iter().for_each(|&index| sheet.cells[index].is_drawn = true);
        }
    }
}

/// Fills each closed hollow to a basin that drains. It would otherwise hold a lake that nobody drew.
fn fill_hollows(sheet: &Sheet, heights: &mut [f32]) {
    let inner = sheet.extent.shrunk(1);
    let start = |(index, &height): (usize, &f32)| {
        let is_outlet =
            height <= 0.0 || is(&sheet.cells[index], Landform::Marsh) || !inner.contains(sheet.extent.chunk_at(index));
        if is_outlet { math::max(height, 0.0) } else { f32::INFINITY }
    };
    let starts = heights.iter().enumerate().map(start).collect();
    let spills = sheet.lowered(starts, &|level, [_, to], _| math::max(level, heights[to]));
    for (height, spill) in heights.iter_mut().zip(spills).filter(|(height, _)| **height > 0.0) {
        // It keeps a little of its shape, which leads its rivers.
        let depth = spill - *height;
        *height = spill - math::min(depth, DIP * depth / (depth + 4.0 * DIP) + 0.1);
    }
}

/// About the chunks from each cell to the land, and at least 1. Its contours wind, and have no corners.
fn offshore(sheet: &Sheet, seed: Seed) -> Vec<f32> {
    let distances = sheet.distances(&|cell| cell.kit.habitat != Habitat::Sea);
    let smooth = sheet.spread(sheet.extent, 3, &|index| [distances[index].min(64.0), 1.0]);
    let banks = sheet.extent.noise(Noise::new(420.0).octaves(3), seed);
    let wound = |([sum, weight], bank): ([f32; 2], f32)| math::max(sum / weight * (0.8 + 0.35 * bank), 1.0);
    smooth.into_iter().zip(banks.iter().copied()).map(wound).collect()
}

/// The sea's edge would follow the steps of the chunks. So the heights beside it go by how much land lies round each
/// cell, which turns steps into slants. No land or sea kit changes sides.
fn round_coast(sheet: &Sheet, heights: &mut [f32], seed: Seed) {
    /// A cell with less than this share of its own side round it is an islet or a strait, and is left alone.
    const NARROW: f32 = 0.4;
    let around = sheet.spread(sheet.extent, 2, &|index| [f32::from(heights[index] > 0.0), 1.0]);
    let tops = sheet.spread(sheet.extent, 2, &|index| [math::max(heights[index], 0.0), 0.0]);
    let bays = sheet.extent.noise(Noise::new(260.0).octaves(2), seed);
    for (index, (height, cell)) in heights.iter_mut().zip(&sheet.cells).enumerate() {
        let ([land, all], side) = (around[index], if *height > 0.0 { 1.0 } else { -1.0 });
        let (share, own) = (land / all, 0.5 + side * (land / all - 0.5));
        if own == 1.0 || own < NARROW {
            continue;
        }
        if is_cliff(cell) {
            *height = mix(-10.0, tops[index][0] / land, ramp(share + 0.05 * bays[index], 0.3, 0.68));
        } else if cell.kit.habitat != Habitat::Shore && tops[index][0] < CLIFF / 2.0 * land {
            // A marsh is soon behind its bank, since no pool stands on a slope.
            let steepness = if is(cell, Landform::Marsh) { 20.0 } else { 10.0 };
            let beach = math::max(steepness * (own - 0.5) + side * 2.0 * bays[index], 0.3);
            // At sea the limit falls away, or its end would be a step in the shelf.
            let fall = if side < 0.0 { 30.0 * ramp(own, 0.75, 1.1) } else { 0.0 };
            *height = side * math::min(height.abs(), beach + fall);
        }
    }
}

pub(super) fn has_plateau(sheet: &Sheet) -> bool {
    sheet.cells.iter().any(|cell| is(cell, Landform::Plateau))
}

fn is(cell: &Cell, landform: Landform) -> bool {
    cell.kit.habitat == Habitat::Land && cell.kit.landform == landform && !cell.is_drawn
}

fn is_cliff(cell: &Cell) -> bool {
    cell.kit.habitat == Habitat::Shore && cell.kit.landform == Landform::Plateau
}

/// The most metres that a kit's land should have.
fn ceiling(kit: &Description) -> f32 {
    HEADROOM * kit.effective_biome().elevation.end()
}

/// The height of each cell of a shore kit, but for the tops of cliffs. The sea's edge winds through the block.
fn shores(sheet: &Sheet, seed: Seed) -> Vec<Option<f32>> {
    let [to_sea, to_land] = [Habitat::Sea, Habitat::Land].map(|it| sheet.distances(&|cell| cell.kit.habitat == it));
    let bays = sheet.extent.noise(Noise::new(420.0).octaves(3), seed);
    let shore = |(index, cell): (usize, &Cell)| {
        // Without a sea or a land, the shore is taken to be a few chunks wide.
        let or = |own: f32, other: f32| if own.is_finite() { own } else { math::max(6.0 - other.min(3.0), 1.0) };
        let (sea, land) = (or(to_sea[index], to_land[index]), or(to_land[index], to_sea[index]));
        let across = (sea - 0.5) / (sea + land - 1.0);
        let across = across + 1.6 * across * (1.0 - across) * bays[index] * ramp(sea + land, 2.0, 5.0);
        match cell.kit.habitat {
            Habitat::Shore if is_cliff(cell) => (across < 0.35).then_some(-6.0),
            Habitat::Shore => Some(mix(-4.0, 5.0, across)),
            _ => None,
        }
    };
    sheet.cells.iter().enumerate().map(shore).collect()
}

/// The land without its plateaus and ranges.
fn lowland(sheet: &Sheet, shores: &[Option<f32>], seed: Seed) -> Vec<f32> {
    let is_low = |index: usize| sheet.cells[index].kit.habitat == Habitat::Sea || shores[index].is_some();
    let cliff = |cell: &Cell| ceiling(cell.kit).clamp(8.0, CLIFF);
    // The least that the land can be, if it starts at the sea and at the other heights that are `given`.
    let climbed = |given: &dyn Fn(usize) -> f32, rate: fn(&Description) -> f32| {
        let start = |index: usize| match shores[index] {
            Some(_) if is_cliff(&sheet.cells[index]) => f32::INFINITY,
            _ if is_low(index) => BEACH,
            _ => given(index),
        };
        sheet.cheapest((0..shores.len()).map(start).collect(), |height, from, to, length| {
            let is_ashore = from.kit.habitat != Habitat::Sea;
            match to.kit.habitat == Habitat::Sea || (is_cliff(&to) && !is_ashore) {
                true => f32::INFINITY,
                false => height + rate(to.kit) * if is_ashore { length } else { length / 2.0 },
            }
        })
    };
    let [swell, hills] = [(2600.0, 2), (1100.0, 3)]
        .map(|(size, octaves)| sheet.extent.noise(Noise::new(size).octaves(octaves).gain(0.45).warp(200.0), seed));
    let has_outlet = sheet.cells.iter().any(|cell| cell.kit.habitat != Habitat::Land);
    let outlet = |index: usize| match &sheet.cells[index] {
        cell if is_cliff(cell) => cliff(cell),
        _ if has_outlet => f32::INFINITY,
        _ => 12.0 + 6.0 * swell[index],
    };
    let floors = climbed(&outlet, |kit| match kit.landform {
        Landform::Marsh => 0.04,
        Landform::Plain => 0.25,
        _ => 0.5,
    });
    // A cliff is the end of high land, and so lifts what lies behind it.
    let to_cliff = sheet.distances(&is_cliff);
    let highest_cliff = sheet.cells.iter().filter(|cell| is_cliff(cell)).map(cliff).fold(0.0, math::max);
    let wanted = |index: usize| {
        let (cell, kit) = (&sheet.cells[index], sheet.cells[index].kit);
        let least = if kit.landform == Landform::Hills { kit.effective_biome().elevation.start() + BEACH } else { 0.0 };
        let floor = floors[index].max(least).max(highest_cliff * ramp(to_cliff[index].min(24.0), 24.0, 4.0));
        // Valleys run where the noise is 0.
        let rolling = math::min(0.1 + 1.5 * hills[index].abs(), 1.2) * (0.75 + 0.25 * swell[index]);
        match kit.landform {
            _ if is_cliff(cell) => cliff(cell) * (1.0 + 0.25 * hills[index]),
            Landform::Marsh => floors[index] + math::max(kit.effective_biome().elevation.start() + MARSH - BEACH, 0.0),
            Landform::Plateau => floors[index],
            Landform::Plain => floor + PLAIN * rolling,
            _ => {
                floor
                    + rolling
                        * math::clamp(
                            ceiling(kit) - floor,
                            0.0,
                            HILL_CHUNKS * if cell.is_drawn { FOOTHILLS } else { kit.climb },
                        )
            }
        }
    };
    let heights = climbed(&wanted, |kit| match kit.landform {
        Landform::Plain => kit.climb.min(2.5),
        Landform::Marsh => 5.0,
        Landform::Plateau => 6.0,
        _ => kit.climb,
    });
    // Climbing leaves facets, which this rounds off.
    let land = sheet.spread(sheet.extent, 1, &|index| if is_low(index) { [0.0; 2] } else { [heights[index], 1.0] });
    let rounded = |(index, [sum, weight]): (usize, [f32; 2])| match is_low(index) {
        true => 0.0,
        false if is(&sheet.cells[index], Landform::Marsh) => heights[index],
        false => sum / weight,
    };
    land.into_iter().enumerate().map(rounded).collect()
}

/// Each plateau has one level, which carries on under the near side of a range. Its rim has bays and spurs.
fn raise_plateaus(sheet: &Sheet, heights: &mut [f32], seed: Seed) {
    /// Levels are passed on as depths under this, since a path can only lower a value.
    const SKY: f32 = 8192.0;
    let inside = sheet.distances(&|cell| !is(cell, Landform::Plateau) && !is(cell, Landform::Range));
    let (mut depths, mut rooms) = (vec![f32::INFINITY; heights.len()], vec![f32::INFINITY; heights.len()]);
    for region in sheet.regions(&|cell| is(cell, Landform::Plateau)) {
        let most = |of: &dyn Fn(usize) -> f32| region.iter().map(|&index| of(index)).fold(0.0, math::max);
        let (floor, room) = (most(&|index| heights[index]), most(&|index| inside[index]));
        let rise = (most(&|index| ceiling(sheet.cells[index].kit)) - floor).clamp(20.0, PLATEAU).min(40.0 * room);
        region.iter().for_each(|&index| (depths[index], rooms[index]) = (math::max(SKY - floor - rise, 0.0), room));
    }
    let under_ranges = |depth: f32, _: Cell, to: Cell, length: f32| match is(&to, Landform::Range) {
        true => depth + 8.0 * length,
        false => f32::INFINITY,
    };
    let (depths, bays) = (sheet.cheapest(depths, under_ranges), sheet.extent.noise(Noise::new(520.0).octaves(3), seed));
    for (index, height) in heights.iter_mut().enumerate().filter(|(index, _)| depths[*index].is_finite()) {
        let setback = math::min(0.3 * (rooms[index] - 1.0), 4.0) * (0.5 + 0.5 * bays[index]);
        let rim = ramp(inside[index].min(16.0) - setback, -0.2, math::min(rooms[index], 2.2));
        *height = mix(*height, math::max(SKY - depths[index], *height), rim);
    }
}

/// A range is highest where its block is widest, and crests of noise give it peaks, spurs and passes.
fn raise_ranges(sheet: &Sheet, heights: &mut [f32], seed: Seed) {
    let inside = sheet.distances(&|cell| !is(cell, Landform::Range));
    let mut rises = vec![0.0; heights.len()];
    for region in sheet.regions(&|cell| is(cell, Landform::Range)) {
        let room = region.iter().map(|&index| inside[index]).fold(0.0, math::max).min(RANGE.1);
        let chunks = region.iter().map(|&index| Extent::new(sheet.extent.chunk_at(index), [1, 1]));
        let bounds = chunks.reduce(Extent::union).expect("a region has a cell");
        // The share of the ground round a cell that is range. Unlike the distance to the edge, it has no corners.
        let shares = sheet.spread(bounds, (1.3 * room) as u32, &|index| [f32::from(inside[index] > 0.0), 1.0]);
        let size = (1.1 * room * CHUNK_SIZE as f32).clamp(300.0, 2400.0);
        let crests = bounds.noise(Noise::new(0.85 * size).octaves(3).gain(0.4).warp(0.25 * size).ridged(), seed);
        let lobes = bounds.noise(Noise::new(0.8 * size).octaves(2), seed.nth(1));
        let shape = |&index: &usize| {
            let at = bounds.index_of(sheet.extent.chunk_at(index)).expect("the bounds hold the region");
            // It levels off well before the middle, which leaves room for several peaks.
            let bulk = ramp(shares[at][0] / shares[at][1] + 0.12 * lobes[at], 0.36, 1.05);
            (bulk + 0.02) * (0.6 + 0.4 * crests[at])
        };
        let shapes = Vec::from_iter(region.iter().map(shape));
        let highest = shapes.iter().copied().fold(0.0, math::max);
        for (&index, shape) in region.iter().zip(shapes) {
            let peak = math::clamp(ceiling(sheet.cells[index].kit) - heights[index], 0.0, RANGE.0 * room);
            rises[index] = peak * shape / highest;
        }
    }
    let rises = sheet.cheapest(rises, |rise, _, _, length| rise + STEEPEST * length);
    heights.iter_mut().zip(rises).for_each(|(height, rise)| *height += rise);
}
