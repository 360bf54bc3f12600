//! Paint: the colour and the materials of the ground.

use std::ops::Deref;

use super::{Area, Coat, Feature};
use crate::Contract;
use crate::colour::{Colour, rgb};
use crate::field::Field;
use crate::grid::Grid;
use crate::material::MaterialName;
use crate::message::which_it_lacks;
use crate::surface::Surface;
use crate::toolbox::Noise;
use crate::toolbox::math::{self, ramp};
use crate::units::metres;
use crate::window::WATER_MARGIN;

/// A beach reaches about this many metres above the sea.
const BEACH_TOP: f32 = 1.5;
/// In contract 2, a beach ends between these many metres from the sea's edge, however low the land behind it lies.
const BEACH_WIDTH: [f32; 2] = [20.0, 80.0];

/// Coats of colour, each laid over the last through a mask. They mix as sRGB values, as in a paint program.
///
/// A mask is held between 0 (the coat does not show) and 1 (it hides what is under it). A material is a [`Surface`], or the
/// name of a [`Material`](crate::Material) that the kit declares.
#[must_use]
pub struct Paint {
    pub(crate) material: MaterialName,
    pub(crate) colour: Colour,
    pub(crate) coats: Vec<Coat>,
}

impl Paint {
    /// The first coat, which covers everything.
    pub fn new(material: impl Into<MaterialName>, colour: Colour) -> Paint {
        Paint { material: material.into(), colour, coats: Vec::new() }
    }

    /// Panics unless each mask has a value for each sample of `grid`.
    pub(crate) fn assert_of(&self, grid: Grid) {
        assert!(self.coats.iter().all(|coat| coat.len == grid.len()), "a mask is of another patch");
    }

    /// Lays another material over what is there.
    #[inline(never)]
    pub fn over(self, material: impl Into<MaterialName>, colour: Colour, mask: Field) -> Paint {
        self.coat(Some(material.into()), Some(colour), &mask)
    }

    /// Lays a colour over what is there, and leaves the materials as they are.
    #[inline(never)]
    pub fn tint(self, colour: Colour, mask: Field) -> Paint {
        self.coat(None, Some(colour), &mask)
    }

    /// Puts a material in the place of the others of its own surface, such as wheat for grass. It leaves the colours
    /// and the surfaces as they are.
    #[inline(never)]
    pub fn swap(self, material: impl Into<MaterialName>, mask: Field) -> Paint {
        self.coat(Some(material.into()), None, &mask)
    }

    #[inline(never)]
    fn coat(mut self, material: Option<MaterialName>, colour: Option<Colour>, mask: &Field) -> Paint {
        self.coats.push(Coat::new(material, colour, mask));
        self
    }

    /// Lays sand along the sea's shore and over its floor, darker where it is wet. A dry world gets none.
    ///
    /// Kits that all end with this have one unbroken beach.
    #[inline(never)]
    pub fn beach(self, ground: &Ground) -> Paint {
        let Some(_) = ground.window.base.sea_level() else { return self };
        // A hollow that a kit has dug far inland is no beach, however low it lies.
        let sea = ground.window.datum();
        let altitude =
            ground.height.zip(ground.base(), |height, base| math::min(math::max(height, base) - sea, BEACH_TOP + 1.0));
        if altitude.even() == Some(BEACH_TOP + 1.0) {
            return self;
        }
        let altitude = if ground.contract() >= Contract::Two {
            altitude.zip(ground.coast_distance(), |altitude, coast| {
                math::mix(altitude, BEACH_TOP + 1.0, ramp(coast, BEACH_WIDTH[0], BEACH_WIDTH[1]))
            })
        } else {
            altitude
        };
        let fray = ground.window.noise(Noise::new(14.0).octaves(3).gain(0.7), ground.window.base.seed().named("beach"));
        let sand = altitude.zip3(&fray, ground.slope, |altitude, fray, slope| {
            ramp(altitude + 0.45 * fray, BEACH_TOP, BEACH_TOP - 0.3) * ramp(slope, 0.9, 0.5)
        });
        let wet =
            altitude.zip3(&fray, &sand, |altitude, fray, sand| ramp(altitude + 0.1 * fray, 0.45, 0.0) * sand * 0.7);
        self.over(Surface::Sand, rgb(0xe6d7a6), sand).tint(rgb(0xcdbd8e), wet)
    }

