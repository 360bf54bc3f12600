//! The formats that a build writes, and what it needs of each.

use std::fs::File;
use std::io::{self, BufWriter, Cursor, Read, Seek, Write};

use seamkit_world::{Piece, World};

use crate::build::Build;
use crate::fbx::Fbx;
use crate::frame::Frame;
use crate::glb::{self, Glb};
use crate::instances::InstanceList;
use crate::obj::{self, Obj};
use crate::usdz::{self, Usdz};

/// The name of a build's files for the whole world, without its ending.
pub(crate) const WORLD: &str = "world";
/// What a GLB takes for each vertex of ground, with its triangles, water and objects. So much room saves regrowing.
const USUAL_VERTEX_BYTES: usize = 64;

/// A format for a world's geometry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Binary glTF, with a node for each chunk. One file holds at most 4 GB.
    #[default]
    Glb,
    /// Wavefront OBJ, with its materials in an MTL file beside it.
    Obj,
    /// Binary FBX 7.5.
    Fbx,
    /// A package of Universal Scene Description. One file holds at most 4 GB.
    Usdz,
    /// JSON Lines, with a line for each scattered object, for placing models of your own.
    Instances,
    /// A heightfield as a 16-bit PNG, with maps of surface, colour, normal, water, kit and scatter.
    Heightmap,
    /// A heightfield for Unity's terrain.
    Unity,
    /// A heightfield for Unreal's landscape.
    Unreal,
    /// A heightfield for Godot's Terrain3D.
    Godot,
}

/// One file that takes a world's chunks row by row, and does not hold them in memory.
///
/// Passing its format's limit is an error of the kind [`io::ErrorKind::FileTooLarge`].
pub(crate) trait Writer<Out = BufWriter<File>>: Send {
    fn add(&mut self, piece: &Piece) -> io::Result<()>;

    /// Writes the whole file to `out`, which must be empty.
    fn finish(self: Box<Self>, out: &mut Out) -> io::Result<()>;
}

/// Where a [`Writer`] keeps its unfinished work.
pub(crate) trait Spool: Read + Write + Seek + Send + 'static {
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

impl Format {
    /// Every format.
    pub const ALL: &[Format] = &[
        Format::Glb,
        Format::Obj,
        Format::Fbx,
        Format::Usdz,
        Format::Instances,
        Format::Heightmap,
        Format::Unity,
        Format::Unreal,
        Format::Godot,
    ];
    /// The formats that hold meshes.
    pub const MESHES: &[Format] = &[Format::Glb, Format::Obj, Format::Fbx, Format::Usdz];

    /// Its name on the command line and in the manifest. A heightfield's folder has it too.
    pub fn name(self) -> &'static str {
        match self {
            Format::Glb | Format::Obj | Format::Fbx | Format::Usdz => self.extension(),
            Format::Instances => "instances",
            Format::Heightmap => "heightmap",
            Format::Unity => "unity",
            Format::Unreal => "unreal",
            Format::Godot => "godot",
        }
    }

    /// Whether it is a folder of images.
    pub fn is_heightfield(self) -> bool {
        matches!(self, Format::Heightmap | Format::Unity | Format::Unreal | Format::Godot)
    }

    /// The ending of its files' names, without the dot. For a heightfield, that of its heights.
    pub fn extension(self) -> &'static str {
        match self {
            Format::Glb => "glb",
            Format::Obj => "obj",
            Format::Fbx => "fbx",
            Format::Usdz => "usdz",
            Format::Instances => "jsonl",
            Format::Heightmap | Format::Unreal => "png",
            Format::Unity => "raw",
            Format::Godot => "exr",
        }
    }

    /// The name of its one file for a whole world.
    pub(crate) fn world_file(self) -> String {
        format!("{}.{}", if self == Format::Instances { "instances" } else { WORLD }, self.extension())
    }

    /// The pattern of its tiles' names, if it has tiles in a build that does or does not `split` its meshes.
    pub(crate) fn tiles(self, split: bool) -> Option<String> {
        if self.is_heightfield() {
            return Some(format!("{}/*", self.name()));
        }
        split.then(|| format!("chunk_*.{}", self.extension()))
    }

    /// The name and the text of a file that its files refer to, if they were written with this `stem`.
    pub(crate) fn companion(self, stem: &str) -> Option<(String, String)> {
        (self == Format::Obj).then(|| (obj::library_name(stem), obj::library()))
    }

    /// A writer that keeps its unfinished work in `spool`. `stem` names its companion.
    pub(crate) fn writer<Out: Write + Seek>(
        self,
        spool: impl Spool,
        frame: Frame,
        stem: &str,
    ) -> io::Result<Box<dyn Writer<Out>>> {
        Ok(match self {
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
    pub(crate) fn encode(self, pieces: &[Piece], frame: Frame, stem: &str) -> io::Result<Vec<u8>> {
        let vertices: usize = pieces.iter().map(|piece| piece.ground.positions.len()).sum();
        let buffer = || Cursor::new(Vec::with_capacity(vertices * USUAL_VERTEX_BYTES));
        let (mut writer, mut file) = (self.writer(buffer(), frame, stem)?, buffer());
        pieces.iter().try_for_each(|piece| writer.add(piece))?;
        writer.finish(&mut file)?;
        Ok(file.into_inner())
    }

    /// The least bytes that the world needs, if that is more than one file can hold.
    pub(crate) fn excess(self, world: &World, build: &Build) -> Option<u64> {
        match self {
            Format::Glb => glb::excess(world, build),
            Format::Usdz => usdz::excess(world, build),
            _ => None,
        }
    }
}
