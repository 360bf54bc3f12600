//! `seamkit query`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use seamkit::{Terrain, World};
use serde_json::{Value, json};

use crate::kits::{seamkit, stdout};

const WORLD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/worlds/continent.toml");

fn listening() -> Child {
    let mut command = seamkit(&["query", WORLD, "--json"]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn a_query_gives_the_librarys_answer_or_nulls() {
    let terrain = Terrain::new(World::load(WORLD, &seamkit::kits::bundled()).unwrap());
    let probe = terrain.probe(-0.25, -70.0).unwrap().unwrap();
    let line = stdout(&["query", WORLD, "-0.25", "-70", "--json"]);
    // These are compared as text, since serde_json can misread the last bit of a number.
    assert!(line.contains(&format!("\"height\":{},", json!(probe.height()))), "{line}");
    assert!(line.contains(&format!("\"water\":{},", json!(probe.water_level()))), "{line}");
    let answer: Value = serde_json::from_str(&line).unwrap();
    assert_eq!([0, 1, 2].map(|axis| answer["normal"][axis].as_f64().unwrap() as f32), probe.normal());
    assert_eq!((&answer["kit"], &answer["surface"]), (&json!(probe.kit()), &json!(probe.surface().name())));
    assert_eq!(answer["material"], probe.material().name);
    assert!(stdout(&["query", WORLD, "-.25", "-7e+1"]).starts_with(&format!("height {:.4}  ", probe.height())));

    assert_eq!(stdout(&["query", WORLD, "-0.25,-70", "--json"]), line);

    let off: Value = serde_json::from_str(&stdout(&["query", "--json", WORLD, "1e30", "0"])).unwrap();
    assert!(
        ["height", "normal", "kit", "surface", "material", "water", "deck"]
            .iter()
            .all(|key| off.get(key) == Some(&Value::Null))
    );
    assert_eq!(stdout(&["query", WORLD, "1e30", "0"]), "none\n");
    for point in [&["1"][..], &["nan", "0"], &["1", "2", "3"]] {
        assert_eq!(seamkit(&["query", WORLD]).args(point).output().unwrap().status.code(), Some(2));
    }
}

#[test]
fn each_line_is_answered_as_it_comes_until_the_reader_leaves() {
    let mut child = listening();
    let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let mut answers = BufReader::new(output).lines();
    for (line, x) in [("\u{feff}1 2\r\n", 1.0), ("\n -3.5 ,\t4\n", -3.5)] {
        input.write_all(line.as_bytes()).unwrap();
        assert_eq!(serde_json::from_str::<Value>(&answers.next().unwrap().unwrap()).unwrap()["x"], x);
    }
    drop(answers);
    while input.write_all(b"5 6\n").is_ok() {}
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_bad_line_exits_2_with_its_number() {
    let long = [b'1'; 5000];
    for (line, flaw) in [
        (&b"7"[..], "`7` is not two numbers"),
        (b"1,5 2,5", "`1,5 2,5` is not two numbers"),
        (b"1 inf", "`inf` is not a finite number"),
        (b"\xff 2", "it is not UTF-8 text"),
        (&long, "it has more than 4096 bytes"),
    ] {
        let mut child = listening();
        child.stdin.take().unwrap().write_all(&[b"1 2\n\n", line].concat()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stdout.lines().count()), (Some(2), 1));
        assert!(String::from_utf8(output.stderr).unwrap().contains(&format!("line 3: {flaw};")), "{flaw}");
    }
}

#[test]
fn spawn_answers_for_the_nearest_place_to_stand() {
    let folder = tempfile::tempdir().unwrap();
    let world = folder.path().join("shore.toml").display().to_string();
    let text =
        "pitch = 2\nelevation = { heights = [[-20, 0, 9, 9]] }\nblock = [{ kit = 'farm', at = [0, 0], size = [4, 1] }]";
    std::fs::write(&world, text).unwrap();
    let [x, y, z] = Terrain::new(World::load(&world, &seamkit::kits::bundled()).unwrap())
        .spawn_point(1.0, 30.0, seamkit::Footing::default())
        .unwrap()
        .unwrap();
    assert!(stdout(&["query", &world, "1", "30", "--spawn"]).starts_with(&format!("x {x}  z {z}  height {y:.4}")));
    let none = seamkit(&["query", &world, "1", "30", "--spawn", "--reach", "9"]).output().unwrap();
    assert!(
        none.status.success() && none.stdout == b"none\n" && String::from_utf8_lossy(&none.stderr).contains("--reach")
    );
    for flags in [&["--spawn", "--radius", "33"][..], &["--spawn", "--slope", "-1"], &["--reach", "9"]] {
        assert_eq!(seamkit(&["query", &world, "1", "30"]).args(flags).output().unwrap().status.code(), Some(2));
    }
}
