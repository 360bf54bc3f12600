//! What a feature is given to fill.

use std::cell::OnceCell;
use std::ops::Deref;

use super::{Area, Feature};
use crate::field::Field;
use crate::outline::{FAR, Outline};
use crate::toolbox::{Noise, Site, Sites, Spot, math};
use crate::window::Window;

/// The samples that a feature or a shape computes at one time: an [`Area`] that also knows its block.
pub struct Patch<'a> {
    pub(crate) area: Area<'a>,
    pub(crate) outline: &'a Outline,
    pub(crate) inset: &'a Inset<'a>,
    pub(crate) features: &'a [Feature],
    /// The values of the features that came before.
    pub(crate) earlier: &'a dyn Earlier,
}

/// The values of the features that have been computed.
pub(crate) trait Earlier {
    fn feature(&self, index: usize) -> Option<&Field>;
}

impl Earlier for Vec<Field> {
    fn feature(&self, index: usize) -> Option<&Field> {
        self.get(index)
    }
}

impl<'a> Patch<'a> {
    /// Metres to the block's outline, up to 128. It is rounded off over a few metres at corners.
    pub fn outline_distance(&self) -> &'a Field {
        self.inset.distance()
    }

    /// The values of an earlier feature of this kit, after its fade.
    ///
    /// # Panics
    /// If no earlier feature has this name.
    pub fn feature(&self, name: &str) -> &'a Field {
        let index = self.features.iter().position(|feature| feature.name == name);
        let found = index.and_then(|index| self.earlier.feature(index));
        found.unwrap_or_else(|| panic!("no feature named `{name}` comes before this one"))
    }

    /// The share, in eighths, of the ground about 100 m from a site's centre that is in the block. It is at most a
    /// half in a block of three chunks a side, and more along the edge of a wide region.
    pub fn enclosure(&self, site: &Site) -> f32 {
        // Every chunk that the site reaches knows the outline this far out.
        let far = math::min(110.0, 164.0 - site.radius);
        let ways = [[1.0, 0.0], [0.7, 0.7], [0.0, 1.0], [-0.7, 0.7]].into_iter().flat_map(|[x, z]| [[x, z], [-x, -z]]);
        ways.filter(|[x, z]| self.outline.contains(site.centre.offset(far * x, far * z).chunk())).count() as f32 / 8.0
    }

    /// Draws a landform at each site. `landform` is called once for a site, and returns the function that gives the
    /// metres of each [`Spot`] in it, which should fall to 0 at the rim. The function may be asked about a spot
    /// more than once. If it is long, `#[inline(always)]` before it lets it vectorise.
    ///
    /// ```
    /// # use seamkit_contract::prelude::*;
    /// Feature::new("buttes", |patch| {
    ///     patch.place(Sites::new(70.0, 12.0..=30.0).ragged(0.4), |site| {
    ///         let height = 8.0 + 10.0 * site.random(0);
    ///         move |spot| height * profile::mesa(spot.r)
    ///     })
    /// });
    /// ```
    pub fn place<P: Fn(Spot) -> f32>(&self, sites: Sites, landform: impl Fn(&Site) -> P) -> Field {
        sites.draw(self.seed_for(sites.name), self, landform)
    }
}

impl<'a> Deref for Patch<'a> {
    type Target = Area<'a>;

    fn deref(&self) -> &Area<'a> {
        &self.area
    }
}

/// How far inside its block each sample of a window lies, worked out when first asked for.
pub(crate) struct Inset<'a> {
    window: &'a Window<'a>,
    outline: &'a Outline,
    distance: OnceCell<Field>,
    raggedness: OnceCell<Field>,
}

impl<'a> Inset<'a> {
    pub(crate) fn new(window: &'a Window<'a>, outline: &'a Outline) -> Inset<'a> {
        Inset { window, outline, distance: OnceCell::new(), raggedness: OnceCell::new() }
    }

    pub(crate) fn distance(&self) -> &Field {
        self.distance.get_or_init(|| self.outline.distance(self.window.grid))
    }

    /// The weight of a fade `width` metres wide that starts 0.1 to 0.8 of that inside the outline. `None` is all ones.
    pub(crate) fn fade(&self, width: f32) -> Option<Field> {
        // The apron and the spline of the distance take up to 28 m of a ring of chunks.
        let clear =
            |rings: i32| 1.8 * width < math::min(rings as f32 * 64.0 - 28.0, FAR) && self.outline.surrounds(rings);
        if width == 0.0 || self.window.is_far() || clear(1) || clear(2) {
            return None;
        }
        let raggedness = self.raggedness.get_or_init(|| {
            let seed = self.window.base.seed().named("fade");
            Noise::new(44.0).octaves(2).fill(seed, self.window.grid).ramp(-0.55, 0.55)
        });
        Some(
            self.distance()
                .zip(raggedness, |inside, ragged| math::ramp(inside - width * math::mix(0.1, 0.8, ragged), 0.0, width)),
        )
    }
}
