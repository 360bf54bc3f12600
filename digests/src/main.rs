//! Holds the ground to the digests in `pinned.json`, on whatever platform this runs. With `--pin`, it writes that file
//! as this build would have it. A case holds its world's lines, or names a file in `worlds/`. With
//! `--kits FOLDER`, each bundled kit is the `NAME.kit` in that folder.
//!
//! The digests protect users' stored worlds: a world file must give the same ground everywhere and for good. Never
//! change one to make this pass. `crates/es-module/tests/module.test.cjs` works out the same ones from the ES module's arrays.

use std::process::ExitCode;

use seamkit_contract::{Chunk, Height, Recipe, Registry, Scatter, Surface, SurfaceWeights};
use seamkit_world::{Mesh, Shading, World};
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

const PINNED: &str = include_str!("../pinned.json");
/// It is left out of a build without the feature `kit-files`, which would take long for another platform.
const KIT_FILE_WORLD: &str = "kit-file.toml";
const FOLDER: &str = env!("CARGO_MANIFEST_DIR");

fn main() -> ExitCode {
    let (pinned, found) = cases(&kits());
    if std::env::args().any(|argument| argument == "--pin") {
        assert!(pinned.iter().any(|case| case["file"] == KIT_FILE_WORLD), "pin with --all-features");
        let text = format!("{:#}\n", Json::from(found));
        std::fs::write(format!("{FOLDER}/pinned.json"), text).expect("the checkout can be written");
        return ExitCode::SUCCESS;
    }
    let differences = differences(&pinned, &found);
    differences.iter().for_each(|line| eprintln!("{line}"));
    let platform = format!("{}{}", std::env::consts::ARCH, vectors());
    println!("{platform}: {} worlds, {} digests differ", pinned.len(), differences.len());
    ExitCode::from(u8::from(!differences.is_empty()))
}

fn kits() -> Registry {
    let mut kits = seamkit_kits::bundled();
    if let Some(folder) = std::env::args().skip_while(|argument| argument != "--kits").nth(1) {
        for kit in seamkit_kits::bundled().iter() {
            kits.insert(packed(&format!("{folder}/{}.kit", kit.name()))).expect("it takes the bundled kit's place");
        }
        println!("{} kits are from kit files", kits.iter().filter(|kit| kit.sha256().is_some()).count());
    }
    kits
}

fn packed(path: &str) -> Recipe {
    #[cfg(feature = "kit-files")]
    return seamkit_kit_file::load(path).unwrap_or_else(|error| panic!("{error}"));
    #[cfg(not(feature = "kit-files"))]
    panic!("{path} needs the feature `kit-files`")
}

fn vectors() -> &'static str {
    #[cfg(target_arch = "x86_64")]
    return match (is_x86_feature_detected!("avx512bw"), is_x86_feature_detected!("avx2")) {
        (true, _) => " with AVX-512",
        (false, true) => " with AVX2",
        (false, false) => " without AVX2",
    };
    #[cfg(not(target_arch = "x86_64"))]
    ""
}

/// The cases as they are pinned, and as they come out here.
fn cases(kits: &Registry) -> (Vec<Json>, Vec<Json>) {
    let mut pinned: Vec<Json> = serde_json::from_str(PINNED).expect("the file is a list");
    pinned.retain(|case| cfg!(feature = "kit-files") || case["file"] != KIT_FILE_WORLD);
    let built = |case: &Json| {
        let lines: Vec<&str> = case["world"].as_array().into_iter().flatten().filter_map(Json::as_str).collect();
        let world = match case["file"].as_str() {
            Some(file) => World::load(format!("{FOLDER}/worlds/{file}"), kits),
            None => World::from_toml(&lines.join("\n"), "pinned", kits),
        };
        let world = world.expect("each world is sound");
        let chunks: Vec<Chunk> = world.chunks().map(|pos| world.chunk(pos).expect("each chunk builds")).collect();
        let mut found = case.clone();
        found["digests"] = digests(&chunks, case["materials"].as_array());
        found
    };
    let found = pinned.iter().map(built).collect();
    (pinned, found)
}

fn differences(pinned: &[Json], found: &[Json]) -> Vec<String> {
    let of_case = |(pinned, found): (&Json, &Json)| {
        let digests = found["digests"].as_object().into_iter().flatten();
        let moved = digests.filter(|(what, digest)| pinned["digests"][what] != **digest);
        Vec::from_iter(
            moved.map(|(what, digest)| format!("{}, {what}: {digest}, not {}", found["name"], pinned["digests"][what])),
        )
    };
    pinned.iter().zip(found).flat_map(of_case).collect()
}

