//! The checks on the sea, and on rivers and lakes.

use seamkit_contract::{BaseSettings, Point, RiverPoint};

use super::*;

/// A base with rivers of this size, and a sea at these metres.
fn watered(size: f32, sea_level: Option<f32>) -> Base {
    let mut settings = BaseSettings::new(1);
    (settings.rivers.size, settings.sea_level) = (size, sea_level);
    Base::new(settings).unwrap()
}

/// A chunk whose corner lies in a river or a lake.
fn on_water(base: &Base) -> ChunkPos {
    let mut places = Extent::new(ChunkPos::new(0, 0), [40, 40]).chunks();
    places.find(|pos| (-3.0..-0.5).contains(&base.water_distance_at(pos.origin()))).unwrap()
}

#[test]
fn the_shoreline_is_crossed_at_the_last_step_under_the_surface() {
    let (chunk, sea) = (level(Pitch::Four), metres(4));
    let inspect = |base, height| {
        let chunk = changed(&chunk, |it| (it.base[9], it.heights[9]) = (base, height));
        shoreline::inspect(&chunk, sea).map(|flaw| flaw.message.contains("sinks land"))
    };
    let [under, at, over] = [sea - STEP, sea, sea + STEP];
    assert_eq!([inspect(at, over), inspect(over, at), inspect(under, metres(0))], [None; 3]);
    assert_eq!([inspect(at, under), inspect(over, under), inspect(under, at)], [Some(true), Some(true), Some(false)]);
}

#[test]
fn only_a_river_or_a_lake_that_was_wet_and_is_dry_is_buried() {
    let base = watered(1.0, Some(-500.0));
    let chunk = changed(&level(Pitch::Four), |it| it.pos = on_water(&base));
    let ashore = (0..17 * 17).find(|&index| base.water_distance_at(chunk.point(index)) > 0.0).unwrap();
    let buried = |index: usize, [bed, ground, water]: [Height; 3]| {
        let chunk = changed(&chunk, |it| (it.base[index], it.heights[index], it.water[index]) = (bed, ground, water));
        water_buried::inspect(&chunk, &base).is_some()
    };
    let (bed, water, sea) = (metres(10), metres(11), metres(-500));
    assert!(buried(0, [bed, water, water]) && !buried(0, [bed, water - STEP, water]));
    assert!(!buried(0, [water, water, water]) && !buried(ashore, [bed, water, water]));
    assert!(!buried(0, [sea - STEP, sea, sea]));
}

#[test]
fn a_bank_is_breached_only_beside_water_that_stands_above_it() {
    let (base, level) = (watered(1.0, Some(-500.0)), level(Pitch::Four));
    let corner = on_water(&base);
    let breached = |chunk: &Chunk, bank: usize, wet: usize, [was, ground, bed, water]: [Height; 4]| {
        let chunk = changed(chunk, |it| {
            (it.base[bank], it.heights[bank], it.water[bank]) = (was, ground, ground);
            (it.heights[wet], it.water[wet]) = (bed, water);
        });
        water_drained::inspect(&chunk, &base).is_some()
    };
    let breach = [10, 8, 7, 9].map(metres);
    for pos in Extent::new(corner.offset(-1, -1), [2, 2]).chunks() {
        let chunk = changed(&level, |it| it.pos = pos);
        let near = |&bank: &usize| chunk.point(bank).relative_to(corner.origin()).iter().all(|it| it.abs() <= 20.0);
        for bank in (0..17 * 17).filter(near) {
            let is_bank = base.water_distance_at(chunk.point(bank)) < 8.0;
            let others = [-18, -17, -1, 1, 2, 17].into_iter().filter_map(|way| bank.checked_add_signed(way));
            for wet in others.filter(|&wet| wet < 17 * 17) {
                let [x, z] = chunk.point(wet).relative_to(chunk.point(bank));
                assert_eq!(breached(&chunk, bank, wet, breach), is_bank && x.abs() + z.abs() == 4.0, "{bank}, {wet}");
            }
        }
    }
    let chunk = changed(&level, |it| it.pos = corner);
    // The bank is not dug, the water is no higher, its neighbour is dry, or it lies at the sea's level.
    for harmless in [[8, 8, 7, 9], [10, 8, 7, 8], [10, 8, 11, 9], [10, -500, -501, 9]] {
        assert!(!breached(&chunk, 0, 1, harmless.map(metres)), "{harmless:?}");
    }
}

