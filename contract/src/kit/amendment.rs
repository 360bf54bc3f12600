//! What a world changes about the looks of a kit.

use std::sync::Arc;

use super::{Ground, Layer, Paint, Recipe};
use crate::field::Field;
use crate::material::Material;

/// Changes to a kit's materials, paint and layers. They move no ground.
pub trait Amendment: Send + Sync {
    /// Bytes that differ wherever the changes do, for cache keys.
    fn key(&self) -> &[u8];

    /// Changes or adds to the materials that the kit declares. A later one takes the place of an earlier one of its name.
    fn materials(&self, materials: &mut Vec<Material>);

    /// Changes or adds to the kit's layers, whose own models have been looked up.
    fn layers(&self, layers: &mut Vec<Layer>);

    /// Lays coats over the kit's paint.
    fn paint(&self, paint: Paint, ground: &Ground) -> Paint;
}

/// The recipe with an amendment, in the place of any that it had.
pub fn amended(recipe: Recipe, amendment: Option<Arc<dyn Amendment>>) -> Recipe {
    Recipe { amendment, ..recipe }
}

/// The layer, with its density scaled by this mask as well as by its own.
pub fn thinned(layer: Layer, mask: impl Fn(&Ground) -> Field + Send + Sync + 'static) -> Layer {
    match layer.mask.clone() {
        Some(own) => layer.mask(move |ground| (own.0)(ground).clamp(0.0, 1.0).times(|| mask(ground))),
        None => layer.mask(mask),
    }
}

/// The layer, seeded by the world alone. All kits that have it then share its candidates, so its spacing holds between
/// them.
pub fn seeded_by_world(layer: Layer) -> Layer {
    Layer { is_seeded_by_world: true, ..layer }
}
