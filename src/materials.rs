//! Materials, their textures, and the ground cover that grows on them.
//!
//! A kit declares a [`Material`], with a built-in [`Texture`] or images of its own, and with its [`Cover`]. A renderer
//! gets the pixels as a [`TextureSet`], and the clumps near the eye as [`CoverPatch`]es. `docs/materials.md` goes on from
//! here.
//!
//! ```
//! use seamkit::Surface;
//! use seamkit::materials::{Cover, CoverKind, Material, Texture, TextureSet};
//!
//! let fen = Material::new("fen", Surface::Dirt).texture(Texture::Mud).cover(Cover::new(CoverKind::Reeds, 2.0));
//! let textures = TextureSet::of(&fen)?;
//! assert_eq!(textures.colour_height.len(), 512 * 512);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(not(seamkit_slim))]
pub use seamkit_contract::MaterialWeights;
pub use seamkit_contract::{Asset, Cover, CoverKind, Material, MaterialName, Texture};
#[cfg(not(seamkit_slim))]
pub use seamkit_world::{AssetError, Clump, CoverPatch, CoverRange, TextureSet, water_flow};
