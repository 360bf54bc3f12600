//! Drawing the world. Meshes, images and materials are made on the scene's thread, and handed to the asset server there.

mod daylight;
mod frame;
mod ground;
mod images;
mod instances;
mod materials;
mod props;

use std::cell::RefCell;

use bevy::asset::embedded_asset;
use bevy::prelude::*;
use bevy::render::storage::ShaderBuffer;
use bevy::shader::load_shader_library;
pub use daylight::DaylightPlugin;
use frame::FrameBuffer;
pub use ground::GroundMesh;
use ground::Palette;
use instances::Instances;
use materials::{GroundMaterial, PropMaterial, WaterMaterial};
use props::SharedAssets;
use seamkit::scene::ScenePiece;

use crate::SeamkitSystems;
use crate::piece::Spawner;

/// What the scene's thread needs to make assets.
struct Uploader {
    server: AssetServer,
    frame: Handle<ShaderBuffer>,
    instances: Instances,
}

pub(crate) fn plugin(app: &mut App) {
    load_shader_library!(app, "shaders/frame.wgsl");
    load_shader_library!(app, "shaders/light.wgsl");
    load_shader_library!(app, "shaders/materials.wgsl");
    load_shader_library!(app, "shaders/noise.wgsl");
    load_shader_library!(app, "shaders/prepass.wgsl");
    embedded_asset!(app, "shaders/ground.wgsl");
    embedded_asset!(app, "shaders/prop.wgsl");
    embedded_asset!(app, "shaders/water.wgsl");
    app.add_plugins((
        MaterialPlugin::<GroundMaterial>::default(),
        MaterialPlugin::<WaterMaterial>::default(),
        MaterialPlugin::<PropMaterial>::default(),
        instances::plugin,
    ));
    let shading = SeamkitSystems::Shading.after(TransformSystems::Propagate).before(bevy::asset::AssetEventSystems);
    app.init_resource::<FrameBuffer>()
        .configure_sets(PostUpdate, shading)
        .add_systems(PostUpdate, (frame::update, ground::anchor_textures).in_set(SeamkitSystems::Shading));
}

/// The function that turns a piece into entities, unless the app draws nothing.
pub(crate) fn drawer(world: &World) -> Option<impl Fn(ScenePiece) -> Vec<Spawner> + Send + use<>> {
    let uploader = Uploader {
        frame: world.get_resource::<FrameBuffer>()?.0.clone(),
        server: world.resource::<AssetServer>().clone(),
        instances: world.resource::<Instances>().clone(),
    };
    let (palette, shared) = (RefCell::new(None::<Palette>), RefCell::new(SharedAssets::default()));
    Some(move |piece| match piece {
        ScenePiece::Palette(textures) => vec![palette.borrow_mut().insert(Palette::new(textures, &uploader)).spawner()],
        ScenePiece::Ground(piece) => {
            ground::spawners(*piece, palette.borrow().as_ref().expect("a palette comes before any ground"), &uploader)
        }
        ScenePiece::Props(batch) => props::spawners(&batch, &mut shared.borrow_mut(), &uploader),
        _ => Vec::new(),
    })
}
