//! What there is to draw. All places are metres from the eye.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use seamkit_contract::Chunk;
use seamkit_world::{FarTile, GroundShader, Mesh, Prop, PropPart};

#[derive(Default)]
pub(super) struct Scene {
    pub grounds: Vec<Ground>,
    pub waters: Vec<Water>,
    pub objects: Vec<Object>,
}

/// A mesh, where it lies.
pub(super) struct Placed {
    pub mesh: Mesh,
    pub offset: Vec3,
    /// Of a ball round it.
    pub centre: Vec3,
    pub radius: f32,
}

/// A piece of the ground, or a bridge.
pub(super) struct Ground {
    pub placed: Placed,
    pub source: Source,
    /// For each material of its chunk, or each surface of its tile. Without any, it has its colours alone.
    pub shaders: Vec<Arc<GroundShader>>,
}

pub(super) enum Source {
    /// The mesh has all that there is to know.
    Mesh,
    /// The mesh has this chunk's vertices.
    Chunk(Arc<Chunk>),
    Tile(Arc<FarTile>),
}

pub(super) struct Water {
    pub placed: Placed,
    /// The chunk under it, which knows its depth and its flow.
    pub chunk: Option<Arc<Chunk>>,
}

/// An instance of a layer, or a clump of cover.
pub(super) struct Object {
    pub prop: Arc<Prop>,
    pub variant: usize,
    pub foot: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    /// In linear light.
    pub tint: Vec3,
    /// The level of detail that the eye sees.
    pub level: usize,
    /// Whether it is so small that only the nearest shadow map has it.
    pub is_low: bool,
}

impl Scene {
    pub(super) fn extend(&mut self, other: Scene) {
        self.grounds.extend(other.grounds);
        self.waters.extend(other.waters);
        self.objects.extend(other.objects);
    }
}

impl Ground {
    pub(super) fn plain(mesh: Mesh, offset: Vec3) -> Ground {
        Ground { placed: Placed::new(mesh, offset), source: Source::Mesh, shaders: Vec::new() }
    }
}

impl Placed {
    pub(super) fn new(mesh: Mesh, offset: Vec3) -> Placed {
        let points = mesh.positions.iter().map(|&point| Vec3::from(point));
        let (least, most) = (points.clone().fold(Vec3::MAX, Vec3::min), points.fold(Vec3::MIN, Vec3::max));
        Placed { centre: offset + least.midpoint(most), radius: least.distance(most) / 2.0, mesh, offset }
    }
}

impl Object {
    pub(super) fn pose(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.foot)
    }

    /// The radius of a ball round its foot that holds it.
    pub(super) fn radius(&self) -> f32 {
        let [least, most] = self.prop.bounds.map(|corner| Vec3::from(corner).abs());
        (least.max(most) * self.scale).length()
    }

    pub(super) fn parts(&self, level: usize) -> &[PropPart] {
        &self.prop.variants[self.variant][level].parts
    }
}
