//! The top level of a world file.

use std::ops::RangeInclusive;

use seamkit_contract::deferred::in_the_decoders;
use seamkit_contract::{Base, BaseSettings, Blend, Contract, Elevation, HEIGHT_LIMIT, Pitch, Registry, limits};
use toml::Spanned;

use super::auto::AutoTable;
use super::block::{self, BlockTable};
use super::density::DensityTable;
use super::edit::{self, EditTable};
use super::elevation::{self, ElevationValue};
use super::grammar::read::{Deferred, Keys, ReadElsewhere, ShortOrTable, table};
use super::grammar::{Form, Rule};
use super::images::Images;
use super::looks::{self, LayerTable, MaterialTable};
use super::map::MapTable;
use super::problem::Problem;
use super::syntax::Tree;
use super::values::{BLEND, HEIGHT, NONE, OrWord, RiverAmount, SeedValue};
use super::zone::{self, ZoneTable};
use super::{DEFAULT_SEED, Provenance, drawing, kits};
use crate::world::World;

const SEA_LEVEL: Form =
    Form::Worded(&Form::Either(&[HEIGHT, NONE]), "a number from {least} to {most}, or \"none\" for a dry world");
const RIVERS: Form = Form::Worded(
    &Form::Either(&[RiverAmount::FORM, Form::Table(RiversTable::TABLE)]),
    "a number from {least} to {most}, \"none\", or a table with `amount` and `size`",
);
const ONE_LAYOUT: Rule = Rule::OneOf {
    keys: &["block", "map", "auto"],
    help_for_both: "a world has one of `[[block]]`, `[map]` and `[auto]`; remove one",
    help_for_none: None,
};

table! {
    /// A world file as it was written.
    pub(crate) struct Document("the world", &[ONE_LAYOUT]) {
        /// The version of the contract, which chooses the base and how kits are laid out on it
        contract: Contract = Form::Contract, default usual().contract;
        /// Decides the base and every feature. Quote one from 2^63 up
        pub(crate) seed: SeedValue = Form::Seed, default DEFAULT_SEED;
        /// Metres between vertices, for blocks that name none
        pitch: Pitch = Form::Pitch, default Pitch::default();
        /// The height of the sea in metres, or "none" for a dry world
        sea_level: OrWord<f32> = SEA_LEVEL, default usual().sea_level.unwrap_or_default();
        /// Scales the base's small bumps, from {least} to {most}
        relief: f32 = Form::Number(limits::RELIEF), default usual().relief;
        /// How the colours of blocks meet
        blend: Option<Blend> = BLEND;
        /// The metres that a heightfield's lowest and highest value stand for
        height_range: Option<Spanned<RangeInclusive<f32>>> = Form::Pair(&Form::Number(-HEIGHT_LIMIT..=HEIGHT_LIMIT));
        /// How many rivers there are, from {least} to {most}; or a table with their size too
        rivers: ShortOrTable<RiverAmount, RiversTable> = RIVERS, default usual().rivers.amount;
        /// The geography and the climate, from contract 2 on
        land: Option<LandTable> = Form::Table(LandTable::TABLE);
        /// Where land and sea lie: endless noise, derived from the map, or a table
        elevation: Option<Spanned<ElevationValue>> = elevation::FORM;
        /// Kit files, and the versions that kits are held to. Each key is a kit's name in this world
        kits: ReadElsewhere = kits::FORM;
        /// A rectangle of chunks with one kit
        block: Option<Vec<BlockTable>> = Form::List(&Form::Table(BlockTable::TABLE), 1..=usize::MAX);
        /// A layout that is drawn in letters, or painted in an image
        map: Option<MapTable> = Form::Table(MapTable::TABLE);
        /// A layout in which each chunk picks its kit by elevation and climate
        auto: Option<AutoTable> = Form::Table(AutoTable::TABLE);
        /// From contract 2 on: a kit inside a circle, an outline or a stroke, over the layout. The later of two wins
        zone: Option<Deferred<Vec<Spanned<ZoneTable>>>> = zone::ZONES;
        /// From contract 2 on: a mountain range along a line of peaks and passes
        range: ReadElsewhere = drawing::RANGES;
        /// From contract 2 on: a river through some points, from its source down
        river: ReadElsewhere = drawing::RIVERS;
        /// From contract 2 on: a level lake with an outlet
        lake: ReadElsewhere = drawing::LAKES;
        /// From contract 2 on: an area that natural rivers and lakes keep out of
        dry: ReadElsewhere = drawing::DRY;
        /// From contract 2 on: a named place that is level, dry and clear of scatter
        site: ReadElsewhere = edit::SITES;
        /// From contract 2 on: a road that finds its own way between sites or points
        route: ReadElsewhere = edit::ROUTES;
        /// A kind of ground: its textures, what grows on it, and where it is painted
        material: Option<Deferred<Vec<Spanned<MaterialTable>>>> = looks::MATERIALS;
        /// A scatter layer of the world's own, or a change to one that its kits have
        layer: Option<Deferred<Vec<Spanned<LayerTable>>>> = looks::LAYERS;
        /// A grey image that scales the density of scatter
        density_map: Option<Vec<DensityTable>> = Form::List(&Form::Table(DensityTable::TABLE), 0..=usize::MAX);
        /// A change to the ground, made after the kits and in the file's order
        edit: ReadElsewhere = Form::List(&Form::Table(EditTable::TABLE), 0..=usize::MAX);
    }
}

