//! `seamkit add`: checks a kit file, and pins it in a world file.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::process::ExitCode;

use seamkit_checker::Checker;
use seamkit_checker::cli::progress_bar;
use seamkit_checker::reproduce::program;
use seamkit_contract::{Recipe, Registry};
use seamkit_output::Protection;
use seamkit_pack::{KitCrate, Kits, Subject};
use seamkit_world::shell::path_word;
use seamkit_world::{Folder, Pinning, WorldText};

use crate::error::exit_code;
use crate::pack::{KIT_FILE, default_file};
use crate::{Error, terminal};

/// Beside a world file, the folder that gets the kit file of a crate, and a copy of one from elsewhere.
const KITS: &str = "kits";

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The kit file, or a kit's crate. One from outside the world's folder is put into `kits` there
    #[arg(value_name = "FILE.kit")]
    kit: String,
    /// The world file. If it lists that kit file already, its pin is renewed
    world: PathBuf,
    /// The kit's name in this world, in place of any kit that has it [default: its own]
    #[arg(long = "as", value_name = "NAME")]
    key: Option<String>,
}

pub(crate) fn run(args: Args, registry: &Registry) -> Result<ExitCode, Error> {
    if !args.world.exists() {
        let world = path_word(&args.world.to_string_lossy());
        return Err(Error::new(format!("there is no world file {world}; `{} init {world}` writes one", program())));
    }
    let pinning = Pinning::open(&args.world, registry)?;
    let (kit, packed, usual_file) = match Subject::of(&args.kit, registry) {
        Subject::Name if registry.get(args.kit.trim()).is_some() => {
            let name = args.kit.trim().to_ascii_lowercase();
            return Err(Error::new(format!(
                "`{name}` is compiled in, so any world can name it; `add` is for kit files"
            )));
        }
        Subject::Crate => {
            let bytes = KitCrate::open(args.kit.as_ref())?.pack(None)?;
            let kit = seamkit_kit_file::from_bytes(&bytes)?;
            let file = default_file(args.kit.as_ref(), &kit);
            (kit, Some(bytes), file)
        }
        _ => {
            let file = Kits::file_of(&args.kit)?;
            (seamkit_kit_file::load(&file)?, None, file)
        }
    };
    let listing = pinning.keys_of(&usual_file);
    let keys = match &args.key {
        Some(key) => vec![key.trim().to_ascii_lowercase()],
        None if listing.is_empty() => keys_for(&kit, &pinning, &args.world)?,
        None => listing.clone(),
    };
    let key = &keys[0];
    let (file, new_bytes) = match packed {
        packed if listing.contains(key) => (usual_file, packed),
        Some(bytes) => (place_for(&args.world, key, &pinning), Some(bytes)),
        None if is_under(&args.world, &usual_file) => (usual_file, None),
        None => {
            let unread = |error| Error::new(format!("cannot use `{}`: {error}", terminal::path(&usual_file)));
            let bytes = fs::read(&usual_file).map_err(unread)?;
            (place_for_copy(&args.world, key, &kit, &pinning), Some(bytes))
        }
    };
    let way = from_folder_of(&args.world, &file)?;
    let mut text = pinning.pinned(&kit, &keys, &way)?;

    if !passes(&kit, &args.kit, registry)? {
        terminal::note(format_args!("{} is as it was", terminal::path(&args.world)));
        return Ok(exit_code(false));
    }
    // The world is tried with the new bytes before any file changes.
    let (folder, name) = (Folder::of(&args.world), args.world.to_string_lossy());
    let files = |name: &str| match &new_bytes {
        Some(bytes) if name == way => Ok(bytes.clone()),
        _ => seamkit_world::Files::read(&folder, name),
    };
    let flaw = WorldText::with_files(text.bytes(), &name, registry, &files).err();
    if let Some(flaw) = flaw.as_ref().filter(|_| WorldText::load(&args.world, registry).is_ok()) {
        return Err(Error::new(format!("the world cannot use this kit as `{key}`, and is as it was\n{flaw}")));
    }
    if let Some(bytes) = &new_bytes {
        Protection::new(false).write(&file, KIT_FILE, bytes)?;
    }
    text.save(&args.world)?;

    for key in &keys {
        terminal::print(what_changed(&pinning, key, &kit, &file, &args.world))?;
    }
    if !pinning.has(key) && registry.get(key).is_some() {
        terminal::note(format_args!("note: in this world it takes the place of the `{key}` that is compiled in"));
    }
    if let Some(flaw) = flaw {
        terminal::note(format_args!("note: the world does not load yet\n{flaw}"));
    }
    Ok(ExitCode::SUCCESS)
}