/// The stretches of river in a chunk that are more than so many metres to each bank.
fn stretches(base: &Base, pos: ChunkPos, half_width: f32) -> Vec<Vec<RiverPoint>> {
    let all = Extent::new(pos.offset(-1, -1), [3, 3]).chunks().flat_map(|near| base.rivers(near));
    let counts = |it: &RiverPoint| it.half_width > half_width && it.point.chunk() == pos;
    all.map(|line| Vec::from_iter(line.into_iter().filter(counts))).filter(|line| !line.is_empty()).collect()
}

#[test]
fn a_river_needs_water_from_where_it_has_left_its_spring_if_the_pitch_can_show_it() {
    let mut chunk = level(Pitch::Four);
    chunk.water[0] = metres(11);
    for (size, shows) in [(2.0, true), (0.5, false)] {
        let (base, mut dry) = (watered(size, None), 0);
        for pos in Extent::new(ChunkPos::new(0, 0), [8, 8]).chunks() {
            chunk.pos = pos;
            let first = stretches(&base, pos, 3.0 * size).first().map(|line| line[0].point);
            let found = water_uphill::inspect(&chunk, &Mesh::default(), &base);
            assert_eq!(found.map(|flaw| flaw.at), first.filter(|_| shows), "{pos}");
            dry += usize::from(first.is_some());
        }
        assert!(dry > 0);
    }
}

#[test]
fn a_river_may_rise_by_a_centimetre_for_each_metre_of_pitch_and_have_no_gap() {
    let (base, mut chunk) = (watered(1.0, Some(-500.0)), level(Pitch::Two));
    let mut places = Extent::new(ChunkPos::new(0, 0), [40, 40]).chunks();
    chunk.pos = places.find(|&pos| stretches(&base, pos, 3.0).iter().any(|line| line.len() > 6)).unwrap();
    let (lines, mut mesh) = (stretches(&base, chunk.pos, 3.0), Mesh::ground(&chunk, Shading::Smooth));
    let mut tilts = 0;
    for [east, south] in [[1.0, 0.3], [-0.3, 1.0], [-1.0, -0.3], [0.3, -1.0]] {
        // The water is a plane that rises this way, tilted until the river climbs by just so much.
        let along = |point: Point| point.relative_to(chunk.pos.origin());
        let plane = |[x, z]: [f32; 2]| east * x + south * z;
        let climb = |line: &Vec<RiverPoint>| {
            let heights = line.iter().map(|it| plane(along(it.point)));
            heights.fold((f32::MAX, 0.0_f32), |(low, most), height| (low.min(height), most.max(height - low))).1
        };
        let climb = lines.iter().map(climb).fold(0.0, f32::max);
        for allowed in [0.98, 1.02].into_iter().filter(|_| climb > 4.0) {
            let height = |place| 2.0 + plane(place) * allowed * 0.02 / climb;
            mesh.positions.iter_mut().for_each(|[x, y, z]| *y = height([*x, *z]));
            let found = water_uphill::inspect(&chunk, &mesh, &base);
            assert_eq!(found.is_some(), allowed > 1.0, "{east}, {south}");
            if let Some(flaw) = found {
                let here: f32 = values(&flaw)[0].trim_end_matches(" m").parse().unwrap();
                assert!((here - height(along(flaw.at))).abs() < 2e-6, "{here} m");
                tilts += 1;
            }
        }
    }
    assert!(tilts >= 2);

    // The triangles round a small hole do not stand in for it.
    let gap = lines.iter().find(|line| line.len() > 6).unwrap()[3].point.relative_to(chunk.pos.origin());
    let is_near =
        |index: usize| (chunk.place(index)[0] - gap[0]).abs().max((chunk.place(index)[1] - gap[1]).abs()) < 2.0;
    let mut mesh = Mesh::ground(&chunk, Shading::Smooth);
    mesh.indices = mesh.triangles().filter(|it| !it.iter().any(|&n| is_near(n))).flatten().map(|n| n as u32).collect();
    assert!(water_uphill::inspect(&chunk, &mesh, &base).unwrap().message.ends_with("runs dry"));
}
