//! Results on standard output; messages and progress on standard error.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use seamkit_contract::message::printable;
use seamkit_world::Warning;

use crate::Error;

/// Writes a result and a line break to standard output. A reader that has left, as `head` does, is no error.
pub(crate) fn print(result: impl Display) -> Result<(), Error> {
    offer(result).map(drop)
}

/// [`print()`], which says whether the reader is still there.
pub(crate) fn offer(result: impl Display) -> Result<bool, Error> {
    let mut stdout = io::stdout().lock();
    match writeln!(stdout, "{result}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write to standard output: {error}")))
        }
        written => Ok(written.is_ok()),
    }
}

/// Writes a message and a line break to standard error.
pub(crate) fn note(message: impl Display) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(io::stderr(), "{message}");
}

/// Writes the first few warnings to standard error, and how many more there are.
pub(crate) fn warn(warnings: &[Warning]) {
    const MOST_SHOWN: usize = 8;
    warnings.iter().take(MOST_SHOWN).for_each(|warning| note(format_args!("warning: {warning}")));
    if warnings.len() > MOST_SHOWN {
        note(format_args!("warning: and {} more like these", warnings.len() - MOST_SHOWN));
    }
}

/// A bar that counts to `chunks`. It shows only on a terminal, and clears itself when dropped.
pub(crate) fn progress(doing: &'static str, chunks: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} [{wide_bar}] {human_pos}/{human_len} chunks, {eta} left")
        .expect("the template is valid")
        .progress_chars("=> ");
    ProgressBar::new(chunks as u64).with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear)
}

/// A path with nothing in it that a terminal would act on.
pub(crate) fn path(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// `error:`, in red where standard error shows colour.
pub(crate) fn error_label() -> &'static str {
    let plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || std::env::var_os("TERM").is_none_or(|term| term == "dumb");
    if io::stderr().is_terminal() && !plain { "\x1b[1;31merror:\x1b[0m" } else { "error:" }
}
