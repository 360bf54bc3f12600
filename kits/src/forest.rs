//! Wooded hill country.

use seamkit_contract::prelude::*;

use crate::country::{self, Country, GRANITE, SHADE};
use crate::materials;

/// Wooded hills: hillocks, fields of boulders, rock outcrops and grassy glades.
#[derive(Clone, Copy, Debug, Default)]
pub struct Forest;

impl Kit for Forest {
    fn describe(&self) -> Description {
        let description =
            Description::new("forest", "Wooded hills with boulder fields, rock outcrops and grassy glades")
                .land(3.0..=400.0)
                .climate(0.0..=0.6)
                .climb(12.0)
                .biome(
                    Biome::new()
                        .elevation(0.0..=16_000.0)
                        .temperature(TREE_LINE..=40.0)
                        .moisture(0.45..=1.0)
                        .wetness(0.0..=0.85),
                )
                .transition(160.0)
                .reach(28.0, 10.0)
                .knob(Knob::number("hillock_height", 0.0..=8.0, 5.0, "Height of the hillocks").unit("m"))
                .knob(Knob::number("hillock_size", 18.0..=80.0, 36.0, "Width of a hillock").unit("m"))
                .knob(Knob::number("boulders", 0.0..=1.0, 0.35, "How much of the ground is boulder field"))
                .knob(Knob::number("boulder_radius", 1.2..=4.0, 2.4, "Radius of the largest boulders").unit("m"))
                .knob(Knob::number("outcrops", 0.0..=1.0, 0.45, "How many rock outcrops there are"))
                .knob(Knob::number("outcrop_height", 2.0..=12.0, 7.0, "Height of the tallest outcrops").unit("m"))
                .knob(Knob::number("glades", 0.0..=1.0, 0.3, "How much of the ground is calm, grassy glade"))
                .knob(Knob::number("glade_size", 25.0..=120.0, 60.0, "Width of a glade").unit("m"))
                .knob(Knob::number("roughness", 0.0..=1.0, 0.4, "Hummocks and hollows in the forest floor"))
                .knob(
                    Knob::number("bank_height", 0.0..=2.5, 1.0, "Height of the cut banks along rivers and lakes")
                        .unit("m"),
                )
                .knob(
                    Knob::number("tree_line", 60.0..=6000.0, 190.0, "Altitude at which the trees end, in contract 1")
                        .unit("m"),
                )
                .knob(
                    Knob::number("snow_line", 0.0..=9000.0, 250.0, "Altitude from which snow lies, in contract 1")
                        .unit("m")
                        .cosmetic(),
                )
                .knob(Knob::number("trees", 0.0..=1.0, 0.8, "How thickly the trees stand").cosmetic())
                .knob(Knob::number("conifers", 0.0..=1.0, 0.6, "The share of the woods that is conifers").cosmetic())
                .knob(Knob::number("moss", 0.0..=1.0, 0.45, "How far moss covers the rock").cosmetic())
                .knob(Knob::number("litter", 0.0..=1.0, 0.35, "How much of the floor is fallen leaves").cosmetic())
                .knob(Knob::number("autumn", 0.0..=1.0, 0.0, "From summer green to autumn gold").cosmetic())
                .knob(Knob::number("flowers", 0.0..=1.0, 0.3, "Drifts of flowers in the glades").cosmetic());
        materials::declared(
            description,
            &[
                materials::steppe,
                materials::scree,
                materials::meadow,
                materials::woodland,
                materials::litter,
                materials::moss,
            ],
        )
    }

