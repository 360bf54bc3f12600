//! The `elevation` setting and the `[elevation]` table.

mod imported;

use seamkit_contract::{BaseError, CHUNK_SIZE, Elevation, ElevationGrid, Point};
use serde::Deserialize;
use toml::Spanned;

use self::imported::{Encoding, Unit, Voids};
use super::image::{ByteOrderName, FirstRow, Images};
use super::problem::{Problem, span};
use super::reader::ShortOrTable;
use super::values::{Interval, Lengths, Metres, Pixels};
use crate::extent::Extent;
use crate::layout::LayoutKind;
use crate::world::World;

/// The value of `elevation`.
pub(super) type ElevationValue = ShortOrTable<Source, ElevationTable>;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Source {
    Noise,
    Map,
}

/// `[elevation]` as it was written.
#[derive(Debug, Deserialize)]
pub(super) struct ElevationTable {
    heights: Option<Rows>,
    file: Option<Spanned<String>>,
    spacing: Option<Spanned<f32>>,
    origin: Option<Metres>,
    size: Option<Spanned<Lengths>>,
    range: Option<Spanned<Interval>>,
    detail: Option<Spanned<f32>>,
    pixels: Option<Spanned<Pixels>>,
    byte_order: Option<Spanned<ByteOrderName>>,
    first_row: Option<Spanned<FirstRow>>,
    encoding: Option<Spanned<Encoding>>,
    height_unit: Option<Spanned<Unit>>,
    voids: Option<Spanned<Voids>>,
}

type Rows = Spanned<Vec<Spanned<Vec<f32>>>>;

/// The `[elevation]` table of a world file that reads back as exactly this grid, if its spacing is the same along x and z.
pub fn elevation_table(grid: &ElevationGrid) -> String {
    let width = grid.rows().flatten().map(|height| height.to_string().len()).max().unwrap_or_default();
    let row = |row: &[f32]| row.iter().map(|height| format!("{height:width$}")).collect::<Vec<_>>().join(", ");
    let rows: String = grid.rows().map(|heights| format!("  [{}],\n", row(heights))).collect();
    let [x, z] = grid.origin().metres();
    let detail = grid.detail().map_or(String::new(), |detail| format!("detail = {detail}\n"));
    format!("[elevation]\norigin = [{x}, {z}]\nspacing = {}\n{detail}heights = [\n{rows}]", grid.spacing()[0])
}

/// `world`, which stands on noise, with the elevation that the file asks for.
pub(super) fn apply(
    value: Option<&Spanned<ElevationValue>>,
    world: World,
    images: &mut Images,
) -> Result<World, Problem> {
    let usual = ElevationValue::Short(if world.layout() == LayoutKind::Map { Source::Map } else { Source::Noise });
    match value.map_or(&usual, Spanned::get_ref) {
        ElevationValue::Short(Source::Noise) => Ok(world),
        ElevationValue::Short(Source::Map) => {
            let grid = world.derived_elevation().map_err(|error| {
                let help = "write `elevation = \"noise\"`, or give heights in an `[elevation]` table";
                Problem::of_file(error).mark_any(value.map(Spanned::span)).help(help)
            })?;
            world.with_elevation(Elevation::Grid(grid)).map_err(Problem::of_file)
        }
        ElevationValue::Table(table) => {
            let grid = match (&table.heights, &table.file) {
                (Some(heights), None) => table.grid(heights, world.extent())?,
                (None, Some(file)) => table.import(file, &world, images)?,
                (Some(heights), Some(file)) => {
                    let problem = Problem::at(file.span(), "`[elevation]` has both `file` and `heights`");
                    return Err(problem.mark(heights.span(), "").help("remove one"));
                }
                (None, None) => {
                    let problem = Problem::of_file("`[elevation]` has no `heights` and no `file`");
                    let help = "add a line `file = \"NAME.png\"`, or `heights = [[-9, 5], [5, 40]]`";
                    return Err(problem.mark_any(value.map(Spanned::span)).help(help));
                }
            };
            world.with_elevation(Elevation::Grid(grid)).map_err(|error| table.explain(&error))
        }
    }
}

impl ElevationTable {
    /// Unless told otherwise, the grid is centred on the world, and just large enough to cover it.
    fn grid(&self, written: &Rows, world: Extent) -> Result<ElevationGrid, Problem> {
        self.refuse_keys_of_files()?;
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
        // A spacing beyond all reason is refused by the base, but must not overflow before that.
        let origin = self.origin_of(gaps.map(|gaps| gaps * f64::from(spacing.clamp(0.0, 1e9))), world);
        let heights: Vec<f32> = rows.iter().flat_map(Spanned::get_ref).copied().collect();
        let grid = ElevationGrid::new(origin, spacing, width, heights).map_err(|_| {
            Problem::at(written.span(), "`heights` is empty").help("write rows, as in `[[-9, 5], [5, 40]]`")
        })?;
        Ok(self.detail.iter().fold(grid, |grid, detail| grid.surveyed(*detail.get_ref())))
    }

    /// Where the first height lies, of a grid that spans `size` metres.
    fn origin_of(&self, size: [f64; 2], world: Extent) -> Point {
        let [x, z] = [0, 1].map(|axis| world.at.origin().metres()[axis] + (sides(world)[axis] - size[axis]) / 2.0);
        self.origin.map_or(Point::new(x, z), |origin| origin.0)
    }

    fn refuse_keys_of_files(&self) -> Result<(), Problem> {
        let keys = [
            ("size", span(&self.size)),
            ("range", span(&self.range)),
            ("pixels", span(&self.pixels)),
            ("byte_order", span(&self.byte_order)),
            ("first_row", span(&self.first_row)),
            ("encoding", span(&self.encoding)),
            ("height_unit", span(&self.height_unit)),
            ("voids", span(&self.voids)),
        ];
        let Some((key, span)) = keys.into_iter().find_map(|(key, span)| Some((key, span?))) else { return Ok(()) };
        let problem = Problem::at(span, format!("`{key}` goes with `file`, not with `heights`"));
        Err(problem.help("remove it; `heights` are metres, and `spacing` and `origin` place them"))
    }

    fn explain(&self, error: &BaseError) -> Problem {
        let problem = Problem::of_file(error);
        let Some(heights) = self.heights.as_ref().filter(|_| error.name != "elevation.detail") else {
            return problem.mark_any(span(&self.detail));
        };
        if error.name != "elevation.spacing" {
            let row = heights.get_ref().iter().find(|row| row.get_ref().contains(&error.value));
            return problem.mark(row.map_or(heights.span(), Spanned::span), "");
        }
        match span(&self.spacing) {
            Some(span) => problem.mark(span, ""),
            None => problem.mark(heights.span(), "").help("the heights were stretched over the world; set `spacing`"),
        }
    }
}

/// The metres along x and z.
pub(super) fn sides(extent: Extent) -> [f64; 2] {
    extent.size.map(|chunks| f64::from(chunks) * f64::from(CHUNK_SIZE))
}
