//! One `[[layer]]` table.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use seamkit_contract::deferred::in_the_decoders;
use seamkit_contract::{
    Collider, Colour, Layer, Model, OwnModel, Surface, fingerprint, limits, rgb, seeded_by_world, thinned,
};
use toml::Spanned;

use super::mask::Quantity;
use super::rules::{DEPTHS, Range, Rules, RulesTable, TINTS, ordered};
use super::{KitLooks, Written, name_of};
use crate::file::grammar::Form;
use crate::file::grammar::read::{Keys, Read, named, table};
use crate::file::images::Images;
use crate::file::names::suggest;
use crate::file::problem::{Problem, span};
use crate::file::syntax::Tree;
use crate::file::values::{NONE, OrWord, SURFACE, names};

/// The value of `layer`.
pub(crate) const LAYERS: Form = Form::List(&Form::Table(LayerTable::TABLE), 0..=64);

const SPACINGS: RangeInclusive<f32> = 0.5..=64.0;
/// A hectare holds at most so many instances over the square of their spacing.
const MOST_PACKED: f32 = 3900.0;
const SIZE: Form = Form::Number(0.001..=1000.0);
const FILES: Form = Form::Worded(
    &Form::Either(&[Form::Text, Form::List(&Form::Text, 1..=16)]),
    "a GLB file's path in quotes, or a list of 1 to 16",
);
const COLLIDER: Form = Form::Worded(
    &Form::Either(&[NONE, Form::List(&SIZE, 3..=3), Form::Table(CylinderTable::TABLE)]),
    "\"none\", a box as [x, y, z] in metres, or a cylinder such as `{ radius = 0.4, height = 5 }`",
);

table! {
    /// A `[[layer]]` as it was written.
    pub(crate) struct LayerTable("this layer") {
        /// A new name, or that of a kit's layer, which is then changed
        name: Spanned<String> = Form::Text;
        /// A stand-in. The tint, lean, draw distance, shadow and collider then start as suits it
        model: Option<Model> = Form::Choice(&names!(Model));
        /// A GLB file by its path from the world file's folder, or a list with one for each variant
        file: Option<FileNames> = FILES;
        /// Instances a hectare (100 m square), which a new layer needs
        density: Option<Spanned<f32>> = Form::Number(0.0..=MOST_PACKED / 0.25);
        /// The least metres between two instances. Without it, that of a new layer follows from its density
        spacing: Option<Spanned<f32>> = Form::Number(SPACINGS);
        /// The range of the factor on the model's size, or one factor for all
        scale: Option<Spanned<Scales>> = Form::Either(&[SIZE, Form::Pair(&SIZE)]);
        /// Each instance gets a colour between these two
        tint: Option<[Colour; 2]> = TINTS;
        /// An instance is turned about its up axis by up to so many degrees either way
        yaw: Option<f32> = Form::Number(0.0..=180.0);
        /// From {least} (upright) to {most} (along the ground's normal)
        lean: Option<f32> = Form::Number(limits::SHARE);
        /// The metres beyond which an engine need not draw it
        draw_distance: Option<f32> = Form::Number(0.0..=1e6);
        /// Whether it casts a shadow
        shadow: Option<bool> = Form::Switch;
        /// What it blocks at a scale of 1: "none", a box as [x, y, z] in metres, or a cylinder
        collider: Option<OrWord<Collider>> = COLLIDER;
        /// The surfaces that it stands on. An empty list is any
        on: Option<Vec<Surface>> = Form::List(&SURFACE, 0..=Surface::ALL.len());
        /// The metres of water that it stands in. A range from 0 takes in dry ground too
        depth: Range = DEPTHS;
        ..rules: RulesTable
    }
}

table! {
    struct CylinderTable("this collider") {
        /// Metres from its axis to its side
        radius: f32 = SIZE;
        /// Metres from the model's foot to its top
        height: f32 = SIZE;
    }
}

/// One name, or a list of them.
struct FileNames(Vec<Spanned<String>>);
/// One number, or a pair.
struct Scales(RangeInclusive<f32>);

