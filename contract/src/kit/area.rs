//! What features and paint can both read: the base, and the toolbox.

use super::Recipe;
use crate::climate::Quantity;
use crate::field::Field;
use crate::grid::Grid;
use crate::position::Point;
use crate::seed::Seed;
use crate::toolbox::gradient::{Frame, fraction};
use crate::toolbox::noise::ease_into_range;
use crate::toolbox::{CellFields, Cells, Gullies, Noise, math};
use crate::units::metres;
use crate::version::Contract;
use crate::window::{Pattern, WATER_FAR, Window};

/// A rectangle of samples, and the world's shared facts about each. A [`Patch`](super::Patch) and a
/// [`Ground`](super::Ground) are both areas.
///
/// Its extent and pitch are the framework's business: a sample's result must not depend on either.
#[derive(Clone, Copy)]
pub struct Area<'a> {
    pub(crate) window: &'a Window<'a>,
    kit_seed: Seed,
    seed: Seed,
    /// Whether every site that could be there is: see [`with_every_site`](crate::with_every_site).
    pub(crate) forces_sites: bool,
}

/// One sample of an [`Area`], for code that is simpler to write point by point.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    area: &'a Area<'a>,
    index: usize,
}

impl<'a> Area<'a> {
    /// The area as the named part of a kit sees it.
    pub(crate) fn new(window: &'a Window<'a>, kit: &Recipe, part: &str) -> Area<'a> {
        let kit_seed = window.base.seed().named("kit").named(&kit.description().name);
        Area { window, kit_seed, seed: kit_seed.named(part), forces_sites: kit.forces_sites }
    }

    /// The world's version of the contract. A kit that works in both can ask it before it reads the climate.
    pub fn contract(&self) -> Contract {
        self.window.base.contract()
    }

    /// The height of the base, in metres.
    pub fn base(&self) -> &'a Field {
        &self.window.metres
    }

    /// The height of the base at one point, which may lie outside the area. It is slow: ask once for a landform.
    pub fn base_at(&self, point: Point) -> f32 {
        metres(self.window.base.height_at(point))
    }

    /// The height of the base above the sea, in metres. In a dry world it is the height itself.
    pub fn base_altitude(&self) -> Field {
        self.base() - self.window.datum()
    }

    /// The steepness of the base, as rise over run: 1 is 45 degrees.
    pub fn base_slope(&self) -> &'a Field {
        self.window.slope()
    }

    /// The way that water would run on the base, as `[x, z]`, smoothed over about 16 m. The vector's length is the
    /// steepness, as rise over run. North is -z, so `z` is positive on a slope that faces south.
    pub fn downhill(&self) -> &'a [Field; 2] {
        self.window.downhill()
    }

    /// How the base bends, in 1/m, smoothed over about 16 m: positive on ridges and negative in hollows. A crest that
    /// is rounded to a radius of 50 m has 0.02.
    pub fn curvature(&self) -> &'a Field {
        self.window.curvature()
    }

    /// How much land drains through each sample: 0 on a ridge, about 0.5 in a gully, and 1 on the floor of a valley.
    ///
    /// # Panics
    /// In contract 1, which has none: see [`Description::contract`](super::Description::contract()).
    pub fn flow(&self) -> &'a Field {
        self.window.quantity(Quantity::Flow, "flow")
    }

    /// The year's mean in °C, at the height of the base. End trees at [`TREE_LINE`](crate::TREE_LINE) and start snow at
    /// [`SNOW_LINE`](crate::SNOW_LINE), and both run on into the next kit.
    ///
    /// # Panics
    /// In contract 1, as [`Area::flow`] does.
    pub fn temperature(&self) -> &'a Field {
        self.window.quantity(Quantity::Temperature, "temperature")
    }

    /// How wet the climate is, from 0 (desert) to 1 (rain forest).
    ///
    /// # Panics
    /// In contract 1, as [`Area::flow`] does.
    pub fn moisture(&self) -> &'a Field {
        self.window.quantity(Quantity::Moisture, "moisture")
    }

    /// Metres to the sea's edge: negative at sea, and within ±2,000.
    ///
    /// # Panics
    /// In contract 1, as [`Area::flow`] does.
    pub fn coast_distance(&self) -> &'a Field {
        self.window.quantity(Quantity::CoastDistance, "coast_distance")
    }

    /// The small bumps that are part of the base, in metres. Subtract them for calmer ground.
    pub fn relief(&self) -> &'a Field {
        self.window.relief()
    }

    /// Metres to the edge of the nearest river or lake: negative in the water, and within ±32. The sea does not count.
    pub fn water_distance(&self) -> Field {
        self.window.inland.as_ref().map_or_else(|| self.constant(WATER_FAR), |inland| inland.distance.clone())
    }

    /// The same number at every sample.
    pub fn constant(&self, value: f32) -> Field {
        Field::constant(self.window.grid.len(), value)
    }

    /// Fractal noise between -1 and 1.
    pub fn noise(&self, noise: Noise) -> Field {
        let seed = self.seed_for(noise.name);
        let [values] = self.once(noise.name, Pattern::Noise(seed, noise), || [self.window.noise(noise, seed)]);
        values
    }

    /// Noise that is the same in every kit of the world, for a pattern that should run on across their borders. It is
    /// seeded from its size, and from its name if it has one.
    pub fn world_noise(&self, noise: Noise) -> Field {
        let seed = self.window.base.seed().named("all kits").named(noise.name.unwrap_or_default());
        let [values] = self.window.once(Pattern::Noise(seed, noise), || [self.window.noise(noise, seed)]);
        values
    }

    /// What [`Area::noise`] has at one point, which may lie outside the area. It is slow: ask once for a landform.
    pub fn noise_at(&self, noise: Noise, point: Point) -> f32 {
        let [x, z] = point.ticks();
        noise.fill(self.seed_for(noise.name), Grid { x, z, step: 1, width: 1, depth: 1 })[0]
    }

    /// Cellular noise.
    pub fn cells(&self, cells: Cells) -> CellFields {
        let seed = self.seed_for(cells.name);
        let fill = || cells.fill(seed, self.window, &self.constant(1.0));
        let [centre, border, value] = self.once(cells.name, Pattern::Cells(seed, cells), fill);
        CellFields { centre, border, value }
    }

    /// [`Area::cells`] where `mask` is not 0, and zeros elsewhere. It costs only as much as the mask covers.
    pub fn cells_under(&self, cells: Cells, mask: &Field) -> CellFields {
        let [centre, border, value] = cells.fill(self.seed_for(cells.name), self.window, mask);
        CellFields { centre, border, value }
    }

    /// Gullies down the slopes of the base, from -1 on their floors to 1 on the ribs between them.
    pub fn gullies(&self, gullies: Gullies) -> Field {
        let seed = self.seed_for(gullies.name);
        let [values] = self.once(gullies.name, Pattern::Gullies(seed, gullies), || [gullies.fill(seed, self.window)]);
        values
    }

    /// How far each sample is through a pattern that repeats every `spacing` metres (at least 1), from 0 up to 1. It
    /// rises towards the compass `bearing` in degrees, where 0 is -z and 90 is +x.
    ///
    /// For dunes or furrows, add some noise and pass the sum to a periodic function such as [`math::wave`].
    pub fn phase(&self, spacing: f32, bearing: f32) -> Field {
        let (radians, spacing) = (bearing * (std::f32::consts::PI / 180.0), f64::from(spacing.max(1.0)));
        let [x, z] = [math::sin(radians), -math::cos(radians)].map(|part| f64::from(part) / spacing);
        Frame::along_vector(self.kit_seed, x, z)
            .locate_grid(self.window.grid, None)
            .u
            .into_map(|u| fraction(u.to_bits()))
    }

    /// A field that changes little within 8 m, such as a mask that is made from the climate. It is worked out only
    /// every 4 m and smoothed between, so however long its formula, it costs about as much as one [`Field::map`].
    ///
    /// Read everything from the area that `field` is handed. A `smooth` inside it smooths no further. Rounding can move
    /// any value but 0 a little, so [`ramp`](Field::ramp) the result if a mask must reach exactly 1.
    ///
    /// ```
    /// # use seamkit_contract::prelude::*;
    /// Feature::new("peat", |patch| {
    ///     patch.smooth(|area| area.moisture().ramp(0.5, 0.8) * area.temperature().ramp(12.0, 6.0))
    /// });
    /// ```
    pub fn smooth(&self, field: impl Fn(&Area) -> Field) -> Field {
        let Area { kit_seed, seed, forces_sites, .. } = *self;
        self.window.smooth(&|window| field(&Area { window, kit_seed, seed, forces_sites }))
    }

    /// The result of `f` at each sample. This is slower than arithmetic on whole fields.
    pub fn each(&self, f: impl Fn(Sample) -> f32) -> Field {
        Field::from_fn(self.window.grid, |index| f(Sample { area: self, index }))
    }

    /// A seed of this feature's own, made from the world's seed and the names of the kit and the feature.
    pub fn seed(&self) -> Seed {
        self.seed
    }

    /// Features, paint and scatter share a pattern that has a name, so a chunk works that out only once.
    pub(crate) fn once<const N: usize>(
        &self,
        name: Option<&str>,
        pattern: Pattern,
        fill: impl FnOnce() -> [Field; N],
    ) -> [Field; N] {
        if name.is_some() { self.window.once(pattern, fill) } else { fill() }
    }

    pub(crate) fn seed_for(&self, name: Option<&str>) -> Seed {
        name.map_or(self.seed, |name| self.kit_seed.named("shared").named(name))
    }
}

impl Sample<'_> {
    /// Where the sample is in the world.
    pub fn point(&self) -> Point {
        self.area.window.grid.point(self.index)
    }

    /// The value of a field of the same area at this sample.
    pub fn of(&self, field: &Field) -> f32 {
        field[self.index]
    }

    /// The height of the base, in metres.
    pub fn base(&self) -> f32 {
        self.of(self.area.base())
    }

    /// One octave of noise between -1 and 1, with hills about `size` metres across. Each size is a noise of its own.
    pub fn noise(&self, size: f32) -> f32 {
        ease_into_range(Frame::new(self.area.seed.nth(size.to_bits().into()), size).at(self.point()))
    }
}
