//! Records the repository that this source was cloned from, which `seamkit new` writes into new crates.

#[expect(dead_code, reason = "only a remote on another machine is recorded")]
#[path = "src/new/url.rs"]
mod url;

use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let url = cloned_from().and_then(|origin| url::remote_url(&origin));
    println!("cargo::rustc-env=SEAMKIT_ORIGIN={}", url.unwrap_or_default());
}

fn cloned_from() -> Option<String> {
    // Naming `.git`, and only in seamkit's own tree, keeps a vendored copy from taking the origin of its host.
    std::env::current_dir().ok().filter(|folder| folder.ends_with("crates/cli"))?;
    let git = |arguments: &[&str]| {
        let output = Command::new("git").arg("--git-dir=../../.git").args(arguments).output().ok()?;
        String::from_utf8(output.stdout).ok().filter(|_| output.status.success())
    };
    println!("cargo::rerun-if-changed={}", git(&["rev-parse", "--git-path", "config"])?.trim());
    git(&["config", "--local", "--get", "remote.origin.url"])
}
