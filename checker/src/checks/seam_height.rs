//! The main promise: no step on a seam.

use crate::finding::{Flaw, height_reading, metres_above};
use crate::survey::Contact;

pub(crate) fn inspect(seam: &Contact) -> Option<Flaw> {
    let largest = largest_difference(seam);
    let [a, b] = seam.vertices().find(|[a, b]| largest > 0.0 && metres_above(a.height, b.height).abs() == largest)?;
    let ([first, second], [one, other]) = (seam.kits(), seam.rims);
    let message = format!("`{first}` and `{second}` differ by {largest} m on their seam");
    let values = [height_reading(one, a.height), height_reading(other, b.height)];
    Some(Flaw::new(message, a.at, values).blame(seam.culprit([a, b].map(|vertex| vertex.height != vertex.base))))
}

/// The tallest step along a seam, in metres.
pub(crate) fn largest_difference(seam: &Contact) -> f64 {
    seam.vertices().map(|[a, b]| metres_above(a.height, b.height).abs()).fold(0.0, f64::max)
}
