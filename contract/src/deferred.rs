//! Marks code that the ES module keeps out of the file which every program loads.

/// Does `work`. In the ES module this first loads `decoders.wasm`, which holds all code that only such work reaches.
///
/// `seamkit module` finds the copies of this function by its name. It follows direct calls and closures, so a function
/// behind a pointer or another `dyn` needs a mark of its own.
#[inline(never)]
pub fn in_the_decoders<T>(work: impl FnOnce() -> T) -> T {
    work()
}
