//! Ground that is graded for a town.

use seamkit_contract::prelude::*;

use crate::country::{self, Country};
use crate::materials;

/// The edges of the lots lie on the world's grid of this many metres.
const MODULE: f32 = 4.0;
/// No lot is halved to less than this many metres.
const SMALLEST: f32 = 12.0;

/// In contract 2, no ground is graded that is steeper than this.
const STEEPEST: f32 = 0.3;

/// Level lots on the 4 m grid, with graded embankments between them and knolls in the parks. In contract 2, what is
/// level between two lots is a paved lane.
#[derive(Clone, Copy, Debug, Default)]
pub struct City;

impl Kit for City {
    fn describe(&self) -> Description {
        let description =
            Description::new("city", "Level lots on a 4 m grid, graded embankments, and parks with knolls")
                .land(5.0..=120.0)
                .climate(0.2..=0.85)
                .climb(4.0)
                .biome(
                    Biome::new()
                        .elevation(0.0..=16_000.0)
                        .temperature(7.0..=30.0)
                        .moisture(0.3..=0.75)
                        .slope(0.0..=0.06)
                        .wetness(0.0..=0.6),
                )
                .landform(Landform::Plain)
                .transition(24.0)
                .reach(24.0, 18.0)
                .knob(Knob::number("lot_size", 28.0..=56.0, 32.0, "Usual width of a lot with its embankment").unit("m"))
                .knob(Knob::whole("embankment", 1..=3, 1, "Width of the bank between two lots, in modules of 4 m"))
                .knob(Knob::whole("steps", 1..=4, 1, "Levels to each 4 m of height; 1 keeps lots on the module"))
                .knob(Knob::number("district_height", 0.0..=10.0, 5.0, "How far districts are built up").unit("m"))
                .knob(Knob::number("stagger", 0.0..=1.0, 0.35, "How much neighbouring lots differ in level"))
                .knob(Knob::number("earthwork_depth", 4.0..=14.0, 8.0, "The most cut or fill for a lot").unit("m"))
                .knob(Knob::number("parks", 0.0..=1.0, 0.17, "The share of the plots that are parks"))
                .knob(Knob::number("knoll_height", 0.0..=9.0, 5.5, "Height of the knolls in the parks").unit("m"))
                .knob(Knob::number("roughness", 0.0..=1.0, 0.4, "Hummocks in the ground that is not graded"))
                .knob(Knob::number("lawns", 0.0..=1.0, 0.3, "The share of the lots that are grassed").cosmetic())
                .knob(Knob::number("weeds", 0.0..=1.0, 0.3, "How far weeds have taken the bare lots").cosmetic())
                .knob(Knob::number("dryness", 0.0..=1.0, 0.1, "From watered green to parched").cosmetic())
                .knob(Knob::number("trees", 0.0..=1.0, 0.6, "How many trees the parks and embankments have").cosmetic())
                .knob(Knob::number("flowers", 0.0..=1.0, 0.4, "Beds of flowers in the parks").cosmetic());
        materials::declared(description, &[materials::steppe, materials::meadow, materials::lawn, materials::cobbles])
    }

    fn features(&self, knobs: &Knobs) -> Vec<Feature> {
        let [knoll_height, roughness] = knobs.numbers(["knoll_height", "roughness"]);
        let plan = Plan::of(knobs);
        let lots =
            move |name, pick: fn(LotFields) -> Field| Feature::new(name, move |patch| pick(plan.grade(patch))).mask();
        vec![
            lots("cover", |lots| lots.cover),
            lots("level", |lots| lots.level),
            lots("lot", |lots| lots.value),
            Feature::new("rises", move |patch| patch.noise(DISTRICTS).ramp(-0.4, 0.6) * plan.rises).fade(24.0),
            Feature::new("knolls", move |patch| {
                (country::workable(patch, STEEPEST) * country::inside(patch, 22.0)).times(|| {
                    let (plots, lumps) = (patch.plots(plan.plots), patch.noise(Noise::new(17.0).octaves(2).gain(0.35)));
                    plots.value.zip3(&plots.r, &lumps, |value, r, lump| {
                        let knoll = profile::dome(r * (1.12 + 0.12 * lump)) * (0.75 + 0.25 * lump);
                        f32::from(value < plan.parks) * knoll * knoll_height
                    })
                })
            })
            .fade(8.0)
            .corridor(8.0),
            Feature::new("hummocks", move |patch| patch.noise(Noise::new(12.0).octaves(2)) * (0.8 * roughness))
                .fade(6.0),
        ]
    }