impl Read for FileNames {
    fn read(tree: &Tree<'_>) -> Option<FileNames> {
        Vec::read(tree).or_else(|| Some(vec![Read::read(tree)?])).map(FileNames)
    }
}

impl Read for Scales {
    fn read(tree: &Tree<'_>) -> Option<Scales> {
        Read::read(tree).or(f32::read(tree).map(|scale| scale..=scale)).map(Scales)
    }
}

impl Read for Model {
    fn read(tree: &Tree<'_>) -> Option<Model> {
        named(tree, Model::ALL, Model::name)
    }
}

impl Read for Collider {
    fn read(tree: &Tree<'_>) -> Option<Collider> {
        let cylinder =
            || CylinderTable::read(tree).map(|CylinderTable { radius, height }| Collider::Cylinder { radius, height });
        Vec::read(tree).map_or_else(cylinder, |size| Some(Collider::Box { size: size.try_into().ok()? }))
    }
}

pub(super) struct LayerChange {
    pub key: Vec<u8>,
    pub rules: Rules,
    name: String,
    table: LayerTable,
    /// What each of its kits starts from, if none has a layer of this name.
    new: Option<Layer>,
    own_model: Option<OwnModel>,
    scale: Option<RangeInclusive<f32>>,
    depth: Option<RangeInclusive<f32>>,
}

impl LayerChange {
    pub(super) fn new(
        table: Spanned<LayerTable>,
        tree: &Tree<'_>,
        kits: &[KitLooks],
        images: &mut Images,
    ) -> Result<LayerChange, Problem> {
        let table = table.into_inner();
        let name = name_of(&table.name)?;
        let rules = table.rules.resolve(&name, kits)?;
        let known = kits.iter().filter(|kit| rules.is_for(&kit.name)).flat_map(|kit| &kit.layers);
        let known = BTreeSet::from_iter(known.map(|layer| &*layer.name));
        let new = (!known.contains(&*name)).then(|| table.fresh(&name, known, &rules)).transpose()?;
        let files = table.file.iter().flat_map(|files| &files.0).map(|file| images.asset("layer", file));
        let files = files.collect::<Result<Vec<_>, _>>()?;
        let key = fingerprint::bytes(&(Written(tree), &files, new.is_some()));
        let own_model = table.file.as_ref().map(|_| OwnModel::new(&name, files));
        let scale = table.scale.as_ref().map(|it| Spanned::new(it.span(), it.get_ref().0.clone()));
        let (scale, depth) = (ordered("scale", &scale)?, ordered("depth", &table.depth)?);
        Ok(LayerChange { key, rules, name, table, new, own_model, scale, depth })
    }

    pub(super) fn apply(&self, kit: &str, layers: &mut Vec<Layer>) {
        if !self.rules.is_for(kit) {
            return;
        }
        match layers.iter_mut().find(|layer| layer.name == self.name) {
            Some(layer) => *layer = self.changed(layer.clone()),
            None => layers.extend(self.new.clone().map(|layer| self.changed(layer))),
        }
    }

    fn changed(&self, mut it: Layer) -> Layer {
        let (table, mut mask) = (&self.table, self.rules.mask.clone());
        if let Some(model) = table.model.filter(|&model| model != it.model) {
            let Layer { tint, lean, draw_distance, shadow, collider, .. } = Layer::new("", model, 0.0, 1.0);
            (it.model, it.tint, it.lean) = (model, tint, lean);
            (it.draw_distance, it.shadow, it.collider) = (draw_distance, shadow, collider);
        }
        it.own_model = self.own_model.clone().or(it.own_model.take().filter(|_| table.model.is_none()));
        let given = |value: &Option<Spanned<f32>>, old: f32| value.as_ref().map_or(old, |it| *it.get_ref());
        (it.density, it.spacing) = (given(&table.density, it.density), given(&table.spacing, it.spacing));
        (it.yaw, it.lean) = (table.yaw.unwrap_or(it.yaw), table.lean.unwrap_or(it.lean));
        (it.tint, it.shadow) = (table.tint.unwrap_or(it.tint), table.shadow.unwrap_or(it.shadow));
        it.draw_distance = table.draw_distance.unwrap_or(it.draw_distance);
        it.collider = table.collider.map_or(it.collider, |collider| collider.0);
        it.surfaces = table.on.clone().unwrap_or(it.surfaces);
        (it.scale, it.depth) = (self.scale.clone().unwrap_or(it.scale), self.depth.clone().or(it.depth));
        // A layer tests these two at each instance's own foot.
        it.slope = mask.take(Quantity::Slope).unwrap_or(it.slope);
        if let Some(altitude) = mask.take(Quantity::Altitude) {
            (it.altitude, it.ceiling) = (altitude, f32::INFINITY);
        }
        if mask.is_empty() { it } else { thinned(it, move |ground| in_the_decoders(|| mask.on(ground))) }
    }

