//! Red-rock desert.

use seamkit_contract::prelude::*;

use crate::country;
use crate::materials;

/// A mesa's top is level where the base under it varies by less than this many metres.
const LEVELLING: f32 = 7.0;
/// The width of the scree round a mesa, and of the bench between two of its cliffs, in metres.
const SCREE: f32 = 14.0;
const BENCH: f32 = 13.0;

/// The width of a cluster of mesas in contract 2, in metres.
const TABLELAND: f32 = 800.0;
/// A footprint is level from this many metres inside it, whatever its tiers and joints.
const TOP: f32 = SCREE + 2.0 * BENCH + 8.0;

/// Mesas and buttes with strata, dunes with slip faces, and dry lakes that are flat enough to drive on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Desert;

impl Kit for Desert {
    fn describe(&self) -> Description {
        let description =
            Description::new("desert", "Layered mesas and buttes, dunes with slip faces, and flat dry lakes")
                .land(3.0..=90.0)
                .climate(0.65..=1.0)
                .climb(3.5)
                .biome(
                    Biome::new()
                        .elevation(0.0..=16_000.0)
                        .temperature(10.0..=100.0)
                        .moisture(0.0..=0.25)
                        .slope(0.0..=0.25),
                )
                .landform(Landform::Plain)
                .transition(400.0)
                .reach(54.0, 20.0)
                .knob(Knob::number("mesas", 0.0..=1.0, 0.7, "How many mesas there are"))
                .knob(Knob::number("mesa_radius", 36.0..=88.0, 72.0, "Radius of the largest mesas").unit("m"))
                .knob(Knob::number("mesa_height", 8.0..=34.0, 21.0, "Height of the tallest mesas and buttes").unit("m"))
                .knob(Knob::whole("tiers", 1..=3, 2, "Cliffs one above another on a mesa"))
                .knob(Knob::number("buttes", 0.0..=1.0, 0.3, "How many lone buttes there are"))
                .knob(Knob::number("dunes", 0.0..=1.0, 0.5, "How much of the open ground is dunes"))
                .knob(Knob::number("dune_height", 1.0..=7.0, 4.5, "Height of a dune; their spacing follows").unit("m"))
                .knob(Knob::number("bearing", 0.0..=360.0, 115.0, "The way that the slip faces look towards").unit("°"))
                .knob(Knob::number("dry_lakes", 0.0..=1.0, 0.55, "How many dry lakes there are"))
                .knob(Knob::number("strata", 0.0..=1.0, 0.7, "Contrast of the bands in the rock").cosmetic())
                .knob(Knob::number("redness", 0.0..=1.0, 0.7, "From pale sandstone to red").cosmetic())
                .knob(Knob::number("plants", 0.0..=1.0, 0.4, "How much cactus and scrub grows").cosmetic());
        materials::declared(
            description,
            &[materials::desert_floor, materials::ripples, materials::scree, materials::sandstone, materials::clay],
        )
    }

