//! Kits that each have one mistake that an author could make in good faith. `tests/reproduce.rs` takes this file too.

use std::collections::{BTreeMap, HashMap};
use std::hint::black_box;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{LazyLock, Mutex, OnceLock};
use std::time::{SystemTime, UNIX_EPOCH};

use seamkit_contract::Registry;
use seamkit_contract::prelude::*;

/// A kit with the mistake that it is named after.
pub(crate) struct Mistaken(pub &'static str);

pub(crate) fn registry(mistake: &'static str) -> Registry {
    Registry::new().with(Mistaken(mistake)).unwrap()
}

impl Kit for Mistaken {
    fn describe(&self) -> Description {
        Description::new(self.0, "").land(30.0..=60.0).knob(Knob::number("height", 1.0..=4.0, 2.0, ""))
    }

    fn features(&self, knobs: &Knobs) -> Vec<Feature> {
        let (mistake, height) = (self.0, knobs.number("height"));
        if mistake == "aborts-at-once" {
            std::process::abort();
        }
        vec![Feature::new("hills", move |patch| hills(mistake, patch, height)).fade(12.0)]
    }

    fn paint(&self, knobs: &Knobs, _: &Ground) -> Paint {
        if self.0 == "paint-exits" && knobs.number("height") == 4.0 {
            std::process::exit(0);
        }
        Paint::new(Surface::Grass, rgb(0x208020))
    }

    fn pools(&self, _: &Knobs) -> Option<Pools> {
        (self.0 == "sloping-pool").then(|| Pools::new(|patch, _| patch.noise(Noise::new(50.0)).ramp(0.0, 0.3)))
    }
}

fn hills(mistake: &str, patch: &Patch, height: f32) -> Field {
    static OCTAVES: LazyLock<HashMap<u32, f32>> = LazyLock::new(|| (1..=6).map(|n| (8 * n, n as f32 / 12.0)).collect());
    static SALT: OnceLock<u64> = OnceLock::new();
    static SIZES: Mutex<BTreeMap<u64, f32>> = Mutex::new(BTreeMap::new());
    static CALLS: AtomicU32 = AtomicU32::new(0);
    let plain = |size: f32| patch.noise(Noise::new(size)) * height;
    let cached = |key: u64, size: f32| plain(*SIZES.lock().unwrap().entry(key).or_insert(size));
    let landmark = |sites: Sites, is_odd: fn(&Site) -> bool| {
        let peaks = patch.place(sites, |site| {
            let top = f32::from(is_odd(site));
            move |spot| top * profile::cone(spot.r)
        });
        plain(40.0) + &peaks * (10.0 / peaks.iter().copied().fold(0.001, f32::max))
    };
    match mistake {
        "hash-order" => {
            OCTAVES.iter().fold(patch.constant(0.0), |sum, (&size, share)| sum * 0.5 + plain(size as f32) * *share)
        }
        "clock" => {
            let salt = SALT.get_or_init(|| SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs());
            plain(30.0 + (salt % 1000) as f32 / 100.0)
        }
        "cache-without-seed" => cached(height.to_bits().into(), 30.0 + 9.0 * patch.seed().unit()),
        "cache-without-knob" => cached(patch.seed().bits(), 30.0 + height),
        "rare-site" => landmark(Sites::new(400.0, 40.0..=60.0).chance(0.0001), |_| true),
        "rare-roll" => landmark(Sites::new(120.0, 40.0..=60.0), |site| site.random(0) < 0.0004),
        "by-slope" => plain(40.0) + patch.base_slope().map(|slope| if slope < 1e-9 { 1e-9 / slope } else { 0.0 }),
        "far-inside" => {
            plain(40.0) + patch.outline_distance().iter().map(|it| 128.0 - it).sum::<f32>().recip().min(1e30)
        }
        "high-up" => plain(40.0) + patch.base_altitude().map(|metres| (2000.0 - metres).sqrt() * 0.01),
        "now-and-then" if CALLS.fetch_add(1, Ordering::Relaxed) % 4 == 3 => patch.constant(f32::NAN),
        "never-returns" if height == 1.0 => loop {
            std::thread::park();
        },
        "recurses" => plain(deeper(height)),
        "aborts" if height == 4.0 => std::process::abort(),
        _ => plain(40.0),
    }
}

/// It never ends for a depth that is not whole.
fn deeper(depth: f32) -> f32 {
    if depth == 0.0 { 40.0 } else { black_box(deeper(black_box(depth - 1.0))) }
}
