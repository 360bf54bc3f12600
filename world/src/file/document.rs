//! The top level of a world file.

use seamkit_contract::{Base, BaseSettings, CONTRACT_VERSION, Registry};
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::auto::AutoTable;
use super::block::{self, BlockTable};
use super::density::DensityTable;
use super::elevation::{self, ElevationValue};
use super::image::Images;
use super::map::MapTable;
use super::problem::{Problem, span};
use super::reader::ShortOrTable;
use super::syntax::Tree;
use super::values::{BlendName, Interval, PitchValue, RiverAmount, SeaLevel, SeedValue};
use super::{DEFAULT_SEED, edit, reader};
use crate::import::Files;
use crate::printable::excerpt;
use crate::world::World;

/// A world file as it was written.
#[derive(Debug, Deserialize)]
pub(super) struct Document {
    /// [`refuse_unknown_contract`] has read it.
    #[serde(rename = "contract")]
    _contract: Option<IgnoredAny>,
    pub seed: Option<SeedValue>,
    pitch: Option<PitchValue>,
    sea_level: Option<Spanned<SeaLevel>>,
    relief: Option<Spanned<f32>>,
    blend: Option<BlendName>,
    height_range: Option<Spanned<Interval>>,
    rivers: Option<ShortOrTable<Spanned<RiverAmount>, RiversTable>>,
    elevation: Option<Spanned<ElevationValue>>,
    block: Option<Spanned<Vec<BlockTable>>>,
    map: Option<Spanned<MapTable>>,
    auto: Option<Spanned<AutoTable>>,
    #[serde(default)]
    density_map: Vec<DensityTable>,
    /// [`edit`] reads these from the tree, since their keys depend on their kind.
    #[serde(rename = "edit")]
    _edit: Option<IgnoredAny>,
}

/// `[rivers]` as it was written.
#[derive(Debug, Deserialize)]
pub(super) struct RiversTable {
    amount: Option<Spanned<RiverAmount>>,
    size: Option<Spanned<f32>>,
}

impl Document {
    /// The world that the file, whose text is `text`, describes.
    pub(super) fn into_world(
        self,
        registry: &Registry,
        tree: &Tree<'_>,
        text: &str,
        files: &dyn Files,
    ) -> Result<World, Problem> {
        let mut images = Images::new(files);
        let mut world = elevation::apply(self.elevation.as_ref(), self.laid_out(registry, text)?, &mut images)?;
        for table in &self.density_map {
            let map = table.map(&world, &mut images)?;
            world = world.with_density(map);
        }
        edit::apply(tree, text, &mut world, &mut images)?;
        (world.imports, world.import_warnings) = (images.imports, images.warnings);
        let blend = self.blend.map_or(world.blend(), Into::into);
        self.ranged(world.with_blend(blend))
    }

    fn ranged(&self, world: World) -> Result<World, Problem> {
        let Some(range) = &self.height_range else { return Ok(world) };
        world.with_height_range(range.get_ref().0.clone()).map_err(|error| {
            Problem::at(range.span(), error).help("write `height_range = [-100, 400]`, or leave it out")
        })
    }

    /// The settings and the layout alone.
    pub(super) fn laid_out(&self, registry: &Registry, text: &str) -> Result<World, Problem> {
        self.refuse_second_layout()?;
        let (base, pitch) = (self.base()?, self.pitch.map(|pitch| pitch.0).unwrap_or_default());
        if let Some(map) = &self.map {
            return map.get_ref().world(base, pitch, registry, text);
        }
        if let Some(auto) = &self.auto {
            return auto.get_ref().world(base, pitch, registry);
        }
        let blocks = self.block.as_ref().map_or(&[][..], |blocks| blocks.get_ref());
        let placements = blocks.iter().map(|block| block.placement(pitch, registry)).collect::<Result<_, _>>()?;
        World::from_blocks(base, placements).map_err(|error| block::explain(&error, blocks))
    }

    fn refuse_second_layout(&self) -> Result<(), Problem> {
        let layouts = [("[[block]]", span(&self.block)), ("[map]", span(&self.map)), ("[auto]", span(&self.auto))];
        let mut given: Vec<_> = layouts.into_iter().filter_map(|(name, span)| Some((name, span?))).collect();
        given.sort_by_key(|(_, span)| span.start);
        let [(first, earlier), (second, later), ..] = given.as_slice() else { return Ok(()) };
        let problem = Problem::at(later.clone(), format!("the world has both `{first}` and `{second}`"));
        Err(problem.mark(earlier.clone(), "").help("a world has one of `[[block]]`, `[map]` and `[auto]`; remove one"))
    }

    fn base(&self) -> Result<Base, Problem> {
        let (amount, size) = match &self.rivers {
            Some(ShortOrTable::Short(amount)) => (Some(amount.clone()), None),
            Some(ShortOrTable::Table(table)) => (table.amount.clone(), table.size.clone()),
            None => (None, None),
        };
        let mut settings = BaseSettings::new(self.seed.map_or(DEFAULT_SEED, |seed| seed.0));
        settings.sea_level = self.sea_level.as_ref().map_or(settings.sea_level, |level| level.get_ref().0);
        settings.relief = self.relief.as_ref().map_or(settings.relief, |relief| *relief.get_ref());
        settings.rivers.amount = amount.as_ref().map_or(settings.rivers.amount, |amount| amount.get_ref().0);
        settings.rivers.size = size.as_ref().map_or(settings.rivers.size, |size| *size.get_ref());
        Base::new(settings).map_err(|error| {
            Problem::of_file(&error).mark_any(match error.name {
                "sea_level" => span(&self.sea_level),
                "relief" => span(&self.relief),
                "rivers.amount" => span(&amount),
                "rivers.size" => span(&size),
                _ => None,
            })
        })
    }
}

pub(super) fn refuse_unknown_contract(tree: &Tree<'_>, text: &str) -> Result<(), Problem> {
    let Some(contract) = tree.get_ref().get("contract") else { return Ok(()) };
    let version: f64 = reader::read("contract", contract, text)?;
    if version == f64::from(CONTRACT_VERSION) {
        return Ok(());
    }
    let written = excerpt(text.get(contract.span()).unwrap_or_default());
    let message = format!("unknown contract version {written}; this seamkit has version {CONTRACT_VERSION}");
    let help = format!("write `contract = {CONTRACT_VERSION}`, or use a newer seamkit if the file was made for one");
    Err(Problem::at(contract.span(), message).help(help))
}
