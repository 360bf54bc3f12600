//! Landforms placed on a world lattice.

mod canvas;

use std::ops::RangeInclusive;

use self::canvas::{Canvas, Footprint};
use super::gradient::Frame;
use super::{Noise, math};
use crate::field::Field;
use crate::kit::Patch;
use crate::position::Point;
use crate::seed::Seed;
use crate::units::{SKIRT_WIDTH, metres};
use crate::window::{BaseSource, Pattern, WATER_FAR};

/// The largest radius, in metres: a chunk knows its block's outline far enough out to fit such a site.
const LARGEST: f32 = 88.0;
/// Where rare sites are forced, a lattice is at most this many metres wide, so that some lie in any large block.
const FORCED_SPACING: f32 = 2.0 * LARGEST;
/// There, half of a site's random numbers lie this near to 0 or to 1.
const EXTREME: f32 = 1.0 / 1024.0;
/// The directions in which the ground round a site is probed.
const WAYS: [[f32; 2]; 6] = [[1.0, 0.0], [0.5, 0.866], [-0.5, 0.866], [-1.0, 0.0], [-0.5, -0.866], [0.5, -0.866]];

/// Where round landforms stand: at most one in each cell of a lattice fixed to the world.
///
/// A large landform looks square when a fade cuts it off. A site is instead shrunk to fit inside its skirt, or dropped
/// if less than half of it would be left, so it needs no fade. [`Patch::place`] draws the sites.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Sites {
    spacing: f32,
    radius: [f32; 2],
    chance: f32,
    ragged: f32,
    oval: f32,
    module: Option<f32>,
    apart: f32,
    heartland: f32,
    /// Their width in metres, and the share of the ground that they cover.
    clusters: Option<(f32, f32)>,
    stacked: bool,
    dry: bool,
    unevenness: Option<f32>,
    altitude: Option<RangeInclusive<f32>>,
    pub(crate) name: Option<&'static str>,
}

/// One landform.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Site<'a> {
    /// Its middle.
    pub centre: Point,
    /// Metres from the middle to the rim, after it was shrunk to fit.
    pub radius: f32,
    seed: Seed,
    base: &'a dyn BaseSource,
    /// Whether what is rare is made common.
    forced: bool,
}

/// One sample within a [`Site`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Spot {
    /// 0 at the centre and 1 at the rim, following the rim where it is oval or ragged.
    pub r: f32,
    /// Metres from the centre along the site's own length, which points a random way unless it is [snapped](Sites::snap).
    pub along: f32,
    /// Metres from the centre across that length.
    pub across: f32,
    /// The height of the base here, in metres.
    pub base: f32,
}

impl Spot {
    /// Uneven spokes round the centre, between -1 and 1: about `count` gullies or rays. Each `shift` from 0 to 1 gives
    /// another pattern, and a shift that changes with `r` bends them.
    #[inline(always)]
    pub fn spokes(&self, count: u32, shift: f32) -> f32 {
        // The way round a diamond stands in for the angle, which would be slow.
        let quarter = 0.25 * self.along / (self.along.abs() + self.across.abs() + 1e-6);
        let turn = (0.25 - quarter).copysign(self.across);
        let wave = |count: u32, pace: f32| math::wave(turn * count as f32 + pace * shift);
        0.45 * wave(count, 3.0) + 0.3 * wave(count * 5 / 8, -2.0) + 0.25 * wave(count * 13 / 8 + 1, 5.0)
    }
}

impl Site<'_> {
    /// The site's `n`th random number, from 0 up to 1.
    pub fn random(&self, n: u64) -> f32 {
        let seed = self.seed.nth(n);
        match seed.bits() % 4 {
            0 if self.forced => seed.unit() * EXTREME,
            1 if self.forced => (1.0 - f32::EPSILON) - seed.unit() * EXTREME,
            _ => seed.unit(),
        }
    }

    /// The height of the base at the centre, in metres.
    pub fn base(&self) -> f32 {
        metres(self.base.height_at(self.centre))
    }
}

