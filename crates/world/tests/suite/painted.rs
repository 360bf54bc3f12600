//! Maps that are painted in an image.

use image::codecs::jpeg::JpegEncoder;
use image::{ExtendedColorType, ImageEncoder};
use seamkit_contract::ChunkPos;
use seamkit_world::{World, WorldText};

const BLUE: [u8; 3] = [0x20, 0x40, 0xc0];
const YELLOW: [u8; 3] = [0xe0, 0xc0, 0x40];
/// Half way between the two, which is what their blend looks like.
const GREY: [u8; 3] = [0x80, 0x80, 0x80];
const LEGEND: &str = "legend = { '#2040c0' = 'reef', '#E0C040' = 'desert', '808080' = 'forest' }";

fn text(keys: &str) -> String {
    format!("pitch = 4\nelevation = 'noise'\n[map]\nfile = 'kits.png'\n{keys}\n{LEGEND}")
}

/// The first letter of each chunk's kit, row by row.
fn read(keys: &str, bytes: &[u8]) -> Result<Vec<String>, String> {
    let world = World::from_toml_with(&text(keys), "w.toml", &seamkit_kits::bundled(), &|_: &str| Ok(bytes.into()));
    let world = world.map_err(|error| error.to_string())?;
    assert_eq!(world.imports()[0].table, "map");
    let letter = |pos| world.block_at(pos).map_or('.', |block| block.recipe().name().chars().next().unwrap());
    let last = world.extent().last();
    Ok((0..=last.z).map(|z| (0..=last.x).map(|x| letter(ChunkPos::new(x, z))).collect()).collect())
}

fn pixels<const N: usize>(side: u32, pixel: impl Fn(f32, f32) -> [u8; N]) -> Vec<u8> {
    (0..side * side).flat_map(|n| pixel((n % side) as f32, (n / side) as f32)).collect()
}

fn png(side: u32, colour: png::ColorType, samples: &[u8], dress: impl Fn(&mut png::Encoder<&mut Vec<u8>>)) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, side, side);
    encoder.set_color(colour);
    dress(&mut encoder);
    encoder.write_header().unwrap().write_image_data(samples).unwrap();
    bytes
}

fn rgb(side: u32, samples: &[u8]) -> Vec<u8> {
    png(side, png::ColorType::Rgb, samples, |_| ())
}

fn jpeg(side: u32, samples: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    JpegEncoder::new_with_quality(&mut bytes, 60).write_image(samples, side, side, ExtendedColorType::Rgb8).unwrap();
    bytes
}

/// 64 pixels a side: a yellow island with a rim of so many pixels, and a square in the corner of its sea.
fn island(rim: f32, square: [u8; 3]) -> Vec<u8> {
    pixels(64, |x, y| {
        let land = ((20.3 - glam::vec2(x - 37.0, y - 37.0).length()) / rim + 0.5).clamp(0.0, 1.0);
        let blend = |n: usize| (f32::from(BLUE[n]) * (1.0 - land) + f32::from(YELLOW[n]) * land).round() as u8;
        if x.max(y) < 13.0 { square } else { [0, 1, 2].map(blend) }
    })
}

#[test]
fn soft_edges_and_noise_give_the_map_of_the_clean_painting() {
    let clean = read("", &rgb(64, &island(0.001, GREY))).unwrap();
    for (name, file) in [
        ("anti-aliased", rgb(64, &island(1.0, GREY))),
        ("soft", rgb(64, &island(12.0, GREY))),
        ("JPEG", jpeg(64, &island(1.0, GREY))),
        ("soft JPEG", jpeg(64, &island(12.0, GREY))),
    ] {
        let map = read("", &file).unwrap_or_else(|error| panic!("{name}: {error}"));
        // A border may move by a cell, and no third kit comes between two.
        for (x, z) in (0..64_usize * 64).map(|n| (n % 64, n / 64)) {
            let near = |at: usize| at.saturating_sub(1)..(at + 2).min(64);
            let is_near = clean[near(z)].iter().any(|row| row[near(x)].contains(&map[z][x..=x]));
            assert!(is_near, "{name} at {x}, {z}:\n{}", map.join("\n"));
        }
    }
}

#[test]
fn palettes_deep_colours_and_alpha_are_read_and_a_thin_line_stays() {
    let places = [0, 2, 1, 0, 2, 1, 3, 2, 1];
    let colours = [BLUE, YELLOW, GREY, [9; 3]];
    let indexed = png(3, png::ColorType::Indexed, &places, |encoder| {
        encoder.set_palette(colours.concat());
        encoder.set_trns(vec![255, 255, 255, 0]);
    });
    // A layer that is faint all over.
    let faint = places.map(|n| [&colours[usize::from(n)][..], &[if n == 3 { 20 } else { 90 }]].concat()).concat();
    let deep = Vec::from_iter(faint.iter().flat_map(|&byte| [byte; 2]));
    let deep = png(3, png::ColorType::Rgba, &deep, |encoder| encoder.set_depth(png::BitDepth::Sixteen));
    for file in [indexed, png(3, png::ColorType::Rgba, &faint, |_| ()), deep] {
        assert_eq!(read("", &file).unwrap(), ["rfd", "rfd", ".fd"]);
        assert_eq!(read("size = 384", &file), read("cell = 2", &file));
    }
}

#[test]
fn size_fits_a_large_painting_to_the_world() {
    let expected = ["frrrrr", "rrrrrr", "rrdddr", "rrdddd", "rrdddr", "rrrdrr"];
    let map = read("size = 384", &jpeg(64, &island(1.0, GREY))).unwrap();
    assert!(map.concat().chars().zip(expected.concat().chars()).filter(|(a, b)| a != b).count() <= 2, "{map:?}");
    assert_eq!(read("size = [640, 128]", &rgb(64, &island(1.0, GREY))).unwrap().len(), 2);
    assert!(read("cell = 17", &rgb(64, &island(1.0, GREY))).unwrap_err().contains("size = 4000"));
}

#[test]
fn a_patch_of_another_colour_is_named_and_a_speck_is_not() {
    // The second could be a blend of the legend's colours.
    for (colour, name) in [([0xff, 0x00, 0x00], "#ff0000"), ([0x50, 0x60, 0xa0], "#5060a0")] {
        for rim in [0.001, 1.0] {
            let error = read("", &rgb(64, &island(rim, colour))).unwrap_err();
            assert!(error.contains(&format!("a patch of {name} at pixel [")), "{error}");
        }
        assert!(read("", &jpeg(64, &island(1.0, colour))).unwrap_err().contains("a patch of #"));
    }
    let speck = pixels(3, |x, y| if [x, y] == [1.0; 2] { [255, 0, 0] } else { BLUE });
    assert_eq!(read("", &rgb(3, &speck)).unwrap(), ["rrr"; 3]);
    assert!(read("", &rgb(1, &[255; 3])).unwrap_err().contains("#ffffff at pixel [0, 0]"));
}

#[test]
fn the_text_of_a_painted_map_is_checked_without_its_image() {
    let check = |text: &str| WorldText::new(text, "w.toml", &seamkit_kits::bundled()).map_err(|it| it.to_string());
    check(&text("")).unwrap();
    assert!(check(&text("").replace("'808080'", "'#2040C0'")).unwrap_err().contains("#2040c0 is in the legend twice"));
    let unquoted = "[map]\nfile = 'kits.png'\n[map.legend]\n#228b22 = 'forest'";
    assert!(check(unquoted).unwrap_err().contains("with the colour in quotes"));
}
