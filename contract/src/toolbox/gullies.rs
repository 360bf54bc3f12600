//! Gullies that run down the base's slopes, and branch.
//!
//! Each octave is phasor noise: at each corner of a lattice cell lies a wave whose crests run downhill, and the four
//! are blended as complex numbers. The flanks of one octave's gullies turn the slope that the next one follows.

use multiversion::multiversion;

use super::gradient::{CELL, Frame, Located, fraction, hash};
use super::{math, spline};
use crate::field::Field;
use crate::seed::Seed;
use crate::units::TICKS_PER_METRE;
use crate::window::Window;

/// Gullies that are closer than this many metres would not show, and are left out.
const FINEST: f32 = 4.0;
/// Gullies to a cell of the lattice. With more they run straighter, and smear where the slope turns.
const TO_A_CELL: f32 = 1.4;
/// They come in between these two steepnesses.
const ONSET: [f32; 2] = [0.02, 0.3];

/// Branching gullies that run down the slopes of the base. [`Area::gullies`](crate::Area::gullies) fills a patch with
/// them.
///
/// They only look like erosion, and carry no water. Their values run from -1 on a gully's floor to 1 on the rib between
/// two, and die out to 0 on level ground. A tenth of their spacing is a natural depth.
///
/// ```
/// # use seamkit_contract::prelude::*;
/// Feature::new("gullies", |patch| patch.gullies(Gullies::new(40.0).octaves(3)) * 4.0).fade(16.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Gullies {
    spacing: f32,
    octaves: u32,
    branching: f32,
    pub(crate) name: Option<&'static str>,
}

impl Gullies {
    /// One octave of gullies, about `spacing` metres apart (4 to 1,000).
    pub const fn new(spacing: f32) -> Gullies {
        Gullies { spacing: spacing.max(FINEST).min(1000.0), octaves: 1, branching: 0.6, name: None }
    }

    /// So many octaves in all, each half as far apart and half as deep as the last.
    pub const fn octaves(self, octaves: u32) -> Gullies {
        Gullies { octaves, ..self }
    }

    /// From 0, where small gullies run beside the large ones, to 1, where they join them at 45 degrees. The default is
    /// 0.6.
    pub const fn branching(self, branching: f32) -> Gullies {
        Gullies { branching: branching.max(0.0).min(1.0), ..self }
    }

    /// Seeds the gullies from this name, as [`Noise::named`](crate::Noise::named) does.
    pub const fn named(self, name: &'static str) -> Gullies {
        Gullies { name: Some(name), ..self }
    }

    pub(crate) fn fill(&self, seed: Seed, window: &Window) -> Field {
        let (seed, grid) = (seed.named("gullies").nth(self.spacing.to_bits().into()), window.grid);
        let count = self.octaves.clamp(1, ((self.spacing / FINEST) as u32).ilog2() + 1);
        let finest = self.spacing / (1 << (count - 1)) as f32 * TICKS_PER_METRE as f32;
        let step = 1 << ((finest / 4.0) as i32).clamp(1, Window::SMOOTHED_STEP).ilog2();
        let lattice = if window.is_far() { grid } else { spline::lattice(grid, step, [step / 2; 2]) };

        let [mut x, mut z] = window.downhill_on(lattice);
        let steep = x.zip(&z, |x, z| math::ramp(math::length(x, z), ONSET[0], ONSET[1]));
        let mut sum = Field::constant(lattice.len(), 0.0);
        if steep.is_zero() {
            return Field::constant(grid.len(), 0.0);
        }
        for n in 0..count {
            let share = 1.0 / (1 << n) as f32;
            if !window.is_far() || self.spacing * share >= 2.0 * lattice.pitch() {
                let frame = Frame::new(seed.nth(n.into()), self.spacing * share * TO_A_CELL);
                let octave = Octave { frame, spacing: self.spacing * share, share, branching: self.branching };
                let Located { u, v } = frame.locate_grid(lattice, None);
                add_octave(octave, &mut sum, &mut x, &mut z, &u, &v);
            }
        }
        let nodes = sum * steep * (1.0 / (2.0 - 2.0 / (1 << count) as f32));
        if window.is_far() { nodes } else { spline::resample(&nodes, lattice, grid) }
    }
}

#[derive(Clone, Copy)]
struct Octave {
    frame: Frame,
    spacing: f32,
    /// Its depth, as a share of the first octave's.
    share: f32,
    branching: f32,
}

impl Octave {
    /// The octave's value at a place, and the downhill vector that it leaves there.
    #[inline(always)]
    fn at(self, place: [u32; 2], x: f32, z: f32) -> (f32, [f32; 2]) {
        let scale = 1.0 / math::max(math::length(x, z), 1e-6);
        let (x, z, metres) = (x * scale, z * scale, self.spacing * TO_A_CELL * TO_A_CELL);
        let across = self.frame.cells(-z * metres, x * metres);
        let (mut cos, mut sin) = (0.0, 0.0);
        for n in 0..4 {
            let [real, imaginary] = corner(place, [n & 1, n >> 1], across, self.frame.key);
            (cos, sin) = (cos + real, sin + imaginary);
        }
        // Where the waves cancel, a gully forks or ends.
        let length = math::max(math::length(cos, sin), 1e-6);
        let strength = math::min(2.0 * length, 1.0);
        let value = 2.0 * math::max(0.5 - 0.5 * cos / length, 0.0).sqrt() - 1.0;
        let turn = self.branching * strength * math::clamp(2.0 * sin / length, -1.0, 1.0);
        (math::min(value, 1.0) * strength, [x + turn * z, z - turn * x])
    }
}

/// Adds an octave to `sums`, and turns the downhill vectors `(xs, zs)` towards its gullies.
#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
fn add_octave(octave: Octave, sums: &mut [f32], xs: &mut [f32], zs: &mut [f32], us: &[f32], vs: &[f32]) {
    for ((((sum, x), z), u), v) in sums.iter_mut().zip(xs).zip(zs).zip(us).zip(vs) {
        let (value, turned) = octave.at([u.to_bits(), v.to_bits()], *x, *z);
        (*sum, *x, *z) = (*sum + octave.share * value, turned[0], turned[1]);
    }
}

/// The weighted wave of one corner of a place's cell, as a cosine and a sine. `across` is in turns a cell.
#[inline(always)]
fn corner([u, v]: [u32; 2], [du, dv]: [u32; 2], across: [f32; 2], key: u32) -> [f32; 2] {
    let (x, z) = (fraction(u) - du as f32, fraction(v) - dv as f32);
    let shift = fraction(hash(u.wrapping_add(du * CELL), v.wrapping_add(dv * CELL), key) >> 16);
    let (turns, weight) = (x * across[0] + z * across[1] + shift, ease(x) * ease(z));
    [weight * math::wave(turns), weight * math::wave(turns - 0.25)]
}

#[inline(always)]
fn ease(offset: f32) -> f32 {
    math::ramp(offset.abs(), 1.0, 0.0)
}
