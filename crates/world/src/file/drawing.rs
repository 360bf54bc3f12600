//! The tables of drawn geography: `[[range]]`, `[[river]]`, `[[lake]]` and `[[dry]]`.

use std::sync::Arc;

use seamkit_contract::deferred::in_the_decoders;
use seamkit_contract::{
    Base, BaseError, Drawing, DrawnItem, DrawnLake, DrawnRange, DrawnRiver, Figure, Point, drawing_limits as limits,
};

use super::grammar::check::Node;
use super::grammar::read::{Keys, Read, table};
use super::grammar::{Form, Rule};
use super::problem::Problem;
use super::syntax::Tree;
use super::values::HEIGHT;
use crate::world::World;

pub(crate) const RANGES: Form = Form::List(&Form::Table(RangeTable::TABLE), limits::ITEMS);
pub(crate) const RIVERS: Form = Form::List(&Form::Table(RiverTable::TABLE), limits::ITEMS);
pub(crate) const LAKES: Form = Form::List(&Form::Table(LakeTable::TABLE), limits::ITEMS);
pub(crate) const DRY: Form = Form::List(&Form::Table(FigureTable::TABLE), limits::ITEMS);

const POINT: Form = Form::Worded(
    &Form::Pair(&Form::Number(seamkit_contract::limits::POSITION)),
    "[x, z] in metres, each within ±{most}",
);
const CREST_POINT: Form = Form::Worded(
    &Form::Table(CrestTable::TABLE),
    "a place and its height, such as `{ at = [700, 600], height = 450 }`",
);
const OUTLINE: Form = Form::List(&POINT, limits::OUTLINE_POINTS);
const ONE_SHAPE: &[Rule] = &[
    Rule::OneOf {
        keys: &["at", "outline"],
        help_for_both: "keep `at` and `radius` for a circle, or `outline` for any other shape",
        help_for_none: Some("add `at = [x, z]` and `radius = 100`, or `outline = [[x, z], ...]`, in metres"),
    },
    Rule::Needs { keys: &["at"], needed: "radius", help: "add `radius = 100`, in metres" },
    Rule::Needs { keys: &["radius"], needed: "at", help: "remove it; an outline has its own size" },
];

table! {
    struct RangeTable("this range") {
        /// What maps call it
        name: Option<String> = Form::Text;
        /// Its peaks and passes, each as { at = [x, z], height = 450 } in metres
        points: Vec<CrestTable> = Form::List(&CREST_POINT, limits::RANGE_POINTS);
        /// Metres from foot to foot, if not about three times its height
        width: Option<f32> = Form::Number(limits::RANGE_WIDTH);
    }
}

table! {
    struct CrestTable("this point") {
        /// [x, z] in metres
        at: Point = POINT;
        /// The height of the crest here, in metres
        height: f32 = HEIGHT;
    }
}

table! {
    struct RiverTable("this river") {
        /// What maps call it
        name: Option<String> = Form::Text;
        /// Its way from the source down, each as [x, z] in metres
        points: Vec<Point> = Form::List(&POINT, limits::RIVER_POINTS);
        /// Metres from bank to bank at its last point, if not what suits its length
        width: Option<f32> = Form::Number(limits::RIVER_WIDTH);
    }
}

table! {
    struct LakeTable("this lake", ONE_SHAPE) {
        /// What maps call it
        name: Option<String> = Form::Text;
        /// Its middle, as [x, z] in metres
        at: Option<Point> = POINT;
        /// About how many metres its shore lies from there
        radius: Option<f32> = Form::Number(limits::LAKE_RADIUS);
        /// Points along its shore, each as [x, z] in metres
        outline: Option<Vec<Point>> = OUTLINE;
        /// The height of its surface, if not what suits the ground
        level: Option<f32> = HEIGHT;
    }
}

table! {
    /// A circle or an outline.
    pub(crate) struct FigureTable("this area", ONE_SHAPE) {
        /// Its middle, as [x, z] in metres
        at: Option<Point> = POINT;
        /// Makes it a circle, in metres
        radius: Option<f32> = Form::Number(limits::RADIUS);
        /// Its corners, each as [x, z] in metres
        outline: Option<Vec<Point>> = OUTLINE;
    }
}

