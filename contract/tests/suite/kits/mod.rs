//! What the framework does with a kit's features, shape, last pass and paint.

mod inputs;
mod rule;

use seamkit_contract::prelude::*;
use seamkit_contract::{
    Base, BaseSettings, Block, Chunk, ChunkPos, ChunkSettings, Fault, FaultKind, Middle, Pitch, Recipe, Registry,
    Rivers, Side,
};

/// A kit made of whichever parts a test needs.
#[derive(Clone, Copy)]
struct Parts {
    describe: fn(Description) -> Description,
    features: fn() -> Vec<Feature>,
    shape: fn() -> Option<Shape>,
    last_pass: fn() -> Option<LastPass>,
    pools: fn() -> Option<Pools>,
    surface: Surface,
    colour: Colour,
}

const BARE: Parts = Parts {
    describe: |it| it,
    features: Vec::new,
    shape: || None,
    last_pass: || None,
    pools: || None,
    surface: Surface::Grass,
    colour: rgb(0),
};

impl Kit for Parts {
    fn describe(&self) -> Description {
        (self.describe)(Description::new("parts", "For tests"))
    }
    fn features(&self, _: &Knobs) -> Vec<Feature> {
        (self.features)()
    }
    fn paint(&self, _: &Knobs, _: &Ground) -> Paint {
        Paint::new(self.surface, self.colour)
    }
    fn shape(&self, _: &Knobs) -> Option<Shape> {
        (self.shape)()
    }
    fn pools(&self, _: &Knobs) -> Option<Pools> {
        (self.pools)()
    }
    fn last_pass(&self, _: &Knobs) -> Option<LastPass> {
        (self.last_pass)()
    }
}

const ORIGIN: ChunkPos = ChunkPos::new(0, 0);

/// A base with no water in it but a sea at this level.
fn base(sea_level: Option<f32>) -> Base {
    let mut settings = BaseSettings::new(5);
    (settings.sea_level, settings.rivers) = (sea_level, Rivers::NONE);
    Base::new(settings).unwrap()
}

fn block(parts: Parts, pitch: Pitch, clearing: f64) -> Result<Block, Fault> {
    let recipe = Recipe::new(parts).unwrap().with("clearing", clearing).unwrap();
    Block::new(recipe, pitch, Some(Middle { point: ORIGIN.centre(), room: 32.0 }))
}

fn lone_on(base: &Base, block: &Block) -> Result<Chunk, Fault> {
    Chunk::build(base, ORIGIN, &ChunkSettings::default(), |pos| (pos == ORIGIN).then_some(block)).map(Option::unwrap)
}

fn lone(parts: Parts) -> Result<Chunk, Fault> {
    lone_on(&base(None), &block(parts, Pitch::Half, 0.0)?)
}

/// The metres that the kit added at each vertex.
fn lift(chunk: &Chunk) -> Vec<f32> {
    chunk.heights.iter().zip(&chunk.base).map(|(height, base)| (height - base).to_num()).collect()
}

fn hills() -> Feature {
    Feature::new("hills", |patch| patch.noise(Noise::new(12.0)) * 9.0)
}

#[test]
fn a_kit_with_no_features_is_the_base() {
    let chunk = lone(BARE).unwrap();
    assert_eq!(chunk.heights, base(None).heights(ORIGIN, Pitch::Half));
}

#[test]
fn the_skirt_rises_over_four_metres() {
    let lift = lift(&lone(Parts { features: || vec![Feature::per_point("up", |_| 8.0)], ..BARE }).unwrap());
    let across = [0, 4, 8, 64, 120, 124, 128].map(|i| (lift[64 * 129 + i] * 1000.0).round() / 1000.0);
    assert_eq!(across, [0.0, 4.0, 8.0, 8.0, 8.0, 4.0, 0.0]);
}

#[test]
fn a_fade_is_wider_than_the_skirt_and_ragged() {
    let lift = lift(&lone(Parts { features: || vec![Feature::per_point("up", |_| 8.0).fade(14.0)], ..BARE }).unwrap());
    assert!(lift[64 * 129 + 8] < 2.0 && lift[64 * 129 + 64] > 7.9);
    let ring =
        (40..88).flat_map(|n| [lift[24 * 129 + n], lift[104 * 129 + n], lift[n * 129 + 24], lift[n * 129 + 104]]);
    assert!(ring.clone().fold(0.0, f32::max) - ring.fold(8.0, f32::min) > 2.0);
}

