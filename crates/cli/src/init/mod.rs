//! `seamkit init`: a first world to open in the viewer.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use seamkit_world::shell::path_word;

use crate::{Error, terminal};

const WORLD: &str = include_str!("world.toml.in");

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The world file to write. A name with no ending gets `.toml`
    #[arg(value_name = "FILE", default_value = "world.toml")]
    file: PathBuf,
}

pub(crate) fn run(Args { file }: Args) -> Result<(), Error> {
    // Other commands take a name without a dot for a kit.
    let file = if file.extension().is_some() {
        file
    } else if file.is_dir() || file.to_string_lossy().ends_with(std::path::is_separator) {
        file.join("world.toml")
    } else {
        file.with_extension("toml")
    };
    let (name, word) = (terminal::path(&file), path_word(&file.to_string_lossy()));
    create(&file).map_err(|cause| match cause.kind() {
        io::ErrorKind::AlreadyExists => {
            Error::new(format!("{name} already exists; open it with `seamkit view {word}`, or give another name"))
        }
        io::ErrorKind::NotFound => Error::new(format!("cannot write {name}: its folder is not there; make that first")),
        _ => Error::new(format!("cannot write {name}: {}; choose a writable folder with enough room", cause.kind())),
    })?;
    terminal::print(format_args!(
        "wrote {name}. Next, try:\n  \
         seamkit view {word}   # draw in it, in your browser\n  \
         seamkit check {word}  # prove its seams\n  \
         seamkit build {word}  # export it for a game"
    ))
}

/// Writes the file whole or not at all, and never in place of another.
fn create(path: &Path) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("")).join(".");
    let mut file = tempfile::Builder::new().prefix(".seamkit-").make_in(folder, |path| File::create_new(path))?;
    file.write_all(WORLD.as_bytes())?;
    file.persist_noclobber(path).map(drop).map_err(|failed| failed.error)
}
