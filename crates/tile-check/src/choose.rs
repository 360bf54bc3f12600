//! Which of a folder's images are height tiles.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use seamkit_raster::ReadOptions;

use crate::index::Style;
use crate::set::{self, Set};
use crate::subject::{Subject, words};
use crate::walk::{self, Image};
use crate::{TileError, TileOptions, family, store, template};

/// The tiles of a set that are read to tell whether it is in colour.
const COLOUR_SAMPLES: usize = 5;

pub(crate) struct Chosen {
    /// The sets to check.
    pub sets: Vec<Set>,
    /// Images that have no place in any set, and that nothing shows to be other than heights.
    pub loose: Vec<Image>,
    /// The patterns of the other sets, and the names of the other images.
    pub skipped: Vec<String>,
    /// The tiles of the other sets.
    pub other_tiles: Vec<PathBuf>,
}

pub(crate) fn choose(folder: &Path, options: &TileOptions) -> Result<Chosen, TileError> {
    let images = walk::images(folder)?;
    let (sets, loose) = match &options.names {
        Some(names) if !images.is_empty() => template::sort(images, names)?,
        _ => family::sort(images),
    };
    if sets.is_empty() {
        return Err(TileError::NoTiles { folder: folder.into() });
    }
    let wanted = Wanted::new(options.set.as_deref(), &sets);
    let (mut sets, mut others): (Vec<_>, Vec<_>) = sets.into_iter().partition(|set| wanted.has_set(set));
    if sets.len() > 1 {
        others.extend(sets.extract_if(.., |set| is_in_colour(set)));
    }
    if let Wanted::Heights(shared) = &wanted {
        others.extend(take_layers(&mut sets, shared));
    }
    let (mut loose, unwanted): (Vec<_>, Vec<_>) = loose.into_iter().partition(|image| wanted.has_name(&image.name));
    let mut skipped = Vec::from_iter(others.iter().map(|set| set.pattern.clone()));
    if sets.is_empty() {
        return Err(TileError::NoHeights { folder: folder.into(), sets: skipped });
    }
    if let Some(doubt) = sets.iter_mut().find_map(|set| set.doubt.take()) {
        return Err(doubt);
    }
    let mut sets = set::join(sets).into_iter().map(|set| set.settle(options.step)).collect::<Result<Vec<_>, _>>()?;
    loose.extend(take_singles(&mut sets));
    refuse_strips(&sets)?;
    skipped.extend(unwanted.into_iter().map(|image| image.name));
    let other_tiles = others.into_iter().filter(|set| set.tiles.len() > 1).flat_map(|set| set.tiles);
    Ok(Chosen { sets, loose, skipped, other_tiles: other_tiles.map(|tile| tile.path).collect() })
}

/// Takes out the sets that lie on the places of sets more plainly called heights, as `grass` does beside `height`.
fn take_layers(sets: &mut Vec<Set>, shared: &[String]) -> Vec<Set> {
    let subject = |set: &Set| Subject::of(&set.pattern, shared);
    let best = sets.iter().map(subject).max();
    let ground = sets.iter().filter(|set| Some(subject(set)) == best).flat_map(|set| &set.tiles);
    let places: HashSet<[i64; 2]> = ground.map(|tile| tile.index).collect();
    let lies_on_them = |set: &Set| set.doubt.is_some() || set.tiles.iter().all(|tile| places.contains(&tile.index));
    sets.extract_if(.., |set| Some(subject(set)) < best && lies_on_them(set)).collect()
}

/// Beside a grid, a lone file is no set, unless it is the top of that grid's pyramid.
fn take_singles(sets: &mut Vec<Set>) -> Vec<Image> {
    let grids = Vec::from_iter(sets.iter().filter(|set| set.tiles.len() > 1));
    let is_single = |set: &Set| !grids.is_empty() && set.tiles.len() == 1 && !grids.iter().any(|it| set.is_top_of(it));
    let mut singles = Vec::from_iter(sets.iter().map(is_single)).into_iter();
    let tiles = sets.extract_if(.., |_| singles.next() == Some(true)).flat_map(|set| set.tiles);
    tiles.map(|tile| Image { path: tile.path, name: tile.name }).collect()
}

/// Several strips without labels may be the rows of one grid, told apart by something that was not taken for a place.
fn refuse_strips(sets: &[Set]) -> Result<(), TileError> {
    let strips = sets.iter().filter(|set| set.style == Style::Bare && set.level.is_none() && set.is_strip());
    let sets = Vec::from_iter(strips.map(|set| set.pattern.clone()));
    if sets.len() > 1 { Err(TileError::Strips { sets }) } else { Ok(()) }
}

enum Wanted<'a> {
    /// The set with just this pattern.
    Exactly(&'a str),
    /// All that fits this pattern.
    Fitting(String),
    /// All that is not called another kind of map. These words are in the name of every set, and so are the project's.
    Heights(Vec<String>),
}

impl<'a> Wanted<'a> {
    fn new(text: Option<&'a str>, sets: &[Set]) -> Wanted<'a> {
        match text {
            Some(text) if sets.iter().any(|set| set.pattern == text) => Wanted::Exactly(text),
            Some(text) => Wanted::Fitting(format!("*{text}*")),
            None => {
                let everywhere = |word: &String| sets.iter().all(|set| words(&set.pattern).contains(word));
                Wanted::Heights(words(&sets[0].pattern).into_iter().filter(everywhere).collect())
            }
        }
    }

    fn has_set(&self, set: &Set) -> bool {
        self.has_name(&set.pattern)
            || (matches!(self, Wanted::Fitting(_)) && set.tiles.iter().any(|tile| self.has_name(&tile.name)))
    }

    fn has_name(&self, name: &str) -> bool {
        match self {
            Wanted::Exactly(pattern) => name == *pattern,
            Wanted::Fitting(pattern) => matches(pattern, name),
            Wanted::Heights(shared) => Subject::of(name, shared) != Subject::OtherMap,
        }
    }
}

/// Whether most tiles are in colour. One such among grey ones is a fault.
fn is_in_colour(set: &Set) -> bool {
    let sample = set.tiles.iter().step_by(set.tiles.len().div_ceil(COLOUR_SAMPLES));
    let (count, read) = (sample.len(), |path| store::read(path, &ReadOptions::default()));
    2 * sample.filter(|tile| read(&tile.path).is_err_and(|error| error.is_colour())).count() > count
}

/// Whether a name fits a pattern in which `*` is any text, in any letter case.
pub(crate) fn matches(pattern: &str, name: &str) -> bool {
    let (pattern, name) = (pattern.to_lowercase(), name.to_lowercase());
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == name };
    let (middle, last) = tail.rsplit_once('*').unwrap_or(("", tail));
    let inside = name.strip_prefix(head).and_then(|rest| rest.strip_suffix(last));
    inside.and_then(|rest| middle.split('*').try_fold(rest, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}
