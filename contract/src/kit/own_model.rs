//! A model that takes the place of a stand-in.

use super::name_flaw;
use crate::material::Asset;

/// The most variants of one model.
const MOST_VARIANTS: usize = 16;

/// A model of a kit's or a world's own, which a [layer](super::Layer::own_model) can show.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OwnModel {
    /// What layers and outputs call it.
    pub name: String,
    /// From 1 to 16 GLB files. Each instance shows one of them.
    pub variants: Vec<Asset>,
}

impl OwnModel {
    /// A model with a variant for each GLB file.
    pub fn new(name: &str, variants: impl IntoIterator<Item = Asset>) -> OwnModel {
        OwnModel { name: name.into(), variants: variants.into_iter().collect() }
    }

    /// What is wrong with it, if anything. Its files are not read.
    pub(crate) fn flaw(&self) -> Option<String> {
        let count = ("number of variants", self.variants.len() as f32, 1.0..=MOST_VARIANTS as f32);
        crate::material::out_of_range(&[count]).or_else(|| name_flaw(&self.name))
    }
}
