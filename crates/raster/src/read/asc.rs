//! ESRI's ASCII grid: a few lines of keys and values, and then the heights, with the northern row first.

use std::collections::BTreeMap;

use super::geo::{Georef, Sidecars};
use super::pixels::Pixels;
use super::{Depth, HeightFormat, HeightImage, ReadError, ReadOptions, file_text};

const FORMAT: HeightFormat = HeightFormat::Asc;
const KEYS: [&str; 10] =
    ["ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy", "nodata_value"];

pub(super) fn read(bytes: &[u8], options: &ReadOptions, sidecars: Sidecars) -> Result<HeightImage, ReadError> {
    let text = file_text(bytes)?;
    let unusable = |word: &str, why: &str| {
        let before = &text[..word.as_ptr().addr() - text.as_ptr().addr()];
        let line = 1 + before.matches('\n').count().max(before.matches('\r').count());
        ReadError::Unusable(format!("line {line} has {:?}, {why}", String::from_iter(word.chars().take(24))))
    };
    let value = |word: &str| number(word).ok_or_else(|| unusable(word, "which is no number; correct it"));
    // DOS ends a text with the last of these.
    let mut words = text.split(|it: char| it.is_whitespace() || it == '\x1a').filter(|it| !it.is_empty()).peekable();
    let mut header = BTreeMap::new();
    while let Some(key) = words.peek().and_then(|word| KEYS.into_iter().find(|key| word.eq_ignore_ascii_case(key))) {
        header.insert(key, value(words.nth(1).ok_or(ReadError::truncated(FORMAT, bytes))?)?);
    }
    let given = |key: &str| header.get(key).copied();
    let need = |key: &str, fits: fn(f64) -> bool| match (given(key), words.clone().next()) {
        (Some(value), _) if value.is_finite() && fits(value) => Ok(value),
        (Some(value), _) => Err(ReadError::damaged(FORMAT, format!("its `{key}` is {value}"))),
        (None, Some(word)) => Err(unusable(word, &format!("and the header has no `{key}` before that; correct it"))),
        (None, None) => Err(ReadError::truncated(FORMAT, bytes)),
    };
    let [columns, rows] = ["ncols", "nrows"].map(|key| need(key, |count| count.fract() == 0.0));
    let size @ [columns, rows] = options.admit(FORMAT, columns? as u64, rows? as u64)?;
    let [across, down] = ["dx", "dy"].map(|key| need(given(key).map_or("cellsize", |_| key), |step| step > 0.0));
    let (across, down) = (across?, down?);
    let edge = |[corner, centre]: [&str; 2], step: f64| given(corner).or(given(centre).map(|at| at - step / 2.0));
    let [west, south] = [edge(["xllcorner", "xllcenter"], across), edge(["yllcorner", "yllcenter"], down)];
    let north = south.unwrap_or(0.0) + down * f64::from(rows);
    let transform = Some([west.unwrap_or(0.0), across, 0.0, north, 0.0, -down]);
    let georef = sidecars.complete(Georef { transform, no_data: given("nodata_value"), ..Georef::default() })?;

    let count = columns as usize * rows as usize;
    if count > bytes.len() {
        return Err(ReadError::truncated(FORMAT, bytes));
    }
    let mut pixels = Pixels::new(FORMAT, size, Depth::Float, georef, options);
    for at in 0..count {
        pixels.grey(at, value(words.next().ok_or(ReadError::truncated(FORMAT, bytes))?)?)?;
    }
    match words.next() {
        Some(word) => Err(unusable(word, &format!("after all its {columns} by {rows} heights; correct the header"))),
        None => pixels.finish(sidecars),
    }
}

/// As in GDAL, a comma is a decimal point.
fn number(word: &str) -> Option<f64> {
    let other =
        || if word == "null" { Some(f64::NAN) } else { word.trim_end_matches(',').replace(',', ".").parse().ok() };
    word.parse().ok().or_else(other)
}
