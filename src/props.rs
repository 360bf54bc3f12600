//! The meshes that show scatter and ground cover from close by.
//!
//! [`Prop::of`] gives the one that a layer shows: its [`OwnModel`] if it has one, and else its stand-in. `docs/scatter.md`
//! goes on from here.
//!
//! ```
//! use seamkit::Model;
//! use seamkit::props::Prop;
//!
//! let (prop, id, scale) = (Prop::stand_in(Model::Conifer), 7, 1.0);
//! let variant = prop.variant(id);
//! let [near, far] = [5.0, 500.0].map(|metres| &prop.variants[variant][prop.level(variant, scale, metres)]);
//! assert!(near.coverage > far.coverage);
//! ```

pub use seamkit_contract::OwnModel;
#[cfg(not(seamkit_slim))]
pub use seamkit_world::{Prop, PropImage, PropLevel, PropPart};
