//! Instances that share a mesh, and the choice of which to draw at which level of detail.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use seamkit_contract::{Chunk, ChunkPos, Instance, Layer, Scatter};
use seamkit_world::{AssetError, Clump, CoverPatch, Prop, PropPart};

use crate::{FloatingOrigin, SceneSettings};

/// The depth of water over a dry foot, which leaves all of the prop dry.
pub const DRY_FOOT: f32 = -1000.0;
/// Beyond its layer's draw distance, a prop shows while it fills this many radians: 3.5 pixels of a 1080p picture.
/// A quarter of them show twice as far.
const SPECK: f32 = 3.5 / 950.0;

/// Instances of one level of one variant of a prop: an instanced draw for each of its [parts](Batch::parts).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Batch {
    /// The chunk from whose corner its x and z count.
    pub corner: ChunkPos,
    /// How its instances shrink away with distance.
    pub kind: BatchKind,
    /// The scatter layer. Ground cover has none.
    pub layer: Option<Arc<Layer>>,
    /// What it shows.
    pub prop: Arc<Prop>,
    /// Which of the prop's variants.
    pub variant: usize,
    /// Which of that variant's levels.
    pub level: usize,
    /// It is the same for batches with the same parts, so an engine makes each mesh once. It may differ in another run.
    pub mesh_key: u64,
    /// Whether it casts shadows.
    pub has_shadow: bool,
    /// The least and the greatest corner of a box round all that it draws.
    pub bounds: [[f32; 3]; 2],
    /// At least one.
    pub instances: Vec<PropInstance>,
}

/// What a [`PropInstance::limit`] means. A batch holds the instances that can show before it is replaced, so its vertex
/// shader must scale each by the distance from the camera to its foot. Then none pops.
///
/// There will be no other kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BatchKind {
    /// A chunk's scatter. Scale it by `1 - smoothstep(0.9 * limit, limit, distance)`.
    Scatter,
    /// A far tile's trees. Scale them so too, with the distance on the map.
    FarTrees,
    /// Ground cover. The limit is its rank for [`CoverRange::size`](seamkit_world::CoverRange::size), which gives the
    /// factors on its width and its height.
    Cover,
}

/// One instance of a [`Batch`], as 13 floats.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct PropInstance {
    /// Its foot, in metres.
    pub position: [f32; 3],
    /// The factor on its size.
    pub scale: f32,
    /// A unit quaternion, `[x, y, z, w]`.
    pub rotation: [f32; 4],
    /// Linear light, for the parts that are [tinted](PropPart::is_tinted).
    pub tint: [f32; 3],
    /// See [`BatchKind`].
    pub limit: f32,
    /// The metres of water over its foot, or -1,000 on dry ground.
    pub depth: f32,
}

impl Batch {
    /// The triangles to draw for each instance.
    pub fn parts(&self) -> &[PropPart] {
        &self.prop.variants[self.variant][self.level].parts
    }

    /// It differs if the instances do.
    pub(crate) fn digest(&self) -> u64 {
        let bits = |it: &PropInstance| {
            let floats = [&it.position[..], &[it.scale, it.limit, it.depth], &it.rotation, &it.tint];
            let mix = |sum: u64, float: &f32| (sum.rotate_left(23) ^ u64::from(float.to_bits())).wrapping_mul(ODD);
            floats.into_iter().flatten().fold(0, mix)
        };
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        self.instances.iter().map(bits).fold(0, u64::wrapping_add)
    }

    fn measure(&mut self) {
        let [least, most] = self.prop.bounds.map(Vec3::from);
        // Far clumps are up to three times as wide, and wind bends what is tall.
        let reach = least.abs().max(most.abs()).length() * if self.kind == BatchKind::Cover { 3.0 } else { 1.05 };
        let widen = |[least, most]: [Vec3; 2], it: &PropInstance| {
            let (foot, reach) = (Vec3::from(it.position), reach * it.scale);
            [least.min(foot - reach), most.max(foot + reach)]
        };
        self.bounds = self.instances.iter().fold([Vec3::INFINITY, Vec3::NEG_INFINITY], widen).map(Into::into);
    }
}

/// The [`PropInstance::depth`] of a foot in a chunk.
pub fn depth_over(chunk: &Chunk, [x, y, z]: [f32; 3]) -> f32 {
    let level = chunk.triangle_point(x, z).and_then(|point| chunk.water_level(&point));
    level.map_or(DRY_FOOT, |level| level as f32 - y)
}

/// The props of the layers that have been met, by a key of their model.
#[derive(Default)]
pub(crate) struct Props {
    known: HashMap<u64, Arc<Prop>>,
    /// Why some show their stand-in, until that is reported.
    pub errors: Vec<AssetError>,
}

