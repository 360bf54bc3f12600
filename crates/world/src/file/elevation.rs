//! The `elevation` setting and the `[elevation]` table.

use std::ops::RangeInclusive;

use seamkit_contract::{BaseError, CHUNK_SIZE, DrawnRange, Elevation, ElevationGrid, Point, limits};
use toml::Spanned;

use super::grammar::read::{Keys, ShortOrTable, choice, quoted, table};
use super::grammar::{Form, Rule};
use super::images::{ImageTable, Images};
use super::problem::{Problem, span};
use super::values::{CORNER, HEIGHT, Lengths};
use crate::layout::{Extent, LayoutKind};
use crate::world::World;

/// The value of `elevation`.
pub(crate) type ElevationValue = ShortOrTable<Source, ElevationTable>;
pub(crate) const FORM: Form = Form::Either(&[Source::FORM, Form::Table(ElevationTable::TABLE)]);
/// The detail of an image's ground, unless its table says. `heights` have none.
pub(crate) const USUAL_DETAIL: f32 = 1.0;

choice! {
    pub(crate) enum Source { Noise = "noise", Map = "map" }
}

choice! {
    pub(crate) enum Encoding { Grey = "grey", TerrainRgb = "terrain-rgb", Terrarium = "terrarium" }
}

choice! {
    pub(crate) enum Unit { Metres = "metres", Feet = "feet", UsFeet = "us-feet" }
}

choice! {
    pub(crate) enum Voids { Fill = "fill", Sea = "sea" }
}

const RULES: &[Rule] = &[
    Rule::OneOf {
        keys: &["heights", "file"],
        help_for_both: "remove one",
        help_for_none: Some("add a line `file = \"NAME.png\"`, or `heights = [[-9, 5], [5, 40]]`"),
    },
    Rule::Needs {
        keys: &["size", "range", "first_row", "pixels", "byte_order", "encoding", "height_unit", "voids"],
        needed: "file",
        help: "remove it; `heights` are metres, and `spacing` and `origin` place them",
    },
    Rule::NotBoth { keys: ["size", "spacing"], help: "each follows from the other; remove one" },
    Rule::NotBoth {
        keys: ["range", "height_unit"],
        help: "`range` is in metres, and decides every height; remove one",
    },
];

table! {
    /// `[elevation]` as it was written.
    #[cfg_attr(not(feature = "images"), expect(dead_code, reason = "most keys say how to read an image"))]
    pub(crate) struct ElevationTable("`[elevation]`", RULES) {
        /// Rows of metres, from north to south
        heights: Option<Rows> = Form::List(&Form::List(&HEIGHT, 1..=usize::MAX), 1..=usize::MAX);
        /// An image, by its path from the world file's folder
        file: Option<Spanned<String>> = Form::Text;
        /// Metres between samples; between `heights` with no `detail`, at least 8
        pub(crate) spacing: Option<Spanned<f32>> = Form::Number(limits::SPACING);
        /// Where the north-west sample lies, as [x, z] in metres
        origin: Option<Point> = CORNER;
        /// Metres from the image's first sample to its last: along x, or [x, z]
        pub(crate) size: Option<Spanned<Lengths>> = Lengths::OF_IMAGE;
        /// The metres of black and of white
        pub(crate) range: Option<Spanned<RangeInclusive<f32>>> = Form::Pair(&HEIGHT);
        /// Scales the gullies and bumps that are added. With it, `heights` are the ground itself
        pub(crate) detail: Option<f32> = Form::Number(limits::DETAIL), default USUAL_DETAIL;
        /// In contract 2: whether water cuts canyons into high, level land
        canyons: bool = Form::Switch, default false;
        /// What the colours of the image stand for
        pub(crate) encoding: Encoding = Encoding::FORM, default quoted(Encoding::Grey.name());
        /// The unit of the file's heights, in place of what it says
        pub(crate) height_unit: Option<Unit> = Unit::FORM;
        /// What a missing sample is: ground like that round it, or the sea
        pub(crate) voids: Spanned<Voids> = Voids::FORM, default quoted(Voids::Fill.name());
        ..image: ImageTable
    }
}

type Rows = Spanned<Vec<Spanned<Vec<f32>>>>;

