//! Features and shapes: how a kit moves the ground.

use super::{Patch, Sample};
use crate::field::Field;
use crate::toolbox::math::ramp;
use crate::window::{WATER_FAR, WATER_MARGIN};

/// The widest fade, in metres: with its ragged start it still ends before the distance to the outline saturates.
const WIDEST_FADE: f32 = 64.0;

/// The metres over which a feature or a shape comes in beside water, unless it says otherwise.
const CORRIDOR: f32 = 16.0;

type Fill = dyn Fn(&Patch) -> Field + Send + Sync;
type Reshape = dyn Fn(&Patch, &Field) -> Field + Send + Sync;

/// One named displacement that a kit adds to the base, in metres.
///
/// Its name seeds its noise, so adding, removing or reordering features never moves another.
#[must_use]
pub struct Feature {
    pub(crate) name: String,
    pub(crate) fill: Box<Fill>,
    pub(crate) taper: Taper,
    pub(crate) role: Role,
}

/// What a feature does to the ground.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Guarded,
    Unguarded,
    Mask,
}

/// How a feature or a shape dies out.
#[derive(Clone, Copy, Default)]
pub(crate) struct Taper {
    pub fade: f32,
    pub corridor: Option<f32>,
}

impl Feature {
    /// A feature that fills a whole patch at a time. This is the fast kind.
    pub fn new(name: &str, fill: impl Fn(&Patch) -> Field + Send + Sync + 'static) -> Feature {
        Feature { name: name.into(), fill: Box::new(fill), taper: Taper::default(), role: Role::Guarded }
    }

    /// A feature that is computed one sample at a time.
    ///
    /// ```
    /// # use seamkit_contract::prelude::*;
    /// Feature::per_point("bumps", |sample| 0.4 * sample.noise(6.0));
    /// ```
    pub fn per_point(name: &str, height: impl Fn(Sample) -> f32 + Send + Sync + 'static) -> Feature {
        Feature::new(name, move |patch| patch.each(&height))
    }

    /// A function of the `noise` crate as a feature, with one of its units `size` metres across and `height` metres
    /// high. `make` builds the function from a seed, once for each patch, so it need not be `Sync`.
    ///
    /// ```
    /// # use seamkit_contract::prelude::*;
    /// Feature::noise_fn("swell", 40.0, 2.5, noise::OpenSimplex::new);
    /// ```
    #[cfg(feature = "noise")]
    pub fn noise_fn<N: noise::NoiseFn<f64, 2>>(
        name: &str,
        size: f32,
        height: f32,
        make: impl Fn(u32) -> N + Send + Sync + 'static,
    ) -> Feature {
        Feature::new(name, move |patch| {
            // The crate's fractals add an octave's number to the seed, so leave them room.
            let function = make((patch.seed().bits() >> 33) as u32);
            patch
                .each(|sample| height * function.get(sample.point().metres().map(|axis| axis / f64::from(size))) as f32)
        })
    }

    /// Tapers the feature over this many metres (up to 64) along a ragged line inside the block's outline.
    ///
    /// On the 4 m skirt alone, anything taller than about a metre draws the outline. 18 m suits hills.
    #[inline(never)]
    pub fn fade(self, metres: f32) -> Feature {
        Feature { taper: self.taper.with_fade(metres), ..self }
    }

    /// The metres (1 to 30) over which the feature comes in beside a river or a lake. The default is 16, which suits
    /// hills. Whatever it is, no feature moves the ground in the water.
    #[inline(never)]
    pub fn corridor(self, metres: f32) -> Feature {
        Feature { taper: self.taper.with_corridor(metres), ..self }
    }

    /// Lets the feature cross the sea's surface, as a sea stack does.
    #[inline(never)]
    pub fn unguarded(self) -> Feature {
        Feature { role: Role::Unguarded, ..self }
    }

    /// Makes the feature move no ground. Its values are only for later features and for paint to read, and its
    /// corridor is 1 m unless it is given another.
    #[inline(never)]
    pub fn mask(self) -> Feature {
        let taper = Taper { corridor: self.taper.corridor.or(Some(1.0)), ..self.taper };
        Feature { role: Role::Mask, taper, ..self }
    }
}

/// A reshaping of the base and the features together: steps, paddies, level lots.
#[must_use]
pub struct Shape {
    pub(crate) reshape: Box<Reshape>,
    pub(crate) taper: Taper,
    pub(crate) within_reach: bool,
}

impl Shape {
    /// `reshape` is given the heights in metres and returns new ones, each from its own sample alone.
    ///
    /// ```
    /// # use seamkit_contract::prelude::*;
    /// Shape::new(|_, height| height.map(|metres| profile::terrace(metres, 2.0, 0.3))).fade(12.0);
    /// ```
    pub fn new(reshape: impl Fn(&Patch, &Field) -> Field + Send + Sync + 'static) -> Shape {
        Shape { reshape: Box::new(reshape), taper: Taper::default(), within_reach: false }
    }

    /// As [`Feature::fade`].
    #[inline(never)]
    pub fn fade(self, metres: f32) -> Shape {
        Shape { taper: self.taper.with_fade(metres), ..self }
    }

    /// As [`Feature::corridor`].
    #[inline(never)]
    pub fn corridor(self, metres: f32) -> Shape {
        Shape { taper: self.taper.with_corridor(metres), ..self }
    }

    /// Stops the shaped ground, and any pool in it, at the kit's [reach](super::Description::reach) from the base.
    ///
    /// A shape that levels ground needs this, since a world's elevation may put a cliff of any height under it.
    #[inline(never)]
    pub fn within_reach(self) -> Shape {
        Shape { within_reach: true, ..self }
    }
}

/// Water of a kit's own. A pool is dug into the finished ground and filled to where that ground was, so its water is
/// level wherever the kit's [`Shape`] or features made the ground level.
///
/// Pools keep 10 m inside the block's outline, out of its clearing, and away from rivers, lakes and the sea.
#[must_use]
pub struct Pools {
    pub(crate) depth: Box<Reshape>,
}

impl Pools {
    /// `depth` is given the finished heights, and returns the metres (up to 16) to dig at each sample, or 0.
    pub fn new(depth: impl Fn(&Patch, &Field) -> Field + Send + Sync + 'static) -> Pools {
        Pools { depth: Box::new(depth) }
    }
}

impl Taper {
    /// Both are held to their ranges.
    pub(crate) fn new(fade: f32, corridor: Option<f32>) -> Taper {
        let taper = Taper::default().with_fade(fade);
        corridor.map_or(taper, |metres| taper.with_corridor(metres))
    }

    fn with_fade(self, metres: f32) -> Taper {
        Taper { fade: metres.clamp(0.0, WIDEST_FADE), ..self }
    }

    fn with_corridor(self, metres: f32) -> Taper {
        Taper { corridor: Some(metres.clamp(1.0, WATER_FAR - 2.0)), ..self }
    }

    /// `values` times the weight at each sample of a patch.
    pub(crate) fn apply(self, mut values: Field, patch: &Patch) -> Field {
        if values.even() == Some(0.0) {
            return values;
        }
        if let Some(inland) = &patch.window.inland {
            let open = WATER_MARGIN + self.corridor.unwrap_or(CORRIDOR);
            values.update(&inland.distance, |value, away| value * ramp(away, WATER_MARGIN, open));
        }
        if let Some(fade) = patch.inset.fade(self.fade) {
            values.update(&fade, |value, fade| value * fade);
        }
        values
    }
}
