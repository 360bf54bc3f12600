//! The promise that a kit file of version 1 of the interface runs in every later release, with the same ground.
//!
//! `version-1.kit` stands for the files that users hold. Never pack it again, and never change a digest here.

use std::sync::LazyLock;

use seamkit_contract::prelude::*;
use seamkit_contract::{Asset, Base, BaseSettings, Chunk, ChunkPos, FaultKind, Pitch, Recipe, remote, with_every_site};
use seamkit_kit_file::{Contents, from_bytes, of_module};
use sha2::{Digest, Sha256};

use crate::block::chunk;

const FILE: &[u8] = include_bytes!("../../../../digests/worlds/version-1.kit");
const IMAGE: &[u8] = include_bytes!("../../../../digests/worlds/level.png");
const MODEL: &[u8] = include_bytes!("../../../../digests/worlds/stone.glb");

static KIT: LazyLock<Recipe> = LazyLock::new(|| from_bytes(FILE).unwrap());

/// The middle chunk of a block and its first, where a river runs through the middle one.
fn by_a_river(base: &Base, kit: &Recipe, pitch: Pitch) -> [Chunk; 2] {
    let mut places = (0..).map(|n| ChunkPos::new(n % 20, n / 20));
    let middle = places.find(|&pos| base.rough_altitude(pos) > 8.0 && !base.rivers(pos).is_empty()).unwrap();
    [4, 0].map(|n| chunk(base, kit, pitch, middle.offset(-1, -1), n).unwrap())
}

fn digest(chunks: &[Chunk]) -> String {
    let mut hash = Sha256::new();
    for chunk in chunks {
        chunk.heights.iter().chain(&chunk.water).for_each(|height| hash.update(height.to_le_bytes()));
        chunk.colours.iter().for_each(|colour| hash.update(colour.channels()));
        for shown in chunk.materials() {
            hash.update(&shown.material().name);
            (0..chunk.heights.len()).for_each(|index| hash.update([shown.at(index)]));
        }
        for instance in chunk.scatter.iter().flat_map(|scatter| &scatter.instances) {
            hash.update(instance.id.to_le_bytes());
            let floats = instance.position.into_iter().chain(instance.rotation).chain([instance.scale]);
            floats.for_each(|float| hash.update(float.to_le_bytes()));
        }
    }
    hash.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn it_has_its_pinned_ground_in_contract_1() {
    let base = Base::from_seed(1);
    let turned = KIT.clone().with("lift", 1.5).and_then(|kit| kit.with("octaves", 2)?.with("icy", false)).unwrap();
    let cases = [(KIT.clone(), Pitch::Half), (turned, Pitch::Two), (with_every_site(KIT.clone()), Pitch::Four)];
    assert_eq!(
        cases.map(|(kit, pitch)| digest(&by_a_river(&base, &kit, pitch))),
        ["f141820dd771fbff", "9e1f124d43bd350a", "dc47b2fc6f7ca0f1"]
    );
}

#[test]
fn it_has_its_pinned_ground_in_contract_2() {
    let mut settings = BaseSettings::new(1);
    (settings.contract, settings.land.scale) = (Contract::Two, 0.1);
    let base = Base::new(settings).unwrap();
    let cases = [Pitch::Half, Pitch::Four].map(|pitch| by_a_river(&base, &KIT, pitch));
    assert_eq!(cases.each_ref().map(|chunks| digest(chunks)), ["86cd51eac1a5b427", "57fae31af8d1b0d7"]);
    for [middle, _] in cases {
        assert!(middle.heights != middle.base && middle.materials().any(|it| it.material().name == "moss"));
        assert!(middle.scatter.iter().any(|it| it.layer.own_model.is_some() && !it.instances.is_empty()));
    }
}

#[test]
fn its_faults_are_told() {
    let (base, at) = (Base::from_seed(1), ChunkPos::new(0, 0));
    let fault =
        |how: &str| chunk(&base, &KIT.clone().with("fault", how).unwrap(), Pitch::Four, at, 4).unwrap_err().kind;
    assert!(matches!(fault("panic"), FaultKind::Panic(why) if why.starts_with("as asked")));
    assert_eq!(fault("infinity"), FaultKind::NonFinite(f32::INFINITY));
}

#[test]
fn it_says_of_itself_what_its_source_did() {
    let ferns = Cover::new(CoverKind::Fern, 2.0).drifts(9.0, 0.25).in_water(0.0..=1.0);
    let source = Description::new("version-1", "All of the interface")
        .version(3)
        .land(1.0..=300.0)
        .climate(0.25..=0.75)
        .biome(Biome::new().temperature(2.0..=20.0))
        .landform(Landform::Plain)
        .transition(40.0)
        .climb(7.0)
        .reach(60.0, 50.0)
        .knob(Knob::number("lift", 0.0..=2.0, 0.25, "What the last pass adds").unit("m"))
        .knob(Knob::whole("octaves", 1..=4, 3, "Of the noises"))
        .knob(Knob::switch("icy", true, "Whether it has ice").cosmetic())
        .knob(Knob::choice("fault", &["none", "panic", "infinity"], "How it fails"))
        .material(Material::new("moss", Surface::Grass).colour_image(Asset::embedded("", IMAGE)).cover(ferns))
        .material(Material::new("ice", Surface::Snow).texture(Texture::Ice).scale(3.0).tint(0.5))
        .model(OwnModel::new("stone", [Asset::embedded("", MODEL)]));
    assert_eq!(*KIT.description(), source);

    // A later `seamkit pack` asks the same of a crate that still depends on this release.
    let read = |_: &str, name: &str| Ok(if name == "level.png" { IMAGE } else { MODEL }.to_vec());
    let packed = of_module(Contents::read(FILE).unwrap().module, read).unwrap();
    assert_eq!(*from_bytes(&packed).unwrap().description(), source);
}

#[test]
fn a_release_may_reword_the_help_of_the_frameworks_knobs() {
    let mut older = KIT.description().clone();
    older.knobs[2].help = "As another release put it".into();
    assert_eq!(remote::read_description(&remote::write_description(&older)).as_ref(), Some(KIT.description()));
}

/// A kit file names each by its place in the list, so a new one goes at the end.
#[test]
fn the_lists_keep_their_order() {
    for (names, pinned) in [
        (
            Vec::from_iter(Surface::ALL.iter().map(|it| it.name())).join(" "),
            "grass dirt rock sand snow gravel coral lava",
        ),
        (
            Vec::from_iter(CoverKind::ALL.iter().map(|it| it.name())).join(" "),
            "grass tussock flowers wheat greens fern heather reeds pebbles twigs seaweed",
        ),
        (
            Vec::from_iter(Model::ALL.iter().map(|it| it.name())).join(" "),
            "conifer broadleaf palm dead_tree bush cactus grass reeds flowers log boulder \
             branch_coral fan_coral shell",
        ),
        (
            Vec::from_iter(Texture::ALL.iter().map(|it| it.name())).join(" "),
            "grass dirt rock sand snow gravel coral lava moss straw litter mud clay \
             clods sandstone basalt cobbles ripples dust ice scree",
        ),
    ] {
        assert!(names.starts_with(pinned), "{names}");
    }
}
