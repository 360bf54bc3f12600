//! Telling a format's files by what they start with.

use serde_json::Value as Json;

use crate::format::Format;

/// The words that the lines of an OBJ of meshes start with.
const OBJ_STATEMENTS: [&str; 12] = ["v", "vt", "vn", "vp", "f", "l", "p", "o", "g", "s", "mtllib", "usemtl"];

/// Whether a file that starts with these bytes, or this text, is of some format.
pub type Signature = fn(&[u8], &str) -> bool;

/// What a message calls a file of this format, and how to know one.
pub fn signature(format: Format) -> (&'static str, Signature) {
    match format {
        Format::Glb => ("a GLB", |head, _| head.starts_with(b"glTF")),
        Format::Obj => ("a Wavefront OBJ", |_, text| is_obj(text)),
        Format::Fbx => ("an FBX", |_, text| text.starts_with("Kaydara FBX Binary") || text.starts_with("; FBX")),
        Format::Usdz => ("a USDZ", |head, _| first_zipped(head).is_some_and(|name| name.contains(".usd"))),
        Format::Instances => ("a list of instances", |_, text| is_instance(text.lines().next().unwrap_or_default())),
        Format::Heightmap | Format::Unity | Format::Unreal | Format::Godot => ("a heightfield's folder", |_, _| false),
    }
}

fn is_obj(text: &str) -> bool {
    let whole_lines = text.rsplit_once('\n').map_or(text, |(lines, _)| lines).lines();
    let words = whole_lines.filter_map(|line| line.split_whitespace().next()).filter(|word| !word.starts_with('#'));
    let mut words = words.peekable();
    words.peek().is_some() && words.all(|word| OBJ_STATEMENTS.contains(&word))
}

/// The name of a zip's first file, which in a USDZ is its scene.
fn first_zipped(mut head: &[u8]) -> Option<String> {
    Some(zip::read::read_zipfile_from_stream(&mut head).ok()??.name().into())
}

fn is_instance(line: &str) -> bool {
    serde_json::from_str::<Json>(line).is_ok_and(|it| ["model", "position"].iter().all(|key| it.get(key).is_some()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_of_a_format_by_what_it_holds() {
        for (format, bytes, fits) in [
            (Format::Obj, &b"# Blender\r\nmtllib a.mtl\r\no Cube\r\nv 1 1 1\r\nusem"[..], true),
            (Format::Obj, b"# A heading\nv is for valley\nand so on\n", false),
            (Format::Obj, b"\x64\x86\x03\0\0\0 a compiler's object file", false),
            (Format::Glb, b"version https://git-lfs.github.com/spec/v1\n", false),
            (Format::Fbx, b"; FBX 7.4.0 project file\n", true),
            (Format::Usdz, b"PK\x03\x04", false),
        ] {
            let text = String::from_utf8_lossy(bytes);
            assert_eq!(signature(format).1(bytes, &text), fits, "{format:?}: {text}");
        }
    }
}
