//! `seamkit pack`: a kit's crate to a kit file.

use std::path::{Path, PathBuf};

use indicatif::HumanBytes;
use seamkit_contract::Recipe;
use seamkit_contract::limits::KIT_FILE_BYTES;
use seamkit_output::{FileKind, Protection};
use seamkit_pack::KitCrate;

use crate::values::file_ending_in;
use crate::{Error, terminal};

pub(crate) const KIT_FILE: FileKind =
    FileKind::new("a kit file", |bytes, _| seamkit_kit_file::is_kit_file(bytes)).with_head(KIT_FILE_BYTES);
/// Where the test of a crate from `seamkit new` keeps its snapshot.
const SNAPSHOT: &str = "kit.snapshot";

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The folder of the kit's crate
    #[arg(value_name = "CRATE", default_value = ".")]
    folder: PathBuf,
    /// The file to write [default: NAME.kit in that folder]
    #[arg(long, value_name = "FILE.kit", value_parser = file_ending_in("kit"))]
    out: Option<PathBuf>,
    /// The kit, as a Rust expression, for a crate with several [default: `kit` in [package.metadata.seamkit]]
    #[arg(long, value_name = "EXPRESSION")]
    kit: Option<String>,
    /// Replace that file even if it is another kit, or no kit file
    #[arg(long)]
    overwrite: bool,
}

pub(crate) fn run(args: Args) -> Result<(), Error> {
    let protection = Protection::new(args.overwrite);
    protection.check_named(args.out.iter().map(|out| (out, KIT_FILE)))?;
    let file = KitCrate::open(&args.folder)?.pack(args.kit.as_deref())?;
    let kit = seamkit_kit_file::from_bytes(&file)?;
    let out = args.out.unwrap_or_else(|| default_file(&args.folder, &kit));
    if let Some(other) = seamkit_kit_file::load(&out).ok().filter(|old| old.name() != kit.name() && !args.overwrite) {
        return Err(Error::new(format!(
            "{} is another kit, `{}`; name another file with --out, or replace it with --overwrite",
            terminal::path(&out),
            other.name()
        )));
    }
    protection.write(&out, KIT_FILE, &file)?;
    if args.kit.is_none()
        && let Err(problem) = seamkit_checker::compare_with_snapshot(&kit, &beside(&args.folder, SNAPSHOT))
    {
        terminal::note(format_args!("warning: {problem}"));
    }
    terminal::print(format_args!(
        "wrote {} ({}): `{}`, version {}\n  sha256 {}",
        terminal::path(&out),
        HumanBytes(file.len() as u64),
        kit.name(),
        kit.description().version,
        kit.sha256().unwrap_or_default(),
    ))
}

/// Where a crate's kit file goes unless another place is named.
pub(crate) fn default_file(folder: &Path, kit: &Recipe) -> PathBuf {
    beside(folder, &format!("{}.kit", kit.name()))
}

/// A file beside a crate's manifest.
fn beside(folder: &Path, name: &str) -> PathBuf {
    folder.strip_prefix(".").unwrap_or(folder).join(name)
}

/// Packs a crate into a file of its target folder, which is left alone if it has those bytes already.
pub(crate) fn into_scratch(source: &KitCrate, path: &Path) -> Result<(), Error> {
    let file = source.pack(None)?;
    if std::fs::read(path).is_ok_and(|old| old == file) {
        return Ok(());
    }
    Ok(Protection::new(true).write(path, KIT_FILE, &file)?)
}
