//! Hashes that tell whether two things are the same. They guard against accidents, and not against forgery.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use seamkit_contract::fingerprint::Fingerprint;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

/// The 128 bits of XXH3. As text it is 32 hexadecimal digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Digest(pub u128);

impl Digest {
    /// Of these bytes.
    pub fn of(bytes: &[u8]) -> Digest {
        Digest(xxh3_128(bytes))
    }

    /// Of a value's fingerprint.
    pub fn of_value(value: &impl Fingerprint) -> Digest {
        let mut hasher = Xxh3Default::new();
        value.feed(&mut |bytes| hasher.update(bytes));
        Digest(hasher.digest128())
    }

    /// Of these, in this order.
    pub fn of_all(parts: impl IntoIterator<Item = Digest>) -> Digest {
        let mut hasher = Xxh3Default::new();
        parts.into_iter().for_each(|part| hasher.update(&part.0.to_le_bytes()));
        Digest(hasher.digest128())
    }

    /// Of what a file holds.
    pub fn of_file(path: &Path) -> io::Result<Digest> {
        Digest::of_reader(File::open(path)?)
    }

    /// Of all that can be read.
    pub fn of_reader(reader: impl Read) -> io::Result<Digest> {
        let mut hashing = Hashing::new(io::sink());
        io::copy(&mut BufReader::with_capacity(1 << 15, reader), &mut hashing)?;
        Ok(hashing.digest())
    }
}

/// Hashes all that is written through it.
pub struct Hashing<W> {
    out: W,
    hasher: Xxh3Default,
}

impl<W> Hashing<W> {
    /// Passes the bytes on to `out`.
    pub fn new(out: W) -> Hashing<W> {
        Hashing { out, hasher: Xxh3Default::new() }
    }

    /// Of the bytes so far.
    pub fn digest(&self) -> Digest {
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
