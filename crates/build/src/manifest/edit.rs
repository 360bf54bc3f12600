//! A world's edits, as the manifest records them.

use seamkit_contract::{Brush, BrushShape, Edit, Waypoint};
use seamkit_formats::json::{number, setting};
use serde_json::{Value as Json, json};

/// The keys are those of the world file. A stamp's file is named without its folders.
pub(crate) fn record(edit: &Edit) -> Json {
    match edit {
        Edit::Raise { brush, height } => placed(json!({ "kind": "raise", "height": setting(*height) }), brush),
        Edit::Flatten { brush, level } => placed(json!({ "kind": "flatten", "level": level.map(setting) }), brush),
        Edit::Stamp { brush, image, height } => {
            let file = image.file().and_then(|name| name.rsplit(['/', '\\']).next());
            placed(json!({ "kind": "stamp", "file": file, "height": setting(*height) }), brush)
        }
        Edit::Road(road) => json!({
            "kind": "road",
            "points": Json::from_iter(road.points.iter().map(waypoint)),
            "width": setting(road.width),
            "shoulder": setting(road.shoulder),
            "grade": setting(road.grade),
            "surface": road.surface.name(),
            "colour": road.colour.to_string(),
        }),
        Edit::Hole(brush) => placed(json!({ "kind": "hole" }), brush),
        _ => json!({ "kind": null }),
    }
}

fn placed(mut edit: Json, brush: &Brush) -> Json {
    edit["at"] = json!(brush.at.metres().map(number));
    match brush.shape {
        BrushShape::Circle(radius) => edit["radius"] = setting(radius),
        BrushShape::Rectangle(size) => edit["size"] = json!(size.map(setting)),
        _ => {}
    }
    edit["turn"] = setting(brush.turn);
    edit["falloff"] = json!(brush.falloff.map(setting));
    edit
}

fn waypoint(point: &Waypoint) -> Json {
    json!({ "at": point.at.metres().map(number), "height": point.height.map(setting) })
}
