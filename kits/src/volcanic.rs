//! A field of young volcanoes.

use seamkit_contract::prelude::*;

use crate::country;
use crate::materials;

/// The most metres that the kit lifts and lowers the base.
const REACH: [f32; 2] = [54.0, 16.0];
/// Where a cone's rim is, as a share of its radius.
const RIM: f32 = 0.3;
/// The least step from one column's top to the next, in metres.
const STEP: f32 = 0.6;

/// Cinder cones, lobed lava flows with glowing fissures, level pools of lava, and steps of basalt columns.
#[derive(Clone, Copy, Debug, Default)]
pub struct Volcanic;

impl Kit for Volcanic {
    fn describe(&self) -> Description {
        let description =
            Description::new("volcanic", "Cinder cones, lava flows and pools, glowing fissures and basalt columns")
                .land(5.0..=300.0)
                .climate(0.4..=1.0)
                .climb(7.0)
                .biome(
                    Biome::new()
                        .elevation(0.0..=16_000.0)
                        .temperature(TREE_LINE..=100.0)
                        .moisture(0.0..=0.4)
                        .slope(0.0..=0.3)
                        .wetness(0.0..=0.4),
                )
                .transition(200.0)
                .reach(REACH[0], REACH[1])
                .knob(Knob::number("cones", 0.0..=1.0, 0.92, "How many cinder cones there are"))
                .knob(Knob::number("cone_radius", 35.0..=80.0, 68.0, "Radius of the largest cones").unit("m"))
                .knob(Knob::number("steepness", 0.25..=0.55, 0.46, "A cone's height, as a share of its radius"))
                .knob(Knob::number("gullies", 0.0..=1.0, 0.6, "How deeply the flanks are gullied"))
                .knob(Knob::number("vents", 0.0..=1.0, 0.4, "How many small spatter cones there are"))
                .knob(Knob::number("active", 0.0..=1.0, 0.6, "The share of the cones with lava in their craters"))
                .knob(Knob::number("flows", 0.0..=1.0, 0.58, "How much of the ground lava flows cover"))
                .knob(Knob::number("flow_height", 1.0..=4.0, 2.4, "Height of a flow's front").unit("m"))
                .knob(Knob::number("roughness", 0.0..=1.0, 0.55, "From smooth flows to clinker"))
                .knob(Knob::number("fissures", 0.0..=1.0, 0.5, "How much of the young flows is split and glowing"))
                .knob(Knob::number("lava_pools", 0.0..=1.0, 0.4, "How many pools of lava there are"))
                .knob(Knob::number("columns", 0.0..=1.0, 0.5, "How many outcrops of basalt columns there are"))
                .knob(Knob::number("column_width", 3.5..=8.0, 5.0, "Width of a column").unit("m"))
                .knob(Knob::number("redness", 0.0..=1.0, 0.7, "How red the cinders are").cosmetic())
                .knob(Knob::number("sulphur", 0.0..=1.0, 0.5, "Yellow crusts round craters and pools").cosmetic())
                .knob(
                    Knob::number("plants", 0.0..=1.0, 0.35, "Moss, scrub and dead trees on the older ground")
                        .cosmetic(),
                );
        materials::declared(description, &[materials::dust, materials::basalt, materials::moss, materials::scree])
    }

