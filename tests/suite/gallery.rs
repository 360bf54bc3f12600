//! `docs/kits.md`, which is generated from the bundled kits.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::process::Command;

use image::ExtendedColorType;
use image::codecs::jpeg::JpegEncoder;
use seamkit::materials::Material;
use seamkit::{Biome, Block, Description, Knob, KnobKind, Layer, Pitch, Recipe};

const REGENERATE: &str = "cargo test -p seamkit gallery -- --ignored";

#[test]
fn the_gallery_is_up_to_date() {
    let written = fs::read_to_string(docs().join("kits.md")).unwrap_or_default();
    assert!(written.lines().eq(page().lines()), "docs/kits.md has drifted from the kits; run `{REGENERATE}`");
    for kit in seamkit::kits::bundled().iter() {
        let has_both = [picture(kit), near_picture(kit)].iter().all(|path| docs().join(path).is_file());
        assert!(has_both, "`{}` lacks a picture; run `{REGENERATE}`", kit.name());
    }
}

#[test]
#[ignore = "rewrites docs/kits.md and its pictures"]
fn regenerate() {
    let draw = |arguments: String, width: &str, out: &Path| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_seamkit"));
        command.args(arguments.split(' ')).args(["--width", width, "--out"]).arg(out);
        assert!(command.status().unwrap().success(), "`seamkit {arguments}` fails");
    };
    let scratch = tempfile::tempdir().unwrap();
    for kit in seamkit::kits::bundled().iter() {
        draw(preview(kit), "720", &docs().join(picture(kit)));
        draw(near_preview(kit), "1120", &scratch.path().join("near.png"));
        to_jpeg(&scratch.path().join("near.png"), &docs().join(near_picture(kit)));
    }
    fs::write(docs().join("kits.md"), page()).unwrap();
}

