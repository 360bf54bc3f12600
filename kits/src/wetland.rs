//! Marsh and bog.

use seamkit_contract::prelude::*;

use crate::country::{self, Country};
use crate::materials;

/// A marsh lies in level sheets, so many metres one above another, so that its pools are level.
const STEP: f32 = 1.0;
/// The share of the way from one sheet to the next that the climb takes.
const RISER: f32 = 0.3;

/// Marsh: a maze of shallow pools among reed beds, sedge hummocks and islands of wet woodland.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wetland;

impl Kit for Wetland {
    fn describe(&self) -> Description {
        let description =
            Description::new("wetland", "Shallow pools among reed beds, sedge hummocks and islands of wet woodland")
                .contract(Contract::Two)
                .land(4.0..=400.0)
                .climate(0.0..=0.6)
                .climb(0.5)
                .biome(
                    Biome::new()
                        .elevation(3.5..=16_000.0)
                        .temperature(SNOW_LINE + 2.0..=100.0)
                        .moisture(0.42..=1.0)
                        .slope(0.0..=0.05)
                        .wetness(0.6..=1.0),
                )
                .landform(Landform::Marsh)
                .transition(120.0)
                .reach(8.0, 8.0)
                .knob(Knob::number("pools", 0.0..=1.0, 0.55, "How much of the level ground is open water"))
                .knob(Knob::number("pool_size", 16.0..=70.0, 34.0, "Width of a pool").unit("m"))
                .knob(Knob::number("pool_depth", 0.3..=1.5, 0.7, "Depth of the pools").unit("m"))
                .knob(Knob::number("hummock_height", 0.0..=1.0, 0.45, "Height of the hummocks of sedge").unit("m"))
                .knob(Knob::number("islands", 0.0..=1.0, 0.35, "How much of the ground is drier, wooded island"))
                .knob(Knob::number("reeds", 0.0..=1.0, 0.6, "How far the reed beds spread").cosmetic())
                .knob(Knob::number("peat", 0.0..=1.0, 0.35, "From green fen to rusty bog").cosmetic())
                .knob(Knob::number("trees", 0.0..=1.0, 0.6, "How thickly trees stand on the islands").cosmetic());
        materials::declared(
            description,
            &[materials::steppe, materials::scree, materials::woodland, materials::reed_bed, materials::mud],
        )
    }

    fn features(&self, knobs: &Knobs) -> Vec<Feature> {
        let (marsh, hummock_height) = (Marsh::of(knobs), knobs.number("hummock_height"));
        vec![
            Feature::new("calm", |patch| -patch.relief()).fade(14.0).corridor(6.0),
            Feature::new("islands", move |patch| marsh.islands(patch) * 1.5).fade(12.0).corridor(8.0).mask(),
            Feature::new("level", |patch| level(patch)).fade(14.0).corridor(6.0).mask(),
            // Metres inside a pool's waterline, within ±4.
            Feature::new("margin", move |patch| {
                if patch.feature("level").is_zero() {
                    return patch.constant(-4.0);
                }
                let slope = patch.steepness(|patch| patch.base() - patch.relief());
                let sheet = patch.base().zip3(patch.feature("calm"), &slope, |base, calm, slope| {
                    let sheets = (base + calm) / STEP;
                    let off = (sheets - (sheets + 0.5).floor()).abs();
                    // On a slope, pools as narrow as their sheets would lie side by side like a fingerprint.
                    let narrow = 150.0 * math::max(slope - 0.03, 0.0);
                    (0.47 - 0.5 * RISER - off) * STEP / math::max(slope, 0.01) - 0.5 - narrow
                });
                // A bank holds the water back from wherever the framework allows no pool.
                let allowed = patch.outline_distance().zip3(
                    &patch.water_distance(),
                    &patch.base_altitude(),
                    |inset, water, up| math::min(math::min(inset - 15.0, water - 18.5), 8.0 * (up.abs() - 4.0)),
                );
                let wanted =
                    marsh.pools(patch).zip3(patch.feature("level"), patch.feature("islands"), |pool, level, island| {
                        math::min(pool - 14.0 * island, 30.0 * (level - 0.9))
                    });
                // Both of those run straight, and no shore should.
                let room = sheet.zip3(&allowed, &patch.noise(Noise::new(13.0)), |sheet, allowed, bay| {
                    math::min(sheet, allowed) - 4.5 * ramp(bay, -0.5, 0.8)
                });
                room.zip(&wanted, |room, wanted| math::clamp(math::smooth_min(room, wanted, 5.0), -4.0, 4.0))
            })
            .mask(),
            Feature::new("hummocks", move |patch| {
                let lumps = patch.noise(Noise::new(8.0).octaves(2).gain(0.9));
                lumps.zip(patch.feature("margin"), |lump, margin| {
                    hummock_height * (0.1 + 0.8 * lump) * ramp(margin, 0.0, -3.0)
                })
            })
            .fade(4.0)
            .corridor(4.0)
            .mask(),
        ]
    }

