//! Farmland.

use seamkit_contract::prelude::*;

use crate::country::{self, Country};
use crate::materials;

/// Metres from one furrow to the next: wide enough to show at a pitch of 2 m.
const FURROW: f32 = 5.0;
/// The width of the bank round a yard, in metres.
const YARD_BANK: f32 = 4.0;
/// Metres from the middle of a hedge's bank to its foot.
const HEDGE: f32 = 2.6;
/// The values of the feature `growth` in a pasture that is full of flowers, and in one that has gone back to trees.
const MEADOW: f32 = -0.5;
const COPSE: f32 = -1.0;

/// A patchwork of fields with hedge banks and ditches, and level yards on the 1 m grid.
#[derive(Clone, Copy, Debug, Default)]
pub struct Farm;

impl Kit for Farm {
    fn describe(&self) -> Description {
        let description =
            Description::new("farm", "A patchwork of fields, with hedge banks, ditches and level yards on a 1 m grid")
                .land(3.0..=110.0)
                .climate(0.2..=0.75)
                .climb(3.0)
                .biome(
                    Biome::new()
                        .elevation(0.0..=16_000.0)
                        .temperature(8.0..=26.0)
                        .moisture(0.38..=0.72)
                        .slope(0.0..=0.1)
                        .wetness(0.0..=0.8),
                )
                .landform(Landform::Plain)
                .transition(40.0)
                .reach(11.0, 11.0)
                .knob(Knob::number("field_size", 30.0..=100.0, 42.0, "Usual width of a field").unit("m"))
                .knob(Knob::number("crookedness", 0.0..=1.0, 0.6, "From surveyed rectangles to old, crooked fields"))
                .knob(
                    Knob::number("bearing", 0.0..=90.0, 24.0, "How far the fields are turned from the axes").unit("°"),
                )
                .knob(Knob::number("hill_height", 0.0..=6.0, 3.0, "Height of the swells under the fields").unit("m"))
                .knob(Knob::number("hedges", 0.0..=1.0, 0.85, "The share of the borders that have a hedge"))
                .knob(Knob::number("bank_height", 0.0..=2.0, 1.0, "Height of the banks under the hedges").unit("m"))
                .knob(Knob::number("ditches", 0.0..=1.0, 0.3, "The share of the fields that have a ditch round them"))
                .knob(Knob::number("ditch_depth", 0.3..=2.0, 0.8, "Depth of the ditches").unit("m"))
                .knob(Knob::number("arable", 0.0..=1.0, 0.66, "The share of the fields that are tilled"))
                .knob(Knob::number("furrow_depth", 0.0..=0.5, 0.2, "Depth of the furrows").unit("m"))
                .knob(Knob::number("yards", 0.0..=1.0, 0.5, "How many of the pastures have a level yard"))
                .knob(Knob::number("ripeness", 0.0..=1.0, 0.75, "From spring green to harvest gold").cosmetic())
                .knob(Knob::number("trees", 0.0..=1.0, 0.5, "Trees in the hedges and the copses").cosmetic())
                .knob(Knob::number("flowers", 0.0..=1.0, 0.35, "Flowers in the pastures").cosmetic());
        materials::declared(
            description,
            &[
                materials::steppe,
                materials::scree,
                materials::meadow,
                materials::woodland,
                materials::ploughland,
                materials::greens,
                materials::wheat,
            ],
        )
    }

