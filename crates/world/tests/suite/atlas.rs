//! Rivers and lakes as data, held to the ground that they describe.

use seamkit_contract::{ChunkPos, Point};
use seamkit_world::{Atlas, Extent, Mouth, World};

fn read(text: &str) -> World {
    World::from_toml(text, "w.toml", &seamkit_kits::bundled()).unwrap_or_else(|error| panic!("{error}"))
}

fn distance(a: Point, b: Point) -> f32 {
    glam::Vec2::from(a.relative_to(b)).length()
}

fn assert_sound(world: &World, atlas: &Atlas) {
    let (base, extent) = (world.base(), world.extent());
    let is_inside = |at: Point| Extent::new(at.chunk(), [1; 2]).grown(1).chunks().all(|pos| extent.contains(pos));
    let length = |line: &mut dyn Iterator<Item = Point>| {
        Vec::from_iter(line).windows(2).map(|pair| f64::from(distance(pair[0], pair[1]))).sum::<f64>()
    };
    let stretches = world.chunks().flat_map(|pos| base.rivers(pos));
    let all: f64 = stretches.map(|stretch| length(&mut stretch.iter().map(|it| it.point))).sum();
    let joined: f64 = atlas.rivers.iter().map(|river| length(&mut river.line.iter().map(|it| it.at))).sum();
    assert!((joined / all - 1.0).abs() < 0.001, "{joined} of {all} m");
    for river in &atlas.rivers {
        let end = river.line[river.line.len() - 1];
        assert!(river.line[0].level >= end.level && end.discharge > 0.0, "{river:?}");
        assert!(river.line.iter().all(|it| (0.0..8.0).contains(&it.speed)), "{river:?}");
        match river.mouth {
            Mouth::River(other) => assert!(atlas.rivers[other].line.iter().any(|it| distance(it.at, end.at) < 30.0)),
            Mouth::Lake(lake) => assert!(atlas.lakes[lake].contains(end.at) && end.speed == 0.0),
            Mouth::Sea => assert!(base.height_at(end.at) < base.sea_level().unwrap()),
            _ => assert!(!is_inside(end.at), "a river ends nowhere, at {end:?}"),
        }
    }
    for lake in &atlas.lakes {
        // A river's mouth is water on both sides of the outline.
        let shore =
            Vec::from_iter(lake.outline.iter().filter(|&&at| is_inside(at)).map(|&at| base.water_distance_at(at)));
        assert!(shore.iter().all(|&away| away < 1.5), "{shore:?}");
        assert!(shore.iter().filter(|&&away| away < -3.0).count() <= shore.len() / 4, "{shore:?}");
        if let Some(outlet) = lake.outlet {
            let [above, below] = [1, 0].map(|back| atlas.rivers[outlet.river].line[outlet.station - back].at);
            assert!(lake.contains(above) && !lake.contains(below));
        }
    }
}

#[test]
fn natural_rivers_are_whole_and_end_somewhere_in_both_contracts() {
    for head in ["seed = 1", "contract = 2\nseed = 1\nland = { scale = 0.1 }"] {
        let endless = read(&format!("{head}\nauto = {{ size = 'endless', kits = ['forest'] }}"));
        assert!(endless.atlas().is_err());
        let world = endless.region(Extent::new(ChunkPos::new(-19, -19), [39; 2])).unwrap();
        let atlas = world.atlas().unwrap();
        assert_sound(&world, &atlas);
        assert!(atlas.lakes.iter().any(|lake| lake.outlet.is_some()), "{head}: {} lakes", atlas.lakes.len());
        assert!(atlas.rivers.iter().any(|river| matches!(river.mouth, Mouth::River(_))), "{head}");
    }
}

#[test]
fn a_drawn_river_and_its_lake_have_their_names() {
    let world = read(
        "contract = 2
        elevation = { heights = [[60, 60, 60], [35, 35, 35], [15, 15, 15], [-30, -30, -30]] }
        auto = { at = [0, 0], size = 24, kits = ['forest'] }
        river = [{ name = 'Älv', points = [[700, 150], [750, 600], [800, 1100]] }]
        lake = [{ name = 'Mere', at = [750, 600], radius = 110 }]",
    );
    let atlas = world.atlas().unwrap();
    assert_sound(&world, &atlas);
    let lake = atlas.lakes.iter().find(|lake| lake.name.as_deref() == Some("Mere")).unwrap();
    assert!(lake.contains(Point::new(750.0, 600.0)) && (0.5..1.5).contains(&(lake.area / 38_000.0)), "{}", lake.area);
    let river = &atlas.rivers[lake.outlet.unwrap().river];
    let next = |mouth: &Mouth| if let Mouth::River(other) = *mouth { Some(atlas.rivers[other].mouth) } else { None };
    let end = std::iter::successors(Some(river.mouth), next).take(9).last();
    assert_eq!((river.name.as_deref(), end), (Some("Älv"), Some(Mouth::Sea)));
    assert!(river.line.iter().any(|it| distance(it.at, Point::new(700.0, 150.0)) < 30.0));
}
