//! The `contract` key, and what a file may hold only from some version on.

use seamkit_contract::message::excerpt;
use seamkit_contract::{Contract, Registry};

use super::grammar::check::Node;
use super::grammar::read::{Read, field};
use super::problem::{Problem, Span};
use super::syntax::{Tree, entries};
use super::values::NUMBER;

impl Read for Contract {
    fn read(tree: &Tree<'_>) -> Option<Contract> {
        Contract::from_number(u32::read(tree)?)
    }
}

/// Refuses a version that this release does not have.
pub(crate) fn refuse_unknown(tree: &Tree<'_>, text: &str) -> Result<(), Problem> {
    let Some(contract) = tree.get_ref().get("contract") else { return Ok(()) };
    Node { key: "contract", tree: contract, text }.read::<f64>(&NUMBER)?;
    if Contract::read(contract).is_some() {
        return Ok(());
    }
    let (written, latest) = (excerpt(text.get(contract.span()).unwrap_or_default()), Contract::LATEST);
    let message = format!("unknown contract version {written}; this seamkit has versions 1 to {latest}");
    let help = format!("write `contract = {latest}`, or use a newer seamkit if the file was made for one");
    Err(Problem::at(contract.span(), message).help(help))
}

/// Refuses a table or a kit that needs a later version than the file's.
pub(crate) fn refuse_too_low(tree: &Tree<'_>, registry: &Registry) -> Result<(), Problem> {
    let has: Contract = field("contract", tree).unwrap_or_default();
    let refuse = |span: Span, what: &str, needs: Contract, instead: &str| {
        let problem = Problem::at(span, format!("{what} needs contract {needs}, and this world is of contract {has}"));
        let line = format!("write `contract = {needs}` at the top of the file, which gives it other ground");
        let problem = problem.help(format!("{line}; or {instead}"));
        Err(problem.mark_any(tree.get_ref().get("contract").map(Tree::span)))
    };
    if let Some(land) = tree.get_ref().get("land").filter(|_| has < Contract::Two) {
        return refuse(land.span(), "`[land]`", Contract::Two, "remove the table");
    }
    for key in ["range", "river", "lake", "dry", "site", "route", "zone"] {
        if let Some(tables) = tree.get_ref().get(key).filter(|_| has < Contract::Two) {
            return refuse(tables.span(), &format!("`[[{key}]]`"), Contract::Two, "remove the table");
        }
    }
    let canyons = tree.get_ref().get("elevation").and_then(|it| it.get_ref().get("canyons"));
    if let Some(canyons) = canyons.filter(|_| has < Contract::Two) {
        return refuse(canyons.span(), "`canyons`", Contract::Two, "remove the key");
    }
    let tables = ["material", "layer"].into_iter().filter_map(|name| tree.get_ref().get(name)?.get_ref().as_array());
    for (key, _) in tables.flatten().flat_map(entries).filter(|_| has < Contract::Two) {
        if ["temperature", "moisture", "coast_distance"].contains(key.get_ref()) {
            return refuse(key.span(), &format!("`{}`", key.get_ref()), Contract::Two, "remove the key");
        }
    }
    for name in kits_named(tree) {
        let kit = name.get_ref().as_str().and_then(|name| registry.get(name.trim()));
        if let Some(kit) = kit.filter(|kit| has < kit.description().contract) {
            let what = format!("kit `{}`", kit.name());
            return refuse(name.span(), &what, kit.description().contract, "use another kit");
        }
    }
    Ok(())
}

/// Each value with which the layout names a kit.
pub(super) fn kits_named<'a>(tree: &'a Tree<'a>) -> Vec<&'a Tree<'a>> {
    let inner = |outer: &str, key: &str| tree.get_ref().get(outer)?.get_ref().get(key);
    let mut named = Vec::from_iter(inner("map", "legend").into_iter().flat_map(entries).map(|(_, entry)| entry));
    for list in [tree.get_ref().get("block"), tree.get_ref().get("zone"), inner("auto", "kits")].into_iter().flatten() {
        named.extend(list.get_ref().as_array().into_iter().flatten());
    }
    named.into_iter().map(|entry| entry.get_ref().get("kit").unwrap_or(entry)).collect()
}
