//! How the numbers in the names place the tiles.

use crate::index::Style;
use crate::set::Set;
use crate::{Order, Rows, TileOptions};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    /// The first number counts rows.
    pub swapped: bool,
    /// The number runs against the file's columns, and against its rows.
    pub backwards: [bool; 2],
}

/// Two tiles whose index differs by one step, and in which of its numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    pub tiles: [usize; 2],
    pub number: usize,
}

/// Two tiles in the order of the file's columns (axis 0) or rows (axis 1).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seam {
    pub tiles: [usize; 2],
    pub axis: usize,
}

impl Pair {
    pub(crate) fn all(set: &Set) -> Vec<Pair> {
        let next = |(tile, number): (usize, usize)| {
            let mut index = set.tiles[tile].index;
            index[number] += set.stride[number];
            Some(Pair { tiles: [tile, set.find(index)?], number })
        };
        (0..set.tiles.len()).flat_map(|tile| [(tile, 0), (tile, 1)]).filter_map(next).collect()
    }
}

impl Layout {
    /// With the commonest first.
    pub(crate) fn all() -> [Layout; 8] {
        [0, 1, 2, 3, 4, 5, 6, 7]
            .map(|bits| Layout { swapped: bits & 2 != 0, backwards: [bits & 4 != 0, bits & 1 != 0] })
    }

    /// Whether some tool writes this on purpose, and the options leave it open.
    pub(crate) fn is_valid(self, style: Style, options: &TileOptions) -> bool {
        let order = options.order.or((style != Style::Bare).then_some(Order::Xy));
        let rows = options.rows.or((style == Style::Degrees).then_some(Rows::Up));
        !self.backwards[0] && order.is_none_or(|o| o == self.order()) && rows.is_none_or(|rows| rows == self.rows())
    }

    pub(crate) fn order(self) -> Order {
        if self.swapped { Order::Yx } else { Order::Xy }
    }

    pub(crate) fn rows(self) -> Rows {
        if self.backwards[1] { Rows::Up } else { Rows::Down }
    }

    pub(crate) fn seam(self, Pair { tiles: [a, b], number }: Pair) -> Seam {
        let axis = number ^ usize::from(self.swapped);
        Seam { tiles: if self.backwards[axis] { [b, a] } else { [a, b] }, axis }
    }

    /// The two numbers of a name as a column and a row.
    pub(crate) fn arrange<T>(self, [first, second]: [T; 2]) -> [T; 2] {
        if self.swapped { [second, first] } else { [first, second] }
    }
}
