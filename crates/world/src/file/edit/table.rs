//! One `[[edit]]` table, and the edit that it stands for.

use seamkit_contract::{Brush, Colour, CrossingKind, Edit, Point, Road, Surface, Waypoint, limits};
use toml::Spanned;

use crate::file::grammar::check::Node;
use crate::file::grammar::read::{Keys, Read, ShortOrTable, choice, named, quoted, table};
use crate::file::grammar::{Form, Rule, TableKind};
use crate::file::images::{ImageKeys, ImageTable, Images};
use crate::file::problem::Problem;
use crate::file::syntax::Tree;
use crate::file::values::{HEIGHT, Lengths, POINT, SURFACE};

choice! {
    pub(crate) enum Kind {
        Raise = "raise", Lower = "lower", Flatten = "flatten", Stamp = "stamp", Road = "road", Hole = "hole",
        Smooth = "smooth", Scatter = "scatter",
    }
}

const KINDS: &[TableKind] = &[
    dragged(Kind::Raise, &["height"], &["turn", "falloff"]),
    dragged(Kind::Lower, &["depth"], &["turn", "falloff"]),
    dragged(Kind::Flatten, &[], &["turn", "falloff", "level"]),
    TableKind {
        name: Kind::Stamp.name(),
        required: &["at", "file", "height"],
        optional: &["turn", "falloff", "first_row", "pixels", "byte_order"],
        rules: &[SHAPE],
    },
    TableKind {
        name: Kind::Road.name(),
        required: &["points"],
        optional: &["width", "shoulder", "grade", "surface", "material", "colour", "crossing"],
        rules: &[],
    },
    dragged(Kind::Hole, &[], &["turn"]),
    dragged(Kind::Smooth, &[], &["turn", "falloff", "strength"]),
    dragged(Kind::Scatter, &["density"], &["turn", "falloff", "layer"]),
];

const SHAPE: Rule = Rule::OneOf {
    keys: &["radius", "size"],
    help_for_both: "keep `radius` for a circle, or `size` for a rectangle",
    help_for_none: Some("add `radius = 20` for a circle, or `size = [40, 20]` for a rectangle, in metres"),
};

/// A kind that covers a circle, a rectangle or a stroke.
const fn dragged(kind: Kind, required: &'static [&'static str], optional: &'static [&'static str]) -> TableKind {
    const PLACE: Rule = Rule::OneOf {
        keys: &["at", "points"],
        help_for_both: "keep `at` for one place, or `points` for a stroke",
        help_for_none: Some("add `at = [x, z]` for one place, or `points = [[x, z], ...]` for a stroke, in metres"),
    };
    const ROUND: Rule =
        Rule::NotBoth { keys: ["points", "size"], help: "a stroke is round; write `radius` for `size`" };
    const LEVEL: Rule = Rule::Only { key: "points", form: &Form::List(&POINT, limits::STROKE_POINTS) };
    TableKind { name: kind.name(), required, optional, rules: &[PLACE, SHAPE, ROUND, LEVEL] }
}

pub(super) const CROSSING: Form = Form::Choice(&[CrossingKind::Bridge.name(), CrossingKind::Ford.name()]);
pub(super) const USUAL_STRENGTH: f32 = 1.0;
const SIDE: Form = Form::Number(limits::BRUSH_SIDE);
const SIDES: Form =
    Form::Worded(&Form::Either(&[SIDE, Form::Pair(&SIDE)]), "metres along x, or [x, z], from {least} to {most}");
/// A negative depth is more likely a slip than a hill.
const DEPTH: Form =
    Form::Worded(&Form::Number(0.0..=*limits::HEIGHT.end()), "the metres to dig, from {least} to {most}");
pub(super) const GRADE: Form =
    Form::Worded(&Form::Number(limits::ROAD_GRADE), "a rise over run from {least} to {most}, such as 0.12 for 12%");
const WAYPOINT: Form = Form::Worded(
    &Form::Either(&[POINT, Form::Table(PointTable::TABLE)]),
    "[x, z] in metres, each within ±{most}, or a table such as `{ at = [80, 20], height = 12 }`",
);

