//! A heightfield's samples in the order, the units and the frame of each engine.

use seamkit_contract::CHUNK_SIZE;

use super::{GroundShape, Heightfield};

const SIZE: f32 = CHUNK_SIZE as f32;
const MIDDLE: [f32; 3] = [SIZE / 2.0, 0.0, SIZE / 2.0];

/// For Rapier's and parry's `HeightField`. Every cell needs `ZIGZAG_SUBDIVISION` to have the mesh's diagonal.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RapierField {
    /// Both `nrows` and `ncols`.
    pub side: usize,
    /// Metres, at `x * side + z`.
    pub heights: Vec<f32>,
    /// The `[row, column]`, which is `[z, x]`, of each cell that needs `CELL_REMOVED`.
    pub holes: Vec<[usize; 2]>,
    /// The shape's scale: its whole extent along x and z.
    pub scale: [f32; 3],
    /// Where the shape goes: the chunk's middle.
    pub translation: [f32; 3],
}

/// For Jolt's `HeightFieldShapeSettings`, on a body at the chunk's origin.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct JoltField {
    /// `mSampleCount`.
    pub side: usize,
    /// `mHeightSamples`: metres, at `z * side + x`.
    pub samples: Vec<f32>,
    /// `mScale`.
    pub scale: [f32; 3],
}

/// For Godot's `HeightMapShape3D`, which cuts its cells along the other diagonal. The samples are laid out for a shape
/// that is turned a quarter, which gives it the mesh's.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GodotField {
    /// Both `map_width` and `map_depth`.
    pub side: usize,
    /// `map_data`: heights in pitches.
    pub data: Vec<f32>,
    /// The x, y and z axes of the shape's `Transform3D`: the quarter turn, scaled by the pitch.
    pub basis: [[f32; 3]; 3],
    /// The origin of the shape's `Transform3D`: the chunk's middle.
    pub origin: [f32; 3],
}

impl GroundShape {
    /// This ground for Rapier.
    pub fn for_rapier(&self) -> GroundShape<RapierField> {
        self.laid_out(true, |field| {
            let (side, cells) = (field.side(), field.pitch().cells());
            let cells = (0..cells * cells).map(|n| [n / cells, n % cells]);
            RapierField {
                side,
                heights: (0..side * side).map(|n| field.heights()[n % side * side + n / side]).collect(),
                holes: cells.filter(|&[j, i]| field.is_hole(i, j)).collect(),
                scale: [SIZE, 1.0, SIZE],
                translation: MIDDLE,
            }
        })
    }

    /// This ground for Jolt. With a hole it is a trimesh: Jolt takes away samples, which cannot outline every hole.
    pub fn for_jolt(&self) -> GroundShape<JoltField> {
        self.laid_out(false, |field| {
            let pitch = field.pitch().metres();
            JoltField { side: field.side(), samples: field.heights().to_vec(), scale: [pitch, 1.0, pitch] }
        })
    }

    /// This ground for Godot. With a hole it is a trimesh, as for Jolt.
    pub fn for_godot(&self) -> GroundShape<GodotField> {
        self.laid_out(false, |field| {
            let (side, pitch) = (field.side(), field.pitch().metres());
            // The shape's rows run along the world's x, and its columns against z.
            let sample = |n: usize| field.heights()[(side - 1 - n % side) * side + n / side] / pitch;
            GodotField {
                side,
                data: (0..side * side).map(sample).collect(),
                basis: [[0.0, 0.0, -pitch], [0.0, pitch, 0.0], [pitch, 0.0, 0.0]],
                origin: MIDDLE,
            }
        })
    }

    fn laid_out<Field>(&self, takes_holes: bool, layout: impl Fn(&Heightfield) -> Field) -> GroundShape<Field> {
        match self {
            GroundShape::Trimesh(mesh) => GroundShape::Trimesh(mesh.clone()),
            GroundShape::Heightfield(field) if field.has_holes() && !takes_holes => {
                GroundShape::Trimesh(field.trimesh())
            }
            GroundShape::Heightfield(field) => GroundShape::Heightfield(layout(field)),
        }
    }
}
