//! Kits whose scatter follows their knobs, or follows something that it should not.

use std::sync::atomic::{AtomicU32, Ordering};

use seamkit_checker::Checker;
use seamkit_contract::Registry;
use seamkit_contract::prelude::*;

const PURITY: &str = "purity/4m/seed1/at0_0/dry/strewn:default:2x2";

/// Bare ground with one layer, and one knob that is not marked cosmetic.
struct Strewn(fn(f32) -> Layer);

impl Kit for Strewn {
    fn describe(&self) -> Description {
        Description::new("strewn", "Stones").knob(Knob::number("amount", 0.0..=1.0, 0.5, ""))
    }

    fn features(&self, _: &Knobs) -> Vec<Feature> {
        Vec::new()
    }

    fn paint(&self, _: &Knobs, _: &Ground) -> Paint {
        Paint::new(Surface::Grass, rgb(0x208020))
    }

    fn scatter(&self, knobs: &Knobs) -> Vec<Layer> {
        vec![(self.0)(knobs.number("amount"))]
    }
}

fn run(case: &str, layer: fn(f32) -> Layer) -> Vec<&'static str> {
    let report = Checker::new().case(&Registry::new().with(Strewn(layer)).unwrap(), case).unwrap();
    report.findings.iter().map(|finding| finding.check.id).collect()
}

fn stones(density: f32, spacing: f32) -> Layer {
    Layer::new("stones", Model::Boulder, density, spacing)
}

#[test]
fn a_knob_that_changes_only_scatter_is_not_idle() {
    let knob = |layer| run("knob/strewn/amount", layer);
    assert_eq!(knob(|_| stones(99.0, 3.0)), ["idle-knob"]);
    assert_eq!(knob(|amount| stones(99.0, 3.0).mask(move |ground| ground.constant(amount))), [""; 0]);
    assert_eq!(knob(|amount| stones(0.0, 3.0).draw_distance(amount)), [""; 0]);
}

#[test]
fn spacing_must_not_follow_a_knob() {
    assert_eq!(run("knob/strewn/amount", |amount| stones(99.0, 3.0 + amount)), ["scatter-spacing"]);
}

#[test]
fn a_mask_that_counts_its_calls_is_impure() {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    fn fickle(ground: &Ground) -> Field {
        ground.constant((CALLS.fetch_add(1, Ordering::Relaxed) % 3) as f32 / 2.0)
    }
    assert_eq!(run(PURITY, |_| stones(99.0, 3.0).mask(fickle)), ["purity"]);
}
