//! Refusing a world with a bad image or model, at the line that brings it in.

use std::collections::BTreeSet;

use seamkit_contract::Material;
use seamkit_contract::message::printable;
use toml::de::DeValue;

use crate::assets::check;
use crate::file::contract::kits_named;
use crate::file::problem::{Problem, Span};
use crate::file::syntax::{Tree, entries};
use crate::world::World;

/// Does what [`vet`] does.
pub(crate) type Vet = fn(&World, &Tree<'_>) -> Result<(), Problem>;

/// Reads each image and model that the world of this file uses.
pub(crate) fn vet(world: &World, tree: &Tree<'_>) -> Result<(), Problem> {
    let (mut seen, mut read) = (BTreeSet::new(), BTreeSet::new());
    // Blocks that share a setup have one recipe in memory.
    for (block, _) in world.blocks().filter(|(block, _)| seen.insert(std::ptr::from_ref(block.recipe()))) {
        let mut models = block.layers().iter().filter_map(|layer| layer.own_model.as_ref());
        let has_images = |material: &&Material| material.images().iter().any(Option::is_some);
        let materials = block.materials().map(|material| &**material).filter(has_images);
        let Err(error) = check(&mut materials.filter(|material| read.insert(material.id())), &mut models) else {
            continue;
        };
        let (kit, file) = (block.recipe().name(), printable(&error.file));
        let (why, way_out) =
            error.reason.rsplit_once("; ").map_or((&*error.reason, None), |(why, how)| (why, Some(how)));
        let tables = ["material", "layer"].into_iter().filter_map(|key| tree.get_ref().get(key));
        let problem = match tables.filter_map(|tables| place_of(&error.file, tables)).next() {
            Some(span) => Problem::at(span, format!("cannot use `{file}`: {why}")),
            None => {
                let is_it =
                    |name: &&Tree<'_>| name.get_ref().as_str().is_some_and(|it| it.trim().eq_ignore_ascii_case(kit));
                let span = kits_named(tree).into_iter().find(is_it).map(Tree::span);
                Problem::of_file(format!("kit `{kit}` cannot use its file `{file}`: {why}")).mark_any(span)
            }
        };
        return Err(Problem { help: way_out.map(Into::into), ..problem });
    }
    Ok(())
}

/// Where a text first stands within a value.
fn place_of(text: &str, tree: &Tree<'_>) -> Option<Span> {
    match tree.get_ref() {
        DeValue::Array(items) => items.iter().find_map(|item| place_of(text, item)),
        DeValue::Table(_) => entries(tree).into_iter().find_map(|(_, value)| place_of(text, value)),
        value => (value.as_str() == Some(text)).then(|| tree.span()),
    }
}
