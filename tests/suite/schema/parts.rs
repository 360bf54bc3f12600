//! The schema taken apart, beside the places where the pinned worlds use each part.

use std::fs;
use std::sync::LazyLock;

use seamkit::{FileError, Folder, World};
use serde_json::Value as Json;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/digests/worlds");

pub(super) static SCHEMA: LazyLock<Json> =
    LazyLock::new(|| serde_json::from_str(&crate::kits::stdout(&["schema"])).unwrap());

static WORLDS: LazyLock<Vec<Json>> = LazyLock::new(|| {
    let paths = fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path());
    let mut paths = Vec::from_iter(paths.filter(|path| path.extension().is_some_and(|ending| ending == "toml")));
    paths.sort();
    paths.iter().map(|path| toml::from_str(&fs::read_to_string(path).unwrap()).unwrap()).collect()
});

/// One form that a value may take.
pub(super) struct Part {
    /// The keys that lead to it, such as `edit.road.points`.
    pub name: String,
    pub shape: Json,
    /// Where the worlds have this value. A table's are in this very form.
    pub places: Vec<Place>,
}

/// A value of one of the pinned worlds.
#[derive(Clone)]
pub(super) struct Place {
    world: &'static Json,
    pointer: String,
}

impl Place {
    /// What the parser makes of the world with this value changed.
    pub(super) fn changed(&self, change: impl FnOnce(&mut Json)) -> Result<(), FileError> {
        let mut world = self.world.clone();
        change(world.pointer_mut(&self.pointer).unwrap());
        let (text, folder) = (toml::to_string(&world).unwrap(), Folder::of(format!("{FOLDER}/changed.toml")));
        World::from_toml_with(&text, "changed.toml", &seamkit::kits::bundled(), &folder).map(drop)
    }

    pub(super) fn set(&self, value: impl Into<Json>) -> Result<(), FileError> {
        self.changed(|old| *old = value.into())
    }

    pub(super) fn value(&self) -> &Json {
        self.world.pointer(&self.pointer).unwrap()
    }

    fn inner(&self, key: impl ToString) -> Option<Place> {
        let pointer = format!("{}/{}", self.pointer, key.to_string().replace('~', "~0"));
        self.world.pointer(&pointer).map(|_| Place { pointer, ..*self })
    }

    fn all_inner(&self) -> Vec<Place> {
        let keys = self.value().as_object().into_iter().flatten().filter_map(|(key, _)| self.inner(key));
        keys.chain((0..self.value().as_array().map_or(0, Vec::len)).filter_map(|index| self.inner(index))).collect()
    }
}

/// Every part of the schema but the knobs, which follow the kits.
pub(super) fn parts() -> Vec<Part> {
    let places = Vec::from_iter(WORLDS.iter().map(|world| Place { world, pointer: String::new() }));
    parts_of("world", &SCHEMA, &places)
}

fn parts_of(name: &str, shape: &Json, places: &[Place]) -> Vec<Part> {
    let shape = shape["$ref"].as_str().map_or(shape, |target| SCHEMA.pointer(&target[1..]).unwrap());
    let only = |is: &dyn Fn(&Json) -> bool| Vec::from_iter(places.iter().filter(|place| is(place.value())).cloned());
    if shape["type"].is_null() {
        return shape["anyOf"].as_array().unwrap().iter().flat_map(|form| parts_of(name, form, places)).collect();
    }
    if let Some(rules) = shape["then"]["allOf"].as_array() {
        let of_kind = |rule: &Json| {
            let (kind, then) = (&rule["if"]["properties"]["kind"]["const"], &rule["then"]);
            let mut shape = shape.clone();
            let keys = then["propertyNames"]["enum"].as_array().unwrap();
            shape["properties"].as_object_mut().unwrap().retain(|key, _| keys.iter().any(|own| own == key));
            shape["required"].as_array_mut().unwrap().extend(then["required"].as_array().unwrap().clone());
            for (key, only) in then["properties"].as_object().into_iter().flatten() {
                shape["properties"][key] = only.clone();
            }
            let rules = [then].into_iter().chain(then["allOf"].as_array().into_iter().flatten());
            shape["oneOf"] = rules.flat_map(|rule| rule["oneOf"].as_array().into_iter().flatten().cloned()).collect();
            shape["then"] = Json::Null;
            parts_of(&format!("{name}.{}", kind.as_str().unwrap()), &shape, &only(&|edit| edit["kind"] == *kind))
        };
        return rules.iter().flat_map(of_kind).collect();
    }
    let places = if shape["type"] == "object" { only(&Json::is_object) } else { places.to_vec() };
    let mut parts = vec![Part { name: name.into(), shape: shape.clone(), places: places.clone() }];
    for (key, inner) in shape["properties"].as_object().into_iter().flatten() {
        let places = Vec::from_iter(places.iter().filter_map(|place| place.inner(key)));
        parts.extend(parts_of(&format!("{name}.{key}"), inner, &places));
    }
    for inner in [&shape["items"], &shape["additionalProperties"]].into_iter().filter(|inner| inner.is_object()) {
        let places = places.iter().filter(|place| place.value().is_array() == (shape["type"] == "array"));
        parts.extend(parts_of(name, inner, &Vec::from_iter(places.flat_map(Place::all_inner))));
    }
    parts
}
