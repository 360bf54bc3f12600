//! Canyon country.

use seamkit_contract::prelude::*;

use crate::country::{self, Country};
use crate::materials;

/// A dry plateau and its canyons: banded cliffs in ledges, fluted talus, hoodoos, and a green ribbon by the river.
#[derive(Clone, Copy, Debug, Default)]
pub struct Canyon;

impl Kit for Canyon {
    fn describe(&self) -> Description {
        let description =
            Description::new("canyon", "Banded cliffs in ledges, with talus, hoodoos and a green ribbon by the river")
                .contract(Contract::Two)
                .land(20.0..=2000.0)
                .climate(0.55..=1.0)
                .climb(16.0)
                .biome(
                    Biome::new()
                        .elevation(0.0..=16_000.0)
                        .temperature(TREE_LINE + 2.0..=100.0)
                        .moisture(0.0..=0.42)
                        .slope(0.1..=100.0),
                )
                .landform(Landform::Plateau)
                .transition(300.0)
                .reach(40.0, 22.0)
                .knob(Knob::number("ledges", 0.0..=1.0, 0.75, "How sharply the walls are cut into ledges"))
                .knob(Knob::number("ledge_height", 6.0..=24.0, 14.0, "Height from one ledge to the next").unit("m"))
                .knob(
                    Knob::number("gully_depth", 0.0..=6.0, 3.0, "Depth of the gullies in the walls and talus")
                        .unit("m"),
                )
                .knob(Knob::number("slickrock", 0.0..=1.0, 0.4, "How much of the level ground is bare, stepped rock"))
                .knob(Knob::number("hoodoos", 0.0..=1.0, 0.4, "How many pillars of rock there are"))
                .knob(Knob::number("hoodoo_height", 4.0..=16.0, 10.0, "Height of the tallest pillars").unit("m"))
                .knob(Knob::number("strata", 0.0..=1.0, 0.7, "Contrast of the bands in the rock").cosmetic())
                .knob(Knob::number("redness", 0.0..=1.0, 0.65, "From pale sandstone to red").cosmetic())
                .knob(Knob::number("plants", 0.0..=1.0, 0.5, "How much juniper and scrub grows").cosmetic())
                .knob(
                    Knob::number("ribbon_width", 4.0..=28.0, 18.0, "Width of the green by a river")
                        .unit("m")
                        .cosmetic(),
                );
        materials::declared(
            description,
            &[materials::steppe, materials::scree, materials::scrubland, materials::sandstone],
        )
    }

    fn features(&self, knobs: &Knobs) -> Vec<Feature> {
        let [depth, slickrock, hoodoos, height] =
            knobs.numbers(["gully_depth", "slickrock", "hoodoos", "hoodoo_height"]);
        vec![
            Feature::new("wall", |patch| patch.smooth(|it| country::steepness(it).ramp(0.25, 0.7)))
                .fade(16.0)
                .corridor(14.0)
                .mask(),
            Feature::new("gullies", move |patch| patch.gullies(Gullies::new(34.0).octaves(3)) * depth).fade(16.0),
            Feature::new("slickrock", move |patch| {
                bare(patch, slickrock).times(|| {
                    let domes = patch.noise(Noise::new(36.0).octaves(3).gain(0.4));
                    domes.map(|dome| profile::terrace(2.4 + 2.4 * dome, 1.2, 0.55))
                })
            })
            .fade(14.0),
            Feature::new("hoodoos", move |patch| {
                let sites =
                    Sites::new(19.0, 4.0..=10.0).chance(0.8 * hoodoos).ragged(0.3).oval(0.4).clustered(170.0, 0.12);
                let pillars = patch.place(sites, |site| {
                    let top = height * (0.35 + 0.65 * site.random(0)) * ramp(site.radius, 0.0, 7.0);
                    move |spot| top * (0.3 * profile::cone(spot.r) + 0.7 * ramp(spot.r, 0.62, 0.25))
                });
                // They are what is left of a rim, so none stand out on the flats.
                pillars.times(|| country::steepness(patch).ramp(0.05, 0.16))
            })
            .corridor(6.0)
            .mask(),
            Feature::new("rubble", |patch| patch.noise(Noise::new(9.0).octaves(2)) * 0.25),
        ]
    }

    /// Cuts the walls into ledges, and only then stands the hoodoos on them, so that those keep their shapes.
    fn shape(&self, knobs: &Knobs) -> Option<Shape> {
        let [ledges, step] = knobs.numbers(["ledges", "ledge_height"]);
        let shape = Shape::new(move |patch, height| {
            let cut = patch.feature("wall").times(|| {
                height.zip(&patch.noise(DIP), |height, dip| {
                    // Thick beds and thin ones take turns.
                    let bed = height + 8.0 * dip + 0.22 * step * math::wave(height / (2.7 * step));
                    0.8 * ledges * (profile::terrace(bed, step, 0.5) - bed)
                })
            });
            cut + height + patch.feature("hoodoos")
        });
        Some(shape.corridor(1.0))
    }

