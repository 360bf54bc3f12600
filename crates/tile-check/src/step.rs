//! What the numbers in the names grow by from one tile to the next.

use std::collections::BTreeSet;

use seamkit_raster::HeightFormat;

use crate::TileError;
use crate::index::Style;
use crate::scan::Scan;
use crate::set::Set;

/// Steps at least this long that differ by 1 are equal steps between positions that were rounded.
const LEAST_ROUNDED: i64 = 16;

/// Gives a set its step along each axis: the one that was given, or else the greatest that all its tiles lie on.
pub(crate) fn settle(set: &mut Set, given: Option<[u32; 2]>) -> Result<(), TileError> {
    if set.style == Style::Degrees {
        join_at_the_date_line(set);
    }
    // An SRTM tile covers one degree by definition.
    let is_srtm = set.style == Style::Degrees && HeightFormat::of_name(&set.tiles[0].name) == Some(HeightFormat::Hgt);
    let all_lines = [0, 1].map(|axis| lines(set.tiles.iter().map(|tile| tile.index), axis));
    for (axis, lines) in all_lines.iter().enumerate() {
        let gaps = || lines.array_windows().map(|[a, b]| b - a);
        let (least, common) = (gaps().min().unwrap_or(1), gaps().fold(0, gcd));
        set.stride[axis] = match given.map(|step| i64::from(step[axis]) * 10_i64.pow(set.decimals)) {
            Some(step) if step > 0 && common % step == 0 => step,
            None if is_srtm => 1,
            None if common % least == 0 => least,
            None if all_lines[1 - axis].array_windows().any(|[a, b]| b - a == common) => common,
            step if least >= LEAST_ROUNDED && gaps().all(|gap| gap.abs_diff(step.unwrap_or(least)) <= 1) => {
                let snapped = |line: i64| lines[0] + least * lines.partition_point(|&it| it < line) as i64;
                set.tiles.iter_mut().for_each(|tile| tile.index[axis] = snapped(tile.index[axis]));
                least
            }
            _ => return Err(unclear(set, axis)),
        };
    }
    Ok(())
}

/// The axis along which whole lines of tiles may be missing: the step is longer there than along the other, and neither
/// the tiles' shape nor a seam bears that out.
pub(crate) fn doubtful_axis(scan: &Scan) -> Option<usize> {
    let (stride, size) = (scan.set.stride, scan.layout.arrange(scan.size).map(i64::from));
    let axis = usize::from(stride[1] > stride[0]);
    let (long, short) = (stride[axis], stride[1 - axis]);
    let seams = |axis: usize| scan.pairs.iter().zip(&scan.fits).filter(move |(pair, _)| pair.number == axis);
    let is_uneven = long > short && long % short == 0 && seams(1 - axis).next().is_some();
    // A shared edge adds a sample to each side.
    let is_as_long =
        [0, 1].iter().any(|edge| size[axis] - edge == (size[1 - axis] - edge).saturating_mul(long / short));
    (is_uneven && !is_as_long && !seams(axis).any(|(_, fit)| fit.joins(scan.edges))).then_some(axis)
}

pub(crate) fn unclear(set: &Set, axis: usize) -> TileError {
    let lines = lines(set.tiles.iter().map(|tile| tile.index), axis);
    TileError::Step { set: set.pattern.clone(), numbers: lines.into_iter().map(|line| set.written(line)).collect() }
}

/// Whether no two places are one, and together they are a whole rectangle of evenly spaced ones.
pub(crate) fn fills_rectangle(places: &[[i64; 2]]) -> bool {
    let lines = [0, 1].map(|axis| lines(places.iter().copied(), axis));
    let is_even = |lines: &Vec<i64>| lines.array_windows().all(|[a, b, c]| b - a == c - b);
    lines.iter().all(is_even)
        && lines[0].len() * lines[1].len() == places.len()
        && BTreeSet::from_iter(places).len() == places.len()
}

pub(crate) fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

/// The numbers along one axis, rising.
fn lines(places: impl Iterator<Item = [i64; 2]>, axis: usize) -> Vec<i64> {
    Vec::from_iter(BTreeSet::from_iter(places.map(|place| place[axis])))
}

/// Counts western longitudes on from 180 degrees east, if that brings the tiles closer together.
fn join_at_the_date_line(set: &mut Set) {
    let east = |longitude: i64| longitude.rem_euclid(360);
    let width = |count: &dyn Fn(i64) -> i64| {
        let lines = lines(set.tiles.iter().map(|tile| tile.index.map(count)), 0);
        lines[lines.len() - 1] - lines[0]
    };
    if set.decimals == 0 && width(&east) < width(&|longitude| longitude) {
        set.tiles.iter_mut().for_each(|tile| tile.index[0] = east(tile.index[0]));
    }
}
