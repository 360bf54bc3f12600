//! Each check that a kit can trip, with a kit that trips it.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{LazyLock, OnceLock};

use seamkit_checker::judge::Scores;
use seamkit_checker::{Check, Checker, Finding, Report, assert_kit};
use seamkit_contract::prelude::*;
use seamkit_contract::{Base, Brush, ChunkPos, Edit, Heights, Pitch, Registry};
use seamkit_world::{Extent, Placement, World};

/// The sweeps share their bases. A case that is run again has a checker of its own.
static CHECKER: LazyLock<Checker> = LazyLock::new(Checker::new);

type Make = fn(&Knobs) -> Feature;

/// A sound kit named `odd`, of which a test replaces one part.
#[derive(Clone, Copy)]
struct Odd {
    describe: fn(Description) -> Description,
    feature: Make,
    paint: fn(&Knobs, &Ground) -> Field,
    /// Where a material named `moss` takes the place of the grass.
    moss: Option<fn(&Ground) -> Field>,
    last_pass: Option<fn(&mut Heights)>,
}

const SOUND: Odd = Odd {
    describe: |kit| kit,
    feature: |_| Feature::new("hills", hills),
    paint: |_, ground| ground.slope().clone(),
    moss: None,
    last_pass: None,
};

impl Kit for Odd {
    fn describe(&self) -> Description {
        (self.describe)(Description::new("odd", "A kit with one thing wrong"))
    }

    fn features(&self, knobs: &Knobs) -> Vec<Feature> {
        vec![(self.feature)(knobs)]
    }

    fn paint(&self, knobs: &Knobs, ground: &Ground) -> Paint {
        let grass = Paint::new(Surface::Grass, rgb(0x208020));
        let paint = grass.over(Surface::Rock, rgb(0xe0e0e0), (self.paint)(knobs, ground));
        self.moss.into_iter().fold(paint, |paint, mask| paint.swap("moss", mask(ground)))
    }

    fn last_pass(&self, _: &Knobs) -> Option<LastPass> {
        self.last_pass.map(|pass| LastPass::new(0, pass))
    }
}

fn hills(patch: &Patch) -> Field {
    patch.noise(Noise::new(40.0)) * 3.0
}

/// The classic mistake: each patch stretched to its own range.
fn rescaled(field: &Field) -> Field {
    let (low, high) = field.iter().fold((f32::MAX, f32::MIN), |(low, high), &it| (low.min(it), high.max(it)));
    field.map(|value| (value - low) / (high - low + 0.001))
}

fn with_amount(kit: Description) -> Description {
    kit.knob(Knob::number("amount", 0.0..=1.0, 0.5, ""))
}

fn lift_west_edge(heights: &mut Heights) {
    let vertex = heights.side() / 2 * heights.side() + 8;
    if heights.skirt()[vertex] == Height::ZERO {
        heights.raw_mut()[vertex] += Height::DELTA;
    }
}

fn registry(kit: Odd) -> Registry {
    Registry::new().with(kit).unwrap()
}

/// Runs the whole sweep of contract 1, and holds each finding's case to showing that very finding again.
fn sweep(kit: Odd) -> Report {
    sweep_in(Contract::One, kit)
}

fn sweep_in(contract: Contract, kit: Odd) -> Report {
    let report = CHECKER.clone().contract(contract).kits(&registry(kit), &[]).unwrap();
    for finding in &report.findings {
        let again = Checker::new().contract(contract).case(&registry(kit), &finding.case).unwrap();
        assert!(again.cases == 1 && again.findings.iter().any(|other| same(other, finding)), "{finding}\n{again}");
    }
    report
}

fn same(a: &Finding, b: &Finding) -> bool {
    (a.check, &a.message, a.position, &a.values, &a.command) == (b.check, &b.message, b.position, &b.values, &b.command)
}

fn ids(report: &Report) -> Vec<&str> {
    report.findings.iter().map(|finding| finding.check.id).collect()
}

