//! Kit files in worlds and on the command line. What takes packing a crate is in `.ci/kit-files`.

use std::fs;

use seamkit::prelude::*;
use seamkit::{Base, Chunk, ChunkPos, Extent, Pitch, Placement, Recipe, World, WorldText, kits};
use serde_json::Value as Json;
use tempfile::TempDir;

use crate::kits::seamkit;
use crate::wat_kit::{SOUND, WatKit};

const BLOCKS: &str = "pitch = 4\nsea_level = 'none'\n\n[[block]] # mine\nkit = 'ridges'\nat = [0, 0]\nsize = 2\n";
const TALLER: WatKit = WatKit { version: 2, height: 9.0, ..SOUND };

pub(crate) struct Project(pub TempDir);

impl Project {
    pub(crate) fn new(world: &str) -> Project {
        let project = Project(tempfile::tempdir().unwrap());
        project.put("w.toml", world);
        project.put("kits/a.kit", SOUND.file());
        project.put("kits/b.kit", TALLER.file());
        project
    }

    pub(crate) fn put(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, bytes)).unwrap();
    }

    pub(crate) fn text(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// All that a command prints. It must exit with `code`.
    pub(crate) fn run(&self, line: &str, code: i32) -> String {
        let output = seamkit(&Vec::from_iter(line.split(' '))).current_dir(&self.0).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(code), "{line}: {said}");
        said
    }

    pub(crate) fn load(&self, text: &str) -> Result<World, String> {
        self.put("other.toml", text);
        World::load(self.0.path().join("other.toml"), &kits::bundled()).map_err(|error| error.to_string())
    }
}

fn sha256(kit: WatKit) -> String {
    seamkit::kit_file::from_bytes(&kit.file()).unwrap().sha256().unwrap().into()
}

#[test]
fn a_kit_files_assets_are_listed_as_text_and_a_bad_one_stops_its_world() {
    let project = Project::new(&format!("kits.ridges.file = 'kits/a.kit'\n{BLOCKS}"));
    let image = seamkit::materials::Asset::new("moss\u{1b}[2J.png", b"version https://git-lfs".into());
    let kit = SOUND.description().model(OwnModel::new("stone", [asset!("digests/worlds/stone.glb")]));
    let kit = kit.material(Material::new("moss", Surface::Grass).colour_image(image));
    project.put("kits/a.kit", seamkit_kit_file::seal(&SOUND.module(), &kit));
    let page = project.run("kits kits/a.kit", 0);
    assert!(page.contains("moss\\u{1b}[2J.png") && page.contains("stone  digests/worlds/stone.glb"), "{page}");
    let json: Json = serde_json::from_str(&project.run("kits kits/a.kit --json", 0)).unwrap();
    assert_eq!([&json[0]["materials"][0]["surface"], &json[0]["models"][0]["name"]], ["grass", "stone"]);
    let refusal = project.run("query w.toml 9 9", 2);
    assert!(refusal.contains("w.toml:6:") && refusal.contains("kit `ridges` cannot use its file `moss"), "{refusal}");
    assert!(!refusal.contains('\u{1b}') && !page.contains('\u{1b}'));
}

#[test]
fn a_kit_is_pinned_refused_once_it_changes_accepted_and_the_rebuild_says_so() {
    let project = Project::new(&BLOCKS.replace('\n', "\r\n"));
    assert!(project.run("add kits/a.kit w.toml", 0).contains("added `ridges` to w.toml"));
    let line = |kit| format!("ridges = {{ file = \"kits/a.kit\", sha256 = \"{}\" }}", sha256(kit));
    assert_eq!(project.text("w.toml"), format!("{BLOCKS}\n[kits]\n{}\n", line(SOUND)).replace('\n', "\r\n"));
    assert!(!project.run("build w.toml --split --no-preview", 0).contains("warning"));
    let manifest: Json = serde_json::from_str(&project.text("out/manifest.json")).unwrap();
    assert_eq!(
        (&manifest["blocks"][0]["sha256"], &manifest["blocks"][0]["version"]),
        (&sha256(SOUND).into(), &1.into())
    );

    project.put("kits/a.kit", TALLER.file());
    let refusal = project.run("query w.toml 60 60", 2);
    assert!(refusal.contains("w.toml:10:") && refusal.contains(&format!("write `sha256 = \"{}\"`", sha256(TALLER))));
    assert!(project.run("add ./kits/../kits/a.kit w.toml", 0).contains("`ridges` in w.toml is now version 2"));
    assert!(project.text("w.toml").ends_with(&format!("[kits]\r\n{}\r\n", line(TALLER))));
    let rebuilt = project.run("build w.toml --split --no-preview", 0);
    assert!(
        rebuilt.contains("kit `ridges` has changed since the last build here, from version 1 (sha256 "),
        "{rebuilt}"
    );
    assert!(
        rebuilt.contains("Wrote 5 files")
            && !project.run("build w.toml --split --no-preview", 0).contains("changed since")
    );
    assert!(project.run("preview w.toml --out w.png --overwrite --width 16", 0).contains("wrote"));
}