    fn features(&self, knobs: &Knobs) -> Vec<Feature> {
        let [mesas, size, height, tiers] = knobs.numbers(["mesas", "mesa_radius", "mesa_height", "tiers"]);
        let [buttes, lakes] = knobs.numbers(["buttes", "dry_lakes"]);
        let [dunes, dune_height, wind] = knobs.numbers(["dunes", "dune_height", "bearing"]);
        let pans = move |area: &Area| {
            let sites = Sites::new(175.0, 46.0..=76.0).chance(lakes).apart(1.0).ragged(0.5).oval(0.4);
            country::clustered(area, sites.even(7.0).dry().named("pans"), 1100.0, 0.15)
        };
        let tables = move |area: &Area| {
            if country::has_climate(area) {
                // They are the outliers of the tablelands.
                let sites = Sites::new(1.6 * size, 0.45 * size..=1.22 * size).chance(mesas).ragged(0.55).oval(0.6);
                return sites.clustered(TABLELAND, 0.06 + 0.1 * mesas).even(22.0).named("mesas");
            }
            Sites::new(1.35 * size, 0.7 * size..=size)
                .chance(0.9 * mesas)
                .heartland(0.6)
                .ragged(0.5)
                .oval(0.4)
                .named("mesas")
        };
        vec![
            Feature::new("pan", move |patch| patch.place(pans(patch), |_| |spot| ramp(spot.r, 1.0, 0.68))).mask(),
            Feature::new("pan_floor", move |patch| {
                patch.feature("pan").times(|| {
                    patch.place(pans(patch), |site| {
                        let level = site.base() - 0.4;
                        move |spot| math::clamp(level - spot.base, -9.0, 9.0)
                    })
                })
            })
            .corridor(1.0),
            Feature::new("footprint", move |patch| {
                let inside = |site: &Site| {
                    let radius = site.radius;
                    move |spot: Spot| (1.0 - spot.r) * radius
                };
                let butte_sites = Sites::new(66.0, 22.0..=30.0).chance(0.6 * buttes).ragged(0.3).oval(0.3);
                let mut inside = patch
                    .place(tables(patch), inside)
                    .max(&patch.place(country::clustered(patch, butte_sites, TABLELAND, 0.14), inside));
                if country::has_climate(patch) {
                    inside = inside.max(&tableland(patch, mesas));
                }
                inside.zip3(&patch.water_distance(), patch.feature("pan"), |inside, water, pan| {
                    let room = 2.0 + water * (1.0 + 2.0 * ramp(water, 20.0, 32.0));
                    math::clamp(room, 0.0, inside) * ramp(pan, 0.9, 0.0)
                })
            })
            .mask(),
            Feature::new("rock", move |patch| {
                if patch.feature("footprint").is_zero() {
                    return patch.constant(0.0);
                }
                // Joints break the cliffs into buttresses. The beds lie at one height over a whole district.
                let rim = patch.feature("footprint").map(|inside| if inside < TOP { inside } else { 0.0 });
                let joints = patch.cells_under(Cells::new(7.5), &rim);
                let broken =
                    joints.value.zip(&joints.border, |block, border| 3.6 * block * ramp(border, 0.0, 2.2) - 1.0);
                let inside = patch
                    .feature("footprint")
                    .zip(&broken, |inside, broken| inside + broken * ramp(inside, 0.0, SCREE));
                let [spread, usual] = if country::has_climate(patch) { [0.25, 1.25] } else { [0.2, 0.8] };
                let tall =
                    (patch.noise(Noise::new(260.0)) * spread + usual).map(|share| math::min(share * height, 34.0));
                let mut tilt = patch.place(tables(patch), |site| {
                    let level = site.base();
                    move |spot| math::clamp(level - spot.base, -LEVELLING, LEVELLING) * ramp(spot.r, 1.0, 0.6)
                });
                if country::has_climate(patch) {
                    tilt = tilt.times(|| tableland(patch, mesas).ramp(SCREE, 0.0));
                }
                inside
                    .zip3(&tall, &tilt, |inside, tall, tilt| tower(inside, tiers) * math::max(tall + tilt, 0.5 * tall))
            })
            .corridor(7.0),
            Feature::new("dune_field", move |patch| {
                let open = patch.feature("rock").ramp(2.5, 0.0) * patch.feature("pan").ramp(0.6, 0.0);
                sand_seas(patch, dunes) * open * country::inside(patch, 44.0)
            })
            .fade(14.0)
            .corridor(16.0)
            .mask(),
            Feature::new("dunes", move |patch| {
                patch.feature("dune_field").times(|| {
                    let spacing = 6.0 * dune_height + 6.0;
                    let bend = patch.noise(Noise::new(1.7 * spacing).octaves(2).gain(0.3));
                    let mut tall = patch.noise(Noise::new(1.3 * spacing));
                    if country::has_climate(patch) {
                        // A sand sea swells and dies down.
                        tall = tall + patch.smooth(|it| it.noise(Noise::new(260.0)).ramp(0.3, -0.6) * -0.85);
                    }
                    patch.phase(spacing, wind).zip3(&bend, &tall, |phase, bend, tall| {
                        dune_height * dune(phase + 0.6 * bend) * (0.65 + 0.35 * tall)
                    })
                })
            })
            .corridor(1.0),
            Feature::new("gravel", |patch| {
                patch.noise(Noise::new(11.0).octaves(2)) * patch.feature("pan").ramp(0.9, 0.0) * 0.2
            }),
        ]
    }

