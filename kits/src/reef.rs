//! A coral reef.

use seamkit_contract::prelude::*;

use crate::country;
use crate::materials;

/// The height of one step of a reef wall, in metres.
const STEP: f32 = 2.0;

/// A coral reef: shelves behind stepped walls, coral heads, fissures, rock outcrops and sandy gullies.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reef;

impl Kit for Reef {
    fn describe(&self) -> Description {
        let description =
            Description::new("reef", "Coral shelves behind stepped walls, with fissures, rocks and sandy gullies")
                .sea(-16.0..=-4.0)
                .biome(Biome::new().elevation(-22.0..=-2.0).temperature(18.0..=100.0))
                .transition(120.0)
                .reach(26.0, 16.0)
                .knob(Knob::number("shelves", 0.0..=1.0, 0.5, "How much of the sea floor is reef shelf"))
                .knob(Knob::whole("wall_steps", 0..=4, 2, "Height of the shelves' walls, in steps of 2 m"))
                .knob(Knob::number("coral", 0.0..=1.0, 0.6, "How thickly coral heads grow"))
                .knob(Knob::number("coral_radius", 1.5..=4.5, 3.0, "Radius of the largest coral heads").unit("m"))
                .knob(Knob::number("fissure_depth", 0.0..=4.0, 1.6, "Depth of the cracks in the shelves").unit("m"))
                .knob(Knob::number("fissure_spacing", 12.0..=48.0, 24.0, "Distance between the cracks").unit("m"))
                .knob(Knob::number("outcrops", 0.0..=1.0, 0.4, "How many rock outcrops there are"))
                .knob(Knob::number("outcrop_height", 1.5..=8.0, 4.5, "Height of the tallest outcrops").unit("m"))
                .knob(Knob::number("gully_depth", 0.0..=3.0, 1.2, "Depth of the sandy gullies").unit("m"))
                .knob(Knob::number("gully_width", 3.0..=16.0, 8.0, "Width of the sandy gullies").unit("m"))
                .knob(Knob::choice("palette", &["tropical", "ember", "lagoon"], "The colours of the coral").cosmetic())
                .knob(Knob::number("bleaching", 0.0..=1.0, 0.0, "How much of the coral is bleached white").cosmetic())
                .knob(Knob::number("seagrass", 0.0..=1.0, 0.3, "How much of the sand is seagrass meadow").cosmetic());
        materials::declared(
            description,
            &[materials::steppe, materials::scree, materials::ripples, materials::seagrass, materials::basalt],
        )
    }