table! {
    struct RiversTable("`[rivers]`") {
        /// How many rivers there are, from {least} to {most}
        amount: RiverAmount = RiverAmount::FORM, default usual().rivers.amount;
        /// Scales their width, from {least} to {most}
        size: f32 = Form::Number(limits::RIVER_SIZE), default usual().rivers.size;
    }
}

table! {
    struct LandTable("`[land]`") {
        /// The size of the geography, from {least} to {most}. At 0.1, a range, a river and a coast fit in 4 km
        scale: f32 = Form::Number(limits::LAND_SCALE), default usual().land.scale;
        /// How mountainous the land is, from {least} (plains) to {most} (ranges everywhere)
        mountains: f32 = Form::Number(limits::SHARE), default usual().land.mountains;
        /// About what share of the world is sea, from {least} to {most}
        sea: f32 = Form::Number(limits::LAND_SEA), default usual().land.sea;
        /// The usual temperature of the lowlands in °C, from {least} to {most}
        temperature: f32 = Form::Number(limits::LAND_TEMPERATURE), default usual().land.temperature;
        /// The usual moisture, from {least} (desert) to {most} (rain forest)
        moisture: f32 = Form::Number(limits::SHARE), default usual().land.moisture;
    }
}

fn usual() -> BaseSettings {
    BaseSettings::new(DEFAULT_SEED)
}

/// These keys shape only the land that noise makes.
fn refuse_idle_land(world: &World, tree: &Tree<'_>) -> Result<(), Problem> {
    let written = |key: &'static str| Some((key, tree.get_ref().get("land")?.get_ref().get(key)?.span()));
    match ["mountains", "sea"].into_iter().find_map(written) {
        Some((key, span)) if matches!(world.base().settings().elevation, Elevation::Grid(_)) => {
            Err(Problem::at(span, format!("`land.{key}` does nothing where the heights are given, or come from a map"))
                .help("remove it, or write `elevation = \"noise\"` in place of those heights"))
        }
        _ => Ok(()),
    }
}

impl Document {
    /// The world that the file, whose text is `text`, describes. An `earlier` one only saves work.
    pub(crate) fn into_world(
        mut self,
        registry: &Registry,
        tree: &Tree<'_>,
        text: &str,
        mut images: Images,
        earlier: Option<&World>,
    ) -> Result<World, Problem> {
        let world = self.zoned(registry, text, Some(&mut images))?;
        let world = elevation::apply(self.elevation.as_ref(), world, &drawing::ranges(tree, text)?, &mut images)?;
        let mut world = drawing::apply(tree, text, world, earlier)?;
        refuse_idle_land(&world, tree)?;
        if self.material.is_some() || self.layer.is_some() {
            world =
                in_the_decoders(|| looks::apply(self.material.take(), self.layer.take(), world, tree, &mut images))?;
        }
        images.vet.map_or(Ok(()), |vet| vet(&world, tree))?;
        for table in self.density_map.iter().flatten() {
            let map = table.map(&world, &mut images)?;
            world = world.with_density(map);
        }
        if let Some(earlier) = earlier {
            in_the_decoders(|| world.take_edits_of(earlier));
        }
        edit::apply(tree, text, &mut world, &mut images)?;
        world.provenance = Provenance::new(images, world.edits()).into();
        let blend = self.blend.unwrap_or(world.blend());
        self.ranged(world.with_blend(blend))
    }

    fn ranged(&self, world: World) -> Result<World, Problem> {
        let Some(range) = &self.height_range else { return Ok(world) };
        world.with_height_range(range.get_ref().clone()).map_err(|error| {
            Problem::at(range.span(), error).help("write `height_range = [-100, 400]`, or leave it out")
        })
    }

    /// The settings and the layout alone. This reads no image, so a painted map has one cell of each colour.
    pub(crate) fn laid_out(&self, registry: &Registry, text: &str) -> Result<World, Problem> {
        self.zoned(registry, text, None)
    }

    fn zoned(&self, registry: &Registry, text: &str, images: Option<&mut Images>) -> Result<World, Problem> {
        let world = self.unzoned(registry, text, images)?;
        let Some(Deferred(tables)) = &self.zone else { return Ok(world) };
        in_the_decoders(|| zone::apply(tables, world, registry))
    }

    fn unzoned(&self, registry: &Registry, text: &str, images: Option<&mut Images>) -> Result<World, Problem> {
        let (base, pitch) = (self.base()?, self.pitch);
        if let Some(map) = &self.map {
            return map.world(base, pitch, registry, text, images);
        }
        if let Some(auto) = &self.auto {
            return auto.world(base, pitch, registry);
        }
        let blocks = self.block.as_deref().unwrap_or_default();
        let placements = blocks.iter().map(|block| block.placement(pitch, registry)).collect::<Result<_, _>>()?;
        World::from_blocks(base, placements).map_err(|error| block::explain(&error, blocks))
    }

    fn base(&self) -> Result<Base, Problem> {
        let mut settings = BaseSettings::new(self.seed.0);
        (settings.contract, settings.sea_level, settings.relief) = (self.contract, self.sea_level.0, self.relief);
        if let Some(LandTable { scale, mountains, sea, temperature, moisture }) = self.land {
            let land = &mut settings.land;
            (land.scale, land.mountains, land.sea) = (scale, mountains, sea);
            (land.temperature, land.moisture) = (temperature, moisture);
        }
        match self.rivers {
            ShortOrTable::Short(amount) => settings.rivers.amount = amount.0,
            ShortOrTable::Table(RiversTable { amount, size }) => {
                (settings.rivers.amount, settings.rivers.size) = (amount.0, size);
            }
        }
        Base::new(settings).map_err(Problem::of_file)
    }
}
