//! Many kits at once.

use seamkit_checker::Checker;
use seamkit_contract::Registry;
use seamkit_contract::prelude::*;

/// One of many, of which the seventh lifts its edge.
struct Numbered(u32);

impl Kit for Numbered {
    fn describe(&self) -> Description {
        Description::new(format!("number-{}", self.0), "").sea(-30.0..=-9.0)
    }

    fn features(&self, _: &Knobs) -> Vec<Feature> {
        Vec::new()
    }

    fn paint(&self, _: &Knobs, _: &Ground) -> Paint {
        Paint::new(Surface::Sand, rgb(0xc0b080))
    }

    fn last_pass(&self, _: &Knobs) -> Option<LastPass> {
        (self.0 == 7)
            .then(|| LastPass::new(0, |heights| heights.raw_mut().iter_mut().for_each(|it| *it += Height::DELTA)))
    }
}

#[test]
fn every_pair_is_compared_the_summary_fits_a_terminal_and_one_broken_kit_is_named() {
    let kits = (0..20).fold(Registry::new(), |kits, n| kits.with(Numbered(n)).unwrap());
    let report = Checker::new().kits(&kits, &[]).unwrap();
    assert_eq!(report.matrix.len(), 400);
    for pair in &report.matrix {
        // Both axes, at all four pitches.
        assert!(pair.vertices >= 2 * (129 + 65 + 33 + 17));
        let broken = pair.kits.iter().filter(|kit| *kit == "number-7").count();
        assert!(broken == 2 || (pair.largest_difference > 0.0) == (broken == 1), "{pair:?}");
    }
    let text = report.to_string();
    let summary = text.split("\n\n").next().unwrap();
    assert!(summary.starts_with("20 kits met in 400 ordered pairs.\n36") && summary.lines().count() == 3, "{summary}");
    assert!(summary.contains("\n  number-7: up to 0.000015 m, in 3") && summary.lines().all(|line| line.len() <= 80));
    for finding in &report.findings {
        assert!(finding.kits.iter().any(|kit| kit.name() == "number-7"), "{finding}");
        let again = Checker::new().case(&kits, &finding.case).unwrap();
        assert!(again.findings.iter().any(|other| (other.check, &other.values) == (finding.check, &finding.values)));
    }
}
