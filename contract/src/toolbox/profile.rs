//! Cross-sections of landforms.
//!
//! The round ones take `r`, which is 0 at a site's centre and 1 at its rim (see [`Spot`](crate::Spot)). They are about
//! 1 high, and 0 from the rim outwards.

use super::math::{clamp, max, mix, ramp};

/// A peak with straight flanks and a foot that eases into the ground.
#[inline(always)]
pub fn cone(r: f32) -> f32 {
    const FOOT: f32 = 0.3;
    let t = max(1.0 - r, 0.0);
    (if t < FOOT { t * t / (2.0 * FOOT) } else { t - FOOT / 2.0 }) / (1.0 - FOOT / 2.0)
}

/// A soft, rounded hill.
#[inline(always)]
pub fn dome(r: f32) -> f32 {
    let t = max(1.0 - r * r, 0.0);
    t * t
}

/// A rounded lump with steep sides, like a boulder or a head of coral.
#[inline(always)]
pub fn lump(r: f32) -> f32 {
    max(1.0 - r * r, 0.0).sqrt() * ramp(r, 1.0, 0.6)
}

/// A bowl 1 deep inside a sharp rim that stands `rim` high at `r` = 0.6, with a slope of ejecta outside it.
#[inline(always)]
pub fn crater(r: f32, rim: f32) -> f32 {
    const CREST: f32 = 0.6;
    let (inner, outer) = (r / CREST, max(1.0 - r, 0.0) / (1.0 - CREST));
    if r < CREST { mix(-1.0, rim, inner * inner * (0.4 + 0.6 * inner)) } else { rim * outer * outer * outer }
}

/// A flat top out to `r` = 0.55, then a cliff, then a slope of scree.
#[inline(always)]
pub fn mesa(r: f32) -> f32 {
    let scree = clamp((1.0 - r) / 0.4, 0.0, 1.0);
    0.35 * scree * scree + 0.65 * ramp(r, 0.66, 0.55)
}

/// From 0 at a waterline to 1 at an `away` of 1, steepest at the start; 0 for less. Raise a pool's bank and dig its bed
/// by this, and the shore falls between vertices. On level ground it would follow them, in a saw's teeth.
#[inline(always)]
pub fn bank(away: f32) -> f32 {
    let away = clamp(away, 0.0, 1.0);
    away * (2.0 - away)
}

/// `height` cut into level treads at whole multiples of `step`. `riser` (above 0, up to 1) is the share of the
/// original slope that the climb from one tread to the next takes.
#[inline(always)]
pub fn terrace(height: f32, step: f32, riser: f32) -> f32 {
    let steps = height / step;
    let tread = steps.floor();
    (tread + ramp(steps - tread, 0.5 - riser / 2.0, 0.5 + riser / 2.0)) * step
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn round_profiles_end_at_their_rim() {
        for r in [1.0, 1.3] {
            assert_eq!([cone(r), dome(r), lump(r), crater(r, 0.3), mesa(r)], [0.0; 5]);
        }
        assert_eq!([cone(0.0), dome(0.0), lump(0.0), crater(0.0, 0.3), mesa(0.0)], [1.0, 1.0, 1.0, -1.0, 1.0]);
    }

    #[test]
    fn treads_lie_on_multiples_of_the_step() {
        assert_eq!([-4.5, -3.4, 0.6, 1.0, 1.4].map(|height| terrace(height, 2.0, 0.25)), [-4.0, -4.0, 0.0, 1.0, 2.0]);
    }
}
