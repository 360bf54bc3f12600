//! The `manifest.json` that tells what a build made, and from what.

mod edit;
pub(crate) mod old;

use std::io::{self, Seek, SeekFrom, Write};

use seamkit_contract::{Block, CHUNK_SIZE, Contract, Elevation, KnobValue};
use seamkit_formats::json::{LARGEST_SAFE_INTEGER, number, setting};
use seamkit_formats::{Catalogue, Frame, Heightfields, JsonStream};
use seamkit_output::{Digest, Hashing};
use seamkit_world::{Candidate, Extent, Import, LayoutKind, World};
use serde_json::{Value as Json, json};

use crate::counts::InstanceCounts;
use crate::{Build, Summary};

/// Goes up when a key is taken away or changes its meaning.
const MANIFEST_VERSION: u32 = 1;
/// How a manifest ends when it is hashed. Its `check` then takes the place of the zeros.
pub(crate) const UNCHECKED_END: &str = "00000000000000000000000000000000\"\n}\n";
/// Heights that are the ground itself, and come from no file, are listed up to this many.
const MOST_LISTED_HEIGHTS: usize = 257 * 257;

/// What a manifest tells of. It holds no time and no path, so the same world gives the same bytes anywhere.
pub(crate) struct Manifest<'a> {
    pub world: &'a World,
    pub build: &'a Build,
    pub catalogue: &'a Catalogue,
    pub summary: &'a Summary,
    pub counts: &'a InstanceCounts,
    pub heightfields: Option<&'a Heightfields<'a>>,
    pub backdrop: Option<Json>,
}

impl Manifest<'_> {
    /// The lists that grow with the world come last, an item at a time: the `levels` of each chunk, and the `files`.
    pub(crate) fn write(
        &self,
        out: &mut (impl Write + Seek),
        levels: impl Iterator<Item = io::Result<Json>>,
        files: impl Iterator<Item = io::Result<Json>>,
    ) -> io::Result<()> {
        let mut hashing = Hashing::new(&mut *out);
        JsonStream::document(&mut hashing, |json| {
            json.keys(&self.head())?;
            json.indented_list("blocks", blocks(self.world, self.counts))?;
            json.list("materials", Some(self.catalogue.manifest(self.build.materials).map(Ok)))?;
            json.keys(&self.totals())?;
            self.backdrop.iter().try_for_each(|it| json.keys(&json!({ "backdrop": it })))?;
            json.object("heightfields", |json| self.heightfields.map_or(Ok(()), |fields| fields.manifest(json)))?;
            json.list("owners", (self.world.layout() != LayoutKind::Blocks).then(|| owners(self.world).map(Ok)))?;
            json.list("lod", self.build.lod.then_some(levels))?;
            json.list("files", Some(files))?;
            json.keys(&json!({ "check": Digest::default() }))
        })?;
        let check = String::from(hashing.digest());
        out.seek(SeekFrom::End(-(UNCHECKED_END.len() as i64)))?;
        out.write_all(check.as_bytes())
    }

    fn head(&self) -> Json {
        let Manifest { world, build, .. } = *self;
        let base = world.base().settings();
        let seed = if base.seed > LARGEST_SAFE_INTEGER { json!(base.seed.to_string()) } else { json!(base.seed) };
        let frame = Frame::new(build.mesh, world.extent());
        let mut head = json!({
            "manifest": MANIFEST_VERSION,
            "contract": base.contract.number(),
            "seed": seed,
            "base": {
                "sea_level": base.sea_level.map(setting),
                "relief": setting(base.relief),
                "rivers": { "amount": setting(base.rivers.amount), "size": setting(base.rivers.size) },
                "elevation": elevation(world),
            },
            "imports": Json::from_iter(world.imports().iter().map(import)),
            "layout": world.layout().name(),
            "blend": world.blend().name(),
            "formats": Json::from_iter(build.formats.iter().map(|format| format.name())),
            "shading": build.shading.name(),
            "split": build.split,
            "scatter": build.scatter,
            "origin": { "chunk": [frame.origin.x, frame.origin.z], "metres": frame.origin.origin().metres().map(number) },
            "uv_repeat": number(frame.uv_repeat),
            "bake": build.bake.map(|bake| setting(bake.pixels())),
            "chunk_size": CHUNK_SIZE,
            "extent": { "at": [world.extent().at.x, world.extent().at.z], "size": world.extent().size },
        });
        if base.contract > Contract::One {
            let land = base.land;
            head["base"]["land"] = json!({
                "scale": setting(land.scale),
                "mountains": setting(land.mountains),
                "sea": setting(land.sea),
                "temperature": setting(land.temperature),
                "moisture": setting(land.moisture),
            });
        }
        if world.is_region() {
            head["extent"]["region"] = json!(true);
        }
        head
    }

    /// The keys that follow the blocks.
    fn totals(&self) -> Json {
        let Manifest { world, summary, heightfields, .. } = *self;
        let range = heightfields.map(Heightfields::range).or(world.given_height_range());
        json!({
            "edits": Json::from_iter(world.edits().iter().map(|(_, it)| edit::record(it))),
            "chunks": summary.chunks,
            "triangles": { "ground": summary.ground_triangles, "water": summary.water_triangles },
            "instances": summary.instances,
            "ground": { "lowest": number(summary.lowest.into()), "highest": number(summary.highest.into()) },
            "height_range": range.map(|range| [*range.start(), *range.end()].map(setting)),
            "edges_compared": summary.edges_compared,
        })
    }
}

