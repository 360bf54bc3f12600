//! The kit of `docs/writing-a-kit.md`, compiled into the whole `seamkit` command.
//!
//! `cargo run --example write_a_kit -- preview highlands --out out/highlands.png`

use std::process::ExitCode;

use seamkit::KitError;
use seamkit::prelude::*;

struct Highlands;

impl Kit for Highlands {
    fn describe(&self) -> Description {
        Description::new("highlands", "Heather moors under bare crags")
            .land(2.0..=45.0)
            .reach(46.0, 14.0)
            .knob(Knob::number("height", 1.0..=12.0, 6.0, "Height of the ridges").unit("m"))
            .knob(Knob::number("crags", 0.0..=1.0, 0.8, "How many crags there are"))
    }

    fn features(&self, knobs: &Knobs) -> Vec<Feature> {
        let [height, crags] = knobs.numbers(["height", "crags"]);
        let ridges = Noise::new(130.0).octaves(3).ridged();
        vec![
            Feature::new("hills", move |patch| patch.noise(ridges) * height).fade(24.0),
            Feature::new("crags", move |patch| {
                let sites = Sites::new(70.0, 24.0..=60.0).chance(crags).ragged(0.4).dry();
                let peaks = patch.place(sites, |site| {
                    let top = site.radius * (0.4 + 0.15 * site.random(0));
                    move |spot| top * profile::cone(spot.r)
                });
                let gullies = patch.noise(Noise::new(26.0).octaves(3)).abs();
                peaks * (gullies * -0.55 + 1.0)
            }),
        ]
    }

    fn paint(&self, _: &Knobs, ground: &Ground) -> Paint {
        let (crags, slope) = (ground.feature("crags"), ground.slope());
        let patches = ground.noise(Noise::new(60.0).octaves(5).gain(0.7));
        let stony = crags + &patches * 5.0;
        Paint::new(Surface::Grass, rgb(0x648a48))
            .tint(rgb(0xa39a58), patches.ramp(0.1, -0.7))
            .tint(rgb(0x7d5a72), patches.ramp(0.0, 0.55) * 0.8)
            .over(Surface::Rock, rgb(0xa9a69c), stony.ramp(4.0, 7.0))
            .over(Surface::Rock, rgb(0x807d7a), slope.ramp(0.8, 1.3))
            .banks(ground, rgb(0x54452f), 2.0)
            .beach(ground)
            .mottled(ground, 0.15)
    }

    fn scatter(&self, _: &Knobs) -> Vec<Layer> {
        vec![
            Layer::new("pines", Model::Conifer, 170.0, 4.0)
                .on(&[Surface::Grass])
                .slope(0.0..=0.6)
                .mask(|ground| ground.noise(Noise::new(70.0)).cover(0.3, 0.3)),
            Layer::new("boulders", Model::Boulder, 140.0, 3.0)
                .scale(0.5..=2.0)
                .mask(|ground| ground.feature("crags").ramp(0.0, 1.5)),
        ]
    }
}

fn main() -> Result<ExitCode, KitError> {
    Ok(seamkit::cli::run(&seamkit::kits::bundled().with(Highlands)?))
}