#[test]
fn two_kits_of_one_name_meet_in_one_world_and_in_shards() {
    let project = Project::new("");
    project.put("worlds/w.toml", format!("{BLOCKS}[[block]]\nkit = 'ridges-2'\nat = [2, 0]\nsize = 2\n"));
    assert!(project.run("add kits/a.kit worlds/w.toml", 0).contains("does not load yet"));
    assert!(project.run("add kits/b.kit worlds/w.toml --as ridges-2", 0).contains("added `ridges-2`"));
    assert!(project.text("worlds/w.toml").contains("ridges-2 = { file = \"kits/ridges-2.kit\""));
    assert!(project.run("check worlds/w.toml", 0).contains("ridges-2"));
    assert!(project.run("query worlds/w.toml 200 60", 0).contains("ridges-2"));
    project.run("build worlds/w.toml --split --no-preview --out whole", 0);
    ["1/2", "2/2"]
        .iter()
        .for_each(|shard| drop(project.run(&format!("build worlds/w.toml --no-preview --shard {shard}"), 0)));
    project.run("merge worlds/w.toml --no-preview", 0);
    assert_eq!(project.text("out/manifest.json"), project.text("whole/manifest.json"));
    let schema: Json = serde_json::from_str(&project.run("schema worlds/w.toml", 0)).unwrap();
    assert!(schema["definitions"]["knobs-ridges-2"].is_object());
}

#[test]
fn add_mends_every_line_that_is_for_its_kit_and_adds_no_other() {
    let (old, new) = (sha256(SOUND), sha256(TALLER));
    let line = |key: &str, file: &str, hash: &str| format!("{key} = {{ file = \"{file}\", sha256 = \"{hash}\" }}\n");
    let both = |file: &str, hash: &str| line("ridges", file, hash) + &line("more", file, hash);
    for (before, words) in [
        (both("kits/b.kit", &old), "`more` in w.toml is now version 2 of `ridges`, from kits/b.kit\nIt was pinned to"),
        (both("moved.kit", &new), "`more` in w.toml is still version 2"),
    ] {
        let project = Project::new(&format!("{BLOCKS}[kits]\n{before}"));
        assert!(project.run("add kits/b.kit w.toml", 0).contains(words), "{before}");
        assert_eq!(project.text("w.toml"), format!("{BLOCKS}[kits]\n{}", both("kits/b.kit", &new)));
    }

    let project = Project::new(&format!("{BLOCKS}[kits]\nridges = {{ version = 1 }}\n"));
    assert!(project.run("add kits/a.kit w.toml", 0).contains("`ridges` in w.toml is now"));
    project.put("kits/a.kit", TALLER.file());
    assert!(project.run("query w.toml 0 0", 2).contains("run `seamkit add kits/a.kit w.toml`"));
    project.run("add kits/a.kit w.toml", 0);
    project.run("query w.toml 0 0", 0);
    project.put("kits/b.kit", SOUND.file());
    let before = project.text("w.toml");
    assert!(project.run("add kits/b.kit w.toml", 2).contains("give `--as ridges`, and to keep both `--as ridges-2`"));
    assert_eq!(project.text("w.toml"), before);
}

#[test]
fn a_kit_from_elsewhere_is_copied_so_that_the_worlds_folder_can_move_and_an_update_loses_no_file() {
    let project = Project::new("");
    project.put("vale/w.toml", BLOCKS);
    for (words, file) in [("a.kit", "ridges.kit"), ("a.kit", "ridges.kit"), ("b.kit --as ridges", "ridges.2.kit")] {
        project.run(&format!("add kits/{}", words.replace(".kit", ".kit vale/w.toml")), 0);
        assert!(project.text("vale/w.toml").contains(&format!("file = \"kits/{file}\"")), "{words}");
    }
    let path = |name: &str| project.0.path().join(name);
    fs::remove_dir_all(path("kits")).and_then(|()| fs::rename(path("vale"), path("game"))).unwrap();
    assert!(project.run("query game/w.toml 9,9", 0).contains("kit ridges"));
    assert_eq!(fs::read(path("game/kits/ridges.kit")).unwrap(), SOUND.file());
}

#[test]
fn a_check_of_no_argument_says_that_it_leaves_out_the_world_here() {
    let project = Project::new("");
    // That flag is refused, which spares the sweep.
    assert!(!project.run("check --files kits", 2).contains("note:"));
    project.put("world.toml", BLOCKS);
    assert!(project.run("check --files kits", 2).contains(" check world.toml`"));
}

