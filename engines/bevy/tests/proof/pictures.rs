//! Draws with a real Vulkan, Metal or DirectX driver, and saves the pictures in cargo's folder for tests.

use std::fs;
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use bevy::camera::RenderTarget;
use bevy::core_pipeline::oit::OrderIndependentTransparencySettings;
use bevy::core_pipeline::prepass::{DepthPrepass, MotionVectorPrepass, NormalPrepass};
use bevy::math::DVec3;
use bevy::pbr::ScreenSpaceAmbientOcclusion;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy_seamkit::{DaylightPlugin, SeamkitPlugin, Viewpoint, WorldLoaded, teleport};

use crate::game::{Game, Host, LOG, WEST};

/// The way to so many degrees clockwise from north, and up from the horizon.
fn bearing(azimuth: f32, tilt: f32) -> Dir3 {
    let radians = std::f32::consts::PI / 180.0;
    Quat::from_euler(EulerRot::YXZ, -azimuth * radians, tilt * radians, 0.0) * Dir3::NEG_Z
}

struct Studio {
    game: Game,
    camera: Entity,
    target: Handle<Image>,
}

impl Studio {
    fn new(world_file: &'static str, sun: Dir3, width: u32) -> Studio {
        let mut game = Game::new(Host::Drawn, SeamkitPlugin::new(world_file), |app| {
            app.add_plugins(DaylightPlugin { sun });
        });
        game.settings().frame_budget = Duration::from_millis(200);
        // The wind and the water stand still, so that two pictures can be compared.
        game.world_mut().resource_mut::<Time<Virtual>>().pause();
        let target = game.world_mut().add_asset(Image::new_target_texture(
            width,
            width * 9 / 16,
            TextureFormat::Rgba8UnormSrgb,
            None,
        ));
        let idle = Camera { is_active: false, ..default() };
        let camera =
            game.world_mut().spawn((Camera3d::default(), idle, RenderTarget::Image(target.clone().into()))).id();
        game.settle();
        Studio { game, camera, target }
    }

    /// The middle number of the place is the metres above the ground.
    fn look(&mut self, [x, above, z]: [f64; 3], way: Dir3) {
        let y = self.game.ask(|it| it.terrain().height(x, z)).unwrap().unwrap() + above;
        let mut commands = self.game.world_mut().commands();
        commands
            .entity(self.camera)
            .insert((Viewpoint, Transform::IDENTITY.looking_to(way, Dir3::Y)))
            .queue(teleport(DVec3::new(x, y, z)));
        self.game.world_mut().flush();
        self.game.settle();
    }

    fn shoot(&mut self, name: &str) -> Vec<u8> {
        let (game, (sender, receiver)) = (&mut self.game, mpsc::channel());
        game.world_mut().get_mut::<Camera>(self.camera).unwrap().is_active = true;
        game.run_for(2);
        let send = move |shot: On<ScreenshotCaptured>| sender.send(shot.image.clone()).unwrap();
        game.world_mut().spawn(Screenshot::image(self.target.clone())).observe(send);
        game.update();
        game.world_mut().get_mut::<Camera>(self.camera).unwrap().is_active = false;
        let mut picture = None;
        game.run_until(Duration::from_secs(900), |_| {
            picture = receiver.try_recv().ok();
            picture.is_some()
        });
        let picture = picture.unwrap().try_into_dynamic().unwrap().into_rgb8();
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("bevy-{name}.png"));
        picture.save(&path).unwrap();
        println!("wrote {}", path.display());
        assert!(!LOG.lock().unwrap().contains("ERROR"), "Bevy has logged an error");
        picture.into_raw()
    }
}

/// The share of the pixels of two pictures that differ to the eye.
fn difference(one: &[u8], other: &[u8]) -> f32 {
    let differs = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 12);
    one.chunks(3).zip(other.chunks(3)).filter(differs).count() as f32 / (one.len() / 3) as f32
}

#[test]
#[ignore = "it needs a GPU, or lavapipe"]
fn the_bridge_looks_the_same_with_prepasses_and_from_another_origin() {
    let mut studio = Studio::new("world.toml", bearing(235.0, 32.0), 960);
    let mut settings = studio.game.settings();
    (settings.scene.view_distance, settings.scene.chunk_distance, settings.scene.tree_distance) =
        (2000.0, 150.0, 400.0);
    (settings.scene.cover_distance, settings.scene.prop_detail, settings.origin_shift_distance) =
        (50.0, 1.0, f32::INFINITY);
    let (camera, place) = (studio.camera, [WEST + 474.0, 7.0, 78.0]);
    let empty = studio.shoot("empty");
    studio.look(place, bearing(15.0, -10.0));
    let plain = studio.shoot("bridge");

    let marker = studio.game.spawn_at(Vec3::ZERO, ());
    studio.game.world_mut().commands().entity(marker).queue(teleport(DVec3::new(WEST + 150.0, 0.0, -130.0)));
    studio.game.world_mut().flush();
    let moved = studio.shoot("bridge-moved");

    studio.game.world_mut().entity_mut(camera).insert((DepthPrepass, NormalPrepass, MotionVectorPrepass));
    let prepassed = studio.shoot("bridge-prepasses");

    let suns = Vec::from_iter(
        studio.game.world_mut().query_filtered::<Entity, With<DirectionalLight>>().iter(studio.game.world()),
    );
    studio.game.world_mut().get_mut::<DirectionalLight>(suns[0]).unwrap().shadow_maps_enabled = false;
    let shadeless = studio.shoot("bridge-shadeless");

    let [land, origin, prepasses, shadows] =
        [(&empty, &plain), (&plain, &moved), (&moved, &prepassed), (&prepassed, &shadeless)]
            .map(|(a, b)| 100.0 * difference(a, b));
    println!(
        "pixels changed by the land {land:.1}%, by shadows {shadows:.1}%, by the origin {origin:.2}%, by prepasses {prepasses:.2}%"
    );
    assert!(land > 60.0 && shadows > 3.0 && origin < 3.0 && prepasses < 0.1);

    studio.look([WEST + 479.0, 0.4, 30.0], bearing(180.0, 0.0));
    let under = studio.shoot("under-water");
    let [red, blue] = [0, 2].map(|channel| under.iter().skip(channel).step_by(3).map(|&it| f64::from(it)).sum::<f64>());
    assert!(blue > 1.1 * red, "the view from under the river is not blue");
}

