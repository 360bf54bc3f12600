//! Seeds, and the seeds derived from them.

use std::hash::Hasher;

use wyhash::v1::{WyHash, wyhash};

/// A source of randomness that is a pure function of how it was derived.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Seed(pub(crate) u64);

impl Seed {
    /// The seed of a world.
    pub fn new(seed: u64) -> Seed {
        Seed(wyhash(&seed.to_le_bytes(), 0))
    }

    /// An unrelated seed for each name.
    pub fn named(self, name: &str) -> Seed {
        Seed(wyhash(name.as_bytes(), self.0))
    }

    /// An unrelated seed for each number.
    #[inline]
    pub fn nth(self, n: u64) -> Seed {
        // Unlike the function, the hasher is inlined, and comes down to two products.
        let mut hasher = WyHash::with_seed(self.0);
        hasher.write(&n.to_le_bytes());
        Seed(hasher.finish())
    }

    /// An unrelated seed for each cell of a lattice.
    #[inline]
    pub fn at(self, i: i32, j: i32) -> Seed {
        self.nth(u64::from(i as u32) << 32 | u64::from(j as u32))
    }

    /// The seed as 64 random bits.
    pub fn bits(self) -> u64 {
        self.0
    }

    /// The seed as a number from 0 up to, but not including, 1.
    pub fn unit(self) -> f32 {
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    /// The seed as four unrelated numbers from 0 up to 1, of 16 bits each.
    #[inline]
    pub fn units(self) -> [f32; 4] {
        let unit = |shift: u32| f32::from((self.0 >> shift) as u16) / 65536.0;
        [unit(0), unit(16), unit(32), unit(48)]
    }
}