#[test]
fn a_folder_names_the_file_of_each_finding_and_of_each_error() {
    let project = Project::new("");
    project.put("kits/b.kit", WatKit { height: 99.0, ..SOUND }.file());
    project.put("kits/copy.kit", SOUND.file());
    let listed = project.run("kits kits", 0).replace('\\', "/");
    assert!(listed.contains("ridges-2  1        kits/b.kit") && !listed.contains("copy"), "{listed}");
    let said = project.run("check kits --case lone/4m/seed1/at0_0/dry/ridges-2:default:2x2", 1).replace('\\', "/");
    assert!(said.contains("ridges-2 with default knobs, from kits/b.kit") && !said.contains("note:"), "{said}");
    ["kits/c.kit", "kits/d.kit"].iter().for_each(|name| project.put(name, ""));
    let said = project.run("check kits", 2);
    assert!(said.contains("c.kit`: ") && said.contains("d.kit`: "), "{said}");
}

#[test]
fn a_kit_that_fails_or_does_not_fit_is_not_added() {
    let world = "block = [{ kit = 'forest', at = [0, 0], knobs = { autumn = 1 } }]";
    let project = Project::new(world);
    project.put("bad.kit", WatKit { height: 99.0, ..SOUND }.file());
    project.put("Cargo.toml", "[package]\nname = 'mine'");
    assert!(project.run("add bad.kit w.toml", 1).contains("error[reach]"));
    assert!(project.run("add kits/a.kit w.toml --as forest", 2).contains("no knob `autumn`"));
    for (line, words) in [
        ("add kits/a.kit w.toml --as none", "stands for no block"),
        ("add kits/a.kit w.toml --as a.b", "must be lower-case"),
        ("add kits/a.kit Cargo.toml", "unknown key `package`"),
        ("add w.toml w.toml", "cannot use `w.toml`: it is not a kit file"),
        ("add w.toml kits/a.kit", "this is a kit file, where a world file is wanted"),
        ("add forest w.toml", "`forest` is compiled in"),
        ("add kits w.toml", "holds 2 kit files"),
        ("add kits/a.kit new.toml", "init new.toml` writes one"),
        ("add gone.kit w.toml", "cannot use `gone.kit`"),
    ] {
        assert!(project.run(line, 2).contains(words), "{line}");
    }
    assert_eq!((project.text("w.toml"), project.text("Cargo.toml")), (world.into(), "[package]\nname = 'mine'".into()));
}

#[test]
fn every_command_that_takes_a_kit_takes_its_file() {
    let project = Project::new("");
    assert!(project.run("kits kits/a.kit", 0).contains(&format!("sha256 {}", sha256(SOUND))));
    assert!(project.run("kits kits", 0).contains("\nridges-2  2 "));
    assert!(project.run("block kits/a.kit --pitch 4 --out a.glb", 0).contains("64 m of ridges"));
    assert!(project.run("preview kits/b.kit --pitch 4 --width 32 --out b.png", 0).contains("wrote b.png"));
    assert!(project.run("judge kits/a.kit --seeds 1", 1).contains("FAILED"));
    assert!(project.run("schema kits/a.kit", 0).contains("knobs-ridges"));
    project.put("kits/a.kit", &SOUND.file()[..300]);
    for line in ["kits kits/a.kit", "check kits", "view kits/a.kit", "preview kits/a.kit --out c.png"] {
        assert!(project.run(line, 2).contains("a.kit`: the kit file is damaged"), "{line}");
    }
    assert!(project.run("pack", 2).contains("it has no Cargo.toml"));
}

