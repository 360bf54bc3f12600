//! The settings at the top of a world file.

use seamkit_contract::{Blend, Pitch};
use toml_edit::{InlineTable, Item, Value};

use super::{WorldText, put};
use crate::file::FileError;
use crate::file::grammar::read::field;
use crate::file::source::single;

/// A setting of a world file, with a value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Setting {
    /// `seed`.
    Seed(u64),
    /// `sea_level` in metres, or none for a dry world.
    SeaLevel(Option<f32>),
    /// `relief`, from 0 to 4.
    Relief(f32),
    /// The amount of `rivers`, from 0 to 3.
    Rivers(f32),
    /// The `size` of `rivers`, from 0.5 to 2.
    RiverSize(f32),
    /// `pitch`. A block that has its own keeps it.
    Pitch(Pitch),
    /// `blend`.
    Blend(Blend),
}

impl Setting {
    /// The key at the top of the file that holds it, and its value.
    pub(crate) fn written(self) -> (&'static str, Value) {
        match self {
            Setting::Seed(seed) => ("seed", i64::try_from(seed).map_or_else(|_| seed.to_string().into(), Into::into)),
            Setting::SeaLevel(level) => ("sea_level", level.map_or("none".into(), single)),
            Setting::Relief(relief) => ("relief", single(relief)),
            Setting::Rivers(amount) => ("rivers", single(amount)),
            Setting::RiverSize(size) => ("rivers", single(size)),
            Setting::Pitch(pitch) => ("pitch", single(pitch.metres())),
            Setting::Blend(blend) => ("blend", blend.name().into()),
        }
    }
}

impl WorldText {
    /// The pitch of the blocks that name none.
    pub fn pitch(&self) -> Pitch {
        field("pitch", &self.tree()).unwrap_or_default()
    }

    /// Changes a setting, or adds it after the others.
    ///
    /// # Errors
    /// If the value is out of range.
    pub fn set(&mut self, setting: Setting) -> Result<(), FileError> {
        let (key, value) = setting.written();
        if let Some(at) = room_for_first_setting(self.text()).filter(|_| self.tree().get_ref().get(key).is_none()) {
            let value = if matches!(setting, Setting::RiverSize(_)) {
                format!("{{ size = {value} }}")
            } else {
                value.to_string()
            };
            return self.adopt(self.source.spliced(&[(at..at, format!("{key} = {value}\n\n"))]));
        }
        let inner = if matches!(setting, Setting::RiverSize(_)) { "size" } else { "amount" };
        self.adopt(self.source.changed(|root| match root.get(key) {
            Some(rivers) if rivers.is_table_like() => put(&mut root[key], inner, value),
            short if inner == "size" => {
                let amount = short.and_then(Item::as_value).map(|amount| ("amount", amount.clone()));
                let mut table = InlineTable::from_iter(amount.into_iter().chain([(inner, value)]));
                table.fmt();
                put(root, key, table.into());
            }
            _ => put(root, key, value),
        }))
    }
}

/// In a file with no settings: the place below its opening comment, and above the first table and its comment.
fn room_for_first_setting(text: &str) -> Option<usize> {
    let is_remark = |line: &&str| line.trim().is_empty() || line.trim_start().starts_with('#');
    let (opening, rest) = text.split_at(text.split_inclusive('\n').take_while(is_remark).map(str::len).sum());
    // Editors look for `#:schema` only at the very top.
    let directives = opening.split_inclusive('\n').take_while(|line| line.starts_with("#:")).map(str::len).sum();
    rest.trim_start().starts_with('[').then(|| opening.rfind("\n\n").map_or(directives, |at| at + 2))
}
