//! Waiting for workers until one gives a verdict.

use super::launch::Heard;
use super::{Death, Launch, Outcome, Task};

/// How a supervised check ended.
pub(crate) enum Ended {
    Done(Outcome),
    /// The program could not be started again, or did not come to the check.
    NoWorker,
}

/// Starts workers until one outlives every kit that is left.
pub(crate) fn supervise(launch: Launch) -> Ended {
    let mut task = Task { launch, again: None, is_traced: false, deaths: Vec::new() };
    loop {
        let heard = match task.run() {
            Ok(Heard { outcome: Some(outcome), .. }) => return Ended::Done(outcome),
            Ok(heard) if heard.has_begun => heard,
            _ => return Ended::NoWorker,
        };
        let status = heard.status;
        // Telling of every call costs too much to do always, and with several threads it would not say which died.
        let heard = if heard.hung.is_some() { Ok(heard) } else { Task { is_traced: true, ..task.clone() }.run() };
        let death = match heard {
            Ok(Heard { hung: Some(call), .. }) => Some(Death { call, status: None }),
            Ok(Heard { outcome: None, open: Some(call), status, .. }) => {
                Some(Death { call, status: Some(status.to_string()) })
            }
            _ => None,
        };
        match death.filter(|death| task.deaths.iter().all(|earlier| earlier.call.kit != death.call.kit)) {
            Some(death) => task.deaths.push(death),
            None => {
                return Ended::Done(Outcome::Error(format!(
                    "the check's process ended ({status}), and a second run showed no kit as the cause; \
                     it may have been stopped from outside, or have run out of memory"
                )));
            }
        }
    }
}
