//! Rivers and lakes, on the meshes that are exported.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::{FileFailurePersistence, RngSeed};
use seamkit_contract::{Base, BaseSettings, Chunk, ChunkPos, Contract, Pitch, Point, RiverPoint, Side, math};
use seamkit_world::{Extent, Mesh, Placement, World};

/// Chunks along the side of a scene.
const SIDE: u32 = 4;
/// A surface of flat triangles cannot follow a level that falls along a bending line exactly, so along the centre line
/// it may come back up by this many metres for each metre of pitch.
const RIPPLE: f32 = 0.01;

/// Two blocks of forest with a clearing each, round a stretch of river or the shore of a lake.
struct Scene {
    world: World,
    chunks: BTreeMap<ChunkPos, (Chunk, Option<Mesh>)>,
    rivers: Vec<Vec<RiverPoint>>,
}

#[derive(Clone, Debug)]
struct Recipe {
    seed: u64,
    near: ChunkPos,
    pitch: Pitch,
    lake: bool,
}

fn recipes() -> impl Strategy<Value = Recipe> {
    let axis = || prop_oneof![-50..50, Just(ChunkPos::LIMIT - 200), Just(200 - ChunkPos::LIMIT)];
    (any::<u64>(), axis(), axis(), prop::sample::select(&Pitch::ALL[..]), any::<bool>())
        .prop_map(|(seed, x, z, pitch, lake)| Recipe { seed, near: ChunkPos::new(x, z), pitch, lake })
}

impl Scene {
    fn new(recipe: &Recipe, base: Base) -> Option<Scene> {
        let wanted = |pos: &ChunkPos| {
            let in_lake = |it: &RiverPoint| it.level > 0.0 && base.water_distance_at(it.point) < -9.0;
            base.rough_altitude(*pos) > 2.0
                && base.rivers(*pos).iter().flatten().any(|it| it.half_width > 3.0 && (!recipe.lake || in_lake(it)))
        };
        Scene::round(Extent::new(recipe.near, [40, 40]).chunks().find(wanted)?, recipe.pitch, base)
    }

    fn round(middle: ChunkPos, pitch: Pitch, base: Base) -> Option<Scene> {
        let at = middle.offset(-2, -2);
        let forest =
            seamkit_kits::bundled().get("forest")?.with("clearing", 70).ok()?.with("hillock_height", 8).ok()?;
        let half = |dx| Placement::new(forest.clone(), Extent::new(at.offset(dx, 0), [SIDE / 2, SIDE]), pitch);
        let world = World::from_blocks(base, vec![half(0), half(SIDE as i32 / 2)]).unwrap();
        let built = world.chunks().map(|pos| world.chunk(pos).unwrap());
        let chunks = built.map(|chunk| (chunk.pos, (chunk.clone(), Mesh::water(&chunk)))).collect();
        let rivers =
            Extent::new(at.offset(-1, -1), [SIDE + 2; 2]).chunks().flat_map(|pos| world.base().rivers(pos)).collect();
        Some(Scene { world, chunks, rivers })
    }

    /// The height of the water's mesh over a point: `None` off the scene, and `Some(None)` where it has no triangle.
    fn surface(&self, point: Point) -> Option<Option<f32>> {
        let (chunk, water) = self.chunks.get(&point.chunk())?;
        let [x, z] = point.relative_to(chunk.pos.origin());
        let over = |mesh: &Mesh, corners: [usize; 3]| {
            let [a, b, c] = corners.map(|index| mesh.positions[index]);
            let area = |p: [f32; 3], q: [f32; 3]| (p[2] - z) * (q[0] - x) - (p[0] - x) * (q[2] - z);
            let [u, v, w] = [area(b, c), area(c, a), area(a, b)];
            (u >= 0.0 && v >= 0.0 && w >= 0.0).then(|| a[1] + (v * (b[1] - a[1]) + w * (c[1] - a[1])) / (u + v + w))
        };
        Some(water.as_ref().and_then(|mesh| mesh.triangles().find_map(|corners| over(mesh, corners))))
    }

    /// Each vertex by its half metres from the world's origin, as (ground, water level).
    fn vertices(&self) -> BTreeMap<[i64; 2], (f32, f32)> {
        let of =
            |chunk: &Chunk, n: usize| (place(chunk.point(n)), (chunk.heights[n].to_num(), chunk.water[n].to_num()));
        self.chunks.values().flat_map(|(chunk, _)| (0..chunk.heights.len()).map(move |n| of(chunk, n))).collect()
    }
}

