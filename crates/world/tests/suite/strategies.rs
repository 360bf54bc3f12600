//! Random worlds for property tests.

use proptest::prelude::*;
use proptest::test_runner::{FileFailurePersistence, RngSeed};
use seamkit_contract::{
    Base, BaseSettings, Blend, Brush, ChunkPos, Contract, Edit, Elevation, KnobKind, KnobValue, Pitch, Point, Recipe,
    Road, Stamp,
};
use seamkit_world::{Extent, Legend, Map, Placement, World};

/// A seeded run, whose failures are kept in the workspace's `proptest-regressions`.
pub(crate) fn config(cases: u32, name: &str) -> ProptestConfig {
    let file = format!("{}/../../proptest-regressions/{name}.txt", env!("CARGO_MANIFEST_DIR")).leak();
    let failure_persistence = Some(Box::new(FileFailurePersistence::Direct(file)) as _);
    ProptestConfig {
        cases,
        failure_persistence,
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 64,
        ..Default::default()
    }
}

/// Four blocks of different sizes and pitches round one corner.
#[derive(Clone, Debug)]
pub(crate) struct Quartet {
    pub settings: BaseSettings,
    pub blocks: Vec<Placement>,
    pub blend: Blend,
    pub edits: Vec<Edit>,
}

impl Quartet {
    pub(crate) fn world(&self) -> World {
        let mut world = World::from_blocks(Base::new(self.settings.clone()).unwrap(), self.blocks.clone()).unwrap();
        for edit in &self.edits {
            // Contract 2 refuses a road that the ground is too steep for.
            let refused = world.add_edit(edit.clone()).err();
            assert!(refused.is_none_or(|error| error.name == "grade" && self.settings.contract != Contract::One));
        }
        world.with_blend(self.blend)
    }
}

/// Mostly the first, since each base of the second takes as long to make as hundreds of chunks.
fn contract() -> impl Strategy<Value = Contract> {
    prop_oneof![5 => Just(Contract::One), 1 => Just(Contract::Two)]
}

pub(crate) fn quartet() -> impl Strategy<Value = Quartet> {
    contract().prop_flat_map(quartet_in)
}

fn quartet_in(contract: Contract) -> impl Strategy<Value = Quartet> {
    let far = ChunkPos::LIMIT - 1;
    let axis = || prop_oneof![-40..40, -far..=far, Just(far), Just(1 - far)];
    let blocks = prop::array::uniform4((recipe(contract), 1..=2_u32, 1..=2_u32, prop::sample::select(&Pitch::ALL[..])));
    let blend = prop::sample::select(&[Blend::Straight, Blend::Organic][..]);
    // The sea is put near the ground, or left out, so that land kits and sea kits are both at work.
    let depth = prop::option::weighted(0.6, -8.0_f32..12.0);
    (any::<u64>(), axis(), axis(), depth, blocks, blend).prop_map(move |(seed, x, z, depth, blocks, blend)| {
        let corner = ChunkPos::new(x, z);
        let ground: f32 = Base::from_seed(seed).height_at(corner.origin()).to_num();
        let mut settings = BaseSettings::new(seed);
        settings.rivers.amount = 3.0;
        settings.sea_level = depth.map(|depth| ground + depth);
        if contract != Contract::One {
            // Its land moves with the sea, so it is a small scale that brings a coast near.
            (settings.contract, settings.land.scale) = (contract, [0.1, 0.1, 1.0][(seed % 3) as usize]);
        }
        let place = |(n, (recipe, width, depth, pitch)): (usize, (Recipe, u32, u32, Pitch))| {
            let at =
                corner.offset(if n % 2 == 0 { -(width as i32) } else { 0 }, if n < 2 { -(depth as i32) } else { 0 });
            Placement::new(recipe, Extent::new(at, [width, depth]), pitch)
        };
        Quartet { settings, blend, blocks: blocks.into_iter().enumerate().map(place).collect(), edits: Vec::new() }
    })
}

/// A quartet with edits of every kind near its corner, so that most of them cross a seam.
pub(crate) fn edited_quartet() -> impl Strategy<Value = Quartet> {
    let dice = prop::collection::vec((0..5, prop::array::uniform8(-1.0_f32..1.0)), 1..5);
    (quartet(), dice).prop_map(|(quartet, dice)| {
        let corner = quartet.blocks[3].extent.at.origin();
        Quartet { edits: dice.into_iter().map(|(kind, dice)| edit(corner, kind, dice)).collect(), ..quartet }
    })
}

