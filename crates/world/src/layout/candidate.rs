//! A kit that an automatic layout may pick.

use std::ops::RangeInclusive;

use seamkit_contract::fingerprint::{Fingerprint, Sink};
use seamkit_contract::{Biome, Landform, Recipe};

/// From cold and wet to hot and dry.
pub(crate) const CLIMATES: RangeInclusive<f32> = 0.0..=1.0;
pub(crate) const USUAL_WEIGHT: f32 = 1.0;

/// A kit that an automatic layout may pick, and where. Start from [`Candidate::new`] and change the fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Candidate {
    /// The kit and its knobs. It may have no clearing.
    pub recipe: Recipe,
    /// The metres above the sea that it suits. In contract 2, it counts only if it is not the kit's own.
    pub elevation: RangeInclusive<f32>,
    /// The climates that it suits, from 0 (cold and wet) to 1 (hot and dry). In contract 2, it counts only if it is not
    /// the kit's own, and then stands for a temperature and a moisture.
    pub climate: RangeInclusive<f32>,
    /// Where it belongs in contract 2.
    pub biome: Biome,
    /// The landform that it follows in contract 2.
    pub landform: Landform,
    /// Its share of ground that several candidates suit, against their weights. Above 0; the default is 1.
    pub weight: f32,
}

impl Fingerprint for Candidate {
    fn feed(&self, sink: Sink) {
        let Candidate { recipe, elevation, climate, biome, landform, weight } = self;
        (recipe, elevation, climate, weight).feed(sink);
        // The kit's own are known by its version.
        if (biome, *landform) != (&recipe.description().effective_biome(), recipe.description().landform) {
            (ranges(biome).map(|(_, range)| range), *landform as u8).feed(sink);
        }
    }
}

impl Candidate {
    /// The kit where it says that it belongs.
    pub fn new(recipe: Recipe) -> Candidate {
        let kit = recipe.description();
        let (elevation, climate, biome) = (kit.elevation.clone(), kit.climate.clone(), kit.effective_biome());
        Candidate { elevation, climate, biome, landform: kit.landform, weight: USUAL_WEIGHT, recipe }
    }

    /// Its `biome`, with what was changed of its `elevation` and `climate`.
    pub(crate) fn effective_biome(&self) -> Biome {
        let (mut kit, mut biome) = (self.recipe.description().clone(), self.biome.clone());
        if self.elevation != kit.elevation {
            biome.elevation = self.elevation.clone();
        }
        if self.climate != kit.climate {
            (kit.climate, kit.biome) = (self.climate.clone(), None);
            Biome { temperature: biome.temperature, moisture: biome.moisture, .. } = kit.effective_biome();
        }
        biome
    }

    /// The first field or knob that cannot be used: its name, its value and what it must be.
    pub(super) fn flaw(&self) -> Option<(&'static str, String, &'static str)> {
        let within =
            |range: &RangeInclusive<f32>, low, high| !range.is_empty() && *range.start() >= low && *range.end() <= high;
        let shown = |range: &RangeInclusive<f32>| format!("[{}, {}]", range.start(), range.end());
        let clearing = self.recipe.knobs().number("clearing");
        if !within(&self.elevation, f32::MIN, f32::MAX) {
            Some(("elevation", shown(&self.elevation), "two heights in metres, the lower first"))
        } else if !within(&self.climate, *CLIMATES.start(), *CLIMATES.end()) {
            Some(("climate", shown(&self.climate), "two numbers from 0 to 1, the lower first"))
        } else if let Some((name, range)) = ranges(&self.biome).into_iter().find(|it| !within(it.1, f32::MIN, f32::MAX))
        {
            Some((name, shown(range), "two numbers, the lower first"))
        } else if !(self.weight > 0.0 && self.weight.is_finite()) {
            Some(("weight", self.weight.to_string(), "a finite number above 0"))
        } else if clearing > 0.0 {
            Some(("clearing", clearing.to_string(), "0, since the blocks of an automatic layout have no middle"))
        } else {
            None
        }
    }

    /// Sorts candidates by all that they are, so that the order in which they were listed is lost. Only two kits
    /// of one name with the same settings keep it.
    pub(super) fn order(&self) -> impl Ord + use<> {
        let (elevation, climate) = (&self.elevation, &self.climate);
        let numbers = [*elevation.start(), *elevation.end(), *climate.start(), *climate.end(), self.weight];
        let knobs: Vec<String> = self.recipe.knobs().iter().map(|(_, value)| value.to_string()).collect();
        let biome = ranges(&self.biome).map(|(_, range)| [range.start().to_bits(), range.end().to_bits()]);
        // Two kits of one name keep their order in contract 1, whatever they say of contract 2.
        let is_own = self.biome == self.recipe.description().effective_biome();
        let landform = (self.landform != self.recipe.description().landform).then_some(self.landform as u8);
        (self.recipe.description().name.clone(), numbers.map(f32::to_bits), knobs, (!is_own).then_some(biome), landform)
    }
}

/// The ranges of a biome, each with its name.
fn ranges(biome: &Biome) -> [(&'static str, &RangeInclusive<f32>); 6] {
    [
        ("elevation", &biome.elevation),
        ("temperature", &biome.temperature),
        ("moisture", &biome.moisture),
        ("slope", &biome.slope),
        ("wetness", &biome.wetness),
        ("coast_distance", &biome.coast_distance),
    ]
}