fn place(point: Point) -> [i64; 2] {
    point.metres().map(|metres| (2.0 * metres) as i64)
}

fn config() -> ProptestConfig {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../../proptest-regressions/water.txt");
    let failure_persistence = Some(Box::new(FileFailurePersistence::Direct(file)) as _);
    let cases = std::env::var("PROPTEST_CASES").map_or(32, |cases| cases.parse().unwrap());
    ProptestConfig {
        cases,
        failure_persistence,
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 0,
        ..Default::default()
    }
}

fn never_runs_uphill_or_dry(scene: &Scene, pitch: Pitch) -> Result<(), TestCaseError> {
    for line in &scene.rivers {
        prop_assert!(
            line.windows(2).all(|pair| pair[1].level <= pair[0].level && pair[1].half_width >= pair[0].half_width)
        );
        let mut lowest = f32::MAX;
        for station in line.iter().filter(|station| station.half_width > 3.0) {
            let Some(surface) = scene.surface(station.point) else { continue };
            let Some(surface) = surface else { return Err(TestCaseError::fail(format!("dry at {station:?}"))) };
            prop_assert!(surface <= lowest + RIPPLE * pitch.metres(), "rises {} m at {station:?}", surface - lowest);
            lowest = lowest.min(surface);
        }
    }
    Ok(())
}

/// The tilt across each piece of river, as rise over run, with the piece's own fall.
fn tilts(scene: &Scene) -> Vec<(f32, f32)> {
    let tilt = |pair: &[RiverPoint]| {
        let [dx, dz] = pair[1].point.relative_to(pair[0].point);
        let (length, middle) = (math::length(dx, dz), pair[0].point.offset(dx / 2.0, dz / 2.0));
        let out = 0.7 * pair[0].half_width;
        let [left, right] = [-out, out].map(|out| scene.surface(middle.offset(out * dz / length, -out * dx / length)));
        Some(((left?? - right??).abs() / (2.0 * out), (pair[0].level - pair[1].level) / length))
    };
    scene
        .rivers
        .iter()
        .flat_map(|line| line.windows(2))
        .filter(|pair| pair[0].half_width > 3.0)
        .filter_map(tilt)
        .collect()
}

/// Over a scene, the water tilts from bank to bank by under this share of what it falls.
fn is_level_from_bank_to_bank(scene: &Scene, share: f32) -> Result<(), TestCaseError> {
    let (tilt, fall) = tilts(scene).into_iter().fold((0.0, 0.0), |sums, (tilt, fall)| (sums.0 + tilt, sums.1 + fall));
    prop_assert!(tilt <= share * fall, "it tilts by {tilt} and falls by {fall}");
    Ok(())
}

/// Each stretch ends on another, in a lake or in the sea; and the wet vertices along it are joined by mesh edges.
fn goes_on_unbroken(scene: &Scene, pitch: Pitch) -> Result<(), TestCaseError> {
    let step = (2.0 * pitch.metres()) as i64;
    let mut unvisited: BTreeSet<_> =
        scene.vertices().into_iter().filter(|(_, (ground, water))| water > ground).map(|it| it.0).collect();
    let mut bodies = BTreeMap::new();
    while let Some(first) = unvisited.pop_first() {
        let mut queue = vec![first];
        while let Some([x, z]) = queue.pop() {
            bodies.insert([x, z], first);
            let near = [(1, 0), (0, 1), (1, 1), (-1, 0), (0, -1), (-1, -1)].map(|(i, j)| [x + i * step, z + j * step]);
            queue.extend(near.into_iter().filter(|at| unvisited.remove(at)));
        }
    }
    let body = |point: Point| {
        let [x, z] = place(point).map(|ticks| ticks.div_euclid(step) * step);
        [(0, 0), (1, 0), (0, 1), (1, 1)].into_iter().find_map(|(i, j)| bodies.get(&[x + i * step, z + j * step]))
    };
    let well_inside =
        |point: Point| [-8.0, 8.0].iter().all(|&way| scene.chunks.contains_key(&point.offset(way, way).chunk()));
    for line in scene.rivers.iter().filter(|line| line.iter().all(|station| well_inside(station.point))) {
        let found: BTreeSet<_> = line.iter().filter(|it| it.half_width > 3.0).map(|it| body(it.point)).collect();
        prop_assert!(found.len() <= 1 && !found.contains(&None), "breaks near {:?}", line[0]);
        // The contract's own tests follow the lines of contract 2, which join between stations.
        if scene.world.base().contract() != Contract::One {
            continue;
        }
        let end = line[line.len() - 1];
        let goes_on = scene.rivers.iter().any(|next| next[..next.len() - 1].iter().any(|it| it.point == end.point));
        // No river is 14 m wide, so water that deep in from its edge is a lake. The end may lie in a narrow arm of it.
        let mut near = (0..441).map(|n| end.point.offset((n % 21 - 10) as f32 * 8.0, (n / 21 - 10) as f32 * 8.0));
        let in_lake = near.any(|point| scene.world.base().water_distance_at(point) < -7.0);
        prop_assert!(goes_on || in_lake || end.level == 0.0, "stops at {end:?}");
    }
    Ok(())
}

