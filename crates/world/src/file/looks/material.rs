//! One `[[material]]` table.

use std::collections::BTreeSet;

use seamkit_contract::{
    Asset, Colour, Cover, CoverKind, Ground, Material, Noise, Paint, Surface, Texture, fingerprint, limits, rgb,
};
use toml::Spanned;

use super::rules::{DEPTHS, Range, Rules, RulesTable, TINTS, ordered};
use super::{KitLooks, Written, name_of};
use crate::file::grammar::Form;
use crate::file::grammar::read::{Keys, Read, named, table};
use crate::file::images::Images;
use crate::file::names::suggest;
use crate::file::problem::Problem;
use crate::file::syntax::Tree;
use crate::file::values::{SURFACE, names};

/// The value of `material`.
pub(crate) const MATERIALS: Form = Form::List(&Form::Table(MaterialTable::TABLE), 0..=64);
const GRAIN: Noise = Noise::new(28.0).octaves(4).gain(0.8).named("grain");

table! {
    /// A `[[material]]` as it was written.
    pub(crate) struct MaterialTable("this material") {
        /// A new name, or that of a surface or of a kit's own material, which is then restyled
        name: Spanned<String> = Form::Text;
        /// The surface that it counts as, which a new material needs
        surface: Option<Spanned<Surface>> = SURFACE;
        /// Built-in textures
        texture: Option<Texture> = Form::Choice(&names!(Texture));
        /// An image of its colour that tiles, by its path from the world file's folder
        colour_image: Option<Spanned<String>> = Form::Text;
        /// A normal map that tiles, with green pointing up the image
        normal_image: Option<Spanned<String>> = Form::Text;
        /// A grey image that tiles, white where it is rough
        roughness_image: Option<Spanned<String>> = Form::Text;
        /// A grey image that tiles, white where it stands high
        height_image: Option<Spanned<String>> = Form::Text;
        /// The metres after which its textures repeat
        scale: Option<f32> = Form::Number(Material::SCALES);
        /// From {least} (the texture's own colours) to {most} (the paint's colour, varied by the texture)
        tint: Option<f32> = Form::Number(limits::SHARE);
        /// What grows or lies on it. An empty list makes it bare
        cover: Option<Vec<CoverTable>> = Form::List(&Form::Table(CoverTable::TABLE), 0..=8);
        /// Its paint, as "#rrggbb". Without it, the material only takes the place of others of its surface
        colour: Option<Spanned<Colour>> = Form::Colour;
        ..rules: RulesTable
    }
}

table! {
    struct CoverTable("this cover") {
        /// What it is
        kind: CoverKind = Form::Choice(&names!(CoverKind));
        /// Clumps to a square metre, from {least} to {most}. About 10 hide the ground
        density: f32 = Form::Number(Cover::DENSITIES);
        /// The range of a clump's height, in metres
        height: Range = Form::Pair(&Form::Number(Cover::HEIGHTS));
        /// Each clump gets a colour between these two, and not that of the paint under it
        tint: Option<[Colour; 2]> = TINTS;
        /// Keeps it to drifts
        drifts: Option<DriftsTable> = Form::Table(DriftsTable::TABLE);
        /// The metres of water that it stands in. A range from 0 takes in dry ground too
        depth: Range = DEPTHS;
    }
}

table! {
    struct DriftsTable("`drifts`") {
        /// About how many metres across a drift is
        size: f32 = Form::Number(Cover::DRIFTS);
        /// The share of the ground that they take, from {least} to {most}
        share: f32 = Form::Number(limits::SHARE);
    }
}

impl Read for Texture {
    fn read(tree: &Tree<'_>) -> Option<Texture> {
        named(tree, Texture::ALL, Texture::name)
    }
}

impl Read for CoverKind {
    fn read(tree: &Tree<'_>) -> Option<CoverKind> {
        named(tree, CoverKind::ALL, CoverKind::name)
    }
}

pub(super) struct MaterialChange {
    pub key: Vec<u8>,
    table: MaterialTable,
    /// What a kit that has no material of this name starts from.
    lent: Material,
    is_new: bool,
    images: [Option<Asset>; 4],
    cover: Option<Vec<Cover>>,
    rules: Rules,
    is_painted: bool,
}

