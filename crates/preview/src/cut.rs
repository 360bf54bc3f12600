//! What closes a world where its ground ends: the cut sides, and the dark in its holes.

use glam::Vec3;
use seamkit_contract::{Chunk, Colour, Side, math, rgb};
use seamkit_world::Mesh;

/// The beds of earth from the top down: the share of the side's height at which each ends, and its colour.
const BEDS: [(f32, Colour); 7] = [
    (0.13, rgb(0x5c4636)),
    (0.30, rgb(0x80634b)),
    (0.37, rgb(0x9a7d5c)),
    (0.56, rgb(0x836851)),
    (0.62, rgb(0x705a49)),
    (0.80, rgb(0x7f7062)),
    (1.00, rgb(0x625b57)),
];
/// Water at its surface, and from [`DARK_WATER`] metres down.
const WATER: [Colour; 2] = [rgb(0x58bcc6), rgb(0x2f86a2)];
const DARK_WATER: f32 = 14.0;
/// The dark of a cave, seen from outside.
const CAVE: Colour = rgb(0x120e0c);
/// The share of the side's height over which the ground's own colour laps down.
const TURF: f32 = 0.05;

/// The walls that close one side of a chunk: earth down to `floor`, and any water that stands above `sea`.
pub fn cut_side(chunk: &Chunk, side: Side, floor: f32, sea: f32) -> [Mesh; 2] {
    let posts = posts(chunk, side);
    [earth(&posts, side, floor), water(&posts, sea)]
}

/// One vertex of a cut side.
pub(crate) struct Post {
    pub place: [f32; 2],
    pub ground: f32,
    pub water: f32,
    pub colour: Colour,
    /// How far along the side it is, in the units of the beds' waves. For a chunk, those are metres.
    pub along: f64,
}

pub(crate) fn posts(chunk: &Chunk, side: Side) -> Vec<Post> {
    let post = |index: usize| Post {
        place: chunk.place(index),
        ground: chunk.heights[index].to_num(),
        water: chunk.water[index].to_num(),
        colour: chunk.colours[index],
        along: chunk.point(index).metres().iter().sum(),
    };
    chunk.edge(side).map(post).collect()
}

/// The wall of earth under a side, down to `floor`.
pub(crate) fn earth(posts: &[Post], side: Side, floor: f32) -> Mesh {
    let outwards = [Vec3::NEG_Z, Vec3::X, Vec3::Z, Vec3::NEG_X][side as usize];
    wall(posts, outwards, |post| beds(post, floor))
}

/// The wall of water on a side, where that stands above `sea`. Light fills it from above on every side.
pub(crate) fn water(posts: &[Post], sea: f32) -> Mesh {
    wall(posts, Vec3::Y, |&Post { ground, water, .. }| {
        let surface = if water > sea { water.max(ground) } else { ground };
        vec![(surface, WATER[0]), (ground, WATER[0].mix(WATER[1], ((surface - ground) / DARK_WATER).min(1.0)))]
    })
}

/// A dark lid on the cells that are holes, through which the sky would otherwise show.
pub(crate) fn darkness(chunk: &Chunk) -> Mesh {
    let (mut mesh, cells, side) = (Mesh::default(), chunk.pitch.cells(), chunk.side());
    let mut indices = Vec::new();
    for (i, j) in (0..cells * cells).map(|n| (n % cells, n / cells)).filter(|&(i, j)| chunk.is_hole(i, j)) {
        indices.extend([0, 2, 3, 0, 3, 1].map(|corner| mesh.positions.len() as u32 + corner));
        for index in [0, 1, side, side + 1].map(|step| j * side + i + step) {
            let [x, z] = chunk.place(index);
            mesh.positions.push([x, chunk.heights[index].to_num(), z]);
            mesh.normals.push(Vec3::Y.into());
            mesh.colours.push(CAVE);
        }
    }
    mesh.indices = indices.into();
    mesh
}

/// Bands along a side. `column` gives the height and colour of the top and the bottom of each, at one vertex.
fn wall(posts: &[Post], normal: Vec3, column: impl Fn(&Post) -> Vec<(f32, Colour)>) -> Mesh {
    let mut mesh = Mesh::default();
    for post in posts {
        let [x, z] = post.place;
        for (height, colour) in column(post) {
            mesh.positions.push([x, height, z]);
            mesh.normals.push(normal.into());
            mesh.colours.push(colour);
        }
    }
    let rows = (mesh.positions.len() / posts.len()) as u32;
    let tops = (0..mesh.positions.len() as u32 - rows).step_by(2);
    mesh.indices = tops.flat_map(|at| [at, at + 1, at + rows + 1, at, at + rows + 1, at + rows]).collect();
    mesh
}

fn beds(&Post { ground, colour, along, .. }: &Post, floor: f32) -> Vec<(f32, Colour)> {
    let level = |share: f32| math::mix(ground, floor.min(ground), share);
    let turf = colour.mix(BEDS[0].1, 0.3);
    let mut bands = vec![(ground, turf), (level(TURF), turf)];
    let mut top = TURF;
    for (bed, (share, colour)) in BEDS.into_iter().enumerate() {
        let wave = |metres: f64| math::wave((along / (metres + 7.0 * bed as f64)).rem_euclid(1.0) as f32);
        let bottom = if share < 1.0 { share + 0.016 * wave(83.0) + 0.007 * wave(19.0) } else { share };
        bands.extend([(level(top), colour), (level(bottom), colour)]);
        top = bottom;
    }
    bands
}
