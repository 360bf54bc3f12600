//! The schema of an `[[edit]]`.

use seamkit_contract::{CHUNK_SIZE, ChunkPos, Point, Road, Surface};
use serde_json::{Value as Json, json};

use super::shape::{
    Keys, Shape, cases, choice, counted, either, given, height, image_keys, number, one_key_of, one_or_pair, pair,
    plain, table, text,
};

/// The keys that give every kind but a road its place and its outline.
const BRUSH: [&str; 4] = ["at", "radius", "size", "turn"];
/// Each kind, with the other keys that it must have and those that it may have.
const KINDS: [(&str, &[&str], &[&str]); 6] = [
    ("raise", &["height"], &["falloff"]),
    ("lower", &["depth"], &["falloff"]),
    ("flatten", &[], &["falloff", "level"]),
    ("stamp", &["file", "height"], &["falloff", "first_row", "pixels", "byte_order"]),
    ("road", &["points"], &["width", "shoulder", "grade", "surface", "colour"]),
    ("hole", &[], &[]),
];

pub(super) fn edit() -> Json {
    let kind = ("kind", choice(&KINDS.map(|(name, ..)| name)).about("What the edit does"));
    let keys = [kind].into_iter().chain(brush_keys()).chain(image_keys()).chain(road_keys());
    table(keys, &["kind"]).and(given("kind", cases("kind", KINDS.map(rules))))
}

fn rules<'a>((kind, required, optional): (&'a str, &[&str], &[&str])) -> (&'a str, Json) {
    let only = |brush: &[&str], place: &[&str]| {
        let (keys, required) = ([&["kind"], brush, required, optional].concat(), [place, required].concat());
        json!({ "propertyNames": { "enum": keys }, "required": required })
    };
    let then = if kind == "road" { only(&[], &[]) } else { only(&BRUSH, &["at"]).and(one_key_of(&["radius", "size"])) };
    (kind, then)
}

fn brush_keys() -> Keys {
    vec![
        ("at", point().about("Its middle, as [x, z] in metres")),
        ("radius", number(0.25..=4096.0).about("Makes it a circle, in metres")),
        ("size", one_or_pair(number(0.5..=8192.0)).about("Makes it a rectangle: metres along x, or [x, z]")),
        ("turn", number(-360.0..=360.0).usually(0).about("Degrees clockwise on a map")),
        ("falloff", json!({ "type": "number", "minimum": 0 }).about("The metres inside its rim over which it fades")),
        ("height", height().about("The metres that it adds; in a stamp, that white adds")),
        ("depth", number(0.0..=10_000.0).about("The metres that it takes away")),
        ("level", height().about("The height of the level ground, if not the base's at its middle")),
    ]
}

fn road_keys() -> Keys {
    let usual = Road::new([Point::default()]);
    // By way of the shortest decimal, since widening 0.12 gives 0.119999997.
    let short = |value: f32| plain(value.to_string().parse().unwrap_or(value.into()));
    let fixed = [("at", point().about("[x, z] in metres")), ("height", height().about("The road's height here"))];
    let points = counted(either([point(), table(fixed, &["at"])]), 2..=10_000);
    let surfaces = Vec::from_iter(Surface::ALL.iter().map(|surface| surface.name()));
    let colour = text().and(json!({ "pattern": "^#?[0-9a-fA-F]{6}$" }));
    vec![
        ("points", points.about("The road's way. Each is [x, z] in metres, or a table with `at` and `height`")),
        ("width", number(1.0..=100.0).usually(short(usual.width)).about("Metres across the road's level part")),
        (
            "shoulder",
            number(0.5..=100.0).usually(short(usual.shoulder)).about("Metres on each side, to meet the ground"),
        ),
        ("grade", number(0.001..=2.0).usually(short(usual.grade)).about("The road's steepest rise over run")),
        ("surface", choice(&surfaces).usually(usual.surface.name()).about("What the road is made of")),
        ("colour", colour.usually(usual.colour.to_string()).about("The road's paint, as \"#rrggbb\"")),
    ]
}

fn point() -> Json {
    let reach = f64::from((ChunkPos::LIMIT + 1) * CHUNK_SIZE);
    pair(number(-reach..=reach))
}