/// The keys for a kit whose file the world does not list.
fn keys_for(kit: &Recipe, pinning: &Pinning, world: &Path) -> Result<Vec<String>, Error> {
    let (waiting, name, free) = (pinning.keys_for(kit), kit.name(), pinning.free_key(kit.name()));
    match waiting[..] {
        // Nothing tells an update from a stranger's kit of the same name.
        [] if pinning.has(name) => Err(Error::new(format!(
            "{} has another kit `{name}` already; to replace it, as with an update, give `--as {name}`, and to keep both `--as {free}`",
            terminal::path(world)
        ))),
        [] => Ok(vec![free]),
        _ => Ok(waiting),
    }
}

fn what_changed(before: &Pinning, key: &str, kit: &Recipe, file: &Path, world: &Path) -> String {
    let (world, version) = (terminal::path(world), kit.description().version);
    let what = format!("version {version} of `{}`, from {}", kit.name(), terminal::path(file));
    match before.hash_under(key) {
        Some(old) if Some(&*old) == kit.sha256() => format!("`{key}` in {world} is still {what}"),
        Some(_) => format!("`{key}` in {world} is now {what}\nIt was pinned to another file, so its ground may move."),
        None if before.has(key) => format!("`{key}` in {world} is now {what}"),
        None => {
            format!("added `{key}` to {world}: {what}\nA zone, a legend or a block can now name it, as `\"{key}\"`.")
        }
    }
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

/// Where a crate's kit file goes: `kits/KEY.kit`, unless that is a file which is not this key's alone.
fn place_for(world: &Path, key: &str, pinning: &Pinning) -> PathBuf {
    let is_free = |file: &PathBuf| {
        let keys = pinning.keys_of(file);
        keys == [key] || (keys.is_empty() && !file.exists())
    };
    first_place(world, key, is_free)
}

/// Where the copy of a kit file goes. It replaces no other kit, since the world may hold the only copy of that.
fn place_for_copy(world: &Path, key: &str, kit: &Recipe, pinning: &Pinning) -> PathBuf {
    let is_same = |file: &PathBuf| seamkit_kit_file::load(file).is_ok_and(|it| it.sha256() == kit.sha256());
    let is_free = |file: &PathBuf| file.symlink_metadata().is_err() && pinning.keys_of(file).iter().all(|it| it == key);
    let listed = pinning.file_under(key).filter(|file| is_under(world, file) && is_same(file));
    listed.unwrap_or_else(|| first_place(world, key, |file| is_free(file) || is_same(file)))
}

/// The first that suits of `kits/KEY.kit`, `kits/KEY.2.kit` and so on, beside a world file.
fn first_place(world: &Path, key: &str, suits: impl Fn(&PathBuf) -> bool) -> PathBuf {
    let name = |n: usize| if n == 1 { format!("{KITS}/{key}.kit") } else { format!("{KITS}/{key}.{n}.kit") };
    (1..).map(|n| Folder::of(world).path_of(&name(n))).find(suits).expect("a folder holds only so many files")
}

/// Whether a file goes along with a world file's folder.
fn is_under(world: &Path, file: &Path) -> bool {
    from_folder_of(world, file).is_ok_and(|way| !way.starts_with("../") && Path::new(&way).is_relative())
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
