//! `seamkit new`: a crate with a working kit.

mod name;
mod source;
mod url;

use std::path::{Path, PathBuf};
use std::{fs, io};

use seamkit_contract::{Description, Knob, Recipe};

use self::name::Name;
use self::source::Source;
use super::{Error, schema, terminal};

/// Each file's path in the crate, and its template.
const FILES: [(&str, &str); 8] = [
    ("Cargo.toml", include_str!("template/Cargo.toml.in")),
    ("README.md", include_str!("template/README.md.in")),
    ("world.toml", include_str!("template/world.toml.in")),
    ("src/lib.rs", include_str!("template/lib.rs.in")),
    ("tests/kit.rs", include_str!("template/kit.rs.in")),
    ("clippy.toml", include_str!("template/clippy.toml.in")),
    (".gitignore", include_str!("template/gitignore.in")),
    (".github/workflows/ci.yml", include_str!("template/ci.yml.in")),
];
/// The name of the crate that [`stock_program`] makes.
pub(super) const STOCK: &str = "seamkit-stock";

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The folder to make, whose last part names the kit: `highlands` or `kits/salt-flats`
    #[arg(value_name = "NAME")]
    folder: PathBuf,
    /// Take seamkit from this git repository [default: where this program came from]
    #[arg(long, value_name = "URL", conflicts_with = "path")]
    git: Option<String>,
    /// Take seamkit from this folder, which CI on another machine will not find
    #[arg(long, value_name = "DIR")]
    path: Option<PathBuf>,
}

pub(super) fn run(args: Args, seamkit: &Path) -> Result<(), Error> {
    let name = Name::of(&args.folder)?;
    let source = Source::choose(args.git.as_deref(), args.path.as_deref(), seamkit)?;
    // The source goes in last, so that nothing in a user's path is taken for a placeholder.
    let fill = |(path, template)| (path, source.fill(&name.fill(template)));
    let mut files = Vec::from(FILES.map(fill));
    files.push(("world.schema.json", first_schema(&name)));
    create(&args.folder, &files)?;

    if let Some(warning) = source.warning() {
        terminal::note(format_args!("warning: {warning}"));
    }
    let folder = terminal::path(&args.folder);
    terminal::print(format_args!(
        "wrote {folder}, with the kit in src/lib.rs. In that folder, try:\n  \
         seamkit view .\n  seamkit preview . --out out/kit.png\n  cargo test\n  seamkit pack"
    ))
}

/// Makes a crate whose program is the `seamkit` command with the bundled kits, from where this program came.
pub(super) fn stock_program(folder: &Path, seamkit: &Path) -> Result<(), Error> {
    let package = format!("package = {{ name = \"{STOCK}\", edition = \"2024\" }}\nworkspace = {{}}\n");
    let manifest =
        package + &Source::choose(None, None, seamkit)?.fill("dependencies.seamkit = { {{source}} }\n{{patches}}");
    let main = "fn main() -> std::process::ExitCode {\n    seamkit::cli::run(&seamkit::kits::bundled())\n}\n";
    create(folder, &[("Cargo.toml", manifest), ("src/main.rs", main.into())])
}

/// What `seamkit schema .` will print in the new crate, which is yet to be compiled. `.ci/tutorial` compares the two.
fn first_schema(name: &Name) -> String {
    let height = Knob::number("height", 1.0..=12.0, 7.0, "How tall the hills are").unit("m");
    let own = Description::new(name.to_string(), "Rolling hills with woods").knob(height);
    let bundled = seamkit_kits::bundled();
    schema::text(bundled.iter().map(Recipe::description).filter(|kit| kit.name != own.name).chain([&own]))
}

/// Makes a folder that did not exist, with these files. After a failure everything is as it was.
fn create(folder: &Path, files: &[(&str, String)]) -> Result<(), Error> {
    if folder.components().as_path().symlink_metadata().is_ok() {
        return Err(Error::new(format!("`{}` already exists; choose another name, or move it away", folder.display())));
    }
    let missing_parents: Vec<&Path> = folder.ancestors().skip(1).filter(|path| !path.exists()).collect();
    // Unlike `create_dir_all`, `create_dir` fails on a folder that is there, so what is removed below is ours alone.
    let claimed = make_parent(folder).and_then(|()| fs::create_dir(folder));
    let filled = claimed.and_then(|()| {
        let write = |(path, text): &(&str, String)| {
            let path = folder.join(path);
            make_parent(&path).and_then(|()| fs::write(path, text))
        };
        files.iter().try_for_each(write).inspect_err(|_| drop(fs::remove_dir_all(folder)))
    });
    filled.map_err(|cause| {
        missing_parents.into_iter().for_each(|parent| drop(fs::remove_dir(parent)));
        Error::new(format!("cannot make `{}`: {cause}; choose a writable folder with enough room", folder.display()))
    })
}

fn make_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_part_way_leaves_nothing() {
        let scratch = tempfile::tempdir().unwrap();
        let files = [("file", String::new()), ("file/under-a-file", String::new())];
        assert!(create(&scratch.path().join("new/parents/kit"), &files).is_err());
        assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 0);
    }
}
