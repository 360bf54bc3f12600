//! The schema of a world's settings, layout and images.

use seamkit_contract::{CONTRACT_VERSION, ChunkPos, HEIGHT_LIMIT, Pitch};
use seamkit_world::internal::DEFAULT_SEED;
use serde_json::{Value as Json, json};

use super::edit::edit;
use super::kits::{kit, recipe};
use super::shape::{
    Keys, Shape, above_zero, choice, count, counted, either, height, image_keys, list, number, one_key_of, one_or_pair,
    pair, plain, table, text, whole,
};

pub(super) fn world() -> Json {
    let tables = [
        ("elevation", elevation().about("Where land and sea lie: endless noise, derived from the map, or a table")),
        ("block", list(block()).and(json!({ "minItems": 1 })).about("A rectangle of chunks with one kit")),
        ("map", map().about("A layout that is drawn in letters")),
        ("auto", auto().about("A layout in which each chunk picks its kit by elevation and climate")),
        ("density_map", list(density_map()).about("A grey image that scales the density of scatter")),
        ("edit", list(edit()).about("A change to the ground, made after the kits and in the file's order")),
    ];
    table(settings().into_iter().chain(tables), &[]).and(one_key_of(&["block", "map", "auto"]))
}

fn settings() -> Keys {
    let contract = json!({ "type": "integer", "enum": [CONTRACT_VERSION] }).usually(CONTRACT_VERSION);
    let seed = either([json!({ "type": "integer", "minimum": 0 }), text().and(json!({ "pattern": "^[0-9]{1,20}$" }))]);
    let sea_level = either([height(), choice(&["none"])]).usually(0);
    let heights = pair(number(-f64::from(HEIGHT_LIMIT)..=f64::from(HEIGHT_LIMIT)));
    vec![
        ("contract", contract.about("The version of the contract that the file was written for")),
        ("seed", seed.usually(DEFAULT_SEED).about("Decides the base and every feature. Quote one from 2^63 up")),
        ("pitch", pitch().usually(1).about("Metres between vertices, for blocks that name none")),
        ("sea_level", sea_level.about("The height of the sea in metres, or \"none\" for a dry world")),
        ("relief", number(0.0..=4.0).usually(1).about("Scales the base's small bumps, from 0 to 4")),
        ("blend", choice(&["straight", "organic", "none"]).about("How the colours of blocks meet")),
        ("height_range", heights.about("The metres that a heightfield's lowest and highest value stand for")),
        ("rivers", rivers().usually(1).about("How many rivers there are, from 0 to 3; or a table with their size too")),
    ]
}

fn rivers() -> Json {
    let [amount, switch, none] = [number(0.0..=3.0), json!({ "type": "boolean" }), choice(&["none"])];
    let short = either([amount.clone(), switch.clone(), none.clone()]);
    let keys = [
        ("amount", short.usually(1).about("How many rivers there are, from 0 to 3")),
        ("size", number(0.5..=2.0).usually(1).about("Scales their width, from 0.5 to 2")),
    ];
    either([amount, switch, none, table(keys, &[])])
}

