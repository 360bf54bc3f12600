//! The sets of tiles in a folder, and which of them hold heights.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use seamkit_raster::{HeightFormat, ReadOptions};

use super::name::{Name, Style};
use super::{TileError, store};

const HEIGHT_WORDS: &[&str] = &["height", "heights", "heightmap", "heightfield", "elevation", "dem", "dtm", "dsm"];
/// A word that starts with one of these names another kind of map.
const OTHER_WORDS: &[&str] = &[
    "albedo",
    "alpha",
    "biome",
    "blend",
    "color",
    "colour",
    "control",
    "density",
    "diffuse",
    "flow",
    "hole",
    "index",
    "kit",
    "layer",
    "mask",
    "normal",
    "occlusion",
    "preview",
    "roughness",
    "scatter",
    "slope",
    "splat",
    "texture",
    "water",
    "weight",
];
/// Indices that are all this far apart, or further, count samples or metres and not tiles.
const LEAST_STRIDE: i64 = 16;

/// The files whose names differ in nothing but their index.
pub(super) struct Set {
    pub pattern: String,
    pub style: Style,
    /// What an index grows by from one tile to the next.
    pub stride: [i64; 2],
    /// Row by row.
    pub tiles: Vec<Tile>,
}

#[derive(Clone, Debug)]
pub(super) struct Tile {
    pub path: PathBuf,
    /// The path from the folder that is checked.
    pub name: String,
    pub index: [i64; 2],
}

impl Set {
    pub(super) fn find(&self, [x, y]: [i64; 2]) -> Option<usize> {
        self.tiles.binary_search_by_key(&[y, x], |tile| [tile.index[1], tile.index[0]]).ok()
    }

    /// Whether most tiles are in colour. One such among grey ones is a fault.
    pub(super) fn is_in_colour(&self) -> bool {
        let coloured = |tile: &&Tile| {
            let image = store::read(&tile.path, &ReadOptions::default());
            image.is_err_and(|error| error.is_colour())
        };
        2 * self.tiles.iter().filter(coloured).count() > self.tiles.len()
    }

    fn words(&self) -> BTreeSet<String> {
        let spaced = self.pattern.as_bytes().chunk_by(|a, b| !(a.is_ascii_lowercase() && b.is_ascii_uppercase()));
        let text = String::from_utf8_lossy(&spaced.collect::<Vec<_>>().join(&b' ')).to_lowercase();
        text.split(|c: char| !c.is_alphabetic()).map(String::from).collect()
    }

    fn settle(mut self) -> Result<Set, TileError> {
        self.tiles.sort_by_key(|tile| [tile.index[1], tile.index[0]]);
        if let Some([a, b]) = self.tiles.array_windows().find(|[a, b]| a.index == b.index) {
            return Err(TileError::Twice { files: [a.path.clone(), b.path.clone()], index: a.index });
        }
        self.stride = [0, 1].map(|axis| {
            let offsets = self.tiles.iter().map(|tile| (tile.index[axis] - self.tiles[0].index[axis]).abs());
            Some(offsets.fold(0, gcd)).filter(|&gcd| gcd >= LEAST_STRIDE && self.style != Style::Degrees).unwrap_or(1)
        });
        Ok(self)
    }
}

/// The sets to check, and the patterns of the others.
pub(super) fn choose(folder: &Path, wanted: Option<&str>) -> Result<(Vec<Set>, Vec<String>), TileError> {
    let mut sets = BTreeMap::new();
    let inner = gather(folder, "", &mut sets)?;
    if sets.is_empty() || wanted.is_some() {
        for (path, name) in inner {
            gather(&path, &format!("{name}/"), &mut sets)?;
        }
    }
    let sets: Vec<Set> = sets.into_values().collect();
    if sets.is_empty() {
        return Err(TileError::NoTiles { folder: folder.into() });
    }
    let chosen = match wanted {
        Some(text) => {
            let fits = |name: &str| matches(&format!("*{text}*"), name);
            sets.iter().map(|set| fits(&set.pattern) || set.tiles.iter().any(|tile| fits(&tile.name))).collect()
        }
        None => likely_heights(&sets),
    };
    let (chosen, others): (Vec<_>, Vec<_>) = sets.into_iter().zip(chosen).partition(|(_, chosen)| *chosen);
    let chosen = chosen.into_iter().map(|(set, _)| set.settle()).collect::<Result<_, _>>()?;
    Ok((chosen, others.into_iter().map(|(set, _)| set.pattern).collect()))
}

/// Adds a folder's tiles to their sets, and gives the folders in it.
fn gather(folder: &Path, prefix: &str, sets: &mut BTreeMap<String, Set>) -> Result<Vec<(PathBuf, String)>, TileError> {
    let failed = |cause| TileError::Folder { folder: folder.into(), cause };
    let paths = fs::read_dir(folder).map_err(failed)?.map(|entry| entry.map(|entry| entry.path()));
    let mut paths = paths.collect::<Result<Vec<_>, _>>().map_err(failed)?;
    paths.sort();
    let mut inner = Vec::new();
    for path in paths {
        let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if file.starts_with('.') {
            continue;
        }
        if path.is_dir() {
            inner.push((path, file));
        } else if let Some(Name { pattern, index, style }) = HeightFormat::of_name(&file).and(Name::parse(&file)) {
            let pattern = format!("{prefix}{pattern}");
            let set =
                sets.entry(pattern.to_lowercase()).or_insert(Set { pattern, style, stride: [1; 2], tiles: vec![] });
            set.tiles.push(Tile { path, name: format!("{prefix}{file}"), index });
        }
    }
    Ok(inner)
}

/// Those that are called heights, or else those that are not called anything else. A lone file is no set beside them.
fn likely_heights(sets: &[Set]) -> Vec<bool> {
    let words: Vec<_> = sets.iter().map(Set::words).collect();
    // A word in every name is the project's.
    let telling = |word: &&String| !words.iter().all(|words| words.contains(*word));
    let rank = |(set, words): (&Set, &BTreeSet<String>)| {
        let other = words.iter().filter(telling).any(|word| OTHER_WORDS.iter().any(|other| word.starts_with(other)));
        let heights = words.iter().filter(telling).any(|word| HEIGHT_WORDS.contains(&word.as_str()));
        // Only another map's word tells `water_height` from `height`.
        (heights || !other).then_some((!other, heights, set.tiles.len() > 1))
    };
    let ranks: Vec<_> = sets.iter().zip(&words).map(rank).collect();
    let best = ranks.iter().max();
    ranks.iter().map(|rank| rank.is_some() && Some(rank) == best).collect()
}

/// Whether a name fits a pattern in which `*` is any text, in any letter case.
pub(super) fn matches(pattern: &str, name: &str) -> bool {
    let (pattern, name) = (pattern.to_lowercase(), name.to_lowercase());
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == name };
    let (middle, last) = tail.rsplit_once('*').unwrap_or(("", tail));
    let inside = name.strip_prefix(head).and_then(|rest| rest.strip_suffix(last));
    inside.and_then(|rest| middle.split('*').try_fold(rest, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
