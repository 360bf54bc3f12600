use std::fs;
use std::time::Duration;

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_seamkit::{ActiveWorld, NeedsGround, SeamkitPlugin, Viewpoint};

use crate::game::{Game, Host};

const STRIDE: f64 = 48.0;
const STRIDES_IN_LEG: usize = 40;

fn resident_megabytes() -> f64 {
    let status = fs::read_to_string("/proc/self/status").expect("this test needs Linux");
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
    line.trim().trim_end_matches(" kB").parse::<f64>().unwrap() / 1024.0
}

#[test]
#[ignore = "it measures the whole process"]
fn memory_stays_flat() {
    let mut game = Game::new(Host::Undrawn, SeamkitPlugin::default(), |_| ()).near_sighted();
    // The land is alike all the way, so that any growth is a leak.
    fs::write(game.file("woods.toml"), "sea_level = 'none'\npitch = 1\nauto = { size = 'endless', kits = ['forest'] }")
        .unwrap();
    let world = game.world().resource::<AssetServer>().load("woods.toml");
    game.insert_resource(ActiveWorld(world));
    let mut settings = game.settings();
    (settings.cache_limit, settings.frame_budget) = (16 << 20, Duration::from_millis(50));
    (settings.scene.view_distance, settings.scene.tree_distance, settings.scene.screen_error) = (1000.0, 400.0, 0.02);
    let eye = game.spawn_at(Vec3::ZERO, (Viewpoint, NeedsGround::default()));
    game.settle();

    let mut x = 0.0;
    let legs = [(); 4].map(|()| {
        let mut most = [0.0; 4];
        for _ in 0..STRIDES_IN_LEG {
            x += STRIDE;
            let place = game.ask(|it| it.origin().to_local(DVec3::X * x));
            let height = game.ask(|it| it.height(place)).unwrap();
            game.move_to(eye, place.with_y(height + 2.0));
            game.settle();
            let (meshes, images) = (game.world().resource::<Assets<Mesh>>(), game.world().resource::<Assets<Image>>());
            let [meshes, images, entities] =
                [meshes.len(), images.len(), game.count::<Transform>()].map(|it| it as f64);
            let now = [resident_megabytes(), entities, meshes, images];
            most = [0, 1, 2, 3].map(|n| now[n].max(most[n]));
        }
        println!(
            "up to {x} m: at most {:.0} MB, {} entities, {} meshes and {} images",
            most[0], most[1], most[2], most[3]
        );
        most
    });
    // The first leg fills the caches.
    let [_, early, _, late] = legs;
    assert!(late[0] < 1.1 * early[0], "memory grew from {} to {} MB", early[0], late[0]);
    assert!((1..4).all(|n| late[n] < 1.25 * early[n]), "entities or assets pile up");
}
