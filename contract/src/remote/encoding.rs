//! Values as bytes: little-endian numbers, lists after their length, and the fields of a struct in order.

use std::ops::RangeInclusive;

use crate::message::printable;
use crate::units::Height;

/// The most items of any list, such as a kit's features, layers or knobs.
const MOST_ITEMS: usize = 256;
/// The most bytes of any text.
pub(super) const LONGEST_TEXT: usize = 1024;

/// A value that passes between a host and a guest.
pub(super) trait Encode: Sized {
    fn put(&self, out: &mut Vec<u8>);

    /// Takes one from the front of `bytes`, which may hold anything.
    fn take(bytes: &mut &[u8]) -> Option<Self>;
}

/// A value of four bytes, of which a patch has one for each sample.
pub(super) trait Word: Copy {
    fn to_bytes(self) -> [u8; 4];
    fn of_bytes(bytes: [u8; 4]) -> Self;
}

pub(super) fn bytes(value: &impl Encode) -> Vec<u8> {
    let mut out = Vec::new();
    value.put(&mut out);
    out
}

/// The value that all of `bytes` is.
pub(super) fn whole<T: Encode>(mut bytes: &[u8]) -> Option<T> {
    T::take(&mut bytes).filter(|_| bytes.is_empty())
}

/// Fills `out` with the values, if they fit it exactly.
pub(super) fn write_words<T: Word>(values: &[T], out: &mut [u8]) -> Option<()> {
    (out.len() == 4 * values.len())
        .then(|| out.as_chunks_mut().0.iter_mut().zip(values).for_each(|(to, from)| *to = from.to_bytes()))
}

/// Fills `out` from the bytes, if they fit it exactly.
pub(super) fn read_words<T: Word>(bytes: &[u8], out: &mut [T]) -> Option<()> {
    (bytes.len() == 4 * out.len())
        .then(|| out.iter_mut().zip(bytes.as_chunks().0).for_each(|(to, from)| *to = T::of_bytes(*from)))
}

/// Implements [`Encode`] for a struct. It names every field, so a new one cannot be forgotten.
macro_rules! fields {
    ($($type:ident { $($field:ident),* })*) => {$(
        impl Encode for $type {
            fn put(&self, out: &mut Vec<u8>) {
                $(self.$field.put(out);)*
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                Some($type { $($field: Encode::take(bytes)?),* })
            }
        }
    )*};
}

/// Implements [`Encode`] for an enum: a variant's number as a byte, and then its fields. A number is for good.
macro_rules! variants {
    ($($type:ident { $($number:literal => $variant:ident $(($($item:ident),*))? $({$($field:ident),*})?),* $(,)? })*) => {$(
        impl Encode for $type {
            fn put(&self, out: &mut Vec<u8>) {
                match self {$(
                    $type::$variant $(($($item),*))? $({$($field),*})? => {
                        out.push($number);
                        $($($item.put(out);)*)?
                        $($($field.put(out);)*)?
                    }
                )*}
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                match u8::take(bytes)? {
                    $($number => {
                        $($(let $item = Encode::take(bytes)?;)*)?
                        $($(let $field = Encode::take(bytes)?;)*)?
                        Some($type::$variant $(($($item),*))? $({$($field),*})?)
                    })*
                    _ => None,
                }
            }
        }
    )*};
}

/// Implements [`Encode`] for types that pass as another value.
macro_rules! passed_as {
    ($($type:ty: $other:ty = |$it:ident| $to:expr, |$back:pat_param| $from:expr;)*) => {$(
        impl Encode for $type {
            fn put(&self, out: &mut Vec<u8>) {
                let $it = self;
                <$other>::put(&$to, out);
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                let $back = <$other>::take(bytes)?;
                $from
            }
        }
    )*};
}

pub(super) use fields;
pub(super) use passed_as;
pub(super) use variants;

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Encode for $type {
            fn put(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_le_bytes());
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                let (own, rest) = bytes.split_first_chunk()?;
                *bytes = rest;
                Some(<$type>::from_le_bytes(*own))
            }
        }
    )*};
}

macro_rules! words {
    ($($type:ty),*) => {$(
        impl Word for $type {
            #[inline(always)]
            fn to_bytes(self) -> [u8; 4] {
                self.to_le_bytes()
            }

            #[inline(always)]
            fn of_bytes(bytes: [u8; 4]) -> Self {
                <$type>::from_le_bytes(bytes)
            }
        }
    )*};
}

numbers!(u8, u32, i32, u64, i64, f32, f64, Height);
words!(f32, Height);
passed_as! {
    bool: u8 = |it| u8::from(*it), |byte| (byte < 2).then_some(byte == 1);
    usize: u32 = |it| *it as u32, |number| Some(number as usize);
}

/// Every text of a kit file comes in here, so none that a host holds can steer a terminal or spoil a report.
impl Encode for String {
    fn put(&self, out: &mut Vec<u8>) {
        self.len().put(out);
        out.extend_from_slice(self.as_bytes());
    }

    fn take(bytes: &mut &[u8]) -> Option<String> {
        let length = usize::take(bytes).filter(|&length| length <= LONGEST_TEXT)?;
        str::from_utf8(bytes.split_off(..length)?).ok().map(printable)
    }
}

impl<T: Encode> Encode for Vec<T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.len().put(out);
        self.iter().for_each(|item| item.put(out));
    }

    fn take(bytes: &mut &[u8]) -> Option<Vec<T>> {
        let mut items = Vec::new();
        for _ in 0..usize::take(bytes).filter(|&count| count <= MOST_ITEMS)? {
            items.push(T::take(bytes)?);
        }
        Some(items)
    }
}

impl<T: Encode> Encode for Option<T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.is_some().put(out);
        self.iter().for_each(|item| item.put(out));
    }

    fn take(bytes: &mut &[u8]) -> Option<Option<T>> {
        if bool::take(bytes)? { T::take(bytes).map(Some) } else { Some(None) }
    }
}

impl<T: Encode + Copy + Default, const N: usize> Encode for [T; N] {
    fn put(&self, out: &mut Vec<u8>) {
        self.iter().for_each(|item| item.put(out));
    }

    fn take(bytes: &mut &[u8]) -> Option<[T; N]> {
        let mut items = [T::default(); N];
        for item in &mut items {
            *item = T::take(bytes)?;
        }
        Some(items)
    }
}

impl<A: Encode, B: Encode> Encode for (A, B) {
    fn put(&self, out: &mut Vec<u8>) {
        self.0.put(out);
        self.1.put(out);
    }

    fn take(bytes: &mut &[u8]) -> Option<(A, B)> {
        Some((A::take(bytes)?, B::take(bytes)?))
    }
}

impl<T: Encode> Encode for RangeInclusive<T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.start().put(out);
        self.end().put(out);
    }

    fn take(bytes: &mut &[u8]) -> Option<RangeInclusive<T>> {
        Some(T::take(bytes)?..=T::take(bytes)?)
    }
}
