//! A refused world file, as people are shown it.

use std::fmt;

use seamkit_contract::message::{is_unprintable, printable};

use super::problem::{Problem, Span};

/// The most characters of a line that are shown before a marked place, and from its start on.
const CONTEXT: usize = 80;

/// Why a world file was refused.
///
/// It displays as `file:line:column: message`, then the lines at fault and the way out.
/// None of its text holds a control character of the file's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError {
    file: String,
    message: String,
    help: Option<String>,
    quotes: Vec<Quote>,
}

impl FileError {
    pub(crate) fn new(problem: Problem, file: &str, text: &str) -> FileError {
        FileError {
            file: printable(file),
            message: printable(&problem.message),
            help: problem.help.as_deref().map(printable),
            quotes: problem.marks.into_iter().map(|(span, label)| Quote::new(text, span, &label)).collect(),
        }
    }

    /// The file's name.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line and the column in characters, both from 1, unless the fault is with the file as a whole.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.quotes.first().map(|quote| (quote.line, quote.column))
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// How to mend it, where the message does not say.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let FileError { file, message, help, .. } = self;
        let Some((line, column)) = self.position() else {
            write!(f, "{file}: {message}")?;
            return help.iter().try_for_each(|help| write!(f, "; {help}"));
        };
        write!(f, "{file}:{line}:{column}: {message}")?;
        self.fmt_details(f)
    }
}

impl FileError {
    #[cfg(any(not(feature = "diagnostics"), target_family = "wasm"))]
    fn fmt_details(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Quote { line, text, label, .. } in &self.quotes {
            write!(f, "\n{line} | {}{}{label}", text.trim_end(), if label.is_empty() { "" } else { "  <- " })?;
        }
        self.help.iter().try_for_each(|help| write!(f, "\nhelp: {help}"))
    }

    /// Underlining takes the width of every character, whose tables are too large to send to a browser.
    #[cfg(all(feature = "diagnostics", not(target_family = "wasm")))]
    fn fmt_details(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

        let FileError { help, quotes, .. } = self;
        let kinds = std::iter::once(AnnotationKind::Primary).chain(std::iter::repeat(AnnotationKind::Context));
        let mut quotes: Vec<_> = quotes.iter().zip(kinds).collect();
        quotes.sort_by_key(|(quote, _)| (quote.line, quote.column));
        let group = Group::with_level(Level::ERROR)
            .elements(quotes.into_iter().map(|(quote, kind)| {
                let label = Some(quote.label.as_str()).filter(|label| !label.is_empty());
                Snippet::source(&quote.text)
                    .line_start(quote.line)
                    .annotation(kind.span(quote.span.clone()).label(label))
            }))
            .elements(help.iter().map(|help| Level::HELP.message(help)));
        // A quote is already cut to length, so the renderer is given room for all of it.
        let lines = Renderer::plain().term_width(16 * CONTEXT).render(&[group]);
        // `:::` would introduce a second file's name.
        lines.lines().filter(|line| line.trim() != ":::").try_for_each(|line| write!(f, "\n{}", line.trim_end()))
    }
}

impl std::error::Error for FileError {}

/// The line on which a marked place starts, cut to length and safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Quote {
    line: usize,
    column: usize,
    text: String,
    /// The marked bytes of `text`.
    span: Span,
    label: String,
}

impl Quote {
    fn new(text: &str, span: Span, label: &str) -> Quote {
        let (earlier, later) = text.split_at(text.floor_char_boundary(span.start));
        let before = earlier.rsplit('\n').next().unwrap_or_default();
        let after = later.split('\n').next().unwrap_or_default();
        let start = before.char_indices().nth_back(CONTEXT).map_or(0, |(index, _)| index);
        let end = after.char_indices().nth(CONTEXT).map_or(after.len(), |(index, _)| index);
        let (marked, rest) = after[..end].split_at(after.floor_char_boundary(span.len().min(end)));
        let dots = |cut: bool| if cut { "..." } else { "" };
        let [lead, marked, rest] = [&before[start..], marked, rest].map(visible);
        let lead = format!("{}{lead}", dots(start > 0));
        Quote {
            line: earlier.matches('\n').count() + 1,
            column: before.chars().count() + 1,
            // The space gives a mark at the end of the line something to stand under.
            text: format!("{lead}{marked}{rest}{} ", dots(end < after.len())),
            span: lead.len()..lead.len() + marked.len(),
            label: printable(label),
        }
    }
}

/// One character for each of `text`'s, so that a mark stays under its place.
fn visible(text: &str) -> String {
    text.replace('\t', " ").replace(is_unprintable, "\u{fffd}")
}
