//! Kit files on the browser's own WebAssembly. `js/kits.js` holds their modules and instances, each under a number.

use std::sync::{Arc, Mutex};

use scoped_tls_hkt::scoped_thread_local;
use seamkit_contract::FaultKind;
use seamkit_contract::remote::{Answer, Instance, Program, SECONDS, broke_interface};

use crate::lock;

scoped_thread_local!(static mut ANSWER: for<'a> &'a mut Answer<'a>);

/// A guest's question, and after it the room for the answer.
static QUESTION: Mutex<Vec<u8>> = Mutex::new(Vec::new());
/// Why the last question had no answer.
static FAILURE: Mutex<Option<FaultKind>> = Mutex::new(None);

/// What JavaScript is told to do. `js/kits.js` has the same numbers.
#[derive(Clone, Copy)]
enum Order {
    Compile,
    Start,
    Call,
    Release,
}

/// A module or an instance that JavaScript holds.
struct Held(u32);

/// The program of a module that is valid and stoppable.
pub(crate) fn compile(module: &[u8]) -> Result<Arc<dyn Program>, String> {
    match order(Order::Compile, module.as_ptr().expose_provenance() as u32, module.len() as u32) {
        0 => Err("this browser cannot compile it".into()),
        number => Ok(Arc::new(Held(number))),
    }
}

impl Program for Held {
    fn start(&self) -> Result<Box<dyn Instance>, FaultKind> {
        match order(Order::Start, self.0, SECONDS) {
            0 => Err(FaultKind::Crash("it cannot be started".into())),
            number => Ok(Box::new(Held(number))),
        }
    }
}

impl Instance for Held {
    fn call(&mut self, length: u32, answer: &mut Answer) -> Result<(), FaultKind> {
        let ended = ANSWER.set(answer, || order(Order::Call, self.0, length));
        Err(match (lock(&FAILURE).take(), ended) {
            (Some(failure), _) => failure,
            (None, 0) => return Ok(()),
            (None, 1) => FaultKind::Hang,
            (None, 2) => broke_interface("it named bytes that lie outside its memory, or overlap"),
            (None, _) => FaultKind::Crash("it aborted, overflowed its stack, or ran out of memory".into()),
        })
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        order(Order::Release, self.0, 0);
    }
}

/// Where to write a guest's question. With the room for its answer, it has so many bytes.
#[cfg_attr(target_family = "wasm", allow(unsafe_code), unsafe(no_mangle))]
pub extern "C" fn seamkit_kit_room(length: usize) -> *mut u8 {
    let mut bytes = lock(&QUESTION);
    *bytes = vec![0; length];
    bytes.as_mut_ptr()
}

/// Answers the question, which is the first `length` of those bytes, in the rest. It says whether there is an answer.
#[cfg_attr(target_family = "wasm", allow(unsafe_code), unsafe(no_mangle))]
pub extern "C" fn seamkit_kit_answer(length: usize) -> bool {
    let mut bytes = lock(&QUESTION);
    let (question, room) = bytes.split_at_mut(length);
    ANSWER.with(|answer| answer(question, room)).map_err(|failure| *lock(&FAILURE) = Some(failure)).is_ok()
}

#[cfg(target_family = "wasm")]
#[expect(unsafe_code, reason = "it is an import")]
fn order(what: Order, first: u32, second: u32) -> u32 {
    #[link(wasm_import_module = "kits")]
    unsafe extern "C" {
        /// It writes nowhere but in the room that it is given.
        safe fn order(what: u32, first: u32, second: u32) -> u32;
    }
    order(what as u32, first, second)
}

#[cfg(not(target_family = "wasm"))]
fn order(_: Order, _: u32, _: u32) -> u32 {
    unreachable!("only JavaScript sends requests")
}