#[test]
fn the_bundled_kits_pass_every_check_in_silence() {
    let report = CHECKER.kits(&seamkit_kits::bundled(), &[]).unwrap();
    assert!(report.passed() && report.findings.is_empty(), "{report}");
    // These need other processes, a kit file, and a kit with images or models.
    let all = Check::ALL.iter().copied().filter(|check| !["rerun", "portable", "asset"].contains(&check.id));
    assert_eq!(report.checks.iter().map(|(check, _)| *check).collect::<Vec<_>>(), Vec::from_iter(all));
    assert_eq!(report.matrix.len(), seamkit_kits::bundled().iter().len().pow(2));
    assert!(report.matrix.iter().all(|pair| pair.vertices > 0 && pair.largest_difference == 0.0));
}

#[test]
fn the_shrines_of_terraces_are_common_enough_to_be_found_in_contract_2() {
    let checker = Checker::new().contract(Contract::Two);
    let report = checker.case(&seamkit_kits::bundled(), "knob/terraces/platform").unwrap();
    assert!(report.findings.is_empty(), "{report}");
}

#[test]
fn one_step_on_one_edge_vertex_is_found_once_a_check() {
    let report = sweep(Odd { last_pass: Some(lift_west_edge), ..SOUND });
    assert_eq!(ids(&report), ["seam-height", "edge-base", "seam-mesh", "seam-faces"]);
    assert_eq!(report.matrix[0].largest_difference, 1.0 / 65536.0);
    assert!(!report.passed() && report.findings[0].count > 1);
}

#[test]
fn two_sides_that_agree_off_the_base_still_fail() {
    let lift_all = |heights: &mut Heights| heights.raw_mut().iter_mut().for_each(|it| *it += Height::ONE);
    // One colour, since the organic blend favours a block where it has moved the ground.
    let kit = Odd { last_pass: Some(lift_all), paint: |_, ground| ground.constant(0.0), ..SOUND };
    let run = |pitch| {
        let case = format!("x/{pitch}/seed1/at0_0/dry/odd:default:1x1/odd:default:1x1");
        Checker::new().case(&registry(kit), &case).unwrap()
    };
    let (even, stitched) = (run("2m"), run("4m_1m"));
    assert_eq!(ids(&even)[..2], ["edge-base", "seam-mesh"]);
    assert_eq!(even.matrix[0].largest_difference, 0.0);
    // No kit moves the extra vertices of the coarser side.
    assert_eq!(stitched.matrix[0].largest_difference, 1.0);
    let finding = &stitched.findings[0];
    assert_eq!(finding.pitches, [Pitch::Four, Pitch::One]);
    assert!(finding.to_string().contains("pitches 4 and 1 m") && finding.command.contains("/4m_1m/"), "{finding}");
    let found = sweep(kit);
    assert!(["water-buried", "water-uphill"].iter().all(|id| ids(&found).contains(id)), "{found}");
}

/// Blocks of all four pitches round the origin, with every kind of edit across their seams.
fn edited(kit: Odd) -> World {
    let kits = registry(kit).with(seamkit_kits::Forest).unwrap();
    let block = |n: usize| {
        let (kit, at) = (kits.get(["forest", "odd"][n % 2]).unwrap(), [[-2, -1], [0, -1], [-2, 0], [0, 0]][n]);
        Placement::new(kit, Extent::new(ChunkPos::new(at[0], at[1]), [2, 1]), Pitch::ALL[[1, 3, 2, 0][n]])
    };
    let mut world = World::from_blocks(Base::from_seed(0), (0..4).map(block).collect()).unwrap();
    let circle = |x, z, radius| Brush::circle(Point::new(x, z), radius);
    for edit in [
        Edit::Raise { brush: circle(20.0, 20.0, 40.0), height: 50.0 },
        Edit::Raise { brush: circle(-64.0, 3.0, 30.0), height: -90.0 },
        Edit::Flatten { brush: circle(0.0, -32.0, 25.0), level: None },
        Edit::Hole(circle(1.0, -3.0, 9.0)),
        Edit::Hole(Brush::rectangle(Point::new(-105.0, -30.0), [90.0, 80.0])),
    ] {
        world.add_edit(edit).unwrap();
    }
    world
}

