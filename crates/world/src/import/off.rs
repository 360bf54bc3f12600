//! What takes the place of this folder without the `images` feature: each call is an error that names it.

use seamkit_contract::{Asset, Colour, ElevationGrid, Stamp};
use toml::Spanned;

use crate::file::elevation::ElevationTable;
use crate::file::images::{ImageKeys, Images, PaintedCells, refuse_file};
use crate::file::problem::Problem;
use crate::world::World;

const WHY: &str = "this program was built without seamkit's `images` feature";
const HELP: &str = "in its Cargo.toml, give seamkit `features = [\"images\"]`";

pub(crate) struct Importer;

impl Importer {
    pub(crate) fn new() -> Importer {
        Importer
    }
}

impl Images<'_> {
    pub(crate) fn greys(&mut self, keys: &ImageKeys) -> Result<Stamp, Problem> {
        Err(keys.refuse(WHY).help(HELP))
    }

    pub(crate) fn asset(&mut self, _: &'static str, file: &Spanned<String>) -> Result<Asset, Problem> {
        Err(refuse_file(file, WHY).help(HELP))
    }

    pub(crate) fn painting(
        &mut self,
        keys: &ImageKeys,
        _: &[Colour],
        _: &dyn Fn([u32; 2]) -> Result<[u32; 2], Problem>,
    ) -> Result<PaintedCells, Problem> {
        Err(keys.refuse(WHY).help(HELP))
    }

    pub(crate) fn elevation(
        &mut self,
        table: &ElevationTable,
        file: &Spanned<String>,
        _: &World,
    ) -> Result<ElevationGrid, Problem> {
        Err(ImageKeys { table: "elevation", file, how: &table.image }.refuse(WHY).help(HELP))
    }
}

pub(crate) fn stamp_file(_: &Stamp) -> Result<(Vec<u8>, String), Problem> {
    Err(Problem::of_file(format!("cannot save a stamp's image: {WHY}")).help(HELP))
}
