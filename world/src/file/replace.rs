//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::FileError;
use super::problem::Problem;

/// Puts `bytes` at `path` by rename. A link stays a link, and a file keeps its permissions.
pub(super) fn replace(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    replace_if(path, bytes, || true).map(drop)
}

/// As [`replace`], if it is still `allowed` once the bytes are on the disk, just before the rename. Says whether it was.
pub(super) fn replace_if(path: &Path, bytes: &[u8], allowed: impl FnOnce() -> bool) -> Result<bool, FileError> {
    write(&fs::canonicalize(path).unwrap_or(path.into()), bytes, allowed).map_err(|error| {
        let problem = Problem::of_file(format!("cannot write the file: {error}"));
        let help = "it is as it was; check that it and its folder can be written, and that the disk has room";
        FileError::new(problem.help(help), &path.to_string_lossy(), "")
    })
}

fn write(path: &Path, bytes: &[u8], allowed: impl FnOnce() -> bool) -> io::Result<bool> {
    let old = fs::metadata(path).ok();
    match &old {
        Some(old) if !old.is_file() => return Err(io::Error::other("it is a folder or a device")),
        Some(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        _ => {}
    }
    let (draft, mut file) = draft_beside(path)?;
    let written = old
        .map_or(Ok(()), |old| file.set_permissions(old.permissions()))
        .and_then(|()| file.write_all(bytes))
        .and_then(|()| file.sync_all());
    drop(file);
    let renamed = written.and_then(|()| if allowed() { fs::rename(&draft, path).map(|()| true) } else { Ok(false) });
    if !matches!(renamed, Ok(true)) {
        let _ = fs::remove_file(&draft);
    }
    renamed
}

fn draft_beside(path: &Path) -> io::Result<(PathBuf, File)> {
    let mut tries = 0_u32;
    loop {
        let draft = path.with_file_name(format!(".seamkit-{tries}.part"));
        match File::create_new(&draft) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => tries += 1,
            file => return Ok((draft, file?)),
        }
    }
}