    fn paint(&self, knobs: &Knobs, ground: &Ground) -> Paint {
        let stone = |pale, red| rgb(pale).mix(rgb(red), knobs.number("redness"));
        let (country, slope, strata) = (Country::arid(ground), ground.slope(), knobs.number("strata"));
        let patches = &country.patches;
        let soil = country
            .damp
            .zip3(patches, slope, |damp, patch, slope| 0.85 * ramp(damp + 0.08 * patch - 0.5 * slope, 0.45, 0.12));
        let talus = slope.zip(patches, |slope, patch| ramp(slope + 0.08 * patch, 0.22, 0.5));
        let cliff = slope.zip(ground.feature("hoodoos"), |slope, hoodoo| ramp(slope + 0.3 * hoodoo, 0.65, 1.0));
        let slickrock = bare(ground, knobs.number("slickrock"))
            .zip(patches, |bare, patch| 0.8 * ramp(bare + 0.3 * patch, 0.35, 0.8));
        // Talus takes the colour of the beds that it lies on, more faintly.
        let beds = talus.zip(&cliff, |talus, cliff| strata * (0.5 * talus + 0.5 * cliff)).times(|| {
            ground.height().zip3(&ground.noise(DIP), patches, |up, dip, patch| {
                let up = up + 8.0 * dip + 0.8 * patch;
                0.5 * math::wave(up / 97.0) + 0.38 * math::wave(up / 29.0) + 0.27 * math::wave(up / 7.7)
            })
        });
        let varnish = cliff.zip(ground.feature("gullies"), |cliff, cut| 0.4 * cliff * ramp(cut, 0.2, -2.0));
        let sage = ground.smooth(|it| thickets(it) * (0.9 * knobs.number("plants"))).times(|| patches.ramp(-0.9, 0.5));
        let green = ribbon(ground, knobs.number("ribbon_width"), patches);
        let paint = country
            .turf(0.0)
            .over("scrubland", stone(0xc0a67c, 0xb98c62), soil)
            .tint(rgb(0x858054), sage)
            .over("sandstone", stone(0xd2bc94, 0xcc9c70), slickrock)
            .over("scree", stone(0xb09874, 0xa47452), talus)
            .over("sandstone", stone(0xb89a70, 0xa65e40), cliff)
            .tint(stone(0xe6d8b8, 0xdeb88e), &beds * 0.9)
            .tint(stone(0x7c6448, 0x6e3a2c), beds * -0.8)
            .tint(rgb(0x54382c), varnish)
            .over(Surface::Grass, rgb(0x5c7c3c), green)
            .banks(ground, stone(0xb8a47c, 0xb08c64), 2.0)
            .beach(ground);
        country::snowed(ground, paint.mottled(ground, 0.1))
    }

    fn scatter(&self, knobs: &Knobs) -> Vec<Layer> {
        let [plants, width] = knobs.numbers(["plants", "ribbon_width"]);
        let stone = |pale, red| rgb(pale).mix(rgb(red), knobs.number("redness"));
        let soil = [Surface::Grass, Surface::Dirt, Surface::Gravel];
        vec![
            Layer::new("cottonwoods", Model::Broadleaf, 260.0 * plants, 5.0)
                .on(&[Surface::Grass])
                .slope(0.0..=0.5)
                .tint(rgb(0x55823a), rgb(0x8ea648))
                .mask(move |it| ribbon(it, width, &it.constant(0.0)).times(|| country::below_tree_line(it))),
            Layer::new("junipers", Model::Conifer, 170.0 * plants, 5.0)
                .on(&soil)
                .slope(0.0..=0.6)
                .scale(0.3..=0.6)
                .tint(rgb(0x3e5434), rgb(0x5e7044))
                .mask(|it| it.smooth(|it| thickets(it) * country::below_tree_line(it))),
            Layer::new("scrub", Model::Bush, 140.0 * plants, 3.4)
                .on(&soil)
                .slope(0.0..=0.7)
                .scale(0.35..=0.85)
                .tint(rgb(0x7c8658), rgb(0xa09c6c))
                .mask(|it| it.smooth(|it| it.noise(Noise::new(45.0)).ramp(-0.5, 0.5) * country::below_snow_line(it))),
            Layer::new("fallen_rock", Model::Boulder, 90.0, 3.8)
                .on(&[Surface::Gravel])
                .scale(0.4..=2.2)
                .tint(stone(0x9c8058, 0x8e4c34), stone(0xd0b88c, 0xc48c60)),
        ]
    }
}

/// The beds rise and sink a little across the country. The ledges and their colours share it.
const DIP: Noise = Noise::new(320.0).octaves(2).named("dip");

/// 1 where level ground has lost its soil, which it keeps in the valleys.
fn bare(area: &Area, share: f32) -> Field {
    area.smooth(|it| {
        let noise = it.noise(Noise::new(210.0).octaves(4).gain(0.55).named("slickrock"));
        noise.zip(it.flow(), |noise, flow| noise - 0.5 * ramp(flow, 0.4, 1.0)).cover(0.8 * share, 0.4)
    })
}

/// 1 where juniper and sage stand thickest.
fn thickets(area: &Area) -> Field {
    let stands = area.noise(Noise::new(380.0).octaves(5).gain(0.7).named("thickets"));
    country::damp_if_arid(area).zip(&stands, |damp, stand| ramp(damp + 0.22 * stand, 0.05, 0.42))
}

/// 1 on the green by a river, and less on the floor of a dry wash.
fn ribbon(ground: &Ground, width: f32, fray: &Field) -> Field {
    let wash = ground.smooth(|it| it.flow().ramp(0.8, 1.0) * 0.55);
    let near = ground.water_distance().zip3(&wash, fray, |away, wash, fray| {
        math::max(ramp(away * (1.0 + 0.3 * fray), width, 0.5 * width) * ramp(away, 32.0, 28.0), wash)
    });
    near.zip(ground.slope(), |near, slope| near * ramp(slope, 0.55, 0.25))
}
