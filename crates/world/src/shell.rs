//! Words of the shell commands that messages give.

use crate::is_world_path;

/// A path as one word of a shell command, which no program takes for a flag or for the name of a kit.
pub fn path_word(path: &str) -> String {
    let is_plain = is_world_path(path) && !path.starts_with('-');
    quoted(&format!("{}{path}", if is_plain { "" } else { "./" }))
}

/// One word of a shell command.
pub fn quoted(word: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "_-./:+".contains(c) || (cfg!(windows) && c == '\\');
    match word {
        _ if !word.is_empty() && word.chars().all(plain) => word.into(),
        _ if cfg!(windows) => format!("\"{word}\""),
        _ => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
