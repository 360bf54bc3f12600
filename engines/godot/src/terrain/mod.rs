//! The node: its properties and its signals. Its methods are in the files beside this one.

mod edits;
mod origin;
mod queries;
mod streaming;
mod world;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use godot::classes::notify::Node3DNotification;
use godot::classes::{INode3D, Mesh};
use godot::prelude::*;
use seamkit::{EditId, Terrain};

use crate::draw::{Look, View};
use crate::frame::Frame;
use crate::load::Load;
use crate::navigation::Parser;
use crate::physics::{Bodies, Physics};
use crate::watch::Watch;

/// A seamkit world, streamed round the camera and made solid round the bodies on it.
///
/// Set `world_file`, and it draws ground, water, trees and ground cover to the horizon, in the editor too. Every moving
/// body whose mask has the terrain's layers gets colliders round it. With no display, it draws nothing.
///
/// Each `Vector3` that it takes or gives is a global position in the scene. The scene's zero lies at `origin` in the
/// world, and moves along with the camera. Places in the world are pairs of floats, which have 64 bits.
///
/// The node's own transform is not used. Call it only from the main thread.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub(crate) struct SeamkitTerrain {
    /// The world file. It and the files that it names are loaded on a thread, and are added to exported games.
    #[export(file = "*.toml")]
    world_file: GString,
    /// Whether the world is loaded again when one of its files is saved. That drops the edits that scripts have made.
    #[export]
    #[init(val = true)]
    reload_on_save: bool,
    /// The node that the view and the origin follow. If this is empty, it is the current camera.
    #[export]
    viewpoint: Option<Gd<Node3D>>,

    /// The metres to which land is drawn. Set the camera's `far` as high. With 0, only the chunks are drawn.
    #[export_group(name = "View")]
    #[export(range = (0.0, 200_000.0, 1.0, suffix = "m"))]
    #[init(val = 30_000.0)]
    view_distance: f64,
    /// The metres to which chunks are drawn, with all their materials, rocks and bridges. Coarser tiles lie beyond.
    #[export(range = (0.0, 8192.0, 1.0, suffix = "m"))]
    #[init(val = 400.0)]
    chunk_distance: f64,
    /// The metres to which the tiles have single trees. Woods beyond are a canopy.
    #[export(range = (0.0, 8000.0, 1.0, suffix = "m"))]
    #[init(val = 1600.0)]
    tree_distance: f64,
    /// The metres to which grass, flowers and pebbles are drawn. With 0 there are none.
    #[export(range = (0.0, 200.0, 1.0, suffix = "m"))]
    #[init(val = 80.0)]
    cover_distance: f64,
    /// The angle in radians that the error of distant ground may fill. Half of it costs four times the triangles.
    #[export(range = (0.001, 0.05, 0.001))]
    #[init(val = 0.005)]
    screen_error: f64,
    /// The factor on the distances at which trees and rocks turn coarser. 1 suits a 1080p picture.
    #[export(range = (0.1, 4.0, 0.05))]
    #[init(val = 1.0)]
    prop_detail: f64,
    /// The pixels along each texture of the ground. Raise it for large images of your own.
    #[export(range = (16.0, 2048.0, 1.0, suffix = "px"))]
    #[init(val = 512)]
    texture_size: u32,
    /// The render layers that it is drawn on.
    #[export(flags_3d_render)]
    #[init(val = 1)]
    render_layers: u32,

    /// Your own meshes, by the names of the scatter layers that show them. They are drawn as multimeshes.
    #[export_group(name = "Scatter")]
    #[export]
    layer_meshes: Dictionary<GString, Option<Gd<Mesh>>>,
    /// Your own scenes, by the names of the scatter layers that show them. Each instance within `chunk_distance` is a
    /// copy of the scene, with the metadata `seamkit_id` and `seamkit_tint`. The scene's root must be a `Node3D`.
    #[export]
    layer_scenes: Dictionary<GString, Option<Gd<PackedScene>>>,

    /// The physics layers of the ground and its bridges.
    #[export_group(name = "Collision")]
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_layer: u32,
    /// The physics layers of trees and rocks.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    obstacle_layer: u32,
    /// Whether every character and rigid body whose mask has one of those layers gets colliders round it. Any `Node3D`
    /// in the group `seamkit_colliders` gets them too.
    #[export]
    #[init(val = true)]
    collide_with_all_bodies: bool,
    /// The metres round each of those nodes within which physics meets the terrain.
    #[export(range = (16.0, 1024.0, 1.0, suffix = "m"))]
    #[init(val = 64.0)]
    collision_radius: f64,

    /// The world's x and z at the scene's zero, in metres, rounded to a multiple of 64. Setting it slides the world
    /// under the scene's nodes. `shift_origin` takes them along.
    #[export_group(name = "Origin")]
    #[export]
    #[var(set)]
    origin: Vector2i,
    /// When the viewpoint is so many metres from the scene's zero along x or z, the origin is shifted to it. That never
    /// happens with 0, in the editor, or while the scene has a multiplayer peer.
    #[export(range = (0.0, 16_384.0, 1.0, suffix = "m"))]
    #[init(val = 1024.0)]
    origin_shift_distance: f32,

    /// The milliseconds of each frame after which the main thread starts no more work on the terrain.
    #[export_group(name = "Resources")]
    #[export(range = (0.1, 50.0, 0.1, suffix = "ms"))]
    #[init(val = 1.0)]
    frame_budget: f64,
    /// The mebibytes of chunks that are kept for queries and for coming back.
    #[export(range = (8.0, 4096.0, 1.0, or_greater, suffix = "MiB"))]
    #[init(val = 256)]
    cache_limit: u32,

    /// The world file that was last asked for, and whether a load of it has ended yet.
    requested: (GString, bool),
    load: Option<Load>,
    watch: Watch,
    terrain: Option<Arc<Terrain>>,
    edits: HashMap<i64, EditId>,
    last_edit: i64,
    frame: Frame,
    view: Option<View>,
    /// What the view was last given, even if it refused that.
    offered: Option<Look>,
    bodies: Option<Bodies>,
    physics: Option<Physics>,
    navigation_parser: Option<Parser>,
    was_settled: bool,
    /// The part of this frame's budget that ticks of physics have used.
    ticks_of_frame: Duration,
    busy: Duration,
    busy_on_cpu: Duration,
    base: Base<Node3D>,
}

