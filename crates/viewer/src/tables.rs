//! The world file's lists of tables as the page sees and changes them.

use seamkit_contract::{Point, is_same_name};
use seamkit_wire::number;
use seamkit_world::editor::{self, TableList, TextTable, TextValue};
use seamkit_world::grammar::{Form, Key, Rule};
use seamkit_world::{World, WorldText};
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use crate::change::refusal;

/// The page gets one in so many of a road's points, which are about 2 m apart.
const ROAD_STEP: usize = 4;

/// A table that is added, changed or removed. The page names it by its values, since an editor or another tab may have
/// moved it since the page saw it at `place`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TableChange {
    list: String,
    #[serde(default)]
    place: usize,
    from: Option<Map<String, Json>>,
    to: Option<Map<String, Json>>,
}

impl TableChange {
    pub(crate) fn apply(self, text: &mut WorldText) -> Result<(), String> {
        let list = TableList::ALL.into_iter().find(|list| list.name() == self.list);
        let list = list.ok_or_else(|| format!("there is no list `{}`", self.list))?;
        let (from, to) = (self.from.as_ref().map(table), self.to.as_ref().map(table));
        let Some(from) = from else {
            return to
                .map_or(Ok(()), |to| editor::add_table(text, list, &to).map(drop))
                .map_err(|error| refusal(&error));
        };
        let tables = editor::tables(text, list);
        let place = [self.place].into_iter().chain((0..tables.len()).rev()).find(|&n| tables.get(n) == Some(&from));
        let place = place.ok_or_else(|| format!("That {list} changed just then. Make the change again."))?;
        match &to {
            Some(to) => editor::set_table(text, list, place, to),
            None => editor::remove_table(text, list, place),
        }
        .map_err(|error| refusal(&error))?;
        let renamed = to.as_ref().and_then(|to| to.get("name"));
        match from.get("name").filter(|&name| list == TableList::Site && Some(name) != renamed) {
            Some(name) => follow_site(text, name, renamed),
            None => Ok(()),
        }
    }
}

/// Gives routes a site's new name. If it is gone they pass it by, and one that is left with no two stops goes too.
fn follow_site(text: &mut WorldText, old: &TextValue, new: Option<&TextValue>) -> Result<(), String> {
    for (place, route) in editor::tables(text, TableList::Route).into_iter().enumerate().rev() {
        let Some(TextValue::List(stops)) = route.get("between") else { continue };
        if !stops.iter().any(|stop| is_same_stop(stop, old)) {
            continue;
        }
        let followed = stops.iter().filter_map(|stop| if is_same_stop(stop, old) { new } else { Some(stop) });
        let mut kept = Vec::from_iter(followed.cloned());
        kept.dedup_by(|a, b| is_same_stop(a, b));
        match kept.len() {
            0 | 1 => editor::remove_table(text, TableList::Route, place),
            _ => editor::set_table(text, TableList::Route, place, &route.with("between", TextValue::List(kept))),
        }
        .map_err(|error| refusal(&error))?;
    }
    Ok(())
}

fn is_same_stop(a: &TextValue, b: &TextValue) -> bool {
    if let (TextValue::Text(a), TextValue::Text(b)) = (a, b) { is_same_name(a, b) } else { a == b }
}

/// Each list's tables.
pub(crate) fn describe(text: &WorldText) -> Json {
    let json = |tables: Vec<TextTable>| tables.into_iter().map(|table| value_json(&table.into())).collect::<Json>();
    editor::all_tables(text).map(|(list, tables)| (list.name(), json(tables))).collect()
}

/// What the tables leave open: where each site came to lie, and the way that each route takes.
pub(crate) fn survey(world: &World) -> Json {
    let place = |at: Point| at.metres().map(|metres| number(metres.round()));
    let sites = world.sites().map(|site| json!({ "name": site.name, "at": place(site.at) }));
    let roads = world.roads().filter(|road| road.route.is_some()).map(|road| {
        let line = road.line.iter().step_by(ROAD_STEP).chain(road.line.last()).map(|point| place(point.at));
        json!({ "route": road.route, "line": Vec::from_iter(line) })
    });
    json!({ "sites": Json::from_iter(sites), "roads": Json::from_iter(roads) })
}

/// For each list, the keys that a control can set, each described as a knob is; and the keys of each kind of table.
pub(crate) fn forms() -> Json {
    let form = |list: TableList| {
        let table = list.grammar()?;
        let kinds = table.rules.iter().flat_map(|rule| if let Rule::Kinds(kinds) = rule { *kinds } else { &[] });
        let kinds: Json = kinds.map(|kind| (kind.name, Json::from_iter(kind.keys()))).collect();
        Some((list.name(), json!({ "keys": Json::from_iter(table.keys().filter_map(knob)), "kinds": kinds })))
    };
    TableList::ALL.into_iter().filter_map(form).collect()
}

fn knob(key: &Key) -> Option<Json> {
    let mut knob = match key.form.alternatives().first()? {
        Form::Number(range) => json!({ "type": "number", "min": range.start(), "max": range.end() }),
        Form::Positive(most) => json!({ "type": "number", "min": 0, "max": most }),
        Form::Choice(names) => json!({ "type": "choice", "options": names }),
        Form::Switch => json!({ "type": "switch" }),
        Form::Text => json!({ "type": "text" }),
        Form::Colour => json!({ "type": "colour" }),
        Form::Kit => json!({ "type": "kit" }),
        _ => return None,
    };
    (knob["name"], knob["help"]) = (key.name.into(), key.help().replace('`', "").into());
    if let Some(default) = key.default().and_then(|text| serde_json::from_str(&text).ok()) {
        knob["default"] = default;
    }
    Some(knob)
}

fn table(keys: &Map<String, Json>) -> TextTable {
    let keys = keys.iter().filter_map(|(key, json)| Some((key, value(json)?)));
    keys.fold(TextTable::default(), |table, (key, value)| table.with(key, value))
}

/// TOML has no null, which is left out.
fn value(json: &Json) -> Option<TextValue> {
    Some(match json {
        Json::Null => return None,
        Json::Bool(on) => TextValue::Switch(*on),
        Json::Number(number) => TextValue::Number(number.as_f64()?),
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => items.iter().filter_map(value).collect(),
        Json::Object(keys) => table(keys).into(),
    })
}

fn value_json(value: &TextValue) -> Json {
    match value {
        TextValue::Number(value) => number(*value),
        TextValue::Switch(on) => json!(on),
        TextValue::Text(text) => json!(text),
        TextValue::List(items) => items.iter().map(value_json).collect(),
        TextValue::Table(table) => table.iter().map(|(key, value)| (key, value_json(value))).collect(),
    }
}
