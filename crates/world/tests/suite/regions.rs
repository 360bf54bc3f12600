//! The layouts of contract 2: automatic regions, kin, transitions, winding borders and landforms.

use std::sync::{Arc, LazyLock};

use seamkit_checker::Checker;
use seamkit_contract::prelude::*;
use seamkit_contract::{
    Base, BaseSettings, Chunk, ChunkPos, Elevation, FaultKind, Habitat, Pitch, Recipe, Rivers, Side,
};
use seamkit_world::{Candidate, ChunkError, EdgeWatch, Extent, Mend, Placement, Warning, World};

use crate::layouts::read;

/// A world of small land, with no water to cut a clearing.
static SMALL: LazyLock<Arc<Base>> = LazyLock::new(|| {
    let mut settings = BaseSettings::new(3);
    (settings.contract, settings.land.scale, settings.sea_level) = (Contract::Two, 0.1, None);
    settings.rivers = Rivers::NONE;
    Base::new(settings).unwrap().into()
});

/// A kit of one mound and one colour. Its cosmetic knob `spots` changes a mask, and `cheat` moves the ground.
struct Swatch(Description, u32);

impl Kit for Swatch {
    fn describe(&self) -> Description {
        let cosmetic = |name| Knob::number(name, 0.0..=1.0, 0.0, "").cosmetic();
        self.0.clone().knob(Knob::number("height", 0.0..=9.0, 0.0, "")).knob(cosmetic("spots")).knob(cosmetic("cheat"))
    }

    fn features(&self, knobs: &Knobs) -> Vec<Feature> {
        let [height, spots, cheat] = knobs.numbers(["height", "spots", "cheat"]);
        vec![
            Feature::new("mound", move |patch| (patch.noise(Noise::new(30.0)) * 0.2 + 1.0) * (height + cheat)),
            Feature::new("spots", move |patch| patch.noise(Noise::new(9.0)).abs() * spots).mask(),
        ]
    }

    fn paint(&self, _: &Knobs, ground: &Ground) -> Paint {
        Paint::new(Surface::Grass, rgb(self.1)).over(Surface::Snow, rgb(0x00ff00), ground.feature("spots").clone())
    }

    fn scatter(&self, _: &Knobs) -> Vec<Layer> {
        vec![Layer::new("stones", Model::Boulder, 60.0, 4.0).slope(0.0..=9.0)]
    }
}

fn swatch(name: &str, colour: u32, describe: impl Fn(Description) -> Description) -> Recipe {
    Recipe::new(Swatch(describe(Description::new(name, "")), colour)).unwrap()
}

/// Two blocks that meet at x = 0.
fn pair(base: &Arc<Base>, kits: [Recipe; 2], [width, depth]: [u32; 2]) -> World {
    let block = |(kit, x)| Placement::new(kit, Extent::new(ChunkPos::new(x, 0), [width, depth]), Pitch::Four);
    World::from_blocks(base.clone(), kits.into_iter().zip([-(width as i32), 0]).map(block).collect()).unwrap()
}

/// Every chunk, each of which joins the others in all ways.
fn joined(world: &World) -> Vec<Chunk> {
    let (chunks, mut watch) = (crate::promises::build(world), EdgeWatch::new(world));
    chunks.iter().for_each(|chunk| watch.admit(chunk).unwrap());
    chunks
}