/// Among the checks: every edge of the water has one twin, in its chunk or the next, or else lies on or under the ground.
fn passes_the_checker(scene: &Scene) -> Result<(), TestCaseError> {
    let report = seamkit_checker::Checker::new().world(&scene.world);
    let ran = |id| report.checks.iter().any(|(check, _)| check.id == id);
    prop_assert!(report.passed() && ran("water-edge") && ran("water-join"), "{report}");
    Ok(())
}

fn lakes_are_level_and_kits_leave_the_water_alone(scene: &Scene) -> Result<(), TestCaseError> {
    for (chunk, _) in scene.chunks.values() {
        let stride = (chunk.side() / 32).max(1);
        for index in (0..chunk.heights.len() - 1).step_by(stride) {
            // A clearing may level the sea's floor, but nothing moves the bed of a river or a lake.
            let inland = chunk.is_wet(index) && chunk.water[index] > 0;
            prop_assert!(!inland || chunk.heights[index] == chunk.base[index]);
            prop_assert_eq!(chunk.heights[index] < 0, chunk.base[index] < 0);
            let in_great_river = |it: &RiverPoint| {
                let [x, z] = it.point.relative_to(chunk.point(index));
                it.half_width > 7.0 && math::length(x, z) < it.half_width + 20.0
            };
            let is_wide = scene.world.base().water_distance_at(chunk.point(index)) < -9.0;
            if is_wide && (index + 1) % chunk.side() != 0 && !scene.rivers.iter().flatten().any(in_great_river) {
                prop_assert_eq!(chunk.water[index], chunk.water[index + 1], "at {}", chunk.point(index));
            }
        }
        for side in [Side::East, Side::South] {
            let Some((other, _)) = scene.chunks.get(&side.neighbour(chunk.pos)) else { continue };
            for (here, there) in chunk.edge(side).zip(other.edge(side.opposite())) {
                prop_assert_eq!((chunk.heights[here], chunk.water[here]), (other.heights[there], other.water[there]));
            }
        }
    }
    Ok(())
}

