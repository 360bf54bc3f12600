//! Hashes that tell whether two things are the same. They guard against accidents, and not against forgery.

use std::fmt::Debug;
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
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
        let mut text = Hashing::new(io::sink());
        write!(text, "{value:?}").expect("hashing cannot fail");
        text.digest()
    }

    /// Of these, in this order.
    pub(crate) fn of_all(parts: impl IntoIterator<Item = Digest>) -> Digest {
        let mut hasher = Xxh3Default::new();
        parts.into_iter().for_each(|part| hasher.update(&part.0.to_le_bytes()));
        Digest(hasher.digest128())
    }

    pub(crate) fn of_file(path: &Path) -> io::Result<Digest> {
        Digest::of_reader(File::open(path)?)
    }

    pub(crate) fn of_reader(reader: impl Read) -> io::Result<Digest> {
        let mut hashing = Hashing::new(io::sink());
        io::copy(&mut BufReader::with_capacity(1 << 15, reader), &mut hashing)?;
        Ok(hashing.digest())
    }
}

/// Hashes all that is written through it.
pub(crate) struct Hashing<W> {
    out: W,
    hasher: Xxh3Default,
}

impl<W> Hashing<W> {
    pub(crate) fn new(out: W) -> Hashing<W> {
        Hashing { out, hasher: Xxh3Default::new() }
    }

    pub(crate) fn digest(&self) -> Digest {
        Digest(self.hasher.digest128())
    }
}

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let length = self.out.write(bytes)?;
        self.hasher.update(&bytes[..length]);
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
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
