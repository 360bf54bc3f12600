//! From an edit to its table.

use seamkit_contract::{Brush, BrushShape, Edit, Point, Road, Waypoint};
use toml_edit::{Array, InlineTable, Value};

use super::table::{Kind, usual_road};
use crate::file::source::{number, single};

/// More points than this get a line each.
const POINTS_IN_A_LINE: usize = 4;

/// The keys of an edit, without those at their defaults. It is `None` for what a world file cannot say.
pub(crate) fn table(edit: &Edit) -> Option<InlineTable> {
    let metres = |key, metres: f32| (key, Some(single(metres)));
    let (kind, place, own) = match edit {
        Edit::Raise { brush, height } if *height < 0.0 => (Kind::Lower, place(brush)?, vec![metres("depth", -height)]),
        Edit::Raise { brush, height } => (Kind::Raise, place(brush)?, vec![metres("height", *height)]),
        Edit::Flatten { brush, level } => (Kind::Flatten, place(brush)?, vec![("level", level.map(single))]),
        Edit::Stamp { brush, image, height } => {
            (Kind::Stamp, place(brush)?, vec![("file", Some(image.file()?.into())), metres("height", *height)])
        }
        Edit::Road(it) => (Kind::Road, Vec::new(), road(it)),
        Edit::Hole(brush) => (Kind::Hole, place(brush)?, Vec::new()),
        _ => return None,
    };
    let keys = [("kind", Some(kind.name().into()))].into_iter().chain(place).chain(own);
    Some(keys.filter_map(|(key, value)| Some((key, value?))).collect())
}

type Keys = Vec<(&'static str, Option<Value>)>;

fn place(brush: &Brush) -> Option<Keys> {
    let shape = match brush.shape {
        BrushShape::Circle(radius) => ("radius", Some(single(radius))),
        BrushShape::Rectangle(size) => ("size", Some(Value::from_iter(size.map(single)))),
        _ => return None,
    };
    let turn = (brush.turn != 0.0).then(|| single(brush.turn));
    Some(vec![("at", Some(point(brush.at))), shape, ("turn", turn), ("falloff", brush.falloff.map(single))])
}

fn road(road: &Road) -> Keys {
    let usual = usual_road();
    let mut points: Array = road.points.iter().map(waypoint).collect();
    if points.len() > POINTS_IN_A_LINE {
        points.iter_mut().for_each(|point| point.decor_mut().set_prefix("\n  "));
        points.set_trailing_comma(true);
        points.set_trailing("\n");
    }
    let unusual = |value: f32, usual: f32| (value != usual).then(|| single(value));
    vec![
        ("points", Some(points.into())),
        ("width", unusual(road.width, usual.width)),
        ("shoulder", unusual(road.shoulder, usual.shoulder)),
        ("grade", unusual(road.grade, usual.grade)),
        ("surface", (road.surface != usual.surface).then(|| road.surface.name().into())),
        ("colour", (road.colour != usual.colour).then(|| road.colour.to_string().into())),
    ]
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
