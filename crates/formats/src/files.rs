//! The files of any format: their names, and their writers.

use std::fs::File;
use std::io::{self, BufWriter, Cursor, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use seamkit_contract::ChunkPos;
use seamkit_world::{Piece, World};

use crate::content::Content;
use crate::fbx::Fbx;
use crate::format::Format;
use crate::frame::{Frame, MeshOptions, Origin};
use crate::glb::{self, Glb};
use crate::instances::InstanceList;
use crate::materials::{Skin, Skins};
use crate::obj::{self, Obj};
use crate::usdz::{self, Usdz};

/// The name of a build's files for the whole world, without its ending.
pub const WORLD: &str = "world";
/// The folder of the materials' textures.
pub const TEXTURES: &str = "textures";
/// The folder of the baked pictures of an OBJ, which cannot hold them.
pub const BAKED: &str = "baked";
/// What a GLB takes for each vertex of ground, with its triangles, water and objects. So much room saves regrowing.
const USUAL_VERTEX_BYTES: usize = 64;

/// One file that takes a world's chunks row by row, and does not hold them in memory.
///
/// Passing its format's limit is an error of the kind [`io::ErrorKind::FileTooLarge`].
pub trait Writer<Out = BufWriter<File>>: Send {
    /// Takes the next chunk.
    fn add(&mut self, piece: &Piece, skin: &Skin) -> io::Result<()>;

    /// Writes the whole file to `out`, which must be empty.
    fn finish(self: Box<Self>, out: &mut Out) -> io::Result<()>;
}

/// Where a [`Writer`] keeps its unfinished work.
pub trait Spool: Read + Write + Seek + Send + 'static {
    /// Copies all that it holds.
    fn pour(&mut self, out: &mut impl Write) -> io::Result<()> {
        self.rewind()?;
        io::copy(self, out).map(drop)
    }

    /// Copies these of its bytes.
    fn pour_run(&mut self, run: Range<u64>, out: &mut impl Write) -> io::Result<()> {
        self.seek(SeekFrom::Start(run.start))?;
        io::copy(&mut self.take(run.end - run.start), out).map(drop)
    }
}

impl Spool for File {}

impl Spool for Cursor<Vec<u8>> {
    fn pour(&mut self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(self.get_ref())
    }
}

/// The name of a format's one file for a whole world.
pub fn world_file(format: Format) -> String {
    format!("{}.{}", if format == Format::Instances { "instances" } else { WORLD }, format.extension())
}

/// The pattern of a format's tiles' names, if it has tiles in a build that does or does not `split` its meshes.
pub fn tiles(format: Format, split: bool) -> Option<String> {
    if format.is_heightfield() {
        return Some(format!("{}/*", format.name()));
    }
    split.then(|| format!("chunk_*.{}", format.extension()))
}

/// The name and the text of a file that a format's files refer to, if they were written with this `stem`.
pub fn companion(format: Format, stem: &str) -> Option<(String, String)> {
    (format == Format::Obj).then(|| (obj::library_name(stem), obj::library()))
}

/// The materials that the companion of an OBJ needs for these chunks, if they are baked.
pub fn baked_companion(chunks: impl Iterator<Item = ChunkPos>) -> String {
    chunks.map(obj::baked_material).collect()
}

/// The files of a chunk's [pictures](Skin::pictures), to which those materials refer.
pub fn baked_files(pos: ChunkPos) -> [String; 2] {
    ["colour", "normal"].map(|picture| format!("{BAKED}/chunk_{}_{}_{picture}.png", pos.x, pos.z))
}

