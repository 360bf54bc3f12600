//! From an edit to its table.

use seamkit_contract::{Brush, BrushShape, Edit, Point, Road, Waypoint};
use toml_edit::{Array, InlineTable, Value};

use super::table::{Kind, USUAL_STRENGTH, usual_road};
use crate::file::source::{number, single};

/// More points than this get a line each.
const POINTS_IN_A_LINE: usize = 4;
/// A stroke has many, which nobody moves one by one.
const POINTS_IN_A_STROKES_LINE: usize = 6;

/// The keys of an edit, without those at their defaults. It is `None` for what a world file cannot say.
pub(crate) fn table(edit: &Edit) -> Option<InlineTable> {
    let metres = |key, metres: f32| (key, Some(single(metres)));
    let (edit, through) =
        if let Edit::Stroke { edit, through } = edit { (&**edit, &through[..]) } else { (edit, &[][..]) };
    let place = |brush| place(brush, through);
    let (kind, place, own) = match edit {
        Edit::Raise { brush, height } if *height < 0.0 => (Kind::Lower, place(brush)?, vec![metres("depth", -height)]),
        Edit::Raise { brush, height } => (Kind::Raise, place(brush)?, vec![metres("height", *height)]),
        Edit::Flatten { brush, level } => (Kind::Flatten, place(brush)?, vec![("level", level.map(single))]),
        Edit::Stamp { brush, image, height } => {
            (Kind::Stamp, place(brush)?, vec![("file", Some(image.file()?.into())), metres("height", *height)])
        }
        Edit::Road(it) => (Kind::Road, Vec::new(), road(it)),
        Edit::Hole(brush) => (Kind::Hole, place(brush)?, Vec::new()),
        Edit::Smooth { brush, strength } => {
            (Kind::Smooth, place(brush)?, vec![("strength", (*strength != USUAL_STRENGTH).then(|| single(*strength)))])
        }
        Edit::Scatter { brush, density, layer } => (
            Kind::Scatter,
            place(brush)?,
            vec![metres("density", *density), ("layer", layer.as_deref().map(Value::from))],
        ),
        _ => return None,
    };
    let keys = [("kind", Some(kind.name().into()))].into_iter().chain(place).chain(own);
    Some(keys.filter_map(|(key, value)| Some((key, value?))).collect())
}

type Keys = Vec<(&'static str, Option<Value>)>;

fn place(brush: &Brush, through: &[Point]) -> Option<Keys> {
    let shape = match brush.shape {
        BrushShape::Circle(radius) => ("radius", Some(single(radius))),
        BrushShape::Rectangle(size) => ("size", Some(Value::from_iter(size.map(single)))),
        _ => return None,
    };
    let turn = (brush.turn != 0.0).then(|| single(brush.turn));
    let at = match through {
        [] => ("at", Some(point(brush.at))),
        _ => (
            "points",
            Some(list([brush.at].iter().chain(through).map(|&at| point(at)).collect(), POINTS_IN_A_STROKES_LINE)),
        ),
    };
    Some(vec![at, shape, ("turn", turn), ("falloff", brush.falloff.map(single))])
}

fn road(road: &Road) -> Keys {
    let usual = usual_road();
    let unusual = |value: f32, usual: f32| (value != usual).then(|| single(value));
    vec![
        ("points", Some(list(road.points.iter().map(waypoint).collect(), 1))),
        ("width", unusual(road.width, usual.width)),
        ("shoulder", unusual(road.shoulder, usual.shoulder)),
        ("grade", unusual(road.grade, usual.grade)),
        ("surface", (road.surface != usual.surface).then(|| road.surface.name().into())),
        ("material", road.material.as_deref().map(Value::from)),
        ("colour", (road.colour != usual.colour).then(|| road.colour.to_string().into())),
        ("crossing", (road.crossing != usual.crossing).then(|| road.crossing.name().into())),
    ]
}

/// A list of points, with so many to a line if it is long.
fn list(mut points: Array, in_a_line: usize) -> Value {
    if points.len() > POINTS_IN_A_LINE.max(in_a_line) {
        points.iter_mut().step_by(in_a_line).for_each(|point| point.decor_mut().set_prefix("\n  "));
        points.set_trailing_comma(true);
        points.set_trailing("\n");
    }
    points.into()
}

fn waypoint(it: &Waypoint) -> Value {
    it.height.map_or(point(it.at), |height| Value::from_iter([("at", point(it.at)), ("height", single(height))]))
}

/// Each coordinate with the fewest decimals that are read back as it.
fn point(at: Point) -> Value {
    Value::from_iter(at.metres().map(|exact| {
        let mut rounded = (0..6).filter_map(|decimals| format!("{exact:.decimals$}").parse().ok());
        number(rounded.find(|&short| Point::new(short, 0.0) == Point::new(exact, 0.0)).unwrap_or(exact))
    }))
}
