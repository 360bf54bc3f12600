//! The world from afar: the kits' own features and paint, on samples many metres apart.

mod blend;
mod source;

use std::cell::OnceCell;
use std::sync::Arc;

use self::source::FarSource;
use super::heights::{self, Shaped};
use super::{composite, pools};
use crate::base::Base;
use crate::block::Block;
use crate::colour::Colour;
use crate::fault::Fault;
use crate::field::Field;
use crate::grid::Grid;
use crate::kit::{Area, Ground, Layer};
use crate::outline::Outline;
use crate::position::ChunkPos;
use crate::surface::SurfaceWeights;
use crate::toolbox::math;
use crate::units::{TICKS_PER_METRE, metres};
use crate::version::Contract;
use crate::window::Window;

/// A square of the world for a picture from afar. It is near the true ground, and joins no chunk exactly.
///
/// It leaves out skirts, clearings, last passes, edits and density maps, and the rivers of contract 1. Each list has
/// [`FarTile::SIDE`] rows of as many samples: those of the tile's cells, and one ring more.
#[derive(Debug)]
pub struct FarTile {
    /// The ground, in metres. Rivers are not cut into it.
    pub heights: Vec<f32>,
    /// The colour of the ground.
    pub colours: Vec<Colour>,
    /// Metres to the edge of a river or a lake: negative in it, and at most 32 or two samples.
    pub water_distance: Vec<f32>,
    /// The level of that water.
    pub water_level: Vec<f32>,
    /// About what share of the ground is river or pool. It shows what is narrower than a cell.
    pub water_cover: Vec<f32>,
    /// Each layer that casts shadows on dry land, with about how many instances it has to a hectare.
    pub layers: Vec<(Arc<Layer>, Vec<f32>)>,
}

impl FarTile {
    /// Cells along a side. With the rings that are worked out round them, they just fit one batch of the base.
    pub const CELLS: usize = 56;
    /// Samples along a side.
    pub const SIDE: usize = FarTile::CELLS + 3;

    /// The tile whose first cell starts at the origin of `corner`. `pitch` is in metres, and a power of two from 8 up.
    ///
    /// # Errors
    /// If a kit panics, or gives a value that is not finite or is out of range.
    pub fn build<'a>(
        base: &Base,
        corner: ChunkPos,
        pitch: u32,
        block_at: &dyn Fn(ChunkPos) -> Option<&'a Block>,
    ) -> Result<FarTile, Fault> {
        let ([x, z], side) = (corner.origin().ticks(), FarTile::CELLS + 1);
        let kept = Grid { x, z, step: pitch as i32 * TICKS_PER_METRE, width: side, depth: side }.grown(1);
        let (grid, source) = (kept.grown(1), FarSource::new(base, kept.grown(2)));
        let window = Window::new(&source, grid);
        let painters = blend::painters(&window, block_at);
        let total = painters.iter().fold(Field::constant(grid.len(), 0.0), |sum, (_, weights)| sum + weights);

        let (mut heights, mut pooled) = (window.metres.clone(), Field::constant(grid.len(), 0.0));
        let (mut paints, mut layers) = (Vec::new(), Vec::new());
        for (block, weights) in &painters {
            let share = weights.zip(&total, |weight, total| weight / math::max(total, 1.0));
            let kit = FarKit::new(block, &window)?;
            heights = heights + (&kit.height - &window.metres) * &share;
            if let Some(levels) = &kit.shaped.pools {
                pooled = pooled + pools::depth(levels, &kit.shaped.heights).ramp(0.0, 0.3) * &share;
            }
            let paint = Fault::guard(block.recipe().name(), "paint", &window, || {
                let paint = kit.show("paint", &block.parts().paint);
                paint.assert_of(grid);
                paint
            })?;
            let paint = block.palette().resolve(paint);
            paints.push((paint.map_err(|it| Fault::new(block.recipe().name(), "paint", grid.point(0), it))?, weights));
            for layer in block.layers().iter().filter(|it| it.density > 0.0 && it.shadow && it.depth.is_none()) {
                layers.push((layer, kit.density(layer)? * &share));
            }
        }
        let (colours, surfaces) = composite::mix(&paints, grid.len());
        layers.retain(|(_, density)| !density.is_zero());
        let standing = |(layer, density): (&Arc<Layer>, Field)| {
            let suits = |it: &SurfaceWeights| layer.surfaces.is_empty() || layer.surfaces.contains(&it.dominant());
            (layer.clone(), grid.pick(&(density * Field::of(&surfaces, |it| f32::from(suits(&it)))), kept))
        };
        let (coarse, wide) = (&source.coarse, source.grid);
        Ok(FarTile {
            heights: grid.pick(&heights, kept),
            colours: grid.pick(&colours, kept),
            water_distance: wide.pick(&coarse.water_distance, kept),
            water_level: wide.pick(&coarse.water_level, kept),
            water_cover: grid.pick(&coarse.river_cover.pick(wide, grid).max(&pooled), kept),
            layers: layers.into_iter().map(standing).collect(),
        })
    }
}

/// The ground that one kit would make of a whole window.
struct FarKit<'a> {
    block: &'a Block,
    window: &'a Window<'a>,
    shaped: Shaped,
    height: Field,
    slope: Field,
    /// Each feature and then the pools' depth, once the kit has read it.
    values: Vec<OnceCell<Field>>,
}

impl<'a> FarKit<'a> {
    fn new(block: &'a Block, window: &'a Window<'a>) -> Result<FarKit<'a>, Fault> {
        let shaped = heights::shape(block, &[], &Outline::ENDLESS, window)?;
        let (height, values) =
            (Field::of(&shaped.heights, metres), vec![OnceCell::new(); block.parts().features.len() + 1]);
        Ok(FarKit { block, window, shaped, slope: source::slope(&height, window.grid), height, values })
    }

    /// Shows the ground to the named part of the kit.
    fn show<T>(&self, part: &str, to: impl FnOnce(&Ground) -> T) -> T {
        let FarKit { block, window, height, slope, .. } = self;
        let values = |index: usize| self.values[index].get_or_init(|| self.shaped.features.on(index, window.grid));
        let (area, features) = (Area::new(window, block.recipe(), part), &block.parts().features);
        to(&Ground { area, height, slope, features, values: &values })
    }

    /// A layer's instances to a hectare, whatever the surface.
    fn density(&self, layer: &Layer) -> Result<Field, Fault> {
        let (window, stage) = (self.window, format!("layer `{}`", layer.name));
        let ceiling = if window.base.contract() == Contract::One { layer.ceiling } else { f32::INFINITY };
        let floor = if window.base.sea_level().is_some() { 0.0 } else { f32::NEG_INFINITY };
        let suits = (&self.height - window.datum()).zip(&self.slope, |up, slope| {
            f32::from(layer.altitude.contains(&up) && up > floor && up <= ceiling && layer.slope.contains(&slope))
        });
        let Some(mask) = layer.mask.as_ref().filter(|_| !suits.is_zero()) else { return Ok(suits * layer.density) };
        let mask =
            Fault::guard_field(self.block.recipe().name(), &stage, window, f32::MAX, || self.show(&stage, &*mask.0))?;
        Ok(suits * mask.clamp(0.0, 1.0) * layer.density)
    }
}
