//! What each edit does to the ground, and what none may do.

mod brushes;
mod file;
mod limit;
pub(crate) mod roads;
mod routes;

use proptest::prelude::*;
use seamkit_contract::{
    Base, BaseSettings, Brush, Chunk, ChunkPos, Edit, Height, Pitch, Point, Road, Stamp, Surface, Waypoint,
};
use seamkit_world::{Extent, Placement, World};

use crate::promises::build;
use crate::strategies::{config, edited_quartet};

/// Dry forest over the four chunks round the origin, as so many blocks a side.
fn forest(blocks: u32) -> World {
    let mut settings = BaseSettings::new(3);
    (settings.sea_level, settings.rivers.amount) = (None, 0.0);
    let block = |at| {
        Placement::new(seamkit_kits::bundled().get("forest").unwrap(), Extent::new(at, [2 / blocks; 2]), Pitch::One)
    };
    let blocks = Extent::new(ChunkPos::new(-1, -1), [blocks; 2]).chunks().map(block).collect();
    World::from_blocks(Base::new(settings).unwrap(), blocks).unwrap()
}

fn with(mut world: World, edit: Edit) -> Vec<Chunk> {
    world.add_edit(edit).unwrap();
    build(&world)
}

/// The chunk and the index of the vertex at whole metres.
fn vertex(chunks: &[Chunk], x: i32, z: i32) -> (&Chunk, usize) {
    let chunk = chunks.iter().find(|chunk| chunk.pos == Point::new(x.into(), z.into()).chunk()).unwrap();
    (chunk, (z.rem_euclid(64) * 65 + x.rem_euclid(64)) as usize)
}

fn height(chunks: &[Chunk], x: i32, z: i32) -> Height {
    let (chunk, index) = vertex(chunks, x, z);
    chunk.heights[index]
}

#[test]
fn an_edit_has_its_full_strength_on_a_seam_and_none_on_its_rim() {
    let (before, brush) = (build(&forest(2)), Brush::circle(Point::new(0.0, 0.0), 20.0));
    let dug = with(forest(2), Edit::Raise { brush, height: -6.0 });
    let change = |chunks: &[Chunk], x, z| (height(chunks, x, z) - height(&before, x, z)).to_num::<f32>();
    assert_eq!([change(&dug, 0, 0), change(&dug, 0, -10), change(&dug, 20, 0)], [-6.0, -3.0, 0.0]);

    let level = with(forest(2), Edit::Flatten { brush, level: None });
    assert!((-7..=7).all(|n| height(&level, n, -n) == height(&before, 0, 0)));
    assert_eq!(vertex(&level, 0, 5).0.normals[vertex(&level, 0, 5).1], [0.0, 1.0, 0.0]);

    // White in the image's first quarter, which a quarter turn takes from the north-west to the north-east.
    let pixels: Vec<f32> = (0..64).map(|n| f32::from(n % 8 < 4 && n / 8 < 4)).collect();
    for (turn, expected) in [(0.0, [5.0, 0.0, 0.0]), (90.0, [0.0, 5.0, 0.0])] {
        let brush = Brush::rectangle(Point::new(0.0, 0.0), [40.0; 2]).with_turn(turn);
        let stamped = with(forest(2), Edit::Stamp { brush, image: Stamp::new(8, &pixels[..]).unwrap(), height: 5.0 });
        assert_eq!([(-10, -10), (10, -10), (-10, 10)].map(|(x, z)| change(&stamped, x, z)), expected);
    }
}

#[test]
fn a_road_is_level_graded_paved_clear_and_the_same_over_one_block_or_four() {
    let mut road = Road::new([Point::new(-90.0, 1.0), Point::new(90.0, 1.0)]);
    road.grade = 0.01;
    let [one, four] = [1, 2].map(|blocks| with(forest(blocks), Edit::Road(road.clone())));
    for (x, z) in (-64..63).flat_map(|x| (-1..=3).map(move |z| (x, z))) {
        assert_eq!(height(&one, x, z), height(&four, x, z));
        assert!((height(&one, x, z) - height(&one, x, 1)).abs() < 0.01);
        assert!((height(&one, x + 1, z) - height(&one, x, z)).abs() < 0.0105);
        let (chunk, index) = vertex(&four, x, z);
        assert_eq!(chunk.surfaces[index].dominant(), Surface::Dirt);
    }
    let on_road = |chunks: &[Chunk]| {
        let rows = chunks.iter().flat_map(|chunk| {
            let instances = chunk.scatter.iter().flat_map(|scatter| &scatter.instances);
            instances.map(|instance| 64.0 * chunk.pos.z as f32 + instance.position[2])
        });
        rows.filter(|z| (z - 1.0).abs() < 4.0).count()
    };
    assert!(on_road(&build(&forest(2))) > 10);
    assert_eq!(on_road(&four), 0);
}

