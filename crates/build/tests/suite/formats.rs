//! What holds for every mesh format.

mod colours;
mod origin;

use std::collections::BTreeMap;
use std::fs;

use glam::{DVec3, Quat, Vec3};
use seamkit_build::{Build, BuildError, write_pieces};
use seamkit_contract::{Base, ChunkPos, Pitch, Recipe};
use seamkit_formats::{Format, MeshOptions, Origin, UvRepeat};
use seamkit_kits::{Desert, Forest};
use seamkit_world::{Extent, Mesh, Piece, Placement, Shading, Solid, StandIn, World};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::reader::{Node, ground, open_edges};
use crate::readers::{Scene, read};
use crate::worlds::{Grey, coast, contents, dry};

const FAR: ChunkPos = ChunkPos::new(156_000, -156_001);

/// Two kits on 3 by 3 chunks.
fn nine(at: ChunkPos) -> World {
    let block = |recipe, x, width| Placement::new(recipe, Extent::new(at.offset(x, 0), [width, 3]), Pitch::Four);
    let blocks = vec![block(Recipe::new(Forest).unwrap(), 0, 1), block(Recipe::new(Desert).unwrap(), 1, 2)];
    World::from_blocks(Base::from_seed(7), blocks).unwrap()
}

/// Every mesh format, with no picture and no scatter unless `change` asks.
pub(crate) fn built(world: &World, change: impl FnOnce(&mut Build)) -> TempDir {
    let (folder, mut build) = (TempDir::new().unwrap(), Build::default());
    (build.formats, build.preview, build.scatter) = (Format::MESHES.to_vec(), None, false);
    change(&mut build);
    build.run(world, &folder, &|_| {}).unwrap();
    folder
}

pub(crate) fn scene(folder: &TempDir, stem: &str, format: Format) -> Scene {
    read(format, &fs::read(folder.path().join(format!("{stem}.{}", format.extension()))).unwrap())
}

/// Pieces as a file of their own, read back.
fn alone(pieces: &[Piece], format: Format) -> Scene {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("a").with_extension(format.extension());
    write_pieces(path, format, pieces, MeshOptions::default()).unwrap();
    scene(&folder, "a", format)
}

#[test]
fn three_by_three_chunks_weld_exactly_near_and_far_whole_and_split() {
    for (at, shading) in [(ChunkPos::new(-2, -1), Shading::Flat), (FAR, Shading::Smooth)] {
        let world = nine(at);
        let [whole, split] = [false, true]
            .map(|split| built(&world, |it| (it.split, it.shading, it.mesh.origin) = (split, shading, Origin::World)));
        for &format in Format::MESHES {
            let nodes = scene(&whole, "world", format).nodes;
            assert_eq!(ground(&nodes).count(), 9);
            assert_eq!(open_edges(&nodes).len(), 4 * 3 * Pitch::Four.cells(), "{format:?}");
            let parts =
                world.chunks().flat_map(|pos| scene(&split, &format!("chunk_{}_{}", pos.x, pos.z), format).nodes);
            assert!(parts.eq(nodes), "{format:?}");
        }
    }
}

#[test]
fn every_format_holds_the_ground_and_the_water_of_the_glb() {
    let folder = built(&coast(0), |_| {});
    // An OBJ orders its triangles by their materials.
    let sorted = |format| {
        let mut nodes = scene(&folder, "world", format).nodes;
        nodes.iter_mut().for_each(|node| node.triangles.sort_unstable());
        nodes
    };
    let expected = sorted(Format::Glb);
    assert!(expected.iter().any(|node| node.material == "water"));
    for &format in Format::MESHES {
        let nodes = sorted(format);
        assert_eq!(nodes.len(), expected.len());
        for (node, glb) in nodes.into_iter().zip(&expected) {
            // Each format has its own precision for colours.
            let apart = node.colours.as_flattened().iter().zip(glb.colours.as_flattened()).map(|(a, b)| (a - b).abs());
            assert!(node.colours.len() == glb.colours.len() && apart.fold(0.0, f32::max) < 2e-5, "{format:?}");
            assert!(Node { colours: glb.colours.clone(), ..node } == *glb, "{format:?}");
        }
    }
}

