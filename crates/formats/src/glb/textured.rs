//! What only a full GLB has: own models, baked ground, and the weights of materials.

use std::collections::HashMap;
use std::io::{self, Write};

use gltf_json::Accessor;
use gltf_json::accessor::{ComponentType, Type};
use gltf_json::buffer::{Target, View};
use gltf_json::mesh::{Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use seamkit_raster::encode;
use seamkit_world::{Mesh, PropImage};
use serde_json::{Value as Json, json};
use xxhash_rust::xxh3::xxh3_128;

use super::document::{accessor, array, index, view};
use super::{Glb, floats};
use crate::files::Spool;
use crate::materials::{Baked, Skin};
use crate::own_model::Figure;
use crate::scene::Kind;

/// OpenGL's numbers for filters and for ways to wrap.
const LINEAR: u32 = 9729;
const TRILINEAR: u32 = 9987;
const CLAMP: u32 = 33071;
const REPEAT: u32 = 10497;

/// The items that follow the plain ones in each of a GLB's lists.
#[derive(Default)]
pub(super) struct Textured {
    /// By the place in `parts`.
    primitives: HashMap<usize, Additions>,
    pub materials: Vec<Json>,
    pub attributes: Vec<(Accessor, View)>,
    /// Each PNG, and how it wraps. A texture has the index of its image.
    pub images: Vec<(View, u32)>,
    /// The places of what own models share: in `parts` of a figure, and of a material and an image here.
    figures: HashMap<String, usize>,
    finishes: HashMap<String, usize>,
    sheets: HashMap<u128, usize>,
}

#[derive(Default)]
struct Additions {
    material: Option<usize>,
    attributes: Vec<(Semantic, usize)>,
    is_baked: bool,
    labels: Vec<String>,
}

impl<S: Spool> Glb<S> {
    /// Adds the material of a chunk's baked ground, and gives its place.
    pub(super) fn add_baked(&mut self, name: &str, baked: &Baked) -> io::Result<usize> {
        let (colour, normal) = (self.add_image(&baked.colour, CLAMP)?, self.add_image(&baked.normal, CLAMP)?);
        self.textured.materials.push(json!({
            "name": name,
            "pbrMetallicRoughness": { "baseColorTexture": { "index": colour }, "metallicFactor": 0 },
            "normalTexture": { "index": normal },
        }));
        Ok(self.textured.materials.len() - 1)
    }

    /// Gives the last part, which is this mesh of a chunk's ground, its weights and its baked `material`.
    pub(super) fn add_skin(&mut self, mesh: &Mesh, skin: &Skin, material: Option<usize>) -> io::Result<()> {
        let mut additions = Additions { material, is_baked: material.is_some(), ..Additions::default() };
        let count = mesh.positions.len() as u64;
        if additions.is_baked {
            let tangents =
                Vec::from_iter(mesh.normals.iter().map(|&it| Baked::tangent(it.into()).extend(1.0).to_array()));
            let place = self.add_attribute(&floats(&tangents), accessor(count, ComponentType::F32, Type::Vec4))?;
            additions.attributes.push((Semantic::Tangents, place));
        }
        if let Some(weights) = &skin.weights {
            for (n, four) in weights.on(mesh).enumerate() {
                let layout = Accessor { normalized: true, ..accessor(count, ComponentType::U8, Type::Vec4) };
                let place = self.add_attribute(four.as_flattened(), layout)?;
                additions.attributes.push((Semantic::Extras(format!("MATERIALS_{n}")), place));
            }
            additions.labels.clone_from(&weights.labels);
        }
        if !additions.attributes.is_empty() {
            self.textured.primitives.insert(self.parts.len() - 1, additions);
        }
        Ok(())
    }

    /// The place in `parts` of a figure's first part. It is written unless it is there.
    pub(super) fn figure(&mut self, figure: &Figure) -> io::Result<usize> {
        if let Some(&first) = self.textured.figures.get(&figure.name) {
            return Ok(first);
        }
        let first = self.parts.len();
        for part in figure.parts() {
            let (source, mut uvs) = (part.source, part.source.uvs.clone());
            uvs.resize(part.mesh.positions.len(), [0.0; 2]);
            let place = self.add_part(figure.name.clone(), Kind::Scatter, &part.mesh, &uvs)?;
            self.parts[place].mesh = self.parts[first].mesh;
            if !self.textured.finishes.contains_key(&part.material) {
                let mut material = json!({
                    "name": part.material,
                    "pbrMetallicRoughness": { "metallicFactor": 0 },
                    "doubleSided": source.is_foliage,
                });
                if let Some(image) = &source.image {
                    material["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": self.sheet(image)? });
                    if let Some(cutout) = source.cutout {
                        (material["alphaMode"], material["alphaCutoff"]) =
                            (json!("MASK"), crate::json::setting(cutout));
                    }
                }
                self.textured.finishes.insert(part.material.clone(), self.textured.materials.len());
                self.textured.materials.push(material);
            }
            let material = Some(self.textured.finishes[&part.material]);
            self.textured.primitives.insert(place, Additions { material, ..Additions::default() });
        }
        self.textured.figures.insert(figure.name.clone(), first);
        Ok(first)
    }

    /// The place of a model's image, which is written unless it is there.
    fn sheet(&mut self, image: &PropImage) -> io::Result<usize> {
        let key = xxh3_128(image.pixels.as_flattened()) ^ image.size[0] as u128;
        if let Some(&place) = self.textured.sheets.get(&key) {
            return Ok(place);
        }
        let place = self.add_image(&encode::png8(image.size, |x, y| image.pixels[y * image.size[0] + x]), REPEAT)?;
        self.textured.sheets.insert(key, place);
        Ok(place)
    }

    fn add_image(&mut self, png: &[u8], wrap: u32) -> io::Result<usize> {
        let offset = self.store.append(png)?;
        self.store.append(&[0; 3][..png.len().next_multiple_of(4) - png.len()])?;
        self.textured.images.push((View { target: None, ..view(offset, png.len() as u64, Target::ArrayBuffer) }, wrap));
        Ok(self.textured.images.len() - 1)
    }

    fn add_attribute(&mut self, bytes: &[u8], layout: Accessor) -> io::Result<usize> {
        let offset = self.store.append(bytes)?;
        self.textured.attributes.push((layout, view(offset, bytes.len() as u64, Target::ArrayBuffer)));
        Ok(self.textured.attributes.len() - 1)
    }
}

