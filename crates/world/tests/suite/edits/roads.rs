//! Roads meet one another and the ground, make no walls, and dam no river.

use seamkit_contract::{ChunkPos, CrossingKind, Edit, Pitch, Point, Road, SurveyedRoad, math};
use seamkit_world::{FileError, Terrain, Warning, World};

use crate::promises::build;

/// A plain at 20 m, and a slope of 120 m up to a plateau.
const SLOPE: &str =
    "rivers = 0\nsea_level = 'none'\npitch = 2\nblock = [{ kit = 'forest', at = [0, 0], size = [8, 4] }]
elevation = { heights = [[20, 20, 140, 140]], spacing = 170, origin = [0, 0] }\n";
/// A river that runs south through x = 100 or so.
const VALLEY: &str = "seed = 12\nrivers = 3\nsea_level = 'none'\nblock = [{ kit = 'forest', at = [0, 2], size = [4, 2] }]
[elevation]\nheights = [[90, 75, 60, 55], [55, 40, 30, 30], [16, 12, 10, 12], [14, 10, 8, 10]]\nspacing = 110\norigin = [0, 0]\n";
pub(crate) const DRAWN_RIVER: &str =
    "contract = 2\npitch = 2\nmap = { cell = 6, rows = 'FF\nFF', legend = { F = 'forest' } }
elevation = { heights = [[40], [20]], spacing = 768, origin = [0, 0] }\nrivers = 0.3\nsea_level = 'none'
river = [{ width = 14, points = [[380, 0], [390, 400], [380, 760]] }]\n";

pub(super) fn load(text: &str) -> Result<World, FileError> {
    World::from_toml(&text.replace("'FF\nFF'", "\"FF\\nFF\""), "w.toml", &seamkit_kits::bundled())
}

pub(crate) fn loaded(text: &str) -> World {
    load(text).unwrap_or_else(|error| panic!("{error}"))
}

fn road(points: &str, more: &str) -> String {
    format!("[[edit]]\nkind = 'road'\npoints = {points}\n{more}\n")
}

pub(super) fn ground(terrain: &Terrain, at: Point) -> f32 {
    let [x, z] = at.relative_to(at.chunk().origin());
    terrain.chunk(at.chunk()).unwrap().height_at(x, z).unwrap()
}

pub(super) fn distance(a: Point, b: Point) -> f32 {
    let [dx, dz] = a.relative_to(b);
    math::length(dx, dz)
}

/// Holds a road's line to a grade, and the ground or a deck to that line.
pub(super) fn assert_drivable(terrain: &Terrain, road: &SurveyedRoad, grade: f32) {
    let world = terrain.world();
    for pair in road.line.windows(8) {
        let run: f32 = pair.windows(2).map(|it| distance(it[0].at, it[1].at)).sum();
        assert!((pair[7].height - pair[0].height).abs() <= grade * run + 0.15, "too steep at {}", pair[0].at);
    }
    for point in road.line.iter().filter(|point| world.contains(point.at.chunk())) {
        let deck = world.crossings().find_map(|crossing| crossing.height_at(point.at));
        let top = math::max(ground(terrain, point.at), deck.unwrap_or(f32::MIN));
        // The ground rounds off each change of grade.
        assert!((top - point.height).abs() < 0.3 + grade, "{top} m at {point:?}");
    }
}

fn steepest(world: &World) -> f32 {
    let normals = build(world).into_iter().flat_map(|chunk| chunk.normals);
    normals.map(|[x, y, z]| math::length(x, z) / y).fold(0.0, f32::max)
}

#[test]
fn roads_that_meet_or_cross_share_a_height_in_either_order() {
    let climb = road("[[60, 128], [500, 128]]", "grade = 0.7");
    let others = [
        road("[[60, 10], [60, 128]]", ""),
        road("[[200, 10], [200, 250]]", "grade = 0.2"),
        road("[[150, 10], { at = [150, 128], height = 34 }, [150, 250]]", "grade = 0.2"),
    ];
    let edit = |table: &str| loaded(&format!("{SLOPE}{table}")).edits().iter().next().unwrap().1.clone();
    for land in [1, 2].map(|contract| loaded(&format!("contract = {contract}\n{SLOPE}"))) {
        for pair in others.iter().flat_map(|other| [[&climb, other], [other, &climb]]) {
            let mut world = land.clone();
            for table in pair {
                world.add_edit(edit(table)).unwrap();
            }
            assert!(!world.warnings().iter().any(|it| matches!(it, Warning::Unmet { .. })));
            let terrain = Terrain::new(world);
            terrain.world().roads().for_each(|road| assert_drivable(&terrain, road, road.grade));
        }
    }
}

