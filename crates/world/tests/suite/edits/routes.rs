//! Sites, and the routes that find their way between them.

use seamkit_contract::{CrossingKind, Edit, Point, Road, Route, SitePlan, SurveyedRoad, SurveyedSite, math};
use seamkit_world::{Terrain, World};

use super::roads::{DRAWN_RIVER, assert_drivable, assert_water_is_spared, distance, load, loaded};
use crate::promises::build;

/// A hillside that rises 150 m in 400, from west to east.
const HILLSIDE: &str = "contract = 2\npitch = 4\nrivers = 0\nsea_level = 'none'
block = [{ kit = 'forest', at = [0, 0], size = [12, 6] }]
elevation = { heights = [[20, 20, 95, 170, 170]], spacing = 192, origin = [0, 0] }
site = [{ name = 'foot', at = [80, 190] }, { name = 'top', at = [690, 190] }]\n";
/// A narrow strip that rises 200 m in 256.
const CLIFF: &str = "contract = 2\nrivers = 0\nblock = [{ kit = 'farm', at = [0, 0], size = [4, 1] }]
elevation = { heights = [[12, 212]], spacing = 256, origin = [0, 0] }\n";

fn length(road: &SurveyedRoad) -> f32 {
    road.line.windows(2).map(|pair| distance(pair[0].at, pair[1].at)).sum()
}

fn assert_level_dry_and_clear(terrain: &Terrain, site: &SurveyedSite) {
    let world = terrain.world();
    for pos in seamkit_world::Extent::new(site.at.chunk(), [1, 1]).grown(1).chunks().filter(|&it| world.contains(it)) {
        let (chunk, inside) = (terrain.chunk(pos).unwrap(), |at: Point| distance(at, site.at) <= site.radius);
        for index in (0..chunk.heights.len()).filter(|&index| inside(chunk.point(index))) {
            assert!(chunk.heights[index] == site.level && !chunk.is_wet(index), "{site:?} at {}", chunk.point(index));
        }
        let mut instances = chunk.scatter.iter().flat_map(|scatter| &scatter.instances);
        assert!(!instances.any(|it| inside(pos.origin().offset(it.position[0], it.position[2]))), "{site:?}");
    }
}

#[test]
fn a_site_is_level_dry_and_clear_on_any_kit() {
    let mut text =
        "contract = 2\npitch = 2\nrivers = 0\nelevation = { heights = [[6, 14]], spacing = 512, origin = [0, 0] }\n"
            .to_owned();
    for (n, kit) in seamkit_kits::bundled().iter().map(|kit| kit.name()).enumerate() {
        let (x, z) = (n % 4 * 2, n / 4 * 2);
        text += &format!("[[block]]\nkit = '{kit}'\nat = [{x}, {z}]\nsize = 2\n");
        text += &format!("[[site]]\nname = '{kit}'\nat = [{}, {}]\n", 64 * x + 60, 64 * z + 70);
    }
    let terrain = Terrain::new(loaded(&text));
    assert_eq!(terrain.world().sites().count(), seamkit_kits::bundled().iter().count());
    terrain.world().sites().for_each(|site| assert_level_dry_and_clear(&terrain, site));
}

#[test]
fn a_rim_widens_with_the_cut_and_the_fill() {
    let rim = |at: &str| loaded(&HILLSIDE.replace("[80, 190]", at)).sites().next().unwrap().rim;
    assert!(rim("[80, 190]") < 30.0 && rim("[380, 190]") > 50.0);
}

#[test]
fn a_route_climbs_by_round_switchbacks_within_its_grade() {
    let terrain = Terrain::new(loaded(&format!("{HILLSIDE}route = [{{ between = ['foot', 'Top'], grade = 0.08 }}]")));
    let world = terrain.world();
    let road = world.roads().next().unwrap();
    assert_eq!(road.between, [Some("foot".into()), Some("top".into())]);
    assert!((1700.0..3200.0).contains(&length(road)), "{}", length(road));
    assert!(road.line.iter().all(|point| world.contains(point.at.chunk())));
    assert_drivable(&terrain, road, 0.08);
    world.sites().for_each(|site| assert_level_dry_and_clear(&terrain, site));
    for bend in road.line.windows(7) {
        let [a, b] = [bend[3].at.relative_to(bend[0].at), bend[6].at.relative_to(bend[3].at)];
        let turn = math::angle(a[0] * b[0] + a[1] * b[1], a[0] * b[1] - a[1] * b[0]).abs();
        let radius = (math::length(a[0], a[1]) + math::length(b[0], b[1])) / 2.0 / turn;
        assert!(radius > 7.0, "a radius of {radius} m at {}", bend[3].at);
    }
}

