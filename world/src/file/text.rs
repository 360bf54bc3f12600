//! From a file's bytes to its text, however an editor saved it.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use super::problem::Problem;

/// The most bytes that a world file may have: 16 MiB.
pub const MOST_FILE_BYTES: u64 = 16 << 20;

/// The text of a file.
pub(super) fn read(path: &Path) -> Result<String, Problem> {
    decode(&read_bytes(path)?)
}

/// The bytes of a file, or enough of them to tell that it is too large.
pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    // A pipe or a device has no length to ask for.
    let read = File::open(path).and_then(|file| file.take(MOST_FILE_BYTES + 1).read_to_end(&mut bytes));
    read.map_err(|error| unreadable(path, &error))?;
    Ok(bytes)
}

/// Bytes of some other encoding become U+FFFD. That is harmless in a comment, and refused anywhere else.
pub(super) fn decode(bytes: &[u8]) -> Result<String, Problem> {
    if bytes.len() as u64 > MOST_FILE_BYTES {
        let message = format!("this is larger than a world file may be, which is {} MiB", MOST_FILE_BYTES >> 20);
        return Err(Problem::of_file(message).help("check the path, or use fewer and larger blocks"));
    }
    let text: String = Encoding::of(bytes).characters(bytes).map(|(c, _)| c).collect();
    if text.contains('\0') {
        let help = "a world file is TOML, saved as UTF-8 or UTF-16";
        return Err(Problem::of_file("this is not a text file").help(help));
    }
    Ok(text)
}

/// `text` without a byte order mark, and with every kind of line end as `\n`.
pub(super) fn normalise(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

fn unreadable(path: &Path, error: &io::Error) -> Problem {
    match error.kind() {
        // Windows only says that access is denied.
        _ if path.is_dir() => Problem::of_file("this is a folder").help("name the world file in it"),
        ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename => {
            Problem::of_file("there is no such file").help("check the path")
        }
        _ => Problem::of_file(format!("cannot read the file: {error}")),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Encoding {
    Utf8,
    Utf16Little,
    Utf16Big,
}

impl Encoding {
    pub(super) fn of(bytes: &[u8]) -> Encoding {
        // TOML starts with an ASCII character, which in UTF-16 has a zero on one side.
        match bytes {
            [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => Encoding::Utf16Little,
            [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => Encoding::Utf16Big,
            _ => Encoding::Utf8,
        }
    }

    /// Each character, with the number of its bytes.
    pub(super) fn characters(self, bytes: &[u8]) -> Box<dyn Iterator<Item = (char, usize)> + '_> {
        let unknown = |bytes: &[u8]| (!bytes.is_empty()).then_some((char::REPLACEMENT_CHARACTER, bytes.len()));
        if self == Encoding::Utf8 {
            return Box::new(
                bytes.utf8_chunks().flat_map(move |part| {
                    part.valid().chars().map(|c| (c, c.len_utf8())).chain(unknown(part.invalid()))
                }),
            );
        }
        let unit = if self == Encoding::Utf16Big { u16::from_be_bytes } else { u16::from_le_bytes };
        let (pairs, odd) = bytes.as_chunks();
        let characters = char::decode_utf16(pairs.iter().copied().map(unit));
        let characters = characters.map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER));
        Box::new(characters.map(|c| (c, 2 * c.len_utf16())).chain(unknown(odd)))
    }

    pub(super) fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Encoding::Utf8 => text.into(),
            Encoding::Utf16Little => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Big => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}
