//! What a kit can read besides heights: the lie of the land, the climate, its own water, gullies and clusters.

use std::sync::LazyLock;

use seamkit_contract::{Area, Elevation, ElevationGrid, replaceable};

use super::*;

static LAND: LazyLock<Base> = LazyLock::new(|| {
    let mut settings = BaseSettings::new(5);
    (settings.contract, settings.sea_level, settings.land.scale) = (Contract::Two, None, 0.1);
    Base::new(settings).unwrap()
});

type Read = fn(&Patch) -> Field;
type Heights = fn(f32, f32) -> f32;

/// A kit that lifts the ground by what it reads.
struct Reader(Read);

impl Kit for Reader {
    fn describe(&self) -> Description {
        Description::new("reader", "For tests")
    }
    fn features(&self, _: &Knobs) -> Vec<Feature> {
        vec![Feature::new("read", self.0).unguarded()]
    }
    fn paint(&self, _: &Knobs, _: &Ground) -> Paint {
        Paint::new(Surface::Grass, rgb(0))
    }
}

/// A chunk of an endless block.
fn inside(base: &Base, kit: impl Kit + 'static, pitch: Pitch, pos: ChunkPos) -> Result<Chunk, Fault> {
    let block = Block::new(Recipe::new(kit).unwrap(), pitch, None)?;
    Chunk::build(base, pos, &ChunkSettings::default(), |_| Some(&block)).map(Option::unwrap)
}

fn read(base: &Base, read: Read, pos: ChunkPos) -> Vec<f32> {
    lift(&inside(base, Reader(read), Pitch::One, pos).unwrap())
}

/// Smooth ground of contract 1 with these heights, for about 500 m round the origin.
fn ground(height: Heights) -> Base {
    let heights = (0..257 * 257).map(|n| height((n % 257 * 4 - 512) as f32, (n / 257 * 4 - 512) as f32));
    let grid = ElevationGrid::new(Point::new(-512.0, -512.0), 4.0, 257, Vec::from_iter(heights)).unwrap();
    let mut settings = BaseSettings::new(5);
    (settings.sea_level, settings.rivers, settings.relief) = (None, Rivers::NONE, 0.0);
    settings.elevation = Elevation::Grid(grid.surveyed(0.0));
    Base::new(settings).unwrap()
}

#[test]
fn downhill_and_curvature_are_those_of_the_base() {
    let ridge = ground(|x, z| 900.0 - x * x / 400.0 - 0.3 * z);
    let reads: [Read; 3] = [|it| it.downhill()[0].clone(), |it| it.downhill()[1].clone(), |it| it.curvature() * 100.0];
    let [x, z, bend] = reads.map(|it| read(&ridge, it, ORIGIN));
    for n in 0..65 * 65 {
        let wanted = [(n % 65) as f32 / 200.0, 0.3, 0.5];
        assert!([x[n], z[n], bend[n]].iter().zip(wanted).all(|(it, wanted)| (it - wanted).abs() < 0.02), "at {n}");
    }
}

#[test]
fn every_input_is_the_same_at_every_pitch_and_on_both_sides_of_a_chunk_line() {
    let inputs: [Read; 9] = [
        |it| (&it.downhill()[0] + &it.downhill()[1] * 3.0) * 50.0,
        |it| it.curvature() * 2000.0,
        |it| it.flow() * 90.0 + it.base() * 0.1,
        |it| it.temperature() * 10.0,
        |it| it.moisture() * 900.0,
        |it| it.coast_distance() + it.base() * 0.1,
        |it| it.gullies(Gullies::new(30.0).octaves(9)) * 50.0 + it.base() * 0.1,
        |it| it.world_noise(Noise::new(40.0)) * 50.0,
        |it| it.smooth(|it| it.temperature() + it.smooth(|it| it.curvature() * 900.0) + it.noise(Noise::new(20.0))),
    ];
    for (n, input) in inputs.into_iter().enumerate() {
        let at = |pitch, x| inside(&LAND, Reader(input), pitch, ChunkPos::new(x, -3)).unwrap();
        let (fine, coarse, next) = (at(Pitch::Half, -1), at(Pitch::Four, -1), at(Pitch::Four, 0));
        assert!((0..17 * 17).all(|k| coarse.heights[k] == fine.heights[k / 17 * 8 * 129 + k % 17 * 8]), "input {n}");
        assert!((0..17).all(|row| coarse.heights[row * 17 + 16] == next.heights[row * 17]), "input {n}");
        assert_ne!(fine.heights, fine.base, "input {n}");
    }
}

