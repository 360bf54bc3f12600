//! Sites: named places that are level, dry and clear of scatter.

mod pad;
mod place;

pub(super) use self::pad::Pad;
use super::error::{EditError, in_reach, sane_height, within};
use crate::limits;
use crate::message::{excerpt, is_unprintable};
use crate::position::Point;

/// A site as it is asked for: a round, level place for a village or a camp. Start from [`SitePlan::new`] and change the
/// fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SitePlan {
    /// What routes and the game call it. No other site of the world may have this name, in any letter case.
    pub name: String,
    /// Its middle. With `None`, a place is found that is gentle, dry, near water and away from other sites.
    pub at: Option<Point>,
    /// The metres from its middle to which it is level, from 2 to 500. The default is 40.
    pub radius: f32,
    /// The metres beyond that over which it meets the ground, from 1 to 500. With `None`, they follow the cut and the fill.
    pub rim: Option<f32>,
    /// Its height in metres. With `None`, cut and fill balance.
    pub level: Option<f32>,
}

impl SitePlan {
    /// A site of this name, whose place is yet to be found.
    pub fn new(name: impl Into<String>) -> SitePlan {
        SitePlan { name: name.into(), at: None, radius: 40.0, rim: None, level: None }
    }

    pub(super) fn validate(&self) -> Result<(), EditError> {
        if self.name.trim().is_empty() || self.name.chars().count() > 100 || self.name.chars().any(is_unprintable) {
            return Err(EditError::new("name", self.quoted(), "1 to 100 characters that can be printed"));
        }
        self.at.map_or(Ok(()), |at| in_reach("at", at))?;
        within("radius", self.radius, limits::SITE_RADIUS)?;
        self.rim.map_or(Ok(()), |rim| within("rim", rim, limits::SITE_RIM))?;
        sane_height("level", self.level.unwrap_or(0.0))
    }

    fn quoted(&self) -> String {
        format!("\"{}\"", excerpt(&self.name))
    }
}

/// Whether two names are those of one site.
pub fn is_same_name(a: &str, b: &str) -> bool {
    a.trim().eq_ignore_ascii_case(b.trim())
}
