//! Old country: moor, downs, open fields and castle earthworks.

use seamkit_contract::CellFields;
use seamkit_contract::prelude::*;

use crate::country::{self, Country};
use crate::materials;

/// A motte's top and its bailey lie on this grid, in metres.
const MODULE: f32 = 2.0;
/// The radius in metres of the largest castle's site.
const CASTLE: f32 = 50.0;
/// The most metres that the kit lifts and lowers the base.
const REACH: [f32; 2] = [32.0, 20.0];
/// What is added to the moisture that the woods of contract 2 go by.
const WOODED: f32 = -0.07;
/// The strips of a field repeat their crops after so many.
const STRIPS: f32 = 16.0;

/// Heather moor with granite tors, green downs in ridge and furrow, and mottes with level tops inside their ditches.
#[derive(Clone, Copy, Debug, Default)]
pub struct Medieval;

impl Kit for Medieval {
    fn describe(&self) -> Description {
        let description = Description::new(
            "medieval",
            "Moor and downs with granite tors, ridge and furrow, and mottes in their ditches",
        )
        .land(8.0..=160.0)
        .climate(0.0..=0.55)
        .climb(5.0)
        .biome(
            Biome::new().elevation(0.0..=16_000.0).temperature(TREE_LINE..=13.0).moisture(0.42..=1.0).slope(0.0..=0.25),
        )
        .transition(140.0)
        .reach(REACH[0], REACH[1])
        .knob(Knob::number("hill_height", 0.0..=8.0, 4.0, "Height of the rolling downs").unit("m"))
        .knob(Knob::number("moor", 0.0..=1.0, 0.45, "How much of the ground is rough moor"))
        .knob(Knob::number("tors", 0.0..=1.0, 0.6, "How many tors there are"))
        .knob(Knob::number("tor_height", 3.0..=10.0, 6.0, "Height of the tallest stacks of rock").unit("m"))
        .knob(Knob::number("mottes", 0.0..=1.0, 0.5, "How many mottes there are"))
        .knob(Knob::whole("motte_steps", 2..=6, 5, "Height of the largest mottes, in steps of 2 m"))
        .knob(Knob::whole("motte_top", 2..=4, 3, "Half the width of the largest top, in modules of 2 m"))
        .knob(Knob::number("rampart_height", 0.0..=2.5, 1.5, "Height of the bank round a bailey").unit("m"))
        .knob(Knob::number("moat_depth", 0.0..=2.0, 1.0, "Depth of the water in a ditch; 0 is dry").unit("m"))
        .knob(Knob::number("arable", 0.0..=1.0, 0.7, "How much of the downs is ploughed"))
        .knob(Knob::number("strip_width", 4.0..=10.0, 6.0, "From one furrow to the next").unit("m"))
        .knob(Knob::number("ridge_height", 0.0..=1.2, 0.6, "Height of a ridge above its furrows").unit("m"))
        .knob(Knob::number("bearing", 0.0..=90.0, 25.0, "The way that the strips run").unit("°"))
        .knob(Knob::number("heather", 0.0..=1.0, 0.55, "How much of the moor is heather").cosmetic())
        .knob(Knob::number("bracken", 0.0..=1.0, 0.45, "How far bracken spreads").cosmetic())
        .knob(Knob::number("crops", 0.0..=1.0, 0.7, "From strips under grass to corn and ploughland").cosmetic())
        .knob(Knob::number("trees", 0.0..=1.0, 0.5, "How many copses and hedges there are").cosmetic());
        materials::declared(
            description,
            &[
                materials::steppe,
                materials::scree,
                materials::woodland,
                materials::ploughland,
                materials::wheat,
                materials::heath,
                materials::bracken,
            ],
        )
    }

