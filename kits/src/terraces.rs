//! Terraced hills.

use seamkit_contract::prelude::*;

use crate::country::{self, Country};
use crate::materials;

/// Treads and platforms are at multiples of this many metres, and a platform's edges lie on the world's grid of it.
const MODULE: f32 = 4.0;
/// The width of the wall round a shrine's platform, in metres.
const PLINTH: f32 = 3.0;
/// How many kinds of paddy there are.
const KINDS: f32 = 64.0;
/// The least corridor: the hills keep off rivers by themselves, so that their steepness is known.
const NO_CORRIDOR: f32 = 1.0;

/// Hillsides cut into level paddies along the contours, some flooded and some in rice, and knolls for shrines.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terraces;

impl Kit for Terraces {
    fn describe(&self) -> Description {
        let description =
            Description::new("terraces", "Hills cut into level paddies of water and rice, and shrine knolls")
                .land(6.0..=220.0)
                .climate(0.25..=0.7)
                .climb(12.0)
                .biome(
                    Biome::new()
                        .elevation(0.0..=16_000.0)
                        .temperature(16.0..=40.0)
                        .moisture(0.6..=1.0)
                        .slope(0.03..=0.3),
                )
                .transition(50.0)
                .reach(64.0, 24.0)
                .knob(Knob::number("hill_height", 0.0..=40.0, 28.0, "Height of the tallest hills").unit("m"))
                .knob(Knob::number("hill_radius", 56.0..=88.0, 80.0, "Radius of the largest hills").unit("m"))
                .knob(Knob::number("spurs", 0.0..=1.0, 0.5, "How much the contours wind round spurs and gullies"))
                .knob(Knob::whole("steps", 1..=4, 1, "Terraces to each 4 m of height; 1 keeps them on the module"))
                .knob(Knob::number("riser_width", 2.0..=6.0, 4.0, "Width of the bank below a 4 m terrace").unit("m"))
                .knob(Knob::number("bund_height", 0.1..=0.8, 0.35, "Height of the bunds round the paddies").unit("m"))
                .knob(Knob::number("paddy_size", 16.0..=60.0, 22.0, "Length of a paddy between cross bunds").unit("m"))
                .knob(Knob::number("flooded", 0.0..=1.0, 0.3, "The share of the paddies that hold water"))
                .knob(Knob::number("woods", 0.0..=1.0, 0.2, "How much of the ground is left as wooded slope"))
                .knob(Knob::number("shrines", 0.0..=1.0, 0.9, "How many shrine knolls there are"))
                .knob(
                    Knob::number("shrine_height", 0.0..=12.0, 6.0, "How far a shrine stands over the hills").unit("m"),
                )
                .knob(Knob::whole("platform", 1..=3, 2, "Half the width of a shrine's platform, in modules of 4 m"))
                .knob(Knob::number("ripeness", 0.0..=1.0, 0.35, "The share of the rice that is gold").cosmetic())
                .knob(Knob::number("trees", 0.0..=1.0, 0.6, "How thickly the trees stand").cosmetic())
                .knob(Knob::number("blossom", 0.0..=1.0, 0.6, "Trees in blossom round the shrines").cosmetic());
        materials::declared(
            description,
            &[materials::steppe, materials::woodland, materials::rice, materials::paddy, materials::cobbles],
        )
    }