    fn features(&self, knobs: &Knobs) -> Vec<Feature> {
        let [flows, front, roughness, fissures] = knobs.numbers(["flows", "flow_height", "roughness", "fissures"]);
        let [vents, pools, columns, width] = knobs.numbers(["vents", "lava_pools", "columns", "column_width"]);
        let cones = Cones::of(knobs);
        vec![
            Feature::new("cones", move |patch| {
                let small = country::clustered(
                    patch,
                    Sites::new(66.0, 14.0..=26.0).chance(vents).ragged(0.25).oval(0.2),
                    FIELD,
                    0.18,
                );
                let [large, small] =
                    [cones.sites(patch), small].map(|sites| patch.place(sites, |site| cones.cone(site)));
                let cones = large.max(&small);
                if cones.is_zero() {
                    return cones;
                }
                cones.zip(&patch.noise(Noise::new(15.0).octaves(2)), |cone, lump| {
                    cone + 1.1 * lump * ramp(cone, 0.0, 14.0)
                })
            })
            .corridor(12.0),
            Feature::new("gullies", move |patch| patch.place(cones.sites(patch), |site| cones.gullies(site)))
                .corridor(12.0),
            Feature::new("summit", move |patch| patch.place(cones.sites(patch), |_| |spot| ramp(spot.r, 0.8, 0.15)))
                .corridor(16.0)
                .mask(),
            Feature::new("crater", move |patch| {
                patch.feature("summit").ramp(0.7, 0.8).times(|| {
                    patch.place(cones.sites(patch), |site| {
                        let molten = f32::from(site.random(2) < cones.active);
                        move |spot| molten * ramp(spot.r, 0.85 * RIM, 0.5 * RIM)
                    })
                })
            })
            .mask(),
            Feature::new("pool", move |patch| {
                let ponds = patch.place(ponds(patch, pools), |_| |spot| ramp(spot.r, 1.0, 0.55));
                ponds.times(|| patch.feature("cones").ramp(3.0, 0.5))
            })
            .mask(),
            Feature::new("outcrop", move |patch| {
                let sites = Sites::new(88.0, 19.0..=32.0).chance(columns).ragged(0.3).oval(0.4);
                let mass = patch.place(country::clustered(patch, sites, 380.0, 0.14), |_| {
                    |spot| math::min(1.3 * (1.0 - spot.r), 1.0)
                });
                if mass.is_zero() {
                    return mass;
                }
                mass.zip3(patch.feature("cones"), patch.feature("pool"), |mass, cone, pool| {
                    mass * ramp(cone, 6.0, 1.0) * ramp(pool, 0.5, 0.0)
                })
            })
            .corridor(6.0)
            .mask(),
            // The metres by which the front of a flow bulges, or draws back from what stands in its way.
            Feature::new("lobes", |patch| {
                let [cones, outcrop, pool] = ["cones", "outcrop", "pool"].map(|name| patch.feature(name));
                let blocked = cones.zip3(outcrop, pool, |cone, rock, pool| 2.5 * cone + 25.0 * math::max(rock, pool));
                let (toes, tongues) = (patch.cells(Cells::new(15.0)).centre, patch.noise(Noise::new(40.0)));
                toes.zip3(&tongues, &blocked, |toe, tongue, blocked| 5.0 - toe + 13.0 * tongue - blocked)
            })
            .mask(),
            Feature::new("old_flow", move |patch| flow(patch, 1.15 * flows, 0.8 * front)).corridor(3.0),
            Feature::new("young_flow", move |patch| flow(patch, 0.85 * flows, front)).corridor(3.0),
            Feature::new("clinker", move |patch| {
                let [young, old, summit] = ["young_flow", "old_flow", "summit"].map(|name| patch.feature(name));
                let rough = young.zip3(old, summit, |young, old, top| ramp(young + 0.5 * old, 0.0, front) + 0.35 * top);
                let lumps = patch.noise(country::fine(patch, 6.5, 8.0).octaves(2).gain(0.7));
                lumps.zip3(&rough, patch.feature("outcrop"), |lump, rough, rock| {
                    lump * (rough + 0.12) * ramp(rock, 0.2, 0.0) * roughness
                })
            }),
            Feature::new("fissures", move |patch| {
                let thick = patch.feature("young_flow").ramp(0.8 * front, front);
                // In contract 2 most of a wide field has cooled.
                let fresh =
                    || country::with_climate(patch, |it| it.noise(Noise::new(520.0)).cover(0.6 * fissures, 0.3));
                let hot = thick.times(|| patch.noise(Noise::new(90.0)).cover(0.85 * fissures, 0.5) * fresh());
                hot.times(|| {
                    let cracks = patch.cells_under(Cells::new(19.0).warp(3.0), &hot).border;
                    cracks.zip(&hot, |border, hot| -ramp(border, 0.7 + 1.1 * hot, 0.1))
                })
            })
            .corridor(1.0),
            Feature::new("columns", move |patch| {
                let outcrop = patch.feature("outcrop");
                outcrop.ramp(0.02, 0.2).times(|| {
                    let cells = patch.cells_under(Cells::new(width).honeycomb(), outcrop);
                    outcrop.zip3(&cells.value, &cells.border, |mass, column, border| {
                        4.0 * mass + (STEP * (4.0 * column).floor() + 0.3) * ramp(border, 0.0, 1.1)
                    })
                })
            })
            .corridor(1.0),
        ]
    }

