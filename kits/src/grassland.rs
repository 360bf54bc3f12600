//! Open plains.

use seamkit_contract::prelude::*;

use crate::country::{self, Country, GRANITE};
use crate::materials;

/// Open plains that are steppe, prairie or savanna as the climate has it, with woods along the valleys.
#[derive(Clone, Copy, Debug, Default)]
pub struct Grassland;

impl Kit for Grassland {
    fn describe(&self) -> Description {
        let description = Description::new(
            "grassland",
            "Steppe, prairie or savanna by the climate, with draws, kopjes and valley woods",
        )
        .contract(Contract::Two)
        .land(3.0..=900.0)
        .climate(0.3..=0.85)
        .climb(2.5)
        .biome(
            Biome::new()
                .elevation(0.0..=16_000.0)
                .temperature(TREE_LINE..=100.0)
                .moisture(0.2..=0.55)
                .slope(0.0..=0.4)
                .wetness(0.0..=0.85),
        )
        .landform(Landform::Plain)
        .transition(300.0)
        .reach(26.0, 14.0)
        .knob(Knob::number("swell_height", 0.0..=6.0, 3.4, "Height of the long swells").unit("m"))
        .knob(Knob::number("swell_size", 50.0..=200.0, 72.0, "Width of a swell").unit("m"))
        .knob(Knob::number("draw_depth", 0.0..=4.0, 2.0, "Depth of the draws down the slopes").unit("m"))
        .knob(Knob::number("kopjes", 0.0..=1.0, 0.5, "How many heaps of bare rock there are"))
        .knob(Knob::number("kopje_height", 3.0..=12.0, 7.0, "Height of the tallest heaps").unit("m"))
        .knob(Knob::number("roughness", 0.0..=1.0, 0.4, "Tussocks and low mounds"))
        .knob(Knob::number("dryness", 0.0..=1.0, 0.5, "From the rains to the end of the dry season").cosmetic())
        .knob(Knob::number("trees", 0.0..=1.0, 0.5, "Lone trees, and woods in the valleys").cosmetic())
        .knob(Knob::number("flowers", 0.0..=1.0, 0.35, "Drifts of flowers in the damper grass").cosmetic());
        materials::declared(description, &[materials::steppe, materials::scree, materials::meadow, materials::woodland])
    }

    fn features(&self, knobs: &Knobs) -> Vec<Feature> {
        let [height, size, depth, roughness] = knobs.numbers(["swell_height", "swell_size", "draw_depth", "roughness"]);
        let [kopjes, kopje_height] = knobs.numbers(["kopjes", "kopje_height"]);
        vec![
            Feature::new("swells", move |patch| {
                // A flood plain stays flat.
                patch.smooth(|it| {
                    let swells = it.noise(Noise::new(size).octaves(3).gain(0.45));
                    swells.zip(it.flow(), |swell, flow| height * swell * (1.0 - 0.7 * ramp(flow, 0.6, 1.0)))
                })
            })
            .fade(22.0),
            Feature::new("draws", move |patch| {
                // Some slopes are cut up, and most are smooth.
                let soft = patch.smooth(|it| it.noise(Noise::new(420.0).octaves(2)).ramp(-0.15, 0.55) * depth);
                soft.times(|| patch.gullies(Gullies::new(60.0).octaves(2)))
            })
            .fade(18.0),
            Feature::new("kopjes", move |patch| {
                let sites = Sites::new(85.0, 9.0..=34.0).chance(kopjes).ragged(0.5).oval(0.55).clustered(520.0, 0.3);
                let heaps = patch.place(sites.dry(), |site| {
                    let top = kopje_height * (0.5 + 0.5 * site.random(0)) * ramp(site.radius, -4.0, 24.0);
                    move |spot| top * profile::dome(spot.r)
                });
                heaps.times(|| {
                    let blocks = patch.cells_under(Cells::new(6.5), &heaps);
                    blocks
                        .value
                        .zip(&blocks.border, |block, border| 0.6 + (0.15 + 0.4 * block) * ramp(border, 0.0, 1.8))
                })
            })
            .corridor(4.0),
            Feature::new("tussocks", move |patch| patch.noise(Noise::new(11.0).octaves(2)) * (0.5 * roughness)),
        ]
    }

