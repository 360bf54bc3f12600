//! `seamkit add`: checks a kit file, and pins it in a world file.

use std::path::{Component, Path, PathBuf};
use std::process::ExitCode;

use seamkit_checker::Checker;
use seamkit_checker::cli::progress_bar;
use seamkit_checker::reproduce::{path_word, program};
use seamkit_contract::{Recipe, Registry};
use seamkit_output::Protection;
use seamkit_pack::{KitCrate, Kits, Subject};
use seamkit_world::{Folder, Pinning, WorldText};

use crate::error::exit_code;
use crate::pack::KIT_FILE;
use crate::{Error, terminal};

/// Beside a world file, the folder that gets the kit file of a crate.
const KITS: &str = "kits";

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The kit file; or a kit's crate, which is packed into the folder `kits` beside the world
    #[arg(value_name = "FILE.kit")]
    kit: String,
    /// The world file. If it lists that kit file already, its pin is renewed
    world: PathBuf,
    /// The kit's name in this world, in place of any kit that has it [default: its own, with a number if that is taken]
    #[arg(long = "as", value_name = "NAME")]
    key: Option<String>,
}

pub(crate) fn run(args: Args, registry: &Registry) -> Result<ExitCode, Error> {
    let pinning = Pinning::open(&args.world, registry)?;
    let packed = match Subject::of(&args.kit, &Registry::new()) {
        Subject::Crate => Some(KitCrate::open(args.kit.as_ref())?.pack(None)?),
        _ => None,
    };
    let given = if packed.is_none() { Some(Kits::file_of(&args.kit)?) } else { None };
    let kit = match (&packed, &given) {
        (Some(bytes), _) => seamkit_kit_file::from_bytes(bytes)?,
        (_, file) => seamkit_kit_file::load(file.as_deref().unwrap_or(Path::new("")))?,
    };
    let known = given.as_deref().and_then(|file| pinning.key_of(file));
    let key =
        args.key.map(|key| key.trim().to_ascii_lowercase()).or(known).unwrap_or_else(|| pinning.free_key(kit.name()));
    let file = given.unwrap_or_else(|| place_for(&args.world, &key, &pinning));
    let mut text = pinning.pinned(&kit.clone().named(&key)?, &from_folder_of(&args.world, &file)?)?;

    if !passes(&kit, &args.kit, registry)? {
        terminal::note(format_args!("{} is as it was", terminal::path(&args.world)));
        return Ok(exit_code(false));
    }
    // The world is tried with the new bytes before any file changes.
    let (folder, name) = (Folder::of(&args.world), args.world.to_string_lossy());
    let files = |name: &str| match &packed {
        Some(bytes) if folder.path_of(name) == file => Ok(bytes.clone()),
        _ => seamkit_world::Files::read(&folder, name),
    };
    let flaw = WorldText::with_files(text.bytes(), &name, registry, &files).err();
    if let Some(flaw) = flaw.as_ref().filter(|_| WorldText::load(&args.world, registry).is_ok()) {
        return Err(Error::new(format!("the world cannot use this kit as `{key}`, and is as it was\n{flaw}")));
    }
    if let Some(bytes) = &packed {
        Protection::new(false).write(&file, KIT_FILE, bytes)?;
    }
    text.save(&args.world)?;

    let (world, version) = (terminal::path(&args.world), kit.description().version);
    let what = format!("version {version} of `{}`, from {}", kit.name(), terminal::path(&file));
    terminal::print(match pinning.has(&key) {
        true => format!("`{key}` in {world} is now {what}"),
        false => {
            format!("added `{key}` to {world}: {what}\nA block or a legend can now name it, as `kit = \"{key}\"`.")
        }
    })?;
    if !pinning.has(&key) && registry.get(&key).is_some() {
        terminal::note(format_args!("note: in this world it takes the place of the `{key}` that is compiled in"));
    }
    if let Some(flaw) = flaw {
        terminal::note(format_args!("note: the world does not load yet\n{flaw}"));
    }
    Ok(ExitCode::SUCCESS)
}

/// Checks the kit against the program's, and prints the report if it fails.
fn passes(kit: &Recipe, word: &str, registry: &Registry) -> Result<bool, Error> {
    let (progress, mut kits) = (progress_bar(), registry.clone());
    kits.insert(kit.clone());
    let checker = Checker::new().command(format!("{} check {}", program(), path_word(word))).progress(&progress);
    let report = checker.kits(&kits, &[kit.name()])?;
    drop(progress);
    if !report.findings.is_empty() {
        terminal::print(&report)?;
    }
    Ok(report.passed())
}

/// Where a crate's kit file goes: `kits/KEY.kit`, unless that is a file which the world does not know by this key.
fn place_for(world: &Path, key: &str, pinning: &Pinning) -> PathBuf {
    let name = |n: usize| if n == 1 { format!("{KITS}/{key}.kit") } else { format!("{KITS}/{key}.{n}.kit") };
    let is_free = |file: &PathBuf| !file.exists() || pinning.key_of(file).is_some_and(|known| known == key);
    (1..).map(|n| Folder::of(world).path_of(&name(n))).find(is_free).expect("a folder holds only so many files")
}

/// The way from a world file's folder to a file, with `/` between its parts.
pub(crate) fn from_folder_of(world: &Path, file: &Path) -> Result<String, Error> {
    let folder = Folder::of(world).path_of(".");
    // A link to a kit file stays a link, so that it can be pointed at another.
    let real = |path: &Path| {
        let known = path.ancestors().skip(1).map(|it| (it, it.join(".").canonicalize())).find(|(_, real)| real.is_ok());
        known.and_then(|(it, real)| Some(real.ok()?.join(path.strip_prefix(it).ok()?)))
    };
    let way = folder.canonicalize().ok().zip(real(file)).map(|(from, to)| {
        let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
        let up = from.components().skip(shared).map(|_| Component::ParentDir);
        if shared == 0 { to.clone() } else { up.chain(to.components().skip(shared)).collect() }
    });
    let text = way.as_deref().and_then(Path::to_str).filter(|text| cfg!(windows) || !text.contains('\\'));
    let refuse = || Error::new(format!("a world file cannot name `{}`; give it a plainer path", terminal::path(file)));
    Ok(text.ok_or_else(refuse)?.replace('\\', "/"))
}
