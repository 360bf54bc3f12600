//! Users' text, as a message repeats it.

/// The most characters of a name or a value that a message repeats.
const LONGEST_EXCERPT: usize = 60;

/// `text` with every character that could steer a terminal or hide itself, line breaks included, as an escape.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unprintable(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

/// [`printable`], and cut short if it is long.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(LONGEST_EXCERPT) {
        Some((end, _)) => printable(&text[..end]) + "...",
        None => printable(text),
    }
}

/// The end of a message about a name that a kit uses and lacks, with the names of that kind which it has.
pub(crate) fn which_it_lacks(known: &mut dyn Iterator<Item = &String>) -> String {
    let known = Vec::from_iter(known.map(|name| excerpt(name)));
    format!("which the kit lacks (it has {})", if known.is_empty() { "none".into() } else { known.join(", ") })
}

/// Control characters, those that have no width or turn the direction of text, and the two that XML forbids besides.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
        || matches!(c, '\u{fffe}' | '\u{ffff}')
}
