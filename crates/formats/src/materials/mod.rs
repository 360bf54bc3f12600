//! A world's materials as a build writes them: their labels, their textures, their weights, and baked ground.

mod bake;
mod pictures;
mod skin;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use seamkit_contract::{Cover, Material, MaterialWeights, Surface};
use seamkit_world::{AssetError, TextureSet, World};
use serde_json::{Value as Json, json};

pub use self::bake::Bake;
pub(crate) use self::bake::Baked;
pub use self::skin::{Skin, Skins};
use crate::json::{range, setting};

/// No more than this is taken of the name of a material or a model, so that it fits in a file's name.
pub(crate) const LONGEST_NAME: usize = 64;

/// Every material that a world's kits can paint with. The first eight are named after the surfaces, in their order.
#[derive(Clone)]
pub struct Catalogue(Arc<[Listed]>);

struct Listed {
    material: Arc<Material>,
    id: u64,
    /// Its name, with more if another has that too. It is fit for a file's name.
    label: String,
}

impl Catalogue {
    /// That of a world. The order of its blocks makes no difference.
    pub fn of(world: &World) -> Catalogue {
        // Each material, with the first kit by name that has it.
        let (mut found, mut seen) = (BTreeMap::<u64, (&Arc<Material>, &str)>::new(), BTreeSet::new());
        for (block, _) in world.blocks() {
            let kit = block.recipe().name();
            for material in block.materials().filter(|it| seen.insert((Arc::as_ptr(it), kit))) {
                let first = &mut found.entry(material.id()).or_insert((material, kit)).1;
                *first = kit.min(first);
            }
        }
        let is_plain = |material: &Material| *material == Material::of(material.surface);
        let mut found = Vec::from_iter(found);
        found.sort_by_cached_key(|&(id, (it, kit))| (&it.name, !is_plain(it), kit, id));

        let (mut all, mut taken) = (Vec::new(), BTreeSet::new());
        for namesakes in found.chunk_by(|a, b| a.1.0.name == b.1.0.name) {
            for (n, &(id, (material, kit))) in namesakes.iter().enumerate() {
                let [name, kit] = [&material.name, kit].map(|name| &name[..name.len().min(LONGEST_NAME)]);
                let stem =
                    if namesakes.len() == 1 || is_plain(material) { name.into() } else { format!("{name}-{kit}") };
                let mut labels = [stem.clone()].into_iter().chain((2..).map(|count| format!("{stem}-{count}")));
                let label = labels.find(|label| taken.insert(label.clone())).expect("numbers do not run out");
                let place = Surface::named(name).filter(|_| n == 0).map_or(usize::MAX, |surface| surface as usize);
                all.push((place, Listed { material: material.clone(), id, label }));
            }
        }
        all.sort_by_key(|&(place, _)| place);
        Catalogue(all.into_iter().map(|(_, listed)| listed).collect())
    }

    /// Reads the images of each material that has any.
    pub fn check(&self) -> Result<(), AssetError> {
        self.0.iter().filter(|it| it.has_images()).try_for_each(|it| TextureSet::of(&it.material).map(drop))
    }

    /// The label and the id of each.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = (&str, u64)> {
        self.0.iter().map(|it| (it.label.as_str(), it.id))
    }

    /// The place of a chunk's material. One of the bare base may not be listed, and then counts as its surface's.
    pub(crate) fn place(&self, shown: MaterialWeights) -> usize {
        self.0.iter().position(|it| it.id == shown.id()).unwrap_or(shown.material().surface as usize)
    }

    pub(crate) fn surfaces(&self) -> impl Iterator<Item = Surface> {
        self.0.iter().map(|it| it.material.surface)
    }

    /// The manifest's item for each, which names its textures' files if they are `written`.
    pub fn manifest(&self, written: bool) -> impl Iterator<Item = Json> {
        self.0.iter().map(move |listed| {
            let Listed { material, label, .. } = listed;
            let textures = written.then(|| TextureSet::of(material).ok()).flatten();
            json!({
                "name": material.name,
                "label": label,
                "surface": material.surface.name(),
                "texture": (!listed.has_images()).then(|| material.texture.name()),
                "scale": setting(material.scale),
                "tint": setting(material.tint),
                "files": written.then(|| Json::from_iter(self.pictures_of(listed).map(|(it, name)| (it.name(), name)))),
                "mean": textures.map(|textures| textures.mean.map(setting)),
                "cover": Json::from_iter(material.cover.iter().map(cover)),
            })
        })
    }
}

impl Listed {
    fn has_images(&self) -> bool {
        self.material.images().iter().any(Option::is_some)
    }
}

fn cover(cover: &Cover) -> Json {
    json!({
        "kind": cover.kind.name(),
        "density": setting(cover.density),
        "height": range(&cover.height),
        "tint": cover.tint.map(|tints| tints.map(|tint| tint.to_string())),
        "drift_size": setting(cover.drift_size),
        "drift_share": setting(cover.drift_share),
        "depth": cover.depth.as_ref().map(range),
    })
}