    fn shape(&self, _: &Knobs) -> Option<Shape> {
        let graded = |patch: &Patch, height: &Field| patch.feature("level") + (1.0 - patch.feature("cover")) * height;
        Some(Shape::new(graded).corridor(1.0).within_reach())
    }

    fn paint(&self, knobs: &Knobs, ground: &Ground) -> Paint {
        let green = |lush, dry| rgb(lush).mix(rgb(dry), knobs.number("dryness"));
        let (slope, lot, cover) = (ground.slope(), ground.feature("lot"), ground.feature("cover"));
        let (patches, grain) =
            (ground.noise(country::fine(ground, 24.0, 32.0).octaves(4).gain(0.6)), ground.noise(Noise::new(4.0)));
        let lawns = knobs.number("lawns");
        // A lot's value runs from 1 to 2: lawns first, then earth, sand and gravel.
        let from = |share: f32| lot.map(|value| f32::from(value >= 1.0 + mix(lawns, 1.0, share)));
        let (level, bare) = (lot.ramp(0.5, 1.0), from(0.0));
        let shade = lot.map(|value| (value * 37.0).fract());
        let mown = ground.phase(2.0 * MODULE, 90.0).map(|phase| ramp(math::wave(phase), -0.3, 0.3));
        let weeds = (&patches + &grain * 0.3).cover(0.7 * knobs.number("weeds"), 0.7) * &bare;
        let beds = ground.feature("knolls").ramp(0.3, 1.0)
            * (&grain * 0.5 - &patches).cover(0.3 * knobs.number("flowers"), 0.2);
        let country = Country::of(ground);
        let paint = match &country {
            Some(country) => country.turf(0.1 - 0.4 * knobs.number("dryness")),
            None => Paint::new(Surface::Grass, green(0x669644, 0xa89e58))
                .tint(green(0x88aa4e, 0xc2b46c), patches.ramp(-0.2, 0.8) * 0.7),
        };
        // Beside the turf of contract 2, the same lawns would glare, and bare earth would pass for fields.
        let ([lawn, stripe, earth], [sand, gravel, paved]) = match country {
            Some(_) => ([0x64904a, 0x80a458, 0xa8987c], [0.2, 0.4, 0.58]),
            None => ([0x84ab54, 0xa0c464, 0xb59a70], [0.3, 0.62, 0.75]),
        };
        let paint = paint
            .tint(green(0x80ac4c, 0xb0b058), ground.feature("knolls").ramp(0.3, 4.0) * 0.8)
            .swap("meadow", beds.clone())
            .tint(rgb(0xf0d868), beds * 0.3)
            .tint(green(0x4f8239, 0x8c8446), cover.ramp(0.0, 0.3) * 0.85)
            .over(Surface::Rock, rgb(0x8f8c80), (slope + &grain * 0.1).ramp(1.25, 1.6) * cover.ramp(0.0, 0.1))
            .over("lawn", green(lawn, 0xbfb66a), level.clone())
            .tint(green(stripe, 0xd2c880), level * (mown * 0.35 + &shade * 0.5))
            .over(Surface::Dirt, rgb(earth), bare.clone())
            .over(Surface::Sand, rgb(0xd2c298), from(sand))
            .over(Surface::Gravel, rgb(0xb4b0a2), from(gravel))
            .swap("cobbles", from(paved))
            .tint(rgb(0x8a7c64), bare * (shade * 0.3 - &patches * 0.2))
            .over(Surface::Grass, green(0x8aa054, 0xb0a464), weeds * 0.6)
            .over("cobbles", rgb(0x6e6c68), lanes(ground))
            .banks(ground, rgb(0x857a58), 2.0)
            .beach(ground);
        let paint = match &country {
            Some(country) => {
                country::snowed(ground, country.rock(paint, country::GRANITE, country.cliffs() * cover.ramp(0.1, 0.0)))
            }
            None => paint,
        };
        paint.mottled(ground, 0.08)
    }

