//! Where a file's zero lies, and how textures lie on its meshes.

use seamkit_contract::{CHUNK_SIZE, ChunkPos};
use seamkit_world::{Extent, Mesh, Piece};

/// UVs and far worlds count from a multiple of this many chunks. So a world near zero counts its UVs from zero, and a
/// far one mostly keeps its origin as it grows.
const LATTICE: i32 = 64;
/// After this many chunks UVs start again, before an `f32` rounds them by more than a millimetre.
const UV_SPAN: i32 = 512;
/// Beyond this many chunks from zero, an `f32` steps by more than a millimetre.
const FAR: i32 = 256;
/// A world that has a part near zero is still moved if its middle is more than this many chunks out.
const FAR_MIDDLE: i32 = 1024;

/// What all mesh formats have in common. Start from the default and change the fields.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MeshOptions {
    /// The place that becomes x = 0, z = 0. It moves no height, and no texture on the ground.
    pub origin: Origin,
    /// The size of a texture on the ground.
    pub uv_repeat: UvRepeat,
    /// Whether a GLB holds its scattered objects as GPU instances (`EXT_mesh_gpu_instancing`), in place of a node each.
    ///
    /// three.js draws those faster. Godot and Bevy do not read the extension, and show only a few of the objects.
    pub gpu_instancing: bool,
}

/// The place that becomes zero in a file. It is a chunk's corner, so moving there rounds nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// The world's own zero, unless what is written lies too far from it for an `f32`: all of it over 16 km out, or its
    /// middle over 65 km. Then it is the multiple of 64 chunks that is nearest to that middle.
    #[default]
    Auto,
    /// The world's own zero.
    World,
    /// The corner nearest the middle of what is written.
    Centre,
    /// The lowest corner of this chunk.
    Chunk(ChunkPos),
}

impl Origin {
    /// The chunk whose lowest corner becomes zero, in the files of a world or a block of this extent.
    pub fn chunk(self, extent: Extent) -> ChunkPos {
        match self {
            Origin::Auto if is_far(extent) => on_lattice(middle(extent)),
            Origin::Auto | Origin::World => ChunkPos::default(),
            Origin::Centre => middle(extent),
            Origin::Chunk(pos) => pos,
        }
    }
}

fn is_far(extent: Extent) -> bool {
    let Extent { at, size } = extent;
    let is_beyond = |start: i32, chunks: u32| start >= FAR || start + chunks as i32 <= -FAR;
    let ChunkPos { x, z } = middle(extent);
    is_beyond(at.x, size[0]) || is_beyond(at.z, size[1]) || x.abs().max(z.abs()) > FAR_MIDDLE
}

fn middle(extent: Extent) -> ChunkPos {
    extent.at.offset((extent.size[0] / 2) as i32, (extent.size[1] / 2) as i32)
}

fn on_lattice(pos: ChunkPos) -> ChunkPos {
    ChunkPos::new(nearest(pos.x, LATTICE), nearest(pos.z, LATTICE))
}

/// The metres of ground that one repeat of a texture covers. The default is 4.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UvRepeat(f64);

impl UvRepeat {
    /// The fewest metres.
    pub const LEAST: f64 = 0.01;
    /// The most metres.
    pub const MOST: f64 = 100_000.0;

    /// So many metres, if they are from [`UvRepeat::LEAST`] to [`UvRepeat::MOST`].
    pub fn new(metres: f64) -> Option<UvRepeat> {
        (UvRepeat::LEAST..=UvRepeat::MOST).contains(&metres).then_some(UvRepeat(metres))
    }

    /// Its metres.
    pub fn metres(self) -> f64 {
        self.0
    }
}

impl Default for UvRepeat {
    fn default() -> UvRepeat {
        UvRepeat(4.0)
    }
}

