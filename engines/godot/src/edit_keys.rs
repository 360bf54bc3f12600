//! An edit's dictionary as the table that a world file would have.

use godot::prelude::*;
use toml_edit::{DocumentMut, Value};

use crate::frame::Frame;

/// A road's point is the deepest that an edit goes. The limit stops an array that holds itself.
const DEEPEST: usize = 4;

/// The TOML of an edit's keys. A `Vector3` is a place in the scene, and becomes the world's `[x, z]`.
pub(crate) fn to_toml(keys: &AnyDictionary, frame: Frame) -> Result<String, String> {
    let mut table = DocumentMut::new();
    for (key, given) in keys.iter_shared() {
        let value = value(&given, frame, DEEPEST).map_err(|flaw| format!("`{key}` {flaw}"))?;
        table.insert(&key.to_string(), value.into());
    }
    Ok(table.to_string())
}

fn value(given: &Variant, frame: Frame, depth: usize) -> Result<Value, String> {
    let depth = depth.checked_sub(1).ok_or("is nested too deeply")?;
    let pair = |[x, z]: [f64; 2]| Value::from_iter([x, z]);
    let on_map = |it: Vector2| pair([it.x, it.y].map(f64::from));
    let in_scene = |it: Vector3| {
        let [x, _, z] = frame.to_world(it);
        pair([x, z])
    };
    Ok(match given.get_type() {
        VariantType::BOOL => given.to::<bool>().into(),
        VariantType::INT => given.to::<i64>().into(),
        VariantType::FLOAT => given.to::<f64>().into(),
        VariantType::STRING | VariantType::STRING_NAME => given.to_string().into(),
        VariantType::COLOR => format!("#{}", given.to::<Color>().to_html_without_alpha()).into(),
        VariantType::VECTOR2 => on_map(given.to()),
        VariantType::VECTOR2I => pair(given.to::<Vector2i>().to_array().map(f64::from)),
        VariantType::VECTOR3 => in_scene(given.to()),
        VariantType::PACKED_VECTOR2_ARRAY => {
            given.to::<PackedVector2Array>().to_vec().into_iter().map(on_map).collect()
        }
        VariantType::PACKED_VECTOR3_ARRAY => {
            given.to::<PackedVector3Array>().to_vec().into_iter().map(in_scene).collect()
        }
        VariantType::ARRAY => {
            given.to::<AnyArray>().iter_shared().map(|it| value(&it, frame, depth)).collect::<Result<_, _>>()?
        }
        VariantType::DICTIONARY => {
            let entry = |(key, it): (Variant, Variant)| Ok((key.to_string(), value(&it, frame, depth)?));
            given.to::<AnyDictionary>().iter_shared().map(entry).collect::<Result<_, String>>()?
        }
        _ => return Err(format!("is {given}; give a number, a string, a vector, a colour, an array or a dictionary")),
    })
}
