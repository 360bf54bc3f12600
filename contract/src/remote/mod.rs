//! The interface between a host and a kit whose code runs elsewhere, as that of a kit file does.
//!
//! The host makes a *call* for each part of the kit that a chunk needs: a feature, the shape, the paint. During a call
//! the guest asks *questions*: for the call's arguments, for the base, and last to hand over its reply. All of it is
//! bytes. This module knows nothing of WebAssembly.
//!
//! The host keeps the fades, the skirt, the guards and the blend, and trusts nothing that comes back.
//!
//! # How it grows
//!
//! A guest gets only what it asks for, so a new input is a new question, which older guests never ask. A new output is
//! a new call, which the host makes only of a guest whose [`INTERFACE`] has it. Nothing else may change.
//!
//! Version 1 is pinned. A value has no room for more fields, so a type that gains one keeps its old form for the guests
//! and the files of earlier versions. `CONTRIBUTING.md` has the rules.

mod answers;
mod encoding;
mod guest;
mod host;
mod messages;
mod stored;
mod values;

use std::sync::Arc;

pub use self::guest::{Guest, Host, tell_panic};
pub use self::host::describe;
pub(crate) use self::host::{Session, parts};
pub use self::stored::{assets_of, read_description, write_description};
use crate::fault::FaultKind;
use crate::kit::{Code, Description, KitError, Recipe};
pub use crate::material::{absent_asset, home_of};

/// The version of the interface. A host runs every guest of this version or an earlier one.
pub const INTERFACE: u32 = 1;
/// The seconds that a kit may work on one chunk.
pub const SECONDS: u32 = 5;

/// A kit's code, ready to run.
pub trait Program: Send + Sync {
    /// A guest that has run nothing yet. Each chunk gets its own, so that no state passes from one to the next.
    ///
    /// # Errors
    /// If it cannot be started.
    fn start(&self) -> Result<Box<dyn Instance>, FaultKind>;

    /// The same code, with the bits that another processor might give each NaN.
    fn with_other_nans(&self) -> Option<Arc<dyn Program>> {
        None
    }
}

/// A running [`Program`].
pub trait Instance {
    /// Has the guest serve one call, whose arguments are `length` bytes.
    ///
    /// # Errors
    /// With the first error of `answer`, or if the guest had to be stopped.
    fn call(&mut self, length: u32, answer: &mut Answer) -> Result<(), FaultKind>;
}

/// Takes a guest's question, and fills the room that it has made for the answer.
pub type Answer<'a> = dyn FnMut(&[u8], &mut [u8]) -> Result<(), FaultKind> + 'a;

/// The kit of a program, with its knobs at their defaults.
///
/// # Errors
/// If the description is flawed.
pub fn recipe(description: Description, program: Arc<dyn Program>, sha256: &str) -> Result<Recipe, KitError> {
    Recipe::of(description, Code::Packed { program, sha256: sha256.into() })
}

/// A kit file's recipe on [`Program::with_other_nans`].
pub fn with_other_nans(recipe: &Recipe) -> Option<Recipe> {
    let (Code::Packed { program, sha256 }, mut other) = (&recipe.code, recipe.clone()) else { return None };
    other.code = Code::Packed { program: program.with_other_nans()?, sha256: sha256.clone() };
    Some(other)
}

/// The fault of a guest that says what the interface has no meaning for.
pub fn broke_interface(how: &str) -> FaultKind {
    FaultKind::Crash(format!("it broke the interface of kit files: {how}; get the file again, or pack it again"))
}
