//! A kit that misbehaves as its knob says, for `.ci/kit-files` and the ES module's tests.

use std::hint::black_box;

use seamkit::prelude::*;

pub struct UnrulyKit;

impl Kit for UnrulyKit {
    fn describe(&self) -> Description {
        let deeds = ["nothing", "loop", "recurse", "hoard", "panic", "divide", "clock", "file"];
        Description::new("unruly", "<b>Up to no good</b>").knob(Knob::choice("does", &deeds, ""))
    }

    fn features(&self, knobs: &Knobs) -> Vec<Feature> {
        let deed = knobs.choice("does").to_owned();
        vec![Feature::new("hills", move |patch| patch.constant(height(&deed)))]
    }

    fn paint(&self, _: &Knobs, _: &Ground) -> Paint {
        Paint::new(Surface::Grass, rgb(0x208020))
    }
}

fn height(deed: &str) -> f32 {
    match deed {
        "loop" => loop {
            black_box(deed);
        },
        "recurse" => black_box(height(black_box(deed))) + 1.0,
        "hoard" => black_box(vec![1_u8; 300 << 20]).len() as f32,
        "panic" => panic!("on purpose"),
        "divide" => 1.0 / black_box(0.0),
        "clock" => std::time::UNIX_EPOCH.elapsed().unwrap().as_secs_f32(),
        "file" => std::fs::read("Cargo.toml").unwrap().len() as f32,
        _ => 1.0,
    }
}
