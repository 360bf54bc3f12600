//! Files that appear by rename, whole or not at all, and the [rule](Protection) for what they may replace.
//!
//! It knows no format: whoever writes a kind of file says how to [recognise](FileKind) one.

mod bundle;
mod digest;
mod error;
mod kind;
mod named;
mod protection;
mod stage;

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

pub use self::bundle::Bundle;
pub use self::digest::{Digest, Hashing};
pub use self::error::{Objection, OutputError, ProtectedFile};
pub use self::kind::FileKind;
pub use self::named::destination;
pub use self::protection::{Protection, Provenance, Role};
use self::stage::StagingDir;

/// The bytes that are written to a large file at once.
pub const LARGE_BUFFER: usize = 1 << 20;
/// The owner of the stages of programs that make no [claim](Outputs::claim).
const ANYBODY: &str = "files";

/// The two parts of a file's path.
pub fn folder_and_name(path: &Path) -> Result<(&Path, &OsStr), OutputError> {
    let names_a_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    path.parent().zip(path.file_name()).filter(|_| !names_a_folder).ok_or_else(|| OutputError::NotAFile(path.into()))
}

/// New files for one folder, and for folders right inside it. Those that were only staged leave no trace.
pub struct Outputs {
    folder: PathBuf,
    /// Made as late as can be, so that an interrupted program seldom leaves it behind.
    stage: OnceLock<StagingDir>,
    staged: AtomicUsize,
    /// The folders that did not exist before, innermost first.
    made: Vec<PathBuf>,
}

/// A whole file that waits on the stage.
pub struct Staged {
    /// Its path within the folder.
    pub name: PathBuf,
    number: usize,
    /// Its length.
    pub bytes: u64,
}

impl Outputs {
    /// Makes the folder if need be, and clears away what a killed program left on a stage there.
    pub fn open(folder: &Path) -> Result<Outputs, OutputError> {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        if let Some(file) = folder.ancestors().find(|path| path.exists()).filter(|path| !path.is_dir()) {
            return Err(OutputError::NotAFolder(file.into()));
        }
        let missing = |path: &&Path| !path.as_os_str().is_empty() && path.symlink_metadata().is_err();
        let made = folder.ancestors().take_while(missing).filter(|path| path.file_name().is_some());
        let made = made.map(PathBuf::from).collect();
        let outputs = Outputs { folder: folder.into(), stage: OnceLock::new(), staged: AtomicUsize::new(0), made };
        fs::create_dir_all(folder).map_err(refused(folder))?;
        stage::sweep(folder, None, |owner| owner == ANYBODY);
        Ok(outputs)
    }

    /// Tells others that `owner` is at work here, until this is dropped. It fails if a rival is at work already.
    pub fn claim(&self, owner: &str, is_rival: impl Fn(&str) -> bool) -> Result<(), OutputError> {
        let own = self.own_stage(owner)?;
        let rivals = stage::sweep(&self.folder, Some(own), |other| other != ANYBODY && is_rival(other));
        if rivals.is_empty() { Ok(()) } else { Err(OutputError::Busy(self.folder.clone())) }
    }

    /// The folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// A nameless file in the folder, which vanishes however the program ends. Getting one proves the folder writable.
    pub fn spool(&self) -> Result<File, OutputError> {
        tempfile::tempfile_in(&self.folder).map_err(refused(&self.folder))
    }

    /// The error for a failure to write the file of this name.
    pub fn failure(&self, name: impl AsRef<Path>, cause: io::Error) -> OutputError {
        refused(&self.folder.join(name))(cause)
    }

