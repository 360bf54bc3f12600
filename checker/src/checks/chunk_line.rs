//! The lines between the chunks of one block, where no skirt hides a mistake.

use crate::finding::Flaw;
use crate::survey::{Attribute, Contact};

pub(crate) fn inspect(line: &Contact) -> Option<Flaw> {
    line.first_unequal(&Attribute::ALL)
}
