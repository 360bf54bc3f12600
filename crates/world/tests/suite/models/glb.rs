//! GLB files, made to order.

use seamkit_contract::math::{cos, sin};
use serde_json::{Value, json};

pub(crate) struct Glb {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Glb {
    pub(crate) fn new() -> Glb {
        Glb { json: json!({ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [] }] }), binary: Vec::new() }
    }

    /// One triangle, 2 m wide and 3 m tall, that faces +z.
    pub(crate) fn triangle() -> Glb {
        let mut glb = Glb::new();
        let positions = glb.floats(&[[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 3.0, 0.0]]);
        glb.stand("it", json!({ "attributes": { "POSITION": positions } }));
        glb
    }

    pub(crate) fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }

    pub(crate) fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        self.push("bufferViews", view)
    }

    pub(crate) fn accessor(&mut self, bytes: &[u8], component: u32, shape: &str, count: usize) -> usize {
        let view = self.view(bytes);
        self.push("accessors", json!({ "bufferView": view, "componentType": component, "type": shape, "count": count }))
    }

    pub(crate) fn floats<const N: usize>(&mut self, items: &[[f32; N]]) -> usize {
        let bytes: Vec<u8> = items.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect();
        self.accessor(&bytes, 5126, &if N == 16 { "MAT4".into() } else { format!("VEC{N}") }, items.len())
    }

    pub(crate) fn indices(&mut self, indices: &[u16]) -> usize {
        let bytes: Vec<u8> = indices.iter().flat_map(|index| index.to_le_bytes()).collect();
        self.accessor(&bytes, 5123, "SCALAR", indices.len())
    }

    /// A texture of an image file.
    pub(crate) fn texture(&mut self, file: &[u8]) -> usize {
        let view = self.view(file);
        let image = self.push("images", json!({ "bufferView": view, "mimeType": "image/png" }));
        self.push("textures", json!({ "source": image }))
    }

    /// A node of the scene, with a mesh of one primitive.
    pub(crate) fn stand(&mut self, name: &str, primitive: Value) -> usize {
        let mesh = self.push("meshes", json!({ "primitives": [primitive] }));
        let node = self.push("nodes", json!({ "name": name, "mesh": mesh }));
        self.json["scenes"][0]["nodes"].as_array_mut().unwrap().push(node.into());
        node
    }

    /// A primitive of `2 * rings * rings` triangles: an upright spindle from `foot` to `top`.
    pub(crate) fn spindle(&mut self, rings: u16, radius: f32, [foot, top]: [f32; 2]) -> Value {
        let places = (0..=rings).flat_map(|ring| (0..=rings).map(move |step| [step, ring]));
        let uvs: Vec<[f32; 2]> = places.map(|at| at.map(|n| f32::from(n) / f32::from(rings))).collect();
        let normal = |&[u, v]: &[f32; 2]| {
            let [round, up] = [std::f32::consts::TAU * u.fract(), 0.1 + 2.94 * v];
            [sin(up) * sin(round), -cos(up), sin(up) * cos(round)]
        };
        let normals: Vec<[f32; 3]> = uvs.iter().map(normal).collect();
        let place = |&[x, y, z]: &[f32; 3]| [radius * x, foot + (top - foot) * (y + 1.0) / 2.0, radius * z];
        let corners = (0..rings).flat_map(|ring| (0..rings).map(move |step| ring * (rings + 1) + step));
        let indices: Vec<u16> =
            corners.flat_map(|n| [n, n + 1, n + rings + 2, n, n + rings + 2, n + rings + 1]).collect();
        let positions = self.floats(&normals.iter().map(place).collect::<Vec<_>>());
        let attributes =
            json!({ "POSITION": positions, "NORMAL": self.floats(&normals), "TEXCOORD_0": self.floats(&uvs) });
        json!({ "attributes": attributes, "indices": self.indices(&indices) })
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let number = |value: usize| (value as u32).to_le_bytes();
        let whole = number(28 + text.len() + self.binary.len());
        let (json, binary) = (number(text.len()), number(self.binary.len()));
        [&b"glTF"[..], &number(2), &whole, &json, b"JSON", &text, &binary, b"BIN\0", &self.binary].concat()
    }
}

/// A PNG file of RGBA pixels.
pub(crate) fn png_file([width, height]: [u32; 2], pixels: &[[u8; 4]]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header().unwrap();
    if pixels.is_empty() {
        writer.write_chunk(png::chunk::IDAT, &[]).unwrap();
    } else {
        writer.write_image_data(pixels.as_flattened()).unwrap();
    }
    drop(writer);
    bytes
}
