//! Edits: changes that belong to the world, and so cross every seam at full strength.
//!
//! Each is a function of position and height alone. Two blocks that agree on a height still agree after it.

mod banks;
mod brush;
mod error;
mod index;
mod laid;
mod limit;
mod list;
mod road;
mod roadbed;
mod stamp;

pub use brush::{Brush, BrushShape};
pub use error::EditError;
pub(crate) use list::Nearby;
pub use list::{EditId, Edits};
pub use road::{Road, Waypoint};
pub use stamp::Stamp;

/// One change to a world's ground. No edit changes the level of any water, or breaches the bank of a river or a lake.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Edit {
    /// Adds to the height. Unless the brush says otherwise, it fades all the way from the middle.
    Raise {
        /// Where.
        brush: Brush,
        /// The metres to add, which are negative to dig.
        height: f32,
    },
    /// Brings the ground to one level. Unless the brush says otherwise, it fades over the outer half.
    Flatten {
        /// Where.
        brush: Brush,
        /// The height in metres. `None` is the height of the base at the brush's middle.
        level: Option<f32>,
    },
    /// Adds a grey image, stretched over the brush. Unless the brush says otherwise, it fades over the outer quarter.
    Stamp {
        /// Where.
        brush: Brush,
        /// The image.
        image: Stamp,
        /// The metres that white adds. Black adds none.
        height: f32,
    },
    /// Cuts and fills a road, paints it, and keeps scatter off it.
    Road(Road),
    /// Takes away every cell that the brush overlaps, as for the mouth of a cave.
    Hole(Brush),
}