    fn paint(&self, knobs: &Knobs, ground: &Ground) -> Paint {
        let [dryness, trees, flowers] = knobs.numbers(["dryness", "trees", "flowers"]);
        let country = Country::new(ground);
        let patches = &country.patches;
        // The crests dry out first, and the hollows stay green.
        let lie = ground
            .feature("swells")
            .zip3(ground.feature("draws"), patches, |swell, draw, patch| 0.22 * swell + 0.4 * draw + 0.4 * patch);
        let blooms =
            ground.smooth(|it| country::damp(it).ramp(0.3, 0.5) * (0.5 * flowers)).times(|| patches.ramp(-0.3, -0.8));
        let paint = country
            .turf(0.24 * (0.5 - dryness))
            .tint(rgb(0xb6ac70), lie.map(|lie| 0.55 * ramp(lie, -0.1, 0.8)))
            .tint(rgb(0x5c7a3e), lie.map(|lie| 0.65 * ramp(lie, 0.1, -0.8)))
            .swap("meadow", blooms.ramp(0.02, 0.1))
            .tint(rgb(0xc4b850), blooms);
        let paint = country::wood_floor(paint, country::woods(ground, wooded(trees)) * (0.85 * ramp(trees, 0.0, 0.4)))
            .banks(ground, rgb(0x86784e), 2.2)
            .beach(ground);
        let rock = country.cliffs().zip(ground.feature("kopjes"), |cliff, heap| math::max(cliff, ramp(heap, 0.7, 1.5)));
        let paint = country.rock(country.scree(paint, rgb(0x8f8a7e), 0.5), GRANITE, rock);
        country::snowed(ground, paint.mottled(ground, 0.11))
    }

    fn scatter(&self, knobs: &Knobs) -> Vec<Layer> {
        let [dryness, trees, flowers] = knobs.numbers(["dryness", "trees", "flowers"]);
        let (soil, straw) = ([Surface::Grass, Surface::Dirt], |lush, dry| rgb(lush).mix(rgb(dry), dryness));
        vec![
            Layer::new("trees", Model::Broadleaf, 165.0 * ramp(trees, 0.0, 0.6), 4.8)
                .on(&soil)
                .tint(rgb(0x46742f), rgb(0x7c963e))
                .mask(move |it| {
                    it.smooth(|it| {
                        // A savanna is dotted with trees, and a steppe has few.
                        let lone = it.temperature().zip(&it.noise(Noise::new(140.0)), |temperature, grove| {
                            trees * (0.05 + 0.12 * ramp(temperature, 17.0, 24.0)) * ramp(grove, -0.2, 0.7)
                        });
                        country::woods(it, wooded(trees)).max(&(lone * country::below_tree_line(it)))
                    })
                }),
            Layer::new("scrub", Model::Bush, 200.0, 3.6)
                .on(&soil)
                .scale(0.5..=1.4)
                .tint(rgb(0x5c7440), rgb(0x94965c))
                .mask(|it| {
                    let thickets =
                        it.noise(Noise::new(55.0)).zip(it.feature("draws"), |it, draw| ramp(it - draw, 0.1, 0.8));
                    thickets * country::below_snow_line(it)
                }),
            Layer::new("grass", Model::Grass, 420.0, 2.4)
                .on(&[Surface::Grass])
                .scale(0.9..=1.8)
                .tint(straw(0x6c9440, 0xaa9c58), straw(0x9cb058, 0xd0c07c)),
            Layer::new("flowers", Model::Flowers, 320.0 * flowers, 3.2)
                .on(&[Surface::Grass])
                .tint(rgb(0xf2d040), rgb(0xc878c8))
                .mask(|it| it.smooth(|it| it.noise(Noise::new(38.0)).ramp(0.1, 0.5) * it.moisture().ramp(0.2, 0.45))),
            Layer::new("boulders", Model::Boulder, 150.0, 4.0)
                .scale(0.4..=1.7)
                .mask(|it| it.feature("kopjes").map(|heap| ramp(heap, 0.0, 0.3) * ramp(heap, 3.0, 1.0))),
        ]
    }
}

/// What is added to the moisture that the woods go by.
fn wooded(trees: f32) -> f32 {
    0.2 * trees - 0.15
}