#[test]
fn automatic_regions_last_and_follow_the_land() {
    let kits = Vec::from_iter(seamkit_kits::bundled().iter().map(|kit| format!("'{}'", kit.name()))).join(", ");
    let world = |seed| read(&format!("contract = 2\nseed = {seed}\n[auto]\nsize = 256\nkits = [{kits}]")).unwrap();
    let worlds = Vec::from_iter((1..=4).map(world));
    let (mut same, mut pairs, mut specks) = ([0; 2], [0; 2], 0);
    // For each landform: the chunks that are it, those that have its kit, and those that are both.
    let mut landforms = [Landform::Range, Landform::Plateau, Landform::Marsh].map(|landform| (landform, [0; 3]));
    for (world, pos) in worlds.iter().flat_map(|world| world.chunks().map(move |pos| (world, pos))) {
        let kit = |pos| world.block_at(pos).map(|block| block.recipe().description());
        let is_land = |pos| kit(pos).is_some_and(|kit| kit.habitat == Habitat::Land);
        let (own, land) = (kit(pos).unwrap(), world.base().geography(pos).unwrap());
        match own.habitat {
            Habitat::Shore => assert!(land.coast_distance.abs() < 500.0, "{} at {pos}", own.name),
            habitat => assert_eq!(habitat == Habitat::Sea, land.altitude < 0.0, "{} at {pos}", own.name),
        }
        for far in [pos.offset(16, 0), pos.offset(0, 16)].into_iter().filter(|&far| kit(far).is_some()) {
            for (n, counts) in [true, is_land(pos) && is_land(far)].into_iter().enumerate() {
                pairs[n] += u32::from(counts);
                same[n] += u32::from(counts && world.block_index(far) == world.block_index(pos));
            }
        }
        let around = Side::ALL.map(|side| side.neighbour(pos));
        let is_alone = around.iter().all(|&near| world.block_index(near) != world.block_index(pos));
        specks +=
            u32::from(is_alone && around.iter().all(|&near| kit(near).is_some_and(|it| it.habitat == own.habitat)));
        let found = [land.slope > 0.55 && land.plateau < 0.1, land.plateau > 0.9, land.wetness > 0.9];
        for ((landform, counts), is_there) in landforms.iter_mut().zip(found).filter(|_| is_land(pos)) {
            let has_kit = own.landform == *landform;
            counts.iter_mut().zip([is_there, has_kit, is_there && has_kit]).for_each(|(sum, it)| *sum += u32::from(it));
        }
    }
    println!("the same: {same:?} of {pairs:?}; {specks} specks; {landforms:?}");
    assert!(pairs[1] > 50_000 && (0..2).all(|n| 100 * same[n] > 55 * pairs[n]), "{same:?} of {pairs:?}");
    assert_eq!(specks, 0);
    for (landform, [there, with_kit, both]) in landforms {
        assert!(
            there > 100 && 2 * both > there && with_kit < pairs[1] / 4,
            "{landform:?}: {both} of {there}, {with_kit}"
        );
    }
}

#[test]
fn a_pick_depends_on_neither_the_extent_nor_the_order_and_follows_the_weights() {
    let kits = ["a", "b"].map(|name| swatch(name, 0, |kit| kit.biome(Biome::new())));
    let [light, mut heavy] = kits.map(Candidate::new);
    heavy.weight = 3.0;
    let auto = |extent, kits| World::from_candidates(SMALL.clone(), extent, kits, Pitch::Four).unwrap();
    let small = auto(Extent::new(ChunkPos::new(-51, -47), [96; 2]), vec![light.clone(), heavy.clone()]);
    let endless = auto(Extent::ENDLESS, vec![heavy, light]);
    assert!(small.chunks().all(|pos| small.block_index(pos) == endless.block_index(pos)));
    let heavy = small.chunks().filter(|&pos| small.block_index(pos) == Some(1)).count();
    assert!((65..85).contains(&(100 * heavy / (96 * 96))), "{heavy}");
}

#[test]
fn a_world_file_overrides_a_biome() {
    let world = |contract: u32, keys: [&str; 2]| {
        let all = "kit = 'moon', elevation = [-999, 9999]";
        let kits = format!("{{ {all}, {} }}, {{ {all}, knobs.clearing = 0, {} }}", keys[0], keys[1]);
        let land = if contract == 2 { "land.scale = 0.1" } else { "" };
        read(&format!("contract = {contract}\n{land}\n[auto]\nsize = 64\nkits = [{kits}]"))
    };
    let split = world(2, ["moisture = [0, 0.45]", "moisture = [0.45, 1]"]).unwrap();
    let mut seen = [0; 2];
    for pos in split.chunks() {
        let land = split.base().geography(pos).unwrap();
        if (land.moisture - 0.45).abs() > 0.15 && land.altitude > 0.0 {
            let picked = split.candidates().nth(split.block_index(pos).unwrap()).unwrap();
            seen[usize::from(picked.biome.moisture.contains(&land.moisture))] += 1;
        }
    }
    assert!(seen[1] > 200 && seen[0] * 20 < seen[1], "{seen:?}");
    for (contract, keys, words) in [
        (1, "slope = [0, 1]", "`slope` needs contract 2"),
        (1, "landform = 'range'", "`landform` needs contract 2"),
        (2, "climate = [0, 1], moisture = [0, 1]", "both `climate` and `moisture`"),
        (2, "slope = [30, 45]", "30° is 0.58"),
        (2, "wetness = [1, 0]", "the lower first"),
        (2, "landform = 'rang'", "`range`"),
    ] {
        let error = world(contract, [keys, "weight = 2"]).unwrap_err();
        assert!(error.position().is_some_and(|(line, _)| line == 5) && error.to_string().contains(words), "{error}");
    }
}

