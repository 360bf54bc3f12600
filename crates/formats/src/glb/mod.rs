//! Binary glTF.
//!
//! A GLB's description comes before its geometry, and depends on it. So geometry and scattered objects go to a
//! [`store`] as they arrive, and only a few numbers for each mesh stay in memory until [`Glb::write`].
//!
//! Where `FULL` is false, none of [`textured`] is compiled in.

mod document;
mod nodes;
mod scatter;
mod size;
mod store;
mod textured;

use std::collections::HashMap;
use std::io::{self, Seek, SeekFrom, Write};
use std::sync::{Arc, LazyLock};

use scatter::Group;
use seamkit_contract::{ChunkPos, Colour};
use seamkit_world::{Mesh, Piece};
pub(crate) use size::excess;
use store::Store;
pub(crate) use store::length_field;
use textured::Textured;

use crate::files::{Spool, Writer};
use crate::frame::Frame;
use crate::materials::Skin;
use crate::scene::{self, Kind, Level, Look};

/// The file's header and that of its JSON chunk.
const HEADER_BYTES: u64 = 20;
/// The bytes of a vertex's position, normal, colour and UV. Each kind is stored in a run of its own.
const ATTRIBUTE_BYTES: [u64; 4] = [12, 12, 8, 8];
/// How many lists of ground indices are remembered for sharing. Each pitch, level and way of stitching has its own.
const SHARED_LISTS: usize = 64;

/// A GLB in the making.
pub(crate) struct Glb<S> {
    store: Store<S>,
    frame: Frame,
    roots: Vec<Root>,
    parts: Vec<Part>,
    /// The place in `parts` of each stand-in.
    looks: HashMap<Look, usize>,
    groups: Vec<Group>,
    /// How many scattered objects have a node.
    objects: usize,
    /// Three for each chunk that has levels of detail, finest first.
    levels: Vec<LevelNode>,
    lists: Vec<IndexList>,
    /// Ground indices that later chunks may have too, each with its place in `lists`. The last was used last.
    shared: Vec<(Arc<[u32]>, usize)>,
    textured: Textured,
}

/// The node of a chunk's ground or of its water or bridges.
struct Root {
    name: String,
    pos: ChunkPos,
    /// The place in `parts` of its mesh. Ground with no triangle, or with levels, has none.
    part: Option<usize>,
}

/// The node of one level of a chunk's ground.
struct LevelNode {
    /// The place in `roots` of its chunk.
    parent: usize,
    part: usize,
    error: f32,
    distance: f32,
}

/// One mesh, or one of the primitives of an own model's.
struct Part {
    /// The index of that mesh.
    mesh: usize,
    name: String,
    kind: Kind,
    /// Where its vertices start in the buffer.
    offset: u64,
    vertices: u64,
    /// The least and the greatest position on each axis.
    bounds: [[f32; 3]; 2],
    list: usize,
}

struct IndexList {
    offset: u64,
    count: u64,
    /// Bytes an index: 2 or 4.
    width: u64,
}

impl<S: Spool> Glb<S> {
    pub(crate) fn new(spool: S, frame: Frame) -> Glb<S> {
        Glb {
            store: Store::new(spool),
            frame,
            roots: Vec::new(),
            parts: Vec::new(),
            looks: HashMap::new(),
            groups: Vec::new(),
            objects: 0,
            levels: Vec::new(),
            lists: Vec::new(),
            shared: Vec::new(),
            textured: Textured::default(),
        }
    }

    /// A file of one mesh, whose positions count from the file's zero.
    pub(crate) fn of_mesh(spool: S, frame: Frame, name: &str, kind: Kind, mesh: Option<&Mesh>) -> io::Result<Glb<S>> {
        let mut glb = Glb::new(spool, frame);
        glb.add_root(name.into(), frame.origin, kind, mesh)?;
        Ok(glb)
    }

