//! A wild coast.

use seamkit_contract::prelude::*;

use crate::country::{self, Country};
use crate::materials;

/// A coast of sandy coves between cliffed headlands, with sea stacks and sand bars off the shore.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cove;

impl Kit for Cove {
    fn describe(&self) -> Description {
        let description =
            Description::new("cove", "Sandy coves between cliffed headlands, with sea stacks and sand bars")
                .shore(-6.0..=9.0)
                .climb(4.0)
                .biome(Biome::new().elevation(-10.0..=150.0).coast_distance(-120.0..=160.0))
                .landform(Landform::Plateau)
                .transition(100.0)
                .reach(48.0, 6.0)
                .knob(Knob::number("cliffs", 0.0..=1.0, 0.5, "How much of the coast is cliff, and not beach"))
                .knob(Knob::number("cliff_height", 3.0..=20.0, 11.0, "Height of the cliffs and the stacks").unit("m"))
                .knob(Knob::number("cove_size", 50.0..=200.0, 95.0, "Width of a cove or a headland").unit("m"))
                .knob(Knob::number("ruggedness", 0.0..=1.0, 0.55, "How deeply the sea has bitten into the cliffs"))
                .knob(Knob::number("stacks", 0.0..=1.0, 0.4, "How many sea stacks there are"))
                .knob(Knob::number("skerries", 0.0..=1.0, 0.5, "How many low rocks lie in the surf"))
                .knob(Knob::number("sand_bars", 0.0..=1.0, 0.55, "How much of the shallows has sand bars"))
                .knob(Knob::number("dune_height", 0.0..=4.0, 1.8, "Height of the dunes behind the beaches").unit("m"))
                .knob(
                    Knob::choice("rock", &["granite", "chalk", "sandstone"], "What the cliffs are made of").cosmetic(),
                )
                .knob(Knob::number("heather", 0.0..=1.0, 0.3, "How much of the turf is heather and gorse").cosmetic())
                .knob(Knob::number("palms", 0.0..=1.0, 0.0, "How many palms stand behind the beaches").cosmetic());
        materials::declared(description, &[materials::steppe, materials::heath, materials::dune])
    }

