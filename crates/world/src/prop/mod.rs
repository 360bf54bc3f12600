//! The models that stand on the ground, in one form for every renderer.

#[cfg_attr(not(feature = "models"), path = "glb/off.rs")]
mod glb;
mod shapes;

use std::sync::Arc;

use seamkit_contract::deferred::in_the_decoders;
use seamkit_contract::{CoverKind, Layer, Model, OwnModel};

use crate::error::AssetError;

/// A model with its variants and their levels of detail, in metres with y up. Its foot is at the origin.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prop {
    /// Each variant's levels, the finest first.
    pub variants: Vec<Vec<PropLevel>>,
    /// The least and the greatest corner of a box round all of them.
    pub bounds: [[f32; 3]; 2],
}

/// One level of detail of a [`Prop`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PropLevel {
    /// Its triangles, by what they are made of.
    pub parts: Vec<PropPart>,
    /// It is drawn while the prop's [size](Prop::size) over its distance is at least this. The last level has 0.
    pub coverage: f32,
}

/// Triangles of one material. Their colour is the vertices', times the image's, times the instance's tint if they take it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PropPart {
    /// `[x, y, z]` in metres.
    pub positions: Vec<[f32; 3]>,
    /// Unit normals to light it by, from either side. Those of foliage follow the crown, and not the leaf.
    pub normals: Vec<[f32; 3]>,
    /// Linear light, with the shade of the prop's own hollows in it. A tinted part's may pass 1.
    pub colours: Vec<[f32; 3]>,
    /// Places in the image, with v down it. There are none without an image.
    pub uvs: Vec<[f32; 2]>,
    /// Three vertices for each triangle, counter-clockwise from outside.
    pub indices: Vec<u32>,
    /// An image that repeats.
    pub image: Option<Arc<PropImage>>,
    /// The alpha, from 0 to 1, under which the image is a hole.
    pub cutout: Option<f32>,
    /// Whether an instance's tint colours it.
    pub is_tinted: bool,
    /// Whether it is thin, as leaves are: it shows from both sides, light comes through it, and wind may sway it.
    pub is_foliage: bool,
}

/// The colours of a [`PropPart`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PropImage {
    /// Pixels across and down.
    pub size: [usize; 2],
    /// sRGB and alpha, row by row from the top.
    pub pixels: Vec<[u8; 4]>,
}

impl Prop {
    /// What a layer shows: its own model, or else its stand-in.
    ///
    /// # Errors
    /// If a file of its own model is damaged, or passes a limit.
    pub fn of(layer: &Layer) -> Result<Arc<Prop>, AssetError> {
        layer.own_model.as_ref().map_or_else(|| Ok(Prop::stand_in(layer.model)), Prop::own)
    }

    pub(crate) fn own(model: &OwnModel) -> Result<Arc<Prop>, AssetError> {
        in_the_decoders(|| glb::prop(model))
    }

    /// The stand-in of a model, in full detail. It is made on first use, and is the same on every machine.
    pub fn stand_in(model: Model) -> Arc<Prop> {
        shapes::stand_in(model)
    }

    /// A clump of ground cover, which is [`CoverKind::height`] tall.
    pub fn cover(kind: CoverKind) -> Arc<Prop> {
        shapes::cover(kind)
    }

    pub(crate) fn new(variants: Vec<Vec<PropLevel>>) -> Prop {
        let bounds = bounds(variants.iter().flatten().flat_map(|level| &level.parts)).map(Into::into);
        Prop { variants, bounds }
    }

    /// The metres along the longest side of its box.
    pub fn size(&self) -> f32 {
        (glam::Vec3::from(self.bounds[1]) - glam::Vec3::from(self.bounds[0])).max_element()
    }

    /// Which variant the instance with this id shows.
    pub fn variant(&self, id: u64) -> usize {
        ((id >> 40) % self.variants.len() as u64) as usize
    }

    /// Which of a variant's levels to draw for an instance of this scale, so many metres away.
    pub fn level(&self, variant: usize, scale: f32, distance: f32) -> usize {
        let (levels, size) = (&self.variants[variant], self.size() * scale);
        levels.iter().position(|level| size >= level.coverage * distance).unwrap_or(levels.len() - 1)
    }
}

/// The least and the greatest corner of a box round some parts.
fn bounds<'a>(parts: impl IntoIterator<Item = &'a PropPart>) -> [glam::Vec3; 2] {
    let points = parts.into_iter().flat_map(|part| &part.positions).map(|&at| glam::Vec3::from(at));
    points.fold([glam::Vec3::INFINITY, glam::Vec3::NEG_INFINITY], |[least, most], at| [least.min(at), most.max(at)])
}
