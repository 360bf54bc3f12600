//! The `Kit` trait, and what a kit is handed and hands back.

mod amendment;
mod area;
mod biome;
mod coat;
mod description;
mod feature;
mod knob;
mod knobs;
mod last_pass;
mod layer;
mod model;
mod own_model;
mod paint;
mod parts;
mod patch;
mod recipe;
mod registry;
pub mod watch;

pub use amendment::{Amendment, amended, seeded_by_world, thinned};
pub use area::{Area, Sample};
pub use biome::{Biome, Landform};
pub(crate) use coat::Coat;
pub use description::{Description, Habitat, name_flaw};
pub use feature::{Feature, Pools, Shape};
pub(crate) use feature::{Role, Taper};
pub use knob::{Knob, KnobKind, KnobValue};
pub use knobs::{KnobError, Knobs};
pub use last_pass::{Heights, LastPass};
pub(crate) use layer::Mask;
pub use layer::{Collider, Layer};
pub use model::Model;
pub use own_model::OwnModel;
pub use paint::{Ground, Paint};
pub(crate) use parts::Parts;
pub use patch::Patch;
pub(crate) use patch::{Earlier, Inset};
pub(crate) use recipe::Code;
pub use recipe::{KitError, Recipe, with_every_site};
pub use registry::{Registry, replaceable};

/// A terrain generator.
///
/// A kit adds features to the world's base and paints the result. It never deals with its neighbours: the framework
/// fades whatever it does to exactly nothing on its block's edge. In return, every method must be a pure function of
/// its arguments.
///
/// ```
/// # use seamkit_contract::prelude::*;
/// struct Downs;
///
/// impl Kit for Downs {
///     fn describe(&self) -> Description {
///         Description::new("downs", "Rolling chalk hills")
///             .land(2.0..=120.0)
///             .reach(8.0, 8.0)
///             .knob(Knob::number("height", 0.0..=8.0, 4.0, "How tall the hills are").unit("m"))
///     }
///
///     fn features(&self, knobs: &Knobs) -> Vec<Feature> {
///         let height = knobs.number("height");
///         vec![Feature::new("hills", move |patch| patch.noise(Noise::new(45.0).octaves(3)) * height).fade(18.0)]
///     }
///
///     fn paint(&self, _: &Knobs, ground: &Ground) -> Paint {
///         Paint::new(Surface::Grass, rgb(0x7fa650)).over(Surface::Rock, rgb(0xe4e0d0), ground.slope().ramp(0.5, 0.8))
///     }
/// }
/// # seamkit_contract::Registry::new().with(Downs).unwrap();
/// ```
pub trait Kit: Send + Sync {
    /// The kit as data: its name, where it belongs, how far it moves the ground, and its knobs.
    fn describe(&self) -> Description;

    /// The displacements that the kit adds to the base, in the order in which they are computed.
    fn features(&self, knobs: &Knobs) -> Vec<Feature>;

    /// The colours and surfaces of the ground. It is also asked about ground just outside its block, to blend.
    fn paint(&self, knobs: &Knobs, ground: &Ground) -> Paint;

    /// What stands on the ground: trees, boulders, coral.
    fn scatter(&self, _knobs: &Knobs) -> Vec<Layer> {
        Vec::new()
    }

    /// Water of the kit's own, such as paddies or a moat.
    fn pools(&self, _knobs: &Knobs) -> Option<Pools> {
        None
    }

    /// A reshaping of the base and the features together, such as steps or level lots.
    fn shape(&self, _knobs: &Knobs) -> Option<Shape> {
        None
    }

    /// A free rewrite of each chunk's finished heights, which must keep the contract by itself.
    fn last_pass(&self, _knobs: &Knobs) -> Option<LastPass> {
        None
    }
}