/// For each quantity, its length in bytes and the start of its SHA-256, over all the chunks in little-endian order.
/// Of the materials, only those that a case names are pinned.
fn digests(chunks: &[Chunk], materials: Option<&Vec<Json>>) -> Json {
    let digest = |bytes: &dyn Fn(&Chunk) -> Vec<u8>| {
        let bytes = Vec::from_iter(chunks.iter().map(bytes)).concat();
        let hex: String = Sha256::digest(&bytes)[..8].iter().map(|byte| format!("{byte:02x}")).collect();
        format!("{} {hex}", bytes.len())
    };
    let metres = |heights: &[Height]| each(heights, |height| height.to_num::<f64>().to_le_bytes());
    let geometry =
        |mesh: Mesh| [floats(&mesh.positions, |&it| it), each(&mesh.indices, |it| it.to_le_bytes())].concat();
    let weights =
        |all: &SurfaceWeights| std::array::from_fn::<_, { Surface::ALL.len() }, _>(|n| all.get(Surface::ALL[n]));
    let mut all = json!({
        "base": digest(&|chunk| metres(&chunk.base)),
        "heights": digest(&|chunk| metres(&chunk.heights)),
        "normals": digest(&|chunk| floats(&chunk.normals, |&normal| normal)),
        "colours": digest(&|chunk| floats(&chunk.colours, |colour| colour.linear())),
        "surfaces": digest(&|chunk| each(&chunk.surfaces, weights)),
        "ground mesh": digest(&|chunk| geometry(Mesh::ground(chunk, Shading::Smooth))),
        "water levels": digest(&|chunk| metres(&chunk.water)),
        "water mesh": digest(&|chunk| Mesh::water(chunk).map(geometry).unwrap_or_default()),
        "scatter": digest(&|chunk| Vec::from_iter(chunk.scatter.iter().map(scatter)).concat()),
    });
    if let Some(names) = materials {
        all["materials"] = json!(digest(&|chunk| {
            let named = chunk.materials().filter(|it| names.iter().any(|name| *name == it.material().name));
            named.flat_map(|it| (0..chunk.heights.len()).map(move |index| it.at(index))).collect()
        }));
    }
    all
}

fn scatter(Scatter { instances, .. }: &Scatter) -> Vec<u8> {
    let ids = each(instances, |it| it.id.to_le_bytes());
    let (positions, rotations) = (floats(instances, |it| it.position), floats(instances, |it| it.rotation));
    [ids, positions, rotations, floats(instances, |it| [it.scale]), floats(instances, |it| it.tint.linear())].concat()
}

fn floats<T, const N: usize>(items: &[T], values: impl Fn(&T) -> [f32; N]) -> Vec<u8> {
    each(&each(items, values), |value| value.to_le_bytes())
}

/// The parts of every item, one after another.
fn each<T, P, const N: usize>(items: &[T], parts: impl Fn(&T) -> [P; N]) -> Vec<P> {
    Vec::from_iter(items.iter().map(parts)).into_flattened()
}

#[test]
fn the_ground_has_its_pinned_bits() {
    use seamkit_contract::Contract;

    let (mut pinned, found) = cases(&seamkit_kits::bundled());
    assert_eq!(differences(&pinned, &found), [""; 0]);
    for kit in seamkit_kits::bundled().iter() {
        let later = Contract::ALL.iter().filter(|&&contract| contract > kit.description().contract);
        for contract in later.map(|it| format!(" in contract {}", it.number())).chain([String::new()]) {
            for place in ["near the origin", "far out", "at half a metre", "with every knob moved"] {
                let name = format!("{}{contract}, {place}", kit.name());
                let case = found.iter().find(|case| case["name"] == name).unwrap_or_else(|| panic!("pin `{name}`"));
                assert_ne!(case["digests"]["heights"], case["digests"]["base"], "`{name}` shows nothing of its kit");
            }
        }
    }
    for entry in std::fs::read_dir(format!("{FOLDER}/worlds")).unwrap() {
        let file = entry.unwrap().file_name().into_string().unwrap();
        assert!(
            !file.ends_with(".toml") || file == KIT_FILE_WORLD || pinned.iter().any(|case| case["file"] == file),
            "pin `{file}`"
        );
    }
    pinned[0]["digests"]["normals"] = json!("0 0");
    assert_eq!(differences(&pinned, &found).len(), 1);
}
