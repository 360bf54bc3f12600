//! The value and the files of a request.

use std::collections::HashMap;
use std::{io, iter};

use seamkit_raster::names_in;
use seamkit_world::Files;
use serde_json::{Map, Value as Json};

/// A value as `framed` in `js/instance.js` writes it, and the bytes after it. So the module needs no parser of JSON.
pub(crate) fn value(request: &[u8]) -> (Json, &[u8]) {
    let (inside, after) = split_bytes(&request[1..]);
    let mut left = inside;
    let mut items = || {
        let item;
        (item, left) = (!left.is_empty()).then(|| value(left))?;
        Some(item)
    };
    let value = match request[0] {
        b'b' => Json::Bool(inside[0] == 1),
        b'n' => match f64::from_le_bytes(inside.try_into().expect("a number has eight bytes")) {
            number if number as i64 as f64 == number && number.abs() < i64::MAX as f64 => (number as i64).into(),
            number => number.into(),
        },
        b's' => split(&request[1..]).0.into(),
        b'a' => iter::from_fn(items).collect(),
        b'o' => {
            let mut object = Map::new();
            while let (Some(Json::String(key)), Some(item)) = (items(), items()) {
                object.insert(key, item);
            }
            object.into()
        }
        _ => Json::Null,
    };
    (value, after)
}

/// The text that follows its length as a `u32`, and the bytes after it.
pub(crate) fn split(bytes: &[u8]) -> (&str, &[u8]) {
    let (text, rest) = split_bytes(bytes);
    (str::from_utf8(text).expect("both ends write UTF-8"), rest)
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
