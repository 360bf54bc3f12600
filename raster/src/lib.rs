//! Images, and their encoding as files.
//!
//! Only [`Picture`] and [`ByteOrder`] are part of seamkit's API. The hidden items serve its other crates, and any
//! release may change them.

#[doc(hidden)]
pub mod encode;
mod picture;
mod read;

pub use picture::Picture;
pub use read::ByteOrder;
#[doc(hidden)]
pub use read::{
    Colours, Depth, HeightFormat, HeightImage, HeightUnit, MAX_BYTES, MAX_SAMPLES, Metres, ReadError, ReadOptions,
    Source, names_in, read_elevation, read_heights,
};