pub(crate) fn edit(corner: Point, kind: i32, [x, z, a, b, turn, height, shape, fade]: [f32; 8]) -> Edit {
    let (at, size) = (corner.offset(30.0 * x, 30.0 * z), [a, b].map(|roll| 26.0 + 24.0 * roll));
    let brush =
        if shape < 0.0 { Brush::circle(at, size[0]) } else { Brush::rectangle(at, size) }.with_turn(180.0 * turn);
    let (brush, height) = (if fade < -0.5 { brush.with_falloff(0.0) } else { brush }, 50.0 * height);
    let edit = match kind {
        0 if turn > 0.6 => Edit::Smooth { brush, strength: a.abs() },
        0 => Edit::Raise { brush, height },
        1 => Edit::Flatten { brush, level: (fade > 0.0).then_some(height) },
        2 => Edit::Stamp { brush, height, image: Stamp::new(3, [0.0, 1.0, 0.2, 0.7, 0.1, 1.0]).unwrap() },
        3 => Edit::Road(Road::new([corner.offset(-60.0, 60.0 * a), at, corner.offset(60.0, 60.0 * b)])),
        _ => Edit::Hole(brush),
    };
    let is_dragged = shape < -0.5 && !matches!(edit, Edit::Stamp { .. } | Edit::Road(_));
    edit.dragged([corner.offset(70.0 * b, 9.0), corner.offset(-20.0, 50.0 * a)].into_iter().filter(|_| is_dragged))
}

/// A map of three kits and gaps, thrown at random, so that it has concave corners and diagonal contacts.
#[derive(Clone, Debug)]
pub(crate) struct Drawing {
    pub contract: Contract,
    pub seed: u64,
    pub map: Map,
    pub pitch: Pitch,
    pub blend: Blend,
}

impl Drawing {
    pub(crate) fn world(&self) -> World {
        let mut settings = BaseSettings::new(self.seed);
        settings.contract = self.contract;
        let world = World::from_map(Base::new(settings).unwrap(), &self.map, self.pitch).unwrap();
        let elevation = Elevation::Grid(world.derived_elevation().unwrap());
        world.with_elevation(elevation).unwrap().with_blend(self.blend)
    }
}

/// In contract 2, two of its letters are kin.
fn drawing(contract: Contract) -> impl Strategy<Value = Drawing> {
    let far = ChunkPos::LIMIT - 3;
    let axis = || prop_oneof![-6..2, Just(far), Just(-ChunkPos::LIMIT)];
    let pitch = prop::sample::select(&Pitch::ALL[1..]);
    let blend = prop::sample::select(&[Blend::Straight, Blend::Organic][..]);
    let letters = prop::collection::vec(prop::sample::select(&['A', 'A', 'A', 'B', 'B', 'C', '.'][..]), 12);
    (any::<u64>(), axis(), axis(), pitch, blend, letters, prop::array::uniform3(recipe(contract))).prop_filter_map(
        "the map is all gaps",
        move |(seed, x, z, pitch, blend, letters, mut recipes)| {
            if contract != Contract::One {
                recipes[2] = restyled(&recipes[0]);
            }
            let legend: Legend = "ABC".chars().zip(recipes.map(Some)).chain([('.', None)]).collect();
            let rows: Vec<String> = letters.chunks(4).map(String::from_iter).collect();
            let map = Map::new(&rows.join("\n"), legend, ChunkPos::new(x, z), 1).ok()?;
            Some(Drawing { contract, seed, map, pitch, blend })
        },
    )
}

/// The kit with each cosmetic number at its highest.
fn restyled(kit: &Recipe) -> Recipe {
    let cosmetic = kit.knobs().iter().filter(|(knob, _)| !knob.geometry);
    let highest = cosmetic.filter_map(|(knob, _)| Some((&knob.name, *knob.kind.range()?.end())));
    highest.fold(kit.clone(), |recipe, (name, value)| recipe.with(name, KnobValue::Number(value)).unwrap())
}

/// A world of either kind.
#[derive(Clone, Debug)]
pub(crate) enum Plan {
    Quartet(Box<Quartet>),
    Drawing(Drawing),
}

impl Plan {
    pub(crate) fn world(&self) -> World {
        match self {
            Plan::Quartet(quartet) => quartet.world(),
            Plan::Drawing(drawing) => drawing.world(),
        }
    }
}

pub(crate) fn plan() -> impl Strategy<Value = Plan> {
    prop_oneof![
        quartet().prop_map(|it| Plan::Quartet(it.into())),
        edited_quartet().prop_map(|it| Plan::Quartet(it.into())),
        contract().prop_flat_map(drawing).prop_map(Plan::Drawing)
    ]
}

/// A bundled kit that works in the contract, with about half of its knobs turned.
fn recipe(contract: Contract) -> impl Strategy<Value = Recipe> {
    let kits =
        Vec::from_iter(seamkit_kits::bundled().iter().filter(|it| it.description().contract <= contract).cloned());
    (prop::sample::select(kits), prop::collection::vec(prop::option::of(0.0..1.0), 24)).prop_map(|(kit, turns)| {
        let knobs = kit.knobs().iter().zip(turns).filter_map(|((knob, _), turn)| Some((knob, turn?)));
        knobs.fold(kit.clone(), |recipe, (knob, turn): (_, f64)| {
            let value = match (&knob.kind, knob.kind.range()) {
                (KnobKind::Choice(options), _) => options[(turn * options.len() as f64) as usize].as_str().into(),
                (_, None) => KnobValue::Switch(turn < 0.5),
                (kind, Some(range)) => {
                    let number = range.start() + turn * (range.end() - range.start());
                    KnobValue::Number(if matches!(kind, KnobKind::Whole(_)) { number.round() } else { number })
                }
            };
            recipe.with(&knob.name, value).unwrap()
        })
    })
}
