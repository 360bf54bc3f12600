//! The Rust side of the ES module: three exported functions that pass bytes.
//!
//! `js/index.js` asks for room with [`seamkit_room`], writes a request there, and calls [`seamkit_answer`]. No
//! pointer is ever followed on this side, and building it needs no tool but cargo.
//!
//! The decoders are a second program, which `js/decoders.js` starts only for an image or a kit file.

mod arrays;
mod decoders;
mod given;
mod kits;
mod options;
mod package;
mod requests;

use std::sync::{Mutex, MutexGuard, PoisonError};

use seamkit_contract::Registry;

pub use self::decoders::serve_decoders;
pub use self::kits::{seamkit_kit_answer, seamkit_kit_room};
pub use self::package::{DECODERS, package};
use self::requests::Module;

/// Turns the bytes of a request into those of its answer.
type Server = Box<dyn FnMut(&[u8]) -> Vec<u8> + Send>;

static SERVER: Mutex<Option<Server>> = Mutex::new(None);
/// The request, and then the answer.
static BYTES: Mutex<Vec<u8>> = Mutex::new(Vec::new());
/// The message of a panic, which on wasm cannot be caught. JavaScript reads it, and starts a fresh instance.
static LAST_WORDS: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Makes these the kits of the ES module. On wasm, this is all that the `seamkit` command does.
pub fn offer(registry: &Registry) {
    let mut module = Module::new(registry.clone());
    serve(Box::new(move |request| module.answer(request)));
}

fn serve(server: Server) {
    std::panic::set_hook(Box::new(|info| *lock(&LAST_WORDS) = counted(info.to_string().into())));
    *lock(&SERVER) = Some(server);
}

/// Where to write a request of so many bytes.
#[cfg_attr(target_family = "wasm", allow(unsafe_code), unsafe(no_mangle))]
pub extern "C" fn seamkit_room(length: usize) -> *mut u8 {
    let mut bytes = lock(&BYTES);
    *bytes = vec![0; length];
    bytes.as_mut_ptr()
}

/// Answers the request. It gives the place of the answer, which follows its length as a `u32`.
#[cfg_attr(target_family = "wasm", allow(unsafe_code), unsafe(no_mangle))]
pub extern "C" fn seamkit_answer() -> *const u8 {
    let mut bytes = lock(&BYTES);
    *bytes = counted(lock(&SERVER).as_mut().expect("`main` calls `seamkit::cli::run`")(&bytes));
    bytes.as_ptr()
}

/// The place of a panic's message, which follows its length as a `u32`; or null.
#[cfg_attr(target_family = "wasm", allow(unsafe_code), unsafe(no_mangle))]
pub extern "C" fn seamkit_last_words() -> *const u8 {
    Some(lock(&LAST_WORDS)).filter(|words| !words.is_empty()).map_or(std::ptr::null(), |words| words.as_ptr())
}

fn counted(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.splice(..0, (bytes.len() as u32).to_le_bytes());
    bytes
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