#[test]
fn blocks_that_differ_in_looks_have_the_heights_of_one_block() {
    let plain = swatch("swatch", 0, |kit| kit).with("height", 5).unwrap();
    let spotted = plain.clone().with("spots", 1).unwrap();
    let chunks = joined(&pair(&SMALL, [plain.clone(), spotted.clone()], [2, 2]));
    let whole = Placement::new(plain.clone(), Extent::new(ChunkPos::new(-2, 0), [4, 2]), Pitch::Four);
    let whole = World::from_blocks(SMALL.clone(), vec![whole]).unwrap();
    for chunk in &chunks {
        let one = whole.chunk(chunk.pos).unwrap();
        assert!(chunk.heights == one.heights && chunk.normals == one.normals);
        assert_eq!(chunk.colours.iter().any(|colour| colour.g > 0), chunk.pos.x > -2, "{}", chunk.pos);
        assert_eq!(
            (chunk.is_border(Side::West), chunk.is_outer(Side::West)),
            (chunk.pos.x % 2 == 0, chunk.pos.x == -2)
        );
    }
    let has_seam = |base: &Arc<Base>, other: &Recipe| {
        pair(base, [plain.clone(), other.clone()], [1, 1]).chunk(ChunkPos::new(0, 0)).unwrap().is_outer(Side::West)
    };
    assert!(has_seam(&SMALL, &plain.clone().with("height", 4).unwrap()));
    assert!(has_seam(&SMALL, &plain.clone().named("other").unwrap()));
    assert!(has_seam(&Base::from_seed(1).into(), &spotted));

    let cracked = pair(&SMALL, [plain.clone(), plain.with("cheat", 0.001).unwrap()], [1, 1]);
    for pos in cracked.chunks() {
        let Err(ChunkError::Kit(fault)) = cracked.chunk(pos) else { panic!("{pos} was built") };
        assert!(matches!(fault.kind, FaultKind::CosmeticCrack { .. }) && fault.at.metres()[0] == 0.0, "{fault}");
    }
}

#[test]
fn kin_join_where_the_rims_of_their_clearings_nearly_meet() {
    let plain = swatch("swatch", 0, |kit| kit).with("height", 5).unwrap().with("clearing", 48).unwrap();
    let world = pair(&SMALL, [plain.clone(), plain.with("spots", 1).unwrap()], [1, 1]);
    assert!(joined(&world).iter().all(|chunk| chunk.heights[8 * 17 + 7] == chunk.heights[8 * 17 + 9]));
}

#[test]
fn paint_and_scatter_give_way_over_the_kits_transition() {
    for width in [12.0, 60.0, 200.0, 500.0] {
        let kits = [("red", 0xff0000), ("blue", 0x0000ff)]
            .map(|(name, colour)| swatch(name, colour, |it| it.transition(width)));
        let world = pair(&SMALL, kits, [7, 12]);
        let chunks = joined(&world);
        let mixed =
            chunks.iter().flat_map(|chunk| &chunk.colours).filter(|colour| colour.r > 5 && colour.b > 5).count();
        let metres = mixed as f32 / (17.0 * 17.0) * 64.0 / 12.0;
        assert!((0.4 * width..1.3 * width).contains(&metres), "{metres} m for {width} m");
        let strays = chunks.iter().filter(|chunk| chunk.scatter.iter().any(|list| list.kit != chunk.kit()));
        let farthest = strays.map(|chunk| chunk.pos.x.max(-1 - chunk.pos.x)).max().unwrap();
        assert_eq!(farthest > 0, width > 100.0, "{farthest} chunks for {width} m");
    }
}

#[test]
fn a_lone_chunk_keeps_its_paint_among_wide_transitions_and_all_of_it_passes_the_checker() {
    let legend =
        "legend = { D = 'desert', F = 'forest', M = 'moon', A = { kit = 'forest', knobs.autumn = 1 }, '.' = 'none' }";
    let rows = "DDDDDDD\nDDDDDFA\nDDMDDFA\nDDDDDA.\nDDDDDDD";
    let world = read(&format!("contract = 2\npitch = 4\n[map]\nrows = '''\n{rows}'''\n{legend}")).unwrap();
    let report = Checker::new().world(&world);
    assert!(report.passed() && report.findings.is_empty(), "{report}");
    let chunk = world.chunk(ChunkPos::new(2, 2)).unwrap();
    let leaders = chunk.dominant_blocks(world.base(), world.blend(), |pos| world.block_at(pos));
    assert!(leaders.iter().filter(|block| block.recipe().name() == "moon").count() > leaders.len() / 3);
}