    fn features(&self, knobs: &Knobs) -> Vec<Feature> {
        let [downs, tors, tor_height, ridge] = knobs.numbers(["hill_height", "tors", "tor_height", "ridge_height"]);
        let (castles, land) = (Castles::of(knobs), Land::of(knobs));
        let tors = move |area: &Area| {
            country::clustered(
                area,
                Sites::new(74.0, 20.0..=34.0).chance(tors).ragged(0.3).oval(0.45).named("tors"),
                450.0,
                0.45,
            )
        };
        vec![
            Feature::new("castle", move |patch| castles.grounds(patch)).mask(),
            Feature::new("earthwork", move |patch| {
                let built = patch.feature("castle").ramp(0.0, 0.1);
                built.times(|| patch.place(castles.sites(patch), |site| castles.earthwork(site)))
            })
            .mask(),
            Feature::new("moor", move |patch| land.moor(patch) * (1.0 - patch.feature("castle"))).mask(),
            Feature::new("downs", move |patch| patch.noise(Noise::new(75.0).octaves(2).gain(0.35)) * downs).fade(20.0),
            Feature::new("tor_hill", move |patch| {
                let hills = patch.place(tors(patch), |site| {
                    let size = ramp(site.radius, 0.0, 24.0) * (0.75 + 0.25 * site.random(0));
                    move |spot| 4.0 * size * profile::dome(spot.r)
                });
                if hills.is_zero() {
                    return hills;
                }
                hills.zip3(patch.feature("moor"), patch.feature("castle"), |hill, moor, castle| {
                    hill * ramp(moor, -0.5, 0.7) * ramp(castle, 0.4, 0.0)
                })
            })
            .corridor(10.0),
            Feature::new("tors", move |patch| tor_stacks(patch, tor_height)).corridor(1.0),
            Feature::new("tussocks", |patch| {
                patch.feature("moor").times(|| patch.noise(Noise::new(9.0).octaves(2)) * 0.4)
            }),
            Feature::new("open", |patch| {
                let [moor, castle, tor] = ["moor", "castle", "tor_hill"].map(|name| patch.feature(name));
                moor.zip3(castle, tor, |moor, castle, tor| ramp(moor + 3.0 * castle + tor, 0.45, 0.15)).times(|| {
                    if country::has_climate(patch) {
                        return country::smooth_mask(patch, &|it| {
                            let dry = it.base_altitude().zip(&country::woods(it, WOODED), |up, wood| {
                                ramp(up.abs(), 2.0, 4.0) * ramp(wood, 0.4, 0.0)
                            });
                            dry * country::workable(it, 0.28)
                        });
                    }
                    let slope = patch.steepness(|patch| patch.base().clone());
                    slope.zip(&patch.base_altitude(), |slope, up| ramp(slope, 0.5, 0.35) * ramp(up.abs(), 2.0, 4.0))
                })
            })
            .fade(6.0)
            .corridor(7.0)
            .mask(),
            Feature::new("ridges", move |patch| {
                patch.feature("open").times(|| {
                    let fields = land.fields(patch);
                    fields.strip.zip(&fields.ploughed, |strip, ploughed| -0.5 * ridge * math::wave(strip) * ploughed)
                })
            })
            .corridor(1.0),
        ]
    }

    fn shape(&self, knobs: &Knobs) -> Option<Shape> {
        let castles = Castles::of(knobs);
        let shape = Shape::new(move |patch, height| {
            let castle = patch.feature("castle");
            let built =
                (!castle.is_zero()).then(|| height.mix(&(castles.level(patch) + patch.feature("earthwork")), castle));
            let held = |height, base| math::clamp(height, base - REACH[1] + 3.0, base + REACH[0] - 1.0);
            built.as_ref().unwrap_or(height).zip(patch.base(), held)
        });
        Some(shape.corridor(1.0))
    }

