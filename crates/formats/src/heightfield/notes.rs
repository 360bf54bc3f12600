//! What an importer must be told: as JSON for the manifest, and the same as text.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use serde_json::{Value as Json, json};

use super::{Heightfields, Sheet, kit_names};
use crate::json::{number, setting};
use crate::json_stream::JsonStream;

impl Heightfields<'_> {
    /// The one range of all tiles of all formats.
    pub fn range(&self) -> RangeInclusive<f32> {
        self.contents.range.clone()
    }

    /// The manifest's entry for each format.
    pub fn manifest<W: Write>(&self, json: &mut JsonStream<W>) -> io::Result<()> {
        self.sheets.iter().try_for_each(|sheet| json.object(sheet.folder, |json| self.describe(sheet, json)))
    }

    /// The name and the text of each format's `import.txt`.
    pub fn notes(&self) -> impl Iterator<Item = (String, String)> {
        self.sheets.iter().map(|sheet| (format!("{}/import.txt", sheet.folder), self.note(sheet)))
    }

    fn describe<W: Write>(&self, sheet: &Sheet, json: &mut JsonStream<W>) -> io::Result<()> {
        let (target, tiling) = (&sheet.target, sheet.target.tiling());
        let tile = |index| {
            let rect = tiling.tile(index);
            json!({
                "heights": self.path(sheet, index, &sheet.maps[0]),
                "corner": rect.at.map(|sample| number(sample as f64 * f64::from(self.request.pitch.metres()))),
                "importer": target.tile_settings(&self.contents, rect),
            })
        };
        json.keys(&json!({
            "pitch": setting(self.request.pitch.metres()),
            "samples": tiling.first.size,
            "grid": tiling.count,
            "shared_edges": tiling.shared_edges,
            "origin": target.frame().origin.map(number),
            "kits": kit_names(self.contents.world),
            "maps": Json::from_iter(sheet.maps.iter().map(|map| (&map.name, map.holds.as_str()))),
            "importer": target.settings(&self.contents),
        }))?;
        json.list("tiles", Some(tiling.indices().map(tile).map(Ok)))
    }

    fn note(&self, sheet: &Sheet) -> String {
        let (target, tiling) = (&sheet.target, sheet.target.tiling());
        let ([width, depth], [columns, rows]) = (tiling.first.size, tiling.count);
        let count = match (self.request.tile.is_some(), tiling.shared_edges) {
            (false, _) => "One image".into(),
            (true, true) => format!("{columns} by {rows} tiles, which share their edges, each"),
            (true, false) => format!("{columns} by {rows} tiles, which share no edge, each"),
        };
        let mut lines = vec![format!("{count} of {width} by {depth} samples, {} m apart.", self.request.pitch)];
        let [x, z] = target.frame().origin;
        if [x, z] != [0.0; 2] {
            lines.push(format!("The scene's origin is the world's x = {x} m, z = {z} m."));
        }
        if let Some(sea) = self.contents.world.base().settings().sea_level {
            lines.push(format!("The sea lies at a height of {sea} m."));
        }
        lines.extend(section("Type into the importer", &target.settings(&self.contents)));
        for index in tiling.indices() {
            let title = format!("For {}", self.file_name(sheet, index, &sheet.maps[0]));
            lines.extend(section(&title, &target.tile_settings(&self.contents, tiling.tile(index))));
        }
        let maps = sheet.maps.iter().map(|map| (format!("{}.{}", map.name, map.extension), map.holds.as_str()));
        lines.extend(section("Files", &Json::from_iter(maps)));
        lines.join("\n") + "\n"
    }
}

/// A title over an object's keys and values, or nothing if it has none.
fn section(title: &str, object: &Json) -> Vec<String> {
    let Some(entries) = object.as_object().filter(|entries| !entries.is_empty()) else { return Vec::new() };
    let width = entries.keys().map(String::len).max().unwrap_or(0);
    let lines = entries.iter().map(|(label, value)| format!("  {label:width$}  {}", plain(value)));
    [String::new(), format!("{title}:")].into_iter().chain(lines).collect()
}

fn plain(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        Json::Bool(on) => if *on { "on" } else { "off" }.into(),
        Json::Array(parts) => Vec::from_iter(parts.iter().map(plain)).join(", "),
        other => other.to_string(),
    }
}
