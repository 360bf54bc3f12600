//! Arguments, checked where they enter. Each message names the argument as the header does.

use std::ffi::{CStr, c_char};
use std::fmt::{Debug, Display};
use std::mem::MaybeUninit;
use std::ops::RangeInclusive;
use std::sync::{Mutex, MutexGuard};
use std::{ptr, slice};

use crate::error::{ErrorKind, Failure};

pub(crate) fn refuse(message: impl Display) -> Failure {
    Failure::new(ErrorKind::Argument, message)
}

pub(crate) fn given<T>(pointer: Option<T>, name: &str) -> Result<T, Failure> {
    pointer.ok_or_else(|| refuse(format!("`{name}` is null")))
}

/// Where a plain result goes. It is all zeros if the call fails.
pub(crate) fn output<'a, T: Default>(place: Option<&'a mut MaybeUninit<T>>, name: &str) -> Result<&'a mut T, Failure> {
    Ok(given(place, name)?.write(T::default()))
}

/// Where a pointer to an owned result goes. It is null if the call fails.
pub(crate) fn owner<'a, T>(place: Option<&'a mut MaybeUninit<*mut T>>, name: &str) -> Result<&'a mut *mut T, Failure> {
    Ok(given(place, name)?.write(ptr::null_mut()))
}

pub(crate) fn within<T: PartialOrd + Debug>(value: T, range: RangeInclusive<T>, name: &str) -> Result<T, Failure> {
    match range.contains(&value) {
        true => Ok(value),
        false => {
            Err(refuse(format!("`{name}` is {value:?}; it must be from {:?} to {:?}", range.start(), range.end())))
        }
    }
}

pub(crate) fn finite<const N: usize>(values: [f64; N], name: &str) -> Result<[f64; N], Failure> {
    match values.iter().all(|value| value.is_finite()) {
        true => Ok(values),
        false => Err(refuse(format!("`{name}` is {values:?}; it must be finite"))),
    }
}

/// The state of a handle whose calls take turns.
pub(crate) fn locked<'a, T>(state: &'a Mutex<T>, name: &str) -> Result<MutexGuard<'a, T>, Failure> {
    let message = || format!("an earlier call on `{name}` panicked; free it, and make a new one");
    state.lock().map_err(|_| Failure::new(ErrorKind::Panic, message()))
}

/// # Safety
/// The pointer is null, or points to bytes that end in a 0.
pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str, Failure> {
    // SAFETY: as above.
    let text = unsafe { CStr::from_ptr(given((!pointer.is_null()).then_some(pointer), name)?) };
    text.to_str().map_err(|_| refuse(format!("`{name}` is {text:?}; it must be UTF-8")))
}

/// # Safety
/// The pointer is null, or points to `count` items.
pub(crate) unsafe fn list<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T], Failure> {
    if count == 0 {
        return Ok(&[]);
    }
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(refuse(format!(
            "`{name}` has {count} items, which no memory holds; is a negative number the cause?"
        )));
    }
    // SAFETY: as above.
    Ok(unsafe { slice::from_raw_parts(given((!pointer.is_null()).then_some(pointer), name)?, count) })
}
