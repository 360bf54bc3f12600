//! The values that a key takes.

use std::fmt;
use std::ops::RangeInclusive;

use seamkit_contract::{Colour, Contract, KnobKind, Pitch};
use toml::de::DeValue;

use super::Table;
use super::read::Read;
use crate::file::syntax::{Tree, number, whole};
use crate::file::values::SeedValue;

/// The values that a key takes. It prints as the end of "`key` is VALUE, and must be ...".
///
/// A whole number may be written `2.0`, and a name in any letter case.
#[derive(Debug)]
pub enum Form {
    /// A finite number in a range, whose ends may be infinite.
    Number(RangeInclusive<f32>),
    /// A finite number above 0, and up to this one.
    Positive(f32),
    /// A whole number in a range.
    Whole(RangeInclusive<i32>),
    /// A whole number from 1 up.
    Count,
    /// A version of the contract that this release has.
    Contract,
    /// A whole number of 64 bits, bare or in quotes.
    Seed,
    /// The metres of a pitch.
    Pitch,
    /// `true` or `false`.
    Switch,
    /// Any text.
    Text,
    /// `"#rrggbb"`.
    Colour,
    /// One of these names.
    Choice(&'static [&'static str]),
    /// The name of a kit.
    Kit,
    /// A table of the knobs of the kit that is named beside it.
    Knobs,
    /// A list of two.
    Pair(&'static Form),
    /// A list of so many.
    List(&'static Form, RangeInclusive<usize>),
    /// A table.
    Table(&'static Table),
    /// A table whose keys are single letters, or colours.
    Legend(&'static Form),
    /// A table whose keys are the names of kits.
    Kits(&'static Form),
    /// Any of these, of which at most one is a table.
    Either(&'static [Form]),
    /// A form that messages put in these words. There, as in a key's help, `{least}` and `{most}` stand for the ends of
    /// its first range.
    Worded(&'static Form, &'static str),
}

impl Form {
    /// Whether a value is of this form, as far as can be told without looking into a table or a long list.
    pub(crate) fn takes(&self, value: &DeValue<'_>) -> bool {
        // Ranges hold the number as it will be stored.
        let finite = || number(value).filter(|number| number.is_finite());
        let tree = || Tree::new(0..0, value.clone());
        match self {
            Form::Number(range) => finite().is_some_and(|number| range.contains(&(number as f32))),
            Form::Positive(most) => finite().is_some_and(|number| number > 0.0 && number as f32 <= *most),
            Form::Whole(range) => whole::<i32>(value).is_some_and(|whole| range.contains(&whole)),
            Form::Count => whole::<u32>(value).is_some_and(|count| count > 0),
            Form::Contract => Contract::read(&tree()).is_some(),
            Form::Seed => SeedValue::read(&tree()).is_some(),
            Form::Pitch => Pitch::read(&tree()).is_some(),
            Form::Colour => Colour::read(&tree()).is_some(),
            Form::Switch => value.is_bool(),
            Form::Text | Form::Kit => value.is_str(),
            Form::Choice(names) => {
                value.as_str().is_some_and(|text| names.iter().any(|name| name.eq_ignore_ascii_case(text.trim())))
            }
            Form::Pair(item) => {
                value.as_array().is_some_and(|pair| pair.len() == 2 && pair.iter().all(|it| item.takes(it.get_ref())))
            }
            Form::List(_, count) => value.as_array().is_some_and(|items| count.contains(&items.len())),
            Form::Table(_) | Form::Knobs | Form::Legend(_) | Form::Kits(_) => value.is_table(),
            Form::Either(forms) => forms.iter().any(|form| form.takes(value)),
            Form::Worded(form, _) => form.takes(value),
        }
    }

    /// The forms that it allows, with no wording and no alternatives left in them.
    pub fn alternatives(&self) -> Vec<&Form> {
        match self {
            Form::Either(forms) => forms.iter().flat_map(Form::alternatives).collect(),
            Form::Worded(form, _) => form.alternatives(),
            form => vec![form],
        }
    }

    /// `words` with the ends of its first range filled in.
    pub(crate) fn with_bounds(&self, words: &str) -> String {
        let Some([least, most]) = self.bounds() else { return words.into() };
        words.replace("{least}", &least.to_string()).replace("{most}", &most.to_string())
    }

    fn bounds(&self) -> Option<[f32; 2]> {
        self.alternatives().into_iter().find_map(|form| match form {
            Form::Number(range) => Some([*range.start(), *range.end()]),
            Form::Positive(most) => Some([0.0, *most]),
            Form::Whole(range) => Some([*range.start() as f32, *range.end() as f32]),
            Form::Pair(item) => item.bounds(),
            _ => None,
        })
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Form::Number(range) => match (*range.start(), *range.end()) {
                (f32::NEG_INFINITY, f32::INFINITY) => f.write_str("a number"),
                (least, f32::INFINITY) => write!(f, "a number from {least} up"),
                (least, most) => write!(f, "a number from {least} to {most}"),
            },
            Form::Positive(f32::INFINITY) => f.write_str("a number above 0"),
            Form::Positive(most) => write!(f, "a number above 0 and up to {most}"),
            Form::Whole(range) => write!(f, "a whole number from {} to {}", range.start(), range.end()),
            Form::Count => f.write_str("a whole number from 1 up"),
            Form::Contract => write!(f, "a whole number from 1 to {}", Contract::LATEST),
            Form::Seed => write!(f, "a whole number from 0 to {}, bare or in quotes", u64::MAX),
            Form::Pitch => KnobKind::Pitch.fmt(f),
            Form::Switch => f.write_str("true or false"),
            Form::Text => f.write_str("text in quotes"),
            Form::Kit => f.write_str("a kit's name in quotes"),
            Form::Colour => f.write_str("a colour such as \"#b39a74\", in quotes"),
            Form::Choice([name]) => write!(f, "\"{name}\""),
            Form::Choice(names) => write!(f, "one of \"{}\"", names.join("\", \"")),
            Form::Pair(item) => write!(f, "[low, high], each {item}"),
            Form::List(_, count) => match (count.start(), count.end()) {
                (0, &usize::MAX) => f.write_str("a list"),
                (least, &usize::MAX) => write!(f, "a list of {least} or more"),
                (least, most) => write!(f, "a list of {least} to {most}"),
            },
            Form::Table(_) | Form::Knobs | Form::Legend(_) | Form::Kits(_) => {
                f.write_str("a table, such as `{ name = value }`")
            }
            Form::Either(forms) => f.write_str(&Vec::from_iter(forms.iter().map(Form::to_string)).join(", or ")),
            Form::Worded(form, words) => f.write_str(&form.with_bounds(words)),
        }
    }
}