impl Sites {
    /// Sites about `spacing` metres apart (at least 1), with radii in this range of metres (up to 88).
    pub fn new(spacing: f32, radius: RangeInclusive<f32>) -> Sites {
        Sites {
            spacing: spacing.max(1.0),
            radius: [*radius.start(), *radius.end()].map(|radius| radius.clamp(0.1, LARGEST)),
            chance: 1.0,
            ragged: 0.0,
            oval: 0.0,
            module: None,
            apart: 0.0,
            heartland: 1.0,
            clusters: None,
            stacked: false,
            dry: false,
            unevenness: None,
            altitude: None,
            name: None,
        }
    }

    /// The share of the cells that have a site, from 0 to 1. Raising it adds sites and moves none.
    #[inline(never)]
    pub fn chance(self, chance: f32) -> Sites {
        Sites { chance, ..self }
    }

    /// Keeps only this share (0 to 1) of the sites that lie more than 88 m inside the outline. A landmark can then be
    /// likely in a small block, and not crowd a wide region.
    #[inline(never)]
    pub fn heartland(self, share: f32) -> Sites {
        Sites { heartland: share, ..self }
    }

    /// Keeps the sites to clusters about `size` metres across, which cover about `share` (0 to 1) of the ground. They
    /// grow smaller towards a cluster's edge. A block of up to about 200 m across counts as the middle of one.
    ///
    /// All of a kit's sites with clusters of one size have them in the same places.
    pub fn clustered(self, size: f32, share: f32) -> Sites {
        Sites { clusters: Some((size.max(1.0), share.clamp(0.0, 1.0))), ..self }
    }

    /// Eats into the rims with noise, by up to this share of the radius (0 to 0.9).
    #[inline(never)]
    pub fn ragged(self, share: f32) -> Sites {
        Sites { ragged: share.clamp(0.0, 0.9), ..self }
    }

    /// Narrows each site across its length, by up to this share (0 to 0.9).
    #[inline(never)]
    pub fn oval(self, share: f32) -> Sites {
        Sites { oval: share.clamp(0.0, 0.9), ..self }
    }

    /// Puts each centre on the world's grid of `module` metres (0.5 to 64), and turns no site: [`Spot::along`] runs
    /// along x and [`Spot::across`] along z. An edge that is whole modules from the centre is then on that grid too.
    #[inline(never)]
    pub fn snap(self, module: f32) -> Sites {
        Sites { module: Some(module.clamp(0.5, 64.0)), ..self }
    }

    /// Keeps this share (0 to 1) of each radius inside the site's own cell, as far as the spacing allows. Sites then do
    /// not overlap there, so each can have a level of its own.
    #[inline(never)]
    pub fn apart(self, share: f32) -> Sites {
        Sites { apart: share.clamp(0.0, 1.0), ..self }
    }

    /// Adds overlapping sites together. Otherwise the highest rise and the deepest drop win, and landforms merge.
    #[inline(never)]
    pub fn stacked(self) -> Sites {
        Sites { stacked: true, ..self }
    }

    /// Shrinks or drops the sites that a river or a lake would cut, as those at the outline are.
    #[inline(never)]
    pub fn dry(self) -> Sites {
        Sites { dry: true, ..self }
    }

    /// Keeps only the sites round which the base stays within about this many metres of their centre's height.
    #[inline(never)]
    pub fn even(self, metres: f32) -> Sites {
        Sites { unevenness: Some(metres), ..self }
    }

    /// Keeps only the sites whose centre is this many metres above the sea.
    #[inline(never)]
    pub fn altitude(self, metres: RangeInclusive<f32>) -> Sites {
        Sites { altitude: Some(metres), ..self }
    }