    fn shape(&self, knobs: &Knobs) -> Option<Shape> {
        let (cones, pools) = (Cones::of(knobs), knobs.number("lava_pools"));
        let shape = Shape::new(move |patch, height| {
            let (pool, crater) = (patch.feature("pool"), patch.feature("crater"));
            let mut height = height.clone();
            if !pool.is_zero() {
                let level = patch.place(ponds(patch, pools), |site| {
                    let level = (site.base() + 0.7).floor();
                    move |_| level
                });
                height = height.mix(&level, pool);
            }
            if !crater.is_zero() {
                let level = patch.place(cones.sites(patch), |site| {
                    let level = (site.base() + 0.76 * cones.height(site) + 0.5).floor();
                    move |spot| if spot.r < RIM { level } else { 0.0 }
                });
                height = height.mix(&level, crater);
            }
            height.zip(patch.base(), |height, base| math::clamp(height, base - REACH[1] + 1.0, base + REACH[0] - 1.0))
        });
        Some(shape.corridor(1.0))
    }

    fn paint(&self, knobs: &Knobs, ground: &Ground) -> Paint {
        let [redness, sulphur, plants, front] = knobs.numbers(["redness", "sulphur", "plants", "flow_height"]);
        let [region, redness] = if country::has_climate(ground) { [1100.0, 0.65 * redness] } else { [330.0, redness] };
        let (patches, region) =
            (ground.noise(Noise::new(32.0).octaves(4).gain(0.68)), ground.noise(Noise::new(region).octaves(2)));
        let (slope, cones, summit) = (ground.slope(), ground.feature("cones"), ground.feature("summit"));
        let [old, young] = ["old_flow", "young_flow"].map(|name| ground.feature(name).ramp(0.05 * front, 0.35 * front));
        let ash = patches.zip(&region, |patch, region| 0.8 * ramp(0.6 * patch - region, -0.3, 0.9));
        let moss = patches.zip(&region, |patch, region| 0.6 * patch + 0.8 * region).cover(plants, 0.5);
        let cinders = cones.zip(&patches, |cone, patch| ramp(cone * (1.0 + 0.65 * patch), 0.1, 2.8));
        let rust = cones.zip3(summit, &patches, |cone, top, patch| top + 0.3 * ramp(cone, 2.0, 9.0) + 0.45 * patch);
        let rust = rust.zip3(&region, &cinders, |rust, region, cinder| {
            1.2 * redness * cinder * ramp(rust + 0.3 * region, 0.0, 1.2)
        });
        let ribs = cinders.zip(ground.feature("gullies"), |cinder, cut| 0.35 * cinder * ramp(cut, -1.5, 0.0));
        let crests = young.zip(ground.feature("clinker"), |young, lump| 0.7 * young * ramp(lump, 0.0, 0.5));
        let mut paint = Paint::new("dust", rgb(0x7b736d)).tint(rgb(0xa29587), ash);
        if country::has_climate(ground) {
            // Dry grass has taken the older ash, and the rises are swept down to dark rock.
            paint = paint
                .tint(rgb(0x564c48), ground.smooth(|it| (it.moisture() - country::damp(it)).ramp(-0.04, 0.12) * 0.7))
                .tint(rgb(0x8c8858), ground.smooth(|it| country::damp(it).ramp(0.25, 0.55) * 0.7));
        }
        let mut paint = paint
            .over("basalt", rgb(0x5a4e4a), old.zip(&patches, |old, patch| old * (0.9 + 0.3 * patch)))
            .over("moss", rgb(0x6e7a45), moss.zip(slope, |moss, slope| 0.85 * moss * ramp(slope, 0.7, 0.3)))
            .over("scree", rgb(0x4a4142), cinders)
            .tint(rgb(0x7d7169), ribs)
            .tint(rgb(0x944a34), rust)
            .over("basalt", rgb(0x2b292f), young)
            .tint(rgb(0x4c484e), crests);
        if !ground.feature("columns").is_zero() {
            let columns = ground.feature("columns").ramp(0.2, 0.8);
            paint = paint.over("basalt", rgb(0x7d828c), columns.clone());
            paint = paint.tint(rgb(0x3c3e46), columns * slope.ramp(0.2, 1.8));
        }
        let basin = ground.feature("pool").max(ground.feature("crater"));
        let vents = basin.zip(summit, |basin, top| math::max(ramp(basin, 0.0, 0.5), ramp(top, 0.75, 1.0)));
        let paint = paint.tint(rgb(0xe4bf52), vents.times(|| patches.cover(0.7 * sulphur, 0.5) * 0.75));
        paint_lava(country::snowed(ground, paint), ground, &basin)
            .banks(ground, rgb(0x45403e), 2.5)
            .beach(ground)
            .mottled(ground, 0.14)
    }

