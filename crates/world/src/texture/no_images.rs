//! What stands for `images.rs` without the feature `images`.

use std::sync::Arc;

use seamkit_contract::Material;

use super::TextureSet;
use crate::error::AssetError;

pub(super) fn textures(material: &Material) -> Result<Arc<TextureSet>, AssetError> {
    let file = material.images().into_iter().flatten().next().map_or("", |image| image.name()).into();
    Err(AssetError { file, reason: "this program cannot read images; turn on seamkit's feature `images`".into() })
}
