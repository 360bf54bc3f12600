//! How ground cover thins out with distance.

use seamkit_contract::math::{self, ramp};

/// The most that a clump is widened to make up for those that are left out.
const WIDEST: f32 = 3.0;

/// How far from the eye [ground cover](super::CoverPatch) is drawn. The default is all of it to 16 m, and none past 80 m.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CoverRange {
    /// The metres within which every clump is drawn.
    pub full: f32,
    /// The metres at which the last have gone.
    pub end: f32,
}

impl CoverRange {
    /// The share of the clumps to draw at so many metres.
    pub fn share(self, distance: f32) -> f32 {
        let near = math::min(self.full / distance, 1.0);
        near * near.sqrt() * ramp(distance, self.end, 0.6 * self.end)
    }

    /// The factors on the width and on the height of a clump of this rank, at so many metres. Both are 0 if it is left out.
    ///
    /// A clump grows out of the ground as the eye comes nearer, so none pops. Far ones are wider, so the cover stays closed.
    pub fn size(self, rank: f32, distance: f32) -> [f32; 2] {
        let share = self.share(distance);
        let grown = if rank < share {
            ramp(rank / share, 1.0, 0.75).max(ramp(distance, self.full, 0.8 * self.full))
        } else {
            0.0
        };
        let width = math::clamp(1.0 / share.sqrt(), 1.0, WIDEST);
        [grown * width, grown * ramp(distance, self.end, 0.5 * self.end)]
    }
}

impl Default for CoverRange {
    fn default() -> CoverRange {
        CoverRange { full: 16.0, end: 80.0 }
    }
}