#[test]
fn a_smooth_field_is_close_to_the_exact_one_and_is_smoothed_only_once() {
    fn slow(area: &Area) -> Field {
        area.noise(Noise::new(120.0)) + area.temperature() * 0.1
    }
    let reads: [Read; 3] = [|it| slow(it), |it| it.smooth(slow), |it| it.smooth(|it| it.smooth(slow))];
    let [exact, once, twice] = reads.map(|it| read(&LAND, it, ORIGIN));
    assert!(exact != once && exact.iter().zip(&once).all(|(exact, once)| (exact - once).abs() < 0.05));
    assert_eq!(once, twice);
    let mixed_up = Reader(|patch| patch.smooth(|_| patch.base().clone()));
    assert!(inside(&LAND, mixed_up, Pitch::One, ORIGIN).unwrap_err().to_string().contains("that it is handed"));
}

#[test]
fn reading_the_climate_in_contract_1_is_a_fault_that_names_the_way_out() {
    let inputs: [(&str, Read); 4] = [
        ("flow", |it| it.flow().clone()),
        ("temperature", |it| it.temperature().clone()),
        ("moisture", |it| it.moisture().clone()),
        ("coast_distance", |it| it.coast_distance().clone()),
    ];
    for (name, input) in inputs {
        let said = inside(&base(None), Reader(input), Pitch::Four, ORIGIN).unwrap_err().to_string();
        assert!(said.contains(&format!("reads `{name}`")) && said.contains(".contract(Contract::Two)"), "{said}");
    }
    let number: Read = |it| it.constant(it.contract().number() as f32);
    assert!((read(&base(None), number, ORIGIN)[0] - 1.0).abs() < 0.001);
    assert!((read(&LAND, number, ORIGIN).into_iter().fold(0.0, f32::max) - 2.0).abs() < 0.001);
}

#[test]
fn gullies_run_downhill_and_leave_level_ground_alone() {
    let gullies: Read = |it| it.gullies(Gullies::new(20.0).octaves(2));
    let slopes: [(Heights, [usize; 2]); 3] = [
        (|x, _| 400.0 + 0.5 * x, [1, 65]),
        (|_, z| 400.0 - 0.5 * z, [65, 1]),
        (|x, z| 500.0 + 0.4 * (x + z), [66, 64]),
    ];
    for (slope, [down, across]) in slopes {
        let cut = read(&ground(slope), gullies, ORIGIN);
        let inner = || (0..64 * 65).filter(|n| (1..64).contains(&(n % 65)));
        let change = |step: usize| inner().map(|n| (cut[n + step] - cut[n]).abs()).sum::<f32>();
        assert!(change(across) > 2.0 * change(down), "{} across, {} down", change(across), change(down));
        assert!(cut.iter().all(|it| it.abs() <= 1.001) && cut.iter().any(|&it| it < -0.4));
    }
    assert!(read(&ground(|_, _| 50.0), gullies, ORIGIN).iter().all(|it| it.abs() < 1e-4));
}

#[test]
fn paint_reads_the_depth_of_pools_and_of_the_sea() {
    struct Ponds;

    impl Kit for Ponds {
        fn describe(&self) -> Description {
            Description::new("ponds", "For tests")
        }
        fn features(&self, _: &Knobs) -> Vec<Feature> {
            Vec::new()
        }
        fn pools(&self, _: &Knobs) -> Option<Pools> {
            Some(Pools::new(|patch, _| patch.noise(Noise::new(15.0)).clamp(0.0, 1.0)))
        }
        fn paint(&self, _: &Knobs, ground: &Ground) -> Paint {
            let any = ground.water_depth() - ground.pool_depth();
            Paint::new(Surface::Grass, rgb(0)).tint(rgb(0xff0000), ground.pool_depth().clone()).tint(rgb(0xff00), any)
        }
    }

    let block = Block::new(Recipe::new(Ponds).unwrap(), Pitch::One, None).unwrap();
    let chunk = lone_on(&base(Some(-500.0)), &block).unwrap();
    for (colour, lift) in chunk.colours.iter().zip(lift(&chunk)) {
        assert!((f32::from(colour.r) + 255.0 * lift).abs() < 1.0 && colour.g == 0, "{colour} at {lift} m");
    }
    assert!(chunk.colours.iter().any(|it| it.r > 60) && chunk.colours[..65].iter().all(|it| it.r == 0));
    assert!(lone_on(&base(Some(900.0)), &block).unwrap().colours.iter().all(|&it| it == rgb(0xff00)));
}

