//! From the base to a chunk's finished heights.

use std::borrow::Cow;
use std::fmt::Display;

use super::pools;
use crate::base::Base;
use crate::block::Block;
use crate::clearing::Clearing;
use crate::fault::{Fault, FaultKind};
use crate::field::{Field, zip_into};
use crate::grid::Grid;
use crate::guard::Guard;
use crate::kit::{Area, Earlier, Heights, Inset, LastPass, Patch, Pools, Recipe, Role};
use crate::outline::Outline;
use crate::position::ChunkPos;
use crate::rule;
use crate::toolbox::math;
use crate::units::{HEIGHT_LIMIT, Height, Pitch, TICKS_PER_METRE, metres, quantise, quantise_from};
use crate::window::Window;

/// Ground that is held within its kit's reach stops this many metres short, which covers the rounding of an `f32`.
const REACH_MARGIN: f32 = 1.0 / 256.0;

/// The heights of a window, and how much of each feature is in them.
pub(super) struct Shaped {
    pub heights: Vec<Height>,
    pub features: Weighted,
    /// The level at each sample that is in one of the kit's pools, and [`pools::DRY`] elsewhere.
    pub pools: Option<Vec<Height>>,
}

impl Shaped {
    /// The heights of some of the window's samples.
    pub(super) fn heights_on(&self, part: Grid) -> Vec<Height> {
        self.features.grid.pick(&self.heights, part)
    }
}

/// How much of each of a kit's features is in the ground of a window.
pub(super) struct Weighted {
    grid: Grid,
    /// Each feature after its fade, and whether the shore leaves it alone.
    features: Vec<(Field, bool)>,
    /// What the skirt and the clearing leave of the kit.
    showing: Field,
    /// What the shore then leaves.
    guarded: Field,
    /// The depth of the kit's pools.
    pools: Field,
}

impl Weighted {
    /// How many indices [`Weighted::on`] takes.
    pub(super) fn count(&self) -> usize {
        self.features.len() + 1
    }

    /// The feature with this index, on some of the window's samples. After the last comes the pools' depth.
    pub(super) fn on(&self, index: usize, part: Grid) -> Field {
        let Some((values, unguarded)) = self.features.get(index) else { return self.pools.pick(self.grid, part) };
        let weights = if *unguarded { &self.showing } else { &self.guarded };
        // A product with 0 is never -0, so a seam hands the paint the very bits that the other side does.
        if values.even() == Some(0.0) {
            return Field::constant(part.len(), 0.0);
        }
        values.pick(self.grid, part) * weights.pick(self.grid, part)
    }
}

/// The samples that a chunk computes: its vertices, and a ring more for the normals.
pub(super) fn working_grid(block: &Block, pos: ChunkPos) -> Grid {
    match &block.parts().last_pass {
        None => Grid::of_chunk(pos, block.pitch()).grown(1),
        // The ring of the coarsest pitch, so that the pass is handed the same patch at every pitch.
        Some(pass) => {
            let ticks = pass.apron as i32 * TICKS_PER_METRE + Pitch::Four.ticks();
            Grid::of_chunk(pos, Pitch::Half).grown(ticks as usize)
        }
    }
}

/// The heights that its kit gives a grid of a chunk, with its pools filled in. It is `None` outside the world, and where
/// the kit fails, which building the chunk will tell of.
pub(crate) fn kit_heights<'a>(
    base: &Base,
    grid: Grid,
    block_at: &dyn Fn(ChunkPos) -> Option<&'a Block>,
) -> Option<Vec<Height>> {
    let pos = grid.point(0).chunk();
    let block = block_at(pos)?;
    let outline = Outline::new(pos, |other| block_at(other).is_some_and(|other| block.is_kin(other, base.contract())));
    let wide = if block.parts().last_pass.is_some() { working_grid(block, pos) } else { grid.grown(1) };
    let mut shaped = shape(block, block.clearing().as_slice(), &outline, &Window::new(base, wide)).ok()?;
    for (height, &level) in shaped.heights.iter_mut().zip(shaped.pools.iter().flatten()) {
        *height = level.max(*height);
    }
    Some(shaped.heights_on(grid))
}

/// No two of `clearings` overlap.
pub(super) fn shape(
    block: &Block,
    clearings: &[Clearing],
    outline: &Outline,
    window: &Window,
) -> Result<Shaped, Fault> {
    let runner = KitRunner { block, outline, window, inset: Inset::new(window, outline) };
    let guard = Guard::new(window, block.recipe().description().habitat);
    let (mut own, features) = runner.own_heights(&guard)?;
    let skirt = outline.skirt(window.grid);
    let mut showing = skirt.clone();
    for (clearing, weights) in clearings.iter().filter_map(|it| Some((it, it.weights(window.grid)?))) {
        own = own.mix(&guard.level_towards(clearing.level(window.base)), &weights);
        showing = showing * (1.0 - weights);
    }
    let own = guard.keep_banks(own);
    Fault::check(block.recipe().name(), "the sum of its features", window.grid, &own, HEIGHT_LIMIT)?;

    let mut heights = apply_rule(window, &own, &skirt);
    // A last pass works on the half-metre lattice, and what it does is too fine to see from afar.
    if let Some(pass) = block.parts().last_pass.as_ref().filter(|_| !window.is_far()) {
        run_last_pass(block.recipe(), pass, window, &guard, &skirt, &mut heights)?;
    }
    let guarded = guard.presence().map_or_else(|| showing.clone(), |presence| presence * &showing);
    let pools = runner.dig_pools(&features, &guarded, &mut heights)?;
    let features =
        features.into_iter().zip(block.parts().features.iter().map(|it| it.role == Role::Unguarded)).collect();
    let depth = pools.as_ref().map_or_else(|| Field::constant(heights.len(), 0.0), |it| pools::depth(it, &heights));
    Ok(Shaped { heights, features: Weighted { grid: window.grid, features, showing, guarded, pools: depth }, pools })
}

