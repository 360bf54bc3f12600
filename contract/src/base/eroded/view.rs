//! What the base reads of the eroded land.

use super::ErodedLand;
use super::climate::COOLING;
use super::sampler::{Reading, Sampler, Sight};
use super::source::Source;
use super::surface::MOST_DETAIL;
use super::tile::Plane;
use crate::base::batch::Batch;
use crate::base::geography::Geography;
use crate::base::water::{RiverPoint, Waters};
use crate::climate::Quantity;
use crate::deferred::in_the_decoders;
use crate::field::Field;
use crate::position::ChunkPos;
use crate::toolbox::math::{self, ramp};

/// The land at some points, and the water near them.
pub(in crate::base) struct View {
    /// Before any river is cut into it.
    pub ground: Field,
    pub relief: Field,
    pub waters: Waters,
    /// Where the points lie on the natural lattices.
    warped: Batch,
    level: usize,
    reading: Reading,
}

impl ErodedLand {
    /// The land at points that lie `pitch` metres apart, with the water that comes within `margin` metres of them.
    /// It may leave out water that samples `grain` metres apart would not show.
    pub(in crate::base) fn view(&self, batch: &Batch, pitch: f32, margin: f32, grain: f32) -> View {
        let sight = if grain > 0.0 { Sight::Afar } else { Sight::Near };
        let (warped, level, reading) = self.read(batch, pitch, sight);
        let [mut ground, relief] = self.surface(&reading, batch, self.natural.levels[level].spacing);
        let gain = self.insets.as_ref().map_or(0.0, |insets| insets.gain);
        let mut near = self.natural.waters_near(batch, &warped, margin + gain, grain);
        if let Some(insets) = &self.insets {
            in_the_decoders(|| insets.rework(&mut near, batch, margin));
        }
        let waters = self.natural.fill(near, &mut ground);
        View { ground, relief, waters, warped, level, reading }
    }

    /// The stretches of river whose middles lie in a chunk.
    pub(in crate::base) fn stretches_of(&self, pos: ChunkPos) -> Vec<Vec<RiverPoint>> {
        let mut own = self.natural.stretches_of(pos);
        if let Some(insets) = &self.insets {
            in_the_decoders(|| insets.rework_stretches(&mut own, pos));
        }
        own
    }

    /// Each [`Quantity`], in order, at the points of a view.
    pub(in crate::base) fn quantities(&self, View { ground, warped, level, reading, .. }: &View) -> [Field; 4] {
        let climate = self.climate(*level, warped, 0.0, Sight::Near);
        let temperature = self.temperature(&climate.plane(Plane::Warmth), ground);
        [temperature, climate.plane(Plane::Moisture), reading.plane(Plane::Flow), reading.plane(Plane::Coast)]
    }

    /// One quantity at points that lie `pitch` metres apart, without the cost of a view.
    pub(in crate::base) fn quantity(&self, quantity: Quantity, batch: &Batch, pitch: f32, sight: Sight) -> Field {
        let (warped, level, near) = self.read(batch, pitch, sight);
        let climate = self.climate(level, &warped, pitch, sight);
        match quantity {
            Quantity::Temperature => self.temperature(&climate.plane(Plane::Warmth), &near.ground(batch)),
            Quantity::Moisture => climate.plane(Plane::Moisture),
            Quantity::Flow => near.plane(Plane::Flow),
            Quantity::CoastDistance => near.plane(Plane::Coast),
        }
    }

    /// The geography at the middles of some chunks. Its altitude counts from `datum`. It is rougher, and costs less,
    /// each time that `doublings` rises by one.
    pub(in crate::base) fn geography(&self, batch: &Batch, datum: f32, doublings: u32, sight: Sight) -> Vec<Geography> {
        /// What makes up for the slopes that are lost with each doubling.
        const STEEPENING: f32 = 0.18;
        let pitch = math::clamp(64.0 * self.natural.proportions.scale, 32.0, 64.0) * (1 << doublings) as f32;
        let (warped, level, near) = self.read(batch, pitch, sight);
        let climate = self.climate(level, &warped, pitch, sight);
        let (ground, plain, coast) = (near.ground(batch), near.plane(Plane::Plain), near.plane(Plane::Coast));
        let (moisture, plateau, slope) =
            (climate.plane(Plane::Moisture), near.plane(Plane::Plateau), near.of(&Sampler::usual_slope));
        let slope = slope * (1.0 + STEEPENING * doublings as f32);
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
        let [mut low, mut high] = match &self.natural.source {
            Source::Continents(continents) => continents.limits(),
            Source::Given(given) => given.limits(area),
            Source::Drawn(_) => unreachable!("the natural land is not drawn"),
        };
        let mut detail = self.natural.proportions.detail;
        if let Some([lowest, highest]) = self.insets.as_ref().map(|insets| insets.limits) {
            (low, high, detail) = (math::min(low, lowest), math::max(high, highest), 1.0);
        }
        let detail = detail * (MOST_DETAIL + 5.0 * self.relief);
        [low - detail - 3.0 - 0.03 * self.natural.waterways.lake, high + detail]
    }

    /// All that a chunk's base depends on of the drawing, as far as `margin` metres round it, as a few hashes.
    pub(in crate::base) fn drawn_near(&self, pos: ChunkPos, margin: f32) -> Vec<u64> {
        let near = self.insets.iter().flat_map(|insets| insets.hashes_near(pos, margin));
        let near = near.chain(self.insets.as_ref().and_then(|insets| insets.remnants_near(pos, margin)));
        near.chain([wyhash::wyhash(&crate::fingerprint::bytes(&(self.snow, self.natural.lowlands())), 0)]).collect()
    }

    /// Where points that lie `pitch` metres apart are on the natural lattices, the level there, and their reading.
    fn read(&self, batch: &Batch, pitch: f32, sight: Sight) -> (Batch, usize, Reading) {
        let (warped, level) = (self.natural.warp.apply(batch), self.natural.level_for(pitch));
        let insets = self.insets.as_ref().map(|insets| in_the_decoders(|| insets.samplers(batch, pitch)));
        let natural = Sampler::seen(&self.natural, level, &warped, pitch, sight);
        (warped, level, Reading { natural, insets: insets.unwrap_or_default() })
    }

    /// For the finest level down to this one that has a climate.
    fn climate(&self, level: usize, warped: &Batch, pitch: f32, sight: Sight) -> Sampler {
        Sampler::seen(&self.natural, level.min(self.natural.wet_levels - 1), warped, pitch, sight)
    }

    fn temperature(&self, warmth: &Field, ground: &Field) -> Field {
        let (lowlands, snow) = (math::max(self.natural.proportions.climate[0], self.natural.waterways.sea), self.snow);
        warmth.zip(ground, |warmth, ground| warmth - COOLING * math::max(ground - lowlands, 0.0) / snow)
    }
}