#[test]
fn each_mistake_in_the_table_has_its_place_and_its_way_out() {
    let project = Project::new("");
    let big = fs::File::create(project.0.path().join("big.kit")).unwrap();
    big.set_len(1 << 30).unwrap();
    for (lines, words) in [
        ("ridges = { file = 'kits/b.kit', version = 1 }", "is version 2, and this world holds it to 1"),
        ("forest = { version = 7 }", "write `version = 1`"),
        ("ridges = { file = 'kits/a.kit', sha256 = 'abc' }", "not 64 hexadecimal digits"),
        ("forest = { sha256 = 'abc' }", "`sha256` goes with `file`"),
        ("ridges = { version = 1 }", "name its kit file"),
        ("ridges = 'kits/a.kit'", "must be a table such as `{ file"),
        ("ridges = { fiel = 'kits/a.kit' }", "did you mean `file`"),
        ("ridges = { file = 'gone.kit' }", "cannot use `gone.kit`"),
        ("ridges = { file = 'kits' }", "it is a folder"),
        ("ridges = { file = 'big.kit' }", "may have 16 MiB"),
        ("none = { file = 'kits/a.kit' }", "stands for no block"),
        ("'a b' = { file = 'kits/a.kit' }", "must be lower-case"),
        ("forest = {}\nForest = {}", "listed twice"),
        ("seed = 3", "move it to the top"),
    ] {
        let error = project.load(&format!("[kits]\n{lines}\n[[block]]\nkit = 'forest'\nat = [0, 0]")).unwrap_err();
        let place = format!("other.toml:{}:", 1 + lines.lines().count());
        assert!(error.contains(words) && error.contains(&place), "{lines}: {error}");
    }
    project.put("$(a);b.kit", SOUND.file());
    let error = project.load(&format!("{BLOCKS}[kits]\nridges = {{ file = '$(a);b.kit', version = 9 }}")).unwrap_err();
    let word = if cfg!(windows) { "\"$(a);b.kit\"" } else { "'$(a);b.kit'" };
    assert!(error.contains(&format!("seamkit add {word} other.toml")), "{error}");
    let hash = sha256(SOUND).to_uppercase();
    let text = format!("{BLOCKS}[kits.Ridges]\nfile = 'kits\\a.kit'\nsha256 = ' SHA256:{hash}'\nversion = 1.0");
    assert_eq!(project.load(&text).unwrap().imports()[0].sha256, sha256(SOUND));
    assert!(World::from_toml(&text, "w", &kits::bundled()).unwrap_err().to_string().contains("without its files"));
    assert!(
        WorldText::load(project.0.path().join("other.toml"), &kits::bundled())
            .unwrap()
            .registry()
            .get("ridges")
            .is_some()
    );
}

#[test]
fn the_key_moves_no_ground_and_takes_the_place_of_a_bundled_kit() {
    let project = Project::new("");
    let heights = |[one, other]: [&str; 2]| {
        let kits = format!("[kits]\n{one} = {{ file = 'kits/a.kit' }}\n{other} = {{ file = 'kits/b.kit' }}");
        let auto = format!("auto = {{ size = 14, kits = ['{one}', 'farm', '{other}'] }}");
        let world = project.load(&format!("pitch = 4\n{auto}\n{kits}")).unwrap();
        assert!(
            [one, other]
                .iter()
                .all(|key| world.chunks().any(|pos| world.block_at(pos).unwrap().recipe().name() == *key))
        );
        Vec::from_iter(world.chunks().map(|pos| world.chunk(pos).unwrap().heights))
    };
    assert!(heights(["ridges", "zigzag"]) == heights(["forest", "alps"]));

    let forest = kits::bundled().get("forest").unwrap();
    let [own, renamed] = [forest.clone(), forest.named("woods").unwrap()].map(|kit| row_of(vec![kit]).swap_remove(0));
    assert_eq!((own.heights, own.colours), (renamed.heights, renamed.colours));
    assert_eq!((&own.scatter[0].instances, &*renamed.scatter[0].kit), (&renamed.scatter[0].instances, "woods"));
}

/// A chunk of each kit, in a row from the origin of a dry world.
fn row_of(kits: Vec<Recipe>) -> Vec<Chunk> {
    let mut settings = seamkit::BaseSettings::new(1);
    settings.sea_level = None;
    let place = |(kit, x)| Placement::new(kit, Extent::new(ChunkPos::new(x, 0), [1, 1]), Pitch::Four);
    let world =
        World::from_blocks(Base::new(settings).unwrap(), kits.into_iter().zip(0..).map(place).collect()).unwrap();
    world.chunks().map(|pos| world.chunk(pos).unwrap()).collect()
}

#[test]
fn two_kits_of_one_name_share_no_instance_id() {
    struct Woods(f32);

    impl Kit for Woods {
        fn describe(&self) -> Description {
            Description::new("woods", "")
        }

        fn features(&self, _: &Knobs) -> Vec<Feature> {
            Vec::new()
        }

        fn paint(&self, _: &Knobs, _: &Ground) -> Paint {
            Paint::new(Surface::Grass, rgb(0x208020))
        }

        fn scatter(&self, _: &Knobs) -> Vec<Layer> {
            vec![Layer::new("trees", Model::Conifer, 1000.0, self.0)]
        }
    }

    let chunks =
        row_of(vec![Recipe::new(Woods(3.0)).unwrap(), Recipe::new(Woods(6.0)).unwrap().named("more").unwrap()]);
    let ids = Vec::from_iter(chunks.iter().flat_map(|it| &it.scatter).flat_map(|it| &it.instances).map(|it| it.id));
    assert!(ids.len() > 100 && std::collections::BTreeSet::from_iter(&ids).len() == ids.len());
}
