//! From the entries of a painting's pixels to those of a map's cells.

use super::colours::Entry;

/// The entry that covers most of each cell. A cell looks at no less than a pixel's width round its middle, which turns
/// the steps of an enlarged painting into slants.
pub(super) fn resampled(entries: &[Entry], pixels: [usize; 2], cells: [usize; 2]) -> Vec<Entry> {
    let [columns, rows] =
        [0, 1].map(|axis| Vec::from_iter((0..cells[axis]).map(|n| cover(n, cells[axis], pixels[axis]))));
    let mut votes: Vec<(Entry, u64)> = Vec::new();
    let mut winner = |column: &[(usize, u64)], row: &[(usize, u64)]| {
        votes.clear();
        for (&(y, down), &(x, across)) in row.iter().flat_map(|y| column.iter().map(move |x| (y, x))) {
            let entry = entries[y * pixels[0] + x];
            match votes.iter_mut().find(|vote| vote.0 == entry) {
                Some(vote) => vote.1 += down * across,
                None => votes.push((entry, down * across)),
            }
        }
        votes.iter().max_by_key(|vote| vote.1).and_then(|vote| vote.0)
    };
    (0..cells[0] * cells[1]).map(|cell| winner(&columns[cell % cells[0]], &rows[cell / cells[0]])).collect()
}

/// Along one axis, the pixels under a cell, each with how much of it is covered. A pixel is `2 * cells` long.
fn cover(cell: usize, cells: usize, pixels: usize) -> Vec<(usize, u64)> {
    let [cell, cells, pixels] = [cell, cells, pixels].map(|count| count as u64);
    let (middle, half, pixel) = ((2 * cell + 1) * pixels, pixels.max(cells), 2 * cells);
    let (from, to) = (middle.saturating_sub(half), (middle + half).min(pixel * pixels));
    let covered = |n: u64| (n as usize, to.min((n + 1) * pixel) - from.max(n * pixel));
    (from / pixel..to.div_ceil(pixel)).map(covered).collect()
}
