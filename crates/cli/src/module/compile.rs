//! Has cargo build a program for wasm: small, and with no path of this machine in it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use serde_json::{Value as Json, json};

use super::failed;
use crate::Error;

const TARGET: &str = "wasm32-unknown-unknown";
const FLAGS: [&str; 3] = [
    "-Ctarget-feature=+simd128",
    // Without it, the linker pads every call to five bytes.
    "-Clink-arg=--compress-relocations",
    // Without it, `#[inline]` copies large functions even into code that is to be small.
    "-Cllvm-args=-inlinehint-threshold=50",
];
const PROFILE: [&str; 7] = [
    "inherits='release'",
    "opt-level='z'",
    "lto=true",
    "codegen-units=1",
    "panic='abort'",
    "strip=true",
    // Under 'z' its loops would not be vectorised, and a chunk would take nearly twice as long.
    "package.seamkit-contract.opt-level='s'",
];

/// Builds the programs of one crate, and of the packages that it depends on.
pub(super) struct Compiler<'a> {
    cargo: &'a str,
    folder: &'a Path,
    flags: Vec<String>,
}

impl<'a> Compiler<'a> {
    /// For the crate in `folder`.
    pub(super) fn new(cargo: &'a str, folder: &'a Path) -> Result<Compiler<'a>, Error> {
        let mut compiler = Compiler { cargo, folder, flags: FLAGS.map(String::from).into() };
        // A panic names its source file. The package is published, so that must not show whose folders held the file.
        let folders = compiler.source_folders()?;
        compiler.flags.extend(folders.iter().map(|folder| format!("--remap-path-prefix={}=", folder.display())));
        Ok(compiler)
    }

    /// The WebAssembly of a program. `package` is empty, or holds cargo's option that picks another package.
    pub(super) fn build(&self, package: &[&str], program: &str) -> Result<Vec<u8>, Error> {
        let mut command = self.cargo(["build", "--target", TARGET, "--profile", "module", "--bin", program]);
        command.args(package).args(["--message-format", "json-render-diagnostics"]);
        command.args(PROFILE.iter().flat_map(|setting| ["--config".into(), format!("profile.module.{setting}")]));
        match env::var("RUSTFLAGS") {
            // That variable takes the place of any flags in the configuration, and cannot hold a path with a space.
            Ok(theirs) => {
                let flags = theirs.split_whitespace().chain(self.flags.iter().map(String::as_str));
                command.env("CARGO_ENCODED_RUSTFLAGS", Vec::from_iter(flags).join("\x1f"))
            }
            Err(_) => command.args(["--config".into(), format!("target.{TARGET}.rustflags={}", json!(self.flags))]),
        };
        let output = command.output().map_err(failed)?;
        let messages = String::from_utf8_lossy(&output.stdout);
        let built = |line: &str| Some(PathBuf::from(serde_json::from_str::<Json>(line).ok()?["executable"].as_str()?));
        let wasm = messages.lines().rev().find_map(built).filter(|_| output.status.success());
        let mend =
            format!("cargo could not build for {TARGET}; if that target is missing, run `rustup target add {TARGET}`");
        fs::read(wasm.ok_or_else(|| Error::new(mend))?).map_err(failed)
    }

    /// The folders that hold the packages and the standard library. One inside another comes after it, and so wins.
    fn source_folders(&self) -> Result<BTreeSet<PathBuf>, Error> {
        let mut command = self.cargo(["metadata", "--format-version", "1", "--filter-platform", TARGET]);
        let metadata: Json = serde_json::from_slice(&command.output().map_err(failed)?.stdout)
            .map_err(|_| failed("cargo could not list the crate's dependencies, and has said why"))?;
        let holder = |package: &Json| Some(Path::new(package["manifest_path"].as_str()?).parent()?.parent()?.into());
        let packages = metadata["packages"].as_array().into_iter().flatten().filter_map(holder);
        Ok(packages.chain(env::var_os("RUSTUP_HOME").map(PathBuf::from)).chain(env::home_dir()).collect())
    }

    fn cargo<const N: usize>(&self, args: [&str; N]) -> Command {
        let mut command = Command::new(self.cargo);
        command.current_dir(self.folder).args(args).stderr(Stdio::inherit());
        command
    }
}