#[test]
fn a_world_of_mixed_pitch_passes_with_its_edits_and_no_edit_hides_a_broken_kit() {
    let world = edited(SOUND);
    let [with, without] = [&world, &world.clone().without_edits()].map(|world| Checker::new().world(world));
    assert!(with.passed() && with.findings.is_empty() && with.cases == 8, "{with}");
    let runs = |report: &Report, id| report.checks.iter().find(|(check, _)| check.id == id).unwrap().1;
    assert_eq!(runs(&with, "seam-height"), 2 * runs(&without, "seam-height"));

    let mut broken = edited(Odd { last_pass: Some(lift_west_edge), ..SOUND });
    let brush = Brush::circle(Point::new(0.0, 0.0), 500.0);
    broken.add_edit(Edit::Flatten { brush, level: Some(30.0) }).unwrap();
    assert!(broken.chunks().all(|pos| broken.chunk(pos).is_ok()));
    assert!(ids(&Checker::new().world(&broken)).contains(&"edge-base"));
}

#[test]
fn the_judge_looks_past_the_edits() {
    let [with, without] = [edited(SOUND), edited(SOUND).without_edits()].map(|world| Scores::of(&world).unwrap());
    assert_eq!(with, without);
}

/// Lifts the ground by `metres` times `weight`, under the skirt.
fn lift(heights: &mut Heights, metres: f32, weight: Field) {
    // `set_under_skirt` would spare the water.
    let skirt = heights.skirt().to_vec();
    for ((height, skirt), weight) in heights.raw_mut().iter_mut().zip(skirt).zip(weight.iter()) {
        *height += skirt * Height::from_num(metres * weight);
    }
}

#[test]
fn a_last_pass_must_leave_rivers_and_the_shoreline_alone() {
    let bury = |heights: &mut Heights| lift(heights, 0.5, heights.base_altitude().ramp(0.0, 1.0));
    let drain = |heights: &mut Heights| lift(heights, -1.5, heights.base_altitude().ramp(2.0, 4.0));
    assert_eq!(ids(&sweep(Odd { last_pass: Some(bury), ..SOUND }))[0], "water-buried");
    assert_eq!(ids(&sweep(Odd { last_pass: Some(drain), ..SOUND }))[0], "water-drained");

    // This one keeps off rivers, and not off the shore.
    let sink = |heights: &mut Heights| lift(heights, -4.0, heights.water_distance().ramp(8.0, 16.0));
    let low = Odd { describe: |kit| kit.land(1.0..=12.0), last_pass: Some(sink), ..SOUND };
    assert_eq!(ids(&sweep(low)), ["shoreline"]);
    assert_eq!(ids(&sweep(Odd { describe: |kit| kit.shore(1.0..=12.0), ..low })), [""; 0]);
    assert_eq!(ids(&sweep(Odd { feature: |_| Feature::new("hills", hills).unguarded(), ..low })), [""; 0]);
}

#[test]
fn a_hard_border_is_not_compared_in_colour_but_still_in_shape() {
    let case = "corner/4m/seed1/at0_0/dry/none/odd:default:1x1/reef:default:2x2/reef:most:1x1/odd:default:1x1";
    let run = |kit| Checker::new().case(&registry(kit).with(seamkit_kits::Reef).unwrap(), case).unwrap();
    let sound = run(SOUND);
    assert!(sound.passed() && sound.checks.iter().all(|(check, _)| check.id != "seam-colour"), "{sound}");
    assert!(ids(&run(Odd { last_pass: Some(lift_west_edge), ..SOUND })).contains(&"seam-faces"));
}

