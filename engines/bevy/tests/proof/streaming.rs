use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy_seamkit::{ChunkEvent, FarTileMesh, GroundMesh, ScatterInstance, TerrainChunk, TerrainError, Viewpoint};

use crate::game::{Game, Host};

#[test]
fn chunks_are_entities_that_follow_the_camera() {
    let mut game = Game::proof(Host::Undrawn).near_sighted();
    game.settings().scene.view_distance = 1000.0;
    game.listen::<ChunkEvent>();
    let camera = game.spawn_at(game.at(60.0, 50.0, 0.0), Camera3d::default());
    for x in [60.0, 1100.0] {
        game.move_to(camera, game.at(x, 50.0, 0.0));
        game.settle();
        let mut told = BTreeSet::new();
        for event in game.heard::<ChunkEvent>() {
            match *event {
                ChunkEvent::Loaded(_, entity) => assert!(told.insert(entity)),
                ChunkEvent::Changed(_, entity) => assert!(told.contains(&entity)),
                ChunkEvent::Dropped(_, entity) => assert!(told.remove(&entity)),
            }
        }
        let (eye, origin) = (game.place_of(camera), game.ask(|it| *it.origin()));
        assert!(told.len() >= 8 && told.len() == game.count::<TerrainChunk>() && game.count::<FarTileMesh>() > 0);
        for chunk in told.into_iter().map(|it| game.world().entity(it)) {
            let corner = chunk.get::<GlobalTransform>().unwrap().translation();
            assert!(
                corner == origin.corner_of(chunk.get::<TerrainChunk>().unwrap().pos) && corner.distance(eye) < 400.0
            );
            let children = chunk.get::<Children>().unwrap().iter().map(|it| game.world().entity(it));
            assert_eq!(children.filter(|it| it.contains::<GroundMesh>()).count(), 1);
        }
    }
}

#[test]
fn a_server_gets_the_instances_of_its_own_layers() {
    let mut game = Game::proof(Host::Server).near_sighted();
    game.settings().scene.own_layers = vec!["menhirs".into()];
    let eye = game.spawn_at(game.at(60.0, 50.0, 0.0), Viewpoint);
    game.settle();
    let instances = Vec::from_iter(
        game.world_mut().query::<(&ScatterInstance, &Transform)>().iter(game.world()).map(|it| it.1.translation),
    );
    assert!(instances.len() > 5 && game.count::<Mesh3d>() == 0);
    assert!(game.ask(|seamkit| instances.iter().all(|&at| (seamkit.height(at).unwrap() - at.y).abs() < 0.5)));
    game.move_to(eye, game.at(600.0, 50.0, 0.0));
    game.settle();
    assert_eq!(game.count::<ScatterInstance>(), 0);
}

#[test]
fn a_bad_setting_is_named_and_the_view_stays() {
    let mut game = Game::proof(Host::Server).near_sighted();
    game.listen::<TerrainError>();
    game.spawn_at(game.at(60.0, 50.0, 0.0), Viewpoint);
    game.settle();
    let chunks = game.count::<TerrainChunk>();
    game.settings().scene.chunk_distance = f64::NAN;
    game.run_for(10);
    let errors = Vec::from_iter(game.heard::<TerrainError>().iter().map(|it| &*it.0));
    assert_eq!(errors, ["SeamkitSettings: `chunk_distance` is NaN, and must be from 0 to 8192"]);
    assert_eq!(game.count::<TerrainChunk>(), chunks);
    game.settings().scene.chunk_distance = 200.0;
    game.settle();
    assert!(game.count::<TerrainChunk>() > chunks);
}
