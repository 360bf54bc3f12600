//! The ground, with the detail that is too fine for the nodes of any level.

use super::ErodedLand;
use super::outlets::FAR_FROM_PLAIN;
use super::sampler::{Reading, Sampler};
use super::source::Source;
use super::tile::Plane;
use crate::base::batch::Batch;
use crate::field::Field;
use crate::toolbox::math::{self, mix, ramp};

/// The most metres that detail moves the ground, at a relief of 1.
pub(super) const MOST_DETAIL: f32 = 36.0;

impl ErodedLand {
    /// The height of the land at some points before any water is cut into it, and the relief that is part of that.
    pub(super) fn surface(&self, sampler: &Reading, batch: &Batch, spacing: f32) -> [Field; 2] {
        let (natural, ground) = (&self.natural, sampler.ground(batch));
        // What is drawn has all its detail, even on ground that was given with its own.
        let most = if sampler.insets.is_empty() { natural.proportions.detail } else { 1.0 };
        if most == 0.0 || spacing > 64.0 {
            return [ground, Field::constant(batch.x.count(), 0.0)];
        }
        let (seed, slope, sea) = (natural.seed.named("detail"), sampler.of(&Sampler::slope), natural.waterways.sea);
        let detail = sampler.of(&Sampler::detail);
        let dry = sampler.plane(Plane::Plain).zip(&ground, |inside, ground| {
            ramp(inside, -3.0, -0.8 * FAR_FROM_PLAIN) * ramp((ground - sea).abs(), 0.5, 6.0)
        });
        let bare = slope
            .zip3(&sampler.plane(Plane::Rock), &dry, |slope, rock, dry| dry * rock * ramp(slope, 0.35, 0.8))
            * &detail;
        let size = natural.proportions.scale.clamp(0.3, 1.0);
        let cliffs = bare.times(|| {
            // Hard beds stand as cliffs over slopes of scree. They lie level in a plateau, and are folded in a range.
            let plateau = sampler.plane(Plane::Plateau);
            let fold = batch.noise(seed, 700.0 * size) * 95.0 + batch.noise(seed, 170.0 * size) * 22.0;
            let beds =
                ground.zip3(&fold, &plateau, |ground, fold, plateau| ground / size + fold * mix(1.0, 0.06, plateau));
            let broken = batch
                .noise(seed, 260.0 * size)
                .zip(&plateau, |noise, plateau| math::max(ramp(noise, -0.05, 0.6), plateau));
            beds.zip(&broken, |bed, broken| size * broken * (ledge(bed, 93.0) + 0.45 * ledge(bed + 9.0, 34.0)))
        });
        let crags = bare.times(|| {
            let ridge = |size: f32| batch.noise(seed, size).map(|noise| size * (0.36 - noise.abs()));
            ridge(53.0) * 0.11 + ridge(21.0) * 0.13
        });
        let bumps = batch.noise(seed, 61.0) * 0.55 + batch.noise(seed, 27.0) * 0.28 + batch.noise(seed, 12.0) * 0.12;
        // Given ground that is level stays so.
        let on_level = if matches!(natural.source, Source::Given(_)) { 0.0 } else { 0.5 };
        let roughness = slope.map(|slope| mix(on_level, 0.6, ramp(slope, 0.003, 0.06)) + 1.6 * ramp(slope, 0.003, 0.6));
        let roughness = roughness * (detail * self.relief);
        let relief = bumps.zip3(&roughness, &dry, |bump, rough, dry| bump * rough * (0.3 + 0.7 * dry));
        [ground + cliffs + crags + &relief, relief]
    }
}

/// The metres that a bed of this thickness moves the ground at a height: down at a cliff's foot, and up at its brow.
#[inline(always)]
fn ledge(height: f32, thickness: f32) -> f32 {
    let share = height / thickness - (height / thickness).floor();
    0.42 * thickness * (ramp(share, 0.36, 0.64) - share)
}
