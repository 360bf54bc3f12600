//! Tiles and chunks cover a view once, with the very same vertices on their borders.

use seamkit_contract::{ChunkPos, Lod};
use seamkit_world::{FarPlace, FarSelection, FarSettings, FarTile, Mesh, Shading, World};

use super::{LAND, Weld, height_at, world};

fn weld(world: &World, selection: &FarSelection, settings: &FarSettings) -> Weld {
    let chunks = Vec::from_iter(selection.chunks.iter().map(|&pos| world.chunk(pos).unwrap()));
    let tiles = Vec::from_iter(selection.tiles.iter().map(|&it| FarTile::build(world, it, settings).unwrap()));
    let mut weld = Weld::default();
    for (chunk, lod) in chunks.iter().zip(Lod::ALL.into_iter().cycle()) {
        weld.add_chunk(chunk.pos, &Mesh::lod(chunk, lod, Shading::Smooth));
    }
    for tile in &tiles {
        let near = selection.neighbours(tile.place);
        let (its_tiles, its_chunks) = (
            tiles.iter().filter(|it| near.tiles.contains(&it.place)),
            chunks.iter().filter(|it| near.chunks.contains(&it.pos)),
        );
        weld.add_tile(tile.place, &tile.mesh(its_tiles, its_chunks));
    }
    weld
}

#[test]
fn a_view_is_covered_once_with_no_crack_even_at_the_end_of_the_world() {
    let (world, settings) = (world(LAND), FarSettings::new(1500.0).with_screen_error(0.03));
    for eye in [[-3.0, 0.0, 70.0], [1e7, 0.0, -9_999_900.0]] {
        let selection = FarSelection::new(&world, eye, &settings).unwrap();
        assert!((0..=4).all(|level| selection.tiles.iter().any(|it| it.level() == level)));
        weld(&world, &selection, &settings).assert_whole(eye, settings.view_distance);
    }
}

#[test]
fn any_chunks_of_any_pitch_are_joined_from_any_viewpoint() {
    let world = world(
        "block = [{ kit = 'forest', at = [0, 0], size = [3, 1], pitch = 4 }, { kit = 'desert', at = [0, 1], pitch = 1 },
                  { kit = 'reef', at = [3, 1], pitch = 2 }, { kit = 'moon', at = [-6, 2], pitch = 4 }]",
    );
    let (settings, eye) = (FarSettings::new(1200.0).with_screen_error(0.05), [600.0, 0.0, -300.0]);
    let selection = FarSelection::with_chunks(world.chunks(), eye, &settings).unwrap();
    assert!(selection.chunks.iter().copied().eq(world.chunks()));
    weld(&world, &selection, &settings).assert_whole(eye, settings.view_distance);
}

#[test]
fn a_tile_that_has_morphed_lies_on_the_one_that_takes_over() {
    let (world, settings) = (world(LAND), FarSettings::new(0.0));
    for level in 1..=4 {
        let place = FarPlace::holding(ChunkPos::new(24, -40), level);
        let [fine, coarse] = [place, place.parent()].map(|it| FarTile::build(&world, it, &settings).unwrap());
        let ([own, theirs], [dx, dz]) = (
            [&fine, &coarse].map(|it| it.mesh([], [])),
            place.corner().origin().relative_to(coarse.place.corner().origin()),
        );
        let (mut moved, mut gaps) = (0.0, Vec::new());
        for (&[x, y, z], morph) in own.ground.positions.iter().zip(&own.morphs).step_by(5) {
            let wanted = height_at(&theirs.ground, [x + dx, z + dz], &|at| theirs.ground.positions[at][1]);
            assert_eq!(morph.apply(y, 0.74 * morph.distance), y);
            moved += (y - wanted).abs();
            gaps.push((morph.apply(y, morph.distance) - wanted).abs());
        }
        let allowed = settings.screen_error as f32 * fine.morph_distance;
        assert!(gaps.iter().all(|&gap| gap <= allowed) && gaps.iter().sum::<f32>() < 0.25 * moved, "{level}: {gaps:?}");

        let [near, far] = [fine.texel([40.0; 2], fine.morph_distance), coarse.texel([40.0 + dx, 40.0 + dz], 0.0)];
        assert!((0..3).all(|n| (near.colour[n] - far.colour[n]).abs() < 0.01), "{near:?} and {far:?}");
    }
}

#[test]
fn bad_settings_are_refused_and_no_viewpoint_panics() {
    let (world, settings) = (world(LAND), FarSettings::new(30_000.0));
    let error = FarSelection::new(&world, [0.0; 3], &settings.with_screen_error(0.0)).unwrap_err();
    assert_eq!(error.to_string(), "the far view's `screen_error` is 0, and must be from 0.001 to 0.05");
    assert!(FarSelection::new(&world, [0.0; 3], &FarSettings::new(f64::NAN)).is_err());
    for x in [f64::NAN, f64::INFINITY, f64::MAX, -2e7] {
        assert_eq!(FarSelection::new(&world, [x, 0.0, 0.0], &settings).unwrap(), FarSelection::default());
    }
}