/// [`MeshOptions`], settled for one world. All of its files share one.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    /// The chunk whose lowest corner is zero.
    pub origin: ChunkPos,
    /// Metres of ground to one repeat of a texture.
    pub uv_repeat: f64,
    pub(crate) gpu_instancing: bool,
    /// The chunk near the world's middle that UVs count from.
    uv_home: ChunkPos,
}

seamkit_contract::fingerprint_fields!(Frame { origin, uv_repeat, gpu_instancing, uv_home });

impl Frame {
    /// The frame of a world of this extent.
    pub fn new(options: MeshOptions, extent: Extent) -> Frame {
        Frame {
            origin: options.origin.chunk(extent),
            uv_repeat: options.uv_repeat.metres(),
            gpu_instancing: options.gpu_instancing,
            uv_home: on_lattice(middle(extent)),
        }
    }

    /// The frame of a file that holds just these.
    pub fn of_pieces(options: MeshOptions, pieces: &[Piece]) -> Frame {
        let ends = |axis: fn(&Piece) -> i32| {
            [pieces.iter().map(axis).min(), pieces.iter().map(axis).max()].map(Option::unwrap_or_default)
        };
        let ([west, east], [north, south]) = (ends(|piece| piece.pos.x), ends(|piece| piece.pos.z));
        let size = [east.abs_diff(west) + 1, south.abs_diff(north) + 1];
        Frame::new(options, Extent::new(ChunkPos::new(west, north), size))
    }

    /// The metres from the file's zero to a chunk's lowest corner, as `[x, z]`.
    pub(crate) fn corner(&self, pos: ChunkPos) -> [f64; 2] {
        let (to, from) = (pos.origin().metres(), self.origin.origin().metres());
        [to[0] - from[0], to[1] - from[1]]
    }

    /// The UV of each vertex of a chunk's mesh, with v running down a picture as in glTF.
    ///
    /// It is the world's x and z in repeats, less a whole number. So it depends on the place alone, and both sides of
    /// a seam get the same bits. An upright face takes its length and its height instead.
    pub(crate) fn uvs(&self, pos: ChunkPos, mesh: &Mesh) -> Vec<[f32; 2]> {
        let (corner, whole) = (pos.origin().metres(), self.whole_repeats(pos));
        let along =
            |axis: usize, metres: f32| ((corner[axis] + f64::from(metres)) / self.uv_repeat - whole[axis]) as f32;
        let uv = |(&[x, y, z], normal): (&[f32; 3], &[f32; 3])| {
            if normal[1] != 0.0 {
                return [along(0, x), along(1, z)];
            }
            [along(0, x) * normal[2] - along(1, z) * normal[0], (f64::from(-y) / self.uv_repeat) as f32]
        };
        mesh.positions.iter().zip(&mesh.normals).map(uv).collect()
    }

    /// The whole numbers that are taken off a chunk's u and v.
    pub(crate) fn whole_repeats(&self, pos: ChunkPos) -> [f64; 2] {
        [(pos.x, self.uv_home.x), (pos.z, self.uv_home.z)].map(|(chunk, home)| {
            let start = home + nearest(chunk - home, UV_SPAN);
            (f64::from(start) * f64::from(CHUNK_SIZE) / self.uv_repeat).floor()
        })
    }

    /// The same texture on the same ground, for formats whose v runs up a picture.
    pub(crate) fn upward_uvs(&self, pos: ChunkPos, mesh: &Mesh) -> Vec<[f32; 2]> {
        self.uvs(pos, mesh).into_iter().map(|[u, v]| [u, 1.0 - v]).collect()
    }

    /// The frame of a stand-in, whose UVs count from its own foot when it is given as chunk (0, 0).
    pub(crate) fn local(&self) -> Frame {
        Frame { uv_home: ChunkPos::default(), ..*self }
    }
}

/// The multiple of `step` nearest to `value`.
fn nearest(value: i32, step: i32) -> i32 {
    (value + step / 2).div_euclid(step) * step
}
