//! From text to a TOML tree with spans.

use seamkit_contract::message::{excerpt, is_unprintable};
use seamkit_contract::{decimal, sort};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::problem::Problem;

/// The mend for U+FFFD, which stands for bytes that could not be decoded.
pub(crate) const WRONG_ENCODING: &str = "the file is in neither UTF-8 nor UTF-16; save it as UTF-8";

/// A TOML value that knows where it was written, as do all of its parts.
pub(crate) type Tree<'a> = Spanned<DeValue<'a>>;

pub(crate) fn parse(text: &str) -> Result<Tree<'_>, Problem> {
    let table = DeTable::parse(text).map_err(|error| {
        let message = format!("this is not valid TOML: {}", error.message());
        let Some(span) = error.span() else { return Problem::of_file(message) };
        let start = text[..text.floor_char_boundary(span.start)].rfind('\n').map_or(0, |end| end + 1);
        let line = text[start..].lines().next().unwrap_or_default();
        Problem { help: mend(line, error.message()), ..Problem::at(span, message) }
    })?;
    Ok(Spanned::new(table.span(), DeValue::Table(table.into_inner())))
}

/// The entries of a table in the order of the file, so that the first fault is the one reported.
pub(crate) fn entries<'a>(tree: &'a Tree<'a>) -> Vec<(Spanned<&'a str>, &'a Tree<'a>)> {
    let entries = tree.get_ref().as_table().into_iter().flatten();
    let mut entries: Vec<_> = entries.map(|(key, value)| (Spanned::new(key.span(), &**key.get_ref()), value)).collect();
    sort::by_key(&mut entries, |(key, _)| key.span().start);
    entries
}

/// The value of any number. It is never -0.
pub(crate) fn number(value: &DeValue<'_>) -> Option<f64> {
    match value {
        DeValue::Float(float) => decimal::parse(float.as_str()).map(|number| number + 0.0),
        _ => whole(value).map(|whole: i128| whole as f64),
    }
}

/// The value of `2`, `2.0` or `2e3`, where that is exact and fits.
pub(crate) fn whole<T: TryFrom<i128>>(value: &DeValue<'_>) -> Option<T> {
    /// From here on an `f64` skips whole numbers.
    const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    let whole = match value {
        DeValue::Integer(integer) => i128::from_str_radix(integer.as_str(), integer.radix()).ok(),
        DeValue::Float(float) => match float.as_str().split_once('.') {
            Some((digits, zeros)) if zeros.bytes().all(|digit| digit == b'0') => digits.parse().ok(),
            _ => number(value).filter(|n| n.fract() == 0.0 && n.abs() < EXACT).map(|n| n as i128),
        },
        _ => None,
    };
    whole?.try_into().ok()
}

/// The mend for the slips that people make most, and that the parser's message does not explain.
fn mend(line: &str, message: &str) -> Option<String> {
    let code = line.split('#').next().unwrap_or_default();
    if let Some(help) = code.chars().find_map(foreign_character) {
        return Some(help);
    }
    if message.contains("duplicate key") {
        let heading = code.trim().strip_prefix('[').map(|name| excerpt(name.trim_matches(['[', ']', ' '])));
        return Some(match heading {
            Some(name) => format!("write `{name}` once, or start each of several with `[[{name}]]`"),
            None => "give each key once, and start each block, lake and so on with its own heading".into(),
        });
    }
    if message.contains("inline table") || message.contains("array") {
        return Some("look for a missing `,`, `}` or `]`, here or in the lines above".into());
    }
    if code.starts_with("```") {
        return Some("delete the lines of backticks, which are Markdown".into());
    }
    let Some((key, value)) = code.split_once('=') else {
        return code.contains(':').then(|| "write `key = value`, with `=`; a comment starts with `#`".into());
    };
    let (key, value) = (excerpt(key.trim()), value.trim());
    if key.chars().count() == 1 && !key.starts_with(|c: char| c.is_ascii_alphanumeric() || "_-\"'".contains(c)) {
        Some(format!("put this sign in quotes, as in `\"{key}\" = ...`"))
    } else if value.is_empty() {
        Some(format!("give `{key}` a value, or delete the line"))
    } else if value.starts_with(['"', '\'', '[', '{']) {
        None
    } else if value.starts_with(char::is_alphabetic) {
        Some(format!("put a name in quotes, as in `{key} = \"{}\"`; true and false are in lower case", excerpt(value)))
    } else {
        Some(
            "write a number like `0.5`, with a point and no unit or extra zero in front, and a pair like `[0, 1]`"
                .into(),
        )
    }
}

/// Word processors and web pages put these in place of what was typed.
fn foreign_character(c: char) -> Option<String> {
    let (name, mend) = match c {
        '\u{fffd}' => return Some(WRONG_ENCODING.into()),
        '\u{2018}'..='\u{201f}' => ("a curly quote", "type a straight `\"` in its place"),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => ("a dash", "type a plain `-` in its place"),
        ' ' | '\t' => return None,
        _ if c.is_whitespace() => ("a special space", "type a plain space in its place"),
        _ if is_unprintable(c) => ("an invisible character", "delete it"),
        _ => return None,
    };
    Some(format!("the line has {name}, U+{:04X}; {mend}", u32::from(c)))
}
