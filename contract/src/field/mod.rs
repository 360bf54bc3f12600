//! A number for each sample of a patch, with arithmetic that vectorises.

mod buffer;
mod loops;
mod operators;

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use self::buffer::Buffer;
pub(crate) use self::buffer::{LANES, keep_runs_whole, run, run_mut};
pub(crate) use self::loops::{map_into, zip_into};
use crate::grid::Grid;
use crate::toolbox::math;
use crate::units::TICKS_PER_METRE;

/// One `f32` for each sample of a patch, row by row.
///
/// Fields add, subtract, multiply and divide sample by sample, with each other and with numbers. They are also slices.
/// Combining fields of different patches panics.
///
/// A field that is the same all over its patch costs next to nothing, so a mask is cheap where it does not show. To
/// that end the product of two fields is 0 wherever either is, even if the other is not finite.
pub struct Field {
    len: usize,
    values: Values,
}

enum Values {
    Varied(Buffer),
    /// The value of every sample, and a buffer of it once one is read. Knowing it never changes a bit of any result.
    Even(f32, OnceLock<Buffer>),
}

/// Fills its first slice from the others.
type Loop<'a> = &'a dyn Fn(&mut [f32], &[f32], &[f32], &[f32]);

impl Field {
    /// Applies `f` to each value. One closure with several steps is faster than a field for each step.
    #[must_use]
    pub fn map(&self, f: impl Fn(f32) -> f32) -> Field {
        self.pass(self, self, &|out, values, _, _| map_into(out, values, &f))
    }

    /// Applies `f` to each value and the value of `other` at the same sample.
    #[must_use]
    pub fn zip(&self, other: &Field, f: impl Fn(f32, f32) -> f32) -> Field {
        self.pass(other, other, &|out, first, second, _| zip_into(out, first, second, second, |a, b, _| f(a, b)))
    }

    /// Applies `f` to the values of three fields at each sample.
    #[must_use]
    pub fn zip3(&self, second: &Field, third: &Field, f: impl Fn(f32, f32, f32) -> f32) -> Field {
        self.pass(second, third, &|out, first, second, third| zip_into(out, first, second, third, &f))
    }

    /// This field times another, which is not worked out if this one is 0 all over. So costly detail is paid for
    /// only where it shows.
    ///
    /// ```
    /// # use seamkit_contract::prelude::*;
    /// Feature::new("crags", |patch| {
    ///     patch.base_altitude().ramp(80.0, 120.0).times(|| patch.noise(Noise::new(9.0).ridged()) * 3.0)
    /// });
    /// ```
    #[must_use]
    pub fn times(&self, other: impl FnOnce() -> Field) -> Field {
        if self.is_zero() { Field::constant(self.len, 0.0) } else { other() * self }
    }

    /// Whether every value is 0. A kit may then skip work, if that would change no sample's result.
    pub fn is_zero(&self) -> bool {
        self.even().map_or_else(|| loops::all_zero(self), |value| value == 0.0)
    }

    /// 0 at `from`, 1 at `to`, and a smooth step between: see [`math::ramp`].
    #[must_use]
    pub fn ramp(&self, from: f32, to: f32) -> Field {
        self.map(|value| math::ramp(value, from, to))
    }

    /// A mask from [`Noise`](crate::Noise) that covers about `share` of the ground: none of it at 0, and all at 1.
    /// It rises from 0 to 1 over a span of `softness` in the noise.
    #[must_use]
    pub fn cover(&self, share: f32, softness: f32) -> Field {
        // Roughly the noise's quantile, swept on past its bounds at both ends.
        let x = 1.0 - 2.0 * math::clamp(share, 0.0, 1.0);
        let tail = x * x * x * x * x;
        let threshold = 0.62 * x + 0.25 * x * x * x + (0.9 + softness) * tail * tail * tail * tail * tail;
        self.ramp(threshold - softness / 2.0, threshold + softness / 2.0)
    }