fn elevation(world: &World) -> Json {
    let elevation = &world.base().settings().elevation;
    let Elevation::Grid(grid) = elevation else { return json!({ "kind": "noise" }) };
    let samples = [grid.rows().next().map_or(0, <[f32]>::len), grid.rows().len()];
    let mut about = json!({
        "kind": if grid.detail().is_some() { "imported" } else { "grid" },
        "origin": grid.origin().metres().map(number),
        "spacing": grid.spacing().map(setting),
        "samples": samples,
    });
    if let Some(detail) = grid.detail() {
        let range = grid.rows().flatten().fold([f32::MAX, f32::MIN], |[low, high], &h| [low.min(h), high.max(h)]);
        (about["range"], about["detail"]) = (json!(range.map(setting)), setting(detail));
    }
    if grid.has_canyons() {
        about["canyons"] = json!(true);
    }
    // A survey can be millions of heights, and `imports` identifies a file.
    let is_file = world.imports().iter().any(|import| import.table == "elevation");
    if grid.detail().is_none() || !is_file && samples[0] * samples[1] <= MOST_LISTED_HEIGHTS {
        about["heights"] = Json::from_iter(grid.rows().map(|row| Json::from_iter(row.iter().copied().map(setting))));
    }
    about
}

/// The folders in a file's name are left out.
fn import(Import { table, name, bytes, sha256, .. }: &Import) -> Json {
    json!({ "table": table, "name": name.rsplit(['/', '\\']).next(), "bytes": bytes, "sha256": sha256 })
}

/// The index of each chunk's block, in rows over the extent.
fn owners(world: &World) -> impl Iterator<Item = Json> {
    let Extent { at, size: [width, depth] } = world.extent();
    (0..depth as i32).map(move |dz| Json::from_iter((0..width as i32).map(|dx| world.block_index(at.offset(dx, dz)))))
}

fn blocks(world: &World, counts: &InstanceCounts) -> impl Iterator<Item = Json> {
    let mut candidates = world.candidates();
    world.blocks().enumerate().map(move |(index, placed)| {
        let mut block = block(index, placed, counts);
        if let Some(Candidate { elevation, climate, weight, .. }) = candidates.next() {
            block["elevation"] = json!([*elevation.start(), *elevation.end()].map(setting));
            block["climate"] = json!([*climate.start(), *climate.end()].map(setting));
            block["weight"] = setting(*weight);
        }
        block
    })
}

fn block(index: usize, (block, extent): (&Block, Extent), counts: &InstanceCounts) -> Json {
    let recipe = block.recipe();
    let knobs = recipe.knobs().iter().map(|(knob, value)| match value {
        KnobValue::Number(value) => (&knob.name, number(*value)),
        KnobValue::Switch(on) => (&knob.name, json!(on)),
        other => (&knob.name, json!(other.to_string())),
    });
    let mut object = json!({
        "kit": recipe.name(),
        "version": recipe.description().version,
        "at": [extent.at.x, extent.at.z],
        "size": extent.size,
        "pitch": setting(block.pitch().metres()),
        "knobs": Json::from_iter(knobs),
        "layers": counts.layers(index, block),
    });
    if let Some(sha256) = recipe.sha256() {
        (object["kit_name"], object["sha256"]) = (json!(recipe.description().name), json!(sha256));
    }
    object
}