    pub(crate) fn push<const FULL: bool>(&mut self, piece: &Piece, skin: &Skin) -> io::Result<()> {
        let (parent, levels, name) = (self.roots.len(), scene::levels(piece), scene::ground_name(piece));
        let baked = skin.baked.as_ref().filter(|_| FULL && scene::ground(piece).is_some());
        let material = match baked {
            Some(baked) if FULL => Some(self.add_baked(&scene::baked_name(piece.pos), baked)?),
            _ => None,
        };
        let add_ground = |glb: &mut Self, name: String, mesh: &Mesh| -> io::Result<usize> {
            let uvs = match baked {
                Some(baked) if FULL => baked.uvs(mesh),
                _ => glb.frame.uvs(piece.pos, mesh),
            };
            let part = glb.add_part(name, Kind::Ground, mesh, &uvs)?;
            if FULL {
                glb.add_skin(mesh, skin, material)?;
            }
            Ok(part)
        };
        let ground = scene::ground(piece).filter(|_| levels.is_none());
        let part = ground.map(|mesh| add_ground(self, name.clone(), mesh)).transpose()?;
        self.roots.push(Root { name, pos: piece.pos, part });
        for Level { name, mesh, error, distance, .. } in levels.into_iter().flatten() {
            let part = add_ground(self, name, mesh)?;
            self.levels.push(LevelNode { parent, part, error, distance });
        }
        scene::layers(piece).try_for_each(|(name, scatter)| self.add_layer::<FULL>(parent, name, scatter))?;
        if let Some((name, mesh)) = scene::bridges(piece) {
            self.add_root(name, piece.pos, Kind::Scatter, Some(mesh))?;
        }
        scene::water(piece).map_or(Ok(()), |(name, mesh)| self.add_root(name, piece.pos, Kind::Water, Some(mesh)))
    }

    /// Writes the whole file to `out`, which must be empty.
    pub(crate) fn write<const FULL: bool>(mut self, out: &mut (impl Write + Seek)) -> io::Result<()> {
        if self.roots.is_empty() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "a GLB needs at least one chunk"));
        }
        out.write_all(&[0; HEADER_BYTES as usize])?;
        document::write::<FULL>(out, &mut self)?;
        let end = out.stream_position()?;
        out.write_all(&b"   "[..(end.next_multiple_of(4) - end) as usize])?;
        let json = end.next_multiple_of(4) - HEADER_BYTES;
        let buffer = self.store.buffer_bytes;
        let binary = if buffer > 0 { 8 + buffer } else { 0 };
        let total = length_field(HEADER_BYTES + json + binary)?;

        if binary > 0 {
            out.write_all([length_field(buffer)?, *b"BIN\0"].as_flattened())?;
            self.store.pour_buffer(out)?;
        }
        out.seek(SeekFrom::Start(0))?;
        out.write_all([*b"glTF", 2u32.to_le_bytes(), total, length_field(json)?, *b"JSON"].as_flattened())
    }

    fn add_root(&mut self, name: String, pos: ChunkPos, kind: Kind, mesh: Option<&Mesh>) -> io::Result<()> {
        let part = mesh.map(|mesh| self.add_part(name.clone(), kind, mesh, &self.frame.uvs(pos, mesh))).transpose()?;
        self.roots.push(Root { name, pos, part });
        Ok(())
    }

    /// Adds a mesh to the buffer, and gives its place in `parts`.
    fn add_part(&mut self, name: String, kind: Kind, mesh: &Mesh, uvs: &[[f32; 2]]) -> io::Result<usize> {
        let list = self.index_list(kind, mesh)?;
        let offset = self.store.append(&floats(&mesh.positions))?;
        self.store.append(&floats(&mesh.normals))?;
        self.store.append(&linear_colours(&mesh.colours))?;
        self.store.append(&floats(uvs))?;
        let (vertices, bounds) = (mesh.positions.len() as u64, scene::bounds(&mesh.positions));
        let mesh = self.parts.last().map_or(0, |last| last.mesh + 1);
        self.parts.push(Part { mesh, name, kind, offset, vertices, bounds, list });
        Ok(self.parts.len() - 1)
    }

    /// The place in `lists` of a mesh's indices, which are written unless an earlier mesh had the same.
    fn index_list(&mut self, kind: Kind, mesh: &Mesh) -> io::Result<usize> {
        if let Some(found) = self.shared.iter().rposition(|(indices, _)| *indices == mesh.indices) {
            let list = self.shared[found].1;
            self.shared[found..].rotate_left(1);
            return Ok(list);
        }
        // glTF reserves the greatest value of an index's type.
        let width = if mesh.positions.len() <= usize::from(u16::MAX) { 2 } else { 4 };
        let mut bytes = match width {
            2 => Vec::from_iter(mesh.indices.iter().map(|&index| (index as u16).to_le_bytes())).into_flattened(),
            _ => Vec::from_iter(mesh.indices.iter().map(|index| index.to_le_bytes())).into_flattened(),
        };
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        let offset = self.store.append(&bytes)?;
        if kind == Kind::Ground {
            if self.shared.len() == SHARED_LISTS {
                self.shared.remove(0);
            }
            self.shared.push((mesh.indices.clone(), self.lists.len()));
        }
        self.lists.push(IndexList { offset, count: mesh.indices.len() as u64, width });
        Ok(self.lists.len() - 1)
    }
}

