//! Writing a value that stands after `=`, and changing one with its layout and comments kept.

use toml::Spanned;
use toml::de::DeValue;

use super::{Slot, TextTable, TextValue};
use crate::file::problem::Span;
use crate::file::syntax::{Tree, entries};

/// The characters of a line, past which a new list is wrapped.
const WIDTH: usize = 100;
/// A list that its author laid out is wrapped anew only once a line of it is longer than this.
const WIDEST: usize = 120;
const INDENT: &str = "  ";

/// `key = value`, on a line that starts with `indent`.
pub(super) fn assignment(key: &str, value: &TextValue, indent: &str) -> String {
    let key = format!("{} = ", toml_edit::Key::new(key));
    format!("{key}{}", written(value, indent, indent.len() + key.len()))
}

/// Whether a key has its value after `=`, and not under a heading or in dotted keys.
pub(super) fn is_assigned(text: &str, key: &Spanned<&str>, value: &Tree<'_>) -> bool {
    text.get(key.span().end..value.span().start).is_some_and(|between| between.trim() == "=")
}

/// A new value that starts at a column. A long list gets a line for each table in it, or lines full of points.
fn written(value: &TextValue, indent: &str, column: usize) -> String {
    let (line, inner) = (value.to_string(), format!("{indent}{INDENT}"));
    match value {
        _ if column + line.len() <= WIDTH => line,
        TextValue::List(items) => {
            let mut lines: Vec<String> = Vec::new();
            for item in items {
                let (text, shares) = (written(item, &inner, inner.len()), !items.iter().all(is_table));
                match lines.last_mut().filter(|line| shares && line.len() + text.len() + 2 <= WIDTH) {
                    Some(line) => line.extend([" ", &text, ","]),
                    None => lines.push(format!("{inner}{text},")),
                }
            }
            format!("[\n{}\n{indent}]", lines.join("\n"))
        }
        TextValue::Table(table) => {
            format!("{{ {} }}", Vec::from_iter(table.iter().map(|(key, it)| assignment(key, it, indent))).join(", "))
        }
        _ => line,
    }
}

/// The text of the value `old` once it is `new`.
pub(super) fn rewritten(text: &str, old: &Tree<'_>, new: &TextValue) -> String {
    if TextValue::of(old) == *new {
        return text[old.span()].into();
    }
    match (old.get_ref(), new) {
        (DeValue::Array(items), TextValue::List(new)) => list(text, old, &aligned(items, new)),
        (DeValue::Table(_), TextValue::Table(new)) if entries(old).iter().all(|(k, v)| is_assigned(text, k, v)) => {
            table(text, old, new)
        }
        _ => anew(text, old, new),
    }
}

/// The text of a list in brackets with these items.
pub(super) fn list(text: &str, old: &Tree<'_>, slots: &[Slot<TextValue>]) -> String {
    let items = old.get_ref().as_array().map_or(&[][..], |items| items);
    let mut commas = Commas::of(text, old.span(), items.iter().map(Tree::span));
    let indent = items.iter().map(|item| before(text, item.span().start)).find(|lead| lead.trim().is_empty());
    let own_lines = indent.filter(|_| slots.iter().all(|(_, item)| is_table(item)));
    commas.separator = own_lines.map_or(" ".into(), |indent| format!("\n{indent}"));
    let indent = indent.unwrap_or(INDENT);
    let item = |(from, new): &Slot<TextValue>| {
        (*from, from.map_or_else(|| written(new, indent, indent.len()), |from| rewritten(text, &items[from], new)))
    };
    let kept = commas.joined(slots.iter().map(item));
    let longest = |value: &str| format!("{}{value}", before(text, old.span().start)).lines().map(str::len).max();
    let is_tidy = longest(&kept) <= longest(&text[old.span()]).max(Some(WIDEST));
    if is_tidy || text[old.span()].contains('#') {
        return kept;
    }
    anew(text, old, &slots.iter().map(|(_, item)| item.clone()).collect())
}

fn table(text: &str, old: &Tree<'_>, new: &TextTable) -> String {
    let (old_keys, indent) = (entries(old), indent_at(text, old.span().start));
    let kept = old_keys.iter().enumerate().filter_map(|(n, (key, value))| {
        let changed = rewritten(text, value, new.get(key.get_ref())?);
        Some((Some(n), format!("{}{changed}", &text[key.span().start..value.span().start])))
    });
    let added = new.iter().filter(|(key, _)| old.get_ref().get(*key).is_none());
    let commas = Commas::of(text, old.span(), old_keys.iter().map(|(key, value)| key.span().start..value.span().end));
    commas.joined(kept.chain(added.map(|(key, value)| (None, assignment(key, value, indent)))))
}

