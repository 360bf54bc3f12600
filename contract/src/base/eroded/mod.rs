//! The land of contract 2: endless, eroded and drained.
//!
//! [`geology`] says what the land would be without erosion. A pyramid of [`level`]s wears it down, coarse to fine: each
//! is [`solve`]d on a lattice, and hands its larger channels on as [`valley`]s, which finer levels drain to and never
//! move. The [`surface`] is read from the finest level through a [`warp`], and the [`rivers`] are cut into it.
//! Whatever is [`drawn`] is eroded in the same way, and laid over that.

mod bays;
mod climate;
mod coefficients;
mod continents;
mod courses;
mod drawn;
mod erosion;
mod flood;
mod geology;
mod given;
mod level;
mod network;
mod nodes;
mod outlets;
mod rivers;
mod sampler;
mod shores;
mod solve;
mod source;
mod stubs;
mod surface;
mod sweeps;
mod tile;
mod valley;
mod valley_index;
mod view;
mod warp;

use std::sync::Arc;

use self::drawn::Insets;
use self::erosion::Erosion;
pub(crate) use self::sampler::Sight;
use super::cache::Cache;
use super::drawing::DrawingError;
use super::settings::{BaseSettings, Rivers};
use super::water::Repair;
use crate::deferred::in_the_decoders;
use crate::seed::Seed;

pub(super) struct ErodedLand {
    relief: f32,
    rivers: Rivers,
    /// The land as it is without a drawing.
    undrawn: Arc<Erosion>,
    /// What the drawing lies on: the same, unless its mountains have had to make room.
    natural: Arc<Erosion>,
    insets: Option<Insets>,
    /// The metres from the lowlands to the usual snow line.
    snow: f32,
    /// By chunk.
    repairs: Cache<Option<Arc<Repair>>>,
}

impl ErodedLand {
    /// An `earlier` land has the same settings but for its drawing.
    pub(super) fn new(
        seed: Seed,
        settings: &BaseSettings,
        earlier: Option<&ErodedLand>,
    ) -> Result<ErodedLand, Box<DrawingError>> {
        let undrawn =
            earlier.map_or_else(|| Erosion::natural(seed, settings, Vec::new()).into(), |it| it.undrawn.clone());
        let (relief, rivers) = (settings.relief, settings.rivers);
        let (natural, snow) = (undrawn.clone(), undrawn.proportions.climate[1]);
        let land = ErodedLand { relief, rivers, undrawn, natural, insets: None, snow, repairs: Cache::new(2048) };
        if settings.drawing.is_empty() {
            Ok(land)
        } else {
            in_the_decoders(|| land.drawn(seed, settings, earlier).map_err(|error| error.named(&settings.drawing)))
        }
    }

    fn drawn(
        mut self,
        seed: Seed,
        settings: &BaseSettings,
        earlier: Option<&ErodedLand>,
    ) -> Result<ErodedLand, Box<DrawingError>> {
        let datum = settings.sea_level.unwrap_or(self.undrawn.proportions.climate[0]);
        settings.drawing.validate(datum)?;
        let lowlands = drawn::lowlands(&settings.drawing, &self.undrawn, datum);
        if !lowlands.is_empty() {
            let same = earlier.map(|it| it.natural.clone()).filter(|it| it.lowlands() == lowlands);
            self.natural = same.unwrap_or_else(|| Erosion::natural(seed, settings, lowlands).into());
        }
        let insets = Insets::new(&self.natural, settings, datum)?;
        Ok(ErodedLand { snow: insets.snow, insets: Some(insets), ..self })
    }
}
