//! The `[kits]` table: kit files, and the pins that hold a kit to one ground.

use std::borrow::Cow;
use std::path::Path;

use seamkit_contract::limits::KIT_FILE_BYTES;
use seamkit_contract::message::{excerpt, printable};
use seamkit_contract::{Recipe, Registry};
use toml::Spanned;

use super::grammar::check::Node;
use super::grammar::read::{Keys, Named, table};
use super::grammar::{Form, Rule};
use super::names::find_kit;
use super::problem::{Problem, Span};
use super::syntax::Tree;
use super::{Files, Import};
use crate::shell::path_word;

/// Gives the kit in the bytes of a kit file, or why there is none.
pub type OpenKit = fn(&[u8]) -> Result<Recipe, String>;

pub(crate) const FORM: Form = Form::Kits(&Form::Worded(
    &Form::Table(KitTable::TABLE),
    "a table such as `{ file = \"peaks.kit\" }` or `{ version = 2 }`",
));
/// What a map's legend writes for no block.
pub(crate) const NO_KIT: &str = "none";
const MOST_KITS: usize = 256;
const PIN_OF_A_FILE: Rule = Rule::Needs {
    keys: &["sha256"],
    needed: "file",
    help: "name the kit file too; a kit that is compiled in is held by its `version` alone",
};

table! {
    pub(crate) struct KitTable("this kit", &[PIN_OF_A_FILE]) {
        /// The kit file, from this file's folder. Without it, the kit is one that is compiled in
        pub(crate) file: Option<Spanned<String>> = Form::Text;
        /// The SHA-256 that the kit file must have, as `seamkit add` writes it
        sha256: Option<Spanned<String>> = Form::Text;
        /// The version that the kit must have
        version: Option<Spanned<u32>> = Form::Whole(0..=i32::MAX);
    }
}

/// Where the kits of one world file come from.
#[derive(Clone, Copy)]
pub(crate) struct KitSource<'a> {
    pub registry: &'a Registry,
    pub files: &'a dyn Files,
    pub open: OpenKit,
    /// What the world file is called.
    pub name: &'a str,
}

/// How this program runs a kit file.
pub(crate) fn open(file: &[u8]) -> Result<Recipe, String> {
    #[cfg(all(feature = "kit-files", not(target_family = "wasm")))]
    return seamkit_kit_file::from_bytes(file).map_err(|error| error.to_string());
    #[cfg(not(all(feature = "kit-files", not(target_family = "wasm"))))]
    Err(match (file, cfg!(target_family = "wasm")) {
        (_, true) => "on wasm, only seamkit's ES module runs kit files; compile the kit in",
        _ => "this program was built without kit files; in its Cargo.toml, give seamkit `features = [\"kit-files\"]`",
    }
    .into())
}

/// The entries of `[kits]`.
pub(crate) fn listed(tree: &Tree<'_>, text: &str) -> Result<Vec<(Spanned<String>, KitTable)>, Problem> {
    let Some(tree) = tree.get_ref().get("kits") else { return Ok(Vec::new()) };
    if tree.get_ref().is_array() {
        let help =
            "write one `[kits]` with a line for each kit file; the list of an automatic layout goes under `[auto]`";
        return Err(Problem::at(tree.span(), "`kits` is a list, and must be a table").help(help));
    }
    let Named(entries) = Node { key: "kits", tree, text }.read(&FORM)?;
    match entries.get(MOST_KITS) {
        Some((key, _)) => Err(Problem::at(key.span(), format!("`[kits]` lists {} kits", entries.len()))
            .help(format!("it may list {MOST_KITS}; remove those that the world does not use"))),
        None => Ok(entries),
    }
}

