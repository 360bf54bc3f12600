//! What `assert_kit` says of each [`Mistaken`](crate::mistaken_kit::Mistaken) kit. `tests/reproduce.rs` has the command.

use seamkit_checker::{Checker, assert_kit};

use crate::mistaken_kit::registry;

macro_rules! found {
    ($($test:ident: $mistake:literal => $finding:literal;)*) => {$(
        #[test]
        #[should_panic(expected = $finding)]
        fn $test() {
            assert_kit(&registry($mistake), $mistake);
        }
    )*};
}

found! {
    octaves_in_the_order_of_a_hash_map: "hash-order" => "error[rerun]: the height of `hash-order` is not the same";
    a_salt_from_the_clock: "clock" => "error[rerun]";
    a_cache_whose_key_omits_the_seed: "cache-without-seed" => "error[rerun]";
    a_cache_whose_key_omits_a_knob: "cache-without-knob" => "error[rerun]";
    a_rare_site_scaled_by_its_patch: "rare-site" => "error[chunk-line]";
    a_rare_roll_scaled_by_its_patch: "rare-roll" => "error[chunk-line]";
    a_division_by_the_slope_of_level_ground: "by-slope" => "error[non-finite]";
    a_value_that_only_a_wide_region_gives: "far-inside" => "error[overflow]";
    a_root_that_fails_on_high_ground: "high-up" => "error[non-finite]";
    a_pool_on_a_slope: "sloping-pool" => "error[pool-level]: the water of a pool of `sloping-pool` falls";
    a_wait_that_never_ends: "never-returns" => "error[hang]: `never-returns` does not return from feature `hills`\n  kit        never-returns with height=1";
    a_recursion_that_never_ends: "recurses" => "error[crash]: `recurses` crashed in feature `hills`";
    an_abort: "aborts" => "cargo test --package seamkit-checker -- --exact honest_mistakes::an_abort";
    an_exit_from_paint: "paint-exits" => "error[crash]: `paint-exits` crashed in paint";
}

#[test]
fn each_call_of_a_test_is_checked_in_other_processes_whatever_came_of_the_earlier_ones() {
    assert_kit(&registry("sound"), "sound");
    assert!(std::panic::catch_unwind(|| assert_kit(&registry("aborts-at-once"), "aborts-at-once")).is_err());
    let last = std::panic::catch_unwind(|| assert_kit(&registry("hash-order"), "hash-order")).unwrap_err();
    assert!(last.downcast_ref::<String>().unwrap().contains("error[rerun]"));
}

#[test]
fn a_forced_site_is_found_only_where_it_is_forced_and_its_case_shows_it_again() {
    let kits = registry("rare-site");
    let case = Checker::new().kits(&kits, &[]).unwrap().findings.swap_remove(0).case;
    let passes = |id: &str| Checker::new().case(&kits, id).unwrap().passed();
    assert!(!passes(&case) && passes(&case.replace("/sites/", "/")), "{case}");
}

#[test]
fn a_case_shows_a_kit_that_fails_it_only_now_and_then() {
    let report =
        Checker::new().case(&registry("now-and-then"), "lone/4m/seed1/at0_0/dry/now-and-then:default:1x1").unwrap();
    assert_eq!((report.cases, report.findings[0].check.id), (1, "non-finite"));
}
