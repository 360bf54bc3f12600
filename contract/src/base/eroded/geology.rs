//! What erosion works on: the land as it would stand uneroded, and how it resists.

use crate::field::Field;
use crate::toolbox::math::{self, ramp};

/// The rock and the weather at each node of a parallelogram.
pub(super) struct Geology {
    /// The height of the land before erosion, which it never passes.
    pub ceiling: Field,
    /// Slopes ease off over the last so many metres under the ceiling, which rounds the tops of hills.
    pub rounding: Field,
    /// The lowest that it may be worn.
    pub floor: Field,
    /// In metres: a channel's slope is this over the root of its catchment.
    pub uplift: Field,
    /// Metres that are added to that root. Long hillsides are smooth, and short ones are cut by gullies.
    pub hillside: Field,
    /// The steepest that its rock stands, as rise over run.
    pub talus: Field,
    /// The metres above the sea that small streams fall from, where the land ends in a cliff.
    pub cliff: Field,
    /// 1 where water ends though there is no sea, and elsewhere 0.
    pub sinks: Field,
    /// 1 where no river may run, and elsewhere 0.
    pub dry: Field,
    /// How much bare rock breaks its steep ground, from 0 to 1.
    pub rock: Field,
    /// 1 where soil creeps over the smallest gullies, and 0 where they stay sharp.
    pub soil: Field,
    /// 1 on a plateau, and 0 away from any.
    pub plateau: Field,
    /// From 0 to 1. Only a level that carries water has it.
    pub moisture: Field,
    /// The share of its land that counts towards the flow of rivers. Only a level that carries water has it.
    pub runoff: Field,
    /// The temperature in °C at the height that the climate counts from. Only a level that carries water has it.
    pub warmth: Field,
    /// The heights that the world gave, if it did. The ground then never leaves the floor and the ceiling.
    pub given: Option<Field>,
    /// How far a drawing has taken the place of the natural land, from 0 to 1.
    pub change: Field,
    /// The metres to the sea's edge, if they are roughly known already.
    pub coast: Option<Field>,
}

impl Geology {
    /// Scree and soil gather low on a range, so its flanks steepen towards the `snow` line, given the ground so far.
    pub(super) fn ease_flanks(&mut self, ground: &Field, snow: f32) {
        self.talus = self.talus.zip3(ground, &self.plateau, |talus, ground, plateau| {
            let most = math::mix(0.66, 1.15, ramp(ground, 0.3 * snow, snow));
            math::mix(math::min(talus, most + 0.15 * (talus - most)), talus, plateau)
        });
    }

    /// The slope of a channel at each node, given the square metres that it drains.
    pub(super) fn slope(&self, catchment: &Field) -> Field {
        let root = catchment.zip(&self.hillside, |area, hillside| area.sqrt() + hillside);
        root.zip3(&self.uplift, &self.talus, |root, uplift, talus| {
            let free = uplift / root;
            // Even the steepest rock is less steep where water gathers.
            let most = talus * (0.55 + 0.75 / (1.0 + root / 45.0));
            free * most / math::length(free, most)
        })
    }
}

/// The usual [`Geology::runoff`] of land of this moisture.
pub(super) fn runoff(moisture: &Field) -> Field {
    moisture.map(|moisture| 0.02 + 1.5 * ramp(moisture, 0.1, 0.85))
}
