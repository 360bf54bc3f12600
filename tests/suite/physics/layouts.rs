//! The layouts for Jolt and Godot.

use std::path::Path;

use seamkit::colliders::{Colliders, GroundShape};
use seamkit::rapier::rapier3d::parry::shape::{HeightField, HeightFieldCellStatus};
use seamkit::rapier::rapier3d::parry::utils::Array2;
use seamkit::{Brush, Chunk, ChunkPos, Edit, Mesh, Point, Shading, World};
use serde_json::json;

use crate::physics::scene::{blocks, places, ramp, saddles};

/// Chunks with a name, and whether a heightfield can hold each for Jolt and Godot.
fn cases() -> Vec<(&'static str, Chunk, bool)> {
    let origin = ChunkPos::new(0, 0);
    let mut holed = blocks(origin, &[2.0]);
    holed.add_edit(Edit::Hole(Brush::circle(Point::new(20.0, 40.0), 11.0))).unwrap();
    let case = |name, world: World, is_field| (name, world.chunk(origin).unwrap(), is_field);
    vec![
        case("x + 100 z", ramp(), true),
        case("saddle", saddles(4.0), true),
        case("pitch 0.5", blocks(origin, &[0.5]), true),
        case("pitch 1", blocks(origin, &[1.0]), true),
        case("pitch 2", blocks(origin, &[2.0]), true),
        case("stitched", blocks(origin, &[4.0, 1.0]), false),
        case("hole", holed, false),
    ]
}

/// The corners of each triangle by their bits, each triangle from its least corner, in order.
fn sorted(triangles: impl Iterator<Item = [[f32; 3]; 3]>) -> Vec<[[u32; 3]; 3]> {
    let from_least = |corners: [[f32; 3]; 3]| {
        let mut bits = corners.map(|corner| corner.map(|metres| (metres + 0.0).to_bits()));
        let least = (0..3).min_by_key(|&n| bits[n]).unwrap();
        bits.rotate_left(least);
        bits
    };
    let mut all: Vec<_> = triangles.map(from_least).collect();
    all.sort_unstable();
    all
}

#[test]
fn rapiers_heightfield_has_the_meshs_triangles() {
    for (name, chunk, _) in cases() {
        let GroundShape::Heightfield(field) = Colliders::of(&chunk).ground.unwrap().for_rapier() else {
            assert_eq!(name, "stitched");
            continue;
        };
        let mut shape = HeightField::new(Array2::new(field.side, field.side, field.heights), field.scale.into());
        shape.cells_statuses_mut().data_mut().fill(HeightFieldCellStatus::ZIGZAG_SUBDIVISION);
        field.holes.iter().for_each(|&[row, column]| shape.set_cell_status(row, column, HeightFieldCellStatus::all()));
        let placed =
            shape.triangles().map(|it| [it.a, it.b, it.c].map(|at| [0, 1, 2].map(|n| at[n] + field.translation[n])));
        let mesh = Mesh::ground(&chunk, Shading::Smooth);
        let drawn = mesh.triangles().map(|corners| corners.map(|index| mesh.positions[index]));
        assert!(sorted(placed) == sorted(drawn), "{name}");
    }
}

/// The triangles that Godot makes of these shapes are the mesh's, bit for bit.
#[test]
fn godots_other_diagonal_is_turned_into_ours() {
    for (name, chunk, is_field) in cases() {
        let shape = Colliders::of(&chunk).ground.unwrap().for_godot();
        assert_eq!(matches!(shape, GroundShape::Heightfield(_)), is_field, "{name}");
        let found = match shape {
            GroundShape::Trimesh(mesh) => sorted(mesh.godot_faces().chunks(3).map(|face| [face[0], face[2], face[1]])),
            GroundShape::Heightfield(field) => {
                let cells = field.side - 1;
                let vertex = |[x, z]: [usize; 2]| {
                    let half = cells as f32 / 2.0;
                    let local = [x as f32 - half, field.data[z * field.side + x], z as f32 - half];
                    [0, 1, 2].map(|n| field.origin[n] + (0..3).map(|k| field.basis[k][n] * local[k]).sum::<f32>())
                };
                let halves =
                    |[x, z]: [usize; 2]| [[[x, z], [x, z + 1], [x + 1, z]], [[x + 1, z], [x, z + 1], [x + 1, z + 1]]];
                sorted((0..cells * cells).flat_map(|n| halves([n % cells, n / cells])).map(|it| it.map(vertex)))
            }
        };
        let mesh = Mesh::ground(&chunk, Shading::Smooth);
        assert!(found == sorted(mesh.triangles().map(|it| it.map(|index| mesh.positions[index]))), "{name}");
    }
}

/// Writes each shape with the heights that rays must hit, for `.ci/jolt` to give to the real Jolt.
#[test]
fn jolt_gets_a_heightfield_unless_there_is_a_hole_or_a_stitched_side() {
    let case = |(name, chunk, is_field): (&str, Chunk, bool)| {
        let places = places(1000, 64.0).chain([[0.0, 0.0], [63.99, 0.0], [0.0, 63.99], [63.99, 63.99], [62.0, 34.0]]);
        let places = places.map(|place| place.map(|metres| metres + 1.0 / 2048.0));
        let rays: Vec<_> = places.map(|[x, z]| json!({ "x": x, "z": z, "height": chunk.height_at(x, z) })).collect();
        let shape = Colliders::of(&chunk).ground.unwrap().for_jolt();
        assert_eq!(matches!(shape, GroundShape::Heightfield(_)), is_field, "{name}");
        let shape = match shape {
            GroundShape::Heightfield(it) => json!({ "side": it.side, "samples": it.samples, "scale": it.scale }),
            GroundShape::Trimesh(it) => json!({ "vertices": it.vertices, "triangles": it.triangles }),
        };
        json!({ "name": name, "shape": shape, "rays": rays })
    };
    let all: Vec<_> = cases().into_iter().map(case).collect();
    std::fs::write(Path::new(env!("CARGO_TARGET_TMPDIR")).join("jolt.json"), json!(all).to_string()).unwrap();
}
