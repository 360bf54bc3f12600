//! The kinds of edit, and which keys each has.

use serde::Deserialize;

use crate::file::document::Document;
use crate::file::keys::keys_of;
use crate::file::problem::Problem;
use crate::file::reader;
use crate::file::syntax::{Tree, entries};
use crate::names::suggest;
use crate::printable::excerpt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Raise,
    Lower,
    Flatten,
    Stamp,
    Road,
    Hole,
}

impl Kind {
    const ALL: [Kind; 6] = [Kind::Raise, Kind::Lower, Kind::Flatten, Kind::Stamp, Kind::Road, Kind::Hole];

    /// The kind of a table, all of whose keys are that kind's.
    pub(super) fn of(table: &Tree<'_>, text: &str) -> Result<Kind, Problem> {
        let Some(kind) = table.get_ref().get("kind") else {
            let help = format!("add a line such as `kind = \"raise\"`; the kinds are {}", names(Kind::ALL));
            return Err(Problem::at(table.span(), "this edit has no `kind`").help(help));
        };
        let kind: Kind = reader::read("kind", kind, text)?;
        let stray = entries(table).into_iter().map(|(key, _)| key).find(|key| !kind.has(key.get_ref()));
        let Some(key) = stray else { return Ok(kind) };
        let (name, own) = (*key.get_ref(), kind.name());
        let owners = names(Kind::ALL.into_iter().filter(|other| other.has(name)));
        let (message, help) = if !owners.is_empty() {
            let help = format!("remove it, or change `kind`; a {own} has {}", kind.keys().join(", "));
            (format!("`{name}` is a key of another kind of edit ({owners}), not of a {own}"), help)
        } else if keys_of::<Document>().contains(&name) {
            let help = "move it to the top of the file, above the first line in brackets";
            (format!("`{name}` is a setting of the world, not a key of an edit"), help.into())
        } else {
            let help = suggest(name, &format!("keys of a {own}"), kind.keys().iter().copied());
            (format!("unknown key `{}`", excerpt(name)), help)
        };
        Err(Problem::at(key.span(), message).help(help))
    }

    pub(super) fn name(self) -> &'static str {
        ["raise", "lower", "flatten", "stamp", "road", "hole"][self as usize]
    }

    fn has(self, key: &str) -> bool {
        key == "kind" || self.keys().contains(&key)
    }

    fn keys(self) -> Vec<&'static str> {
        let own: &[&str] = match self {
            Kind::Raise => &["falloff", "height"],
            Kind::Lower => &["falloff", "depth"],
            Kind::Flatten => &["falloff", "level"],
            Kind::Stamp => &["falloff", "height", "file", "first_row", "pixels", "byte_order"],
            Kind::Road => return vec!["points", "width", "shoulder", "grade", "surface", "colour"],
            Kind::Hole => &[],
        };
        [&["at", "radius", "size", "turn"], own].concat()
    }
}

fn names(kinds: impl IntoIterator<Item = Kind>) -> String {
    Vec::from_iter(kinds.into_iter().map(Kind::name)).join(", ")
}
