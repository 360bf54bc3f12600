//! Geography as a designer draws it. [`eroded`](super::eroded) fits it to the land.

mod error;
mod figure;
mod limits;

pub use self::error::{DrawingError, DrawnItem};
pub use self::figure::Figure;
pub(super) use self::figure::is_west_of;
pub use self::limits::drawing_limits;
use crate::position::Point;

/// The ranges, rivers and lakes that are drawn on the land of contract 2. They shape the base, whatever its seed.
///
/// ```
/// # use seamkit_contract::{Base, BaseSettings, Contract, DrawnRange, DrawnRiver, Point};
/// let mut settings = BaseSettings::new(7);
/// settings.contract = Contract::Two;
/// settings.drawing.ranges.push(DrawnRange::new([(Point::new(700.0, 600.0), 450.0)]));
/// settings.drawing.rivers.push(DrawnRiver::new([Point::new(900.0, 1100.0), Point::new(1300.0, 1500.0)]));
/// let base = Base::new(settings)?;
/// assert!((base.height_at(Point::new(700.0, 600.0)).to_num::<f32>() - 450.0).abs() < 5.0);
/// assert!(base.water_distance_at(Point::new(1300.0, 1500.0)) < 0.0);
/// # Ok::<(), seamkit_contract::BaseError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Drawing {
    /// Its mountain ranges.
    pub ranges: Vec<DrawnRange>,
    /// Its rivers.
    pub rivers: Vec<DrawnRiver>,
    /// Its lakes.
    pub lakes: Vec<DrawnLake>,
    /// The areas that natural rivers and lakes keep out of.
    pub dry: Vec<Figure>,
    /// The areas that are land or sea, whatever the elevation says. Where two overlap, the later one holds.
    pub coasts: Vec<Coast>,
}

/// A mountain range along a line of peaks and passes. Start from [`DrawnRange::new`] and change the fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DrawnRange {
    /// What maps call it.
    pub name: Option<String>,
    /// Each place on its crest, with its height in metres. One that is lower than both of its neighbours is a pass.
    pub points: Vec<(Point, f32)>,
    /// Metres from foot to foot, at its highest. The default is a little over three times that height.
    pub width: Option<f32>,
}

/// A river that runs through some points, and on from the last to a lake or the sea. Start from [`DrawnRiver::new`]
/// and change the fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DrawnRiver {
    /// What maps call it.
    pub name: Option<String>,
    /// From the source down.
    pub points: Vec<Point>,
    /// Metres from bank to bank at its last point. The default follows from its length and its tributaries.
    pub width: Option<f32>,
}

/// A level lake with an outlet. Start from [`DrawnLake::new`] and change the fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DrawnLake {
    /// What maps call it.
    pub name: Option<String>,
    /// About where its water lies. The shore gains bays and points.
    pub figure: Figure,
    /// The height of its surface in metres. The default suits the ground round it.
    pub level: Option<f32>,
}

/// An area that is land, or one that is sea. The coast lies a little outside it.
#[derive(Clone, Debug, PartialEq)]
pub struct Coast {
    /// Where.
    pub figure: Figure,
    /// Which of the two it is.
    pub is_sea: bool,
}

impl Drawing {
    /// Whether nothing is drawn.
    pub fn is_empty(&self) -> bool {
        let Drawing { ranges, rivers, lakes, dry, coasts } = self;
        ranges.is_empty() && rivers.is_empty() && lakes.is_empty() && dry.is_empty() && coasts.is_empty()
    }
}

impl DrawnRange {
    /// A range through these places, each with its height in metres.
    pub fn new(points: impl IntoIterator<Item = (Point, f32)>) -> DrawnRange {
        DrawnRange { name: None, points: Vec::from_iter(points), width: None }
    }

    /// The height of its highest point.
    pub(crate) fn summit(&self) -> f32 {
        self.points.iter().fold(f32::MIN, |most, point| crate::math::max(most, point.1))
    }

    /// Its width, where the sea or else the lowlands lie at `datum`.
    pub(crate) fn width_above(&self, datum: f32) -> f32 {
        let usual = 3.2 * (self.summit() - datum);
        self.width.unwrap_or(crate::math::clamp(usual, 200.0, *drawing_limits::RANGE_WIDTH.end()))
    }
}

impl DrawnRiver {
    /// A river through these points, from its source down.
    pub fn new(points: impl IntoIterator<Item = Point>) -> DrawnRiver {
        DrawnRiver { name: None, points: Vec::from_iter(points), width: None }
    }
}

impl DrawnLake {
    /// A lake that fills a circle or an outline.
    pub fn new(figure: Figure) -> DrawnLake {
        DrawnLake { name: None, figure, level: None }
    }
}

crate::fingerprint_fields!(Drawing { ranges, rivers, lakes, dry, coasts });
crate::fingerprint_fields!(DrawnRange { name, points, width });
crate::fingerprint_fields!(DrawnRiver { name, points, width });
crate::fingerprint_fields!(DrawnLake { name, figure, level });
crate::fingerprint_fields!(Coast { figure, is_sea });
