//! Faults of scatter and pools that no kit can cause, made by corrupting what was built.

use std::sync::Arc;

use seamkit_contract::prelude::*;
use seamkit_contract::{Base, BaseSettings, ChunkPos, Instance, Pitch, Recipe, Rivers};
use seamkit_world::{Extent, Placement, World};

use super::Built;
use super::tests::ids;

/// Stones among ponds.
struct Ponds;

impl Kit for Ponds {
    fn describe(&self) -> Description {
        Description::new("ponds", "Stones among ponds")
    }

    fn features(&self, _: &Knobs) -> Vec<Feature> {
        Vec::new()
    }

    fn paint(&self, _: &Knobs, _: &Ground) -> Paint {
        Paint::new(Surface::Grass, rgb(0x208020))
    }

    fn pools(&self, _: &Knobs) -> Option<Pools> {
        Some(Pools::new(|patch, _| patch.noise(Noise::new(20.0)).ramp(0.1, 0.3)))
    }

    fn scatter(&self, _: &Knobs) -> Vec<Layer> {
        vec![Layer::new("stones", Model::Boulder, 400.0, 3.0)]
    }
}

const VICTIM: ChunkPos = ChunkPos::new(0, 0);

/// The checks that a corruption trips. It is also given the instances of the chunk to the east.
fn tripped(corrupt: impl Fn(&mut Built, &[Instance]) + Sync) -> Vec<&'static str> {
    let mut settings = BaseSettings::new(3);
    (settings.sea_level, settings.relief, settings.rivers) = (None, 0.1, Rivers::NONE);
    let recipe = Recipe::new(Ponds).unwrap().with("clearing", 20.0).unwrap();
    let block = Placement::new(recipe, Extent::new(VICTIM, [2, 2]), Pitch::Two);
    let world = World::from_blocks(Base::new(settings).unwrap(), vec![block]).unwrap();
    let east = world.chunk(VICTIM.offset(1, 0)).unwrap();
    ids(&world, &|pos| {
        let mut built = Built::new(&world, &[], pos)?;
        if pos == VICTIM {
            corrupt(&mut built, &east.scatter[0].instances);
        }
        Ok(built)
    })
}

fn list(built: &mut Built) -> &mut Vec<Instance> {
    &mut built.joined.chunk.scatter[0].instances
}

/// Leaves one instance, on the ground at a place.
fn lone(built: &mut Built, x: f32, z: f32) {
    let height = built.joined.chunk.height_at(x, z).unwrap();
    list(built).truncate(1);
    list(built)[0].position = [x, height, z];
}

#[test]
fn sound_scatter_and_pools_trip_nothing() {
    assert_eq!(tripped(|built, _| assert!(built.water.is_some() && list(built).len() > 20)), [""; 0]);
}

#[test]
fn an_instance_must_be_on_the_mesh_of_its_chunk() {
    for lift in [0.01, -0.01, f32::NAN] {
        assert_eq!(tripped(|built, _| list(built)[3].position[1] += lift), ["scatter-ground"]);
    }
    assert_eq!(tripped(|built, _| list(built)[3].position[0] = -9.0), ["scatter-owner"]);
}

#[test]
fn an_id_must_not_repeat_in_a_chunk_or_in_the_next() {
    assert_eq!(tripped(|built, _| list(built)[3].id = list(built)[9].id), ["scatter-id"]);
    assert_eq!(tripped(|built, east| list(built)[3].id = east[5].id), ["scatter-id"]);
}

#[test]
fn spacing_holds_in_a_chunk_and_across_its_edge() {
    assert_eq!(tripped(|built, _| list(built)[3].position = list(built)[9].position), ["scatter-spacing"]);
    let across = |built: &mut Built, east: &[Instance]| {
        let nearest = east.iter().min_by(|a, b| a.position[0].total_cmp(&b.position[0])).unwrap();
        lone(built, 63.99, nearest.position[2]);
        Arc::make_mut(&mut built.joined.chunk.scatter[0].layer).depth = Some(0.0..=9.0);
    };
    assert_eq!(tripped(across), ["scatter-spacing"]);
}

#[test]
fn clearings_and_the_wrong_depth_are_kept_clear() {
    assert_eq!(tripped(|built, _| lone(built, 60.0, 60.0)), ["scatter-place"]);
    let drown = |built: &mut Built, _: &[Instance]| {
        let chunk = &built.joined.chunk;
        let inner = |index: usize| (2..30).contains(&(index % 33));
        let deep = (0..33 * 30).find(|&at| inner(at) && chunk.water[at] > chunk.heights[at] + Height::ONE / 2);
        let [x, _, z] = built.joined.mesh.positions[deep.unwrap()];
        lone(built, x, z);
    };
    assert_eq!(tripped(drown), ["scatter-place"]);
    let strand = |built: &mut Built, _: &[Instance]| {
        Arc::make_mut(&mut built.joined.chunk.scatter[0].layer).depth = Some(1.0..=9.0);
    };
    assert_eq!(tripped(strand), ["scatter-place"]);
}

#[test]
fn a_pool_whose_edge_hangs_is_found() {
    let lift = |built: &mut Built, _: &[Instance]| {
        let inner = built.water.as_mut().unwrap().positions.iter_mut().filter(|[x, _, z]| x.max(*z) < 64.0);
        inner.for_each(|position| position[1] += 0.5);
    };
    assert!(tripped(lift).contains(&"water-edge"));
}
