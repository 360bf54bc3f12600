//! From one `[[edit]]` table to an edit.

use seamkit_contract::{Brush, Colour, Edit, Road, Surface, Waypoint, rgb};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use super::keys::Kind;
use crate::file::image::{ImageKeys, Images};
use crate::file::problem::Problem;
use crate::file::reader;
use crate::file::syntax::Tree;
use crate::file::values::{Lengths, Metres, Raw};
use crate::names::did_you_mean;
use crate::printable::excerpt;

/// The most metres that an edit adds or takes away.
const DEEPEST: f32 = 10_000.0;

pub(super) fn read(tree: &Tree<'_>, text: &str, images: &mut Images) -> Result<Edit, Problem> {
    let table = Table { kind: Kind::of(tree, text)?, tree, text };
    let brush = || table.brush([1.0; 2]);
    Ok(match table.kind {
        Kind::Raise => Edit::Raise { brush: brush()?, height: table.need("height", "5")? },
        Kind::Lower => Edit::Raise { brush: brush()?, height: -table.need::<Depth>("depth", "5")?.0 },
        Kind::Flatten => Edit::Flatten { brush: brush()?, level: table.get("level")? },
        Kind::Stamp => table.stamp(images)?,
        Kind::Road => Edit::Road(table.road()?),
        Kind::Hole => Edit::Hole(brush()?),
    })
}

/// A table whose keys are all of its kind.
struct Table<'a> {
    kind: Kind,
    tree: &'a Tree<'a>,
    text: &'a str,
}

impl Table<'_> {
    fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Problem> {
        reader::field(key, self.tree, self.text)
    }

    fn need<T: DeserializeOwned>(&self, key: &str, example: &str) -> Result<T, Problem> {
        self.get(key)?.ok_or_else(|| self.lacks(key, example))
    }

    fn lacks(&self, key: &str, example: &str) -> Problem {
        Problem::at(self.tree.span(), format!("this {} has no `{key}`", self.kind.name()))
            .help(format!("add a line such as `{key} = {example}`"))
    }

    /// One number for `size` makes a rectangle of these proportions.
    fn brush(&self, proportions: [f64; 2]) -> Result<Brush, Problem> {
        let Metres(at) = self.need("at", "[32, 32]")?;
        let mut brush = match (self.get::<Spanned<f32>>("radius")?, self.get::<Spanned<Lengths>>("size")?) {
            (Some(radius), None) => Brush::circle(at, radius.into_inner()),
            (None, Some(size)) => Brush::rectangle(at, size.get_ref().or_in_proportion(proportions).map(|m| m as f32)),
            (Some(radius), Some(size)) => {
                let message = format!("this {} has both `radius` and `size`", self.kind.name());
                let help = "keep `radius` for a circle, or `size` for a rectangle";
                return Err(Problem::at(size.span(), message).mark(radius.span(), "").help(help));
            }
            (None, None) => {
                let help = "add `radius = 20` for a circle, or `size = [40, 20]` for a rectangle, in metres";
                return Err(self.lacks("radius", "").help(help));
            }
        };
        (brush.turn, brush.falloff) = (self.get("turn")?.unwrap_or(0.0), self.get("falloff")?);
        Ok(brush)
    }

    fn stamp(&self, images: &mut Images) -> Result<Edit, Problem> {
        let file: Spanned<String> = self.need("file", "\"hill.png\"")?;
        let (pixels, byte_order) = (&self.get("pixels")?, &self.get("byte_order")?);
        let keys = ImageKeys { table: "edit", file: &file, pixels, byte_order, first_row: self.get("first_row")? };
        let image = images.greys(&keys)?;
        let brush = self.brush([image.width(), image.pixels().len() / image.width()].map(|count| count as f64))?;
        Ok(Edit::Stamp { brush, image, height: self.need("height", "20")? })
    }

    fn road(&self) -> Result<Road, Problem> {
        const EXAMPLE: &str = "[[0, 0], [80, 20]]";
        let points = self.tree.get_ref().get("points").ok_or_else(|| self.lacks("points", EXAMPLE))?;
        let list = points.get_ref().as_array().ok_or_else(|| {
            Problem::at(points.span(), "`points` must be a list of points").help(format!("write `points = {EXAMPLE}`"))
        })?;
        let mut road = Road::new(list.iter().map(|point| self.waypoint(point)).collect::<Result<Vec<_>, _>>()?);
        road.width = self.get("width")?.unwrap_or(road.width);
        road.shoulder = self.get("shoulder")?.unwrap_or(road.shoulder);
        road.grade = self.get("grade")?.unwrap_or(road.grade);
        road.surface = self.get("surface")?.map_or(Ok(road.surface), |name| surface(&name))?;
        road.colour = self.get("colour")?.map_or(road.colour, |Hex(colour)| colour);
        Ok(road)
    }

    fn waypoint(&self, point: &Tree<'_>) -> Result<Waypoint, Problem> {
        if point.get_ref().is_table() {
            let PointTable { at: Metres(at), height } = reader::read("point", point, self.text)?;
            return Ok(height.map_or(at.into(), |height| Waypoint::fixed(at, height)));
        }
        let help = "write `points = [[0, 0], [80, 20]]`, and a point with a height as `{ at = [80, 20], height = 12 }`";
        reader::read("point", point, self.text).map(|Metres(at)| at.into()).map_err(|problem| problem.help(help))
    }
}

#[derive(Debug, Deserialize)]
struct PointTable {
    at: Metres,
    height: Option<f32>,
}

fn surface(name: &Spanned<String>) -> Result<Surface, Problem> {
    let (written, names) = (name.get_ref().trim(), Surface::ALL.iter().map(|surface| surface.name()));
    Surface::ALL.iter().copied().find(|surface| surface.name().eq_ignore_ascii_case(written)).ok_or_else(|| {
        let all = Vec::from_iter(names.clone()).join("\", \"");
        let message = format!("`surface` is \"{}\", and must be one of \"{all}\"", excerpt(written));
        Problem { help: did_you_mean(written, names), ..Problem::at(name.span(), message) }
    })
}

/// Metres downwards. A negative depth is more likely a slip than a hill.
#[derive(Debug, Deserialize)]
#[serde(try_from = "f32")]
struct Depth(f32);

impl TryFrom<f32> for Depth {
    type Error = String;

    fn try_from(metres: f32) -> Result<Depth, String> {
        let expected = || format!("the metres to dig, from 0 to {DEEPEST}");
        (0.0..=DEEPEST).contains(&metres).then_some(Depth(metres)).ok_or_else(expected)
    }
}

/// A colour, as `"#rrggbb"`.
#[derive(Debug, Deserialize)]
#[serde(try_from = "Raw")]
struct Hex(Colour);

impl TryFrom<Raw> for Hex {
    type Error = &'static str;

    fn try_from(raw: Raw) -> Result<Hex, &'static str> {
        let digits = if let Raw::Text(text) = &raw { text.trim().trim_start_matches('#') } else { "" };
        let sound = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let colour = u32::from_str_radix(digits, 16).ok().filter(|_| sound).map(rgb);
        colour.map(Hex).ok_or("a colour such as \"#b39a74\", in quotes")
    }
}
