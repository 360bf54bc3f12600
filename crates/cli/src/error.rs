//! Why a command could not run, and the exit codes.

use std::process::ExitCode;

use seamkit_contract::message::printable;

use crate::terminal;

/// The exit code of a check that failed.
const FAILED: u8 = 1;
/// The exit code of a command that could not run.
const COULD_NOT_RUN: u8 = 2;

/// A message that names the cause and the mend. `?` makes one of any error.
#[derive(Debug)]
pub(crate) struct Error(String);

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Error {
        Error(message.into())
    }

    /// The message, with nothing in it that a terminal would act on.
    pub(crate) fn text(&self) -> String {
        Vec::from_iter(self.0.lines().map(printable)).join("\n")
    }

    /// Prints `error: ...` to standard error.
    pub(crate) fn report(self) -> ExitCode {
        terminal::note(format_args!("{} {}", terminal::error_label(), self.text()));
        ExitCode::from(COULD_NOT_RUN)
    }
}

impl<E: std::error::Error> From<E> for Error {
    fn from(error: E) -> Error {
        Error(error.to_string())
    }
}

/// The exit code of a check that ran.
pub(crate) fn exit_code(passed: bool) -> ExitCode {
    if passed { ExitCode::SUCCESS } else { ExitCode::from(FAILED) }
}