#[test]
fn routes_share_a_bridge_that_is_square_to_the_river_and_go_round_other_sites() {
    let sites =
        "site = [{ name = 'a', at = [90, 330] }, { name = 'b', at = [680, 400] }, { name = 'c', at = [670, 560] },
        { name = 'between', at = [240, 350] }]\nroute = [{ between = ['a', 'b'] }, { between = ['a', 'c'] }]";
    let world = loaded(&format!("{DRAWN_RIVER}{sites}"));
    assert_water_is_spared(&world);
    let [bridge] = Vec::from_iter(world.crossings())[..] else { panic!("{:?}", world.crossings().count()) };
    let [dx, dz] = bridge.ends()[1].at.relative_to(bridge.ends()[0].at);
    assert!(dz.abs() < 0.6 * dx.abs(), "{bridge:?}");
    let terrain = Terrain::new(world.clone());
    for road in world.roads() {
        assert_drivable(&terrain, road, 0.12);
        assert!(road.line.iter().all(|point| distance(point.at, Point::new(240.0, 350.0)) > 40.0));
    }
}

#[test]
fn a_route_crosses_as_the_drawn_road_that_it_follows_does() {
    for (route, road) in [(CrossingKind::Bridge, CrossingKind::Ford), (CrossingKind::Ford, CrossingKind::Bridge)] {
        let terrain = Terrain::new(loaded(&format!(
            "{DRAWN_RIVER}route = [{{ between = [[150, 380], [650, 390]], crossing = '{}', grade = 0.2 }}]
            edit = [{{ kind = 'road', points = [[200, 380], [600, 390]], crossing = '{}', grade = 0.2 }}]",
            route.name(),
            road.name()
        )));
        assert_eq!(Vec::from_iter(terrain.world().crossings().map(|it| it.kind)), [road]);
        terrain.world().roads().for_each(|road| assert_drivable(&terrain, road, 0.2));
    }
}

#[test]
fn a_grade_that_no_way_keeps_is_told_one_that_works() {
    let text = |grade: &str| format!("{CLIFF}route = [{{ between = [[20, 30], [230, 30]], grade = {grade} }}]");
    let error = load(&text("0.1")).unwrap_err().to_string();
    let grade = error.split("such as ").nth(1).unwrap_or_else(|| panic!("{error}")).split(':').next().unwrap();
    let terrain = Terrain::new(loaded(&text(grade)));
    assert_drivable(&terrain, terrain.world().roads().next().unwrap(), grade.parse().unwrap());
}

#[test]
fn a_road_from_a_site_or_a_road_to_one_that_passes_close_by_is_told_a_grade_that_works() {
    let (land, _) = HILLSIDE.split_once("site =").unwrap();
    let road = |points: String, grade: &str| format!("[[edit]]\nkind = 'road'\npoints = {points}\ngrade = {grade}\n");
    let along = |x: u32| road(format!("[[{x}, 150], [{x}, 230]]"), "0.5");
    for start in ["site = [{ name = 'a', at = [360, 190], radius = 20 }]\n".to_owned(), along(378)] {
        for x in [384, 386, 400] {
            let climb = |grade: &str| road(format!("[[360, 190], [{}, 190]]", x + 30), grade);
            let text = |grade: &str| format!("{land}{start}{}{}", along(x), climb(grade));
            let error = load(&text("0.3")).unwrap_err().to_string();
            let grade = error.split("at least ").nth(1).unwrap_or_else(|| panic!("{error}")).split(' ').next().unwrap();
            let terrain = Terrain::new(loaded(&text(grade)));
            assert_drivable(&terrain, terrain.world().roads().last().unwrap(), grade.parse().unwrap());
        }
    }
}

#[test]
fn a_world_is_the_same_from_its_file_or_from_calls_in_any_order_and_saves_only_its_edits() {
    let (land, _) = HILLSIDE.split_once("site =").unwrap();
    let text = "contract = 2\npitch = 4\nrivers = 0\nsea_level = 'none'\nblock = [{ kit = 'farm', at = [0, 0], size = [10, 4] }]
        elevation = { heights = [[20, 30]], spacing = 640, origin = [0, 0] }\n";
    let places = "site = [{ name = 'a', at = [60, 120] }]\nroute = [{ between = ['a', [600, 120]] }]\n";
    assert_eq!(loaded(land).add_route(&Route::new(["a", "b"])).unwrap_err().name, "between");

    assert_eq!(super::forest(1).add_site(SitePlan::new("a")).unwrap_err().name, "contract");

    let (mut world, mut site) = (loaded(text), SitePlan::new("a"));
    site.at = Some(Point::new(60.0, 120.0));
    world.add_site(site).unwrap();
    world.add_route(&Route::new(["a".into(), seamkit_contract::Stop::Point(Point::new(600.0, 120.0))])).unwrap();
    let alone = build(&world);
    let lane = world.add_edit(Edit::Road(Road::new([Point::new(150.0, 150.0), Point::new(520.0, 150.0)]))).unwrap();
    let followed =
        world.roads().next().unwrap().line.iter().filter(|it| (it.at.metres()[1] - 150.0).abs() < 0.5).count();
    assert!(followed > 120, "the route takes the lane for only {followed} points");

    let saved = world.edits_to_toml(format!("{text}{places}"), "w.toml", &|_: &str| Ok(Vec::new())).unwrap();
    let saved = String::from_utf8(saved.bytes).unwrap();
    assert_eq!(saved.matches("[[edit]]").count(), 1);
    assert!(build(&loaded(&saved)) == build(&world));
    world.remove_edit(lane);
    assert!(build(&world) == alone);
}

