//! Kits and knobs as JSON.

use std::ops::RangeInclusive;

use seamkit_contract::{Asset, Knob, KnobKind, KnobValue, Material, OwnModel, Pitch, Recipe, decimal};
use serde_json::{Value as Json, json};

use crate::{object, set};

/// A kit's description, as `seamkit kits --json` prints it.
pub fn kit_json(recipe: &Recipe) -> Json {
    let (kit, biome) = (recipe.description(), recipe.description().effective_biome());
    let mut object = object!({
        "name": recipe.name(),
        "version": kit.version,
        "summary": kit.summary,
        "habitat": kit.habitat.name(),
        "elevation": range(&kit.elevation),
        "climate": range(&kit.climate),
        "climb": metres(kit.climb),
        "reach": object!({ "rise": metres(kit.rise), "drop": metres(kit.drop) }),
        "contract": kit.contract.number(),
        "landform": kit.landform.name(),
        "biome": object!({
            "elevation": range(&biome.elevation),
            "temperature": range(&biome.temperature),
            "moisture": range(&biome.moisture),
            "slope": range(&biome.slope),
            "wetness": range(&biome.wetness),
            "coast_distance": range(&biome.coast_distance),
        }),
        "knobs": Json::from_iter(kit.knobs.iter().map(knob_json)),
        "materials": Json::from_iter(kit.materials.iter().map(material_json)),
        "models": Json::from_iter(kit.models.iter().map(model_json)),
    });
    if let Some(sha256) = recipe.sha256() {
        set(&mut object, "sha256", &sha256);
    }
    object
}

fn material_json(material: &Material) -> Json {
    object!({
        "name": material.name,
        "surface": material.surface.name(),
        "texture": material.texture.name(),
        "images": names(&mut material.images().into_iter().flatten()),
        "cover": Json::from_iter(material.cover.iter().map(|cover| cover.kind.name())),
    })
}

fn model_json(model: &OwnModel) -> Json {
    object!({ "name": model.name, "files": names(&mut model.variants.iter()) })
}

fn names(files: &mut dyn Iterator<Item = &Asset>) -> Json {
    files.map(Asset::name).collect()
}

fn range(range: &RangeInclusive<f32>) -> Json {
    Json::Array(vec![metres(*range.start()), metres(*range.end())])
}

/// One of a kit's knobs.
pub fn knob_json(knob: &Knob) -> Json {
    let (kind, options) = match &knob.kind {
        KnobKind::Whole(_) => ("whole", None),
        KnobKind::Switch => ("switch", None),
        KnobKind::Choice(options) => ("choice", Some(json!(options))),
        KnobKind::Pitch => ("pitch", Some(Pitch::ALL.into_iter().map(|pitch| metres(pitch.metres())).collect())),
        _ => ("number", None),
    };
    let mut object = object!({ "name": knob.name, "type": kind, "default": value_json(&knob.default) });
    if let Some(range) = knob.kind.range() {
        object["min"] = number(*range.start());
        object["max"] = number(*range.end());
    }
    if let Some(options) = options {
        object["options"] = options;
    }
    set(&mut object, "unit", &knob.unit);
    set(&mut object, "help", &knob.help);
    set(&mut object, "geometry", &knob.geometry);
    object
}

/// A knob's value.
pub fn value_json(value: &KnobValue) -> Json {
    match value {
        KnobValue::Number(value) => number(*value),
        KnobValue::Switch(on) => json!(on),
        other => json!(other.to_string()),
    }
}

/// The value of a knob that a page or a script gave. What is of no knob's type becomes text, which is then refused.
pub fn json_value(json: &Json) -> KnobValue {
    json.as_str().map_or_else(|| KnobValue::parse(&json.to_string()), KnobValue::from)
}

/// A whole number has no `.0`, so that any language can read it as an integer.
pub fn number(value: f64) -> Json {
    if f64::from(value as i32) == value { json!(value as i32) } else { json!(value) }
}

/// An `f32` by way of its shortest decimal, since widening 0.1 gives 0.10000000149.
pub fn metres(value: f32) -> Json {
    number(decimal::widened(value))
}
