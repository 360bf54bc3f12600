//! What a change to the land or to a stroke leaves as it is.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use seamkit_build::{CacheKeys, Foundation};
use seamkit_contract::prelude::*;
use seamkit_contract::{Chunk, ChunkPos, Registry};
use seamkit_formats::{Format, TileSize};
use seamkit_world::World;
use tempfile::TempDir;

use crate::worlds::{contents, tile_build};

/// Ground that follows the base so many metres to its west, and counts the chunks that it shapes.
struct Echo(f32, Arc<AtomicUsize>);

impl Kit for Echo {
    fn describe(&self) -> Description {
        Description::new("echo", "Ground that follows other ground")
    }

    fn features(&self, _: &Knobs) -> Vec<Feature> {
        let (away, calls) = (self.0, self.1.clone());
        vec![Feature::new("echo", move |patch| {
            calls.fetch_add(1, Relaxed);
            patch.each(|sample| 0.02 * patch.base_at(sample.point().offset(-away, 0.0)))
        })]
    }

    fn paint(&self, _: &Knobs, _: &Ground) -> Paint {
        Paint::new(Surface::Rock, rgb(0x808080))
    }
}

fn with_echo(away: f32, calls: &Arc<AtomicUsize>) -> Registry {
    seamkit_kits::bundled().with(Echo(away, calls.clone())).unwrap()
}

/// A chunk, with the two parts of its cache key and its foundation.
type Keyed = (Chunk, (u128, u128), Option<Foundation>);

fn built(text: &str, kits: &Registry) -> (World, CacheKeys, Vec<Keyed>) {
    let world = World::from_toml(text, "w.toml", kits).unwrap_or_else(|error| panic!("{error}"));
    let keys = CacheKeys::new(&world, None);
    let chunks = Vec::from_iter(world.chunks().map(|pos| {
        let chunk = world.chunk(pos).unwrap();
        let foundation = Foundation::of(&chunk, &world, &keys, keys.landless(&world, pos));
        (chunk, (keys.landless(&world, pos), keys.land()), foundation)
    }));
    (world, keys, chunks)
}

/// The chunks that each change of a text rebuilds, and how many of them differ. No other may.
fn rebuilt(text: &str, changes: &[(&str, String)], kits: &Registry) -> Vec<(Vec<ChunkPos>, usize)> {
    let (_, _, before) = built(text, kits);
    let after = |(old, new): &(&str, String)| {
        let ((world, keys, after), mut rebuilt, mut differing) = (built(&text.replace(old, new), kits), Vec::new(), 0);
        for ((chunk, key, foundation), (now, new_key, new_foundation)) in before.iter().zip(&after) {
            let kept = foundation.as_ref().and_then(|it| it.kept_in(&world, &keys, keys.landless(&world, chunk.pos)));
            assert!(kept.is_none() || kept == *new_foundation, "{} after {new}", chunk.pos);
            if key == new_key || kept.is_some() {
                assert!(chunk == now, "{} is stale after {new}", chunk.pos);
            } else {
                rebuilt.push(chunk.pos);
                differing += usize::from(chunk != now);
            }
        }
        (rebuilt, differing)
    };
    changes.iter().map(after).collect()
}

/// A strip of coast, 2 km long. All that is drawn lies in its western half.
const COAST: &str = r#"contract = 2
pitch = 4
map = { cell = 2, rows = "GGGGGGGGGGGGGGGG\nFFFFGGGGGGGGDDDD\nGGGGGGGGGGGGGGGG\n~~~~~~~~~~~~~~~~", legend = { F = "forest", G = "grassland", D = "desert", "~" = "seabed" } }
range = [{ width = 200, points = [{ at = [100, 60], height = 90 }, { at = [300, 60], height = 70 }] }]
river = [{ points = [[200, 190], [220, 300], [200, 450]] }]
site = [{ name = "mill", at = [420, 250], radius = 20 }]
route = [{ between = ["mill", [700, 150]] }]
edit = [{ kind = "flatten", radius = 20, points = [[620, 300], [900, 300]] }]
"#;

