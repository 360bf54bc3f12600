//! The reader of kit files, on damaged ones and on modules that no kit may have.

use proptest::prelude::*;
use proptest::test_runner::{FileFailurePersistence, RngSeed};
use seamkit_contract::{Base, ChunkPos, Knob, Pitch, remote};
use seamkit_kit_file::limits::{FILE_BYTES, FUNCTION_BYTES};
use seamkit_kit_file::{Contents, from_bytes, is_kit_file, metered, seal};

use crate::block::chunk;
use crate::wat_kit::{SOUND, WatKit};

const REGRESSIONS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../proptest-regressions/kit_files.txt");

pub(crate) fn config(cases: u32) -> ProptestConfig {
    let failure_persistence = Some(Box::new(FileFailurePersistence::Direct(REGRESSIONS)) as _);
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    ProptestConfig { cases, failure_persistence, rng_seed: RngSeed::Fixed(14), ..ProptestConfig::default() }
}

/// Bytes to write over others, each at a place.
pub(crate) fn damage() -> impl Strategy<Value = Vec<(prop::sample::Index, u8)>> {
    prop::collection::vec(
        (any::<prop::sample::Index>(), prop_oneof![any::<u8>(), 0_u8..4, Just(0x7f), Just(0xff)]),
        1..4,
    )
}

fn refusal(file: &[u8]) -> String {
    from_bytes(file).unwrap_err().to_string()
}

#[test]
fn a_file_is_listed_without_being_run() {
    let description =
        SOUND.description().sea(-9.0..=-1.0).knob(Knob::choice("rock", &["grey", "red"], "Its é").cosmetic());
    let kit = from_bytes(&seal(&WatKit { first: "unreachable", ..SOUND }.module(), &description)).unwrap();
    assert_eq!((kit.description(), kit.sha256().unwrap().len()), (&description, 64));
}

#[test]
fn the_kit_file_of_the_pinned_worlds_is_this_one() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../digests/worlds/ridges.kit");
    assert!(std::fs::read(path).unwrap() == SOUND.file());
}

#[test]
fn every_cut_and_every_changed_byte_is_refused() {
    let file = SOUND.file();
    for end in 0..file.len() {
        let said = refusal(&file[..end]);
        assert!(
            ["empty", "not a kit file", "cut short", "damaged"].iter().any(|it| said.contains(it)),
            "{end}: {said}"
        );
        let mut changed = file.clone();
        changed[end] ^= 0x10;
        assert!(from_bytes(&changed).is_err(), "{end}");
    }
    assert!(refusal(&[&file[..], b"\n"].concat()).contains("damaged"));
    assert!(refusal(&[&file[..], b"\0\x02\x01a"].concat()).contains("damaged"));
    assert!(is_kit_file(&file) && is_kit_file(&file[..100]) && !is_kit_file(&SOUND.module()));
}

#[test]
fn what_is_no_kit_file_is_told_what_it_is() {
    let mut newer = SOUND.file();
    let name = newer.windows(17).position(|name| name == b"seamkit.interface").unwrap();
    newer[name + 17] = remote::INTERFACE as u8 + 1;
    for (file, words) in [
        (&newer[..], "needs version 2 of the interface of kit files, and this seamkit has version 1; use a newer"),
        (&SOUND.module(), "WebAssembly but no kit file"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"\n<!doctype html>", "a web page"),
        (&vec![0; FILE_BYTES as usize + 1], "may have 16 MiB"),
        (&seal(&SOUND.module(), &SOUND.description().reach(f32::NAN, 0.0)), "its reach"),
        (&WatKit { name: "<b>", ..SOUND }.file(), "must be lower-case"),
        (&WatKit { name: &"a".repeat(1025), ..SOUND }.file(), "over 1,024 bytes"),
    ] {
        assert!(refusal(file).contains(words), "{words}: {}", refusal(file));
    }
}

