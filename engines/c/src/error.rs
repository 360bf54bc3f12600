//! Errors as values, and the boundary that no panic crosses.

use std::any::Any;
use std::ffi::c_char;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

use seamkit::scene::SceneError;
use seamkit::{ChunkError, EditError, Fault, FileError};

use crate::owned::{Owned, Storage};

/// Why a call failed.
#[repr(C)]
pub struct Error {
    /// What sort of failure it is.
    pub kind: ErrorKind,
    /// The line at fault in a world file or an edit's text, from 1. It is 0 if there is none.
    pub line: u32,
    /// The column at fault, in characters from 1. It is 0 if there is none.
    pub column: u32,
    /// The whole message, fit for a log. It may have several lines.
    pub message: *const c_char,
}

/// The sorts of failure.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum ErrorKind {
    /// An argument is null, out of range or not UTF-8.
    Argument = 1,
    /// A world file, a file that it names or an edit's text cannot be used.
    File = 2,
    /// The chunk is not in the world.
    Outside = 3,
    /// A kit broke the contract in a chunk or a far tile, which cannot be built.
    Fault = 4,
    /// An edit was refused. Nothing has changed.
    Edit = 5,
    /// A bug in seamkit. Free the handle that the call was made on.
    Panic = 6,
    /// The system would not start a thread.
    System = 7,
}

/// Panics inside the library, and so returns an error of the kind `SEAMKIT_ERROR_KIND_PANIC`. A binding can test itself
/// with it. Like any panic, it also prints its message to standard error.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_provoke_panic() -> *mut Error {
    guard(|| panic!("seamkit_provoke_panic was called"))
}

/// An [`Error`] before it is handed over.
pub(crate) struct Failure {
    kind: ErrorKind,
    position: Option<(usize, usize)>,
    message: String,
}

impl Failure {
    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Failure {
        Failure { kind, position: None, message: message.to_string() }
    }

    fn of_panic(payload: Box<dyn Any + Send>) -> Failure {
        let text = payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str));
        Failure::new(ErrorKind::Panic, format!("a bug in seamkit: {}", text.unwrap_or("it panicked")))
    }

    pub(crate) fn stored(&self, storage: &mut Storage) -> Error {
        let (line, column) = self.position.unwrap_or_default();
        Error { kind: self.kind, line: line as u32, column: column as u32, message: storage.text(&self.message) }
    }
}

/// Runs the body of an exported function.
pub(crate) fn guard(body: impl FnOnce() -> Result<(), Failure>) -> *mut Error {
    match catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|payload| Err(Failure::of_panic(payload))) {
        Ok(()) => ptr::null_mut(),
        Err(failure) => Owned::new(|storage| failure.stored(storage)).into_raw(),
    }
}

/// Runs the body of an exported function that has no way to fail. The panic's hook has printed its message.
pub(crate) fn contain(body: impl FnOnce()) {
    drop(catch_unwind(AssertUnwindSafe(body)));
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Failure {
        Failure { position: error.position(), ..Failure::new(ErrorKind::File, error) }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Failure {
        Failure::new(ErrorKind::Fault, fault)
    }
}

impl From<ChunkError> for Failure {
    fn from(error: ChunkError) -> Failure {
        Failure::new(if matches!(error, ChunkError::Outside(_)) { ErrorKind::Outside } else { ErrorKind::Fault }, error)
    }
}

impl From<EditError> for Failure {
    fn from(error: EditError) -> Failure {
        Failure::new(ErrorKind::Edit, error)
    }
}

impl From<SceneError> for Failure {
    fn from(error: SceneError) -> Failure {
        let kind = match error {
            SceneError::Setting { .. } | SceneError::UnknownLayer { .. } => ErrorKind::Argument,
            SceneError::Asset(_) => ErrorKind::File,
            SceneError::Stream(_) => ErrorKind::System,
            SceneError::Stopped => ErrorKind::Panic,
            _ => ErrorKind::Fault,
        };
        Failure::new(kind, error)
    }
}
