//! The height of each cell of a sheet in contract 1, in metres above the sea.

use seamkit_contract::{Description, Habitat, Noise, Seed, math};

use super::sheet::{Cell, Sheet};

/// Where the land starts to climb from.
pub(super) const BEACH: f32 = 2.5;
/// The height of a [`Habitat::Shore`] kit, if its elevations allow.
const STRAND: f32 = 1.0;
/// The share of its elevations that a land kit may climb. The rest is left for the ridges that the base adds.
pub(super) const HEADROOM: f32 = 0.8;
/// The greatest depth of a cell beside land, and what each further chunk may add.
const SHELF: (f32, f32) = (8.0, 16.0);
/// The metres that the sea floor falls with each chunk outside the world, and the most in all.
const FALL: (f32, f32) = (8.0, 32.0);
/// The hills of a world with no shore to climb from.
const HILLS: Noise = Noise::new(420.0);

pub(super) fn of(sheet: &Sheet, seed: Seed) -> Vec<f32> {
    let (land, offshore) = (land_heights(sheet, seed), sheet.distances(&|cell| cell.kit.habitat != Habitat::Sea));
    let height = |(index, cell): (usize, &Cell)| match cell.kit.habitat {
        Habitat::Land => land[index],
        Habitat::Sea => -depth(*cell, offshore[index]),
        _ => STRAND.clamp(*cell.kit.elevation.start(), *cell.kit.elevation.end()),
    };
    sheet.cells.iter().enumerate().map(height).collect()
}

/// Climbs from the shore along the cheapest path.
fn land_heights(sheet: &Sheet, seed: Seed) -> Vec<f32> {
    let is_land = |cell: &Cell| cell.kit.habitat == Habitat::Land;
    let starts = if sheet.cells.iter().all(is_land) {
        sheet
            .extent
            .chunks()
            .zip(&sheet.cells)
            .map(|(pos, cell)| {
                let chunks = 3.0 + 2.5 * HILLS.at(seed.named("hills"), pos.centre());
                climbed(cell.kit, 4.0 * BEACH, chunks.max(0.0) * cell.kit.climb)
            })
            .collect()
    } else {
        sheet.cells.iter().map(|cell| if is_land(cell) { f32::INFINITY } else { BEACH }).collect()
    };
    sheet.cheapest(starts, |height, from, to, length| {
        let climb = if is_land(&from) { from.kit.climb + to.kit.climb } else { to.kit.climb } / 2.0;
        if is_land(&to) { climbed(to.kit, height, climb * length) } else { f32::INFINITY }
    })
}

/// `height` after a rise, which is eased so that the result lies within the kit's elevations.
fn climbed(kit: &Description, height: f32, rise: f32) -> f32 {
    let within = |share| math::mix(*kit.elevation.start(), *kit.elevation.end(), share).max(BEACH);
    let (floor, ceiling) = ((within(0.0) + BEACH).min(within(HEADROOM / 2.0)), within(HEADROOM));
    let room = ceiling - height;
    if room > 0.0 { (height + rise * room / (room + rise)).max(floor) } else { ceiling }
}

/// A sea kit keeps to the shallower part of its depths, where it can be seen from above.
pub(super) fn depth(cell: Cell, offshore: f32) -> f32 {
    let share = math::mix(0.16, 0.3, math::ramp(offshore.min(8.0), 1.0, 4.0));
    let suited = -math::mix(*cell.kit.elevation.end(), *cell.kit.elevation.start(), share);
    let fall = (FALL.0 * cell.beyond.saturating_sub(1) as f32).min(FALL.1);
    (suited.max(BEACH) + fall).min(SHELF.0 + SHELF.1 * (offshore - 1.0))
}
