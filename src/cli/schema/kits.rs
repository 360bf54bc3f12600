//! The part of the schema that follows the registry: kits and their knobs.

use seamkit_contract::{Description, Knob, KnobKind, KnobValue};
use serde_json::{Value as Json, json};

use super::shape::{Keys, Shape, cases, given, number, plain, table, text, whole};

/// The name of a kit.
pub(super) fn kit() -> Json {
    reference("kit")
}

/// A table with `kit`, that kit's `knobs`, and these other keys.
pub(super) fn recipe(others: Keys, required: &[&str]) -> Json {
    let keys = [("kit", kit()), ("knobs", reference("knobs"))].into_iter().chain(others);
    table(keys, &[&["kit"], required].concat()).and(given("kit", reference("recipe")))
}

/// What [`kit`] and [`recipe`] refer to.
pub(super) fn definitions(kits: &[&Description]) -> Json {
    let knobs_of = |kit: &Description| format!("knobs-{}", kit.name);
    let summaries = Vec::from_iter(kits.iter().map(|kit| format!("- {}: {}", kit.name, kit.summary))).join("\n");
    let names = json!({ "enum": Json::from_iter(kits.iter().map(|kit| kit.name.as_str())) });
    let own_knobs =
        kits.iter().map(|kit| (&*kit.name, json!({ "properties": { "knobs": reference(&knobs_of(kit)) } })));
    // Taplo checks `if` but takes no suggestions from it. This gives it every kit's knobs, and refuses nothing.
    let any_knobs = Json::from_iter(kits.iter().map(|kit| reference(&knobs_of(kit))).chain([json!({})]));
    let shared = [
        ("kit".into(), text().and(names).about(&format!("The generator:\n\n{summaries}"))),
        ("knobs".into(), json!({ "type": "object", "anyOf": any_knobs }).about("Settings of the kit")),
        ("recipe".into(), cases("kit", own_knobs)),
    ];
    shared.into_iter().chain(kits.iter().map(|kit| (knobs_of(kit), knobs(kit)))).collect()
}

fn reference(name: &str) -> Json {
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn knobs(kit: &Description) -> Json {
    table(kit.knobs.iter().filter(|it| !it.is_block_key()).map(|it| (&it.name, knob(it))), &[])
}

fn knob(knob: &Knob) -> Json {
    let values = match &knob.kind {
        KnobKind::Whole(range) => whole(range.clone()),
        KnobKind::Switch => json!({ "type": "boolean" }),
        KnobKind::Choice(options) => text().and(json!({ "enum": options })),
        other => other.range().map_or(json!({}), number),
    };
    let default = match &knob.default {
        KnobValue::Number(number) => plain(*number),
        KnobValue::Switch(on) => json!(on),
        other => json!(other.to_string()),
    };
    let unit = if knob.unit.is_empty() { String::new() } else { format!(" ({})", knob.unit) };
    values.usually(default).about(&format!("{}{unit}: {}", knob.help, knob.kind))
}