#[test]
fn adding_a_feature_moves_no_other() {
    let more = || vec![Feature::new("first", |patch| patch.noise(Noise::new(12.0))).mask(), hills()];
    let alone = lone(Parts { features: || vec![hills()], ..BARE }).unwrap();
    assert_ne!(alone.heights, alone.base);
    assert_eq!(alone.heights, lone(Parts { features: more, ..BARE }).unwrap().heights);
}

#[cfg(feature = "noise")]
#[test]
fn any_noise_function_is_a_feature_even_one_that_is_not_sync() {
    let chunk =
        lone(Parts { features: || vec![Feature::noise_fn("cells", 9.0, 2.0, noise::Worley::new)], ..BARE }).unwrap();
    let tallest = lift(&chunk).into_iter().fold(0.0, f32::max);
    assert!((1.0..=2.001).contains(&tallest) && chunk.verify_edge().is_ok());
}

#[test]
fn a_shape_gives_exact_levels() {
    let shape = || Some(Shape::new(|_, height| height.map(|metres| 2.0 * (metres / 2.0).floor())));
    let chunk = lone(Parts { features: || vec![hills()], shape, ..BARE }).unwrap();
    assert!((8..=120).all(|j| (8..=120).all(|i| chunk.heights[j * 129 + i] % 2 == Height::ZERO)));
    assert_eq!(chunk.verify_edge(), Ok(()));
}

#[test]
fn a_pool_is_filled_to_the_ground_that_was_there_and_keeps_clear_of_the_skirt() {
    let shape = || Some(Shape::new(|patch, _| patch.constant(20.0)));
    let parts = Parts { shape, pools: || Some(Pools::new(|patch, _| patch.constant(0.5))), ..BARE };
    for pitch in Pitch::ALL {
        let chunk = lone_on(&base(None), &block(parts, pitch, 0.0).unwrap()).unwrap();
        let (side, middle) = (chunk.side(), chunk.heights.len() / 2);
        assert_eq!([chunk.heights[middle], chunk.water[middle]].map(Height::to_num::<f32>), [19.5, 20.0]);
        for index in (0..chunk.heights.len()).filter(|&index| chunk.is_wet(index)) {
            let near = [1, side, side + 1].into_iter().flat_map(|way| [index - way, index + way]);
            assert!(near.into_iter().all(|other| chunk.water[other] == 20 && !chunk.on_outline(other)));
        }
    }
}

#[test]
fn placed_landforms_fit_inside_the_block() {
    let features = || {
        let sites = Sites::new(14.0, 8.0..=12.0);
        vec![Feature::new("drums", move |patch| patch.place(sites.clone(), |_| |_| 1.0)).mask(), {
            Feature::new("proof", |patch| {
                let outside = patch.each(|sample| f32::from(sample.point().chunk() != ORIGIN));
                assert!((outside * patch.feature("drums")).iter().all(|&drum| drum == 0.0));
                patch.feature("drums").clone()
            })
        }]
    };
    assert!(lift(&lone(Parts { features, ..BARE }).unwrap()).iter().filter(|&&lift| lift > 0.9).count() > 4000);
}

#[test]
fn snapped_sites_lie_square_on_the_module_grid() {
    fn squares(patch: &Patch) -> Field {
        let sites = Sites::new(13.0, 4.0..=4.0).snap(4.0);
        patch.place(sites, |_| |spot| f32::from(spot.along.abs() <= 2.0 && spot.across.abs() <= 2.0))
    }
    let lift = lift(&lone(Parts { features: || vec![Feature::new("squares", squares)], ..BARE }).unwrap());
    let raised = |i: usize, j: usize| lift[j * 129 + i] > 0.5;
    let inner = || (10..119).flat_map(|i| (10..119).map(move |j| (i, j)));
    let corners: Vec<_> = inner().filter(|&(i, j)| raised(i, j) && !raised(i - 1, j) && !raised(i, j - 1)).collect();
    assert!(corners.len() > 5 && corners.iter().all(|(i, j)| (i % 8, j % 8) == (4, 4)), "{corners:?}");
}

#[test]
fn sites_that_keep_apart_never_overlap() {
    fn count(patch: &Patch, share: f32) -> Field {
        patch.place(Sites::new(9.0, 3.0..=4.0).apart(share).stacked(), |_| |_| 1.0)
    }
    let most = |features| lift(&lone(Parts { features, ..BARE }).unwrap()).into_iter().fold(0.0, f32::max).round();
    assert_eq!(most(|| vec![Feature::new("count", |patch| count(patch, 1.0))]), 1.0);
    assert!(most(|| vec![Feature::new("count", |patch| count(patch, 0.0))]) > 1.0);
}