/// Runs one block's kit over one window.
struct KitRunner<'a> {
    block: &'a Block,
    outline: &'a Outline,
    window: &'a Window<'a>,
    inset: Inset<'a>,
}

impl KitRunner<'_> {
    /// `shape(base + sum of weight * feature)` in metres, held by the guard; and each weighted feature.
    fn own_heights(&self, guard: &Guard) -> Result<(Field, Vec<Field>), Fault> {
        let mut own = Cow::Borrowed(&self.window.metres);
        let mut unguarded: Option<Field> = None;
        let mut features: Vec<Field> = Vec::with_capacity(self.block.parts().features.len());
        for feature in &self.block.parts().features {
            let values = self.run(&feature.name, format_args!("feature `{}`", feature.name), &features, |patch| {
                let values = (feature.fill)(patch);
                feature.taper.apply(values, patch)
            })?;
            if feature.role != Role::Mask && values.even() != Some(0.0) {
                own = Cow::Owned(match own {
                    Cow::Borrowed(base) => base + &values,
                    Cow::Owned(own) => own + &values,
                });
            }
            if feature.role == Role::Unguarded {
                unguarded = Some(unguarded.map_or_else(|| values.clone(), |sum| sum + &values));
            }
            features.push(values);
        }
        let mut own = own.into_owned();
        if let Some(shape) = &self.block.parts().shape {
            own = self.run("shape", "shape", &features, |patch| {
                let shaped = (shape.reshape)(patch, &own);
                own.mix(&shaped, &shape.taper.apply(patch.constant(1.0), patch))
            })?;
        }
        let own = match unguarded {
            Some(free) => guard.hold(own - &free) + free,
            None => guard.hold(own),
        };
        let own = match self.held_reach() {
            Some([rise, drop]) => own.zip(&self.window.metres, |own, base| math::clamp(own, base - drop, base + rise)),
            None => own,
        };
        Ok((own, features))
    }

    /// The most metres that the kit may lift and lower the base, if its shape asks to be held to them.
    fn held_reach(&self) -> Option<[f32; 2]> {
        let (kit, held) = (self.block.recipe().description(), self.block.parts().shape.as_ref()?.within_reach);
        held.then(|| [kit.rise, kit.drop].map(|reach| math::max(reach - REACH_MARGIN, 0.0)))
    }

    fn dig_pools(
        &self,
        features: &dyn Earlier,
        showing: &Field,
        heights: &mut [Height],
    ) -> Result<Option<Vec<Height>>, Fault> {
        let Some(Pools { depth }) = &self.block.parts().pools else { return Ok(None) };
        let wanted = self.run("pools", "pools", features, |patch| depth(patch, &Field::of(heights, metres)))?;
        if wanted.is_zero() {
            return Ok(None);
        }
        let mut depth = pools::allowed(&wanted, self.window, self.inset.distance(), showing, heights);
        if let Some([_, drop]) = self.held_reach() {
            depth = depth.zip3(&Field::of(heights, metres), &self.window.metres, |depth, height, base| {
                math::min(depth, math::max(height - (base - drop), 0.0))
            });
        }
        Ok(Some(pools::dig(heights, &depth)))
    }

    /// Calls the part of the kit with this name, and checks what comes back.
    fn run(
        &self,
        part: &str,
        stage: impl Display,
        earlier: &dyn Earlier,
        fill: impl FnOnce(&Patch) -> Field,
    ) -> Result<Field, Fault> {
        let kit = self.block.recipe();
        let area = Area::new(self.window, kit, part);
        let patch =
            Patch { area, outline: self.outline, inset: &self.inset, features: &self.block.parts().features, earlier };
        Fault::guard_field(kit.name(), stage, self.window, HEIGHT_LIMIT, || fill(&patch))
    }
}

fn apply_rule(window: &Window, own: &Field, skirt: &Field) -> Vec<Height> {
    let mut heights = vec![Height::ZERO; window.heights.len()];
    if skirt.even() == Some(1.0) {
        // The rule leaves just the kit's own height.
        zip_into(&mut heights, &window.heights, own, own, |base, own, _| quantise_from(base, own));
    } else {
        zip_into(&mut heights, &window.heights, own, skirt, |base, own, skirt| {
            rule::height(base, quantise_from(base, own), quantise(skirt))
        });
    }
    heights
}

fn run_last_pass(
    recipe: &Recipe,
    pass: &LastPass,
    window: &Window,
    guard: &Guard,
    skirt: &Field,
    values: &mut [Height],
) -> Result<(), Fault> {
    let (kit, grid, skirt) = (recipe.name(), window.grid, &skirt.iter().copied().map(quantise).collect::<Vec<_>>());
    let spare_water = &|old: &Field, new: &Field| guard.spare_water(old, new);
    let mut heights =
        Heights { area: Area::new(window, recipe, "last pass"), kit, skirt, values, spare_water, fault: None };
    Fault::guard(kit, "last pass", window, || (pass.rewrite)(&mut heights))?;
    if let Some(fault) = heights.fault {
        return Err(fault);
    }
    match values.iter().position(|&height| metres(height).abs() > HEIGHT_LIMIT) {
        Some(index) => Err(Fault::new(kit, "last pass", grid.point(index), FaultKind::Overflow(metres(values[index])))),
        None => Ok(()),
    }
}
