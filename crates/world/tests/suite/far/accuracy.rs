//! Tiles, held to the chunks that they stand for.

use std::collections::BTreeMap;

use seamkit_contract::{Brush, ChunkPos, Edit, Point, Seed};
use seamkit_world::{FarPlace, FarSettings, FarTile, World};

use super::{LAND, height_at, world};

/// At some random vertices of chunks: the metres by which the tile misses each, in order, and the mean difference of
/// each channel of their colours.
fn misses(world: &World, place: FarPlace, chunks: u64) -> (Vec<f32>, [f32; 3]) {
    let tile = FarTile::build(world, place, &FarSettings::new(0.0).with_tree_distance(8000.0)).unwrap();
    let (mesh, extent, mut misses, mut tints) = (tile.mesh([], []).ground, place.extent(), Vec::new(), [0.0; 3]);
    for seed in (0..chunks).map(|n| Seed::new(n).nth(place.level().into())) {
        let [dx, dz] = [0, 1].map(|n| (seed.nth(n).unit() * extent.size[0] as f32) as i32);
        let chunk = world.chunk(extent.at.offset(dx, dz)).unwrap();
        for index in (2..12).map(|n| (seed.nth(n).unit() * (chunk.side() * chunk.side()) as f32) as usize) {
            let at = chunk.point(index).relative_to(extent.at.origin());
            misses
                .push((height_at(&mesh, at, &|at| mesh.positions[at][1]) - chunk.heights[index].to_num::<f32>()).abs());
            let (far, near) = (tile.texel(at, 0.0).colour, chunk.colours[index].linear());
            (0..3).for_each(|n| tints[n] += (far[n] - near[n]) / (10 * chunks) as f32);
        }
    }
    misses.sort_by(f32::total_cmp);
    (misses, tints)
}

#[test]
fn the_ground_is_within_the_screen_error_of_the_chunks() {
    let old = "pitch = 4\nseed = 3\nauto = { size = 'endless', kits = ['reef', 'farm', 'forest', 'desert'] }";
    // Well beyond a given grid, tiles read its edge's heights and solve no erosion.
    let given = "contract = 2\npitch = 4\nelevation = { heights = [[20, 60], [40, 30]], spacing = 400 }
        auto = { size = 'endless', kits = ['grassland', 'forest', 'desert'] }";
    let (zero, beyond) = (ChunkPos::new(0, 0), ChunkPos::new(96, 2));
    for (text, pos) in [(LAND, ChunkPos::new(24, -40)), (LAND, zero), (old, zero), (given, beyond)] {
        let world = world(text);
        for level in [1, 3, 5] {
            let place = FarPlace::holding(pos, level);
            let (misses, tints) = misses(&world, place, 6 * u64::from(level));
            // What the screen error is at the nearest that a tile is drawn, or half of a cell of the finest.
            let allowed = (place.size() as f32 / 64.0).max(4.0);
            let [median, most, worst] = [50, 95, 100].map(|share| misses[(misses.len() - 1) * share / 100] / allowed);
            assert!(median < 0.3 && most < 1.0 && worst < 2.0, "{place}: {median}, {most} and {worst} of {allowed} m");
            assert!(level > 3 || tints.iter().all(|tint| tint.abs() < 0.03), "{place}: {tints:?}");
        }
    }
}

