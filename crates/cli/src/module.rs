//! `seamkit module`: this program's kits as an npm package.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use indicatif::HumanBytes;
use seamkit_es_module::DECODERS;
use seamkit_output::{Bundle, Protection};
use serde_json::Value as Json;

use crate::{Error, terminal};

/// Holds the hashes of the package's files. npm does not pack it.
const LIST: &str = "module.seamkit";
const TARGET: &str = "wasm32-unknown-unknown";
/// Without the second, the linker pads every call to five bytes.
const FLAGS: [&str; 2] = ["-Ctarget-feature=+simd128", "-Clink-arg=--compress-relocations"];
/// Small, except where the ground is made.
const PROFILE: [&str; 9] = [
    "inherits='release'",
    "opt-level='z'",
    "lto=true",
    "codegen-units=1",
    "panic='abort'",
    "strip=true",
    "package.seamkit-contract.opt-level=2",
    "package.seamkit-kits.opt-level=2",
    "package.seamkit-es-module.opt-level='s'",
];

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
    let built = |package: &[&str], program| build(&cargo, Path::new(&folder), package, program);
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

fn failed(cause: std::io::Error) -> Error {
    Error::new(format!("cannot build the module: {cause}"))
}

/// The WebAssembly of a program of the crate in `folder`, or of the `package` that it depends on.
fn build(cargo: &str, folder: &Path, package: &[&str], program: &str) -> Result<Vec<u8>, Error> {
    let mut command = Command::new(cargo);
    command.current_dir(folder).args(["build", "--target", TARGET, "--profile", "module", "--bin"]);
    command.arg(program).args(package).args(["--message-format", "json-render-diagnostics"]);
    command.args(PROFILE.iter().flat_map(|setting| ["--config".into(), format!("profile.module.{setting}")]));
    match env::var("RUSTFLAGS") {
        // That variable takes the place of any flags in the configuration.
        Ok(flags) => command.env("RUSTFLAGS", format!("{flags} {}", FLAGS.join(" "))),
        Err(_) => command.args(["--config".into(), format!("target.{TARGET}.rustflags=['{}']", FLAGS.join("','"))]),
    };
    let output = command.stderr(Stdio::inherit()).output().map_err(failed)?;
    let messages = String::from_utf8_lossy(&output.stdout);
    let built = |line: &str| Some(PathBuf::from(serde_json::from_str::<Json>(line).ok()?["executable"].as_str()?));
    let wasm = messages.lines().rev().find_map(built).filter(|_| output.status.success());
    let mend =
        format!("cargo could not build for {TARGET}; if that target is missing, run `rustup target add {TARGET}`");
    fs::read(wasm.ok_or_else(|| Error::new(mend))?).map_err(failed)
}