    fn features(&self, knobs: &Knobs) -> Vec<Feature> {
        let [height, size] = knobs.numbers(["hillock_height", "hillock_size"]);
        let [boulders, boulder_radius] = knobs.numbers(["boulders", "boulder_radius"]);
        let [outcrops, outcrop_height] = knobs.numbers(["outcrops", "outcrop_height"]);
        let [roughness, bank_height] = knobs.numbers(["roughness", "bank_height"]);
        let glades = Glades::of(knobs);
        vec![
            Feature::new("glades", move |patch| glades.mask(patch)).mask(),
            Feature::new("hillocks", move |patch| {
                let hills = patch.noise(Noise::new(size).octaves(3).gain(0.38).warp(0.25 * size));
                // Hilly country and gentle country take turns.
                hills.zip3(&patch.noise(Noise::new(380.0)), patch.feature("glades"), |hill, country, glade| {
                    height * hill * (0.45 + 0.55 * ramp(country, -0.5, 0.3)) * (1.0 - 0.8 * glade)
                })
            })
            .fade(18.0),
            Feature::new("outcrops", move |patch| outcrop_rock(patch, outcrops, outcrop_height)),
            Feature::new("boulders", move |patch| {
                // In contract 2 they lie only where there is a slope to have shed them.
                let shed = country::with_climate(patch, |it| {
                    country::steepness(it).ramp(0.45 - 0.6 * boulders, 0.6 - 0.6 * boulders)
                });
                let field = shed.times(|| patch.noise(Noise::new(42.0).octaves(2)).cover(0.6 * boulders, 0.35));
                let field = field.times(|| 1.0 - patch.feature("glades"));
                if field.is_zero() {
                    return field;
                }
                let stones = Sites::new(1.6 * boulder_radius, 0.5 * boulder_radius..=boulder_radius);
                let stones = patch.place(stones.chance(0.75).oval(0.35), |site| {
                    let height = site.radius * (0.4 + 0.29 * site.random(0));
                    move |spot| height * profile::lump(spot.r)
                });
                // Away from a field's middle, the stones sink into the ground.
                stones.zip(&field, |stone, field| math::max(stone - (1.0 - field) * 0.7 * boulder_radius, 0.0))
            })
            .corridor(2.0),
            Feature::new("banks", move |patch| {
                // A bank is cut steep in some stretches, and shelves gently in others.
                let cut = || patch.noise(Noise::new(38.0).octaves(2)).ramp(-0.3, 0.3) * bank_height;
                patch.water_distance().ramp(15.0, 4.0).times(cut)
            })
            .fade(7.0)
            .corridor(2.0),
            Feature::new("hummocks", move |patch| {
                let lumps = patch.noise(country::fine(patch, 7.0, 8.0).octaves(2));
                lumps.zip(patch.feature("glades"), |lump, glade| 0.7 * roughness * lump * (1.0 - 0.7 * glade))
            }),
        ]
    }

