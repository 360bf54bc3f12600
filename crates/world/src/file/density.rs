//! The `[[density_map]]` tables.

use std::collections::BTreeSet;

use seamkit_contract::deferred::in_the_decoders;
use seamkit_contract::message::excerpt;
use seamkit_contract::{DensityMap, Elevation, Point};
use toml::Spanned;

use super::elevation::sides;
use super::grammar::Form;
use super::grammar::read::table;
use super::images::{ImageKeys, ImageTable, Images};
use super::names::suggest;
use super::problem::Problem;
use super::values::{CORNER, Lengths};
use crate::world::World;

const FACTORS: Form = Form::Worded(
    &Form::Pair(&Form::Number(0.0..=16.0)),
    "the factors on black and on white, each from {least} to {most}",
);

table! {
    /// A `[[density_map]]` as it was written.
    pub(crate) struct DensityTable("this density map") {
        /// An image, by its path from the world file's folder
        file: Spanned<String> = Form::Text;
        /// The one kit whose scatter it scales
        kit: Option<Spanned<String>> = Form::Kit;
        /// The one scatter layer that it scales
        layer: Option<Spanned<String>> = Form::Text;
        /// The factors on black and on white
        range: [f32; 2] = FACTORS, default "[0, 1]";
        /// The metres that it covers: along x, or [x, z]
        size: Option<Lengths> = Lengths::OF_IMAGE;
        /// Its north-west corner, as [x, z] in metres
        origin: Option<Point> = CORNER;
        ..image: ImageTable
    }
}

impl DensityTable {
    pub(crate) fn map(&self, world: &World, images: &mut Images) -> Result<DensityMap, Problem> {
        in_the_decoders(|| self.import(world, images))
    }

    fn import(&self, world: &World, images: &mut Images) -> Result<DensityMap, Problem> {
        let kits = world.blocks().map(|(block, _)| block.recipe().name());
        let kit = find(self.kit.as_ref(), "this world has no kit", "kits", kits)?;
        let blocks = world.blocks().filter(|(block, _)| kit.is_none_or(|kit| block.recipe().name() == kit));
        let layers = blocks.flat_map(|(block, _)| block.layers()).map(|layer| layer.name.as_str());
        let owner = kit.map_or("this world".into(), |kit| format!("`{kit}`"));
        let layer = find(self.layer.as_ref(), &format!("{owner} has no scatter layer"), "layers", layers)?;

        let keys = ImageKeys { table: "density_map", file: &self.file, how: &self.image };
        let greys = images.greys(&keys)?;
        let pixels = [greys.width(), greys.pixels().len() / greys.width()].map(|count| count as f64);
        let is_imported = images.imports.iter().any(|import| import.table == "elevation");
        let (corner, size) = self.rectangle(world, is_imported, pixels);
        let map =
            DensityMap::of_greys(corner, size, &greys, self.range).map_err(|_| keys.refuse("it covers no ground"))?;
        let map = kit.into_iter().fold(map, DensityMap::for_kit);
        Ok(layer.into_iter().fold(map, DensityMap::for_layer))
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
        (self.origin.unwrap_or(Point::new(x, z)), size)
    }
}

/// The one of `names` that was written, in any letter case.
pub(super) fn find<'a>(
    written: Option<&Spanned<String>>,
    lack: &str,
    plural: &str,
    known: impl Iterator<Item = &'a str>,
) -> Result<Option<&'a str>, Problem> {
    let Some(written) = written else { return Ok(None) };
    let (name, mut names) = (written.get_ref().trim(), BTreeSet::new());
    names.extend(known);
    names.iter().find(|known| known.eq_ignore_ascii_case(name)).map(|known| Some(*known)).ok_or_else(|| {
        let help = suggest(name, plural, names.iter().copied());
        Problem::at(written.span(), format!("{lack} `{}`", excerpt(name))).help(help)
    })
}
