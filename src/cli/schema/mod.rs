//! `seamkit schema`: the JSON schema of world files, for editors.
//!
//! It is draft 7, which the TOML editors read. It has the proper spelling of each name, where the parser takes any
//! letter case. `tests/schema` holds its keys, choices and ranges to the parser's.

mod edit;
mod kits;
mod shape;
mod world;

use std::path::PathBuf;

use seamkit_contract::{Description, Recipe, Registry};
use seamkit_export::{FileKind, Protection, SCHEMA_TITLE};
use serde_json::json;

use self::shape::Shape;
use super::values::file_ending_in;
use super::{Error, terminal};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Write it to this file, and print nothing
    #[arg(long, value_name = "FILE.json", value_parser = file_ending_in("json"))]
    out: Option<PathBuf>,
    /// Replace that file even if it is not a schema of world files
    #[arg(long)]
    overwrite: bool,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<(), Error> {
    let schema = text(registry.iter().map(Recipe::description));
    match args.out {
        Some(path) => Ok(Protection::new(args.overwrite).write(&path, FileKind::Schema, schema.as_bytes())?),
        None => terminal::print(schema.trim_end()),
    }
}

/// The schema of worlds of these kits, as the text of a file.
pub(super) fn text<'a>(kits: impl Iterator<Item = &'a Description>) -> String {
    let mut kits: Vec<&Description> = kits.collect();
    kits.sort_by_key(|kit| &kit.name);
    let head = json!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": SCHEMA_TITLE });
    format!("{:#}\n", head.and(world::world()).and(json!({ "definitions": kits::definitions(&kits) })))
}