    fn paint(&self, knobs: &Knobs, ground: &Ground) -> Paint {
        let has_climate = country::has_climate(ground);
        // Beside the grass of contract 2, the same red would glare.
        let redness = knobs.number("redness") * if has_climate { 0.6 } else { 1.0 };
        let stone = |pale, red| rgb(pale).mix(rgb(red), redness);
        let (slope, rock, strata) = (ground.slope(), ground.feature("rock"), knobs.number("strata"));
        let patches = ground.noise(Noise::new(46.0).octaves(4).gain(0.55));
        let (sandy, pan) = (ground.feature("dune_field"), (ground.feature("pan") + &patches * 0.15).ramp(0.6, 1.0));
        let cliff = slope.ramp(0.6, 1.2) * sandy.ramp(0.5, 0.1);
        // Thinner beds would fall between the vertices of a cliff, and streak it.
        let beds = cliff.times(|| ground.height().zip(&patches, |up, patch| strata * math::wave((up + patch) / 6.5)));
        let cracks = pan.times(|| ground.cells_under(Cells::new(6.0), &pan).border.ramp(0.6, -0.1) * 0.55);
        // A tableland is wide enough to have soil and scrub on top.
        let scrub = rock
            .ramp(14.0, 18.0)
            .times(|| if has_climate { patches.ramp(-0.7, 0.7) * 0.6 } else { ground.constant(0.0) });
        let paint = if has_climate {
            // Rises are paved with dark stones, and the washes between them are pale and have some scrub.
            let stony = ground.smooth(|it| (it.moisture() - country::damp(it)).ramp(-0.06, 0.14) * 0.8);
            Paint::new("desert_floor", stone(0xc8b088, 0xc89e70))
                .over(
                    Surface::Gravel,
                    stone(0xa08a6c, 0x9c7050),
                    stony.zip(&patches, |stony, patch| stony * (1.0 + 0.3 * patch)),
                )
                .tint(rgb(0x9c9864), ground.smooth(|it| country::damp_if_arid(it).ramp(0.2, 0.55) * 0.6))
                .over("ripples", stone(0xe0c694, 0xe0b078), sand_seas(ground, knobs.number("dunes")).ramp(0.1, 0.7))
        } else {
            Paint::new("desert_floor", stone(0xdfc08c, 0xdca066))
                .over(Surface::Gravel, stone(0xbfa27a, 0xbd7c50), patches.ramp(0.0, 0.6) * 0.7)
                .over("ripples", stone(0xf0d49a, 0xf0b872), sandy.ramp(0.1, 0.6))
        };
        let paint = paint
            .tint(stone(0xd0a468, 0xcf8346), sandy * slope.ramp(0.3, 0.6) * 0.8)
            .over("scree", stone(0xbb966a, 0xb8643e), rock.ramp(0.2, 2.5))
            .over("sandstone", stone(0xd6b888, 0xd58f5c), rock.ramp(5.0, 8.0) * slope.ramp(0.5, 0.15))
            .tint(rgb(0x8c7c58), scrub)
            .over("sandstone", stone(0xb99262, 0xb04f30), cliff.clone())
            .tint(stone(0xf0e0bc, 0xecb98a), &beds * 0.65)
            .tint(stone(0x84603e, 0x7a3122), beds * -0.65)
            .over("clay", rgb(0xecdabb), pan)
            .tint(rgb(0xc2ac8c), cracks)
            .over(
                Surface::Grass,
                rgb(0x8c9c4a),
                (ground.water_distance() + &patches * 5.0).ramp(8.0, 2.5) * cliff.ramp(0.5, 0.0),
            )
            .banks(ground, rgb(0xa88a5c), 1.5)
            .beach(ground)
            .mottled(ground, 0.07);
        country::snowed(ground, paint)
    }

