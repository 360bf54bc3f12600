//! Changing tables that stand under a heading such as `[[river]]`, line by line.

use toml::de::DeValue;

use super::inline::{self, assignment, is_assigned};
use super::{Slot, TableList, TextTable, TextValue};
use crate::file::problem::Span;
use crate::file::source::Source;
use crate::file::syntax::{Tree, entries};

/// The changes of a file's text, in order, that give a list these tables.
pub(super) fn splices(
    source: &Source,
    root: &Tree<'_>,
    list: TableList,
    slots: &[Slot<TextTable>],
) -> Vec<(Span, String)> {
    let (text, old) = (source.text(), list.trees(root));
    let written = entries(root).into_iter().find(|(key, _)| *key.get_ref() == list.name());
    if let Some((_, value)) = written.filter(|(key, value)| is_assigned(text, key, value)) {
        let slots = Vec::from_iter(slots.iter().map(|(from, table)| (*from, TextValue::from(table.clone()))));
        let is_list = value.get_ref().is_array();
        let anew = || inline::rewritten(text, value, &slots.iter().map(|(_, table)| table.clone()).collect());
        return vec![(value.span(), if is_list { inline::list(text, value, &slots) } else { anew() })];
    }
    let mut lines = Lines { source, splices: Vec::new() };
    let (mut next, mut waiting) = (0, Vec::new());
    for (from, table) in slots {
        let Some(from) = *from else {
            let keys = table.iter().map(|(key, value)| assignment(key, value, "") + "\n");
            waiting.push(format!("[[{list}]]\n{}", String::from_iter(keys)));
            continue;
        };
        old[next..from].iter().for_each(|table| lines.remove(table));
        lines.add_above(&old[from], &std::mem::take(&mut waiting));
        lines.change(&old[from], table);
        next = from + 1;
    }
    old[next..].iter().for_each(|table| lines.remove(table));
    // New tables stay with their kind, and a new list goes between its neighbours.
    let (earlier, later) = TableList::ALL.split_at(list as usize + 1);
    let headed = |list: &TableList| list.trees(root).iter().filter(|table| is_headed(text, table));
    let below = earlier.iter().flat_map(headed).last().and_then(|table| lines.of_table(table).pop());
    match later.iter().flat_map(headed).next().filter(|_| below.is_none()) {
        Some(first) => lines.add_above(first, &waiting),
        None => lines.add(below.map_or(text.len(), |it| it.end), waiting.iter().map(|it| format!("\n{it}")).collect()),
    }
    lines.splices.sort_by_key(|(span, _)| (span.start, span.end));
    lines.splices
}

fn is_headed(text: &str, table: &Tree<'_>) -> bool {
    table.get_ref().is_table() && text[table.span()].starts_with('[')
}

struct Lines<'a> {
    source: &'a Source,
    splices: Vec<(Span, String)>,
}

impl Lines<'_> {
    fn change(&mut self, old: &Tree<'_>, new: &TextTable) {
        let text = self.source.text();
        let mut added = Vec::from_iter(new.iter().filter(|(key, _)| old.get_ref().get(*key).is_none()));
        for (key, value) in entries(old) {
            match new.get(key.get_ref()) {
                Some(new) if TextValue::of(value) == *new => {}
                Some(new) if is_assigned(text, &key, value) => {
                    self.splices.push((value.span(), inline::rewritten(text, value, new)));
                }
                Some(new) if self.change_under_headings(value, new) => {}
                new => {
                    self.remove_key(key.span(), value, is_assigned(text, &key, value));
                    added.extend(new.map(|new| (*key.get_ref(), new)));
                }
            }
        }
        let end = self.own_lines(old).end;
        self.add(end, added.into_iter().map(|(key, value)| assignment(key, value, "") + "\n").collect());
    }

    /// Changes `[zone.knobs]` or `[[range.points]]` where it stands, and says whether it could.
    fn change_under_headings(&mut self, old: &Tree<'_>, new: &TextValue) -> bool {
        match (old.get_ref(), new) {
            (_, TextValue::Table(new)) if is_headed(self.source.text(), old) => self.change(old, new),
            (DeValue::Array(old), TextValue::List(new))
                if old.len() == new.len() && new.iter().all(|item| matches!(item, TextValue::Table(_))) =>
            {
                old.iter().zip(new).for_each(|(old, new)| _ = self.change_under_headings(old, new));
            }
            _ => return false,
        }
        true
    }

    /// A comment beside the key stays.
    fn remove_key(&mut self, key: Span, value: &Tree<'_>, assigned: bool) {
        let text = self.source.text();
        if assigned {
            let lines = self.source.lines_of(key.start..value.span().end);
            let rest = text[value.span().end..lines.end].trim_start();
            self.splices.push((lines.start..lines.end - rest.len(), String::new()));
        } else if let Some(tables) = value.get_ref().as_array() {
            tables.iter().for_each(|table| self.remove(table));
        } else if is_headed(text, value) {
            self.remove(value);
        } else {
            entries(value).iter().for_each(|(key, it)| self.remove_key(key.span(), it, is_assigned(text, key, it)));
        }
    }

    /// The blank line above a table goes with it. A comment above stays, with the blank line below.
    fn remove(&mut self, table: &Tree<'_>) {
        for mut lines in self.of_table(table) {
            lines.start -= usize::from(self.source.text()[..lines.start].ends_with("\n\n"));
            self.splices.push((lines, String::new()));
        }
    }

    /// Adds tables above one, and above the comment that leads to it.
    fn add_above(&mut self, table: &Tree<'_>, tables: &[String]) {
        let start = self.source.lines_of(table.span()).start;
        let is_remark = |line: &&str| line.trim_start().starts_with('#') && !line.starts_with("#:");
        let above = self.source.text()[..start].split_inclusive('\n').rev().take_while(is_remark);
        self.add(start - above.map(str::len).sum::<usize>(), tables.iter().map(|table| format!("{table}\n")).collect());
    }

    /// Adds whole lines at the start of a line, or at the end of the file.
    fn add(&mut self, at: usize, lines: String) {
        let before = &self.source.text()[..at];
        let is_open = !before.is_empty() && !before.ends_with('\n');
        let opened = self.splices.iter().any(|(span, _)| *span == (at..at));
        if !lines.is_empty() {
            self.splices.push((at..at, if is_open && !opened { format!("\n{lines}") } else { lines }));
        }
    }

    /// The lines of a table, and those of each table that has a heading under it.
    fn of_table(&self, table: &Tree<'_>) -> Vec<Span> {
        let text = self.source.text();
        let own = is_headed(text, table).then(|| self.own_lines(table));
        let inner = entries(table).into_iter().filter(|(key, value)| !is_assigned(text, key, value));
        let inner =
            inner.flat_map(|(_, value)| value.get_ref().as_array().map_or(std::slice::from_ref(value), |it| it));
        let mut lines = Vec::from_iter(own.into_iter().chain(inner.flat_map(|table| self.of_table(table))));
        lines.sort_by_key(|lines| lines.start);
        lines
    }

    /// From a table's heading to its last value.
    fn own_lines(&self, table: &Tree<'_>) -> Span {
        self.source.lines_of(table.span().start..self.last_value(table).unwrap_or(table.span().end))
    }

    fn last_value(&self, table: &Tree<'_>) -> Option<usize> {
        let text = self.source.text();
        let ends = entries(table).into_iter().filter_map(|(key, value)| match is_assigned(text, &key, value) {
            true => Some(value.span().end),
            false => self.last_value(value).filter(|_| !is_headed(text, value)),
        });
        ends.max()
    }
}
