//! No line of colour on a seam.

use crate::finding::Flaw;
use crate::survey::{Attribute, Contact};

pub(crate) fn inspect(seam: &Contact) -> Option<Flaw> {
    seam.first_unequal(&[Attribute::COLOUR, Attribute::SURFACES, Attribute::MATERIALS])
}
