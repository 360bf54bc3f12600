//! The `[[material]]` and `[[layer]]` tables, which become an [`Amendment`] of each kit.

mod layer;
mod mask;
mod material;
mod rules;
mod vet;

use std::fmt;
use std::sync::Arc;

use seamkit_contract::deferred::in_the_decoders;
use seamkit_contract::fingerprint::{Fingerprint, Sink};
use seamkit_contract::message::excerpt;
use seamkit_contract::{Amendment, Block, Fault, Ground, Layer, Material, Paint, amended, name_flaw};
use toml::Spanned;
use toml::de::DeValue;

use self::layer::LayerChange;
pub(super) use self::layer::{LAYERS, LayerTable};
use self::material::MaterialChange;
pub(super) use self::material::{MATERIALS, MaterialTable};
pub(super) use self::vet::{Vet, vet};
use super::grammar::read::Deferred;
use super::images::Images;
use super::problem::Problem;
use super::syntax::{Tree, entries, number};
use crate::layout::Layout;
use crate::world::World;

/// What a world changes about its kits' materials and layers, in the order of its file.
pub(crate) struct Looks {
    materials: Vec<MaterialChange>,
    layers: Vec<LayerChange>,
}

/// Those changes as they fall on one kit.
struct ForKit {
    looks: Arc<Looks>,
    /// Its name in the world.
    kit: String,
    key: Vec<u8>,
}

type Tables<T> = Option<Deferred<Vec<Spanned<T>>>>;

/// `world` with the changes of these tables. It has no edits yet.
pub(super) fn apply(
    materials: Tables<MaterialTable>,
    layers: Tables<LayerTable>,
    mut world: World,
    tree: &Tree<'_>,
    images: &mut Images,
) -> Result<World, Problem> {
    let trees = |key: &str| tree.get_ref().get(key).and_then(|list| list.get_ref().as_array()).into_iter().flatten();
    let mut looks = Looks { materials: Vec::new(), layers: Vec::new() };
    let mut kits = KitLooks::of(&world);
    for (table, tree) in materials.into_iter().flat_map(|it| it.0).zip(trees("material")) {
        let change = MaterialChange::new(table, tree, &kits, images)?;
        kits.iter_mut().for_each(|kit| change.restyle(&kit.name, &mut kit.materials));
        looks.materials.push(change);
    }
    for (table, tree) in layers.into_iter().flat_map(|it| it.0).zip(trees("layer")) {
        let change = LayerChange::new(table, tree, &kits, images)?;
        kits.iter_mut().for_each(|kit| change.apply(&kit.name, &mut kit.layers));
        change.check(&kits, &looks.layers)?;
        looks.layers.push(change);
    }
    let looks = Arc::new(looks);
    world.layout = looks.over(&world.layout).map_err(Problem::of_file)?;
    world.chunk_settings.namesakes = world.layout.namesakes();
    Ok(World { looks: Some(looks), ..world })
}

/// A kit's materials and layers, with the changes so far.
struct KitLooks {
    name: String,
    materials: Vec<Material>,
    /// One of each name, from any of its blocks.
    layers: Vec<Layer>,
}

impl KitLooks {
    /// Those of each kit of a world, by name.
    fn of(world: &World) -> Vec<KitLooks> {
        let mut kits: Vec<KitLooks> = Vec::new();
        for (block, _) in world.blocks() {
            let name = block.recipe().name();
            let place = kits.partition_point(|kit| *kit.name < *name);
            if kits.get(place).is_none_or(|kit| kit.name != name) {
                let materials = block.materials().map(|material| Material::clone(material)).collect();
                kits.insert(place, KitLooks { name: name.into(), materials, layers: Vec::new() });
            }
            for layer in block.layers() {
                if kits[place].layers.iter().all(|known| known.name != layer.name) {
                    kits[place].layers.push(Layer::clone(layer));
                }
            }
        }
        kits
    }
}

impl Looks {
    /// The layout with these changes to each of its kits, in the place of any that they had.
    pub(crate) fn over(self: &Arc<Looks>, layout: &Layout) -> Result<Layout, Fault> {
        let mut known: Vec<Arc<ForKit>> = Vec::new();
        for (block, _) in layout.blocks.iter() {
            if known.iter().all(|it| it.kit != block.recipe().name()) {
                known.push(self.for_kit(block.recipe().name()).into());
            }
        }
        layout.set_up_anew(&|block: &Block| {
            let own = known.iter().find(|it| it.kit == block.recipe().name()).filter(|it| !it.key.is_empty());
            (amended(block.recipe().clone(), own.map(|it| it.clone() as Arc<dyn Amendment>)), block.pitch())
        })
    }

    fn for_kit(self: &Arc<Looks>, kit: &str) -> ForKit {
        let materials = self.materials.iter().map(|change| &change.key[..]);
        let layers = self.layers.iter().filter(|change| change.rules.is_for(kit)).map(|change| &change.key[..]);
        ForKit { looks: self.clone(), kit: kit.into(), key: Vec::from_iter(materials.chain(layers)).concat() }
    }
}

impl Amendment for ForKit {
    fn key(&self) -> &[u8] {
        &self.key
    }

    fn materials(&self, materials: &mut Vec<Material>) {
        in_the_decoders(|| self.looks.materials.iter().for_each(|change| change.restyle(&self.kit, materials)));
    }

    fn layers(&self, layers: &mut Vec<Layer>) {
        in_the_decoders(|| self.looks.layers.iter().for_each(|change| change.apply(&self.kit, layers)));
    }

    fn paint(&self, paint: Paint, ground: &Ground) -> Paint {
        in_the_decoders(|| self.looks.materials.iter().fold(paint, |paint, it| it.paint(&self.kit, paint, ground)))
    }
}

impl fmt::Debug for Looks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} materials and {} layers", self.materials.len(), self.layers.len())
    }
}

/// A table's `name`, in which letter case makes no difference.
fn name_of(written: &Spanned<String>) -> Result<String, Problem> {
    let name = written.get_ref().trim().to_ascii_lowercase();
    match name_flaw(&excerpt(&name)) {
        Some(flaw) => Err(Problem::at(written.span(), flaw).help("write a short name such as `wet_mud`")),
        None => Ok(name),
    }
}

/// A value as it was written, for a cache key. So no key of a table can be forgotten.
struct Written<'a>(&'a Tree<'a>);

impl Fingerprint for Written<'_> {
    fn feed(&self, sink: Sink) {
        match self.0.get_ref() {
            DeValue::Table(_) => {
                let keys = entries(self.0).into_iter().map(|(key, value)| (key.into_inner(), Written(value)));
                ("table", Vec::from_iter(keys)).feed(sink);
            }
            DeValue::Array(items) => ("list", Vec::from_iter(items.iter().map(Written))).feed(sink),
            value => ("value", value.as_str(), value.as_bool(), number(value)).feed(sink),
        }
    }
}