    fn pools(&self, knobs: &Knobs) -> Option<Pools> {
        let (castles, moat) = (Castles::of(knobs), knobs.number("moat_depth"));
        Some(Pools::new(move |patch, height| {
            patch.feature("earthwork").ramp(-1.0, -1.5).times(|| {
                let bed = patch.place(castles.sites(patch), |site| {
                    let plan = castles.plan(site);
                    move |spot| moat * profile::bank(1.0 - 2.0 * plan.ditch(plan.outside(spot)))
                });
                // Only a floor that came out level can hold water.
                bed.zip3(
                    &castles.level(patch),
                    height,
                    |bed, level, height| {
                        if (level - MODULE - height).abs() < 1e-5 { bed } else { 0.0 }
                    },
                )
            })
        }))
    }

    fn paint(&self, knobs: &Knobs, ground: &Ground) -> Paint {
        let (land, patches) = (Land::of(knobs), ground.noise(Noise::new(36.0).octaves(4).gain(0.62)));
        let [downs, tor, castle] = ["downs", "tor_hill", "castle"].map(|name| ground.feature(name));
        let dry = downs.zip(&patches, |down, patch| 0.8 * ramp(0.25 * down + patch, -0.3, 1.1));
        let wild = land.moor(ground).zip3(tor, castle, |moor, tor, castle| (moor + 0.3 * tor) * ramp(castle, 1.3, 0.3));
        let moor = wild.zip(&patches, |wild, patch| ramp(wild + 0.3 * patch, 0.3, 0.7));

        let country = Country::of(ground);
        let (paint, moor) = match &country {
            Some(country) => {
                let woods = country::woods(ground, WOODED) * (1.0 - &moor);
                (country::wood_floor(country.turf(0.02).tint(rgb(0x99a05c), dry * 0.35), woods * 0.85), moor * 0.7)
            }
            None => (Paint::new(Surface::Grass, rgb(0x6c9048)).tint(rgb(0x99a85c), dry), moor),
        };
        let paint = paint_fields(paint, knobs, ground);
        let paint = paint_moor(paint, knobs, ground, &moor, &patches);
        let paint = paint_castles(paint, ground, &patches).banks(ground, rgb(0x6b6243), 2.0).beach(ground);
        country::heights(country.as_ref(), paint_tors(paint, ground)).mottled(ground, 0.11)
    }

    fn scatter(&self, knobs: &Knobs) -> Vec<Layer> {
        let ([trees, heather], land) = (knobs.numbers(["trees", "heather"]), Land::of(knobs));
        let (turf, free) = ([Surface::Grass], |ground: &Ground| ground.feature("castle").ramp(0.3, 0.0));
        vec![
            Layer::new("copses", Model::Broadleaf, 260.0 * trees, 5.0).on(&turf).mask(move |it| {
                if country::has_climate(it) {
                    return country::woods(it, WOODED).times(|| land.moor(it).ramp(0.6, 0.3) * free(it));
                }
                it.noise(Noise::new(60.0)).ramp(0.15, 0.5).times(|| {
                    let ploughed = it.feature("open").times(|| land.ploughed(&it.cells(FURLONGS)));
                    (ploughed + it.feature("moor")).ramp(0.4, 0.0) * free(it)
                })
            }),
            Layer::new("hedges", Model::Bush, 3600.0 * trees, 1.3)
                .on(&turf)
                .mask(|it| it.feature("open").times(|| it.cells(FURLONGS).border.ramp(1.6, 0.8))),
            Layer::new("heather", Model::Bush, 520.0 * heather, 2.5)
                .on(&turf)
                .scale(0.4..=0.85)
                .tint(rgb(0x5e4a50), rgb(0x926a8a))
                .mask(|it| it.feature("moor").times(|| it.noise(Noise::new(25.0)).ramp(-0.1, 0.4))),
            Layer::new("clitter", Model::Boulder, 420.0, 2.8)
                .scale(0.4..=1.5)
                .mask(|it| it.feature("tor_hill").ramp(0.1, 1.2) * it.feature("tors").ramp(1.0, 0.2)),
            Layer::new("grass", Model::Grass, 300.0, 2.2).on(&turf).tint(rgb(0x8a9a4c), rgb(0xc0b468)).mask(free),
        ]
    }
}

