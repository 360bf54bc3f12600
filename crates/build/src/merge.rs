//! Making one build of its shards.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rayon::prelude::*;
use seamkit_preview::Preview;
use seamkit_world::World;

use crate::cache_key::KEY_VERSION;
use crate::dir::{self, OutputDir};
use crate::entry::{Entry, Unit, WrittenFile};
use crate::error::BuildError;
use crate::finish::{finish, forget};
use crate::plan::{Plan, Worlds};
use crate::progress::{Listener, Meter, Progress, Step};
use crate::record::{Footer, Record};
use crate::shard::Shard;
use crate::state::BuildState;
use crate::summary::Summary;
use crate::walk::batches;
use crate::{Build, make};

/// The most shards that a message names.
const MOST_NAMED: usize = 12;

/// How to make one build of its shards. Start from the default and change the fields.
///
/// The other options are those that the shards were built with.
///
/// ```no_run
/// # use seamkit_build::{Build, Merge, Shard};
/// # fn build(world: &seamkit_world::World) -> Result<(), Box<dyn std::error::Error>> {
/// let mut build = Build::default();
/// for number in 1..=4 {
///     build.shard = Shard::new(number, 4);
///     build.run(world, "out", &|_| {})?;
/// }
/// Merge::default().run(world, "out", &|_| {})?;
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Merge {
    /// Other folders that hold shards. Their tiles are copied, and they stay as they are.
    pub from: Vec<PathBuf>,
    /// As [`Build::preview`].
    pub preview: Option<Preview>,
    /// As [`Build::backdrop`].
    pub backdrop: Option<f64>,
    /// As [`Build::program`]. It lets a merge keep the preview of an earlier one.
    pub program: Option<String>,
    /// As [`Build::overwrite`].
    pub overwrite: bool,
}

/// Why shards cannot be merged.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MergeError {
    /// A folder of shards cannot be read.
    #[error("cannot look for shards in {}: {cause}; name the folders that they were built into", folder.display())]
    #[non_exhaustive]
    Unreadable {
        /// The folder.
        folder: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// No folder holds a shard.
    #[error(
        "{} holds no shard; build each with `seamkit build WORLD --shard I/N --out DIR`, and name their folders",
        .0.display()
    )]
    NoShards(PathBuf),
    /// Some shards are not there, or did not finish.
    #[error(
        "{} of {} shards {} missing or unfinished: {}; build {} with `--shard {}/{}`, or name the folder that holds it{}",
        shards.len(), shards[0].count(), if shards.len() == 1 { "is" } else { "are" }, numbers(shards),
        if shards.len() == 1 { "it" } else { "each" },
        if shards.len() == 1 { shards[0].number().to_string() } else { "I".into() }, shards[0].count(),
        other_count.map_or(String::new(), |count| format!(" (the older shards of {count} do not mix with these)"))
    )]
    #[non_exhaustive]
    Missing {
        /// Those that are missing, in order. There is at least one.
        shards: Vec<Shard>,
        /// The count of some other shards that were found.
        other_count: Option<u32>,
    },
    /// A shard was built from another world, or from this one before a change.
    #[error(
        "shard {shard} in {} was built from another world, or before the world or one of its kits changed; build it again from this one",
        folder.display()
    )]
    #[non_exhaustive]
    OtherWorld {
        /// The shard.
        shard: Shard,
        /// Its folder.
        folder: PathBuf,
    },
    /// Two shards were built with different options.
    #[error(
        "shards {} and {} were built with a different {flag} ({} and {}); build them with the same flags",
        shards[0], shards[1], values[0], values[1]
    )]
    #[non_exhaustive]
    OtherOptions {
        /// The two.
        shards: [Shard; 2],
        /// The first option that differs, as the command line has it.
        flag: String,
        /// What each was given for it.
        values: [String; 2],
    },
    /// A shard was built by a version of seamkit that writes other files for these formats.
    #[error(
        "shard {shard} in {} was built by another version of seamkit, whose tiles have other files; build it again",
        folder.display()
    )]
    #[non_exhaustive]
    OtherVersion {
        /// The shard.
        shard: Shard,
        /// Its folder.
        folder: PathBuf,
    },
    /// A shard's tile or record is not as the shard wrote it.
    #[error(
        "{} is missing or not as shard {shard} wrote it; build that shard again, with --overwrite if a tile has changed",
        path.display()
    )]
    #[non_exhaustive]
    Damaged {
        /// The shard.
        shard: Shard,
        /// The file.
        path: PathBuf,
    },
    /// The build itself cannot be finished. [`BuildError::Edge`] and [`BuildError::Mismatch`] are open seams.
    #[error(transparent)]
    Build(#[from] BuildError),
}

