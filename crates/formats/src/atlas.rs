//! A world's atlas as JSON. `docs/atlas.md` describes it.

use std::io::{self, Write};

use seamkit_contract::{Crossing, DrawnRange, Point, RoadPoint, SurveyedRoad, SurveyedSite};
use seamkit_world::{Atlas, Lake, Mouth, River, RiverStation};
use serde_json::{Value as Json, json};

use crate::json::number;
use crate::json_stream::JsonStream;

/// Goes up when a key is taken away or changes its meaning.
const VERSION: u32 = 1;

/// Writes an atlas, with a line for each thing in it.
pub fn write_atlas(atlas: &Atlas, out: impl Write) -> io::Result<()> {
    JsonStream::document(out, |json| {
        json.keys(&head(atlas))?;
        lists(atlas).into_iter().try_for_each(|(key, items)| json.list(key, Some(items.map(Ok))))
    })
}

/// The same in memory.
pub fn atlas_json(atlas: &Atlas) -> Json {
    let mut json = head(atlas);
    lists(atlas).into_iter().for_each(|(key, items)| json[key] = items.collect());
    json
}

fn head(Atlas { extent, .. }: &Atlas) -> Json {
    let [from, to] = [extent.at, extent.last().offset(1, 1)].map(|corner| flat(corner.origin()));
    json!({ "atlas": VERSION, "from": from, "to": to })
}

fn lists(atlas: &Atlas) -> [(&'static str, Box<dyn Iterator<Item = Json> + '_>); 6] {
    let crossings =
        atlas.roads.iter().enumerate().flat_map(|(n, it)| it.crossings.iter().map(move |it| crossing(it, n)));
    [
        ("sites", Box::new(atlas.sites.iter().map(site))),
        ("roads", Box::new(atlas.roads.iter().map(road))),
        ("crossings", Box::new(crossings)),
        ("ranges", Box::new(atlas.ranges.iter().map(range))),
        ("rivers", Box::new(atlas.rivers.iter().map(river))),
        ("lakes", Box::new(atlas.lakes.iter().map(|it| lake(it, &atlas.rivers)))),
    ]
}

fn site(it: &SurveyedSite) -> Json {
    json!({ "name": it.name, "at": place(it.at, it.level), "radius": short(it.radius), "rim": short(it.rim) })
}

fn road(it: &SurveyedRoad) -> Json {
    json!({
        "between": it.between,
        "route": it.route,
        "width": short(it.width),
        "grade": short(it.grade),
        "surface": it.surface.name(),
        "material": it.material.as_deref().unwrap_or(it.surface.name()),
        "colour": it.colour.to_string(),
        "points": line(&it.line),
    })
}

fn crossing(it: &Crossing, road: usize) -> Json {
    json!({
        "kind": it.kind.name(),
        "road": road,
        "ends": line(&it.ends()),
        "width": short(it.width),
        "water": short(it.water_level),
        "bed": short(it.bed),
        "deck": line(&it.deck),
    })
}

fn range(it: &DrawnRange) -> Json {
    json!({ "name": it.name, "points": Json::from_iter(it.points.iter().map(|&(at, height)| place(at, height))) })
}

fn river(it: &River) -> Json {
    let each = |value: fn(&RiverStation) -> Json| Json::from_iter(it.line.iter().map(value));
    let (kind, index) = match it.mouth {
        Mouth::River(index) => ("river", Some(index)),
        Mouth::Lake(index) => ("lake", Some(index)),
        Mouth::Sea => ("sea", None),
        _ => ("beyond", None),
    };
    json!({
        "name": it.name,
        "mouth": { "kind": kind, "index": index },
        "points": each(|it| place(it.at, it.level)),
        "widths": each(|it| short(it.width)),
        "speeds": each(|it| short(it.speed)),
        "discharges": each(|it| short(it.discharge)),
    })
}

fn lake(it: &Lake, rivers: &[River]) -> Json {
    let ring = |points: &Vec<Point>| Json::from_iter(points.iter().copied().map(flat));
    let outlet = it.outlet.map(|outlet| {
        let station = rivers[outlet.river].line[outlet.station];
        json!({ "river": outlet.river, "point": outlet.station, "at": place(station.at, station.level) })
    });
    json!({
        "name": it.name,
        "level": short(it.level),
        "area": short(it.area.round()),
        "outlet": outlet,
        "outline": ring(&it.outline),
        "islands": Json::from_iter(it.islands.iter().map(ring)),
    })
}

fn line(points: &[RoadPoint]) -> Json {
    points.iter().map(|point| place(point.at, point.height)).collect()
}

fn place(at: Point, height: f32) -> Json {
    let [x, z] = at.metres();
    [x, height.into(), z].into_iter().map(short).collect()
}

fn flat(at: Point) -> Json {
    at.metres().into_iter().map(short).collect()
}

/// To three decimals.
fn short(value: impl Into<f64>) -> Json {
    number((value.into() * 1000.0).round() / 1000.0)
}