#[test]
fn sites_thin_out_only_in_the_heartland() {
    let features =
        || vec![Feature::new("sites", |it| it.place(Sites::new(12.0, 5.0..=5.0).heartland(0.0), |_| |_| 1.0))];
    let block = block(Parts { features, ..BARE }, Pitch::Two, 0.0).unwrap();
    let [edge, middle] = [2, 0].map(|x| {
        let within = |pos: ChunkPos| (pos.x.abs() <= 2 && pos.z.abs() <= 2).then_some(&block);
        Chunk::build(&base(None), ChunkPos::new(x, 0), &ChunkSettings::default(), within).unwrap().unwrap()
    });
    assert_ne!(edge.heights, edge.base);
    assert_eq!(middle.heights, middle.base);
}

#[test]
fn spokes_and_honeycombs_are_the_same_at_any_pitch() {
    fn both(patch: &Patch) -> Field {
        let spokes = patch.place(Sites::new(20.0, 8.0..=9.0).apart(1.0), |_| |spot| spot.spokes(9, 0.3));
        spokes + patch.cells(Cells::new(5.0).honeycomb()).border
    }
    let parts = Parts { features: || vec![Feature::new("both", both)], ..BARE };
    let [fine, coarse] =
        [Pitch::Half, Pitch::Two].map(|pitch| lone_on(&base(None), &block(parts, pitch, 0.0).unwrap()).unwrap());
    assert_ne!(coarse.heights, coarse.base);
    assert!((0..33 * 33).all(|n| coarse.heights[n] == fine.heights[n / 33 * 4 * 129 + n % 33 * 4]));
}

#[test]
fn a_last_pass_sees_half_metres_at_any_pitch() {
    let last_pass = || {
        Some(LastPass::new(1, |heights| {
            let old = heights.metres();
            let mut new = old.clone();
            (1..old.len() - 1).for_each(|n| new[n] = (old[n - 1] + old[n + 1]) / 2.0);
            heights.set_under_skirt(&new);
        }))
    };
    let plain = Parts { features: || vec![hills()], ..BARE };
    let [fine, coarse] = [Pitch::Half, Pitch::Four]
        .map(|pitch| lone_on(&base(None), &block(Parts { last_pass, ..plain }, pitch, 0.0).unwrap()).unwrap());
    assert_ne!(fine.heights, lone(plain).unwrap().heights);
    assert!((0..17 * 17).all(|n| coarse.heights[n] == fine.heights[(n / 17 * 129 + n % 17) * 8]));
    assert_eq!(fine.verify_edge(), Ok(()));
}

#[test]
fn a_last_pass_is_not_repaired() {
    let last_pass = || Some(LastPass::new(0, |heights| heights.raw_mut().iter_mut().for_each(|h| *h += Height::DELTA)));
    let fault = lone(Parts { last_pass, ..BARE }).unwrap().verify_edge().unwrap_err();
    assert!(matches!(fault.kind, FaultKind::BrokenEdge { height, base, .. } if height - base == Height::DELTA));
}

#[test]
fn a_bad_value_or_a_panic_is_a_fault_that_names_the_feature() {
    let fault = |features| lone(Parts { features, ..BARE }).unwrap_err();
    let infinite = fault(|| vec![Feature::per_point("bad", |_| f32::INFINITY)]);
    assert_eq!((infinite.stage.as_str(), infinite.kind), ("feature `bad`", FaultKind::NonFinite(f32::INFINITY)));
    assert_eq!(fault(|| vec![Feature::per_point("bad", |_| 1e6)]).kind, FaultKind::Overflow(1e6));
    assert_eq!(fault(|| vec![Feature::per_point("bad", |_| panic!("oh"))]).kind, FaultKind::Panic("oh".into()));
    assert!(fault(|| vec![hills(), hills()]).to_string().contains("two features are named `hills`"));
}

