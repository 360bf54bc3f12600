//! Merging a list of tables such as `[[river]]`, table by table and key by key.

use seamkit_contract::message::excerpt;

use super::{Conflict, Merge};
use crate::file::world_text::table::{Slot, pair, pair_in_order};
use crate::file::world_text::{TableList, TextTable, TextValue};

impl Merge<'_> {
    pub(crate) fn tables(&mut self, list: TableList) {
        let [base, ours, theirs] = [self.base, self.ours, self.theirs].map(|version| &version.tables[list as usize]);
        if ours == base {
            return;
        }
        let (in_ours, in_theirs) = (pair_in_order(base, ours), pair(base, theirs));
        // What becomes of each of their tables, and which of ours go before it, or after the last.
        let mut merged = Vec::from_iter(theirs.iter().cloned().map(Some));
        let mut added = vec![Vec::new(); theirs.len() + 1];
        let mut in_base = vec![None; ours.len()];
        for (n, old) in base.iter().enumerate() {
            match (in_ours[n], in_theirs[n]) {
                (Some(own), _) => in_base[own] = Some(n),
                (None, Some(their)) => {
                    let conflict = || Conflict::new(title(list, their, old), "removed", "changed");
                    merged[their].take_if(|table| table == old || self.settle(conflict()));
                }
                (None, None) => {}
            }
        }
        let mut their_new = Vec::from_iter((0..theirs.len()).filter(|&n| !in_theirs.contains(&Some(n))));
        let mut following = theirs.len();
        for (own, table) in ours.iter().enumerate().rev() {
            match in_base[own].map(|n| (&base[n], in_theirs[n])) {
                Some((old, Some(their))) => {
                    let title = title(list, their, &theirs[their]);
                    (merged[their], following) = (Some(self.keys(&title, [old, table, &theirs[their]])), their);
                }
                Some((old, None)) => {
                    if table != old && self.settle(Conflict::new(title(list, own, old), "changed", "removed")) {
                        added[following].push(table);
                    }
                }
                None => match their_new.iter().rposition(|&n| theirs[n] == *table) {
                    Some(both_added) => following = their_new.remove(both_added),
                    None => added[following].push(table),
                },
            }
        }
        let mut slots: Vec<Slot<TextTable>> = Vec::new();
        for (n, before) in added.into_iter().enumerate() {
            slots.extend(before.into_iter().rev().map(|table| (None, table.clone())));
            slots.extend(merged.get_mut(n).and_then(Option::take).map(|table| (Some(n), table)));
        }
        let conflict = Conflict::new(format!("[[{list}]]"), "changed", "as it is written");
        self.change(conflict, false, |text| text.set_tables(list, &slots));
    }

    /// Their table with the keys that we have changed.
    fn keys(&mut self, title: &str, [base, ours, theirs]: [&TextTable; 3]) -> TextTable {
        let mut merged = theirs.clone();
        for (key, _) in ours.iter().chain(base.iter().filter(|(key, _)| ours.get(key).is_none())) {
            let [base, ours, theirs] = [base, ours, theirs].map(|table| table.get(key));
            let words = |value: Option<&TextValue>| value.map_or("left out".into(), |it| excerpt(&it.to_string()));
            let conflict = || Conflict::new(format!("{title}, {key}"), words(ours), words(theirs));
            if ours != base && ours != theirs && (theirs == base || self.settle(conflict())) {
                merged = match ours {
                    Some(value) => merged.with(key, value.clone()),
                    None => merged.without(key),
                };
            }
        }
        merged
    }

    /// Notes a conflict, and says whether our side of it stands.
    fn settle(&mut self, conflict: Conflict) -> bool {
        self.conflicts.push(conflict);
        self.ours_win
    }
}

/// Such as `river 2`, `edit 1 (road)` or `site 3 (mill)`.
fn title(list: TableList, place: usize, table: &TextTable) -> String {
    match ["name", "kind", "kit"].into_iter().find_map(|key| table.get(key)) {
        Some(TextValue::Text(word)) => format!("{list} {} ({})", place + 1, excerpt(word)),
        _ => format!("{list} {}", place + 1),
    }
}
