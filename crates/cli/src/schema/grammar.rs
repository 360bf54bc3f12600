//! The grammar of world files, as JSON Schema. It names no key of its own.

use seamkit_contract::{Contract, Pitch};
use seamkit_wire::metres;
use seamkit_world::grammar::{Form, Key, Rule, Table, TableKind};
use serde_json::{Value as Json, json};

use super::keywords::{self, and, cases, given, reference};

pub(super) fn table(table: &Table) -> Json {
    let mut schema = keywords::table(table.keys().map(|it| (it.name, key(it))));
    let required = Vec::from_iter(table.keys().filter(|key| key.is_required).map(|key| key.name));
    if !required.is_empty() {
        schema["required"] = json!(required);
    }
    if table.keys().any(|key| matches!(key.form, Form::Knobs)) {
        schema = and(schema, given("kit", reference("recipe")));
    }
    table.rules.iter().fold(schema, with_rule)
}

/// Holds a world to the kits that the schema knows, unless it lists one that the schema does not.
pub(super) fn known_kits_only(world: &Table) -> Json {
    let lists = world.keys().filter(|key| matches!(key.form, Form::Kits(_)));
    let lists = Json::from_iter(lists.map(|key| (key.name, json!({ "propertyNames": reference("known-kit") }))));
    json!({ "if": { "properties": lists }, "then": names_of_table(world) })
}

fn names_of_table(table: &Table) -> Option<Json> {
    let keys = Vec::from_iter(table.keys().filter_map(|key| Some((key.name, names_of(&key.form)?))));
    (!keys.is_empty()).then(|| json!({ "properties": Json::from_iter(keys) }))
}

/// A schema that asks only that each kit in a value is known, if the form has any.
fn names_of(it: &Form) -> Option<Json> {
    match it {
        Form::Kit => Some(reference("known-kit")),
        Form::Table(table) => names_of_table(table),
        Form::List(item, _) => Some(json!({ "items": names_of(item)? })),
        Form::Legend(entry) => Some(json!({ "additionalProperties": names_of(entry)? })),
        Form::Either(_) | Form::Worded(..) => {
            let forms = it.alternatives();
            let one = |it: &&Form| match it {
                Form::Table(_) => and(json!({ "type": "object" }), names_of(it).unwrap_or_default()),
                _ => names_of(it).unwrap_or_else(|| form(it)),
            };
            forms
                .iter()
                .any(|it| names_of(it).is_some())
                .then(|| json!({ "anyOf": Json::from_iter(forms.iter().map(one)) }))
        }
        _ => None,
    }
}

fn key(key: &Key) -> Json {
    let mut schema = form(&key.form);
    // Draft 7 ignores whatever stands beside a reference.
    if schema.get("$ref").is_none() {
        if let Some(default) = key.default() {
            schema["default"] = serde_json::from_str(&default).expect("a default is JSON");
        }
        schema["description"] = json!(key.help());
    }
    schema
}

fn form(it: &Form) -> Json {
    match it {
        Form::Number(range) => bounded("number", [("minimum", *range.start()), ("maximum", *range.end())]),
        Form::Positive(most) => bounded("number", [("exclusiveMinimum", 0.0), ("maximum", *most)]),
        Form::Whole(range) => json!({ "type": "integer", "minimum": range.start(), "maximum": range.end() }),
        Form::Count => json!({ "type": "integer", "minimum": 1 }),
        Form::Contract => {
            json!({ "type": "integer", "enum": Json::from_iter(Contract::ALL.iter().map(|it| it.number())) })
        }
        Form::Seed => json!({
            "anyOf": [{ "type": "integer", "minimum": 0 }, { "type": "string", "pattern": "^[0-9]{1,20}$" }],
        }),
        Form::Pitch => json!({ "type": "number", "enum": Pitch::ALL.map(|pitch| metres(pitch.metres())) }),
        Form::Switch => json!({ "type": "boolean" }),
        Form::Text => json!({ "type": "string" }),
        Form::Colour => json!({ "type": "string", "pattern": "^#?[0-9a-fA-F]{6}$" }),
        Form::Choice(names) => json!({ "type": "string", "enum": names }),
        Form::Kit => reference("kit"),
        Form::Knobs => reference("knobs"),
        Form::Pair(item) => list(item, 2, 2),
        Form::List(item, count) => list(item, *count.start(), *count.end()),
        Form::Table(it) => table(it),
        Form::Legend(entry) => json!({
            "type": "object",
            "propertyNames": { "anyOf": [{ "minLength": 1, "maxLength": 1 }, { "pattern": "^#?[0-9a-fA-F]{6}$" }] },
            "additionalProperties": form(entry),
        }),
        Form::Kits(entry) => {
            json!({ "type": "object", "propertyNames": reference("kit-name"), "additionalProperties": form(entry) })
        }
        Form::Either(_) => json!({ "anyOf": Json::from_iter(it.alternatives().into_iter().map(form)) }),
        Form::Worded(inner, _) => form(inner),
    }
}

fn bounded(kind: &str, ends: [(&str, f32); 2]) -> Json {
    let ends = ends.into_iter().filter(|(_, end)| end.is_finite()).map(|(keyword, end)| (keyword, metres(end)));
    and(json!({ "type": kind }), ends.collect())
}

fn list(item: &Form, least: usize, most: usize) -> Json {
    let ends = [("minItems", least), ("maxItems", most)].into_iter().filter(|(_, end)| (1..usize::MAX).contains(end));
    and(json!({ "type": "array", "items": form(item) }), ends.collect())
}

fn with_rule(mut schema: Json, rule: &Rule) -> Json {
    match rule {
        Rule::OneOf { keys, .. } => {
            let one_of = keys.iter().map(|key| json!({ "required": [key] })).collect();
            if schema["oneOf"].is_null() {
                schema["oneOf"] = one_of;
            } else {
                let earlier = schema["allOf"].as_array().cloned().unwrap_or_default();
                schema["allOf"] = earlier.into_iter().chain([json!({ "oneOf": one_of })]).collect();
            }
        }
        Rule::Only { key, form: only } => schema["properties"][key] = form(only),
        Rule::NotBoth { keys, .. } => {
            let earlier = schema["not"]["anyOf"].as_array().cloned().unwrap_or_default();
            schema["not"]["anyOf"] = earlier.into_iter().chain([json!({ "required": keys })]).collect();
        }
        Rule::Needs { keys, needed, .. } => keys.iter().for_each(|key| schema["dependencies"][key] = json!([needed])),
        Rule::Kinds(kinds) => return and(schema, given("kind", cases("kind", kinds.iter().map(kind)))),
    }
    schema
}

fn kind(kind: &TableKind) -> (&str, Json) {
    let keys = Json::from_iter(["kind"].into_iter().chain(kind.keys()));
    let schema = json!({ "propertyNames": { "enum": keys }, "required": kind.required });
    (kind.name, kind.rules.iter().fold(schema, with_rule))
}
