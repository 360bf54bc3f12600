//! What the caller owns. Each such value lies behind a header that knows how to drop it, so one function frees all.

use std::any::Any;
use std::ffi::{CString, c_char, c_void};
use std::mem::offset_of;
use std::ptr;

use crate::error::contain;

/// Frees a handle, a result or an error, with all that it points to. It does nothing with null.
///
/// Handles can be freed in any order. Freeing a scene or a collider stream waits for its threads to end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seamkit_free(owned: *const c_void) {
    if !owned.is_null() {
        // SAFETY: the caller got this pointer from `Owned::into_raw`, and gives it up.
        contain(|| unsafe {
            let header = owned.cast::<Header>().sub(1).cast_mut();
            ((*header).drop)(header);
        });
    }
}

/// A value for the caller, with all that it points to.
pub(crate) struct Owned<T>(Box<Block<T>>);

// SAFETY: what is built on one thread and given out on another points only into its own `Storage`, of plain data and
// `Arc`s.
unsafe impl<T> Send for Owned<T> {}

#[repr(C)]
struct Block<T> {
    header: Header,
    value: T,
    storage: Storage,
}

#[repr(C, align(16))]
struct Header {
    drop: unsafe fn(*mut Header),
}

impl<T> Owned<T> {
    pub(crate) fn new(make: impl FnOnce(&mut Storage) -> T) -> Owned<T> {
        const { assert!(offset_of!(Block<T>, value) == size_of::<Header>()) };
        let mut storage = Storage(Vec::new());
        // SAFETY: the header is the first field of the box that `into_raw` gave up.
        let header = Header { drop: |header| drop(unsafe { Box::from_raw(header.cast::<Block<T>>()) }) };
        Owned(Box::new(Block { header, value: make(&mut storage), storage }))
    }

    /// The value, to fill in what was not known when it was made.
    pub(crate) fn value(&mut self) -> &mut T {
        &mut self.0.value
    }

    pub(crate) fn into_raw(self) -> *mut T {
        Box::into_raw(self.0).cast::<Header>().wrapping_add(1).cast()
    }
}

/// The lists and texts that an [`Owned`] value points to.
pub(crate) struct Storage(Vec<Box<dyn Any>>);

impl Storage {
    /// Keeps a value alive, so that pointers to what it has on the heap stay valid.
    pub(crate) fn hold(&mut self, value: impl Any) {
        self.0.push(Box::new(value));
    }

    pub(crate) fn list<T: 'static>(&mut self, items: impl IntoIterator<Item = T>) -> *const T {
        let items = Vec::from_iter(items);
        let first = first(&items);
        self.hold(items);
        first
    }

    /// A list of values that have lists or texts of their own.
    pub(crate) fn each<A, T: 'static>(
        &mut self,
        items: impl IntoIterator<Item = A>,
        mut make: impl FnMut(A, &mut Storage) -> T,
    ) -> *const T {
        let items = Vec::from_iter(items.into_iter().map(|item| make(item, self)));
        self.list(items)
    }

    pub(crate) fn one<T: 'static>(&mut self, make: impl FnOnce(&mut Storage) -> T) -> *const T {
        let value = make(self);
        self.list([value])
    }

    pub(crate) fn text(&mut self, text: &str) -> *const c_char {
        self.list(c_string(text).into_bytes_with_nul()).cast()
    }
}

/// Where a list starts. An empty one is null.
pub(crate) fn first<T>(items: &[T]) -> *const T {
    if items.is_empty() { ptr::null() } else { items.as_ptr() }
}

pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}