/// The `[elevation]` table of a world file that reads back as exactly this grid, if its spacing is the same along x and z.
pub fn elevation_table(grid: &ElevationGrid) -> String {
    let width = grid.rows().flatten().map(|height| height.to_string().len()).max().unwrap_or_default();
    let row = |row: &[f32]| row.iter().map(|height| format!("{height:width$}")).collect::<Vec<_>>().join(", ");
    let rows: String = grid.rows().map(|heights| format!("  [{}],\n", row(heights))).collect();
    let [x, z] = grid.origin().metres();
    let detail = grid.detail().map_or(String::new(), |detail| format!("detail = {detail}\n"));
    let canyons = if grid.has_canyons() { "canyons = true\n" } else { "" };
    format!("[elevation]\norigin = [{x}, {z}]\nspacing = {}\n{detail}{canyons}heights = [\n{rows}]", grid.spacing()[0])
}

/// `world`, which stands on noise, with the elevation that the file asks for.
pub(crate) fn apply(
    value: Option<&Spanned<ElevationValue>>,
    world: World,
    ranges: &[DrawnRange],
    images: &mut Images,
) -> Result<World, Problem> {
    let usual = ElevationValue::Short(if world.layout() == LayoutKind::Map { Source::Map } else { Source::Noise });
    match value.map_or(&usual, Spanned::get_ref) {
        ElevationValue::Short(Source::Noise) => Ok(world),
        ElevationValue::Short(Source::Map) => {
            let grid = world.elevation_under(ranges).map_err(|error| {
                let help = "write `elevation = \"noise\"`, or give heights in an `[elevation]` table";
                Problem::of_file(error).mark_any(value.map(Spanned::span)).help(help)
            })?;
            world.with_elevation(Elevation::Grid(grid)).map_err(Problem::of_file)
        }
        ElevationValue::Table(table) => {
            let grid = match (&table.heights, &table.file) {
                (Some(heights), _) => table.grid(heights, world.extent())?,
                (None, file) => {
                    images.elevation(table, file.as_ref().expect("a rule asks for one of the two"), &world)?
                }
            };
            let extent = world.extent();
            world
                .with_elevation(Elevation::Grid(grid.with_canyons(table.canyons)))
                .map_err(|error| table.explain(&error, extent))
        }
    }
}

impl ElevationTable {
    /// Unless told otherwise, the grid is centred on the world, and just large enough to cover it.
    fn grid(&self, written: &Rows, world: Extent) -> Result<ElevationGrid, Problem> {
        let rows = written.get_ref();
        let width = rows.first().map_or(0, |row| row.get_ref().len());
        if let Some(row) = rows.iter().find(|row| row.get_ref().len() != width) {
            let message = format!("this row of heights is {} wide, and the first is {width} wide", row.get_ref().len());
            return Err(Problem::at(row.span(), message).help("give every row as many numbers"));
        }
        let gaps = [width, rows.len()].map(|count| count.saturating_sub(1) as f64);
        let sides = sides(world);
        let stretched = (0..2).filter(|&axis| gaps[axis] > 0.0).map(|axis| (sides[axis] / gaps[axis]) as f32);
        let spacing = self.spacing.as_ref().map(|spacing| *spacing.get_ref());
        let spacing = spacing.or(stretched.reduce(f32::max)).unwrap_or(CHUNK_SIZE as f32);
        let origin = self.origin_of(gaps.map(|gaps| gaps * f64::from(spacing)), world);
        let heights: Vec<f32> = rows.iter().flat_map(Spanned::get_ref).copied().collect();
        let grid = ElevationGrid::new(origin, spacing, width, heights).expect("the rows are whole");
        Ok(self.detail.into_iter().fold(grid, ElevationGrid::surveyed))
    }

    /// Where the first height lies, of a grid that spans `size` metres.
    pub(crate) fn origin_of(&self, size: [f64; 2], world: Extent) -> Point {
        let [x, z] = [0, 1].map(|axis| world.at.origin().metres()[axis] + (sides(world)[axis] - size[axis]) / 2.0);
        self.origin.unwrap_or(Point::new(x, z))
    }

    /// Each key is in its own range, so only the spacing can be at fault: rough heights need a wider one.
    fn explain(&self, error: &BaseError, world: Extent) -> Problem {
        let problem = Problem::of_file(error);
        match span(&self.spacing) {
            Some(span) => problem.mark(span, ""),
            None if world == Extent::ENDLESS => Problem::of_file("heights cannot be stretched over an endless world")
                .mark_any(span(&self.heights))
                .help("set `spacing`, the metres between them"),
            None => {
                problem.mark_any(span(&self.heights)).help("the heights were stretched over the world; set `spacing`")
            }
        }
    }
}

/// The metres along x and z.
pub(crate) fn sides(extent: Extent) -> [f64; 2] {
    extent.size.map(|chunks| f64::from(chunks) * f64::from(CHUNK_SIZE))
}