/// A writer that keeps its unfinished work in `spool`. `stem` names its companion.
pub fn writer<Out: Write + Seek>(
    format: Format,
    spool: impl Spool,
    frame: Frame,
    stem: &str,
) -> io::Result<Box<dyn Writer<Out>>> {
    Ok(match format {
        Format::Glb => Box::new(Glb::new(spool, frame)),
        Format::Obj => Box::new(Obj::new(spool, frame, stem)?),
        Format::Fbx => Box::new(Fbx::new(spool, frame)?),
        Format::Usdz => Box::new(Usdz::new(spool, frame)),
        Format::Instances => Box::new(InstanceList { spool, frame }),
        Format::Heightmap | Format::Unity | Format::Unreal | Format::Godot => {
            return Err(io::Error::new(
                io::ErrorKind::Unsupported,
                "a heightfield is made by a `Build`, not of meshes",
            ));
        }
    })
}

/// A whole file for a few chunks, made in memory.
pub fn encode(format: Format, pieces: &[Piece], frame: Frame, stem: &str) -> io::Result<Vec<u8>> {
    encode_with(format, pieces, &Skin::default(), frame, stem)
}

/// The same for the one chunk that has this skin.
pub fn encode_tile(format: Format, piece: &Piece, skin: &Skin, frame: Frame) -> io::Result<Vec<u8>> {
    encode_with(format, std::slice::from_ref(piece), skin, frame, WORLD)
}

fn encode_with(format: Format, pieces: &[Piece], skin: &Skin, frame: Frame, stem: &str) -> io::Result<Vec<u8>> {
    let (mut writer, mut file) = (writer(format, buffer(pieces), frame, stem)?, buffer(pieces));
    pieces.iter().try_for_each(|piece| writer.add(piece, skin))?;
    writer.finish(&mut file)?;
    Ok(file.into_inner())
}

fn buffer(pieces: &[Piece]) -> Cursor<Vec<u8>> {
    let vertices: usize = pieces.iter().map(|piece| piece.ground.positions.len()).sum();
    Cursor::new(Vec::with_capacity(vertices * USUAL_VERTEX_BYTES))
}

/// The least bytes that the world needs, if that is more than one file can hold.
pub fn excess(format: Format, world: &World, content: &Content, skins: &Skins) -> Option<u64> {
    let meshes = match format {
        Format::Glb => glb::excess(world, content),
        Format::Usdz => usdz::excess(world, content),
        _ => return None,
    };
    meshes.or_else(|| skins.excess(world, u32::MAX.into()))
}

/// Whether a file of these bytes is a companion that this or an earlier release wrote. Those have one text for every
/// world, so they need no record.
pub fn is_companion(bytes: &[u8]) -> bool {
    [obj::library().as_bytes(), obj::WHITE_LIBRARY.as_bytes()].contains(&bytes)
}

/// The GLB of some pieces, in memory.
///
/// Here [`Origin::Auto`] is always the world's own zero, so that the GLBs of separate calls fit together. Positions in a
/// GLB count from their chunk, so the file is exact at any distance.
///
/// # Errors
/// If there are none, if they pass the format's limit of 4 GB, or if a layer's own model cannot be used.
pub fn to_glb(pieces: &[Piece], options: MeshOptions) -> io::Result<Vec<u8>> {
    glb_in_memory::<true>(pieces, options)
}

/// [`to_glb`] with stand-ins in the place of own models, which spares the ES module the code for those.
pub fn to_plain_glb(pieces: &[Piece], options: MeshOptions) -> io::Result<Vec<u8>> {
    glb_in_memory::<false>(pieces, options)
}

fn glb_in_memory<const FULL: bool>(pieces: &[Piece], mut options: MeshOptions) -> io::Result<Vec<u8>> {
    if options.origin == Origin::Auto {
        options.origin = Origin::World;
    }
    let (mut glb, mut file) = (Glb::new(buffer(pieces), Frame::of_pieces(options, pieces)), buffer(pieces));
    let skin = Skin::default();
    pieces.iter().try_for_each(|piece| glb.push::<FULL>(piece, &skin))?;
    glb.write::<FULL>(&mut file)?;
    Ok(file.into_inner())
}
