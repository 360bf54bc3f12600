//! A `[map]` that is painted in an image.

use seamkit_contract::message::excerpt;
use seamkit_contract::{CHUNK_SIZE, Colour, Registry};
use toml::Spanned;
use toml::de::DeValue;

use super::grammar::read::Read;
use super::images::{ImageKeys, ImageTable, Images, PaintedCells};
use super::map::{self, MapTable};
use super::problem::{Problem, span};
use super::syntax::Tree;
use crate::layout::{Legend, MOST_CHUNKS, Map, MapError};

/// The most colours of a legend.
const MOST_COLOURS: usize = 256;
const EXAMPLE: &str = "write `\"#228b22\" = \"forest\"`, with the colour in quotes: a bare `#` starts a comment";

impl MapTable {
    /// The map of its `file`. Without `images` that is not read, and the map has one cell of each colour.
    pub(super) fn painted(
        &self,
        file: &Spanned<String>,
        registry: &Registry,
        images: Option<&mut Images>,
    ) -> Result<Map, Problem> {
        // Each entry gets a letter, and transparent pixels the first.
        let letter = |entry: Option<u16>| char::from_u32(entry.map_or(0, |it| u32::from(it) + 1)).unwrap_or_default();
        let (colours, mut legend) = (self.colours(file)?, Legend::from([(letter(None), None)]));
        for (entry, (_, value)) in (0..).zip(&self.legend.0) {
            legend.insert(letter(Some(entry)), map::resolve(value, registry)?);
        }
        let keys = ImageKeys { table: "map", file, how: &ImageTable::default() };
        let (rows, cell) = match images {
            None => (vec![legend.keys().skip(1).copied().collect()], 1),
            Some(images) => {
                let cells = |pixels| self.cells(pixels, file).map(|(cells, _)| cells);
                let PaintedCells { pixels, width, entries } = images.painting(&keys, &colours, &cells)?;
                let rows = entries.chunks(width).map(|row| row.iter().copied().map(letter).collect());
                (rows.collect(), self.cells(pixels, file)?.1)
            }
        };
        Map::of_rows(rows, legend, *self.at.get_ref(), cell).map_err(|error| match error {
            MapError::Empty => {
                keys.refuse("no cell has the colour of a kit").help("paint one, or name one in the legend")
            }
            _ => Problem::at(self.at.span(), error).help("move it inwards with `at`"),
        })
    }

    fn colours(&self, file: &Spanned<String>) -> Result<Vec<Colour>, Problem> {
        let (mut colours, keys) = (Vec::new(), Vec::from_iter(self.legend.0.iter().map(|(key, _)| key)));
        if !(1..=MOST_COLOURS).contains(&keys.len()) {
            let message = format!("the legend has {} colours, and must have 1 to {MOST_COLOURS}", keys.len());
            return Err(Problem::at(file.span(), message).help(EXAMPLE));
        }
        for key in &keys {
            let colour = Colour::read(&Tree::new(0..0, DeValue::String(key.get_ref().into()))).ok_or_else(|| {
                let message = format!("`{}` is in the legend of an image, and is no colour", excerpt(key.get_ref()));
                Problem::at(key.span(), message).help(format!("{EXAMPLE}; other keys go above `[map.legend]`"))
            })?;
            if let Some(first) = colours.iter().position(|&other| other == colour) {
                let problem = Problem::at(key.span(), format!("{colour} is in the legend twice"));
                return Err(problem.mark(keys[first].span(), "first here").help("remove one"));
            }
            colours.push(colour);
        }
        Ok(colours)
    }

    /// The cells across and down that an image of so many pixels has, and the chunks along a cell.
    fn cells(&self, pixels: [u32; 2], file: &Spanned<String>) -> Result<([u32; 2], u32), Problem> {
        let chunks = match &self.size {
            None => pixels.map(|side| side.saturating_mul(*self.cell.get_ref())),
            Some(size) => {
                let metres = size.get_ref().or_in_proportion(pixels.map(f64::from));
                metres.map(|metres| ((metres / f64::from(CHUNK_SIZE)).round() as u32).max(1))
            }
        };
        let count = u64::from(chunks[0]) * u64::from(chunks[1]);
        if count > MOST_CHUNKS {
            return Err(Problem::at(span(&self.size).unwrap_or(file.span()), MapError::TooLarge(count))
                .help("give the painting its width in the world, in metres, as with `size = 4000`"));
        }
        let cell = chunks[0] / pixels[0];
        Ok(if chunks == pixels.map(|side| side.saturating_mul(cell)) { (pixels, cell) } else { (chunks, 1) })
    }
}
