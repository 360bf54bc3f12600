//! Names that the user has spelt out, such as `height_{x}_{y}_*.png`.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::TileError;
use crate::index::Style;
use crate::set::{Set, Tile};
use crate::walk::Image;

/// The column, the row and the zoom level.
const MARKS: [&str; 3] = ["{x}", "{y}", "{z}"];

/// Where each mark's number is in a name, and its value.
type Found = [Option<(Range<usize>, i64)>; 3];

/// Sorts images into sets by a template, and gives those that do not fit it.
pub(crate) fn sort(images: Vec<Image>, template: &str) -> Result<(Vec<Set>, Vec<Image>), TileError> {
    let refuse = |example| TileError::Names { names: template.into(), example };
    let lower = template.to_ascii_lowercase().replace('\\', "/");
    let example = images.first().map(|image| image.name.clone()).unwrap_or_default();
    if !matches!(MARKS.map(|mark| lower.matches(mark).count()), [1, 1, 0 | 1]) {
        return Err(refuse(example));
    }
    let (mut sets, mut loose) = (BTreeMap::new(), Vec::new());
    for image in images {
        let name = image.name.to_ascii_lowercase();
        let mut starts = [0].into_iter().chain(name.match_indices('/').map(|(slash, _)| slash + 1));
        let Some([Some(x), Some(y), zoom]) = starts.find_map(|start| fit(&lower, &name, start)) else {
            loose.push(image);
            continue;
        };
        let [a, b] = if x.0.start < y.0.start { [&x.0, &y.0] } else { [&y.0, &x.0] };
        let pattern = [&image.name[..a.start], &image.name[a.end..b.start], &image.name[b.end..]].join("*");
        let new = || Set { level: zoom.map(|zoom| zoom.1), ..Set::new(pattern.clone(), Style::Labelled, Vec::new()) };
        sets.entry(pattern.to_lowercase()).or_insert_with(new).tiles.push(Tile::new(image, [x.1, y.1]));
    }
    if sets.is_empty() { Err(refuse(example)) } else { Ok((sets.into_values().collect(), loose)) }
}

/// Fits a template to a name from `at` on. A `*` takes as little as it can, and a mark takes a whole number.
fn fit(template: &str, name: &str, at: usize) -> Option<Found> {
    let Some(next) = template.chars().next() else { return (at == name.len()).then(Found::default) };
    if next == '*' {
        let ends = (at..=name.len()).filter(|&end| name.is_char_boundary(end));
        return ends.into_iter().find_map(|end| fit(template.trim_start_matches('*'), name, end));
    }
    let Some(mark) = MARKS.iter().position(|mark| template.starts_with(mark)) else {
        return fit(&template[next.len_utf8()..], name, name[at..].starts_with(next).then_some(at + next.len_utf8())?);
    };
    let is_digit = |c: char| c.is_ascii_digit();
    let digits = name[at..].strip_prefix(['-', '+']).unwrap_or(&name[at..]);
    let span = at..name.len() - digits.trim_start_matches(is_digit).len();
    let is_cut = name[..at].ends_with(is_digit) && name[at..].starts_with(is_digit);
    let value = name[span.clone()].parse::<i32>().ok().filter(|_| !is_cut)?;
    let mut found = fit(&template[MARKS[mark].len()..], name, span.end)?;
    found[mark] = Some((span, value.into()));
    Some(found)
}
