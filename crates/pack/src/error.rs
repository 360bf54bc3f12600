//! Why nothing was built.

use std::io;
use std::path::PathBuf;

use seamkit_kit_file::KitFileError;

use crate::cargo::TARGET;

/// Why a crate could not be built into WebAssembly, or a kit not be found.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PackError {
    /// Cargo or rustc could not be started.
    #[error("cannot run `{program}`: {cause}; this needs Rust, which https://rustup.rs installs")]
    NoRust {
        /// The program.
        program: String,
        /// Why not.
        cause: io::Error,
    },
    /// Rust lacks the target.
    #[error("Rust cannot build WebAssembly yet; run `rustup target add {TARGET}`")]
    NoTarget,
    /// The folder is not that of a kit's crate.
    #[error("cannot pack `{}`: {why}", folder.display())]
    Crate {
        /// The folder.
        folder: PathBuf,
        /// What is wrong, and the way out.
        why: String,
    },
    /// The compiler refused. This is what it said.
    #[error("the crate does not build for {TARGET}\n\n{}", .0.trim_end())]
    Compiler(String),
    /// What was built cannot be a kit file.
    #[error("the kit cannot be packed: {0}")]
    Kit(#[from] KitFileError),
    /// An image or a model of the kit cannot be used.
    #[error("the kit cannot be packed: {0}")]
    Asset(#[from] seamkit_world::AssetError),
    /// There is no kit of a name.
    #[error(transparent)]
    Name(#[from] seamkit_world::NameError),
    /// What was named is not one kit that can be used.
    #[error("{0}")]
    Subject(String),
    /// A file in cargo's target folder could not be read or written.
    #[error("cannot use cargo's target folder: {0}")]
    Io(#[from] io::Error),
}
