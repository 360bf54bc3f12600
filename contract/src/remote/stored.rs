//! A description as a kit file stores it. Its assets follow it, each once, and it names them by their places.

use super::encoding::{self, Encode};
use crate::kit::{Description, Knob};
use crate::material::{Asset, absent_asset, home_of};

/// More than a sound description can name.
const MOST_ASSETS: usize = 1024;

/// The bytes of a description.
pub fn write_description(description: &Description) -> Vec<u8> {
    let (mut description, mut all) = (description.clone(), Vec::<Asset>::new());
    for asset in assets_of(&mut description) {
        let place = all.iter().position(|known| known == asset).unwrap_or(all.len());
        all.extend((place == all.len()).then(|| asset.clone()));
        *asset = absent_asset(&place.to_string(), "");
    }
    let mut bytes = encoding::bytes(&description);
    all.iter().for_each(|asset| asset.put(&mut bytes));
    bytes
}

/// The description in such bytes, unless they are damaged or pass a limit.
pub fn read_description(mut bytes: &[u8]) -> Option<Description> {
    let (mut description, mut all) = (Description::take(&mut bytes)?, Vec::new());
    while !bytes.is_empty() {
        all.push(Asset::take(&mut bytes).filter(|asset| home_of(asset).is_none() && all.len() < MOST_ASSETS)?);
    }
    // The help of these is the host's, which may have reworded it.
    description.knobs.iter_mut().zip(Knob::of_the_framework()).for_each(|(stored, own)| stored.help = own.help);
    let mut named = 0;
    for asset in assets_of(&mut description) {
        let place: usize = home_of(asset)?.parse().ok()?;
        *asset = all.get(place)?.clone();
        named = named.max(place + 1);
    }
    (named == all.len()).then_some(description)
}

/// Each image and each model's file that a description names.
pub fn assets_of(description: &mut Description) -> impl Iterator<Item = &mut Asset> {
    let materials = description.materials.iter_mut();
    let images = materials
        .flat_map(|it| [&mut it.colour_image, &mut it.normal_image, &mut it.roughness_image, &mut it.height_image]);
    images.flatten().chain(description.models.iter_mut().flat_map(|model| &mut model.variants))
}
