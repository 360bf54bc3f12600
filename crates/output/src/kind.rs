//! Telling, by what a file holds, whether it is of the kind of an output.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// A kind of file that a user can name as an output.
#[derive(Clone, Copy, Debug)]
pub struct FileKind {
    pub(crate) name: &'static str,
    head_bytes: u64,
    is_one: fn(&[u8], &str) -> bool,
}

impl FileKind {
    /// A PNG, unless it is of 16-bit greys, which are heights.
    pub const PICTURE: FileKind =
        FileKind::new("a PNG picture (one of 16-bit greys counts as a heightmap)", |head, _| is_picture(head));
    /// A test report in JUnit's XML.
    pub const JUNIT: FileKind = FileKind::new("a JUnit report", |_, text| {
        root_element(text).is_some_and(|name| ["testsuites", "testsuite"].contains(&name))
    });

    /// The kind that messages call `name`. `is_one` is given the start of a file, as bytes and as text.
    pub const fn new(name: &'static str, is_one: fn(&[u8], &str) -> bool) -> FileKind {
        // Enough to get past the comments that other tools start a text file with.
        FileKind { name, head_bytes: 1 << 16, is_one }
    }

    /// This kind, known by so many bytes of a file.
    pub const fn with_head(self, head_bytes: u64) -> FileKind {
        FileKind { head_bytes, ..self }
    }

    /// Whether the file is of this kind. An empty one, such as `mktemp` makes, is of every kind.
    pub fn fits(self, path: &Path) -> bool {
        let mut head = Vec::new();
        File::open(path).and_then(|file| file.take(self.head_bytes).read_to_end(&mut head)).is_ok()
            && (head.is_empty() || (self.is_one)(&head, encoding_rs::UTF_8.decode(&head).0.trim_start()))
    }
}

fn is_picture(head: &[u8]) -> bool {
    // The bit depth and the colour type, which is 0 for greys and 4 for greys with alpha.
    head.starts_with(b"\x89PNG\r\n\x1a\n") && !matches!(head.get(24..26), Some([16, 0 | 4]))
}

fn root_element(mut xml: &str) -> Option<&str> {
    loop {
        let tag = xml.trim_start().strip_prefix('<')?;
        let end = match tag.chars().next()? {
            '!' if tag.starts_with("!--") => "-->",
            '!' | '?' => ">",
            _ => return tag.split(|letter: char| letter.is_whitespace() || "/>".contains(letter)).next(),
        };
        xml = tag.split_once(end)?.1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_of_a_kind_by_what_it_holds() {
        let png = |depth: u8, colour: u8| [&b"\x89PNG\r\n\x1a\n"[..], &[0; 16], &[depth, colour]].concat();
        let file = tempfile::NamedTempFile::new().unwrap();
        for (kind, bytes, fits) in [
            (FileKind::PICTURE, &png(8, 2)[..], true),
            (FileKind::PICTURE, &png(16, 0), false),
            (FileKind::PICTURE, b"notes", false),
            (FileKind::JUNIT, b"", true),
            (FileKind::JUNIT, b"\xef\xbb\xbf<?xml version='1.0'?>\r\n<!-- <a> -->\r\n<testsuite name='a'/>", true),
            (FileKind::JUNIT, b"<!-- <testsuites> --><phpunit><testsuites/></phpunit>", false),
            (FileKind::JUNIT, b"# <testsuites>\nseed = 1", false),
        ] {
            std::fs::write(&file, bytes).unwrap();
            assert_eq!(kind.fits(file.path()), fits, "{kind:?}: {}", String::from_utf8_lossy(bytes));
        }
    }
}
