//! No ground over a river or a lake.

use seamkit_contract::{Base, Chunk};

use crate::finding::{Flaw, height_reading};

pub(crate) fn inspect(chunk: &Chunk, base: &Base) -> Option<Flaw> {
    let dried = |&index: &usize| chunk.water[index] > chunk.base[index] && !chunk.is_wet(index);
    let inland = |&index: &usize| {
        Some(chunk.water[index]) > base.sea_level() && base.water_distance_at(chunk.point(index)) < 0.0
    };
    let index = (0..chunk.heights.len()).filter(dried).find(inland)?;
    let values = [height_reading("the ground", chunk.heights[index]), height_reading("the water", chunk.water[index])];
    Some(Flaw::new(format!("`{}` buries a river or a lake", chunk.kit()), chunk.point(index), values))
}
