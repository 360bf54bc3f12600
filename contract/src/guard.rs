//! What keeps kits and clearings from burying or draining water.

use crate::field::{Field, zip_into};
use crate::kit::Habitat;
use crate::toolbox::math;
use crate::units::metres;
use crate::window::{WATER_FAR, WATER_MARGIN, WATER_RIM, Window};

/// Features leave alone this many metres of height on their side of the sea's surface.
const MARGIN: f32 = 0.3;
/// Features come in over this many metres of height beyond the margin.
const ONSET: f32 = 3.0;
/// A clearing moves the ground by at most this many metres for each metre that the base is from sea level.
const SHORE_GRADE: f32 = 8.0;

/// Beside a river or a lake, ground that was above the water stays this many metres above it.
pub(crate) const BANK: f32 = 0.2;

/// The limits on one kit's heights in one window.
pub(crate) struct Guard<'a> {
    window: &'a Window<'a>,
    /// The sea's level, and 1 for a kit that lives above it or -1 for one below.
    sea: Option<(f32, f32)>,
}

/// The metres by which a kit on one `side` of the sea's surface may move the base towards that.
#[inline(always)]
fn room(base: f32, sea: f32, side: f32) -> f32 {
    side * (base - sea) - MARGIN
}

impl<'a> Guard<'a> {
    pub(crate) fn new(window: &'a Window<'a>, habitat: Habitat) -> Guard<'a> {
        let side = match habitat {
            Habitat::Land => Some(1.0),
            Habitat::Sea => Some(-1.0),
            Habitat::Shore => None,
        };
        Guard { window, sea: window.base.sea_level().map(metres).zip(side) }
    }

    /// How much of a feature is left at each sample. `None` is all of it.
    pub(crate) fn presence(&self) -> Option<Field> {
        let ((sea, side), base) = (self.sea?, &self.window.metres);
        Some(match base.all(base, |base, _| room(base, sea, side) >= ONSET) {
            true => Field::constant(base.count(), 1.0),
            false => base.map(|base| math::ramp(room(base, sea, side), 0.0, ONSET)),
        })
    }

    /// A kit's heights, faded out towards the shore and kept on their side of the sea's surface.
    pub(crate) fn hold(&self, own: Field) -> Field {
        let Some((sea, side)) = self.sea else { return own };
        let is_clear = own.all(&self.window.metres, |own, base| {
            let room = room(base, sea, side);
            (room >= ONSET) & (side * (base - own) <= 0.5 * room)
        });
        if is_clear {
            return own;
        }
        own.zip(&self.window.metres, |own, base| {
            let room = room(base, sea, side);
            let faded = math::mix(base, own, math::ramp(room, 0.0, ONSET));
            // A move towards the surface is left exact up to half of the room, and eased off from there.
            let approach = side * (base - faded);
            let eased = base - side * room * (1.0 - 0.25 * room / approach);
            if room > 0.0 && approach > 0.5 * room { eased } else { faded }
        })
    }

    /// `old` heights moved towards `new` ones as far as leaves all water where it is.
    pub(crate) fn spare_water(&self, old: &Field, new: &Field) -> Field {
        let mut heights = self.presence().map_or_else(|| new.clone(), |presence| old.mix(new, &presence));
        if let Some((sea, side)) = self.sea {
            let limit = side * sea + MARGIN;
            heights = heights.zip(old, |new, old| side * math::max(side * new, math::min(side * old, limit)));
        }
        if let Some(inland) = &self.window.inland {
            heights = old.mix(&heights, &inland.distance.ramp(WATER_MARGIN, WATER_RIM));
        }
        self.keep_banks(heights)
    }

    /// Heights raised where they would breach the bank of a river or a lake.
    pub(crate) fn keep_banks(&self, mut own: Field) -> Field {
        let Some(inland) = &self.window.inland else { return own };
        let mut floor = Field::scratch(own.count());
        zip_into(&mut floor, &inland.levels, &inland.distance, &self.window.metres, |level, away, base| {
            math::min(base, metres(level) + BANK) - embankment(away - WATER_RIM, WATER_FAR - 8.0 - WATER_RIM)
        });
        own.update(&floor, math::max);
        own
    }

    /// The base moved as near to `level` as it can be without touching any water.
    pub(crate) fn level_towards(&self, level: f32) -> Field {
        let target = self.level_from_shore(level);
        let Some(inland) = &self.window.inland else { return target };
        target.zip3(&inland.distance, &self.window.metres, |target, away, base| {
            let reach = embankment(away - WATER_MARGIN, WATER_FAR - 2.0);
            math::clamp(target, base - reach, base + reach)
        })
    }

    fn level_from_shore(&self, level: f32) -> Field {
        let Some(sea) = self.window.base.sea_level().map(metres) else {
            return Field::constant(self.window.grid.len(), level);
        };
        let side = if level > sea { 1.0 } else { -1.0 };
        self.window.metres.map(|base| {
            let reach = SHORE_GRADE * math::max(side * (base - sea), 0.0);
            math::clamp(level, base - reach, base + reach)
        })
    }
}

/// The metres of height that a slope gains over `run` metres: about 35 degrees at first, and no limit from `end` on.
#[inline(always)]
pub(crate) fn embankment(run: f32, end: f32) -> f32 {
    let run = math::max(run, 0.0);
    if run < end { 0.7 * run * end / (end - run) } else { f32::INFINITY }
}
