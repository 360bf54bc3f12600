//! No breach in the bank of a river or a lake.

use seamkit_contract::{Base, Chunk};

use crate::finding::{Flaw, height_reading};

/// Metres from a river or a lake that count as its bank. A kit's own pools lie further off.
const BANK: f32 = 8.0;

pub(crate) fn inspect(chunk: &Chunk, base: &Base) -> Option<Flaw> {
    // No kit moves the extra vertices of a stitched side, so only the grid is searched.
    let (side, count, sea) = (chunk.side(), chunk.side() * chunk.side(), base.sea_level());
    // On a bank the water's level is held down to the ground, so the two are equal where the bank is too low.
    let sags = |&index: &usize| {
        let ground = chunk.heights[index];
        chunk.water[index] == ground
            && ground < chunk.base[index]
            && Some(ground) > sea
            && base.water_distance_at(chunk.point(index)) < BANK
    };
    let (bank, wet) = (0..count).filter(sags).find_map(|bank| {
        let beside = [bank.wrapping_sub(side), bank.wrapping_sub(1), bank + 1, bank + side];
        let mut beside = beside.into_iter().filter(|&near| near < count && (near % side).abs_diff(bank % side) <= 1);
        Some((bank, beside.find(|&near| chunk.is_wet(near) && chunk.water[near] > chunk.heights[bank])?))
    })?;
    let values = [height_reading("the bank", chunk.heights[bank]), height_reading("the water", chunk.water[wet])];
    Some(Flaw::new(format!("`{}` breaches the bank of a river or a lake", chunk.kit()), chunk.point(bank), values))
}
