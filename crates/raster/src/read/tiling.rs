//! Laying out tiles that have no place on a map, by the numbers in their names and by how their edges meet.

use std::collections::BTreeMap;

use super::mosaic::NamedImage;
use super::{HeightImage, ReadError};

const RENAME: &str = "name each tile by its column and row, as in `dem_x0_y0.png`";
/// One layout is taken over another only if its seams are so many times smoother.
const CLEARLY: f64 = 2.0;

/// The column and the row of each tile's first sample.
pub(super) fn corners(tiles: &[NamedImage]) -> Result<Vec<[i64; 2]>, ReadError> {
    let (first, size) = (tiles[0].0, [tiles[0].1.width, tiles[0].1.height]);
    if let Some((name, _)) = tiles.iter().find(|(_, tile)| [tile.width, tile.height] != size) {
        return Err(ReadError::Unusable(format!("{first:?} and {name:?} differ in size; keep only one set of tiles")));
    }
    let (cells, is_labelled) = cells(tiles)?;
    // Tools differ in which number is the column, and in whether the rows count from the north or the south.
    let turns: [fn([i64; 2]) -> [i64; 2]; 4] = [|[a, b]| [a, b], |[a, b]| [a, -b], |[a, b]| [b, a], |[a, b]| [b, -a]];
    let layouts =
        turns[..if is_labelled { 2 } else { 4 }].iter().map(|turn| Vec::from_iter(cells.iter().copied().map(turn)));
    let mut layouts = Vec::from_iter(layouts.map(|cells| (seams(tiles, &cells), cells)));
    let usual = layouts[0].clone();
    layouts.sort_by(|(a, _), (b, _)| a[0].total_cmp(&b[0]));
    let best = &layouts[0];
    let mut rivals = layouts.iter().filter(|(seams, cells)| *cells != best.1 && seams[0] <= CLEARLY * best.0[0]);
    let ([across, within], cells) = match rivals.next() {
        None => best,
        Some(_) if is_labelled => &usual,
        Some(_) => {
            let why =
                format!("neither names such as {first:?} nor the edges show which number is the column; {RENAME}");
            return Err(ReadError::Unusable(why));
        }
    };
    // Where the ground is level, the size tells: tiles that share their edges have 2^n + 1 samples.
    let is_shared = if across + within == 0.0 { size[0] % 2 == 1 } else { *across < within / 4.0 };
    let stride = size.map(|side| i64::from(side) - i64::from(is_shared && side > 1));
    Ok(cells.iter().map(|cell| [0, 1].map(|axis| cell[axis] * stride[axis])).collect())
}

/// Two indices for each tile, and whether the names say that the first is the column.
fn cells(tiles: &[NamedImage]) -> Result<(Vec<[i64; 2]>, bool), ReadError> {
    let refuse = |why: String| Err(ReadError::Unusable(format!("{why}; keep only one set of tiles, and {RENAME}")));
    let names = Vec::from_iter(tiles.iter().map(|(name, _)| parts(name)));
    let words = |n: usize| names[n].iter().map(|(word, _)| word.trim_end_matches('-'));
    if let Some(other) = (1..names.len()).find(|&n| !words(n).eq(words(0))) {
        return refuse(format!("{:?} and {:?} differ in more than their numbers", tiles[0].0, tiles[other].0));
    }
    let mut axes = Vec::new();
    for (at, word) in words(0).enumerate() {
        // A dash that every name has is a separator, unless it is a second one or follows a mere letter.
        let least = names.iter().map(|name| name[at].0.len()).min().unwrap_or(0);
        let label = word.trim_end_matches(['_', ' ', '=']).rsplit(|it: char| !it.is_alphabetic()).next().unwrap_or("");
        let is_bare = label.len() == 1 || word.is_empty() && at == 0 || word.ends_with(['_', '/', ' ']);
        let plain = least.min(word.len() + usize::from(!is_bare));
        let values =
            Vec::from_iter(names.iter().map(|name| name[at].1 * if name[at].0.len() > plain { -1 } else { 1 }));
        // Positions such as 0, 512 and 1024 count in their common step.
        let step = values.iter().fold(0, |step, value| divisor(step, (value - values[0]).abs()));
        let axis = match label {
            "x" | "c" | "col" | "column" | "u" => Some(0),
            "y" | "z" | "r" | "row" | "v" => Some(1),
            _ => None,
        };
        if step > 0 {
            axes.push((axis, Vec::from_iter(values.iter().map(|value| (value - values[0]) / step))));
        }
    }
    let labels = Vec::from_iter(axes.iter().map(|(axis, _)| *axis));
    if matches!(labels[..], [Some(1)] | [Some(1), Some(0)]) {
        axes.resize(2, (None, vec![0; tiles.len()]));
        axes.reverse();
    }
    let cells = Vec::from_iter((0..tiles.len()).map(|n| [0, 1].map(|axis| axes.get(axis).map_or(0, |it| it.1[n]))));
    if axes.len() > 2 || BTreeMap::from_iter(cells.iter().zip(tiles)).len() < tiles.len() {
        return refuse(format!("the numbers in names such as {:?} are not one column and one row", tiles[0].0));
    }
    Ok((cells, matches!(labels[..], [Some(_)] | [Some(0), Some(1)] | [Some(1), Some(0)])))
}

/// Each number of a name, with the text before it in lower case. The text after the last has a 0.
fn parts(name: &str) -> Vec<(String, i64)> {
    let name = name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_lowercase();
    let mut parts = vec![(String::new(), 0)];
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(String::from_utf8_lossy) {
        let last = parts.len() - 1;
        match run.parse::<u32>() {
            Ok(number) => {
                parts[last].1 = number.into();
                parts.push((String::new(), 0));
            }
            Err(_) => parts[last].0.push_str(&run),
        }
    }
    parts
}

/// The mean step across the seams of a layout, and the mean step just inside them.
fn seams(tiles: &[NamedImage], cells: &[[i64; 2]]) -> [f64; 2] {
    let at = BTreeMap::from_iter(cells.iter().copied().zip(tiles.iter().map(|(_, tile)| tile)));
    let (mut sums, mut count) = ([0.0; 2], 0.0_f64);
    for (&[column, row], tile) in &at {
        let [width, height] = [tile.width, tile.height].map(|side| side as usize);
        let sides = [([column + 1, row], height, width, width, 1), ([column, row + 1], width, 1, height, width)];
        for (cell, length, along, depth, inward) in sides {
            let Some(next) = at.get(&cell) else { continue };
            for n in 0..length {
                let sample =
                    |tile: &HeightImage, line: usize| f64::from(tile.samples[n * along + line.min(depth - 1) * inward]);
                let [inner, edge] = [2, 1].map(|back| sample(tile, depth.saturating_sub(back)));
                let [over, beyond] = [0, 1].map(|line| sample(next, line));
                let steps = [(over - edge).abs(), ((edge - inner).abs() + (beyond - over).abs()) / 2.0];
                if !steps[1].is_nan() {
                    (sums, count) = ([sums[0] + steps[0], sums[1] + steps[1]], count + 1.0);
                }
            }
        }
    }
    sums.map(|sum| sum / count.max(1.0))
}

/// The greatest common divisor.
fn divisor(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { divisor(b, a % b) }
}
