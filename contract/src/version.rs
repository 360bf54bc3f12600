//! The versions of the contract.

use std::fmt;

/// A version of the contract. It chooses the base, and how a layout places its kits. Older versions order first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Contract {
    /// Hills and streams, for worlds of a few kilometres. It is what a world has unless it asks for another.
    #[default]
    One,
    /// Eroded land with mountain ranges, great rivers and climates.
    Two,
}

impl Contract {
    /// Every version, oldest first.
    pub const ALL: &[Contract] = &[Contract::One, Contract::Two];
    /// The version that a new world should have.
    pub const LATEST: Contract = Contract::Two;

    /// Its number, as in a world file.
    pub const fn number(self) -> u32 {
        self as u32 + 1
    }

    /// The version with this number, if there is one.
    pub fn from_number(number: u32) -> Option<Contract> {
        Contract::ALL.iter().copied().find(|contract| contract.number() == number)
    }
}

/// Prints the number.
impl fmt::Display for Contract {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}
