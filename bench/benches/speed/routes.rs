//! Finding and surveying a route, on one thread.

use seamkit::World;

use crate::run::{Run, least_seconds};

const SEEDS: u32 = 6;
const ADVENTURE: &str = include_str!("../../../examples/worlds/adventure.toml");

/// Each load starts with no cache, so a route also pays for the base that it searches.
pub fn from_cold(run: &mut Run) {
    let hills = "contract = 2\nroute = [{ between = [[600, 600], [3430, 3430]] }]
        dry = [{ at = [600, 600], radius = 80 }, { at = [3430, 3430], radius = 80 }]
        map = { cell = 16, rows = \"FFFA\\nFFAF\\nFAFF\\nAFFF\", legend = { F = 'forest', A = 'alpine' } }";
    let worlds =
        [("a route of 4 km over hills, with loading its world", hills), ("the adventure, with its routes", ADVENTURE)];
    for (name, text) in worlds {
        if !run.wants(name) {
            continue;
        }
        let load = |seed: u32| {
            World::from_toml(&format!("seed = {seed}\n{text}"), "world.toml", &seamkit::kits::bundled()).unwrap();
        };
        let yardstick = run.yardstick();
        let times = Vec::from_iter((1..=SEEDS).map(|seed| least_seconds(2, 1, || load(seed))));
        let (mean, most) = (times.iter().sum::<f64>() / f64::from(SEEDS), times.into_iter().fold(0.0, f64::max));
        run.row(name, mean, format!("{:.0} N; the slowest seed takes {:.0} N", mean / yardstick, most / yardstick));
    }
}
