//! The world file.
//!
//! Bytes become a [`source`] text, the text a TOML tree with spans, and the tree, once it is held to the [`grammar`], a
//! [`document`]. Each step fails with a [`Problem`] at a span, which becomes a [`FileError`] only here.

mod auto;
mod block;
mod contract;
mod density;
mod disk;
mod document;
mod drawing;
mod edit;
pub(crate) mod elevation;
mod error;
mod files;
pub mod grammar;
pub(crate) mod images;
pub(crate) mod kits;
mod looks;
mod map;
mod misplaced;
mod names;
mod painted_map;
pub(crate) mod problem;
mod provenance;
mod recipe;
mod source;
mod syntax;
mod values;
mod world_text;
mod zone;

use std::borrow::Cow;
use std::io;
use std::path::Path;

use seamkit_contract::{Edit, Registry};

pub use self::disk::MOST_FILE_BYTES;
use self::document::Document;
pub use self::edit::SavedEdits;
pub use self::elevation::elevation_table;
pub use self::error::FileError;
pub use self::files::{Files, Folder, Import};
use self::grammar::check::Node;
use self::grammar::{Form, WORLD};
use self::images::Images;
use self::kits::KitSource;
pub use self::kits::OpenKit;
pub(crate) use self::looks::Looks;
pub use self::names::{NameError, find_kit, is_world_path, set_knob};
use self::problem::Problem;
pub(crate) use self::provenance::Provenance;
pub use self::provenance::source_files;
use self::source::Source;
use self::values::SeedValue;
pub use self::world_text::{Entry, EntryId, Pinning, Setting, WorldText, editor};
use crate::world::World;

/// The seed of a world that names none.
pub const DEFAULT_SEED: u64 = 1;

impl World {
    /// Reads a world file, whose kits are in `registry` or in its own `[kits]`. It is UTF-8, or UTF-16 with a byte order
    /// mark. The files that it names are found from its folder.
    ///
    /// # Errors
    /// If the file cannot be read, has more than 16 MiB, or does not describe a world.
    pub fn load(path: impl AsRef<Path>, registry: &Registry) -> Result<World, FileError> {
        load(path.as_ref(), &Folder::of(&path), registry, None)
    }

    /// Reads a world file as if it named this seed. All that follows from the seed changes, an automatic layout too.
    ///
    /// # Errors
    /// As [`World::load`].
    pub fn load_with_seed(path: impl AsRef<Path>, registry: &Registry, seed: u64) -> Result<World, FileError> {
        load(path.as_ref(), &Folder::of(&path), registry, Some(seed))
    }

    /// Reads the text of a world file. Errors call it `file_name`. This opens no file, and so refuses a world that
    /// names one.
    ///
    /// # Errors
    /// If the text does not describe a world.
    pub fn from_toml(text: &str, file_name: &str, registry: &Registry) -> Result<World, FileError> {
        World::from_toml_with(text, file_name, registry, &no_files)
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
        parse(text, file_name, registry, Images::new(files), kits::open, None)
    }

    /// As [`World::from_toml_with`], for the bytes of a world file as an engine's assets hold them. They are read as
    /// [`World::load`] reads a file's.
    ///
    /// # Errors
    /// As that.
    pub fn from_bytes(
        bytes: &[u8],
        file_name: &str,
        registry: &Registry,
        files: &dyn Files,
    ) -> Result<World, FileError> {
        let source = Source::new(bytes).map_err(|problem| FileError::new(problem, file_name, ""))?;
        World::from_toml_with(source.text(), file_name, registry, files)
    }

    /// Reads an edit for this world from the keys of one `[[edit]]` table, whose heading may be left out. Errors call
    /// the text `name`, and a stamp's image comes from `files`. The edit is not yet added.
    ///
    /// # Errors
    /// If the text does not describe an edit, or names a layer or a material that this world lacks.
    pub fn read_edit(&self, text: &str, name: &str, files: &dyn Files) -> Result<Edit, FileError> {
        let text = source::normalise(text);
        let edit = syntax::parse(&text).and_then(|tree| edit::read_one(&tree, &text, self, &mut Images::new(files)));
        edit.map_err(|problem| FileError::new(problem, name, &text))
    }

