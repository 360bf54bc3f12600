//! Files whose paths differ only in their numbers, and the sets that they make.

use std::collections::BTreeMap;

use crate::TileError;
use crate::index::{self, Choice, Index};
use crate::name::{Name, Number};
use crate::set::{Set, Tile};
use crate::walk::Image;

/// The most decimal places of a position that count.
const MOST_DECIMALS: i32 = 6;

/// The `n`th numbers of all its names are its `n`th field.
pub(crate) struct Family {
    images: Vec<Image>,
    /// For each field, its number in each image's name.
    pub fields: Vec<Vec<Number>>,
    pub skeleton: String,
}

/// Sorts images into sets by their names, and gives those that have no place in any.
pub(crate) fn sort(images: Vec<Image>) -> (Vec<Set>, Vec<Image>) {
    let mut families = BTreeMap::new();
    for image in images {
        let Name { skeleton, numbers } = Name::parse(&image.name);
        let new = || Family { images: Vec::new(), fields: vec![Vec::new(); numbers.len()], skeleton: skeleton.clone() };
        let family = families.entry(skeleton.clone()).or_insert_with(new);
        family.images.push(image);
        family.fields.iter_mut().zip(numbers).for_each(|(field, number)| field.push(number));
    }
    let (mut sets, mut loose) = (Vec::new(), Vec::new());
    for mut family in families.into_values() {
        family.fields.iter_mut().for_each(|field| settle_signs(field));
        match index::choose(&family) {
            Choice::Found(index) => sets.extend(family.sets(&index)),
            Choice::Doubt(pairs) => sets.push(family.in_doubt(&pairs)),
            Choice::None => loose.extend(family.images),
        }
    }
    (sets, loose)
}

impl Family {
    pub(crate) fn len(&self) -> usize {
        self.images.len()
    }

    pub(crate) fn values(&self, field: usize) -> impl Iterator<Item = f64> {
        self.fields[field].iter().map(|number| number.value)
    }

    pub(crate) fn varies(&self, field: usize) -> bool {
        self.values(field).any(|value| value != self.fields[field][0].value)
    }

    /// The text of a name between a field and the next, less any dashes before that.
    pub(crate) fn gap_after(&self, field: usize) -> &str {
        self.skeleton.split('\0').nth(field + 1).unwrap_or_default()
    }

    /// Each image's two numbers, and the decimal places by which they were moved to make them whole.
    pub(crate) fn places(&self, axes: [usize; 2]) -> (Vec<[i64; 2]>, u32) {
        let scaled = |value: f64, decimals: i32| value * f64::from(10_u32.pow(decimals as u32));
        let is_whole = |value: f64| (value - value.round()).abs() < 1e-4;
        let values = || axes.iter().flat_map(|&axis| self.values(axis));
        let decimals = (0..MOST_DECIMALS).find(|&n| values().all(|value| is_whole(scaled(value, n))));
        let decimals = decimals.unwrap_or(MOST_DECIMALS);
        let place = |image: usize| axes.map(|axis| scaled(self.fields[axis][image].value, decimals).round() as i64);
        ((0..self.len()).map(place).collect(), decimals as u32)
    }

    /// The images that agree in every field but these two.
    pub(crate) fn groups(&self, axes: [usize; 2]) -> impl Iterator<Item = Vec<usize>> + use<> {
        let mut groups: BTreeMap<Vec<u64>, Vec<usize>> = BTreeMap::new();
        for image in 0..self.len() {
            let others = (0..self.fields.len()).filter(|field| !axes.contains(field));
            let key = others.map(|field| self.fields[field][image].value.to_bits()).collect();
            groups.entry(key).or_default().push(image);
        }
        groups.into_values()
    }

    fn sets(&self, &Index { axes, style, level }: &Index) -> Vec<Set> {
        let (places, decimals) = self.places(axes);
        let set = |group: Vec<usize>| {
            let pattern = self.pattern(group[0], |field| axes.contains(&field).then_some("*"));
            let tiles = group.iter().map(|&image| Tile::new(self.images[image].clone(), places[image])).collect();
            let level = level.map(|field| self.fields[field][group[0]].value as i64);
            Set { level, decimals, ..Set::new(pattern, style, tiles) }
        };
        self.groups(axes).map(set).collect()
    }

    /// One set that cannot be checked, with each way in which its names could be read.
    fn in_doubt(&self, pairs: &[[usize; 2]]) -> Set {
        let any = |field| self.varies(field).then_some("*");
        let reading = |axes: &[usize; 2]| {
            self.pattern(0, |field| axes.iter().position(|&it| it == field).map(|n| ["{x}", "{y}"][n]).or(any(field)))
        };
        let (pattern, readings) = (self.pattern(0, any), pairs.iter().map(reading).collect());
        let doubt = Some(TileError::Ambiguous { files: pattern.clone(), readings });
        let tiles = self.images.iter().map(|image| Tile::new(image.clone(), [0; 2])).collect();
        Set { doubt, ..Set::new(pattern, index::Style::Bare, tiles) }
    }

    /// An image's name, with marks in the place of some fields.
    fn pattern(&self, image: usize, mark: impl Fn(usize) -> Option<&'static str>) -> String {
        let (name, mut pattern, mut end) = (&self.images[image].name, String::new(), 0);
        for (span, mark) in (0..self.fields.len()).filter_map(|n| Some((&self.fields[n][image].span, mark(n)?))) {
            pattern.extend([name.get(end..span.start).unwrap_or_default(), mark]);
            end = span.end;
        }
        pattern + &name[end..]
    }
}

/// A dash that only some names have is a minus. One that all have is a minus if it looks like one, and none is zero.
fn settle_signs(field: &mut [Number]) {
    let fewest = field.iter().map(|number| number.dashes).min().unwrap_or(0);
    let is_minus =
        |number: &Number| number.dashes == fewest && number.value != 0.0 && (fewest > 1 || number.minus_fits);
    let all = fewest > 0 && field.iter().all(is_minus);
    for number in field.iter_mut().filter(|number| all || number.dashes > fewest) {
        (number.value, number.span.start) = (0.0 - number.value, number.span.start - 1);
    }
}
