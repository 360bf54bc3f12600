//! Rivers and lakes as data, held to the ground that they describe.

use seamkit_contract::{ChunkPos, Point};
use seamkit_world::{Atlas, Extent, Mouth, River, World};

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

/// The world of `seamkit init`, with more keys for its river, and more tables.
fn alder(keys: &str, tables: &str) -> (World, Atlas) {
    let world = read(&format!(
        r#"contract = 2
        seed = 1
        range = [{{ points = [
          {{ at = [650, 500], height = 380 }}, {{ at = [1300, 420], height = 170 }}, {{ at = [1900, 520], height = 300 }},
        ] }}]
        river = [{{ name = 'Alder', points = [[1050, 950], [1200, 1450], [1600, 1850], [1750, 2450]]{keys} }}]
        lake = [{{ at = [1200, 1450], radius = 130 }}]
        {tables}
        [map]
        cell = 8
        rows = "FAFAFF\nFFFFFF\nFFGGF~\nFGGGP~\nFGGPP~\n~~~~~~"
        legend = {{ A = 'alpine', F = 'forest', G = 'grassland', P = 'farm', '~' = 'seabed' }}"#
    ));
    let atlas = world.region(Extent::new(ChunkPos::new(14, 13), [18, 26])).unwrap().atlas().unwrap();
    (world, atlas)
}

fn named(atlas: &Atlas) -> &River {
    atlas.rivers.iter().find(|river| river.name.is_some()).unwrap()
}

fn last_width(river: &River) -> f32 {
    river.line[river.line.len() - 1].width
}

#[test]
fn a_drawn_river_is_wider_than_all_that_it_gathers() {
    let (_, atlas) = alder("", "");
    let mut through_the_lake = 0;
    for river in &atlas.rivers {
        assert!(river.line.windows(2).all(|pair| pair[1].width > pair[0].width - 0.04), "{river:?}");
        let end = river.line[river.line.len() - 1];
        let below = match river.mouth {
            Mouth::River(other) => {
                let near = atlas.rivers[other].line.iter().filter(|it| distance(it.at, end.at) < 10.0);
                near.map(|it| it.width).reduce(f32::max)
            }
            Mouth::Lake(lake) => atlas.lakes[lake].outlet.map(|outlet| {
                through_the_lake += 1;
                atlas.rivers[outlet.river].line[outlet.station].width
            }),
            _ => None,
        };
        assert!(below.is_none_or(|width| width > end.width - 0.04), "{end:?} runs into {below:?}");
        assert!(river.name.is_some() || end.width < 0.8 * last_width(named(&atlas)), "{end:?}");
    }
    assert!(through_the_lake > 0 && named(&atlas).mouth == Mouth::Sea);
}

#[test]
fn a_drawn_river_keeps_a_width_that_is_given_and_widens_into_no_dry_area() {
    assert_eq!(last_width(named(&alder(", width = 9", "").1)), 9.0);
    // Its edge is about 7 m from the bank of the river as that is drawn.
    let (world, _) = alder("", "dry = [{ at = [1562, 1850], radius = 20 }]");
    assert!(world.base().water_distance_at(Point::new(1562.0, 1850.0)) > 25.0);
}

#[test]
fn no_river_is_a_thumb_on_a_bank_or_a_notch_in_a_beach() {
    for seed in [1, 4] {
        let world = read(&format!(
            "contract = 2
            seed = {seed}
            elevation = {{ heights = [[60, 60, 60], [35, 35, 35], [15, 15, 15], [-30, -30, -30]] }}
            auto = {{ at = [0, 0], size = 24, kits = ['forest'] }}
            range = [{{ points = [{{ at = [300, 250], height = 200 }}, {{ at = [1200, 250], height = 180 }}] }}]"
        ));
        let is_inside = |at: Point| at.metres().iter().all(|it| (64.0..1472.0).contains(it));
        for river in world.atlas().unwrap().rivers.iter().filter(|river| is_inside(river.line[0].at)) {
            let length: f32 = river.line.windows(2).map(|pair| distance(pair[0].at, pair[1].at)).sum();
            assert!(length > 30.0 && river.line[0].level > 0.0, "{river:?}");
        }
    }
}

#[test]
fn a_lake_with_no_way_out_keeps_its_size_and_its_name() {
    let world = read(
        "contract = 2\npitch = 4\nauto = { at = [0, 0], size = 3, kits = ['grassland'] }\n\
         elevation = { heights = [[200, 200], [200, 200]], spacing = 3000, detail = 0 }\n\
         lake = [{ name = 'pit', at = [96, 96], radius = 15, level = 50 }]",
    );
    let lakes = world.atlas().unwrap().lakes;
    assert_eq!(Vec::from_iter(lakes.iter().map(|it| (it.name.as_deref(), it.area < 1500.0))), [(Some("pit"), true)]);
}
