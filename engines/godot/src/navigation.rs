//! The terrain as source geometry for a navigation mesh.
//!
//! Godot marks its navigation classes as experimental, so the bindings leave them out, and they are called by name.

use godot::classes::Engine;
use godot::prelude::*;
use seamkit::colliders::{Colliders, Obstacle};
use seamkit::scene::FloatingOrigin;
use seamkit::{CHUNK_SIZE, ChunkPos, Collider, Point, Terrain};

use crate::frame::{self, Frame};
use crate::physics::ground_faces;

/// The most metres along a side of an area. Godot's baker runs out of memory long before.
const WIDEST: f32 = 4096.0;
/// An obstacle can reach so many metres out of its chunk.
const OVERHANG: f32 = 8.0;
/// The metres of water that an agent walks through, unless it is told otherwise.
pub(crate) const WADING_DEPTH: f32 = 0.5;

/// Takes part whenever Godot gathers source geometry from a tree, until it is dropped.
pub(crate) struct Parser {
    server: Gd<Object>,
    rid: Variant,
}

impl Parser {
    /// When Godot comes to the node, `parse` gets the source geometry and the navigation mesh's baking area.
    pub(crate) fn new(node: InstanceId, parse: impl Fn(Gd<Resource>, Aabb) + 'static) -> Option<Parser> {
        let callback = Callable::from_fn("seamkit_parse", move |arguments| {
            let [mesh, source, visited] = arguments else { return };
            if visited.object_id() != Some(node) {
                return;
            }
            let mesh = mesh.to::<Gd<Resource>>();
            let mut area: Aabb = mesh.get("filter_baking_aabb").to();
            area.position += mesh.get("filter_baking_aabb_offset").to::<Vector3>();
            if area.has_volume() {
                parse(source.to(), area);
            } else {
                godot_warn!("seamkit: to bake the terrain, set Filters > Baking AABB of the navigation mesh");
            }
        });
        let mut server = Engine::singleton().get_singleton("NavigationServer3D")?;
        let rid = server.call("source_geometry_parser_create", &[]);
        server.call("source_geometry_parser_set_callback", vslice![rid, callback]);
        Some(Parser { server, rid })
    }
}

impl Drop for Parser {
    fn drop(&mut self) {
        self.server.call("free_rid", std::slice::from_ref(&self.rid));
    }
}

/// Adds the ground, the bridges and the obstacles of an area of the scene, less the ground under deeper water.
pub(crate) fn add_geometry(
    source: &mut Gd<Resource>,
    terrain: &Terrain,
    frame: Frame,
    area: Aabb,
    wading_depth: f32,
) -> Result<(), String> {
    if !source.is_class("NavigationMeshSourceGeometryData3D") {
        return Err(format!(
            "the source is a {}, and must be a NavigationMeshSourceGeometryData3D",
            source.get_class()
        ));
    }
    let area = area.abs();
    if !(area.is_finite() && 0.0 < area.size.x.min(area.size.z) && area.size.x.max(area.size.z) <= WIDEST) {
        return Err(format!("the area to bake is {area}; its x and z must be over 0 and at most {WIDEST} m in size"));
    }
    let limit = f64::from(ChunkPos::LIMIT) * f64::from(CHUNK_SIZE);
    let [first, last] = [area.grow(OVERHANG).position, area.grow(OVERHANG).end()].map(|corner| {
        let [x, _, z] = frame.to_world(corner).map(|metres| metres.clamp(-limit, limit));
        Point::new(x, z).chunk()
    });
    let chunks = (first.z..=last.z).flat_map(|z| (first.x..=last.x).map(move |x| ChunkPos::new(x, z)));
    for pos in chunks.filter(|&pos| terrain.contains(pos)) {
        let chunk = terrain.chunk(pos).map_err(|error| format!("chunk {pos}: {error}"))?;
        let (colliders, corner) = (Colliders::of(&chunk), frame.corner(pos));
        let map = |it: Vector3| Vector2::new(it.x, it.z);
        let within = Rect2::new(map(area.position - corner.origin), map(area.size));
        let is_within = |[a, b, c]: &[Vector3; 3]| {
            Rect2::new(map(*a), Vector2::ZERO).expand(map(*b)).expand(map(*c)).intersects(within)
        };
        let is_walkable = |[a, b, c]: &[Vector3; 3]| {
            let middle = (*a + *b + *c) / 3.0;
            let [x, _, z] = Frame(FloatingOrigin(pos)).to_world(middle);
            !terrain.water_level(x, z).is_ok_and(|it| it.is_some_and(|level| level as f32 - middle.y > wading_depth))
        };
        let (ground, bridges) = ground_faces(&colliders);
        let faces =
            ground.into_iter().filter(is_within).filter(is_walkable).chain(bridges.into_iter().filter(is_within));
        let faces = PackedVector3Array::from_iter(faces.flatten());
        if !faces.is_empty() {
            source.call("add_faces", vslice![faces, corner]);
        }
        for obstacle in colliders
            .obstacles
            .iter()
            .filter(|it| within.grow(OVERHANG).contains_point(map(Vector3::from_array(it.centre))))
        {
            add_obstacle(source, obstacle, corner);
        }
    }
    Ok(())
}

/// As its outline on the map, since the baker would find a floor inside a hollow shape.
fn add_obstacle(source: &mut Gd<Resource>, obstacle: &Obstacle, corner: Transform3D) {
    // An octagon round a unit circle.
    const SIDE: f32 = std::f32::consts::SQRT_2 - 1.0;
    let (quarter, half): (&[[f32; 2]], _) = match obstacle.shape {
        Collider::Cylinder { radius, height } => {
            (&[[1.0, SIDE], [SIDE, 1.0]], Vector3::new(radius, height / 2.0, radius))
        }
        Collider::Box { size } => (&[[1.0, 1.0]], Vector3::from_array(size) / 2.0),
        _ => return,
    };
    let placed = corner * frame::transform(obstacle.centre, obstacle.rotation, 1.0);
    let turned = |turns: usize| quarter.iter().map(move |&point| (0..turns).fold(point, |[x, z], _| [-z, x]));
    let outline =
        PackedVector3Array::from_iter((0..4).flat_map(turned).map(|[x, z]| placed * (Vector3::new(x, 0.0, z) * half)));
    // It reaches down to the ground on its lower side too.
    let reach = half.y + half.x.max(half.z);
    source.call("add_projected_obstruction", vslice![outline, placed.origin.y - reach, 2.0 * reach, false]);
}
