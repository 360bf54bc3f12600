//! Values as bytes, for cache keys.
//!
//! The bytes are the same on every platform and with every compiler, which neither `Hash` nor `Debug` promises. So a
//! key can be stored, and compared on another machine.

use std::ops::RangeInclusive;

use crate::{
    Blend, Brush, BrushShape, ChunkPos, Colour, Edit, Elevation, KnobValue, Pitch, Point, Recipe, RiverPoint, Surface,
};

/// Takes the bytes of a fingerprint, a few at a time.
pub type Sink<'a> = &'a mut dyn FnMut(&[u8]);

/// A value that can be part of a cache key. Values of one type that differ give different bytes.
pub trait Fingerprint {
    /// Hands its bytes to `sink`.
    fn feed(&self, sink: Sink);
}

/// Implements [`Fingerprint`] for a struct. It names every field, so a new one cannot be forgotten.
#[macro_export]
macro_rules! fingerprint_fields {
    ($type:ident { $($field:ident),* $(,)? }) => {
        impl $crate::fingerprint::Fingerprint for $type {
            fn feed(&self, sink: $crate::fingerprint::Sink) {
                let $type { $($field),* } = self;
                $($crate::fingerprint::Fingerprint::feed($field, sink);)*
            }
        }
    };
}

/// Implements [`Fingerprint`] for types that are known by another value.
macro_rules! known_by {
    ($($type:ty: |$it:ident| $value:expr;)*) => {$(
        impl Fingerprint for $type {
            fn feed(&self, sink: Sink) {
                let $it = self;
                $value.feed(sink);
            }
        }
    )*};
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Fingerprint for $type {
            fn feed(&self, sink: Sink) {
                sink(&self.to_le_bytes());
            }
        }
    )*};
}

macro_rules! tuples {
    ($(($($part:ident $place:tt),*))*) => {$(
        impl<$($part: Fingerprint),*> Fingerprint for ($($part,)*) {
            fn feed(&self, sink: Sink) {
                $(self.$place.feed(sink);)*
            }
        }
    )*};
}

numbers!(u8, i32, u32, i64, u64, f32, f64);
tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4));
known_by! {
    bool: |it| u8::from(*it);
    usize: |it| *it as u64;
    str: |it| it.as_bytes();
    String: |it| it.as_str();
    RangeInclusive<f32>: |it| (it.start(), it.end());
    Blend: |it| it.name();
    Colour: |it| it.channels();
    Pitch: |it| it.metres();
    Point: |it| (it.x.to_bits(), it.z.to_bits());
    Surface: |it| it.name();
}

impl<T: Fingerprint + ?Sized> Fingerprint for &T {
    fn feed(&self, sink: Sink) {
        (**self).feed(sink);
    }
}

impl<T: Fingerprint> Fingerprint for [T] {
    fn feed(&self, sink: Sink) {
        self.len().feed(sink);
        self.iter().for_each(|item| item.feed(sink));
    }
}

impl<T: Fingerprint, const N: usize> Fingerprint for [T; N] {
    fn feed(&self, sink: Sink) {
        self.as_slice().feed(sink);
    }
}

impl<T: Fingerprint> Fingerprint for Vec<T> {
    fn feed(&self, sink: Sink) {
        self.as_slice().feed(sink);
    }
}

impl<T: Fingerprint> Fingerprint for Option<T> {
    fn feed(&self, sink: Sink) {
        self.as_slice().feed(sink);
    }
}

fingerprint_fields!(ChunkPos { x, z });
fingerprint_fields!(RiverPoint { point, half_width, level });
fingerprint_fields!(Brush { at, shape, turn, falloff });

impl Fingerprint for BrushShape {
    fn feed(&self, sink: Sink) {
        match self {
            BrushShape::Circle(radius) => ("circle", radius).feed(sink),
            BrushShape::Rectangle(size) => ("rectangle", size).feed(sink),
        }
    }
}

impl Fingerprint for Edit {
    fn feed(&self, sink: Sink) {
        match self {
            Edit::Raise { brush, height } => ("raise", brush, height).feed(sink),
            Edit::Flatten { brush, level } => ("flatten", brush, level).feed(sink),
            Edit::Stamp { brush, image, height } => ("stamp", brush, image, height).feed(sink),
            Edit::Road(road) => ("road", road).feed(sink),
            Edit::Hole(brush) => ("hole", brush).feed(sink),
            Edit::Smooth { brush, strength } => ("smooth", brush, strength).feed(sink),
            Edit::Scatter { brush, density, layer } => ("scatter", brush, density, layer).feed(sink),
            Edit::Stroke { edit, through } => ("stroke", &**edit, through).feed(sink),
        }
    }
}

impl Fingerprint for Elevation {
    fn feed(&self, sink: Sink) {
        match self {
            Elevation::Noise => "noise".feed(sink),
            Elevation::Grid(grid) => ("grid", grid).feed(sink),
        }
    }
}

impl Fingerprint for KnobValue {
    fn feed(&self, sink: Sink) {
        match self {
            KnobValue::Number(number) => ("number", number).feed(sink),
            KnobValue::Switch(on) => ("switch", on).feed(sink),
            KnobValue::Choice(name) => ("choice", name).feed(sink),
        }
    }
}

/// A kit counts by its name, version and knobs, and by its kit file. That says nothing of code that is compiled in.
impl Fingerprint for Recipe {
    fn feed(&self, sink: Sink) {
        let knobs = Vec::from_iter(self.knobs().iter().map(|(knob, value)| (&knob.name, value)));
        (self.name(), self.description().version, knobs).feed(sink);
        if self.sha256().is_some() || self.name() != self.description().name {
            (&self.description().name, self.sha256()).feed(sink);
        }
        if let Some(amendment) = &self.amendment {
            amendment.key().feed(sink);
        }
    }
}

/// All the bytes of a small value.
pub fn bytes(value: &impl Fingerprint) -> Vec<u8> {
    let mut all = Vec::new();
    value.feed(&mut |part| all.extend_from_slice(part));
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bytes_are_little_endian_and_a_list_has_its_length() {
        assert_eq!(bytes(&(258_u32, true, Some(1.0_f32))), [2, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x80, 0x3f]);
        assert_ne!(bytes(&("ab", "c")), bytes(&("a", "bc")));
        assert_ne!(bytes(&(None::<u8>, Some(0_u8))), bytes(&(Some(0_u8), None::<u8>)));
    }
}