impl<S: Spool, Out: Write + Seek> Writer<Out> for Glb<S> {
    fn add(&mut self, piece: &Piece, skin: &Skin) -> io::Result<()> {
        self.push::<true>(piece, skin)
    }

    fn finish(self: Box<Self>, out: &mut Out) -> io::Result<()> {
        self.write::<true>(out)
    }
}

pub(crate) fn floats<const N: usize>(vectors: &[[f32; N]]) -> Vec<u8> {
    vectors.as_flattened().iter().map(|value| value.to_le_bytes()).collect::<Vec<_>>().into_flattened()
}

/// Opaque RGBA in linear light, where 8 bits would band in the dark tones.
fn linear_colours(colours: &[Colour]) -> Vec<u8> {
    static LIGHTS: LazyLock<[[u8; 2]; 256]> = LazyLock::new(|| {
        let light = |code: usize| Colour { r: code as u8, g: 0, b: 0 }.linear()[0];
        std::array::from_fn(|code| ((light(code) * f32::from(u16::MAX) + 0.5) as u16).to_le_bytes())
    });
    let lights = &*LIGHTS;
    let encode = |&Colour { r, g, b }: &Colour| [lights[r as usize], lights[g as usize], lights[b as usize], [255; 2]];
    colours.iter().map(encode).collect::<Vec<_>>().into_flattened().into_flattened()
}

#[cfg(test)]
mod tests {
    use seamkit_contract::{Base, Pitch, Recipe};
    use seamkit_world::{Extent, Placement, Shading, World};

    use super::size::{MOST_BYTES, bytes_beside_ground, least_bytes};
    use super::*;
    use crate::MeshOptions;

    fn to_glb(pieces: &[Piece]) -> io::Result<Vec<u8>> {
        crate::to_glb(pieces, MeshOptions::default())
    }

    fn inland_world() -> World {
        let mut settings = seamkit_contract::BaseSettings::new(1);
        settings.sea_level = None;
        let forest = Recipe::new(seamkit_kits::Forest).unwrap();
        let block = Placement::new(forest, Extent::new(ChunkPos::new(0, 0), [8, 8]), Pitch::Four);
        World::from_blocks(Base::new(settings).unwrap(), vec![block]).unwrap()
    }

    #[test]
    fn the_least_size_is_reached_and_is_close() {
        let world = inland_world();
        for shading in [Shading::Smooth, Shading::Flat] {
            let mut pieces: Vec<Piece> =
                world.chunks().map(|pos| Piece::of(&world.chunk(pos).unwrap(), shading)).collect();
            let beside = [false, true].map(|gpu_instancing| {
                let whole = crate::to_glb(&pieces, MeshOptions { gpu_instancing, ..MeshOptions::default() }).unwrap();
                (whole.len() as u64, pieces.iter().map(|piece| bytes_beside_ground(piece, gpu_instancing)).sum::<u64>())
            });
            assert!(pieces.iter().any(|piece| piece.water.is_some()));
            pieces.iter_mut().for_each(|piece| (piece.scatter, piece.water) = (Vec::new(), None));
            let (least, ground) = (least_bytes(&world, shading, false), to_glb(&pieces).unwrap().len() as u64);
            assert!(least <= ground && ground < least + least / 20, "{least} and {ground}");
            for (real, sampled) in beside.map(|(whole, sampled)| (whole - ground, sampled)) {
                assert!(sampled <= real && real < sampled + sampled / 2, "{sampled} and {real}");
            }
        }
    }

    #[test]
    fn a_length_past_32_bits_is_an_error_and_never_wraps() {
        let piece = Piece::of(&inland_world().chunk(ChunkPos::new(0, 0)).unwrap(), Shading::Smooth);
        let mut glb = Glb::new(io::Cursor::new(Vec::new()), Frame::of_pieces(MeshOptions::default(), &[]));
        glb.push::<true>(&piece, &Skin::default()).unwrap();
        glb.store.buffer_bytes = MOST_BYTES - 100;
        assert_eq!(
            glb.write::<true>(&mut io::Cursor::new(Vec::new())).unwrap_err().kind(),
            io::ErrorKind::FileTooLarge
        );
        assert_eq!(to_glb(&[]).unwrap_err().kind(), io::ErrorKind::InvalidInput);
    }
}
