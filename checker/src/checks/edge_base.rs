//! A block's outer edge lies on the base. Two kits with the same mistake would agree on their seam, and fail here.

use crate::finding::{Flaw, height_reading, metres_above};
use crate::survey::Rim;

pub(crate) fn inspect(rim: &Rim) -> Option<Flaw> {
    let vertex = rim.vertices().find(|vertex| vertex.breaks_edge)?;
    let message = format!("`{}` moves its edge {} m off the base", rim.kit, metres_above(vertex.height, vertex.base));
    Some(Flaw::new(message, vertex.at, [height_reading(rim, vertex.height), height_reading("the base", vertex.base)]))
}
