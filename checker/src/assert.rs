//! The checks that a kit's own tests call.

use std::cell::RefCell;
use std::{env, thread};

use seamkit_contract::Registry;
use seamkit_world::shell::quoted;

use crate::checker::Checker;
use crate::job::Job;
use crate::process::{Ended, Launch, Outcome, supervise};
use crate::reproduce::{CASE_VARIABLE, Reproduce, program};

thread_local! {
    /// Whether each call of [`assert_kit`] on this thread has passed.
    static EARLIER: RefCell<Vec<bool>> = const { RefCell::new(Vec::new()) };
}

/// Checks one kit against every kit of the registry, itself included. This is the form for a `#[test]`.
///
/// The check runs in other processes, so that a kit that hangs, aborts or differs from run to run is a finding too. Each
/// of them runs the test again up to this call; outside a test, it runs the whole program again up to it.
///
/// With the variable `SEAMKIT_CASE` set, it runs only that case. A finding's command sets it.
///
/// # Panics
/// With the report, if a check fails; or if the registry has no such kit.
#[track_caller]
pub fn assert_kit(registry: &Registry, kit: &str) {
    let (case, earlier) = (env::var(CASE_VARIABLE).ok().filter(|id| !id.is_empty()), EARLIER.with_borrow(Vec::clone));
    let mut checker = Checker::new();
    checker.command = Reproduce::by_variable(this_test());
    let run = |task| {
        let job = Job { checker: &checker, registry, case: case.as_deref(), task };
        job.kits(&[kit]).unwrap_or_else(|error| Outcome::Error(error.to_string()))
    };
    let (turn, launch, task) = (earlier.len(), Launch::new(test_name(), Some(earlier)), Launch::task());
    let failure = match &task {
        Some(task) if task.launch == launch => task.carry_out(|| run(Some(task))),
        // This process is on its way to a later call, and this one must end as it did in the first.
        Some(task) => {
            let passed = task.launch.earlier.iter().flatten().nth(turn).is_none_or(|&passed| passed);
            (!passed).then(|| format!("kit `{kit}` does not pass the checker"))
        }
        None => match supervise(launch) {
            Ended::Done(outcome) => failure(kit, outcome),
            Ended::NoWorker => failure(kit, run(None)),
        },
    };
    EARLIER.with_borrow_mut(|earlier| earlier.push(failure.is_none()));
    if let Some(failure) = failure {
        panic!("{failure}");
    }
}

/// Packs the crate whose test calls this, and holds the kit file to the same bits as that kit of the registry.
///
/// A kit file computes alike on every platform. So this finds a kit that does not, such as one that calls `f32::sin`.
///
/// # Panics
/// With the report, if they differ; or if the crate cannot be packed, as without Rust's `wasm32-unknown-unknown` target.
#[cfg(feature = "kit-files")]
#[track_caller]
pub fn assert_packs_alike(registry: &Registry, kit: &str) {
    let compare = || -> Result<Outcome, Box<dyn std::error::Error>> {
        let compiled = seamkit_world::find_kit(registry, kit)?;
        let folder = env::var_os("CARGO_MANIFEST_DIR")
            .ok_or("this packs the crate that it tests, so run it with `cargo test`")?;
        let packed = seamkit_kit_file::from_bytes(&seamkit_pack::KitCrate::open(folder.as_ref())?.pack(None)?)?;
        if packed.description() != compiled.description() {
            let name = packed.name();
            return Err(
                format!("the crate packs `{name}`, whose description is not that of `{kit}` in the registry").into()
            );
        }
        let (mut checker, mut kits, case) = (Checker::new(), Registry::new(), format!("portable/{}", packed.name()));
        (checker.command, checker.twins) = (Reproduce::whole(this_test()), registry.clone());
        kits.insert(packed);
        Ok(checker.case(&kits, &case)?.into())
    };
    if let Some(failure) = failure(kit, compare().unwrap_or_else(|error| Outcome::Error(error.to_string()))) {
        panic!("{failure}");
    }
}

fn failure(kit: &str, outcome: Outcome) -> Option<String> {
    match outcome.verdict() {
        Ok(verdict) => (!verdict.passed).then(|| format!("kit `{kit}` does not pass the checker\n\n{}", verdict.text)),
        Err(error) => Some(error),
    }
}

/// The test that is running. Cargo keeps programs of tests in `deps`, and each test's thread has its name.
fn test_name() -> Option<String> {
    let is_test = env::current_exe().ok()?.parent()?.ends_with("deps");
    thread::current().name().filter(|&name| is_test && name != "main").map(String::from)
}

/// The shell command that runs the test again, or else the program.
fn this_test() -> String {
    let package = env::var("CARGO_PKG_NAME").map(|name| format!(" --package {name}")).unwrap_or_default();
    match test_name() {
        Some(test) => format!("cargo test{package} -- --exact {}", quoted(&test)),
        None => {
            env::args_os().skip(1).fold(program(), |line, word| format!("{line} {}", quoted(&word.to_string_lossy())))
        }
    }
}
