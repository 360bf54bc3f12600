//! Every knob does something.

use seamkit_contract::{Knob, KnobValue, Point};
use seamkit_report::reading;

use crate::finding::Flaw;
use crate::sweep::Turn;

/// The most that a knob has been seen to change.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effect {
    #[default]
    Nothing,
    Looks,
    Scatter,
    Ground,
}

impl Effect {
    pub(crate) fn of(turn: &Turn) -> Effect {
        match turn.chunks {
            [before, after] if before.heights != after.heights => Effect::Ground,
            [before, after] if before.scatter != after.scatter || turn.layers[0] != turn.layers[1] => Effect::Scatter,
            [before, after] if before != after => Effect::Looks,
            _ => Effect::Nothing,
        }
    }

    /// Whether this is all that the knob says it does.
    pub(crate) fn satisfies(self, knob: &Knob) -> bool {
        self >= if knob.geometry { Effect::Scatter } else { Effect::Looks }
    }
}

/// Judges a knob that was turned through `values` at so many `places`, the first of them `at`.
pub(crate) fn inspect(
    kit: &str,
    knob: &Knob,
    values: &[KnobValue],
    seen: Effect,
    places: usize,
    at: Point,
) -> Option<Flaw> {
    if seen.satisfies(knob) {
        return None;
    }
    let (does, same) = match seen {
        Effect::Nothing => ("changes nothing", "the same chunks"),
        _ => ("changes the paint but moves no ground", "the same heights"),
    };
    let message = format!("the knob `{}` of `{kit}` {does}, at {places} places and settings", knob.name);
    let values = [values.first()?, values.last()?].map(|value| reading(format!("{} = {value}", knob.name), same));
    Some(Flaw::new(message, at, values).part(&knob.name))
}