    fn features(&self, knobs: &Knobs) -> Vec<Feature> {
        let [cliffs, height, size, ruggedness] = knobs.numbers(["cliffs", "cliff_height", "cove_size", "ruggedness"]);
        let [stacks, skerries, bars, dune_height] = knobs.numbers(["stacks", "skerries", "sand_bars", "dune_height"]);
        vec![
            Feature::new("headland", move |patch| {
                let headlands = patch.noise(Noise::new(size).octaves(2).gain(0.3));
                if country::has_climate(patch) {
                    // Cliffs run on for long stretches, and so do beaches.
                    return (headlands * 0.5 + patch.noise(Noise::new(5.0 * size)) * 0.85).cover(cliffs, 0.5);
                }
                headlands.cover(cliffs, 0.6)
            })
            .fade(28.0)
            .corridor(24.0)
            .mask(),
            Feature::new("cliffs", move |patch| {
                let bites = || patch.noise(Noise::new(24.0).octaves(3).gain(0.5)) * (3.0 + 11.0 * ruggedness);
                // A headland stands out into the sea, and its top sinks back into the land behind.
                let headland = patch.feature("headland");
                if country::has_climate(patch) {
                    return headland.times(|| cut_back(patch, &bites, height));
                }
                let face = (inland(patch) + bites() + headland * 16.0 - 8.0).map(|metres| {
                    0.2 * ramp(metres, -7.0, 2.0) + 0.5 * ramp(metres, -0.5, 3.0) + 0.3 * ramp(metres, 3.0, 7.0)
                });
                face * headland * patch.base_altitude().ramp(22.0, 2.0) * height
            })
            .corridor(1.0),
            Feature::new("stacks", move |patch| {
                let sites =
                    Sites::new(34.0, 9.0..=16.0).chance(0.8 * stacks).ragged(0.35).oval(0.35).altitude(-5.0..=-1.0);
                let stacks = patch.place(country::clustered(patch, sites, 220.0, 0.4), |site| {
                    let top = (height * (0.35 + 0.7 * site.random(0)) + 3.0) * ramp(site.radius, 3.0, 11.0);
                    move |spot| top * (0.3 * ramp(spot.r, 0.85, 0.5) + 0.7 * ramp(spot.r, 0.68, 0.35))
                });
                // They are what is left of a headland, so none stand far out.
                let stacks = stacks.times(|| country::with_climate(patch, |it| near_coast(it, 160.0) * rising(it)));
                if stacks.is_zero() {
                    return stacks;
                }
                // Ledges, and tops that break off at different heights.
                stacks.zip(&patch.noise(Noise::new(5.5).octaves(2)), |stack, crag| {
                    let rough = stack * (0.9 + 0.22 * crag);
                    mix(rough, profile::terrace(rough, 4.5, 0.8), 0.7 * ramp(stack, 1.0, 3.0))
                })
            }),
            Feature::new("skerries", move |patch| {
                let surf = inland(patch).map(|metres| ramp(metres, -34.0, -14.0) * ramp(metres, 8.0, 0.0));
                let field = surf.times(|| patch.feature("headland").ramp(0.05, 0.5)).times(|| near_coast(patch, 60.0));
                if field.is_zero() {
                    return field;
                }
                let rocks =
                    patch.place(Sites::new(6.5, 2.0..=4.0).chance(0.6 * skerries).ragged(0.3).oval(0.4), |site| {
                        let top = site.radius * (0.5 + 0.3 * site.random(0));
                        move |spot| top * profile::lump(spot.r)
                    });
                rocks.zip(&field, |rock, field| math::max(rock - 3.25 * (1.0 - field), 0.0))
            }),
            Feature::new("bars", move |patch| {
                let room = patch.base_altitude().map(|up| math::clamp(0.5 - up, 0.0, 4.0));
                // A bar follows a line of equal depth, and its crest just clears the water.
                let crest = || {
                    patch.relief().zip3(&patch.base_altitude(), &patch.noise(Noise::new(60.0)), |relief, up, drift| {
                        profile::dome((relief - up + drift * 0.7 - 2.4).abs() / 1.1)
                    })
                };
                room.times(crest)
                    .times(|| patch.noise(Noise::new(85.0)).cover(bars, 0.5))
                    .times(|| patch.feature("headland").ramp(0.7, 0.2))
                    .times(|| near_coast(patch, 260.0))
            })
            .fade(16.0),
            Feature::new("dunes", move |patch| {
                let belt = patch.base_altitude().map(|metres| ramp(metres, 0.5, 1.8) * ramp(metres, 7.0, 3.0));
                belt.times(|| patch.noise(Noise::new(14.0).octaves(2).gain(0.3)).map(|it| it * 0.6 + 0.4))
                    .times(|| 1.0 - patch.feature("headland"))
                    * dune_height
            })
            .fade(16.0),
        ]
    }

    fn paint(&self, knobs: &Knobs, ground: &Ground) -> Paint {
        let [light, dark] = stone(knobs);
        let (slope, altitude) = (ground.slope(), ground.altitude());
        let (patches, grain) = (
            ground.noise(country::fine(ground, 30.0, 32.0).octaves(4).gain(0.6)),
            ground.noise(country::fine(ground, 3.0, 4.0)),
        );
        let rock = (slope + &grain * 0.1).ramp(0.65, 1.0).max(&ground.feature("skerries").ramp(0.02, 0.3));
        let heath = (&patches + &grain * 0.25).cover(0.8 * knobs.number("heather"), 0.4) * altitude.ramp(4.0, 7.0);
        let dunes =
            (&altitude + &patches * 2.0 + &grain * 0.6).ramp(3.6, 2.2) * ground.feature("headland").ramp(0.6, 0.2);
        let beds = || altitude.zip(&patches, |metres, patch| 0.25 + 0.25 * math::wave((metres + 1.2 * patch) / 4.6));
        let (paint, heath, dunes, rock) = match Country::of(ground) {
            Some(country) => {
                // Heath, dunes and the kit's own rock keep to the coast.
                let paint = country.rock(country.turf(0.03), country::GRANITE, country.cliffs());
                (
                    paint,
                    heath.times(|| near_coast(ground, 450.0)) * 0.6,
                    dunes.times(|| near_coast(ground, 70.0)),
                    rock.times(|| near_coast(ground, 200.0)),
                )
            }
            None => (
                Paint::new(Surface::Grass, rgb(0x6c9c45)).tint(rgb(0x9cb456), patches.ramp(0.3, -0.5) * 0.8),
                heath,
                dunes,
                rock,
            ),
        };
        let paint = paint
            .swap("heath", heath.ramp(0.1, 0.5))
            .tint(rgb(0x4c7038), heath.ramp(0.0, 0.6) * 0.8)
            .tint(rgb(0xa87c94), heath.times(|| grain.ramp(0.1, -0.5)) * 0.6)
            .tint(rgb(0xd8c040), heath.times(|| grain.ramp(0.3, 0.8)) * 0.6)
            .over("dune", rgb(0xe2d4a4), dunes)
            .banks(ground, rgb(0xa89c74), 2.0)
            .beach(ground)
            .over(Surface::Rock, light, rock.clone())
            .tint(dark, rock.times(beds))
            .tint(rgb(0x3c4436), rock.times(|| altitude.ramp(1.2, 0.1)) * 0.6)
            .mottled(ground, 0.12);
        country::snowed(ground, paint)
    }

