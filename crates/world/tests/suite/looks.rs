//! A world file's `[[material]]` and `[[layer]]` tables.

use std::io;
use std::sync::Arc;

use seamkit_contract::prelude::*;
use seamkit_contract::{ChunkPos, Edit, Figure, Instance, Registry, Road, fingerprint};
use seamkit_world::{EdgeWatch, EntryId, FileError, Prop, Terrain, World, WorldText, Zone, editor};

use crate::models::glb::{Glb, png_file};

/// Level ground at 10 m that starts to climb at x = 64. Its tables start on line 5.
const BLOCKS: &str = "pitch = 2\nrivers = 0\nelevation = { heights = [[10, 10, 26, 42, 58]], spacing = 64, origin = [0, 0] }\n\
                      block = [{ kit = 'lea', at = [0, 0], size = 2 }, { kit = 'fen', at = [2, 0], size = 2, pitch = 4 }]\n";

/// All grass, with trees. `fen` also has a material of its own.
struct Plain(&'static str);

impl Kit for Plain {
    fn describe(&self) -> Description {
        let peat = Material::new("peat", Surface::Dirt).texture(Texture::Mud).cover(Cover::new(CoverKind::Reeds, 2.0));
        (self.0 == "fen").then_some(peat).into_iter().fold(Description::new(self.0, ""), Description::material)
    }

    fn features(&self, _: &Knobs) -> Vec<Feature> {
        Vec::new()
    }

    fn paint(&self, _: &Knobs, _: &Ground) -> Paint {
        Paint::new(Surface::Grass, rgb(0x406020))
    }

    fn scatter(&self, _: &Knobs) -> Vec<Layer> {
        let north = |ground: &Ground| ground.each(|it| f32::from(it.point().metres()[1] < 64.0));
        vec![Layer::new("trees", Model::Conifer, 100.0, 5.0).scale(1.0..=1.5).mask(north)]
    }
}

fn kits() -> Registry {
    Registry::new().with(Plain("lea")).unwrap().with(Plain("fen")).unwrap()
}

fn files(name: &str) -> io::Result<Vec<u8>> {
    match name {
        "oak.glb" => Ok(Glb::triangle().bytes()),
        "cut.glb" => Ok(Glb::triangle().bytes()[..40].into()),
        "moss.png" => Ok(png_file([1, 1], &[[0, 99, 0, 255]])),
        _ => Err(io::ErrorKind::NotFound.into()),
    }
}

fn load(tables: &str) -> Result<World, FileError> {
    World::from_toml_with(&format!("{BLOCKS}{tables}"), "w.toml", &kits(), &files)
}

/// A material as `lea` has it, and as `fen` has.
fn material(world: &World, name: &str) -> [Arc<Material>; 2] {
    [0, 2].map(|x| world.block_at(ChunkPos::new(x, 0)).unwrap().materials().find(|it| it.name == name).unwrap().clone())
}

fn instances(world: &World, layer: &str) -> Vec<([f32; 2], Instance)> {
    let mut all = Vec::new();
    for chunk in world.chunks().map(|pos| world.chunk(pos).unwrap()) {
        let [x, z] = chunk.pos.origin().metres().map(|metres| metres as f32);
        let instances = chunk.scatter.iter().filter(|it| it.layer.name == layer).flat_map(|it| &it.instances);
        all.extend(instances.map(|&it| ([x + it.position[0], z + it.position[2]], it)));
    }
    all
}

fn is_of(terrain: &Terrain, name: &str, [x, z]: [i32; 2]) -> bool {
    terrain.material(x.into(), z.into()).unwrap().unwrap().name == name
}

#[test]
fn a_known_name_is_restyled_and_keeps_what_is_not_given() {
    let world = load(
        "[[material]]\nname = ' Peat'\nscale = 9\ncolour_image = 'moss.png'\n\
         [[material]]\nname = 'grass'\nkits = ['FEN']\ntexture = 'moss'\ncover = []",
    )
    .unwrap();
    let ([lent, peat], [plain, mossy]) = (material(&world, "peat"), material(&world, "grass"));
    assert!(peat.scale == 9.0 && peat.texture == Texture::Mud && peat.cover.len() == 1 && lent == peat);
    assert_eq!(peat.colour_image.as_ref().unwrap().bytes(), files("moss.png").unwrap());
    assert!(*plain == Material::of(Surface::Grass) && mossy.texture == Texture::Moss && mossy.cover.is_empty());
    assert_eq!(Vec::from_iter(world.imports().iter().map(|it| (it.table, &*it.name))), [("material", "moss.png")]);

    let [before, after] = [load("").unwrap(), world].map(|world| world.chunk(ChunkPos::new(1, 0)).unwrap());
    assert!(before.colours == after.colours && before.scatter == after.scatter && after.materials().len() == 2);
}

#[test]
fn a_colour_is_painted_over_and_without_one_a_material_is_swapped_in() {
    let world = load(
        "[[material]]\nname = 'ice'\nsurface = 'snow'\ncolour = '#ffffff'\nplace = { at = [128, 64], radius = 30 }\n\
         [[material]]\nname = 'moss'\nsurface = 'grass'\nkits = ['fen']",
    )
    .unwrap();
    let mut watch = EdgeWatch::new(&world);
    world.chunks().for_each(|pos| watch.admit(&world.chunk(pos).unwrap()).unwrap());
    let terrain = Terrain::new(world.clone());
    assert!(
        is_of(&terrain, "grass", [30, 64]) && is_of(&terrain, "ice", [140, 64]) && is_of(&terrain, "moss", [230, 64])
    );
    let colours =
        [1, 3].map(|x| *world.chunk(ChunkPos::new(x, 1)).unwrap().colours.iter().max_by_key(|it| it.r).unwrap());
    assert_eq!(colours, [rgb(0xffffff), rgb(0x406020)]);
}

#[test]
fn an_edge_is_frayed_and_stays_near_its_rule() {
    let terrain = Terrain::new(load("[[material]]\nname = 'moss'\nsurface = 'grass'\naltitude = [30, 900]").unwrap());
    let height = |z: i32| {
        let x = (0..256).find(|&x| is_of(&terrain, "moss", [x, z])).unwrap();
        terrain.height(x.into(), z.into()).unwrap().unwrap()
    };
    let (low, high) = (0..128).map(height).fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)));
    assert!(high - low > 2.0 && low > 25.0 && high < 35.0, "from {low} to {high} m");
}

