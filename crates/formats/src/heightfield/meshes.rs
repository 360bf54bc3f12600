//! What no engine's terrain holds, and so comes as a mesh beside each tile: its water and its bridges.

use std::io::{self, Cursor};

use seamkit_contract::{ChunkPos, CrossingKind};
use seamkit_world::{Extent, Mesh, World};

use super::maps::Map;
use super::patch::PatchView;
use super::tiling::Rect;
use crate::fbx::Fbx;
use crate::files::Writer;
use crate::format::Format;
use crate::frame::{Frame, MeshOptions};
use crate::glb::Glb;
use crate::scene::Kind;

pub(super) const WATER: &str = "water_mesh";
const WATER_HOLDS: &str =
    "the sea, lakes and rivers as one mesh; add it to the scene at 0, 0, 0, unturned and unscaled";
const BRIDGES_HOLDS: &str =
    "the bridges as one mesh, which is its own collider; add it to the scene at 0, 0, 0, unturned and unscaled";

type Memory = Cursor<Vec<u8>>;

/// `origin` is the x and z of the world that the engine has at its origin.
pub(super) fn water_glb(origin: [f64; 2]) -> Map {
    Map::new(WATER, "glb", WATER_HOLDS, move |tile| file(water(tile, origin), Glb::of_mesh))
}

/// The same, for engines that read no GLB without a plugin.
pub(super) fn water_fbx(origin: [f64; 2]) -> Map {
    Map::new(WATER, "fbx", WATER_HOLDS, move |tile| file(water(tile, origin), Fbx::of_mesh))
}

fn water(tile: &PatchView, origin: [f64; 2]) -> (Mesh, &'static str, Kind) {
    (joined(tile, tile.water, origin), Kind::Water.material(), Kind::Water)
}

/// The bridges for a heightfield format, if the world has any.
pub(super) fn bridges(world: &World, format: Format, origin: [f64; 2]) -> Option<Map> {
    // Godot gives a collider to a mesh whose name ends so.
    let name = if format == Format::Godot { "bridges-col" } else { "bridges" };
    let mesh = move |tile: &PatchView| (joined(tile, tile.bridges, origin), name, Kind::Scatter);
    world.crossings().any(|crossing| crossing.kind == CrossingKind::Bridge).then(|| match format {
        Format::Unity | Format::Unreal => {
            Map::new("bridge_mesh", "fbx", BRIDGES_HOLDS, move |it| file(mesh(it), Fbx::of_mesh))
        }
        _ => Map::new("bridge_mesh", "glb", BRIDGES_HOLDS, move |it| file(mesh(it), Glb::of_mesh)),
    })
}

/// A tile with none of it gets a file too, with an empty node, since a build names its files before it builds a chunk.
fn file<W: Writer<Memory>>(
    (mesh, name, kind): (Mesh, &str, Kind),
    writer: impl FnOnce(Memory, Frame, &str, Kind, Option<&Mesh>) -> io::Result<W>,
) -> Vec<u8> {
    let mut bytes = Memory::default();
    let frame = Frame::new(MeshOptions::default(), Extent::new(ChunkPos::default(), [1; 2]));
    writer(Memory::default(), frame, name, kind, Some(&mesh).filter(|mesh| !mesh.indices.is_empty()))
        .and_then(|writer| Box::new(writer).finish(&mut bytes))
        .expect("even the largest tile's water is under 4 GB, and writing to memory cannot fail");
    bytes.into_inner()
}

/// The mesh of each chunk whose middle is this tile's, in our own axes: an engine's importer turns a mesh itself.
fn joined(tile: &PatchView, meshes: &[(ChunkPos, Mesh)], origin: [f64; 2]) -> Mesh {
    let (mut all, mut indices) = (Mesh::default(), Vec::new());
    for (pos, mesh) in meshes {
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
