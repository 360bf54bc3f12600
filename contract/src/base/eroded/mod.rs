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
mod solve;
mod source;
mod surface;
mod sweeps;
mod tile;
mod valley;
mod view;
mod warp;

use std::sync::Arc;

use self::drawn::Insets;
use self::erosion::Erosion;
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
        let natural = earlier.map_or_else(|| Erosion::natural(seed, settings).into(), |it| it.natural.clone());
        let (mut insets, mut snow) = (None, natural.proportions.climate[1]);
        if !settings.drawing.is_empty() {
            let drawn = in_the_decoders(|| Insets::new(&natural, settings))?;
            (snow, insets) = (drawn.snow, Some(drawn));
        }
        let BaseSettings { relief, rivers, .. } = *settings;
        Ok(ErodedLand { relief, rivers, natural, insets, snow, repairs: Cache::new(2048) })
    }
}
