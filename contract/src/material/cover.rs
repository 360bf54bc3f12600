//! The rules for what grows or lies on a material.

use std::ops::RangeInclusive;

use super::out_of_range;
use crate::colour::{Colour, rgb};

/// Small things that cover a [material](crate::Material) thickly: grass, a crop, pebbles.
///
/// Unlike a [layer](crate::Layer)'s instances they have no ids and no colliders, and are made only near the eye.
///
/// ```
/// # use seamkit_contract::prelude::*;
/// Cover::new(CoverKind::Flowers, 2.0).tint(rgb(0xd8322a), rgb(0xf0602a)).drifts(12.0, 0.3);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Cover {
    /// What it is.
    pub kind: CoverKind,
    /// Clumps to a square metre, where all of the ground is the material.
    pub density: f32,
    /// The range of a clump's height, in metres.
    pub height: RangeInclusive<f32>,
    /// Each clump gets a colour between these two. With none, it has the colour of the paint under it.
    pub tint: Option<[Colour; 2]>,
    /// It keeps to drifts of about so many metres across.
    pub drift_size: f32,
    /// The share of the ground that those take. At 1 it grows everywhere.
    pub drift_share: f32,
    /// The metres of water that it stands in. `None` is dry ground only.
    pub depth: Option<RangeInclusive<f32>>,
}

/// The shapes of ground cover. Each is a clump about half a metre wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum CoverKind {
    /// Blades of grass.
    Grass,
    /// Tall, arching grass with seed heads.
    Tussock,
    /// Flowers on green stems. The tint colours their petals.
    Flowers,
    /// Upright stalks with ears.
    Wheat,
    /// A rosette of broad leaves: a root crop, or a weed.
    Greens,
    /// Arching fronds.
    Fern,
    /// A low, twiggy shrub.
    Heather,
    /// Tall, stiff leaves and stems.
    Reeds,
    /// A few loose stones.
    Pebbles,
    /// Fallen twigs and leaves.
    Twigs,
    /// Long, wavy ribbons.
    Seaweed,
}

impl CoverKind {
    /// Every kind, in the order of the variants.
    pub const ALL: &[CoverKind] = {
        use CoverKind::*;
        &[Grass, Tussock, Flowers, Wheat, Greens, Fern, Heather, Reeds, Pebbles, Twigs, Seaweed]
    };

    /// The name in lower case.
    pub const fn name(self) -> &'static str {
        self.row().0
    }

    /// The metres that a clump is tall at a scale of 1.
    pub const fn height(self) -> f32 {
        self.row().1
    }

    const fn row(self) -> (&'static str, f32) {
        [
            ("grass", 0.35),
            ("tussock", 0.7),
            ("flowers", 0.45),
            ("wheat", 0.9),
            ("greens", 0.3),
            ("fern", 0.6),
            ("heather", 0.4),
            ("reeds", 1.5),
            ("pebbles", 0.07),
            ("twigs", 0.06),
            ("seaweed", 0.8),
        ][self as usize]
    }
}

impl Cover {
    /// The clumps to a square metre that [`Cover::density`] may be.
    pub const DENSITIES: RangeInclusive<f32> = 0.0..=32.0;
    /// The metres that a clump may be tall.
    pub const HEIGHTS: RangeInclusive<f32> = 0.01..=4.0;
    /// The metres that a drift may be wide.
    pub const DRIFTS: RangeInclusive<f32> = 1.0..=1000.0;

    /// `density` clumps (0 to 32) to a square metre of dry ground. About 10 hide the ground from a walker.
    #[inline(never)]
    pub fn new(kind: CoverKind, density: f32) -> Cover {
        Cover {
            kind,
            density,
            height: 0.7 * kind.height()..=1.3 * kind.height(),
            tint: (kind == CoverKind::Flowers).then_some([rgb(0xf4d83c), rgb(0xf8f4e6)]),
            drift_size: 10.0,
            drift_share: 1.0,
            depth: (kind == CoverKind::Seaweed).then_some(0.8..=30.0),
        }
    }

    /// The range of a clump's height, from 0.01 to 4 m. The default lies within 30% of its kind's.
    pub fn height(self, height: RangeInclusive<f32>) -> Cover {
        Cover { height, ..self }
    }

    /// Gives each clump a colour between these two, and not that of the paint under it.
    pub fn tint(self, one: Colour, other: Colour) -> Cover {
        Cover { tint: Some([one, other]), ..self }
    }

    /// Keeps to drifts of about `size` metres across, which take `share` (0 to 1) of the ground.
    pub fn drifts(self, size: f32, share: f32) -> Cover {
        Cover { drift_size: size, drift_share: share, ..self }
    }

    /// Stands in this many metres of water. A range from 0 takes in dry ground too.
    pub fn in_water(self, depth: RangeInclusive<f32>) -> Cover {
        Cover { depth: Some(depth), ..self }
    }

    pub(super) fn flaw(&self) -> Option<String> {
        let (least, most) = (*self.height.start(), *self.height.end());
        out_of_range(&[
            ("cover's density", self.density, Cover::DENSITIES),
            ("cover's least height", least, Cover::HEIGHTS),
            ("cover's greatest height", most, least..=*Cover::HEIGHTS.end()),
            ("drifts' size", self.drift_size, Cover::DRIFTS),
            ("drifts' share", self.drift_share, 0.0..=1.0),
        ])
    }
}