#[test]
fn blocks_of_any_shape_pass_under_every_blend_and_a_broken_one_does_not() {
    // Blocks that bend, enclose another, touch themselves across a corner and leave a hole.
    let map = "[map]\nrows = '''\nooorr\noroor\noo.ro\nrrorr\n'''\nlegend = { o = 'odd', r = 'reef', '.' = 'none' }";
    for blend in ["straight", "organic", "none"] {
        let check = |kit| {
            let (text, kits) = (format!("pitch = 4\nblend = '{blend}'\n{map}"), registry(kit).with(seamkit_kits::Reef));
            Checker::new().world(&World::from_toml(&text, "w.toml", &kits.unwrap()).unwrap())
        };
        let sound = check(SOUND);
        assert!(sound.passed() && sound.cases == 19, "{sound}");
        assert!(ids(&check(Odd { last_pass: Some(lift_west_edge), ..SOUND })).contains(&"seam-height"));
    }
}

#[test]
fn rescaling_each_patch_breaks_chunk_lines_and_purity() {
    let report = sweep(Odd { feature: |_| Feature::new("hills", |patch| rescaled(&hills(patch)) * 5.0), ..SOUND });
    assert_eq!(ids(&report), ["chunk-line", "purity"]);
    assert!(report.findings[1].message.contains("at a pitch of"));
}

#[test]
fn rescaled_paint_is_one_finding_a_check_whatever_the_partner() {
    let kits =
        registry(Odd { paint: |_, ground| rescaled(ground.height()), ..SOUND }).with(seamkit_kits::Reef).unwrap();
    let report = CHECKER.kits(&kits, &["ODD"]).unwrap();
    assert_eq!(ids(&report), ["seam-colour", "seam-faces", "corner", "chunk-line"], "{report}");
    assert!(report.findings.iter().all(|finding| finding.kits.iter().any(|kit| kit.name() == "odd")));
    assert!([["odd", "reef"], ["reef", "odd"]].iter().all(|kits| report.matrix.iter().any(|pair| pair.kits == *kits)));
}

#[test]
fn materials_that_differ_under_the_same_colours_are_found() {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    let mossy = |moss| Odd { describe: |kit| kit.material(Material::new("moss", Surface::Grass)), moss, ..SOUND };
    let run = |moss: fn(&Ground) -> Field, case| Checker::new().case(&registry(mossy(Some(moss))), case).unwrap();
    let pair = "x/4m/seed1/at0_0/dry/odd:default:2x2/odd:default:2x2";
    assert_eq!(ids(&run(|ground| ground.noise(Noise::new(20.0)), pair)), [""; 0]);
    let rescaled = run(|ground| rescaled(ground.height()), pair);
    assert!(["seam-colour", "chunk-line"].iter().all(|id| ids(&rescaled).contains(id)), "{rescaled}");
    let counting = |ground: &Ground| ground.constant((CALLS.fetch_add(1, Ordering::Relaxed) % 7) as f32 / 7.0);
    let impure = run(counting, "purity/4m/seed1/at0_0/dry/odd:default:1x1");
    assert_eq!(ids(&impure), ["purity"]);
    assert!(rescaled.findings.iter().chain(&impure.findings).all(|it| it.message.contains("material weights")));
}

#[test]
fn a_bad_image_or_model_is_found() {
    let image =
        |kit: Description| kit.material(Material::new("moss", Surface::Grass).normal_image(asset!("Cargo.toml")));
    let bad = Checker::new().case(&registry(Odd { describe: image, ..SOUND }), "assets/odd").unwrap();
    assert_eq!(ids(&bad), ["asset"]);
    let bad = sweep(Odd { describe: |kit| kit.model(OwnModel::new("oak", [asset!("Cargo.toml")])), ..SOUND });
    assert!(ids(&bad) == ["asset"] && bad.to_string().contains("not a GLB file"), "{bad}");
}