    fn features(&self, knobs: &Knobs) -> Vec<Feature> {
        let [paddy_size, flooded, woods] = knobs.numbers(["paddy_size", "flooded", "woods"]);
        let (hills, stairs) = (Hills::of(knobs), Stairs::of(knobs));
        vec![
            Feature::new("hills", move |patch| hills.rise(patch)).fade(6.0).corridor(NO_CORRIDOR),
            Feature::new("grove", move |patch| {
                patch.place(hills.shrines(patch), |_| {
                    |spot| ramp(math::length(spot.along, spot.across) - hills.half, 14.0, 9.0)
                })
            })
            .mask(),
            Feature::new("platform", move |patch| {
                let grove = patch.feature("grove").ramp(0.0, 0.1);
                grove.times(|| patch.place(hills.shrines(patch), |_| |spot| hills.platform(spot)))
            })
            .mask(),
            Feature::new("woods", move |patch| unfarmed(patch, woods)).mask(),
            Feature::new("farmed", |patch| {
                patch.feature("woods").zip(patch.feature("grove"), |woods, grove| (1.0 - woods) * (1.0 - grove))
            })
            .fade(12.0)
            .corridor(5.0)
            .mask(),
            // The metres of level ground that one step would take up, were it all tread.
            Feature::new("run", move |patch| {
                where_farmed(patch, &|| {
                    let slope = patch.steepness(|patch| patch.base() + hills.rise(patch));
                    slope.map(|slope| stairs.step / math::max(slope, 0.04))
                })
            })
            .mask(),
            // The whole part is the kind of paddy, and the fraction is a quarter of the metres to its cross bund.
            Feature::new("paddies", move |patch| {
                where_farmed(patch, &|| {
                    let plots = patch.plots(Plots::new(paddy_size).skew(1.0).turn(31.0).warp(0.5 * paddy_size));
                    plots
                        .value
                        .zip(&plots.border, |value, border| (KINDS * value).floor() + 0.25 * math::min(border, 2.0))
                })
            })
            .mask(),
            Feature::new("crop", move |patch| {
                patch.feature("paddies").zip3(patch.base(), patch.feature("hills"), |paddy, base, hill| {
                    (7.0 / KINDS * paddy.floor() + 0.382 * stairs.nearest(base + hill).abs()).fract()
                })
            })
            .mask(),
            // Metres inside a paddy's waterline, within ±1.
            Feature::new("margin", move |patch| {
                if patch.feature("farmed").is_zero() {
                    return patch.constant(-1.0);
                }
                let height = patch.base() + patch.feature("hills");
                let tread = height.zip3(patch.feature("run"), patch.feature("paddies"), |height, run, paddy| {
                    math::min(stairs.margin(height, run), 4.0 * paddy.fract() - 1.0)
                });
                // A bund holds the water back from wherever the framework allows no pool.
                let dry = patch.outline_distance().zip3(
                    &patch.water_distance(),
                    &patch.base_altitude(),
                    |inset, water, altitude| {
                        math::min(math::min(inset - 12.5, water - 18.5), 6.0 * (altitude.abs() - 3.5))
                    },
                );
                let room = dry.zip3(patch.feature("crop"), patch.feature("farmed"), |dry, crop, farmed| {
                    math::min(if crop < flooded { dry } else { 1.0 }, 12.0 * (farmed - 0.9))
                });
                tread.zip(&room, |tread, room| math::clamp(math::min(tread, room), -1.0, 1.0))
            })
            .mask(),
        ]
    }

    fn shape(&self, knobs: &Knobs) -> Option<Shape> {
        let (hills, stairs) = (Hills::of(knobs), Stairs::of(knobs));
        let shape = Shape::new(move |patch, height| {
            let cut = height.zip3(patch.feature("run"), patch.feature("margin"), |height, run, margin| {
                profile::terrace(height, stairs.step, stairs.riser(run)) + stairs.bund_height * profile::bank(-margin)
            });
            let farmed = |height, cut, farmed: f32| mix(height, cut, math::min(1.2 * farmed, 1.0));
            let (height, platform) = (height.zip3(&cut, patch.feature("farmed"), farmed), patch.feature("platform"));
            if platform.is_zero() {
                return height;
            }
            let level = patch.place(hills.shrines(patch), |site| {
                let level = hills.level(site);
                move |spot| if hills.platform(spot) > 0.0 { level } else { 0.0 }
            });
            height.mix(&level, platform)
        });
        Some(shape.corridor(NO_CORRIDOR).within_reach())
    }

    fn pools(&self, knobs: &Knobs) -> Option<Pools> {
        let (stairs, flooded) = (Stairs::of(knobs), knobs.number("flooded"));
        Some(Pools::new(move |patch, height| {
            // Only ground that came out exactly on its tread is dug, so that the water is level.
            height.zip3(patch.feature("margin"), patch.feature("crop"), |height, margin, crop| {
                let level = (height - stairs.nearest(height) * stairs.step).abs() < 1e-5;
                if level && crop < flooded { stairs.bund_height * profile::bank(margin) } else { 0.0 }
            })
        }))
    }

