//! What a glTF material means for a part.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3};
use gltf_json::{Index, Value};
use seamkit_contract::{Asset, math};
use seamkit_raster::{ReadError, read_rgba};

use super::damaged;
use super::document::{Document, embedded};
use crate::prop::{PropImage, PropPart};
use crate::texture::side_flaw;

/// The most pixels of a model's colour images, over all its variants.
const MOST_PIXELS: u64 = 2 * 4096 * 4096;
/// The most materials of a file. Each is a draw call for each level.
const MOST_MATERIALS: usize = 64;
/// A material with one of these in its name is foliage.
const FOLIAGE: [&str; 4] = ["leaf", "leaves", "foliage", "needle"];

pub(super) struct Look {
    /// It has no triangles.
    pub part: PropPart,
    pub colour: Vec3,
    pub uv_set: u32,
    pub uv_transform: Affine2,
    pub is_double_sided: bool,
    pub is_visible: bool,
}

/// The images of a model so far, by the digest of their files. Its variants often share them.
#[derive(Default)]
pub(super) struct Images(BTreeMap<u64, Arc<PropImage>>);

impl Look {
    /// The look of a material, of which the file has had `earlier` others.
    pub(super) fn of(
        document: &Document,
        material: Option<usize>,
        earlier: usize,
        images: &mut Images,
    ) -> Result<Look, String> {
        if earlier >= MOST_MATERIALS {
            return Err(format!(
                "it has more than {MOST_MATERIALS} materials; merge them, or bake them into one image"
            ));
        }
        let material = material.map_or(Ok(&Value::Null), |index| document.entry("materials", &index.into()))?;
        let (factor, texture) = match &material["extensions"]["KHR_materials_pbrSpecularGlossiness"] {
            Value::Null => {
                let pbr = &material["pbrMetallicRoughness"];
                (&pbr["baseColorFactor"], &pbr["baseColorTexture"])
            }
            older => (&older["diffuseFactor"], &older["diffuseTexture"]),
        };
        let [red, green, blue, alpha] = numbers(factor, 1.0);
        let image = (!texture.is_null()).then(|| images.of(document, &texture["index"])).transpose()?;
        let threshold = match material["alphaMode"].as_str() {
            Some("MASK") => Some(material["alphaCutoff"].as_f64().unwrap_or(0.5) as f32 / alpha.max(1e-6)),
            Some("BLEND") => Some(0.5),
            _ => None,
        };
        let has_holes = |&threshold: &f32| {
            image.as_ref().is_some_and(|image| image.pixels.iter().any(|it| f32::from(it[3]) < 255.0 * threshold))
        };
        let cutout = threshold.filter(has_holes).map(|threshold| threshold.min(1.0));
        let name = material["name"].as_str().unwrap_or_default().to_lowercase();
        // Blender marks every material as double-sided, so that alone makes no foliage of a rock.
        let is_double_sided = material["doubleSided"] == true;
        let is_foliage = is_double_sided && cutout.is_some() || FOLIAGE.iter().any(|word| name.contains(word));

        let moved = &texture["extensions"]["KHR_texture_transform"];
        let angle = moved["rotation"].as_f64().unwrap_or(0.0) as f32;
        let (along, [wide, tall]) = (Vec2::new(math::cos(angle), -math::sin(angle)), numbers(&moved["scale"], 1.0));
        Ok(Look {
            part: PropPart { image, cutout, is_tinted: name.contains("tint"), is_foliage, ..PropPart::default() },
            colour: Vec3::new(red, green, blue),
            uv_set: moved["texCoord"].as_u64().or(texture["texCoord"].as_u64()).unwrap_or(0) as u32,
            uv_transform: Affine2::from_cols(along * wide, along.perp() * tall, numbers(&moved["offset"], 0.0).into()),
            is_double_sided,
            is_visible: threshold.is_none() || alpha > 0.0,
        })
    }
}

fn numbers<const N: usize>(list: &Value, default: f32) -> [f32; N] {
    std::array::from_fn(|at| list[at].as_f64().map_or(default, |number| number as f32))
}

impl Images {
    /// The bytes that they take.
    pub(super) fn bytes(&self) -> usize {
        self.0.values().map(|image| 4 * image.pixels.len()).sum()
    }

    fn of(&mut self, document: &Document, texture: &Value) -> Result<Arc<PropImage>, String> {
        let texture = document.entry("textures", texture)?;
        let source = texture.get("source").unwrap_or(&texture["extensions"]["EXT_texture_webp"]["source"]);
        let image = document.entry("images", source)?;
        let bytes = match (image["bufferView"].as_u64().and_then(|it| it.try_into().ok()), image["uri"].as_str()) {
            (Some(view), _) => Cow::Borrowed(document.view(Index::new(view))?.0),
            (_, Some(uri)) => Cow::Owned(embedded(uri)?),
            _ => return Err(damaged(format!("image {source} has no data"))),
        };
        let file = Asset::new("", bytes.into_owned());
        if let Some(known) = self.0.get(&file.digest()) {
            return Ok(known.clone());
        }
        let room = MOST_PIXELS - self.bytes() as u64 / 4;
        let ([width, height], pixels) = read_rgba(file.bytes(), room).map_err(|error| match error {
            ReadError::TooLarge { width, height, .. } => format!(
                "with its image of {width} by {height} pixels, the model's colour images have more than two of 4096 by \
                 4096 do; scale them down"
            ),
            ReadError::UnknownFormat | ReadError::Unsupported { .. } => {
                format!("its image {source} is of a kind that is not read; export it again with PNG or JPEG images")
            }
            other => format!("in its image {source}, {other}"),
        })?;
        if let Some(flaw) = side_flaw([width, height]) {
            return Err(format!("as for its image {source}, {flaw}"));
        }
        let image = Arc::new(PropImage { size: [width as usize, height as usize], pixels });
        Ok(self.0.entry(file.digest()).or_insert(image).clone())
    }
}