#[test]
fn each_kind_of_impurity_is_named() {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    fn next() -> f32 {
        (CALLS.fetch_add(1, Ordering::Relaxed) % 1000) as f32 / 100.0
    }
    thread_local!(static OF_THREAD: f32 = next());
    let counting = |_: &Knobs| Feature::new("hills", |patch| patch.constant(next()));
    let remembering = |_: &Knobs| {
        let first = OnceLock::new();
        Feature::new("hills", move |patch| patch.constant(*first.get_or_init(|| hills(patch)[0])))
    };
    let threaded = |_: &Knobs| Feature::new("hills", |patch| patch.constant(OF_THREAD.with(|it| *it)));
    let kinds: [(Make, &str); 3] =
        [(counting, "again"), (remembering, "in another order"), (threaded, "on other threads")];
    for (feature, how) in kinds {
        let kits = registry(Odd { feature, ..SOUND });
        let report = Checker::new().case(&kits, "purity/4m/seed1/at0_0/dry/odd:default:2x2").unwrap();
        let found = report.findings.iter().find(|finding| finding.check.id == "purity");
        assert!(found.is_some_and(|finding| finding.message.ends_with(how)), "{how}: {report}");
    }
}

#[test]
fn a_height_that_follows_the_pitch_is_impure_at_every_pitch() {
    let feature = |_: &Knobs| Feature::new("hills", |patch| patch.constant(patch.base().len() as f32 / 2000.0));
    for (pitch, other) in [("0.5", "1"), ("1", "2"), ("2", "4"), ("4", "0.5")] {
        let case = format!("purity/{pitch}m/seed1/at0_0/dry/odd:default:1x1");
        let report = Checker::new().case(&registry(Odd { feature, ..SOUND }), &case).unwrap();
        assert!(report.findings[0].message.ends_with(&format!("at a pitch of {other} m")), "{report}");
    }
}

#[test]
fn a_kit_that_counts_its_blocks_is_not_independent() {
    static BLOCKS: AtomicU32 = AtomicU32::new(0);
    let feature = |_: &Knobs| {
        let lift = BLOCKS.fetch_add(1, Ordering::Relaxed) as f32;
        Feature::new("hills", move |patch| patch.constant(lift))
    };
    let case = "z/4m/seed1/at0_0/dry/odd:default:1x1/odd:default:1x1";
    assert_eq!(ids(&Checker::new().case(&registry(Odd { feature, ..SOUND }), case).unwrap()), ["independence"]);
}

#[test]
fn faults_at_the_end_of_a_knobs_range_are_found() {
    fn only_at_zero(knobs: &Knobs, value: f32) -> Feature {
        let amount = knobs.number("amount");
        Feature::new("hills", move |patch| patch.constant(if amount == 0.0 { value } else { amount }))
    }
    let faults: [(Make, &str); 3] = [
        (|knobs| only_at_zero(knobs, f32::NAN), "non-finite"),
        (|knobs| only_at_zero(knobs, 1e9), "overflow"),
        (|knobs| only_at_zero(knobs, -16.01), "reach"),
    ];
    for (feature, id) in faults {
        let report = sweep(Odd { describe: with_amount, feature, ..SOUND });
        assert_eq!(ids(&report), [id]);
        assert_eq!(report.findings[0].kits[0].knobs().number("amount"), 0.0);
    }
}

#[test]
fn a_sea_kit_is_held_to_its_reach_under_the_sea() {
    let describe = |kit: Description| kit.sea(-900.0..=-800.0).reach(1.0, 3.0);
    let report = sweep(Odd { describe, ..SOUND });
    assert_eq!(ids(&report), ["reach"]);
    assert_eq!(report.findings[0].values[1].value, "1 m");
}

#[test]
fn a_panic_far_out_is_found_and_its_text_stays_text() {
    fn far(sample: Sample) -> f32 {
        assert!(sample.point().metres()[0] > -9e6, "<b>&\"]]>\u{1b}[2J\n\u{ffff}");
        0.0
    }
    let report = sweep(Odd { feature: |_| Feature::per_point("hills", far), ..SOUND });
    assert_eq!(ids(&report), ["panic"]);
    let (xml, json) = (report.to_junit(), serde_json::from_str::<serde_json::Value>(&report.to_json()).unwrap());
    assert!(xml.contains("&lt;b&gt;&amp;") && !xml.contains("]]>") && !xml.contains(['\u{1b}', '\u{ffff}']), "{xml}");
    assert!(!report.to_string().contains('\u{1b}'));
    let message = json["findings"][0]["values"][0]["value"].as_str().unwrap();
    assert!(message.starts_with("<b>&\"]]>\u{1b}[2J\n") && message.contains("broken_kits.rs:"), "{message}");
}

