//! Hashes that tell whether two things are the same. They guard against accidents, and not against forgery.

use std::fmt::{self, Debug, Write as _};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

/// The 128 bits of XXH3. As text it is 32 hexadecimal digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Digest(pub u128);

impl Digest {
    pub(crate) fn of(bytes: &[u8]) -> Digest {
        Digest(xxh3_128(bytes))
    }

    /// Of a value as `{:?}` prints it, which must leave nothing out.
    pub(crate) fn of_debug(value: &impl Debug) -> Digest {
        let mut text = Text(Xxh3Default::new());
        write!(text, "{value:?}").expect("hashing cannot fail");
        Digest(text.0.digest128())
    }

    /// Of these, in this order.
    pub(crate) fn of_all(parts: impl IntoIterator<Item = Digest>) -> Digest {
        let mut hasher = Xxh3Default::new();
        parts.into_iter().for_each(|part| hasher.update(&part.0.to_le_bytes()));
        Digest(hasher.digest128())
    }

    pub(crate) fn of_file(path: &Path) -> io::Result<Digest> {
        let (mut file, mut hasher, mut buffer) = (File::open(path)?, Xxh3Default::new(), [0; 1 << 15]);
        loop {
            match file.read(&mut buffer)? {
                0 => return Ok(Digest(hasher.digest128())),
                length => hasher.update(&buffer[..length]),
            }
        }
    }
}

struct Text(Xxh3Default);

impl fmt::Write for Text {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.update(text.as_bytes());
        Ok(())
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> String {
        format!("{:032x}", digest.0)
    }
}

impl TryFrom<String> for Digest {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Digest, Self::Error> {
        u128::from_str_radix(&text, 16).map(Digest)
    }
}
