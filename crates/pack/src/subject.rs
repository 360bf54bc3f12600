//! What a word of a command line names, and the kits that come of it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use seamkit_contract::message::printable;
use seamkit_contract::{Recipe, Registry};
use seamkit_world::{find_kit, is_world_path};

use crate::error::PackError;
use crate::kit::KitCrate;

/// The most kit files of one folder. Their pairs are a million.
const MOST_KITS: usize = 1000;

/// What an argument that may be a kit or a world is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The name of a kit of the program.
    Name,
    /// A file whose name ends in `.kit`.
    KitFile,
    /// A folder with a `Cargo.toml`.
    Crate,
    /// Any other folder, which stands for the kit files in it.
    Folder,
    /// Any other path.
    World,
}

/// A program's kits, and those that its command line adds.
#[derive(Debug)]
pub struct Kits<'a> {
    own: &'a Registry,
    all: Registry,
    added: Vec<Recipe>,
    /// The file of each of those that has one, by its name.
    files: BTreeMap<String, PathBuf>,
}

impl Subject {
    /// A word with no dot and no slash is a name, unless no kit has it and a folder does.
    pub fn of(word: &str, registry: &Registry) -> Subject {
        let path = Path::new(word);
        match is_world_path(word) {
            false if registry.get(word.trim()).is_some() || !path.is_dir() => Subject::Name,
            _ if path.join("Cargo.toml").is_file() => Subject::Crate,
            _ if path.is_dir() => Subject::Folder,
            _ if is_kit_path(path) => Subject::KitFile,
            _ => Subject::World,
        }
    }
}

impl<'a> Kits<'a> {
    /// Only the program's own so far.
    pub fn new(own: &'a Registry) -> Kits<'a> {
        Kits { own, all: own.clone(), added: Vec::new(), files: BTreeMap::new() }
    }

    /// All of them.
    pub fn registry(&self) -> &Registry {
        &self.all
    }

    /// The file that each kit was read from, by the kit's name.
    pub fn files(&self) -> &BTreeMap<String, PathBuf> {
        &self.files
    }

    /// The kits that a word names. A crate is packed first. A kit file takes the place of the program's kit of its name,
    /// and a second one of that name is called `NAME-2`.
    ///
    /// # Errors
    /// If the word names no kit, or one that cannot be used.
    pub fn add(&mut self, word: &str) -> Result<Vec<Recipe>, PackError> {
        match Subject::of(word, self.own) {
            Subject::Name => Ok(vec![self.by_name(word)?]),
            Subject::Crate => {
                Ok(vec![self.admit(seamkit_kit_file::from_bytes(&KitCrate::open(word.as_ref())?.pack(None)?)?)])
            }
            Subject::Folder => self.add_files(kit_files(word)?),
            Subject::KitFile | Subject::World => self.add_files(vec![word.into()]),
        }
    }

    /// The one kit file that a word names, which is not that of a crate.
    ///
    /// # Errors
    /// If it is a folder with no kit file, or with several.
    pub fn file_of(word: &str) -> Result<PathBuf, PackError> {
        if Path::new(word).is_dir() { only(word, kit_files(word)?) } else { Ok(word.into()) }
    }

    /// The one kit that a word names.
    ///
    /// # Errors
    /// As [`Kits::add`], or if it is a folder of several.
    pub fn add_one(&mut self, word: &str) -> Result<Recipe, PackError> {
        only(word, self.add(word)?)
    }

    /// Copies of one file are one kit. The error names every file that cannot be used.
    fn add_files(&mut self, paths: Vec<PathBuf>) -> Result<Vec<Recipe>, PackError> {
        let (mut kits, mut errors) = (Vec::<Recipe>::new(), Vec::new());
        for path in paths {
            match seamkit_kit_file::load(&path).map(|kit| self.admit(kit)) {
                Ok(kit) if kits.iter().any(|other| other.name() == kit.name()) => {}
                Ok(kit) => {
                    self.files.entry(kit.name().into()).or_insert(path);
                    kits.push(kit);
                }
                Err(error) => errors.push(error.to_string()),
            }
        }
        if errors.is_empty() { Ok(kits) } else { Err(PackError::Subject(errors.join("\n"))) }
    }

    fn by_name(&self, name: &str) -> Result<Recipe, PackError> {
        find_kit(&self.all, name).map_err(|error| {
            let file = format!("{}.kit", name.trim());
            match (Path::new("Cargo.toml").is_file() && Path::new("src/lib.rs").is_file(), Path::new(&file).is_file()) {
                (true, _) => PackError::Subject(format!("{error}\nFor the kit of the crate in this folder, write `.`")),
                (_, true) => PackError::Subject(format!("{error}\nFor the kit file, write `{}`", printable(&file))),
                _ => error.into(),
            }
        })
    }

    fn admit(&mut self, kit: Recipe) -> Recipe {
        if let Some(same) = self.added.iter().find(|other| other.sha256() == kit.sha256()) {
            return same.clone();
        }
        let name = |n: usize| if n == 1 { kit.name().to_owned() } else { format!("{}-{n}", kit.name()) };
        let free = (1..).map(name).find(|name| self.added.iter().all(|other| other.name() != name));
        let kit = kit.clone().named(&free.unwrap_or_default()).expect("a name stays one with a number after it");
        self.all.insert(kit.clone());
        self.added.push(kit.clone());
        kit
    }
}

fn only<T>(folder: &str, kits: Vec<T>) -> Result<T, PackError> {
    let several =
        |kits: Vec<T>| PackError::Subject(format!("`{}` holds {} kit files; name one", printable(folder), kits.len()));
    <[T; 1]>::try_from(kits).map(|[kit]| kit).map_err(several)
}

fn is_kit_path(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("kit"))
}

/// In the order of their names. Hidden ones are left out, since macOS leaves a `._NAME.kit` beside each that it copies.
fn kit_files(folder: &str) -> Result<Vec<PathBuf>, PackError> {
    let refuse = |why: String| PackError::Subject(format!("cannot use the folder `{}`: {why}", printable(folder)));
    let entries = fs::read_dir(folder).map_err(|error| refuse(error.to_string()))?.flatten();
    let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut files = Vec::from_iter(shown.map(|entry| entry.path()).filter(|path| is_kit_path(path)));
    files.sort();
    match files.len() {
        0 => {
            Err(refuse("it has no Cargo.toml and no .kit file; name a kit's crate, a kit file or a world file".into()))
        }
        1..=MOST_KITS => Ok(files),
        count => Err(refuse(format!("it has {count} kit files, and the most is {MOST_KITS}; divide them"))),
    }
}
