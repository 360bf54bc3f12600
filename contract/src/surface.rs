//! What the ground is made of.

/// The broad kind of some ground. All kits share this list, and every [`Material`](crate::Material) stands on one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Surface {
    /// Grass, moss and crops.
    Grass,
    /// Soil, mud and leaf litter.
    Dirt,
    /// Bare rock.
    Rock,
    /// Sand and dust.
    Sand,
    /// Snow and ice.
    Snow,
    /// Gravel, scree and cinders.
    Gravel,
    /// Living coral.
    Coral,
    /// Molten rock.
    Lava,
}

pub(crate) const SURFACES: usize = Surface::ALL.len();

impl Surface {
    /// Every surface, in the order of the variants.
    pub const ALL: &[Surface] = &[
        Surface::Grass,
        Surface::Dirt,
        Surface::Rock,
        Surface::Sand,
        Surface::Snow,
        Surface::Gravel,
        Surface::Coral,
        Surface::Lava,
    ];

    /// The name in lower case.
    pub const fn name(self) -> &'static str {
        ["grass", "dirt", "rock", "sand", "snow", "gravel", "coral", "lava"][self as usize]
    }

    /// The surface of this name, which is in lower case.
    pub fn named(name: &str) -> Option<Surface> {
        Surface::ALL.iter().copied().find(|surface| surface.name() == name)
    }
}

/// How much of each [`Surface`] a vertex has. The weights sum to 255.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SurfaceWeights(pub(crate) [u8; SURFACES]);

impl SurfaceWeights {
    /// From their running totals, a byte each and the first surface's lowest.
    #[inline(always)]
    pub(crate) fn of_totals(totals: u64) -> SurfaceWeights {
        SurfaceWeights(totals.wrapping_sub(totals << 8).to_le_bytes())
    }

    /// The weight of one surface, from 0 to 255.
    pub fn get(self, surface: Surface) -> u8 {
        self.0[surface as usize]
    }

    /// The surface with the most weight; of equals, the first in [`Surface::ALL`].
    pub fn dominant(self) -> Surface {
        let heavier = |best, &next| if self.get(next) > self.get(best) { next } else { best };
        Surface::ALL.iter().fold(Surface::Grass, heavier)
    }
}