#[test]
fn the_borders_of_large_cells_wind_and_every_cell_and_block_stays() {
    let rows = "FFDDD.\nFDFDM.\nFFFDDD\nMMFMDF\n.MMMDD";
    for (seed, cell) in (0..24).map(|seed| (seed, [2, 3, 5, 12][seed % 4])) {
        let world = |contract: u32| {
            let legend = "legend = { D = 'desert', F = 'forest', M = 'moon', '.' = 'none' }";
            let top = format!("contract = {contract}\nseed = {seed}\nelevation = 'noise'");
            read(&format!("{top}\n[map]\ncell = {cell}\nat = [-7, 3]\nrows = '''\n{rows}'''\n{legend}")).unwrap()
        };
        let (drawn, wound) = (world(1), world(2));
        assert!(drawn.chunks().eq(wound.chunks()) && drawn.blocks().len() == wound.blocks().len());
        let keeps = |&pos: &ChunkPos| {
            let [before, after] = [&drawn, &wound].map(|world| world.block_at(pos).map(|it| it.recipe().name()));
            before == after
        };
        for corner in Extent::new(ChunkPos::default(), [6, 5]).chunks() {
            let square = Extent::new(ChunkPos::new(corner.x * cell - 7, corner.z * cell + 3), [cell as u32; 2]);
            assert!(3 * square.chunks().filter(keeps).count() >= (cell * cell) as usize, "{corner} with seed {seed}");
        }
        assert!(cell == 2 || 20 * wound.chunks().filter(|pos| !keeps(pos)).count() > wound.chunks().len());
        for (index, (_, extent)) in wound.blocks().enumerate() {
            let mut left = Vec::from_iter(wound.chunks().filter(|&pos| wound.block_index(pos) == Some(index)));
            assert!(left.iter().all(|&pos| extent.contains(pos)));
            let mut open = vec![left.remove(0)];
            while let Some(pos) = open.pop() {
                open.extend(left.extract_if(.., |next| next.x.abs_diff(pos.x) + next.z.abs_diff(pos.z) == 1));
            }
            assert_eq!(left, [], "block {index} is in pieces with seed {seed}");
        }
    }
}

/// The heights that are derived for a row of blocks, each with its width, that are all 64 chunks deep.
fn derived(row: &[(&Recipe, u32)]) -> impl Fn(i32, i32) -> f32 + use<> {
    let (mut x, mut settings) = (0, BaseSettings::new(2));
    settings.contract = Contract::Two;
    let block = |&(kit, width): &(&Recipe, u32)| {
        x += width as i32;
        Placement::new(kit.clone(), Extent::new(ChunkPos::new(x - width as i32, 0), [width, 64]), Pitch::Four)
    };
    let world = World::from_blocks(Base::new(settings).unwrap(), row.iter().map(block).collect()).unwrap();
    let rows = Vec::from_iter(world.derived_elevation().unwrap().rows().map(<[f32]>::to_vec));
    move |x, z| rows[z as usize + 4][x as usize + 4]
}

#[test]
fn derived_elevation_has_each_kits_landform() {
    let land = |landform| swatch("land", 0, move |kit| kit.biome(Biome::new()).landform(landform));
    let [hills, plain, range, plateau, marsh] =
        [Landform::Hills, Landform::Plain, Landform::Range, Landform::Plateau, Landform::Marsh].map(land);
    let sea = swatch("sea", 0, |kit| kit.sea(-16.0..=-4.0));
    let height =
        derived(&[(&sea, 4), (&marsh, 20), (&plain, 20), (&plateau, 20), (&hills, 20), (&range, 48), (&plain, 8)]);
    let span = |xs: std::ops::Range<i32>| {
        let all = xs.flat_map(|x| (0..64).map(move |z| (x, z))).map(|(x, z)| height(x, z));
        all.fold([f32::MAX, f32::MIN], |[low, high], it| [low.min(it), high.max(it)])
    };
    let [low, high] = span(6..24);
    assert!(low > 1.0 && high < 5.0, "a marsh of {low} to {high} m");
    assert!((24..42).all(|x| (0..64).all(|z| (height(x + 1, z) - height(x, z)).abs() < 0.05 * 64.0)));
    assert!(span(26..42)[1] - span(26..42)[0] > 6.0, "the plain is flat");
    let [low, high] = span(51..57);
    assert!(low == high && low > 120.0, "a plateau of {low} to {high} m");
    assert!((0..64).all(|z| (43..51).any(|x| height(x + 1, z) - height(x, z) > 50.0)), "the rim is gentle");
    let crest = Vec::from_iter((0..64).map(|z| (84..132).map(|x| height(x, z)).fold(0.0, f32::max)));
    let [pass, peak] = [f32::min, f32::max].map(|pick| crest.iter().copied().reduce(pick).unwrap());
    assert!(peak > 1000.0 && pass < 0.8 * peak && pass > 300.0, "a crest of {pass} to {peak} m");
    assert!(span(84..85)[1] < 160.0 && span(132..140)[1] < 100.0, "the range ends in a wall");
}

