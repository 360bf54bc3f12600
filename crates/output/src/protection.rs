//! The one rule for which files an output may replace.

use std::path::{Path, PathBuf};

use crate::{FileKind, Objection, OutputError, ProtectedFile, check_place};

/// Decides which files may be replaced, for every command and every build.
///
/// - A file that the user did not name is replaced only if seamkit wrote it and it is unaltered.
/// - A file that they did name is replaced only if it is of that output's own kind.
/// - `overwrite` lifts those two. An input is never replaced.
#[derive(Clone, Copy, Debug)]
pub struct Protection<'a> {
    overwrite: bool,
    sources: &'a [PathBuf],
    tiles: &'a [PathBuf],
}

/// How an output came by its path.
#[derive(Clone, Copy, Debug)]
pub enum Role {
    /// The user gave the path for an output of this kind.
    Named(FileKind),
    /// Seamkit chose the name, and knows this of the file that has it.
    Unnamed(Provenance),
}

/// What seamkit's records say of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    /// Seamkit wrote it, and it is as it was.
    Unaltered,
    /// Seamkit wrote it, and it has changed since.
    Altered,
    /// They say nothing.
    Unknown,
}

impl<'a> Protection<'a> {
    /// For a command that reads no file.
    pub fn new(overwrite: bool) -> Protection<'a> {
        Protection { overwrite, sources: &[], tiles: &[] }
    }

    /// The files that a world is made from, by their real paths, are inputs.
    pub fn with_sources(self, sources: &'a [PathBuf]) -> Protection<'a> {
        Protection { sources, ..self }
    }

    /// These height tiles are inputs.
    pub fn with_tiles(self, tiles: &'a [PathBuf]) -> Protection<'a> {
        Protection { tiles, ..self }
    }

    /// Fails if any of these outputs would replace a file that must stay, and names all such files.
    pub fn check(&self, outputs: impl IntoIterator<Item = (PathBuf, Role)>) -> Result<(), OutputError> {
        let mut protected = Vec::new();
        for (path, role) in outputs {
            check_place(&path)?;
            let Ok(found) = path.symlink_metadata() else { continue };
            self.spare_inputs(&path)?;
            let objection = match role {
                _ if self.overwrite => continue,
                Role::Named(kind) if kind.fits(&path) => continue,
                Role::Named(kind) => Objection::OtherKind(kind.name),
                // Seamkit makes no links.
                Role::Unnamed(_) if found.is_symlink() => Objection::Unknown,
                Role::Unnamed(Provenance::Unaltered) => continue,
                Role::Unnamed(Provenance::Altered) => Objection::Altered,
                Role::Unnamed(Provenance::Unknown) => Objection::Unknown,
            };
            protected.push(ProtectedFile { path, objection });
        }
        if protected.is_empty() { Ok(()) } else { Err(OutputError::Protected(protected)) }
    }

    fn spare_inputs(&self, path: &Path) -> Result<(), OutputError> {
        if !self.sources.is_empty() && path.canonicalize().is_ok_and(|real| self.sources.contains(&real)) {
            return Err(OutputError::Source(path.into()));
        }
        let is_tile = |real: PathBuf| self.tiles.iter().any(|tile| tile.canonicalize().is_ok_and(|tile| tile == real));
        if !self.tiles.is_empty() && path.canonicalize().is_ok_and(is_tile) {
            return Err(OutputError::Tile(path.into()));
        }
        Ok(())
    }
}
