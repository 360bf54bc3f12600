//! `seamkit pack`: a kit's crate to a kit file.

use std::path::{Path, PathBuf};

use indicatif::HumanBytes;
use seamkit_contract::limits::KIT_FILE_BYTES;
use seamkit_contract::{Base, BaseSettings, ChunkPos, Pitch, Recipe};
use seamkit_output::{FileKind, Protection};
use seamkit_pack::KitCrate;
use seamkit_world::{Extent, Placement, World};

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
    try_out(&kit).map_err(|error| Error::new(format!("the kit cannot be packed: {}", error.text())))?;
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

/// Builds one chunk, since a misspelt knob, feature, material or model shows only when the kit runs.
fn try_out(kit: &Recipe) -> Result<(), Error> {
    let (mut settings, at) = (BaseSettings::new(1), ChunkPos::new(0, 0));
    settings.contract = kit.description().contract;
    let block = Placement::new(kit.clone(), Extent::new(at, [1, 1]), Pitch::Four);
    World::from_blocks(Base::new(settings)?, vec![block])?.chunk(at)?;
    Ok(())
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

#[cfg(test)]
mod tests {
    use seamkit_contract::prelude::*;

    use super::*;

    /// It misspells the name of one kind of thing.
    struct Slip(&'static str);

    impl Slip {
        fn name(&self, kind: &'static str) -> &'static str {
            if self.0 == kind { "slip" } else { kind }
        }
    }

    impl Kit for Slip {
        fn describe(&self) -> Description {
            let kit = Description::new("slips", "").knob(Knob::number("knob", 0.0..=1.0, 0.0, ""));
            kit.material(Material::new("material", Surface::Dirt))
        }

        fn features(&self, knobs: &Knobs) -> Vec<Feature> {
            let height = knobs.number(self.name("knob"));
            vec![Feature::new("feature", move |patch| patch.constant(height))]
        }

        fn paint(&self, _: &Knobs, ground: &Ground) -> Paint {
            let mask = ground.feature(self.name("feature")).ramp(-1.0, 1.0);
            Paint::new(Surface::Dirt, rgb(0)).swap(self.name("material"), mask)
        }

        fn scatter(&self, _: &Knobs) -> Vec<Layer> {
            Vec::from_iter((self.0 == "model").then(|| Layer::new("a", Model::Bush, 9.0, 9.0).own_model("slip")))
        }
    }

    #[test]
    fn a_misspelt_name_is_found_and_the_right_ones_are_listed() {
        let tried = |kind| try_out(&Recipe::new(Slip(kind)).unwrap()).map_err(|error| error.text());
        assert_eq!(tried("nothing"), Ok(()));
        for (kind, last) in [("knob", "knob"), ("feature", "feature"), ("material", "material"), ("model", "none")] {
            let error = tried(kind).unwrap_err();
            assert!(error.contains(&format!("{kind} `slip`, which the kit lacks (it has ")), "{error}");
            assert!(error.contains(&format!(" {last})")), "{error}");
        }
    }
}
