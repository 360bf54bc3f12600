//! Writing a kit file's line into `[kits]`.

use std::path::{Path, PathBuf};

use seamkit_contract::{Recipe, Registry};
use toml_edit::{InlineTable, Item, Table};

use super::{WorldText, put};
use crate::file::grammar::check::Node;
use crate::file::grammar::read::ReadElsewhere;
use crate::file::grammar::{Form, WORLD};
use crate::file::kits::{self, KitTable, NO_KIT};
use crate::file::problem::Problem;
use crate::file::{FileError, Folder, read_source, syntax};

/// A world file that is to get a kit. It need not be sound: it may name that kit already, or have an old pin of it.
pub struct Pinning<'a> {
    path: &'a Path,
    text: WorldText,
    listed: Vec<Entry>,
}

/// One of `[kits]`.
struct Entry {
    /// Its key in lower case, and as the file has it.
    key: String,
    written: String,
    table: KitTable,
}

impl<'a> Pinning<'a> {
    /// Reads a world file, whose other kits are in `registry`.
    ///
    /// # Errors
    /// If it cannot be read, or has a key or a value that no world file has.
    pub fn open(path: &'a Path, registry: &Registry) -> Result<Pinning<'a>, FileError> {
        let (name, source) = (path.to_string_lossy().into_owned(), read_source(path)?);
        let text = source.text();
        let listed = syntax::parse(text).and_then(|tree| {
            Node { key: "the file", tree: &tree, text }.read::<ReadElsewhere>(&Form::Table(WORLD))?;
            kits::listed(&tree, text)
        });
        let listed = listed.map_err(|problem| FileError::new(problem, &name, text))?.into_iter();
        let listed = listed.map(|(key, table)| (key.into_inner(), table));
        let listed =
            listed.map(|(written, table)| Entry { key: written.trim().to_ascii_lowercase(), written, table }).collect();
        let stored = source.bytes().into();
        Ok(Pinning {
            path,
            listed,
            text: WorldText { source, name, registry: registry.clone(), stored, checks: false },
        })
    }

    /// The keys under which the world lists this file, by whichever path.
    pub fn keys_of(&self, file: &Path) -> Vec<String> {
        // It may be yet to be packed.
        let real = |path: &Path| {
            let in_folder = || Some(path.with_file_name(".").canonicalize().ok()?.join(path.file_name()?));
            path.canonicalize().ok().or_else(in_folder)
        };
        let Some(file) = real(file) else { return Vec::new() };
        self.keys(|entry| self.file_of(entry).and_then(|path| real(&path)).is_some_and(|path| path == file))
    }

    /// The keys that wait for this kit: those pinned to its hash, or else its name if that is listed with no kit.
    pub fn keys_for(&self, kit: &Recipe) -> Vec<String> {
        let (pinned, name) = (self.keys(|entry| entry.table.pinned_hash().as_deref() == kit.sha256()), kit.name());
        let is_bare =
            |entry: &Entry| entry.key == name && entry.table.file.is_none() && self.text.registry.get(name).is_none();
        if pinned.is_empty() { self.keys(is_bare) } else { pinned }
    }

    /// The kit file that a key names, if it is there.
    pub fn file_under(&self, key: &str) -> Option<PathBuf> {
        self.file_of(self.entry(key)?).filter(|file| file.is_file())
    }

    /// The hash that a key is pinned to.
    pub fn hash_under(&self, key: &str) -> Option<String> {
        self.entry(key)?.table.pinned_hash()
    }

    /// The first of `NAME`, `NAME-2` and so on that `[kits]` does not have.
    pub fn free_key(&self, name: &str) -> String {
        let key = |n: usize| if n == 1 { name.to_owned() } else { format!("{name}-{n}") };
        (1..).map(key).find(|key| key != NO_KIT && !self.has(key)).expect("the table is finite")
    }

    /// Whether `[kits]` has this key.
    pub fn has(&self, key: &str) -> bool {
        self.entry(key).is_some()
    }

    /// The text with `kit` pinned under each of `keys`, in place of any kit that had it. `file` counts from the world
    /// file's folder.
    ///
    /// # Errors
    /// If one of them cannot be a key.
    pub fn pinned(&self, kit: &Recipe, keys: &[String], file: &str) -> Result<WorldText, FileError> {
        let refuse = |problem: Problem| FileError::new(Problem { marks: Vec::new(), ..problem }, &self.text.name, "");
        keys.iter().try_for_each(|key| kits::named(kit.clone(), key, 0..0).map(drop)).map_err(refuse)?;
        let mut text = self.text.clone();
        text.adopt(self.text.source.changed(|root| {
            if root.get("kits").is_none() {
                root["kits"] = Item::Table(Table::new());
            }
            for key in keys.iter().map(|key| self.entry(key).map_or(key, |entry| &entry.written)) {
                if root["kits"].get(key).is_none() {
                    put(&mut root["kits"], key, InlineTable::new().into());
                }
                let entry = &mut root["kits"][key];
                put(entry, "file", file.into());
                put(entry, "sha256", kit.sha256().unwrap_or_default().into());
                if entry.get("version").is_some() {
                    put(entry, "version", i64::from(kit.description().version).into());
                }
            }
        }))?;
        Ok(text)
    }

    fn entry(&self, key: &str) -> Option<&Entry> {
        self.listed.iter().find(|entry| entry.key == key)
    }

    fn keys(&self, is_wanted: impl Fn(&Entry) -> bool) -> Vec<String> {
        self.listed.iter().filter(|entry| is_wanted(entry)).map(|entry| entry.key.clone()).collect()
    }

    fn file_of(&self, entry: &Entry) -> Option<PathBuf> {
        Some(Folder::of(self.path).path_of(entry.table.file.as_ref()?.get_ref()))
    }
}
