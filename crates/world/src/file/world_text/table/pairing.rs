//! Which table of one version of a list is which of another. Most have no names, and an editor can add, remove, change
//! and reorder them.

use std::collections::{HashMap, VecDeque};

use super::{TextTable, TextValue};

/// The keys that say where a table lies.
const PLACE: [&str; 4] = ["at", "points", "outline", "between"];

/// Gives a key that two versions of one table may share.
type Likeness = fn(&TextTable) -> Option<String>;

/// For each `old` table, its place among the `new`, if it is still there.
pub(crate) fn pair(old: &[TextTable], new: &[TextTable]) -> Vec<Option<usize>> {
    // Most changes leave the start of a list as it was.
    let same = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let mut places = Vec::from_iter((0..old.len()).map(|n| (n < same).then_some(n)));
    let mut taken = Vec::from_iter((0..new.len()).map(|n| n < same));
    // The surest likeness comes first.
    let likenesses: [Likeness; 5] = [
        |table| Some(table.canonical()),
        |table| table.get("name").map(TextValue::canonical),
        |table| Some(format!("{} {}", kind(table), place(table)?.canonical())),
        |table| end(table, <[_]>::first),
        |table| end(table, <[_]>::last),
    ];
    for likeness in likenesses {
        let mut free: HashMap<String, VecDeque<usize>> = HashMap::new();
        for n in (0..new.len()).filter(|&n| !taken[n]) {
            likeness(&new[n]).into_iter().for_each(|key| free.entry(key).or_default().push_back(n));
        }
        for (table, place) in old.iter().zip(&mut places).filter(|(_, place)| place.is_none()) {
            *place = likeness(table).and_then(|key| free.get_mut(&key)?.pop_front());
            place.iter().for_each(|&n| taken[n] = true);
        }
    }
    // A table that was moved whole is known by standing where it stood, with its other values as they were.
    let rest = |table: &TextTable| PLACE.into_iter().fold(table.clone(), TextTable::without);
    for n in 0..old.len() {
        let next = if n == 0 { Some(0) } else { places[n - 1].map(|before| before + 1) };
        let fits = |&next: &usize| taken.get(next) == Some(&false) && rest(&old[n]) == rest(&new[next]);
        if let Some(next) = next.filter(|next| places[n].is_none() && fits(next)) {
            (places[n], taken[next]) = (Some(next), true);
        }
    }
    places
}

/// As [`pair`], but a table that has changed its place in the order counts as removed and added.
pub(crate) fn pair_in_order(old: &[TextTable], new: &[TextTable]) -> Vec<Option<usize>> {
    let (mut places, mut next) = (pair(old, new), 0);
    for place in &mut places {
        *place = place.filter(|&place| place >= next);
        next = place.map_or(next, |place| place + 1);
    }
    places
}

fn kind(table: &TextTable) -> String {
    table.get("kind").map(TextValue::canonical).unwrap_or_default()
}

fn place(table: &TextTable) -> Option<&TextValue> {
    PLACE.into_iter().find_map(|key| table.get(key))
}

/// Its kind, and one end of its line.
fn end(table: &TextTable, pick: fn(&[TextValue]) -> Option<&TextValue>) -> Option<String> {
    let TextValue::List(points) = place(table).filter(|_| table.get("at").is_none())? else { return None };
    Some(format!("{} {}", kind(table), pick(points)?.canonical()))
}
