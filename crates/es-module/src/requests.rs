//! What JavaScript can ask of the module.

use seamkit_contract::deferred::in_the_decoders;
use seamkit_contract::{CONTRACT_VERSION, ChunkPos, Lod, Registry, Surface, sort};
use seamkit_formats::{MeshOptions, atlas_json, to_plain_glb};
use seamkit_wire::{Packet, kit_json, object};
use seamkit_world::{
    Extent, Footing, Levels, Mesh, Piece, Probe, Shading, Solid, Terrain, World, find_kit, suitable_place,
    world_from_toml,
};
use serde_json::{Value as Json, json};

use crate::arrays;
use crate::decoders::{decode_elsewhere, open_elsewhere};
use crate::given::{Given, value};
use crate::options::{Options, PLACE, numbers, place};

/// The worlds that are kept, and the bytes of chunks that each may keep. JavaScript sends a dropped one again.
const KEPT: (usize, usize) = (4, 96 << 20);
/// The most vertices of one list of chunks or one GLB, which must fit wasm's memory several times over.
const MOST_VERTICES: usize = 8_000_000;
const MOST_LISTED: usize = 1 << 16;
const BLOCK: &[&str] = &[
    "seed",
    "at",
    "size",
    "pitch",
    "knobs",
    "shading",
    "seaLevel",
    "rivers",
    "riverSize",
    "relief",
    "contract",
    "scale",
];

pub(crate) struct Module {
    registry: Registry,
    /// By the number that JavaScript gave each, the last used first.
    worlds: Vec<(u64, Terrain)>,
}

impl Module {
    pub(crate) fn new(registry: Registry) -> Module {
        Module { registry, worlds: Vec::new() }
    }

    /// A packet with the `value`, or an `error`, or the word that a world is `unknown`.
    pub(crate) fn answer(&mut self, request: &[u8]) -> Vec<u8> {
        let (request, files) = value(request);
        let mut packet = Packet::default();
        let head = match self.run(&request, files, &mut packet) {
            Ok(Some(value)) => object!({ "value": value }),
            Ok(None) => object!({ "unknown": true }),
            Err(error) => object!({ "error": error }),
        };
        packet.finish(&head)
    }

    fn run(&mut self, request: &Json, files: &[u8], packet: &mut Packet) -> Result<Option<Json>, String> {
        let (call, id) = (request["call"].as_str().unwrap_or_default(), request["world"].as_u64().unwrap_or_default());
        let (given, options) = (&request["given"], &request["options"]);
        Ok(Some(match call {
            "about" => object!({
                "contract": CONTRACT_VERSION,
                "surfaces": Json::from_iter(Surface::ALL.iter().map(|surface| surface.name())),
                "kits": Json::from_iter(self.registry.iter().map(kit_json)),
            }),
            "kitFile" => kit_json(&open_elsewhere(files)?),
            "block" => {
                self.block(given, files, options)?.pieces.iter().map(|piece| arrays::piece(packet, piece)).collect()
            }
            "blockGlb" => glb(packet, &self.block(given, files, options)?.pieces)?,
            "world" => self.load(id, given, files)?,
            _ => {
                let Some(index) = self.worlds.iter().position(|world| world.0 == id) else { return Ok(None) };
                self.worlds[..=index].rotate_right(1);
                ask(&self.worlds[0].1, call, given, options, packet)?
            }
        }))
    }

    /// The kit is the one that is named, or else that of the `file`.
    fn block(&self, given: &Json, file: &[u8], options: &Json) -> Result<Solid, String> {
        let name = || Options::new(given, &["kit"])?.need("kit", "a kit's name, or a kit file's bytes", Json::as_str);
        let kit = if given["isFile"] == true {
            open_elsewhere(file)?
        } else {
            find_kit(&self.registry, name()?).map_err(text)?
        };
        let options = Options::new(options, BLOCK)?;
        let (base, recipe) = (options.base(&kit)?, options.with_knobs(kit)?);
        let size =
            options.get("size", "1, 2, 3 or 4", |json| (1..=Solid::LARGEST).find(|&size| *json == size))?.unwrap_or(1);
        let pitch = Solid::fit(size, options.pitch()?).map_err(text)?;
        let at = options.get("at", PLACE, place)?.or_else(|| suitable_place(&base, recipe.description(), size));
        let at = at
            .ok_or_else(|| format!("no place near the origin suits `{}`; give `at`, or another seed", recipe.name()))?;
        Solid::build(base, recipe, at, size, pitch, options.shading()?).map_err(text)
    }

    /// `files` holds the bytes of those that the request lists, one after another.
    fn load(&mut self, id: u64, given: &Json, files: &[u8]) -> Result<Json, String> {
        let files = Given::new(&given["files"], files);
        let given = Options::new(given, &["text", "name", "files"])?;
        let (source, name) =
            (given.need("text", "a string", Json::as_str)?, given.need("name", "a string", Json::as_str)?);
        let world =
            world_from_toml(source, name, &self.registry, &files, decode_elsewhere, open_elsewhere).map_err(text)?;
        let extent = world.extent();
        let about = object!({
            "contract": world.base().contract().number(),
            "extent": object!({ "at": [extent.at.x, extent.at.z], "size": extent.size }),
            "warnings": Json::from_iter(world.warnings().iter().map(text)),
        });
        let terrain = Terrain::new(world);
        terrain.set_cache_limit(KEPT.1);
        self.worlds.insert(0, (id, terrain));
        self.worlds.truncate(KEPT.0);
        Ok(about)
    }
}