#[test]
fn clustered_sites_leave_wide_country_without_and_fill_a_small_block() {
    let sites: Read = |it| it.place(Sites::new(16.0, 4.0..=6.0).clustered(500.0, 0.3), |_| |_| 1.0);
    let base = base(None);
    let has_sites = |chunk: Chunk| lift(&chunk).iter().any(|&it| it > 0.5);
    let places = || (0..40).map(|n| ChunkPos::new(3 * n, n));
    let wide = places().filter(|&pos| has_sites(inside(&base, Reader(sites), Pitch::Four, pos).unwrap())).count();
    assert!((6..=26).contains(&wide), "{wide} of 40 chunks");
    let block = Block::new(Recipe::new(Reader(sites)).unwrap(), Pitch::Four, None).unwrap();
    let alone = |pos| Chunk::build(&base, pos, &ChunkSettings::default(), |it| (it == pos).then_some(&block));
    assert!(places().all(|pos| has_sites(alone(pos).unwrap().unwrap())));
}

#[test]
fn a_biome_and_a_transition_are_checked() {
    let reason = |describe| Registry::new().with(Parts { describe, ..BARE }).unwrap_err().reason;
    assert_eq!(
        reason(|it| it.biome(Biome::new().moisture(0.5..=40.0))),
        "its biome's moisture, 0.5 to 40, must lie from 0 to 1, the lower first"
    );
    assert!(reason(|it| it.biome(Biome::new().temperature(9.0..=3.0))).contains("temperature"));
    assert!(reason(|it| it.biome(Biome::new().slope(f32::NAN..=1.0))).contains("slope"));
    assert!(reason(|it| it.transition(f32::NAN)).contains("transition"));
    assert!(reason(|it| it.transition(0.0)).contains("transition"));
}

#[test]
fn a_kit_with_no_biome_gets_one_from_its_elevation_and_climate() {
    let kit = || Description::new("stranger", "");
    let lowland = kit().effective_biome();
    assert!(lowland.elevation.contains(&400.0) && !lowland.temperature.contains(&SNOW_LINE));
    assert!(!lowland.slope.contains(&0.8) && lowland.moisture == (0.0..=1.0));
    let peaks = kit().land(150.0..=600.0).climate(0.0..=0.4).effective_biome();
    assert!(peaks.elevation.contains(&2000.0) && !peaks.elevation.contains(&300.0));
    assert!(peaks.temperature.contains(&-10.0) && peaks.slope.contains(&1.3));
    let dunes = kit().climate(0.7..=1.0).effective_biome();
    assert!(dunes.moisture.contains(&0.1) && !dunes.moisture.contains(&0.5) && !dunes.temperature.contains(&8.0));
    assert_eq!(kit().sea(-12.0..=-3.0).effective_biome().elevation, -12.0..=-3.0);
    assert!(!kit().shore(-4.0..=8.0).effective_biome().coast_distance.contains(&900.0));
    assert_eq!(kit().biome(peaks.clone()).effective_biome(), peaks);
}

#[test]
fn a_replaceable_kit_gives_way_once() {
    let ours = replaceable(Registry::new().with(BARE).unwrap());
    let theirs = ours.with(Parts { describe: |it| it.version(7), ..BARE }).unwrap();
    assert_eq!(Vec::from_iter(theirs.iter().map(|kit| kit.description().version)), [7]);
    assert!(theirs.with(BARE).unwrap_err().reason.contains("taken"));
}
