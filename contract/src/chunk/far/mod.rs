//! The world from afar: the kits' own features and paint, on samples many metres apart.

mod blend;
mod layer;
mod nodes;
mod source;

use std::cell::OnceCell;
use std::sync::Arc;

use self::blend::Painter;
pub use self::layer::FarLayer;
pub use self::nodes::{FarNodes, FarOwner};
use self::source::FarSource;
use super::heights::{self, Shaped};
use super::scatter::{Candidates, SURVIVAL};
use super::{ChunkSettings, composite, pools};
use crate::base::Base;
use crate::colour::Colour;
use crate::fault::Fault;
use crate::field::Field;
use crate::grid::Grid;
use crate::kit::{Area, Ground, Layer};
use crate::material::Resolved;
use crate::outline::Outline;
use crate::position::ChunkPos;
use crate::surface::SurfaceWeights;
use crate::toolbox::math;
use crate::units::{TICKS_PER_METRE, metres};
use crate::version::Contract;
use crate::window::Window;

/// Which [`FarSamples`] to make.
#[derive(Clone, Copy, Debug)]
pub struct FarRequest {
    /// The first cell starts at this chunk's origin.
    pub corner: ChunkPos,
    /// Metres between samples: a power of two from 8 up.
    pub pitch: u32,
    /// Cells along a side.
    pub cells: usize,
    /// Only layers that are drawn at least so many metres away are wanted.
    pub draw_distance: f32,
}

/// A square of the world from afar. It is near the true ground, and joins nothing exactly.
///
/// It leaves out clearings, last passes, holes, roads and sites. Each list has a row for each row of the cells' corners
/// and one ring more, and as many samples in each.
#[derive(Debug)]
pub struct FarSamples {
    /// The ground, in metres. A river that is too narrow for a surface of its own is filled to its level.
    pub heights: Vec<f32>,
    /// The colour of the ground.
    pub colours: Vec<Colour>,
    /// What the ground is made of.
    pub surfaces: Vec<SurfaceWeights>,
    /// Metres to the edge of a lake or a wide river: negative in it, and at most 32 or two samples.
    pub water_distance: Vec<f32>,
    /// The level of that water.
    pub water_level: Vec<f32>,
    /// About what share of the ground is a pool, or a river that is narrower.
    pub water_cover: Vec<f32>,
    /// Each layer that casts shadows on dry land.
    pub layers: Vec<FarLayer>,
}

impl FarSamples {
    /// Runs the kits. `owners` gives the block at each of some nodes, row by row.
    ///
    /// # Errors
    /// If a kit panics, or gives a value that is not finite or is out of range.
    pub fn build<'a>(
        base: &Base,
        settings: &ChunkSettings,
        request: FarRequest,
        owners: &dyn Fn(FarNodes) -> Vec<FarOwner<'a>>,
    ) -> Result<FarSamples, Fault> {
        let ([x, z], side) = (request.corner.origin().ticks(), request.cells + 1);
        let kept = Grid { x, z, step: request.pitch as i32 * TICKS_PER_METRE, width: side, depth: side }.grown(1);
        let (grid, source) = (kept.grown(1), FarSource::new(base, kept.grown(2)));
        let (window, nodes) = (Window::new(&source, grid), blend::nodes(grid));
        let kit = |painter| FarKit::new(painter, &window);
        let kits: Vec<FarKit> =
            blend::painters(&window, nodes, &owners(nodes)).into_iter().map(kit).collect::<Result<_, _>>()?;

        let (mut height, mut pooled) = (window.metres.clone(), Field::constant(grid.len(), 0.0));
        for (shaped, presence) in kits.iter().filter_map(|kit| Some((kit.shaped.as_ref()?, &kit.painter.presence))) {
            height = height + (Field::of(&shaped.heights, metres) - &window.metres) * presence;
            if let Some(levels) = &shaped.pools {
                pooled = pooled + pools::depth(levels, &shaped.heights).ramp(0.0, 0.3) * presence;
            }
        }
        settings.edits.shape_afar(grid, &mut height);
        let land = Land { window: &window, slope: source::slope(&height, grid), height };
        let paints = kits.iter().map(|kit| kit.paint(&land)).collect::<Result<Vec<_>, _>>()?;
        let (colours, surfaces) = composite::mix(&paints, grid.len());

        let (afar, wide, mut layers) = (&source.afar, source.grid, Vec::new());
        let [away, level] = afar.water.each_ref().map(|field| field.pick(wide, grid));
        let total = kits.iter().fold(Field::constant(grid.len(), 0.0), |sum, kit| sum + &kit.painter.weights);
        let (mut before, dry) = (Field::constant(grid.len(), 0.0), away.ramp(-2.0, 4.0) * (1.0 - &pooled));
        let dominant = OnceCell::new();
        for kit in &kits {
            let (recipe, share) = (kit.painter.block.recipe(), &kit.painter.weights);
            let after = &before + share.zip(&total, |weight, total| weight / math::max(total, 1.0));
            let draws = Arc::new([&before, &after].map(|field| grid.pick(field, kept)));
            let shows = |it: &&Arc<Layer>| {
                it.density > 0.0 && it.shadow && it.depth.is_none() && it.draw_distance >= request.draw_distance
            };
            for layer in kit.painter.block.layers().iter().filter(shows) {
                let mut chances = kit.chances(&land, layer, settings)?.times(|| dry.clone());
                if !layer.surfaces.is_empty() {
                    let dominant = || dominant.get_or_init(|| Vec::from_iter(surfaces.iter().map(|it| it.dominant())));
                    chances = chances.times(|| Field::of(dominant(), |it| f32::from(layer.surfaces.contains(&it))));
                }
                if !(&chances * share).is_zero() {
                    layers.push(FarLayer {
                        layer: layer.clone(),
                        chances: grid.pick(&chances, kept),
                        kit: recipe.name().into(),
                        draws: draws.clone(),
                        candidates: Candidates::of(window.base.seed(), recipe, layer, settings),
                        grid: kept,
                    });
                }
            }
            before = after;
        }
        let brooks = away.zip(&afar.open_water[0].pick(wide, grid), |away, open| f32::from(away < 0.0 && open >= 0.0));
        Ok(FarSamples {
            heights: grid.pick(&land.height.mix(&land.height.max(&level), &brooks), kept),
            colours: grid.pick(&colours, kept),
            surfaces: surfaces
                .chunks(grid.width)
                .skip(1)
                .take(kept.depth)
                .flat_map(|row| &row[1..=kept.width])
                .copied()
                .collect(),
            water_distance: wide.pick(&afar.open_water[0], kept),
            water_level: wide.pick(&afar.open_water[1], kept),
            water_cover: grid.pick(&afar.brooks.pick(wide, grid).max(&pooled), kept),
            layers,
        })
    }
}