#[test]
fn far_out_uvs_follow_the_world_and_agree_on_seams() {
    let options = |build: &mut Build| {
        (build.mesh.uv_repeat, build.mesh.origin, build.split) = (UvRepeat::new(2.7).unwrap(), Origin::World, true);
    };
    let world = nine(FAR);
    let folder = built(&world, options);
    for &format in Format::MESHES {
        let mut seen = BTreeMap::new();
        let nodes = world.chunks().flat_map(|pos| scene(&folder, &format!("chunk_{}_{}", pos.x, pos.z), format).nodes);
        for node in ground(&Vec::from_iter(nodes)) {
            for (n, &[x, y, z]) in node.positions.iter().enumerate() {
                let vertex = (y, node.normals[n], node.colours[n], node.uvs[n]);
                assert_eq!(*seen.entry((x, z)).or_insert(vertex), vertex, "{format:?}");
                for (steps, uv) in [x, z].into_iter().zip(node.uvs[n]) {
                    let repeats = steps as f64 / 65536.0 / 2.7 - f64::from(uv);
                    assert!((repeats - repeats.round()).abs() < 1e-4, "{format:?}: {uv} at {steps}");
                }
            }
        }
        assert_eq!(seen.len(), 49 * 49);
    }
}

#[test]
fn uvs_are_exact_even_when_blocks_lie_at_both_ends_of_the_world() {
    let block = |at| Placement::new(Recipe::new(Grey(None)).unwrap(), Extent::new(at, [1, 1]), Pitch::Half);
    let world = World::from_blocks(Base::from_seed(1), vec![block(FAR), block(ChunkPos::new(-FAR.x, -FAR.z))]).unwrap();
    for node in scene(&built(&world, |it| it.formats = vec![Format::Glb]), "world", Format::Glb).nodes {
        for (&[x, _, z], uv) in node.positions.iter().zip(&node.uvs) {
            assert_eq!(
                uv.map(|part| part.rem_euclid(1.0)),
                [x, z].map(|steps| (steps % (4 << 16) + (4 << 16)) as f32 / 262_144.0 % 1.0)
            );
        }
    }
}

#[test]
fn an_origin_moves_positions_and_nothing_else() {
    let world = nine(FAR);
    let [still, moved] = [Origin::World, Origin::Centre].map(|origin| built(&world, |it| it.mesh.origin = origin));
    let zero = FAR.offset(1, 1);
    for &format in Format::MESHES {
        let mut nodes = scene(&still, "world", format).nodes;
        for [x, _, z] in nodes.iter_mut().flat_map(|node| &mut node.positions) {
            (*x, *z) = (*x - (i64::from(zero.x) << 22), *z - (i64::from(zero.z) << 22));
        }
        assert!(nodes == scene(&moved, "world", format).nodes, "{format:?}");
    }
    let manifest: Json = serde_json::from_slice(&fs::read(moved.path().join("manifest.json")).unwrap()).unwrap();
    assert_eq!(manifest["origin"], json!({ "chunk": [156_001, -156_000], "metres": [9_984_064, -9_984_000] }));
    assert_eq!(manifest["uv_repeat"], 4);
    assert!(manifest["files"].as_array().unwrap().iter().any(|file| file["name"] == "world.mtl"));

    let listed =
        built(&world, |it| (it.formats, it.scatter, it.mesh.origin) = (vec![Format::Instances], true, Origin::Centre));
    let text = fs::read_to_string(listed.path().join("instances.jsonl")).unwrap();
    let first: Json = serde_json::from_str(text.lines().next().unwrap()).unwrap();
    assert!([0, 2].iter().all(|&axis| first["position"][axis].as_f64().unwrap().abs() <= 128.0), "{first}");
}