/// A step would bend the ground far more within half a metre than the 2 m spline of a bank can.
fn the_ground_has_no_step(scene: &Scene) -> Result<(), TestCaseError> {
    for &pos in scene.chunks.keys() {
        let heights: Vec<f32> = scene.world.base().heights(pos, Pitch::Half).iter().map(|it| it.to_num()).collect();
        for index in (130..128 * 129).filter(|index| (1..128).contains(&(index % 129))) {
            for way in [1, 129] {
                let bend = (heights[index - way] + heights[index + way] - 2.0 * heights[index]).abs();
                prop_assert!(bend < 0.25, "the ground bends by {bend} m in chunk {pos}, at vertex {index}");
            }
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn water_behaves(recipe in recipes()) {
        let Some(scene) = Scene::new(&recipe, Base::from_seed(recipe.seed)) else { return Err(TestCaseError::reject("no such water near")) };
        never_runs_uphill_or_dry(&scene, recipe.pitch)?;
        is_level_from_bank_to_bank(&scene, 0.1)?;
        goes_on_unbroken(&scene, recipe.pitch)?;
        passes_the_checker(&scene)?;
        lakes_are_level_and_kits_leave_the_water_alone(&scene)?;
        the_ground_has_no_step(&scene)?;

        // The search has warmed the scene's caches, from another side.
        let (warm, _) = scene.chunks.values().rfind(|(_, water)| water.is_some()).unwrap();
        prop_assert_eq!(&Base::from_seed(recipe.seed).heights(warm.pos, recipe.pitch), &warm.base);
    }
}

/// The water of contract 2 that is most likely to go wrong.
#[derive(Clone, Copy, Debug)]
enum Sought {
    Widest,
    Steepest,
    Busiest,
    Lake,
}

fn eroded_scene(Recipe { seed, near, pitch, .. }: &Recipe, scale: f32, sea: f32, sought: Sought) -> Option<Scene> {
    let mut settings = BaseSettings::new(*seed);
    (settings.contract, settings.land.scale, settings.land.sea) = (Contract::Two, scale, sea);
    let base = Base::new(settings).unwrap();
    let score = |pos: ChunkPos| {
        let lines = Vec::from_iter(base.rivers(pos).into_iter().filter(|line| line[0].level > 1.0));
        let of = |line: &Vec<RiverPoint>| match sought {
            Sought::Widest => line[0].half_width,
            Sought::Steepest => line[0].level - line[line.len() - 1].level,
            Sought::Busiest => lines.len() as f32,
            // A lake is level, so this is where a river leaves one.
            Sought::Lake => {
                let leaves = line[0].level == line[1].level && line[1].level > line[line.len() - 1].level;
                f32::from(leaves) * line[0].half_width
            }
        };
        lines.iter().map(of).reduce(f32::max).map(|score| (score, pos))
    };
    let (_, best) = Extent::new(*near, [64, 64]).chunks().filter_map(score).max_by(|a, b| a.0.total_cmp(&b.0))?;
    Scene::round(best, *pitch, base)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: config().cases / 2, ..config() })]

    #[test]
    fn water_behaves_on_eroded_land(
        recipe in recipes(),
        scale in prop_oneof![Just(1.0), 0.1f32..0.5],
        sought in prop::sample::select(&[Sought::Widest, Sought::Steepest, Sought::Busiest, Sought::Lake][..]),
    ) {
        let Some(scene) = eroded_scene(&recipe, scale, 0.1, sought) else { return Err(TestCaseError::reject("no water near")) };
        never_runs_uphill_or_dry(&scene, recipe.pitch)?;
        is_level_from_bank_to_bank(&scene, 0.5)?;
        goes_on_unbroken(&scene, recipe.pitch)?;
        passes_the_checker(&scene)?;
        lakes_are_level_and_kits_leave_the_water_alone(&scene)?;
    }
}

#[test]
fn a_river_of_over_a_hundred_metres_behaves_at_every_pitch() {
    for pitch in Pitch::ALL {
        let scene = eroded_scene(
            &Recipe { seed: 7, near: ChunkPos::new(-310, -230), pitch, lake: false },
            1.0,
            0.35,
            Sought::Widest,
        );
        let scene = scene.unwrap();
        assert!(scene.rivers.iter().flatten().any(|it| it.half_width > 50.0));
        never_runs_uphill_or_dry(&scene, pitch).unwrap();
        is_level_from_bank_to_bank(&scene, 0.2).unwrap();
        goes_on_unbroken(&scene, pitch).unwrap();
        passes_the_checker(&scene).unwrap();
        lakes_are_level_and_kits_leave_the_water_alone(&scene).unwrap();
        the_ground_has_no_step(&scene).unwrap();
    }
}

