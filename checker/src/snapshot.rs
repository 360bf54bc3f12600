//! A kit's own record of its ground, which holds it to its version.

use std::io::ErrorKind;
use std::path::Path;
use std::{env, fs};

use seamkit_contract::message::{excerpt, printable};
use seamkit_contract::{Recipe, Registry};
use seamkit_world::find_kit;

use crate::imprint::Imprint;
use crate::sweep::{Atlas, Case, Scene, landmarks};

const HEAD: &str = "# What this version of the kit builds: a digest for each case. `cargo test` writes it. Commit it.";

/// A snapshot as it was read.
struct Snapshot {
    version: u32,
    /// Each digest, with the id of its case.
    cases: Vec<(u64, String)>,
}

/// Holds a kit to the ground, water, paint and scatter that its version had when the snapshot at `path` was written.
///
/// If there is no such file, or it is of an earlier version, this writes it: commit it. Where the variable `CI` is set,
/// one of an earlier version fails instead, since the new one was not committed.
///
/// # Panics
/// If the ground has moved and the version has not, or the file cannot be used; or if the registry has no such kit.
#[track_caller]
pub fn assert_snapshot(registry: &Registry, kit: &str, path: impl AsRef<Path>) {
    let may_renew = env::var_os("CI").is_none_or(|value| value.is_empty() || value == "false");
    let kit = find_kit(registry, kit).map_err(|error| error.to_string());
    if let Err(failure) = kit.and_then(|kit| hold_to_snapshot(&kit, path.as_ref(), may_renew)) {
        panic!("{failure}");
    }
}

/// Compares a kit with the snapshot of its version, if there is one, and writes nothing.
///
/// # Errors
/// With what [`assert_snapshot`] would say, if the ground has moved or the file cannot be read.
pub fn compare_with_snapshot(kit: &Recipe, path: &Path) -> Result<(), String> {
    let snapshot = Snapshot::read(path)?.filter(|snapshot| snapshot.version == kit.description().version);
    snapshot.map_or(Ok(()), |snapshot| snapshot.compare(kit, path))
}

/// [`assert_snapshot`], which replaces the snapshot of an earlier version only if it `may_renew`.
///
/// # Errors
/// With what that would say.
pub fn hold_to_snapshot(kit: &Recipe, path: &Path, may_renew: bool) -> Result<(), String> {
    let (file, name, version) = (shown(path), kit.name(), kit.description().version);
    match Snapshot::read(path)? {
        Some(snapshot) if snapshot.version == version => snapshot.compare(kit, path),
        Some(Snapshot { version: later, .. }) if later > version => Err(format!(
            "{file} is of version {later} of kit `{name}`, which now says that it is version {version}; \
             a version only goes up, so give it {later} or more"
        )),
        Some(_) if !may_renew => Err(format!(
            "there is no snapshot of version {version} of kit `{name}`; run `cargo test`, and commit {file}"
        )),
        _ => write(kit, path),
    }
}

fn write(kit: &Recipe, path: &Path) -> Result<(), String> {
    let (atlas, mut text) = (Atlas::default(), format!("{HEAD}\nversion {}\n", kit.description().version));
    for scene in landmarks(kit, &atlas) {
        text += &format!("{:016x} {}\n", digest(&scene, &atlas)?, Case::Scene(scene));
    }
    fs::write(path, text).map_err(|error| format!("cannot write {}: {error}", shown(path)))
}

impl Snapshot {
    /// The one in a file, unless there is no file.
    fn read(path: &Path) -> Result<Option<Snapshot>, String> {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.map_err(|error| format!("cannot read {}: {error}", shown(path)))?,
        };
        let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n");
        let refuse = |number: usize, line: &str| {
            let mend = "restore it from version control, or delete it to start anew";
            format!("{}:{number}: `{}` is no line of a snapshot; {mend}", shown(path), excerpt(line))
        };
        let (mut version, mut cases) = (None, Vec::new());
        for (line, number) in text.split(['\n', '\r']).zip(1..) {
            let lower = line.to_lowercase();
            match (&Vec::from_iter(lower.split_whitespace().take_while(|word| !word.starts_with('#')))[..], version) {
                ([], _) => {}
                (["version", whole], None) => version = Some(whole.parse().map_err(|_| refuse(number, line))?),
                ([digest, id], Some(_)) if digest.len() == 16 => {
                    cases.push((u64::from_str_radix(digest, 16).map_err(|_| refuse(number, line))?, (*id).into()));
                }
                _ => return Err(refuse(number, line)),
            }
        }
        let version =
            version.filter(|_| !cases.is_empty()).ok_or_else(|| refuse(1, text.lines().next().unwrap_or_default()))?;
        Ok(Some(Snapshot { version, cases }))
    }

    fn compare(&self, kit: &Recipe, path: &Path) -> Result<(), String> {
        let (atlas, mut kits, mut moved) = (Atlas::default(), Registry::new(), Vec::new());
        kits.insert(kit.clone());
        let (name, version, file) = (kit.name(), self.version, shown(path));
        let advice = |change: String| {
            format!(
                "kit `{name}` is still version {version}, but {change}\nWorlds that hold it to that version would change \
                 in silence. Raise the version, with `.version({})` in its description, and run `cargo test` again. If \
                 nobody has version {version} yet, delete {file} instead.",
                version.saturating_add(1),
            )
        };
        for (pinned, id) in &self.cases {
            match Case::parse(id, &kits, &kits) {
                Ok(Case::Scene(scene)) if digest(&scene, &atlas)? == *pinned => {}
                Ok(_) => moved.push(id),
                // It has a name, a knob or a value that worlds may have too.
                Err(error) => return Err(advice(format!("no longer takes what a case in {file} gives it ({error})"))),
            }
        }
        let Some(first) = moved.first() else { return Ok(()) };
        let (count, all, first) = (moved.len(), self.cases.len(), printable(first));
        Err(advice(format!(
            "its ground, water, paint or scatter has changed: {count} of the {all} cases in {file} differ, such as {first}"
        )))
    }
}

fn digest(scene: &Scene, atlas: &Atlas) -> Result<u64, String> {
    Imprint::of_scene(scene, "", atlas).map(|imprint| imprint.digest()).map_err(|fault| fault.to_string())
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}
