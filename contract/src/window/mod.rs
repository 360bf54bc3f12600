//! The base over one patch of samples.

mod derivatives;
mod memo;
mod smooth;
mod source;

use std::cell::OnceCell;
use std::rc::Rc;

use self::memo::Memo;
pub(crate) use self::memo::Pattern;
pub(crate) use self::source::BaseSource;
use crate::climate::Quantity;
use crate::field::{Field, zip_into};
use crate::grid::Grid;
use crate::remote::Session;
use crate::seed::Seed;
use crate::toolbox::Noise;
use crate::units::{Height, Pitch, metres};

/// The distance to a river or a lake saturates here, in metres.
pub(crate) const WATER_FAR: f32 = 32.0;
/// No river or lake wets ground further than this many metres from its edge, and no kit moves ground nearer.
pub(crate) const WATER_MARGIN: f32 = 1.5;
/// The water's level is kept out to this many metres from its edge: past the margin and the diagonal of a 4 m cell.
pub(crate) const WATER_RIM: f32 = 9.0;

/// The base at each sample of a grid. What few kits read is worked out when first asked for.
pub(crate) struct Window<'a> {
    pub base: &'a dyn BaseSource,
    pub grid: Grid,
    pub heights: Vec<Height>,
    pub metres: Field,
    /// The rivers and lakes, unless all are far away.
    pub inland: Option<Inland>,
    derived: Rc<Derived>,
    /// The base at the nodes of [`Window::smooth`].
    nodes: OnceCell<(Vec<Height>, Option<Inland>, Rc<Derived>)>,
    /// Whether this window's samples are such nodes.
    is_nodes: bool,
    /// The kit file that is running for this window's chunk.
    pub session: Rc<Session>,
    memo: Rc<Memo>,
}

/// What few kits read of a window.
#[derive(Default)]
struct Derived {
    slope: OnceCell<Field>,
    relief: OnceCell<Field>,
    downhill: OnceCell<[Field; 2]>,
    curvature: OnceCell<Field>,
    /// By the number of the [`Quantity`].
    quantities: [OnceCell<Field>; 4],
}

/// The nearest river or lake at each sample.
#[derive(Clone)]
pub(crate) struct Inland {
    /// Metres to its edge, negative in it.
    pub distance: Field,
    pub levels: Vec<Height>,
}

impl<'a> Window<'a> {
    pub(crate) fn new(base: &'a dyn BaseSource, grid: Grid) -> Window<'a> {
        Window::from_heights(base, grid, base.heights_on(grid), base.inland_on(grid))
    }

    /// The window over some of this one's samples.
    pub(crate) fn part(&self, grid: Grid) -> Window<'a> {
        let inland = self.inland.as_ref().map(|Inland { distance, levels }| Inland {
            distance: distance.pick(self.grid, grid),
            levels: self.grid.pick(levels, grid),
        });
        let part = Window::from_heights(self.base, grid, self.grid.pick(&self.heights, grid), inland);
        Window { memo: self.memo.clone(), session: self.session.clone(), ..part }
    }

    /// The window over other samples of the same chunk.
    pub(crate) fn beside(&self, grid: Grid) -> Window<'a> {
        Window { session: self.session.clone(), ..Window::new(self.base, grid) }
    }

    /// A pattern's fields, from `fill` unless this window or the one that it is part of has them already.
    pub(crate) fn once<const N: usize>(&self, pattern: Pattern, fill: impl FnOnce() -> [Field; N]) -> [Field; N] {
        self.memo.get(pattern, self.grid, fill)
    }

    pub(crate) fn noise(&self, noise: Noise, seed: Seed) -> Field {
        if self.is_far() { noise.fill_far(seed, self.grid) } else { self.base.noise_on(noise, seed, self.grid) }
    }

    /// Whether its samples lie further apart than any chunk's, as those of a picture from afar do. What is finer than
    /// they are is then left out.
    pub(crate) fn is_far(&self) -> bool {
        self.grid.step > Pitch::Four.ticks()
    }

    /// The height that altitudes are measured from, in metres.
    pub(crate) fn datum(&self) -> f32 {
        self.base.sea_level().map_or(0.0, metres)
    }

    /// The level of the water at some of its samples, when the ground there has these heights.
    pub(crate) fn water_levels(&self, part: Grid, ground: &[Height]) -> Vec<Height> {
        if part.step != self.grid.step {
            return self.part(part).water_levels(part, ground);
        }
        let sea = self.base.sea_level().unwrap_or(Height::MIN);
        let mut water = vec![sea; ground.len()];
        let Some(Inland { distance, levels }) = &self.inland else { return water };
        let rows = water.chunks_exact_mut(part.width).zip(ground.chunks_exact(part.width));
        let inland = self.grid.rows(distance, part).zip(self.grid.rows(levels, part));
        for ((water, ground), (distance, levels)) in rows.zip(inland) {
            zip_into(water, distance, levels, ground, |distance, level, ground| {
                // The rim of the water's mesh lies past the margin. Held to the ground, it can never hang in the air.
                let [level, ground, sea] = [level.to_bits(), ground.to_bits(), sea.to_bits()];
                let level = if distance < WATER_MARGIN { level } else { level.min(ground) };
                Height::from_bits(if distance < WATER_RIM { level.max(sea) } else { sea })
            });
        }
        water
    }

    pub(crate) fn slope(&self) -> &Field {
        self.derived.slope.get_or_init(|| {
            let [slope] = self.once(Pattern::Slope, || [self.base.slope_on(self.grid)]);
            slope
        })
    }

    pub(crate) fn relief(&self) -> &Field {
        self.derived.relief.get_or_init(|| {
            let [relief] = self.once(Pattern::Relief, || [self.base.relief_on(self.grid)]);
            relief
        })
    }

    /// # Panics
    /// In contract 1, which has none. `name` is what the kit called.
    pub(crate) fn quantity(&self, quantity: Quantity, name: &str) -> &Field {
        let fill = || match self.base.quantity_on(quantity, self.grid) {
            Some(values) => [values],
            None => panic!(
                "it reads `{name}`, which contract 1 does not have; declare `.contract(Contract::Two)` in the kit's \
                 description, or read it only where `contract()` is 2 or more"
            ),
        };
        self.derived.quantities[quantity as usize].get_or_init(|| {
            let [values] = self.once(Pattern::Quantity(quantity), fill);
            values
        })
    }

    fn from_heights(base: &'a dyn BaseSource, grid: Grid, heights: Vec<Height>, inland: Option<Inland>) -> Window<'a> {
        Window {
            base,
            grid,
            metres: Field::of(&heights, metres),
            heights,
            inland,
            derived: Rc::default(),
            nodes: OnceCell::new(),
            is_nodes: false,
            session: Rc::default(),
            memo: Rc::default(),
        }
    }
}