    /// Refuses what cannot be placed. The `kits` have this change, and the `earlier` ones.
    pub(super) fn check(&self, kits: &[KitLooks], earlier: &[LayerChange]) -> Result<(), Problem> {
        let of_kit = |kit: &KitLooks| kit.layers.iter().find(|layer| layer.name == self.name).map(|it| it.spacing);
        let widest = kits.iter().filter(|kit| self.rules.is_for(&kit.name)).filter_map(of_kit).fold(0.0, f32::max);
        let most = MOST_PACKED / (widest * widest);
        if let Some(density) = self.table.density.as_ref().filter(|density| *density.get_ref() > most) {
            let (asked, fitting) =
                (density.get_ref(), (100.0 * (MOST_PACKED / density.get_ref()).sqrt()).floor() / 100.0);
            let message =
                format!("`density` is {asked}, and at a spacing of {widest} m a hectare holds at most {most:.1}");
            return Err(
                Problem::at(density.span(), message).help(format!("lower it, or write `spacing = {fitting}` or less"))
            );
        }
        // Kits share the candidates of a layer that the world has added, and so the ids of its instances.
        let added = || earlier.iter().chain([self]).filter(|it| it.name == self.name && it.new.is_some());
        let sharing = kits.iter().filter(|kit| added().any(|it| it.rules.is_for(&kit.name)));
        let spacings = Vec::from_iter(sharing.filter_map(of_kit));
        match spacings.windows(2).find(|pair| pair[0] != pair[1]) {
            Some(pair) => {
                let message = format!(
                    "layer `{}` has a spacing of {} m in one kit, and of {} m in another",
                    self.name, pair[0], pair[1]
                );
                Err(Problem::at(span(&self.table.spacing).unwrap_or(self.table.name.span()), message)
                    .help("give both tables the same `spacing`, or give each its own `name`"))
            }
            None => Ok(()),
        }
    }
}

impl LayerTable {
    /// The layer that it adds, if it says enough. Its kits have the `known` ones.
    fn fresh(&self, name: &str, known: BTreeSet<&str>, rules: &Rules) -> Result<Layer, Problem> {
        let Some(density) = self.density.as_ref().filter(|_| self.model.is_some() || self.file.is_some()) else {
            let owner =
                if rules.kits.is_empty() { "this world".into() } else { format!("`{}`", rules.kits.join("` or `")) };
            let nearest = suggest(name, "layers", known.into_iter());
            return Err(Problem::at(self.name.span(), format!("{owner} has no scatter layer `{name}`"))
                .help(format!("a new one needs a `density`, and a `model` or a `file`; or else, {nearest}")));
        };
        // At a little over a third of what fits, instances look neither ranked nor heaped.
        let spacing = (0.6 * (MOST_PACKED / density.get_ref()).sqrt()).clamp(*SPACINGS.start(), *SPACINGS.end());
        let layer = seeded_by_world(Layer::new(name, self.model.unwrap_or(Model::Bush), 0.0, spacing));
        Ok(match self.model {
            Some(_) => layer,
            None => layer.tint(rgb(0xffffff), rgb(0xffffff)).lean(0.0).draw_distance(800.0),
        })
    }
}
