//! A kit's rules for what stands on its ground.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Ground, Model, OwnModel};
use crate::colour::Colour;
use crate::field::Field;
use crate::material::out_of_range;
use crate::surface::Surface;

const ANY: RangeInclusive<f32> = f32::NEG_INFINITY..=f32::INFINITY;

/// One kind of thing that a kit scatters: trees, boulders, coral. The kit gives the rules, and the framework places.
///
/// ```
/// # use seamkit_contract::prelude::*;
/// Layer::new("pines", Model::Conifer, 120.0, 4.0)
///     .slope(0.0..=0.7)
///     .on(&[Surface::Grass, Surface::Dirt])
///     .mask(|ground| ground.noise(Noise::new(80.0)).cover(0.6, 0.3));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Layer {
    /// Its name within the kit, which also seeds it.
    pub name: String,
    /// The stand-in that previews and exports show, unless it has a model of its own.
    pub model: Model,
    /// The model that takes the stand-in's place. Its files are filled in when the kit's block is made.
    pub own_model: Option<OwnModel>,
    /// Instances a hectare (100 m square), where the mask is 1. The spacing allows at most 3,900 / spacing².
    pub density: f32,
    /// The least metres between two instances, from 0.5 to 64. Keep it the same at every setting of the knobs, and it
    /// holds between two blocks of the kit too.
    pub spacing: f32,
    /// The steepness that it stands on, as rise over run.
    pub slope: RangeInclusive<f32>,
    /// The metres above the sea at which it stands.
    pub altitude: RangeInclusive<f32>,
    /// In contract 1, it also keeps below so many metres above the sea.
    pub ceiling: f32,
    /// The surfaces that it stands on. Empty is any.
    pub surfaces: Vec<Surface>,
    /// The metres of water that it stands in. `None` is dry ground only.
    pub depth: Option<RangeInclusive<f32>>,
    /// The range of the factor on the model's size.
    pub scale: RangeInclusive<f32>,
    /// An instance is turned about its up axis by up to this many degrees either way.
    pub yaw: f32,
    /// From 0 (upright) to 1 (along the ground's normal).
    pub lean: f32,
    /// Each instance gets a colour between these two.
    pub tint: [Colour; 2],
    /// The metres beyond which an engine need not draw it.
    pub draw_distance: f32,
    /// Whether it casts a shadow.
    pub shadow: bool,
    /// What it blocks, at a scale of 1.
    pub collider: Option<Collider>,
    pub(crate) mask: Option<Mask>,
    pub(crate) is_seeded_by_world: bool,
}

/// A solid that stands on an instance's origin, and turns and scales with it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Collider {
    /// An upright cylinder, in metres.
    Cylinder {
        /// From its axis to its side.
        radius: f32,
        /// From the origin to its top.
        height: f32,
    },
    /// A box, in metres.
    Box {
        /// Its whole extent along x, y and z.
        size: [f32; 3],
    },
}

type Density = dyn Fn(&Ground) -> Field + Send + Sync;

#[derive(Clone)]
pub(crate) struct Mask(pub Arc<Density>);

impl Layer {
    /// `density` instances a hectare, at least `spacing` metres apart, on dry ground up to 45 degrees. The lean, tint,
    /// draw distance, shadow and collider start as suits the model.
    pub fn new(name: &str, model: Model, density: f32, spacing: f32) -> Layer {
        let defaults = model.defaults();
        Layer {
            name: name.into(),
            model,
            own_model: None,
            density,
            spacing,
            slope: 0.0..=1.0,
            altitude: ANY,
            ceiling: f32::INFINITY,
            surfaces: Vec::new(),
            depth: None,
            scale: 0.75..=1.25,
            yaw: 180.0,
            lean: defaults.lean,
            tint: defaults.tint,
            draw_distance: defaults.draw_distance,
            shadow: defaults.shadow,
            collider: defaults.collider,
            mask: None,
            is_seeded_by_world: false,
        }
    }

    /// Shows the model of this name, which the kit [declares](super::Description::model), and not the stand-in.
    pub fn own_model(self, name: &str) -> Layer {
        Layer { own_model: Some(OwnModel::new(name, [])), ..self }
    }