#[test]
fn a_wetland_that_is_drawn_on_a_coast_has_pools() {
    let legend = "legend = { s = 'seabed', W = 'wetland' }";
    // Some tracts of a marsh have few pools, and one is wider than this block.
    let marsh = |seed: u64| {
        let map = format!("contract = 2\nseed = {seed}\npitch = 4\n[map]\ncell = 6\nrows = 'sW'\n{legend}");
        let world = read(&map).unwrap();
        let own = world.chunks().filter(|&pos| world.block_at(pos).unwrap().recipe().name() == "wetland");
        Vec::from_iter(own.map(|pos| world.chunk(pos).unwrap()))
    };
    let chunks = Vec::from_iter((1..=4).flat_map(marsh));
    let vertices = || chunks.iter().flat_map(|it| it.heights.iter().zip(it.water.iter()));
    let pooled = vertices().filter(|&(ground, water)| water > ground && *water > 2).count();
    assert!(pooled > vertices().count() / 20, "{pooled} of {}", vertices().count());
}

#[test]
fn a_beach_keeps_to_the_coast_of_low_land() {
    let world = read("contract = 2\npitch = 4\nland.scale = 0.1\n[auto]\nsize = 96\nkits = ['grassland']").unwrap();
    let sandy = |from: f32, to: f32| {
        let lies = |pos: &ChunkPos| {
            let land = world.base().geography(*pos).unwrap();
            land.altitude < 1.2 && (from..to).contains(&land.coast_distance)
        };
        let chunks = Vec::from_iter(world.chunks().filter(lies).take(12).map(|pos| world.chunk(pos).unwrap()));
        assert_eq!(chunks.len(), 12);
        chunks.iter().filter(|it| it.surfaces.iter().any(|it| it.dominant() == Surface::Sand)).count()
    };
    assert_eq!([sandy(0.0, 20.0), sandy(160.0, 2000.0)], [12, 0]);
}

#[test]
fn a_sea_cliff_is_the_end_of_high_land() {
    let cliff = swatch("cliff", 0, |kit| kit.shore(-6.0..=9.0).biome(Biome::new()).landform(Landform::Plateau));
    let (sea, land) = (swatch("sea", 0, |kit| kit.sea(-16.0..=-4.0)), swatch("land", 0, |kit| kit.climb(3.0)));
    let height = derived(&[(&sea, 2), (&cliff, 2), (&land, 12)]);
    for z in 0..64 {
        assert!(height(2, z) < 0.0 && height(3, z) > 25.0, "{} to {} m", height(2, z), height(3, z));
        assert!((4..16).all(|x| height(x, z) > height(3, z) - 6.0), "the land falls away behind row {z}");
    }
}

#[test]
fn a_warning_goes_by_the_biome_and_names_only_mends_that_work() {
    let block = |top: &str, kit: &str, at: ChunkPos| {
        read(&format!("contract = 2\nland.scale = 0.1\n{top}\n[[block]]\nkit = '{kit}'\nat = {at}")).unwrap()
    };
    let any = block("", "reef", ChunkPos::default());
    let near = || Extent::new(ChunkPos::new(-24, -24), [48; 2]).chunks();
    let hill = near().find(|&pos| any.base().rough_altitude(pos) > 20.0).unwrap();
    let [Warning::Unsuited { mends, .. }] = &block("", "reef", hill).warnings()[..] else { panic!("no warning") };
    let [Mend::DeriveElevation, Mend::Move(at)] = mends[..] else { panic!("{mends:?}") };
    for mended in [block("elevation = 'map'", "reef", hill), block("", "reef", at)] {
        assert_eq!(mended.warnings(), []);
    }
    assert!(matches!(block("", "forest", at).warnings()[..], [Warning::Unsuited { .. }]));
    let high = block("elevation = { heights = [[700]] }", "forest", at);
    assert!(high.base().settings().elevation != Elevation::Noise && high.warnings().is_empty());
}