/// Blocks of granite on the tops of the tors' hills, weathered into ledges.
fn tor_stacks(patch: &Patch, height: f32) -> Field {
    let hills = patch.feature("tor_hill");
    hills.ramp(0.7, 1.0).times(|| {
        let blocks = patch.cells_under(Cells::new(8.5), hills);
        hills.zip3(&blocks.value, &blocks.border, |hill, block, border| {
            let stack = ramp(hill + 1.2 * block, 1.9, 2.8) * (0.12 + (0.2 + 0.68 * block) * ramp(border, 0.0, 1.6));
            mix(stack * height, profile::terrace(stack * height, 1.7, 0.6), 0.8)
        })
    })
}

/// Strips of ploughland, grass and corn, with a green furrow between each two.
fn paint_fields(paint: Paint, knobs: &Knobs, ground: &Ground) -> Paint {
    let (open, crops) = (ground.feature("open"), 1.3 * knobs.number("crops"));
    if open.is_zero() {
        return paint;
    }
    let fields = Land::of(knobs).fields(ground);
    let crop = fields.strip.zip(&fields.kind, |strip, kind| {
        let lot = strip.floor() - STRIPS * (strip / STRIPS).floor();
        0.6 * (7.0 * kind).fract() + 0.4 * (0.618 * lot).fract()
    });
    // Contract 2 is painted every metre, where a narrower furrow would have a saw's teeth.
    let lip = if country::has_climate(ground) { -0.3 } else { 0.3 };
    let (ploughed, furrow) = (fields.ploughed * open, fields.strip.map(|strip| ramp(math::wave(strip), lip, 1.0)));
    let sown = |from, to| {
        crop.zip3(&ploughed, &furrow, |crop, ploughed, furrow| ramp(crop, from, to) * ploughed * (1.0 - furrow) * crops)
    };
    let corn = sown(0.45, 0.66);
    paint
        .over("ploughland", rgb(0x86643f), sown(0.34, 0.28))
        .swap("wheat", corn.ramp(0.2, 0.5))
        .tint(rgb(0xd8bb5e), corn)
        .tint(rgb(0x4f7335), ploughed * furrow * 0.6)
}

/// Dry grass, with drifts of bracken and heather.
fn paint_moor(paint: Paint, knobs: &Knobs, ground: &Ground, moor: &Field, patches: &Field) -> Paint {
    if moor.is_zero() {
        return paint;
    }
    let ([heather, bracken], grain) =
        (knobs.numbers(["heather", "bracken"]), ground.noise(country::fine(ground, 3.5, 4.0)));
    let (mut drifts, thick) = (patches + &grain * 0.2, moor * 0.85);
    if country::has_climate(ground) {
        // Whole hillsides are of one or the other.
        drifts = drifts * 0.45 + ground.smooth(|it| it.noise(Noise::new(380.0).octaves(3).gain(0.6)) * 0.8);
    }
    let (ferns, ling) = ((-&drifts).cover(0.6 * bracken, 0.6) * &thick, drifts.cover(0.8 * heather, 0.55) * &thick);
    paint
        .swap("bracken", ferns.ramp(0.1, 0.45))
        .swap("heath", ling.ramp(0.1, 0.45))
        .tint(rgb(0x8f8c58), moor.clone())
        .tint(rgb(0x8e6c40), ferns)
        .tint(rgb(0x5e4c46), ling)
        .tint(rgb(0x836278), drifts.cover(0.65 * heather, 0.5) * thick * grain.ramp(-1.2, 0.8))
}

/// Green banks, trodden earth on the level tops, and mud in the ditch.
fn paint_castles(paint: Paint, ground: &Ground, patches: &Field) -> Paint {
    let (castle, works, slope) = (ground.feature("castle"), ground.feature("earthwork"), ground.slope());
    if castle.is_zero() {
        return paint;
    }
    let trodden = works
        .zip3(slope, patches, |up, slope, patch| ramp(up, 1.5, 1.95) * ramp(slope, 0.2, 0.05) * ramp(patch, -1.4, 0.3));
    paint.tint(rgb(0x527f38), castle * slope.ramp(0.25, 0.8) * 0.7).over(Surface::Dirt, rgb(0xb09a6a), trodden).over(
        Surface::Dirt,
        rgb(0x5d5538),
        works.ramp(-1.1, -1.9),
    )
}