    fn features(&self, knobs: &Knobs) -> Vec<Feature> {
        let [shelves, steps, coral, coral_radius] = knobs.numbers(["shelves", "wall_steps", "coral", "coral_radius"]);
        let [fissure_depth, spacing] = knobs.numbers(["fissure_depth", "fissure_spacing"]);
        let [outcrops, outcrop_height] = knobs.numbers(["outcrops", "outcrop_height"]);
        let [gully_depth, gully_width] = knobs.numbers(["gully_depth", "gully_width"]);
        vec![
            Feature::new("channels", move |patch| channel_distance(patch).ramp(0.9 * gully_width, 0.15 * gully_width))
                .corridor(16.0)
                .mask(),
            Feature::new("shelf", move |patch| {
                let noise = patch.noise(Noise::new(56.0).octaves(4).gain(0.42).warp(10.0));
                // Lowering the noise towards the outline shrinks the shelves from it, where a fade would slice them.
                let held_back = patch.outline_distance().zip(&channel_distance(patch), |inset, channel| {
                    ramp(inset, 36.0, -10.0) * 1.5 + ramp(channel, 2.2 * gully_width, -gully_width)
                });
                // Reefs come in tracts with open sand between, and give out where too little light gets down.
                let tracts = patch
                    .noise(Noise::new(330.0))
                    .zip(&patch.base_altitude(), |tract, up| tract * 0.45 - ramp(up, -9.0, -21.0) * 1.3);
                let wanted = noise.zip3(&tracts, &held_back, |noise, tract, held| noise * 0.85 + tract - held + 0.22);
                wanted.cover(0.9 * shelves, 0.8).times(|| warm(patch))
            })
            .fade(8.0)
            .corridor(16.0)
            .mask(),
            Feature::new("walls", move |patch| patch.feature("shelf") * (STEP * steps)),
            Feature::new("gullies", move |patch| patch.feature("channels") * -gully_depth).fade(10.0),
            Feature::new("fissures", move |patch| {
                let shelf = patch.feature("shelf").ramp(0.2, 0.7);
                let cracks = patch.cells_under(Cells::new(spacing).warp(0.2 * spacing), &shelf).border;
                cracks.zip(&shelf, |border, shelf| ramp(border, 1.4, 0.0) * shelf * -fissure_depth)
            })
            .corridor(16.0)
            .mask(),
            Feature::new("outcrops", move |patch| {
                let crags = || patch.noise(Noise::new(7.0).octaves(2).ridged()) * 0.35 + 0.65;
                let sites = Sites::new(50.0, 7.0..=15.0).chance(outcrops).ragged(0.45).oval(0.5);
                let rocks = patch.place(sites, |site| {
                    let height = outcrop_height * (0.6 + 0.4 * site.random(0));
                    move |spot| height * ramp(spot.r, 1.0, 0.3)
                });
                rocks.times(crags)
            })
            .corridor(16.0)
            .mask(),
            Feature::new("coral", move |patch| {
                let strays = patch.noise(Noise::new(16.0)).zip3(
                    patch.feature("channels"),
                    &patch.base_altitude(),
                    |stray, channel, up| ramp(stray, 0.3, 0.7) * (1.0 - channel) * ramp(up, -18.0, -9.0),
                );
                let strays = strays.times(|| warm(patch));
                let footing =
                    patch.feature("shelf").zip3(&strays, patch.feature("fissures"), |shelf, stray, fissure| {
                        math::max(ramp(shelf, 0.05, 0.5), stray) + fissure * 0.8
                    });
                if footing.is_zero() {
                    return footing;
                }
                let heads =
                    Sites::new(1.1 * coral_radius, 0.45 * coral_radius..=coral_radius).chance(coral).ragged(0.25);
                let heads = patch.place(heads, |site| {
                    let height = site.radius * (0.35 + 0.3 * site.random(0));
                    move |spot| height * profile::lump(spot.r)
                });
                heads.zip(&footing, |head, footing| math::max(head - (1.0 - footing) * 0.65 * coral_radius, 0.0))
            })
            .corridor(16.0)
            .mask(),
        ]
    }

    /// Cuts the shelves into steps, and only then lays the small features on them, so that those keep their shapes.
    fn shape(&self, knobs: &Knobs) -> Option<Shape> {
        let stepped = knobs.number("wall_steps") > 0.0;
        Some(Shape::new(move |patch, height| {
            let steps = height.map(|metres| profile::terrace(metres, STEP, 0.5));
            let floor =
                if stepped { height.mix(&steps, &patch.feature("shelf").ramp(0.0, 0.25)) } else { height.clone() };
            floor + patch.feature("fissures") + patch.feature("outcrops").max(patch.feature("coral"))
        }))
    }

