//! What the base reads of the eroded land.

use super::ErodedLand;
use super::climate::COOLING;
use super::source::Source;
use super::surface::{MOST_DETAIL, Sampler};
use super::tile::Plane;
use crate::base::batch::Batch;
use crate::base::geography::Geography;
use crate::base::water::Waters;
use crate::climate::Quantity;
use crate::field::Field;
use crate::toolbox::math::{self, ramp};

/// The land at some points, and the water near them.
pub(in crate::base) struct View {
    /// Before any river is cut into it.
    pub ground: Field,
    pub relief: Field,
    pub waters: Waters,
    /// Where the points lie on the lattices, and the level that they were read from.
    warped: Batch,
    level: usize,
}

impl ErodedLand {
    /// The land at points that lie `pitch` metres apart, with the water that comes within `margin` metres of them.
    pub(in crate::base) fn view(&self, batch: &Batch, pitch: f32, margin: f32) -> View {
        let (warped, level) = (self.warp.apply(batch), self.level_for(pitch));
        let [mut ground, relief] = self.surface(level, batch, &warped);
        let waters = self.waters_near(batch, &warped, &mut ground, margin);
        View { ground, relief, waters, warped, level }
    }

    /// Each [`Quantity`], in order, at the points of a view.
    pub(in crate::base) fn quantities(&self, View { ground, warped, level, .. }: &View) -> [Field; 4] {
        let [near, climate] = self.samplers(*level, warped);
        let temperature = self.temperature(&climate.plane(Plane::Warmth), ground);
        [temperature, climate.plane(Plane::Moisture), near.plane(Plane::Flow), near.plane(Plane::Coast)]
    }

    /// One quantity at points that lie `pitch` metres apart, without the cost of a view.
    pub(in crate::base) fn quantity(&self, quantity: Quantity, batch: &Batch, pitch: f32) -> Field {
        let [near, climate] = self.samplers(self.level_for(pitch), &self.warp.apply(batch));
        match quantity {
            Quantity::Temperature => self.temperature(&climate.plane(Plane::Warmth), &self.ground(&near, batch)),
            Quantity::Moisture => climate.plane(Plane::Moisture),
            Quantity::Flow => near.plane(Plane::Flow),
            Quantity::CoastDistance => near.plane(Plane::Coast),
        }
    }

    /// The geography at the middles of some chunks. Its altitude counts from `datum`.
    pub(in crate::base) fn geography(&self, batch: &Batch, datum: f32) -> Vec<Geography> {
        let level = self.level_for(math::clamp(64.0 * self.proportions.scale, 32.0, 64.0));
        let [near, climate] = self.samplers(level, &self.warp.apply(batch));
        let (ground, plain, coast) = (self.ground(&near, batch), near.plane(Plane::Plain), near.plane(Plane::Coast));
        let (moisture, plateau, slope) =
            (climate.plane(Plane::Moisture), near.plane(Plane::Plateau), near.usual_slope());
        let temperature = self.temperature(&climate.plane(Plane::Warmth), &ground);
        let geography = |n: usize| {
            let flat = ramp(slope[n], 0.016, 0.003);
            let wetness =
                math::max(flat, ramp(plain[n], -40.0, 90.0)) * ramp(moisture[n], 0.25, 0.6) * (1.0 - plateau[n]);
            let (altitude, temperature, moisture) = (ground[n] - datum, temperature[n], moisture[n]);
            Geography {
                altitude,
                slope: slope[n],
                temperature,
                moisture,
                wetness,
                coast_distance: coast[n],
                plateau: plateau[n],
            }
        };
        (0..ground.count()).map(geography).collect()
    }

    /// What no ground passes in an area: `[low, high]` metres on each axis.
    pub(in crate::base) fn limits(&self, area: [[f64; 2]; 2]) -> [f32; 2] {
        let [low, high] = match &self.source {
            Source::Continents(continents) => continents.limits(),
            Source::Given(given) => given.limits(area),
        };
        let detail = self.proportions.detail * (MOST_DETAIL + 5.0 * self.relief);
        [low - detail - 3.0 - 0.03 * self.waterways.lake, high + detail]
    }

    /// For a level, and for the finest one down to it that has a climate.
    fn samplers(&self, level: usize, warped: &Batch) -> [Sampler<'_>; 2] {
        [level, level.min(self.wet_levels - 1)].map(|level| Sampler::new(self, level, warped))
    }

    fn temperature(&self, warmth: &Field, ground: &Field) -> Field {
        let [lowlands, snow] = self.proportions.climate;
        let lowlands = math::max(lowlands, self.waterways.sea);
        warmth.zip(ground, |warmth, ground| warmth - COOLING * math::max(ground - lowlands, 0.0) / snow)
    }
}