    fn features(&self, knobs: &Knobs) -> Vec<Feature> {
        let [roll, hedges, bank_height] = knobs.numbers(["hill_height", "hedges", "bank_height"]);
        let [ditches, ditch_depth, furrows] = knobs.numbers(["ditches", "ditch_depth", "furrow_depth"]);
        let land = Land::of(knobs);
        vec![
            Feature::new("swells", move |patch| {
                patch.noise(SWELLS).zip(patch.relief(), |swell, relief| roll * swell - 0.6 * relief)
            })
            .fade(20.0),
            Feature::new("yard", move |patch| land.yards(patch).cover).mask(),
            // What grows wild: up to 1 on a hedge, and down to `MEADOW` or `COPSE` inside some of the pastures.
            Feature::new("growth", move |patch| {
                cleared(patch, &|| {
                    // Some districts have lost their hedges, and everywhere there are gateways.
                    let kept = patch.noise(Noise::new(130.0).octaves(2)).cover(hedges, 0.15);
                    let kept = kept.times(|| patch.noise(Noise::new(11.0)).ramp(0.72, 0.55));
                    let fields = patch.plots(land.plots);
                    let growth = fields.border.zip3(&fields.value, &kept, |border, value, kept| {
                        if border < HEDGE { kept * ramp(border, HEDGE, 0.2) } else { land.pasture(value) }
                    });
                    growth * patch.feature("yard").ramp(0.3, 0.0)
                })
            })
            .corridor(4.0)
            .mask(),
            Feature::new("banks", move |patch| {
                patch.feature("growth").map(|hedge| bank_height * math::max(hedge, 0.0))
            })
            .corridor(1.0),
            Feature::new("tillage", move |patch| {
                cleared(patch, &|| {
                    let fields = patch.plots(land.plots);
                    let worked = fields.value.zip3(&fields.border, &land.rows(&fields), |value, border, row| {
                        let ditch = f32::from(pick(value, 53.0) < ditches) * ramp((border - 3.6).abs(), 2.0, 0.2);
                        0.5 * furrows * row * land.tilled(value, border) - ditch * ditch_depth
                    });
                    worked * patch.feature("yard").ramp(0.3, 0.0)
                })
            })
            .corridor(4.0),
        ]
    }

    fn shape(&self, knobs: &Knobs) -> Option<Shape> {
        let land = Land::of(knobs);
        let shape = Shape::new(move |patch, height| {
            let yard = patch.feature("yard");
            if yard.is_zero() { height.clone() } else { land.yards(patch).level + (1.0 - yard) * height }
        });
        Some(shape.corridor(1.0).within_reach())
    }

