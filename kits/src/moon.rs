//! The surface of an airless moon.

use seamkit_contract::prelude::*;

use crate::country;
use crate::materials;

/// The most metres that the kit lifts and lowers the base.
const REACH: [f32; 2] = [26.0, 36.0];
/// Where a crater's rim is, as a share of its site's radius. Ejecta covers the rest.
const RIM: f32 = 0.6;
/// The share of a ray system's radius that its crater and ejecta take.
const RAYED: f32 = 0.26;

/// Craters of every size and age, bright rays, winding rilles, and dark flats that are exactly level.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moon;

impl Kit for Moon {
    fn describe(&self) -> Description {
        let description = Description::new(
            "moon",
            "Craters of many sizes with rims and rays, winding rilles, and level landing flats",
        )
        .land(12.0..=600.0)
        .waterless()
        .climb(4.0)
        .biome(
            Biome::new()
                .elevation(0.0..=16_000.0)
                .temperature(TREE_LINE..=100.0)
                .moisture(0.0..=0.15)
                .slope(0.0..=0.4)
                .wetness(0.0..=0.3),
        )
        .landform(Landform::Plain)
        .transition(200.0)
        .reach(REACH[0], REACH[1])
        .knob(Knob::number("basins", 0.0..=1.0, 0.9, "How many large craters there are"))
        .knob(Knob::number("basin_radius", 25.0..=52.0, 48.0, "Radius of the largest crater's rim").unit("m"))
        .knob(Knob::number("craters", 0.0..=1.0, 0.55, "How many middling craters there are"))
        .knob(Knob::number("pits", 0.0..=1.0, 0.5, "How many small craters there are"))
        .knob(Knob::number("depth_scale", 0.4..=1.4, 1.0, "Scales the depth of the craters"))
        .knob(Knob::number("rims", 0.0..=1.0, 0.55, "How high the rims stand"))
        .knob(Knob::number("peaks", 0.0..=1.0, 0.6, "Height of the peaks in large craters"))
        .knob(Knob::number("age", 0.0..=1.0, 0.45, "From crisp craters to worn ones"))
        .knob(Knob::number("young_craters", 0.0..=1.0, 0.55, "How many young craters with rays there are"))
        .knob(Knob::number("rilles", 0.0..=1.0, 0.55, "How much of the ground rilles wind through"))
        .knob(Knob::number("flats", 0.0..=1.0, 0.5, "How many level landing flats there are"))
        .knob(Knob::number("maria", 0.0..=1.0, 0.4, "How much of the ground is dark, calm plain"))
        .knob(Knob::number("hill_height", 0.0..=8.0, 4.0, "Height of the hills in the highlands").unit("m"))
        .knob(Knob::number("rays", 0.0..=1.0, 0.75, "Brightness of the rays").cosmetic())
        .knob(Knob::number("redness", 0.0..=1.0, 0.0, "From grey dust to red").cosmetic())
        .knob(Knob::number("boulders", 0.0..=1.0, 0.5, "How many boulders lie about").cosmetic());
        materials::declared(description, &[materials::dust, materials::scree, materials::basalt])
    }