    /// The distance of each value from zero.
    #[must_use]
    pub fn abs(&self) -> Field {
        self.map(f32::abs)
    }

    /// The greater of the two fields at each sample.
    #[must_use]
    pub fn max(&self, other: &Field) -> Field {
        self.combined(other, math::max)
    }

    /// The lesser of the two fields at each sample.
    #[must_use]
    pub fn min(&self, other: &Field) -> Field {
        self.combined(other, math::min)
    }

    /// Each value held between `low` and `high`.
    #[must_use]
    pub fn clamp(&self, low: f32, high: f32) -> Field {
        self.map(|value| math::clamp(value, low, high))
    }

    /// This field where `amount` is 0, `other` where it is 1, and a straight mix between.
    #[must_use]
    pub fn mix(&self, other: &Field, amount: &Field) -> Field {
        self.assert_same_patch(other);
        self.assert_same_patch(amount);
        match amount.even() {
            Some(0.0) => self.clone(),
            Some(1.0) => other.clone(),
            _ => self.zip3(other, amount, |a, b, amount| if amount == 0.0 { a } else { math::mix(a, b, amount) }),
        }
    }

    /// A field of leftover values, all of which the caller overwrites.
    pub(crate) fn scratch(len: usize) -> Field {
        Field { len, values: Values::Varied(Buffer::new(len)) }
    }

    pub(crate) fn constant(len: usize, value: f32) -> Field {
        Field { len, values: Values::Even(value, OnceLock::new()) }
    }

    /// `f` of each item.
    pub(crate) fn of<T: Copy>(items: &[T], f: impl Fn(T) -> f32) -> Field {
        let mut out = Field::scratch(items.len());
        map_into(&mut out, items, f);
        out
    }

    /// `f` of each sample of `grid`, given its index.
    pub(crate) fn from_fn(grid: Grid, mut f: impl FnMut(usize) -> f32) -> Field {
        let mut out = Field::scratch(grid.len());
        out.iter_mut().enumerate().for_each(|(index, value)| *value = f(index));
        out
    }

    /// The metres of each sample of `grid` along x (axis 0) or z (axis 1). The grid must lie near the origin.
    pub(crate) fn of_places(grid: Grid, axis: usize) -> Field {
        let metres = |ticks: i32| ticks as f32 / TICKS_PER_METRE as f32;
        let (mut out, xs) = (Field::scratch(grid.len()), grid.xs().map(metres).collect::<Vec<_>>());
        for (row, z) in out.chunks_exact_mut(grid.width).zip(grid.zs()) {
            if axis == 0 { row.copy_from_slice(&xs) } else { row.fill(metres(z)) }
        }
        out
    }

    /// How many samples it has. Unlike the slice's `len`, this leaves an even field as it is.
    pub(crate) fn count(&self) -> usize {
        self.len
    }

    /// Panics unless it has a value for each sample of `grid`.
    pub(crate) fn assert_of(&self, grid: Grid) {
        assert!(self.len == grid.len(), "the field belongs to a different patch");
    }

    /// The value of every sample, if they are known to be the same.
    #[inline]
    pub(crate) fn even(&self) -> Option<f32> {
        if let Values::Even(value, _) = self.values { Some(value) } else { None }
    }

    /// The same values, and known to be even if they are.
    pub(crate) fn settled(self) -> Field {
        if self.even().is_none() && loops::all_same(&self, self[0]) { Field::constant(self.len, self[0]) } else { self }
    }

    /// The values, and [`LANES`] leftovers after them.
    #[inline]
    pub(crate) fn padded(&self) -> &[f32] {
        let buffer = match &self.values {
            Values::Varied(buffer) => buffer,
            Values::Even(value, buffer) => buffer.get_or_init(|| Buffer::filled(self.len, *value)),
        };
        buffer.first(self.len + LANES)
    }