#[test]
#[ignore = "it needs a GPU, or lavapipe"]
fn the_summit_with_the_default_settings() {
    let mut studio = Studio::new("endless.toml", bearing(290.0, 24.0), 1280);
    let empty = studio.shoot("empty");
    studio.look([14.0, 1.7, -56.0], bearing(22.0, -5.0));
    assert!(difference(&empty, &studio.shoot("summit")) > 0.5);
}

/// An upright square of leaves. Its image is magenta, with a hole in it, under which it is red.
fn flag_model(scratch: &Path) -> Vec<u8> {
    let pixel = |n: u32| {
        if (8..24).contains(&(n % 32)) && (8..24).contains(&(n / 32)) { [255, 0, 0, 0] } else { [255, 0, 255, 255] }
    };
    let mut image = Image::new_target_texture(32, 32, TextureFormat::Rgba8UnormSrgb, None);
    image.data = Some((0..32 * 32).flat_map(pixel).collect());
    image.try_into_dynamic().unwrap().save(scratch).unwrap();
    let png = fs::read(scratch).unwrap();
    let corners = [[0.0_f32, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    let floats = corners.iter().flat_map(|&[u, v]| [4.0 * u - 2.0, 4.0 * v, 0.0]).chain(corners.into_iter().flatten());
    let data = Vec::from_iter(floats.flat_map(f32::to_le_bytes).chain(png.iter().copied()));
    let json = r#"{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0,"TEXCOORD_0":1},"material":0}]}],
        "materials":[{"alphaMode":"MASK","doubleSided":true,"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],
        "textures":[{"source":0}],"images":[{"bufferView":2,"mimeType":"image/png"}],"buffers":[{"byteLength":ALL}],
        "accessors":[{"bufferView":0,"componentType":5126,"count":6,"type":"VEC3","min":[-2,0,0],"max":[2,4,0]},
            {"bufferView":1,"componentType":5126,"count":6,"type":"VEC2"}],
        "bufferViews":[{"buffer":0,"byteLength":72},{"buffer":0,"byteOffset":72,"byteLength":48},
            {"buffer":0,"byteOffset":120,"byteLength":PNG}]}"#;
    let json = json.replace("ALL", &data.len().to_string()).replace("PNG", &png.len().to_string());
    let chunk = |kind: &[u8], mut bytes: Vec<u8>, padding| {
        bytes.resize(bytes.len().next_multiple_of(4), padding);
        [&(bytes.len() as u32).to_le_bytes(), kind, &bytes].concat()
    };
    let body = [chunk(b"JSON", json.into(), b' '), chunk(b"BIN\0", data, 0)].concat();
    [&b"glTF\x02\0\0\0"[..], &(body.len() as u32 + 12).to_le_bytes(), &body].concat()
}

#[test]
#[ignore = "it needs a GPU, or lavapipe"]
fn an_own_model_has_its_image_and_its_holes_under_other_effects() {
    let mut studio = Studio::new("world.toml", bearing(235.0, 32.0), 320);
    let (game, camera) = (&mut studio.game, studio.camera);
    let mut settings = game.settings();
    (settings.scene.view_distance, settings.scene.chunk_distance, settings.scene.cover_distance) = (0.0, 64.0, 0.0);
    game.world_mut().resource_mut::<Messages<WorldLoaded>>().clear();
    game.listen::<WorldLoaded>();
    let text = fs::read_to_string(game.file("world.toml")).unwrap().replace("stone.glb", "flag.glb");
    fs::write(game.file("assets/flag.glb"), flag_model(&game.file("flag.png"))).unwrap();
    fs::write(game.file("world.toml"), text).unwrap();
    game.run_until(Duration::from_secs(60), |game| !game.heard::<WorldLoaded>().is_empty());
    let effects = (Msaa::Off, ScreenSpaceAmbientOcclusion::default(), OrderIndependentTransparencySettings::default());
    game.world_mut().entity_mut(camera).insert(effects).remove::<DistanceFog>();

    studio.look([WEST + 60.0, 3.0, -60.0], bearing(20.0, -5.0));
    let flags = studio.shoot("flags");
    let count = |is_blue: bool| {
        flags.chunks(3).filter(|it| it[0] > 90 && it[1] < it[0] / 3 && (it[2] > it[0] / 3) == is_blue).count()
    };
    assert!(count(true) > 200 && count(false) == 0, "{} pixels are magenta, and {} red", count(true), count(false));
    studio.look([WEST + 474.0, 7.0, 78.0], bearing(15.0, -20.0));
    studio.shoot("river-with-effects");
}