    fn paint(&self, knobs: &Knobs, ground: &Ground) -> Paint {
        if let Some(country) = Country::of(ground) {
            return paint_country(knobs, ground, &country);
        }
        let season = |summer, autumn| rgb(summer).mix(rgb(autumn), knobs.number("autumn"));
        let [litter, flowers, moss] = knobs.numbers(["litter", "flowers", "moss"]);
        let (slope, hillocks) = (ground.slope(), ground.feature("hillocks"));
        let (patches, grain) = (ground.noise(Noise::new(34.0).octaves(4).gain(0.6)), ground.noise(Noise::new(3.0)));
        let knolls = hillocks.zip(&patches, |hill, patch| 0.8 * ramp(hill + 2.0 * patch, 0.0, 4.5));
        // Leaves gather in the hollows.
        let leaves = patches.zip3(&grain, hillocks, |patch, grain, hill| 0.7 * patch + 0.3 * grain - 0.1 * hill);
        let mut paint = Paint::new("woodland", season(0x437434, 0x857a2c))
            .tint(season(0x2a552f, 0x6b5526), hillocks.map(|hill| 0.8 * ramp(hill, 0.5, -2.5)))
            .tint(season(0x6f9640, 0xb89a3a), knolls)
            .over("litter", season(0x5e5a31, 0xa5562a), leaves.cover(0.8 * litter, 0.8) * 0.7);

        // The feature is 0 outside the block, and a glade should carry on into the blend.
        let glade = Glades::of(knobs).mask(ground);
        if !glade.is_zero() {
            let blooms = grain.cover(0.5 * flowers, 0.5).zip3(&patches, &glade, |bloom, patch, glade| {
                0.7 * bloom * ramp(patch, 0.0, -0.4) * ramp(glade, 0.6, 1.0)
            });
            let grass = glade.zip(&patches, |glade, patch| glade * (0.75 + 0.3 * patch));
            let drifts = glade
                .zip(&patches, |glade, patch| glade * ramp(1.8 * flowers - patch, 0.5, 0.9) * ramp(flowers, 0.0, 0.1));
            paint = paint
                .over(Surface::Grass, season(0x7ea64b, 0xc0ab52), grass)
                .swap("meadow", drifts)
                .tint(season(0xf2e270, 0xe8763a), blooms);
        }
        let waterside = ground.water_distance().ramp(15.0, 3.0);
        if !waterside.is_zero() {
            let cut = ground.feature("banks").zip(slope, |bank, slope| ramp(bank, 0.05, 0.3) * ramp(slope, 0.35, 0.7));
            paint = paint.tint(season(0x5c9a45, 0x9a9a3e), waterside * 0.6).over(Surface::Dirt, rgb(0x6e5638), cut);
        }

        let rock = ground.feature("outcrops").zip3(ground.feature("boulders"), slope, |outcrop, boulder, slope| {
            math::max(math::max(ramp(outcrop, 0.5, 1.1), ramp(boulder, 0.02, 0.2)), ramp(slope, 0.85, 1.3))
        });
        paint = paint.banks(ground, rgb(0x77704c), 2.6).beach(ground);
        if !rock.is_zero() {
            let shade = rock.zip3(slope, &grain, |rock, slope, grain| 0.7 * rock * ramp(slope + 0.4 * grain, 0.7, 2.4));
            let moss = grain.zip(&patches, |grain, patch| 0.4 * grain - 0.9 * patch).cover(moss, 0.4);
            let moss = moss.zip3(&rock, slope, |moss, rock, slope| 0.85 * moss * rock * ramp(slope, 0.9, 0.3));
            paint = paint.over(Surface::Rock, rgb(0x9c9a90), rock).tint(rgb(0x6a6965), shade).over(
                "moss",
                season(0x5d8539, 0x8d8a38),
                moss,
            );
        }
        paint_heights(paint, knobs, ground, &patches).mottled(ground, 0.16)
    }