fn elevation() -> Json {
    let row = list(height()).and(json!({ "minItems": 1 }));
    let keys = [
        ("heights", list(row).and(json!({ "minItems": 1 })).about("Rows of metres, from north to south")),
        (
            "spacing",
            number(0.01..=100_000.0).about("Metres between samples; between `heights` with no `detail`, at least 8"),
        ),
        ("origin", point().about("Where the north-west sample lies, as [x, z] in metres")),
        ("size", lengths().about("Metres from the image's first sample to its last: along x, or [x, z]")),
        ("range", pair(height()).about("The metres of black and of white")),
        (
            "detail",
            number(0.0..=2.0)
                .usually(1)
                .about("Scales the gullies and bumps that are added. With it, `heights` are the ground itself"),
        ),
        (
            "encoding",
            choice(&["grey", "terrain-rgb", "terrarium"])
                .usually("grey")
                .about("What the colours of the image stand for"),
        ),
        (
            "height_unit",
            choice(&["metres", "feet", "us-feet"]).about("The unit of the file's heights, in place of what it says"),
        ),
        (
            "voids",
            choice(&["fill", "sea"])
                .usually("fill")
                .about("What a missing sample is: ground like that round it, or the sea"),
        ),
    ];
    let need_a_file = ["size", "range", "first_row", "pixels", "byte_order", "encoding", "height_unit", "voids"]
        .map(|key| (key, ["file"]));
    let both = [["size", "spacing"], ["range", "height_unit"]].map(|keys| json!({ "required": keys }));
    let rules = json!({ "dependencies": Json::from_iter(need_a_file), "not": { "anyOf": both } });
    let table = table(keys.into_iter().chain(image_keys()), &[]).and(one_key_of(&["heights", "file"])).and(rules);
    either([choice(&["noise", "map"]), table])
}

fn block() -> Json {
    let keys = vec![
        ("at", place().about("The block's lowest chunk, as [x, z]")),
        ("size", one_or_pair(count()).usually(1).about("Chunks a side, or [x, z]")),
        ("pitch", pitch().about("Metres between vertices, if not the world's")),
    ];
    recipe(keys, &["at"])
}

fn map() -> Json {
    let entry = either([kit(), choice(&["none"]), recipe(Vec::new(), &[])]);
    let legend =
        json!({ "type": "object", "propertyNames": { "minLength": 1, "maxLength": 1 }, "additionalProperties": entry });
    let keys = [
        ("rows", text().about("A line of letters for each row, from north to south")),
        ("legend", legend.about("For each letter: a kit, a table with `kit` and `knobs`, or \"none\" for no block")),
        ("at", place().usually([0, 0]).about("The chunk of the first letter, as [x, z]")),
        ("cell", count().usually(1).about("Chunks along the side of a letter")),
    ];
    table(keys, &["rows", "legend"])
}

fn auto() -> Json {
    let candidate = vec![
        (
            "elevation",
            pair(json!({ "type": "number" })).about("The metres above the sea that it suits, as [low, high]"),
        ),
        (
            "climate",
            pair(number(0.0..=1.0)).about("The climates that it suits, from 0 (cold and wet) to 1 (hot and dry)"),
        ),
        ("weight", above_zero().usually(1).about("Its share of the ground that several kits suit")),
    ];
    let keys = [
        ("size", either([count(), pair(count()), choice(&["endless"])]).about("Chunks a side, [x, z], or \"endless\"")),
        ("at", place().about("The lowest chunk, as [x, z], if the layout is not to be centred on the origin")),
        ("kits", counted(either([kit(), recipe(candidate, &[])]), 1..=256).about("The kits to pick from")),
    ];
    table(keys, &["size", "kits"])
}

fn density_map() -> Json {
    let keys = [
        ("kit", kit()),
        ("layer", text().about("The one scatter layer that it scales")),
        ("range", pair(number(0.0..=16.0)).usually([0, 1]).about("The factors on black and on white")),
        ("size", lengths().about("The metres that it covers: along x, or [x, z]")),
        ("origin", point().about("Its north-west corner, as [x, z] in metres")),
    ];
    table(image_keys().into_iter().chain(keys), &["file"])
}

fn pitch() -> Json {
    json!({ "type": "number", "enum": Pitch::ALL.map(|pitch| plain(pitch.metres().into())) })
}

/// A chunk.
fn place() -> Json {
    pair(whole(-ChunkPos::LIMIT..=ChunkPos::LIMIT))
}

/// A corner of an image, which may lie outside any world.
fn point() -> Json {
    pair(number(-2e7..=2e7))
}

fn lengths() -> Json {
    one_or_pair(above_zero().and(json!({ "maximum": 40_000_000 })))
}
