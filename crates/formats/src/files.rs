//! The files of any format: their names, and their writers.

use std::fs::File;
use std::io::{self, BufWriter, Cursor, Read, Seek, Write};

use seamkit_world::{Piece, World};

use crate::content::Content;
use crate::fbx::Fbx;
use crate::format::Format;
use crate::frame::{Frame, MeshOptions, Origin};
use crate::glb::{self, Glb};
use crate::instances::InstanceList;
use crate::obj::{self, Obj};
use crate::usdz::{self, Usdz};

/// The name of a build's files for the whole world, without its ending.
pub const WORLD: &str = "world";
/// What a GLB takes for each vertex of ground, with its triangles, water and objects. So much room saves regrowing.
const USUAL_VERTEX_BYTES: usize = 64;

/// One file that takes a world's chunks row by row, and does not hold them in memory.
///
/// Passing its format's limit is an error of the kind [`io::ErrorKind::FileTooLarge`].
pub trait Writer<Out = BufWriter<File>>: Send {
    /// Takes the next chunk.
    fn add(&mut self, piece: &Piece) -> io::Result<()>;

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
    let vertices: usize = pieces.iter().map(|piece| piece.ground.positions.len()).sum();
    let buffer = || Cursor::new(Vec::with_capacity(vertices * USUAL_VERTEX_BYTES));
    let (mut writer, mut file) = (writer(format, buffer(), frame, stem)?, buffer());
    pieces.iter().try_for_each(|piece| writer.add(piece))?;
    writer.finish(&mut file)?;
    Ok(file.into_inner())
}

/// The least bytes that the world needs, if that is more than one file can hold.
pub fn excess(format: Format, world: &World, content: &Content) -> Option<u64> {
    match format {
        Format::Glb => glb::excess(world, content),
        Format::Usdz => usdz::excess(world, content),
        _ => None,
    }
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
/// If there are none, or they pass the format's limit of 4 GB.
pub fn to_glb(pieces: &[Piece], mut options: MeshOptions) -> io::Result<Vec<u8>> {
    if options.origin == Origin::Auto {
        options.origin = Origin::World;
    }
    encode(Format::Glb, pieces, Frame::of_pieces(options, pieces), WORLD)
}
