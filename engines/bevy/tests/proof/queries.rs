use avian3d::prelude::*;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_seamkit::{ColliderPart, NeedsGround, PlaceOnGround, TerrainCollider};

use crate::game::{Game, Host};

/// All of the proof's world is solid.
fn solid_world() -> Game {
    let mut game = Game::proof(Host::Server);
    game.spawn_at(game.at(576.0, 50.0, 0.0), NeedsGround { radius: 640.0 });
    game.settle();
    game
}

#[test]
fn rays_agree_with_queries_to_a_millimetre() {
    let mut game = solid_world();
    // An even spread, then points on every seam, on vertices, on the bridge and round the hole.
    let spread = (0..6000)
        .map(f64::from)
        .map(|n| [4.0 + (n * 0.754_877_666).fract() * 1144.0, (n * 0.569_840_29).fract() * 240.0 - 120.0]);
    let seams = (1..18).flat_map(|i| (0..60).map(move |j| [f64::from(i) * 64.0, f64::from(j) * 3.77 - 110.0]));
    let vertices = (1..280).map(|i| [f64::from(i) * 4.0, 48.0]);
    let bridge = (0..200).map(|i| [464.03 + f64::from(i) * 0.16, 50.3]);
    let hole = (0..400).map(|i| [122.3 + f64::from(i % 20) * 0.6, f64::from(i / 20) * 0.6 - 25.7]);
    let places = Vec::from_iter(
        spread.chain(seams).chain(vertices).chain(bridge).chain(hole).map(|[x, z]| game.at(x, 120.0, z)),
    );
    let mut rays = Vec::from_iter(places.iter().map(|&place| Ray3d::new(place, Dir3::NEG_Y)));
    let slant = |n: usize| Dir3::from_xyz((n % 7) as f32 / 6.0 - 0.5, -1.0, (n % 5) as f32 / 4.0 - 0.5).unwrap();
    rays.extend(places[..2000].iter().enumerate().map(|(n, &place)| Ray3d::new(place, slant(n))));

    let solid = game.cast(&rays);
    let (mut worst, mut on_bridge, mut through, mut faults) = (0.0_f32, 0, 0, Vec::new());
    game.ask(|seamkit| {
        for (&ray, solid) in rays.iter().zip(solid) {
            let hit = seamkit.cast_ray(ray, 300.0);
            on_bridge += usize::from(hit.as_ref().is_some_and(|hit| hit.bridge.is_some()));
            let by_height = seamkit.height(ray.origin).map(|height| ray.origin.y - height);
            let is_plain = ray.direction == Dir3::NEG_Y && hit.as_ref().is_none_or(|hit| hit.bridge.is_none());
            match (solid, if is_plain { by_height } else { hit.map(|hit| hit.distance as f32) }) {
                (Some(solid), Some(asked)) if (solid - asked).abs() <= 0.001 => {
                    worst = worst.max((solid - asked).abs());
                }
                (None, None) => through += usize::from(is_plain),
                answers => faults.push((ray, answers)),
            }
        }
    });
    assert!(faults.is_empty(), "{} rays disagree: {:#?}", faults.len(), &faults[..faults.len().min(12)]);
    println!("{} rays agree to {:.2} mm; {on_bridge} met the bridge, and {through} the hole", rays.len(), worst * 1e3);
    assert!(on_bridge > 150 && through > 150);
}

#[test]
fn trees_and_own_models_are_solid() {
    let mut game = solid_world();
    for (x, z, layer) in [(30.0, -100.0, Some("menhirs")), (160.0, -100.0, None)] {
        let place = game.at(x, 0.0, z);
        let (chunk, origin) = game.ask(|it| (it.probe(place).unwrap().chunk().clone(), *it.origin()));
        let layers = chunk
            .scatter
            .iter()
            .filter(|it| it.layer.collider.is_some() && layer.is_none_or(|name| it.layer.name == name));
        let middles = layers.flat_map(|it| &it.instances).map(|it| {
            origin.corner_of(chunk.pos)
                + Vec3::from(it.position)
                + Quat::from_array(it.rotation) * Vec3::Y * 0.2 * it.scale
        });
        let middles = Vec::from_iter(middles);
        assert!(!middles.is_empty(), "there is nothing to meet at x = {x}");
        let check = move |physics: SpatialQuery, parts: Query<&TerrainCollider>| {
            let is_solid = |at| {
                parts
                    .iter_many(physics.point_intersections(at, &default()))
                    .any(|it| it.part == ColliderPart::Obstacles)
            };
            for &middle in &middles {
                assert!(is_solid(middle) && !is_solid(middle + Vec3::Y * 60.0), "the instance at {middle}");
            }
        };
        game.world_mut().run_system_once(check).unwrap();
    }
}

#[test]
fn sites_roads_and_the_files_of_the_world_are_known() {
    let mut game = Game::proof(Host::Server);
    let in_river = game.spawn_at(game.at(479.0, 0.0, 0.0), PlaceOnGround(2.0));
    game.settle();
    let [west, east, zigzag, paved, river] =
        [[400.0, 50.0], [560.0, 50.0], [760.0, 0.0], [40.0, -30.0], [479.0, 0.0]].map(|[x, z]| game.at(x, 0.0, z));
    let placed = game.place_of(in_river);
    game.ask(|seamkit| {
        let (sites, roads) = (seamkit.sites(), seamkit.roads());
        assert_eq!(
            Vec::from_iter(sites.iter().map(|it| (&*it.name, it.place.xz()))),
            [("west", west.xz()), ("east", east.xz())]
        );
        assert!((seamkit.height(west).unwrap() - sites[0].place.y).abs() < 0.5);
        let [road] = &roads[..] else { panic!("there are {} roads", roads.len()) };
        assert!(
            road.line[0].xz().distance(west.xz()) < 0.1 && road.line.last().unwrap().xz().distance(east.xz()) < 0.1
        );
        assert_eq!(seamkit.probe(zigzag).unwrap().kit(), "zigzag");
        assert_eq!(seamkit.probe(paved).unwrap().material().name, "flagstones");
        assert!(seamkit.probe(river).unwrap().water_level().is_some());
        let ground = seamkit.probe(placed).unwrap();
        assert!(ground.water_level().is_none() && (placed.y - ground.height() as f32 - 2.0).abs() < 0.001);
        assert_eq!([Vec3::NAN, Vec3::X * -1e4].map(|place| seamkit.height(place)), [None, None]);
    });
}
