//! The world file and the images and kit files that it names, as they were last seen on disk.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use seamkit_contract::Registry;
use seamkit_world::{FileError, Files, Folder, MOST_FILE_BYTES, WorldText, editor};

/// An editor that saves by rename leaves a file missing for less time than this.
const SAVING: Duration = Duration::from_secs(2);

/// A world file. It is known by its bytes, so `touch` is no change, and a change within a clock's tick is one.
pub(crate) struct WorldFile {
    pub path: PathBuf,
    /// What it last held, or since when it could not be read.
    seen: Result<Vec<u8>, Instant>,
}

impl WorldFile {
    /// The file at a path, which holds these bytes.
    pub(crate) fn new(path: &Path, bytes: &[u8]) -> WorldFile {
        WorldFile { path: path.into(), seen: Ok(bytes.into()) }
    }

    /// Reads it, and says whether it differs from the last time.
    pub(crate) fn poll(&mut self) -> bool {
        let mut bytes = Vec::new();
        // Opening a pipe would wait for ever.
        let file = self.path.is_file().then(|| File::open(&self.path).ok()).flatten();
        let read = file.and_then(|file| file.take(MOST_FILE_BYTES + 1).read_to_end(&mut bytes).ok()).map(|_| bytes);
        let changed = read.as_ref() != self.seen.as_ref().ok();
        if changed {
            self.seen = read.ok_or_else(Instant::now);
        }
        changed
    }

    /// What it was last seen to hold, or why that is no world file.
    pub(crate) fn text(&self, registry: &Registry, files: &Images) -> Result<WorldText, FileError> {
        match &self.seen {
            Ok(bytes) => WorldText::with_files(bytes, &self.path.to_string_lossy(), registry, files),
            Err(_) => WorldText::load(&self.path, registry),
        }
    }

    pub(crate) fn is_missing(&self) -> bool {
        self.seen.is_err()
    }

    /// Writes a text in place of the version `base`, or of a file that is gone for good, and of nothing else.
    pub(crate) fn save(&mut self, text: &WorldText, base: &[u8]) -> Result<(), String> {
        match &self.seen {
            Ok(bytes) if bytes != base => Err("the file on disk has a mistake; mend it, and save again".into()),
            Err(since) if since.elapsed() < SAVING => {
                Err("the file has just gone, and an editor may be saving it; try again in a moment".into())
            }
            _ => editor::save_over(text, &self.path, base).map_err(|error| error.to_string()),
        }?;
        self.seen = Ok(text.bytes().into());
        Ok(())
    }
}

/// Hands a world the files of a folder, and watches those that it asks for, found or not.
pub(crate) struct Images {
    folder: Folder,
    /// Each file, and what it was like just before it was last read.
    watched: RefCell<Vec<(PathBuf, Option<Stat>)>>,
}

/// When a file was last written, and its length.
type Stat = (SystemTime, u64);

impl Images {
    pub(crate) fn beside(world_file: &Path) -> Images {
        Images { folder: Folder::of(world_file), watched: RefCell::default() }
    }

    /// Says whether any has changed since it was read, or since this was last asked.
    pub(crate) fn poll(&mut self) -> bool {
        let mut changed = false;
        for (path, seen) in self.watched.get_mut() {
            let now = stat(path);
            changed |= std::mem::replace(seen, now) != now;
        }
        changed
    }

    fn watch(&self, name: &str) {
        let (path, mut watched) = (self.folder.path_of(name), self.watched.borrow_mut());
        if watched.iter().all(|(known, _)| *known != path) {
            let seen = stat(&path);
            watched.push((path, seen));
        }
    }
}

impl Files for Images {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        self.watch(name);
        self.folder.read(name)
    }

    fn size(&self, name: &str) -> Option<u64> {
        self.watch(name);
        self.folder.size(name)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.watch(folder);
        self.folder.list(folder)
    }
}

fn stat(path: &Path) -> Option<Stat> {
    fs::metadata(path).and_then(|it| Ok((it.modified()?, it.len()))).ok()
}