#[test]
fn scattered_objects_stand_turned_and_scaled_even_on_ground_with_no_triangle() {
    let pos = ChunkPos::new(1, 0);
    let mut piece = Piece::of(&dry(Forest, [2, 1], Pitch::Four).chunk(pos).unwrap(), Shading::Smooth);
    piece.ground = Mesh::default();
    piece.scatter.iter_mut().for_each(|layer| layer.instances.truncate(20));
    // A quarter turn about y, where Euler angles lock.
    piece.scatter[0].instances[0].rotation = [0.0, 0.5f32.sqrt(), 0.0, 0.5f32.sqrt()];
    let mut expected = Vec::new();
    for (layer, it) in piece.scatter.iter().flat_map(|layer| layer.instances.iter().map(move |it| (layer, it))) {
        let placed = |corner| Vec3::from(it.position) + Quat::from_array(it.rotation) * Vec3::from(corner) * it.scale;
        let facets = StandIn::of(layer.layer.model).facets().iter();
        expected.extend(facets.map(|facet| placed(facet.corners[0]).as_dvec3() + DVec3::X * 64.0));
    }
    assert!(expected.len() > 1000);
    let pieces = [piece];
    for &format in Format::MESHES {
        let Scene { nodes, scatter } = alone(&pieces, format);
        assert_eq!((nodes.len(), scatter.len()), (0, expected.len()));
        // An OBJ orders its triangles by their materials.
        let by_x = |mut points: Vec<DVec3>| {
            points.sort_by(|a, b| a.x.total_cmp(&b.x));
            points
        };
        let (scatter, expected) = (by_x(scatter), by_x(expected.clone()));
        for (all, others) in [(&scatter, &expected), (&expected, &scatter)] {
            let near = |a: &DVec3| others[others.partition_point(|b| b.x < a.x - 0.002)..].iter();
            assert!(all.iter().all(|a| near(a).any(|b| a.distance(*b) < 0.002)), "{format:?}");
        }
    }
    let [mut piece] = pieces;
    let children = |piece: &Piece| {
        let glb = seamkit_formats::to_glb(std::slice::from_ref(piece), MeshOptions::default()).unwrap();
        gltf::Gltf::from_slice(&glb).unwrap().nodes().next().unwrap().children().count()
    };
    assert_eq!(children(&piece), piece.scatter.iter().filter(|layer| !layer.instances.is_empty()).count());
    piece.scatter.clear();
    assert_eq!(children(&piece), 0);
}

#[test]
fn a_solid_is_closed_in_every_format_and_no_face_has_a_collapsed_texture() {
    let forest = Recipe::new(Forest).unwrap();
    let mut solid =
        Solid::build(Base::from_seed(1), forest, ChunkPos::new(-1, 2), 2, Pitch::Four, Shading::Smooth).unwrap();
    solid.pieces.iter_mut().for_each(|piece| piece.scatter.clear());
    for &format in Format::MESHES {
        let nodes = alone(&solid.pieces, format).nodes;
        assert!(ground(&nodes).count() == 4 && open_edges(&nodes).is_empty(), "{format:?}");
        for node in &nodes {
            let mut faces = node.triangles.iter().map(|corners| corners.map(|n| glam::Vec2::from(node.uvs[n])));
            assert!(faces.all(|[a, b, c]| (b - a).perp_dot(c - a) != 0.0), "{format:?}");
        }
    }
}

#[test]
fn an_obj_names_the_mtl_beside_it_and_neither_appears_alone() {
    let pieces = [Piece::of(&dry(Grey(None), [1, 1], Pitch::Four).chunk(ChunkPos::default()).unwrap(), Shading::Flat)];
    let folder = TempDir::new().unwrap();
    let write = |name: &str| write_pieces(folder.path().join(name), Format::Obj, &pieces, MeshOptions::default());
    fs::create_dir(folder.path().join("taken.mtl")).unwrap();
    assert!(write("taken.obj").is_err());
    write("my hill.v2.OBJ").unwrap();
    assert!(contents(folder.path()).keys().eq(["my hill.v2.OBJ", "my hill.v2.mtl", "taken.mtl"]));
    let [obj, mtl] =
        ["OBJ", "mtl"].map(|it| fs::read_to_string(folder.path().join(format!("my hill.v2.{it}"))).unwrap());
    assert!(obj.contains("\nmtllib my hill.v2.mtl\n") && mtl.contains("newmtl ground\n"));
}

#[test]
fn threads_change_no_byte_of_any_format() {
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        contents(pool.install(|| built(&dry(Forest, [2, 1], Pitch::Four), |it| it.scatter = true)).path())
    });
    assert!(one == three);
}

#[test]
fn a_usdz_past_4_gb_is_refused_before_the_build() {
    let (folder, mut build) = (TempDir::new().unwrap(), Build::default());
    (build.formats, build.shading) = (vec![Format::Usdz], Shading::Flat);
    let error = build.run(&dry(Grey(None), [40, 40], Pitch::Half), &folder, &|_| panic!("it began")).unwrap_err();
    assert!(matches!(error, BuildError::TooLarge { least_bytes: Some(_), .. }), "{error}");
}