#[godot_api]
impl SeamkitTerrain {
    /// A world has been loaded or loaded again. Queries now answer from it.
    #[signal]
    fn world_loaded();

    /// The world file could not be loaded. The message is in the log too, and the last good world stays.
    #[signal]
    fn load_failed(message: GString);

    /// All that the viewpoint and the bodies need has been streamed in.
    #[signal]
    fn settled();

    /// The origin has moved, and the scene's nodes with it. Add `shift` to each position that a script keeps.
    #[signal]
    fn origin_shifted(shift: Vector3);

    /// An edit was added or removed. `area` holds the scene's x and z of all the chunks that have changed.
    #[signal]
    fn edited(area: Rect2);

    /// Sets `origin`.
    #[func]
    fn set_origin(&mut self, origin: Vector2i) {
        let frame = Frame::near([origin.x.into(), 0.0, origin.y.into()]);
        self.keeping_bodies_above(|this| this.set_frame(frame));
    }
}

#[godot_api]
impl INode3D for SeamkitTerrain {
    // The internal notifications leave `_process` and `_physics_process` to a script on the node.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD => self.start(),
            Node3DNotification::EXIT_WORLD => self.stop(),
            Node3DNotification::INTERNAL_PROCESS => self.timed(Self::on_frame),
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => self.timed(Self::on_tick),
            Node3DNotification::TRANSFORM_CHANGED => self.base_mut().update_configuration_warnings(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let is_moved = self.base().is_inside_tree() && self.base().get_global_transform() != Transform3D::IDENTITY;
        let warnings = [
            (
                self.world_file.is_empty(),
                "Set World File to a seamkit world, such as res://addons/seamkit/continent.toml.",
            ),
            (is_moved, "The terrain does not follow this node's transform. Set Origin to move the world."),
        ];
        warnings.into_iter().filter(|it| it.0).map(|it| GString::from(it.1)).collect()
    }
}
