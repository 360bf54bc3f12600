//! The host's side: kit files on wasmtime.

mod engine;
mod sandbox;

use std::collections::btree_map::{BTreeMap, Entry};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use seamkit_contract::message::printable;
use seamkit_contract::{Asset, FaultKind, Recipe, remote};

use self::sandbox::Sandbox;
use crate::error::KitFileError;
use crate::format::{Contents, refuse_length, seal};
use crate::limits::FILE_BYTES;
use crate::validate::validate;

/// The kit of a kit file, with its knobs at their defaults. Its code is compiled when it is first run.
///
/// # Errors
/// If the file cannot be read, or as [`from_bytes`]. The error names the file.
pub fn load(path: impl AsRef<Path>) -> Result<Recipe, KitFileError> {
    let (path, unreadable) = (path.as_ref(), |error: io::Error| KitFileError(error.to_string()));
    let read = || {
        let (about, mut file) = (fs::metadata(path).map_err(unreadable)?, Vec::new());
        // Opening a pipe would wait for ever.
        if !about.is_file() {
            return Err(KitFileError("it is a folder or a device, not a file".into()));
        }
        refuse_length(about.len())?;
        File::open(path).and_then(|it| it.take(about.len()).read_to_end(&mut file)).map_err(unreadable)?;
        from_bytes(&file)
    };
    read().map_err(|why| KitFileError(format!("cannot use `{}`: {why}", printable(&path.to_string_lossy()))))
}

/// The kit in the bytes of a kit file, with its knobs at their defaults. None of its code is run.
///
/// # Errors
/// If they are no kit file, are damaged, need a newer seamkit, or pass a limit.
pub fn from_bytes(file: &[u8]) -> Result<Recipe, KitFileError> {
    let Contents { module, description, sha256, .. } = Contents::read(file)?;
    remote::recipe(description, Sandbox::of(module), &sha256).map_err(|error| KitFileError(error.to_string()))
}

/// The kit file of a kit's module, which is run to get its description. `read` gives the bytes of each `asset!`, by its
/// package and its path, or why it cannot.
///
/// # Errors
/// If the module is no kit's, passes a limit, or fails to describe itself; or an asset cannot be had.
pub fn of_module(module: &[u8], read: impl Fn(&str, &str) -> Result<Vec<u8>, String>) -> Result<Vec<u8>, KitFileError> {
    refuse_length(module.len() as u64)?;
    validate(module)?;
    let mut description = remote::describe(&*Sandbox::of(module)).map_err(|failure| {
        KitFileError(match failure {
            FaultKind::Panic(why) | FaultKind::Crash(why) => format!("it failed to describe itself: {why}"),
            _ => format!("it did not describe itself within {} s; look for a loop with no end", remote::SECONDS),
        })
    })?;
    let (mut known, mut length) = (BTreeMap::new(), module.len() as u64);
    for asset in remote::assets_of(&mut description) {
        let Some(package) = remote::home_of(asset) else { continue };
        let refuse = |why: String| KitFileError(format!("cannot use `{}`: {why}", printable(asset.name())));
        *asset = match known.entry([package, asset.name()].map(String::from)) {
            Entry::Occupied(known) => Asset::clone(known.get()),
            Entry::Vacant(new) => {
                let bytes = read(package, asset.name()).map_err(refuse)?;
                length += bytes.len() as u64;
                if length > FILE_BYTES {
                    let most = FILE_BYTES >> 20;
                    return Err(refuse(format!("with it the kit file would pass {most} MiB; scale the images down")));
                }
                new.insert(Asset::new(asset.name(), bytes)).clone()
            }
        };
    }
    let file = seal(module, &description);
    from_bytes(&file).map(|_| file)
}