/// A shard that finished.
struct Part {
    shard: Shard,
    record: Record,
    footer: Footer,
}

impl Default for Merge {
    fn default() -> Merge {
        Merge { from: Vec::new(), preview: Build::default().preview, backdrop: None, program: None, overwrite: false }
    }
}

impl Merge {
    /// Checks every tile and every seam of the shards in `folder` and [`Merge::from`], and then finishes their build in
    /// `folder`. Its tiles, manifest and preview have the bytes that a build without shards gives.
    ///
    /// Shards of a release that made its cache keys in another way are built again, with their own options.
    ///
    /// # Errors
    /// If the shards are not one whole build of this world, or do not join, or if an output would replace a file that
    /// is not seamkit's own and unaltered. Nothing has then been written.
    pub fn run(
        &self,
        world: &World,
        folder: impl AsRef<Path>,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Summary, MergeError> {
        let outputs = dir::claim(folder.as_ref(), None).map_err(BuildError::from)?;
        let (parts, build, worlds) = self.shards_of(world, outputs.folder())?;
        if !parts.iter().all(Part::has_current_keys) {
            // Nothing tells whether they are of this world, but building it does. A tile that is right stays untouched.
            drop(outputs);
            return Ok(build.run(world, folder, progress)?);
        }
        let first = &parts[0];
        let plan = Plan::new(&build, &worlds)?;
        let dir = OutputDir::new(&plan, outputs)?;
        let mut state = BuildState::open(&dir).map_err(BuildError::from)?;
        let meter = Meter::new(progress, Step::Checking, plan.tiles().count() as u64);
        state.resume(&dir, |unit| unit == Unit::Preview, &meter)?;
        let mut counts = Vec::new();
        for part in &parts {
            counts.push(part.check(&dir, &mut state, &meter)?);
        }
        if let Some(unit) = plan.tiles().find(|&unit| !state.done.has(unit)).or(state.seams.unmatched()) {
            let part = &parts[plan.shard_of(unit, first.shard.count()) as usize - 1];
            return Err(part.damaged(part.record.path()));
        }
        dir.protect_all().map_err(BuildError::from)?;
        let elsewhere = parts.iter().zip(counts).filter(|(part, _)| part.record.folder != dir.outputs.folder());
        copy(&Vec::from_iter(elsewhere), &dir, &mut state, progress)?;
        let mut superseded = dir.inventory.records.clone();
        superseded.retain(|record| record.shard.is_some_and(|shard| shard.count() != first.shard.count()));
        let summary = finish(dir, state, make::Writers::new(), None, progress)?;
        forget(&superseded);
        Ok(summary)
    }

    /// The shards of the count that was built last, passing over those of another world; and their build and worlds.
    fn shards_of(&self, world: &World, out: &Path) -> Result<(Vec<Part>, Build, Worlds), MergeError> {
        let (mut found, mut refusal) = (self.records(out)?, None);
        while let Some(count) = found.last().map(|(shard, _)| shard.count()) {
            match parts(&found, count).and_then(|parts| Ok((self.build_of(&parts, world)?, parts))) {
                Ok(((build, worlds), parts)) => return Ok((parts, build, worlds)),
                Err(error @ MergeError::OtherWorld { .. }) => refusal = refusal.or(Some(error)),
                Err(error) => return Err(refusal.unwrap_or(error)),
            }
            found.retain(|(shard, _)| shard.count() != count);
        }
        Err(refusal.unwrap_or_else(|| MergeError::NoShards(self.from.first().map_or(out, PathBuf::as_path).into())))
    }

    /// The build that these are the shards of, and its worlds, if they are of one build of this world.
    fn build_of(&self, parts: &[Part], world: &World) -> Result<(Build, Worlds), MergeError> {
        let first = &parts[0];
        if let Some((part, (flag, values))) =
            parts.iter().find_map(|it| Some((it, first.footer.settings.difference(&it.footer.settings)?)))
        {
            return Err(MergeError::OtherOptions { shards: [first.shard, part.shard], flag, values });
        }
        let build = first.footer.settings.build().ok_or_else(|| first.damaged(first.record.path()))?;
        let build = Build {
            preview: self.preview.clone(),
            backdrop: self.backdrop,
            program: self.program.clone(),
            overwrite: self.overwrite,
            ..build
        };
        let worlds = Worlds::of(&build, world)?;
        let cache_key = worlds.cache_key();
        match parts.iter().find(|part| part.has_current_keys() && part.footer.world != cache_key) {
            Some(Part { shard, record, .. }) => {
                Err(MergeError::OtherWorld { shard: *shard, folder: record.folder.clone() })
            }
            None => Ok((build, worlds)),
        }
    }

    /// The record of every shard in the folders, oldest first.
    fn records(&self, out: &Path) -> Result<Vec<(Shard, Record)>, MergeError> {
        let mut found = Vec::new();
        for folder in [out].into_iter().chain(self.from.iter().map(PathBuf::as_path)) {
            let records =
                Record::all_in(folder).map_err(|cause| MergeError::Unreadable { folder: folder.into(), cause });
            found.extend(records?.into_iter().filter_map(|record| Some((record.shard?, record))));
        }
        found.sort_by_cached_key(|(_, record)| record.path().metadata().and_then(|it| it.modified()).ok());
        Ok(found)
    }
}

/// All shards of one count, in order. Of one that was built twice, the later counts.
fn parts(found: &[(Shard, Record)], count: u32) -> Result<Vec<Part>, MergeError> {
    let other_count = found.iter().map(|(shard, _)| shard.count()).find(|&other| other != count);
    let mut parts = BTreeMap::new();
    for (shard, record) in found.iter().filter(|(shard, _)| shard.count() == count).cloned() {
        if let Some(footer) = record.footer()? {
            parts.insert(shard.number(), Part { shard, record, footer });
        }
    }
    let missing = (1..=count).filter(|number| !parts.contains_key(number));
    let shards = Vec::from_iter(missing.filter_map(|number| Shard::new(number, count)));
    if shards.is_empty() { Ok(parts.into_values().collect()) } else { Err(MergeError::Missing { shards, other_count }) }
}

impl Part {
    fn has_current_keys(&self) -> bool {
        self.footer.key_version == KEY_VERSION
    }