/// The finished ground of a window, which every kit paints.
struct Land<'a> {
    window: &'a Window<'a>,
    height: Field,
    slope: Field,
}

/// One kit in a window.
struct FarKit<'a> {
    painter: Painter<'a>,
    /// The ground that it would make of the whole window, unless only its paint reaches that.
    shaped: Option<Shaped>,
    /// Each feature and then the pools' depth, once the kit has read it.
    values: Vec<OnceCell<Field>>,
}

impl<'a> FarKit<'a> {
    fn new(painter: Painter<'a>, window: &Window) -> Result<FarKit<'a>, Fault> {
        let shaped =
            (!painter.presence.is_zero()).then(|| heights::shape(painter.block, &[], &Outline::ENDLESS, window));
        let values = vec![OnceCell::new(); painter.block.parts().features.len() + 1];
        Ok(FarKit { painter, shaped: shaped.transpose()?, values })
    }

    /// Shows the ground to the named part of the kit.
    fn show<T>(&self, Land { window, height, slope }: &Land, part: &str, to: impl FnOnce(&Ground) -> T) -> T {
        let Painter { block, presence, .. } = &self.painter;
        let values = |index: usize| match &self.shaped {
            Some(shaped) => self.values[index].get_or_init(|| shaped.features.on(index, window.grid) * presence),
            None => presence,
        };
        let (area, features) = (Area::new(window, block.recipe(), part), &block.parts().features);
        to(&Ground { area, height, slope, features, values: &values })
    }

    fn paint(&self, land: &Land) -> Result<(Resolved<'a>, &Field), Fault> {
        let (block, grid) = (self.painter.block, land.window.grid);
        let paint = Fault::guard(block.recipe().name(), "paint", land.window, || {
            let paint = self.show(land, "paint", &block.parts().paint);
            paint.assert_of(grid);
            paint
        })?;
        let paint = block.palette().resolve(paint);
        Ok((paint.map_err(|it| Fault::new(block.recipe().name(), "paint", grid.point(0), it))?, &self.painter.weights))
    }

    /// The share of a layer's candidates that it keeps, whatever the surface and the water.
    fn chances(&self, land: &Land, layer: &Layer, settings: &ChunkSettings) -> Result<Field, Fault> {
        let (window, kit, stage) = (land.window, self.painter.block.recipe().name(), format!("layer `{}`", layer.name));
        let ceiling = if window.base.contract() == Contract::One { layer.ceiling } else { f32::INFINITY };
        let floor = if window.base.sea_level().is_some() { 0.0 } else { f32::NEG_INFINITY };
        let suits = (&land.height - window.datum()).zip(&land.slope, |up, slope| {
            f32::from(layer.altitude.contains(&up) && up > floor && up <= ceiling && layer.slope.contains(&slope))
        });
        if suits.is_zero() {
            return Ok(suits);
        }
        let mut painted = settings.edits.density_afar(window.grid, &layer.name);
        for map in settings.densities.iter().filter(|map| map.applies_to(kit, &layer.name)) {
            painted = painted * Field::from_fn(window.grid, |index| map.factor_at(window.grid.point(index)));
        }
        let share = math::min(layer.density * layer.spacing * layer.spacing / (10_000.0 * SURVIVAL), 1.0);
        let chances = suits * (painted * share).clamp(0.0, 1.0);
        let Some(mask) = &layer.mask else { return Ok(chances) };
        let mask = Fault::guard_field(kit, &stage, window, f32::MAX, || self.show(land, &stage, &*mask.0))?;
        Ok(chances * mask.clamp(0.0, 1.0))
    }
}
