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
        Edit::Road(road) => {
            let mut record = json!({
                "kind": "road",
                "points": Json::from_iter(road.points.iter().map(waypoint)),
                "width": setting(road.width),
                "shoulder": setting(road.shoulder),
                "grade": setting(road.grade),
                "surface": road.surface.name(),
                "colour": road.colour.to_string(),
                "crossing": road.crossing.name(),
            });
            if let Some(material) = &road.material {
                record["material"] = json!(material);
            }
            record
        }
        Edit::Hole(brush) => placed(json!({ "kind": "hole" }), brush),
        Edit::Smooth { brush, strength } => placed(json!({ "kind": "smooth", "strength": setting(*strength) }), brush),
        Edit::Scatter { brush, density, layer } => {
            placed(json!({ "kind": "scatter", "density": setting(*density), "layer": layer }), brush)
        }
        Edit::Stroke { edit, through } => {
            let mut stroke = record(edit);
            let rest = through.iter().map(|point| json!(point.metres().map(number)));
            stroke["points"] = Json::from_iter([stroke["at"].clone()].into_iter().chain(rest));
            stroke
        }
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