    fn scatter(&self, knobs: &Knobs) -> Vec<Layer> {
        let [trees, flowers, weeds] = knobs.numbers(["trees", "flowers", "weeds"]);
        let wild = |ground: &Ground| ground.feature("cover").ramp(0.3, 0.0) * country::below_tree_line(ground);
        let verge = |ground: &Ground| {
            ground.feature("cover").ramp(0.1, 0.4)
                * ground.feature("lot").ramp(0.5, 0.0)
                * country::below_tree_line(ground)
                * lanes(ground).ramp(0.2, 0.0)
        };
        let groves = |ground: &Ground| ground.noise(Noise::new(50.0).named("groves")).ramp(-0.3, 0.4);
        vec![
            Layer::new("park_trees", Model::Broadleaf, 210.0 * trees, 5.0)
                .on(&[Surface::Grass])
                .mask(move |it| wild(it) * (groves(it) * 0.45 + it.feature("knolls").ramp(0.1, 1.0) * 0.55)),
            Layer::new("verge_trees", Model::Broadleaf, 260.0 * trees, 5.0)
                .slope(0.0..=1.05)
                .scale(0.6..=0.9)
                .mask(move |it| verge(it) * groves(it)),
            Layer::new("shrubs", Model::Bush, 260.0, 2.6)
                .slope(0.0..=1.2)
                .on(&[Surface::Grass])
                .mask(move |it| verge(it) * (1.0 - groves(it)) + wild(it) * 0.15),
            Layer::new("flowers", Model::Flowers, 600.0 * flowers, 2.4).mask(|it| it.feature("knolls").ramp(0.2, 1.0)),
            Layer::new("weeds", Model::Grass, 200.0 * weeds, 3.0).on(&[Surface::Dirt]),
        ]
    }
}

/// 1 on the lanes of contract 2. The banks of two lots together cover all the ground between them.
fn lanes(ground: &Ground) -> Field {
    if !country::has_climate(ground) {
        return ground.constant(0.0);
    }
    ground.feature("cover").zip3(ground.feature("lot"), ground.slope(), |cover, lot, slope| {
        ramp(cover, 0.8, 0.95) * ramp(lot, 0.5, 0.0) * ramp(slope, 0.7, 0.4)
    })
}

/// Whether a plot lies on a mountain side.
fn is_steep(area: &Area, plot: &Plot) -> bool {
    let [here, east, south] =
        [[-8.0, -8.0], [16.0, -8.0], [-8.0, 16.0]].map(|[x, z]| area.base_at(plot.centre.offset(x, z)));
    math::length(east - here, south - here) > 24.0 * STEEPEST
}

/// Where the town is built up, and where it is greener.
const DISTRICTS: Noise = Noise::new(220.0).named("districts");

/// How the ground is divided and graded.
#[derive(Clone, Copy)]
struct Plan {
    plots: Plots,
    bank: f32,
    step: f32,
    rises: f32,
    stagger: f32,
    earthworks: f32,
    parks: f32,
}

impl Plan {
    fn of(knobs: &Knobs) -> Plan {
        let [size, rises, stagger, earthworks, parks] =
            knobs.numbers(["lot_size", "district_height", "stagger", "earthwork_depth", "parks"]);
        let (bank, step) = (MODULE * knobs.number("embankment"), MODULE / knobs.number("steps"));
        Plan {
            plots: Plots::new(size).snap(MODULE).kinship(0.55).named("lots"),
            bank,
            step,
            rises,
            stagger,
            earthworks,
            parks,
        }
    }

    fn grade(self, patch: &Patch) -> LotFields {
        let mut lots = Vec::new();
        let has_limit = country::has_climate(patch);
        let is_built = |plot: &&Plot| plot.value >= self.parks && !(has_limit && is_steep(patch, plot));
        for plot in patch.list_plots(self.plots, self.bank).iter().filter(is_built) {
            let ([low, _, high, _], district) = (plot.corners, patch.noise_at(DISTRICTS, plot.centre));
            let lift = self.rises * ramp(district, -0.4, 0.6) + self.stagger * (6.0 * plot.random(0) - 3.5);
            // The lower districts have more of the lawns.
            let value = 1.0 + 0.999 * mix(plot.random(1), ramp(district, -0.6, 0.6), 0.55);
            let mut parts = vec![(plot.centre.offset(low[0], low[1]), [high[0] - low[0], high[1] - low[1]])];
            while let Some((corner, [x, z])) = parts.pop() {
                let level = ((patch.base_at(corner.offset(x / 2.0, z / 2.0)) + lift) / self.step).round() * self.step;
                // The embankment is taken from two sides only, so that one of a single module leaves the edges on the grid.
                let lot = Lot::new(corner, [x - self.bank, z - self.bank], level).value(value);
                // On a hillside or by a river, a plot that is too large to grade is halved.
                let half = (math::max(x, z) / (2.0 * MODULE)).floor() * MODULE;
                if half < SMALLEST + self.bank || patch.can_grade(lot, self.bank, self.earthworks) {
                    lots.push(lot);
                } else if x > z {
                    parts.extend([(corner, [half, z]), (corner.offset(half, 0.0), [x - half, z])]);
                } else {
                    parts.extend([(corner, [x, half]), (corner.offset(0.0, half), [x, z - half])]);
                }
            }
        }
        patch.grade(lots, self.bank, self.earthworks)
    }
}