    fn features(&self, knobs: &Knobs) -> Vec<Feature> {
        let [basins, size, craters, pits] = knobs.numbers(["basins", "basin_radius", "craters", "pits"]);
        let [depth, rims, peaks, age] = knobs.numbers(["depth_scale", "rims", "peaks", "age"]);
        let [fresh, rilles, flats, maria, hills] =
            knobs.numbers(["young_craters", "rilles", "flats", "maria", "hill_height"]);
        let impacts = Impacts { depth, rim: 0.15 + 0.5 * rims, peaks, age };
        // Sites of one name and spacing have the same centres, so each young crater lies in the middle of its rays.
        let young =
            move |share: f32| Sites::new(135.0, share * 56.0..=share * 88.0).chance(fresh).stacked().named("young");
        vec![
            Feature::new("flat", move |patch| patch.place(landings(flats), |_| |spot| ramp(spot.r, 1.0, 0.55)))
                .corridor(2.0)
                .mask(),
            Feature::new("highland", move |patch| 1.0 - mare(patch, maria)).mask(),
            Feature::new("hills", move |patch| {
                let noise = patch.noise(Noise::new(60.0).octaves(4).gain(0.42));
                noise.zip(patch.feature("highland"), |noise, highland| hills * noise * (0.15 + 0.85 * highland))
            })
            .fade(18.0),
            Feature::new("basins", move |patch| {
                let sites = Sites::new(2.6 * size, 0.55 * size / RIM..=size / RIM).chance(basins).ragged(0.13);
                patch.place(sites.apart(0.4).stacked(), |site| impacts.basin(site))
            }),
            Feature::new("rilles", move |patch| {
                patch.noise(Noise::new(280.0)).cover(rilles, 0.5).times(|| {
                    let course = patch.noise(Noise::new(140.0));
                    course.zip3(&patch.noise(Noise::new(26.0)), patch.feature("basins"), |course, bend, basin| {
                        -3.4 * ramp(basin.abs(), 5.0, 0.5) * ramp((course + 0.11 * bend).abs(), 0.085, 0.015)
                    })
                })
            })
            .fade(12.0),
            Feature::new("craters", move |patch| {
                let sites = Sites::new(40.0, 9.0..=30.0).chance(craters).ragged(0.1).stacked();
                let craters = patch.place(sites, |site| impacts.bowl(site.radius, site.random(0)));
                craters.zip(patch.feature("highland"), |crater, highland| crater * (0.35 + 0.65 * highland))
            })
            .corridor(8.0),
            Feature::new("young", move |patch| patch.place(young(RAYED), |site| impacts.bowl(site.radius, 0.0)))
                .corridor(8.0),
            Feature::new("rays", move |patch| {
                patch.place(young(1.0), |site| {
                    let (shift, bright) = (site.random(3), 0.55 + 0.6 * site.random(4));
                    move |spot| {
                        let ray = ramp(spot.spokes(23, shift) - 0.55 * spot.r, -0.5, 0.45) * ramp(spot.r, 1.0, 0.55);
                        bright * math::max(0.75 * ray, ramp(spot.r, 0.5, 0.05))
                    }
                })
            })
            .mask(),
            Feature::new("pits", move |patch| {
                let [small, tiny] = [(17.0, 3.5..=9.0), (8.0, 2.0..=3.6)].map(|(spacing, radius)| {
                    let sites = Sites::new(spacing, radius).chance(0.7 * pits).stacked();
                    patch.place(sites, |site| impacts.bowl(site.radius, 0.3 + 0.7 * site.random(0)))
                });
                small.zip3(&tiny, patch.feature("highland"), |small, tiny, highland| {
                    (small + tiny) * (0.5 + 0.5 * highland)
                })
            })
            .corridor(3.0),
            Feature::new("rubble", |patch| {
                let lumps = patch.noise(Noise::new(9.0).octaves(2).gain(0.6));
                lumps.zip3(patch.feature("basins"), patch.feature("young"), |lump, basin, young| {
                    lump * (0.14 + 0.55 * ramp(basin.abs() + young.abs(), 0.0, 3.5))
                })
            }),
        ]
    }

    fn shape(&self, knobs: &Knobs) -> Option<Shape> {
        let flats = knobs.number("flats");
        let shape = Shape::new(move |patch, height| {
            let flat = patch.feature("flat");
            let levelled = (!flat.is_zero()).then(|| {
                let level = patch.place(landings(flats), |site| {
                    let level = (site.base() - 0.5).floor();
                    move |_| level
                });
                height.mix(&level, flat)
            });
            // Where craters pile on one another, the deepest floors fill up.
            let held = |height, base| math::clamp(height, base - REACH[1] + 1.0, base + REACH[0] - 1.0);
            levelled.as_ref().unwrap_or(height).zip(patch.base(), held)
        });
        Some(shape.corridor(1.0))
    }

    fn paint(&self, knobs: &Knobs, ground: &Ground) -> Paint {
        let dust = |grey, red| rgb(grey).mix(rgb(red), knobs.number("redness"));
        let (slope, patches) = (ground.slope(), ground.noise(Noise::new(40.0).octaves(4).gain(0.65)));
        let [craters, pits, basins] = ["craters", "pits", "basins"].map(|name| ground.feature(name));
        let dug = craters.zip3(pits, basins, |crater, pit, basin| crater + 2.0 * pit + 0.5 * basin);
        let sunk = dug.zip(ground.feature("rilles"), |dug, rille| 0.55 * ramp(dug + rille, -0.3, -5.0));
        let plains = mare(ground, knobs.number("maria")).zip(&patches, |mare, patch| mare * (0.85 + 0.2 * patch));
        let bedrock = slope.zip(&patches, |slope, patch| 0.7 * ramp(slope + 0.25 * patch, 0.6, 1.1));
        let brightness = knobs.number("rays");
        let rays = ground.feature("rays").zip(&patches, |ray, patch| brightness * ray * (0.95 + 0.7 * patch));
        let flat = ground
            .feature("flat")
            .zip(&patches, |flat, patch| 0.8 * ramp(flat + 0.3 * patch, 0.25, 1.25) * ramp(flat, 0.0, 0.3));
        let paint = Paint::new("dust", dust(0x929294, 0xbd7d52))
            .tint(dust(0xa8a6a2, 0xd29a68), patches.ramp(-0.1, 0.8) * 0.7)
            .tint(dust(0x5c5f68, 0x7d4a36), plains)
            .tint(dust(0x55565e, 0x6c3e2e), sunk)
            .over("scree", dust(0xbcb9b2, 0xd9a87c), dug.ramp(0.1, 2.2) * 0.55)
            .over("basalt", dust(0xb0aea9, 0xb06a44), bedrock)
            .tint(dust(0xeeeeec, 0xf2d6b4), rays)
            .over("dust", dust(0x4a4d57, 0x66392c), flat)
            .banks(ground, dust(0x66645f, 0x7a4c36), 2.0)
            .beach(ground)
            .mottled(ground, 0.07);
        country::snowed(ground, paint)
    }

