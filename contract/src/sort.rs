//! A stable sort for code that is seldom run.
//!
//! The standard sorts are compiled anew for each call, at about 4 KB of WebAssembly each. These share one copy.

use std::cmp::Ordering;

/// As `slice::sort_by`.
pub fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let order = order(items.len(), &|a, b| compare(&items[a], &items[b]));
    rearrange(order, &mut |a, b| items.swap(a, b));
}

/// As `slice::sort_by_cached_key`.
pub fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    let keys = Vec::from_iter(items.iter().map(key));
    rearrange(order(keys.len(), &|a, b| keys[a].cmp(&keys[b])), &mut |a, b| items.swap(a, b));
}

/// The items in order, each once.
pub fn each_once<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    by(&mut items, Ord::cmp);
    items.dedup();
    items
}

#[inline(never)]
fn order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order = Vec::from_iter(0..count);
    // No two indices tie, so the smaller, unstable sort keeps equal items in order.
    order.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    order
}

/// Brings the item at `order[n]` to place `n`, one cycle after another.
#[inline(never)]
fn rearrange(mut order: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..order.len() {
        let mut place = start;
        while order[place] != start {
            let from = std::mem::replace(&mut order[place], place);
            swap(place, from);
            place = from;
        }
        order[place] = place;
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn equal_items_keep_their_order() {
        let (mut one, mut other) = (vec!["b1", "a2", "b0", "a1"], vec![0.5, -1.0, 0.25]);
        super::by_key(&mut one, |item| item.as_bytes()[0]);
        super::by(&mut other, f32::total_cmp);
        assert_eq!((one, other), (vec!["a2", "a1", "b1", "b0"], vec![-1.0, 0.25, 0.5]));
    }

    #[test]
    fn it_sorts_as_the_standard_sort_does() {
        for count in 0..70_u64 {
            let mut ours = Vec::from_iter((0..count).map(|n| (wyhash::wyhash(&n.to_le_bytes(), count) % 9, n)));
            let mut standard = ours.clone();
            super::by_key(&mut ours, |item| item.0);
            standard.sort_by_key(|item| item.0);
            assert_eq!(ours, standard);
        }
    }
}
