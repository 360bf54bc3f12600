//! The part of a flat-shaded mesh that a neighbour must agree with.

use seamkit_contract::Chunk;

use crate::mesh::{Mesh, faceted};

impl Mesh {
    /// The faces of [`Mesh::ground`] with flat shading that lie in the cells along the chunk's sides, in their order.
    pub fn flat_rim(chunk: &Chunk) -> Mesh {
        let last = chunk.pitch.cells() - 1;
        let row = |j: usize| (0..=last).step_by(if j == 0 || j == last { 1 } else { last }).map(move |i| (i, j));
        let cells = (0..=last).flat_map(row).filter(|&(i, j)| !chunk.is_hole(i, j));
        faceted(chunk, &Vec::from_iter(cells.flat_map(|(i, j)| chunk.cell(i, j))))
    }
}

#[cfg(test)]
mod tests {
    use seamkit_contract::CHUNK_SIZE;

    use super::*;
    use crate::{Shading, World};

    #[test]
    fn it_is_exactly_the_outer_cells_of_the_whole_flat_mesh() {
        let file = "block = [
            { kit = 'moon', at = [0, 0], pitch = 4 },
            { kit = 'forest', at = [1, 0], pitch = 1 },
            { kit = 'reef', at = [0, 1], size = [2, 1], pitch = 2 },
        ]";
        let mut world = World::from_toml(file, "world.toml", &seamkit_kits::bundled()).unwrap();
        let hole = seamkit_contract::Brush::circle(seamkit_contract::Point::new(63.0, 20.0), 6.0);
        world.add_edit(seamkit_contract::Edit::Hole(hole)).unwrap();
        let faces = |mesh: Mesh| {
            let vertex = |index: usize| (mesh.positions[index], mesh.normals[index], mesh.colours[index]);
            Vec::from_iter(mesh.triangles().map(|corners| corners.map(vertex)))
        };
        for chunk in world.chunks().map(|pos| world.chunk(pos).unwrap()) {
            let inner = chunk.pitch.metres()..=CHUNK_SIZE as f32 - chunk.pitch.metres();
            let mut outer = faces(Mesh::ground(&chunk, Shading::Flat));
            outer.retain(|face| !face.iter().all(|([x, _, z], ..)| inner.contains(x) && inner.contains(z)));
            assert_eq!(faces(Mesh::flat_rim(&chunk)), outer);
        }
    }
}
