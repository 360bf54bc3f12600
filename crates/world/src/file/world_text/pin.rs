//! Writing a kit file's line into `[kits]`.

use std::path::Path;

use seamkit_contract::{Recipe, Registry};
use toml_edit::{InlineTable, Item, Table};

use super::{WorldText, put};
use crate::file::grammar::check::Node;
use crate::file::grammar::read::ReadElsewhere;
use crate::file::grammar::{Form, WORLD};
use crate::file::kits::{self, NO_KIT};
use crate::file::problem::Problem;
use crate::file::{FileError, Folder, read_source, syntax};

/// A world file that is to get a kit. It need not be sound: it may name that kit already, or have an old pin of it.
#[derive(Debug)]
pub struct Pinning<'a> {
    path: &'a Path,
    text: WorldText,
    /// Each key of `[kits]` as it is written, with its file.
    listed: Vec<(String, Option<String>)>,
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
        let listed = listed.map(|(key, table)| (key.into_inner(), table.file.map(|file| file.into_inner()))).collect();
        let stored = source.bytes().into();
        Ok(Pinning {
            path,
            listed,
            text: WorldText { source, name, registry: registry.clone(), stored, checks: false },
        })
    }

    /// The key under which the world lists this file, by whichever path.
    pub fn key_of(&self, file: &Path) -> Option<String> {
        let (folder, file) = (Folder::of(self.path), file.canonicalize().ok()?);
        let is_it = |name: &String| folder.path_of(name).canonicalize().is_ok_and(|path| path == file);
        let (key, _) = self.listed.iter().find(|(_, name)| name.as_ref().is_some_and(is_it))?;
        Some(key.trim().to_ascii_lowercase())
    }

    /// The first of `NAME`, `NAME-2` and so on that `[kits]` does not have.
    pub fn free_key(&self, name: &str) -> String {
        let key = |n: usize| if n == 1 { name.to_owned() } else { format!("{name}-{n}") };
        (1..).map(key).find(|key| key != NO_KIT && self.written(key).is_none()).expect("the table is finite")
    }

    /// Whether `[kits]` has this key.
    pub fn has(&self, key: &str) -> bool {
        self.written(key).is_some()
    }

    /// The text with `kit` pinned under its [name](Recipe::name), in place of any kit that had that key. `file` counts from
    /// the world file's folder.
    ///
    /// # Errors
    /// If the name cannot be a key.
    pub fn pinned(&self, kit: &Recipe, file: &str) -> Result<WorldText, FileError> {
        let refuse = |problem: Problem| FileError::new(Problem { marks: Vec::new(), ..problem }, &self.text.name, "");
        kits::named(kit.clone(), kit.name(), 0..0).map_err(refuse)?;
        let (key, mut text) = (self.written(kit.name()).unwrap_or(kit.name()), self.text.clone());
        text.adopt(self.text.source.changed(|root| {
            if root.get("kits").is_none() {
                root["kits"] = Item::Table(Table::new());
            }
            if root["kits"].get(key).is_none() {
                put(&mut root["kits"], key, InlineTable::new().into());
            }
            let entry = &mut root["kits"][key];
            put(entry, "file", file.into());
            put(entry, "sha256", kit.sha256().unwrap_or_default().into());
            if entry.get("version").is_some() {
                put(entry, "version", i64::from(kit.description().version).into());
            }
        }))?;
        Ok(text)
    }

    fn written(&self, key: &str) -> Option<&str> {
        self.listed.iter().map(|(written, _)| written.as_str()).find(|written| written.trim().eq_ignore_ascii_case(key))
    }
}
