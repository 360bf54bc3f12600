//! The places in a grid that have no tile.

use crate::set::Set;

/// The lowest and the highest of each number.
pub(crate) fn bounds(set: &Set) -> [[i64; 2]; 2] {
    let widen = |[low, high]: [i64; 2], number: i64| [low.min(number), high.max(number)];
    [0, 1].map(|n| set.tiles.iter().map(|tile| tile.index[n]).fold([i64::MAX, i64::MIN], widen))
}

/// Places along each number.
pub(crate) fn extent(set: &Set) -> [u64; 2] {
    let bounds = bounds(set);
    [0, 1].map(|n| ((bounds[n][1] - bounds[n][0]) / set.stride[n] + 1) as u64)
}

/// How many places are empty, and each one's index, row by row.
pub(crate) fn gaps(set: &Set) -> (u64, impl Iterator<Item = [i64; 2]>) {
    let (bounds, [across, down]) = (bounds(set), extent(set));
    let along = move |n: usize| (bounds[n][0]..=bounds[n][1]).step_by(set.stride[n] as usize);
    let places = along(1).flat_map(move |y| along(0).map(move |x| [x, y]));
    (across.saturating_mul(down) - set.tiles.len() as u64, places.filter(|&index| set.find(index).is_none()))
}
