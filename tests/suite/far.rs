//! Tiles from afar, held to the chunks that they stand for.

use std::sync::Arc;

use seamkit::far::FarPlace;
use seamkit::{Base, BaseSettings, Candidate, ChunkPos, Contract, Extent, Pitch, World, kits, suitable_place};
use seamkit_world::{FarGround, FarLook};

const SIDE: usize = FarPlace::CELLS + 3;

fn base() -> Arc<Base> {
    let mut settings = BaseSettings::new(1);
    (settings.contract, settings.land.scale) = (Contract::Two, 0.25);
    Base::new(settings).unwrap().into()
}

fn tile(world: &World, corner: ChunkPos, pitch: u32) -> FarGround {
    let look = FarLook { woods: 0.0, has_canopy: false, has_roads: false, outside: None };
    FarGround::build(world, FarPlace::holding(corner, pitch.ilog2() as u8), look).unwrap()
}

#[test]
fn every_kit_has_about_its_own_height_and_colour_from_afar() {
    let base = base();
    for kit in kits::bundled().iter() {
        let candidates = vec![Candidate::new(kit.clone())];
        let world = World::from_candidates(base.clone(), Extent::ENDLESS, candidates, Pitch::Four).unwrap();
        let corner = suitable_place(&base, kit.description(), 2).unwrap();
        let (mut apart, mut tints) = (0.0, [0.0_f32; 3]);
        for [x, z] in [[0, 0], [1, 0], [0, 1], [1, 1]] {
            let chunk = world.chunk(corner.offset(x, z)).unwrap();
            let far = tile(&world, chunk.pos, 8);
            let [x, z] = [chunk.pos.x, chunk.pos.z].map(|index| index.rem_euclid(8) as usize);
            for (i, j) in (0..64).map(|n| (n % 8, n / 8)) {
                let (near, at) = (2 * (j * chunk.side() + i), (8 * z + j + 1) * SIDE + 8 * x + i + 1);
                apart += (far.heights[at] - chunk.heights[near].to_num::<f32>()).abs() / 256.0;
                for (channel, tint) in tints.iter_mut().enumerate() {
                    let [far, near] =
                        [far.colours[at], chunk.colours[near]].map(|it| f32::from(it.channels()[channel]));
                    *tint += (far - near) / 256.0;
                }
            }
        }
        assert!(apart < 5.0 && tints.iter().all(|tint| tint.abs() < 25.0), "{}: {apart} m, {tints:?}", kit.name());
        // No kit may fail on samples that are wider than a chunk.
        assert!(tile(&world, ChunkPos::new(0, 0), 128).heights.iter().all(|height| height.is_finite()));
    }
}

#[test]
fn tiles_meet_within_a_fiftieth_of_a_cell() {
    let candidates =
        ["seabed", "grassland", "forest", "alpine"].map(|name| Candidate::new(kits::bundled().get(name).unwrap()));
    let world = World::from_candidates(base(), Extent::ENDLESS, candidates.into(), Pitch::Four).unwrap();
    let [west, east] = [-32, 0].map(|x| tile(&world, ChunkPos::new(x, 0), 32));
    for row in (0..SIDE).map(|j| j * SIDE) {
        assert!((west.heights[row + SIDE - 2] - east.heights[row + 1]).abs() < 32.0 / 50.0, "row {}", row / SIDE);
    }
}

#[test]
fn a_block_that_is_small_for_its_transition_shows_from_afar() {
    let text = "contract = 2\npitch = 4\nrivers = 0\nelevation = { heights = [[30]] }
        auto = { at = [0, 0], size = 7, kits = ['grassland'] }\nzone = [{ kit = 'desert', at = [224, 224], radius = 100 }]";
    let world = World::from_toml(text, "w.toml", &kits::bundled()).unwrap();
    let chunk = world.chunk(ChunkPos::new(3, 3)).unwrap();
    let (far, near) =
        (tile(&world, ChunkPos::new(0, 0), 8).colours[29 * SIDE + 29], chunk.colours[8 * chunk.side() + 8]);
    assert!((0..3).all(|n| far.channels()[n].abs_diff(near.channels()[n]) < 16), "{far} and {near}");
}