    fn scatter(&self, knobs: &Knobs) -> Vec<Layer> {
        let (plants, old) = (knobs.number("plants"), [Surface::Sand, Surface::Grass]);
        vec![
            Layer::new("bombs", Model::Boulder, 90.0, 3.5)
                .on(&[Surface::Sand, Surface::Gravel])
                .scale(0.3..=1.4)
                .tint(rgb(0x322e30), rgb(0x6e4a3e))
                .mask(|it| it.feature("cones").map(|cone| 0.12 + 0.88 * ramp(cone, 0.0, 0.5) * ramp(cone, 7.0, 2.0))),
            Layer::new("dead_trees", Model::DeadTree, 70.0 * plants, 6.0)
                .on(&old)
                .altitude(2.0..=f32::INFINITY)
                .ceiling(2000.0)
                .mask(|it| it.noise(Noise::new(70.0)).ramp(0.0, 0.5) * country::below_tree_line(it)),
            Layer::new("scrub", Model::Bush, 240.0 * plants, 3.0)
                .on(&[Surface::Grass])
                .scale(0.4..=0.9)
                .tint(rgb(0x566e34), rgb(0x8c9444)),
        ]
    }
}

/// The width of a field of cones in contract 2, in metres.
const FIELD: f32 = 650.0;

/// What glows: the fissures, and the crusted lava in each `basin`.
fn paint_lava(mut paint: Paint, ground: &Ground, basin: &Field) -> Paint {
    if !ground.feature("fissures").is_zero() {
        let crack = ground.feature("fissures").zip(basin, |fissure, basin| -fissure * ramp(basin, 0.5, 0.1));
        paint = paint
            .tint(rgb(0x8c2412), crack.ramp(0.0, 0.4))
            .over(Surface::Lava, rgb(0xff6a14), crack.ramp(0.25, 0.75))
            .tint(rgb(0xffc63c), crack.ramp(0.7, 1.15));
    }
    if basin.is_zero() {
        return paint;
    }
    let (molten, crust) = (basin.ramp(0.9, 1.0), ground.cells_under(Cells::new(4.5), basin).border);
    paint
        .over("basalt", rgb(0x35231f), basin.ramp(0.55, 0.85))
        .over(Surface::Lava, rgb(0xff8a1a), molten.clone())
        .tint(rgb(0xffd84e), &molten * crust.ramp(0.5, -0.1) * 0.8)
        .tint(rgb(0xa8220c), molten * crust.ramp(0.2, 1.2) * 0.9)
}

/// The cinder cones.
#[derive(Clone, Copy)]
struct Cones {
    chance: f32,
    size: f32,
    steepness: f32,
    gullies: f32,
    active: f32,
}

