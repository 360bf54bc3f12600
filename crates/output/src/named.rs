//! Writing one file whose path the user gave.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::{FileKind, OutputError, Outputs, Protection, Role, folder_and_name};

impl Protection<'_> {
    /// Refuses now, before any work is spent on them, the files that [`Protection::write`] would refuse.
    ///
    /// # Errors
    /// If one of them would replace a file that must stay, or another of them.
    pub fn check_named<'p>(&self, files: impl IntoIterator<Item = (&'p PathBuf, FileKind)>) -> Result<(), OutputError> {
        let files = Vec::from_iter(files.into_iter().map(|(path, kind)| (path.clone(), Role::Named(kind))));
        let mut places = BTreeSet::new();
        match files.iter().find(|(path, _)| !places.insert(std::path::absolute(destination(path)).ok())) {
            Some((path, _)) => Err(OutputError::Twice(path.clone())),
            None => self.check(files),
        }
    }

    /// Writes a file by rename, and makes its folder if need be.
    ///
    /// # Errors
    /// If it would replace a file that must stay, or cannot be written. Everything is then as it was.
    pub fn write(&self, path: &Path, kind: FileKind, bytes: &[u8]) -> Result<(), OutputError> {
        let real = destination(path);
        let (folder, name) = folder_and_name(&real)?;
        self.check([(path.into(), Role::Named(kind))])?;
        let write = || {
            let outputs = Outputs::open(folder)?;
            let staged = outputs.stage(name, |file| file.write_all(bytes))?;
            outputs.commit(vec![staged])
        };
        write().map_err(|error| match error {
            OutputError::Io { cause, .. } => OutputError::Io { path: path.into(), cause },
            other => other,
        })
    }
}

/// Where the bytes for a named path go. A link to a file stays a link, and that file takes them.
pub fn destination(path: &Path) -> PathBuf {
    let is_link = path.is_symlink() && path.is_file();
    is_link.then(|| path.canonicalize().ok()).flatten().unwrap_or_else(|| path.into())
}