#[test]
fn a_road_climbs_evenly_between_fixed_points_or_says_what_grade_it_needs() {
    let ends = |rise: f32| {
        [Waypoint::fixed(Point::new(-50.0, 0.0), 10.0), Waypoint::fixed(Point::new(50.0, 0.0), 10.0 + rise)]
    };
    let chunks = with(forest(2), Edit::Road(Road::new(ends(10.0))));
    assert!((-40..=40).all(|x| (height(&chunks, x, 0).to_num::<f32>() - (15.0 + x as f32 / 10.0)).abs() < 0.01));
    let error = forest(2).add_edit(Edit::Road(Road::new(ends(25.0)))).unwrap_err();
    assert_eq!(error.to_string(), "`grade` is 0.12, and must be at least 0.25 to join the heights of points 1 and 2");
}

#[test]
fn a_pit_across_a_river_deepens_the_bed_and_leaves_the_banks() {
    let base = std::sync::Arc::new(Base::from_seed(3));
    let inland = |pos: &ChunkPos| base.rough_altitude(*pos) > 10.0 && base.water_distance_at(pos.centre()) < 0.0;
    let pos = Extent::new(ChunkPos::new(-32, 0), [64; 2]).chunks().find(inland).unwrap();
    for pitch in Pitch::ALL {
        let block = Placement::new(seamkit_kits::bundled().get("forest").unwrap(), Extent::new(pos, [1; 2]), pitch);
        let world = || World::from_blocks(base.clone(), vec![block.clone()]).unwrap();
        let pit = Edit::Raise { brush: Brush::circle(pos.centre(), 40.0), height: -12.0 };
        let (before, after) = (&build(&world())[0], &with(world(), pit)[0]);
        assert_eq!(after.water, before.water, "at {pitch:?}");
        let deepest = |wet: bool| {
            let vertices = (0..after.heights.len()).filter(|&index| after.is_wet(index) == wet);
            vertices.map(|index| before.heights[index] - after.heights[index]).max().unwrap()
        };
        assert!(deepest(true) > 1 && deepest(false) > 5, "at {pitch:?}");
    }
}

#[test]
fn a_bad_edit_is_refused_by_name() {
    let (here, far) = (Point::new(0.0, 0.0), Point::new(0.0, 1e300));
    for (edit, name) in [
        (Edit::Hole(Brush::circle(here, f32::NAN)), "radius"),
        (Edit::Hole(Brush::rectangle(here, [4.0, -1.0])), "size"),
        (Edit::Hole(Brush::circle(far, 4.0)), "at"),
        (Edit::Raise { brush: Brush::circle(here, 4.0).with_falloff(5.0), height: 1.0 }, "falloff"),
        (Edit::Raise { brush: Brush::circle(here, 4.0), height: f32::INFINITY }, "height"),
        (Edit::Road(Road::new([here])), "points"),
        (Edit::Road(Road::new([here, here])), "points"),
        (Edit::Road(Road::new([here, far])), "points"),
        (Edit::Road(Road::new([here, Point::new(2e5, 0.0)])), "points"),
    ] {
        let mut world = forest(1);
        assert_eq!(world.add_edit(edit).unwrap_err().name, name);
        assert!(world.edits().is_empty());
    }
}

proptest! {
    #![proptest_config(config(24, "edits"))]

    #[test]
    fn an_edit_changes_only_the_chunks_that_it_touches_and_moves_no_water(quartet in edited_quartet()) {
        let mut world = quartet.world();
        prop_assume!(!world.edits().is_empty());
        let (id, _) = world.edits().iter().next().unwrap();
        let (touched, edited) = (world.chunks_touched_by(id), build(&world));
        let bounds = world.edits().clone();
        world.remove_edit(id).unwrap();
        for (with, without) in edited.iter().zip(build(&world)) {
            prop_assert!(touched.contains(&with.pos) || *with == without);
        }
        for (with, bare) in edited.iter().zip(build(&world.without_edits())) {
            let wet = (0..bare.water.len()).filter(|&index| bare.is_wet(index));
            // Water keeps its level, unless the ground now stands above that. A dry vertex has no level to compare.
            let buried = |index: usize| with.heights[index] >= bare.water[index] && !with.is_wet(index);
            prop_assert!(wet.into_iter().all(|index| with.water[index] == bare.water[index] || buried(index)));
            let [low, high] = [bare.heights.iter().min(), bare.heights.iter().max()].map(|it| it.unwrap().to_num::<f32>());
            let range = bounds.height_bounds(low - 0.001..=high + 0.001);
            prop_assert!(with.heights.iter().all(|height| range.contains(&height.to_num::<f32>())));
            for instance in with.scatter.iter().flat_map(|scatter| &scatter.instances) {
                let [x, y, z] = instance.position;
                prop_assert_eq!(with.height_at(x, z), Some(y));
            }
        }
    }
}