    fn scatter(&self, knobs: &Knobs) -> Vec<Layer> {
        let [trees, conifers, autumn] = knobs.numbers(["trees", "conifers", "autumn"]);
        let season = |summer, fall| rgb(summer).mix(rgb(fall), autumn);
        let (glades, soil) = (Glades::of(knobs), [Surface::Grass, Surface::Dirt]);
        // Conifers and broadleaves grow in stands of their own, and conifers take over higher up.
        let stands = move |ground: &Ground, share: &dyn Fn(Field) -> Field| {
            if country::has_climate(ground) {
                let bias = 30.0 * (conifers - 0.6) * (conifers - 0.6).abs() + 9.0 * (conifers - 0.6);
                return ground.smooth(|it| share(country::conifers(it, bias)).times(|| 1.0 - glades.mask(it)));
            }
            let stands = ground.noise(Noise::new(110.0).octaves(2).named("stands"));
            let firs = stands.zip(&ground.altitude(), |stand, up| stand + 0.5 * ramp(up / glades.tree_line, 0.2, 0.85));
            share(firs.cover(conifers, 0.4)).times(|| 1.0 - glades.mask(ground))
        };
        let open = |ground: &Ground| ground.feature("glades").clone();
        vec![
            Layer::new("conifers", Model::Conifer, 280.0 * trees, 3.7)
                .on(&soil)
                .scale(0.6..=1.3)
                .mask(move |it| stands(it, &|firs| firs)),
            Layer::new("broadleaves", Model::Broadleaf, 165.0 * trees, 4.8)
                .on(&soil)
                .tint(season(0x4c8a36, 0xc2562a), season(0x84ad42, 0xe6b338))
                .mask(move |it| stands(it, &|firs| 1.0 - firs)),
            Layer::new("bushes", Model::Bush, 90.0, 3.0)
                .on(&soil)
                .tint(season(0x3a7032, 0x9a4a2a), season(0x6c9a3e, 0xb8923a))
                .mask(|it| {
                    it.feature("glades").map(|glade| 0.2 + 3.2 * glade * (1.0 - glade)) * country::below_snow_line(it)
                }),
            Layer::new("fallen_wood", Model::Log, 14.0 * trees, 9.0)
                .on(&soil)
                .slope(0.0..=0.4)
                .mask(|it| 1.0 - it.feature("glades")),
            Layer::new("stones", Model::Boulder, 14.0, 5.0).scale(0.3..=0.9),
            Layer::new("grass", Model::Grass, 450.0, 2.0)
                .on(&soil)
                .tint(season(0x6c9c40, 0xb09a48), season(0xa2bc5a, 0xd8c470))
                .mask(open),
            Layer::new("flowers", Model::Flowers, 500.0 * knobs.number("flowers"), 2.4).on(&soil).mask(open),
            Layer::new("reeds", Model::Reeds, 700.0, 1.8).in_water(0.0..=0.5).mask(|ground| {
                let beds = || ground.noise(Noise::new(24.0)).ramp(0.0, 0.3) * ground.altitude().ramp(0.0, 1.0);
                ground.water_distance().ramp(1.5, 0.5).times(beds)
            }),
        ]
    }
}

/// The paint of contract 2, in which the climate decides.
fn paint_country(knobs: &Knobs, ground: &Ground, country: &Country) -> Paint {
    let [autumn, litter, flowers, moss] = knobs.numbers(["autumn", "litter", "flowers", "moss"]);
    let (patches, glade) = (&country.patches, Glades::of(knobs).mask(ground));
    let leaves = glade.zip3(patches, ground.feature("hillocks"), |glade, patch, hill| {
        0.7 * (1.0 - glade) * ramp(patch - 0.1 * hill + 2.0 * litter, 0.7, 1.5) * ramp(litter, 0.0, 0.1)
    });
    let blooms = glade.times(|| patches.map(|patch| 0.5 * flowers * ramp(patch, -0.3, -0.8)));
    let outcrops = ground.feature("outcrops").zip(ground.feature("boulders"), |outcrop, boulder| {
        math::max(ramp(outcrop, 0.5, 1.1), ramp(boulder, 0.02, 0.2))
    });
    let mossy = outcrops.times(|| {
        patches.zip(ground.slope(), |patch, slope| 0.85 * ramp(2.4 * moss - patch, 0.8, 1.3) * ramp(slope, 0.9, 0.3))
    });
    let cut = ground.feature("banks").ramp(0.05, 0.3).times(|| ground.slope().ramp(0.35, 0.7));
    let paint = country
        .meadows(country.turf(0.05), flowers)
        .swap("woodland", glade.ramp(0.8, 0.3))
        .tint(rgb(0xb09c48), ground.constant(0.55 * autumn))
        .tint(rgb(0xc4bc58), blooms)
        .tint(SHADE.mix(rgb(0x76602a), autumn), glade.map(|glade| 0.9 * (1.0 - glade)))
        .over("litter", rgb(0x4e4c2c).mix(rgb(0xa5562a), autumn), leaves)
        .over(Surface::Dirt, rgb(0x6e5638), cut)
        .banks(ground, rgb(0x77704c), 2.6)
        .beach(ground);
    let paint = country.rock(country.scree(paint, rgb(0x8f8a7e), 0.5), GRANITE, country.cliffs().max(&outcrops));
    country::snowed(ground, paint.over("moss", rgb(0x557638), mossy).mottled(ground, 0.14))
}

