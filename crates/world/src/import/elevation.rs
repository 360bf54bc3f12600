//! An `[elevation]` table that names a file.

use seamkit_contract::deferred::in_the_decoders;
use seamkit_contract::{ElevationGrid, limits};
use seamkit_raster::{Colours, HeightImage, HeightUnit, Metres, ReadOptions};
use toml::Spanned;

use super::repair::{Samples, Scale};
use crate::file::elevation::{ElevationTable, Encoding, USUAL_DETAIL, Unit, Voids, sides};
use crate::file::images::{ImageKeys, Images};
use crate::file::problem::{Problem, span};
use crate::warning::Warning;
use crate::world::World;

/// No height may lie further from zero than this many metres.
const MOST_HEIGHT: f64 = *limits::HEIGHT.end() as f64;
/// Floats that all lie in here are greys from 0 to 1 which a filter has pushed a little past their ends.
const OVERSHOT_GREYS: [f32; 2] = [-0.25, 1.25];

impl Images<'_> {
    /// The ground of the `file` that this table names.
    pub(crate) fn elevation(
        &mut self,
        table: &ElevationTable,
        file: &Spanned<String>,
        world: &World,
    ) -> Result<ElevationGrid, Problem> {
        in_the_decoders(|| table.import(file, world, self))
    }
}

impl ElevationTable {
    fn import(&self, file: &Spanned<String>, world: &World, images: &mut Images) -> Result<ElevationGrid, Problem> {
        let keys = ImageKeys { table: "elevation", file, how: &self.image };
        let (sea_level, options) = (world.base().settings().sea_level, self.options());
        let sea = Some(&self.voids).filter(|voids| *voids.get_ref() == Voids::Sea);
        if let Some(voids) = sea.filter(|_| sea_level.is_none()) {
            let problem = Problem::at(voids.span(), "the voids are to be sea, and this world has none");
            return Err(problem.help("give `sea_level` a height, or remove `voids`"));
        }
        let image = images.read(&keys, options)?;
        if sea.is_none() {
            images.note_voids(&keys, &image);
        }
        if let Some(turn) = image.turn.filter(|_| self.image.first_row.is_none()) {
            let why = format!("it has a rotation of {turn:.1} degrees against its map");
            let help =
                "turn it north up with `gdalwarp FILE dem.tif`, or take it as it lies with `first_row = \"north\"`";
            return Err(keys.refuse(why).help(help));
        }
        if image.width.min(image.height) < 2 {
            let why = format!("it is {} by {} samples, and elevation needs at least 2 by 2", image.width, image.height);
            return Err(keys.refuse(why));
        }
        let gaps = [image.width, image.height].map(|count| f64::from(count - 1));
        let spacing = self.spacing_of(&image, gaps, world, &keys)?;
        let [zero, unit] = self.heights_of(&image, &keys)?;
        let size = [0, 1].map(|axis| gaps[axis] * spacing[axis]);
        let origin = self.origin_of(size, world.extent());

        let spacing = spacing.map(|metres| metres as f32);
        let [first, corner] = [origin, world.extent().at.origin()].map(|point| point.metres());
        let beyond = |axis: usize| {
            let start = corner[axis] - first[axis];
            (-start).max(start + sides(world.extent())[axis] - size[axis]) - f64::from(spacing[axis])
        };
        if beyond(0).max(beyond(1)) > 0.0 {
            images.warnings.push(Warning::BeyondImage { file: file.get_ref().clone(), origin, size });
        }
        let width = image.width as usize;
        let mut heights = Samples { width, values: image.samples }.into_ground(
            Scale { zero, unit, spacing },
            sea_level,
            sea.is_some(),
        );
        // Smoothing and sharpening may pass a range that ends at the very limit.
        heights.iter_mut().for_each(|height| *height = height.clamp(-MOST_HEIGHT as f32, MOST_HEIGHT as f32));
        let grid = ElevationGrid::new(origin, spacing[0], width, heights).expect("an image is whole rows");
        Ok(grid.with_spacing(spacing).surveyed(self.detail.unwrap_or(USUAL_DETAIL)))
    }

    fn options(&self) -> ReadOptions {
        let colours = match self.encoding {
            Encoding::Grey => Colours::NearlyGrey,
            Encoding::TerrainRgb => Colours::TerrainRgb,
            Encoding::Terrarium => Colours::Terrarium,
        };
        let height_unit = self.height_unit.map(|unit| match unit {
            Unit::Metres => HeightUnit::Metres,
            Unit::Feet => HeightUnit::Feet,
            Unit::UsFeet => HeightUnit::SurveyFeet,
        });
        ReadOptions { colours, finds_voids: true, height_unit, ..ReadOptions::default() }
    }

