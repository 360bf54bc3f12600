//! Paint and scatter: what each block near a chunk puts on its finished ground.

use std::cell::OnceCell;

use super::blend::{Blend, BlendInputs};
use super::heights::Weighted;
use super::kin::Shapes;
use super::painted::Painted;
use super::scatter::{Placing, Scatter};
use super::{Chunk, ChunkSettings, Content};
use crate::block::Block;
use crate::edit::Nearby;
use crate::fault::{Fault, FaultKind};
use crate::field::Field;
use crate::grid::Grid;
use crate::kit::{Area, Ground, Layer};
use crate::units::Pitch;
use crate::version::Contract;
use crate::window::Window;

/// The masks of scatter are worked out no finer than this, and from contract 2 on so are those of paint.
const MASK_PITCH: Pitch = Pitch::One;

/// Those of a grid's vertices that kits paint. Any others lie half way between two.
pub(super) fn painted_samples(grid: Grid, contract: Contract) -> Grid {
    if contract == Contract::One { grid } else { grid.thinned(grid.step.max(MASK_PITCH.ticks())) }
}

pub(super) struct PaintAndScatter<'a> {
    inputs: BlendInputs<'a>,
    edits: &'a Nearby<'a>,
    slope: Field,
    /// The features of the chunk's own block and its kin, unless the samples all lie on a seam.
    shapes: Option<&'a Shapes<'a>>,
    /// Each block that shows in the chunk, with its weights.
    painters: Vec<(&'a Block, Field)>,
}

impl<'a> PaintAndScatter<'a> {
    pub(super) fn new(
        blend: Blend,
        inputs: BlendInputs<'a>,
        edits: &'a Nearby<'a>,
        slope: Field,
        shapes: Option<&'a Shapes<'a>>,
    ) -> PaintAndScatter<'a> {
        PaintAndScatter { painters: blend.weights(&inputs), inputs, edits, slope, shapes }
    }

    /// The paint of `vertices`, of which these are the [painted samples](painted_samples).
    pub(super) fn paint(&self, vertices: Grid) -> Result<Painted, Fault> {
        let grid = self.inputs.window.grid;
        let view = self.view(self.inputs.window, &self.inputs.height, &self.slope);
        let mut layers = Vec::new();
        for (painter, weights) in &self.painters {
            let recipe = painter.recipe();
            let paint = Fault::guard(recipe.name(), "paint", self.inputs.window, || {
                let paint = view.show(painter, "paint", &painter.parts().paint);
                paint.assert_of(grid);
                paint
            })?;
            if let Some((index, value)) = paint.coats.iter().find_map(|coat| coat.flaw) {
                return Err(Fault::new(recipe.name(), "paint", grid.point(index), FaultKind::NonFinite(value)));
            }
            let paint = painter.palette().resolve(self.edits.paved(grid, paint));
            layers.push((paint.map_err(|kind| Fault::new(recipe.name(), "paint", grid.point(0), kind))?, weights));
        }
        let painted = Painted::of(&layers, grid.len());
        Ok(if grid == vertices { painted } else { painted.doubled(grid) })
    }

    pub(super) fn scatter(&self, chunk: &Chunk, settings: &ChunkSettings) -> Result<Vec<Scatter>, Fault> {
        let BlendInputs { window, own, ref height, .. } = self.inputs;
        let grid = window.grid.thinned(chunk.pitch.max(MASK_PITCH).ticks());
        let thinned = (grid != window.grid)
            .then(|| (window.part(grid), height.pick(window.grid, grid), self.slope.pick(window.grid, grid)));
        let view = match &thinned {
            Some((window, height, slope)) => self.view(window, height, slope),
            None => self.view(window, height, &self.slope),
        };
        let weights = self.painters.iter().map(|(_, weights)| weights).collect();
        let (contract, seed, datum) = (window.base.contract(), window.base.seed(), window.datum());
        let (painted, masks, edits) = (window.grid, grid, self.edits);
        let placing = Placing { chunk, own, contract, seed, datum, weights, painted, masks, settings, edits };
        let is_wanted = |layer: &Layer| settings.content == Content::All || layer.collider.is_some();
        let mut lists = Vec::new();
        for (index, (painter, _)) in self.painters.iter().enumerate() {
            let kit = painter.recipe();
            for layer in painter.layers().iter().filter(|layer| layer.density > 0.0 && is_wanted(layer)) {
                let stage = format!("layer `{}`", layer.name);
                let mask = layer.mask.as_ref().map(|mask| {
                    Fault::guard_field(kit.name(), &stage, view.window, f32::MAX, || {
                        view.show(painter, &stage, &*mask.0)
                    })
                });
                let mask = mask.transpose()?;
                if !mask.as_ref().is_some_and(Field::is_zero) {
                    lists.push(placing.place(kit, layer, index, mask.as_deref()));
                }
            }
        }
        lists.retain(|list| !list.instances.is_empty());
        Ok(lists)
    }

    fn view<'b>(&'b self, window: &'b Window<'b>, height: &'b Field, slope: &'b Field) -> View<'b> {
        let features = self.shapes.iter().flat_map(|shapes| shapes.iter()).map(|shaped| &shaped.features);
        let values = features.map(|features| (features, vec![OnceCell::new(); features.count()])).collect();
        View { window, height, slope, shapes: self.shapes, values, nothing: Field::constant(window.grid.len(), 0.0) }
    }
}

/// The finished ground on some of a chunk's samples.
struct View<'a> {
    window: &'a Window<'a>,
    height: &'a Field,
    slope: &'a Field,
    shapes: Option<&'a Shapes<'a>>,
    /// The features of each of those, and each on these samples once a kit has read it.
    values: Vec<(&'a Weighted, Vec<OnceCell<Field>>)>,
    /// What every feature of any other block is here.
    nothing: Field,
}

impl View<'_> {
    /// Shows the ground to the named part of a block's kit.
    fn show<T>(&self, painter: &Block, part: &str, to: impl FnOnce(&Ground) -> T) -> T {
        let shape = self.shapes.and_then(|shapes| shapes.of_block(painter)).map(|place| &self.values[place]);
        let values = |index: usize| match shape {
            Some((features, values)) => values[index].get_or_init(|| features.on(index, self.window.grid)),
            None => &self.nothing,
        };
        let area = Area::new(self.window, painter.recipe(), part);
        to(&Ground {
            area,
            height: self.height,
            slope: self.slope,
            features: &painter.parts().features,
            values: &values,
        })
    }
}
