//! The sea's edge stays where the base has it, unless a kit says that it moves it.

use seamkit_contract::{Chunk, Height};

use crate::finding::{Flaw, height_reading};

pub(crate) fn inspect(chunk: &Chunk, sea: Height) -> Option<Flaw> {
    let index = chunk.heights.iter().zip(&chunk.base).position(|(&height, &base)| (height < sea) != (base < sea))?;
    let deed = if chunk.base[index] < sea { "raises the sea's floor into the air" } else { "sinks land under the sea" };
    let values = [height_reading("the ground", chunk.heights[index]), height_reading("the sea", sea)];
    Some(Flaw::new(format!("`{}` {deed}", chunk.kit()), chunk.point(index), values))
}