#[test]
fn the_guard_keeps_the_shoreline_where_it_was() {
    let middle: f32 = base(None).height_at(ORIGIN.centre()).to_num();
    let base = base(Some(middle));
    let sea = base.sea_level().unwrap();
    let moves_shore = |parts| {
        let chunk = lone_on(&base, &block(parts, Pitch::Half, 0.0).unwrap()).unwrap();
        assert_ne!(chunk.heights, chunk.base);
        chunk.heights.iter().zip(&chunk.base).any(|(height, base)| (*height < sea) != (*base < sea))
    };
    let land = Parts { features: || vec![hills()], ..BARE };
    assert!(!moves_shore(land));
    assert!(!moves_shore(Parts { describe: |it| it.sea(-9.0..=0.0), ..land }));
    let lower = || Some(LastPass::new(0, |heights| heights.set_under_skirt(&(heights.metres() - 9.0))));
    let raise = || Some(LastPass::new(0, |heights| heights.set_under_skirt(&(heights.metres() + 9.0))));
    assert!(!moves_shore(Parts { last_pass: lower, ..land }) && !moves_shore(Parts { last_pass: raise, ..land }));
    assert!(moves_shore(Parts { describe: |it| it.shore(-9.0..=9.0), ..land }));
    assert!(moves_shore(Parts { features: || vec![hills().unguarded()], ..land }));
}

#[test]
fn a_clearing_is_level_as_wide_as_asked_and_never_reaches_the_edge() {
    let parts = Parts { features: || vec![hills()], ..BARE };
    let plain = lone(parts).unwrap();
    for (asked, radius) in [(6.0, 3.0), (30.0, 15.0), (48.0, 24.0), (240.0, 24.0)] {
        let chunk = lone_on(&base(None), &block(parts, Pitch::Half, asked).unwrap()).unwrap();
        let level = chunk.heights[64 * 129 + 64];
        for (index, &height) in chunk.heights.iter().enumerate() {
            let [dx, dz] = chunk.point(index).relative_to(ORIGIN.centre());
            let distance = math::length(dx, dz);
            assert!(distance > radius || height == level, "{asked} m is not level at {distance} m");
            assert!(distance < 30.0 || height == plain.heights[index], "{asked} m reaches {distance} m");
        }
        assert_ne!(chunk.heights[64 * 129 + 64 + (2.0 * radius) as usize + 2], level);
    }
}

#[test]
fn colours_are_half_and_half_on_a_seam_and_a_quarter_each_at_a_corner() {
    let paints = [(Surface::Grass, 0xc80000), (Surface::Rock, 0x00c800), (Surface::Sand, 0x0000c8), (Surface::Snow, 0)];
    let blocks =
        paints.map(|(surface, hex)| block(Parts { surface, colour: rgb(hex), ..BARE }, Pitch::One, 0.0).unwrap());
    let block_at = |pos: ChunkPos| {
        ((0..2).contains(&pos.x) && (0..2).contains(&pos.z)).then(|| &blocks[(2 * pos.z + pos.x) as usize])
    };
    let chunk = Chunk::build(&base(None), ORIGIN, &ChunkSettings::default(), block_at).unwrap().unwrap();
    let at = |x: usize, z: usize| chunk.colours[z * 65 + x];
    assert_eq!(
        [at(0, 0), at(50, 50), at(64, 20), at(20, 64), at(64, 64)],
        [0xc80000, 0xc80000, 0x646400, 0x640064, 0x323232].map(rgb)
    );
    assert!(at(52, 20).g > 0 && at(52, 20).g < at(58, 20).g);
    assert!(chunk.is_outer(Side::East) && (63..=64).contains(&chunk.surfaces[64 * 65 + 64].get(Surface::Snow)));
    assert!(
        chunk
            .surfaces
            .iter()
            .all(|weights| Surface::ALL.iter().map(|&it| u32::from(weights.get(it))).sum::<u32>() == 255)
    );
}

#[test]
fn a_flawed_description_is_refused_with_its_reason() {
    let reason = |describe| Registry::new().with(Parts { describe, ..BARE }).unwrap_err().reason;
    assert_eq!(
        reason(|it| it.knob(Knob::number("tall", 0.0..=1.0, 2.0, ""))),
        "knob `tall`: its default, 2, must be a number from 0 to 1"
    );
    assert_eq!(reason(|it| it.knob(Knob::switch("size", true, ""))), "knob `size`: the name is taken; choose another");
    assert!(reason(|it| it.knob(Knob::switch("Two Words", true, ""))).contains("lower-case"));
    assert!(reason(|it| it.reach(f32::NAN, 0.0)).contains("reach"));
    assert!(Registry::new().with(BARE).unwrap().with(BARE).unwrap_err().reason.contains("taken"));
}
