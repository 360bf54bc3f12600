//! One setting of a kit, as data.

use std::fmt;
use std::ops::RangeInclusive;

use crate::decimal;
use crate::units::Pitch;

/// A setting that a kit offers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Knob {
    /// Lower-case letters, digits, `_` and `-`, starting with a letter.
    pub name: String,
    /// The type and range.
    pub kind: KnobKind,
    /// The value when none is given.
    pub default: KnobValue,
    /// The unit, such as `m`. It is empty for a plain number.
    pub unit: String,
    /// One line on what it does.
    pub help: String,
    /// Whether it moves the ground. If not, it must leave every height as it is.
    pub geometry: bool,
}

/// The values that a knob takes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum KnobKind {
    /// Any number in the range.
    Number(RangeInclusive<f64>),
    /// A whole number in the range.
    Whole(RangeInclusive<i32>),
    /// On or off.
    Switch,
    /// One of these names.
    Choice(Vec<String>),
    /// The metres of one of the four [`Pitch`]es.
    Pitch,
}

/// The value of a knob.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum KnobValue {
    /// Of a [`KnobKind::Number`], [`KnobKind::Whole`] or [`KnobKind::Pitch`].
    Number(f64),
    /// Of a [`KnobKind::Switch`].
    Switch(bool),
    /// Of a [`KnobKind::Choice`].
    Choice(String),
}

impl Knob {
    /// A knob that takes any number in a range.
    pub fn number(name: &str, range: RangeInclusive<f64>, default: f64, help: &str) -> Knob {
        Knob::new(name, KnobKind::Number(range), default.into(), help)
    }

    /// A knob that takes a whole number in a range.
    pub fn whole(name: &str, range: RangeInclusive<i32>, default: i32, help: &str) -> Knob {
        Knob::new(name, KnobKind::Whole(range), default.into(), help)
    }

    /// A knob that is on or off.
    pub fn switch(name: &str, default: bool, help: &str) -> Knob {
        Knob::new(name, KnobKind::Switch, default.into(), help)
    }

    /// A knob that takes one of some names. The first is the default.
    pub fn choice(name: &str, options: &[&str], help: &str) -> Knob {
        let default = options.first().copied().unwrap_or_default().into();
        Knob::new(name, KnobKind::Choice(options.iter().map(|&option| option.into()).collect()), default, help)
    }

    /// Sets the unit.
    #[inline(never)]
    pub fn unit(self, unit: &str) -> Knob {
        Knob { unit: unit.into(), ..self }
    }

    /// Marks a knob that changes looks and moves no ground.
    #[inline(never)]
    pub fn cosmetic(self) -> Knob {
        Knob { geometry: false, ..self }
    }

    /// Whether this is `size` or `pitch`. They belong to the block, and a kit never sees their values.
    pub fn is_block_key(&self) -> bool {
        matches!(self.name.as_str(), "size" | "pitch")
    }

    /// `value` in its one proper spelling, if the knob takes it.
    pub fn accept(&self, value: &KnobValue) -> Option<KnobValue> {
        match (&self.kind, value) {
            (KnobKind::Choice(options), KnobValue::Choice(name)) => {
                options.iter().find(|option| option.eq_ignore_ascii_case(name)).cloned().map(KnobValue::Choice)
            }
            (KnobKind::Switch, KnobValue::Switch(_)) => Some(value.clone()),
            (kind, &KnobValue::Number(number)) => {
                let fits = match kind {
                    KnobKind::Whole(_) => number.fract() == 0.0,
                    KnobKind::Pitch => Pitch::from_metres(number).is_some(),
                    _ => true,
                };
                // Adding zero turns -0 into 0.
                (fits && kind.range()?.contains(&number)).then_some(KnobValue::Number(number + 0.0))
            }
            _ => None,
        }
    }

    fn new(name: &str, kind: KnobKind, default: KnobValue, help: &str) -> Knob {
        Knob { name: name.into(), kind, default, unit: String::new(), help: help.into(), geometry: true }
    }

    pub(crate) fn of_the_framework() -> Vec<Knob> {
        vec![
            Knob::whole("size", 1..=4, 1, "Side of a lone block; in a world a block has any size").unit("chunks"),
            Knob::new("pitch", KnobKind::Pitch, 1.0.into(), "Distance between vertices").unit("m"),
            Knob::number("clearing", 0.0..=240.0, 0.0, "Width of a level area in the middle, shrunk to fit").unit("m"),
        ]
    }

    pub(super) fn flaw(&self) -> Option<String> {
        if self.kind.range().is_some_and(|range| !(range.end() - range.start()).is_finite()) {
            return Some("its range must be finite".into());
        }
        if let KnobKind::Choice(options) = &self.kind
            && let Some(flaw) = options.iter().find_map(|option| super::description::name_flaw(option))
        {
            return Some(flaw);
        }
        self.accept(&self.default).is_none().then(|| format!("its default, {}, must be {}", self.default, self.kind))
    }
}

impl KnobKind {
    /// The least and greatest value, if the values are numbers.
    pub fn range(&self) -> Option<RangeInclusive<f64>> {
        match self {
            KnobKind::Number(range) => Some(range.clone()),
            KnobKind::Whole(range) => Some(f64::from(*range.start())..=f64::from(*range.end())),
            KnobKind::Pitch => Some(0.5..=4.0),
            KnobKind::Switch | KnobKind::Choice(_) => None,
        }
    }
}

/// Says which values are allowed, such as "a number from 0 to 8".
impl fmt::Display for KnobKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            KnobKind::Number(range) => write!(f, "a number from {} to {}", range.start(), range.end()),
            KnobKind::Whole(range) => write!(f, "a whole number from {} to {}", range.start(), range.end()),
            KnobKind::Switch => f.write_str("true or false"),
            KnobKind::Choice(options) => write!(f, "one of {}", options.join(", ")),
            KnobKind::Pitch => f.write_str("0.5, 1, 2 or 4"),
        }
    }
}

impl KnobValue {
    /// Reads a value as typed on a command line: a number, `true` or `false`, or else a name.
    pub fn parse(text: &str) -> KnobValue {
        let text = text.trim();
        let switch = || text.to_ascii_lowercase().parse().map(KnobValue::Switch);
        decimal::parse(text).map(KnobValue::Number).or_else(|| switch().ok()).unwrap_or_else(|| text.into())
    }
}

/// Prints what [`KnobValue::parse`] reads back.
impl fmt::Display for KnobValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            KnobValue::Number(number) if number.abs() >= 1e15 => write!(f, "{number:e}"),
            KnobValue::Number(number) => number.fmt(f),
            KnobValue::Switch(on) => on.fmt(f),
            KnobValue::Choice(name) => name.fmt(f),
        }
    }
}

impl From<f64> for KnobValue {
    fn from(number: f64) -> KnobValue {
        KnobValue::Number(number)
    }
}

impl From<i32> for KnobValue {
    fn from(number: i32) -> KnobValue {
        KnobValue::Number(number.into())
    }
}

impl From<bool> for KnobValue {
    fn from(on: bool) -> KnobValue {
        KnobValue::Switch(on)
    }
}

impl From<&str> for KnobValue {
    fn from(name: &str) -> KnobValue {
        KnobValue::Choice(name.into())
    }
}