table! {
    /// One `[[edit]]` as it was written.
    pub(crate) struct EditTable("this edit", &[Rule::Kinds(KINDS)]) {
        /// What the edit does
        kind: Kind = Kind::FORM;
        /// Its middle, as [x, z] in metres
        at: Option<Point> = POINT;
        /// Makes it a circle, in metres
        radius: Option<f32> = Form::Number(limits::BRUSH_RADIUS);
        /// Makes it a rectangle: metres along x, or [x, z]
        size: Option<Lengths> = SIDES;
        /// Degrees clockwise on a map
        turn: f32 = Form::Number(limits::BRUSH_TURN), default 0;
        /// The metres inside its rim over which it fades
        falloff: Option<f32> = Form::Number(0.0..=f32::INFINITY);
        /// The metres that it adds; in a stamp, that white adds
        height: Option<f32> = HEIGHT;
        /// The metres that it takes away
        depth: Option<f32> = DEPTH;
        /// The height of the level ground, if not the base's at its middle
        level: Option<f32> = HEIGHT;
        /// An image, by its path from the world file's folder
        file: Option<Spanned<String>> = Form::Text;
        /// The way of a stroke or a road. Each is [x, z] in metres or, in a road, a table with `at` and `height`
        points: Option<Vec<ShortOrTable<Point, PointTable>>> = Form::List(&WAYPOINT, limits::STROKE_POINTS);
        /// Metres across the road's level part
        width: f32 = Form::Number(limits::ROAD_WIDTH), default usual_road().width;
        /// The least metres on each side, to meet the ground
        shoulder: f32 = Form::Number(limits::ROAD_SHOULDER), default usual_road().shoulder;
        /// The road's steepest rise over run
        grade: f32 = GRADE, default usual_road().grade;
        /// What the road is made of
        surface: Surface = SURFACE, default quoted(usual_road().surface.name());
        /// The material that it is painted with, in the place of the plain surface
        material: Option<String> = Form::Text;
        /// The road's paint, as "#rrggbb"
        colour: Colour = Form::Colour, default quoted(usual_road().colour);
        /// How the road crosses rivers and lakes
        crossing: CrossingKind = CROSSING, default quoted(usual_road().crossing.name());
        /// How much of the bumps it takes away, from {least} to {most}
        strength: f32 = Form::Number(limits::SHARE), default USUAL_STRENGTH;
        /// The factor on the scatter, from {least} (none) to {most}
        density: Option<f32> = Form::Number(limits::SCATTER_DENSITY);
        /// The one scatter layer that it is for
        layer: Option<String> = Form::Text;
        ..image: ImageTable
    }
}

table! {
    struct PointTable("this point") {
        /// [x, z] in metres
        at: Point = POINT;
        /// The road's height here
        height: Option<f32> = HEIGHT;
    }
}

impl Read for CrossingKind {
    fn read(tree: &Tree<'_>) -> Option<CrossingKind> {
        named(tree, CrossingKind::ALL, CrossingKind::name)
    }
}

pub(crate) fn usual_road() -> Road {
    Road::new([Point::default()])
}

pub(crate) fn read(tree: &Tree<'_>, text: &str, images: &mut Images) -> Result<Edit, Problem> {
    let table: EditTable = Node { key: "edit", tree, text }.read(&Form::Table(EditTable::TABLE))?;
    let brush = || table.brush([1.0; 2]);
    let edit = match table.kind {
        Kind::Raise => Edit::Raise { brush: brush(), height: required(table.height) },
        Kind::Lower => Edit::Raise { brush: brush(), height: -required(table.depth) },
        Kind::Flatten => Edit::Flatten { brush: brush(), level: table.level },
        Kind::Stamp => {
            let keys = ImageKeys { table: "edit", file: required(table.file.as_ref()), how: &table.image };
            let image = images.greys(&keys)?;
            let brush = table.brush([image.width(), image.pixels().len() / image.width()].map(|count| count as f64));
            Edit::Stamp { brush, image, height: required(table.height) }
        }
        Kind::Road => return Ok(Edit::Road(table.road())),
        Kind::Hole => Edit::Hole(brush()),
        Kind::Smooth => Edit::Smooth { brush: brush(), strength: table.strength },
        Kind::Scatter => {
            let layer = table.layer.as_ref().map(|name| name.trim().into());
            Edit::Scatter { brush: brush(), density: required(table.density), layer }
        }
    };
    Ok(edit.dragged(table.waypoints().skip(1).map(|point| point.at)))
}

impl EditTable {
    /// One number for `size` makes a rectangle of these proportions.
    fn brush(&self, proportions: [f64; 2]) -> Brush {
        let at = required(self.at.or(self.waypoints().next().map(|point| point.at)));
        let mut brush = match self.size {
            Some(size) => Brush::rectangle(at, size.or_in_proportion(proportions).map(|m| m as f32)),
            None => Brush::circle(at, required(self.radius)),
        };
        (brush.turn, brush.falloff) = (self.turn, self.falloff);
        brush
    }

    fn waypoints(&self) -> impl Iterator<Item = Waypoint> {
        self.points.iter().flatten().map(|point| match *point {
            ShortOrTable::Short(at) | ShortOrTable::Table(PointTable { at, height: None }) => at.into(),
            ShortOrTable::Table(PointTable { at, height: Some(height) }) => Waypoint::fixed(at, height),
        })
    }

    fn road(&self) -> Road {
        let mut road = Road::new(self.waypoints());
        (road.width, road.shoulder, road.grade) = (self.width, self.shoulder, self.grade);
        (road.surface, road.colour, road.crossing) = (self.surface, self.colour, self.crossing);
        road.material = material_name(self.material.as_deref());
        road
    }
}

/// Letter case makes no difference.
pub(super) fn material_name(written: Option<&str>) -> Option<String> {
    written.map(|name| name.trim().to_ascii_lowercase())
}

fn required<T>(value: Option<T>) -> T {
    value.expect("the edit's kind requires this key")
}