/// `world` on a base that has the file's drawn geography.
pub(crate) fn apply(tree: &Tree<'_>, text: &str, world: World) -> Result<World, Problem> {
    if !["range", "river", "lake", "dry", "site", "zone"].iter().any(|key| tree.get_ref().get(*key).is_some()) {
        return Ok(world);
    }
    in_the_decoders(|| world.with_drawing(read(tree, text)?).map_err(|error| explain(error, tree)))
}

fn read(tree: &Tree<'_>, text: &str) -> Result<Drawing, Problem> {
    let mut drawing = Drawing::default();
    for RangeTable { name, points, width } in tables(tree, text, "range", &RANGES)? {
        let mut range = DrawnRange::new(points.iter().map(|point| (point.at, point.height)));
        (range.name, range.width) = (name, width);
        drawing.ranges.push(range);
    }
    for RiverTable { name, points, width } in tables(tree, text, "river", &RIVERS)? {
        let mut river = DrawnRiver::new(points);
        (river.name, river.width) = (name, width);
        drawing.rivers.push(river);
    }
    for LakeTable { name, at, radius, outline, level } in tables(tree, text, "lake", &LAKES)? {
        let mut lake = DrawnLake::new(FigureTable { at, radius, outline }.figure());
        (lake.name, lake.level) = (name, level);
        drawing.lakes.push(lake);
    }
    drawing.dry.extend(tables(tree, text, "dry", &DRY)?.into_iter().map(FigureTable::figure));
    Ok(drawing)
}

fn tables<T: Read>(tree: &Tree<'_>, text: &str, key: &str, form: &Form) -> Result<Vec<T>, Problem> {
    match tree.get_ref().get(key) {
        None => Ok(Vec::new()),
        Some(tree) if tree.get_ref().is_table() => {
            Err(Problem::at(tree.span(), format!("`{key}` must be a list of tables"))
                .help(format!("start each with `[[{key}]]`, in double brackets")))
        }
        Some(tree) => Node { key, tree, text }.read(form),
    }
}

impl FigureTable {
    pub(crate) fn figure(self) -> Figure {
        match self.at.zip(self.radius) {
            Some((at, radius)) => Figure::Circle(at, radius),
            None => Figure::Outline(self.outline.unwrap_or_default()),
        }
    }
}

/// Points at the value that is at fault, and at whatever is in its way.
fn explain(error: BaseError, tree: &Tree<'_>) -> Problem {
    let Some(error) = error.drawing else { return Problem::of_file(error) };
    let table_of = |item: DrawnItem| {
        let (key, index) = match item {
            DrawnItem::Range(index) => ("range", index),
            DrawnItem::River(index) => ("river", index),
            DrawnItem::Lake(index) => ("lake", index),
            DrawnItem::Dry(index) => ("dry", index),
            _ => return None,
        };
        tree.get_ref().get(key)?.get_ref().get(index)
    };
    let table = table_of(error.item);
    let value = table.and_then(|table| table.get_ref().get(error.key));
    let point = value.zip(error.point).and_then(|(points, index)| points.get_ref().get(index));
    let problem =
        Problem::of_file(&error.message).help(&error.help).mark_any(point.or(value).or(table).map(Tree::span));
    match error.other.and_then(|other| Some((other, table_of(other)?))) {
        Some((other, table)) => problem.mark(table.span(), format!("{other} is here")),
        None => problem,
    }
}

impl World {
    /// This world with other ranges, rivers and lakes drawn on its base. Only contract 2 reads them.
    ///
    /// # Errors
    /// If the drawing cannot be made.
    pub fn with_drawing(self, drawing: Drawing) -> Result<World, BaseError> {
        let base = self.base.redrawn(drawing)?;
        Ok(self.on(base.into()))
    }

    /// This world on another base.
    fn on(mut self, base: Arc<Base>) -> World {
        self.layout.forget_base();
        self.unedited_bounds.take();
        self.chunk_settings.edits = self.chunk_settings.edits.on(&base);
        World { base, ..self }
    }
}
