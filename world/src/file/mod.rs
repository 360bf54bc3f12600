//! The world file.
//!
//! Bytes become [`text`], the text a TOML tree with spans, and the tree, through serde and the [`reader`], a
//! [`document`]. Each step fails with a [`Problem`] at a span, which becomes a [`FileError`] only here.
//!
//! A new key is a field of the document, and a new table is a struct that derives `Deserialize`. Wrap a field in
//! `Spanned` to raise a problem at it later. A value with a spelling of its own goes in [`values`], and
//! a table that names an image reads it through [`image`]. Tests then ask for the key in the schema
//! (`src/cli/schema/`) and in a pinned world (`digests/worlds/`).
//!
//! Whatever changes a file does so through [`source`], which keeps all its other bytes.

mod auto;
mod block;
mod density;
mod document;
mod edit;
mod elevation;
mod error;
mod image;
mod keys;
mod map;
mod misplaced;
mod problem;
mod reader;
mod recipe;
mod replace;
mod source;
mod syntax;
mod text;
mod values;
mod world_text;

use std::io;
use std::path::Path;

use seamkit_contract::Registry;

use self::document::Document;
pub(crate) use self::edit::Filed;
pub use self::edit::SavedEdits;
pub use self::elevation::elevation_table;
pub use self::error::FileError;
use self::problem::Problem;
pub use self::text::MOST_FILE_BYTES;
use self::values::SeedValue;
pub use self::world_text::{Entry, EntryId, Setting, WorldText};
use crate::import::{Files, Folder};
use crate::world::World;

/// The seed of a world that names none.
pub const DEFAULT_SEED: u64 = 1;

impl World {
    /// Reads a world file, in UTF-8 or UTF-16, whose kits are in `registry`. The files that it names are found from
    /// its folder.
    ///
    /// # Errors
    /// If the file cannot be read, has more than 16 MiB, or does not describe a world.
    pub fn load(path: impl AsRef<Path>, registry: &Registry) -> Result<World, FileError> {
        load(path.as_ref(), registry, None)
    }

    /// Reads a world file as if it named this seed. All that follows from the seed changes, an automatic layout too.
    ///
    /// # Errors
    /// As [`World::load`].
    pub fn load_with_seed(path: impl AsRef<Path>, registry: &Registry, seed: u64) -> Result<World, FileError> {
        load(path.as_ref(), registry, Some(seed))
    }

    /// Whether a path leads to the file that it was [loaded](World::load) from, or to any of its
    /// [imports](World::imports). Ask this before writing there.
    pub fn is_made_from(&self, path: impl AsRef<Path>) -> bool {
        path.as_ref().canonicalize().is_ok_and(|path| self.sources.contains(&path))
    }

    /// Reads the text of a world file. Errors call it `file_name`. This opens no file, and so refuses a world that
    /// names one.
    ///
    /// # Errors
    /// If the text does not describe a world.
    pub fn from_toml(text: &str, file_name: &str, registry: &Registry) -> Result<World, FileError> {
        let none = |_: &str| Err(io::Error::other("this world was given as text, without its files"));
        World::from_toml_with(text, file_name, registry, &none)
    }

    /// Reads the text of a world file, and gets every file that it names from `files`.
    ///
    /// # Errors
    /// If the text does not describe a world, or a file that it names cannot be had or used.
    pub fn from_toml_with(
        text: &str,
        file_name: &str,
        registry: &Registry,
        files: &dyn Files,
    ) -> Result<World, FileError> {
        parse(text, file_name, registry, files, None)
    }
}

fn load(path: &Path, registry: &Registry, seed: Option<u64>) -> Result<World, FileError> {
    let (name, folder) = (path.to_string_lossy(), Folder::of(path));
    let text = text::read(path).map_err(|problem| FileError::new(problem, &name, ""))?;
    let world = parse(&text, &name, registry, &folder, seed)?;
    let paths = world.imports.iter().map(|import| folder.path_of(&import.name)).chain([path.into()]);
    Ok(World { sources: paths.filter_map(|path| path.canonicalize().ok()).collect(), ..world })
}

/// A `seed` takes the place of the file's.
fn parse(
    text: &str,
    name: &str,
    registry: &Registry,
    files: &dyn Files,
    seed: Option<u64>,
) -> Result<World, FileError> {
    let text = text::normalise(text);
    let world = syntax::parse(&text).and_then(|tree| {
        let mut document = read(&tree, &text, registry)?;
        document.seed = seed.map(SeedValue).or(document.seed);
        document.into_world(registry, &tree, &text, files)
    });
    world.map_err(|problem| FileError::new(problem, name, &text))
}

fn read(tree: &syntax::Tree<'_>, text: &str, registry: &Registry) -> Result<Document, Problem> {
    // Under another contract any key may mean something else.
    document::refuse_unknown_contract(tree, text)?;
    misplaced::refuse(tree, registry)?;
    reader::read("the file", tree, text)
}