#[test]
fn patches_take_their_share_and_only_those_of_one_seed_are_the_same() {
    let patches = |name: &str, seed: &str| {
        let table =
            format!("[[material]]\nname = '{name}'\nsurface = 'grass'\npatches = {{ size = 9, share = 0.3{seed} }}");
        let terrain = Terrain::new(load(&table).unwrap());
        Vec::from_iter((0..2048).map(|n| is_of(&terrain, name, [n % 64 * 4, n / 64 * 4])))
    };
    let moss = patches("moss", "");
    assert!((550..680).contains(&moss.iter().filter(|&&it| it).count()));
    assert!(moss.iter().zip(patches("hay", "")).filter(|&(a, b)| *a != b).count() > 600);
    assert_eq!(patches("moss", ", seed = 3"), patches("hay", ", seed = 3"));
}

#[test]
fn a_known_layer_gets_another_model_where_it_stood() {
    let world = load(
        "[[layer]]\nname = 'trees'\nkits = ['fen']\nmodel = 'boulder'\n\
         [[layer]]\nname = 'Trees'\nkits = ['lea']\nfile = 'oak.glb'\ncollider = { radius = 1, height = 2 }",
    )
    .unwrap();
    let [oaks, boulders] = [0, 2].map(|x| world.block_at(ChunkPos::new(x, 0)).unwrap().layers()[0].clone());
    assert_eq!(
        (Prop::of(&oaks).unwrap().size(), oaks.collider),
        (3.0, Some(Collider::Cylinder { radius: 1.0, height: 2.0 }))
    );
    let usual = Layer::new("", Model::Boulder, 0.0, 1.0);
    assert!(boulders.tint == usual.tint && boulders.collider == usual.collider && boulders.scale == (1.0..=1.5));
    let places = |world: &World| Vec::from_iter(instances(world, "trees").iter().map(|(at, it)| (*at, it.id)));
    let before = places(&load("").unwrap());
    assert!(before.len() > 100 && places(&world) == before);

    let thinned = places(&load("[[layer]]\nname = 'trees'\nplace = { at = [0, 64], radius = 60 }").unwrap());
    assert!(thinned.len() > 9 && thinned.iter().all(|it| before.contains(it) && it.0[0] < 75.0));
}

