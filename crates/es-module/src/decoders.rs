//! Both ends of the line to the decoders of images and kit files, which are a WebAssembly of their own.
//!
//! The decoders are first sent a world's files. Each later request, which JavaScript only carries, is [`IMAGE`] and a
//! [`Question`], or [`KIT`] and a kit file.

use std::cell::RefCell;
use std::io;

use seamkit_contract::deferred::in_the_decoders;
use seamkit_contract::{Recipe, remote};
use seamkit_kit_file::{Contents, metered};
use seamkit_raster::{HeightImage, ReadError, ReadOptions, Source, read_elevation};
use seamkit_world::Files;

use crate::given::{Given, split, split_bytes, value};
use crate::kits;

/// The name of an image, how to read it, and whether the files beside it count.
type Question = (String, ReadOptions, bool);
/// The names of the files that were read, in order, and what came of it.
type Answer = (Vec<String>, Result<HeightImage, ReadError>);

const IMAGE: u8 = 0;
const KIT: u8 = 1;
const PLAIN: &str = "both ends come from one build, and send only plain data";

/// Makes this program the decoders.
pub fn serve_decoders() {
    let mut files = None;
    crate::serve(Box::new(move |request| {
        let Some(files) = &files else {
            let (listed, bytes) = value(request);
            files = Some(Given::new(&listed, bytes));
            return Vec::new();
        };
        let (&kind, request) = request.split_first().expect(PLAIN);
        if kind == KIT {
            return read_kit(request);
        }
        let (name, options, lists): Question = postcard::from_bytes(request).expect(PLAIN);
        let source = Noted { files, lists, read: RefCell::default() };
        let image = read_elevation(&source, &name, &options);
        postcard::to_allocvec::<Answer>(&(source.read.into_inner(), image)).expect(PLAIN)
    }));
}

/// Why a kit file cannot be used, or else nothing; its hash; its description; and its module, made stoppable. Each follows
/// its length.
fn read_kit(file: &[u8]) -> Vec<u8> {
    let parts = match Contents::read(file) {
        Ok(kit) => [Vec::new(), kit.sha256.clone().into(), remote::write_description(&kit.description), metered(&kit)],
        Err(error) => [error.to_string().into(), Vec::new(), Vec::new(), Vec::new()],
    };
    parts.map(crate::counted).concat()
}

/// Has the decoders read a kit file, and the browser compile it.
pub(crate) fn open_elsewhere(file: &[u8]) -> Result<Recipe, String> {
    in_the_decoders(|| {
        let answer = ask(&[&[KIT], file].concat());
        let (error, rest) = split(&answer);
        if !error.is_empty() {
            return Err(error.into());
        }
        let (sha256, rest) = split(rest);
        let (description, rest) = split_bytes(rest);
        let (description, program) =
            (remote::read_description(description).expect(PLAIN), kits::compile(split_bytes(rest).0)?);
        remote::recipe(description, program, sha256).map_err(|error| error.to_string())
    })
}

/// Has the decoders read an image.
pub(crate) fn decode_elsewhere(
    source: &dyn Source,
    name: &str,
    options: &ReadOptions,
) -> Result<HeightImage, ReadError> {
    in_the_decoders(|| {
        let lists = !source.list("").is_empty();
        let question = postcard::to_allocvec::<Question>(&(name.into(), *options, lists)).expect(PLAIN);
        let (read, image): Answer = postcard::from_bytes(&ask(&[&[IMAGE], &question[..]].concat())).expect(PLAIN);
        // This is how the world learns what it is made from.
        read.iter().try_for_each(|name| source.read(name).map(drop))?;
        image
    })
}

/// A world's files, and the names of those that were read.
struct Noted<'a> {
    files: &'a Given,
    lists: bool,
    read: RefCell<Vec<String>>,
}

impl Source for Noted<'_> {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        self.files.read(name).inspect(|_| self.read.borrow_mut().push(name.into()))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        if self.lists { self.files.list(folder) } else { Vec::new() }
    }
}

#[cfg(target_family = "wasm")]
#[expect(unsafe_code, reason = "JavaScript reads and writes the two buffers")]
fn ask(question: &[u8]) -> Vec<u8> {
    #[link(wasm_import_module = "decoders")]
    unsafe extern "C" {
        /// Reads a question, and gives the length of its answer.
        fn ask(question: *const u8, length: usize) -> usize;
        /// Writes that answer.
        fn fetch(answer: *mut u8);
    }
    // SAFETY: each buffer is alive during its call, and as long as `js/decoders.js` takes it to be.
    unsafe {
        let mut answer = vec![0; ask(question.as_ptr(), question.len())];
        fetch(answer.as_mut_ptr());
        answer
    }
}

#[cfg(not(target_family = "wasm"))]
fn ask(_: &[u8]) -> Vec<u8> {
    unreachable!("only JavaScript sends requests")
}
