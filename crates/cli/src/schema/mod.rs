//! `seamkit schema`: the JSON schema of world files, for editors.
//!
//! It is draft 7, which the TOML editors read. It has the proper spelling of each name, where the parser takes any
//! letter case.

mod grammar;
mod keywords;
mod kits;

use std::path::PathBuf;

use seamkit_contract::{Description, Recipe, Registry};
use seamkit_output::{FileKind, Protection};
use seamkit_pack::Kits;
use seamkit_world::grammar::WORLD;
use serde_json::{Value as Json, json};

use self::keywords::and;
use super::values::file_ending_in;
use super::{Error, terminal};

const TITLE: &str = "A seamkit world";
/// An editor may have sorted its keys, so all of it is read.
const SCHEMA: FileKind =
    FileKind::new("a schema of seamkit's world files", |_, text| is_ours(text)).with_head(64 << 20);

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Kit files, crates, folders of kit files or world files, whose kits it is to know too
    #[arg(value_name = "KIT|WORLD")]
    kits: Vec<String>,
    /// Write it to this file, and print nothing
    #[arg(long, value_name = "FILE.json", value_parser = file_ending_in("json"))]
    out: Option<PathBuf>,
    /// Replace that file even if it is not a schema of world files
    #[arg(long)]
    overwrite: bool,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<(), Error> {
    let mut all = registry.clone();
    for word in &args.kits {
        // A world lists the program's own kits too, which must not take the place of an earlier argument's.
        for kit in super::kits::named(word, &mut Kits::new(registry))?.into_iter().filter(|kit| kit.sha256().is_some())
        {
            all.insert(kit);
        }
    }
    let under_its_name = |kit: &Recipe| {
        let mut description = kit.description().clone();
        description.name = kit.name().into();
        description
    };
    let schema = text(Vec::from_iter(all.iter().map(under_its_name)).iter());
    match args.out {
        Some(path) => Ok(Protection::new(args.overwrite).write(&path, SCHEMA, schema.as_bytes())?),
        None => terminal::print(schema.trim_end()),
    }
}

/// The schema of worlds of these kits, as the text of a file.
pub(super) fn text<'a>(kits: impl Iterator<Item = &'a Description>) -> String {
    let mut kits: Vec<&Description> = kits.collect();
    kits.sort_by_key(|kit| &kit.name);
    let head = json!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": TITLE });
    let world = and(and(head, grammar::table(WORLD)), grammar::known_kits_only(WORLD));
    format!("{:#}\n", and(world, json!({ "definitions": kits::definitions(&kits) })))
}

fn is_ours(text: &str) -> bool {
    serde_json::from_str::<Json>(text).is_ok_and(|schema| schema["title"] == TITLE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_schema_is_ours_by_its_title() {
        assert!(is_ours(r#"{ "type": "object", "title": "A seamkit world" }"#));
        assert!(!is_ours(r#"{ "$schema": "http://json-schema.org/draft-07/schema#", "title": "Mine" }"#));
        assert!(!is_ours(r#"{ "name": "A seamkit world" }"#));
    }
}
