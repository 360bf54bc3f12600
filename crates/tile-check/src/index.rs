//! Which two numbers of a family's names place its tiles.
//!
//! A wrong choice among numbers that vary joins tiles that do not belong together, and the check fails. To take one
//! that never varies in their place would leave seams out, so that is done only where the others are plainly no place.

use std::collections::{BTreeMap, BTreeSet};

use crate::family::Family;
use crate::name::{Label, Number};
use crate::step;

/// The labels of a column and of a row.
const LABELLED: [[Label; 2]; 5] = [
    [Label::U, Label::V],
    [Label::Column, Label::Row],
    [Label::X, Label::Z],
    [Label::East, Label::North],
    [Label::X, Label::Y],
];
/// Among more numbers than this that vary, none is guessed at.
const MOST_COMPARED: usize = 8;
/// No pyramid of tiles is deeper.
const DEEPEST_ZOOM: f64 = 30.0;
/// Numbers that stay under this could as well count the parts of one grid as zoom levels.
const SURE_ZOOM: i64 = 4;

/// How much a name says of what its numbers mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// `_x0_y1`: the column, then the row.
    Labelled,
    /// `_0_1`: either way round.
    Bare,
    /// `N46E007`: the longitude, then the latitude.
    Degrees,
}

/// The fields that place a tile.
pub(crate) struct Index {
    pub axes: [usize; 2],
    pub style: Style,
    /// That of its zoom level, or level of detail.
    pub level: Option<usize>,
}

pub(crate) enum Choice {
    Found(Index),
    /// Any of these pairs could be the index.
    Doubt(Vec<[usize; 2]>),
    None,
}

pub(crate) fn choose(family: &Family) -> Choice {
    let fits = |&field: &usize| family.values(field).all(|value| value.abs() <= f64::from(i32::MAX));
    let fields = Vec::from_iter((0..family.fields.len()).filter(fits));
    let found = |axes, style| Choice::Found(Index { axes, style, level: level(family, &fields, axes) });
    if let Some(axes) = labelled(family, &fields) {
        let degrees = axes.iter().all(|&axis| family.fields[axis][0].degrees);
        return found(axes, if degrees { Style::Degrees } else { Style::Labelled });
    }
    if let Some(index) = in_folders(family, &fields) {
        return Choice::Found(index);
    }
    match &bare(family, &fields)[..] {
        [] => Choice::None,
        &[axes] => found(axes, Style::Bare),
        pairs => Choice::Doubt(pairs.to_vec()),
    }
}

/// The pair whose labels are surest, then that which varies most, then the last.
fn labelled(family: &Family, fields: &[usize]) -> Option<[usize; 2]> {
    let with = |label: Label| fields.iter().copied().filter(move |&field| family.fields[field][0].label == Some(label));
    let pairs = LABELLED.iter().flat_map(|&[column, row]| {
        // Before the column, a z is a zoom level and a v is a version.
        let in_order = move |&[x, y]: &[usize; 2]| x < y || !matches!(row, Label::Z | Label::V);
        with(column).flat_map(move |x| with(row).map(move |y| [x, y])).filter(in_order)
    });
    let count = |axes: &[usize; 2], test: &dyn Fn(usize) -> bool| axes.iter().filter(|&&axis| test(axis)).count();
    let varying = |axes: &[usize; 2]| count(axes, &|axis| family.varies(axis));
    let sure = |axes: &[usize; 2]| count(axes, &|axis| !family.fields[axis][0].vague);
    let others_vary =
        fields.iter().filter(|&&field| is_plain(&family.fields[field][0]) && family.varies(field)).count() > 0;
    pairs.filter(|axes| varying(axes) > 0 || !others_vary).max_by_key(|axes| (sure(axes), varying(axes)))
}

/// `zoom/x/y.png`, where the last may have a suffix such as `@2x`.
fn in_folders(family: &Family, fields: &[usize]) -> Option<Index> {
    let y = *fields
        .iter()
        .rfind(|&&field| field >= 2 && [1, 2].iter().all(|back| family.gap_after(field - back) == "/"))?;
    let alone = !family.gap_after(y).contains('/') && (y + 1..family.fields.len()).all(|field| !family.varies(field));
    let is_zoom = family.values(y - 2).all(|zoom| (0.0..=DEEPEST_ZOOM).contains(&zoom));
    let index = Index { axes: [y - 1, y], style: Style::Bare, level: Some(y - 2) };
    (alone && is_zoom && family.varies(y) && fields.contains(&(y - 1))).then_some(index)
}

