//! The options of a build that shape its tiles, as its record keeps them.

use seamkit_contract::message::printable;
use seamkit_contract::{ChunkPos, Pitch};
use seamkit_formats::{Bake, Format, Origin, TileSize, UvRepeat};
use seamkit_world::Shading;
use serde::{Deserialize, Serialize};

use crate::Build;

/// Each is named and spelled as on the command line. One that was not given is empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    format: String,
    shading: String,
    tile_size: String,
    pitch: String,
    lod: bool,
    no_scatter: bool,
    origin: String,
    uv_repeat: String,
    /// A record without this key is of a version that wrote nothing but GPU instances.
    #[serde(default = "on")]
    gpu_instancing: bool,
    #[serde(default)]
    materials: bool,
    #[serde(default)]
    bake: String,
}

seamkit_contract::fingerprint_fields!(Settings {
    format,
    shading,
    tile_size,
    pitch,
    lod,
    no_scatter,
    origin,
    uv_repeat,
    gpu_instancing,
    materials,
    bake
});

fn on() -> bool {
    true
}

impl Settings {
    /// Those of a plan's build, in which an automatic origin has become its chunk.
    pub(crate) fn of(build: &Build) -> Settings {
        Settings {
            format: Vec::from_iter(build.formats.iter().map(|format| format.name())).join(","),
            shading: build.shading.name().into(),
            tile_size: build.tile_size.map_or(String::new(), |size| size.cells().to_string()),
            pitch: build.pitch.map_or(String::new(), |pitch| pitch.metres().to_string()),
            lod: build.lod,
            no_scatter: !build.scatter,
            origin: match build.mesh.origin {
                Origin::Centre => "centre".into(),
                Origin::Chunk(pos) => format!("{},{}", pos.x, pos.z),
                _ => "0,0".into(),
            },
            uv_repeat: build.mesh.uv_repeat.metres().to_string(),
            gpu_instancing: build.mesh.gpu_instancing,
            materials: build.materials,
            bake: build.bake.map_or(String::new(), |bake| bake.pixels().to_string()),
        }
    }

    /// The whole build of tiles that has them, if this version knows them all.
    pub(crate) fn build(&self) -> Option<Build> {
        let named = |name| Format::ALL.iter().copied().find(|format| format.name() == name);
        let mut build = Build {
            formats: self.format.split(',').filter_map(named).collect(),
            shading: if self.shading == "flat" { Shading::Flat } else { Shading::Smooth },
            split: true,
            tile_size: self.tile_size.parse::<TileSize>().ok(),
            pitch: self.pitch.parse().ok().and_then(Pitch::from_metres),
            lod: self.lod,
            scatter: !self.no_scatter,
            materials: self.materials,
            bake: self.bake.parse().ok().and_then(Bake::new),
            ..Build::default()
        };
        build.mesh.uv_repeat = UvRepeat::new(self.uv_repeat.parse().ok()?)?;
        build.mesh.gpu_instancing = self.gpu_instancing;
        build.mesh.origin = match self.origin.split_once(',') {
            Some((x, z)) => {
                Origin::Chunk(Some(ChunkPos::new(x.parse().ok()?, z.parse().ok()?)).filter(|it| it.in_range())?)
            }
            None => Origin::Centre,
        };
        (Settings::of(&build) == *self).then_some(build)
    }

    /// The first flag in which they differ from `other`, and what each was given for it.
    pub(crate) fn difference(&self, other: &Settings) -> Option<(String, [String; 2])> {
        let [ours, theirs] = [self, other].map(|settings| serde_json::json!(settings));
        let (key, _) = ours.as_object()?.iter().find(|&(key, value)| theirs[key] != *value)?;
        let given = [&ours[key], &theirs[key]].map(|value| match value.as_str() {
            Some(text) if !text.is_empty() => printable(text),
            _ => if *value == true { "given" } else { "not given" }.into(),
        });
        Some((format!("--{}", key.replace('_', "-")), given))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_settings_of_version_0_1_0_give_the_build_that_made_their_tiles() {
        let text = r#"{"format":"glb","shading":"smooth","tile_size":"","pitch":"","lod":false,"no_scatter":false,
                       "origin":"0,0","uv_repeat":"4"}"#;
        let mesh = serde_json::from_str::<Settings>(text).unwrap().build().unwrap().mesh;
        assert_eq!((mesh.origin, mesh.gpu_instancing), (Origin::Chunk(ChunkPos::default()), true));
    }
}
