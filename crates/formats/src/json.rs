//! Values as every JSON file of a build spells them.

use std::ops::RangeInclusive;

use seamkit_contract::{Collider, Layer, decimal};
use serde_json::{Value as Json, json};

/// Many JSON readers round whole numbers above this one.
pub const LARGEST_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// A whole number has no decimal point, so that it reads into an integer.
pub fn number(value: f64) -> Json {
    if value.fract() == 0.0 && value.abs() <= LARGEST_SAFE_INTEGER as f64 { json!(value as i64) } else { json!(value) }
}

/// The number as it was written: 0.1, where widening would give 0.10000000149.
pub fn setting(value: f32) -> Json {
    number(decimal::widened(value))
}

/// The two ends of a range, with null for an open one.
pub fn range(range: &RangeInclusive<f32>) -> [Json; 2] {
    [*range.start(), *range.end()].map(setting)
}

/// The collider of a mesh that is its own.
pub(crate) fn own_collider() -> Json {
    json!({ "shape": "mesh" })
}

/// A layer's collider, or null.
pub fn collider(layer: &Layer) -> Json {
    match layer.collider {
        Some(Collider::Cylinder { radius, height }) => {
            json!({ "shape": "cylinder", "radius": setting(radius), "height": setting(height) })
        }
        Some(Collider::Box { size }) => json!({ "shape": "box", "size": size.map(setting) }),
        _ => Json::Null,
    }
}