impl MaterialChange {
    pub(super) fn new(
        table: Spanned<MaterialTable>,
        tree: &Tree<'_>,
        kits: &[KitLooks],
        files: &mut Images,
    ) -> Result<MaterialChange, Problem> {
        let table = table.into_inner();
        let name = name_of(&table.name)?;
        let rules = table.rules.resolve(&name, kits)?;
        // The kits that it is for come first.
        let owners = kits.iter().filter(|kit| rules.is_for(&kit.name)).chain(kits);
        let known = owners.flat_map(|kit| &kit.materials).find(|material| material.name == name);
        let lent = table.origin(&name, known, kits)?;
        // Kits alone say where a new material lies. For any other they say only whose is restyled.
        let is_painted =
            !rules.mask.is_empty() || !rules.kits.is_empty() && (known.is_none() || table.colour.is_some());
        if let Some(colour) = table.colour.as_ref().filter(|_| !is_painted) {
            return Err(Problem::at(
                colour.span(),
                "this material has a `colour`, and no rule says where it is painted",
            )
            .help("add one such as `slope`, `patches` or `kits`, or remove `colour`; a road has its own"));
        }
        let mut images = [const { None }; 4];
        let named = [&table.colour_image, &table.normal_image, &table.roughness_image, &table.height_image];
        for (image, file) in images.iter_mut().zip(named) {
            *image = file.as_ref().map(|file| files.asset("material", file)).transpose()?;
        }
        let cover = table.cover.as_ref().map(|all| all.iter().map(CoverTable::cover).collect()).transpose()?;
        let key = fingerprint::bytes(&(Written(tree), &images, lent.id(), is_painted));
        Ok(MaterialChange { key, table, lent, is_new: known.is_none(), images, cover, rules, is_painted })
    }

    /// Changes a kit's material of this name. Every kit then has one, since a road of it may cross any.
    pub(super) fn restyle(&self, kit: &str, materials: &mut Vec<Material>) {
        let (table, name) = (&self.table, &self.lent.name);
        let own = materials.iter().position(|it| it.name == *name).map(|place| materials.remove(place));
        let own = own.or_else(|| Surface::named(name).map(Material::of));
        if !self.rules.is_for(kit) && !self.is_new {
            return materials.push(own.unwrap_or_else(|| self.lent.clone()));
        }
        let mut it = own.unwrap_or_else(|| self.lent.clone());
        if let Some(texture) = table.texture {
            it = it.texture(texture);
            (it.colour_image, it.normal_image, it.roughness_image, it.height_image) = (None, None, None, None);
        }
        let slots = [&mut it.colour_image, &mut it.normal_image, &mut it.roughness_image, &mut it.height_image];
        slots.into_iter().zip(&self.images).for_each(|(slot, image)| *slot = image.clone().or(slot.take()));
        it.surface = table.surface.as_ref().map_or(it.surface, |surface| *surface.get_ref());
        (it.scale, it.tint) = (table.scale.unwrap_or(it.scale), table.tint.unwrap_or(it.tint));
        it.cover = self.cover.clone().unwrap_or(it.cover);
        materials.push(it);
    }

    pub(super) fn paint(&self, kit: &str, paint: Paint, ground: &Ground) -> Paint {
        if !self.is_painted || !self.rules.is_for(kit) {
            return paint;
        }
        let (name, mask) = (&*self.lent.name, self.rules.mask.on(ground));
        match &self.table.colour {
            Some(colour) => {
                // One flat colour would look like a sticker on the kits' paint.
                let (colour, grain) = (*colour.get_ref(), mask.times(|| ground.world_noise(GRAIN)));
                let (dark, light) = (colour.mix(rgb(0), 0.22), colour.mix(rgb(0xffffff), 0.12));
                paint.over(name, colour, mask).tint(dark, &grain * -1.0).tint(light, grain)
            }
            None => paint.swap(name, mask),
        }
    }
}

impl MaterialTable {
    /// The material that it changes: the `known` one, or a new one.
    fn origin(&self, name: &str, known: Option<&Material>, kits: &[KitLooks]) -> Result<Material, Problem> {
        match (known, &self.surface) {
            (_, Some(surface)) if Surface::named(name).is_some_and(|own| own != *surface.get_ref()) => {
                Err(Problem::at(surface.span(), format!("`{name}` is a surface itself, and cannot count as another"))
                    .help("remove `surface`, or choose another `name`"))
            }
            (Some(known), _) => Ok(known.clone()),
            (None, Some(surface)) => Ok(Material::new(name, *surface.get_ref())),
            (None, None) => {
                let names = BTreeSet::from_iter(kits.iter().flat_map(|kit| &kit.materials).map(|it| &*it.name));
                let nearest = suggest(name, "materials", names.into_iter());
                Err(Problem::at(self.name.span(), format!("this world has no material `{name}`"))
                    .help(format!("for a new one, add a line such as `surface = \"dirt\"`; or else, {nearest}")))
            }
        }
    }
}

impl CoverTable {
    fn cover(&self) -> Result<Cover, Problem> {
        let mut cover = Cover::new(self.kind, self.density);
        cover.height = ordered("height", &self.height)?.unwrap_or(cover.height);
        (cover.tint, cover.depth) = (self.tint.or(cover.tint), ordered("depth", &self.depth)?.or(cover.depth));
        Ok(self.drifts.iter().fold(cover, |cover, drifts| cover.drifts(drifts.size, drifts.share)))
    }
}