    /// As [`World::from_toml_with`], for a later version of this world's file. It is the same world as that gives, but
    /// keeps whatever this one has worked out and still holds, which makes it far quicker for an editor.
    ///
    /// # Errors
    /// As that.
    pub fn reloaded(
        &self,
        text: &str,
        file_name: &str,
        registry: &Registry,
        files: &dyn Files,
    ) -> Result<World, FileError> {
        parse_after(Some(self), text, file_name, registry, Images::new(files), kits::open, None)
    }
}

fn no_files(_: &str) -> io::Result<Vec<u8>> {
    Err(io::Error::other("this world was given as text, without its files"))
}

/// The kits that a world file can name: those of `registry`, and those of its `[kits]`. The rest of it may be at fault.
///
/// # Errors
/// If it cannot be read, or one of its kits cannot be used.
pub fn kits_of_world(path: &Path, registry: &Registry) -> Result<Registry, FileError> {
    let (name, files) = (&*path.to_string_lossy(), &Folder::of(path));
    let source = read_source(path)?;
    let (text, kits) = (source.text(), KitSource { registry, files, open: kits::open, name });
    let resolved = syntax::parse(text).and_then(|tree| kits_of(&tree, text, kits));
    Ok(resolved.map_err(|problem| FileError::new(problem, name, text))?.0.into_owned())
}

fn read_source(path: &Path) -> Result<Source, FileError> {
    let source = disk::read(path).and_then(|bytes| Source::new(&bytes));
    source.map_err(|problem| FileError::new(problem, &path.to_string_lossy(), ""))
}

/// [`World::load`] for a copy of a world file, whose other files are still in `folder`.
///
/// # Errors
/// As that.
pub fn load_with_files(path: &Path, folder: &Folder, registry: &Registry) -> Result<World, FileError> {
    load(path, folder, registry, None)
}

fn load(path: &Path, folder: &Folder, registry: &Registry, seed: Option<u64>) -> Result<World, FileError> {
    let (name, source) = (path.to_string_lossy(), read_source(path)?);
    let world = parse(source.text(), &name, registry, Images::new(folder), kits::open, seed)?;
    Ok(World { provenance: world.provenance.on_disk_at(path, folder).into(), ..world })
}

/// A `seed` takes the place of the file's.
pub(crate) fn parse(
    text: &str,
    name: &str,
    registry: &Registry,
    images: Images,
    open: OpenKit,
    seed: Option<u64>,
) -> Result<World, FileError> {
    parse_after(None, text, name, registry, images, open, seed)
}

fn parse_after(
    earlier: Option<&World>,
    text: &str,
    name: &str,
    registry: &Registry,
    mut images: Images,
    open: OpenKit,
    seed: Option<u64>,
) -> Result<World, FileError> {
    let text = source::normalise(text);
    let world = syntax::parse(&text).and_then(|tree| {
        let (registry, imports) = kits_of(&tree, &text, KitSource { registry, files: images.files, open, name })?;
        images.imports = imports;
        let mut document = read(&tree, &text, &registry)?;
        document.seed = seed.map_or(document.seed, SeedValue);
        document.into_world(&registry, &tree, &text, images, earlier)
    });
    world.map_err(|problem| FileError::new(problem, name, &text))
}

/// The first thing to read of a file.
fn kits_of<'a>(
    tree: &syntax::Tree<'_>,
    text: &str,
    source: KitSource<'a>,
) -> Result<(Cow<'a, Registry>, Vec<Import>), Problem> {
    // Under another contract any key may mean something else.
    contract::refuse_unknown(tree, text)?;
    misplaced::refuse_settings_among_kits(tree)?;
    source.resolve(tree, text)
}

fn read(tree: &syntax::Tree<'_>, text: &str, registry: &Registry) -> Result<Document, Problem> {
    misplaced::refuse(tree, registry)?;
    contract::refuse_too_low(tree, registry)?;
    Node { key: "the file", tree, text }.read(&Form::Table(WORLD))
}
