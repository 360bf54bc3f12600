//! What the manifest of an earlier build says of itself and of its files.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};

use seamkit_output::Digest;
use serde::de::{DeserializeOwned, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::changed_kit::KitPin;
use crate::manifest::UNCHECKED_END;

/// The keys, in order, of every manifest from before they had hashes.
const KEYS_WITHOUT_CHECK: &str = "manifest contract seed base imports layout blend formats shading split scatter origin \
    uv_repeat chunk_size extent blocks edits chunks triangles instances ground height_range edges_compared heightfields \
    owners lod files";

/// A manifest of ours, altered or not.
pub(crate) struct OldManifest {
    /// Of the whole file.
    pub xxh3: Digest,
    pub split: bool,
    /// Whether it passes its own check, or is from before manifests had one and has just the keys that they had.
    pub looks_unaltered: bool,
    /// Whether it has a `check`.
    pub has_check: bool,
    /// The kits of its blocks, by their names in the world.
    pub kits: BTreeMap<String, KitPin>,
}

/// An item of its `blocks`.
#[derive(Deserialize)]
struct Block {
    kit: String,
    version: u32,
    sha256: Option<String>,
}

/// An item of its `files`.
#[derive(Deserialize)]
pub(crate) struct Listed {
    pub name: String,
    pub bytes: u64,
    pub xxh3: Option<Digest>,
}

#[derive(Default)]
struct Keys {
    names: Vec<String>,
    split: bool,
    check: Option<Digest>,
    kits: BTreeMap<String, KitPin>,
}

impl OldManifest {
    /// Hands each listed file to `each`, and holds none of the long lists. It gives nothing for a stranger's file.
    pub(crate) fn read(mut file: File, each: &mut dyn FnMut(Listed)) -> io::Result<Option<OldManifest>> {
        let mut json = serde_json::Deserializer::from_reader(BufReader::new(&file));
        let keys = match json.deserialize_map(Top(each)).and_then(|keys| json.end().map(|()| keys)) {
            Ok(keys) if keys.is_ours() => keys,
            Err(error) if error.is_io() => return Err(error.into()),
            _ => return Ok(None),
        };
        file.rewind()?;
        let xxh3 = Digest::of_reader(&file)?;
        let looks_unaltered = match keys.check {
            Some(check) => ends_in_its_check(file, check)?,
            None => keys.names.iter().eq(KEYS_WITHOUT_CHECK.split(' ')),
        };
        Ok(Some(OldManifest {
            xxh3,
            split: keys.split,
            looks_unaltered,
            has_check: keys.check.is_some(),
            kits: keys.kits,
        }))
    }
}

impl Keys {
    fn is_ours(&self) -> bool {
        ["manifest", "contract", "chunk_size", "files"].iter().all(|key| self.names.iter().any(|name| name == key))
    }
}

fn ends_in_its_check(mut file: File, check: Digest) -> io::Result<bool> {
    let body = file.metadata()?.len().saturating_sub(UNCHECKED_END.len() as u64);
    file.rewind()?;
    Ok(Digest::of_reader(file.take(body).chain(UNCHECKED_END.as_bytes()))? == check)
}

struct Top<'a>(&'a mut dyn FnMut(Listed));

impl<'de> Visitor<'de> for Top<'_> {
    type Value = Keys;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a manifest")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Keys, A::Error> {
        let mut keys = Keys::default();
        while let Some(name) = map.next_key::<String>()? {
            match name.as_str() {
                "split" => keys.split = map.next_value()?,
                "check" => keys.check = Some(map.next_value()?),
                "files" => map.next_value_seed(Each(self.0))?,
                "blocks" => map.next_value_seed(Each(&mut |Block { kit, version, sha256 }| {
                    keys.kits.insert(kit, KitPin { version, sha256 });
                }))?,
                _ => drop(map.next_value::<IgnoredAny>()?),
            }
            keys.names.push(name);
        }
        Ok(keys)
    }
}

/// Takes a list an item at a time.
struct Each<'a, T>(&'a mut dyn FnMut(T));

impl<'de, T: DeserializeOwned> DeserializeSeed<'de> for Each<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, list: D) -> Result<(), D::Error> {
        list.deserialize_seq(self)
    }
}

impl<'de, T: DeserializeOwned> Visitor<'de> for Each<'_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while let Some(item) = list.next_element()? {
            self.0(item);
        }
        Ok(())
    }
}