impl Cones {
    fn of(knobs: &Knobs) -> Cones {
        let [chance, size, steepness, gullies, active] =
            knobs.numbers(["cones", "cone_radius", "steepness", "gullies", "active"]);
        Cones { chance, size, steepness, gullies, active }
    }

    fn sites(self, area: &Area) -> Sites {
        let sites = if country::has_climate(area) {
            // They stand far apart, and few are of one size.
            Sites::new(2.3 * self.size, 0.6 * self.size..=1.1 * self.size).clustered(FIELD, 0.36)
        } else {
            Sites::new(1.55 * self.size, 0.58 * self.size..=self.size)
        };
        sites.chance(self.chance).heartland(0.55).apart(0.6).ragged(0.22).oval(0.2).dry().named("cones")
    }

    fn height(self, site: &Site) -> f32 {
        self.steepness * site.radius * (0.75 + 0.25 * site.random(0))
    }

    /// Flanks up to a lopsided rim, and a crater inside it.
    fn cone(self, site: &Site) -> impl Fn(Spot) -> f32 + use<> {
        let (height, lean, level) = (self.height(site), 0.3 / site.radius, site.base());
        move |spot| {
            let (up, inner) = ((1.0 - spot.r) * (1.0 / (1.0 - RIM)), spot.r * (1.0 / RIM));
            let flank = up * (0.75 + 0.25 * up) * ramp(up, -0.1, 0.25);
            let body = math::smooth_min(flank, 0.62 + 0.38 * inner * inner, 0.08);
            let upright = math::clamp(level - spot.base, -8.0, 8.0) * ramp(up, 0.0, 1.0);
            math::max(height * body * (1.0 + lean * spot.along) + upright, 0.0)
        }
    }

    /// Furrows that notch the rim and die out towards the foot.
    fn gullies(self, site: &Site) -> impl Fn(Spot) -> f32 + use<> {
        let (count, shift) = ((4.0 + 0.16 * site.radius) as u32, site.random(1));
        let depth = 0.19 * self.gullies * self.height(site);
        move |spot| {
            let gully = 1.0 - spot.spokes(count, shift + 0.2 * spot.r).abs();
            -depth * gully * ramp(spot.r, 0.7 * RIM, 0.55) * ramp(spot.r, 1.0, 0.6)
        }
    }
}

fn ponds(area: &Area, chance: f32) -> Sites {
    let sites =
        Sites::new(105.0, 16.0..=28.0).chance(chance).apart(1.0).ragged(0.45).oval(0.4).even(3.5).dry().named("ponds");
    country::clustered(area, sites, FIELD, 0.25)
}

/// A sheet of lava over `share` of the ground. Its lobed front stops short of the outline and of water.
fn flow(patch: &Patch, share: f32, thickness: f32) -> Field {
    let tongues = Noise::new(190.0).octaves(3).gain(0.65).warp(50.0);
    let spread = if country::has_climate(patch) {
        // Lava lies in wide fields, runs down the valleys, and lies on no steep slope.
        patch.smooth(|it| {
            let fields = it.noise(Noise::new(1000.0).octaves(2)) + it.noise(tongues) * 0.5;
            fields.zip3(it.flow(), &country::steepness(it), |field, flow, slope| {
                1.1 * field - 0.12 + 0.6 * (flow - 0.35) - ramp(slope, 0.3, 0.9)
            })
        })
    } else {
        patch.noise(tongues)
    };
    let inside = spread.zip3(patch.outline_distance(), &patch.water_distance(), |spread, inset, water| {
        let room = math::min(inset - 15.0, water - 12.0 + 60.0 * ramp(water, 20.0, 32.0));
        math::min(85.0 * (spread + 1.5 * (share - 0.5)), math::min(room, 16.0))
    });
    inside.zip(patch.feature("lobes"), |inside, lobe| {
        thickness * (0.85 * ramp(inside + lobe, 0.0, 4.5) + 0.15 * ramp(inside + lobe, 2.0, 9.0))
    })
}
