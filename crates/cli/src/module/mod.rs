//! `seamkit module`: this program's kits as an npm package.

mod closures;
mod fold;
mod lifetimes;
mod locals;
mod marks;
mod program;
mod reorder;
mod split;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{env, fs};

use indicatif::HumanBytes;
use seamkit_contract::{Recipe, Registry};
use seamkit_es_module::DECODERS;
use seamkit_output::{Bundle, Protection};
use seamkit_pack::{Build, Cargo};
use serde_json::Value as Json;

use self::split::split;
use crate::{Error, new, terminal};

/// Holds the hashes of the package's files. npm does not pack it.
const LIST: &str = "module.seamkit";
const SMALL: Build = Build {
    what: &[],
    profile: "module",
    settings: &[
        "opt-level='z'",
        "lto=true",
        "codegen-units=1",
        // The names of functions stay until `split` has read them.
        "strip='debuginfo'",
        // Under 'z' its loops would not be vectorised, and a chunk would take nearly twice as long.
        "package.seamkit-contract.opt-level='s'",
    ],
    flags: &[
        // Without it, the linker pads every call to five bytes.
        "-Clink-arg=--compress-relocations",
        // Without it, `#[inline]` copies large functions even into code that is to be small.
        "-Cllvm-args=-inlinehint-threshold=50",
        // Each of these takes some 2 KB off, and costs a chunk no time that can be measured.
        "-Cllvm-args=-inline-max-stacksize=48 -disable-lsr -enable-pre=false -enable-load-pre=false",
    ],
};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The folder of the package; only files that seamkit wrote, and that are unaltered, are replaced
    #[arg(long, value_name = "DIR", default_value = "out/module")]
    out: PathBuf,
    /// Replace files with an output's name even if seamkit did not write them, or they have changed since
    #[arg(long)]
    overwrite: bool,
}

pub(crate) fn run(args: Args, registry: &Registry, seamkit: &Path) -> Result<(), Error> {
    let (bundled, scratch) = (seamkit_kits::bundled(), tempfile::tempdir().map_err(failed)?);
    // `cargo run` tells a program which crate it is.
    let (folder, program, name, version) =
        match ["CARGO_MANIFEST_DIR", "CARGO_PKG_NAME", "CARGO_PKG_VERSION"].map(env::var) {
            [Ok(folder), Ok(name), Ok(version)] => {
                let program = env::current_exe().map_err(failed)?;
                (folder.into(), program.file_stem().unwrap_or_default().to_string_lossy().into(), name, version)
            }
            _ if registry.iter().map(Recipe::description).eq(bundled.iter().map(Recipe::description)) => {
                let folder = scratch.path().join(new::STOCK);
                new::stock_program(&folder, seamkit)?;
                (folder, new::STOCK.to_owned(), "seamkit".into(), env!("CARGO_PKG_VERSION").into())
            }
            _ => {
                return Err(Error::new(
                    "this builds the program again from its source; run `cargo run -- module` in its crate",
                ));
            }
        };
    let protection = Protection::new(args.overwrite);
    let bundle = Bundle { folder: &args.out, list: LIST, protection, is_unlisted_output };
    bundle.check(seamkit_es_module::package(&name, &version, Default::default()).iter().map(|(name, _)| *name))?;
    let cargo = Cargo::new(&folder)?;
    let whole = built(&cargo, &["--bin", &program])?;
    let wasm =
        split(&whole, &built(&cargo, &["--package", "seamkit-es-module", "--bin", DECODERS])?).map_err(failed)?;
    let [size, decoders] = wasm.each_ref().map(|wasm| HumanBytes(wasm.len() as u64));
    bundle.write(&seamkit_es_module::package(&name, &version, wasm))?;
    let out = terminal::path(&args.out);
    terminal::print(format_args!(
        "wrote the package `{name}` to {out}, with {size} of WebAssembly and {decoders} of decoders"
    ))
}

/// The WebAssembly of the program that cargo's arguments choose.
fn built(cargo: &Cargo, what: &[&str]) -> Result<Vec<u8>, Error> {
    let artifacts = cargo.build(Build { what, ..SMALL })?;
    let program = artifacts.iter().rev().find_map(|artifact| artifact["executable"].as_str());
    fs::read(program.ok_or_else(|| failed("cargo built no program"))?).map_err(failed)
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