    /// Lays gravel on the beds of rivers and lakes, and soil of this colour on about `width` metres of their banks.
    #[inline(never)]
    pub fn banks(self, ground: &Ground, colour: Colour, width: f32) -> Paint {
        let Some(inland) = &ground.window.inland else { return self };
        let fray = ground.window.noise(Noise::new(9.0).octaves(2), ground.window.base.seed().named("banks"));
        let width = width.clamp(0.01, 16.0);
        let soil = inland.distance.zip(&fray, |away, fray| ramp(away + fray * (0.6 * width), width, 0.4 * width));
        self.over(Surface::Dirt, colour, soil).over(Surface::Gravel, rgb(0x8f8a74), inland.distance.ramp(0.4, -0.6))
    }

    /// Mottles the colours lighter and darker at the scale of a few paces, so that the ground has a grain from close
    /// up. An `amount` of 0.1 is subtle and 0.3 is strong.
    #[inline(never)]
    pub fn mottled(self, ground: &Ground, amount: f32) -> Paint {
        // Contract 2 is painted every metre, which is too coarse for an octave of 1.5 m.
        let (size, octaves) = if ground.contract() >= Contract::Two { (8.0, 2) } else { (6.0, 3) };
        let grain = ground.noise(Noise::new(size).octaves(octaves).gain(0.9));
        self.tint(rgb(0x2a1404), &grain * -amount).tint(rgb(0xfff6d0), grain * (0.45 * amount))
    }
}

/// The finished ground that a kit paints, as an [`Area`].
///
/// On a seam, both sides hand a kit the same values, which is why colours match there.
pub struct Ground<'a> {
    pub(crate) area: Area<'a>,
    pub(crate) height: &'a Field,
    pub(crate) slope: &'a Field,
    pub(crate) features: &'a [Feature],
    /// Gives the weighted values of the feature with an index. The index after the last gives the pools' depth.
    pub(crate) values: &'a dyn Fn(usize) -> &'a Field,
}

impl<'a> Ground<'a> {
    /// The height of the ground, in metres.
    pub fn height(&self) -> &'a Field {
        self.height
    }

    /// The height of the ground above the sea, in metres. In a dry world it is the height itself.
    pub fn altitude(&self) -> Field {
        self.height - self.area.window.datum()
    }

    /// The steepness of the ground, as rise over run: 1 is 45 degrees.
    pub fn slope(&self) -> &'a Field {
        self.slope
    }

    /// How much of one of this kit's features is in the ground: its value after its fade, the skirt, the shore and
    /// the clearing. It is 0 on a seam and outside the block.
    ///
    /// # Panics
    /// If the kit has no such feature.
    pub fn feature(&self, name: &str) -> &'a Field {
        let index = self.features.iter().position(|feature| feature.name == name);
        let index = index.unwrap_or_else(|| {
            let lack = which_it_lacks(&mut self.features.iter().map(|it| &it.name));
            panic!("paint reads the feature `{name}`, {lack}")
        });
        (self.values)(index)
    }

    /// The metres of water in this kit's own [pools](super::Pools), as they were dug. It is 0 on dry ground, on a seam
    /// and outside the block.
    pub fn pool_depth(&self) -> &'a Field {
        (self.values)(self.features.len())
    }

    /// The metres of any water over the ground: the sea, a river, a lake, or one of this kit's pools. 0 is dry.
    pub fn water_depth(&self) -> Field {
        let sea = self.window.base.sea_level().map_or(f32::MIN, metres);
        let level = match &self.window.inland {
            Some(inland) => Field::of(&inland.levels, metres)
                .zip(&inland.distance, |level, away| if away < WATER_MARGIN { math::max(level, sea) } else { sea }),
            None => self.constant(sea),
        };
        level.zip3(self.height, self.pool_depth(), |level, height, pool| math::max(pool, level - height))
    }
}

impl<'a> Deref for Ground<'a> {
    type Target = Area<'a>;

    fn deref(&self) -> &Area<'a> {
        &self.area
    }
}
