//! Which library this is.

use std::ffi::c_char;

/// Rises when a function or the layout of a struct changes, after which a program must be compiled again.
pub const ABI_VERSION: u32 = 1;

/// The `SEAMKIT_ABI_VERSION` that the library was built with. Call nothing else if it is not that of your header.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_abi_version() -> u32 {
    ABI_VERSION
}

/// The release, such as "0.1.0". The text is static: do not free it.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