impl Props {
    fn of(&mut self, layer: &Layer) -> (u64, Arc<Prop>) {
        let files = layer.own_model.iter().flat_map(|own| &own.variants).map(|file| file.digest());
        let key = key_of((layer.model.name(), Vec::from_iter(files)));
        let prop = self.known.entry(key).or_insert_with(|| {
            Prop::of(layer).map_err(|error| self.errors.push(error)).unwrap_or_else(|()| Prop::stand_in(layer.model))
        });
        (key, prop.clone())
    }
}

/// The batches of one cell, while its instances are sorted into them.
pub(crate) struct Gathering<'a> {
    pub settings: &'a SceneSettings,
    pub props: &'a mut Props,
    pub origin: FloatingOrigin,
    /// From the origin.
    pub eye: Vec3,
    /// The metres that the eye may move before an instance is missing.
    pub slack: f32,
    /// By a key of the prop and its layer, the variant and the level.
    pub batches: BTreeMap<(u64, usize, usize), Batch>,
}

/// What the batches of one list of instances have in common.
struct Source<'a> {
    kind: BatchKind,
    layer: Option<&'a Arc<Layer>>,
    prop: &'a Arc<Prop>,
    prop_key: u64,
    key: u64,
}

impl Gathering<'_> {
    /// Adds a layer of a chunk, or without one of a far tile, whose positions count from `corner`.
    pub(crate) fn add_scatter(&mut self, corner: ChunkPos, scatter: &Scatter, chunk: Option<&Chunk>) {
        let (layer, (prop_key, prop)) = (&scatter.layer, self.props.of(&scatter.layer));
        let kind = if chunk.is_some() { BatchKind::Scatter } else { BatchKind::FarTrees };
        let key = key_of((prop_key, &layer.name, layer.shadow));
        let source = Source { kind, layer: Some(layer), prop: &prop, prop_key, key };
        let (offset, detail) = (Vec3::from(self.origin.place(corner)), self.settings.prop_detail as f32);
        let (far, seen) = (self.settings.far(), prop.size() * detail / SPECK);
        for &Instance { id, position: own, rotation, scale, tint, .. } in &scatter.instances {
            let (position, variant) = (offset + Vec3::from(own), prop.variant(id));
            let (distance, limit) = if chunk.is_some() {
                let further = if id % 4 == 0 { 2.0 } else { 1.0 };
                (position.distance(self.eye), layer.draw_distance.max(seen * scale * further))
            } else {
                (position.xz().distance(self.eye.xz()), far.vanishing_distance(id) as f32)
            };
            if distance - self.slack < limit {
                let level = prop.level(variant, scale, chunk.map_or(f32::MAX, |_| distance / detail));
                let (position, tint, depth) =
                    (position.into(), tint.linear(), chunk.map_or(DRY_FOOT, |it| depth_over(it, own)));
                self.add(&source, variant, level, PropInstance { position, scale, rotation, tint, limit, depth });
            }
        }
    }

    /// Adds a patch's clumps of one kind. The chunk's corner is the origin.
    pub(crate) fn add_cover(&mut self, cover: &CoverPatch, chunk: &Chunk) {
        let (prop, key) = (Prop::cover(cover.kind), key_of(("cover", cover.kind.name())));
        let source = Source { kind: BatchKind::Cover, layer: None, prop: &prop, prop_key: key, key };
        let (range, detail) = (self.settings.cover_range(), self.settings.prop_detail as f32);
        for &Clump { position, rotation, scale, tint, rank: limit, bits, .. } in &cover.clumps {
            let distance = self.eye.distance(position.into());
            if limit < range.share((distance - self.slack).max(0.0)) {
                let (variant, tint, depth) = (prop.variant(bits), tint.linear(), depth_over(chunk, position));
                let level = prop.level(variant, scale, distance / detail);
                self.add(&source, variant, level, PropInstance { position, scale, rotation, tint, limit, depth });
            }
        }
    }

    pub(crate) fn finish(mut self) -> BTreeMap<(u64, usize, usize), Batch> {
        self.batches.values_mut().for_each(Batch::measure);
        self.batches
    }

    fn add(&mut self, source: &Source, variant: usize, level: usize, instance: PropInstance) {
        let batch = self.batches.entry((source.key, variant, level)).or_insert_with(|| Batch {
            corner: self.origin.0,
            kind: source.kind,
            layer: source.layer.cloned(),
            prop: source.prop.clone(),
            variant,
            level,
            mesh_key: key_of((source.prop_key, variant, level)),
            has_shadow: source.layer.is_some_and(|layer| layer.shadow),
            bounds: Default::default(),
            instances: Vec::new(),
        });
        batch.instances.push(instance);
    }
}

fn key_of(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
