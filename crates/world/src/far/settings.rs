//! How far the far view reaches, and how fine it is.

use std::fmt;
use std::ops::RangeInclusive;

use seamkit_contract::Seed;

use super::FarPlace;

/// The share of [`FarSettings::tree_distance`] out to which every tree shows.
const ALL_TREES: f64 = 0.25;
/// The metres by which the finest tiles are taken to miss the chunks.
const FINEST_ERROR: f64 = 2.0;

/// The settings of a far view. Distances are metres on the map, so the viewpoint's height does not count.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FarSettings {
    /// All ground this near is covered. It is at most 200,000.
    pub view_distance: f64,
    /// The angle in radians that the ground's error may fill, from 0.001 to 0.05. It is also the most that a cell of a
    /// tile's image fills. The default is 0.005, or five pixels of a 1080p picture. Half of it costs four times as much.
    pub screen_error: f64,
    /// Tiles list trees out to here, and have a canopy beyond. It is at most 8,000, and the default is 1,600.
    pub tree_distance: f64,
}

/// A field of [`FarSettings`] is out of range.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FarError {
    /// The field.
    pub name: &'static str,
    /// What it is.
    pub value: f64,
    /// What it must be.
    pub range: RangeInclusive<f64>,
}

impl fmt::Display for FarError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let FarError { name, value, range } = self;
        write!(f, "the far view's `{name}` is {value}, and must be from {} to {}", range.start(), range.end())
    }
}

impl std::error::Error for FarError {}

impl FarSettings {
    /// The default settings for a view of so many metres.
    pub fn new(view_distance: f64) -> FarSettings {
        FarSettings { view_distance, screen_error: 0.005, tree_distance: 1600.0 }
    }

    /// These settings with another [screen error](FarSettings::screen_error).
    #[must_use]
    pub fn with_screen_error(self, screen_error: f64) -> FarSettings {
        FarSettings { screen_error, ..self }
    }

    /// These settings with [trees](FarSettings::tree_distance) out to so many metres.
    #[must_use]
    pub fn with_tree_distance(self, tree_distance: f64) -> FarSettings {
        FarSettings { tree_distance, ..self }
    }

    /// The metres out to which the screen error asks for chunks: 400 by default.
    pub fn chunk_distance(&self) -> f64 {
        FINEST_ERROR / self.screen_error
    }

    /// The metres at which the tree with this [id](seamkit_contract::Instance::id) is gone. Shrink each tree over the last
    /// tenth of that, and woods thin out evenly, with no pop where a tile changes.
    pub fn vanishing_distance(&self, id: u64) -> f64 {
        self.tree_distance * (ALL_TREES + (1.0 - ALL_TREES) * f64::from(Seed::new(id).unit()))
    }

    /// Checks every field.
    ///
    /// # Errors
    /// With the first that is out of range.
    pub fn validate(&self) -> Result<(), FarError> {
        let fields = [
            ("view_distance", self.view_distance, 0.0..=200_000.0),
            ("screen_error", self.screen_error, 0.001..=0.05),
            ("tree_distance", self.tree_distance, 0.0..=8000.0),
        ];
        let flawed = fields.into_iter().find(|(_, value, range)| !range.contains(value));
        flawed.map_or(Ok(()), |(name, value, range)| Err(FarError { name, value, range }))
    }

    /// The least metres at which a tile of this level is fine enough.
    pub(crate) fn nearest(&self, level: u8) -> f64 {
        f64::from(FarPlace::holding(Default::default(), level.max(1)).size())
            / FarPlace::CELLS as f64
            / self.screen_error
    }

    /// The share of the trees that show at the nearest of a level's tiles, unless those have a canopy instead.
    pub(super) fn tree_share(&self, level: u8) -> Option<f32> {
        let (out, is_finest) = (self.nearest(level) / self.tree_distance, level <= 1);
        let share = if is_finest { 1.0 } else { ((1.0 - out) / (1.0 - ALL_TREES)).min(1.0) };
        (out < 0.9).then_some(share as f32)
    }
}
