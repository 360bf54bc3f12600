//! The checker and a whole build, on one thread and on two.

use std::hint::black_box;
use std::path::Path;

use seamkit::World;
use seamkit::check::Checker;
use seamkit::export::Build;

use crate::run::{Run, least_seconds};

/// The example continent's kits, on 1,024 chunks at 1 m.
const WORLD: &str =
    "seed = 1\nauto = { size = 32, kits = ['reef', 'cove', 'farm', 'forest', 'medieval', 'terraces', 'desert'] }";

pub fn checker(run: &mut Run) {
    let name = "the checker on all kits";
    if run.wants(name) {
        let check = || assert!(Checker::new().kits(&seamkit::kits::bundled(), &[]).unwrap().passed());
        on_one_and_two_threads(run, name, 1, check);
    }
}

pub fn build(run: &mut Run) {
    let name = "a build of 1,024 chunks at 1 m, to GLB";
    if !run.wants(name) {
        return;
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("build");
    let world = || World::from_toml(WORLD, "world.toml", &seamkit::kits::bundled()).unwrap();
    let write = |build: &Build| drop(build.run(&world(), &folder, &|_| {}).unwrap());
    let mut build = Build::default();
    build.force = true;
    let whole = on_one_and_two_threads(run, name, 3, || write(&build));

    build.preview = None;
    let files = least_seconds(3, 1, || write(&build));
    let chunks = least_seconds(3, 1, || {
        let world = world();
        world.chunks().for_each(|pos| drop(black_box(world.chunk(pos))));
    });
    for (part, seconds) in [("chunks", chunks), ("meshes, seams and files", files - chunks), ("preview", whole - files)]
    {
        run.row(format!("  of that, {part}"), seconds, format!("{:.0}%", 100.0 * seconds / whole));
    }
    std::fs::remove_dir_all(folder).unwrap();
}

/// Adds a row for each, and gives the seconds on one.
fn on_one_and_two_threads(run: &mut Run, name: &str, calls: usize, work: impl Fn() + Sync) -> f64 {
    let (yardstick, [one, two]) = (run.yardstick(), [1, 2].map(|threads| least_seconds(calls, threads, &work)));
    run.row(name, one, format!("{:.0} N", one / yardstick));
    run.row("  on two threads", two, format!("{:.2} times as fast", one / two));
    one
}
