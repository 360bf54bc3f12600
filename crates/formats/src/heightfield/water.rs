//! The sea, lakes and rivers of a tile. No engine's terrain holds water, so they come as a mesh and as a map.

use std::io::{self, Cursor};

use seamkit_contract::ChunkPos;
use seamkit_raster::encode;
use seamkit_world::{Extent, Mesh};

use super::maps::{Map, Scale};
use super::patch::PatchView;
use super::tiling::Rect;
use crate::fbx::Fbx;
use crate::files::Writer;
use crate::frame::{Frame, MeshOptions};
use crate::glb::Glb;

pub(super) const MESH: &str = "water_mesh";
const MESH_HOLDS: &str = "the sea, lakes and rivers as one mesh; add it to the scene at 0, 0, 0, unturned and unscaled";

type Memory = Cursor<Vec<u8>>;

pub(super) fn level_png(scale: Scale) -> Map {
    Map::new("water", "png", "16-bit grey: the water's level, scaled as the heights are; 0 is dry", move |tile| {
        encode::png16(tile.rect.size, |x, z| {
            let sample = tile.at(x, z);
            if sample.is_wet() { scale.value(sample.water).max(1) } else { 0 }
        })
    })
}

pub(super) fn level_exr() -> Map {
    Map::new("water", "exr", "32-bit floats: the water's level in metres, or the ground's where it is dry", |tile| {
        encode::exr32(tile.rect.size, |x, z| tile.at(x, z).water.max(tile.at(x, z).height).to_num())
    })
}

/// `origin` is the x and z of the world that the engine has at its origin.
pub(super) fn mesh_glb(origin: [f64; 2]) -> Map {
    Map::new(MESH, "glb", MESH_HOLDS, move |tile| file(tile, origin, Glb::of_water))
}

/// The same, for engines that read no GLB without a plugin.
pub(super) fn mesh_fbx(origin: [f64; 2]) -> Map {
    Map::new(MESH, "fbx", MESH_HOLDS, move |tile| file(tile, origin, Fbx::of_water))
}

/// A dry tile gets a file too, with an empty node, since a build names its files before it builds a chunk.
fn file<W: Writer<Memory>>(
    tile: &PatchView,
    origin: [f64; 2],
    writer: impl FnOnce(Memory, Frame, Option<&Mesh>) -> io::Result<W>,
) -> Vec<u8> {
    let (mesh, mut bytes) = (joined(tile, origin), Memory::default());
    let frame = Frame::new(MeshOptions::default(), Extent::new(ChunkPos::default(), [1; 2]));
    writer(Memory::default(), frame, Some(&mesh).filter(|mesh| !mesh.indices.is_empty()))
        .and_then(|writer| Box::new(writer).finish(&mut bytes))
        .expect("even the largest tile's water is under 4 GB, and writing to memory cannot fail");
    bytes.into_inner()
}

/// The water of each chunk whose middle is this tile's, in our own axes: an engine's importer turns a mesh itself.
fn joined(tile: &PatchView, origin: [f64; 2]) -> Mesh {
    let (mut all, mut indices) = (Mesh::default(), Vec::new());
    for (pos, mesh) in tile.water {
        let middle = Rect::of(Extent::new(*pos, [1; 2]), tile.pitch).at.map(|at| at + tile.pitch.cells() as i64 / 2);
        if tile.owned.holds(Rect { at: middle, size: [1; 2] }) {
            let [east, south] = [0, 1].map(|axis| (pos.origin().metres()[axis] - origin[axis]) as f32);
            indices.extend(mesh.indices.iter().map(|index| index + all.positions.len() as u32));
            all.positions.extend(mesh.positions.iter().map(|&[x, y, z]| [east + x, y, south + z]));
            all.normals.extend(&mesh.normals);
            all.colours.extend(&mesh.colours);
        }
    }
    all.indices = indices.into();
    all
}
