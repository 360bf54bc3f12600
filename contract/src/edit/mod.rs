//! Edits: changes that belong to the world, and so cross every seam at full strength.
//!
//! Each is a function of position and height alone. Two blocks that agree on a height still agree after it.

mod banks;
mod brush;
mod crossing;
mod error;
mod index;
mod limit;
mod list;
mod prepared;
mod road;
mod roadbed;
mod stamp;
mod surveyed;

pub use brush::{Brush, BrushShape};
pub use crossing::{Crossing, CrossingKind};
pub use error::EditError;
pub(crate) use list::Nearby;
pub use list::{EditId, Edits};
pub use road::{Road, Waypoint};
pub use stamp::Stamp;
pub use surveyed::{RoadPoint, SurveyedRoad, SurveyedSite};

/// One change to a world's ground. No edit changes the level of any water, or breaches the bank of a river or a lake.
///
/// ```
/// # use seamkit_contract::{Base, BaseSettings, Brush, Edit, Edits, Point, Road};
/// let crater = Edit::Raise { brush: Brush::circle(Point::new(64.0, 20.0), 12.0), height: -4.0 };
/// let yard = Edit::Flatten { brush: Brush::rectangle(Point::new(0.0, 0.0), [30.0, 20.0]).with_turn(15.0), level: None };
/// let mut road = Road::new([Point::new(0.0, 0.0), Point::new(200.0, 40.0)]);
/// road.width = 4.0;
///
/// // Give each to `World::add_edit` or `Terrain::add_edit`. A later one acts on what the earlier ones left.
/// let edits = [crater, yard, Edit::Road(road)];
/// # let (base, mut list) = (Base::new(BaseSettings::new(1))?, Edits::default());
/// # for edit in edits { list.push(edit, &base)?; }
/// # assert_eq!(list.iter().len(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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

impl Edit {
    /// Whether it takes cells out of the ground.
    pub fn is_hole(&self) -> bool {
        matches!(self, Edit::Hole(_))
    }
}
