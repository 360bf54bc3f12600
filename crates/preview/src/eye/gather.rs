//! Making the scene: all that the eye sees, and all that casts a shadow into that.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::{DVec3, Quat, Vec3, dvec3, vec3};
use rayon::prelude::*;
use seamkit_contract::{CHUNK_SIZE, Chunk, ChunkPos, Colour, Layer, Material, Point};
use seamkit_world::{AssetError, CoverRange, Extent, GroundCover, GroundShader, Mesh, Prop, Shading, World};

use super::camera::Camera;
use super::scene::{Ground, Object, Placed, Scene, Water};
use crate::{Preview, PreviewError};

const COVER: CoverRange = CoverRange { full: 26.0, end: 260.0 };
/// A prop's levels are made for pictures with about so many pixels to a radian.
const USUAL_FOCAL: f32 = 950.0;

type Shader = Result<Arc<GroundShader>, AssetError>;

pub(super) struct Gathering<'a> {
    world: &'a World,
    preview: &'a Preview,
    camera: &'a Camera,
    eye: DVec3,
    /// The unit vector towards the sun.
    sun: Vec3,
    /// By the materials' ids.
    shaders: Mutex<BTreeMap<u64, Arc<OnceLock<Shader>>>>,
}

impl<'a> Gathering<'a> {
    pub(super) fn new(
        world: &'a World,
        preview: &'a Preview,
        camera: &'a Camera,
        eye: DVec3,
        sun: Vec3,
    ) -> Gathering<'a> {
        Gathering { world, preview, camera, eye, sun, shaders: Mutex::default() }
    }

    pub(super) fn scene(&self, progress: &(dyn Fn(usize) + Sync)) -> Result<Scene, PreviewError> {
        let around = Extent::new(Point::new(self.eye.x, self.eye.z).chunk(), [1; 2]).grown(8);
        let chunks = Vec::from_iter(
            around
                .chunks()
                .filter(|&pos| self.world.contains(pos) && self.matters(self.offset(pos), CHUNK_SIZE as f32)),
        );
        let parts: Vec<_> = chunks.par_iter().map(|&pos| self.chunk(pos).inspect(|_| progress(chunks.len()))).collect();
        let mut scene = Scene::default();
        for part in parts {
            scene.extend(part?);
        }
        Ok(scene)
    }

    /// Whether a square of the map can show, or shade what does, whatever its height.
    fn matters(&self, corner: Vec3, side: f32) -> bool {
        let (middle, radius) = ((corner + side / 2.0).with_y(0.0), side / std::f32::consts::SQRT_2);
        let rises = [-1.0, -0.5, -0.2, 0.0, 0.2, 0.5].map(|slope| middle.with_y(slope * middle.length()));
        let shadow = -self.sun.with_y(0.0).normalize_or_zero() * (70.0 + 0.25 * middle.length());
        middle.length() < radius + 80.0
            || rises.iter().any(|&centre| self.camera.sees(centre, radius) || self.camera.sees(centre + shadow, radius))
    }

    fn offset(&self, pos: ChunkPos) -> Vec3 {
        let [x, z] = pos.origin().metres();
        (dvec3(x, 0.0, z) - self.eye).as_vec3()
    }

    fn chunk(&self, pos: ChunkPos) -> Result<Scene, PreviewError> {
        let (chunk, offset, mut scene) = (Arc::new(self.world.chunk(pos)?), self.offset(pos), Scene::default());
        let mut materials = Vec::new();
        for weights in chunk.materials().filter(|_| self.preview.shading == Shading::Smooth) {
            let each = (0..chunk.heights.len()).map(|index| weights.at(index));
            materials.push((self.shader(weights.id(), weights.material())?, each.collect()));
        }
        scene
            .grounds
            .push(Ground { placed: Placed::new(Mesh::ground(&chunk, self.preview.shading), offset), materials });
        scene
            .grounds
            .extend(Mesh::bridges(&chunk).map(|it| Ground { placed: Placed::new(it, offset), materials: Vec::new() }));
        scene.waters.extend(
            Mesh::water(&chunk).map(|it| Water { placed: Placed::new(it, offset), chunk: Some(chunk.clone()) }),
        );
        if self.preview.scatter {
            for scatter in &chunk.scatter {
                let prop = Prop::of(&scatter.layer)?;
                let objects = scatter.instances.iter().map(|it| {
                    self.object(
                        &prop,
                        it.id,
                        offset + Vec3::from(it.position),
                        it.rotation,
                        Vec3::splat(it.scale),
                        it.tint,
                    )
                });
                scene.objects.extend(objects.filter_map(|object| self.of_layer(&scatter.layer, object)));
            }
        }
        if self.preview.scatter && self.preview.shading == Shading::Smooth {
            self.cover(&chunk, offset, &mut scene.objects);
        }
        Ok(scene)
    }

    fn cover(&self, chunk: &Chunk, offset: Vec3, objects: &mut Vec<Object>) {
        let (half, count) = (GroundCover::PATCH / 2.0, GroundCover::PATCHES);
        for patch in (0..count * count).map(|n| [n % count, n / count]) {
            let [x, z] = patch.map(|n| (2 * n + 1) as f32 * half);
            let middle = offset + vec3(x, chunk.height_at(x, z).unwrap_or(-offset.y), z);
            let share = COVER.share((middle.length() - 2.0 * half).max(0.0));
            if share == 0.0 || !self.camera.sees(middle, 2.5 * half) {
                continue;
            }
            for cover in GroundCover::of(chunk, patch, share) {
                let prop = Prop::cover(cover.kind);
                for it in cover.clumps {
                    let foot = offset + Vec3::from(it.position);
                    let [width, height] = COVER.size(it.rank, foot.length());
                    // A walker has trodden down what would fill the picture.
                    let scale = vec3(width, height, width) * it.scale;
                    if height > 0.0
                        && (foot + scale.y * cover.kind.height() * Vec3::Y).length() > 0.9
                        && self.camera.sees(foot, 3.0)
                    {
                        objects.push(Object {
                            is_low: true,
                            ..self.object(&prop, it.bits, foot, it.rotation, scale, it.tint)
                        });
                    }
                }
            }
        }
    }

    fn object(&self, prop: &Arc<Prop>, id: u64, foot: Vec3, rotation: [f32; 4], scale: Vec3, tint: Colour) -> Object {
        let variant = prop.variant(id);
        // A still picture can afford twice a game's detail.
        let level = prop.level(variant, scale.y, 0.5 * foot.length() * USUAL_FOCAL / self.camera.focal);
        let (rotation, tint) = (Quat::from_array(rotation), tint.linear().into());
        Object { prop: prop.clone(), variant, foot, rotation, scale, tint, level, is_low: false }
    }

    /// An instance of a layer, unless it is under a pixel across.
    fn of_layer(&self, layer: &Layer, object: Object) -> Option<Object> {
        (object.radius() * self.camera.focal > object.foot.length())
            .then_some(Object { is_low: !layer.shadow, ..object })
    }

    fn shader(&self, id: u64, material: &Material) -> Shader {
        let slot = self.shaders.lock().unwrap_or_else(PoisonError::into_inner).entry(id).or_default().clone();
        slot.get_or_init(|| GroundShader::new(material).map(Arc::new)).clone()
    }
}
