//! Own models, from GLB files. This is all that the `models` feature adds.
//!
//! An error here is a sentence that reads on from the file's name, and ends with the way out.

mod accessor;
mod crown;
mod document;
mod levels;
mod look;
mod nodes;
mod primitive;
mod sheets;
mod simplify;

use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::{Arc, Mutex, PoisonError};

use seamkit_contract::OwnModel;

use self::document::Document;
use self::look::{Images, Look};
use self::primitive::Budget;
use super::{Prop, PropLevel, PropPart, bounds};
use crate::error::AssetError;

/// The bytes that the models which were last asked for may take.
const CACHE_BYTES: usize = 512 << 20;
/// So many of them are kept at most.
const CACHE_MODELS: usize = 1024;

struct Cached {
    digests: Vec<u64>,
    prop: Arc<Prop>,
    bytes: usize,
}

/// The last one asked for is last.
static CACHE: Mutex<Vec<Cached>> = Mutex::new(Vec::new());

pub(super) fn prop(model: &OwnModel) -> Result<Arc<Prop>, AssetError> {
    let digests: Vec<u64> = model.variants.iter().map(|file| file.digest()).collect();
    // The lock is held while reading, so that threads which want one model read it once.
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    let cached = match cache.iter().rposition(|cached| cached.digests == digests) {
        Some(at) => cache.remove(at),
        None => {
            let (prop, bytes) = read(model)?;
            let mut held = bytes + cache.iter().map(|cached| cached.bytes).sum::<usize>();
            while !cache.is_empty() && (held > CACHE_BYTES || cache.len() >= CACHE_MODELS) {
                held -= cache.remove(0).bytes;
            }
            Cached { digests, prop: Arc::new(prop), bytes }
        }
    };
    let prop = cached.prop.clone();
    cache.push(cached);
    Ok(prop)
}

/// The prop, and the bytes that it takes.
fn read(model: &OwnModel) -> Result<(Prop, usize), AssetError> {
    if model.variants.is_empty() {
        let reason = "the model has no files; take the layer from a block or a chunk, which has them".into();
        return Err(AssetError { file: model.name.clone(), reason });
    }
    let (mut images, mut variants) = (Images::default(), Vec::new());
    for file in &model.variants {
        let levels = variant(file.bytes(), &mut images);
        variants.push(levels.map_err(|reason| AssetError { file: file.name().into(), reason })?);
    }
    let parts = variants.iter().flatten().flat_map(|level| &level.parts);
    let bytes = parts.map(|part| 44 * part.positions.len() + 4 * part.indices.len()).sum::<usize>();
    Ok((Prop::new(variants), bytes + images.bytes()))
}

fn variant(bytes: &[u8], images: &mut Images) -> Result<Vec<PropLevel>, String> {
    let document = Document::parse(bytes)?;
    let (placed, mut budget) = (nodes::placed(&document)?, Budget::default());
    let numbers = levels::numbers(placed.iter().filter_map(|it| it.level))?;
    let mut looks = BTreeMap::new();
    let mut drawn = Vec::new();
    for number in numbers {
        // One part for each material, with its image and without.
        let mut parts: BTreeMap<(Option<usize>, bool), PropPart> = BTreeMap::new();
        for it in placed.iter().filter(|it| it.level.is_none_or(|level| level == number)) {
            for primitive in &it.mesh.primitives {
                budget.admit(&document, primitive)?;
                let material = primitive.material.map(|index| index.value());
                let earlier = looks.len();
                let look = match looks.entry(material) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(Look::of(&document, material, earlier, images)?),
                };
                if let Some(part) = primitive::read(&document, primitive, it.transform, look)? {
                    let all = parts.entry((material, part.image.is_some())).or_insert_with(|| like(&part));
                    append(all, part);
                }
            }
        }
        let parts = parts.into_iter().map(|((material, _), mut part)| {
            if looks[&material].is_double_sided && !part.is_foliage {
                sheets::add_backs(&mut part);
            }
            part
        });
        drawn.push(parts.collect());
    }
    levels::complete(drawn)
}

/// A part of the same material with no triangles.
fn like(part: &PropPart) -> PropPart {
    let PropPart { cutout, is_tinted, is_foliage, .. } = *part;
    PropPart { image: part.image.clone(), cutout, is_tinted, is_foliage, ..PropPart::default() }
}

fn append(all: &mut PropPart, part: PropPart) {
    let first = all.positions.len() as u32;
    all.indices.extend(part.indices.iter().map(|index| first + index));
    all.positions.extend(part.positions);
    all.normals.extend(part.normals);
    all.colours.extend(part.colours);
    all.uvs.extend(part.uvs);
}

fn damaged(what: impl std::fmt::Display) -> String {
    format!("the model is damaged ({what}); export it again")
}
