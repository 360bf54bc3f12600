//! Random numbers and noise for shaping props.

use glam::{Vec3, vec3};
use seamkit_contract::{Seed, math};

use crate::mesh::sculpt::{SPIRAL, heading, up};

/// A run of random numbers.
pub(super) struct Dice(Seed);

impl Dice {
    pub(super) fn new(seed: Seed) -> Dice {
        Dice(seed)
    }

    /// Dice for one piece, which may use more of them at one level than at another without moving the next piece.
    pub(super) fn fork(&mut self) -> Dice {
        self.0 = self.0.nth(0);
        Dice(self.0.nth(1))
    }

    pub(super) fn unit(&mut self) -> f32 {
        self.0 = self.0.nth(0);
        self.0.unit()
    }

    pub(super) fn within(&mut self, least: f32, most: f32) -> f32 {
        math::mix(least, most, self.unit())
    }

    pub(super) fn jitter(&mut self, spread: f32) -> f32 {
        self.within(-spread, spread)
    }

    /// A vector whose parts are each within `spread` of 0.
    pub(super) fn nudge(&mut self, spread: f32) -> Vec3 {
        vec3(self.jitter(spread), self.jitter(spread), self.jitter(spread))
    }

    /// A factor on a colour, which makes it up to `spread` lighter or darker, and a little warmer or cooler.
    pub(super) fn tone(&mut self, spread: f32) -> Vec3 {
        (Vec3::ONE + vec3(0.7, 0.1, -0.4) * self.jitter(spread)) * (1.0 + self.jitter(spread))
    }
}

/// Smooth noise from -1 to 1, with blotches about half a unit wide.
pub(super) fn mottle(at: Vec3) -> f32 {
    let bent = at + vec3(math::wave(0.61 * at.y), math::wave(0.53 * at.z + 0.3), math::wave(0.67 * at.x + 0.6)) * 0.3;
    let axes = [vec3(0.8, 0.3, 0.4), vec3(-0.4, 0.9, 0.35), vec3(-0.3, -0.45, 1.0)];
    axes.map(|axis| math::wave(bent.dot(axis))).iter().sum::<f32>() / 3.0
}

/// The middle of the `n`th of `count` equal steps from 0 to 1.
pub(super) fn share(n: usize, count: usize) -> f32 {
    (n as f32 + 0.5) / count as f32
}

/// The `n`th of `count` points that are spread evenly over a level disc of radius 1, from its middle outwards.
pub(super) fn on_disc(n: usize, count: usize, turn: f32) -> Vec3 {
    heading(turn + n as f32 * SPIRAL) * share(n, count).sqrt()
}

/// The `n`th of `count` points that are spread evenly over a ball of radius 1, from its top down to the height `lowest`.
pub(super) fn on_ball(n: usize, count: usize, turn: f32, lowest: f32) -> Vec3 {
    let height = math::mix(1.0, lowest, share(n, count));
    heading(turn + n as f32 * SPIRAL) * (1.0 - height * height).sqrt() + up(height)
}
