//! Height and colour images: reading them from the files that people have, and encoding them. It knows no terrain.

pub mod encode;
pub mod font;
mod picture;
mod read;

pub use picture::Picture;
pub use read::{
    ByteOrder, Colours, Depth, HeightFormat, HeightImage, HeightUnit, MAX_SAMPLES, Metres, ReadError, ReadOptions,
    Source, names_in, read_elevation, read_heights, read_rgba,
};