fn to_jpeg(from: &Path, to: &Path) {
    let mut reader = png::Decoder::new(Cursor::new(fs::read(from).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    let mut jpeg = JpegEncoder::new_with_quality(fs::File::create(to).unwrap(), 84);
    jpeg.encode(&pixels, frame.width, frame.height, ExtendedColorType::Rgb8).unwrap();
}

fn docs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("docs")
}

fn picture(kit: &Recipe) -> String {
    format!("pictures/kits/{}.png", kit.name())
}

/// The arguments that draw a kit, on a seed whose ground shows most of its landforms.
fn preview(kit: &Recipe) -> String {
    let world = match kit.name() {
        "alpine" => "--seed 1 --at -59,-27",
        "canyon" => "--seed 2 --at 28,50",
        "grassland" => "--seed 3 --at 32,-55",
        "seabed" => "--seed 2 --at 0,0",
        "wetland" => "--seed 2 --at -18,-47",
        "reef" => "--size 4 --seed 0",
        "cove" | "desert" | "terraces" => "--size 4 --seed 2",
        "medieval" | "moon" | "volcanic" => "--size 4 --seed 4",
        _ => "--size 4 --seed 1",
    };
    format!("preview {} {world}", kit.name())
}

fn near_picture(kit: &Recipe) -> String {
    format!("pictures/kits/{}-near.jpg", kit.name())
}

/// The arguments that draw a kit from eye level, at a place with a view.
fn near_preview(kit: &Recipe) -> String {
    let place = match kit.name() {
        "alpine" => "--seed 1 --eye -2962,-1238 --azimuth 275",
        "canyon" => "--seed 2 --eye 2788,3184 --azimuth 165",
        "city" => "--seed 1 --eye -58,173 --azimuth 212 --tilt 7 --sun 300,22",
        "cove" => "--seed 2 --eye -482,1031 --azimuth 55 --tilt 8",
        "desert" => "--seed 1 --eye 559,252 --azimuth 305 --sun 220,12",
        "farm" => "--seed 2 --eye -702,348 --azimuth 52 --sun 330,17",
        "forest" => "--seed 1 --eye -2612,-948 --azimuth 230",
        "grassland" => "--seed 3 --eye 2218,-3425 --azimuth 215",
        "medieval" => "--seed 4 --eye 1008,2710 --azimuth 332",
        "moon" => "--seed 4 --eye 24,1289 --azimuth 146 --tilt 7 --sky space --sun 75,16",
        "reef" => "--seed 2 --eye 357,-149 --azimuth 228 --sun 100,60",
        "seabed" => "--seed 2 --eye -319,189 --azimuth 34 --tilt 4 --sun 250,55",
        "terraces" => "--seed 2 --eye 1054,-1055 --azimuth 40",
        "volcanic" => "--seed 2 --eye -867,343 --azimuth 235 --sun 170,9",
        _ => "--seed 2 --eye 1758,147 --azimuth 12",
    };
    format!("preview {} --contract 2 {place}", kit.name())
}

fn page() -> String {
    let kits = seamkit::kits::bundled();
    let entry = |kit: &Recipe| [format!("[{0}](#{0})", kit.name()), kit.description().summary.clone()];
    let any_kit = kits.iter().next().unwrap().description();
    format!(
        "# The kits\n\n\
         A kit generates one kind of landscape, and its knobs are the settings that you can change. This page shows\n\
         the kits that come with seamkit. To add to them, see [Writing a kit](writing-a-kit.md).\n\
         `{REGENERATE}` writes this page from the kits themselves, and redraws its pictures.\n\n{}\n\
         Each kit adds its landforms to the [base](glossary.md#base), the ground that all kits share. In its tables:\n\n\
         - *Contract* is the lowest version of [the contract](contract.md) that it works in.\n\
         - *Habitat* says whether it works on land, under the sea or on the shore.\n\
         - *Elevation* is the height of the base above the sea that it suits in contract 1, and *climate* runs from 0\n  \
         (cold and wet) to 1 (hot and dry).\n\
         - *Biome*, *landform* and *transition* say [where it belongs](writing-a-kit.md#saying-where-a-kit-belongs) in\n  \
         contract 2. There, the trees and the snow of every kit go by the temperature.\n\
         - *Reach* is the most that it lifts and lowers the base.\n\
         - A knob that changes only *looks* moves no ground.\n\
         - A [scatter layer](scatter.md) is one kind of object on the ground, shown by a built-in *stand-in* model.\n  \
         Its count a hectare is for the default knobs, where the layer is densest.\n\
         - A [material](materials.md) is a kind of ground that it paints with, besides the eight plain surfaces.\n\n\
         A knob whose name ends in `_height`, `_depth`, `_width`, `_radius`, `_size` (a width), `_spacing` or `_line` is in\n\
         metres. A `bearing` is in degrees. Every kit also has these knobs:\n\n{}{}",
        table(["kit", "ground"], kits.iter().map(entry)),
        knob_table(any_kit.knobs.iter().filter(|knob| is_shared(knob))),
        kits.iter().map(section).collect::<String>(),
    )
}

fn section(kit: &Recipe) -> String {
    let Description { name, version, summary, habitat, elevation, climate, rise, drop, knobs, .. } = kit.description();
    let facts = [
        version.to_string(),
        kit.description().contract.to_string(),
        format!("{habitat:?}").to_lowercase(),
        format!("{} to {} m", elevation.start(), elevation.end()),
        format!("{} to {}", climate.start(), climate.end()),
        format!("{rise} m up, {drop} m down"),
    ];
    let block = Block::new(kit.clone(), Pitch::One, None).unwrap();
    format!(
        "\n## {name}\n\n{summary}.\n\n![{name} from eye level]({})\n\n`seamkit {} --out {name}.png`\n\n\
         ![{name} from afar]({})\n\n`seamkit {} --out {name}.png`\n\n{}\n{}\n{}\n{}\n{}",
        near_picture(kit),
        near_preview(kit),
        picture(kit),
        preview(kit),
        table(["version", "contract", "habitat", "elevation", "climate", "reach"], [facts].into_iter()),
        table(["biome", "landform", "transition"], [belonging(kit.description())].into_iter()),
        knob_table(knobs.iter().filter(|knob| !is_shared(knob))),
        layer_table(block.layers().iter().map(|layer| &**layer)),
        table(["material", "surface", "texture", "ground cover"], kit.description().materials.iter().map(material_row)),
    )
}

/// The ranges of a kit's biome that leave anything out, its landform and its transition.
fn belonging(kit: &Description) -> [String; 3] {
    let (biome, any) = (kit.effective_biome(), Biome::new());
    let ranges = [
        ("elevation", biome.elevation, any.elevation, " m"),
        ("temperature", biome.temperature, any.temperature, " °C"),
        ("moisture", biome.moisture, any.moisture, ""),
        ("slope", biome.slope, any.slope, ""),
        ("wetness", biome.wetness, any.wetness, ""),
        ("coast distance", biome.coast_distance, any.coast_distance, " m"),
    ];
    let limits =
        ranges.into_iter().filter_map(|(name, it, any, unit)| match (it.start() > any.start(), it.end() < any.end()) {
            (true, true) => Some(format!("{name} {} to {}{unit}", it.start(), it.end())),
            (true, false) => Some(format!("{name} from {}{unit}", it.start())),
            (false, true) => Some(format!("{name} up to {}{unit}", it.end())),
            (false, false) => None,
        });
    [Vec::from_iter(limits).join(", "), format!("{:?}", kit.landform).to_lowercase(), format!("{} m", kit.transition)]
}

fn is_shared(knob: &Knob) -> bool {
    Description::new("bare", "").knobs.contains(knob)
}

fn knob_table<'a>(knobs: impl Iterator<Item = &'a Knob>) -> String {
    let row = |knob: &Knob| {
        let values = match &knob.kind {
            KnobKind::Number(range) => format!("{} to {}", range.start(), range.end()),
            KnobKind::Whole(range) => format!("whole, {} to {}", range.start(), range.end()),
            other => other.to_string(),
        };
        [
            format!("`{}`", knob.name),
            knob.default.to_string(),
            format!("{values} {}", knob.unit).trim_end().into(),
            if knob.geometry { "ground" } else { "looks" }.into(),
            knob.help.clone(),
        ]
    };
    table(["knob", "default", "values", "changes", "meaning"], knobs.map(row))
}

fn layer_table<'a>(layers: impl Iterator<Item = &'a Layer>) -> String {
    let row = |layer: &Layer| {
        [
            format!("`{}`", layer.name),
            layer.model.name().replace('_', " "),
            ((layer.density * 10.0).round() / 10.0).to_string(),
            format!("{} m", layer.spacing),
            format!("{} m", layer.draw_distance),
            if layer.collider.is_some() { "yes" } else { "no" }.into(),
        ]
    };
    table(["scatter layer", "stand-in", "a hectare", "spacing", "drawn to", "collider"], layers.map(row))
}

fn material_row(material: &Material) -> [String; 4] {
    let mut kinds = Vec::from_iter(material.cover.iter().map(|cover| cover.kind.name()));
    kinds.dedup();
    [format!("`{}`", material.name), material.surface.name().into(), material.texture.name().into(), kinds.join(", ")]
}

fn table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows = [header, ["---"; N]].map(|row| row.map(String::from)).into_iter().chain(rows);
    rows.map(|row| format!("| {} |\n", row.map(|cell| cell.replace('|', "\\|")).join(" | "))).collect()
}
