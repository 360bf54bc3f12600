//! Running cargo and rustc for wasm, with no path of this machine in what they build.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::{Value as Json, json};

use crate::error::PackError;

pub(crate) const TARGET: &str = "wasm32-unknown-unknown";

/// Cargo, in the folder of one crate.
#[derive(Debug)]
pub struct Cargo {
    folder: PathBuf,
    /// What `cargo metadata` says.
    pub(crate) metadata: Json,
    /// What every run of rustc is given.
    flags: Vec<String>,
}

/// What to build, and how.
#[derive(Clone, Copy, Debug)]
pub struct Build<'a> {
    /// Cargo's arguments that choose a package and a target.
    pub what: &'a [&'a str],
    /// The name of a profile that inherits from `release`.
    pub profile: &'a str,
    /// Its settings, as in `opt-level=3`.
    pub settings: &'a [&'a str],
    /// For rustc.
    pub flags: &'a [&'a str],
}

impl Cargo {
    /// For the crate in `folder`.
    ///
    /// # Errors
    /// If Rust or its target is missing, or cargo cannot read the crate.
    pub fn new(folder: &Path) -> Result<Cargo, PackError> {
        let flags = vec!["-Ctarget-feature=+simd128".into()];
        let mut cargo = Cargo { folder: folder.into(), metadata: Json::Null, flags };
        let library = run(cargo.rustc().args(["--print", "target-libdir"]))?;
        let (has_answered, library) = (library.status.success(), String::from_utf8_lossy(&library.stdout));
        let library = Path::new(library.trim());
        if has_answered && !library.is_dir() {
            return Err(PackError::NoTarget);
        }
        let listed = run(cargo.cargo().args(["metadata", "--format-version", "1", "--filter-platform", TARGET]))?;
        cargo.metadata = serde_json::from_slice(&listed.stdout).map_err(|_| PackError::Crate {
            folder: folder.into(),
            why: "cargo could not list the crate's dependencies, and has said why".into(),
        })?;
        // A panic names its source file. What is built gets published, so that must not show whose folders held the file.
        let folders = cargo.source_folders();
        cargo.flags.extend(folders.iter().map(|folder| format!("--remap-path-prefix={}=", folder.display())));
        cargo.flags.extend(cargo.standard_library_flag(library)?);
        Ok(cargo)
    }

    /// Builds, and gives cargo's message on each artifact. Its progress and the compiler's warnings go to standard error.
    ///
    /// # Errors
    /// With what the compiler said.
    pub fn build(&self, build: Build) -> Result<Vec<Json>, PackError> {
        let (mut command, profile) = (self.cargo(), build.profile);
        command.args(["build", "--target", TARGET, "--profile", profile, "--message-format", "json"]).args(build.what);
        for setting in ["inherits='release'", "panic='abort'", "debug=false"].iter().chain(build.settings) {
            command.args(["--config", &format!("profile.{profile}.{setting}")]);
        }
        let flags = self.flags.iter().map(String::as_str).chain(build.flags.iter().copied());
        match env::var("RUSTFLAGS") {
            // That variable takes the place of any flags in the configuration, and cannot hold a path with a space.
            Ok(theirs) => command
                .env("CARGO_ENCODED_RUSTFLAGS", Vec::from_iter(theirs.split_whitespace().chain(flags)).join("\x1f")),
            Err(_) => {
                command.args(["--config", &format!("target.{TARGET}.rustflags={}", json!(Vec::from_iter(flags)))])
            }
        };
        let output = run(&mut command)?;
        let mut messages: Vec<Json> =
            serde_json::Deserializer::from_slice(&output.stdout).into_iter().flatten().collect();
        let said: String = messages.iter().filter_map(|message| message["message"]["rendered"].as_str()).collect();
        if !output.status.success() {
            return Err(PackError::Compiler(if said.is_empty() { "cargo has said why".into() } else { said }));
        }
        eprint!("{said}");
        messages.retain(|message| message["reason"] == "compiler-artifact");
        Ok(messages)
    }

    /// The compiler that cargo uses here, with the flags that it gets.
    pub(crate) fn rustc(&self) -> Command {
        let mut command = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
        command.current_dir(&self.folder).args(["--target", TARGET]).args(&self.flags);
        command
    }

    fn cargo(&self) -> Command {
        let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        command.current_dir(&self.folder).stderr(Stdio::inherit());
        command
    }

    /// The folders that hold the packages. One inside another comes after it, and so wins.
    ///
    /// They must be the same under `cargo test`, which sets more variables, or each would undo the other's build.
    fn source_folders(&self) -> BTreeSet<PathBuf> {
        let holder = |package: &Json| Some(Path::new(package["manifest_path"].as_str()?).parent()?.parent()?.into());
        let packages = self.metadata["packages"].as_array().into_iter().flatten().filter_map(holder);
        packages.chain(env::home_dir()).collect()
    }

    /// Gives the standard library's source, where that is installed, the path that it has where it is not.
    fn standard_library_flag(&self, target_library: &Path) -> Result<Option<String>, PackError> {
        let about = String::from_utf8_lossy(&run(self.rustc().arg("-vV"))?.stdout).into_owned();
        let commit = about.lines().find_map(|line| line.strip_prefix("commit-hash: "));
        let source = target_library.ancestors().nth(2).map(|rustlib| rustlib.join("src").join("rust"));
        Ok(source
            .zip(commit)
            .map(|(source, commit)| format!("--remap-path-prefix={}=/rustc/{commit}", source.display())))
    }
}

pub(crate) fn run(command: &mut Command) -> Result<Output, PackError> {
    command
        .output()
        .map_err(|cause| PackError::NoRust { program: command.get_program().to_string_lossy().into(), cause })
}
