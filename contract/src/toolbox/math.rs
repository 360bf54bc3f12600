//! Maths that gives the same bits on every platform.
//!
//! `+ - * /`, `sqrt`, `floor` and `abs` are portable as they are. The standard library's `sin`, `exp`, `powf`, `hypot`
//! and their kin are not: use these in a kit.

/// 0 at `from` and before it, 1 at `to` and beyond it, and a smooth step between. `to` may be less than `from`.
#[inline(always)]
pub fn ramp(value: f32, from: f32, to: f32) -> f32 {
    // A loop works out the reciprocal once. At `to` it can leave `t` one step under 1, which the cubic rounds to 1.
    let t = clamp((value - from) * (1.0 / (to - from)), 0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// `a` at `amount` 0 and `b` at 1, both exactly, and a straight line through them.
#[inline(always)]
pub fn mix(a: f32, b: f32, amount: f32) -> f32 {
    if amount == 1.0 { b } else { a + amount * (b - a) }
}

/// The lesser of two numbers; `a` if either is NaN.
#[inline(always)]
pub fn min(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

/// The greater of two numbers; `a` if either is NaN.
#[inline(always)]
pub fn max(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

/// `value` held between `low` and `high`.
#[inline(always)]
pub fn clamp(value: f32, low: f32, high: f32) -> f32 {
    min(max(value, low), high)
}

/// The greater of two numbers, with the crease rounded off where they are within `width` of each other.
#[inline(always)]
pub fn smooth_max(a: f32, b: f32, width: f32) -> f32 {
    let overlap = max(width - (a - b).abs(), 0.0);
    max(a, b) + overlap * overlap * (0.25 / width)
}

/// The lesser of two numbers, with the crease rounded off where they are within `width` of each other.
#[inline(always)]
pub fn smooth_min(a: f32, b: f32, width: f32) -> f32 {
    -smooth_max(-a, -b, width)
}

/// The length of the vector `(x, z)`.
#[inline(always)]
pub fn length(x: f32, z: f32) -> f32 {
    (x * x + z * z).sqrt()
}

/// A smooth wave between -1 and 1 with a period of 1, shaped like a cosine. Unlike [`cos`], it vectorises.
#[inline(always)]
pub fn wave(turns: f32) -> f32 {
    1.0 - 2.0 * ramp((turns - (turns + 0.5).floor()).abs(), 0.0, 0.5)
}

/// The sine of an angle in radians.
pub fn sin(radians: f32) -> f32 {
    libm::sinf(radians)
}

/// The cosine of an angle in radians.
pub fn cos(radians: f32) -> f32 {
    libm::cosf(radians)
}

/// The angle of the vector `(x, z)` from the x axis towards the z axis, in radians from -π to π.
pub fn angle(x: f32, z: f32) -> f32 {
    libm::atan2f(z, x)
}

/// e to the power of `exponent`.
pub fn exp(exponent: f32) -> f32 {
    libm::expf(exponent)
}

/// The natural logarithm.
pub fn ln(value: f32) -> f32 {
    libm::logf(value)
}

/// `value` to the power of `exponent`.
pub fn pow(value: f32, exponent: f32) -> f32 {
    libm::powf(value, exponent)
}

/// The integer nearest to a number within ±2^22. Unlike `as`, this vectorises.
#[inline(always)]
pub(crate) fn round(value: f32) -> i32 {
    const SHIFT: f32 = 12_582_912.0;
    (value + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()) as i32
}

/// A straight line between two points, for measuring distances to.
#[derive(Clone, Copy)]
pub(crate) struct Segment {
    from: [f32; 2],
    run: [f32; 2],
    scale: f32,
}

impl Segment {
    #[inline(always)]
    pub(crate) fn new(from: [f32; 2], to: [f32; 2]) -> Segment {
        let run = [to[0] - from[0], to[1] - from[1]];
        Segment { from, run, scale: 1.0 / max(run[0] * run[0] + run[1] * run[1], 1e-6) }
    }

    /// The squared distance from `(x, z)` to the segment, and how far along it (0 to 1) the nearest point lies.
    #[inline(always)]
    pub(crate) fn nearest(&self, x: f32, z: f32) -> (f32, f32) {
        let (x, z) = (x - self.from[0], z - self.from[1]);
        let along = clamp((x * self.run[0] + z * self.run[1]) * self.scale, 0.0, 1.0);
        let (dx, dz) = (x - along * self.run[0], z - along * self.run[1]);
        (dx * dx + dz * dz, along)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ramp_is_exact_at_both_ends() {
        for n in 1..20_000 {
            let (from, to) = (n as f32 * 0.37 - 900.0, 7.0 / n as f32);
            assert_eq!([ramp(from, from, to), ramp(to, from, to), ramp(from, to, from)], [0.0, 1.0, 1.0]);
        }
    }
}
