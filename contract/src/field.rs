//! A number for each sample of a patch, with arithmetic that vectorises.

use std::cell::RefCell;
use std::fmt;
use std::ops::{Add, Deref, DerefMut, Div, Mul, Neg, Sub};

use multiversion::multiversion;

use crate::grid::Grid;
use crate::toolbox::math;

/// One `f32` for each sample of a patch, row by row.
///
/// Fields add, subtract, multiply and divide sample by sample, with each other and with numbers. They are also slices.
/// Combining fields of different patches panics.
pub struct Field {
    /// It never shrinks, so that a reused buffer need not be cleared.
    buffer: Vec<f32>,
    len: usize,
}

thread_local! {
    /// The buffers of dropped fields. Touching fresh memory costs more than most arithmetic on it.
    static SPARE: RefCell<Vec<Vec<f32>>> = const { RefCell::new(Vec::new()) };
}
const MOST_SPARE: usize = 96;

impl Field {
    /// Applies `f` to each value.
    pub fn map(&self, f: impl Fn(f32) -> f32) -> Field {
        let mut out = Field::scratch(self.len());
        map_into(&mut out, self, f);
        out
    }

    /// Applies `f` to each value and the value of `other` at the same sample.
    pub fn zip(&self, other: &Field, f: impl Fn(f32, f32) -> f32) -> Field {
        self.zip3(other, other, |a, b, _| f(a, b))
    }

    /// Applies `f` to the values of three fields at each sample.
    pub fn zip3(&self, second: &Field, third: &Field, f: impl Fn(f32, f32, f32) -> f32) -> Field {
        assert!(self.len() == second.len() && self.len() == third.len(), "the fields belong to different patches");
        let mut out = Field::scratch(self.len());
        zip_into(&mut out, [self, second, third], f);
        out
    }

    /// 0 at `from`, 1 at `to`, and a smooth step between: see [`math::ramp`].
    pub fn ramp(&self, from: f32, to: f32) -> Field {
        self.map(|value| math::ramp(value, from, to))
    }

    /// A mask from [`Noise`](crate::Noise) that covers about `share` of the ground: none of it at 0, and all at 1.
    /// It rises from 0 to 1 over a span of `softness` in the noise.
    pub fn cover(&self, share: f32, softness: f32) -> Field {
        // Roughly the noise's quantile, swept on past its bounds at both ends.
        let x = 1.0 - 2.0 * math::clamp(share, 0.0, 1.0);
        let tail = x * x * x * x * x;
        let threshold = 0.62 * x + 0.25 * x * x * x + (0.9 + softness) * tail * tail * tail * tail * tail;
        self.ramp(threshold - softness / 2.0, threshold + softness / 2.0)
    }

    /// The distance of each value from zero.
    pub fn abs(&self) -> Field {
        self.map(f32::abs)
    }

    /// The greater of the two fields at each sample.
    pub fn max(&self, other: &Field) -> Field {
        self.zip(other, math::max)
    }

    /// The lesser of the two fields at each sample.
    pub fn min(&self, other: &Field) -> Field {
        self.zip(other, math::min)
    }

    /// Each value held between `low` and `high`.
    pub fn clamp(&self, low: f32, high: f32) -> Field {
        self.map(|value| math::clamp(value, low, high))
    }

    /// This field where `amount` is 0, `other` where it is 1, and a straight mix between.
    pub fn mix(&self, other: &Field, amount: &Field) -> Field {
        self.zip3(other, amount, math::mix)
    }

    /// Whether every value is 0. A kit may then skip work, if that would change no sample's result.
    pub fn is_zero(&self) -> bool {
        self.chunks(256).all(|run| run.iter().fold(0, |bits, value| bits | value.to_bits()) << 1 == 0)
    }

    /// This field times another, which is not computed if this one is 0 all over.
    ///
    /// ```
    /// # use seamkit_contract::prelude::*;
    /// Feature::new("cracks", |patch| patch.feature("ice").times(|| patch.cells(Cells::new(9.0)).border));
    /// ```
    pub fn times(&self, other: impl FnOnce() -> Field) -> Field {
        if self.is_zero() {
            return Field::constant(self.len(), 0.0);
        }
        let mut product = other();
        // Adding zero turns -0 into 0, so a sample has the same bits whichever way its patch went.
        product.update(self, |other, own| own * other + 0.0);
        product
    }

    /// A field of leftover values, all of which the caller overwrites.
    pub(crate) fn scratch(len: usize) -> Field {
        let mut buffer = SPARE.with_borrow_mut(Vec::pop).unwrap_or_default();
        buffer.resize(len.max(buffer.len()), 0.0);
        Field { buffer, len }
    }

