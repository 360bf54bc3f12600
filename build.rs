//! Records the repository that this source came from, which `seamkit new` writes into new crates.

#[path = "src/cli/new/url.rs"]
mod url;

use std::fs;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // Cargo runs this in the package's folder.
    let url = if Path::new(".cargo-ok").exists() {
        // Cargo clears out its checkouts in time, so even a repository on this machine is the better source.
        fetched_by_cargo().and_then(|origin| url::cargo_url(&origin))
    } else {
        cloned_by_git().and_then(|origin| url::remote_url(&origin))
    };
    println!("cargo::rustc-env=SEAMKIT_ORIGIN={}", url.unwrap_or_default());
}

/// Cargo makes `git/checkouts/NAME/COMMIT` from `git/db/NAME`, where each line of `FETCH_HEAD` ends in the URL.
fn fetched_by_cargo() -> Option<String> {
    let checkout = std::env::current_dir().ok()?;
    let database = checkout.ancestors().nth(3)?.join("db").join(checkout.parent()?.file_name()?);
    let fetched = fs::read_to_string(database.join("FETCH_HEAD")).ok()?;
    Some(fetched.lines().next()?.split_whitespace().last()?.into())
}

/// Naming `.git` keeps a vendored copy from taking the origin of the repository round it.
fn cloned_by_git() -> Option<String> {
    let git = |arguments: &[&str]| {
        let output = Command::new("git").arg("--git-dir=.git").args(arguments).output().ok()?;
        String::from_utf8(output.stdout).ok().filter(|_| output.status.success())
    };
    println!("cargo::rerun-if-changed={}", git(&["rev-parse", "--git-path", "config"])?.trim());
    git(&["config", "--local", "--get", "remote.origin.url"])
}
