//! The files that a world names: the one way from a name to its bytes.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// The most bytes of a file that a world names: 2 GiB.
const MAX_BYTES: u64 = 2 << 30;

/// Hands over the files that a world names. Any `Fn(&str) -> io::Result<Vec<u8>>` is one.
pub trait Files {
    /// The bytes of the file with this name, which is as the world file has it.
    ///
    /// # Errors
    /// If there is no such file, or it cannot be read.
    fn read(&self, name: &str) -> io::Result<Vec<u8>>;

    /// The names of what a folder holds, with a `/` after each folder's. `folder` is empty for the world file's own,
    /// and else ends in a slash. There are no names if it is no folder.
    ///
    /// Only through this can an elevation be a folder of tiles, or have sidecars such as a `.prj` file. By default,
    /// and for a closure, it lists nothing.
    fn list(&self, folder: &str) -> Vec<String> {
        let _ = folder;
        Vec::new()
    }

    /// The bytes of a file, if that can be told without reading it. One that is too large is then refused at once.
    fn size(&self, name: &str) -> Option<u64> {
        let _ = name;
        None
    }
}

impl<F: Fn(&str) -> io::Result<Vec<u8>>> Files for F {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        self(name)
    }
}

/// The files on disk, by paths that count from a world file's folder. It refuses a file of over 2 GiB.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folder(PathBuf);

impl Folder {
    /// The folder that holds this world file.
    pub fn of(world_file: impl AsRef<Path>) -> Folder {
        Folder(world_file.as_ref().parent().unwrap_or(Path::new("")).into())
    }

    /// Where the file with this name is. Both `/` and `\` part folders, on every system.
    pub fn path_of(&self, name: &str) -> PathBuf {
        self.0.join(name.replace('\\', "/"))
    }
}

impl Files for Folder {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let path = self.path_of(name);
        let about = fs::metadata(&path)
            .map_err(|error| io::Error::new(error.kind(), format!("{error}, at {}", path.display())))?;
        // Opening a pipe would wait for ever.
        if !about.is_file() {
            return Err(io::Error::other("it is a folder or a device, not a file"));
        }
        if about.len() > MAX_BYTES {
            return Err(io::Error::other(format!("it is over the limit of {} GiB", MAX_BYTES >> 30)));
        }
        let mut bytes = Vec::new();
        let too_much = |_| io::Error::other(format!("there is not enough memory for its {} MiB", about.len() >> 20));
        bytes.try_reserve_exact(about.len() as usize).map_err(too_much)?;
        File::open(path)?.take(about.len()).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn size(&self, name: &str) -> Option<u64> {
        Some(fs::metadata(self.path_of(name)).ok()?.len())
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let name = |entry: fs::DirEntry| {
            Some(entry.file_name().into_string().ok()? + if entry.path().is_dir() { "/" } else { "" })
        };
        fs::read_dir(self.path_of(folder).join(".")).into_iter().flatten().flatten().filter_map(name).collect()
    }
}

/// A file that a world was made from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Import {
    /// The table of the world file that names it, such as `elevation`.
    pub table: &'static str,
    /// Its name, as the world file has it. That of a tile or a sidecar counts from the same folder.
    pub name: String,
    /// Its length in bytes.
    pub bytes: u64,
    /// The SHA-256 of its bytes, in lower-case hexadecimal.
    pub sha256: String,
}