#[test]
fn a_kit_that_cannot_be_set_up_is_a_finding() {
    let report = sweep(Odd { feature: |knobs| Feature::new("hills", hills).fade(knobs.number("missing")), ..SOUND });
    assert_eq!(ids(&report), ["panic"]);
}

#[test]
fn idle_knobs_warn_and_a_cosmetic_knob_that_moves_ground_fails() {
    let describe = |kit: Description| {
        let knob = |name| Knob::number(name, 0.0..=1.0, 0.5, "");
        kit.knob(knob("unused")).knob(knob("tint")).knob(knob("unseen").cosmetic())
    };
    let paint = |knobs: &Knobs, ground: &Ground| ground.constant(knobs.number("tint"));
    let report = sweep(Odd { describe, paint, ..SOUND });
    assert!(report.passed() && ids(&report) == ["idle-knob"; 3], "{report}");
    assert!(report.findings[0].message.contains("`tint` of `odd` changes the paint but moves no ground"));
    assert!(report.to_junit().contains("failures=\"0\"") && report.to_junit().contains("warning[idle-knob]"));

    let describe = |kit: Description| kit.knob(Knob::switch("wet", false, "").cosmetic());
    let feature = |knobs: &Knobs| Feature::new("hills", hills).fade(if knobs.switch("wet") { 9.0 } else { 8.0 });
    assert_eq!(ids(&sweep(Odd { describe, feature, ..SOUND })), ["cosmetic-knob"]);
}

#[test]
fn a_cosmetic_knob_that_cracks_the_border_of_kin_fails() {
    let describe = |kit: Description| kit.knob(Knob::switch("wet", false, "").cosmetic());
    let feature = |knobs: &Knobs| {
        let lift = f32::from(knobs.switch("wet"));
        Feature::new("hills", move |patch| hills(patch) + patch.outline_distance().ramp(20.0, 30.0) * lift)
    };
    let kit = Odd { describe, feature, ..SOUND };
    let run = |contract: &str| {
        let case = format!("x/4m/seed1/at0_0/dry/{contract}level/odd:wet=false:2x2/odd:wet=true:2x2");
        Checker::new().case(&registry(kit), &case).unwrap()
    };
    let cracked = run("contract2/");
    assert!(run("").passed() && ids(&cracked) == ["cosmetic-knob"], "{cracked}");
    assert!(cracked.matrix[0].largest_difference == 1.0 && cracked.to_string().contains("contract 2, "));
    let swept = sweep_in(Contract::Two, kit);
    assert!(ids(&swept) == ["cosmetic-knob"] && swept.findings[0].case.contains("/contract2/"), "{swept}");
}

#[test]
fn a_kit_is_swept_in_each_contract_that_it_works_in() {
    // It is past its reach wherever it is warm enough, which it cannot ask in contract 1.
    let feature = |_: &Knobs| Feature::new("hills", |patch| patch.temperature().ramp(-40.0, -39.0) * 17.0);
    let later = registry(Odd { describe: |kit| kit.contract(Contract::Two), feature, ..SOUND });
    let report = CHECKER.kits(&later, &[]).unwrap();
    assert!(ids(&report) == ["reach"] && report.contracts == [Contract::Two], "{report}");
    let in_one = CHECKER.clone().contract(Contract::One);
    assert!(in_one.kits(&later, &["odd"]).unwrap_err().to_string().contains("needs contract 2"));
    let refused = CHECKER.case(&later, "lone/4m/seed1/at0_0/dry/odd:default:1x1").unwrap_err();
    assert!(refused.to_string().contains("put `contract2` after the sea"));
    assert_eq!(CHECKER.kits(&registry(SOUND), &[]).unwrap().contracts, Contract::ALL);
    let failed = CHECKER.kits(&registry(Odd { last_pass: Some(lift_west_edge), ..SOUND }), &[]).unwrap();
    assert_eq!(failed.contracts, [Contract::One]);
}

