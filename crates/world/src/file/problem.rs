//! What is wrong with a world file, before it is put into lines and columns.

use std::ops::Range;

use toml::Spanned;

/// A range of bytes of the file's text.
pub(crate) type Span = Range<usize>;

/// The one way to refuse a world file: `Problem::at(value.span(), "what is wrong").help("the mend")`.
///
/// Pass users' text through [`excerpt`](seamkit_contract::message::excerpt), which keeps a message short.
#[derive(Debug)]
pub(crate) struct Problem {
    pub message: String,
    pub help: Option<String>,
    /// The places to show, each with a label that may be empty. The first is where the problem is.
    pub marks: Vec<(Span, String)>,
}

impl Problem {
    /// A problem with this part of the file.
    #[inline(never)]
    pub(crate) fn at(span: Span, message: impl ToString) -> Problem {
        Problem::of_file(message).mark(span, "")
    }

    /// A problem with the file as a whole, or one whose places are yet to be marked.
    pub(crate) fn of_file(message: impl ToString) -> Problem {
        Problem { message: message.to_string(), help: None, marks: Vec::new() }
    }

    /// Says how to mend it.
    #[inline(never)]
    pub(crate) fn help(self, help: impl Into<String>) -> Problem {
        Problem { help: Some(help.into()), ..self }
    }

    /// Shows one more place.
    #[inline(never)]
    pub(crate) fn mark(mut self, span: Span, label: impl Into<String>) -> Problem {
        self.marks.push((span, label.into()));
        self
    }

    /// Shows one more place, if there is one.
    #[inline(never)]
    pub(crate) fn mark_any(self, span: Option<Span>) -> Problem {
        span.into_iter().fold(self, |problem, span| problem.mark(span, ""))
    }
}

/// Where an optional key was written.
pub(crate) fn span<T>(value: &Option<Spanned<T>>) -> Option<Span> {
    value.as_ref().map(Spanned::span)
}
