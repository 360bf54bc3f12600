//! A kit that an automatic layout may pick.

use std::ops::RangeInclusive;

use seamkit_contract::Recipe;

/// From cold and wet to hot and dry.
pub(crate) const CLIMATES: RangeInclusive<f32> = 0.0..=1.0;
pub(crate) const USUAL_WEIGHT: f32 = 1.0;

/// A kit that an automatic layout may pick, and where. Start from [`Candidate::new`] and change the fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Candidate {
    /// The kit and its knobs. It may have no clearing.
    pub recipe: Recipe,
    /// The metres above the sea that it suits.
    pub elevation: RangeInclusive<f32>,
    /// The climates that it suits, from 0 (cold and wet) to 1 (hot and dry).
    pub climate: RangeInclusive<f32>,
    /// Its share of ground that several candidates suit, against their weights. Above 0; the default is 1.
    pub weight: f32,
}

seamkit_contract::fingerprint_fields!(Candidate { recipe, elevation, climate, weight });

impl Candidate {
    /// The kit at the elevations and climates that it declares.
    pub fn new(recipe: Recipe) -> Candidate {
        let (elevation, climate) = (recipe.description().elevation.clone(), recipe.description().climate.clone());
        Candidate { recipe, elevation, climate, weight: USUAL_WEIGHT }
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
        (self.recipe.description().name.clone(), numbers.map(f32::to_bits), knobs)
    }
}
