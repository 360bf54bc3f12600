//! The tables of drawn geography: `[[range]]`, `[[river]]`, `[[lake]]` and `[[dry]]`.

use seamkit_contract::deferred::in_the_decoders;
use seamkit_contract::{
    BaseError, Coast, Drawing, DrawnItem, DrawnLake, DrawnRange, DrawnRiver, Elevation, Figure, Habitat, Point,
    drawing_limits as limits,
};

use toml::Spanned;

use super::edit::site_discs;
use super::grammar::check::Node;
use super::grammar::read::{Keys, Read, table};
use super::grammar::{Form, Rule};
use super::problem::{Problem, Span};
use super::syntax::Tree;
use super::values::{HEIGHT, POINT};
use crate::world::World;

pub(crate) const RANGES: Form = Form::List(&Form::Table(RangeTable::TABLE), limits::ITEMS);
pub(crate) const RIVERS: Form = Form::List(&Form::Table(RiverTable::TABLE), limits::ITEMS);
pub(crate) const LAKES: Form = Form::List(&Form::Table(LakeTable::TABLE), limits::ITEMS);
pub(crate) const DRY: Form = Form::List(&Form::Table(FigureTable::TABLE), limits::ITEMS);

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
        /// Metres from bank to bank at its last point, if not what suits its length and the streams that it gathers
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

/// `world` on a base that has the file's drawn geography. That is the base of an `earlier` world, if it is the same.
pub(crate) fn apply(tree: &Tree<'_>, text: &str, world: World, earlier: Option<&World>) -> Result<World, Problem> {
    let is_drawn =
        ["range", "river", "lake", "dry", "site", "zone"].iter().any(|key| tree.get_ref().get(*key).is_some());
    if !is_drawn && earlier.is_none() {
        return Ok(world);
    }
    in_the_decoders(|| {
        let (drawing, spans) = read(tree, text, &world)?;
        let is_on_same_land = |earlier: &&World| {
            let mut settings = earlier.base.settings().clone();
            settings.drawing = Drawing::default();
            settings == *world.base.settings()
        };
        let base = match earlier.filter(is_on_same_land) {
            Some(earlier) if earlier.base.settings().drawing == drawing => earlier.base.clone(),
            other => {
                other.unwrap_or(&world).base.redrawn(drawing).map_err(|error| explain(error, tree, &spans))?.into()
            }
        };
        Ok(world.on(base))
    })
}

/// The tables that each dry area and each coast came from.
#[derive(Default)]
struct Spans {
    dry: Vec<Span>,
    coasts: Vec<Span>,
}

/// The file's ranges.
pub(crate) fn ranges(tree: &Tree<'_>, text: &str) -> Result<Vec<DrawnRange>, Problem> {
    let range = |RangeTable { name, points, width }| {
        let mut range = DrawnRange::new(points.iter().map(|point| (point.at, point.height)));
        (range.name, range.width) = (name, width);
        range
    };
    if tree.get_ref().get("range").is_none() {
        return Ok(Vec::new());
    }
    in_the_decoders(|| Ok(tables(tree, text, "range", &RANGES)?.into_iter().map(range).collect()))
}

fn read(tree: &Tree<'_>, text: &str, world: &World) -> Result<(Drawing, Spans), Problem> {
    let (mut drawing, mut spans) = (Drawing::default(), Spans::default());
    drawing.ranges = ranges(tree, text)?;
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
    for table in tables::<Spanned<FigureTable>>(tree, text, "dry", &DRY)? {
        spans.dry.push(table.span());
        drawing.dry.push(table.into_inner().figure());
    }
    // Noise puts the sea anywhere. Given heights are the designer's own.
    let is_noise = world.base.settings().elevation == Elevation::Noise;
    let zones = tree.get_ref().get("zone").and_then(|it| it.get_ref().as_array());
    for (zone, table) in world.zones().iter().zip(zones.into_iter().flatten()).filter(|_| is_noise) {
        let habitat = zone.recipe.description().habitat;
        if habitat != Habitat::Shore {
            spans.coasts.push(table.span());
            drawing.coasts.push(Coast { figure: zone.figure.clone(), is_sea: habitat == Habitat::Sea });
        }
    }
    for site in site_discs(tree, text)? {
        spans.dry.push(site.span.clone());
        drawing.dry.push(Figure::Circle(site.at, site.radius));
        if is_noise {
            spans.coasts.push(site.span);
            drawing.coasts.push(Coast { figure: Figure::Circle(site.at, site.reach), is_sea: false });
        }
    }
    Ok((drawing, spans))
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
fn explain(error: BaseError, tree: &Tree<'_>, spans: &Spans) -> Problem {
    let Some(error) = error.drawing else { return Problem::of_file(error) };
    let table_of = |item: DrawnItem| {
        let (key, index) = match item {
            DrawnItem::Range(index) => ("range", index),
            DrawnItem::River(index) => ("river", index),
            DrawnItem::Lake(index) => ("lake", index),
            _ => return None,
        };
        tree.get_ref().get(key)?.get_ref().get(index)
    };
    let span_of = |item: DrawnItem| match item {
        DrawnItem::Dry(index) => spans.dry.get(index).cloned(),
        DrawnItem::Coast(index) => spans.coasts.get(index).cloned(),
        _ => table_of(item).map(Tree::span),
    };
    let table = table_of(error.item);
    let value = table.and_then(|table| table.get_ref().get(error.key));
    let point = value.zip(error.point).and_then(|(points, index)| points.get_ref().get(index));
    let problem = Problem::of_file(&error.message)
        .help(&error.help)
        .mark_any(point.or(value).map(Tree::span).or(span_of(error.item)));
    match error.other.and_then(|other| Some((other, span_of(other)?))) {
        Some((other, span)) => problem.mark(span, format!("{other} is here")),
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
}