#[test]
fn a_chunk_that_is_kept_has_the_bits_of_a_rebuilt_one_and_a_far_one_is_kept() {
    const SEED: u64 = 1;
    let by = |name: &str, least: u32| least + (Seed::new(SEED).named(name).unit() * 30.0) as u32;
    let changes = [
        ("site = ", format!("lake = [{{ at = [{}, 290], radius = 30 }}]\nsite = ", by("lake", 600))),
        ("[220, 300]", format!("[{}, 300]", by("river", 230))),
        ("[300, 60]", format!("[{}, 60]", by("range", 310))),
        ("[420, 250]", format!("[{}, 250]", by("site", 430))),
        ("[700, 150]", format!("[{}, 150]", by("route", 710))),
        ("site = ", format!("zone = [{{ kit = 'forest', at = [{}, 60], radius = 60 }}]\nsite = ", by("zone", 600))),
        ("FFFF", "FFGF".into()),
    ];
    let all = rebuilt(&format!("seed = {SEED}\n{COAST}"), &changes, &seamkit_kits::bundled());
    for ((_, change), (rebuilt, differing)) in changes.iter().zip(all) {
        assert!(differing > 0 && rebuilt.len() < 2 * differing, "{change}: {differing} of {}", rebuilt.len());
        assert!(rebuilt.iter().all(|pos| pos.x < 24), "{change}: {rebuilt:?}");
    }
}

/// A strip of level land, with a lake at its western end.
const STRIP: &str = "contract = 2\npitch = 4\nrivers = 0\nheight_range = [-50, 100]
elevation = { heights = [[-9, -9], [30, 30], [30, 30]], spacing = 400, origin = [0, -600] }
block = [{ kit = 'echo', at = [0, 0], size = [23, 1] }]\nlake = [{ at = [100, 30], radius = 40 }]";

#[test]
fn a_kit_that_reads_the_base_far_off_is_rebuilt_when_that_changes() {
    let wider = [("radius = 40", "radius = 60".to_owned())];
    let [near, far] = [448.0, 960.0].map(|away| rebuilt(STRIP, &wider, &with_echo(away, &Arc::default())).remove(0).0);
    assert!(near.contains(&ChunkPos::new(8, 0)) && !near.contains(&ChunkPos::new(22, 0)), "{near:?}");
    assert_eq!(far.len(), 23);
}

#[test]
fn a_stroke_that_grows_rebuilds_only_its_end() {
    for kind in ["'raise', height = 4", "'flatten', level = 9", "'flatten'", "'hole'", "'scatter', density = 0"] {
        let text = format!(
            "pitch = 4\nrivers = 0\nelevation = {{ heights = [[30]] }}\n\
             block = [{{ kit = 'forest', at = [0, 0], size = [8, 2] }}]\n\
             edit = [{{ kind = {kind}, radius = 20, points = [[30, 30], [200, 70], [380, 40]] }}]"
        );
        let changes = [("40]]", "40], [440, 90]]".into()), ("[200, 70]", "[200, 50]".into())];
        let (rebuilt, differing) = &rebuilt(&text, &changes, &seamkit_kits::bundled())[0];
        assert!(*differing > 0 && rebuilt.iter().all(|pos| pos.x >= 5), "{kind}: {rebuilt:?}");
    }
}

#[test]
fn a_resumed_build_keeps_the_tiles_that_a_drawn_change_does_not_reach() {
    let calls = Arc::new(AtomicUsize::new(0));
    for format in [Format::Glb, Format::Heightmap] {
        let (mut build, [resumed, fresh]) = (tile_build(&[format]), [(); 2].map(|()| TempDir::new().unwrap()));
        (build.preview, build.tile_size) = (None, TileSize::new(64));
        let run = |text: &str, folder: &TempDir| {
            let world = World::from_toml(text, "w.toml", &with_echo(0.0, &calls)).unwrap();
            calls.store(0, Relaxed);
            build.run(&world, folder, &|_| {}).unwrap();
            calls.load(Relaxed)
        };
        let (all, wider) = (run(STRIP, &resumed), STRIP.replace("radius = 40", "radius = 60"));
        let again = run(&wider, &resumed);
        assert!(again > 0 && again < all / 2, "{again} of {all} for {format:?}");
        run(&wider, &fresh);
        assert!(contents(resumed.path()) == contents(fresh.path()), "{format:?}");
    }
}
