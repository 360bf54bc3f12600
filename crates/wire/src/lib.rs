//! seamkit's data as JSON and typed arrays: what the command, the viewer and the ES module all hand out.

mod kits;
mod object;
mod packet;

pub use kits::{json_value, kit_json, knob_json, metres, number, value_json};
pub use object::set;
pub use packet::{PACKET_JS, Packet};