#[test]
fn a_module_that_could_reach_out_or_has_no_bound_is_refused() {
    let (long, wide) = ("nop ".repeat(FUNCTION_BYTES), format!("(func (local {}))", "i32 ".repeat(4097)));
    for (kit, words) in [
        (WatKit { more: r#"(import "wasi_snapshot_preview1" "clock_time_get" (func))"#, ..SOUND }, "`clock_time_get`"),
        (WatKit { more: r#"(import "seamkit" "ask" (global i32))"#, ..SOUND }, "imports `ask`"),
        (WatKit { memory: "4", ..SOUND }, "limit its memory to 256 MiB"),
        (WatKit { memory: "4 4097", ..SOUND }, "limit its memory to 256 MiB"),
        (WatKit { memory: "4 8 shared", ..SOUND }, "not WebAssembly 2"),
        (WatKit { more: "(memory 1 1)", ..SOUND }, "not WebAssembly 2"),
        (WatKit { more: "(table 1 funcref)", ..SOUND }, "one table"),
        (WatKit { more: "(func $go) (start $go)", ..SOUND }, "start function"),
        (WatKit { first: "(drop (i32x4.relaxed_trunc_f32x4_s (v128.const i64x2 0 0)))", ..SOUND }, "not WebAssembly 2"),
        (WatKit { first: &long, ..SOUND }, "bytes in one function"),
        (WatKit { more: &wide, ..SOUND }, "4097 variables"),
    ] {
        assert!(refusal(&kit.file()).contains(words), "{words}: {}", refusal(&kit.file()));
    }
    assert!(refusal(&seal(b"\0asm\x01\0\0\0", &SOUND.description())).contains("lacks the import or the exports"));
}

#[test]
fn a_metered_module_computes_the_same_until_it_asks_the_empty_question() {
    let build = |kit: WatKit, meter: bool| {
        let file = kit.file();
        let module = if meter { metered(&Contents::read(&file).unwrap()) } else { kit.module() };
        chunk(
            &Base::from_seed(1),
            &from_bytes(&seal(&module, &kit.description())).unwrap(),
            Pitch::Four,
            ChunkPos::new(0, 0),
            4,
        )
    };
    for more in ["", "(global (mut i64) (i64.const 7))"] {
        assert_eq!(build(WatKit { more, ..SOUND }, true), build(SOUND, false));
    }
    // This host has no answer to that question, which shows that it was asked.
    let fills = "(memory.fill (i32.const 2000) (i32.const 0) (i32.const 1)) ".repeat(65);
    for first in [crate::wat_kit::ENDLESS_LOOP, &fills] {
        assert!(build(WatKit { first, ..SOUND }, true).unwrap_err().to_string().contains("asked what has no answer"));
    }
}

proptest! {
    #![proptest_config(config(3000))]

    /// The checksum would stop all of these, so each is sealed again.
    #[test]
    fn no_damage_to_a_module_panics(damage in damage()) {
        let mut module = SOUND.module();
        let len = module.len();
        damage.into_iter().for_each(|(place, byte)| module[place.index(len)] = byte);
        if let Ok(contents) = Contents::read(&seal(&module, &SOUND.description())) {
            prop_assert!(Contents::read(&seal(&metered(&contents), &contents.description)).is_ok());
        }
    }

    #[test]
    fn no_damage_to_a_description_panics(kit in 0..seamkit_kits::bundled().iter().len(), damage in damage()) {
        let mut bytes = remote::write_description(seamkit_kits::bundled().iter().nth(kit).unwrap().description());
        let len = bytes.len();
        damage.into_iter().for_each(|(place, byte)| bytes[place.index(len)] = byte);
        if let Some(description) = remote::read_description(&bytes) {
            // Reading changes only text: it escapes what cannot be printed, and takes the help of the framework's knobs.
            let again = remote::write_description(&description);
            let has_help = |knob: &Knob| bytes.windows(knob.help.len()).any(|it| it == knob.help.as_bytes());
            let escapes = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte == b'\\').count();
            let is_reworded = escapes(&again) > escapes(&bytes) || !description.knobs.iter().take(3).all(has_help);
            prop_assert_eq!(again != bytes, is_reworded);
            let _ = from_bytes(&seal(&SOUND.module(), &description));
        }
    }
}