    /// Keeps to ground of this steepness, as rise over run.
    #[inline(never)]
    pub fn slope(self, slope: RangeInclusive<f32>) -> Layer {
        Layer { slope, ..self }
    }

    /// Keeps to these metres above the sea.
    #[inline(never)]
    pub fn altitude(self, altitude: RangeInclusive<f32>) -> Layer {
        Layer { altitude, ..self }
    }

    /// Keeps below so many metres above the sea in contract 1 alone. The land of contract 2 is far higher, and a mask
    /// that reads the [temperature](super::Area::temperature) ends a layer there.
    pub fn ceiling(self, ceiling: f32) -> Layer {
        Layer { ceiling, ..self }
    }

    /// Keeps to ground whose main surface is one of these.
    #[inline(never)]
    pub fn on(self, surfaces: &[Surface]) -> Layer {
        Layer { surfaces: surfaces.into(), ..self }
    }

    /// Stands in this many metres of water. A range from 0 takes in dry ground too.
    #[inline(never)]
    pub fn in_water(self, depth: RangeInclusive<f32>) -> Layer {
        Layer { depth: Some(depth), ..self }
    }

    /// The range of the factor on the model's size. The default is 0.75 to 1.25.
    #[inline(never)]
    pub fn scale(self, scale: RangeInclusive<f32>) -> Layer {
        Layer { scale, ..self }
    }

    /// Turns instances by up to this many degrees either way. The default is 180.
    #[inline(never)]
    pub fn yaw(self, yaw: f32) -> Layer {
        Layer { yaw, ..self }
    }

    /// From 0 (upright) to 1 (along the ground's normal).
    #[inline(never)]
    pub fn lean(self, lean: f32) -> Layer {
        Layer { lean, ..self }
    }

    /// Gives each instance a colour between these two.
    #[inline(never)]
    pub fn tint(self, one: Colour, other: Colour) -> Layer {
        Layer { tint: [one, other], ..self }
    }

    /// The metres beyond which an engine need not draw it.
    #[inline(never)]
    pub fn draw_distance(self, draw_distance: f32) -> Layer {
        Layer { draw_distance, ..self }
    }

    /// Whether it casts a shadow.
    #[inline(never)]
    pub fn shadow(self, shadow: bool) -> Layer {
        Layer { shadow, ..self }
    }

    /// What it blocks, at a scale of 1.
    #[inline(never)]
    pub fn collider(self, collider: Option<Collider>) -> Layer {
        Layer { collider, ..self }
    }

    /// Scales the density by a field from 0 to 1, which reads the ground as paint does.
    ///
    /// It is worked out at the block's pitch, but no finer than 1 m.
    pub fn mask(self, mask: impl Fn(&Ground) -> Field + Send + Sync + 'static) -> Layer {
        self.masked(Mask(Arc::new(mask)))
    }

    #[inline(never)]
    fn masked(self, mask: Mask) -> Layer {
        Layer { mask: Some(mask), ..self }
    }

    /// What is wrong with the rules, if anything.
    pub(crate) fn flaw(&self) -> Option<String> {
        let (least, most) = (*self.scale.start(), *self.scale.end());
        let extents = match self.collider {
            Some(Collider::Cylinder { radius, height }) => vec![radius, height],
            Some(Collider::Box { size }) => size.into(),
            None => Vec::new(),
        };
        let numbers = [
            ("density", self.density, 0.0..=1e6),
            ("spacing", self.spacing, 0.5..=64.0),
            ("least scale", least, 0.001..=1000.0),
            ("greatest scale", most, least..=1000.0),
            ("yaw", self.yaw, 0.0..=180.0),
            ("lean", self.lean, 0.0..=1.0),
            ("draw distance", self.draw_distance, 0.0..=1e6),
        ];
        out_of_range(&numbers)
            .or_else(|| extents.into_iter().find_map(|size| out_of_range(&[("collider's size", size, 0.001..=1000.0)])))
            .or_else(|| super::name_flaw(&self.name))
    }
}

impl fmt::Debug for Mask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Mask")
    }
}

/// Closures cannot be compared, so layers are equal when their data is.
impl PartialEq for Mask {
    fn eq(&self, _: &Mask) -> bool {
        true
    }
}