    /// The entries of its tiles.
    fn entries(&self) -> Result<impl Iterator<Item = Result<Entry, BuildError>>, BuildError> {
        Ok(self.record.entries()?.filter(|entry| !matches!(entry, Ok(Entry { unit: Unit::Other, .. }))))
    }

    /// Reads its tiles back, enters them into the state, and says how many entries it has.
    fn check(&self, dir: &OutputDir, state: &mut BuildState, meter: &Meter) -> Result<u64, MergeError> {
        let (plan, folder, mut count) = (dir.plan, &self.record.folder, 0);
        let flaw = |entry: &Entry| {
            let names = || entry.files.iter().map(|file| &file.name);
            if !plan.holds(entry.unit) {
                return Some(self.damaged(self.record.path()));
            }
            if !names().eq(&plan.names_of(entry.unit)) {
                return Some(MergeError::OtherVersion { shard: self.shard, folder: folder.clone() });
            }
            let is_in_place = folder == dir.outputs.folder();
            let is_whole =
                |file| if is_in_place { dir.inventory.holds(file) } else { WrittenFile::is_in(file, folder) };
            entry.files.iter().find(|&file| !is_whole(file)).map(|file| self.damaged(folder.join(&file.name)))
        };
        for batch in batches(self.entries()?) {
            let batch = batch.into_iter().collect::<Result<Vec<Entry>, _>>()?;
            if let Some(error) = batch.par_iter().find_map_first(flaw) {
                return Err(error);
            }
            for entry in &batch {
                if state.done.has(entry.unit) {
                    return Err(self.damaged(self.record.path()));
                }
                state.enter(dir, entry, self.shard.number())?;
            }
            meter.add(batch.len() as u64);
            count += batch.len() as u64;
        }
        Ok(count)
    }

    fn damaged(&self, path: PathBuf) -> MergeError {
        MergeError::Damaged { shard: self.shard, path }
    }
}

/// Brings the tiles of these shards, each with its count of entries, into the folder.
fn copy(parts: &[(&Part, u64)], dir: &OutputDir, state: &mut BuildState, progress: Listener) -> Result<(), MergeError> {
    let meter = Meter::new(progress, Step::Copying, parts.iter().map(|(_, count)| count).sum());
    for (part, _) in parts {
        for entry in part.entries()? {
            let (entry, mut staged) = (entry?, Vec::new());
            for file in &entry.files {
                let path = part.record.folder.join(&file.name);
                let bytes = fs::read(&path).map_err(|_| part.damaged(path.clone()))?;
                let made = dir.make(file.name.clone(), &bytes).map_err(BuildError::from)?;
                if made.written_file != *file {
                    return Err(part.damaged(path));
                }
                staged.extend(made.staged);
            }
            state.deliver(dir, &entry, staged)?;
            meter.add(1);
        }
    }
    Ok(())
}

fn numbers(shards: &[Shard]) -> String {
    let named = Vec::from_iter(shards.iter().take(MOST_NAMED).map(|shard| shard.number().to_string())).join(", ");
    if shards.len() > MOST_NAMED { named + " and more" } else { named }
}
