//! The judge, on land that is known to be good or bad, and as a command. `--nocapture` shows the figures.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use seamkit::check::judge::{self, Measure, SEEDS, Scores, Verdict};
use seamkit::prelude::*;
use seamkit::{Base, Blend, ChunkPos, Extent, Pitch, Placement, Recipe, World, kits};
use serde_json::Value;

const WORLD: &str = "seed = 7\n\n[[block]]\nkit = \"forest\"\nat = [0, 0]\nsize = [2, 1]\npitch = 4\n";

/// A grey kit of at most one feature, mottled by this much.
struct Plain(fn() -> Option<Feature>, f32);

impl Kit for Plain {
    fn describe(&self) -> Description {
        Description::new("plain", "One feature in grey")
    }

    fn features(&self, _: &Knobs) -> Vec<Feature> {
        self.0().into_iter().collect()
    }

    fn paint(&self, _: &Knobs, ground: &Ground) -> Paint {
        Paint::new(Surface::Rock, rgb(0x8c8c8c)).mottled(ground, self.1)
    }
}

fn hills(width: f32, height: f32) -> Feature {
    Feature::new("hills", move |patch| patch.noise(Noise::new(width).octaves(2)) * height)
}

fn failures(name: &str, verdict: &Verdict) -> Vec<&'static str> {
    println!("{name}: {:.3?}", verdict.figures.iter().filter_map(|figure| figure.mean).collect::<Vec<_>>());
    verdict.failures().map(|measure| measure.id).collect()
}

fn of_kit(name: &str, kit: Plain) -> Vec<&'static str> {
    failures(name, &judge::kit(&Recipe::new(kit).unwrap(), 0..SEEDS).unwrap())
}

/// Forest and reef in a chequer of `count` by `count` blocks, in a dry world.
fn chequer(seed: u64, count: i32, blend: Blend) -> World {
    let mut settings = seamkit::BaseSettings::new(seed);
    settings.sea_level = None;
    let kits = ["forest", "reef"].map(|name| kits::bundled().get(name).unwrap());
    let block = |n: i32| {
        let (x, z) = (n % count, n / count);
        Placement::new(kits[(x + z) as usize % 2].clone(), Extent::new(ChunkPos::new(3 * x, 3 * z), [3; 2]), Pitch::Two)
    };
    World::from_blocks(Base::new(settings).unwrap(), (0..count * count).map(block).collect()).unwrap().with_blend(blend)
}

fn run(folder: &Path, args: &str) -> Assert {
    Command::new(env!("CARGO_BIN_EXE_seamkit")).current_dir(folder).arg("judge").args(args.split(' ')).assert()
}

fn json(run: &Assert) -> Value {
    serde_json::from_slice(&run.get_output().stdout).unwrap()
}

#[test]
fn tall_features_fail_on_a_bare_skirt_and_pass_with_a_fade() {
    assert!(of_kit("bare skirt", Plain(|| Some(hills(45.0, 6.0)), 0.2)).starts_with(&["line", "fold"]));
    assert_eq!(of_kit("faded", Plain(|| Some(hills(45.0, 6.0).fade(18.0)), 0.2)), [""; 0]);
}

#[test]
fn each_kind_of_dullness_fails_its_own_measure() {
    assert_eq!(of_kit("empty", Plain(|| None, 0.0)), ["relief", "slope", "colour"]);
    assert_eq!(of_kit("grit", Plain(|| Some(hills(3.0, 0.15)), 0.2)), ["relief"]);
    assert_eq!(of_kit("swell", Plain(|| Some(hills(90.0, 0.6).fade(30.0)), 0.2)), ["slope"]);
    assert_eq!(of_kit("faint paint", Plain(|| Some(hills(45.0, 6.0).fade(18.0)), 0.03)), ["colour"]);
}

#[test]
fn gentle_grey_land_is_not_dull() {
    let banks = || Some(Feature::new("banks", |patch| patch.cells(Cells::new(45.0)).border.ramp(2.0, 0.0)).fade(8.0));
    assert_eq!(of_kit("hedge banks", Plain(banks, 0.16)), [""; 0]);
}

#[test]
fn only_the_organic_blend_passes_the_border_share() {
    for (blend, failed) in [(Blend::Straight, &["border"][..]), (Blend::None, &["border"]), (Blend::Organic, &[])] {
        let verdict = (0..SEEDS).map(|seed| Scores::of(&chequer(seed, 2, blend)).unwrap()).collect();
        assert_eq!(failures(&format!("{blend:?}"), &verdict), failed);
    }
}

#[test]
fn the_steps_of_large_cells_fail_until_contract_2_winds_them() {
    for contract in [1, 2] {
        let rows = "FFFFF\nFFFDD\nFFDDD\nFDDDF\nDDDFF";
        let map = format!("[map]\ncell = 6\nrows = '''\n{rows}'''\nlegend = {{ F = 'forest', D = 'desert' }}");
        let text = |seed| format!("contract = {contract}\nseed = {seed}\npitch = 4\n{map}");
        let world = |seed| World::from_toml(&text(seed), "w.toml", &kits::bundled()).unwrap();
        let verdict = (0..2).map(|seed| Scores::of(&world(seed)).unwrap()).collect();
        assert_eq!(failures(&format!("steps in contract {contract}"), &verdict).contains(&"boxy"), contract == 1);
    }
}

