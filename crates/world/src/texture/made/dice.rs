//! A repeatable run of random choices.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use seamkit_contract::math::{cos, sin};

use super::SIDE;
use super::canvas::colour;

pub(super) struct Dice(u64);

impl Dice {
    pub(super) fn new(seed: u64) -> Dice {
        Dice(seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    /// From 0 up to 1.
    #[inline]
    pub(super) fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(0x1405_7b7e_f767_814f);
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    pub(super) fn between(&mut self, least: f32, most: f32) -> f32 {
        least + (most - least) * self.unit()
    }

    /// Like `between`, but mostly near the least, as the sizes of stones are.
    pub(super) fn mostly_small(&mut self, least: f32, most: f32) -> f32 {
        least + (most - least) * self.unit() * self.unit()
    }

    pub(super) fn within(&mut self, reach: f32) -> f32 {
        self.between(-reach, reach)
    }

    pub(super) fn chance(&mut self, share: f32) -> bool {
        self.unit() < share
    }

    pub(super) fn direction(&mut self) -> Vec2 {
        heading(self.unit())
    }

    /// A direction within so many turns of another.
    pub(super) fn veer(&mut self, from: Vec2, turns: f32) -> Vec2 {
        from.rotate(heading(self.within(turns)))
    }

    pub(super) fn place(&mut self) -> Vec2 {
        Vec2::new(self.unit(), self.unit()) * SIDE
    }

    /// One place in each cell of a grid, in no order, so that there are neither clumps nor gaps.
    pub(super) fn spread(&mut self, across: usize) -> Vec<Vec2> {
        let mut places = Vec::with_capacity(across * across);
        for cell in 0..across * across {
            let corner = Vec2::new((cell % across) as f32, (cell / across) as f32);
            places.push((corner * SIDE + self.place()) / across as f32);
            places.swap(cell, (self.unit() * cell as f32) as usize);
        }
        places
    }

    /// One of some colours, lighter or darker by up to a share.
    pub(super) fn colour(&mut self, palette: &[u32], share: f32) -> Vec3 {
        colour(palette[(self.unit() * palette.len() as f32) as usize]) * (1.0 + self.within(share))
    }
}

/// The direction so many turns from the x axis.
pub(super) fn heading(turns: f32) -> Vec2 {
    Vec2::new(cos(turns * TAU), sin(turns * TAU))
}