    fn shape(&self, _: &Knobs) -> Option<Shape> {
        let shape = Shape::new(|patch, height| {
            let sheets = height.zip3(patch.feature("level"), patch.feature("margin"), |height, level, margin| {
                let sheet = profile::terrace(height, STEP, RISER) + 0.2 * profile::bank(-0.5 * margin);
                // Away from the pools the sheets need not show.
                mix(height, sheet, math::min(1.2 * level, 1.0) * (1.0 - 0.7 * ramp(margin, -0.5, -4.0)))
            });
            let islands = patch.feature("islands").times(|| patch.feature("margin").ramp(0.0, -4.0));
            sheets + islands + patch.feature("hummocks")
        });
        Some(shape.corridor(1.0).within_reach())
    }

    fn pools(&self, knobs: &Knobs) -> Option<Pools> {
        let depth = knobs.number("pool_depth");
        Some(Pools::new(move |patch, height| {
            // Only ground that came out exactly on its sheet is dug, so that the water is level.
            height.zip(patch.feature("margin"), |height, margin| {
                let is_level = (height - STEP * (height / STEP + 0.5).floor()).abs() < 1e-5;
                if is_level { depth * profile::bank(margin / 3.0) } else { 0.0 }
            })
        }))
    }

    fn paint(&self, knobs: &Knobs, ground: &Ground) -> Paint {
        let [peat, reeds, trees] = knobs.numbers(["peat", "reeds", "trees"]);
        let (country, marsh, level) = (Country::new(ground), Marsh::of(knobs), level(ground));
        let (patches, bog) = (&country.patches, |fen, bog| rgb(fen).mix(rgb(bog), peat));
        let sodden = marsh.pools(ground).zip(&level, |pool, level| 0.55 * level * ramp(pool, -7.0, 3.0));
        let moss = country.damp.zip3(patches, &level, |damp, patch, level| 0.6 * level * ramp(patch - damp, -0.7, 0.1));
        let beds = level.times(|| reed_beds(ground, reeds));
        let paint = country
            .turf(0.08)
            .tint(bog(0x5c7a40, 0x726c3e), &level * 0.75)
            .tint(bog(0x8a9a4c, 0x96683c), moss)
            .swap("reed_bed", beds.clone())
            .tint(rgb(0x9c9a58), beds * 0.45)
            .tint(bog(0x3c5a40, 0x484a38), sodden)
            .tint(bog(0x8ca04e, 0xa09454), ground.feature("hummocks").map(|up| 0.4 * ramp(up, 0.05, 0.35)));
        let paint = country::wood_floor(paint, marsh.islands(ground) * (0.85 * ramp(trees, 0.0, 0.6)))
            .over("mud", rgb(0x3e3c2a), ground.pool_depth().ramp(0.0, 0.25))
            .banks(ground, rgb(0x565034), 3.0)
            // A marsh meets the sea in mud, and has no beach.
            .over(
                "mud",
                rgb(0x7c7454),
                ground.base_altitude().zip(patches, |up, patch| ramp(up + 0.15 * patch, 0.55, 0.3)),
            );
        country.heights(paint.mottled(ground, 0.13))
    }

