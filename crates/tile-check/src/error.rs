//! Why tiles could not be checked.

use std::io;
use std::path::PathBuf;

use seamkit_raster::ReadError;

/// Why tiles could not be checked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TileError {
    /// The folder cannot be listed.
    #[error("cannot list {}: {cause}; name the folder that holds the tiles", folder.display())]
    #[non_exhaustive]
    Folder {
        /// The path that was given.
        folder: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// No file is named like a tile.
    #[error(
        "{} holds no tiles; a tile is a PNG, RAW, R16, EXR, TIFF or HGT file named like tile_x0_y1, tile_0_1, N46E007 \
         or 12/758/1608, as `seamkit build` writes them with --split; spell out other names with --names",
        folder.display()
    )]
    #[non_exhaustive]
    NoTiles {
        /// The folder.
        folder: PathBuf,
    },
    /// No set holds heights, or none is the one that was asked for.
    #[error("{} has no such height tiles; choose among its sets with --only: {}", folder.display(), sets.join(", "))]
    #[non_exhaustive]
    NoHeights {
        /// The folder.
        folder: PathBuf,
        /// The pattern of each set that it has.
        sets: Vec<String>,
    },
    /// More than two numbers of the names vary, and nothing tells which of them place a tile.
    #[error(
        "the names {files} do not tell which numbers are the column and the row; say which with {}",
        some(readings.iter().map(|it| format!("--names \"{it}\"")), " or ")
    )]
    #[non_exhaustive]
    Ambiguous {
        /// Their name, with `*` for each number that varies.
        files: String,
        /// The ways to read them, as values of [`TileOptions::names`](super::TileOptions::names).
        readings: Vec<String>,
    },
    /// Several sets are one line of tiles each, and may be the lines of one grid.
    #[error(
        "{} are each one line of tiles, and may be one grid; say where the column and the row are with --names, \
         as in \"tile_{{x}}_{{y}}_*.png\", or check one with --only",
        some(sets.iter(), ", ")
    )]
    #[non_exhaustive]
    Strips {
        /// The pattern of each.
        sets: Vec<String>,
    },
    /// The names that were spelt out cannot be used, or fit no file.
    #[error(
        "--names \"{names}\" must have one {{x}} and one {{y}}, and fit the whole name of a tile, such as {example}; \
         write * for any text"
    )]
    #[non_exhaustive]
    Names {
        /// What was given.
        names: String,
        /// The name of one of the images.
        example: String,
    },
    /// The numbers along one axis do not tell which tiles are neighbours.
    #[error(
        "the tiles {set} lie at {}, which leaves in doubt which are neighbours; give the step between two with --step, \
         or move away those that are off the grid",
        some(numbers.iter(), ", ")
    )]
    #[non_exhaustive]
    Step {
        /// The set's pattern.
        set: String,
        /// The numbers, rising.
        numbers: Vec<f64>,
    },
    /// Two files of a set have one index.
    #[error("{} and {} are both tile {index:?}; move one away", files[0].display(), files[1].display())]
    #[non_exhaustive]
    Twice {
        /// The files.
        files: [PathBuf; 2],
        /// The numbers in their names.
        index: [i64; 2],
    },
    /// A tile cannot be opened.
    #[error("cannot read {}: {cause}; mend the file or move it away", path.display())]
    #[non_exhaustive]
    File {
        /// The tile.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A tile is no height image.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Image {
        /// The tile.
        path: PathBuf,
        /// What is wrong with it.
        cause: ImageError,
    },
    /// The grid has more rows or columns than a picture has room for.
    #[error("a map has room for {limit} tiles a side, and {set} has {side}; check a part of it, or leave out --map")]
    #[non_exhaustive]
    MapTooLarge {
        /// The set's pattern.
        set: String,
        /// Tiles along its longer side.
        side: usize,
        /// The most that are drawn.
        limit: usize,
    },
}

/// Why a file is no height image. It displays as what is wrong, and the mend.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}{}", .0, mend(.0))]
pub struct ImageError(pub(crate) ReadError);

impl TileError {
    /// Whether a tile was refused for being in colour.
    pub(crate) fn is_colour(&self) -> bool {
        matches!(self, TileError::Image { cause: ImageError(ReadError::Colour { .. }), .. })
    }
}

/// The first few of a list.
fn some(items: impl ExactSizeIterator<Item = impl ToString>, separator: &str) -> String {
    const MOST_SHOWN: usize = 6;
    let more = (items.len() > MOST_SHOWN).then(|| "...".to_owned());
    Vec::from_iter(items.take(MOST_SHOWN).map(|item| item.to_string()).chain(more)).join(separator)
}

fn mend(cause: &ReadError) -> &'static str {
    match cause {
        ReadError::NotSquare { .. } => "; export it again, or give --pixels WIDTHxHEIGHT",
        ReadError::WrongLength { .. } => "; export it again, or correct --pixels",
        ReadError::Colour { .. } | ReadError::UnknownFormat => "; if it is another map, choose the heights with --only",
        _ => "",
    }
}
