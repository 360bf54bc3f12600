//! The pieces of JSON Schema that the parts of ours are put together from.

use serde_json::{Value as Json, json};

/// A schema with the keywords of `more` too.
pub(super) fn and(mut schema: Json, more: Json) -> Json {
    if let (Json::Object(keywords), Json::Object(more)) = (&mut schema, more) {
        keywords.extend(more);
    }
    schema
}

/// A table that has no other keys than these.
pub(super) fn table<K: Into<String>>(keys: impl IntoIterator<Item = (K, Json)>) -> Json {
    json!({ "type": "object", "properties": Json::from_iter(keys), "additionalProperties": false })
}

/// What a table must also be, for each value of one of its keys.
pub(super) fn cases<'a>(key: &str, cases: impl IntoIterator<Item = (&'a str, Json)>) -> Json {
    let case = |(value, then)| json!({ "if": { "properties": { key: { "const": value } } }, "then": then });
    json!({ "allOf": Json::from_iter(cases.into_iter().map(case)) })
}

/// What a table must also be once it has `key`. Taplo suggests no keys for a table that has an `allOf` of its own.
pub(super) fn given(key: &str, then: Json) -> Json {
    json!({ "if": { "required": [key] }, "then": then })
}

pub(super) fn reference(name: &str) -> Json {
    json!({ "$ref": format!("#/definitions/{name}") })
}
