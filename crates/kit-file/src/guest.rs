//! The guest's side, which is compiled into each kit file.

#![allow(unsafe_code)]

use std::cell::RefCell;

use seamkit_contract::remote::{Guest, Host, tell_panic};
use seamkit_contract::{Kit, Recipe};

#[link(wasm_import_module = "seamkit")]
unsafe extern "C" {
    fn ask(question: *const u8, length: usize, answer: *mut u8, room: usize);
}

struct Import;

impl Host for Import {
    fn ask(&self, question: &[u8], answer: &mut [u8]) {
        // SAFETY: the host reads only the first slice, and writes only the second.
        unsafe { ask(question.as_ptr(), question.len(), answer.as_mut_ptr(), answer.len()) }
    }
}

thread_local! {
    static GUEST: RefCell<Option<Guest<'static>>> = const { RefCell::new(None) };
}

/// Serves one call. The module's export, which `seamkit pack` writes, is this and nothing else.
pub fn serve<K: Kit + 'static>(length: u32, kit: fn() -> K) {
    let start = || {
        std::panic::set_hook(Box::new(|info| {
            let place = info.location().map(|place| format!(" (at {place})")).unwrap_or_default();
            tell_panic(&Import, &format!("{}{place}", info.payload_as_str().unwrap_or("no message")));
        }));
        Guest::new(&Import, Recipe::new(kit()).unwrap_or_else(|error| panic!("{error}")))
    };
    GUEST.with_borrow_mut(|guest| guest.get_or_insert_with(start).serve(length));
}