#[test]
fn most_trees_are_the_chunks_own_and_a_canopy_takes_their_place() {
    let world =
        world("pitch = 4\nrivers = 0\nelevation = { heights = [[30]] }\nauto = { size = 8, kits = ['forest'] }");
    let (place, settings) = (FarPlace::holding(world.extent().at.offset(4, 4), 1), FarSettings::new(0.0));
    let (tile, mut real) = (FarTile::build(&world, place, &settings).unwrap(), BTreeMap::new());
    for chunk in place.extent().chunks().map(|pos| world.chunk(pos).unwrap()) {
        let [dx, dz] = chunk.pos.origin().relative_to(place.corner().origin());
        let trees = chunk.scatter.iter().filter(|it| it.layer.draw_distance >= 600.0).flat_map(|it| &it.instances);
        real.extend(trees.map(|it| (it.id, ([it.position[0] + dx, it.position[2] + dz], it.scale, it.tint))));
    }
    let listed = Vec::from_iter(tile.scatter.iter().flat_map(|it| &it.instances));
    let same =
        listed.iter().filter(|it| real.get(&it.id) == Some(&([it.position[0], it.position[2]], it.scale, it.tint)));
    let (same, most) = (same.count(), real.len().max(listed.len()));
    assert!(most > 100 && 100 * same > 85 * most, "{same} of {} and {}", real.len(), listed.len());

    let wooded = FarTile::build(&world, place, &settings.with_tree_distance(0.0)).unwrap();
    let middle = |tile: &FarTile| {
        let mesh = tile.mesh([], []).ground;
        (1..8).map(|n| height_at(&mesh, [16.0 * n as f32; 2], &|at| mesh.positions[at][1])).sum::<f32>() / 7.0
    };
    assert!(wooded.scatter.is_empty() && middle(&wooded) > middle(&tile) + 0.3);
}

#[test]
fn the_water_of_both_contracts_shows_where_the_chunks_have_it() {
    for text in [LAND, "pitch = 4\nsea_level = 'none'\nauto = { size = 'endless', kits = ['forest'] }"] {
        let (world, mut counts) = (world(text), [[0; 2]; 2]);
        for place in FarPlace::holding(ChunkPos::new(0, -32), 5).children().flat_map(FarPlace::children) {
            let tile = FarTile::build(&world, place, &FarSettings::new(0.0)).unwrap();
            let mesh = tile.mesh([], []);
            let water = mesh.water.iter().flat_map(|it| it.positions.iter().zip(&mesh.depths));
            for (&[x, level, z], _) in water.filter(|(_, depth)| **depth > 0.5) {
                let at = place.corner().origin().offset(x, z);
                let is_sea =
                    world.base().settings().sea_level == Some(level) && world.base().height_at(at) < level + 1.0;
                counts[0][usize::from(is_sea || world.base().water_distance_at(at) < 2.0)] += 1;
            }
            for (n, _) in tile.image.water.iter().enumerate().filter(|(_, share)| **share > 200) {
                let at = place.corner().origin().offset((n % 65 * 8) as f32, (n / 65 * 8) as f32);
                counts[1][usize::from(world.base().water_distance_at(at) < 4.0)] += 1;
            }
        }
        assert!(counts.iter().all(|[wrong, right]| *right > 20 && 20 * wrong < *right), "{counts:?}");
    }
}

#[test]
fn edits_and_roads_show_and_the_land_goes_on_beyond_the_edge() {
    let text =
        "pitch = 4\nrivers = 0\nelevation = { heights = [[30]] }\nblock = [{ kit = 'desert', at = [0, 0], size = 4 }]
        edit = [{ kind = 'road', points = [[10, 200], [250, 200]], width = 8, colour = '#ff0000' }]";
    let (mut world, place) = (world(text), FarPlace::holding(ChunkPos::new(0, 0), 3));
    let build = |world: &World| FarTile::build(world, place, &FarSettings::new(0.0)).unwrap();
    let before = build(&world);
    let [road, inside, outside] =
        [[128.0, 200.0], [128.0, 100.0], [400.0, 400.0]].map(|at| before.texel(at, 0.0).colour);
    assert!(road[0] > 0.8 && road[1] < 0.1, "{road:?}");
    assert!([inside, outside].iter().all(|[r, g, b]| r > g && g > b), "{inside:?} and {outside:?} are not both sand");
    world.add_edit(Edit::Raise { brush: Brush::circle(Point::new(128.0, 96.0), 60.0), height: 200.0 }).unwrap();
    assert!(build(&world).span[1] > before.span[1] + 150.0);
}
