//! What the page can ask for. No route takes a path, and none does more work for a larger world or a larger number.

use seamkit_build::Foundation;
use seamkit_contract::{ChunkPos, Point};
use seamkit_wire::{Packet, kit_json};
use seamkit_world::{CoverPatch, Extent, FarPlace, Shading};
use serde_json::{Value as Json, json};

use crate::http::{Request, Response};
use crate::scene::Scene;
use crate::session::{Action, Asker, Session};
use crate::{assets, far, files, findings, glb, instances, map, tables, tile};

const BYTES: &str = "application/octet-stream";
/// The metres that a ray is followed.
const FURTHEST_PICK: f64 = 16_000.0;
/// The most chunks along a side of the rectangle whose cache keys the map asks for.
const MOST_MAPPED: f64 = 64.0;

pub(crate) fn answer(session: &Session, request: &Request) -> Result<Response, Response> {
    let chunk = || Ok::<_, Response>(Point::new(64.0 * index(request, "x")?, 64.0 * index(request, "z")?).chunk());
    let optional = |name| request.number(name).ok().map(|number| number as u64);
    let asker = Asker { process: optional("process"), edition: optional("edition"), picked: chunk().ok() };
    let act = |action| session.act(action, &asker).map(reply).map_err(|why| Response::refusal(409, why));
    let scene = session.scene();
    let keyed = |pos: ChunkPos| json!([pos.x, pos.z, scene.keys.cache_key(pos)]);
    let unless_kept = |pos: ChunkPos, encode: fn(&Scene, ChunkPos) -> Vec<u8>| {
        let held = request.value("foundation").and_then(Foundation::parse);
        let kept = held.filter(|it| it.pos() == pos && scene.terrain.contains(pos)).and_then(|it| scene.keys.kept(&it));
        Response::new(BYTES, kept.map_or_else(|| encode(&scene, pos), |head| Packet::default().finish(&head)))
    };
    let id = request.value("id").unwrap_or_default();
    let view = || {
        let settings = request.value("detail").and_then(|it| far::settings(it, optional("coarse") == Some(1)));
        let settings = settings.ok_or_else(|| Response::refusal(400, "`detail` must be high or low"))?;
        Ok::<_, Response>(far::View::new(&scene, chunk()?, settings, request.number("chunks")? != 0.0))
    };
    Ok(match (request.method.as_str(), request.path.as_str()) {
        ("GET", "/kits") => reply(session.registry.iter().map(kit_json).collect()),
        ("GET", "/forms") => reply(tables::forms()),
        ("GET", "/stamps") => reply(json!(session.images())),
        ("GET", "/material") => Response::new(BYTES, assets::material(&scene.world, id)),
        ("GET", "/prop") => Response::new(BYTES, assets::prop(&scene.world, id)),
        ("GET", "/state") => reply(session.state_unless(request.number("seen")? as u64, &asker).unwrap_or_default()),
        ("POST", "/change") => {
            let change = serde_json::from_slice(&request.body).map_err(|why| Response::refusal(400, why))?;
            act(Action::Change { change, gesture: optional("gesture") })?
        }
        ("POST", "/undo") => act(Action::Undo)?,
        ("POST", "/redo") => act(Action::Redo)?,
        ("POST", "/revert") => act(Action::Revert)?,
        ("POST", "/save") => act(Action::Save)?,
        ("POST", "/answer") => {
            act(Action::Answer { question: request.number("question")? as u64, keep: request.number("keep")? != 0.0 })?
        }
        ("GET", "/near") => reply(scene.near(chunk()?).into_iter().map(keyed).collect()),
        ("GET", "/within") => {
            let side = |name| request.number(name).map(|chunks| chunks.clamp(1.0, MOST_MAPPED) as u32);
            let chunks = Extent::new(chunk()?, [side("across")?, side("down")?]).chunks();
            reply(chunks.filter(|&pos| scene.terrain.contains(pos)).map(keyed).collect())
        }
        ("GET", "/map") => {
            match optional("pitch").and_then(|it| map::PITCHES.into_iter().find(|&p| it == u64::from(p))) {
                Some(pitch) => Response::new(BYTES, map::from_afar(&scene, chunk()?, pitch)),
                None => unless_kept(chunk()?, map::of_chunk),
            }
        }
        ("GET", "/chunk") => unless_kept(chunk()?, tile::encode),
        ("GET", "/cover") => {
            let along = |name| request.number(name).map(|it| (it as usize).min(CoverPatch::PATCHES - 1));
            let share = request.number("share")?.clamp(0.0, 1.0) as f32;
            Response::new(BYTES, instances::cover(&scene, chunk()?, [along("column")?, along("row")?], share))
        }
        ("GET", "/far") => reply(view()?.plan()),
        ("GET", "/tile") => {
            let corner = ChunkPos::new(request.number("tile_x")? as i32, request.number("tile_z")? as i32);
            let place = FarPlace::holding(corner, request.number("level")? as u8);
            Response::new(BYTES, view()?.tile(place, optional("held") != Some(1)))
        }
        ("GET", "/pick") => reply(pick(&scene, request)?.unwrap_or_default()),
        ("GET", "/findings") => {
            reply(session.one_at_a_time(|| chunk().map(|at| findings::near(&scene, at, session.path().as_deref())))?)
        }
        ("GET", "/world.toml") => Response::new(BYTES, session.own_version()),
        ("GET", "/world.glb") => {
            let shading = if request.number("flat")? == 0.0 { Shading::Smooth } else { Shading::Flat };
            session.one_at_a_time(|| glb::download(&scene, chunk()?, shading))?
        }
        ("GET", path) => {
            let (kind, text) = files::find(path).ok_or_else(|| Response::refusal(404, "there is no such page"))?;
            Response::new(kind, text)
        }
        _ => return Err(Response::refusal(405, "there is no such route").with("Allow", "GET, HEAD")),
    })
}

fn reply(json: Json) -> Response {
    Response::new("application/json", json.to_string())
}

fn index(request: &Request, name: &str) -> Result<f64, Response> {
    let index = request.number(name)?;
    let sound = index.fract() == 0.0 && index.abs() <= f64::from(ChunkPos::LIMIT + 1000);
    sound.then_some(index).ok_or_else(|| Response::refusal(400, format!("`{name}` must be the index of a chunk")))
}

fn pick(scene: &Scene, request: &Request) -> Result<Option<Json>, Response> {
    let three = |names: [&str; 3]| {
        let [x, y, z] = names.map(|name| request.number(name));
        Ok::<_, Response>([x?, y?, z?])
    };
    // A kit's fault is shown with its chunk.
    let hit = scene.terrain.cast_ray(three(["x", "y", "z"])?, three(["dx", "dy", "dz"])?, FURTHEST_PICK).ok().flatten();
    Ok(hit.map(|hit| {
        let (ground, pos) = (&hit.ground, hit.ground.chunk().pos);
        json!({
            "point": hit.point,
            "chunk": [pos.x, pos.z],
            "entry": scene.entry_at(pos),
            "kit": ground.kit(),
            "surface": ground.surface().name(),
            "material": ground.material().name,
            "water": ground.water_level(),
        })
    }))
}
