//! The images that were compared with nothing.

use seamkit_raster::{ReadError, ReadOptions};
use seamkit_report::Check;

use crate::name::Name;
use crate::report::{SetReport, TileFinding};
use crate::set::Set;
use crate::walk::Image;
use crate::{ImageError, TileError, TileOptions, cause, store};

/// What was left out of a set, while others had seams.
pub(crate) fn of_set(set: &Set, seen: &SetReport, options: &TileOptions) -> Vec<TileFinding> {
    let lone = |name: &str, why| finding(&cause::LONE_TILE, &set.pattern, name, why);
    if let [top] = &set.tiles[..] {
        return vec![lone(&top.name, "is all of its level, so it has no seam")];
    }
    if seen.seams == 0 {
        let why = "has no two neighbours with heights on their seam, so nothing of it was compared";
        return vec![TileFinding { tiles: Vec::new(), ..finding(&cause::UNCOMPARED, &set.pattern, &set.pattern, why) }];
    }
    let has_neighbour = |[x, y]: [i64; 2]| {
        let [dx, dy] = set.stride;
        [[x - dx, y], [x + dx, y], [x, y - dy], [x, y + dy]].into_iter().any(|place| set.find(place).is_some())
    };
    // Unless gaps are meant, the missing neighbours are findings already.
    let tiles = set.tiles.iter().filter(|tile| options.sparse && !has_neighbour(tile.index));
    tiles.map(|tile| lone(&tile.name, "has no neighbour, so it has no seam")).collect()
}

/// The finding for an image that has no place in a grid, unless its name, its colour or its size shows that it is no tile.
pub(crate) fn stray(image: &Image, sets: &[SetReport], options: &TileOptions) -> Option<TileFinding> {
    if Name::parse(&image.name).numbers.is_empty() {
        return None;
    }
    let max_samples = sets.iter().map(|set| u64::from(set.size[0]) * u64::from(set.size[1])).max().unwrap_or(0);
    let alike = match store::read(&image.path, &ReadOptions { size: options.size, max_samples, ..Default::default() }) {
        Ok(read) => sets.iter().find(|set| set.size[0] == read.width || set.size[1] == read.height)?,
        Err(TileError::Image { cause: ImageError(ReadError::TooLarge { .. } | ReadError::UnknownFormat), .. }) => {
            return None;
        }
        Err(error) if error.is_colour() => return None,
        Err(_) => sets.first()?,
    };
    let why = "may be a tile, and its name gives it no place among the others, so it was compared with nothing";
    Some(finding(&cause::UNCOMPARED, &alike.pattern, &image.name, why))
}

fn finding(check: &'static Check, set: &str, file: &str, why: &str) -> TileFinding {
    let (message, tiles) = (format!("{file} {why}"), vec![file.into()]);
    TileFinding { check, message, set: set.into(), tiles, seams: Vec::new(), values: None }
}
