//! Panics, shown as one error each.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, PoisonError};

use crate::Error;

/// What the default hook would have printed of the latest panic.
static LATEST: Mutex<String> = Mutex::new(String::new());

/// Runs a command with panics silenced.
///
/// The contract catches a kit's panic and returns it as a fault, which the default hook would bury under a message
/// for each thread. A panic that nothing catches becomes an error here. `RUST_BACKTRACE=full` brings the messages
/// back; `1` does not, since many shells and CI systems set it for good.
pub(crate) fn contain<T>(command: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    let verbose = std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value == "full").then(panic::take_hook);
    panic::set_hook(Box::new(move |info| {
        *LATEST.lock().unwrap_or_else(PoisonError::into_inner) = info.to_string();
        if let Some(hook) = &verbose {
            hook(info);
        }
    }));
    panic::catch_unwind(AssertUnwindSafe(command)).unwrap_or_else(|_| {
        let latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        Err(Error::new(format!("seamkit {latest}\nThis is a bug; RUST_BACKTRACE=full shows how it came about.")))
    })
}
