//! Edits: changes that belong to the world, and so cross every seam at full strength.
//!
//! Each is a function of position and height alone. Two blocks that agree on a height still agree after it.

mod afar;
mod banks;
mod bounds;
mod brush;
mod crossing;
mod earthworks;
mod error;
mod index;
mod junctions;
mod limit;
mod list;
mod nearby;
mod prepared;
mod profile;
mod reading;
mod resurvey;
mod road;
mod roadbed;
mod route;
mod setting;
mod sheet;
mod site;
mod smooth;
mod stamp;
mod stroke;
mod survey;
mod surveyed;
mod unedited;

pub use brush::{Brush, BrushShape};
pub use crossing::{Crossing, CrossingKind};
pub use error::{EditError, past_limit, unknown_material};
pub use list::{EditId, Edits, edit_fingerprints, may_pass_limit};
pub(crate) use nearby::Nearby;
pub use resurvey::{Subject, Unmet, add_edit, add_route, add_site, chunks_changed_by, refit, replan, resurvey, unmet};
pub use road::{Road, Waypoint};
pub use route::{Route, Stop};
pub use site::{SitePlan, is_same_name};
pub use stamp::Stamp;
pub use surveyed::{RoadPoint, SurveyedRoad, SurveyedSite};
pub use unedited::{Blocks, Unedited};

use crate::position::Point;

/// One change to a world's ground. No edit changes the level of any water, or breaches the bank of a river or a lake.
/// No road buries either, and from contract 2 on no edit does.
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
    /// Evens out bumps that are smaller than the brush. Unless the brush says otherwise, it fades over the outer half.
    Smooth {
        /// Where.
        brush: Brush,
        /// How much of the bumps goes, from 0 to 1.
        strength: f32,
    },
    /// Thins or thickens the scatter, in place of earlier such edits. Unless the brush says otherwise, it fades over the
    /// outer quarter. It only adds or removes instances, and a layer's spacing still limits how many there are.
    Scatter {
        /// Where.
        brush: Brush,
        /// The factor on the kits' own density, from 0 to 16.
        density: f32,
        /// The name of the one layer that it is for.
        layer: Option<String>,
    },
    /// Drags the round brush of another edit along a line. Where the line comes back over itself, it still acts once.
    Stroke {
        /// Any edit but a stamp, a road or a stroke. The line starts at the middle of its brush.
        edit: Box<Edit>,
        /// The rest of the line: up to 9,999 points, over at most 100 km.
        through: Vec<Point>,
    },
}

impl Edit {
    /// This edit as a [stroke](Edit::Stroke), dragged on through these points.
    #[must_use]
    pub fn dragged(self, points: impl IntoIterator<Item = Point>) -> Edit {
        let (edit, mut through) = match self {
            Edit::Stroke { edit, through } => (edit, through),
            still => (Box::new(still), Vec::new()),
        };
        through.extend(points);
        if through.is_empty() { *edit } else { Edit::Stroke { edit, through } }
    }

    /// The one scatter layer that it is for, if it names one.
    pub fn layer(&self) -> Option<&str> {
        match self {
            Edit::Scatter { layer, .. } => layer.as_deref(),
            Edit::Stroke { edit, .. } => edit.layer(),
            _ => None,
        }
    }

    /// Whether it takes cells out of the ground.
    pub fn is_hole(&self) -> bool {
        matches!(self, Edit::Hole(_)) || matches!(self, Edit::Stroke { edit, .. } if edit.is_hole())
    }
}
