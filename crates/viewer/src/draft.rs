//! Unsaved work, kept in the user's state folder so that it outlives the process.
//!
//! A draft's name holds a key for each way of asking for its world. The process that has a draft holds a lock on it, so
//! two viewers of one world never take or replace each other's.

use std::cmp::Reverse;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader, Write};
use std::path::{self, Path, PathBuf};

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64;

use crate::history::{History, Version};

#[derive(Deserialize, Serialize)]
pub(crate) struct Draft {
    /// The file that a lone kit has been saved as.
    pub file: Option<PathBuf>,
    /// The version that the page's changes started from.
    pub base: Version,
    /// The version with those changes.
    pub ours: Version,
    pub history: History,
}

/// Stands for a world in a draft's name.
#[derive(Clone, PartialEq)]
pub(crate) struct Key(pub String);

/// The draft of this process, with its lock.
#[derive(Default)]
pub(crate) struct Store(Option<(PathBuf, File)>);

impl Key {
    /// The key of a file, by whichever path it is reached.
    pub(crate) fn of_file(path: &Path) -> Key {
        let path = fs::canonicalize(path).or_else(|_| path::absolute(path)).unwrap_or(path.into());
        Key::of(path.as_os_str().as_encoded_bytes())
    }

    /// The key of a lone kit that was `asked` for in these words, in the working folder.
    pub(crate) fn of_kit(asked: &str) -> Key {
        Key::of(format!("{} {asked}", Key::of_file(Path::new(".")).0).as_bytes())
    }

    fn of(bytes: &[u8]) -> Key {
        Key(format!("{:016x}", xxh3_64(bytes)))
    }
}

impl Store {
    /// Takes over the latest draft of a world that no running viewer has. One that cannot be read is left as it is.
    pub(crate) fn take(&mut self, key: &Key) -> Option<Draft> {
        let entries = fs::read_dir(folder().ok()?).ok()?.flatten();
        let mut found = Vec::from_iter(entries.filter(|entry| entry.file_name().to_string_lossy().contains(&key.0)));
        found.sort_by_cached_key(|entry| Reverse(entry.metadata().and_then(|it| it.modified()).ok()));
        found.into_iter().find_map(|entry| {
            let file = File::options().read(true).write(true).open(entry.path()).ok().filter(lock)?;
            let draft = serde_json::from_reader(BufReader::new(&file)).ok()?;
            self.0 = Some((entry.path(), file));
            Some(draft)
        })
    }

    /// Writes a draft by rename, and then removes the one before. `process` keeps its name apart from those of others.
    pub(crate) fn put(&mut self, draft: &Draft, keys: &[Key], process: u64) -> io::Result<()> {
        let folder = folder()?;
        let explain = |error: io::Error| io::Error::other(format!("{}: {error}", folder.display()));
        fs::create_dir_all(&folder).map_err(explain)?;
        let mut new = NamedTempFile::new_in(&folder).map_err(explain)?;
        lock(new.as_file());
        new.write_all(&serde_json::to_vec(draft)?).map_err(explain)?;
        // Two names take turns, since not every system can rename over a file that is open.
        let keys: String = keys.iter().map(|key| format!("{}-", key.0)).collect();
        let [one, other] = ["a", "b"].map(|turn| folder.join(format!("{keys}{process}{turn}.json")));
        let path = if self.0.as_ref().is_some_and(|(old, _)| *old == one) { other } else { one };
        let file = new.persist(&path).map_err(|failed| explain(failed.error))?;
        let cleared = self.clear();
        self.0 = Some((path, file));
        cleared
    }

    /// Removes the draft of this process, if it has one.
    pub(crate) fn clear(&mut self) -> io::Result<()> {
        match self.0.take().map(|(path, _locked)| fs::remove_file(path)) {
            Some(Err(error)) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => Ok(()),
        }
    }
}

fn folder() -> io::Result<PathBuf> {
    let folders = etcetera::choose_base_strategy().map_err(io::Error::other)?;
    Ok(folders.state_dir().unwrap_or_else(|| folders.data_dir()).join("seamkit").join("unsaved"))
}

/// Locks a file, unless another process has. On a file system without locks, none has.
fn lock(file: &File) -> bool {
    !matches!(file.try_lock(), Err(TryLockError::WouldBlock))
}
