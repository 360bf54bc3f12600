//! What the engines' folders hold beside their heights.

use std::collections::BTreeSet;

use seamkit_contract::Pitch;
use seamkit_formats::{Format, Origin};
use seamkit_world::{Mesh, World};

use super::{ALL, Built, Letter, build, load, numbers, options, run};
use crate::reader::Exact;
use crate::readers::read;
use crate::worlds::{coast, dry};

#[test]
fn unitys_splat_maps_are_a_power_of_two_and_lie_as_its_shader_reads_them() {
    let world = dry(Letter(300.0), [4, 4], Pitch::Two);
    let single = build(&world, &[Format::Heightmap, Format::Unity], None);
    for name in ["splat", "blend0", "blend1"] {
        let [ours, unity] = ["heightmap", "unity"].map(|folder| single.pixels(&format!("{folder}/{name}.png")));
        assert_eq!([unity.len(), unity[0].len()], [128; 2]);
        // The first and the last pixel lie on the terrain's edges, and the top left one on its south-east corner.
        let vertex = |pixel: usize| 128 - (pixel as f64 * 128.0 / 127.0).round() as usize;
        assert!((0..128).all(|z| (0..128).all(|x| unity[z][x] == ours[vertex(z)][vertex(x)])), "{name}");
    }
    let tiled = build(&coast(0), &[Format::Unity], Some(64));
    let [east, west] = ["1_0", "2_0"].map(|tile| tiled.pixels(&format!("unity/blend0_{tile}.png")));
    assert!(east.len() == 64 && east.iter().zip(&west).all(|(east, west)| east[63] == west[0]));
}

#[test]
fn snow_has_a_channel_of_its_own_and_is_never_sand() {
    let built = build(&dry(Letter(300.0), [1, 1], Pitch::One), &[Format::Heightmap], None);
    let [splat, second] =
        ["splat", "blend1"].map(|name| built.pixels(&format!("heightmap/{name}.png"))[14][14].clone());
    assert_eq!([splat, second], [[64, 0, 191, 0], [191, 0, 0, 0]]);
}

#[test]
fn unitys_objects_stand_where_its_importers_put_our_meshes() {
    let built = build(&coast(0), &[Format::Heightmap, Format::Unity], None);
    let place = |row: &String| Vec::from_iter(row.split(',').skip(4).take(3).map(|it| it.parse::<f64>().unwrap()));
    let [ours, unity] = ["heightmap", "unity"].map(|format| Vec::from_iter(built.instances(format).iter().map(place)));
    assert!(ours.len() > 100 && unity == Vec::from_iter(ours.iter().map(|at| vec![-at[0], at[1], at[2]])));
}

/// The triangles of all of a folder's water meshes, in the world's frame. None may occur twice.
fn water(built: &Built, folder: &str, format: Format) -> BTreeSet<[Exact; 3]> {
    let [east, south] = numbers(&built.sheet(folder)["origin"]).map(|metres| (metres * 65536.0) as i64);
    let names = built.manifest["files"].as_array().unwrap().iter().map(|file| file["name"].as_str().unwrap());
    let mut triangles = BTreeSet::new();
    for name in names.filter(|name| name.starts_with(&format!("{folder}/water_mesh"))) {
        for node in read(format, &built.bytes(name)).nodes {
            let place = |index: usize| node.positions[index];
            let placed = node.triangles.iter().map(|it| it.map(place).map(|[x, y, z]| [east + x, y, south + z]));
            assert!(node.material == "water" && placed.into_iter().all(|triangle| triangles.insert(triangle)));
        }
    }
    triangles
}

fn true_water(world: &World) -> BTreeSet<[Exact; 3]> {
    let mut triangles = BTreeSet::new();
    for (pos, mesh) in world.chunks().filter_map(|pos| Some((pos, Mesh::water(&world.chunk(pos).unwrap())?))) {
        let [east, south] = pos.origin().metres();
        let place = |[x, y, z]: [f32; 3]| [east + f64::from(x), y.into(), south + f64::from(z)];
        let steps = |index: usize| place(mesh.positions[index]).map(|metres| (metres * 65536.0) as i64);
        triangles.extend(mesh.triangles().map(|corners| corners.map(steps)));
    }
    triangles
}

#[test]
fn each_engine_gets_the_rivers_once_as_a_mesh_and_their_levels_as_a_map() {
    let blocks = "block = [{ kit = 'forest', at = [-2, 2], size = 3 }]";
    let world = load(&format!("seed = 7\npitch = 2\nelevation = 'map'\nrivers = {{ amount = 3 }}\n{blocks}"));
    let expected = true_water(&world);
    assert!(expected.iter().any(|[a, b, _]| a[1] != b[1]), "no river runs downhill here");
    let mut tiles = options(ALL, Some(64));
    tiles.mesh.origin = Origin::Centre;
    let (single, tiled) = (build(&world, ALL, None), run(&world, &tiles).unwrap());
    for (folder, format) in [("unity", Format::Fbx), ("unreal", Format::Fbx), ("godot", Format::Glb)] {
        assert!([&single, &tiled].iter().all(|built| water(built, folder, format).is_superset(&expected)), "{folder}");
    }

    let [ours, unity, unreal] = ["heightmap", "unity", "unreal"].map(|it| single.grey(&format!("{it}/water.png")));
    let [level, ground] = ["water", "height"].map(|name| single.grey(&format!("godot/{name}.exr")));
    let corner = |format| numbers::<2>(&single.sheet(format)["tiles"][0]["corner"]);
    let [column, row] = [0, 1].map(|axis| ((corner("heightmap")[axis] - corner("godot")[axis]) / 2.0) as usize);
    for (x, z) in (0..96 * 96).map(|n| (n % 96, n / 96)) {
        assert!([unity[128 - z][128 - x], unreal[z][x]].iter().all(|theirs| (theirs - ours[z][x]).abs() <= 1.0));
        assert_eq!(level[row + z][column + x] > ground[row + z][column + x], ours[z][x] > 0.0);
    }
}

#[test]
fn a_dry_world_has_empty_water_meshes() {
    let built = build(&dry(Letter(300.0), [1, 1], Pitch::Four), ALL, None);
    assert!(read(Format::Fbx, &built.bytes("unity/water_mesh.fbx")).nodes.is_empty());
    assert!(read(Format::Glb, &built.bytes("godot/water_mesh.glb")).nodes.is_empty());
}