    fn scatter(&self, knobs: &Knobs) -> Vec<Layer> {
        let [reeds, trees] = knobs.numbers(["reeds", "trees"]);
        let (marsh, turf) = (Marsh::of(knobs), [Surface::Grass]);
        vec![
            Layer::new("reeds", Model::Reeds, 1300.0 * reeds, 1.9)
                .in_water(0.0..=0.5)
                .slope(0.0..=0.6)
                .scale(0.9..=1.6)
                .mask(move |it| {
                    let fringe = it.water_depth().zip(it.feature("margin"), |depth, margin| {
                        math::max(ramp(depth, 0.0, 0.05), ramp(margin, -2.5, -0.5) * f32::from(margin != 0.0))
                    });
                    fringe.max(&it.smooth(|it| level(it).times(|| reed_beds(it, reeds)))) * it.altitude().ramp(0.0, 0.5)
                }),
            Layer::new("sedge", Model::Grass, 420.0, 2.4)
                .on(&turf)
                .scale(1.0..=1.9)
                .tint(rgb(0x6c8c3c), rgb(0xb0a45c))
                .mask(|it| it.feature("hummocks").ramp(0.05, 0.25)),
            Layer::new("alders", Model::Broadleaf, 230.0 * trees, 4.8)
                .on(&turf)
                .scale(0.6..=1.1)
                .tint(rgb(0x3e6c34), rgb(0x74924a))
                .mask(move |it| marsh.islands(it).ramp(0.3, 0.8).times(|| country::below_tree_line(it))),
            Layer::new("snags", Model::DeadTree, 30.0 * trees, 8.0).in_water(0.0..=0.6).mask(move |it| {
                marsh.islands(it).map(|it| 4.0 * it * (1.0 - it)).times(|| country::below_tree_line(it))
            }),
            Layer::new("willows", Model::Bush, 60.0, 3.6)
                .on(&turf)
                .scale(0.8..=1.7)
                .tint(rgb(0x587c48), rgb(0x8ca068))
                .mask(|it| it.noise(Noise::new(48.0)).ramp(0.1, 0.6) * country::below_snow_line(it)),
        ]
    }
}

/// 1 where the ground is flat enough for water to stand.
fn level(area: &Area) -> Field {
    country::smooth_mask(area, &|it| country::steepness(it).ramp(0.2, 0.1))
}

fn reed_beds(area: &Area, share: f32) -> Field {
    area.smooth(|it| it.noise(Noise::new(340.0).octaves(5).gain(0.6).named("reeds")).cover(0.55 * share, 0.4))
}

/// Where the pools and the islands lie. Features, paint and scatter share the patterns by their names.
#[derive(Clone, Copy)]
struct Marsh {
    pools: f32,
    size: f32,
    islands: f32,
}

impl Marsh {
    fn of(knobs: &Knobs) -> Marsh {
        let [pools, size, islands] = knobs.numbers(["pools", "pool_size", "islands"]);
        Marsh { pools, size, islands }
    }

    /// Roughly the metres inside a pool, were the ground level. Some tracts are mostly water, and some have little.
    fn pools(self, area: &Area) -> Field {
        let near = area.noise(Noise::new(self.size).octaves(3).gain(0.42).warp(0.35 * self.size).named("pools"));
        let far = area.noise(Noise::new(9.0 * self.size).octaves(2).named("tracts"));
        let wetter = 1.2 * self.pools - 0.46 - 1.2 * ramp(self.pools, 0.15, 0.0);
        near.zip(&far, |near, far| 0.45 * self.size * (near + 0.5 * far + wetter))
    }

    fn islands(self, area: &Area) -> Field {
        area.smooth(|it| {
            it.noise(Noise::new(260.0).octaves(4).gain(0.62).named("islands")).cover(0.55 * self.islands, 0.35)
        })
    }
}
