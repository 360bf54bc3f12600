//! Why a kit file cannot be used.

use std::fmt;

/// Why a kit file cannot be used. It prints as the cause and the way out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KitFileError(pub(crate) String);

impl KitFileError {
    pub(crate) fn damaged(how: impl fmt::Display) -> KitFileError {
        KitFileError(format!("the kit file is damaged ({how}); get it again, or pack it again"))
    }
}

impl fmt::Display for KitFileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for KitFileError {}
