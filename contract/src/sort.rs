//! A stable sort for code that is seldom run.
//!
//! The standard sorts are compiled anew for each call, at about 4 KB of WebAssembly each. These share one copy.

use std::cmp::Ordering;

/// As `slice::sort_by`.
pub fn by<T>(items: &mut Vec<T>, compare: impl Fn(&T, &T) -> Ordering) {
    let order = order(items.len(), &|a, b| compare(&items[a], &items[b]));
    rearrange(items, order);
}

/// As `slice::sort_by_cached_key`.
pub fn by_key<T, K: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    let keys = Vec::from_iter(items.iter().map(key));
    rearrange(items, order(keys.len(), &|a, b| keys[a].cmp(&keys[b])));
}

#[inline(never)]
fn order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order = Vec::from_iter(0..count);
    order.sort_by(|&a, &b| compare(a, b));
    order
}

fn rearrange<T>(items: &mut Vec<T>, order: Vec<usize>) {
    let mut old = Vec::from_iter(items.drain(..).map(Some));
    items.extend(order.into_iter().filter_map(|index| old[index].take()));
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
}