    fn paint(&self, knobs: &Knobs, ground: &Ground) -> Paint {
        let ripe = |young, old| rgb(young).mix(rgb(old), knobs.number("ripeness"));
        let (land, patches) = (Land::of(knobs), ground.noise(Noise::new(30.0).octaves(3).gain(0.6)));
        let fields = ground.plots(land.plots);
        let (value, border) = (&fields.value, &fields.border);
        // Nothing is sown by the water or on steep ground.
        let fit = || {
            ground.water_distance().zip3(&ground.altitude(), ground.slope(), |water, altitude, slope| {
                ramp(water, 5.0, 7.0) * ramp(altitude, 1.8, 2.6) * ramp(slope, 0.9, 0.55)
            })
        };
        let (country, fit) = (Country::of(ground), cleared(ground, &fit));
        let tilled = value.zip3(border, &fit, |value, border, fit| land.tilled(value, border) * fit);
        let shade =
            value.zip3(border, &fit, |value, border, fit| (pick(value, 211.0) - 0.5) * ramp(border, 1.5, 3.0) * fit);
        let crop = |from: f32| value.zip(&tilled, |value, tilled| f32::from(pick(value, 17.0) >= from) * tilled);
        let troughs = land.rows(&fields).zip3(value, &tilled, |row, value, tilled| {
            ramp(row, 0.6, -0.8) * tilled * if pick(value, 17.0) < 0.4 { 0.42 } else { 0.15 }
        });
        let dust = tilled.zip3(&shade, &patches, |tilled, shade, patch| tilled * (0.5 * shade + 0.12 * patch));
        let paint = match &country {
            Some(country) => {
                country::wood_floor(country.meadows(country.turf(0.04), knobs.number("flowers")), woods(ground) * 0.85)
                    .tint(rgb(0x96a45a), &shade * 1.2)
                    .tint(rgb(0x4c743c), shade * -1.2)
                    .over("ploughland", rgb(0x866c4c), tilled.clone())
                    .over("greens", ripe(0x6c9848, 0x5e8440), crop(0.18))
                    .swap("wheat", crop(0.45))
                    .tint(ripe(0x88a854, 0xbea85e), crop(0.45))
                    .tint(ripe(0x9cb46c, 0xc8bc88), crop(0.75))
                    .tint(ripe(0xa0b44c, 0xbcb44c), crop(0.95))
                    .tint(rgb(0x58432a), troughs)
                    .tint(rgb(0x8c7c48), dust)
                    // Whole districts are under grass, or ripe together.
                    .tint(rgb(0x6c8c44), tilled.times(|| district(ground, -1.0)))
                    .tint(ripe(0x8ca458, 0xb4a462), tilled.times(|| district(ground, 1.0)))
            }
            None => {
                let region = ground.noise(Noise::new(380.0));
                Paint::new(Surface::Grass, rgb(0x6c9c44))
                    .tint(rgb(0x9cba58), shade.zip(&patches, |shade, patch| 1.5 * shade + 0.35 * patch))
                    .tint(rgb(0x478040), shade * -1.3)
                    .over("ploughland", rgb(0x8d6844), tilled.clone())
                    .over("greens", ripe(0x74b048, 0x5f9a3c), crop(0.22))
                    .swap("wheat", crop(0.4))
                    .tint(ripe(0x94bc58, 0xe6bc54), crop(0.4))
                    .tint(ripe(0xaccb74, 0xe8d698), crop(0.72))
                    .tint(ripe(0xb4cc48, 0xe0cc48), crop(0.92))
                    .tint(rgb(0x58432a), troughs)
                    .tint(rgb(0xa07c3c), dust)
                    .tint(rgb(0xd8c878), &region * 0.35)
                    .tint(rgb(0x3c7c48), region * -0.28)
            }
        };
        let paint = paint
            .tint(rgb(0x3d6a32), ground.feature("growth").ramp(0.1, 0.7) * 0.9)
            .over(Surface::Dirt, rgb(0x465434), ground.feature("tillage").ramp(-0.3, -0.9) * 0.85)
            .over(Surface::Dirt, rgb(0xb8a27a), ground.feature("yard").ramp(0.7, 1.0))
            .banks(ground, rgb(0x7a7048), 2.0)
            .beach(ground);
        country::heights(country.as_ref(), paint).mottled(ground, 0.08)
    }

    fn scatter(&self, knobs: &Knobs) -> Vec<Layer> {
        let [trees, flowers] = knobs.numbers(["trees", "flowers"]);
        let wooded = |ground: &Ground| {
            let kept = ground.feature("growth").zip(&ground.noise(Noise::new(70.0)), |growth, grove| {
                ramp(growth, 0.45, 0.75) * ramp(grove, -0.3, 0.3) + ramp(growth, MEADOW, COPSE)
            });
            if country::has_climate(ground) { kept.max(&woods(ground)) } else { kept }
        };
        vec![
            Layer::new("hedges", Model::Bush, 1500.0, 1.6)
                .slope(0.0..=1.5)
                .scale(1.1..=1.8)
                .tint(rgb(0x35682f), rgb(0x5a8c3a))
                .mask(|it| it.feature("growth").ramp(0.45, 0.75)),
            Layer::new("trees", Model::Broadleaf, 200.0 * trees, 4.4)
                .on(&[Surface::Grass])
                .scale(0.7..=1.35)
                .mask(wooded),
            Layer::new("rushes", Model::Reeds, 400.0, 2.5).mask(|it| it.feature("tillage").ramp(-0.5, -0.9)),
            Layer::new("flowers", Model::Flowers, 400.0 * flowers, 3.0)
                .on(&[Surface::Grass])
                .mask(|it| it.feature("growth").map(|growth| ramp((growth - MEADOW).abs(), 0.3, 0.0))),
        ]
    }
}

