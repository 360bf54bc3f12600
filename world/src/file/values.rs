//! The values that have a spelling of their own in a world file.
//!
//! Each is made from a [`Raw`] value, and its error completes "`key` is VALUE, and must be ...".

use std::ops::RangeInclusive;

use seamkit_contract::{Blend, ChunkPos, KnobKind, KnobValue, Pitch, Point};
use serde::Deserialize;
use serde::de::IgnoredAny;

/// Any TOML value. A whole number is one however it was written.
#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub(super) enum Raw {
    Natural(u64),
    Negative(i64),
    Number(f64),
    Switch(bool),
    Text(String),
    List(Vec<Raw>),
    Other(IgnoredAny),
}

impl Raw {
    fn number(&self) -> Option<f64> {
        match *self {
            Raw::Natural(whole) => Some(whole as f64),
            Raw::Negative(whole) => Some(whole as f64),
            Raw::Number(number) => Some(number),
            _ => None,
        }
    }

    fn number_pair(&self) -> Option<[f64; 2]> {
        let Raw::List(items) = self else { return None };
        let [a, b] = items.as_slice() else { return None };
        Some([a.number()?, b.number()?]).filter(|pair| pair.iter().all(|number| number.is_finite()))
    }

    fn is_none(&self) -> bool {
        matches!(self, Raw::Text(text) if text.trim().eq_ignore_ascii_case("none"))
    }

    fn whole<T: TryFrom<u64> + TryFrom<i64>>(&self) -> Option<T> {
        match *self {
            Raw::Natural(whole) => whole.try_into().ok(),
            Raw::Negative(whole) => whole.try_into().ok(),
            _ => None,
        }
    }

    fn whole_pair<T: TryFrom<u64> + TryFrom<i64>>(&self) -> Option<[T; 2]> {
        let Raw::List(items) = self else { return None };
        let [x, z] = items.as_slice() else { return None };
        Some([x.whole()?, z.whole()?])
    }
}

/// A whole number, bare or in quotes: most TOML tools cannot write one above 2^63 bare.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Raw")]
pub(super) struct SeedValue(pub u64);

impl TryFrom<Raw> for SeedValue {
    type Error = String;

    fn try_from(raw: Raw) -> Result<SeedValue, String> {
        let seed = if let Raw::Text(digits) = &raw { digits.trim().parse().ok() } else { raw.whole() };
        seed.map(SeedValue).ok_or_else(|| format!("a whole number from 0 to {}, bare or in quotes", u64::MAX))
    }
}

/// The metres of one of the four pitches.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Raw")]
pub(super) struct PitchValue(pub Pitch);

impl TryFrom<Raw> for PitchValue {
    type Error = KnobKind;

    fn try_from(raw: Raw) -> Result<PitchValue, KnobKind> {
        raw.number().and_then(Pitch::from_metres).map(PitchValue).ok_or(KnobKind::Pitch)
    }
}

/// A chunk within range, as `[x, z]`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Raw")]
pub(super) struct Place(pub ChunkPos);

impl TryFrom<Raw> for Place {
    type Error = String;

    fn try_from(raw: Raw) -> Result<Place, String> {
        let chunk = raw.whole_pair().map(|[x, z]| ChunkPos::new(x, z)).filter(|chunk| chunk.in_range());
        let expected = || format!("[x, z] in whole chunks of 64 m, each within ±{} (10,000 km)", ChunkPos::LIMIT);
        chunk.map(Place).ok_or_else(expected)
    }
}

/// Chunks along x and z, as one number or as `[x, z]`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Raw")]
pub(super) struct Size(pub [u32; 2]);

impl TryFrom<Raw> for Size {
    type Error = &'static str;

    fn try_from(raw: Raw) -> Result<Size, &'static str> {
        let size = raw.whole_pair().or(raw.whole().map(|side| [side; 2])).filter(|size| !size.contains(&0));
        size.map(Size).ok_or("a whole number of chunks from 1 up, or [x, z]")
    }
}

/// Metres, or `"none"` for a dry world.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Raw")]
pub(super) struct SeaLevel(pub Option<f32>);

impl TryFrom<Raw> for SeaLevel {
    type Error = &'static str;

