//! `+ - * /` for every mix of owned fields, borrowed fields and numbers. An owned operand is reused.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::Field;

/// The product of two fields' values. Zero wins over anything, so that a mask of zeros need not read the other field.
#[inline(always)]
fn masked_product(a: f32, b: f32) -> f32 {
    if a == 0.0 || b == 0.0 { 0.0 } else { a * b }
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

/// `$of_fields` combines the values of two fields, and `$zero_wins` says whether a field of zeros decides the result.
macro_rules! operator {
    ($name:ident, $method:ident, $of_fields:path, $zero_wins:literal) => {
        operator!($name, $method, |a: Field, b: &Field| {
            if $zero_wins && let Some(zeros) = a.zeros_if_either(b) {
                return zeros;
            }
            let mut a = a;
            a.update(b, $of_fields);
            a
        });
        operator!($name, $method, |a: Field, b: Field| if a.even().is_some() {
            (&a).$method(b)
        } else {
            a.$method(&b)
        });
        operator!($name, $method, |a: &Field, b: &Field| {
            if $zero_wins && let Some(zeros) = a.zeros_if_either(b) {
                return zeros;
            }
            a.combined(b, $of_fields)
        });
        operator!($name, $method, |a: &Field, b: Field| {
            if $zero_wins && let Some(zeros) = a.zeros_if_either(&b) {
                return zeros;
            }
            let mut b = b;
            b.update(a, |b, a| $of_fields(a, b));
            b
        });
        operator!($name, $method, |a: Field, b: f32| a.into_map(|a| a.$method(b)));
        operator!($name, $method, |a: &Field, b: f32| a.map(|a| a.$method(b)));
        operator!($name, $method, |a: f32, b: Field| b.into_map(|b| a.$method(b)));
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

operator!(Add, add, f32::add, false);
operator!(Sub, sub, f32::sub, false);
operator!(Mul, mul, masked_product, true);
operator!(Div, div, f32::div, false);

impl Field {
    fn zeros_if_either(&self, other: &Field) -> Option<Field> {
        self.assert_same_patch(other);
        (self.even() == Some(0.0) || other.even() == Some(0.0)).then(|| Field::constant(self.len, 0.0))
    }
}
