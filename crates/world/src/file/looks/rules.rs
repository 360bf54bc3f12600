//! Where a material is painted, or a layer stands: the keys that both tables have.

use std::ops::RangeInclusive;

use seamkit_contract::{Point, Seed, limits};
use toml::Spanned;

use super::KitLooks;
use super::mask::{Mask, Patches, Quantity};
use crate::file::density::find;
use crate::file::grammar::Form;
use crate::file::grammar::read::table;
use crate::file::problem::Problem;
use crate::file::values::{HEIGHT, POINT};
use crate::file::zone::{ONE_FIGURE, figure};

/// Each sample of a chunk near a place is measured against all of its points.
const MOST_POINTS: usize = 256;

pub(super) const TINTS: Form =
    Form::Worded(&Form::Pair(&Form::Colour), "two colours such as [\"#4c8a36\", \"#84ad42\"]");
pub(super) const DEPTHS: Form = Form::Pair(&Form::Number(0.0..=*limits::HEIGHT.end()));

/// A range that may be left out.
pub(super) type Range = Option<Spanned<RangeInclusive<f32>>>;

table! {
    pub(crate) struct RulesTable("these rules") {
        /// The kits that it is for, if not all of the world's
        kits: Option<Vec<Spanned<String>>> = Form::List(&Form::Kit, 1..=usize::MAX);
        /// The steepness that it keeps to, as rise over run: 1 is 45 degrees
        slope: Range = Form::Pair(&Form::Number(0.0..=100.0));
        /// The metres above the sea that it keeps to
        altitude: Range = Form::Pair(&HEIGHT);
        /// The metres from a river or a lake that it keeps to, which are negative in the water and stop at ±{most}
        water_distance: Range = Form::Pair(&Form::Number(Quantity::WATER_DISTANCES));
        /// In contract 2: the metres from the sea's edge that it keeps to, which are negative at sea and stop at ±{most}
        coast_distance: Range = Form::Pair(&Form::Number(Quantity::COAST_DISTANCES));
        /// In contract 2: the year's mean temperatures that it keeps to, in °C
        temperature: Range = Form::Pair(&Form::Number(-100.0..=100.0));
        /// In contract 2: the moisture that it keeps to, from {least} (desert) to {most} (rain forest)
        moisture: Range = Form::Pair(&Form::Number(limits::SHARE));
        /// Keeps it to natural patches
        patches: Option<PatchesTable> = Form::Table(PatchesTable::TABLE);
        /// Keeps it to a circle, an outline or a stroke
        place: Option<PlaceTable> = Form::Table(PlaceTable::TABLE);
    }
}

table! {
    struct PlaceTable("this place", ONE_FIGURE) {
        /// The middle of a circle, as [x, z] in metres
        at: Option<Point> = POINT;
        /// Metres from the middle of a circle or a stroke to its edge
        radius: Option<f32> = Form::Positive(*limits::POSITION.end());
        /// The corners of an area, each as [x, z] in metres
        outline: Option<Vec<Point>> = Form::List(&POINT, 3..=MOST_POINTS);
        /// The line of a stroke, each point as [x, z] in metres
        points: Option<Vec<Point>> = Form::List(&POINT, 1..=MOST_POINTS);
    }
}

table! {
    struct PatchesTable("`patches`") {
        /// About how many metres across a patch is
        size: f32 = Form::Number(2.0..=10_000.0);
        /// The share of the ground that they take, from {least} to {most}
        share: f32 = Form::Number(limits::SHARE);
        /// Two tables with the same size and seed have the same patches. Without it, the name decides
        seed: Option<u32> = Form::Whole(0..=i32::MAX);
    }
}

/// The rules of a table, checked against its world.
#[derive(Clone)]
pub(super) struct Rules {
    /// By their names in the world. With none, it is for all.
    pub kits: Vec<String>,
    pub mask: Mask,
}

impl Rules {
    pub(super) fn is_for(&self, kit: &str) -> bool {
        self.kits.is_empty() || self.kits.iter().any(|name| name == kit)
    }
}

impl RulesTable {
    /// The rules of the material or the layer with this name.
    pub(super) fn resolve(&self, name: &str, known: &[KitLooks]) -> Result<Rules, Problem> {
        let mut kits = Vec::new();
        for written in self.kits.iter().flatten() {
            let names = known.iter().map(|kit| &*kit.name);
            kits.extend(find(Some(written), "this world has no kit", "kits", names)?.map(String::from));
        }
        let mut ranges = Vec::new();
        for (key, quantity, written) in [
            ("altitude", Quantity::Altitude, &self.altitude),
            ("slope", Quantity::Slope, &self.slope),
            ("water_distance", Quantity::WaterDistance, &self.water_distance),
            ("coast_distance", Quantity::CoastDistance, &self.coast_distance),
            ("temperature", Quantity::Temperature, &self.temperature),
            ("moisture", Quantity::Moisture, &self.moisture),
        ] {
            if let Some(pair) = written.as_ref().filter(|pair| pair.get_ref().start() == pair.get_ref().end()) {
                let problem = Problem::at(pair.span(), format!("`{key}` starts where it ends, and so holds no ground"));
                return Err(problem.help("write [low, high], with room between the two"));
            }
            ranges.extend(ordered(key, written)?.map(|range| (quantity, range)));
        }
        let patches = self.patches.as_ref().map(|&PatchesTable { size, share, seed }| {
            Patches::new(size, share, seed.map_or(Seed::new(0).named(name), |seed| Seed::new(0).nth(seed.into())))
        });
        let place = self.place.as_ref().map(|it| figure(it.at, it.radius, &it.outline, &it.points));
        Ok(Rules { kits, mask: Mask { ranges, patches, place } })
    }
}

/// The range of a key, unless its ends are the wrong way round.
pub(super) fn ordered(key: &str, written: &Range) -> Result<Option<RangeInclusive<f32>>, Problem> {
    let Some(written) = written else { return Ok(None) };
    match (*written.get_ref().start(), *written.get_ref().end()) {
        (low, high) if low <= high => Ok(Some(low..=high)),
        (high, low) => {
            Err(Problem::at(written.span(), format!("`{key}` is [{high}, {low}], and must have the lower first"))
                .help(format!("write `{key} = [{low}, {high}]`")))
        }
    }
}