    fn try_from(raw: Raw) -> Result<SeaLevel, &'static str> {
        match raw.number() {
            None if raw.is_none() => Ok(SeaLevel(None)),
            Some(metres) if metres.is_finite() => Ok(SeaLevel(Some(metres as f32))),
            _ => Err("a number of metres, or \"none\" for a dry world"),
        }
    }
}

/// How many rivers there are: a number, a switch or `"none"`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Raw")]
pub(super) struct RiverAmount(pub f32);

impl TryFrom<Raw> for RiverAmount {
    type Error = &'static str;

    fn try_from(raw: Raw) -> Result<RiverAmount, &'static str> {
        let amount = match raw {
            Raw::Switch(on) => Some(f32::from(u8::from(on))),
            _ if raw.is_none() => Some(0.0),
            _ => raw.number().map(|amount| amount as f32),
        };
        amount.map(RiverAmount).ok_or("a number from 0 to 3, or \"none\"")
    }
}

/// Two numbers, as `[low, high]`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Raw")]
pub(super) struct Interval(pub RangeInclusive<f32>);

impl TryFrom<Raw> for Interval {
    type Error = &'static str;

    fn try_from(raw: Raw) -> Result<Interval, &'static str> {
        raw.number_pair().map(|[low, high]| Interval(low as f32..=high as f32)).ok_or("two numbers, as [low, high]")
    }
}

/// A point, as `[x, z]` in metres.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Raw")]
pub(super) struct Metres(pub Point);

impl TryFrom<Raw> for Metres {
    type Error = &'static str;

    fn try_from(raw: Raw) -> Result<Metres, &'static str> {
        let pair = raw.number_pair().filter(|pair| pair.iter().all(|metres| metres.abs() <= 2e7));
        pair.map(|[x, z]| Metres(Point::new(x, z))).ok_or("[x, z] in metres, each within ±20,000 km")
    }
}

/// The name of a [`Blend`].
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum BlendName {
    Straight,
    Organic,
    None,
}

impl From<BlendName> for Blend {
    fn from(name: BlendName) -> Blend {
        match name {
            BlendName::Straight => Blend::Straight,
            BlendName::Organic => Blend::Organic,
            BlendName::None => Blend::None,
        }
    }
}

/// What some knob could take. Its own knob has the last word.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Raw")]
pub(super) struct KnobSetting(pub KnobValue);

impl TryFrom<Raw> for KnobSetting {
    type Error = &'static str;

    fn try_from(raw: Raw) -> Result<KnobSetting, &'static str> {
        let value = match &raw {
            Raw::Switch(on) => Some(KnobValue::Switch(*on)),
            Raw::Text(name) => Some(name.trim().into()),
            _ => raw.number().map(KnobValue::Number),
        };
        value.map(KnobSetting).ok_or("one number, true or false, or a name in quotes")
    }
}

/// Metres along x, and along z unless that follows from an image's shape.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Raw")]
pub(super) struct Lengths(f64, Option<f64>);

impl Lengths {
    /// Both lengths, of something that has this shape unless told otherwise.
    pub(super) fn or_in_proportion(self, [x, z]: [f64; 2]) -> [f64; 2] {
        [self.0, self.1.unwrap_or(self.0 * z / x)]
    }
}

impl TryFrom<Raw> for Lengths {
    type Error = &'static str;

    fn try_from(raw: Raw) -> Result<Lengths, &'static str> {
        let lengths = raw.number_pair().map(|[x, z]| Lengths(x, Some(z))).or(raw.number().map(|x| Lengths(x, None)));
        let sound = |&Lengths(x, z): &Lengths| [x, z.unwrap_or(x)].iter().all(|&side| side > 0.0 && side <= 4e7);
        lengths.filter(sound).ok_or("metres from west to east, or [x, z], above 0 and up to 40,000 km")
    }
}

/// An image's samples, as `[across, down]`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Raw")]
pub(super) struct Pixels(pub [u32; 2]);

impl TryFrom<Raw> for Pixels {
    type Error = &'static str;

    fn try_from(raw: Raw) -> Result<Pixels, &'static str> {
        Size::try_from(raw).map(|size| Pixels(size.0)).map_err(|_| "[across, down], in whole numbers from 1 up")
    }
}
