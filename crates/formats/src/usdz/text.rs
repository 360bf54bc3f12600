//! How USD spells arrays and names.

use std::fmt::Display;
use std::io::{self, Write};

pub(super) fn array(
    text: &mut Vec<u8>,
    key: &str,
    items: impl IntoIterator<Item: Display>,
    metadata: &str,
) -> io::Result<()> {
    write!(text, "        {key} = [")?;
    items.into_iter().try_for_each(|item| write!(text, "{item},"))?;
    text.pop_if(|last| *last == b',');
    writeln!(text, "]{metadata}")
}

/// Prints `(a,b,c)`.
pub(super) struct Tuple<T, const N: usize>(pub [T; N]);

impl<T: Display, const N: usize> Display for Tuple<T, N> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (n, part) in self.0.iter().enumerate() {
            f.write_str(if n == 0 { "(" } else { "," })?;
            part.fmt(f)?;
        }
        f.write_str(")")
    }
}

/// A prim's name has only letters, digits and `_`.
pub(super) fn identifier(name: &str) -> String {
    name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")
}

/// A name that ends in a chunk's indices, with `n` for their minus signs.
pub(super) fn signed(name: &str) -> String {
    name.replace('-', "n")
}
