//! The values of a table, apart from how they are spelt.

use std::fmt;

use toml::de::DeValue;

use crate::file::grammar::Table;
use crate::file::source::number;
use crate::file::syntax::{self, Tree, entries};

/// The keys of a table in a world file, with their values. Two are equal whatever the order of their keys.
#[derive(Clone, Debug, Default)]
pub struct TextTable(Vec<(String, TextValue)>);

/// A value of a [`TextTable`]. It prints as TOML, on one line.
#[derive(Clone, Debug, PartialEq)]
pub enum TextValue {
    /// A number, whole or not.
    Number(f64),
    /// `true` or `false`.
    Switch(bool),
    /// Text in quotes.
    Text(String),
    /// A list, such as a point or a list of points.
    List(Vec<TextValue>),
    /// A table in a table.
    Table(TextTable),
}

impl TextTable {
    /// The value of a key.
    pub fn get(&self, key: &str) -> Option<&TextValue> {
        self.iter().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    /// This table with a value for a key.
    pub fn with(mut self, key: &str, value: impl Into<TextValue>) -> TextTable {
        match self.0.iter_mut().find(|(name, _)| name == key) {
            Some((_, old)) => *old = value.into(),
            None => self.0.push((key.into(), value.into())),
        }
        self
    }

    /// This table without a key.
    pub fn without(mut self, key: &str) -> TextTable {
        self.0.retain(|(name, _)| name != key);
        self
    }

    /// Its keys and their values, in the order in which they were written.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &TextValue)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value))
    }

    pub(crate) fn of(tree: &Tree<'_>) -> TextTable {
        TextTable::of_keys(tree, &|_| true)
    }

    pub(crate) fn of_keys(tree: &Tree<'_>, is_wanted: &dyn Fn(&str) -> bool) -> TextTable {
        let wanted = entries(tree).into_iter().filter(|(key, _)| is_wanted(key.get_ref()));
        TextTable(wanted.map(|(key, value)| (key.into_inner().into(), TextValue::of(value))).collect())
    }

    /// With its keys in the order of the grammar.
    pub(super) fn in_order_of(&self, grammar: Option<&Table>) -> TextTable {
        let mut sorted = self.clone();
        sorted.0.sort_by_key(|(name, _)| grammar.and_then(|table| table.keys().position(|key| key.name == name)));
        sorted
    }

    /// The same text for any two tables that are equal.
    pub(super) fn canonical(&self) -> String {
        let mut keys = Vec::from_iter(self.iter().map(|(key, value)| format!("{key}={}", value.canonical())));
        keys.sort();
        keys.join(",")
    }
}

impl PartialEq for TextTable {
    fn eq(&self, other: &TextTable) -> bool {
        self.0.len() == other.0.len() && self.iter().all(|(key, value)| other.get(key) == Some(value))
    }
}

impl TextValue {
    pub(super) fn of(tree: &Tree<'_>) -> TextValue {
        match tree.get_ref() {
            DeValue::Boolean(on) => TextValue::Switch(*on),
            DeValue::String(text) => TextValue::Text(text.to_string()),
            DeValue::Array(items) => items.iter().map(TextValue::of).collect(),
            DeValue::Table(_) => TextTable::of(tree).into(),
            // No key takes a date or `nan`, so these only have to equal themselves.
            other => syntax::number(other).filter(|it| !it.is_nan()).map_or(other.type_str().into(), TextValue::Number),
        }
    }

    pub(super) fn canonical(&self) -> String {
        match self {
            TextValue::Table(table) => format!("{{{}}}", table.canonical()),
            TextValue::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(TextValue::canonical)).join(",")),
            other => other.to_string(),
        }
    }
}

impl fmt::Display for TextValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            TextValue::Number(value) => number(*value).fmt(f),
            TextValue::Switch(on) => on.fmt(f),
            TextValue::Text(text) => toml_edit::Value::from(text).fmt(f),
            TextValue::List(items) => {
                write!(f, "[{}]", Vec::from_iter(items.iter().map(ToString::to_string)).join(", "))
            }
            TextValue::Table(table) if table.0.is_empty() => f.write_str("{}"),
            TextValue::Table(table) => {
                let keys = table.iter().map(|(key, value)| format!("{} = {value}", toml_edit::Key::new(key)));
                write!(f, "{{ {} }}", Vec::from_iter(keys).join(", "))
            }
        }
    }
}

impl From<f64> for TextValue {
    fn from(number: f64) -> TextValue {
        TextValue::Number(number)
    }
}

impl From<&str> for TextValue {
    fn from(text: &str) -> TextValue {
        TextValue::Text(text.into())
    }
}

impl From<TextTable> for TextValue {
    fn from(table: TextTable) -> TextValue {
        TextValue::Table(table)
    }
}

impl<T: Into<TextValue>, const N: usize> From<[T; N]> for TextValue {
    fn from(items: [T; N]) -> TextValue {
        items.into_iter().collect()
    }
}

impl<T: Into<TextValue>> FromIterator<T> for TextValue {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> TextValue {
        TextValue::List(items.into_iter().map(Into::into).collect())
    }
}