#[test]
fn what_cannot_be_built_is_refused_with_its_line_and_the_way_out() {
    let islands = "contract = 2\nrivers = 0\nblock = [{ kit = 'farm', at = [0, 0], size = [12, 3] }]
        elevation = { heights = [[12, 12, -40, 12, 12]], spacing = 192, origin = [0, 0] }\n";
    for (land, tables, words) in [
        (DRAWN_RIVER, "[[site]]\nname = 'a'\nat = [390, 400]", "leave `at` out"),
        (islands, "[[site]]\nname = 'a'\nat = [384, 90]", "in the sea"),
        (islands, "[[site]]\nname = 'a'\nat = [3840, 90]", "in the world"),
        (islands, "[[site]]\nname = 'a'\nat = [90, 90]\nlevel = -1", "above the water"),
        (islands, "[[site]]\nname = 'a'\nat = [90, 90]\n[[site]]\nname = 'b'\nat = [100, 90]", "of the site \"a\""),
        (islands, "[[site]]\nname = 'a'\n[[site]]\nname = 'A'", "no other site"),
        (islands, "[[site]]\nname = 'mill'\n[[route]]\nbetween = ['mil', [0, 0]]", "`mill`"),
        (islands, "[[route]]\nbetween = [[60, 90], [700, 90]]", "the sea, a lake"),
        (CLIFF, "[[route]]\nbetween = [[20, 30], [230, 30]]\ngrade = 0.02", "raise it"),
    ] {
        let text = format!("{land}{tables}");
        let error = load(&text).map(drop).unwrap_err();
        let last_line = text.replace("'FF\nFF'", "").lines().count();
        assert!(error.to_string().contains(words) && error.position().unwrap().0 == last_line, "{error}");
    }
}

/// Three sites that are found, and a route through them, on 4 km of eroded land.
fn villages(seed: u32, layout: &str) -> World {
    let sites = "site = [{ name = 'a' }, { name = 'b' }, { name = 'c' }]\nroute = [{ between = ['a', 'b', 'c', 'a'] }]";
    let world = loaded(&format!("contract = 2\nseed = {seed}\npitch = 2\n{layout}\n{sites}"));
    let terrain = Terrain::new(world.clone());
    world.sites().for_each(|site| assert_level_dry_and_clear(&terrain, site));
    world.roads().for_each(|road| assert_drivable(&terrain, road, 0.125));
    world
}

#[test]
fn sites_are_found_and_joined_in_an_endless_world() {
    let world = villages(3, "land.scale = 0.15\nauto = { size = 'endless', kits = ['forest'] }");
    let sites = Vec::from_iter(world.sites());
    assert!((0..3).all(|n| distance(sites[n].at, sites[(n + 1) % 3].at) > 500.0), "{sites:?}");
}

#[test]
fn sites_are_found_and_joined_on_many_seeds() {
    let map = |rows: &str| {
        format!("map = {{ cell = 16, rows = \"{rows}\", legend = {{ F = 'forest', A = 'alpine', R = 'reef' }} }}")
    };
    let auto = |land: &str| {
        format!("land = {{ {land} }}\nauto = {{ size = 64, kits = ['forest', 'alpine', 'desert', 'reef'] }}")
    };
    let layouts = [
        map("FFFF\\nFFFF\\nFFFF\\nFFRR"),
        map("FAAF\\nAAAA\\nFAAF\\nFFFF"),
        auto("scale = 0.1"),
        auto("scale = 0.3, mountains = 1, sea = 0"),
    ];
    let cases = (1..=8).flat_map(|seed| layouts.iter().map(move |layout| (seed, layout)));
    let fails = |&(seed, layout): &(u32, &String)| std::panic::catch_unwind(|| drop(villages(seed, layout))).is_err();
    assert_eq!(Vec::from_iter(cases.inspect(|case| println!("{case:?}")).filter(fails)), []);
}
