//! The origin that a world gets when none is asked for.

use std::fs;

use glam::Vec3;
use seamkit_build::{Merge, Shard};
use seamkit_contract::ChunkPos;
use seamkit_formats::{Format, MeshOptions, Origin, to_glb};
use seamkit_world::{Extent, Piece, Shading, World};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use super::{built, scene};
use crate::reader::{self, Node, ground};
use crate::worlds::tile_build;

fn far_from_zero() -> World {
    World::from_toml(include_str!("far-from-zero.toml"), "world.toml", &seamkit_kits::bundled()).unwrap()
}

fn manifest(folder: &TempDir) -> Json {
    serde_json::from_slice(&fs::read(folder.path().join("manifest.json")).unwrap()).unwrap()
}

/// The ground's triangles that have no area from above, once their positions are `f32`.
fn collapsed(nodes: &[Node]) -> usize {
    let count = |node: &Node| {
        let place = |index: usize| Vec3::from(node.positions[index].map(|steps| steps as f32 / 65536.0));
        node.triangles.iter().map(|it| it.map(place)).filter(|&[a, b, c]| (b - a).cross(c - a).y <= 0.0).count()
    };
    assert_eq!(ground(nodes).count(), 1);
    ground(nodes).map(count).sum()
}

#[test]
fn a_far_world_survives_f32_in_every_format_unless_its_own_zero_is_asked_for() {
    let world = far_from_zero();
    let folder = built(&world, |it| it.formats.extend([Format::Unity, Format::Godot]));
    for &format in Format::MESHES {
        assert_eq!(collapsed(&scene(&folder, "world", format).nodes), 0, "{format:?}");
    }
    let moved = manifest(&folder);
    assert_eq!(moved["origin"], json!({ "chunk": [150_016, 150_016], "metres": [9_601_024, 9_601_024] }));
    assert!(["unity", "godot"].iter().all(|name| moved["heightfields"][name]["origin"] == moved["origin"]["metres"]));

    let glb = fs::read(folder.path().join("world.glb")).unwrap();
    let document: Json = serde_json::from_slice(&gltf::Glb::from_slice(&glb).unwrap().json).unwrap();
    assert_eq!(document["scenes"][0]["extras"]["origin"], moved["origin"]["metres"]);

    let zero = Origin::Chunk(ChunkPos::default());
    let unmoved = built(&world, |it| (it.formats, it.mesh.origin) = (vec![Format::Obj], zero));
    assert_eq!(collapsed(&scene(&unmoved, "world", Format::Obj).nodes), 128 * 128 * 2 * 3 / 4);
}

#[test]
fn glbs_in_memory_keep_the_worlds_zero_so_that_separate_calls_fit_together() {
    let world = far_from_zero();
    let piece = Piece::of(&world.chunk(world.extent().at).unwrap(), Shading::Smooth);
    let [x, _, z] = reader::read(&to_glb(&[piece], MeshOptions::default()).unwrap())[0].positions[0];
    assert_eq!([x, z], [150_000 << 22; 2]);
}

#[test]
fn only_a_world_far_from_zero_is_moved() {
    for (at, size, origin) in [
        ([0, 0], [1, 1], [0, 0]),
        ([255, -256], [1, 1], [0, 0]),
        ([0, 0], [1000, 1000], [0, 0]),
        ([256, 3], [1, 1], [256, 0]),
        ([0, -258], [2, 2], [0, -256]),
        ([0, 0], [150_000, 1], [75_008, 0]),
        ([156_249, -156_250], [1, 1], [156_224, -156_224]),
    ] {
        let found = Origin::default().chunk(Extent::new(ChunkPos::new(at[0], at[1]), size));
        assert_eq!([found.x, found.z], origin, "{at:?} {size:?}");
    }
}

#[test]
fn shards_of_a_far_world_agree_on_its_origin() {
    let text = "pitch = 4\nblock = [{ kit = 'moon', at = [9000, 0] }, { kit = 'moon', at = [9200, 0] }]";
    let world = World::from_toml(text, "world.toml", &seamkit_kits::bundled()).unwrap();
    let (folder, mut build, mut merge) = (TempDir::new().unwrap(), tile_build(&[Format::Glb]), Merge::default());
    let chosen = ChunkPos::new(9088, 0);
    for (number, origin) in [(1, Origin::Auto), (2, Origin::Auto), (2, Origin::Chunk(chosen))] {
        (build.shard, build.mesh.origin) = (Shard::new(number, 2), origin);
        assert_eq!(build.run(&world, &folder, &|_| {}).unwrap().origin, chosen);
    }
    merge.preview = None;
    assert_eq!(merge.run(&world, &folder, &|_| {}).unwrap().origin, chosen);
    assert_eq!(manifest(&folder)["origin"]["chunk"], json!([9088, 0]));
    for x in [9000, 9200] {
        assert_eq!(scene(&folder, &format!("chunk_{x}_0"), Format::Glb).nodes[0].positions[0][0], (x - 9088) << 22);
    }
}