    fn paint(&self, knobs: &Knobs, ground: &Ground) -> Paint {
        let [flooded, ripeness] = knobs.numbers(["flooded", "ripeness"]);
        let (slope, farmed, crop) = (ground.slope(), ground.feature("farmed"), ground.feature("crop"));
        let (patches, region) = (ground.noise(Noise::new(20.0).octaves(3).gain(0.6)), ground.noise(Noise::new(300.0)));
        let floor = ground.feature("margin").zip(farmed, |margin, farmed| ramp(margin, -0.9, 1.0) * farmed * farmed);
        // The harvest comes sooner in some valleys than in others.
        let ripe = crop.zip3(&region, &floor, |crop, region, floor| {
            floor * ramp(0.7 * (13.0 * crop).fract() + 0.45 * region + ripeness, 0.7, 0.95)
        });
        let soil = slope.zip(&patches, |slope, patch| 0.5 * ramp(slope, 0.7, 1.7) * ramp(patch, -0.3, 0.6));
        let country = Country::of(ground);
        let paint = match &country {
            Some(country) => country::wood_floor(
                country.turf(0.08),
                unfarmed(ground, knobs.number("woods")) * country::below_tree_line(ground) * 0.85,
            ),
            None => Paint::new(Surface::Grass, rgb(0x55883e)).tint(rgb(0x6c9a44), patches.ramp(-0.3, 0.8) * 0.7),
        };
        // Beside the wild country of contract 2, the same rice would glare.
        let [young, pale, gold] =
            if country.is_some() { [0x5e8e42, 0x86a450, 0xb8ac54] } else { [0x62a844, 0xa2c458, 0xe2c250] }.map(rgb);
        let mut paint = paint
            .tint(rgb(0x6f9444), farmed * 0.8)
            .tint(rgb(0x466f32), farmed * slope.ramp(-0.1, 1.5))
            .over(Surface::Dirt, rgb(0x77683f), soil)
            .swap("rice", floor.ramp(0.3, 0.8))
            .tint(young, floor.clone())
            .tint(pale, crop.zip(&floor, |crop, floor| floor * (47.0 * crop).fract()))
            .tint(gold, ripe)
            .over("paddy", rgb(0x768c52), crop.zip(&floor, |crop, floor| f32::from(crop < flooded) * floor));
        let platform = ground.feature("platform");
        if !platform.is_zero() {
            paint = paint.over(Surface::Rock, rgb(0x85847a), platform.ramp(0.05, 0.3));
            paint = paint.over("cobbles", rgb(0xd4ccb6), platform.ramp(0.9, 1.0));
        }
        let paint = paint.banks(ground, rgb(0x77704c), 2.0).beach(ground);
        let paint = match &country {
            Some(country) => country::snowed(
                ground,
                country.rock(paint, country::GRANITE, country.cliffs() * ground.feature("woods")),
            ),
            None => paint,
        };
        paint.mottled(ground, 0.08)
    }

    fn scatter(&self, knobs: &Knobs) -> Vec<Layer> {
        let [trees, blossom, flooded] = knobs.numbers(["trees", "blossom", "flooded"]);
        let wild = |ground: &Ground| {
            ground
                .feature("woods")
                .zip(ground.feature("grove"), |woods, grove| ramp(woods, 0.6, 0.9) * ramp(grove, 0.5, 0.1))
                * country::below_tree_line(ground)
        };
        let planted = move |ground: &Ground| {
            ground
                .feature("crop")
                .zip(ground.feature("margin"), |crop, margin| if crop < flooded { 0.0 } else { margin })
        };
        let grove = |ground: &Ground| {
            ground
                .feature("grove")
                .times(|| ground.feature("platform").ramp(0.1, 0.0) * country::below_tree_line(ground))
        };
        vec![
            Layer::new("broadleaves", Model::Broadleaf, 230.0 * trees, 4.8).on(&[Surface::Grass]).mask(wild),
            Layer::new("cedars", Model::Conifer, 110.0 * trees, 5.0).on(&[Surface::Grass]).mask(wild),
            Layer::new("blossom", Model::Broadleaf, 260.0 * blossom, 3.8)
                .scale(0.6..=0.95)
                .tint(rgb(0xf0a8c0), rgb(0xfad8e0))
                .mask(grove),
            Layer::new("shrubs", Model::Bush, 70.0, 3.0)
                .slope(0.6..=2.0)
                .mask(|it| it.feature("platform").ramp(0.1, 0.0)),
            Layer::new("rice", Model::Reeds, 500.0, 2.4)
                .scale(0.4..=0.6)
                .tint(rgb(0x74b844), rgb(0xb4c850))
                .mask(planted),
        ]
    }
}

/// `values` that only farmed ground reads, or zeros in a patch that has none.
fn where_farmed(patch: &Patch, values: &dyn Fn() -> Field) -> Field {
    if patch.feature("farmed").is_zero() { patch.constant(0.0) } else { values() }
}

/// 1 on the ground that is left wild: about `share` of it, and in contract 2 every mountain side.
fn unfarmed(area: &Area, share: f32) -> Field {
    if !country::has_climate(area) {
        return area.noise(Noise::new(120.0).octaves(3).gain(0.4)).cover(0.7 * share, 0.15);
    }
    country::smooth_mask(area, &|it| {
        // Woods keep the tops, where there is no water to lead to a paddy.
        let tracts = it.noise(Noise::new(620.0).octaves(4).gain(0.5).named("woods"));
        let woods = tracts.zip(it.flow(), |tract, flow| tract + 0.35 * (0.3 - flow)).cover(share * (2.0 - share), 0.1);
        woods.max(&(1.0 - country::workable(it, 0.45)))
    })
}

/// The cross-section of the terraces, in metres.
#[derive(Clone, Copy)]
struct Stairs {
    /// The height from one tread to the next.
    step: f32,
    riser_width: f32,
    bund_height: f32,
}

