//! Where to put a block that stands alone.

mod biome;

use std::collections::HashMap;
use std::ops::RangeInclusive;

use seamkit_contract::{Base, BaseSettings, ChunkPos, Contract, Description, Habitat, Height, Pitch, sort};

use crate::layout::Extent;

/// [`suitable_place`] looks this many chunks from the origin in contract 1: 6 km, or about two of the base's continents.
pub const SEARCH_RADIUS: u32 = 96;

/// The lowest chunk of the square of `size` chunks a side that is nearest to the origin and whose whole base lies at
/// the elevations that the kit suits. There is none if no such square has its middle within 96 chunks.
///
/// In contract 2 it is the square that best suits the kit's biome and landform, of those near the origin. The search goes
/// out to 16 km only if none nearer suits well. There is none if no square lies on the kit's side of the shore.
pub fn suitable_place(base: &Base, kit: &Description, size: u32) -> Option<ChunkPos> {
    suitable_places(base, kit, size).next()
}

/// Every place that [`suitable_place`] would accept, in the order of its choice.
pub fn suitable_places(base: &Base, kit: &Description, size: u32) -> impl Iterator<Item = ChunkPos> {
    let suits =
        |range: RangeInclusive<f32>| kit.elevation.contains(range.start()) && kit.elevation.contains(range.end());
    let mut verdicts = HashMap::new();
    // One point turns most chunks down, and the coarsest vertices, which are among the finest, nearly all the rest.
    let mut chunk_suits = move |pos: ChunkPos| {
        *verdicts.entry(pos).or_insert_with(|| {
            kit.elevation.contains(&above_sea(base, base.height_at(pos.centre())))
                && [Pitch::Four, Pitch::Half].into_iter().all(|pitch| suits(of_chunk(base, pos, pitch)))
        })
    };
    let by_biome = base.contract() > Contract::One;
    let places = || if by_biome { biome::places(base, kit, size) } else { nearest_first(size as i32) };
    let places = (1..=2 * SEARCH_RADIUS).contains(&size).then(places).into_iter().flatten();
    places.filter(move |&at| by_biome || Extent::new(at, [size; 2]).chunks().all(&mut chunk_suits))
}

/// The metres above the sea that a kit suits. In contract 2 they are its biome's, on its own side of the sea's surface.
pub(crate) fn suited_elevations(kit: &Description, base: &BaseSettings) -> RangeInclusive<f32> {
    let (low, high) = super::biomes::own_elevations(kit, base).into_inner();
    match kit.habitat {
        _ if base.contract == Contract::One => kit.elevation.clone(),
        Habitat::Land if high > 0.0 => low.max(0.0)..=high,
        Habitat::Sea if low < 0.0 => low..=high.min(0.0),
        _ => low..=high,
    }
}

/// The lowest and highest metres of the base above the sea (above 0 in a dry world) under a rectangle of chunks.
///
/// # Panics
/// If a chunk is not [in range](ChunkPos::in_range).
pub fn elevation_under(base: &Base, extent: Extent) -> RangeInclusive<f32> {
    span(extent.chunks().flat_map(|pos| <[f32; 2]>::from(of_chunk(base, pos, Pitch::Half).into_inner())))
}

/// The lowest chunks of the squares to try, spiralling outwards.
fn nearest_first(size: i32) -> Vec<ChunkPos> {
    let radius = SEARCH_RADIUS as i32;
    // The square of the distance to the middle, in half chunks. Ties go to the positive side.
    let distance = |at: &ChunkPos| (2 * at.x + size).pow(2) + (2 * at.z + size).pow(2);
    let first = -radius - size / 2;
    let around = Extent::new(ChunkPos::new(first, first), [2 * SEARCH_RADIUS + 1; 2]);
    let mut places: Vec<ChunkPos> = around.chunks().filter(|at| distance(at) <= (2 * radius).pow(2)).collect();
    sort::by_key(&mut places, |at| (distance(at), -at.z, -at.x));
    places
}

fn of_chunk(base: &Base, pos: ChunkPos, pitch: Pitch) -> RangeInclusive<f32> {
    span(base.heights(pos, pitch).into_iter().map(|height| above_sea(base, height)))
}

fn span(values: impl Iterator<Item = f32>) -> RangeInclusive<f32> {
    values.fold(f32::INFINITY..=f32::NEG_INFINITY, |span, value| span.start().min(value)..=span.end().max(value))
}

fn above_sea(base: &Base, height: Height) -> f32 {
    (height - base.sea_level().unwrap_or_default()).to_bits() as f32 / 65536.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_place_suits_and_no_nearer_one_does() {
        let mut settings = BaseSettings::new(7);
        settings.sea_level = Some(5.0);
        let base = Base::new(settings).unwrap();
        for (elevation, size) in [(-24.0..=-4.0, 2), (3.0..=160.0, 3)] {
            let kit = Description::new("kit", "").shore(elevation.clone());
            let suits = |at| {
                let heights = Extent::new(at, [size; 2]).chunks().flat_map(|pos| base.heights(pos, Pitch::Half));
                heights.map(|height| height.to_num::<f32>() - 5.0).all(|metres| elevation.contains(&metres))
            };
            let place = suitable_place(&base, &kit, size).unwrap();
            assert_eq!(nearest_first(size as i32).into_iter().find(|&at| suits(at)), Some(place));
            let under = elevation_under(&base, Extent::new(place, [size; 2]));
            assert!(elevation.contains(under.start()) && elevation.contains(under.end()));
        }
    }

    #[test]
    fn the_search_gives_up_where_nothing_suits() {
        let summits = Description::new("kit", "").land(8000.0..=9000.0);
        assert_eq!(suitable_place(&Base::from_seed(1), &summits, 1), None);
    }

    #[test]
    fn the_search_starts_at_the_origin() {
        let anywhere = Description::new("kit", "").shore(-9000.0..=9000.0);
        let place = |size| suitable_place(&Base::from_seed(1), &anywhere, size);
        assert_eq!([place(0), place(1), place(4)], [None, Some(ChunkPos::new(0, 0)), Some(ChunkPos::new(-2, -2))]);
    }
}
