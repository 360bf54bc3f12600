//! What the page's controls do to the world file's text.

use seamkit_contract::{Blend, ChunkPos, Knob, KnobKind, Pitch};
use seamkit_wire::{json_value, knob_json, metres};
use seamkit_world::{DEFAULT_SEED, FileError, LayoutKind, Setting, World, WorldText, editor};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::lone;
use crate::scene::Scene;
use crate::tables::TableChange;

const BLENDS: [(&str, Blend); 3] = [("straight", Blend::Straight), ("organic", Blend::Organic), ("none", Blend::None)];

/// An `entry` is a place among [`Scene::entries`].
#[derive(Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(crate) enum Change {
    Setting { name: String, value: Json },
    Knob { entry: usize, name: String, value: Json },
    Kit { entry: usize, kit: String },
    Cell { chunk: [i32; 2], kit: String },
    Paint { chunks: Vec<[i32; 2]>, kit: String },
    Table(TableChange),
    Roll,
}

impl Change {
    /// The changed text. `earlier` has the file's earlier versions, latest first, which know the knobs of kits that
    /// were tried before.
    pub(crate) fn applied_to(self, scene: &Scene, earlier: &[&[u8]]) -> Result<WorldText, String> {
        let mut text = scene.text.clone();
        let find = |entry: usize| scene.entries.get(entry).ok_or("that entry is no longer in the world file");
        let done = match self {
            Change::Setting { name, value } => text.set(setting(&name, &value)?),
            Change::Knob { entry, name, value } => {
                let (id, recipe) = find(entry)?;
                let value = json_value(&value);
                match recipe.description().find_knob(&name).is_some_and(|knob| knob.default == value) {
                    true => text.reset_knob(*id, &name),
                    false => text.set_knob(*id, &name, value),
                }
            }
            Change::Kit { entry, kit } => editor::return_to_kit(&mut text, find(entry)?.0, &kit, earlier),
            Change::Cell { chunk: [x, z], kit } => {
                editor::return_cell_to_kit(&mut text, ChunkPos::new(x, z), &kit, earlier)
            }
            Change::Paint { chunks, kit } => editor::paint_cells(
                &mut text,
                &Vec::from_iter(chunks.into_iter().map(|[x, z]| ChunkPos::new(x, z))),
                &kit,
            ),
            Change::Table(change) => return change.apply(&mut text).map(|()| text),
            Change::Roll => text.set(Setting::Seed(lone::roll(&scene.world))),
        };
        done.map(|()| text).map_err(|error| refusal(&error))
    }
}

/// Why a change was refused. It names no line, since the file has none with that value.
pub(crate) fn refusal(error: &FileError) -> String {
    [error.message()].into_iter().chain(error.help()).collect::<Vec<_>>().join("; ")
}

fn setting(name: &str, value: &Json) -> Result<Setting, String> {
    let number = value.as_f64().map(|number| number as f32);
    let setting = match name {
        "seed" => value.as_str().and_then(|text| text.parse().ok()).map(Setting::Seed),
        "sea" => value.as_bool().map(|on| Setting::SeaLevel(on.then_some(0.0))),
        "sea_level" => number.map(Some).map(Setting::SeaLevel),
        "relief" => number.map(Setting::Relief),
        "rivers" => number.map(Setting::Rivers),
        "river_size" => number.map(Setting::RiverSize),
        "pitch" => value.as_f64().and_then(Pitch::from_metres).map(Setting::Pitch),
        "blend" => BLENDS.iter().find(|(name, _)| value == name).map(|&(_, blend)| Setting::Blend(blend)),
        _ => return Err(format!("there is no setting `{name}`")),
    };
    setting.ok_or_else(|| match name {
        "seed" => format!("`seed` is {value}, and must be a whole number from 0 to {}", u64::MAX),
        _ => format!("`{name}` cannot be {value}"),
    })
}

/// A world's settings, each described as a knob is, with its `value`.
pub(crate) fn settings(world: &World, pitch: Pitch) -> Json {
    let base = world.base().settings();
    let usual_blend = if world.layout() == LayoutKind::Blocks { "straight" } else { "organic" };
    let mut blend = Knob::choice("blend", &BLENDS.map(|(name, _)| name), "How the colours of blocks meet");
    let mut spacing =
        Knob::number("pitch", 0.5..=4.0, 1.0, "Metres between vertices, where a block names none").unit("m");
    (blend.default, spacing.kind) = (usual_blend.into(), KnobKind::Pitch);
    let sea = base.sea_level.map(|level| {
        // The slider's range holds still while it is dragged.
        let reach = if level.abs() <= 100.0 { 100.0 } else { 10_000.0 };
        (Knob::number("sea_level", -reach..=reach, 0.0, "The height of the sea").unit("m"), metres(level))
    });
    let others = [
        (Knob::number("relief", 0.0..=4.0, 1.0, "Scales the base's small bumps"), metres(base.relief)),
        (Knob::number("rivers", 0.0..=3.0, 1.0, "How many rivers there are"), metres(base.rivers.amount)),
        (Knob::number("river_size", 0.5..=2.0, 1.0, "Scales the rivers' width"), metres(base.rivers.size)),
        (spacing, metres(pitch.metres())),
        (blend, json!(BLENDS.iter().find(|(_, blend)| *blend == world.blend()).map(|(name, _)| name))),
    ];
    let wet = (Knob::switch("sea", true, "Whether there is a sea"), json!(base.sea_level.is_some()));
    let described = [wet].into_iter().chain(sea).chain(others).map(|(knob, value)| {
        let mut knob = knob_json(&knob);
        knob["value"] = value;
        knob
    });
    let seed =
        json!({ "name": "seed", "type": "seed", "default": DEFAULT_SEED.to_string(), "value": base.seed.to_string() });
    [seed].into_iter().chain(described).collect()
}
