//! Saving a world's edits to its file.

use std::path::Path;
use std::sync::Arc;

use seamkit_contract::{Edit, Stamp};
use toml::Spanned;
use toml_edit::{InlineTable, Item};

use super::merge::{EditsOnDisk, Merge, Record, merge};
use super::written;
use crate::file::images::{ImageKeys, ImageTable, Images};
use crate::file::problem::Problem;
use crate::file::source::Source;
use crate::file::{FileError, Files, Folder, disk, syntax};
use crate::import::stamp_file;
use crate::world::World;

/// Ends the search for a free name where [`Files`] answers to every name.
const MOST_COPIES: u32 = 1000;

/// A world file with a world's edits in it.
#[derive(Debug)]
#[non_exhaustive]
pub struct SavedEdits {
    /// The file, with the line ends that it had. If its edits have changed, it is in UTF-8.
    pub bytes: Vec<u8>,
    /// The name and the bytes of each new image that it names. They belong in its folder.
    pub images: Vec<(String, Vec<u8>)>,
    /// Whether someone has added, changed, moved or deleted edits in the file. Their changes were kept, so the file's
    /// edits are not the world's; load it again to have them.
    pub differs: bool,
    on_disk: Arc<EditsOnDisk>,
    file: String,
    records: Vec<Record>,
}

impl SavedEdits {
    /// Tells the world that these bytes have become its file. Its next save under that name starts from them.
    pub fn confirm(&self) {
        self.on_disk.set(&self.file, self.records.clone());
    }
}

impl World {
    /// Saves its edits, and nothing else, to the world file at `path`, by rename: whole or not at all.
    ///
    /// The tables of removed edits go, new ones are appended, and all other text stays. So does whatever was changed in
    /// the file since it was loaded. A stamp that no file holds is written beside it.
    ///
    /// # Errors
    /// If the file or its edits cannot be read, or it cannot be written, or some of it is in neither UTF-8 nor UTF-16.
    /// It is then as it was.
    pub fn save_edits(&self, path: impl AsRef<Path>) -> Result<SavedEdits, FileError> {
        let path = path.as_ref();
        let (name, folder) = (path.to_string_lossy(), Folder::of(path));
        let old = disk::read(path).map_err(|problem| FileError::new(problem, &name, ""))?;
        let key = path.canonicalize().unwrap_or(path.into());
        let saved = self.merged(&old, &name, &key.to_string_lossy(), &folder)?;
        saved.images.iter().try_for_each(|(name, bytes)| disk::replace(&folder.path_of(name), bytes))?;
        if saved.bytes != old {
            disk::replace(path, &saved.bytes)?;
        }
        saved.confirm();
        Ok(saved)
    }

    /// What [`World::save_edits`] would make of a file's text or bytes. This opens no file: stamps come from `files`.
    /// Once the result is stored, [confirm](SavedEdits::confirm) it.
    ///
    /// # Errors
    /// If `old` is not TOML, or its edits cannot be read, or some of it is in neither UTF-8 nor UTF-16.
    pub fn edits_to_toml(
        &self,
        old: impl AsRef<[u8]>,
        file_name: &str,
        files: &dyn Files,
    ) -> Result<SavedEdits, FileError> {
        self.merged(old.as_ref(), file_name, file_name, files)
    }

    fn merged(&self, old: &[u8], name: &str, key: &str, files: &dyn Files) -> Result<SavedEdits, FileError> {
        let source = Source::new(old).map_err(|problem| FileError::new(problem, name, ""))?;
        let refuse = |problem| FileError::new(problem, name, source.text());
        let tree = syntax::parse(source.text()).map_err(refuse)?;
        let files = &mut Images::new(files);
        let tables = super::read(&tree, source.text(), files).map_err(refuse)?;

        let (on_disk, mut images) = (self.provenance.edits.get(key), Vec::new());
        let mut records = Vec::new();
        for (id, edit) in self.edits().iter() {
            let known =
                on_disk.binary_search_by_key(&id, |it| it.id).ok().map(|n| &on_disk[n]).filter(|it| it.edit == *edit);
            let read =
                known.map_or_else(|| writable(edit, files, &mut images), |it| Ok(it.read.clone())).map_err(refuse)?;
            records.push(Record { id, edit: edit.clone(), read });
        }
        let Merge { removed, appended, differs } = merge(&records, &on_disk, &tables);
        let mut new = Vec::new();
        for n in appended {
            // A table that moves is written anew, without the keys that said how to read its image.
            records[n].read = writable(&records[n].read, files, &mut images).map_err(refuse)?;
            let unknown = || refuse(Problem::of_file(format!("a world file cannot hold edit {}", n + 1)));
            new.push(written::table(&records[n].read).ok_or_else(unknown)?);
        }
        let bytes = if removed.is_empty() && new.is_empty() {
            old.into()
        } else {
            rewrite(&source, &removed, new).and_then(|changed| changed.to_save()).map_err(refuse)?
        };
        Ok(SavedEdits { bytes, images, differs, on_disk: self.provenance.edits.clone(), file: key.into(), records })
    }
}