    /// The values, and [`LANES`] more that a kernel may overwrite.
    #[inline]
    pub(crate) fn padded_mut(&mut self) -> &mut [f32] {
        if self.even().is_some() {
            self.spread();
        }
        let Values::Varied(buffer) = &mut self.values else { unreachable!("it was just filled") };
        buffer.first_mut(self.len + LANES)
    }

    /// Gives each sample of an even field a value of its own.
    #[inline(never)]
    fn spread(&mut self) {
        if let Values::Even(value, buffer) = &mut self.values {
            self.values = Values::Varied(buffer.take().unwrap_or_else(|| Buffer::filled(self.len, *value)));
        }
    }

    /// Whether `holds` is true of each value and the value of `other`.
    pub(crate) fn all(&self, other: &Field, holds: impl Fn(f32, f32) -> bool) -> bool {
        self.assert_same_patch(other);
        loops::all(self, other, holds)
    }

    /// [`Field::map`] in place.
    pub(crate) fn into_map(mut self, f: impl Fn(f32) -> f32) -> Field {
        if let Some(value) = self.even() {
            return Field::constant(self.len, f(value));
        }
        loops::update_each(&mut self, f);
        self
    }

    /// Replaces each value with `f` of it and the value of `other`.
    pub(crate) fn update(&mut self, other: &Field, f: impl Fn(f32, f32) -> f32) {
        self.assert_same_patch(other);
        match (self.even(), other.even()) {
            (Some(a), Some(b)) => *self = Field::constant(self.len, f(a, b)),
            (None, Some(b)) => loops::update_each(self, |a| f(a, b)),
            (Some(a), None) => *self = Field::of(other, |b| f(a, b)),
            (None, None) => loops::update_with(self, other, f),
        }
    }

    /// The values of this field of `grid` that lie on `part`.
    pub(crate) fn pick(&self, grid: Grid, part: Grid) -> Field {
        if let Some(value) = self.even() {
            return Field::constant(part.len(), value);
        } else if part == grid {
            return self.clone();
        }
        let mut out = Field::scratch(part.len());
        grid.pick_into(self, part, &mut out);
        out
    }

    /// The first sample that is NaN or further from zero than `limit`.
    pub(crate) fn first_beyond(&self, limit: f32) -> Option<usize> {
        let beyond = |value: &f32| value.is_nan() || value.abs() > limit;
        match self.even() {
            Some(value) => beyond(&value).then_some(0),
            None if loops::all_within(self, limit) => None,
            None => self.iter().position(beyond),
        }
    }

    /// [`Field::zip`], compiled once more so as not to fill in an even `other`.
    fn combined(&self, other: &Field, f: impl Fn(f32, f32) -> f32) -> Field {
        self.assert_same_patch(other);
        other.even().map_or_else(|| self.zip(other, &f), |b| self.map(|a| f(a, b)))
    }

    /// All of a pass but its loop, so that this is compiled once, and not for each closure of each kit.
    #[inline(never)]
    fn pass(&self, second: &Field, third: &Field, fill: Loop) -> Field {
        self.assert_same_patch(second);
        self.assert_same_patch(third);
        if let (Some(a), Some(b), Some(c)) = (self.even(), second.even(), third.even()) {
            let mut value = [0.0];
            fill(&mut value, &[a], &[b], &[c]);
            return Field::constant(self.len, value[0]);
        }
        let mut out = Field::scratch(self.len);
        fill(&mut out, self, second, third);
        out.settled()
    }

    fn assert_same_patch(&self, other: &Field) {
        assert!(self.len == other.len, "the fields belong to different patches");
    }
}

impl Clone for Field {
    fn clone(&self) -> Field {
        match self.even() {
            Some(value) => Field::constant(self.len, value),
            None => Field::of(self, |value| value),
        }
    }
}

