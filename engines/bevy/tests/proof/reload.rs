use std::fs;
use std::time::Duration;

use bevy::prelude::*;
use bevy_seamkit::seamkit::prelude::{Description, Feature, Ground, Kit, Knobs, Paint, Surface, rgb};
use bevy_seamkit::{
    ActiveWorld, NeedsGround, SeamkitPlugin, TerrainChunk, TerrainError, Viewpoint, WorldLoaded, seamkit,
};

use crate::game::{Game, Host, LOG};

const PATIENCE: Duration = Duration::from_secs(60);

fn watched() -> (Game, Vec3) {
    let mut game = Game::proof(Host::Server).near_sighted();
    game.listen::<WorldLoaded>();
    game.listen::<TerrainError>();
    let place = game.at(60.3, 50.0, 20.2);
    game.spawn_at(place, (Viewpoint, NeedsGround::default()));
    game.settle();
    (game, place)
}

/// Waits for the message that a change of the files should bring. In every frame meanwhile, there is ground.
#[track_caller]
fn after<M: Message + Clone>(game: &mut Game, place: Vec3, change: impl FnOnce(&Game)) -> M {
    let known = game.heard::<M>().len();
    change(game);
    game.run_until(PATIENCE, |game| {
        assert!(game.solid_height(place).is_some() && game.count::<TerrainChunk>() > 0);
        game.heard::<M>().len() > known && game.is_settled()
    });
    game.heard::<M>().last().unwrap().clone()
}

#[test]
fn a_saved_file_reloads_and_a_bad_one_leaves_the_last_good_world() {
    let (mut game, place) = watched();
    let (file, first) = (game.file("world.toml"), game.solid_height(place).unwrap());
    let text = fs::read_to_string(&file).unwrap();
    let raised = |metres: f32| {
        format!("{text}\n[[edit]]\nkind = 'raise'\nat = [5000060.3, 20.2]\nradius = 30\nheight = {metres}\n")
    };
    let is_raised_by = |game: &mut Game, metres: f32| {
        let heights = [game.solid_height(place), game.ask(|it| it.height(place))];
        heights.iter().all(|height| (height.unwrap() - first - metres).abs() < 0.05)
    };

    after::<WorldLoaded>(&mut game, place, |_| fs::write(&file, raised(3.0)).unwrap());
    assert!(is_raised_by(&mut game, 3.0));

    let TerrainError(error) =
        after(&mut game, place, |_| fs::write(&file, text.replace("\"farm\"", "\"fram\"")).unwrap());
    assert!(error.contains("world.toml:") && error.contains("fram") && error.contains("`farm`"), "{error}");
    assert!(LOG.lock().unwrap().contains(&error) && is_raised_by(&mut game, 3.0));

    // As an editor on Windows may save it: in UTF-16, with its own line ends and slashes, and by renaming.
    let windows = format!("\u{feff}{}", raised(6.0).replace('\n', "\r\n").replace("assets/", "assets\\\\"));
    after::<WorldLoaded>(&mut game, place, |game| {
        fs::write(game.file("world.tmp"), Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes))).unwrap();
        fs::rename(game.file("world.tmp"), &file).unwrap();
    });
    assert!(is_raised_by(&mut game, 6.0));

    let outside = text.replace("assets/painted.png", "../painted.png");
    let TerrainError(error) = after(&mut game, place, |_| fs::write(&file, outside).unwrap());
    assert!(error.contains("../painted.png") && error.contains("outside the assets folder"), "{error}");
}

#[test]
fn saving_a_kit_file_an_image_or_a_model_reloads() {
    let (mut game, place) = watched();
    for name in ["assets/ridges.kit", "assets/painted.png", "assets/stone.glb"] {
        let (file, good) = (game.file(name), fs::read(game.file(name)).unwrap());
        let TerrainError(error) = after(&mut game, place, |_| fs::write(&file, "damaged").unwrap());
        assert!(error.contains(name), "{error}");
        after::<WorldLoaded>(&mut game, place, |_| fs::write(&file, good).unwrap());
    }
}

#[test]
fn a_file_that_was_missing_is_found_when_it_comes() {
    let (mut game, place) = watched();
    let text = fs::read_to_string(game.file("world.toml")).unwrap().replace("painted.png", "later #2.png");
    let TerrainError(error) = after(&mut game, place, |game| fs::write(game.file("world.toml"), text).unwrap());
    assert!(error.contains("there is no asset `assets/later #2.png`"), "{error}");
    let copy = |game: &Game| {
        fs::copy(game.file("assets/painted.png"), game.file("assets/later #2.png")).unwrap();
    };
    after::<WorldLoaded>(&mut game, place, copy);
}

struct Chalk;

impl Kit for Chalk {
    fn describe(&self) -> Description {
        Description::new("chalk", "Bare chalk")
    }

    fn features(&self, _: &Knobs) -> Vec<Feature> {
        Vec::new()
    }

    fn paint(&self, _: &Knobs, _: &Ground) -> Paint {
        Paint::new(Surface::Rock, rgb(0xe8e4d8))
    }
}

#[test]
fn a_game_has_kits_of_its_own_and_changes_its_level() {
    let plugin = SeamkitPlugin::new("absent.toml").with_kits(seamkit::kits::bundled().with(Chalk).unwrap());
    let mut game = Game::new(Host::Server, plugin, |_| ());
    game.listen::<TerrainError>();
    game.run_until(PATIENCE, |game| game.heard::<TerrainError>().iter().any(|it| it.0.contains("absent.toml")));
    for kit in ["chalk", "desert"] {
        fs::write(game.file(&format!("{kit}.toml")), format!("block = [{{ kit = '{kit}', at = [0, 0] }}]")).unwrap();
        let level = game.world().resource::<AssetServer>().load(format!("{kit}.toml"));
        game.insert_resource(ActiveWorld(level));
        game.run_until(PATIENCE, |game| {
            game.try_ask(|it| it.probe(Vec3::splat(9.0)).unwrap().kit() == kit) == Some(true)
        });
    }
}