#[test]
fn a_road_has_the_grade_of_a_steeper_one_only_if_it_climbs_along_that() {
    let (hill, climb) = (SLOPE.replace("140, 140", "50, 50"), road("[[60, 128], [500, 128]]", "grade = 0.15"));
    for (points, grade) in [("[[200, 128], [300, 128]]", 0.15), ("[[200, 60], [200, 200]]", 0.08)] {
        let terrain = Terrain::new(loaded(&format!("contract = 2\n{hill}{climb}{}", road(points, "grade = 0.08"))));
        let world = terrain.world();
        let later = world.roads().nth(1).unwrap();
        assert_eq!(later.grade, grade, "{points}");
        assert_drivable(&terrain, later, grade);
    }
}

#[test]
fn a_road_that_crosses_itself_has_one_height_there() {
    let points = "[[100, 128], [200, 128], [240, 160], [215, 200], [170, 180], [165, 60]]";
    let terrain = Terrain::new(loaded(&format!("{SLOPE}{}", road(points, "grade = 0.35"))));
    terrain.world().roads().for_each(|road| assert_drivable(&terrain, road, 0.35));
}

#[test]
fn a_grade_that_cannot_be_met_is_raised_in_contract_1_and_refused_in_contract_2() {
    let text =
        |contract: u32, more: &str| format!("contract = {contract}\n{SLOPE}{}", road("[[10, 128], [500, 128]]", more));
    let world = loaded(&text(1, ""));
    let (grade, warnings) = (world.roads().next().unwrap().grade, world.warnings());
    assert!((0.2..0.3).contains(&grade), "{grade}");
    assert!(warnings.iter().any(|it| it.to_string().contains(&format!("at least {grade}"))), "{warnings:?}");
    let (bare, terrain) = (world.clone().without_edits(), Terrain::new(world.clone()));
    assert!(steepest(&world) < steepest(&bare) + 0.6, "{} and {}", steepest(&world), steepest(&bare));
    for end in [10.0, 500.0].map(|x| Point::new(x, 128.0)) {
        assert!((ground(&terrain, end) - ground(&Terrain::new(bare.clone()), end)).abs() < 0.5);
    }
    assert_drivable(&terrain, world.roads().next().unwrap(), grade);

    let error = load(&text(2, "grade = 0.12")).unwrap_err();
    assert_eq!(error.position().unwrap().0, 10, "{error}");
    let least: f32 = error.message().split("at least ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    assert!(
        load(&text(2, &format!("grade = {least}"))).is_ok()
            && load(&text(2, &format!("grade = {}", least - 0.001))).is_err()
    );
}

#[test]
fn a_road_ends_on_an_earlier_edit_and_follows_when_that_is_removed() {
    let terrace = "[[edit]]\nkind = 'flatten'\nat = [60, 220]\nradius = 30\nlevel = 34\n";
    let (way, end) = (road("[[60, 10], [60, 220]]", ""), Point::new(60.0, 220.0));
    let terrain = Terrain::new(loaded(&format!("{SLOPE}{terrace}{way}")));
    assert!((ground(&terrain, end) - 34.0).abs() < 0.3);
    let chunks = |terrain: &Terrain| Vec::from_iter(terrain.world().chunks().map(|pos| terrain.chunk(pos).unwrap()));
    chunks(&terrain);
    let first = terrain.world().edits().iter().next().unwrap().0;
    terrain.remove_edit(first).unwrap();
    assert!(chunks(&terrain) == chunks(&Terrain::new(loaded(&format!("{SLOPE}{way}")))));
}

#[test]
fn a_refused_road_leaves_the_roads_that_gave_way_to_it_as_they_were() {
    let mut world = loaded(&format!("contract = 2\n{SLOPE}{}", road("[[60, 10], [60, 250]]", "")));
    let before = Vec::from_iter(world.roads().cloned());
    let tower = seamkit_contract::Waypoint::fixed(Point::new(60.0, 128.0), 60.0);
    let error = world.add_edit(Edit::Road(Road::new([tower, Point::new(250.0, 128.0).into()]))).unwrap_err();
    assert!(error.to_string().contains("in edit 1"), "{error}");
    assert_eq!(Vec::from_iter(world.roads().cloned()), before);
}

