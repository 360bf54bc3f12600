//! The nearest place where something can stand.

use glam::{DVec2, dvec2};
use seamkit_contract::{Brush, Collider, Edit, Point};
use seamkit_world::colliders::Colliders;
use seamkit_world::{Footing, Terrain, World};

fn terrain(text: &str) -> Terrain {
    Terrain::new(World::from_toml(text, "w.toml", &seamkit_kits::bundled()).unwrap())
}

#[test]
fn the_place_is_dry_level_and_clear_and_none_is_nearer() {
    let terrain = terrain(
        "pitch = 2\nelevation = { heights = [[-20, 0, 14, 16]] }\nblock = [{ kit = 'forest', at = [0, 0], size = [4, 2] }]",
    );
    let mut footing = Footing::default();
    footing.radius = 3.0;
    let (from, find) = (dvec2(5.5, 60.25), |at: DVec2, footing| terrain.spawn_point(at.x, at.y, footing).unwrap());
    assert!(terrain.water_level(from.x, from.y).unwrap().is_some());
    let mut found = Vec::new();
    for _ in 0..4 {
        let [x, y, z] = find(from, footing).unwrap();
        let at = dvec2(x, z);
        assert_eq!(terrain.height(x, z).unwrap(), Some(y));
        for near in
            (0..121).map(|n| dvec2((n % 11 - 5).into(), (n / 11 - 5).into()) * 0.6).filter(|it| it.length() < 2.9)
        {
            let probe = terrain.probe(x + near.x, z + near.y).unwrap().unwrap();
            assert!(probe.water_level().is_none() && probe.normal()[1] >= 0.98, "{probe:?}");
        }
        for pos in terrain.world().chunks() {
            for obstacle in Colliders::of(&terrain.chunk(pos).unwrap()).obstacles {
                let middle = DVec2::from(pos.origin().offset(obstacle.centre[0], obstacle.centre[2]).metres());
                let radius = if let Collider::Cylinder { radius, .. } = obstacle.shape { radius } else { 0.0 };
                assert!(middle.distance(at) > f64::from(3.0 + radius) - 0.001);
            }
        }
        found.push(at.distance(from));
        let mut here = footing;
        here.reach = 0.0;
        let nearer = (0..256 * 128).map(|n| dvec2((n % 256).into(), (n / 256).into()));
        let good = nearer.filter(|it| it.distance(from) <= at.distance(from) && find(*it, here).is_some());
        assert_eq!(Vec::from_iter(good), [at]);
        terrain.add_edit(Edit::Hole(Brush::circle(Point::new(x + 1.0, z), 3.0))).unwrap();
    }
    assert!(found.is_sorted_by(|a, b| a < b), "{found:?}");
    footing.reach = found[0] as f32 - 1.0;
    assert_eq!((find(from, footing), find(DVec2::NAN, footing)), (None, None));
}
