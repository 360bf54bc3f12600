//! The hidden folder in which files wait until they are whole.
//!
//! Its owner holds a lock on a file in it, which the system releases however the program ends. So a stage that a killed
//! program left behind can be told from one that is in use.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

pub(super) const PREFIX: &str = ".seamkit-";
const LOCK: &str = "lock";

/// A folder named `.seamkit-OWNER-` and a few letters. Dropping it removes it.
pub(super) struct StagingDir {
    /// First, so that it is closed before its folder goes.
    _lock: File,
    folder: TempDir,
}

impl StagingDir {
    pub(super) fn new(parent: &Path, owner: &str) -> io::Result<StagingDir> {
        let folder = TempDir::with_prefix_in(format!("{PREFIX}{owner}-"), parent)?;
        let unnamed = folder.path().join("locking");
        let lock = File::create_new(&unnamed)?;
        // Where a file system has no locks, the stage is never taken for abandoned.
        if lock.try_lock().is_ok() {
            fs::rename(unnamed, folder.path().join(LOCK))?;
        }
        Ok(StagingDir { _lock: lock, folder })
    }

    pub(super) fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Where the file of this number waits.
    pub(super) fn new_file(&self, number: usize) -> PathBuf {
        self.path().join(format!("{number}.new"))
    }

    /// Where the file that it replaces is kept, until all others are in place too.
    pub(super) fn old_file(&self, number: usize) -> PathBuf {
        self.path().join(format!("{number}.old"))
    }

    /// Leaves it on disk for good.
    pub(super) fn keep(self) {
        let _ = fs::remove_file(self.folder.keep().join(LOCK));
    }
}

/// Removes the abandoned stages of the `chosen` owners, and gives the owners of those that are in use.
pub(super) fn sweep(parent: &Path, own: Option<&StagingDir>, chosen: impl Fn(&str) -> bool) -> Vec<String> {
    let mut at_work = Vec::new();
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let owner = name.to_str().and_then(|name| name.strip_prefix(PREFIX)?.rsplit_once('-'));
        let Some((owner, _)) = owner.filter(|(owner, _)| chosen(owner)) else { continue };
        let lock = entry.path().join(LOCK);
        let is_own = own.is_some_and(|own| own.path().file_name() == Some(&name));
        if is_own || !entry.file_type().is_ok_and(|kind| kind.is_dir()) || !lock.is_file() {
            continue;
        }
        match File::open(lock).map(|lock| lock.try_lock_shared()) {
            Ok(Ok(())) => remove(&entry.path()),
            Ok(Err(TryLockError::WouldBlock)) => at_work.push(owner.into()),
            _ => {}
        }
    }
    at_work
}

/// Removes only what a stage is known to hold. What cannot be removed does no harm.
fn remove(stage: &Path) {
    let is_staged = |name: &str| {
        name.split_once('.')
            .is_some_and(|(number, age)| number.parse::<usize>().is_ok() && ["new", "old"].contains(&age))
    };
    for entry in fs::read_dir(stage).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_staged) {
            let _ = fs::remove_file(entry.path());
        }
    }
    let _ = fs::remove_file(stage.join(LOCK)).and_then(|()| fs::remove_dir(stage));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_abandoned_stage_is_swept_and_only_of_our_files() {
        let parent = TempDir::new().unwrap();
        let live = StagingDir::new(parent.path(), "live").unwrap();
        fs::write(live.new_file(0), "half").unwrap();
        for name in ["dead-a/lock", "dead-a/7.new", "dead-b/lock", "dead-b/mine.txt", "lockless-c/0.old"] {
            let path = parent.path().join(format!("{PREFIX}{name}"));
            fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, "")).unwrap();
        }
        assert_eq!(sweep(parent.path(), None, |_| true), ["live"]);
        let exists = |name| parent.path().join(format!("{PREFIX}{name}")).exists();
        assert_eq!(["dead-a", "dead-b/mine.txt", "lockless-c/0.old"].map(exists), [false, true, true]);
        assert!(live.new_file(0).exists());
    }
}
