//! Finding and surveying a route, on one thread.

use seamkit::World;

use crate::run::{Run, least_seconds};

const SEEDS: u32 = 6;

/// Over a range, from one corner of a map of 4 km to another. Each load starts with no cache.
pub fn from_cold(run: &mut Run) {
    let name = "a route of 4 km over hills, with loading its world";
    if !run.wants(name) {
        return;
    }
    let load = |seed: u32| {
        let text = format!(
            "contract = 2\nseed = {seed}\nroute = [{{ between = [[600, 600], [3430, 3430]] }}]\n\
             dry = [{{ at = [600, 600], radius = 80 }}, {{ at = [3430, 3430], radius = 80 }}]\n\
             map = {{ cell = 16, rows = \"FFFA\\nFFAF\\nFAFF\\nAFFF\", legend = {{ F = 'forest', A = 'alpine' }} }}"
        );
        World::from_toml(&text, "world.toml", &seamkit::kits::bundled()).unwrap();
    };
    let yardstick = run.yardstick();
    let seconds = (1..=SEEDS).map(|seed| least_seconds(2, 1, || load(seed))).sum::<f64>() / f64::from(SEEDS);
    run.row(name, seconds, format!("{:.0} N", seconds / yardstick));
}