/// Pale granite, darker in its clefts.
fn paint_tors(paint: Paint, ground: &Ground) -> Paint {
    let tors = ground.feature("tors");
    if tors.is_zero() {
        return paint;
    }
    let rock = tors.ramp(0.15, 0.7);
    paint
        .over(Surface::Rock, rgb(0xa9a59b), rock.clone())
        .tint(rgb(0x5f5d5c), rock * ground.slope().ramp(0.3, 3.0) * 0.5)
}

const FURLONGS: Cells = Cells::new(62.0).named("furlongs");

/// How the land is used. Features, paint and scatter share its patterns by their names.
#[derive(Clone, Copy)]
struct Land {
    moor: f32,
    arable: f32,
    width: f32,
    bearing: f32,
}

struct Fields {
    /// 1 in a ploughed furlong, and 0 on its headland.
    ploughed: Field,
    /// Counts the strips. A furrow lies on each whole number.
    strip: Field,
    /// A random number for each furlong.
    kind: Field,
}

impl Land {
    fn of(knobs: &Knobs) -> Land {
        let [moor, arable, width, bearing] = knobs.numbers(["moor", "arable", "strip_width", "bearing"]);
        Land { moor, arable, width, bearing }
    }

    fn moor(self, area: &Area) -> Field {
        if !country::has_climate(area) {
            return area.noise(Noise::new(250.0).octaves(3).named("moor")).cover(self.moor, 0.25);
        }
        // Moor takes the tops, and leaves the valleys green.
        country::smooth_mask(area, &|it| {
            let tracts = it.noise(Noise::new(520.0).octaves(4).gain(0.6).named("moor"));
            tracts.zip(it.flow(), |tract, flow| tract + 0.7 * (0.25 - flow)).cover(self.moor, 0.3)
        })
    }

    fn fields(self, area: &Area) -> Fields {
        let cells = area.cells(FURLONGS);
        let [one, other] = [0.0, 90.0].map(|turn| area.phase(STRIPS * self.width, self.bearing + turn));
        let across =
            cells.value.zip3(&one, &other, |kind, one, other| if (23.0 * kind).fract() < 0.5 { one } else { other });
        let strip =
            across.zip(&area.noise(Noise::new(70.0).named("bend")), |across, bend| STRIPS * across + 0.6 * bend);
        Fields { ploughed: self.ploughed(&cells), strip, kind: cells.value }
    }

    fn ploughed(self, furlongs: &CellFields) -> Field {
        furlongs.value.zip(&furlongs.border, |kind, border| f32::from(kind < self.arable) * ramp(border, 1.5, 4.0))
    }
}

/// A motte and its bailey, inside one ditch.
#[derive(Clone, Copy)]
struct Castles {
    /// The share of the sites that are built on in a small block.
    chance: f32,
    /// The share of those that a wide region keeps.
    crowding: f32,
    height: f32,
    top: f32,
    rampart: f32,
}

/// One castle's measures, in metres.
#[derive(Clone, Copy)]
struct Plan {
    scale: f32,
    /// From the site's centre towards the motte, along x or z. The bailey lies the other way.
    way: [f32; 2],
    height: f32,
    top: f32,
}

impl Castles {
    fn of(knobs: &Knobs) -> Castles {
        let [mottes, height, top, rampart] = knobs.numbers(["mottes", "motte_steps", "motte_top", "rampart_height"]);
        let (chance, crowding) = (math::min(2.0 * mottes, 1.0), math::max(1.6 * mottes - 0.6, 0.2));
        Castles { chance, crowding, height, top, rampart }
    }

