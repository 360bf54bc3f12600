//! Each instance stands on the mesh.

use seamkit_report::reading;

use crate::finding::Flaw;
use crate::survey::{Footing, ROUNDING};

pub(crate) fn inspect(footings: &[Footing]) -> Option<Flaw> {
    footings.iter().find_map(|it| {
        let foot = f64::from(it.instance.position[1]);
        if it.inside && it.under.is_none() {
            let values = [reading("its foot", format!("{foot} m")), reading("the mesh", "a hole")];
            return Some(it.flaw("stands over a hole", values));
        }
        let [ground, _] = it.under?;
        if (foot - ground).abs() <= ROUNDING {
            return None;
        }
        let values = [("its foot", foot), ("the mesh", ground)].map(|(of, it)| reading(of, format!("{it} m")));
        Some(it.flaw("does not stand on the ground", values))
    })
}
