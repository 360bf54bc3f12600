//! The files that a world names, from the host's own assets.

use std::ffi::{c_char, c_void};
use std::io;

use crate::argument::{given, list, text};
use crate::error::{Error, guard};
use crate::owned::c_string;

/// Hands over the files that a world or an edit names: kit files, images and models.
///
/// The callbacks run on the calling thread, and only during the call that was given them. They must not throw or jump
/// out.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Files {
    /// Passed to the callbacks as it is.
    pub context: *mut c_void,
    /// Answers with `seamkit_reply_bytes` or `seamkit_reply_error`. With no answer, the file does not exist. The name
    /// is as the world file has it, but with `/` between folders. It may be absolute, or hold `..`.
    pub read: Option<unsafe extern "C" fn(context: *mut c_void, name: *const c_char, reply: *mut Reply)>,
    /// Calls `seamkit_reply_name` for each thing in a folder, whose name is empty or ends in `/`. It may be null: only
    /// an elevation that is a folder of tiles, or has sidecar files, needs it.
    pub list: Option<unsafe extern "C" fn(context: *mut c_void, folder: *const c_char, reply: *mut Reply)>,
}

/// Takes a callback's answer. It is the library's, and lasts until the callback returns.
#[derive(Default)]
pub struct Reply {
    file: Option<io::Result<Vec<u8>>>,
    names: Vec<String>,
}

/// Answers `read` with the whole file. The bytes are copied, and stay yours.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seamkit_reply_bytes(reply: Option<&mut Reply>, bytes: *const u8, size: usize) -> *mut Error {
    guard(|| {
        // SAFETY: the header's rules.
        given(reply, "reply")?.file = Some(Ok(unsafe { list(bytes, size, "bytes") }?.to_vec()));
        Ok(())
    })
}

/// Answers `read` with why the file cannot be had. The message becomes part of the error of the call that asked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seamkit_reply_error(reply: Option<&mut Reply>, message: *const c_char) -> *mut Error {
    guard(|| {
        // SAFETY: the header's rules.
        given(reply, "reply")?.file = Some(Err(io::Error::other(unsafe { text(message, "message") }?)));
        Ok(())
    })
}

/// Adds a name to the answer to `list`. That of a folder ends in `/`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seamkit_reply_name(reply: Option<&mut Reply>, name: *const c_char) -> *mut Error {
    guard(|| {
        // SAFETY: the header's rules.
        given(reply, "reply")?.names.push(unsafe { text(name, "name") }?.into());
        Ok(())
    })
}

type Callback = unsafe extern "C" fn(*mut c_void, *const c_char, *mut Reply);

impl Files {
    pub(crate) fn or_none(files: Option<&Files>) -> Files {
        files.copied().unwrap_or(Files { context: std::ptr::null_mut(), read: None, list: None })
    }

    fn ask(&self, callback: Callback, name: &str) -> Reply {
        let (mut reply, name) = (Reply::default(), c_string(&name.replace('\\', "/")));
        // SAFETY: the caller gave this callback for this context.
        unsafe { callback(self.context, name.as_ptr(), &mut reply) };
        reply
    }
}

impl seamkit::Files for Files {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let read = self.read.ok_or_else(|| io::Error::other("the program gave no callback that reads files"))?;
        self.ask(read, name)
            .file
            .unwrap_or_else(|| Err(io::Error::new(io::ErrorKind::NotFound, "there is no such file")))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.list.map(|list| self.ask(list, folder).names).unwrap_or_default()
    }
}
