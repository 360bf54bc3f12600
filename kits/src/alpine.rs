//! High mountains.

use seamkit_contract::prelude::*;

use crate::country::{self, Country};
use crate::materials;

/// High mountains: gullied slopes, crags, scree, meadows above the tree line, and snow and ice above those.
#[derive(Clone, Copy, Debug, Default)]
pub struct Alpine;

impl Kit for Alpine {
    fn describe(&self) -> Description {
        let description =
            Description::new("alpine", "Gullied mountain sides with crags, scree, high meadows, snow and ice")
                .contract(Contract::Two)
                .land(300.0..=4000.0)
                .climate(0.0..=0.5)
                .climb(32.0)
                .biome(Biome::new().elevation(0.0..=16_000.0).temperature(-100.0..=TREE_LINE + 2.5))
                .landform(Landform::Range)
                .transition(240.0)
                .reach(28.0, 20.0)
                .knob(Knob::number("gully_depth", 0.0..=8.0, 3.5, "Depth of the gullies down the slopes").unit("m"))
                .knob(
                    Knob::number("gully_spacing", 28.0..=90.0, 52.0, "Distance between the largest gullies").unit("m"),
                )
                .knob(Knob::number("crags", 0.0..=1.0, 0.5, "How much of the ground breaks out in crags"))
                .knob(Knob::number("crag_height", 2.0..=12.0, 6.5, "Height of the tallest crags").unit("m"))
                .knob(Knob::number("scree", 0.0..=1.0, 0.55, "How far fans of scree spread below the gullies"))
                .knob(Knob::number("glaciers", 0.0..=1.0, 0.6, "How much of the high valleys is ice"))
                .knob(Knob::number("roughness", 0.0..=1.0, 0.5, "Hummocks of old moraine in the meadows"))
                .knob(
                    Knob::choice("rock", &["granite", "limestone", "slate"], "What the mountains are made of")
                        .cosmetic(),
                )
                .knob(Knob::number("trees", 0.0..=1.0, 0.8, "How thickly trees stand below the tree line").cosmetic())
                .knob(Knob::number("flowers", 0.0..=1.0, 0.4, "Drifts of flowers in the meadows").cosmetic());
        materials::declared(
            description,
            &[materials::steppe, materials::scree, materials::meadow, materials::woodland, materials::ice],
        )
    }

    fn features(&self, knobs: &Knobs) -> Vec<Feature> {
        let [depth, spacing, crags, crag_height] =
            knobs.numbers(["gully_depth", "gully_spacing", "crags", "crag_height"]);
        let [scree, glaciers, roughness] = knobs.numbers(["scree", "glaciers", "roughness"]);
        vec![
            Feature::new("ice", move |patch| ice(patch, glaciers)).fade(14.0).corridor(8.0).mask(),
            // Scree comes to rest where a gully's slope eases.
            Feature::new("fans", move |patch| {
                patch.smooth(|it| {
                    let rest = country::steepness(it).zip(it.curvature(), |slope, bend| {
                        ramp(slope, 0.2, 0.4) * ramp(slope, 0.95, 0.7) * ramp(bend, 0.004, -0.008)
                    });
                    let fed = it.temperature().ramp(TREE_LINE + 4.0, TREE_LINE);
                    (rest * fed).times(|| it.noise(Noise::new(70.0).octaves(2)).cover(0.7 * scree, 0.5)) * 1.6
                })
            })
            .fade(14.0),
            Feature::new("gullies", move |patch| {
                let cut = patch.gullies(Gullies::new(spacing).octaves(3));
                let left =
                    patch.feature("ice").zip3(patch.feature("fans"), &country::steepness(patch), |ice, fan, slope| {
                        depth * (1.0 - ice) * (1.0 - 0.4 * fan) * (0.4 + 0.8 * ramp(slope, 0.2, 0.9))
                    });
                cut * left
            })
            .fade(18.0),
            Feature::new("crags", move |patch| {
                let exposed = patch.smooth(|it| {
                    country::steepness(it).zip3(
                        it.curvature(),
                        &it.noise(Noise::new(90.0).octaves(2)),
                        |slope, bend, band| {
                            let exposed = 0.9 * slope + math::clamp(10.0 * bend, -0.4, 0.35) + 0.45 * band;
                            ramp(exposed + crags, 1.35, 1.8) * ramp(crags, 0.0, 0.1)
                        },
                    )
                });
                let mass = exposed.zip(patch.feature("ice"), |exposed, ice| exposed * (1.0 - ice));
                mass.times(|| {
                    // Joints break the rock into blocks, which rise to a point and stand at different heights.
                    let blocks = patch.cells_under(Cells::new(12.0).warp(2.5), &mass);
                    blocks.value.zip(&blocks.border, |block, border| {
                        crag_height
                            * (0.15
                                + (0.2 + 0.65 * block)
                                    * (0.7 * ramp(border, -0.6, 2.2) + 0.3 * math::min(0.17 * border, 1.0)))
                    })
                })
            })
            .fade(14.0),
            Feature::new("glacier", |patch| {
                patch.feature("ice").times(|| {
                    // Crevasses open across the flow, and so along the contours.
                    let shift = patch.noise(Noise::new(30.0).octaves(2));
                    patch.base().zip3(&shift, &country::steepness(patch), |base, shift, slope| {
                        let open = ramp(slope, 0.12, 0.3) * ramp(shift, -0.3, 0.2);
                        3.0 - 2.0 * open * ramp(math::wave(base / 4.5 + shift), 0.3, 1.0)
                    })
                })
            })
            .corridor(1.0),
            Feature::new("hummocks", move |patch| {
                let lumps = patch.noise(Noise::new(17.0).octaves(3).gain(0.55));
                lumps.zip(patch.feature("ice"), |lump, ice| 1.5 * roughness * lump * (1.0 - ice))
            })
            .fade(8.0),
        ]
    }

