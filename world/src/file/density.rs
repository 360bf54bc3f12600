//! The `[[density_map]]` tables.

use std::collections::BTreeSet;

use seamkit_contract::{DensityMap, Elevation, Point};
use serde::Deserialize;
use toml::Spanned;

use super::elevation::sides;
use super::image::{ByteOrderName, FirstRow, ImageKeys, Images};
use super::problem::Problem;
use super::values::{Interval, Lengths, Metres, Pixels};
use crate::names::suggest;
use crate::printable::excerpt;
use crate::world::World;

/// The greatest factor on a density.
const MOST_FACTOR: f32 = 16.0;

/// A `[[density_map]]` as it was written.
#[derive(Debug, Deserialize)]
pub(super) struct DensityTable {
    file: Spanned<String>,
    kit: Option<Spanned<String>>,
    layer: Option<Spanned<String>>,
    range: Option<Spanned<Interval>>,
    size: Option<Lengths>,
    origin: Option<Metres>,
    pixels: Option<Spanned<Pixels>>,
    byte_order: Option<Spanned<ByteOrderName>>,
    first_row: Option<FirstRow>,
}

impl DensityTable {
    pub(super) fn map(&self, world: &World, images: &mut Images) -> Result<DensityMap, Problem> {
        let kits = world.blocks().map(|(block, _)| block.recipe().name());
        let kit = find(&self.kit, "this world has no kit", "kits", kits.collect())?;
        let blocks = world.blocks().filter(|(block, _)| kit.is_none_or(|kit| block.recipe().name() == kit));
        let layers = blocks.flat_map(|(block, _)| block.layers()).map(|layer| layer.name.as_str());
        let owner = kit.map_or("this world".into(), |kit| format!("`{kit}`"));
        let layer = find(&self.layer, &format!("{owner} has no scatter layer"), "layers", layers.collect())?;
        let factors = self.factors()?;

        let DensityTable { file, pixels, byte_order, first_row, .. } = self;
        let keys = ImageKeys { table: "density_map", file, pixels, byte_order, first_row: *first_row };
        let greys = images.greys(&keys)?;
        let pixels = [greys.width(), greys.pixels().len() / greys.width()].map(|count| count as f64);
        let is_imported = images.imports.first().is_some_and(|import| import.table == "elevation");
        let (corner, size) = self.rectangle(world, is_imported, pixels);
        let map =
            DensityMap::of_greys(corner, size, &greys, factors).map_err(|_| keys.refuse("it covers no ground"))?;
        let map = kit.into_iter().fold(map, DensityMap::for_kit);
        Ok(layer.into_iter().fold(map, DensityMap::for_layer))
    }

    fn factors(&self) -> Result<[f32; 2], Problem> {
        let Some(range) = &self.range else { return Ok([0.0, 1.0]) };
        let factors = [*range.get_ref().0.start(), *range.get_ref().0.end()];
        match factors.iter().find(|factor| !(0.0..=MOST_FACTOR).contains(*factor)) {
            Some(factor) => {
                let message = format!("`range` has {factor}, and a factor on density must be from 0 to {MOST_FACTOR}");
                Err(Problem::at(range.span(), message).help("give the factors for black and white, as in `[0, 1]`"))
            }
            None => Ok(factors),
        }
    }

    /// Unless told otherwise, it lies over the image that the elevation came from, or else over the world.
    fn rectangle(&self, world: &World, is_imported: bool, pixels: [f64; 2]) -> (Point, [f64; 2]) {
        let (corner, whole) = match &world.base().settings().elevation {
            Elevation::Grid(grid) if is_imported => {
                let counts = [grid.rows().next().map_or(0, <[f32]>::len), grid.rows().len()];
                (grid.origin(), [0, 1].map(|axis| (counts[axis] - 1) as f64 * f64::from(grid.spacing()[axis])))
            }
            _ => (world.extent().at.origin(), sides(world.extent())),
        };
        let size = self.size.map_or(whole, |size| size.or_in_proportion(pixels));
        let [x, z] = [0, 1].map(|axis| corner.metres()[axis] + (whole[axis] - size[axis]) / 2.0);
        (self.origin.map_or(Point::new(x, z), |origin| origin.0), size)
    }
}

/// The one of `names` that was written, in any letter case.
fn find<'a>(
    written: &Option<Spanned<String>>,
    lack: &str,
    plural: &str,
    names: BTreeSet<&'a str>,
) -> Result<Option<&'a str>, Problem> {
    let Some(written) = written else { return Ok(None) };
    let name = written.get_ref().trim();
    names.iter().find(|known| known.eq_ignore_ascii_case(name)).map(|known| Some(*known)).ok_or_else(|| {
        let help = suggest(name, plural, names.iter().copied());
        Problem::at(written.span(), format!("{lack} `{}`", excerpt(name))).help(help)
    })
}
