//! Where a new crate gets seamkit from.

use std::fs;
use std::path::Path;

use seamkit_world::internal::printable;
use toml::{Table, Value};

use super::url::cargo_url;
use crate::cli::Error;

/// The crates that `seamkit` is made of.
pub(super) const CRATES: [&str; 7] = [
    "seamkit-checker",
    "seamkit-contract",
    "seamkit-export",
    "seamkit-kits",
    "seamkit-raster",
    "seamkit-web",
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
    /// What was asked for; else where this program was built from.
    pub(super) fn choose(git: Option<&str>, path: Option<&Path>) -> Result<Source, Error> {
        match (git, path, env!("SEAMKIT_ORIGIN")) {
            (Some(url), _, _) => Source::git(url),
            (None, Some(folder), _) => Source::path(folder),
            (None, None, "") => Source::built_in(Path::new(env!("CARGO_MANIFEST_DIR"))),
            (None, None, origin) => Source::git(origin),
        }
    }

    /// The end of a manifest's `[dependencies]`.
    pub(super) fn to_toml(&self) -> String {
        match self {
            Source::CratesIo => format!("seamkit = \"{VERSION}\""),
            Source::Git(url) => format!("seamkit = {{ git = {} }}", Value::from(url.as_str())),
            Source::Path(folder) => {
                let patches = unpacked_crates(Path::new(folder)).unwrap_or_default();
                format!("seamkit = {{ path = {} }}{patches}", Value::from(folder.as_str()))
            }
        }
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
             before you share it, write `seamkit = {{ git = \"URL\" }}` in its Cargo.toml",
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

/// What `cargo package` makes names its crates by version alone. If they were unpacked beside it, this is the table that
/// sends cargo there.
fn unpacked_crates(folder: &Path) -> Option<String> {
    let version = package(folder, "version")?;
    let line = |name: &&str| {
        let beside = folder.with_file_name(format!("{name}-{version}"));
        Some(format!("\n{name} = {{ path = {} }}", Value::from(beside.to_str().filter(|_| beside.is_dir())?)))
    };
    let lines: String = CRATES.iter().map(line).collect::<Option<_>>()?;
    Some(format!("\n\n[patch.crates-io]{lines}"))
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
        assert_eq!((source.to_toml(), source.warning()), (format!("seamkit = \"{VERSION}\""), None));
    }
}
