//! A server that asks for less gets the very bits that its clients have.

use seamkit_contract::{Content, Surface};
use seamkit_world::colliders::Colliders;
use seamkit_world::{Mesh, Terrain};

use crate::layouts::read;

/// Unlike kits and pitches by the sea, with a road and a hole.
const WORLD: &str = "elevation.heights = [[-6, 20], [12, 45]]
    block = [
        { kit = 'forest', at = [0, 0], size = 2, pitch = 0.5 },
        { kit = 'terraces', at = [2, 0], size = 2, pitch = 2 },
    ]
    edit = [{ kind = 'road', points = [[70, 100], [200, 110]], grade = 0.5 }, { kind = 'hole', at = [128, 40], radius = 6 }]";

#[test]
fn less_content_has_the_same_ground_and_colliders() {
    for contract in [1, 2] {
        let client = read(&format!("contract = {contract}\n{WORLD}")).unwrap();
        let [heights, solid] = [Content::Heights, Content::Colliders].map(|it| client.clone().with_content(it));
        let (mut obstacles, mut left_out) = (0, 0);
        for pos in client.chunks() {
            let [whole, heights, solid] = [&client, &heights, &solid].map(|world| world.chunk(pos).unwrap());
            for less in [&heights, &solid] {
                assert!(less.heights == whole.heights && less.water == whole.water && less.normals == whole.normals);
                assert!(Mesh::water(less) == Mesh::water(&whole));
            }
            let mut colliders = Colliders::of(&whole);
            assert!(Colliders::of(&solid) == colliders && solid.surfaces == whole.surfaces, "chunk {pos}");
            obstacles += std::mem::take(&mut colliders.obstacles).len();
            assert!(Colliders::of(&heights) == colliders && heights.scatter.is_empty(), "chunk {pos}");
            assert!(heights.surfaces.iter().all(|it| it.get(Surface::Rock) == 255));
            assert_eq!(heights.surfaces.len(), whole.surfaces.len());
            left_out += whole.scatter.len() - solid.scatter.len();
        }
        assert!(obstacles > 100 && left_out > 0, "{obstacles} obstacles, and {left_out} layers left out");

        // A terrain compares each chunk's edges with its neighbours'.
        let [server, client] = [heights, client].map(Terrain::new);
        for x in (1..250).step_by(7).map(f64::from) {
            assert_eq!(server.height(x, 40.0).unwrap(), client.height(x, 40.0).unwrap());
        }
    }
}
