//! The ground of a chunk or of a far tile, in one layout for one shader.

use seamkit::scene::{self, GroundPiece};

use crate::mesh::Mesh;
use crate::owned::Storage;
use crate::vector::Float3;

/// A square of ground with its water and bridges. The meshes alone, with their colours, are enough for a simple
/// renderer.
#[repr(C)]
pub struct Ground {
    /// The metres along its side.
    pub size: f32,
    /// The lowest metres of all its meshes, morphed or not.
    pub lowest: f32,
    /// The highest such metres.
    pub highest: f32,
    /// Of a far tile: the metres on the map at which the mix from `far_image` to `far_morph_image` ends.
    pub morph_distance: f32,
    /// Of a chunk: its level of detail, from 0 to 2.
    pub lod: u32,
    /// Whether it is a far tile, and not a chunk.
    pub is_far: bool,
    /// The ground, with the paint as its colours.
    pub mesh: Mesh,
    /// For each vertex of `mesh`: the height that it morphs to, the distance at which it is there, and the water's
    /// level, which lies under dry ground. It starts to move at three quarters of that distance, measured on the map.
    pub morphs: *const Float3,
    /// A layer for every four of its materials, with their weights on a square grid. Each layer has one more row, whose
    /// first texel holds those four materials' rows in the material table.
    pub weights: Image,
    /// Its sea, lakes and rivers.
    pub water: Mesh,
    /// The metres of water under each vertex of `water`, for when there is no `water_image`.
    pub water_depths: *const f32,
    /// At each of a chunk's vertices: the depth from -1 to 3 m; the flow along x and z, in 40ths of a metre a second
    /// from 128; and the bed's slope in 2,000ths. A far tile has none, and neither has deep, still water.
    pub water_image: Image,
    /// The parts of bridges that lie over it.
    pub bridges: Mesh,
    /// Of a far tile, in the place of the mesh's colours and normals: one layer has the sRGB colour and the share that
    /// is water, and the other the normal's x and z, in 127ths from 128.
    pub far_image: Image,
    /// The same of the next coarser tile.
    pub far_morph_image: Image,
}

/// Layers of RGBA bytes. One that is absent has none.
///
/// Filter those of a ground linearly, and never as sRGB. Their outer texels lie on the very edges of the square, so at
/// a share `s` of the way across it the texture coordinate is `(0.5 + s * (width - 1)) / (width, height)`.
#[repr(C)]
#[derive(Default)]
pub struct Image {
    /// Texels along a row.
    pub width: u32,
    /// Rows, which for a ground go by rising z.
    pub height: u32,
    /// How many layers it has.
    pub layer_count: u32,
    /// Layer by layer, and row by row.
    pub bytes: *const u8,
}

impl Ground {
    pub(crate) fn of(piece: GroundPiece, storage: &mut Storage) -> Ground {
        let (water, depths, water_image) =
            piece.water.map(|it| (Some(it.mesh), it.depths, it.image)).unwrap_or_default();
        let far = piece.far.map(|it| (Some(it.own), Some(it.morph), it.morph_distance));
        let (far_image, far_morph_image, morph_distance) = far.unwrap_or_default();
        Ground {
            size: piece.size,
            lowest: piece.span[0],
            highest: piece.span[1],
            morph_distance,
            lod: piece.chunk.map_or(0, |(_, lod)| lod.level() as u32),
            is_far: far_image.is_some(),
            mesh: Mesh::of(Some(piece.mesh), storage),
            morphs: storage.list(piece.morphs).cast(),
            weights: Image::of(Some(piece.weights), storage),
            water: Mesh::of(water, storage),
            water_depths: storage.list(depths),
            water_image: Image::of(water_image, storage),
            bridges: Mesh::of(piece.bridges, storage),
            far_image: Image::of(far_image, storage),
            far_morph_image: Image::of(far_morph_image, storage),
        }
    }
}

impl Image {
    fn of(image: Option<scene::Image>, storage: &mut Storage) -> Image {
        image.map_or_else(Image::default, |image| Image {
            width: image.width as u32,
            height: image.height as u32,
            layer_count: image.layers as u32,
            bytes: storage.list(image.texels).cast(),
        })
    }
}
