//! The keys of a world file, as data.
//!
//! Each key is stated once, as a field of its table, with its help, its [`Form`] and its default. The parser's checks
//! and the JSON schema both follow from that. [`WORLD`] is the top of the file.

pub(crate) mod check;
mod form;
pub(crate) mod read;

pub use self::form::Form;
use self::read::Keys;
use super::document::Document;

/// The table at the top of a world file.
pub const WORLD: &Table = Document::TABLE;

/// A table, which has no other keys than its own.
#[derive(Debug)]
pub struct Table {
    /// What a message calls it.
    pub(crate) title: &'static str,
    pub(crate) own_keys: &'static [Key],
    /// A group of keys that other tables have too.
    pub(crate) shared_keys: Option<&'static Table>,
    /// What must hold between its keys.
    pub rules: &'static [Rule],
}

/// One key of a [`Table`].
#[derive(Debug)]
pub struct Key {
    /// Its name.
    pub name: &'static str,
    /// The values that it takes.
    pub form: Form,
    /// Whether every such table must have it.
    pub is_required: bool,
    /// Whether the part of the parser that reads it also checks it, in its own time.
    pub(crate) is_read_elsewhere: bool,
    pub(crate) help: &'static str,
    pub(crate) default: Option<fn() -> String>,
}

/// What must hold between the keys of a table. Each `help` is the way out, for an error.
#[derive(Debug)]
pub enum Rule {
    /// It has exactly one of these keys.
    OneOf {
        /// The keys.
        keys: &'static [&'static str],
        /// For a table with two of them.
        help_for_both: &'static str,
        /// For a table with none. Without it, what is made of the table says what it lacks.
        help_for_none: Option<&'static str>,
    },
    /// It does not have both of these keys.
    NotBoth {
        /// The keys.
        keys: [&'static str; 2],
        /// The way out.
        help: &'static str,
    },
    /// It has some keys only together with another.
    Needs {
        /// The keys that depend on the other.
        keys: &'static [&'static str],
        /// The other.
        needed: &'static str,
        /// The way out.
        help: &'static str,
    },
    /// A key takes only some of the values that its form allows.
    Only {
        /// The key.
        key: &'static str,
        /// Those that it takes.
        form: &'static Form,
    },
    /// The value of its key `kind` says which of its other keys it has.
    Kinds(&'static [TableKind]),
}

/// One kind of a table that has [several](Rule::Kinds).
#[derive(Debug)]
pub struct TableKind {
    /// The value of `kind`.
    pub name: &'static str,
    /// The keys that it must have.
    pub required: &'static [&'static str],
    /// The keys that it may have, besides those of its rules.
    pub optional: &'static [&'static str],
    /// What must also hold.
    pub rules: &'static [Rule],
}

impl Table {
    /// All of its keys.
    pub fn keys(&self) -> impl Iterator<Item = &'static Key> + Clone + use<> {
        self.own_keys.iter().chain(self.shared_keys.map_or(&[][..], |shared| shared.own_keys))
    }

    /// The key of this name.
    pub fn key(&self, name: &str) -> Option<&'static Key> {
        self.keys().find(|key| key.name == name)
    }
}

impl Key {
    /// What it is for, in a line.
    pub fn help(&self) -> String {
        self.form.with_bounds(self.help.trim())
    }

    /// Its value when it is left out, as text that is both TOML and JSON.
    pub fn default(&self) -> Option<String> {
        self.default.map(|default| default())
    }
}

impl TableKind {
    /// All of its keys but `kind`.
    pub fn keys(&self) -> impl Iterator<Item = &'static str> + use<> {
        let of_rule = |rule: &Rule| if let Rule::OneOf { keys, .. } = rule { *keys } else { &[] };
        self.required.iter().chain(self.rules.iter().flat_map(of_rule)).chain(self.optional).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tables(form: &Form) -> Vec<&'static Table> {
        match form {
            Form::Table(table) => [*table].into_iter().chain(table.keys().flat_map(|key| tables(&key.form))).collect(),
            Form::Either(forms) => forms.iter().flat_map(tables).collect(),
            Form::List(inner, _) | Form::Legend(inner) | Form::Kits(inner) | Form::Worded(inner, _) => tables(inner),
            _ => Vec::new(),
        }
    }

    fn named(rules: &[Rule]) -> Vec<&'static str> {
        let of_rule = |rule: &Rule| match rule {
            Rule::OneOf { keys, .. } => keys.to_vec(),
            Rule::NotBoth { keys, .. } => keys.to_vec(),
            Rule::Only { key, .. } => vec![*key],
            Rule::Needs { keys, needed, .. } => [keys, &[*needed][..]].concat(),
            Rule::Kinds(kinds) => kinds.iter().flat_map(|kind| kind.keys().chain(named(kind.rules))).collect(),
        };
        rules.iter().flat_map(of_rule).collect()
    }

    #[test]
    fn rules_name_only_their_tables_keys_and_defaults_have_their_keys_forms() {
        let all = tables(&Form::Table(WORLD));
        assert!(all.len() >= 11);
        for table in all {
            assert!(named(table.rules).iter().all(|name| table.key(name).is_some()), "{}", table.title);
            for (key, text) in table.keys().filter_map(|key| Some((key, key.default()?))) {
                assert!(key.form.takes(toml::de::DeValue::parse(&text).unwrap().get_ref()), "{}", key.name);
            }
        }
    }
}
