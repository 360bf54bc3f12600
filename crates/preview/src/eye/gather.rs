//! Making the scene: all that the eye sees, and all that casts a shadow into that.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::{DVec3, Quat, Vec3, dvec3, vec3};
use rayon::prelude::*;
use seamkit_contract::math::ramp;
use seamkit_contract::{CHUNK_SIZE, Chunk, ChunkPos, Colour, Lod, Material, Point, Scatter, Surface};
use seamkit_world::{
    AssetError, ChunkError, CoverPatch, CoverRange, FarMesh, FarPlace, FarSelection, FarSettings, FarTile,
    GroundShader, Mesh, Prop, Shading, World,
};

use super::atmosphere::horizon;
use super::camera::Camera;
use super::scene::{Ground, Object, Placed, Scene, Source, Water};
use crate::prop_part::USUAL_FOCAL;
use crate::{Preview, PreviewError};

/// The pixels that the far view's error may fill.
const ERROR_PIXELS: f32 = 2.2;
/// The most metres to which chunks are built.
const FURTHEST_CHUNK: f64 = 1000.0;
const COVER: CoverRange = CoverRange { full: 26.0, end: 260.0 };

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
        let error = f64::from(ERROR_PIXELS / self.camera.focal).clamp(0.001, 0.05);
        let trees = if self.preview.scatter { (4.0 * f64::from(self.camera.focal)).min(5000.0) } else { 0.0 };
        let settings = FarSettings::new(horizon(self.world).into()).with_screen_error(error).with_tree_distance(trees);
        let matters =
            |place: FarPlace| matters(self.camera, self.sun, self.offset(place.corner()), place.size() as f32);
        let eye = FarPlace::holding(Point::new(self.eye.x, self.eye.z).chunk(), 0).extent();
        let reach = settings.chunk_distance().min(FURTHEST_CHUNK);
        let near = eye.grown(reach as u32 / CHUNK_SIZE as u32 + 1).chunks().filter(|&pos| {
            self.world.contains(pos) && FarPlace::holding(pos, 0).distance([self.eye.x, self.eye.z]) <= reach
        });
        let mut selection = FarSelection::with_chunks(near, self.eye.into(), &settings).expect("each is in range");
        selection.chunks.retain(|&pos| matters(FarPlace::holding(pos, 0)));
        selection.tiles.retain(|&place| matters(place));

        let step = || progress(selection.chunks.len() + selection.tiles.len());
        let chunks = in_order(&selection.chunks, |&pos| Ok(Arc::new(self.world.chunk(pos).inspect(|_| step())?)))?;
        let tiles = in_order(&selection.tiles, |&place| {
            Ok(Arc::new(FarTile::build(self.world, place, &settings).inspect(|_| step()).map_err(ChunkError::Kit)?))
        })?;
        let far = |tile: &Arc<FarTile>| {
            self.tile(tile, tile.mesh(tiles.iter().map(Arc::as_ref), chunks.iter().map(Arc::as_ref)), &settings)
        };
        let (mut scene, far) = (Scene::default(), in_order(&tiles, far)?);
        in_order(&chunks, |chunk| self.chunk(chunk))?.into_iter().chain(far).for_each(|part| scene.extend(part));
        Ok(scene)
    }

    fn offset(&self, pos: ChunkPos) -> Vec3 {
        let [x, z] = pos.origin().metres();
        (dvec3(x, 0.0, z) - self.eye).as_vec3()
    }

    fn chunk(&self, chunk: &Arc<Chunk>) -> Result<Scene, PreviewError> {
        let (offset, shading, mut scene) = (self.offset(chunk.pos), self.preview.shading, Scene::default());
        let cell = chunk.pitch.metres() * self.camera.focal / (offset.with_y(0.0).length() - 91.0).max(1.0);
        let lod = Lod::ALL.into_iter().rfind(|lod| lod.step() as f32 * cell < ERROR_PIXELS).unwrap_or_default();
        let ground = if shading == Shading::Smooth {
            let mut mesh = Mesh::ground(chunk, shading);
            if lod != Lod::Full {
                mesh.indices = chunk.triangles(lod).as_flattened().iter().map(|&index| index as u32).collect();
            }
            let shaders = chunk.materials().map(|it| self.shader(it.id(), it.material())).collect::<Result<_, _>>()?;
            Ground { placed: Placed::new(mesh, offset), source: Source::Chunk(chunk.clone()), shaders }
        } else {
            Ground::plain(Mesh::lod(chunk, lod, shading), offset)
        };
        scene.grounds.extend([ground].into_iter().chain(Mesh::bridges(chunk).map(|it| Ground::plain(it, offset))));
        let water = Mesh::water(chunk).map(|it| Placed::new(it, offset));
        scene.waters.extend(water.map(|placed| Water { placed, chunk: Some(chunk.clone()) }));
        if self.preview.scatter {
            self.scatter(&chunk.scatter, offset, &|_, _| 1.0, &mut scene.objects)?;
        }
        if self.preview.scatter && shading == Shading::Smooth {
            self.cover(chunk, offset, &mut scene.objects);
        }
        Ok(scene)
    }

    fn tile(&self, tile: &Arc<FarTile>, mut mesh: FarMesh, settings: &FarSettings) -> Result<Scene, PreviewError> {
        let (offset, mut scene) = (self.offset(tile.place.corner()), Scene::default());
        for (position, morph) in mesh.ground.positions.iter_mut().zip(&mesh.morphs) {
            position[1] = morph.apply(position[1], (Vec3::from(*position) + offset).with_y(0.0).length());
        }
        let plain = Surface::ALL.iter().filter(|_| self.preview.shading == Shading::Smooth).map(|&it| Material::of(it));
        let shaders = plain.map(|it| self.shader(it.id(), &it)).collect::<Result<_, _>>()?;
        scene.grounds.push(Ground {
            placed: Placed::new(mesh.ground, offset),
            source: Source::Tile(tile.clone()),
            shaders,
        });
        scene.waters.extend(mesh.water.map(|it| Water { placed: Placed::new(it, offset), chunk: None }));
        let shrunk = |id: u64, distance: f32| ramp(distance / settings.vanishing_distance(id) as f32, 1.0, 0.9);
        self.scatter(&tile.scatter, offset, &shrunk, &mut scene.objects)?;
        Ok(scene)
    }

    /// Adds the instances that are over a pixel across. `factor` scales each by its id and its metres on the map.
    fn scatter(
        &self,
        layers: &[Scatter],
        offset: Vec3,
        factor: &dyn Fn(u64, f32) -> f32,
        objects: &mut Vec<Object>,
    ) -> Result<(), AssetError> {
        for Scatter { layer, instances, .. } in layers {
            let prop = Prop::of(layer)?;
            for it in instances {
                let foot = offset + Vec3::from(it.position);
                let scale = it.scale * factor(it.id, foot.with_y(0.0).length());
                if prop.size() * scale * self.camera.focal > foot.length() {
                    let object = self.object(&prop, it.id, foot, it.rotation, Vec3::splat(scale), it.tint);
                    objects.push(Object { is_low: !layer.shadow, ..object });
                }
            }
        }
        Ok(())
    }

    fn cover(&self, chunk: &Chunk, offset: Vec3, objects: &mut Vec<Object>) {
        let (half, count) = (CoverPatch::PATCH / 2.0, CoverPatch::PATCHES);
        for patch in (0..count * count).map(|n| [n % count, n / count]) {
            let [x, z] = patch.map(|n| (2 * n + 1) as f32 * half);
            let middle = offset + vec3(x, chunk.height_at(x, z).unwrap_or(-offset.y), z);
            let share = COVER.share((middle.length() - 2.0 * half).max(0.0));
            if share == 0.0 || !self.camera.sees(middle, 2.5 * half) {
                continue;
            }
            for cover in CoverPatch::of(chunk, patch, share) {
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

    fn shader(&self, id: u64, material: &Material) -> Shader {
        let slot = self.shaders.lock().unwrap_or_else(PoisonError::into_inner).entry(id).or_default().clone();
        slot.get_or_init(|| GroundShader::new(material).map(Arc::new)).clone()
    }
}

/// Whether a square of the map can show, or shade what does, whatever its height.
fn matters(camera: &Camera, sun: Vec3, corner: Vec3, side: f32) -> bool {
    let (middle, radius) = ((corner + side / 2.0).with_y(0.0), side / std::f32::consts::SQRT_2);
    // A narrow view can pass between the fixed slopes, so the camera's own is tried too.
    let own = camera.ahead.y / camera.ahead.with_y(0.0).length().max(0.01);
    let rises = [-1.0, -0.5, -0.2, 0.0, 0.2, 0.5, own].map(|slope| middle.with_y(slope * middle.length()));
    let shadow = -sun.with_y(0.0).normalize_or_zero() * (70.0 + 0.25 * middle.length());
    middle.length() < radius + 80.0
        || rises.iter().any(|&centre| camera.sees(centre, radius) || camera.sees(centre + shadow, radius))
}

/// Does some work in parallel. Its error is that of the first item in order, whatever the threads.
fn in_order<T: Sync, U: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<U, PreviewError> + Sync,
) -> Result<Vec<U>, PreviewError> {
    items.par_iter().map(&work).collect::<Vec<_>>().into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ground_ahead_is_gathered_at_any_tilt_and_zoom_and_that_behind_is_not() {
        for (tilt, zoom) in (-12..=12).flat_map(|n| [1.0, 5.0, 30.0, 1000.0].map(|zoom| (5.7 * n as f32, zoom))) {
            let camera = Camera::new(0.0, tilt, zoom, [160, 90]);
            assert!(matters(&camera, Vec3::Y, vec3(-32.0, 0.0, -900.0), 64.0), "{tilt}, {zoom}");
        }
        assert!(!matters(&Camera::new(0.0, 5.7, 1.0, [160, 90]), Vec3::Y, vec3(-32.0, 0.0, 900.0), 64.0));
    }
}