fn anew(text: &str, old: &Tree<'_>, new: &TextValue) -> String {
    written(new, indent_at(text, old.span().start), before(text, old.span().start).len())
}

/// Each new item with the old one that it comes from: the same start and end, and between them item for item.
fn aligned(old: &[Tree<'_>], new: &[TextValue]) -> Vec<Slot<TextValue>> {
    let same_end = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| TextValue::of(old) == **new).count();
    let from = |n: usize| match new.len() - n {
        left if left <= same_end => Some(old.len() - left),
        _ => (n < old.len() - same_end).then_some(n),
    };
    new.iter().enumerate().map(|(n, item)| (from(n), item.clone())).collect()
}

fn is_table(value: &TextValue) -> bool {
    matches!(value, TextValue::Table(_))
}

/// What stands on its line before a place.
fn before(text: &str, at: usize) -> &str {
    text[..at].rsplit('\n').next().unwrap_or_default()
}

fn indent_at(text: &str, at: usize) -> &str {
    let lead = before(text, at);
    &lead[..lead.len() - lead.trim_start().len()]
}

/// All of a list or of a table in braces but its items.
struct Commas<'a> {
    brackets: [&'a str; 2],
    /// The white space and comments before each item, and then before the closing bracket.
    gaps: Vec<String>,
    ends_in_comma: bool,
    /// What goes before a new item.
    separator: String,
}

impl<'a> Commas<'a> {
    fn of(text: &'a str, whole: Span, items: impl Iterator<Item = Span>) -> Commas<'a> {
        let (mut from, close) = (whole.start + 1, whole.end - 1);
        let (brackets, mut gaps, mut ends_in_comma) =
            ([&text[whole.start..from], &text[close..whole.end]], vec![], false);
        for item in items.chain(std::iter::once(close..close)) {
            let (mut gap, mut in_comment) = (text[from..item.start].to_owned(), false);
            let comma = gap.find(|c| {
                in_comment = c == '#' || in_comment && c != '\n';
                c == ',' && !in_comment
            });
            ends_in_comma = comma.map(|at| gap.remove(at)).is_some();
            gaps.push(gap);
            from = item.end;
        }
        Commas { brackets, gaps, ends_in_comma, separator: " ".into() }
    }

    /// The whole, with these items. Every comment stays, on its item's line if that stays.
    fn joined(&self, items: impl Iterator<Item = Slot<String>>) -> String {
        let (mut parts, mut next, last) = (Vec::new(), 0, self.gaps.len() - 1);
        let mut gap = self.gaps[0].clone();
        for (from, item) in items {
            match from {
                Some(from) => {
                    self.gaps[next + 1..=from].iter().for_each(|more| absorb(&mut gap, more));
                    parts.push(std::mem::replace(&mut gap, self.gaps[from + 1].clone()) + &item);
                    next = from + 1;
                }
                // The closing bracket keeps its own white space.
                None if next == last => {
                    let (remarks, space) = gap.split_at(gap.trim_end().len());
                    let lead = match remarks.is_empty() || self.separator.contains('\n') {
                        true if parts.is_empty() && remarks.is_empty() && self.separator == " " => space,
                        true => &self.separator,
                        false => "\n  ",
                    };
                    parts.push(format!("{remarks}{lead}{item}"));
                    gap = space.into();
                }
                None => parts.push(std::mem::replace(&mut gap, self.separator.clone()) + &item),
            }
        }
        if next < last {
            self.gaps[next + 1..=last].iter().for_each(|more| absorb(&mut gap, more));
            let closing = &self.gaps[last][self.gaps[last].trim_end().len()..];
            let line_end = if gap.contains('#') && !closing.contains('\n') { "\n" } else { "" };
            gap = format!("{}{line_end}{closing}", gap.trim_end());
        }
        let comma = if self.ends_in_comma && !parts.is_empty() { "," } else { "" };
        format!("{}{}{comma}{gap}{}", self.brackets[0], parts.join(","), self.brackets[1])
    }
}

/// Joins the gaps on both sides of an item that is removed.
fn absorb(gap: &mut String, next: &str) {
    if next.contains('#') {
        gap.push_str(next.trim_start());
    } else if next.contains('\n') && *gap == " " {
        *gap = next.into();
    }
}