#[test]
fn a_new_layer_keeps_its_rules_and_its_spacing_across_kits() {
    let world = load("[[layer]]\nname = 'stones'\nfile = ['oak.glb']\ndensity = 200\nspacing = 4\naltitude = [20, 45]")
        .unwrap();
    let stones = instances(&world, "stones");
    assert!([false, true].iter().all(|&east| stones.iter().filter(|(at, _)| (at[0] > 128.0) == east).count() > 30));
    for (n, ([x, z], stone)) in stones.iter().enumerate() {
        assert!((20.0..=45.0).contains(&stone.position[1]));
        assert!(
            stones[..n].iter().all(|(at, other)| math::length(at[0] - x, at[1] - z) >= 4.0 && other.id != stone.id)
        );
    }
}

#[test]
fn a_road_is_made_of_a_material_that_every_kit_has() {
    let road = "[[edit]]\nkind = 'road'\npoints = [[9, 40], [250, 40]]\ngrade = 1\nmaterial = 'Peat'";
    let terrain = Terrain::new(load(&format!("[[material]]\nname = 'peat'\n{road}")).unwrap());
    assert!([40, 200].iter().all(|&x| is_of(&terrain, "peat", [x, 40]) && is_of(&terrain, "grass", [x, 60])));
    assert!(load(road).unwrap_err().to_string().contains("`name = \"peat\"`, which lends it to all"));
    let mut road = Road::new([Point::new(9.0, 9.0), Point::new(40.0, 9.0)]);
    road.material = Some("peat".into());
    assert!(load("").unwrap().add_edit(Edit::Road(road)).unwrap_err().to_string().contains("`lea` has none"));
}

#[test]
fn a_blocks_key_follows_its_tables_and_their_files() {
    let keys = |tables: &str, glb: &Glb| {
        let world =
            World::from_toml_with(&format!("{BLOCKS}{tables}"), "w.toml", &kits(), &|_: &str| Ok(glb.bytes())).unwrap();
        [0, 2].map(|x| fingerprint::bytes(world.block_at(ChunkPos::new(x, 0)).unwrap().recipe()))
    };
    let (table, oak, mut taller) =
        ("[[layer]]\nname = 'trees'\nkits = ['fen']\nfile = 'a.glb'", Glb::triangle(), Glb::triangle());
    taller.json["nodes"][0]["scale"] = serde_json::json!([1, 2, 1]);
    let all = [keys("", &oak), keys(table, &oak), keys(table, &taller), keys(&format!("{table}\nyaw = 9"), &oak)];
    assert!((0..4).all(|n| all[n][0] == all[0][0] && all[..n].iter().all(|other| other[1] != all[n][1])));
    assert_eq!(keys(&format!("# Oaks\n{table}"), &oak), all[1]);
}