impl Textured {
    pub(super) fn has_material(&self, part: usize) -> bool {
        self.primitives.get(&part).is_some_and(|it| it.material.is_some())
    }

    /// Changes a part's primitive, given how many plain accessors and materials there are.
    pub(super) fn amend(&self, part: usize, primitive: &mut Primitive, [accessors, materials]: [usize; 2]) {
        let Some(additions) = self.primitives.get(&part) else { return };
        primitive.material = additions.material.map(|place| index(materials + place)).or(primitive.material);
        let attributes = &mut primitive.attributes;
        attributes.extend(additions.attributes.iter().map(|(name, at)| (Valid(name.clone()), index(accessors + at))));
        // The picture has the paint in it, which a reader would multiply in once more.
        if additions.is_baked {
            let paint = attributes.remove(&Valid(Semantic::Colors(0)));
            attributes.extend(paint.map(|paint| (Valid(Semantic::Extras("PAINT".into())), paint)));
        }
    }

    /// What a part's mesh says of its weights.
    pub(super) fn extras(&self, part: usize) -> gltf_json::Extras {
        let labels = self.primitives.get(&part).map(|it| &it.labels).filter(|labels| !labels.is_empty())?;
        serde_json::value::to_raw_value(&json!({ "materials": labels })).ok()
    }

    /// Writes the lists that a plain GLB lacks, given how many plain buffer views there are.
    pub(super) fn write(&self, out: &mut impl Write, views: usize) -> io::Result<()> {
        let first = views + self.attributes.len();
        let image = |n: usize| json!({ "bufferView": first + n, "mimeType": "image/png" });
        array(out, "images", (0..self.images.len()).map(image))?;
        let texture =
            |(n, (_, wrap)): (usize, &(View, u32))| json!({ "source": n, "sampler": u8::from(*wrap == REPEAT) });
        array(out, "textures", self.images.iter().enumerate().map(texture))?;
        let sampler = |wrap| json!({ "magFilter": LINEAR, "minFilter": TRILINEAR, "wrapS": wrap, "wrapT": wrap });
        array(out, "samplers", [CLAMP, REPEAT].into_iter().filter(|_| !self.images.is_empty()).map(sampler))
    }
}
