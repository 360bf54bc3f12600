//! Keeping a chunk when the land has changed, but not under it.

use std::fmt;

use seamkit_contract::{BaseReads, Chunk, ChunkPos, base_reads};
use seamkit_output::Digest;
use seamkit_world::World;
use serde::{Deserialize, Serialize};

use crate::cache_key::CacheKeys;

/// What a chunk that was built stands on: the part of the base that it read, and hashes of that.
///
/// A cache key counts all of the elevation and the drawing. Where only those have changed, a foundation tells exactly
/// whether a chunk would be built from the same values again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Foundation {
    reads: BaseReads,
    /// Of all else that it, or the tile that it is part of, was made from.
    rest: Digest,
    /// Of what that part of the base is worked out from.
    sources: Digest,
    /// Of that part itself.
    values: Digest,
}

impl Foundation {
    /// That of a chunk of `world`. It has none in contract 1, or if its kit read the base over 500 m away.
    pub fn of(chunk: &Chunk, world: &World, keys: &CacheKeys, rest: u128) -> Option<Foundation> {
        let reads = base_reads(chunk)?;
        let sources = Digest(keys.land_near(world, reads.pos, reads.reach()));
        Some(Foundation { reads, rest: Digest(rest), sources, values: Digest::of_value(&reads.of(world.base())) })
    }

    /// The foundation that its chunk has in a later world, if it has the same bits there. This builds no chunk, and
    /// works out the base only if something near has changed.
    pub fn kept_in(&self, world: &World, keys: &CacheKeys, rest: u128) -> Option<Foundation> {
        if rest != self.rest.0 {
            return None;
        }
        let sources = Digest(keys.land_near(world, self.reads.pos, self.reads.reach()));
        let is_same = sources == self.sources || Digest::of_value(&self.reads.of(world.base())) == self.values;
        is_same.then_some(Foundation { sources, ..*self })
    }

    /// Its chunk.
    pub fn pos(&self) -> ChunkPos {
        self.reads.pos
    }

    /// The most metres beyond its chunk at which the base was read.
    pub fn reach(&self) -> f32 {
        self.reads.reach()
    }

    /// Reads what [`Display`](fmt::Display) wrote.
    pub fn parse(text: &str) -> Option<Foundation> {
        let parts = Vec::from_iter(text.split('_'));
        let ([x, z, rest, sources, values], margins) = parts.split_first_chunk()?;
        let pos = Some(ChunkPos::new(x.parse().ok()?, z.parse().ok()?)).filter(|pos| pos.in_range())?;
        let margins = margins.iter().map(|it| u32::from_str_radix(it, 16).ok().map(u32::to_be_bytes));
        let reads = BaseReads { pos, margins: margins.collect::<Option<Vec<_>>>()?.try_into().ok()? };
        let [rest, sources, values] = [rest, sources, values].map(|&it| Digest::try_from(it.to_owned()).ok());
        Some(Foundation { reads, rest: rest?, sources: sources?, values: values? })
    }
}

/// It needs no escapes in JSON or in a URL.
impl fmt::Display for Foundation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Foundation { reads: BaseReads { pos, margins }, rest, sources, values } = self;
        write!(f, "{}_{}_{:x}_{:x}_{:x}", pos.x, pos.z, rest.0, sources.0, values.0)?;
        margins.iter().try_for_each(|&plane| write!(f, "_{:x}", u32::from_be_bytes(plane)))
    }
}

impl From<Foundation> for String {
    fn from(foundation: Foundation) -> String {
        foundation.to_string()
    }
}

impl TryFrom<String> for Foundation {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Foundation, Self::Error> {
        Foundation::parse(&text).ok_or("not a chunk's foundation")
    }
}
