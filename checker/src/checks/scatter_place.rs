//! Instances keep out of clearings, and of water unless they belong there.

use seamkit_contract::{Clearing, math};
use seamkit_report::reading;

use crate::finding::Flaw;
use crate::survey::{Footing, ROUNDING};

pub(crate) fn inspect(footings: &[Footing], clearing: Option<Clearing>) -> Option<Flaw> {
    footings.iter().find_map(|it| clearing.and_then(|clearing| on_clearing(it, clearing)).or_else(|| out_of_depth(it)))
}

fn on_clearing(it: &Footing, clearing: Clearing) -> Option<Flaw> {
    let [dx, dz] = it.at.relative_to(clearing.centre);
    let distance = Some(math::length(dx, dz)).filter(|&distance| distance < clearing.radius)?;
    let values = [("from its centre", distance), ("its radius", clearing.radius)];
    Some(it.flaw("stands on a clearing", values.map(|(of, it)| reading(of, format!("{it} m")))).part("clearing"))
}

fn out_of_depth(it: &Footing) -> Option<Flaw> {
    let ([_, depth], (least, most)) = (it.under?, it.scatter.layer.depth.clone().unwrap_or(0.0..=0.0).into_inner());
    if (f64::from(least) - ROUNDING..=f64::from(most) + ROUNDING).contains(&depth) {
        return None;
    }
    let values = [reading("the water", format!("{depth} m")), reading("allowed", format!("{least} to {most} m"))];
    Some(it.flaw("stands in the wrong depth of water", values).part("water"))
}