    /// Seeds the sites from this name, so that several features can draw the same ones.
    #[inline(never)]
    pub fn named(self, name: &'static str) -> Sites {
        Sites { name: Some(name), ..self }
    }

    pub(crate) fn draw<P: Fn(Spot) -> f32>(&self, seed: Seed, patch: &Patch, landform: impl Fn(&Site) -> P) -> Field {
        // From afar, sites that are smaller than a sample would only be speckle.
        if patch.window.is_far() && math::max(self.radius[0], self.radius[1]) < patch.window.grid.pitch() {
            return patch.constant(0.0);
        }
        let seed = seed.named("sites").nth(self.spacing.to_bits().into());
        let sites = if patch.forces_sites {
            Sites { spacing: math::min(self.spacing, FORCED_SPACING), ..self.clone() }.near(seed, patch)
        } else {
            self.near(seed, patch)
        };
        if sites.is_empty() {
            return patch.constant(0.0);
        }
        let mut canvas = Canvas::new(patch.window.grid, patch.base(), self.bite(seed, patch), self.stacked);
        for site in &sites {
            let profile = landform(site);
            canvas.draw(&self.footprint(site), &|spots| spots.shape(&profile));
        }
        canvas.finish()
    }

    fn footprint(&self, site: &Site) -> Footprint {
        let [turn, narrow, ..] = site.seed.named("shape").units();
        let t = if self.module.is_some() { 0.0 } else { 2.0 * turn - 1.0 };
        let heading = [(1.0 - t * t) / (1.0 + t * t), 2.0 * t / (1.0 + t * t)];
        Footprint { centre: site.centre, radius: site.radius, heading, squeeze: 1.0 / (1.0 - self.oval * narrow) }
    }

    /// The factor, 1 or more, that the ragged rim puts on each sample's distance from a centre.
    fn bite(&self, seed: Seed, patch: &Patch) -> Field {
        if self.ragged == 0.0 {
            return patch.constant(1.0);
        }
        let noise = Noise::new(0.4 * (self.radius[0] + self.radius[1])).octaves(3).gain(0.45);
        let [noise] = patch.once(self.name, Pattern::Noise(seed, noise), || [patch.window.noise(noise, seed)]);
        noise.into_map(|value| 1.0 / (1.0 - self.ragged * 0.5 * (1.0 + value)))
    }