/// Holds all water to where it would be with no edit.
pub(super) fn assert_water_is_spared(world: &World) {
    let mut wet = 0;
    let bare = world.clone().without_edits();
    let is_beside_water = |pos: &ChunkPos| world.base().water_distance_at(pos.centre()) < 32.0;
    for pos in
        world.chunks().filter(|&pos| world.edits().touching(pos, Pitch::One).next().is_some()).filter(is_beside_water)
    {
        let (with, bare) = (world.chunk(pos).unwrap(), bare.chunk(pos).unwrap());
        for index in (0..bare.water.len()).filter(|&index| bare.is_wet(index)) {
            assert!(with.is_wet(index) && with.water[index] == bare.water[index], "at {}", bare.point(index));
            wet += 1;
        }
    }
    assert!(wet > 50);
}

#[test]
fn a_road_crosses_a_river_by_a_bridge_or_a_ford() {
    for (land, points) in [(VALLEY, "[[0, 212], [250, 212]]"), (DRAWN_RIVER, "[[200, 380], [600, 390]]")] {
        for kind in [CrossingKind::Bridge, CrossingKind::Ford] {
            let world =
                loaded(&format!("{land}{}", road(points, &format!("grade = 0.2\ncrossing = '{}'", kind.name()))));
            assert_water_is_spared(&world);
            let (terrain, crossings) = (Terrain::new(world.clone()), Vec::from_iter(world.crossings()));
            assert_drivable(&terrain, world.roads().next().unwrap(), 0.21);
            assert!(!crossings.is_empty() && crossings.iter().all(|crossing| crossing.kind == kind));
            let chunks = world.chunks_touched_by(world.edits().iter().next().unwrap().0);
            let owned = chunks.into_iter().map(|pos| terrain.chunk(pos).unwrap().own_crossings().count());
            assert_eq!(owned.sum::<usize>(), crossings.len());
            for crossing in crossings {
                let middle = crossing.deck[crossing.deck.len() / 2];
                let (above, bed) = (middle.height - crossing.water_level, ground(&terrain, middle.at));
                match kind {
                    CrossingKind::Bridge => assert!(above > 1.5 && bed < crossing.water_level, "{crossing:?}"),
                    _ => assert!((-0.4..0.0).contains(&above) && (bed - middle.height).abs() < 0.15, "{crossing:?}"),
                }
                assert!(crossing.ends().iter().all(|end| (ground(&terrain, end.at) - end.height).abs() < 0.35));
            }
        }
    }
}

#[test]
fn a_road_that_leaves_another_in_mid_river_has_a_deck_of_its_own() {
    let first = format!("{DRAWN_RIVER}{}", road("[[200, 380], [600, 380]]", "grade = 0.2"));
    let deck = loaded(&first).crossings().next().unwrap().deck.clone();
    let [x, _] = deck[deck.len() / 2].at.metres();
    let fork = format!("[[250, 380], [{}, 380], [{}, 380], [{}, 420]]", x - 12.0, x - 6.0, x + 40.0);
    for (points, bridges) in [("[[250, 380], [550, 380]]", 1), (&fork, 2)] {
        let terrain = Terrain::new(loaded(&format!("{first}{}", road(points, "grade = 0.2"))));
        assert_eq!(terrain.world().crossings().count(), bridges, "{points}");
        terrain.world().roads().for_each(|road| assert_drivable(&terrain, road, 0.21));
    }
}

#[test]
fn in_contract_2_no_edit_buries_a_river() {
    for edit in ["kind = 'raise'\nheight = 200", "kind = 'flatten'\nlevel = 60", "kind = 'smooth'"] {
        let world = loaded(&format!("{DRAWN_RIVER}[[edit]]\nat = [380, 380]\nradius = 150\n{edit}"));
        assert_water_is_spared(&world);
        let beside = Point::new(320.0, 380.0);
        assert_ne!(ground(&Terrain::new(world.clone()), beside), ground(&Terrain::new(world.without_edits()), beside));
    }
}
