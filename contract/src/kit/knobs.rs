//! One setting of all of a kit's knobs.

use std::fmt;
use std::sync::Arc;

use super::{Description, Knob, KnobKind, KnobValue};
use crate::message::which_it_lacks;

/// A checked value for each of a kit's knobs, `size` and `pitch` aside.
#[derive(Clone, PartialEq)]
pub struct Knobs {
    pub(super) description: Arc<Description>,
    values: Vec<KnobValue>,
}

/// Why a knob could not be set.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum KnobError {
    /// The kit has no such knob.
    #[non_exhaustive]
    Unknown {
        /// The kit's name.
        kit: String,
        /// The name that was asked for.
        name: String,
    },
    /// The knob is `size` or `pitch`, which are set on the block.
    #[non_exhaustive]
    BlockKey {
        /// The knob's name.
        name: String,
    },
    /// The value has the wrong type, is out of range, or is not finite.
    #[non_exhaustive]
    Refused {
        /// The knob's name.
        name: String,
        /// The value that was given.
        value: KnobValue,
        /// What the knob takes.
        kind: KnobKind,
    },
}

impl Knobs {
    /// The value of a number knob, whole or not.
    ///
    /// # Panics
    /// If the kit declares no such knob.
    pub fn number(&self, name: &str) -> f32 {
        let Some(KnobValue::Number(number)) = self.get(name) else { self.undeclared("number", name) };
        *number as f32
    }

    /// The values of several number knobs: `let [height, width] = knobs.numbers(["height", "width"]);`
    ///
    /// # Panics
    /// If the kit lacks one of them.
    pub fn numbers<const N: usize>(&self, names: [&str; N]) -> [f32; N] {
        names.map(|name| self.number(name))
    }

    /// The value of a switch.
    ///
    /// # Panics
    /// If the kit declares no such knob.
    pub fn switch(&self, name: &str) -> bool {
        let Some(KnobValue::Switch(on)) = self.get(name) else { self.undeclared("switch", name) };
        *on
    }

    /// The chosen name of a choice.
    ///
    /// # Panics
    /// If the kit declares no such knob.
    pub fn choice(&self, name: &str) -> &str {
        let Some(KnobValue::Choice(option)) = self.get(name) else { self.undeclared("choice", name) };
        option
    }

    /// The value of the knob with exactly this name.
    pub fn get(&self, name: &str) -> Option<&KnobValue> {
        self.iter().find(|(knob, _)| knob.name == name).map(|(_, value)| value)
    }

    /// Each knob with its value, in the order of the description.
    pub fn iter(&self) -> impl Iterator<Item = (&Knob, &KnobValue)> {
        self.description.knobs.iter().zip(&self.values).filter(|(knob, _)| !knob.is_block_key())
    }

    /// The knobs that are not at their defaults.
    pub fn changed(&self) -> impl Iterator<Item = (&Knob, &KnobValue)> {
        self.iter().filter(|(knob, value)| knob.default != **value)
    }

    pub(super) fn defaults(description: Arc<Description>) -> Knobs {
        let values = description.knobs.iter().map(|knob| knob.default.clone()).collect();
        Knobs { description, values }
    }

    pub(super) fn set(&mut self, name: &str, value: KnobValue) -> Result<(), KnobError> {
        let mut knobs = self.description.knobs.iter().zip(&mut self.values);
        let Some((knob, slot)) = knobs.find(|(knob, _)| knob.name.eq_ignore_ascii_case(name)) else {
            return Err(KnobError::Unknown { kit: self.description.name.clone(), name: name.into() });
        };
        let name = knob.name.clone();
        if knob.is_block_key() {
            return Err(KnobError::BlockKey { name });
        }
        *slot = knob.accept(&value).ok_or_else(|| KnobError::Refused { name, value, kind: knob.kind.clone() })?;
        Ok(())
    }

    pub(crate) fn clearing(&self) -> f32 {
        self.number("clearing")
    }

    fn undeclared(&self, kind: &str, name: &str) -> ! {
        if self.description.knobs.iter().any(|knob| knob.name == name) {
            panic!("it reads `{name}` as a {kind}, and that knob is of another kind");
        }
        let lack = which_it_lacks(&mut self.description.knobs.iter().map(|knob| &knob.name));
        panic!("it reads the {kind} knob `{name}`, {lack}; declare it with `Description::knob`")
    }
}

impl fmt::Debug for Knobs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.changed().map(|(knob, value)| (&knob.name, value))).finish()
    }
}

impl fmt::Display for KnobError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            KnobError::Unknown { kit, name } => write!(f, "kit `{kit}` has no knob `{name}`"),
            KnobError::BlockKey { name } => write!(f, "`{name}` is set on the block, not among its knobs"),
            KnobError::Refused { name, value, kind } => write!(f, "knob `{name}` is {value}, and must be {kind}"),
        }
    }
}

impl std::error::Error for KnobError {}
