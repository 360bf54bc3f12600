//! Kits that are drawn over a layout.

use seamkit_contract::{ChunkPos, Figure, Point, Seed};
use seamkit_world::{Extent, World, WorldText, Zone};

const ENDLESS: &str = "contract = 2\npitch = 4\nauto = { size = 'endless', kits = ['forest'] }\n";

fn read(text: &str) -> World {
    World::from_toml(text, "w.toml", &seamkit_kits::bundled()).unwrap_or_else(|error| panic!("{error}"))
}

fn picture(world: &World, size: [u32; 2]) -> Vec<String> {
    let letter = |pos| world.block_at(pos).map_or('.', |block| block.recipe().name().chars().next().unwrap());
    (0..size[1] as i32).map(|z| (0..size[0] as i32).map(|x| letter(ChunkPos::new(x, z))).collect()).collect()
}

#[test]
fn each_shape_takes_its_chunks_and_the_later_zone_wins() {
    let world = read(&format!(
        "{ENDLESS}zone = [
            {{ kit = 'desert', outline = [[0, 0], [330, 0], [0, 330]] }},
            {{ kit = 'reef', at = [96, 96], radius = 65 }},
            {{ kit = 'seabed', points = [[400, 10], [400, 200], [300, 200]], radius = 1 }},
            {{ kit = 'desert', outline = [[450, 260], [455, 260], [455, 265]] }},
        ]"
    ));
    assert_eq!(picture(&world, [8, 5]), ["drdddfsf", "rrrdffsf", "drdfffsf", "ddffsssf", "dffffffd"]);
    assert_eq!([[0, 0], [1, 1], [5, 0]].map(|[x, z]| world.zone_at(ChunkPos::new(x, z))), [Some(0), Some(1), None]);
    // The two zones of desert are one block.
    assert_eq!(world.blocks().len(), 4);
    world.chunk(ChunkPos::new(1, 2)).unwrap();
}

#[test]
fn strokes_take_what_lies_within_their_radius_even_far_out() {
    let (world, kit) = (read(ENDLESS), seamkit_kits::bundled().get("desert").unwrap());
    for (seed, far) in (0..40).map(|n| (Seed::new(n), (n % 2) as f64 * -9_000_000.0)) {
        let unit = |n: u64| f64::from(seed.nth(n).unit());
        let point = |n: u64| Point::new(far + 900.0 * unit(2 * n), far + 900.0 * unit(2 * n + 1));
        let (points, radius) = (Vec::from_iter((0..3).map(point)), 46.0 + 200.0 * unit(9));
        let shape = Figure::Stroke(points.clone(), radius as f32);
        let world = world.clone().with_zones(vec![Zone::new(kit.clone(), shape)]).unwrap();
        for pos in Extent::new(Point::new(far, far).chunk(), [15; 2]).grown(5).chunks() {
            let distance = |pair: &[Point]| {
                let [at, a, b] = [pos.centre(), pair[0], pair[1]].map(|it| glam::DVec2::from(it.metres()));
                at.distance(a.lerp(b, ((at - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)))
            };
            assert_eq!(world.zone_at(pos).is_some(), points.windows(2).any(|pair| distance(pair) <= radius), "{pos}");
        }
    }
}

/// The figure's distance is what makes land or sea for the zone's kit.
#[test]
fn an_outline_that_crosses_itself_takes_what_its_figure_holds() {
    let star = [[500, 0], [800, 930], [10, 350], [990, 360], [200, 940]];
    let shape = Figure::Outline(star.map(|[x, z]| Point::new(x.into(), z.into())).into());
    let kit = seamkit_kits::bundled().get("desert").unwrap();
    let world = read(ENDLESS).with_zones(vec![Zone::new(kit, shape.clone())]).unwrap();
    for pos in Extent::new(ChunkPos::new(0, 0), [16; 2]).chunks() {
        assert_eq!(world.zone_at(pos).is_some(), shape.distance(pos.centre()) < 0.0, "{pos}");
    }
    assert_eq!([[7, 3], [7, 8]].map(|[x, z]| world.zone_at(ChunkPos::new(x, z))), [Some(0), None]);
}

#[test]
fn a_zone_over_a_map_parts_its_blocks_and_counts_in_its_elevation() {
    let map = "contract = 2\npitch = 4\n[map]\nrows = '''\nrrrrrrrrr\nrrrrrrrrr\nrrrrrrrrr\nrrrrrrrrr\nrrrrrrrr.'''
        legend = { r = 'reef', '.' = 'none' }\n";
    let world = read(&format!("{map}[[zone]]\nkit = 'forest'\npoints = [[288, -500], [288, 900]]\nradius = 100"));
    assert_eq!(picture(&world, [9, 6])[3..], ["rrrfffrrr", "rrrfffrr.", "........."]);
    assert_eq!(world.blocks().len(), 3);
    let middle = ChunkPos::new(4, 2);
    assert!(world.base().rough_altitude(middle) > 0.0 && read(map).base().rough_altitude(middle) < 0.0);
}

#[test]
fn what_cannot_be_laid_is_refused_with_its_line() {
    let long = format!("points = [{}]\nradius = 9e6", "[0, 0], ".repeat(20));
    for (layout, keys, expected) in [
        (ENDLESS, "at = [0, 0]", "w.toml:6:6: `at` goes with `radius`"),
        (ENDLESS, "outline = [[0, 0], [9, 9]]", "a list of 3 or more"),
        (ENDLESS, "at = [0, 0]\nradius = 9\nknobs = { clearing = 9 }", "w.toml:4:1: `clearing` of zone 1 is 9"),
        (ENDLESS, &long, "rows of chunks"),
        ("contract = 2\nblock = [{ kit = 'reef', at = [0, 0] }]\n", "at = [0, 0]\nradius = 9", "not over blocks"),
    ] {
        let text = format!("{layout}[[zone]]\nkit = 'forest'\n{keys}");
        let error = WorldText::new(&text, "w.toml", &seamkit_kits::bundled()).unwrap_err().to_string();
        assert!(expected.split(": ").all(|part| error.contains(part)), "{error}");
    }
}

#[test]
fn a_zone_far_outside_the_world_is_warned_of() {
    let zone = |x| format!("{{ kit = 'desert', at = [{x}, 0], radius = 90 }}");
    let world = read(&format!("{}zone = [{}, {}]", ENDLESS.replace("'endless'", "4"), zone(0), zone(9000)));
    let warnings = Vec::from_iter(world.warnings().iter().map(ToString::to_string).filter(|it| it.starts_with("zone")));
    assert!(warnings.len() == 1 && warnings[0].starts_with("zone 2 lies far outside the world"), "{warnings:?}");
}
