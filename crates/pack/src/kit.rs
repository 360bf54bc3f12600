//! From a kit's crate to a kit file.
//!
//! Cargo builds the crate's library as it is, with its own lock file. rustc then links that with a few lines that export
//! the kit, so the crate needs no macro and no second target.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use seamkit_contract::message::excerpt;
use seamkit_kit_file::SERVE;
use seamkit_kit_file::limits::{FILE_BYTES, MEMORY_BYTES};
use seamkit_world::{Files, Folder, check_assets};
use serde_json::Value as Json;

use crate::cargo::{Build, Cargo, run};
use crate::error::PackError;

/// `fixed` is all inlined, so optimising it where it stands would only take time.
const SETTINGS: &[&str] = &["opt-level=3", "lto='off'", "codegen-units=1", "package.fixed.opt-level=0"];
/// The host looks at its clock in each turn of a loop, so a turn should do much.
const UNROLLED: &str = "-Cllvm-args=-force-vector-interleave=4";
/// With `seamkit_slim`, the `seamkit` crate holds only what a kit is written with.
const SLIM: Build = Build {
    what: &["--lib"],
    profile: "kit",
    settings: SETTINGS,
    flags: &["--cfg=seamkit_pack", "--cfg=seamkit_slim", UNROLLED],
};
const WHOLE: Build = Build { profile: "kit-whole", flags: &["--cfg=seamkit_pack", UNROLLED], ..SLIM };
const GUEST: &str = "seamkit_kit_file";

/// Each file of a crate's source, and when it was last written.
pub type SourceTimes = BTreeSet<(PathBuf, Option<SystemTime>)>;

/// The crate of a kit.
#[derive(Debug)]
pub struct KitCrate {
    folder: PathBuf,
    cargo: Cargo,
    package: Json,
    /// Each asset that packing has asked for, and when it had last been written then.
    assets: Arc<Mutex<BTreeMap<PathBuf, Option<SystemTime>>>>,
}

/// The name that `seamkit new` gives a crate's kit: `SaltFlatsKit` for `salt-flats`. It ends in `Kit`, so that a kit named
/// `field` or `vec` hides no type that it uses.
pub fn type_name(package: &str) -> String {
    let stem = package.strip_suffix("-kit").or(package.strip_suffix("_kit")).unwrap_or(package);
    let capitalised =
        |word: &str| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect();
    String::from_iter(stem.split(['-', '_']).chain(["kit"]).map::<String, _>(capitalised))
}

impl KitCrate {
    /// The crate in a folder.
    ///
    /// # Errors
    /// If the folder has no crate, or Rust cannot build for wasm.
    pub fn open(folder: &Path) -> Result<KitCrate, PackError> {
        let refuse = |why: &str| PackError::Crate { folder: folder.into(), why: why.into() };
        let manifest = (folder.join("Cargo.toml").canonicalize()).map_err(|_| {
            refuse("it has no Cargo.toml; give the folder of a kit's crate, such as `seamkit new` makes")
        })?;
        let cargo = Cargo::new(folder)?;
        let is_it = |package: &&Json| path(&package["manifest_path"]).canonicalize().is_ok_and(|it| it == manifest);
        let package = items(&cargo.metadata["packages"]).find(is_it).cloned();
        let package = package.ok_or_else(|| refuse("it is a workspace; give the folder of the kit's own crate"))?;
        Ok(KitCrate { folder: folder.into(), cargo, package, assets: Arc::default() })
    }

    /// The same crate as its manifest now has it. The assets that it packs are watched by this one.
    ///
    /// # Errors
    /// As [`KitCrate::open`].
    pub fn reopened(&self) -> Result<KitCrate, PackError> {
        Ok(KitCrate { assets: self.assets.clone(), ..KitCrate::open(&self.folder)? })
    }

    /// Whether an asset has been saved, made or removed since it was last packed, or since this last said so.
    pub fn has_changed_asset(&self) -> bool {
        let mut assets = self.assets.lock().unwrap_or_else(PoisonError::into_inner);
        let now = BTreeMap::from_iter(assets.keys().map(|file| (file.clone(), last_written(file))));
        std::mem::replace(&mut *assets, now) != *assets
    }

    /// Where to keep a kit file that was packed only to be used at once. It is in cargo's target folder, and is this
    /// crate's alone even where crates of one name share that.
    pub fn scratch_file(&self) -> PathBuf {
        let own = seamkit_contract::Seed::new(0).named(self.package["id"].as_str().unwrap_or_default()).bits();
        let name = format!("{}-{:08x}.kit", self.package["name"].as_str().unwrap_or_default(), own >> 32);
        path(&self.cargo.metadata["target_directory"]).join("seamkit").join(name)
    }

    /// This differs once a file of its source is saved, made or removed.
    pub fn source_times(&self) -> SourceTimes {
        let library = items(&self.package["targets"]).next().and_then(|target| path(&target["src_path"]).parent());
        let mut left = vec![self.folder.join("Cargo.toml"), self.folder.join("build.rs")];
        left.extend(library.map(Path::to_owned));
        let (mut times, built) = (BTreeSet::new(), path(&self.cargo.metadata["target_directory"]));
        while let Some(file) = left.pop() {
            // Editors keep hidden files of their own beside the source.
            let inner = fs::read_dir(&file).into_iter().flatten().flatten();
            let inner = inner.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
            left.extend(
                inner
                    .map(|entry| entry.path())
                    .filter(|inner| inner != built && !(inner.is_symlink() && inner.is_dir())),
            );
            if let Some(about) = fs::metadata(&file).ok().filter(fs::Metadata::is_file) {
                times.insert((file, about.modified().ok()));
            }
        }
        times
    }

