//! `seamkit module`: this program's kits as an npm package.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use indicatif::HumanBytes;
use seamkit_export::write_whole;
use serde_json::Value as Json;

use super::{Error, terminal};

const TARGET: &str = "wasm32-unknown-unknown";
const SIMD: &str = "-Ctarget-feature=+simd128";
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
    "package.seamkit-web.opt-level='s'",
];

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The folder of the package; only files with its files' names are replaced
    #[arg(long, value_name = "DIR", default_value = "out/module")]
    out: PathBuf,
}

pub(super) fn run(args: Args) -> Result<(), Error> {
    // `cargo run` tells a program which crate it is.
    let told = ["CARGO", "CARGO_MANIFEST_DIR", "CARGO_PKG_NAME", "CARGO_PKG_VERSION"].map(env::var);
    let [Ok(cargo), Ok(folder), Ok(name), Ok(version)] = told else {
        return Err(Error::new(
            "this builds the program again from its source; run `cargo run -- module` in a checkout of seamkit, \
             or in a crate from `seamkit new`",
        ));
    };
    refuse_a_strangers_package(&args.out)?;
    let wasm = build(&cargo, Path::new(&folder))?;
    let size = HumanBytes(wasm.len() as u64);
    for (file, bytes) in seamkit_web::package(&name, &version, wasm) {
        write_whole(args.out.join(file), &bytes)?;
    }
    let out = terminal::path(&args.out);
    terminal::print(format_args!("wrote the package `{name}` to {out}, with {size} of WebAssembly"))
}

/// `package.json` and `index.js` are names that a user's own project has too.
fn refuse_a_strangers_package(out: &Path) -> Result<(), Error> {
    let taken =
        ["package.json", "index.js", "index.d.ts", "packet.js"].into_iter().find(|name| out.join(name).exists());
    match taken.filter(|_| !out.join("seamkit.wasm").exists()) {
        Some(name) => {
            Err(Error::new(format!("`{}` is not seamkit's; give --out a folder of its own", out.join(name).display())))
        }
        None => Ok(()),
    }
}

/// The WebAssembly of the crate's binary that has this program's name.
fn build(cargo: &str, folder: &Path) -> Result<Vec<u8>, Error> {
    let failed = |cause: std::io::Error| Error::new(format!("cannot build the module: {cause}"));
    let program = env::current_exe().map_err(failed)?;
    let mut command = Command::new(cargo);
    command.current_dir(folder).args(["build", "--target", TARGET, "--profile", "module", "--bin"]);
    command.arg(program.file_stem().unwrap_or_default()).args(["--message-format", "json-render-diagnostics"]);
    command.args(PROFILE.iter().flat_map(|setting| ["--config".into(), format!("profile.module.{setting}")]));
    match env::var("RUSTFLAGS") {
        // That variable takes the place of any flags in the configuration.
        Ok(flags) => command.env("RUSTFLAGS", format!("{flags} {SIMD}")),
        Err(_) => command.args(["--config".into(), format!("target.{TARGET}.rustflags=['{SIMD}']")]),
    };
    let output = command.stderr(Stdio::inherit()).output().map_err(failed)?;
    let messages = String::from_utf8_lossy(&output.stdout);
    let built = |line: &str| Some(PathBuf::from(serde_json::from_str::<Json>(line).ok()?["executable"].as_str()?));
    let wasm = messages.lines().rev().find_map(built).filter(|_| output.status.success());
    let mend =
        format!("cargo could not build for {TARGET}; if that target is missing, run `rustup target add {TARGET}`");
    std::fs::read(wasm.ok_or_else(|| Error::new(mend))?).map_err(failed)
}
