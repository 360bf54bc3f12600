//! Finds the rectangles that meet another, without going through them all.

use std::collections::BTreeMap;

use super::bounds::Bounds;
use crate::position::ChunkPos;

/// A loose quadtree. A rectangle is filed under the least square that is as wide as it, and holds its lowest corner.
#[derive(Clone, Debug)]
pub(super) struct Index<T> {
    /// The squares of level `n` are 2^`n` chunks a side.
    levels: Vec<BTreeMap<ChunkPos, Vec<(Bounds, T)>>>,
}

impl<T> Index<T> {
    pub(super) fn insert(&mut self, bounds: Bounds, value: T) {
        let (level, square) = place(bounds);
        self.levels.resize_with(self.levels.len().max(level + 1), BTreeMap::new);
        self.levels[level].entry(square).or_default().push((bounds, value));
    }

    pub(super) fn remove(&mut self, bounds: Bounds, value: &T)
    where
        T: PartialEq,
    {
        let (level, square) = place(bounds);
        let Some(filed) = self.levels[level].get_mut(&square) else { return };
        filed.retain(|(_, other)| other != value);
        if filed.is_empty() {
            self.levels[level].remove(&square);
        }
    }

    /// The values of the rectangles that meet `bounds`, in no useful order.
    pub(super) fn meeting(&self, bounds: Bounds) -> impl Iterator<Item = &T> {
        self.near(bounds).filter(move |(other, _)| other.meets(bounds)).map(|(_, value)| value)
    }

    /// A rectangle reaches no further than the squares after its own.
    fn near(&self, bounds: Bounds) -> impl Iterator<Item = &(Bounds, T)> {
        let [low, high] = bounds.corner_chunks();
        self.levels.iter().enumerate().filter(|(_, squares)| !squares.is_empty()).flat_map(move |(level, squares)| {
            let row =
                move |z| squares.range(ChunkPos::new((low.x >> level) - 1, z)..=ChunkPos::new(high.x >> level, z));
            ((low.z >> level) - 1..=high.z >> level).flat_map(row).flat_map(|(_, filed)| filed)
        })
    }
}

impl<T> Default for Index<T> {
    fn default() -> Index<T> {
        Index { levels: Vec::new() }
    }
}

/// The level and the square of a rectangle.
fn place(bounds: Bounds) -> (usize, ChunkPos) {
    let [low, high] = bounds.corner_chunks();
    let level = low.x.abs_diff(high.x).max(low.z.abs_diff(high.z)).next_power_of_two().ilog2();
    (level as usize, ChunkPos::new(low.x >> level, low.z >> level))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::position::Point;
    use crate::seed::Seed;

    #[test]
    fn it_finds_what_a_search_of_all_does() {
        let any = |n: u64| {
            let [x, z, width, depth] = Seed::new(7).nth(n).units();
            let middle = Point::default().offset(6000.0 * (x - 0.5), 6000.0 * (z - 0.5));
            Bounds::round(middle, [width, depth].map(|it| 3000.0 * it * it * it * it))
        };
        let mut index = Index::default();
        (0..600).for_each(|n| index.insert(any(n), n));
        (400..600).for_each(|n| index.remove(any(n), &n));
        for bounds in (1000..1200).map(any) {
            let mut found = Vec::from_iter(index.meeting(bounds).copied());
            found.sort_unstable();
            assert_eq!(found, Vec::from_iter((0..400).filter(|&n| any(n).meets(bounds))));
        }
    }

    #[test]
    fn far_rectangles_are_never_looked_at() {
        let looked_at = |side: i32| {
            let mut index = Index::default();
            for pos in (0..side * side).map(|n| ChunkPos::new(n % side, n / side)) {
                index.insert(Bounds::round(pos.centre(), [40.0; 2]), ());
            }
            index.near(Bounds::round(ChunkPos::new(5, 5).centre(), [36.0; 2])).count()
        };
        assert_eq!(looked_at(12), looked_at(120));
    }
}