impl Stairs {
    fn of(knobs: &Knobs) -> Stairs {
        let [steps, width, bund_height] = knobs.numbers(["steps", "riser_width", "bund_height"]);
        Stairs { step: MODULE / steps, riser_width: math::max(width / steps.sqrt(), 1.8), bund_height }
    }

    /// The number of the tread that ground of this height is cut to.
    #[inline(always)]
    fn nearest(self, height: f32) -> f32 {
        (height / self.step + 0.5).floor()
    }

    /// The share of a step's `run` that its riser takes.
    #[inline(always)]
    fn riser(self, run: f32) -> f32 {
        math::min(self.riser_width / math::max(run, 1.0), 0.6)
    }

    /// How far inside its tread's bunds a sample lies. The outer lip takes more room than the foot of the riser behind.
    #[inline(always)]
    fn margin(self, height: f32, run: f32) -> f32 {
        let (half, off) = (0.5 - 0.5 * self.riser(run), height / self.step - self.nearest(height));
        math::min((half + off) * run - 1.0, (half - off) * run - 0.1)
    }
}

/// The hills before they are cut, with the shrines' knolls among them.
#[derive(Clone, Copy)]
struct Hills {
    height: f32,
    size: f32,
    spurs: f32,
    shrines: f32,
    shrine_height: f32,
    /// Metres from the middle of a platform to its edge.
    half: f32,
}

impl Hills {
    fn of(knobs: &Knobs) -> Hills {
        let [height, size, spurs, shrines, shrine_height, platform] =
            knobs.numbers(["hill_height", "hill_radius", "spurs", "shrines", "shrine_height", "platform"]);
        Hills { height, size, spurs, shrines, shrine_height, half: MODULE * platform }
    }

    /// Metres above the base. It reads no other feature, so that its steepness can be measured.
    fn rise(self, patch: &Patch) -> Field {
        let sites =
            Sites::new(1.15 * self.size, 0.75 * self.size..=self.size).ragged(0.1 + 0.5 * self.spurs).oval(0.25);
        // A cone has one slope all the way up, and so terraces of one width. It is lower where it was shrunk to fit.
        let peaks = patch.place(country::clustered(patch, sites.dry().named("peaks"), 600.0, 0.4), |site| {
            let height = self.height * site.radius / self.size * (0.8 + 0.2 * site.random(0));
            move |spot| height * math::smooth_min(profile::cone(spot.r), 0.9, 0.1)
        });
        let swell = patch.noise(Noise::new(70.0).octaves(2).gain(0.3).named("swell"));
        let swell = swell.zip(patch.relief(), |swell, relief| (0.17 * swell + 0.1) * self.height - relief);
        let water = patch.water_distance();
        let swell = swell.zip3(patch.outline_distance(), &water, |swell, inside, water| {
            swell * ramp(inside, 0.0, 36.0) * ramp(water, 0.0, 32.0)
        });
        let mut hills = peaks
            .zip3(&swell, &patch.base_altitude(), |peak, swell, altitude| (peak + swell) * ramp(altitude, -2.0, 10.0));
        if country::has_climate(patch) {
            // Where the base has hills of its own, they are terraced as they are.
            let gentle = patch.smooth(|it| country::steepness(it).map(|slope| 1.0 / (1.0 + 5.0 * slope)));
            hills = hills * gentle * country::inside(patch, 26.0);
        }
        let blend = |spot: Spot| profile::cone(math::max(spot.r, 0.2) * 1.25 - 0.25);
        let knolled = patch.place(self.shrines(patch), |_| blend);
        if !knolled.is_zero() {
            let knolls = patch.place(self.shrines(patch), |site| {
                let top = self.level(site) - 1.5;
                move |spot| (top - spot.base) * blend(spot)
            });
            hills = hills.zip3(&knolled, &knolls, |hill, knolled, knoll| hill * (1.0 - knolled) + knoll);
        }
        hills.zip(&water, |hill, water| hill * ramp(water, 1.0, 10.0))
    }

    fn shrines(self, area: &Area) -> Sites {
        let sites = Sites::new(150.0, 52.0..=76.0)
            .altitude(7.0..=f32::MAX)
            .chance(self.shrines)
            .ragged(0.3)
            .oval(0.2)
            .dry()
            .snap(MODULE)
            .named("shrines");
        if country::has_climate(area) { sites.clustered(420.0, 0.35).even(30.0) } else { sites }
    }

    /// The height of a shrine's platform.
    fn level(self, site: &Site) -> f32 {
        let rise = (0.65 * self.height + self.shrine_height) * math::min(site.radius / 76.0, 1.0);
        ((site.base() + rise) / MODULE).ceil() * MODULE
    }

    /// 1 on a platform, and 0 from the foot of its wall.
    fn platform(self, spot: Spot) -> f32 {
        math::clamp(1.0 - (math::max(spot.along.abs(), spot.across.abs()) - self.half) / PLINTH, 0.0, 1.0)
    }
}
