//! One share of a build.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use seamkit_contract::message::printable;

/// One of several shares of a build, which any machine can make by itself. As text it is `2/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    number: u32,
    count: u32,
}

/// Text that names no [`Shard`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "`{}` is no shard; give I/N, such as 1/4, where I counts from 1 to N and N is at most {}",
    printable(.0), Shard::MOST
)]
pub struct ShardError(String);

impl Shard {
    /// The most shards that a build can have.
    pub const MOST: u32 = 1 << 20;

    /// The shard of this `number`, which counts from 1, if it is one of `count`.
    pub fn new(number: u32, count: u32) -> Option<Shard> {
        ((1..=count).contains(&number) && count <= Shard::MOST).then_some(Shard { number, count })
    }

    /// Which it is, from 1.
    pub fn number(self) -> u32 {
        self.number
    }

    /// How many there are.
    pub fn count(self) -> u32 {
        self.count
    }

    /// Its run of so many things. The runs differ in length by one at most.
    pub(crate) fn part_of(self, things: usize) -> Range<usize> {
        let end = |number: u32| (things as u64 * u64::from(number) / u64::from(self.count)) as usize;
        end(self.number - 1)..end(self.number)
    }
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Shard, ShardError> {
        let parts = text.split_once('/');
        let shard =
            parts.and_then(|(number, count)| Shard::new(number.trim().parse().ok()?, count.trim().parse().ok()?));
        shard.ok_or_else(|| ShardError(text.into()))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