    /// The bytes of the kit file. `kit` is a Rust expression for the kit, in place of the one that the crate names.
    ///
    /// # Errors
    /// If the crate does not compile, has no such kit, has a bad asset, or makes a module that cannot be a kit file.
    pub fn pack(&self, kit: Option<&str>) -> Result<Vec<u8>, PackError> {
        let artifacts = match self.cargo.build(SLIM) {
            Err(PackError::Compiler(said)) if said.contains("configured out") => self.cargo.build(WHOLE),
            built => built,
        }?;
        let usual = type_name(self.package["name"].as_str().unwrap_or_default());
        let kit = kit.or(self.package["metadata"]["seamkit"]["kit"].as_str()).unwrap_or(&usual);
        let file = seamkit_kit_file::of_module(&self.link(&artifacts, kit)?, |home, name| self.asset(home, name))?;
        check_assets(seamkit_kit_file::from_bytes(&file)?.description())?;
        Ok(file)
    }

    /// The bytes of a file of this package, or of one that it depends on.
    fn asset(&self, package: &str, name: &str) -> Result<Vec<u8>, String> {
        let mut packages = [&self.package].into_iter().chain(items(&self.cargo.metadata["packages"]));
        let package = packages.find(|it| it["name"] == package).ok_or("cargo does not know the crate that names it")?;
        let folder = Folder::of(path(&package["manifest_path"]));
        let file = folder.path_of(name);
        self.assets.lock().unwrap_or_else(PoisonError::into_inner).insert(file.clone(), last_written(&file));
        if let Some(bytes) = folder.size(name).filter(|&bytes| bytes > FILE_BYTES) {
            return Err(format!(
                "it has {bytes} bytes, and a kit file may have {} MiB; make it smaller",
                FILE_BYTES >> 20
            ));
        }
        folder.read(name).map_err(|error| format!("{error}; the path of an `asset!` counts from its crate's folder"))
    }

    fn link(&self, artifacts: &[Json], kit: &str) -> Result<Vec<u8>, PackError> {
        let files = |artifact: &Json| {
            items(&artifact["filenames"])
                .map(path)
                .find(|file| file.extension().is_some_and(|it| it == "rlib"))
                .map(Path::to_owned)
        };
        let library = |is_it: &dyn Fn(&Json) -> bool, lack: &str| {
            artifacts.iter().rev().filter(|artifact| is_it(artifact)).find_map(files).ok_or_else(|| self.refuse(lack))
        };
        let own = library(
            &|artifact| artifact["package_id"] == self.package["id"],
            "its library is no `rlib`; add that to `crate-type`",
        )?;
        let guest = library(
            &|artifact| artifact["target"]["name"] == GUEST,
            "it does not depend on a seamkit that has kit files; run `cargo update seamkit`",
        )?;
        let work = tempfile::tempdir()?;
        let (source, module) = (work.path().join("kit.rs"), work.path().join("kit.wasm"));
        let export =
            format!("pub extern \"C\" fn {SERVE}(length: u32) {{\n    {GUEST}::guest::serve(length, || {kit});\n}}");
        fs::write(&source, format!("use the_kit::*;\n#[unsafe(no_mangle)]\n{export}\n"))?;

        let mut rustc = self.cargo.rustc();
        rustc.args(["--edition=2024", "--crate-type=cdylib", "--cap-lints=allow", "-Copt-level=3", "-Cpanic=abort"]);
        rustc.args(["-Cstrip=symbols", UNROLLED, &format!("-Clink-arg=--max-memory={MEMORY_BYTES}")]);
        rustc.arg(format!("--remap-path-prefix={}=", work.path().display()));
        rustc
            .args([("the_kit", own), (GUEST, guest)].map(|(name, file)| format!("--extern={name}={}", file.display())));
        let built = artifacts.iter().flat_map(|artifact| items(&artifact["filenames"]));
        for folder in BTreeSet::from_iter(built.filter_map(|file| Some(path(file).parent()?.to_owned()))) {
            rustc.arg(format!("-Ldependency={}", folder.display()));
        }
        let output = run(rustc.arg(&source).arg("-o").arg(&module))?;
        let said = String::from_utf8_lossy(&output.stderr);
        if output.status.success() {
            return Ok(fs::read(module)?);
        }
        if !said.contains("--> kit.rs") {
            return Err(PackError::Compiler(said.into()));
        }
        Err(self.refuse(&format!(
            "`{}` is not a public kit of its library ({}); give an expression that makes the kit, such as \"Dunes\" or \
             \"Dunes::new()\", to --kit or as `kit` under [package.metadata.seamkit] in Cargo.toml",
            excerpt(kit),
            said.lines().next().unwrap_or_default(),
        )))
    }

    fn refuse(&self, why: &str) -> PackError {
        PackError::Crate { folder: self.folder.clone(), why: why.into() }
    }
}

fn last_written(file: &Path) -> Option<SystemTime> {
    fs::metadata(file).ok()?.modified().ok()
}

fn items(list: &Json) -> impl Iterator<Item = &Json> {
    list.as_array().into_iter().flatten()
}

fn path(text: &Json) -> &Path {
    Path::new(text.as_str().unwrap_or_default())
}
