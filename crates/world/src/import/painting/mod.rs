//! A map that is painted in an image, with a colour for each kit.

mod cells;
mod colours;

use seamkit_contract::{Colour, rgb};
use seamkit_raster::{Colours, Depth, HeightFormat, ReadOptions};

use self::colours::{Painting, Stray};
use crate::file::images::{ImageKeys, Images, PaintedCells};
use crate::file::problem::Problem;

/// The most pixels of a painting: 8,192 a side.
const MOST_PIXELS: u64 = 1 << 26;

impl Images<'_> {
    /// The place in `legend` of each cell's colour. `cells` says how many an image of some size has, across and down.
    pub(crate) fn painting(
        &mut self,
        keys: &ImageKeys,
        legend: &[Colour],
        cells: &dyn Fn([u32; 2]) -> Result<[u32; 2], Problem>,
    ) -> Result<PaintedCells, Problem> {
        let options = ReadOptions { colours: Colours::Painted, max_samples: MOST_PIXELS, ..ReadOptions::default() };
        let image = self.read(keys, options)?;
        let has_colours = !matches!(image.format, HeightFormat::Raw | HeightFormat::Hgt | HeightFormat::Asc);
        if !has_colours || image.format == HeightFormat::Exr || !matches!(image.depth, Depth::U8 | Depth::U16) {
            return Err(keys.refuse("it holds heights, not colours").help("save the painting as a PNG"));
        }
        let (pixels, size) = ([image.width as usize, image.height as usize], cells([image.width, image.height])?);
        let painting = Painting {
            width: pixels[0],
            pixels: Vec::from_iter(image.samples.iter().map(|&it| (!it.is_nan()).then(|| rgb(it as u32).channels()))),
            is_lossy: matches!(image.format, HeightFormat::Jpeg | HeightFormat::WebP),
        };
        let entries = painting.entries(legend, pixels[0] / size[0] as usize);
        let entries = entries.map_err(|stray| explain(stray, keys, legend))?;
        let (width, entries) = (size[0] as usize, cells::resampled(&entries, pixels, size.map(|it| it as usize)));
        Ok(PaintedCells { pixels: [image.width, image.height], width, entries })
    }
}

fn explain(Stray { colour, at: [x, y] }: Stray, keys: &ImageKeys, legend: &[Colour]) -> Problem {
    let nearest = legend.iter().min_by_key(|known| colours::gap(known.channels(), colour.channels()));
    let repaint = nearest.map_or(String::new(), |nearest| format!("; or paint it in a colour such as {nearest}"));
    keys.refuse(format!("it has a patch of {colour} at pixel [{x}, {y}], and that colour is not in the legend"))
        .help(format!("in the map's `legend`, add `\"{colour}\" = \"KIT\"`, or `= \"none\"` for no block{repaint}"))
}