#[test]
fn mounds_of_one_size_fail_and_pass_when_their_sizes_differ() {
    fn mounds(sites: Sites) -> Option<Feature> {
        let mound = |site: &Site| {
            let height = 0.4 * site.radius;
            move |spot: Spot| height * math::ramp(spot.r, 1.0, 0.0)
        };
        Some(Feature::new("mounds", move |patch| patch.place(sites.clone(), mound)))
    }
    assert!(of_kit("pimples", Plain(|| mounds(Sites::new(48.0, 15.0..=16.0)), 0.2)).contains(&"variety"));
    assert!(!of_kit("mounds", Plain(|| mounds(Sites::new(48.0, 6.0..=30.0)), 0.2)).contains(&"variety"));
}

#[test]
fn the_mesas_of_a_wide_desert_repeat_only_in_contract_1() {
    for contract in [1, 2] {
        let desert = "pitch = 4\nelevation = 'map'\n[[block]]\nkit = 'desert'\nat = [0, 0]\nsize = 16";
        let text = |seed| format!("contract = {contract}\nseed = {seed}\n{desert}");
        let world = |seed| World::from_toml(&text(seed), "w.toml", &kits::bundled()).unwrap();
        let verdict = (0..SEEDS).map(|seed| Scores::of(&world(seed)).unwrap()).collect();
        assert_eq!(failures(&format!("mesas in contract {contract}"), &verdict).contains(&"variety"), contract == 1);
    }
}

#[test]
fn the_bundled_kits_pass() {
    for kit in kits::bundled().iter() {
        let verdict = judge::kit(kit, 0..SEEDS).unwrap();
        let has_seams = verdict.figures[0].mean.is_some();
        assert!(failures(kit.name(), &verdict).is_empty() && has_seams, "{}\n{verdict}", kit.name());
    }
}

#[test]
fn a_large_world_is_sampled_on_its_seams() {
    let scores = Scores::of(&chequer(1, 60, Blend::Straight)).unwrap();
    assert!((100..=256).contains(&scores.chunks()), "{scores:?}");
    assert!(scores.get(&Measure::LINE).is_some() && scores.get(&Measure::BORDER) > Some(90.0), "{scores:?}");
}

#[test]
fn a_world_is_judged_under_its_own_seed_and_the_next_and_what_has_no_seam_is_absent() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("w.toml"), WORLD).unwrap();
    fs::write(folder.path().join("unseeded.toml"), WORLD.replace("seed = 7", "")).unwrap();
    let verdict = json(&run(folder.path(), "w.toml --json"));
    assert_eq!(verdict["seeds"], serde_json::json!([7, 8, 9, 10, 11, 12]));
    for (n, figure) in verdict["figures"].as_array().unwrap().iter().enumerate() {
        // Nor has it a border, or landforms enough to make a pattern.
        let is_absent = !(3..6).contains(&n);
        assert_eq!((figure["mean"].is_null(), figure["passed"].is_null()), (is_absent, is_absent), "{figure}");
    }
    assert_eq!(json(&run(folder.path(), "unseeded.toml --json --seed 7")), verdict);
    let wrapped = json(&run(folder.path(), &format!("w.toml --json --seeds 2 --seed {}", u64::MAX)));
    assert_eq!(wrapped["seeds"], serde_json::json!([u64::MAX.to_string(), 0]));
}

#[test]
fn a_world_too_large_to_build_is_judged_but_neither_pictured_nor_checked() {
    let folder = tempfile::tempdir().unwrap();
    let world = "pitch = 4\n[auto]\nsize = 300000\nkits = [\"forest\", \"reef\"]\n";
    fs::write(folder.path().join("w.toml"), world).unwrap();
    let verdict = json(&run(folder.path(), "w.toml --json --seeds 1"));
    assert!(verdict["chunks"] == 7 * 36 && verdict["figures"][0]["mean"].is_number(), "{verdict}");
    run(folder.path(), "w.toml --sheet s.png").code(2);
    Command::new(env!("CARGO_BIN_EXE_seamkit")).current_dir(&folder).args(["check", "w.toml"]).assert().code(2);
}

#[test]
fn the_command_passes_with_a_sheet_or_fails_with_advice() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), "forest --seeds 2 --sheet s.png").success();
    let png = fs::read(folder.path().join("s.png")).unwrap();
    assert_eq!([16, 20].map(|at| u32::from_be_bytes(png[at..at + 4].try_into().unwrap())), [1298, 433]);

    let bare = ["hillock_height", "boulders", "outcrops", "roughness", "bank_height"].map(|it| format!("--set {it}=0"));
    let failed = run(folder.path(), &format!("forest --seeds 1 {}", bare.join(" "))).code(1);
    let text = String::from_utf8_lossy(&failed.get_output().stdout);
    assert!(text.contains("FAILED") && text.contains("Patch::place"), "{text}");
}

#[test]
fn bad_input_is_refused_and_nothing_is_written() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("w.toml"), WORLD).unwrap();
    for (args, message) in [
        ("w.toml --sheet w.toml", ".png"),
        ("w.toml --set moss=1", "is for a kit"),
        ("w.toml --seeds 0", "1..=64"),
        ("missing.toml", "missing.toml"),
        ("forrest --sheet a.png", "`forest`"),
        ("forest --set moss=2", "from 0 to 1"),
    ] {
        let refused = run(folder.path(), args).code(2);
        let stderr = String::from_utf8_lossy(&refused.get_output().stderr);
        assert!(stderr.contains(message), "{args}: {stderr}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(folder.path().join("w.toml")).unwrap(), WORLD);
}
