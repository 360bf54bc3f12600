//! Checking kits that are compiled in from outside their process.
//!
//! Such a kit can hang or kill the process that runs it, and can keep state in it. So the program is started again, as a
//! *worker* that does the check while the first process only waits. A worker that dies is started once more, to check
//! the other kits and report the death. A worker in turn starts the processes that `rerun` compares.

mod death;
mod launch;
mod supervise;
mod watch;

use serde::{Deserialize, Serialize};

pub(crate) use self::death::Death;
pub(crate) use self::launch::Launch;
pub(crate) use self::supervise::{Ended, supervise};
pub(crate) use self::watch::within;
use self::watch::{Call, say};
use crate::imprint::Imprint;
use crate::report::Report;

/// What a process that was started again is to do.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Task {
    pub launch: Launch,
    /// Only to build what `rerun` compares, in this order.
    pub again: Option<Order>,
    /// Whether to tell of every call of a kit, on one thread.
    is_traced: bool,
    /// Those of earlier workers.
    pub deaths: Vec<Death>,
}

/// What of a [`Rerun`](crate::checks::rerun::Rerun) a process builds.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Order {
    /// All of it, from the last to the first.
    Backwards,
    /// Of each kit, only the probe with this index, and after it the first.
    Before(usize),
}

/// A report, in each of its forms.
#[derive(Serialize, Deserialize)]
pub(crate) struct Verdict {
    pub passed: bool,
    pub text: String,
    pub json: String,
    pub junit: String,
}

/// What a task comes to.
#[derive(Serialize, Deserialize)]
pub(crate) enum Outcome {
    Verdict(Verdict),
    Imprints(Vec<Option<Imprint>>),
    /// Why the check could not run.
    Error(String),
}

/// What a process tells the one that started it, a line at a time.
#[derive(Serialize, Deserialize)]
enum Message {
    /// It has taken up its task, or is still at it.
    Alive,
    /// A thread starts a call of a kit, or has ended one.
    Thread(usize, Option<Call>),
    Hung(Call),
    Done(Outcome),
}

impl Task {
    /// Does the work under watch, tells the outcome, and ends the process.
    pub(crate) fn carry_out(&self, work: impl FnOnce() -> Outcome) -> ! {
        watch::start(self.is_traced);
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            let said = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Outcome::Error(format!("the checker panicked, which is a bug: {}", said.unwrap_or_default()))
        });
        say(&Message::Done(outcome));
        std::process::exit(0)
    }
}

impl Outcome {
    /// The verdict of a check, or why there is none.
    pub(crate) fn verdict(self) -> Result<Verdict, String> {
        match self {
            Outcome::Verdict(verdict) => Ok(verdict),
            Outcome::Error(error) => Err(error),
            Outcome::Imprints(_) => unreachable!("only a task with an order gives imprints"),
        }
    }
}

impl From<Report> for Outcome {
    fn from(report: Report) -> Outcome {
        let (passed, text) = (report.passed(), report.to_string());
        Outcome::Verdict(Verdict { passed, text, json: report.to_json(), junit: report.to_junit() })
    }
}
