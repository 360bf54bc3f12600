//! Finding a bad image or model before anything is drawn with it.

use seamkit_contract::{Description, Material, OwnModel};

use crate::error::AssetError;
use crate::prop::Prop;
use crate::texture::TextureSet;

/// Reads every image and every model of a kit.
///
/// # Errors
/// For the first that is damaged, or passes a limit.
pub fn check_assets(kit: &Description) -> Result<(), AssetError> {
    check(&mut kit.materials.iter(), &mut kit.models.iter())
}

/// A program that cannot read a kind of file draws nothing with it, so it may still load a world that has one.
pub(crate) fn check(
    materials: &mut dyn Iterator<Item = &Material>,
    models: &mut dyn Iterator<Item = &OwnModel>,
) -> Result<(), AssetError> {
    let has_images = |material: &&Material| cfg!(feature = "images") && material.images().iter().any(Option::is_some);
    materials.filter(has_images).try_for_each(|material| TextureSet::of(material).map(drop))?;
    models.filter(|_| cfg!(feature = "models")).try_for_each(|model| Prop::own(model).map(drop))
}
