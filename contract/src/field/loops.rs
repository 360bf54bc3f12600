//! The loops that all arithmetic on fields comes down to.

use multiversion::multiversion;

#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
pub(crate) fn map_into<T: Copy, U, F: Fn(T) -> U>(out: &mut [U], values: &[T], f: F) {
    for (out, &value) in out.iter_mut().zip(values) {
        *out = f(value);
    }
}

#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
pub(crate) fn zip_into<A: Copy, B: Copy, C: Copy, U, F: Fn(A, B, C) -> U>(
    out: &mut [U],
    first: &[A],
    second: &[B],
    third: &[C],
    f: F,
) {
    for (((out, &a), &b), &c) in out.iter_mut().zip(first).zip(second).zip(third) {
        *out = f(a, b, c);
    }
}

#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
pub(super) fn update_with<F: Fn(f32, f32) -> f32>(values: &mut [f32], other: &[f32], f: F) {
    let stored = always_stored();
    for (value, &other) in values.iter_mut().zip(other) {
        *value = stored(f(*value, other));
    }
}

#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
pub(super) fn update_each<F: Fn(f32) -> f32>(values: &mut [f32], f: F) {
    let stored = always_stored();
    for value in values {
        *value = stored(f(*value));
    }
}

/// Changes no bit, and hides that a result may be the value that it replaces. The compiler would store only the others,
/// under a mask, which is several times as slow on some processors.
#[inline(always)]
fn always_stored() -> impl Fn(f32) -> f32 {
    let zero = std::hint::black_box(0);
    move |value| f32::from_bits(value.to_bits() ^ zero)
}

#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
pub(super) fn fill(values: &mut [f32], with: f32) {
    for value in values {
        *value = with;
    }
}

#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
pub(super) fn all<F: Fn(f32, f32) -> bool>(first: &[f32], second: &[f32], holds: F) -> bool {
    for (first, second) in first.chunks(1024).zip(second.chunks(1024)) {
        let mut failures = 0;
        for (&a, &b) in first.iter().zip(second) {
            failures |= u32::from(!holds(a, b));
        }
        if failures != 0 {
            return false;
        }
    }
    true
}

#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
pub(super) fn all_within(values: &[f32], limit: f32) -> bool {
    // Without their signs, floats order as their bits do, and NaN comes last.
    let mut most = 0;
    for value in values {
        most = value.abs().to_bits().max(most);
    }
    most <= limit.to_bits()
}

#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
pub(super) fn all_zero(values: &[f32]) -> bool {
    for part in values.chunks(256) {
        let mut bits = 0;
        for value in part {
            bits |= value.to_bits();
        }
        if bits << 1 != 0 {
            return false;
        }
    }
    true
}

/// Whether every value has the bits of `first`.
#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
pub(super) fn all_same(values: &[f32], first: f32) -> bool {
    // Most fields that vary are found out by a few samples from all over them.
    if values.iter().step_by(values.len() / 16 + 1).any(|value| value.to_bits() != first.to_bits()) {
        return false;
    }
    for part in values.chunks(1024) {
        let mut differences = 0;
        for value in part {
            differences |= value.to_bits() ^ first.to_bits();
        }
        if differences != 0 {
            return false;
        }
    }
    true
}