    fn scatter(&self, knobs: &Knobs) -> Vec<Layer> {
        let [light, dark] = stone(knobs);
        let (sand, turf) = ([Surface::Sand], [Surface::Grass]);
        vec![
            Layer::new("marram", Model::Grass, 500.0, 1.8)
                .on(&sand)
                .altitude(1.4..=6.0)
                .scale(1.0..=1.8)
                .tint(rgb(0x9caa5c), rgb(0xc4c07c)),
            Layer::new("gorse", Model::Bush, 160.0 * knobs.number("heather"), 3.0)
                .on(&turf)
                .slope(0.0..=0.5)
                .mask(|ground| ground.noise(Noise::new(35.0)).ramp(-0.1, 0.4)),
            Layer::new("thrift", Model::Flowers, 160.0, 2.4).on(&turf).tint(rgb(0xe890b8), rgb(0xf6d8e6)),
            Layer::new("palms", Model::Palm, 90.0 * knobs.number("palms"), 5.0)
                .altitude(1.2..=6.0)
                .slope(0.0..=0.4)
                .mask(|it| country::below_tree_line(it)),
            Layer::new("driftwood", Model::Log, 9.0, 10.0)
                .on(&sand)
                .altitude(0.4..=1.3)
                .scale(0.5..=0.9)
                .tint(rgb(0x9c8e7a), rgb(0xc4b8a4)),
            Layer::new("shells", Model::Shell, 120.0, 2.0).on(&sand).altitude(0.0..=1.0),
            Layer::new("fallen_rock", Model::Boulder, 150.0, 3.0)
                .in_water(0.0..=1.0)
                .scale(0.5..=1.6)
                .tint(light, dark)
                .mask(|ground| {
                    ground.feature("cliffs").map(|cliff| ramp(cliff, 0.05, 0.4) * ramp(cliff, 3.0, 1.5))
                        * ground.altitude().ramp(3.0, 1.5)
                }),
        ]
    }
}

/// The metres that carry the land behind a shore out to a cliff at the sea's edge, in contract 2. The lift shrinks more
/// slowly than that land climbs, so nothing falls away inland.
fn cut_back(area: &Area, bites: &dyn Fn() -> Field, height: f32) -> Field {
    let lift = area.smooth(|it| {
        let altitude = it.base_altitude() - it.relief();
        altitude.zip3(it.coast_distance(), &rising(it), |up, coast, rising| {
            rising * ramp(coast, 240.0, 60.0) * math::clamp(height - 0.6 * up, 0.0, height + 3.0)
        })
    });
    lift.times(|| {
        area.coast_distance().zip(&bites(), |coast, bite| {
            let metres = coast + bite + 4.0;
            0.15 * ramp(metres, -7.0, 2.0) + 0.55 * ramp(metres, -0.5, 3.0) + 0.3 * ramp(metres, 3.0, 6.5)
        })
    })
}

/// 1 by the sea's edge, and 0 from so many `metres` away on either side. In contract 1 it is all ones.
fn near_coast(area: &Area, metres: f32) -> Field {
    country::with_climate(area, |it| it.coast_distance().abs().ramp(metres, 0.35 * metres))
}

/// 1 by a shore that the land climbs from, and 0 by a flat one, which gets no cliff.
fn rising(area: &Area) -> Field {
    area.base_altitude().zip3(area.coast_distance(), &country::steepness(area), |up, coast, slope| {
        ramp((up.abs() + 20.0 * slope) / (coast.abs() + 20.0), 0.01, 0.055)
    })
}

/// Roughly the metres inland from the shore, and negative out to sea, taking the coast to slope by 1 in 11.
fn inland(area: &Area) -> Field {
    area.base_altitude() * 11.0
}

/// The light and the dark beds of the chosen rock.
fn stone(knobs: &Knobs) -> [Colour; 2] {
    match knobs.choice("rock") {
        "chalk" => [0xeeeadc, 0xbdb9aa],
        "sandstone" => [0xcc8e5c, 0x96573a],
        _ => [0xa59d92, 0x686560],
    }
    .map(rgb)
}
