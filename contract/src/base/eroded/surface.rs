//! From the nodes of a level to the ground at any point, with the detail that is too fine for them.

use super::ErodedLand;
use super::nodes::{Nodes, ROW};
use super::outlets::FAR_FROM_PLAIN;
use super::source::Source;
use super::sweeps;
use super::tile::Plane;
use crate::base::batch::Batch;
use crate::field::Field;
use crate::toolbox::math::{self, mix, ramp};

/// The most metres that detail moves the ground, at a relief of 1.
pub(super) const MOST_DETAIL: f32 = 36.0;

/// Some points, as places among the nodes of one level.
pub(super) struct Sampler<'a> {
    land: &'a ErodedLand,
    level: usize,
    nodes: Nodes,
    places: Vec<Place>,
}

impl<'a> Sampler<'a> {
    pub(super) fn new(land: &'a ErodedLand, level: usize, warped: &Batch) -> Sampler<'a> {
        let spacing = land.levels[level].spacing;
        let nodes = Nodes::covering(spacing, warped.origin, warped.bounds(1.0));
        let [first_x, first_z] = nodes.point(nodes.first).relative_to(warped.origin);
        let place = |(x, z): (&f32, &f32)| {
            let j = (z - first_z) / (ROW * spacing);
            place(nodes, [(x - first_x) / spacing - 0.5 * j, j])
        };
        Sampler { land, level, nodes, places: warped.x.iter().zip(warped.z.iter()).map(place).collect() }
    }

    pub(super) fn plane(&self, plane: Plane) -> Field {
        self.between(&self.land.gather(self.level, plane, self.nodes))
    }

    /// The ground's rise over run, across the nodes round each point.
    pub(super) fn slope(&self) -> Field {
        let wide = self.nodes.grown(1);
        self.between(&wide.pick(&self.slopes(wide), self.nodes))
    }

    /// The mean of [`Sampler::slope`] over a few nodes each way.
    pub(super) fn usual_slope(&self) -> Field {
        const BLURS: usize = 6;
        let wide = self.nodes.grown(1 + BLURS);
        let slopes =
            sweeps::repeat(self.slopes(wide), BLURS, &mut 1, &|rings, old, new| sweeps::blur(wide, rings, old, new));
        self.between(&wide.pick(&slopes, self.nodes))
    }

    fn slopes(&self, wide: Nodes) -> Field {
        sweeps::slopes(wide, &self.land.gather(self.level, Plane::Ground, wide))
    }

    #[inline(never)]
    fn between(&self, values: &Field) -> Field {
        let all = &values[..];
        match values.clone().settled().even() {
            Some(value) => Field::constant(self.places.len(), value),
            None => Field::of(&self.places, |place| between(self.nodes, all, place)),
        }
    }
}

/// The first node of a cell, and a place in that along both axes.
type Place = (usize, [f32; 2]);

/// The place so many columns and rows from the first of some nodes.
#[inline(always)]
pub(super) fn place(nodes: Nodes, [i, j]: [f32; 2]) -> Place {
    let (column, row) = (i as i32, j as i32);
    (row as usize * nodes.width + column as usize, [i - column as f32, j - row as f32])
}

/// The value at a place, on the plane through the three nodes round it.
#[inline(always)]
pub(super) fn between(nodes: Nodes, values: &[f32], (first, [u, v]): Place) -> f32 {
    let (east, south) = (values[first + 1], values[first + nodes.width]);
    let (corner, [u, v]) = if u + v < 1.0 { (first, [u, v]) } else { (first + nodes.width + 1, [1.0 - v, 1.0 - u]) };
    values[corner] + u * (east - values[corner]) + v * (south - values[corner])
}

impl ErodedLand {
    /// The height of the land at some points before any water is cut into it, and the relief that is part of that.
    pub(super) fn surface(&self, level: usize, batch: &Batch, warped: &Batch) -> [Field; 2] {
        let sampler = Sampler::new(self, level, warped);
        let (ground, detail) = (self.ground(&sampler, batch), self.proportions.detail);
        let spacing = self.levels[level].spacing;
        if detail == 0.0 || spacing > 64.0 {
            return [ground, Field::constant(batch.x.count(), 0.0)];
        }
        let (seed, slope, sea) = (self.seed.named("detail"), sampler.slope(), self.waterways.sea);
        let dry = sampler.plane(Plane::Plain).zip(&ground, |inside, ground| {
            ramp(inside, -3.0, -0.8 * FAR_FROM_PLAIN) * ramp((ground - sea).abs(), 0.5, 6.0)
        });
        let bare = slope
            .zip3(&sampler.plane(Plane::Rock), &dry, |slope, rock, dry| detail * dry * rock * ramp(slope, 0.35, 0.8));
        let size = self.proportions.scale.clamp(0.3, 1.0);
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
        let on_level = if matches!(self.source, Source::Given(_)) { 0.0 } else { 0.5 };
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
