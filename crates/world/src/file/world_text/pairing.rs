//! Which entry of one version of a file is which of another. Blocks and the kits of `[auto]` have no names, and an
//! editor can add, remove, move and reorder them.

use std::collections::HashMap;
use std::mem::discriminant;

use super::EntryId;
use super::snapshot::Listed;

/// Gives a key that two versions of one entry may share.
type Likeness<'a> = &'a dyn Fn(&Listed) -> Option<String>;

/// For each `old` entry, its place among the `new`, if it is still there.
pub(crate) fn pair(old: &[Listed], new: &[Listed]) -> Vec<Option<usize>> {
    let whole =
        |it: &Listed| format!("{} {} {}", it.at.map(|at| at.to_string()).unwrap_or_default(), it.choice, it.others);
    let mut pairs = Pairs { old, new, places: vec![None; old.len()], taken: vec![false; new.len()] };
    // The surest likeness comes first. A letter is only ever itself.
    pairs.by(|it| Some(format!("{} {}", it.id, if is_letter(it) { String::new() } else { whole(it) })));
    let unnamed: [Likeness; 5] = [
        &|it| Some(whole(it)),
        &|it| it.at.map(|at| at.to_string()),
        &|it| Some(format!("{} {}", it.choice, it.others)),
        &|it| Some(it.choice.kit.clone()),
        &|it| (old.len() == new.len()).then(|| it.id.to_string()),
    ];
    for likeness in unnamed {
        pairs.by(|it| likeness(it).filter(|_| !is_letter(it)));
    }
    pairs.places
}

/// As [`pair`], for versions that differ by what a program did, which keeps every entry in its place.
pub(crate) fn pair_in_place(old: &[Listed], new: &[Listed]) -> Vec<Option<usize>> {
    let in_place = old.iter().map(|it| it.id).eq(new.iter().map(|it| it.id));
    if in_place { (0..old.len()).map(Some).collect() } else { pair(old, new) }
}

fn is_letter(entry: &Listed) -> bool {
    matches!(entry.id, EntryId::Letter(_))
}

struct Pairs<'a> {
    old: &'a [Listed],
    new: &'a [Listed],
    places: Vec<Option<usize>>,
    taken: Vec<bool>,
}

impl Pairs<'_> {
    /// Pairs the entries left over that have the same key, in order, where both versions have as many of them.
    fn by(&mut self, key: impl Fn(&Listed) -> Option<String>) {
        let mut groups: HashMap<_, [Vec<usize>; 2]> = HashMap::new();
        let old = self.old.iter().enumerate().filter(|&(n, _)| self.places[n].is_none()).map(|it| (0, it));
        let new = self.new.iter().enumerate().filter(|&(n, _)| !self.taken[n]).map(|it| (1, it));
        for (version, (n, entry)) in old.chain(new) {
            if let Some(key) = key(entry) {
                groups.entry((discriminant(&entry.id), key)).or_default()[version].push(n);
            }
        }
        let even = groups.into_values().filter(|[old, new]| old.len() == new.len());
        for (old, new) in even.flat_map(|[old, new]| old.into_iter().zip(new)) {
            (self.places[old], self.taken[new]) = (Some(new), true);
        }
    }
}