#[test]
fn an_editor_sees_through_the_changes_and_notices_new_ones() {
    let painting = png_file([2, 1], &[[0, 255, 0, 255], [0, 0, 255, 255]]);
    let files = |_: &str| Ok(painting.clone());
    let text = |more: &str| {
        let map = "pitch = 4\nmap = { file = 'a.png', legend = { '#00ff00' = 'lea', '#0000ff' = 'fen' } }";
        WorldText::new(format!("{map}\n[[material]]\nname = 'grass'\n{more}"), "w.toml", &kits()).unwrap()
    };
    let (first, second) = (text("scale = 3"), text("scale = 4"));
    let world = World::from_toml_with(first.text(), "w.toml", &kits(), &files).unwrap();
    assert_eq!(first.entry_at(&world, world.extent().last()), Some(EntryId::Colour(1)));
    let scale = |world: World| world.materials()[0].scale;
    assert!(
        !editor::has_ground_of(&second, &first)
            && scale(editor::world_after(&second, &first, &world, &files).unwrap()) == 4.0
    );
    let holed = text("scale = 3\n[[edit]]\nkind = 'hole'\nat = [0, 0]\nradius = 3");
    assert!(
        editor::has_ground_of(&holed, &first)
            && scale(editor::world_after(&holed, &first, &world, &files).unwrap()) == 3.0
    );
}

#[test]
fn a_zone_that_a_program_adds_gets_the_changes_too() {
    let text = "auto = { size = 4, kits = ['lea'] }\n[[material]]\nname = 'grass'\nscale = 3";
    let zone = Zone::new(kits().get("fen").unwrap(), Figure::Circle(Point::new(9.0, 9.0), 9.0));
    let world = World::from_toml(text, "w.toml", &kits()).unwrap().with_zones(vec![zone]).unwrap();
    assert!(
        world.blocks().len() == 2 && world.blocks().all(|(block, _)| block.materials().next().unwrap().scale == 3.0)
    );
}

#[test]
fn a_mistake_is_refused_with_its_line_and_its_mend() {
    for (table, keys, line, words) in [
        ("material", "name = 'peet'", 1, "did you mean `peat`?"),
        ("material", "name = 'wet mud'\nsurface = 'dirt'", 1, "lower-case letters"),
        ("material", "name = 'grass'\nsurface = 'rock'", 2, "a surface itself"),
        ("material", "name = 'grass'\ntexture = 'cobles'", 2, "did you mean `cobbles`?"),
        ("material", "name = 'grass'\nkits = ['leaa']", 2, "did you mean `lea`?"),
        ("material", "name = 'grass'\ncolour = '#336633'", 2, "no rule says where"),
        ("material", "name = 'grass'\nslope = [1, 0.5]", 2, "write `slope = [0.5, 1]`"),
        ("material", "name = 'grass'\naltitude = [5, 5]", 2, "holds no ground"),
        ("material", "name = 'grass'\nmoisture = [0, 1]", 2, "needs contract 2"),
        ("material", "name = 'grass'\nplace = { at = [0, 0] }", 2, "add a line `radius"),
        ("material", "name = 'grass'\ncover = [{ kind = 'fern', density = 99 }]", 2, "from 0 to 32"),
        ("material", "name = 'grass'\nnormal_image = 'gone.png'", 2, "check the path"),
        ("material", "name = 'grass'\nnormal_image = 'oak.glb'", 2, "cannot use `oak.glb`"),
        ("material", "name = 'grass'\nseed = 3", 2, "top of the file"),
        ("layer", "name = 'tres'\nmodel = 'palm'", 1, "did you mean `trees`?"),
        ("layer", "name = 'trees'\nmodel = 'oak.glb'", 2, "write `file` for `model`"),
        ("layer", "name = 'trees'\nfile = [\n'oak.glb',\n'cut.glb']", 4, "export or download it again"),
        ("layer", "name = 'trees'\ndensity = 900", 2, "write `spacing = 2.08` or less"),
        ("layer", "name = 'trees'\ncollider = [1, 2]", 2, "a box as [x, y, z]"),
        (
            "layer",
            "name = 'a'\nmodel = 'log'\ndensity = 9\n[[layer]]\nname = 'a'\nkits = ['fen']\nspacing = 2",
            7,
            "the same `spacing`",
        ),
        ("edit", "kind = 'road'\npoints = [[0, 0], [9, 9]]\nmaterial = 'gravle'", 3, "did you mean `gravel`?"),
    ] {
        let error = load(&format!("[[{table}]]\n{keys}")).unwrap_err().to_string();
        assert!(error.contains(&format!("w.toml:{}:", 5 + line)) && error.contains(words), "{keys}: {error}");
    }
}
