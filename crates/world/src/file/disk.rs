//! Reading a world file's bytes, and writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use super::FileError;
use super::problem::Problem;

/// The most bytes that a world file may have: 16 MiB.
pub const MOST_FILE_BYTES: u64 = 16 << 20;

/// The bytes of a file, or enough of them to tell that it is too large.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    // A pipe or a device has no length to ask for.
    let read = File::open(path).and_then(|file| file.take(MOST_FILE_BYTES + 1).read_to_end(&mut bytes));
    read.map_err(|error| unreadable(path, &error))?;
    Ok(bytes)
}

fn unreadable(path: &Path, error: &io::Error) -> Problem {
    match error.kind() {
        // Windows only says that access is denied.
        _ if path.is_dir() => Problem::of_file("this is a folder").help("name the world file in it"),
        ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename => {
            Problem::of_file("there is no such file").help("check the path")
        }
        _ => Problem::of_file(format!("cannot read the file: {error}")),
    }
}

/// Puts `bytes` at `path` by rename. A link stays a link, and a file keeps its permissions.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    replace_if(path, bytes, || true).map(drop)
}

/// As [`replace`], if it is still `allowed` once the bytes are on the disk, just before the rename. Says whether it was.
pub(crate) fn replace_if(path: &Path, bytes: &[u8], allowed: impl FnOnce() -> bool) -> Result<bool, FileError> {
    let write = |path: &Path| {
        let old = fs::metadata(path).ok();
        match &old {
            Some(old) if !old.is_file() => return Err(io::Error::other("it is a folder or a device")),
            Some(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
            _ => {}
        }
        // A file that `tempfile` opens itself could be read by its owner alone.
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut draft = tempfile::Builder::new().prefix(".seamkit-").make_in(folder, |path| File::create_new(path))?;
        old.map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))?;
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        if allowed() { Ok(draft.persist(path).map(|_| true)?) } else { Ok(false) }
    };
    write(&fs::canonicalize(path).unwrap_or(path.into())).map_err(|error| {
        let problem = Problem::of_file(format!("cannot write the file: {error}"));
        let help = "it is as it was; check that it and its folder can be written, and that the disk has room";
        FileError::new(problem.help(help), &path.to_string_lossy(), "")
    })
}
