//! The files that come with a request.

use std::collections::HashMap;
use std::io;

use seamkit_raster::names_in;
use seamkit_world::Files;
use serde_json::Value as Json;

/// A request's JSON, which follows its length as a `u32`, and the bytes after that.
pub(crate) fn split(request: &[u8]) -> (&str, &[u8]) {
    let (json, files) = split_bytes(request);
    (str::from_utf8(json).expect("the script writes UTF-8"), files)
}

/// The bytes that follow their length as a `u32`, and those after them.
pub(crate) fn split_bytes(bytes: &[u8]) -> (&[u8], &[u8]) {
    let (length, rest) = bytes.split_first_chunk().expect("the length comes first");
    rest.split_at(u32::from_le_bytes(*length) as usize)
}

/// The bytes of each file, by its name.
pub(crate) struct Given(HashMap<String, Vec<u8>>);

impl Given {
    /// `listed` has the name and the length of each file, and `bytes` holds them one after another.
    pub(crate) fn new(listed: &Json, mut bytes: &[u8]) -> Given {
        let file = |listed: &Json| {
            let own = bytes.split_off(..listed[1].as_u64().unwrap_or_default() as usize).unwrap_or_default();
            (listed[0].as_str().unwrap_or_default().into(), own.to_vec())
        };
        Given(listed.as_array().into_iter().flatten().map(file).collect())
    }
}

impl Files for Given {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        self.0.get(name).cloned().ok_or_else(|| io::Error::other("it is not among the `files` that were given"))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        names_in(folder, self.0.keys().map(String::as_str))
    }
}