/// 1 in the woods between the fields of contract 2: the country's own on the slopes, and coverts that were never cleared.
fn woods(area: &Area) -> Field {
    area.smooth(|it| {
        let coverts = it.noise(COVERTS).ramp(0.46, 0.52).times(|| country::below_tree_line(it));
        country::steepness(it).ramp(0.1, 0.18).times(|| country::woods(it, -0.07)).max(&coverts)
    })
}

/// Up to 0.75 in the districts on one `side` (1 or -1) of the usual.
fn district(area: &Area, side: f32) -> Field {
    area.smooth(|it| {
        it.noise(Noise::new(900.0).octaves(2).named("districts")).map(|it| 0.75 * ramp(side * it, -0.1, 0.55))
    })
}

/// `values` on farmland. In contract 2 that leaves out mountain sides and the woods.
fn cleared(area: &Area, values: &dyn Fn() -> Field) -> Field {
    if !country::has_climate(area) {
        return values();
    }
    country::smooth_mask(area, &|it| country::workable(it, 0.24).times(|| woods(it).ramp(0.4, 0.0))).times(values)
}

const SWELLS: Noise = Noise::new(95.0).named("swells");
const COVERTS: Noise = Noise::new(430.0).octaves(3).gain(0.5).named("coverts");

/// How the land is divided. A field whose value is under `arable` is tilled, and the highest values have yards.
#[derive(Clone, Copy)]
struct Land {
    plots: Plots,
    arable: f32,
    yards: f32,
    roll: f32,
}

impl Land {
    fn of(knobs: &Knobs) -> Land {
        let [size, crooked, bearing, arable, yards] =
            knobs.numbers(["field_size", "crookedness", "bearing", "arable", "yards"]);
        let plots =
            Plots::new(size).skew(1.3 * crooked).turn(bearing).warp(0.4 * size * crooked).kinship(0.7).named("fields");
        Land { plots, arable, yards, roll: knobs.number("hill_height") }
    }

    /// 1 on tilled ground, which stops short of the hedge.
    #[inline(always)]
    fn tilled(self, value: f32, border: f32) -> f32 {
        f32::from(value < self.arable) * ramp(border, 1.8, 3.6)
    }

    /// What grows in a field that is not tilled: copses come first, then meadows, then bare grazing.
    #[inline(always)]
    fn pasture(self, value: f32) -> f32 {
        let wild = if value < mix(self.arable, 1.0, 0.15) { COPSE } else { MEADOW };
        if value >= self.arable && value < mix(self.arable, 1.0, 0.7) { wild } else { 0.0 }
    }

    /// 1 on a ridge and -1 in a furrow. Each field is ploughed along one or other of its sides.
    fn rows(self, fields: &PlotFields) -> Field {
        fields.value.zip3(&fields.along, &fields.across, |value, along, across| {
            math::wave(if pick(value, 101.0) < 0.5 { along } else { across } / (FURROW + 2.0 * pick(value, 7.0)))
        })
    }

    fn yards(self, patch: &Patch) -> LotFields {
        let least = mix(1.0, self.arable, 0.8 * self.yards);
        let is_wooded = |plot: &Plot| country::has_climate(patch) && patch.noise_at(COVERTS, plot.centre) > 0.4;
        let pastures = patch.list_plots(self.plots, 1.0).into_iter().filter(|it| it.value > least && !is_wooded(it));
        let yards = pastures.map(|plot| {
            let half =
                [0, 1].map(|n| math::min((plot.room() - YARD_BANK) * (0.45 + 0.25 * plot.random(n)), 13.0).floor());
            let [x, z] = plot.centre.metres().map(f64::round);
            let level = (patch.base_at(plot.centre) + self.roll * patch.noise_at(SWELLS, plot.centre)).round();
            Lot::new(Point::new(x, z).offset(-half[0], -half[1]), half.map(|half| 2.0 * half), level)
        });
        patch.grade(yards, YARD_BANK, 5.0)
    }
}

/// Another random number from 0 up to 1, from the later digits of a field's value.
#[inline(always)]
fn pick(value: f32, digits: f32) -> f32 {
    value * digits - (value * digits).floor()
}