/// Each pair that could be an index without labels.
fn bare(family: &Family, fields: &[usize]) -> Vec<[usize; 2]> {
    let all = |field: usize, test: fn(f64) -> bool| family.values(field).all(test);
    // Tiles of 513 and of 1025 samples are common, and a grid with just those lines is not.
    let is_ruled_out = |field| all(field, is_date) || (family.varies(field) && all(field, |it| is_size(it - 1.0)));
    let open = fields.iter().copied().filter(|&field| may_be_place(&family.fields[field][0]) && !is_ruled_out(field));
    let (plain, measures): (Vec<_>, Vec<_>) = open.partition(|&field| is_plain(&family.fields[field][0]));
    let varying = |fields: &[usize]| Vec::from_iter(fields.iter().copied().filter(|&field| family.varies(field)));
    // Numbers with units are places only if there are no others, as in `350km_5648km`.
    let mut pool = plain;
    if (pool.len() < 2 || varying(&pool).is_empty()) && !varying(&measures).is_empty() {
        pool.extend(measures);
        pool.sort_unstable();
    }
    match varying(&pool)[..] {
        [x, y] => vec![[x, y]],
        ref few @ ([] | [_]) => {
            let is_separator = |gap: &str| gap.chars().all(|c| "_-.,/ x".contains(c));
            let pairs = pool.array_windows().filter(|&&[x, y]| x + 1 == y && is_separator(family.gap_after(x)));
            let is_likely = |&field: &usize| !all(field, |it| is_size(it) || is_size(it - 1.0) || is_year(it));
            let likely = |pair: &&[usize; 2]| pair.iter().filter(|field| is_likely(field)).count();
            Vec::from_iter(
                pairs.filter(|pair| few.iter().all(|field| pair.contains(field))).max_by_key(likely).copied(),
            )
        }
        ref many => among(family, many),
    }
}

/// The pairs of three or more fields that vary, narrowed down by each sign that leaves any.
fn among(family: &Family, fields: &[usize]) -> Vec<[usize; 2]> {
    let mut pairs =
        Vec::from_iter(fields.iter().flat_map(|&x| fields.iter().filter(move |&&y| x < y).map(move |&y| [x, y])));
    pairs.sort_by_key(|[x, y]| y - x);
    if fields.len() > MOST_COMPARED {
        return pairs;
    }
    let fills = |axes: &[usize; 2]| step::fills_rectangle(&family.places(*axes).0);
    // One that gives every file a place of its own leaves no seam out, whatever the other numbers are.
    if let Some(&axes) = pairs.iter().find(|axes| fills(axes)) {
        return vec![axes];
    }
    let none_is = |axes: &[usize; 2], test: fn(f64) -> bool| !axes.iter().any(|&axis| family.values(axis).all(test));
    type Sign<'a> = &'a dyn Fn(&[usize; 2]) -> bool;
    let signs: [Sign; 4] = [
        &|axes| none_is(axes, is_size) && none_is(axes, is_year),
        &|&axes| fields.iter().any(|&field| is_zoom(family, field, axes)),
        &|&axes| {
            let places = family.places(axes).0;
            let fills = |group: &Vec<usize>| step::fills_rectangle(&Vec::from_iter(group.iter().map(|&it| places[it])));
            let groups = Vec::from_iter(family.groups(axes));
            groups.len() < family.len() && groups.iter().all(fills)
        },
        &|[x, y]| x + 1 == *y,
    ];
    for sign in signs {
        let kept = Vec::from_iter(pairs.iter().copied().filter(sign));
        if !kept.is_empty() {
            pairs = kept;
        }
    }
    pairs
}

fn level(family: &Family, fields: &[usize], axes: [usize; 2]) -> Option<usize> {
    let is_called_so = |number: &Number| matches!(number.label, Some(Label::Level | Label::Z)) && !number.vague;
    let mut others = fields.iter().copied().filter(|field| !axes.contains(field) && family.varies(*field));
    others.find(|&field| is_called_so(&family.fields[field][0]) || is_zoom(family, field, axes))
}

/// Whether the tiles make a pyramid, with 2^n places a side at level n, and each under one of the level before.
fn is_zoom(family: &Family, field: usize, axes: [usize; 2]) -> bool {
    if axes.contains(&field) || !family.values(field).all(|zoom| (0.0..=DEEPEST_ZOOM).contains(&zoom)) {
        return false;
    }
    let mut levels: BTreeMap<i64, BTreeSet<[i64; 2]>> = BTreeMap::new();
    for (zoom, place) in family.values(field).zip(family.places(axes).0) {
        levels.entry(zoom as i64).or_default().insert(place);
    }
    let nested = levels.iter().zip(levels.iter().skip(1)).all(|((above, parents), (zoom, places))| {
        places.iter().all(|place| parents.contains(&place.map(|it| it >> (zoom - above))))
    });
    nested
        && levels.iter().all(|(zoom, places)| places.iter().flatten().all(|it| it >> zoom == 0))
        && levels.keys().any(|&zoom| zoom == 0 || zoom >= SURE_ZOOM)
}

fn may_be_place(number: &Number) -> bool {
    number.vague || !matches!(number.label, Some(Label::Z | Label::V | Label::Level | Label::Other))
}

fn is_plain(number: &Number) -> bool {
    may_be_place(number) && !number.measure
}

/// A power of two that a tile could have along its side.
fn is_size(value: f64) -> bool {
    value >= 16.0 && value.fract() == 0.0 && (value as u64).is_power_of_two()
}

fn is_year(value: f64) -> bool {
    (1980.0..2040.0).contains(&value)
}

/// Such as 20240131.
fn is_date(value: f64) -> bool {
    let digits = value as i64;
    is_year((digits / 10_000) as f64) && (1..=12).contains(&(digits / 100 % 100)) && (1..=31).contains(&(digits % 100))
}
