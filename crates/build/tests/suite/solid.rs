//! A lone block is a closed solid.

use std::sync::Arc;

use seamkit_contract::{Base, BaseSettings, ChunkPos, Pitch, Point, Recipe, Rivers};
use seamkit_formats::{MeshOptions, to_glb};
use seamkit_kits::{Forest, Reef};
use seamkit_world::{Shading, Solid, SolidError, TRIANGLE_BUDGET, suitable_place};

use crate::reader::{Node, ground, open_edges, read};
use crate::worlds::Grey;

/// Checks that the ground is watertight, faces outwards, has no flat triangle and is within the budget.
fn assert_solid(nodes: &[Node]) {
    assert!(open_edges(nodes).is_empty());
    let (mut volume, mut triangles, mut underneath) = (0, 0, 0);
    for node in ground(nodes) {
        for triangle in &node.triangles {
            let [a, b, c] = triangle.map(|index| node.positions[index].map(i128::from));
            let [u, v] = [b, c].map(|to| [0, 1, 2].map(|axis| to[axis] - a[axis]));
            let cross = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
            assert_ne!(cross, [0; 3], "a degenerate triangle");
            if cross[1] <= 0 {
                assert_eq!(cross.map(|axis| axis.signum() as f32), node.normals[triangle[0]]);
            }
            volume += cross[1] * (a[1] + b[1] + c[1]);
            (triangles, underneath) = (triangles + 1, underneath + usize::from(cross[1] < 0));
        }
    }
    assert!(volume > 0 && triangles <= TRIANGLE_BUDGET);
    assert_eq!(underneath, 2 * ground(nodes).count());
}

#[test]
fn every_allowed_size_and_pitch_is_closed() {
    let mut settings = BaseSettings::new(7);
    settings.rivers = Rivers::NONE;
    let (base, mut built) = (Arc::new(Base::new(settings).unwrap()), 0);
    for size in 1..=Solid::LARGEST {
        let kit = if size % 2 == 0 { Recipe::new(Forest) } else { Recipe::new(Reef) }.unwrap();
        let at = suitable_place(&base, kit.description(), size).unwrap();
        for pitch in Pitch::ALL.into_iter().filter(|&pitch| Solid::fit(size, Some(pitch)).is_ok()) {
            for shading in [Shading::Smooth, Shading::Flat] {
                let solid = Solid::build(base.clone(), kit.clone(), at, size, pitch, shading).unwrap();
                let nodes = read(&to_glb(&solid.pieces, MeshOptions::default()).unwrap());
                assert_solid(&nodes);
                assert_eq!(nodes.iter().any(|node| node.material == "water"), kit.name() == "reef");
                built += 1;
            }
        }
    }
    assert_eq!(built, 2 * (4 + 3 + 2 + 2));
}

#[test]
fn it_is_closed_where_a_river_runs_through() {
    let (base, kit) = (Arc::new(Base::from_seed(7)), Recipe::new(Forest).unwrap());
    let on_a_river = |pos: &ChunkPos| base.rough_altitude(*pos) > 20.0 && base.water_distance_at(pos.origin()) < 0.0;
    let at = (0..4096).map(|n| ChunkPos::new(n % 64, n / 64)).find(on_a_river).unwrap();
    let solid = Solid::build(base, kit, at, 2, Pitch::One, Shading::Smooth).unwrap();
    let nodes = read(&to_glb(&solid.pieces, MeshOptions::default()).unwrap());
    assert_solid(&nodes);
    assert!(nodes.iter().any(|node| node.material == "water"));
}

#[test]
fn it_is_closed_at_ten_thousand_kilometres() {
    let (kit, at) = (Recipe::new(Forest).unwrap(), ChunkPos::new(-ChunkPos::LIMIT, ChunkPos::LIMIT - 1));
    let solid = Solid::build(Base::from_seed(3), kit, at, 2, Pitch::One, Shading::Smooth).unwrap();
    assert_solid(&read(&to_glb(&solid.pieces, MeshOptions::default()).unwrap()));
}

#[test]
fn a_broken_chunk_line_gives_no_solid() {
    let kit = Recipe::new(Grey(Some(Point::new(64.0, 32.0)))).unwrap();
    let solid = Solid::build(Base::from_seed(3), kit, ChunkPos::new(0, 0), 2, Pitch::Four, Shading::Smooth);
    assert!(matches!(solid, Err(SolidError::Edge(_))));
}

#[test]
fn it_is_closed_with_any_finer_edge_and_then_has_the_rim_of_that_pitch() {
    let (base, kit) = (Arc::new(Base::from_seed(3)), Recipe::new(Forest).unwrap());
    for (pitch, edge) in (0..16).map(|n| (Pitch::ALL[n / 4], Pitch::ALL[n % 4])).filter(|(pitch, edge)| edge < pitch) {
        let shading = if edge == Pitch::One { Shading::Flat } else { Shading::Smooth };
        let solid = Solid::build_stitched(base.clone(), kit.clone(), ChunkPos::new(0, 0), 1, pitch, edge, shading);
        let nodes = read(&to_glb(&solid.unwrap().pieces, MeshOptions::default()).unwrap());
        assert_solid(&nodes);
        let at = Point::new(edge.metres().into(), 0.0);
        assert!(nodes[0].positions.contains(&[at.x.to_bits(), base.height_at(at).to_bits().into(), 0]));
    }
}