impl<'a> KitSource<'a> {
    /// The kits that a world file can name, and the kit files among them.
    pub(crate) fn resolve(self, tree: &Tree<'_>, text: &str) -> Result<(Cow<'a, Registry>, Vec<Import>), Problem> {
        let (mut registry, mut imports, mut keys) = (Cow::Borrowed(self.registry), Vec::new(), Vec::<(_, Span)>::new());
        for (written, table) in listed(tree, text)? {
            let key = written.get_ref().trim().to_ascii_lowercase();
            if let Some((_, first)) = keys.iter().find(|(earlier, _)| *earlier == key) {
                let problem = Problem::at(written.span(), format!("kit `{}` is listed twice", excerpt(&key)));
                return Err(problem
                    .mark(first.clone(), "first here")
                    .help("letter case makes no difference; rename one"));
            }
            let kit = match &table.file {
                Some(file) => {
                    let (kit, import) = self.load(file)?;
                    imports.push(import);
                    named(kit, &key, written.span())?
                }
                None => find_kit(self.registry, &key).map_err(|error| {
                    Problem::at(written.span(), error.message).help("name its kit file, as `file = \"NAME.kit\"`")
                })?,
            };
            table.hold(&kit, self.name)?;
            registry.to_mut().insert(kit);
            keys.push((key, written.span()));
        }
        Ok((registry, imports))
    }

    fn load(self, file: &Spanned<String>) -> Result<(Recipe, Import), Problem> {
        let name = file.get_ref();
        let refuse = |why: String| Problem::at(file.span(), format!("cannot use `{}`: {why}", printable(name)));
        if let Some(bytes) = self.files.size(name).filter(|&bytes| bytes > KIT_FILE_BYTES) {
            return Err(refuse(format!("it has {bytes} bytes, and a kit file may have {} MiB", KIT_FILE_BYTES >> 20)));
        }
        let bytes = self.files.read(name).map_err(|error| {
            refuse(error.to_string()).help(
                "`file` counts from the world file's folder; put the kit file there, or write it with `seamkit pack`",
            )
        })?;
        let kit = (self.open)(&bytes).map_err(refuse)?;
        let sha256 = kit.sha256().unwrap_or_default().into();
        Ok((kit, Import { table: "kits", name: name.clone(), bytes: bytes.len() as u64, sha256 }))
    }
}

/// A kit under a key that was written at `span`.
pub(crate) fn named(kit: Recipe, key: &str, span: Span) -> Result<Recipe, Problem> {
    if key == NO_KIT {
        return Err(Problem::at(span, "`none` stands for no block, and cannot name a kit").help("choose another key"));
    }
    kit.named(key).map_err(|error| Problem::at(span, error.reason))
}

impl KitTable {
    /// Its `sha256`, as a kit has it.
    pub(crate) fn pinned_hash(&self) -> Option<String> {
        Some(self.sha256.as_ref()?.get_ref().trim().to_ascii_lowercase().trim_start_matches("sha256:").into())
    }

    /// Refuses a kit that is not the one that was pinned.
    fn hold(&self, kit: &Recipe, world: &str) -> Result<(), Problem> {
        let (key, version) = (kit.name(), kit.description().version);
        let accept = |line: String| {
            let world = Path::new(world).file_name().unwrap_or_default().to_string_lossy();
            let word = |text: &str| printable(&path_word(text));
            let command = self.file.as_ref().map_or_else(String::new, |file| {
                format!(", or in this file's folder run `seamkit add {} {}`", word(file.get_ref()), word(&world))
            });
            format!("its ground may differ; put the old kit back, or to accept this one write `{line}`{command}")
        };
        if let Some(pin) = self.version.as_ref().filter(|pin| *pin.get_ref() != version) {
            let message = format!("kit `{key}` is version {version}, and this world holds it to {}", pin.get_ref());
            return Err(Problem::at(pin.span(), message).help(accept(format!("version = {version}"))));
        }
        let Some((pin, found)) = self.sha256.as_ref().zip(kit.sha256()) else { return Ok(()) };
        let message = match self.pinned_hash().unwrap_or_default() {
            pinned if pinned == found => return Ok(()),
            pinned if pinned.len() == found.len() => format!("the file of kit `{key}` is not the one that was pinned"),
            _ => format!("the `sha256` of kit `{key}` is not 64 hexadecimal digits"),
        };
        Err(Problem::at(pin.span(), message).help(accept(format!("sha256 = \"{found}\""))))
    }
}