    fn paint(&self, knobs: &Knobs, ground: &Ground) -> Paint {
        let (country, [light, dark]) = (Country::new(ground), stone(knobs));
        let (patches, scree) = (&country.patches, light.mix(rgb(0x85837c), 0.5));
        let blooms = ground
            .smooth(|it| it.temperature().ramp(SNOW_LINE + 1.5, TREE_LINE) * (0.3 * knobs.number("flowers")))
            .times(|| patches.ramp(0.2, 0.7));
        let paint = country.meadows(country.turf(0.06).tint(rgb(0xb4b258), blooms), knobs.number("flowers"));
        let paint =
            country::wood_floor(paint, country::woods(ground, WOODED) * (0.9 * ramp(knobs.number("trees"), 0.0, 0.8)));
        let fans = ground.feature("fans").zip(patches, |fan, patch| ramp(fan + 0.4 * patch, 0.7, 1.3));
        let paint = country.scree(paint, scree, knobs.number("scree")).over("scree", light, fans);
        let rock = country.cliffs().zip(ground.feature("crags"), |cliff, crag| math::max(cliff, ramp(crag, 0.7, 1.3)));
        let clefts = rock.zip3(ground.feature("gullies"), ground.slope(), |rock, cut, slope| {
            rock * (0.35 * ramp(cut, 0.3, -2.5) + 0.4 * ramp(slope, 1.2, 3.2))
        });
        let paint = country.rock(paint.banks(ground, scree, 2.5).beach(ground), [light, dark], rock).tint(dark, clefts);
        // The feature is 0 outside the block, and the ice should carry on into the blend.
        let ice = ice(ground, knobs.number("glaciers"));
        let paint = country::snowed(ground, paint.mottled(ground, 0.16));
        if ice.is_zero() {
            return paint;
        }
        let crevasses = ground
            .feature("glacier")
            .zip3(ground.feature("ice"), &ice, |top, own, ice| ice * ramp(3.0 * own - top, 0.3, 1.8));
        let bare = ice.zip3(&country::warmth(ground), patches, |ice, warmth, patch| {
            ramp(ice, 0.2, 0.7) * (0.3 + 0.7 * ramp(warmth + patch, SNOW_LINE - 4.0, SNOW_LINE))
        });
        paint.over("ice", rgb(0xd2e2ea), bare).tint(rgb(0x6f9cb6), crevasses)
    }

    fn scatter(&self, knobs: &Knobs) -> Vec<Layer> {
        let ([trees, flowers], [light, dark]) = (knobs.numbers(["trees", "flowers"]), stone(knobs));
        let soil = [Surface::Grass, Surface::Dirt];
        let meadow =
            |ground: &Ground| ground.smooth(|it| country::below_snow_line(it) * (1.0 - country::woods(it, WOODED)));
        vec![
            Layer::new("conifers", Model::Conifer, 280.0 * trees, 3.7)
                .on(&soil)
                .slope(0.0..=1.1)
                .scale(0.6..=1.25)
                .mask(|it| country::woods(it, WOODED)),
            // The last, stunted trees creep on above the others.
            Layer::new("dwarf_pines", Model::Bush, 160.0 * trees, 3.0)
                .on(&soil)
                .tint(rgb(0x2c5230), rgb(0x4c6c38))
                .mask(|it| {
                    it.smooth(|it| {
                        let belt = country::warmth(it).map(|warmth| ramp((warmth - TREE_LINE + 0.3).abs(), 1.5, 0.3));
                        belt.times(|| it.noise(Noise::new(30.0)).ramp(-0.3, 0.4))
                    })
                }),
            Layer::new("boulders", Model::Boulder, 200.0, 3.5)
                .on(&[Surface::Grass, Surface::Dirt, Surface::Gravel])
                .slope(0.0..=0.95)
                .scale(0.4..=2.2)
                .tint(light, dark)
                .mask(|it| it.feature("fans").map(|fan| 0.2 + 0.8 * ramp(fan, 0.2, 1.0))),
            Layer::new("grass", Model::Grass, 220.0, 2.6).on(&soil).tint(rgb(0x74904a), rgb(0xaaa662)).mask(meadow),
            Layer::new("flowers", Model::Flowers, 400.0 * flowers, 3.0)
                .on(&[Surface::Grass])
                .tint(rgb(0x6a78dc), rgb(0xf4e87c))
                .mask(move |it| meadow(it).times(|| it.noise(Noise::new(28.0)).ramp(0.0, 0.4))),
        ]
    }
}

/// Mountains catch rain, so their woods stand on ground that is this much drier than the plains' would need.
const WOODED: f32 = 0.12;

/// 1 on a glacier. Ice gathers in the cold valleys, and runs down them below the snow.
fn ice(area: &Area, glaciers: f32) -> Field {
    let thickness = area.smooth(|it| {
        let snout = SNOW_LINE - 1.5 + 3.0 * glaciers;
        let cold = it.temperature().ramp(snout, snout - 3.0);
        cold.times(|| {
            it.flow().zip3(&country::steepness(it), &cold, |flow, slope, cold| {
                ramp(flow + 0.3 * cold - 0.5 * slope + 0.6 * glaciers, 0.8, 1.0) * ramp(glaciers, 0.0, 0.1)
            })
        })
    });
    thickness.ramp(0.1, 0.5)
}

/// The light and the dark beds of the chosen rock.
fn stone(knobs: &Knobs) -> [Colour; 2] {
    match knobs.choice("rock") {
        "limestone" => [rgb(0xbab3a4), rgb(0x847e74)],
        "slate" => [rgb(0x70747a), rgb(0x44464e)],
        _ => country::GRANITE,
    }
}