    pub(crate) fn constant(len: usize, value: f32) -> Field {
        let mut out = Field::scratch(len);
        out.fill(value);
        out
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

    /// Replaces each value with `f` of it and the value of `other`.
    pub(crate) fn update(&mut self, other: &[f32], f: impl Fn(f32, f32) -> f32) {
        assert!(self.len() == other.len(), "the fields belong to different patches");
        update_with(self, other, f);
    }

    /// The values of this field of `grid` that lie on `part`.
    pub(crate) fn pick(&self, grid: Grid, part: Grid) -> Field {
        let mut out = Field::scratch(part.len());
        grid.pick_into(self, part, &mut out);
        out
    }

    /// The first sample that is NaN or further from zero than `limit`.
    pub(crate) fn first_beyond(&self, limit: f32) -> Option<usize> {
        if all_within(self, limit) { None } else { self.iter().position(|value| value.is_nan() || value.abs() > limit) }
    }
}

#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn map_into<T: Copy, U, F: Fn(T) -> U>(out: &mut [U], values: &[T], f: F) {
    for (out, &value) in out.iter_mut().zip(values) {
        *out = f(value);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn zip_into<F: Fn(f32, f32, f32) -> f32>(out: &mut [f32], fields: [&[f32]; 3], f: F) {
    let [first, second, third] = fields;
    for (((out, &a), &b), &c) in out.iter_mut().zip(first).zip(second).zip(third) {
        *out = f(a, b, c);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn update_with<F: Fn(f32, f32) -> f32>(values: &mut [f32], other: &[f32], f: F) {
    for (value, &other) in values.iter_mut().zip(other) {
        *value = f(*value, other);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn update_each<F: Fn(f32) -> f32>(values: &mut [f32], f: F) {
    for value in values {
        *value = f(*value);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn all_within(values: &[f32], limit: f32) -> bool {
    // Without their signs, floats order as their bits do, and NaN comes last.
    values.iter().fold(0, |most, value| value.abs().to_bits().max(most)) <= limit.to_bits()
}

impl Drop for Field {
    fn drop(&mut self) {
        // The pool is gone while its thread exits, and the buffer is then simply freed.
        let _ = SPARE.try_with(|spare| {
            let mut spare = spare.borrow_mut();
            if spare.len() < MOST_SPARE {
                spare.push(std::mem::take(&mut self.buffer));
            }
        });
    }
}

impl Clone for Field {
    fn clone(&self) -> Field {
        self.map(|value| value)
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
        &self.buffer[..self.len]
    }
}

impl DerefMut for Field {
    #[inline]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.buffer[..self.len]
    }
}

impl Neg for Field {
    type Output = Field;

    fn neg(self) -> Field {
        self * -1.0
    }
}

impl Neg for &Field {
    type Output = Field;

    fn neg(self) -> Field {
        self * -1.0
    }
}

/// Implements an operator for every mix of owned fields, borrowed fields and numbers. An owned operand is reused.
macro_rules! operator {
    ($name:ident, $method:ident) => {
        operator!($name, $method, |a: Field, b: &Field| {
            let mut a = a;
            a.update(b, f32::$method);
            a
        });
        operator!($name, $method, |a: Field, b: Field| a.$method(&b));
        operator!($name, $method, |a: &Field, b: &Field| a.zip(b, f32::$method));
        operator!($name, $method, |a: &Field, b: Field| {
            let mut b = b;
            b.update(a, |b, a| a.$method(b));
            b
        });
        operator!($name, $method, |a: Field, b: f32| {
            let mut a = a;
            update_each(&mut a, |a| a.$method(b));
            a
        });
        operator!($name, $method, |a: &Field, b: f32| a.map(|a| a.$method(b)));
        operator!($name, $method, |a: f32, b: Field| {
            let mut b = b;
            update_each(&mut b, |b| a.$method(b));
            b
        });
        operator!($name, $method, |a: f32, b: &Field| b.map(|b| a.$method(b)));
    };
    ($name:ident, $method:ident, |$a:ident: $left:ty, $b:ident: $right:ty| $body:expr) => {
        impl $name<$right> for $left {
            type Output = Field;

            fn $method(self, $b: $right) -> Field {
                let $a = self;
                $body
            }
        }
    };
}

operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);
operator!(Div, div);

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
    fn a_product_with_zero_has_the_same_bits_whether_or_not_it_was_skipped() {
        let skipped = field(&[0.0, -0.0]).times(|| unreachable!());
        let worked = field(&[0.0, 2.0]).times(|| field(&[-3.0, -3.0]));
        assert_eq!(
            [skipped[0], skipped[1], worked[0], worked[1]].map(f32::to_bits),
            [0.0, 0.0, 0.0, -6.0].map(f32::to_bits)
        );
    }

    #[test]
    fn finds_the_first_value_that_is_too_large_or_not_a_number() {
        assert_eq!(field(&[1.0, -5.0, 5.0]).first_beyond(5.0), None);
        assert_eq!(field(&[1.0, -6.0, f32::NAN]).first_beyond(5.0), Some(1));
        assert_eq!(field(&[1.0, -f32::NAN]).first_beyond(f32::MAX), Some(1));
    }
}
