//! A world file's text, with what it takes to write it back as it was saved.

use std::ops::Range;

use super::disk::MOST_FILE_BYTES;
use super::problem::{Problem, Span};

const MARK: &str = "\u{feff}";

#[derive(Clone, Debug)]
pub(crate) struct Source {
    /// As they were read, until the text changes. From then on they are UTF-8.
    bytes: Vec<u8>,
    /// With no byte order mark, and `\n` at the end of each line.
    text: String,
    /// UTF-8's byte order mark, if the file had it.
    mark: &'static str,
    /// The end of the file's first line.
    line_end: &'static str,
    /// Whether some bytes were of another encoding, and are U+FFFD in the text. That is harmless in a comment until the
    /// file is saved, and refused anywhere else.
    is_lossy: bool,
}

impl Source {
    pub(crate) fn new(bytes: &[u8]) -> Result<Source, Problem> {
        if bytes.len() as u64 > MOST_FILE_BYTES {
            let message = format!("this is larger than a world file may be, which is {} MiB", MOST_FILE_BYTES >> 20);
            return Err(Problem::of_file(message).help("check the path, or use fewer and larger blocks"));
        }
        if bytes.starts_with(b"\0asm") {
            let problem = Problem::of_file("this is a kit file, where a world file is wanted");
            return Err(
                problem.help("`seamkit add FILE.kit WORLD` puts it in a world; a kit file's name ends in `.kit`")
            );
        }
        let (text, _, is_lossy) = encoding_rs::UTF_8.decode(bytes);
        if text.contains('\0') {
            let problem = Problem::of_file("this is not a text file, or it is UTF-16 without a byte order mark");
            return Err(problem.help("a world file is TOML; save it as UTF-8"));
        }
        let first_end = &text[text.find(['\r', '\n']).unwrap_or_default()..];
        let line_end = ["\r\n", "\r"].into_iter().find(|end| first_end.starts_with(end)).unwrap_or("\n");
        let mark = if bytes.starts_with(MARK.as_bytes()) { MARK } else { "" };
        Ok(Source { bytes: bytes.into(), text: normalise(&text), mark, line_end, is_lossy })
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The file in UTF-8, unless that would lose some of it.
    pub(crate) fn to_save(&self) -> Result<Vec<u8>, Problem> {
        if !self.is_lossy {
            return Ok(self.encode(&self.text));
        }
        let problem = Problem::of_file("some of the file is in neither UTF-8 nor UTF-16, and saving would lose it");
        let place = self.text.find('\u{fffd}').map(|at| at..at + '\u{fffd}'.len_utf8());
        Err(problem.mark_any(place).help("the file is as it was; open it in an editor, and save it as UTF-8"))
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        [self.mark, &text.replace('\n', self.line_end)].concat().into()
    }

    /// Replaces spans of the text, which are in order and do not overlap.
    pub(crate) fn spliced(&self, changes: &[(Span, String)]) -> Result<Source, Problem> {
        let (mut text, mut rest) = (String::new(), 0);
        for (span, new) in changes {
            text.extend([&self.text[rest..span.start], new]);
            rest = span.end;
        }
        self.with_text(&(text + &self.text[rest..]))
    }

    fn with_text(&self, text: &str) -> Result<Source, Problem> {
        if text == self.text {
            return Ok(self.clone());
        }
        Ok(Source { is_lossy: self.is_lossy, ..Source::new(&self.encode(text))? })
    }

    /// Makes one change through `toml_edit`.
    pub(crate) fn changed(&self, change: impl FnOnce(&mut toml_edit::Item)) -> Result<Source, Problem> {
        let mut document = self.document()?.into_mut();
        change(document.as_item_mut());
        let (old, new) = (self.text(), document.to_string());
        let new = new.strip_suffix('\n').filter(|_| !old.ends_with('\n')).unwrap_or(&new);
        self.with_text(new)
    }

    /// The text as `toml_edit` reads it, with spans.
    pub(crate) fn document(&self) -> Result<toml_edit::Document<String>, Problem> {
        toml_edit::Document::parse(self.text.clone())
            .map_err(|error| Problem::of_file(error.message()).mark_any(error.span()))
    }

    /// The whole lines that a span lies on, with the last one's end.
    pub(crate) fn lines_of(&self, Range { start, end }: Span) -> Span {
        let first = self.text[..start].rfind('\n').map_or(0, |at| at + 1);
        first..self.text[end..].find('\n').map_or(self.text.len(), |at| end + at + 1)
    }
}

/// `text` without a byte order mark, and with every kind of line end as `\n`.
pub(crate) fn normalise(text: &str) -> String {
    text.trim_start_matches(MARK).replace("\r\n", "\n").replace('\r', "\n")
}

/// A number as people write it: a whole one has no point.
pub(crate) fn number(value: f64) -> toml_edit::Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}

/// The shortest number that is read back as `value`.
pub(crate) fn single(value: f32) -> toml_edit::Value {
    number(value.to_string().parse().ok().filter(|&short: &f64| short as f32 == value).unwrap_or(value.into()))
}