/// Scree above the trees in contract 1, and snow above that. Steep faces stay bare, and the wind strips patches.
fn paint_heights(paint: Paint, knobs: &Knobs, ground: &Ground, patches: &Field) -> Paint {
    let [tree_line, snow_line] = knobs.numbers(["tree_line", "snow_line"]);
    let altitude = ground.altitude().zip(patches, |altitude, patch| altitude + 30.0 * patch);
    if altitude.map(|up| math::max(up + 30.0 - math::min(tree_line, snow_line), 0.0)).is_zero() {
        return paint;
    }
    let scree = altitude.zip(ground.slope(), |up, slope| {
        ramp(up, tree_line - 10.0, 1.1 * tree_line + 30.0)
            * (0.6 + 0.35 * ramp(slope, 0.1, 0.5))
            * ramp(slope, 1.3, 0.85)
    });
    let snow = altitude.zip3(ground.slope(), patches, |up, slope, patch| {
        let steepest = 0.85 * ramp(up, snow_line - 30.0, snow_line + 90.0);
        ramp(steepest - slope + 0.3 * patch * steepest, 0.05, 0.25)
    });
    paint.over("scree", rgb(0x8b8676), scree).over(Surface::Snow, rgb(0xe9eef4), snow)
}

/// Where the glades are. Features and paint share the noise by its name.
#[derive(Clone, Copy)]
struct Glades {
    cover: f32,
    size: f32,
    tree_line: f32,
}

impl Glades {
    fn of(knobs: &Knobs) -> Glades {
        let [glades, size, tree_line] = knobs.numbers(["glades", "glade_size", "tree_line"]);
        Glades { cover: 0.7 * glades, size, tree_line }
    }

    fn mask(self, area: &Area) -> Field {
        let near = Noise::new(self.size).octaves(3).gain(0.4).named("glades");
        if country::has_climate(area) {
            return country::smooth_mask(area, &|it| {
                // A forest is a forest in any climate, so the driest counts as middling.
                let damp = country::damp(it).zip3(it.moisture(), &it.noise(near), |damp, moisture, near| {
                    damp + math::max(0.52 - moisture, 0.0) - 0.07 * near
                });
                1.0 - country::woods_of(it, &damp, 0.36 - 0.9 * self.cover)
            });
        }
        // Glades crowd together in some parts and leave others wholly wooded. Above the trees, all is meadow.
        let far = area.noise(Noise::new(7.0 * self.size).named("open country"));
        let glades = area.noise(near).zip(&far, |near, far| 0.75 * near + 0.65 * far).cover(self.cover, 0.25);
        glades.zip(&area.base_altitude(), |glade, up| math::max(glade, ramp(up, 0.7 * self.tree_line, self.tree_line)))
    }
}

/// Beds of rock that rise gently from one side and end in a scarp, broken into blocks.
fn outcrop_rock(patch: &Patch, chance: f32, height: f32) -> Field {
    let sites = Sites::new(58.0, 12.0..=27.0).chance(chance).ragged(0.45).oval(0.5);
    let mass = patch.place(country::clustered(patch, sites, 420.0, 0.3), |site| {
        let (top, radius) = (height * (0.6 + 0.4 * site.random(0)) * ramp(site.radius, 0.0, 18.0), site.radius);
        move |spot| top * ramp(spot.r, 1.0, 0.35) * math::clamp(0.6 + 1.5 * spot.across / radius, 0.05, 1.0)
    });
    if mass.is_zero() {
        return mass;
    }
    let blocks = patch.cells_under(Cells::new(5.5), &mass);
    mass.zip3(&blocks.value, &blocks.border, |mass, block, border| {
        let broken = mass + ramp(mass, 0.0, 1.5) * (1.8 * block * ramp(border, 0.0, 0.9) - 0.6);
        math::max(mix(broken, profile::terrace(broken, 2.2, 0.7), 0.6), 0.0)
    })
}
