//! `seamkit schema`, held to the parser by way of the worlds in `digests/worlds`, which use every key.
//!
//! `.ci/schema` gives the schema to a validator that is not ours.

mod parts;

use std::collections::BTreeSet;
use std::fs;

use seamkit::{FileError, KnobKind, World};
use serde_json::{Value as Json, json};

use self::parts::{Part, Place, SCHEMA, parts};
use crate::kits::{seamkit, stdout};

/// Like no key, choice or kit.
const NONSENSE: &str = "9999999999";

fn names(list: &Json) -> BTreeSet<String> {
    list.as_array().into_iter().flatten().map(|name| name.as_str().unwrap().into()).collect()
}

fn keys(table: &Json) -> BTreeSet<String> {
    table["properties"].as_object().unwrap().keys().cloned().collect()
}

fn tables() -> impl Iterator<Item = Part> {
    parts().into_iter().filter(|part| part.shape["properties"].is_object())
}

#[test]
fn the_committed_copy_is_current() {
    let mend = "run `cargo run -- schema --out world.schema.json`";
    assert!(stdout(&["schema"]) == include_str!("../../../world.schema.json"), "{mend}");
}

#[test]
fn it_is_written_only_to_a_json_file() {
    let folder = tempfile::tempdir().unwrap();
    let code = |name| seamkit(&["schema", "--out", name]).current_dir(&folder).output().unwrap().status.code();
    assert_eq!([code("world.toml"), code("a.json")], [Some(2), Some(0)]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(folder.path().join("a.json")).unwrap(), stdout(&["schema"]));
}

#[test]
fn the_pinned_worlds_use_every_key() {
    let parts = parts();
    assert!(parts[0].places.iter().all(|world| world.changed(|_| {}).is_ok()));
    let used = BTreeSet::from_iter(parts.iter().filter(|part| !part.places.is_empty()).map(|part| &part.name));
    let unused = Vec::from_iter(parts.iter().map(|part| &part.name).filter(|name| !used.contains(name)));
    assert!(unused.is_empty(), "use these in a new world in digests/worlds, and pin it: {unused:?}");
    assert!(used.iter().any(|name| *name == "world.edit.road.points.height"));
}

#[test]
fn no_table_takes_a_key_that_the_schema_lacks() {
    let used = Vec::from_iter(tables().flat_map(|part| part.places));
    let all = BTreeSet::from_iter(tables().flat_map(|part| keys(&part.shape)).chain([NONSENSE.into()]));
    for Part { name, shape, places } in tables() {
        assert_eq!(shape["additionalProperties"], false, "{name}");
        for key in all.difference(&keys(&shape)) {
            // A value that the key takes in its own table.
            let value = used.iter().find_map(|place| place.value().get(key).cloned());
            assert!(places[0].changed(|table| table[key] = value.unwrap_or(json!(1))).is_err(), "{name}.{key}");
        }
    }
}

#[test]
fn a_key_is_required_just_where_the_parser_needs_it() {
    // A RAW file that is not square needs `pixels`, and greys need `range`. A schema cannot see the file.
    let of_the_file = |name: &str, key: &str| key == "pixels" || (name, key) == ("world.elevation", "range");
    for Part { name, shape, places } in tables() {
        let either = shape["oneOf"].as_array().into_iter().flatten().flat_map(|one| names(&one["required"]));
        let required = BTreeSet::from_iter(names(&shape["required"]).into_iter().chain(either));
        for key in keys(&shape).into_iter().filter(|key| !of_the_file(&name, key)) {
            let mut users = places.iter().filter(|place| place.value().get(&key).is_some());
            // As a circle's `at` needs its `radius`.
            let is_needed = users.clone().all(|place| {
                let mut rules = shape["dependencies"].as_object().into_iter().flatten();
                rules.any(|(other, needs)| place.value().get(other).is_some() && names(needs).contains(&key))
            });
            let optional =
                users.any(|place| place.changed(|it| drop(it.as_object_mut().unwrap().remove(&key))).is_ok());
            assert_ne!(optional, required.contains(&key) || is_needed, "{name}.{key}");
        }
    }
}