    fn sites(self, area: &Area) -> Sites {
        if country::has_climate(area) {
            // A castle is a rare sight, and they come in all sizes.
            let sites = Sites::new(2.0 * CASTLE + 2.0 * MODULE, 0.78 * CASTLE..=CASTLE)
                .chance(self.chance)
                .snap(MODULE)
                .apart(1.0);
            return sites
                .heartland(self.crowding)
                .clustered(260.0, 0.1 + 0.2 * self.crowding)
                .even(13.0)
                .dry()
                .named("castles");
        }
        let sites =
            Sites::new(2.0 * CASTLE + 2.0 * MODULE, 0.84 * CASTLE..=CASTLE).chance(self.chance).snap(MODULE).apart(1.0);
        sites.heartland(self.crowding).even(15.0).dry().named("castles")
    }

    /// 1 on the ground that a castle takes. The edge of a wide region is thinned as its heartland is, or castles would
    /// stand in a row along it.
    fn grounds(self, patch: &Patch) -> Field {
        patch.place(self.sites(patch), |site| {
            let on_edge = (0.6..1.0).contains(&patch.enclosure(site));
            let built = f32::from(!on_edge || site.random(1) < self.crowding);
            move |spot| built * ramp(spot.r, 1.0, 0.82)
        })
    }

    /// The height of the ground that each castle stands on.
    fn level(self, patch: &Patch) -> Field {
        patch.place(self.sites(patch), |site| {
            let level = MODULE * (site.base() / MODULE + 0.8).floor();
            move |_| level
        })
    }

    fn plan(self, site: &Site) -> Plan {
        let scale = site.radius / CASTLE;
        let modules = |count: f32| MODULE * math::max((count * scale + 0.5).floor(), 1.0);
        let way = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]][(4.0 * site.random(0)) as usize % 4];
        Plan { scale, way, height: MODULE + modules(self.height - 1.0), top: modules(self.top) }
    }

    /// Metres above the castle's level.
    fn earthwork(self, site: &Site) -> impl Fn(Spot) -> f32 + use<> {
        let plan = self.plan(site);
        #[inline(always)]
        move |spot| {
            let ([x, z], [foot, bailey]) = (plan.off_motte(spot), plan.outside(spot));
            let out = math::length(math::max(x.abs() - plan.top, 0.0), math::max(z.abs() - plan.top, 0.0));
            let up = if foot < 0.0 { -foot / (out - foot) } else { 0.0 };
            let bank = self.rampart * plan.scale * ramp((bailey + 2.5).abs(), 2.5, 0.3) * ramp(foot, 0.0, 4.0);
            let yard = MODULE * ramp(bailey, 0.5, -2.5) + bank;
            let ditch = 1.0 - profile::bank((plan.ditch([foot, bailey]) - 0.5) / 0.65);
            math::max(plan.height * mix(up, ramp(up, 0.0, 1.0), 0.4), yard) - MODULE * ditch
        }
    }
}

impl Plan {
    fn off_motte(self, spot: Spot) -> [f32; 2] {
        let off = MODULE * (5.2 * self.scale).floor();
        [spot.along - off * self.way[0], spot.across - off * self.way[1]]
    }

    /// Metres outside the motte's foot, and outside the bailey.
    fn outside(self, spot: Spot) -> [f32; 2] {
        let ([x, z], off) = (self.off_motte(spot), 14.5 * self.scale);
        let bailey = math::length(spot.along + off * self.way[0], spot.across + off * self.way[1]);
        [math::length(x, z) - 19.5 * self.scale, bailey - 15.5 * self.scale]
    }

    /// 0 along the middle of the ditch, 0.5 at its waterline and 1 at its lips, for a place so far [outside](Plan::outside).
    fn ditch(self, [foot, bailey]: [f32; 2]) -> f32 {
        (math::min(foot, bailey) / (1.5 + 3.0 * self.scale) - 1.15).abs()
    }
}
