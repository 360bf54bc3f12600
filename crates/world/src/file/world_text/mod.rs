//! Changing a world file from a program, with its comments and layout kept.

mod cell;
mod drawing;
pub mod editor;
mod entry;
mod merge;
mod pairing;
mod pin;
mod recall;
mod reload;
mod setting;
mod snapshot;
mod table;

use std::path::Path;

use seamkit_contract::Registry;
use toml_edit::{Item, Value};

pub use self::entry::{Entry, EntryId};
pub use self::pin::Pinning;
pub use self::setting::Setting;
use self::table::{TableList, TextTable, TextValue};
use super::kits::KitSource;
use super::problem::Problem;
use super::source::Source;
use super::syntax::{self, Tree};
use super::{FileError, Files, Folder, disk, kits, no_files};

/// The text of a world file, to be changed a value at a time. Comments, layout and line ends are kept.
///
/// A change that would spoil the settings or the layout is refused, and leaves the text as it was.
///
/// ```
/// # use seamkit_world::{EntryId, Setting, World, WorldText};
/// # let kits = seamkit_kits::bundled();
/// let mut file = WorldText::new("seed = 1 # the first\n[[block]]\nkit = 'forest'\nat = [0, 0]\n", "w.toml", &kits)?;
/// file.set(Setting::Seed(7))?;
/// file.set_knob(EntryId::Block(0), "autumn", 0.5.into())?;
/// assert!(file.text().starts_with("seed = 7 # the first"));
/// let world = World::from_toml(file.text(), "w.toml", &kits)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct WorldText {
    source: Source,
    name: String,
    /// With the kit files that the text names.
    registry: Registry,
    /// The bytes as they were read, or last saved.
    stored: Vec<u8>,
    /// Whether each change is checked as it is made. A merge makes many, and checks once.
    checks: bool,
}

impl WorldText {
    /// Takes a file's text or bytes. Errors call it `file_name`. This opens no file, and so refuses a world that names
    /// a kit file.
    ///
    /// # Errors
    /// If its settings or its layout are at fault. Its images and its edits are not read.
    pub fn new(bytes: impl AsRef<[u8]>, file_name: &str, registry: &Registry) -> Result<WorldText, FileError> {
        WorldText::with_files(bytes, file_name, registry, &no_files)
    }

    /// As [`WorldText::new`], with the kit files that it names from `files`.
    ///
    /// # Errors
    /// As that, or if a kit file cannot be had or used.
    pub fn with_files(
        bytes: impl AsRef<[u8]>,
        file_name: &str,
        registry: &Registry,
        files: &dyn Files,
    ) -> Result<WorldText, FileError> {
        let source = Source::new(bytes.as_ref()).map_err(|problem| FileError::new(problem, file_name, ""))?;
        let (text, kits) = (source.text(), KitSource { registry, files, open: kits::open, name: file_name });
        let resolved = syntax::parse(text).and_then(|tree| super::kits_of(&tree, text, kits));
        let registry = resolved.map_err(|problem| FileError::new(problem, file_name, text))?.0.into_owned();
        check(&source, file_name, &registry)?;
        let stored = bytes.as_ref().into();
        Ok(WorldText { source, name: file_name.into(), registry, stored, checks: true })
    }

    /// Reads a file, and the kit files that it names.
    ///
    /// # Errors
    /// If it cannot be read, or as [`WorldText::new`].
    pub fn load(path: impl AsRef<Path>, registry: &Registry) -> Result<WorldText, FileError> {
        let name = path.as_ref().to_string_lossy();
        let bytes = disk::read(path.as_ref()).map_err(|problem| FileError::new(problem, &name, ""))?;
        WorldText::with_files(bytes, &name, registry, &Folder::of(&path))
    }

    /// The kits that it can name: those that it was given, and those of its `[kits]`.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// The text, for [`World::from_toml_with`](crate::World::from_toml_with). Its lines end in `\n`.
    pub fn text(&self) -> &str {
        self.source.text()
    }

    /// The file, with the line ends that it came with. Once it has changed it is in UTF-8, with U+FFFD for whatever could
    /// not be decoded: [`WorldText::save`] refuses such a file.
    pub fn bytes(&self) -> &[u8] {
        self.source.bytes()
    }

    /// Writes the file in UTF-8, by rename: whole or not at all.
    ///
    /// # Errors
    /// If it cannot be written, or a file is there that differs from what was read or last saved. And if some of
    /// it was in neither UTF-8 nor UTF-16, which would be lost.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<(), FileError> {
        save_over(self, path.as_ref(), &self.stored)?;
        self.stored = self.source.to_save().map_err(|problem| self.refuse(problem))?;
        Ok(())
    }

    fn tree(&self) -> Tree<'_> {
        syntax::parse(self.text()).expect("the text was checked")
    }

    fn refuse(&self, problem: Problem) -> FileError {
        FileError::new(problem, &self.name, self.text())
    }

    /// Takes a changed text, if it is sound.
    fn adopt(&mut self, changed: Result<Source, Problem>) -> Result<(), FileError> {
        let source = changed.map_err(|problem| self.refuse(problem))?;
        if self.checks {
            self.check_change(&source)?;
        } else {
            syntax::parse(source.text()).map_err(|problem| FileError::new(problem, &self.name, source.text()))?;
        }
        self.source = source;
        Ok(())
    }
}

/// As [`WorldText::save`], where the file was last `seen` to hold these bytes.
pub fn save_over(file: &WorldText, path: &Path, seen: &[u8]) -> Result<(), FileError> {
    let unchanged = || !path.exists() || disk::read(path).is_ok_and(|bytes| bytes == seen);
    // This text may have come by way of `bytes`, and not know what was lost of the file.
    if let Ok(old) = Source::new(seen) {
        old.to_save().map_err(|problem| FileError::new(problem, &path.to_string_lossy(), old.text()))?;
    }
    let bytes = file.source.to_save().map_err(|problem| file.refuse(problem))?;
    if disk::replace_if(path, &bytes, unchanged)? {
        return Ok(());
    }
    let problem = disk::read(path).err().unwrap_or_else(|| {
        Problem::of_file("the file has changed since it was read, and was left as it is")
            .help("load it again, or save under a new name")
    });
    Err(FileError::new(problem, &path.to_string_lossy(), ""))
}

fn check(source: &Source, name: &str, registry: &Registry) -> Result<(), FileError> {
    let text = source.text();
    let world = syntax::parse(text).and_then(|tree| super::read(&tree, text, registry)?.laid_out(registry, text));
    world.map(drop).map_err(|problem| FileError::new(problem, name, text))
}

/// Sets a key of a table. One that is there keeps its place, and the comments round it.
fn put(table: &mut Item, key: &str, mut value: Value) {
    let Some(keys) = table.as_table_like_mut() else { return };
    if let Some(old) = keys.get_mut(key).and_then(Item::as_value_mut) {
        *value.decor_mut() = old.decor().clone();
        *old = value;
    } else {
        keys.insert(key, value.into());
        respace(table);
    }
}

/// Evens out the spaces of a table in braces that has gained or lost a key, if it is on one line.
fn respace(table: &mut Item) {
    let Some(table) = table.as_inline_table_mut() else { return };
    if !Value::from(table.clone()).decorated("", "").to_string().contains('\n') {
        table.fmt();
        table.set_trailing("");
        table.set_trailing_comma(false);
    }
}
