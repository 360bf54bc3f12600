//! A JSON object that is written a key at a time, so that its long lists are never in memory.

use std::io::{self, Write};

use serde_json::{Value as Json, json};

/// Writes indented JSON, with a line for each item of a [list](JsonStream::list).
pub struct JsonStream<W> {
    out: W,
    depth: usize,
    /// Whether the innermost object or list has nothing yet.
    is_empty: bool,
}

impl<W: Write> JsonStream<W> {
    /// Writes a whole document, whose keys come from `fill`.
    pub fn document(out: W, fill: impl FnOnce(&mut Self) -> io::Result<()>) -> io::Result<()> {
        let mut stream = JsonStream { out, depth: 0, is_empty: true };
        stream.nested(*b"{}", fill)?;
        writeln!(stream.out)
    }

    /// Writes each key of an object.
    pub fn keys(&mut self, object: &Json) -> io::Result<()> {
        for (key, value) in object.as_object().into_iter().flatten() {
            self.key(key)?;
            self.indented(value)?;
        }
        Ok(())
    }

    /// Writes a list as [`keys`](JsonStream::keys) would, an item at a time.
    pub fn indented_list(&mut self, key: &str, mut items: impl Iterator<Item = Json>) -> io::Result<()> {
        self.key(key)?;
        self.nested(*b"[]", |stream| items.try_for_each(|item| stream.next().and_then(|()| stream.indented(&item))))
    }

    /// Writes an object, whose keys come from `fill`.
    pub fn object(&mut self, key: &str, fill: impl FnOnce(&mut Self) -> io::Result<()>) -> io::Result<()> {
        self.key(key)?;
        self.nested(*b"{}", fill)
    }

    /// Writes a list, or null if there is none.
    pub fn list(&mut self, key: &str, items: Option<impl Iterator<Item = io::Result<Json>>>) -> io::Result<()> {
        self.key(key)?;
        let Some(items) = items else { return self.out.write_all(b"null") };
        self.nested(*b"[]", |stream| {
            for item in items {
                stream.next()?;
                serde_json::to_writer(&mut stream.out, &item?)?;
            }
            Ok(())
        })
    }

    fn indented(&mut self, value: &Json) -> io::Result<()> {
        // No JSON string holds a bare line break.
        let text = format!("{value:#}").replace('\n', &self.line_break());
        self.out.write_all(text.as_bytes())
    }

    fn nested(&mut self, [open, close]: [u8; 2], fill: impl FnOnce(&mut Self) -> io::Result<()>) -> io::Result<()> {
        self.out.write_all(&[open])?;
        (self.depth, self.is_empty) = (self.depth + 1, true);
        fill(self)?;
        self.depth -= 1;
        if !std::mem::take(&mut self.is_empty) {
            self.out.write_all(self.line_break().as_bytes())?;
        }
        self.out.write_all(&[close])
    }

    fn key(&mut self, key: &str) -> io::Result<()> {
        self.next()?;
        write!(self.out, "{}: ", json!(key))
    }

    fn next(&mut self) -> io::Result<()> {
        let comma = if std::mem::take(&mut self.is_empty) { "" } else { "," };
        write!(self.out, "{comma}{}", self.line_break())
    }

    fn line_break(&self) -> String {
        format!("\n{}", "  ".repeat(self.depth))
    }
}