    fn scatter(&self, knobs: &Knobs) -> Vec<Layer> {
        let (plants, stone) = (knobs.number("plants"), |pale, red| rgb(pale).mix(rgb(red), knobs.number("redness")));
        let firm = |ground: &Ground| (ground.feature("dune_field") + ground.feature("pan")).ramp(0.5, 0.1);
        vec![
            Layer::new("cacti", Model::Cactus, 26.0 * plants, 7.0)
                .slope(0.0..=0.35)
                .altitude(2.0..=f32::INFINITY)
                .ceiling(200.0)
                .mask(move |it| firm(it) * country::below_tree_line(it)),
            Layer::new("scrub", Model::Bush, 110.0 * plants, 3.0)
                .slope(0.0..=0.5)
                .altitude(2.0..=f32::INFINITY)
                .ceiling(400.0)
                .scale(0.4..=0.9)
                .tint(rgb(0x8a8f52), rgb(0xa89c62))
                .mask(move |ground| {
                    firm(ground) * ground.noise(Noise::new(40.0)).ramp(-0.4, 0.5) * country::below_snow_line(ground)
                }),
            Layer::new("palms", Model::Palm, 200.0 * plants, 5.0)
                .on(&[Surface::Grass])
                .slope(0.0..=0.6)
                .mask(|it| country::below_tree_line(it)),
            Layer::new("fallen_rock", Model::Boulder, 110.0, 3.5)
                .scale(0.4..=1.8)
                .tint(stone(0xa88458, 0x9c4a2e), stone(0xd0b080, 0xcc8452))
                .mask(|ground| ground.feature("rock").map(|rock| ramp(rock, 0.0, 0.4) * ramp(rock, 5.0, 2.0))),
        ]
    }
}

/// 1 where there are dunes. In contract 2 they gather in wide seas on the level.
fn sand_seas(area: &Area, share: f32) -> Field {
    if !country::has_climate(area) {
        return area.noise(Noise::new(150.0).octaves(2)).cover(share, 0.5);
    }
    area.smooth(|it| {
        let seas = it.noise(Noise::new(1100.0).octaves(4).gain(0.6).named("sand seas"));
        seas.zip(&country::steepness(it), |sea, slope| sea - 1.5 * ramp(slope, 0.08, 0.5)).cover(share, 0.4)
    })
}

/// Roughly the metres inside the tablelands of contract 2, which are hundreds of metres wide and break up at their edges.
fn tableland(patch: &Patch, share: f32) -> Field {
    let inside = patch.smooth(|it| {
        let land = it.noise(Noise::new(1150.0).octaves(6).gain(0.56).named("tablelands"));
        land.map(|land| math::clamp(420.0 * (land - 1.05 + 0.9 * share), 0.0, TOP + 4.0))
    });
    // A rim that kept one distance from the block's edge would show its steps.
    if inside.is_zero() {
        return inside;
    }
    let coves = patch.smooth(|it| it.noise(Noise::new(150.0).octaves(3).named("coves")).ramp(-0.5, 0.5));
    inside.zip3(patch.outline_distance(), &coves, |inside, inset, cove| {
        let inset = math::max(inset - 74.0 * cove, 0.0);
        math::min(inside * ramp(inset, 6.0, 52.0), inset)
    })
}

/// From 0 to 1, so many metres inside a footprint: a slope of scree, and then `tiers` cliffs with a bench on each.
#[inline(always)]
fn tower(inside: f32, tiers: f32) -> f32 {
    let scree = math::clamp(inside / SCREE, 0.0, 1.0);
    let cliff = |tier: f32| {
        let past = inside - SCREE - tier * BENCH;
        // A ledge half-way up keeps each face short enough for the mesh to draw cleanly.
        if tier < tiers { 0.5 * (ramp(past, -2.0, 1.8) + ramp(past, 1.2, 5.0)) } else { 0.0 }
    };
    0.28 * scree * scree + 0.72 * (1.6 * cliff(0.0) + cliff(1.0) + cliff(2.0)) / (tiers + 0.6)
}

/// One dune to a whole `phase`: a long rise to a crest, then the slip face.
#[inline(always)]
fn dune(phase: f32) -> f32 {
    const CREST: f32 = 0.76;
    let t = phase - phase.floor();
    let (rise, slip) = (ramp(t, 0.0, 1.3 * CREST) / ramp(1.0, 0.0, 1.3), (1.0 - t) / (1.0 - CREST));
    math::smooth_min(rise, slip * (0.5 + 0.5 * slip), 0.25)
}
