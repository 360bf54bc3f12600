//! The pieces that the schema is put together from.

use std::ops::RangeInclusive;

use serde_json::{Value as Json, json};

/// A table's keys, each with its schema.
pub(super) type Keys = Vec<(&'static str, Json)>;

/// Adds keywords to a schema.
pub(super) trait Shape: Sized {
    /// With the keywords of `more` too.
    fn and(self, more: Json) -> Self;

    /// With the line that an editor shows for it.
    fn about(self, description: &str) -> Self {
        self.and(json!({ "description": description }))
    }

    /// With the value that it has when it is left out.
    fn usually(self, default: impl Into<Json>) -> Self {
        self.and(json!({ "default": default.into() }))
    }
}

impl Shape for Json {
    fn and(mut self, more: Json) -> Json {
        if let (Json::Object(keywords), Json::Object(more)) = (&mut self, more) {
            keywords.extend(more);
        }
        self
    }
}

/// A table that has no other keys than these.
pub(super) fn table<K: Into<String>>(keys: impl IntoIterator<Item = (K, Json)>, required: &[&str]) -> Json {
    let table = json!({ "type": "object", "properties": Json::from_iter(keys), "additionalProperties": false });
    if required.is_empty() { table } else { table.and(json!({ "required": required })) }
}

/// A table that has exactly one of these keys.
pub(super) fn one_key_of(keys: &[&str]) -> Json {
    json!({ "oneOf": Json::from_iter(keys.iter().map(|key| json!({ "required": [key] }))) })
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

pub(super) fn either<const N: usize>(shapes: [Json; N]) -> Json {
    json!({ "anyOf": Json::from_iter(shapes) })
}

pub(super) fn list(item: Json) -> Json {
    json!({ "type": "array", "items": item })
}

pub(super) fn counted(item: Json, count: RangeInclusive<u32>) -> Json {
    list(item).and(json!({ "minItems": count.start(), "maxItems": count.end() }))
}

pub(super) fn pair(item: Json) -> Json {
    counted(item, 2..=2)
}

/// One value for both axes, or `[x, z]`.
pub(super) fn one_or_pair(item: Json) -> Json {
    either([item.clone(), pair(item)])
}

pub(super) fn text() -> Json {
    json!({ "type": "string" })
}

pub(super) fn choice(names: &[&str]) -> Json {
    text().and(json!({ "enum": names }))
}

pub(super) fn number(range: RangeInclusive<f64>) -> Json {
    json!({ "type": "number", "minimum": plain(*range.start()), "maximum": plain(*range.end()) })
}

pub(super) fn whole(range: RangeInclusive<i32>) -> Json {
    json!({ "type": "integer", "minimum": range.start(), "maximum": range.end() })
}

pub(super) fn above_zero() -> Json {
    json!({ "type": "number", "exclusiveMinimum": 0 })
}

/// A whole number from 1 up.
pub(super) fn count() -> Json {
    json!({ "type": "integer", "minimum": 1 })
}

/// Metres of height.
pub(super) fn height() -> Json {
    number(-10_000.0..=10_000.0)
}

/// The keys that name an image, and say how to read it.
pub(super) fn image_keys() -> Keys {
    vec![
        ("file", text().about("An image, by its path from the world file's folder")),
        (
            "first_row",
            choice(&["north", "south"]).usually("north").about("The side that the image's first row lies on"),
        ),
        ("pixels", one_or_pair(count()).about("The samples of a file without a header, as [across, down]")),
        ("byte_order", choice(&["little", "big"]).usually("little").about("The byte order of a RAW file")),
    ]
}

/// A number as people write it: a whole one has no point.
pub(super) fn plain(value: f64) -> Json {
    if f64::from(value as i32) == value { json!(value as i32) } else { json!(value) }
}
