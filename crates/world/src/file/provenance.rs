//! What a world remembers of the file that it came from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use seamkit_contract::Edits;

use super::edit::EditsOnDisk;
use super::images::Images;
use super::{Folder, Import};
use crate::warning::Warning;
use crate::world::World;

/// Where a world came from. It decides no ground, and only this folder looks inside it. A world that was made in code
/// has an empty one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Provenance {
    imports: Vec<Import>,
    /// The real paths of the files that it was loaded from.
    paths: Vec<PathBuf>,
    /// What was amiss with the imports.
    warnings: Vec<Warning>,
    pub(super) edits: Arc<EditsOnDisk>,
}

impl Provenance {
    /// That of a file with these images and edits.
    pub(super) fn new(Images { imports, warnings, .. }: Images, edits: &Edits) -> Provenance {
        Provenance { imports, paths: Vec::new(), warnings, edits: EditsOnDisk::of(edits).into() }
    }

    /// This one, of a file that was read from `path`, with its imports in `folder`.
    pub(super) fn on_disk_at(&self, path: &Path, folder: &Folder) -> Provenance {
        let paths = self.imports.iter().map(|import| folder.path_of(&import.name)).chain([path.into()]);
        Provenance { paths: paths.filter_map(|path| path.canonicalize().ok()).collect(), ..self.clone() }
    }

    /// This one, of a world that has been given another elevation since.
    pub(crate) fn without_elevation(&self) -> Provenance {
        let (gone, imports): (Vec<_>, Vec<_>) = self.imports.iter().cloned().partition(|it| it.table == "elevation");
        let names = |imports: &[Import], file: &String| imports.iter().any(|import| import.name == *file);
        // A warning about a folder of tiles names no import.
        let stays = |file| names(&imports, file) && !names(&gone, file);
        let warnings = self.warnings.iter().filter(|warning| warning.file().is_none_or(stays)).cloned().collect();
        Provenance { imports, warnings, paths: self.paths.clone(), edits: self.edits.clone() }
    }

    pub(crate) fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

impl World {
    /// The files that it was made from: the kit files, a painted map, the elevation's with its tiles and sidecars,
    /// the images of materials, the models, the density maps, and then the stamps.
    pub fn imports(&self) -> &[Import] {
        &self.provenance.imports
    }

    /// Whether a path leads to the file that a world was [loaded](World::load) from, or to any of its
    /// [imports](World::imports). Ask this before writing there.
    pub fn is_made_from(&self, path: impl AsRef<Path>) -> bool {
        path.as_ref().canonicalize().is_ok_and(|path| source_files(self).contains(&path))
    }
}

/// The real paths of the file that a world was [loaded](World::load) from, and of its [imports](World::imports).
pub fn source_files(world: &World) -> &[PathBuf] {
    &world.provenance.paths
}