    fn scatter(&self, knobs: &Knobs) -> Vec<Layer> {
        let (boulders, dust) = (knobs.number("boulders"), |grey, red| rgb(grey).mix(rgb(red), knobs.number("redness")));
        let rough = |ground: &Ground| ground.feature("flat").ramp(0.8, 0.3);
        let thrown = move |ground: &Ground| {
            ground.feature("young").zip3(ground.feature("basins"), &rough(ground), |young, basin, rough| {
                rough * (0.04 + 0.96 * ramp(math::max(3.0 * young, basin), 0.2, 2.5))
            })
        };
        vec![
            Layer::new("blocks", Model::Boulder, 170.0 * boulders, 4.0)
                .scale(0.5..=2.0)
                .tint(dust(0x77767a, 0x7c4630), dust(0xbab8b2, 0xbc8058))
                .mask(thrown),
            Layer::new("stones", Model::Boulder, 160.0 * boulders, 2.5)
                .scale(0.15..=0.5)
                .tint(dust(0x66666a, 0x6c3c2a), dust(0xa8a6a0, 0xb07450))
                .collider(None)
                .draw_distance(120.0)
                .mask(move |ground| rough(ground) * ground.noise(Noise::new(45.0)).ramp(-0.3, 0.5)),
        ]
    }
}

/// What all the craters have in common.
#[derive(Clone, Copy)]
struct Impacts {
    depth: f32,
    rim: f32,
    peaks: f32,
    age: f32,
}

impl Impacts {
    /// A simple crater. `wear` is from 0 to 1.
    fn bowl(self, radius: f32, wear: f32) -> impl Fn(Spot) -> f32 + use<> {
        let worn = math::min(2.0 * self.age * wear, 1.0);
        let depth = 0.19 * self.depth * radius * (1.0 - 0.5 * worn);
        move |spot| depth * self.section(spot.r, worn)
    }

    /// A large crater, with a flat floor, a slumped and gullied wall, and a peak.
    fn basin(self, site: &Site) -> impl Fn(Spot) -> f32 + use<> {
        let (large, shift) = (ramp(site.radius, 24.0, 48.0), site.random(1));
        let worn = math::min(2.0 * self.age * site.random(0), 1.0) * (1.0 - 0.6 * large);
        let depth = self.depth * site.radius * mix(0.19, 0.135, large) * (1.0 - 0.5 * worn);
        #[inline(always)]
        move |spot| {
            let (r, spoke) = (spot.r, spot.spokes(13, shift));
            let wall = 0.45 * ramp(r, 0.28, 0.45) + 0.55 * math::clamp((r - 0.46) * (1.0 / (RIM - 0.46)), 0.0, 1.0);
            let slumped = if r < RIM { mix(-0.85, self.rim, wall) } else { profile::crater(r, self.rim) };
            let gullies = 0.07 * spoke * ramp(r, 0.3, RIM) * ramp(r, 1.0, RIM);
            let peak = 1.3 * self.peaks * profile::cone(r * (5.0 + 0.3 * spoke));
            depth * (mix(self.section(r, worn), slumped, 0.8 * large) + large * (gullies + peak))
        }
    }

    /// A crater 1 deep, from crisp to wholly `worn`.
    #[inline(always)]
    fn section(self, r: f32, worn: f32) -> f32 {
        let soft = self.rim * 0.7 * ramp(r, 1.0, RIM) - (1.0 + self.rim * 0.7) * ramp(r, 1.1 * RIM, 0.0);
        mix(profile::crater(r, self.rim), soft, worn)
    }
}

fn landings(chance: f32) -> Sites {
    Sites::new(150.0, 30.0..=50.0).chance(chance).apart(1.0).ragged(0.4).oval(0.3).even(6.0).dry().named("landings")
}

/// The dark plains.
fn mare(area: &Area, share: f32) -> Field {
    area.noise(Noise::new(380.0).octaves(5).named("maria")).cover(share, 0.3)
}
