//! Values side by side, so that a loop over them becomes vector instructions.

use glam::{Vec3, vec3};

/// The values of a run. Longer runs would less often be all land, all water or all sky.
pub(crate) const RUN: usize = 32;

pub(crate) type Run<T = f32> = [T; RUN];

/// The run of a function's values. It is fast if the function has no call and no branch but a choice of values.
#[inline(always)]
pub(crate) fn each<T: Copy + Default>(value: impl Fn(usize) -> T) -> Run<T> {
    let mut run = [T::default(); RUN];
    for (n, slot) in run.iter_mut().enumerate() {
        *slot = value(n);
    }
    run
}

/// Whether something holds anywhere in a run.
#[inline(always)]
pub(crate) fn any(holds: impl Fn(usize) -> bool) -> bool {
    (0..RUN).fold(false, |any, n| any | holds(n))
}

/// The nearest integer to a number under 2^22 in size. A cast would not be vectorised.
#[inline(always)]
pub(crate) fn round(value: f32) -> u32 {
    const SHIFT: f32 = 12_582_912.0;
    (value + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits())
}

/// A run of vectors, axis by axis.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Vectors([Run; 3]);

impl Vectors {
    /// As [`each`].
    #[inline(always)]
    pub(crate) fn of(value: impl Fn(usize) -> Vec3) -> Vectors {
        let mut vectors = Vectors::default();
        for n in 0..RUN {
            vectors.set(n, value(n));
        }
        vectors
    }

    #[inline(always)]
    pub(crate) fn at(&self, n: usize) -> Vec3 {
        vec3(self.0[0][n], self.0[1][n], self.0[2][n])
    }

    #[inline(always)]
    pub(crate) fn axis(&self, axis: usize) -> &Run {
        &self.0[axis]
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, n: usize, value: Vec3) {
        (self.0[0][n], self.0[1][n], self.0[2][n]) = (value.x, value.y, value.z);
    }
}

/// One vector or the other, with no branch.
#[inline(always)]
pub(crate) fn choose(is_first: bool, first: Vec3, second: Vec3) -> Vec3 {
    let axis = |first: f32, second: f32| if is_first { first } else { second };
    vec3(axis(first.x, second.x), axis(first.y, second.y), axis(first.z, second.z))
}