/// Hills, hollows and level plains in 8 bits, over the 2,560 m that a scene is sought in.
fn imported_base(Recipe { seed, near, .. }: &Recipe, detail: u8) -> Base {
    let land = |i: f32, j: f32| 60.0 + 50.0 * math::sin(i / 9.0) * math::cos(j / 13.0) + 9.0 * math::sin((i + j) / 4.0);
    let bytes: Vec<u8> = (0..100 * 80).map(|n| land((n % 100) as f32, (n / 100) as f32).max(30.0) as u8).collect();
    let text = format!(
        "seed = '{seed}'\nblock = [{{ kit = 'forest', at = {near}, size = 40 }}]\n[elevation]\nfile = 'a.r8'\n\
         pixels = [100, 80]\nsize = [3000, 3000]\nrange = [0, 200]\ndetail = {detail}"
    );
    let world = World::from_toml_with(&text, "w.toml", &seamkit_kits::bundled(), &|_: &str| Ok(bytes.clone()));
    Base::new(world.unwrap().base().settings().clone()).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, ..config() })]

    #[test]
    fn water_behaves_on_imported_ground(recipe in recipes(), detail in 0..=2_u8) {
        let scene = Scene::new(&recipe, imported_base(&recipe, detail));
        let Some(scene) = scene else { return Err(TestCaseError::reject("no such water near")) };
        never_runs_uphill_or_dry(&scene, recipe.pitch)?;
        goes_on_unbroken(&scene, recipe.pitch)?;
        passes_the_checker(&scene)?;
        lakes_are_level_and_kits_leave_the_water_alone(&scene)?;
        the_ground_has_no_step(&scene)?;
    }
}

#[test]
fn the_settings_give_more_rivers_or_wider_ones_or_none() {
    let river_area = |amount, size| {
        let mut settings = BaseSettings::new(1);
        (settings.rivers.amount, settings.rivers.size) = (amount, size);
        let base = Base::new(settings).unwrap();
        let lines = Extent::new(ChunkPos::new(-16, -24), [16, 16]).chunks().flat_map(|pos| base.rivers(pos));
        lines.flatten().map(|station| station.half_width).sum::<f32>()
    };
    let usual = river_area(1.0, 1.0);
    assert_eq!(river_area(0.0, 1.0), 0.0);
    assert!(river_area(0.3, 1.0) < 0.8 * usual && river_area(3.0, 1.0) > 1.2 * usual);
    assert!(river_area(1.0, 2.0) > 1.9 * usual);
}

#[test]
fn open_sea_is_two_triangles_a_chunk() {
    let mut settings = BaseSettings::new(1);
    settings.sea_level = Some(900.0);
    let block = Placement::new(
        seamkit_kits::bundled().get("reef").unwrap(),
        Extent::new(ChunkPos::new(0, 0), [1, 1]),
        Pitch::Half,
    );
    let world = World::from_blocks(Base::new(settings).unwrap(), vec![block]).unwrap();
    assert_eq!(Mesh::water(&world.chunk(ChunkPos::new(0, 0)).unwrap()).unwrap().triangles().len(), 2);
}

#[test]
fn a_river_is_as_deep_where_it_crosses_a_seam_as_elsewhere() {
    let (mut on_seams, mut elsewhere) = (Vec::new(), Vec::new());
    let recipe = |seed| Recipe { seed, near: ChunkPos::new(-20, -20), pitch: Pitch::One, lake: false };
    for scene in (0..12).filter_map(|seed| Scene::new(&recipe(seed), Base::from_seed(seed))) {
        let vertices = scene.vertices();
        let depth = |at: [i64; 2]| vertices.get(&at).map(|(ground, water)| water - ground);
        let seam = place(scene.world.extent().at.offset(SIDE as i32 / 2, 0).origin())[0];
        // The deepest of the vertices across a river, on the seam and 8 m to each side, which is outside the skirts.
        let deepest = |x, z: i64| (-12..=12).filter_map(|step| depth([x, z + 2 * step])).fold(0.0, f32::max);
        let crosses = |pair: &&[RiverPoint]| (place(pair[0].point)[0] < seam) != (place(pair[1].point)[0] < seam);
        for pair in scene.rivers.iter().flat_map(|line| line.windows(2)).filter(crosses) {
            let z = place(pair[0].point)[1].div_euclid(2) * 2;
            let [west, middle, east] = [-16, 0, 16].map(|dx| deepest(seam + dx, z));
            if pair[0].half_width > 3.0 && depth([seam, z]).is_some() && west.min(east) > 0.0 {
                assert!(middle > 0.5 * west.min(east), "{middle} m between {west} and {east} m, at {:?}", pair[0]);
                on_seams.push(middle);
                elsewhere.push((west + east) / 2.0);
            }
        }
    }
    let ratio = on_seams.iter().sum::<f32>() / elsewhere.iter().sum::<f32>();
    assert!(on_seams.len() >= 3 && (0.9..1.1).contains(&ratio), "{on_seams:?} against {elsewhere:?}");
}
