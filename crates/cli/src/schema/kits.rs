//! The part of the schema that follows the registry: kits and their knobs.

use seamkit_contract::{Description, Knob, KnobKind};
use seamkit_wire::{number, value_json};
use serde_json::{Value as Json, json};

use super::keywords::{and, cases, reference, table};

/// What the grammar's `kit`, `known-kit`, `kit-name`, `knobs` and `recipe` refer to.
pub(super) fn definitions(kits: &[&Description]) -> Json {
    let knobs_of = |kit: &Description| format!("knobs-{}", kit.name);
    let summaries = Vec::from_iter(kits.iter().map(|kit| format!("- {}: {}", kit.name, kit.summary))).join("\n");
    let names = Json::from_iter(kits.iter().map(|kit| kit.name.as_str()));
    let own_knobs =
        kits.iter().map(|kit| (&*kit.name, json!({ "properties": { "knobs": reference(&knobs_of(kit)) } })));
    // Taplo checks `if` but takes no suggestions from it. This gives it every kit's knobs, and refuses nothing.
    let any_knobs = Json::from_iter(kits.iter().map(|kit| reference(&knobs_of(kit))).chain([json!({})]));
    let shared = [
        ("known-kit".into(), json!({ "type": "string", "enum": names })),
        ("kit-name".into(), json!({ "type": "string", "pattern": "^[a-z][a-z0-9_-]*$", "not": { "const": "none" } })),
        (
            "kit".into(),
            json!({
                "anyOf": [reference("known-kit"), reference("kit-name")],
                "description": format!("The generator: a key of `[kits]`, or one of these.\n\n{summaries}"),
            }),
        ),
        ("knobs".into(), json!({ "type": "object", "anyOf": any_knobs, "description": "Settings of the kit" })),
        ("recipe".into(), cases("kit", own_knobs)),
    ];
    shared.into_iter().chain(kits.iter().map(|kit| (knobs_of(kit), knobs(kit)))).collect()
}

fn knobs(kit: &Description) -> Json {
    table(kit.knobs.iter().filter(|it| !it.is_block_key()).map(|it| (&it.name, knob(it))))
}

fn knob(knob: &Knob) -> Json {
    let values = match &knob.kind {
        KnobKind::Whole(range) => json!({ "type": "integer", "minimum": range.start(), "maximum": range.end() }),
        KnobKind::Switch => json!({ "type": "boolean" }),
        KnobKind::Choice(options) => json!({ "type": "string", "enum": options }),
        other => other.range().map_or(
            json!({}),
            |range| json!({ "type": "number", "minimum": number(*range.start()), "maximum": number(*range.end()) }),
        ),
    };
    let unit = if knob.unit.is_empty() { String::new() } else { format!(" ({})", knob.unit) };
    let description = format!("{}{unit}: {}", knob.help, knob.kind);
    and(values, json!({ "default": value_json(&knob.default), "description": description }))
}