/// An edit that does the same, and that a table can say. An image that it needs is added to `images`.
fn writable(edit: &Edit, files: &mut Images, images: &mut Vec<(String, Vec<u8>)>) -> Result<Edit, Problem> {
    let mut edit = edit.clone();
    match &mut edit {
        Edit::Hole(brush) => brush.falloff = None,
        Edit::Stroke { edit, through } => return Ok(writable(edit, files, images)?.dragged(through.iter().copied())),
        Edit::Stamp { image, .. } if !is_in_its_file(image, files) => {
            let (bytes, hash) = stamp_file(image)?;
            // A file of this name that holds something else has been edited, and stays.
            for copy in 1.. {
                let suffix = if copy == 1 { String::new() } else { format!("-{copy}") };
                let name = format!("stamp-{}{suffix}.exr", &hash[..16]);
                *image = image.clone().named(&name);
                if images.iter().any(|(other, _)| *other == name) || is_in_its_file(image, files) {
                    break;
                }
                if copy == MOST_COPIES || files.files.read(&name).is_err() {
                    images.push((name, bytes));
                    break;
                }
            }
        }
        _ => {}
    }
    Ok(edit)
}

fn is_in_its_file(stamp: &Stamp, files: &mut Images) -> bool {
    stamp.file().is_some_and(|name| {
        let file = &Spanned::new(0..0, name.into());
        let keys = ImageKeys { table: "edit", file, how: &ImageTable::default() };
        files.greys(&keys).is_ok_and(|it| it == *stamp)
    })
}

fn rewrite(source: &Source, removed: &[usize], new: Vec<InlineTable>) -> Result<Source, Problem> {
    let document = source.document()?;
    let tables = match document.get("edit") {
        Some(Item::ArrayOfTables(tables)) => tables.iter().collect(),
        Some(_) => return rewrite_list(source, removed, new),
        None => Vec::new(),
    };
    let (text, mut changes) = (source.text(), Vec::new());
    for table in removed.iter().map(|&n| tables[n]) {
        // Points can be tables of their own, under `[[edit.points]]`.
        let points = table.get("points").and_then(Item::as_array_of_tables).into_iter().flatten();
        for table in [table].into_iter().chain(points) {
            let heading = table.span().unwrap_or_default();
            let end = table.get_values().iter().filter_map(|(_, value)| value.span()).map(|span| span.end).max();
            let mut lines = source.lines_of(heading.start..end.unwrap_or(heading.end));
            // The blank line above goes too. A comment above stays, with the blank line below.
            lines.start -= usize::from(text[..lines.start].ends_with("\n\n"));
            changes.push((lines, String::new()));
        }
    }
    changes.sort_by_key(|(span, _)| span.start);
    let source = source.spliced(&changes)?;
    let (text, mut added) = (source.text(), String::new());
    if !new.is_empty() && !text.ends_with('\n') {
        added.push('\n');
    }
    added.extend(new.into_iter().map(|table| format!("\n[[edit]]\n{}", table.into_table())));
    source.spliced(&[(text.len()..text.len(), added)])
}

/// For edits that are written as `edit = [{ ... }, { ... }]`.
fn rewrite_list(source: &Source, removed: &[usize], new: Vec<InlineTable>) -> Result<Source, Problem> {
    let (text, document) = (source.text(), source.document()?);
    let list = document["edit"].as_array().into_iter().flatten();
    let spans: Vec<_> = list.map(|table| table.span().unwrap_or_default()).collect();
    let mut changes = Vec::new();
    for span in removed.iter().map(|&n| spans[n].clone()) {
        // Only white space and comments lie between a table and its comma.
        let mut rest = text[span.end..].trim_start();
        while rest.starts_with('#') {
            rest = rest.trim_start_matches(|c| c != '\n').trim_start();
        }
        let comma = text.len() - rest.len();
        changes.push((span, String::new()));
        changes.extend(rest.starts_with(',').then(|| (comma..comma + 1, String::new())));
    }
    source.spliced(&changes)?.changed(|root| {
        let Some(list) = root["edit"].as_array_mut() else { return };
        for table in new {
            list.push_formatted(toml_edit::Value::from(table).decorated("\n  ", ""));
        }
    })
}