    fn paint(&self, knobs: &Knobs, ground: &Ground) -> Paint {
        let [first, second, third, fourth] = palette(knobs);
        let (altitude, shelf) = (ground.altitude(), ground.feature("shelf").ramp(0.1, 0.35));
        let (patches, grain) = (
            ground.noise(country::fine(ground, 30.0, 32.0).octaves(4).gain(0.6)),
            ground.noise(country::fine(ground, 3.0, 4.0)),
        );
        let hue = ground.noise(Noise::new(21.0).octaves(2));
        let heads = ground.feature("coral").ramp(0.02, 0.35);
        // A thin crust of the same colonies spreads over the rock between the heads.
        let coral = heads.max(&(shelf.times(|| (&grain - &patches).ramp(-0.5, 0.6)) * (0.7 * knobs.number("coral"))));
        let meadow = (&patches + &grain * 0.3).cover(0.7 * knobs.number("seagrass"), 0.45)
            * altitude.map(|metres| ramp(metres, -0.8, -2.5) * ramp(metres, -17.0, -10.0))
            * (1.0 - ground.feature("channels"));
        let bleached = (&patches - &hue * 0.5).cover(knobs.number("bleaching"), 0.2);
        let floor = if country::has_climate(ground) {
            country::sea_floor(ground)
        } else {
            Paint::new("ripples", rgb(0xd9cb9c))
                .over(Surface::Grass, rgb(0x7fa04c), altitude.ramp(0.0, 1.0))
                .over(Surface::Rock, rgb(0x8a8578), ground.slope().ramp(0.4, 0.7))
                .beach(ground)
        };
        floor
            .over("seagrass", rgb(0x4f7a45), meadow * 0.8)
            .over("basalt", rgb(0xb0916c), shelf.clone())
            .tint(rgb(0x86924e), shelf.times(|| (&patches + &grain * 0.5).ramp(-0.1, 0.6)) * 0.7)
            .tint(rgb(0x6e5060), shelf * ground.slope().ramp(0.4, 1.3) * 0.8)
            .over("ripples", rgb(0xf4ead0), ground.feature("channels").ramp(0.4, 1.0) * altitude.ramp(0.0, -2.0) * 0.7)
            .over(Surface::Coral, first, coral.clone())
            .tint(second, &coral * hue.ramp(0.05, 0.3))
            .tint(third, &coral * hue.ramp(-0.15, -0.4))
            .tint(fourth, heads.times(|| ground.noise(Noise::new(8.0)).ramp(0.45, 0.6)))
            .tint(rgb(0xffe9d8), ground.feature("coral").ramp(0.4, 2.2) * 0.3)
            .tint(rgb(0xf2efe6), coral * bleached * 0.92)
            .over(Surface::Rock, rgb(0x77757a), ground.feature("outcrops").ramp(0.6, 1.4))
            .tint(rgb(0x25263a), ground.feature("fissures").ramp(-0.2, -1.6) * 0.85)
            .mottled(ground, 0.12)
    }

    fn scatter(&self, knobs: &Knobs) -> Vec<Layer> {
        let [first, second, third, fourth] =
            palette(knobs).map(|it| it.mix(rgb(0xf2efe6), 0.9 * knobs.number("bleaching")));
        let (coral, reef) = (knobs.number("coral"), [Surface::Coral, Surface::Rock]);
        vec![
            Layer::new("branch_coral", Model::BranchCoral, 420.0 * coral, 2.6)
                .on(&reef)
                .in_water(1.8..=40.0)
                .tint(third, fourth),
            Layer::new("sea_fans", Model::FanCoral, 220.0 * coral, 3.2)
                .on(&reef)
                .in_water(2.0..=40.0)
                .tint(first, second),
            Layer::new("seagrass", Model::Reeds, 700.0, 1.8)
                .on(&[Surface::Grass])
                .in_water(1.5..=30.0)
                .scale(0.5..=1.0)
                .tint(rgb(0x2f7a48), rgb(0x5c9a4a)),
            Layer::new("shells", Model::Shell, 50.0, 3.0).on(&[Surface::Sand]).in_water(0.0..=12.0),
        ]
    }
}

/// 1 where the sea is warm enough for coral. It allows for a reef that was drawn into a temperate world.
fn warm(area: &Area) -> Field {
    country::with_climate(area, |it| it.temperature().ramp(4.0, 10.0))
}

/// Roughly the metres to the middle of the nearest gully: they follow the zero line of a noise.
fn channel_distance(area: &Area) -> Field {
    area.noise(Noise::new(90.0).octaves(3).gain(0.35).warp(20.0).named("gullies")).map(|it| it.abs() * 62.0)
}

fn palette(knobs: &Knobs) -> [Colour; 4] {
    match knobs.choice("palette") {
        "ember" => [0xe8552f, 0xf29a32, 0xb8324a, 0xf5d060],
        "lagoon" => [0x38b5a0, 0x5a7fe0, 0xa6d65c, 0x9a6ad6],
        _ => [0xf2687c, 0xc465c0, 0xf5a03c, 0xd9d45a],
    }
    .map(rgb)
}
