//! JSON with typed arrays in it, which `packet.js` reads with no copy.
//!
//! A packet is the length of the JSON as a little-endian `u32`, the JSON, and then the arrays, each at a multiple of 8
//! and in the machine's own byte order.

use bytemuck::NoUninit;
use serde_json::Value as Json;

use crate::object;

/// The script that reads a packet.
pub const PACKET_JS: &str = include_str!("../js/packet.js");

/// The arrays of a packet in the making.
#[derive(Default)]
pub struct Packet(Vec<u8>);

impl Packet {
    /// Adds an array of numbers that JavaScript has a typed array for, and gives what stands for it in the JSON.
    pub fn slice<T: NoUninit>(&mut self, values: &[T]) -> Json {
        align(&mut self.0);
        let start = self.0.len();
        self.0.extend_from_slice(bytemuck::cast_slice(values));
        object!({ "$array": (std::any::type_name::<T>(), start, values.len()) })
    }

    /// As [`Packet::slice`].
    pub fn array<T: NoUninit>(&mut self, values: impl IntoIterator<Item = T>) -> Json {
        self.slice(&Vec::from_iter(values))
    }

    /// The packet with this JSON.
    pub fn finish(self, head: &Json) -> Vec<u8> {
        let head = head.to_string();
        let mut bytes = [&(head.len() as u32).to_le_bytes(), head.as_bytes()].concat();
        align(&mut bytes);
        bytes.extend(self.0);
        bytes
    }
}

fn align(bytes: &mut Vec<u8>) {
    bytes.resize(bytes.len().next_multiple_of(8), 0);
}