    /// The sites that reach the patch, in an order that is the same for every patch.
    fn near<'a>(&self, seed: Seed, patch: &Patch<'a>) -> Vec<Site<'a>> {
        let grid = patch.window.grid;
        let reach = f64::from(math::max(self.radius[0], self.radius[1]) + self.module.unwrap_or(0.0));
        let [low, high] = [grid.point(0).metres(), grid.point(grid.len() - 1).metres()];
        let cell = move |metres: f64| (metres / f64::from(self.spacing)).floor() as i32;
        let (columns, rows) =
            (cell(low[0] - reach) - 1..=cell(high[0] + reach), cell(low[1] - reach)..=cell(high[1] + reach));
        let mut sites = Vec::new();
        for j in rows {
            sites.extend(columns.clone().filter_map(|i| self.site(seed.at(i, j), [i, j], patch)));
        }
        sites
    }

    /// From 0 outside the clusters to 1 in their middles, for a site of this radius.
    fn density(&self, centre: Point, radius: f32, patch: &Patch) -> f32 {
        let Some((size, share)) = self.clusters.filter(|_| !patch.forces_sites) else { return 1.0 };
        // Every chunk that the site reaches knows the outline this far out.
        let far = math::min(110.0, 164.0 - radius);
        let is_out = |x: f32, z: f32| !patch.outline.contains(centre.offset(x, z).chunk());
        if (is_out(far, 0.0) && is_out(-far, 0.0)) || (is_out(0.0, far) && is_out(0.0, -far)) {
            return 1.0;
        }
        let seed = patch.seed_for(Some("clusters")).nth(size.to_bits().into());
        let noise = Frame::new(seed, size).at(centre) + 0.4 * Frame::new(seed.nth(1), 0.4 * size).at(centre);
        let x = 1.0 - 2.0 * share;
        let edge = 0.62 * x + 0.6 * x * x * x * x * x;
        math::ramp(noise, edge - 0.1, edge + 0.35)
    }

    fn site<'a>(&self, seed: Seed, [i, j]: [i32; 2], patch: &Patch<'a>) -> Option<Site<'a>> {
        let [roll, x, z, size] = seed.units();
        // Sites that add up are forced far apart, or they would pile up as they never do.
        let forced = patch.forces_sites;
        let roll = if forced && !(self.stacked && (i | j) & 3 != 0) { 0.0 } else { roll };
        if roll >= self.chance {
            return None;
        }
        let wanted = math::mix(self.radius[0], self.radius[1], size * size);
        let margin = math::clamp((self.apart * wanted / self.spacing - 0.05) / 0.9, 0.0, 0.5);
        let (x, z) = (margin + x * (1.0 - 2.0 * margin), margin + z * (1.0 - 2.0 * margin));
        // Every other row is set off by half a cell, so that sites do not line up in columns.
        let place = |cell: i32, offset: f32| {
            let metres = (f64::from(cell) + f64::from(offset)) * f64::from(self.spacing);
            self.module.map(f64::from).map_or(metres, |module| (metres / module + 0.5).floor() * module)
        };
        let centre = Point::new(place(i, 0.05 + 0.9 * x + 0.5 * (j & 1) as f32), place(j, 0.05 + 0.9 * z));
        let (columns, rows) = patch.window.grid.near(centre, wanted);
        if columns.is_empty() || rows.is_empty() {
            return None;
        }
        if roll >= self.chance * self.heartland && patch.outline.distance_at(centre) > LARGEST {
            return None;
        }
        let density = self.density(centre, wanted, patch);
        if roll >= self.chance * math::min(3.0 * density, 1.0) {
            return None;
        }
        let wanted = wanted * math::mix(0.55, 1.0, density);
        // The skirt is enough for a site no wider than it, and dropping those would clear a lane along the outline.
        let room =
            if wanted <= SKIRT_WIDTH as f32 { wanted } else { patch.outline.distance_at(centre) - SKIRT_WIDTH as f32 };
        let room = if self.dry && room >= wanted / 2.0 {
            dry_radius(patch.window.base, centre, math::min(wanted, room))
        } else {
            room
        };
        let site = Site { centre, radius: math::min(wanted, room), seed, base: patch.window.base, forced };
        let suits = |altitude: &RangeInclusive<f32>| altitude.contains(&(site.base() - patch.window.datum()));
        let even = |most: f32| {
            let (middle, out) = (site.base(), 0.7 * site.radius);
            WAYS.iter()
                .all(|[x, z]| (metres(site.base.height_at(centre.offset(out * x, out * z))) - middle).abs() <= most)
        };
        (room >= wanted / 2.0 && self.altitude.as_ref().is_none_or(suits) && self.unevenness.is_none_or(even))
            .then_some(site)
    }
}

/// How much of `radius` round a point is clear of rivers and lakes.
fn dry_radius(base: &dyn BaseSource, centre: Point, radius: f32) -> f32 {
    // The distance to water saturates, so a larger site is also probed on rings.
    let rings = [WATER_FAR, 2.0 * WATER_FAR].into_iter().filter(|&ring| ring < radius);
    let probes = rings.flat_map(|ring| WAYS.map(|[x, z]| (ring, centre.offset(ring * x, ring * z))));
    let limits = probes.chain([(0.0, centre)]).map(|(ring, point)| (ring, base.water_distance_at(point)));
    limits.filter(|&(_, away)| away < WATER_FAR).fold(radius, |least, (ring, away)| math::min(least, 0.8 * ring + away))
}