impl PartialEq for Field {
    fn eq(&self, other: &Field) -> bool {
        **self == **other
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl Deref for Field {
    type Target = [f32];

    #[inline]
    fn deref(&self) -> &[f32] {
        &self.padded()[..self.len]
    }
}

impl DerefMut for Field {
    #[inline]
    fn deref_mut(&mut self) -> &mut [f32] {
        let len = self.len;
        &mut self.padded_mut()[..len]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn field(values: &[f32]) -> Field {
        Field::of(values, |value| value)
    }

    #[test]
    fn operands_keep_their_order_however_they_are_owned() {
        let (a, b) = (field(&[8.0, 6.0]), field(&[2.0, 3.0]));
        for quotient in [&a / &b, a.clone() / &b, &a / b.clone(), a.clone() / b.clone()] {
            assert_eq!(*quotient, [4.0, 2.0]);
        }
        assert_eq!(*(1.0 - &b), [-1.0, -2.0]);
        assert_eq!(*(1.0 - b.clone()), [-1.0, -2.0]);
        assert_eq!(*(b - 1.0), [1.0, 2.0]);
    }

    #[test]
    fn finds_the_first_value_that_is_too_large_or_not_a_number() {
        assert_eq!(field(&[1.0, -5.0, 5.0]).first_beyond(5.0), None);
        assert_eq!(field(&[1.0, -6.0, f32::NAN]).first_beyond(5.0), Some(1));
        assert_eq!(field(&[1.0, -f32::NAN]).first_beyond(f32::MAX), Some(1));
        assert_eq!(Field::constant(3, f32::NAN).first_beyond(f32::MAX), Some(0));
    }

    #[test]
    fn one_odd_sample_keeps_a_field_from_being_even() {
        assert_eq!(field(&[2.0; 2500]).settled().even(), Some(2.0));
        for odd in [0, 1, 1023, 1024, 2499] {
            let mut values = Field::constant(2500, 0.0);
            values[odd] = -0.0;
            assert_eq!(values.settled().even(), None, "at {odd}");
        }
    }

    /// A sample may lie in a patch that is even and in one that is not, and both must give it the same bits.
    #[test]
    fn an_even_field_gives_the_bits_of_one_that_varies() {
        type Operation = fn(Field, Field, Field) -> Field;
        let operations: [Operation; 14] = [
            |a, b, _| a * b,
            |a, b, _| &a * b,
            |a, b, _| a * &b,
            |a, b, _| &a * &b,
            |a, b, _| a + b,
            |a, b, _| a - b,
            |a, b, _| &a / b,
            |a, _, _| -a,
            |a, _, _| 2.0 - a,
            |a, b, _| a.max(&b),
            |a, _, _| a.ramp(0.0, 2.0),
            |a, b, _| a.times(|| b),
            |a, b, c| a.mix(&b, &c),
            |a, b, c| a.zip3(&b, &c, |a, b, c| a * b - c),
        ];
        let values = [0.0, -0.0, 1.0, -0.3, f32::INFINITY, f32::NAN];
        let bits = |field: Field| if field[0].is_nan() { 0x7fc0_0000 } else { field[0].to_bits() };
        for (n, operation) in operations.into_iter().enumerate() {
            for choice in 0..values.len().pow(3) {
                let operands = [1, 6, 36].map(|place| values[choice / place % 6]);
                let result = |evens: usize| {
                    let [a, b, c] = [0, 1, 2].map(|n| match evens >> n & 1 {
                        1 => Field::constant(2, operands[n]),
                        _ => field(&[operands[n], 7.0]),
                    });
                    bits(operation(a, b, c))
                };
                assert!((1..8).all(|evens| result(evens) == result(0)), "operation {n} on {operands:?}");
            }
        }
    }

    #[test]
    fn a_product_with_zeros_is_never_worked_out() {
        assert_eq!(*field(&[0.0, -0.0]).times(|| panic!("it was worked out")), [0.0, 0.0]);
        assert_eq!(*field(&[0.0, 0.5]).times(|| field(&[3.0, 4.0])), [0.0, 2.0]);
        let mut last = Field::constant(2500, 0.0);
        last[2499] = 1e-30;
        assert!(!last.is_zero());
    }
}
