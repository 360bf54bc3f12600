//! A few files of fixed names in one folder, such as the ES module's, with a list of their hashes beside them.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::{OutputError, Outputs, Protection, Provenance, Role};

const VERSION: u32 = 1;

/// A folder that takes the same few files each time.
#[derive(Clone, Copy, Debug)]
pub struct Bundle<'a> {
    /// It is made if need be.
    pub folder: &'a Path,
    /// The name of the file that lists the others.
    pub list: &'a str,
    /// What may be replaced.
    pub protection: Protection<'a>,
    /// Whether the file of this name is unaltered, in a folder from before seamkit kept the list.
    pub is_unlisted_output: fn(&Path, &str) -> bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct List {
    seamkit_files: u32,
    xxh3: BTreeMap<String, Digest>,
}

impl Bundle<'_> {
    /// Refuses now, before any work is spent on them, files of these names that [`Bundle::write`] would refuse.
    ///
    /// # Errors
    /// If one of them would replace a file that must stay.
    pub fn check<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Result<(), OutputError> {
        let (list, list_path) = (self.read_list(), self.folder.join(self.list));
        let provenance = |name: &str, path: &Path| match list.as_ref().map(|list| list.xxh3.get(name)) {
            _ if !path.is_file() => Provenance::Unknown,
            Some(Some(&listed)) if Digest::of_file(path).is_ok_and(|found| found == listed) => Provenance::Unaltered,
            Some(Some(_)) => Provenance::Altered,
            None if (self.is_unlisted_output)(self.folder, name) => Provenance::Unaltered,
            _ => Provenance::Unknown,
        };
        let files = names.into_iter().map(|name| {
            let path = self.folder.join(name);
            let role = Role::Unnamed(provenance(name, &path));
            (path, role)
        });
        let of_list = if list.is_some() { Provenance::Unaltered } else { Provenance::Unknown };
        self.protection.check(files.chain([(list_path, Role::Unnamed(of_list))]))
    }

    /// Writes the files and their list by rename, all or none.
    ///
    /// # Errors
    /// If one would replace a file that must stay, or cannot be written. Everything is then as it was.
    pub fn write(&self, files: &[(&str, Vec<u8>)]) -> Result<(), OutputError> {
        self.check(files.iter().map(|(name, _)| *name))?;
        let xxh3 = files.iter().map(|(name, bytes)| (name.to_string(), Digest::of(bytes))).collect();
        let outputs = Outputs::open(self.folder)?;
        let staged = files.iter().map(|(name, bytes)| outputs.stage(name, |file| file.write_all(bytes)));
        let list = outputs.stage(self.list, |file| {
            serde_json::to_writer_pretty(&mut *file, &List { seamkit_files: VERSION, xxh3 })?;
            writeln!(file)
        });
        let staged = staged.chain([list]).collect::<Result<_, _>>()?;
        outputs.commit(staged)
    }

    fn read_list(&self) -> Option<List> {
        let path = Some(self.folder.join(self.list)).filter(|path| path.is_file())?;
        serde_json::from_slice::<List>(&fs::read(path).ok()?).ok().filter(|list| list.seamkit_files == VERSION)
    }
}