#[test]
fn the_parser_takes_each_choice_and_refuses_another() {
    let choices = Vec::from_iter(parts().into_iter().filter(|part| part.shape["enum"].is_array()));
    assert!(choices.len() > 10);
    for Part { name, shape, places } in choices {
        // A choice may not suit the rest of its world. That is another complaint, or one about another place.
        let complaint = |value: &Json| {
            let error = places[0].set(value.clone()).err()?;
            Some((error.position(), error.message().replace(value.to_string().trim_matches('"'), "")))
        };
        let nonsense = complaint(&json!(NONSENSE));
        assert!(nonsense.is_some(), "{name}");
        let mut taken = shape["enum"].as_array().unwrap().iter().map(|value| complaint(value) != nonsense);
        // These name only a kit that their world has.
        let is_of_world = ["world.density_map.kit", "world.material.kits", "world.layer.kits"].contains(&&*name);
        assert!(if is_of_world { taken.any(|it| it) } else { taken.all(|it| it) }, "{name}");
    }
}

#[test]
fn ranges_end_where_the_parsers_do() {
    // Another key may stand in the way at the very end, as a road's length does of its points. That is another complaint.
    let complaint = |outcome: Result<(), FileError>| {
        outcome.err().map(|error| error.message().replace(|c: char| !c.is_alphabetic(), ""))
    };
    for Part { name, shape, places } in parts().into_iter().filter(|part| !part.places.is_empty()) {
        for (end, outwards) in [("minimum", -1.0), ("maximum", 1.0)] {
            let Some(last) = shape[end].as_f64() else { continue };
            let step = if shape["type"] == "integer" { 1.0 } else { (last.abs() / 1000.0).max(1e-5) };
            let ends_here = |place: &Place| {
                let beyond = complaint(place.set(last + outwards * step));
                assert!(beyond.is_some(), "the parser takes {name} beyond the schema's {end}");
                complaint(place.set(last)) != beyond
            };
            assert!(places.iter().any(ends_here), "the parser refuses {name} at the schema's {end}");
        }
        assert!(shape["exclusiveMinimum"].is_null() || places[0].set(0).is_err(), "{name}");
    }
}

#[test]
fn each_kit_has_its_own_knobs_with_their_ranges_and_help() {
    let registry = seamkit::kits::bundled();
    for (index, kit) in registry.iter().enumerate() {
        let rule = &SCHEMA["definitions"]["recipe"]["allOf"][index];
        assert_eq!(rule["if"]["properties"]["kit"]["const"], kit.name());
        let table = SCHEMA.pointer(&rule["then"]["properties"]["knobs"]["$ref"].as_str().unwrap()[1..]).unwrap();
        assert_eq!(keys(table).len(), kit.knobs().iter().count());
        for (knob, _) in kit.knobs().iter() {
            let shape = &table["properties"][&knob.name];
            let range = shape["minimum"].as_f64().zip(shape["maximum"].as_f64()).map(|(low, high)| low..=high);
            assert_eq!(
                (range, shape["type"] == "integer"),
                (knob.kind.range(), matches!(knob.kind, KnobKind::Whole(_)))
            );
            assert!(shape["description"].as_str().unwrap().starts_with(&knob.help));
        }
        let defaults = keys(table).into_iter().map(|key| format!("{key} = {}\n", table["properties"][&key]["default"]));
        let text = format!(
            "contract = {}\n[[block]]\nkit = '{}'\nat = [0, 0]\n[block.knobs]\n{}",
            kit.description().contract,
            kit.name(),
            String::from_iter(defaults)
        );
        let world = World::from_toml(&text, "w.toml", &registry).unwrap();
        assert_eq!(world.blocks().next().unwrap().0.recipe().knobs().changed().count(), 0);
    }
}
