//! Telling, by what a file holds, whether it is of the kind of an output.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use serde::Deserialize;
use serde_json::Value as Json;

use crate::format::Format;

/// The `title` of the JSON schema of world files.
pub const SCHEMA_TITLE: &str = "A seamkit world";
/// Enough to get past the comments that other tools start a text file with.
const HEAD_BYTES: u64 = 1 << 16;
/// The words that the lines of an OBJ of meshes start with.
const OBJ_STATEMENTS: [&str; 12] = ["v", "vt", "vn", "vp", "f", "l", "p", "o", "g", "s", "mtllib", "usemtl"];

/// A kind of file that a user can name as an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// A PNG, unless it is of 16-bit greys, which are heights.
    Picture,
    /// A test report in JUnit's XML.
    Junit,
    /// The JSON schema of world files.
    Schema,
    /// Geometry in this format.
    Geometry(Format),
}

#[derive(Deserialize)]
struct Titled {
    title: String,
}

impl FileKind {
    /// What it is, for a message.
    pub(super) fn name(self) -> &'static str {
        match self {
            FileKind::Picture => "a PNG picture (one of 16-bit greys counts as a heightmap)",
            FileKind::Junit => "a JUnit report",
            FileKind::Schema => "a schema of seamkit's world files",
            FileKind::Geometry(Format::Glb) => "a GLB",
            FileKind::Geometry(Format::Obj) => "a Wavefront OBJ",
            FileKind::Geometry(Format::Fbx) => "an FBX",
            FileKind::Geometry(Format::Usdz) => "a USDZ",
            FileKind::Geometry(Format::Instances) => "a list of instances",
            FileKind::Geometry(_) => "a heightfield's folder",
        }
    }

    /// Whether the file is of this kind. An empty one, such as `mktemp` makes, is of every kind.
    pub(super) fn fits(self, path: &Path) -> bool {
        let mut head = Vec::new();
        if File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)).is_err() {
            return false;
        }
        let text = String::from_utf8_lossy(&head);
        let text = text.trim_start_matches('\u{feff}').trim_start();
        match self {
            _ if head.is_empty() => true,
            FileKind::Picture => is_picture(&head),
            FileKind::Junit => root_element(text).is_some_and(|name| ["testsuites", "testsuite"].contains(&name)),
            FileKind::Schema => title(path).is_some_and(|title| title == SCHEMA_TITLE),
            FileKind::Geometry(Format::Glb) => head.starts_with(b"glTF"),
            FileKind::Geometry(Format::Obj) => is_obj(text),
            FileKind::Geometry(Format::Fbx) => text.starts_with("Kaydara FBX Binary") || text.starts_with("; FBX"),
            FileKind::Geometry(Format::Usdz) => first_zipped(&head).is_some_and(|name| name.contains(".usd")),
            FileKind::Geometry(Format::Instances) => is_instance(text.lines().next().unwrap_or_default()),
            FileKind::Geometry(_) => false,
        }
    }
}

fn is_picture(head: &[u8]) -> bool {
    // The bit depth and the colour type, which is 0 for greys and 4 for greys with alpha.
    head.starts_with(b"\x89PNG\r\n\x1a\n") && !matches!(head.get(24..26), Some([16, 0 | 4]))
}

fn root_element(mut xml: &str) -> Option<&str> {
    loop {
        let tag = xml.trim_start().strip_prefix('<')?;
        let end = match tag.chars().next()? {
            '!' if tag.starts_with("!--") => "-->",
            '!' | '?' => ">",
            _ => return tag.split(|letter: char| letter.is_whitespace() || "/>".contains(letter)).next(),
        };
        xml = tag.split_once(end)?.1;
    }
}

fn title(path: &Path) -> Option<String> {
    serde_json::from_reader::<_, Titled>(BufReader::new(File::open(path).ok()?)).ok().map(|schema| schema.title)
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
    fn a_file_is_of_a_kind_by_what_it_holds() {
        let png = |depth: u8, colour: u8| [&b"\x89PNG\r\n\x1a\n"[..], &[0; 16], &[depth, colour]].concat();
        let obj = FileKind::Geometry(Format::Obj);
        let file = tempfile::NamedTempFile::new().unwrap();
        for (kind, bytes, fits) in [
            (FileKind::Picture, &png(8, 2)[..], true),
            (FileKind::Picture, &png(16, 0), false),
            (FileKind::Picture, b"notes", false),
            (FileKind::Junit, b"", true),
            (FileKind::Junit, b"\xef\xbb\xbf<?xml version='1.0'?>\r\n<!-- <a> -->\r\n<testsuite name='a'/>", true),
            (FileKind::Junit, b"<!-- <testsuites> --><phpunit><testsuites/></phpunit>", false),
            (FileKind::Junit, b"# <testsuites>\nseed = 1", false),
            (FileKind::Schema, br#"{ "type": "object", "title": "A seamkit world" }"#, true),
            (FileKind::Schema, br#"{ "$schema": "http://json-schema.org/draft-07/schema#", "title": "Mine" }"#, false),
            (FileKind::Schema, br#"{ "name": "A seamkit world" }"#, false),
            (obj, b"# Blender\r\nmtllib a.mtl\r\no Cube\r\nv 1 1 1\r\nusem", true),
            (obj, b"# A heading\nv is for valley\nand so on\n", false),
            (obj, b"\x64\x86\x03\0\0\0 a compiler's object file", false),
            (FileKind::Geometry(Format::Glb), b"version https://git-lfs.github.com/spec/v1\n", false),
            (FileKind::Geometry(Format::Fbx), b"; FBX 7.4.0 project file\n", true),
            (FileKind::Geometry(Format::Usdz), b"PK\x03\x04", false),
        ] {
            std::fs::write(&file, bytes).unwrap();
            assert_eq!(kind.fits(file.path()), fits, "{kind:?}: {}", String::from_utf8_lossy(bytes));
        }
    }
}
