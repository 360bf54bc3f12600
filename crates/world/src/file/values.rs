//! The values that have a spelling of their own in a world file: how each is read, and the forms that several keys share.

use std::ops::RangeInclusive;

use seamkit_contract::{Blend, ChunkPos, Colour, KnobValue, Pitch, Point, Surface, limits, rgb};

use super::grammar::Form;
use super::grammar::read::{Read, named};
use super::syntax::{Tree, whole};

/// Metres of height.
pub(crate) const HEIGHT: Form = Form::Number(limits::HEIGHT);
/// Any finite number.
pub(crate) const NUMBER: Form = Form::Number(f32::NEG_INFINITY..=f32::INFINITY);
/// Stands for no sea, no rivers or no block.
pub(crate) const NONE: Form = Form::Choice(&["none"]);
/// A chunk.
pub(crate) const PLACE: Form = Form::Worded(
    &Form::Pair(&Form::Whole(-ChunkPos::LIMIT..=ChunkPos::LIMIT)),
    "[x, z] in whole chunks of 64 m, each within ±{most}",
);
/// A point on the ground.
pub(crate) const POINT: Form =
    Form::Worded(&Form::Pair(&Form::Number(limits::POSITION)), "[x, z] in metres, each within ±{most}");
/// A corner of an image, which may lie outside any world.
pub(crate) const CORNER: Form =
    Form::Worded(&Form::Pair(&Form::Number(-2e7..=2e7)), "[x, z] in metres, each within ±{most}");
pub(crate) const BLEND: Form = Form::Choice(&names!(Blend));
pub(crate) const SURFACE: Form = Form::Choice(&names!(Surface));

/// The names of all variants of one of the contract's enums.
macro_rules! names {
    ($type:ident) => {{
        let (mut names, mut n) = ([""; $type::ALL.len()], 0);
        while n < names.len() {
            names[n] = $type::ALL[n].name();
            n += 1;
        }
        names
    }};
}
pub(super) use names;

impl Read for Blend {
    fn read(tree: &Tree<'_>) -> Option<Blend> {
        named(tree, Blend::ALL, Blend::name)
    }
}

impl Read for Surface {
    fn read(tree: &Tree<'_>) -> Option<Surface> {
        named(tree, Surface::ALL, Surface::name)
    }
}

impl Read for Pitch {
    fn read(tree: &Tree<'_>) -> Option<Pitch> {
        Pitch::from_metres(f64::read(tree)?)
    }
}

impl Read for ChunkPos {
    fn read(tree: &Tree<'_>) -> Option<ChunkPos> {
        Read::read(tree).map(|[x, z]: [i32; 2]| ChunkPos::new(x, z)).filter(|chunk| chunk.in_range())
    }
}

impl Read for Point {
    fn read(tree: &Tree<'_>) -> Option<Point> {
        Read::read(tree).map(|[x, z]: [f64; 2]| Point::new(x, z))
    }
}

impl Read for RangeInclusive<f32> {
    fn read(tree: &Tree<'_>) -> Option<Self> {
        Read::read(tree).map(|[low, high]: [f32; 2]| low..=high)
    }
}

impl Read for Colour {
    fn read(tree: &Tree<'_>) -> Option<Colour> {
        let digits = tree.get_ref().as_str()?.trim().trim_start_matches('#');
        let is_sound = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        u32::from_str_radix(digits, 16).ok().filter(|_| is_sound).map(rgb)
    }
}

impl Read for KnobValue {
    fn read(tree: &Tree<'_>) -> Option<KnobValue> {
        let (switch, name) = (tree.get_ref().as_bool(), tree.get_ref().as_str());
        switch.map(KnobValue::Switch).or(name.map(|name| name.trim().into())).or(f64::read(tree).map(KnobValue::Number))
    }
}

/// A whole number, bare or in quotes: most TOML tools cannot write one above 2^63 bare.
#[derive(Clone, Copy)]
pub(crate) struct SeedValue(pub u64);

impl Read for SeedValue {
    fn read(tree: &Tree<'_>) -> Option<SeedValue> {
        whole(tree.get_ref()).or_else(|| tree.get_ref().as_str()?.trim().parse().ok()).map(SeedValue)
    }
}

/// Counts along two axes, as one number for both or as a pair.
#[derive(Clone, Copy)]
pub(crate) struct Size(pub [u32; 2]);

impl Size {
    pub(crate) const FORM: Form = Form::Either(&[Form::Count, Form::Pair(&Form::Count)]);
    pub(crate) const OF_CHUNKS: Form = Form::Worded(&Size::FORM, "a whole number of chunks from 1 up, or [x, z]");
}

impl Read for Size {
    fn read(tree: &Tree<'_>) -> Option<Size> {
        Read::read(tree).or(u32::read(tree).map(|side| [side; 2])).map(Size)
    }
}

/// A value, or none for the one word that its key takes in place of one, such as `"none"`.
#[derive(Clone, Copy)]
pub(crate) struct OrWord<T>(pub Option<T>);

impl<T: Read> Read for OrWord<T> {
    fn read(tree: &Tree<'_>) -> Option<Self> {
        if tree.get_ref().is_str() { Some(OrWord(None)) } else { T::read(tree).map(|value| OrWord(Some(value))) }
    }
}

/// How many rivers there are: a number, a switch or `"none"`.
#[derive(Clone, Copy)]
pub(crate) struct RiverAmount(pub f32);

impl RiverAmount {
    pub(crate) const FORM: Form = Form::Worded(
        &Form::Either(&[Form::Number(limits::RIVER_AMOUNT), Form::Switch, NONE]),
        "a number from {least} to {most}, or \"none\"",
    );
}

impl Read for RiverAmount {
    fn read(tree: &Tree<'_>) -> Option<RiverAmount> {
        let switch = tree.get_ref().as_bool().map(|on| f32::from(u8::from(on)));
        switch.or(OrWord::read(tree).map(|OrWord(amount)| amount.unwrap_or(0.0))).map(RiverAmount)
    }
}

/// Metres along x, and along z unless that follows from an image's shape.
#[derive(Clone, Copy)]
pub(crate) struct Lengths(f64, Option<f64>);

impl Lengths {
    const SIDE: Form = Form::Positive(4e7);
    /// Those of a whole image.
    pub(crate) const OF_IMAGE: Form = Form::Worded(
        &Form::Either(&[Lengths::SIDE, Form::Pair(&Lengths::SIDE)]),
        "metres from west to east, or [x, z], above 0 and up to {most}",
    );

    /// Both lengths, of something that has this shape unless told otherwise.
    pub(crate) fn or_in_proportion(self, [x, z]: [f64; 2]) -> [f64; 2] {
        [self.0, self.1.unwrap_or(self.0 * z / x)]
    }
}

impl Read for Lengths {
    fn read(tree: &Tree<'_>) -> Option<Lengths> {
        Read::read(tree).map(|[x, z]: [f64; 2]| Lengths(x, Some(z))).or(f64::read(tree).map(|x| Lengths(x, None)))
    }
}
