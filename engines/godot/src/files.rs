//! A world's files, read through Godot's own file system, so that they are found in an exported pack too.

use std::io;

use godot::classes::file_access::ModeFlags;
use godot::classes::{DirAccess, FileAccess};
use godot::global::Error;
use godot::prelude::*;

/// The most bytes of one file, as for a world on disk.
const LARGEST: u64 = 2 << 30;
/// The bytes that one step reads, which take a small part of a frame.
const STEP: usize = 256 << 10;

/// The path of a file that a world file names.
pub(crate) fn path_of(world_file: &str, name: &str) -> String {
    let name = GString::from(&name.replace('\\', "/"));
    let path = if name.is_absolute_path() { name } else { GString::from(world_file).get_base_dir().path_join(&name) };
    path.simplify_path().to_string()
}

/// The names in a folder, as `Files::list` gives them, less the files that Godot keeps beside the user's.
pub(crate) fn list(folder: &str) -> Vec<String> {
    if !DirAccess::dir_exists_absolute(folder) {
        return Vec::new();
    }
    let (folders, files) = (DirAccess::get_directories_at(folder), DirAccess::get_files_at(folder));
    let is_godots = |name: &String| [".import", ".uid", ".remap"].iter().any(|end| name.ends_with(end));
    let files = files.as_slice().iter().map(GString::to_string).filter(|name| !is_godots(name));
    folders.as_slice().iter().map(|name| format!("{name}/")).chain(files).collect()
}

/// A file's length in bytes, if it exists.
pub(crate) fn size(path: &str) -> Option<u64> {
    FileAccess::open(path, ModeFlags::READ).map(|file| file.get_length())
}

/// A file that is being read in steps.
pub(crate) struct Reader {
    file: Gd<FileAccess>,
    bytes: Vec<u8>,
}

impl Reader {
    pub(crate) fn open(path: &str) -> io::Result<Reader> {
        let file = FileAccess::open(path, ModeFlags::READ).ok_or_else(|| match FileAccess::get_open_error() {
            Error::ERR_FILE_NOT_FOUND => io::Error::new(io::ErrorKind::NotFound, format!("there is no file {path}")),
            error => io::Error::other(format!("Godot cannot open {path}: {error:?}")),
        })?;
        match file.get_length() {
            length @ ..=LARGEST => Ok(Reader { file, bytes: Vec::with_capacity(length as usize) }),
            length => Err(io::Error::other(format!("{path} has {length} bytes, and the most is 2 GiB"))),
        }
    }

    /// Reads some more, and gives the whole file at its end.
    pub(crate) fn step(&mut self) -> Option<Vec<u8>> {
        let more = self.file.get_buffer(STEP as i64);
        self.bytes.extend_from_slice(more.as_slice());
        (more.len() < STEP).then(|| std::mem::take(&mut self.bytes))
    }

    pub(crate) fn finish(mut self) -> Vec<u8> {
        std::iter::repeat_with(|| self.step()).flatten().next().unwrap_or_default()
    }
}