#[test]
fn an_endless_world_is_sampled_on_its_seams() {
    let text = "contract = 2\npitch = 4\nland.scale = 0.1\nauto = { size = 'endless', kits = ['odd', 'reef'] }";
    let check = |kit| {
        let kits = registry(kit).with(seamkit_kits::Reef).unwrap();
        Checker::new().world(&World::from_toml(text, "w.toml", &kits).unwrap())
    };
    let sound = check(SOUND);
    assert!(sound.passed() && sound.is_sample && sound.cases == 24 * 36 && sound.matrix.len() == 2, "{sound}");
    assert!(ids(&check(Odd { last_pass: Some(lift_west_edge), ..SOUND })).contains(&"edge-base"));
}

#[test]
fn knobs_that_are_hard_to_see_are_not_called_idle() {
    let describe = |kit: Description| {
        let knob = |name| Knob::number(name, 0.0..=1.0, 0.0, "");
        kit.knob(knob("craters")).knob(knob("depth")).knob(knob("turn")).knob(knob("snow").cosmetic())
    };
    // Craters are off by default and rare at the most, and both ends of `turn` are the same.
    let feature = |knobs: &Knobs| {
        let [chance, depth, turn] = ["craters", "depth", "turn"].map(|name| knobs.number(name));
        let sites = move || Sites::new(200.0, 8.0..=12.0).chance(0.5 * chance);
        Feature::new("craters", move |patch| {
            patch.place(sites(), |_| |spot| (spot.r - 1.0) * (1.0 + depth + turn.fract()))
        })
    };
    let paint = |knobs: &Knobs, ground: &Ground| ground.altitude().ramp(149.0, 150.0) * knobs.number("snow");
    let report = sweep(Odd { describe, feature, paint, ..SOUND });
    assert!(report.findings.is_empty(), "{report}");
}

#[test]
fn the_thread_count_changes_no_output() {
    let kits = registry(Odd { paint: |_, ground| rescaled(ground.height()), ..SOUND });
    let [one, five] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let report = pool.install(|| Checker::new().kits(&kits, &[]).unwrap());
        (report.to_string(), report.to_json(), report.to_junit())
    });
    assert!(one.0.contains("error[seam-colour]"));
    assert_eq!(one, five);
}

#[test]
fn a_run_of_no_cases_fails() {
    let report = Checker::new().kits(&Registry::new(), &[]).unwrap();
    assert!(!report.passed() && report.to_string().contains("no case ran"));
    assert!(report.to_junit().contains("failures=\"1\""));
}

#[test]
#[should_panic(expected = "error[reach]")]
fn the_one_call_form_panics_with_the_report() {
    assert_kit(&registry(Odd { describe: |kit| kit.reach(0.0, 0.0), ..SOUND }), "odd");
}

#[test]
fn a_world_larger_than_one_square_has_each_contact_checked_once() {
    let kit = registry(Odd { paint: |_, ground| rescaled(ground.height()), ..SOUND }).get("odd").unwrap();
    let block = |x, size| Placement::new(kit.clone(), Extent::new(ChunkPos::new(x, -13), size), Pitch::Four);
    let world = World::from_blocks(Base::from_seed(5), vec![block(-24, [24, 26]), block(0, [2, 26])]).unwrap();
    let report = Checker::new().world(&world);
    let runs = |id| report.checks.iter().find(|(check, _)| check.id == id).unwrap().1;
    assert_eq!([report.cases, runs("edge-base")], [26 * 26; 2]);
    assert_eq!([runs("seam-height"), runs("corner"), runs("chunk-line")], [26, 2 * 25, 2 * 26 * 25 - 26]);
    assert_eq!(report.matrix[0].vertices, 26 * 17);
    assert_eq!(ids(&report), ["seam-colour", "seam-faces", "corner", "chunk-line"]);
    for finding in &report.findings {
        let again = Checker::new().world_case(&world, &finding.case).unwrap();
        assert!(again.findings.iter().any(|other| same(other, finding)), "{finding}");
    }
    assert!(Checker::new().world_case(&world, "chunk/2_0").is_err());
}
