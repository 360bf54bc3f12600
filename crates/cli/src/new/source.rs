//! Where a new crate gets seamkit from.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use seamkit_contract::message::printable;
use toml::{Table, Value};

use super::url::cargo_url;
use crate::Error;

/// The crates that `seamkit` is made of.
pub(super) const CRATES: [&str; 18] = [
    "seamkit-build",
    "seamkit-checker",
    "seamkit-cli",
    "seamkit-contract",
    "seamkit-es-module",
    "seamkit-formats",
    "seamkit-kit-file",
    "seamkit-kits",
    "seamkit-output",
    "seamkit-pack",
    "seamkit-preview",
    "seamkit-raster",
    "seamkit-report",
    "seamkit-scene",
    "seamkit-tile-check",
    "seamkit-viewer",
    "seamkit-wire",
    "seamkit-world",
];
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The source of a cargo dependency.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Source {
    CratesIo,
    Git(String),
    /// An absolute path.
    Path(String),
}

impl Source {
    /// What was asked for; else where this program came from. It was built in the folder `seamkit`.
    pub(super) fn choose(git: Option<&str>, path: Option<&Path>, seamkit: &Path) -> Result<Source, Error> {
        match (git, path, env!("SEAMKIT_ORIGIN")) {
            (Some(url), _, _) => Source::git(url),
            (None, Some(folder), _) => Source::path(folder),
            (None, None, "") => installed_from().map_or_else(|| Source::built_in(seamkit), |url| Ok(Source::Git(url))),
            (None, None, origin) => Source::git(origin),
        }
    }

    /// `template` with the key of a dependency for `{{source}}`, and for `{{patches}}` any table that it needs.
    pub(super) fn fill(&self, template: &str) -> String {
        let (key, patches) = match self {
            Source::CratesIo => (format!("version = \"{VERSION}\""), None),
            Source::Git(url) => (format!("git = {}", Value::from(url.as_str())), None),
            Source::Path(folder) => {
                (format!("path = {}", Value::from(folder.as_str())), unpacked_crates(Path::new(folder)))
            }
        };
        let parts = template.split("{{patches}}").map(|part| part.replace("{{source}}", &key));
        Vec::from_iter(parts).join(&patches.unwrap_or_default())
    }

    /// What to say of a source that only this machine has.
    pub(super) fn warning(&self) -> Option<String> {
        let place = match self {
            Source::CratesIo => return None,
            Source::Git(url) => url.strip_prefix("file://")?,
            Source::Path(folder) => folder,
        };
        Some(format!(
            "the crate takes seamkit from {}, which CI on another machine will not find; \
             before you share it, write `git = \"URL\"` in place of that in its Cargo.toml",
            printable(place)
        ))
    }

    /// Cargo unpacks what it fetches from crates.io into `registry/src/index.crates.io-HASH`.
    fn built_in(folder: &Path) -> Result<Source, Error> {
        let parent = folder.parent().and_then(Path::file_name).unwrap_or_default();
        if parent.to_string_lossy().starts_with("index.crates.io-") {
            Ok(Source::CratesIo)
        } else {
            Source::path(folder)
        }
    }

    fn git(text: &str) -> Result<Source, Error> {
        // The text is not repeated, since it may hold a password.
        let mend = "--git takes a URL such as https://example.com/seamkit.git; for a folder, use --path";
        cargo_url(text).map(Source::Git).ok_or_else(|| Error::new(mend))
    }

    fn path(folder: &Path) -> Result<Source, Error> {
        let refuse = |why: &str| {
            let mend = "give its folder with --path DIR, or its repository with --git URL";
            Error::new(format!("cannot take seamkit from `{}`: {why}; {mend}", folder.display()))
        };
        let absolute = folder.canonicalize().map_err(|cause| refuse(&cause.to_string()))?;
        if package(&absolute, "name").as_deref() != Some("seamkit") {
            return Err(refuse("it has no Cargo.toml of a package named `seamkit`"));
        }
        let text = absolute.to_str().ok_or_else(|| refuse("Cargo.toml cannot hold a path that is not UTF-8"))?;
        // Windows gives `\\?\C:\...`, which cargo does not take everywhere.
        let drive = text.strip_prefix(r"\\?\").filter(|rest| rest.get(1..2) == Some(":"));
        Ok(Source::Path(drive.unwrap_or(text).into()))
    }
}

/// The repository that `cargo install --git` took this program from. Cargo clears out its checkouts in time, so even a
/// repository on this machine is the better source.
fn installed_from() -> Option<String> {
    let program = env::current_exe().ok()?;
    // Cargo would start a list in a folder that has none.
    let root = program.parent()?.parent().filter(|root| root.join(".crates.toml").is_file())?;
    let listed = Command::new("cargo").args(["install", "--list", "--root"]).arg(root).output().ok()?;
    repository_in(&String::from_utf8_lossy(&listed.stdout))
}

fn repository_in(listed: &str) -> Option<String> {
    let place = listed.lines().find_map(|line| line.strip_prefix(&format!("seamkit v{VERSION} (")))?;
    // A branch or a tag comes after `?`, and the commit after `#`. A folder has neither.
    cargo_url(place.rsplit_once('#')?.0.split('?').next()?)
}

/// What `cargo package` makes names its crates by version alone. If they were unpacked beside it, this is the table that
/// sends cargo there.
fn unpacked_crates(folder: &Path) -> Option<String> {
    let version = package(folder, "version")?;
    let line = |name: &&str| {
        let beside = folder.with_file_name(format!("{name}-{version}"));
        Some(format!("\n{name} = {{ path = {} }}", Value::from(beside.to_str().filter(|_| beside.is_dir())?)))
    };
    let lines: String = CRATES.iter().map(line).collect::<Option<_>>()?;
    Some(format!("\n[patch.crates-io]{lines}\n"))
}

/// A key of the `[package]` in a folder's manifest.
fn package(folder: &Path, key: &str) -> Option<String> {
    let manifest: Table = fs::read_to_string(folder.join("Cargo.toml")).ok()?.parse().ok()?;
    Some(manifest.get("package")?.get(key)?.as_str()?.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_from_crates_io_asks_for_its_own_version() {
        let source = Source::built_in(Path::new("/cargo/registry/src/index.crates.io-1949cf8c/seamkit-0.1.0")).unwrap();
        assert_eq!(
            (source.fill("{{source}}{{patches}}"), source.warning()),
            (format!("version = \"{VERSION}\""), None)
        );
    }

    #[test]
    fn the_repository_is_read_from_cargos_list_without_its_password() {
        let listed =
            |place: &str| format!("other v1.0.0 (https://a.example/b#1):\n    other\nseamkit v{VERSION}{place}:\n");
        let url = repository_in(&listed(" (https://me:secret@example.com/seamkit.git?branch=dev#0123abcd)"));
        assert_eq!(url.as_deref(), Some("https://example.com/seamkit.git"));
        assert_eq!([repository_in(&listed(" (/src/c#/seamkit)")), repository_in(&listed(""))], [None, None]);
    }
}