fn ask(terrain: &Terrain, call: &str, given: &Json, options: &Json, packet: &mut Packet) -> Result<Json, String> {
    let given = Options::new(given, &["at", "x", "z", "origin", "direction", "reach"])?;
    Ok(match call {
        "chunks" => all_chunks(&terrain.world(), MOST_LISTED)?.iter().map(|pos| json!([pos.x, pos.z])).collect(),
        "has" => json!(
            given
                .need("at", "two numbers", |json| numbers::<2>(json).map(|_| place(json)))?
                .is_some_and(|pos| terrain.contains(pos))
        ),
        "chunk" => {
            let options = Options::new(options, &["lod", "shading"])?;
            let (lod, shading) = (options.lod()?, options.shading()?);
            let chunk = terrain.chunk(given.need("at", PLACE, place)?).map_err(text)?;
            let mut piece = Piece::of(&chunk, Shading::Smooth);
            piece.ground = Mesh::lod(&chunk, lod, shading);
            arrays::chunk(packet, &chunk, &piece)
        }
        "levels" => {
            let levels = Levels::of(&*terrain.chunk(given.need("at", PLACE, place)?).map_err(text)?);
            json!(Lod::ALL.map(|lod| object!({ "error": levels.error(lod), "distance": levels.distance(lod) })))
        }
        "query" => {
            let [x, z] = ["x", "z"].map(|name| given.need(name, "a number", Json::as_f64));
            json!(terrain.probe(x?, z?).map_err(text)?.as_ref().map(ground))
        }
        "castRay" => {
            let [origin, direction] = ["origin", "direction"].map(|name| given.need(name, "three numbers", numbers));
            let reach = given.get("reach", "a number", Json::as_f64)?.unwrap_or(f64::INFINITY);
            let hit = terrain.cast_ray(origin?, direction?, reach).map_err(text)?;
            json!(
                hit.map(|hit| object!({ "distance": hit.distance, "point": hit.point, "ground": ground(&hit.ground), "bridge": hit.bridge.is_some() }))
            )
        }
        "spawnPoint" => in_the_decoders(|| spawn_point(terrain, &given, options))?,
        "atlas" => in_the_decoders(|| atlas(&terrain.world(), options))?,
        _ => {
            let (options, world) = (Options::new(options, &["chunks", "shading"])?, terrain.world());
            let (shading, side) = (options.shading()?, world.finest_pitch().cells() + 1);
            let most = MOST_VERTICES / (side * side * if shading == Shading::Flat { 6 } else { 1 });
            let list =
                |json: &Json| json.as_array().filter(|it| (1..=most).contains(&it.len()))?.iter().map(place).collect();
            let listed = options.get("chunks", &format!("a list of 1 to {most} chunks, each {PLACE}"), list)?;
            let mut chunks: Vec<ChunkPos> = listed.map_or_else(|| all_chunks(&world, most), Ok)?;
            sort::by_key(&mut chunks, |&pos| pos);
            chunks.dedup();
            let pieces = chunks.into_iter().map(|pos| terrain.chunk(pos).map(|chunk| Piece::of(&chunk, shading)));
            glb(packet, &pieces.collect::<Result<Vec<_>, _>>().map_err(text)?)?
        }
    })
}

fn spawn_point(terrain: &Terrain, given: &Options, options: &Json) -> Result<Json, String> {
    let [x, z] = ["x", "z"].map(|name| given.need(name, "a number", Json::as_f64));
    let (options, mut it) = (Options::new(options, &["radius", "slope", "reach"])?, Footing::default());
    for (name, most, value) in [
        ("radius", Footing::WIDEST, &mut it.radius),
        ("slope", 2.0, &mut it.slope),
        ("reach", Footing::FURTHEST, &mut it.reach),
    ] {
        let within = |json: &Json| Some(json.as_f64()? as f32).filter(|number| (0.0..=most).contains(number));
        *value = options.get(name, &format!("a number from 0 to {most}"), within)?.unwrap_or(*value);
    }
    Ok(json!(terrain.spawn_point(x?, z?, it).map_err(text)?))
}

fn atlas(world: &World, options: &Json) -> Result<Json, String> {
    let (options, whole) = (Options::new(options, &["at", "size"])?, world.extent());
    let sides = |json: &Json| {
        let sides = numbers::<2>(json).filter(|sides| sides.iter().all(|&side| side >= 1.0 && side.fract() == 0.0))?;
        Some(sides.map(|side| side as u32))
    };
    let (at, size) = (options.get("at", PLACE, place)?, options.get("size", "two whole numbers of chunks", sides)?);
    let region = world.region(Extent::new(at.unwrap_or(whole.at), size.unwrap_or(whole.size)));
    let region = region.ok_or("`at` and `size` hold no chunk of the world; they count chunks of 64 m")?;
    if !region.chunk_count().is_ok_and(|count| count <= MOST_LISTED) {
        return Err(format!("an atlas covers at most {MOST_LISTED} chunks; choose a part with `at` and `size`"));
    }
    Ok(atlas_json(&region.atlas().map_err(text)?))
}

fn all_chunks(world: &World, most: usize) -> Result<Vec<ChunkPos>, String> {
    match world.chunk_count() {
        Ok(count) if count <= most => Ok(world.chunks().collect()),
        _ => {
            Err(format!("the world has more than {most} chunks, too many for one call; name the chunks that you need"))
        }
    }
}

fn ground(probe: &Probe) -> Json {
    object!({
        "height": probe.height(),
        "normal": probe.normal(),
        "kit": probe.kit(),
        "surface": probe.surface().name(),
        "material": probe.material().name,
        "water": probe.water_level(),
        "deck": probe.deck_height(),
    })
}

fn glb(packet: &mut Packet, pieces: &[Piece]) -> Result<Json, String> {
    Ok(packet.slice(&to_plain_glb(pieces, MeshOptions::default()).map_err(text)?))
}

fn text(value: impl ToString) -> String {
    value.to_string()
}
