//! What a kit file's code can do to its host, which is nothing.

use seamkit_contract::{Base, Chunk, ChunkPos, Fault, FaultKind, Pitch, Recipe};

use crate::block::chunk;
use crate::wat_kit::{ENDLESS_LOOP, SOUND, WatKit};

fn load(kit: WatKit) -> Recipe {
    seamkit_kit_file::from_bytes(&kit.file()).unwrap()
}

fn middle(kit: &Recipe) -> Result<Chunk, Fault> {
    chunk(&Base::from_seed(1), kit, Pitch::Four, ChunkPos::new(-2, -2), 4)
}

#[test]
fn each_misdeed_is_a_fault_with_the_kit_and_the_place_and_the_host_goes_on() {
    let sound = middle(&load(SOUND)).unwrap();
    assert_ne!(sound.heights, sound.base);
    let ask = |numbers: [i32; 4]| format!("(call $ask {})", numbers.map(|it| format!("(i32.const {it})")).join(" "));
    let hoard = "(loop (br_if 0 (i32.ge_s (memory.grow (i32.const 512)) (i32.const 0)))) unreachable";
    let says = r#"(data (i32.const 100) "\02oh \1b[2J")"#;
    for (first, more, words) in [
        ("unreachable", "", "it aborted"),
        ("(drop (i32.div_u (i32.const 1) (i32.const 0)))", "", "divide by zero"),
        ("(drop (i32.load (i32.const -8)))", "", "outside its memory"),
        ("(call $deep)", "(func $deep (call $deep) (call $deep))", "overflowed its stack"),
        (hoard, "", "more than 256 MiB"),
        ("return", "", "without a reply"),
        ("(local.set $depth (i32.const 3))", "", "wrong length"),
        (&ask([1023, 1, 1024, 4]), "", "asked what has no answer"),
        (&ask([0, 1, 256, 1]), "", "wrong length"),
        (&ask([0, 1, 0, 60]), "", "overlap"),
        (&ask([1023, -1, 0, 0]), "", "outside its memory"),
        (&ask([100, 8, 0, 0]), says, r"panicked near (-32, -32): oh \u{1b}[2J"),
    ] {
        let fault = middle(&load(WatKit { first, more, ..SOUND })).unwrap_err();
        let said = fault.to_string();
        assert!(said.starts_with("kit `ridges`: feature `hills` ") && said.contains(words), "{first}: {said}");
        assert_eq!(fault.at.metres(), [-32.0, -32.0]);
    }
    let not_finite = middle(&load(WatKit { sample: "(f32.const inf)", ..SOUND })).unwrap_err();
    assert_eq!(not_finite.kind, FaultKind::NonFinite(f32::INFINITY));
    assert_eq!(middle(&load(SOUND)).unwrap(), sound);
}

#[test]
fn a_loop_is_stopped() {
    let fault = middle(&load(WatKit { first: ENDLESS_LOOP, ..SOUND })).unwrap_err();
    assert_eq!((&*fault.kit, &*fault.stage, fault.kind), ("ridges", "feature `hills`", FaultKind::Hang));
}

#[test]
fn no_state_passes_from_one_chunk_to_the_next() {
    // It counts its calls in a global, in its memory, in memory that it grows, and by the size of that.
    let first = "(global.set $calls (i32.add (global.get $calls) (memory.grow (i32.const 1))))
                 (i32.store (i32.const 200) (i32.add (i32.load (i32.const 200)) (global.get $calls)))
                 (i32.store (i32.const 300000) (i32.add (i32.load (i32.const 300000)) (i32.load (i32.const 200))))";
    let sample = "(f32.convert_i32_s (i32.load (i32.const 300000)))";
    let counting =
        load(WatKit { first, sample, height: 1.0, more: "(global $calls (mut i32) (i32.const 0))", ..SOUND });
    let steady = middle(&load(WatKit { sample: "(f32.const 1)", ..SOUND })).unwrap();
    assert!((0..3).all(|_| middle(&counting).unwrap() == steady));
}

#[test]
fn more_threads_than_the_pool_has_room_for_all_get_their_turn() {
    let (kit, base, start) = (load(SOUND), Base::from_seed(1), std::sync::Barrier::new(200));
    let expected = middle(&kit).unwrap();
    let build = || {
        start.wait();
        assert_eq!(chunk(&base, &kit, Pitch::Four, ChunkPos::new(-2, -2), 4).unwrap(), expected);
    };
    std::thread::scope(|scope| (0..200).for_each(|_| drop(scope.spawn(build))));
}
