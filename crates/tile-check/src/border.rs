//! A blank frame round a tile. Two such edges are equal, and the ground does not join.

use crate::rim::Side;

/// The most lines of a frame that are found.
const WIDEST: usize = 5;
/// The ground drops to a frame by more than this many times its own slope.
const OVER_SLOPE: f32 = 4.0;

/// The value that fills a side's outer lines in place of the ground, which is NaN for voids.
pub(crate) fn blank(side: &Side, opposite: &Side, quantum: f32) -> Option<f32> {
    let value = side[0][0];
    let is_filled = |line: &&Vec<f32>| line.iter().all(|it| *it == value || (it.is_nan() && value.is_nan()));
    let width = side.iter().take_while(is_filled).count();
    let is_ground = |line: &Vec<f32>| 2 * line.iter().filter(|it| !it.is_nan()).count() > line.len();
    let inner = side.get(width..width + 3).filter(|_| (1..=WIDEST).contains(&width));
    if value.is_nan() {
        return (width > 0 && (is_ground(&opposite[0]) || inner.is_some_and(|it| is_ground(&it[0])))).then_some(value);
    }
    // Black, white, or one of the usual marks for no data.
    let inner = inner.filter(|_| [0.0, 255.0, 65_535.0].contains(&value) || value <= -9999.0)?;
    let across = |along: usize| [0, 1, 2].map(|line| inner[line][along]);
    let off = || (0..side[0].len()).map(across).filter(|[first, ..]| *first != value);
    let drops =
        |[a, b, c]: &[f32; 3]| (a - value).abs() > OVER_SLOPE * (b - a).abs().max((c - b).abs()) + 2.0 * quantum;
    let count = off().filter(drops).count();
    (4 * count >= side[0].len() && 4 * count >= 3 * off().count()).then_some(value)
}
