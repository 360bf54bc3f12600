//! What the base reads of the eroded land.

use super::ErodedLand;
use super::climate::COOLING;
use super::level::Plane;
use super::rivers::Waters;
use super::source::Source;
use super::surface::{MOST_DETAIL, Sampler};
use crate::base::batch::Batch;
use crate::base::geography::Geography;
use crate::base::water::RiverPoint;
use crate::climate::Quantity;
use crate::field::Field;
use crate::position::ChunkPos;
use crate::toolbox::math::{self, ramp};
use crate::units::CHUNK_SIZE;

/// A stretch of river has about this many metres.
const STRETCH: f32 = 30.0;

/// The land at some points, and the water near them.
pub(in crate::base) struct Land {
    /// Before any river is cut into it.
    pub ground: Field,
    pub relief: Field,
    pub waters: Waters,
}

impl ErodedLand {
    /// The land at points that lie `pitch` metres apart, with the water that comes within `margin` metres of them.
    pub(in crate::base) fn view(&self, batch: &Batch, pitch: f32, margin: f32) -> Land {
        let warped = self.warp.apply(batch);
        let [mut ground, relief] = self.land(self.level_for(pitch), batch, &warped);
        let waters = self.waters(batch, &warped, &mut ground, margin);
        Land { ground, relief, waters }
    }

    /// A quantity at points that lie `pitch` metres apart.
    pub(in crate::base) fn quantity(&self, quantity: Quantity, batch: &Batch, pitch: f32) -> Field {
        let (warped, level) = (self.warp.apply(batch), self.level_for(pitch));
        let sampler = |level: usize| Sampler::new(self, level, &warped);
        let climate = |plane: Plane| sampler(level.min(self.wet_levels - 1)).plane(plane);
        match quantity {
            Quantity::Temperature => self.temperature(&climate(Plane::Warmth), &self.ground(&sampler(level), batch)),
            Quantity::Moisture => climate(Plane::Moisture),
            Quantity::Flow => sampler(level).plane(Plane::Flow),
            Quantity::CoastDistance => sampler(level).plane(Plane::Coast),
        }
    }

    /// The geography at the middles of some chunks. Its altitude counts from `datum`.
    pub(in crate::base) fn geography(&self, batch: &Batch, datum: f32) -> Vec<Geography> {
        let (warped, level) =
            (self.warp.apply(batch), self.level_for(math::clamp(64.0 * self.proportions.scale, 32.0, 64.0)));
        let sampler = |level: usize| Sampler::new(self, level, &warped);
        let (near, climate) = (sampler(level), sampler(level.min(self.wet_levels - 1)));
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

    /// The stretches of river whose middles lie in a chunk.
    pub(in crate::base) fn rivers(&self, pos: ChunkPos) -> Vec<Vec<RiverPoint>> {
        let mut stretches = Vec::new();
        self.each_river(&self.warp.apply(&Batch::of(&[pos.centre()])), CHUNK_SIZE as f32, &mut |valley, line| {
            let pieces = ((STRETCH * line.len() as f32 / valley.length) as usize).clamp(1, line.len().max(1));
            let all = (1..line.len()).step_by(pieces).map(|next| &line[next - 1..line.len().min(next + pieces)]);
            let is_own = |it: &&[RiverPoint]| it[it.len() / 2].point.chunk() == pos;
            stretches.extend(all.filter(is_own).map(<[_]>::to_vec));
        });
        stretches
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

    fn temperature(&self, warmth: &Field, ground: &Field) -> Field {
        let [lowlands, snow] = self.proportions.climate;
        let lowlands = math::max(lowlands, self.waterways.sea);
        warmth.zip(ground, |warmth, ground| warmth - COOLING * math::max(ground - lowlands, 0.0) / snow)
    }
}
