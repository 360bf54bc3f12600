//! `seamkit module`: this program's kits as an npm package.

mod compile;
mod reorder;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{env, fs};

use indicatif::HumanBytes;
use seamkit_es_module::DECODERS;
use seamkit_output::{Bundle, Protection};
use serde_json::Value as Json;

use self::compile::Compiler;
use self::reorder::reordered;
use crate::{Error, terminal};

/// Holds the hashes of the package's files. npm does not pack it.
const LIST: &str = "module.seamkit";

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The folder of the package; only files that seamkit wrote, and that are unaltered, are replaced
    #[arg(long, value_name = "DIR", default_value = "out/module")]
    out: PathBuf,
    /// Replace files with an output's name even if seamkit did not write them, or they have changed since
    #[arg(long)]
    overwrite: bool,
}

pub(crate) fn run(args: Args) -> Result<(), Error> {
    // `cargo run` tells a program which crate it is.
    let told = ["CARGO", "CARGO_MANIFEST_DIR", "CARGO_PKG_NAME", "CARGO_PKG_VERSION"].map(env::var);
    let [Ok(cargo), Ok(folder), Ok(name), Ok(version)] = told else {
        return Err(Error::new(
            "this builds the program again from its source; run `cargo run -- module` in a checkout of seamkit, \
             or in a crate from `seamkit new`",
        ));
    };
    let protection = Protection::new(args.overwrite);
    let bundle = Bundle { folder: &args.out, list: LIST, protection, is_unlisted_output };
    bundle.check(seamkit_es_module::package(&name, &version, Default::default()).iter().map(|(name, _)| *name))?;
    let program = env::current_exe().map_err(failed)?;
    let program = program.file_stem().unwrap_or_default().to_string_lossy();
    let compiler = Compiler::new(&cargo, Path::new(&folder))?;
    let built = |package: &[&str], program| reordered(&compiler.build(package, program)?).map_err(failed);
    let wasm = [built(&[], &program)?, built(&["--package", "seamkit-es-module"], DECODERS)?];
    let [size, decoders] = wasm.each_ref().map(|wasm| HumanBytes(wasm.len() as u64));
    bundle.write(&seamkit_es_module::package(&name, &version, wasm))?;
    let out = terminal::path(&args.out);
    terminal::print(format_args!(
        "wrote the package `{name}` to {out}, with {size} of WebAssembly and {decoders} of image decoders"
    ))
}

/// A package from before there was a [`LIST`] is known by its `package.json`, and its scripts by their lengths.
fn is_unlisted_output(folder: &Path, name: &str) -> bool {
    const KEYS: [&str; 8] = ["name", "version", "description", "type", "exports", "files", "sideEffects", "engines"];
    let read = |name: &str| Some(folder.join(name)).filter(|path| path.is_file()).and_then(|path| fs::read(path).ok());
    let package =
        read("package.json").and_then(|bytes| serde_json::from_slice::<Json>(&bytes).ok()).unwrap_or_default();
    let Some(bytes) = read(name).filter(|_| package["exports"]["./seamkit.wasm"].is_string()) else { return false };
    match name {
        "package.json" => package.as_object().is_some_and(|keys| keys.keys().eq(KEYS)),
        "seamkit.wasm" => bytes.starts_with(b"\0asm"),
        _ => [("index.js", 5497), ("index.d.ts", 6911), ("packet.js", 872)].contains(&(name, bytes.len())),
    }
}

fn failed(cause: impl Display) -> Error {
    Error::new(format!("cannot build the module: {cause}"))
}
