//! The GLB of the land round a world: tiles of the far view, whose colours share one image.

use std::io::{self, Write};

use seamkit_contract::Colour;
use seamkit_raster::encode::srgb_png;
use seamkit_world::{FarImage, FarMesh, FarTile, Mesh};
use serde_json::{Value as Json, json};

use crate::frame::Frame;
use crate::glb::{floats, length_field};
use crate::json::{number, setting};
use crate::scene::{self, Kind, WATER};

/// glTF's codes.
const FLOAT: u32 = 5126;
const UNSIGNED_SHORT: u32 = 5123;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;
const LINEAR: u32 = 9729;
const CLAMP: u32 = 33071;

/// Writes tiles with their meshes, of which there is at least one, as a GLB in a world's frame.
///
/// # Errors
/// If `out` fails, or the file would pass 4 GB.
pub fn write_backdrop(tiles: &[(&FarTile, FarMesh)], frame: &Frame, out: &mut impl Write) -> io::Result<()> {
    let sheet = Sheet::of(Vec::from_iter(tiles.iter().map(|(tile, _)| &tile.image)));
    let (mut buffer, mut meshes, mut nodes) = (Buffer::default(), Vec::new(), Vec::new());
    for (n, (tile, mesh)) in tiles.iter().enumerate() {
        let (place, corner) = (tile.place, tile.place.corner());
        let uv = |&[x, _, z]: &[f32; 3]| sheet.uv(n, [x, z].map(|metres| metres / place.pitch() as f32));
        let mut ground = buffer.primitive(&mesh.ground, 0);
        ground["attributes"]["TEXCOORD_0"] =
            buffer.floats(&Vec::from_iter(mesh.ground.positions.iter().map(uv))).into();
        let water = mesh.water.as_ref().map(|water| ("backdrop_water", buffer.primitive(water, 1)));
        for (kind, primitive) in [("backdrop", ground)].into_iter().chain(water) {
            let (name, [x, z]) = (format!("{kind}_{}_{}", corner.x, corner.z), frame.corner(corner));
            nodes.push(json!({ "name": name, "mesh": meshes.len(), "translation": [x, 0.0, z] }));
            meshes.push(json!({ "name": name, "primitives": [primitive] }));
        }
    }
    let (image, [r, g, b]) = (buffer.view(&sheet.png(), None), WATER.linear().map(setting));
    let document = json!({
        "asset": { "version": "2.0", "generator": "seamkit" },
        "scene": 0,
        "scenes": [{
            "nodes": Json::from_iter(0..nodes.len()),
            "extras": { "origin": frame.origin.origin().metres().map(number) },
        }],
        "nodes": nodes,
        "meshes": meshes,
        "materials": [
            { "name": "backdrop", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 }, "metallicFactor": 0 } },
            {
                "name": "backdrop_water",
                "alphaMode": "BLEND",
                "doubleSided": true,
                "pbrMetallicRoughness": {
                    "baseColorFactor": [r, g, b, setting(Kind::Water.opacity())],
                    "metallicFactor": 0,
                    "roughnessFactor": setting(Kind::Water.roughness()),
                },
            },
        ],
        "textures": [{ "source": 0, "sampler": 0 }],
        // Smaller copies of the image would mix tiles that are no neighbours, and a far tile needs none.
        "samplers": [{ "magFilter": LINEAR, "minFilter": LINEAR, "wrapS": CLAMP, "wrapT": CLAMP }],
        "images": [{ "name": "backdrop", "mimeType": "image/png", "bufferView": image }],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{ "byteLength": buffer.bytes.len() }],
    });
    let mut text = serde_json::to_vec(&document)?;
    text.resize(text.len().next_multiple_of(4), b' ');
    let total = length_field((28 + text.len() + buffer.bytes.len()) as u64)?;
    out.write_all([*b"glTF", 2_u32.to_le_bytes(), total, length_field(text.len() as u64)?, *b"JSON"].as_flattened())?;
    out.write_all(&text)?;
    out.write_all([length_field(buffer.bytes.len() as u64)?, *b"BIN\0"].as_flattened())?;
    out.write_all(&buffer.bytes)
}

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Json>,
    accessors: Vec<Json>,
}

impl Buffer {
    fn primitive(&mut self, mesh: &Mesh, material: usize) -> Json {
        let (positions, normals) = (self.floats(&mesh.positions), self.floats(&mesh.normals));
        let ([least, most], accessor) = (scene::bounds(&mesh.positions), &mut self.accessors[positions]);
        (accessor["min"], accessor["max"]) = (json!(least), json!(most));
        // A tile has a few thousand vertices at most.
        let indices = Vec::from_iter(mesh.indices.iter().map(|&index| (index as u16).to_le_bytes()));
        let indices = self.accessor(indices.as_flattened(), INDICES, indices.len(), "SCALAR");
        json!({ "attributes": { "POSITION": positions, "NORMAL": normals }, "indices": indices, "material": material })
    }

    fn floats<const N: usize>(&mut self, vectors: &[[f32; N]]) -> usize {
        self.accessor(&floats(vectors), VERTICES, vectors.len(), &format!("VEC{N}"))
    }

    fn accessor(&mut self, bytes: &[u8], target: u32, count: usize, shape: &str) -> usize {
        let (view, component) =
            (self.view(bytes, Some(target)), if target == INDICES { UNSIGNED_SHORT } else { FLOAT });
        self.accessors.push(json!({ "bufferView": view, "componentType": component, "count": count, "type": shape }));
        self.accessors.len() - 1
    }

    fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view = json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        target.into_iter().for_each(|target| view["target"] = target.into());
        self.bytes.extend_from_slice(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.push(view);
        self.views.len() - 1
    }
}

/// The tiles' images in rows, the largest first.
struct Sheet<'a> {
    size: [usize; 2],
    images: Vec<&'a FarImage>,
    /// The column and the row of each one's first pixel.
    corners: Vec<[usize; 2]>,
}

impl<'a> Sheet<'a> {
    fn of(images: Vec<&'a FarImage>) -> Sheet<'a> {
        let mut order = Vec::from_iter(0..images.len());
        order.sort_by_key(|&n| std::cmp::Reverse(images[n].side));
        let width = images.iter().map(|it| it.side * it.side).sum::<usize>().isqrt().next_power_of_two().max(128);
        let (mut corners, mut next, mut height) = (vec![[0; 2]; images.len()], [0; 2], 0);
        for (n, side) in order.into_iter().map(|n| (n, images[n].side)) {
            corners[n] = if next[0] + side > width { [0, height] } else { next };
            (next, height) = ([corners[n][0] + side, corners[n][1]], height.max(corners[n][1] + side));
        }
        Sheet { size: [width, height.next_multiple_of(4)], images, corners }
    }

    /// The texture coordinates of a place in the `n`th image, in cells from its first texel.
    fn uv(&self, n: usize, cells: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| (self.corners[n][axis] as f32 + 0.5 + cells[axis]) / self.size[axis] as f32)
    }

    fn png(&self) -> Vec<u8> {
        let width = self.size[0];
        let mut pixels = vec![Colour::default(); width * self.size[1]];
        for (image, [left, top]) in self.images.iter().zip(&self.corners) {
            for (j, row) in image.colours.chunks(image.side).enumerate() {
                pixels[(top + j) * width + left..][..row.len()].copy_from_slice(row);
            }
        }
        srgb_png(self.size, |i, j| pixels[j * width + i].channels())
    }
}
