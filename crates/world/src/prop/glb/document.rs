//! From a file's bytes to its glTF document and buffers.
//!
//! The `gltf` crate's own checks and readers panic on some damaged files, so only its data model is used.

use std::borrow::Cow;

use base64::Engine;
use gltf_json::{Index, Root, Value, buffer, deserialize};
use seamkit_contract::message::excerpt;

use super::damaged;

/// The most bytes of a file.
const MOST_BYTES: usize = 32 << 20;
/// The most bytes of JSON in a GLB file.
const MOST_JSON: usize = 4 << 20;
/// What of a document is read through its types. The rest is not read, or has extensions that the types keep only with
/// some features.
const TYPED: [&str; 9] =
    ["accessors", "asset", "bufferViews", "buffers", "meshes", "nodes", "scene", "scenes", "skins"];
/// The starts of the names of extensions that are read, or that change nothing which is.
const HARMLESS: [&str; 6] =
    ["KHR_mesh_quantization", "KHR_texture_transform", "KHR_materials_", "KHR_lights_", "EXT_texture_webp", "MSFT_lod"];
const AS_GLB: &str = "export it as glTF Binary (.glb)";

pub(super) struct Document<'a> {
    pub root: Root,
    pub json: Value,
    buffers: Vec<Cow<'a, [u8]>>,
}

impl<'a> Document<'a> {
    pub(super) fn parse(bytes: &'a [u8]) -> Result<Document<'a>, String> {
        let (text, mut binary) = split(bytes)?;
        let mut json: Value = deserialize::from_slice(text).map_err(damaged)?;
        if !json["asset"]["version"].as_str().is_some_and(|version| version.starts_with('2')) {
            return Err(format!("it is not glTF 2; {AS_GLB}"));
        }
        check_extensions(&json)?;
        // A scene may have no nodes, and its type does not allow for that.
        for scene in json.get_mut("scenes").and_then(Value::as_array_mut).into_iter().flatten() {
            scene.as_object_mut().map(|scene| scene.entry("nodes").or_insert(Value::Array(Vec::new())));
        }
        let typed = TYPED.into_iter().filter_map(|key| Some((key, json.get(key)?.clone())));
        let root: Root =
            deserialize::from_value(typed.collect()).map_err(|error| damaged(excerpt(&error.to_string())))?;
        let buffers = root.buffers.iter().map(|buffer| match &buffer.uri {
            Some(uri) => embedded(uri).map(Cow::Owned),
            None => Ok(Cow::Borrowed(binary.take().unwrap_or_default())),
        });
        Ok(Document { buffers: buffers.collect::<Result<_, _>>()?, root, json })
    }

    /// A view's bytes, and its stride if it has one.
    pub(super) fn view(&self, index: Index<buffer::View>) -> Result<(&[u8], Option<usize>), String> {
        let view = item(&self.root.buffer_views, index.value(), "buffer view")?;
        let buffer = item(&self.buffers, view.buffer.value(), "buffer")?;
        let bytes = after(buffer, view.byte_offset.unwrap_or_default().0);
        let bytes = usize::try_from(view.byte_length.0).ok().and_then(|length| bytes.get(..length));
        let bytes = bytes.ok_or_else(|| damaged(format!("buffer view {index} reaches past its buffer")))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0)))
    }

    /// The entry of one of the document's lists that `index` names.
    pub(super) fn entry(&self, list: &str, index: &Value) -> Result<&Value, String> {
        let entry = index.as_u64().and_then(|index| self.json[list].get(usize::try_from(index).ok()?));
        entry.ok_or_else(|| damaged(format!("its {list} have no number {}", excerpt(&index.to_string()))))
    }
}

pub(super) fn item<'a, T>(list: &'a [T], index: usize, what: &str) -> Result<&'a T, String> {
    list.get(index).ok_or_else(|| damaged(format!("it names {what} {index}, and has {}", list.len())))
}

pub(super) fn after(bytes: &[u8], offset: u64) -> &[u8] {
    usize::try_from(offset).ok().and_then(|offset| bytes.get(offset..)).unwrap_or_default()
}

/// The bytes of a `data:` URI.
pub(super) fn embedded(uri: &str) -> Result<Vec<u8>, String> {
    let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) else {
        return Err(format!("it needs the outside file `{}`; {AS_GLB}, with its images embedded", excerpt(uri)));
    };
    base64::engine::general_purpose::STANDARD.decode(data).map_err(damaged)
}

/// The JSON, and the binary chunk.
fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    if bytes.len() > MOST_BYTES {
        let (size, most) = (bytes.len().div_ceil(1 << 20), MOST_BYTES >> 20);
        return Err(format!("it has {size} MiB, and the limit is {most}; scale its images down, or decimate it"));
    }
    if bytes.is_empty() {
        return Err("the file is empty; export or download it again".into());
    }
    if bytes.starts_with(b"version https://git-lfs") {
        return Err("it is a Git LFS pointer, and not the model; run `git lfs pull`".into());
    }
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    if text.starts_with(b"{") {
        // Most of a large `.gltf` is base64, which is cheap to read and has no commas.
        return within_limit(8 * text.iter().filter(|&&byte| byte == b',').count()).map(|()| (text, None));
    }
    if !bytes.starts_with(b"glTF") {
        return Err(format!("it is not a GLB file; open it in Blender or the like, and {AS_GLB}"));
    }
    let cut_short = || format!("the file is cut short at {} bytes; export or download it again", bytes.len());
    let number = |bytes: &[u8], at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    if number(bytes, 4).ok_or_else(cut_short)? != 2 {
        return Err(format!("it is not glTF 2; {AS_GLB}"));
    }
    let whole = number(bytes, 8).and_then(|length| bytes.get(..length)).ok_or_else(cut_short)?;
    let (mut rest, mut json, mut binary) = (after(whole, 12), None, None);
    while let (Some(length), Some(kind)) = (number(rest, 0), rest.get(4..8)) {
        let (chunk, more) = rest[8..].split_at_checked(length).ok_or_else(cut_short)?;
        match kind {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        rest = more;
    }
    let json = json.ok_or_else(|| damaged("it has no JSON"))?;
    within_limit(json.len())?;
    // Some tools pad with zeros, and not with spaces.
    Ok((&json[..json.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)], binary))
}

fn within_limit(json: usize) -> Result<(), String> {
    let most = MOST_JSON >> 20;
    let why = || format!("its JSON is over the limit of {most} MiB; export the one model alone, without animations");
    if json > MOST_JSON { Err(why()) } else { Ok(()) }
}

fn check_extensions(json: &Value) -> Result<(), String> {
    let names = |key: &str| json[key].as_array().into_iter().flatten().filter_map(Value::as_str);
    // Without its instances a model would silently lack parts.
    let instancing = names("extensionsUsed").filter(|&name| name == "EXT_mesh_gpu_instancing");
    let mut needed = names("extensionsRequired").chain(instancing);
    let Some(name) = needed.find(|name| !HARMLESS.iter().any(|start| name.starts_with(start))) else { return Ok(()) };
    let (what, way_out) = match name {
        "KHR_draco_mesh_compression" => ("Draco compression", "with compression off"),
        "EXT_meshopt_compression" | "KHR_meshopt_compression" => ("meshopt compression", "with compression off"),
        "KHR_texture_basisu" => ("KTX2 images", "with PNG or JPEG images"),
        "EXT_mesh_gpu_instancing" => ("GPU instances", "with those off"),
        _ => ("an extension", "without it"),
    };
    Err(format!("it uses {what} ({}), which seamkit does not read; export it again {way_out}", excerpt(name)))
}
