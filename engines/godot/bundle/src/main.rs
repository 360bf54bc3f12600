//! Builds the library, and writes the whole addon to `addons/seamkit` in a folder: by default, the demo project.

use std::env::{self, consts};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{fs, io};

fn main() -> ExitCode {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this crate lies in the addon's workspace");
    let project = match env::args_os().skip(1).collect::<Vec<_>>().as_slice() {
        [] => source.join("demo"),
        [folder] if !folder.to_string_lossy().starts_with('-') => PathBuf::from(folder),
        _ => {
            eprintln!("Give the folder of a Godot project, or nothing for the demo. It gets addons/seamkit.");
            return ExitCode::from(2);
        }
    };
    let addon = project.join("addons").join("seamkit");
    match build(source).and_then(|library| write(source, &library, &addon)) {
        Ok(()) => {
            println!("Wrote {}", addon.display());
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Gives the library's path.
fn build(source: &Path) -> io::Result<PathBuf> {
    let program = env::current_exe()?;
    let target = program.ancestors().nth(2).ok_or_else(|| io::Error::other("start this with `cargo run`"))?;
    let status = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["build", "--release", "--locked", "--package", "seamkit-godot", "--manifest-path"])
        .arg(source.join("Cargo.toml"))
        .arg("--target-dir")
        .arg(target)
        .status()?;
    if !status.success() {
        return Err(io::Error::other("the library did not build"));
    }
    Ok(target.join("release").join(format!("{}seamkit_godot{}", consts::DLL_PREFIX, consts::DLL_SUFFIX)))
}

fn write(source: &Path, library: &Path, addon: &Path) -> io::Result<()> {
    keep_changed(&source.join("addon"), addon)?;
    copy(&source.join("addon"), addon)?;
    let root = source.join("../..");
    for licence in ["LICENSE-MIT", "LICENSE-APACHE"] {
        copy(&root.join(licence), &addon.join(licence))?;
    }
    let name = format!("{}seamkit_godot.{}{}", consts::DLL_PREFIX, consts::ARCH, consts::DLL_SUFFIX);
    copy(library, &addon.join("bin").join(name))
}

/// Keeps a copy of each installed file that differs from the new one, since the user may have changed it.
fn keep_changed(new: &Path, installed: &Path) -> io::Result<()> {
    if new.is_dir() {
        return fs::read_dir(new)?.try_for_each(|entry| {
            let name = entry?.file_name();
            keep_changed(&new.join(&name), &installed.join(&name))
        });
    }
    if installed.is_file() && fs::read(installed)? != fs::read(new)? {
        let mut names = (1..).map(|n: u32| installed.with_added_extension(format!("{n}.bak")));
        let backup = names.find(|name| !name.exists()).expect("some number is free");
        copy(installed, &backup)?;
        println!("{} differed, and is kept as {}", installed.display(), backup.display());
    }
    Ok(())
}

/// Copies a file or a folder. Each file is replaced by rename, since an open editor has the library mapped.
fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_dir() {
        return fs::read_dir(from)?.try_for_each(|entry| {
            let name = entry?.file_name();
            copy(&from.join(&name), &to.join(&name))
        });
    }
    let partial = to.with_added_extension("partial");
    fs::create_dir_all(to.parent().unwrap_or(to))
        .and_then(|()| fs::copy(from, &partial))
        .and_then(|_| fs::rename(&partial, to))
        .map_err(|error| {
            let _ = fs::remove_file(&partial);
            io::Error::other(format!("cannot copy {} to {}: {error}", from.display(), to.display()))
        })
}
