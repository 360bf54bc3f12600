use std::time::Duration;

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_seamkit::seamkit::{Brush, Edit, EditId};
use bevy_seamkit::{ChunkEvent, GroundMesh, NeedsGround, Viewpoint};

use crate::game::{Game, Host};

/// The height of each shown mesh's vertex at a place. On a seam, two meshes have one.
fn drawn_heights(game: &mut Game, place: Vec3) -> Vec<f32> {
    let mut grounds =
        game.world_mut().query_filtered::<(&Mesh3d, &GlobalTransform, &InheritedVisibility), With<GroundMesh>>();
    let height = |(mesh, corner, _): (&Mesh3d, &GlobalTransform, _)| {
        let mesh = game.world().resource::<Assets<Mesh>>().get(mesh).expect("a mesh shows before it is there");
        let mut vertices =
            mesh.attribute(Mesh::ATTRIBUTE_POSITION)?.as_float3()?.iter().map(|&it| corner.transform_point(it.into()));
        vertices.find(|vertex| vertex.xz() == place.xz()).map(|vertex| vertex.y)
    };
    grounds.iter(game.world()).filter(|it| it.2.get()).filter_map(height).collect()
}

fn raise(game: &mut Game, middle: Vec3, height: f32) -> EditId {
    game.ask(|it| it.add_edit(Edit::Raise { brush: Brush::circle(it.point(middle), 10.0), height })).unwrap().id
}

#[test]
fn a_crater_on_a_seam_changes_the_meshes_and_the_colliders() {
    let mut game = Game::proof(Host::Undrawn).near_sighted();
    let (middle, beside) = (game.at(256.0, 50.0, 48.0), [-1.3, 1.3].map(|x| game.at(256.0 + x, 0.0, 48.3)));
    game.spawn_at(middle, (Viewpoint, NeedsGround::default()));
    game.settle();
    game.listen::<ChunkEvent>();
    game.run_for(3);
    let known = game.heard::<ChunkEvent>().len();
    let (drawn, solid) = (drawn_heights(&mut game, middle), beside.map(|it| game.solid_height(it).unwrap()));

    let crater = raise(&mut game, middle, -4.0);
    game.run_until(Duration::from_secs(60), |game| {
        let heights = drawn_heights(game, middle);
        assert!(heights.len() == 2 && heights[0] == heights[1], "a frame has a crack or an overlap: {heights:?}");
        game.is_settled()
    });
    assert!((drawn_heights(&mut game, middle)[0] - (drawn[0] - 4.0)).abs() < 0.001);
    for (place, before) in beside.into_iter().zip(solid) {
        let (now, asked) = (game.solid_height(place).unwrap(), game.ask(|it| it.height(place)).unwrap());
        assert!(
            now < before - 3.0 && (now - asked).abs() < 0.001,
            "it was {before} m, is {now} m, and should be {asked} m"
        );
    }
    assert!(matches!(game.heard()[known..], [ChunkEvent::Changed(..), ChunkEvent::Changed(..)]));

    game.ask(|it| it.remove_edit(crater)).unwrap();
    game.settle();
    assert_eq!((drawn_heights(&mut game, middle), beside.map(|it| game.solid_height(it).unwrap())), (drawn, solid));
    assert!(
        game.ask(|it| it.add_edit(Edit::Raise { brush: Brush::circle(it.point(middle), -1.0), height: 1.0 })).is_err()
    );
}

#[test]
fn a_sleeping_body_follows_the_ground_down_and_up() {
    let mut game = Game::proof(Host::Server);
    let site = game.at(400.3, 55.0, 50.3);
    let body = game.spawn_at(
        site,
        (RigidBody::Dynamic, Collider::cuboid(1.0, 1.0, 1.0), LockedAxes::ROTATION_LOCKED, NeedsGround::default()),
    );
    game.settle();
    for height in [0.0, -3.0, 9.0] {
        raise(&mut game, site, height);
        game.run_for(400);
        let place = game.place_of(body);
        let above = place.y - game.ask(|it| it.height(place)).unwrap();
        assert!((0.45..0.8).contains(&above), "after a change of {height} m, its middle is {above} m above the ground");
        assert!(game.world().entity(body).contains::<Sleeping>());
    }
}