    /// Stages a file whose bytes come from `fill`. Any number of threads may do so at once.
    pub fn stage(
        &self,
        name: impl AsRef<Path>,
        fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<Staged, OutputError> {
        self.stage_through(BufWriter::new, name.as_ref(), fill)
    }

    /// The same for a file that comes in many pieces, which gather in a [`LARGE_BUFFER`].
    pub fn stage_large(
        &self,
        name: impl AsRef<Path>,
        fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<Staged, OutputError> {
        self.stage_through(|file| BufWriter::with_capacity(LARGE_BUFFER, file), name.as_ref(), fill)
    }

    fn stage_through(
        &self,
        buffered: fn(File) -> BufWriter<File>,
        name: &Path,
        fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<Staged, OutputError> {
        let number = self.staged.fetch_add(1, Ordering::Relaxed);
        let path = self.own_stage(ANYBODY)?.new_file(number);
        let write = || {
            let mut file = buffered(File::create_new(path)?);
            fill(&mut file)?;
            file.flush()?;
            Ok(file.get_ref().metadata()?.len())
        };
        let bytes = write().map_err(|cause| self.failure(name, cause))?;
        Ok(Staged { name: name.into(), number, bytes })
    }

    /// Where a staged file can be read.
    pub fn waiting(&self, staged: &Staged) -> PathBuf {
        self.stage.get().expect("a file was staged").new_file(staged.number)
    }

    /// Renames one file into place, for good.
    pub fn place(&self, staged: Staged) -> Result<(), OutputError> {
        let target = self.folder.join(&staged.name);
        if let Some(inner) = target.parent().filter(|inner| !inner.exists()) {
            fs::create_dir_all(inner).map_err(refused(inner))?;
        }
        fs::rename(self.waiting(&staged), &target).map_err(refused(&target))
    }

    /// Renames these files into place, in order. If one fails, the old files are put back.
    pub fn commit(mut self, files: Vec<Staged>) -> Result<(), OutputError> {
        let Some(stage) = self.stage.take() else { return Ok(()) };
        for file in &files {
            check_place(&self.folder.join(&file.name))?;
            if let Some(inner) = self.folder.join(&file.name).parent().filter(|inner| !inner.exists()) {
                fs::create_dir(inner).map_err(refused(inner))?;
                self.made.insert(0, inner.into());
            }
        }
        for (index, file) in files.iter().enumerate() {
            let target = self.folder.join(&file.name);
            if let Err(cause) = replace(&stage, file.number, &target) {
                if self.undo(&stage, &files[..=index]).is_err() {
                    // It holds the only copy of an old file.
                    stage.keep();
                }
                return Err(refused(&target)(cause));
            }
        }
        self.made.clear();
        Ok(())
    }

    fn own_stage(&self, owner: &str) -> Result<&StagingDir, OutputError> {
        if let Some(stage) = self.stage.get() {
            return Ok(stage);
        }
        // If two threads get here at once, one's stage is dropped.
        let stage = StagingDir::new(&self.folder, owner).map_err(refused(&self.folder))?;
        Ok(self.stage.get_or_init(|| stage))
    }

    /// Takes back the renames of these files, the last of which failed.
    fn undo(&self, stage: &StagingDir, files: &[Staged]) -> io::Result<()> {
        let mut outcome = Ok(());
        for (index, file) in files.iter().enumerate() {
            let (old, target) = (stage.old_file(file.number), self.folder.join(&file.name));
            let failed = index + 1 == files.len();
            let untouched = failed && target.symlink_metadata().is_ok();
            if !untouched && old.symlink_metadata().is_ok() {
                outcome = outcome.and(fs::rename(old, target));
            } else if !failed {
                outcome = outcome.and(fs::remove_file(target));
            }
        }
        outcome
    }
}

impl Drop for Outputs {
    fn drop(&mut self) {
        self.stage.take();
        for folder in &self.made {
            // This fails, as it should, if a file has been put there since.
            let _ = fs::remove_dir(folder);
        }
    }
}

/// Fails if a folder or a device has this path, or a file has its folder's.
fn check_place(path: &Path) -> Result<(), OutputError> {
    if let Some(file) = path.parent().filter(|folder| !folder.is_dir() && folder.symlink_metadata().is_ok()) {
        // Another shard may have made the folder between the two looks.
        return if file.is_dir() { Ok(()) } else { Err(OutputError::NotAFolder(file.into())) };
    }
    if path.exists() && !path.is_file() { Err(OutputError::NotAFile(path.into())) } else { Ok(()) }
}

/// Puts a staged file in the target's place, and keeps the old one on the stage.
fn replace(stage: &StagingDir, number: usize, target: &Path) -> io::Result<()> {
    if target.symlink_metadata().is_ok() {
        // With a link, a reader never finds the name missing. Some file systems have no links.
        let old = stage.old_file(number);
        fs::hard_link(target, &old).or_else(|_| fs::rename(target, &old))?;
    }
    fs::rename(stage.new_file(number), target)
}

fn refused(path: &Path) -> impl FnOnce(io::Error) -> OutputError {
    move |cause| {
        let cause = match cause.kind() {
            // This is what a folder such as /proc answers, though it is there.
            io::ErrorKind::NotFound => io::Error::new(cause.kind(), "no file can be made there"),
            // `tempfile` adds the name of its temporary, which would only puzzle the reader.
            kind if kind == io::ErrorKind::PermissionDenied || cause.to_string().contains(stage::PREFIX) => kind.into(),
            _ => cause,
        };
        OutputError::Io { path: path.into(), cause }
    }
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    fn names(folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(folder).unwrap();
        let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn write_whole(path: impl AsRef<Path>, bytes: &[u8]) -> Result<(), OutputError> {
        Protection::new(true).write(path.as_ref(), FileKind::JUNIT, bytes)
    }

    #[test]
    fn a_file_is_replaced_and_has_ordinary_permissions() {
        let folder = TempDir::new().unwrap();
        let (path, plain) = (folder.path().join("a/b/file"), folder.path().join("plain"));
        write_whole(&path, b"one").unwrap();
        write_whole(&path, b"two").unwrap();
        fs::write(&plain, b"").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"two");
        assert_eq!(path.metadata().unwrap().permissions(), plain.metadata().unwrap().permissions());
        assert_eq!(names(&folder.path().join("a/b")), ["file"]);
    }

    #[test]
    fn folders_and_files_are_not_mistaken_for_each_other() {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("file"), b"mine").unwrap();
        assert!(matches!(write_whole(folder.path(), b""), Err(OutputError::NotAFile(_))));
        assert!(matches!(write_whole(folder.path().join("new/"), b""), Err(OutputError::NotAFile(_))));
        assert!(matches!(write_whole(folder.path().join("file/a/b"), b""), Err(OutputError::NotAFolder(_))));
        assert_eq!(names(folder.path()), ["file"]);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_folder_that_takes_no_files_is_not_called_missing() {
        let message = write_whole("/proc/report.xml", b"").unwrap_err().to_string();
        assert!(message.starts_with("cannot write /proc/report.xml: "), "{message}");
        assert!(!message.contains(".seamkit") && !message.contains("No such file"), "{message}");
    }

    #[test]
    fn a_failed_write_takes_away_the_folders_that_it_made() {
        let folder = TempDir::new().unwrap();
        let outputs = Outputs::open(&folder.path().join("a/b")).unwrap();
        assert!(outputs.stage("file", |_| Err(io::ErrorKind::StorageFull.into())).is_err());
        drop(outputs);
        assert!(names(folder.path()).is_empty());
    }

    #[test]
    fn a_failed_rename_puts_the_old_files_back() {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("old"), b"mine").unwrap();
        let outputs = Outputs::open(folder.path()).unwrap();
        let files = ["old", "new", "lost"].map(|name| outputs.stage(name, |file| file.write_all(b"built")).unwrap());
        fs::remove_file(outputs.waiting(&files[2])).unwrap();
        assert!(outputs.commit(files.into()).is_err());
        assert_eq!(names(folder.path()), ["old"]);
        assert_eq!(fs::read(folder.path().join("old")).unwrap(), b"mine");
    }
}
