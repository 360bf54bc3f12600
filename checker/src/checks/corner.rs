//! Where up to four blocks meet in one vertex.

use crate::finding::Flaw;
use crate::survey::{Attribute, Contact};

pub(crate) fn inspect(corner: &Contact) -> Option<Flaw> {
    corner.first_unequal(&Attribute::ALL)
}