    /// Metres between samples: as written, or as the file says, or the least that cover the world.
    fn spacing_of(
        &self,
        image: &HeightImage,
        gaps: [f64; 2],
        world: &World,
        keys: &ImageKeys,
    ) -> Result<[f64; 2], Problem> {
        let divided = |size: [f64; 2]| [0, 1].map(|axis| size[axis] / gaps[axis]);
        let spacing = match (&self.size, &self.spacing) {
            (Some(size), _) => {
                let shape = [0, 1].map(|axis| gaps[axis] * image.spacing.map_or(1.0, |spacing| spacing[axis]));
                divided(size.get_ref().or_in_proportion(shape))
            }
            (None, Some(spacing)) => [f64::from(*spacing.get_ref()); 2],
            (None, None) => {
                if let Some(why) = &image.spacing_doubt {
                    let help = "add the metres between its samples, as in `spacing = 30`, or its whole `size`";
                    return Err(keys.refuse(why).help(help));
                }
                let [x, z] = divided(sides(world.extent()));
                image.spacing.unwrap_or([x.max(z); 2])
            }
        };
        let (least, most) = limits::SPACING.into_inner();
        let Some(wrong) = spacing.into_iter().find(|metres| !limits::SPACING.contains(&(*metres as f32))) else {
            return Ok(spacing);
        };
        let message = format!("the samples would be {} m apart, and must be from {least} to {most}", wrong as f32);
        let place = span(&self.size).or(span(&self.spacing)).unwrap_or(keys.file.span());
        Err(Problem::at(place, message).help("give the whole image's `size` in metres, as in `size = [4000, 3000]`"))
    }

    /// The metres of a sample of 0, and the metres for each 1 more.
    fn heights_of(&self, image: &HeightImage, keys: &ImageKeys) -> Result<[f64; 2], Problem> {
        let [least, most] = image.range().unwrap_or_default();
        let shares = least >= 0.0 && most <= 1.0 && least < most;
        let full = image.full_scale.or(shares.then_some(1.0));
        let Some(range) = &self.range else { return self.own_heights(image, [least, most], full, keys) };
        let [low, high] = [range.get_ref().start(), range.get_ref().end()].map(|&metres| f64::from(metres));
        if low >= high {
            let message = format!("`range` is [{}, {}], and must rise", low as f32, high as f32);
            return Err(Problem::at(range.span(), message).help("give the lowest height first, as in `[0, 600]`"));
        }
        let [from, to] = full.map_or([least, most], |full| [0.0, full]).map(f64::from);
        let unit = if from < to { (high - low) / (to - from) } else { 1.0 };
        Ok([low - from * unit, unit])
    }

    /// The same where there is no `range`. `full` is the value of white, if the samples look like greys.
    fn own_heights(
        &self,
        image: &HeightImage,
        [least, most]: [f32; 2],
        full: Option<f32>,
        keys: &ImageKeys,
    ) -> Result<[f64; 2], Problem> {
        let [lowest, highest] = OVERSHOT_GREYS;
        let is_overshot = image.spacing.is_none() && lowest <= least && least < most && most <= highest;
        let [unit, zero] = match (&image.metres, full.or(is_overshot.then_some(1.0))) {
            (Metres::Stated(scale), _) => *scale,
            (_, Some(full)) => {
                let why = format!("its samples are greys from 0 to {full}, which do not say how high they are");
                let help = "add the metres of black and of white, as in `range = [0, 600]`; or, if the samples are \
                            heights, `height_unit = \"metres\"`";
                return Err(keys.refuse(why).help(help));
            }
            (Metres::InDoubt(why), None) => {
                let help = "add `height_unit = \"metres\"`, `\"feet\"` or `\"us-feet\"`; or the metres of its lowest \
                            and highest sample, as in `range = [0, 600]`";
                return Err(keys.refuse(why).help(help));
            }
            (Metres::Unstated, None) => [1.0, 0.0],
        };
        let heights = [least, most].map(|sample| zero + unit * f64::from(sample));
        let Some(height) = heights.into_iter().find(|height| height.abs() > MOST_HEIGHT) else {
            return Ok([zero, unit]);
        };
        let help = match self.encoding {
            Encoding::TerrainRgb => "try `encoding = \"terrarium\"`",
            Encoding::Terrarium => "try `encoding = \"terrain-rgb\"`",
            _ => {
                "if that marks a void, set it as the file's no-data value; else give `height_unit`, or scale it with `range`"
            }
        };
        let why = format!("it has a height of {} m, and heights must be within ±{MOST_HEIGHT}", height as f32);
        Err(keys.refuse(why).help(help))
    }
}
