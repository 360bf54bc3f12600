//! The files of earlier builds that this build does not write.
//!
//! An importer that takes a whole folder would mix them with the new ones. So a tile goes if a record says that we wrote
//! it, it still has those bytes, and this build writes that format. No other file is ever removed.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::books::{Books, Site};
use super::entry::{Entry, Filed, Unit};
use super::error::BuildError;
use super::plan::Plan;
use super::record;
use super::summary::Summary;
use crate::digest::Digest;

/// Removes the leftovers that may go, and writes an entry to `carried` for each that stays ours.
///
/// A shard removes nothing, since it does not know what the others write. It hands its own leftovers on to the merge.
pub(super) fn clear(
    site: &Site,
    books: &mut Books,
    summary: &mut Summary,
    carried: &mut impl Write,
) -> Result<(), BuildError> {
    let (plan, folder, shard) = (site.plan, site.outputs.folder(), site.plan.build.shard);
    if site.records.is_empty() {
        return Ok(());
    }
    let planned = Planned::of(plan);
    let families = Vec::from_iter(plan.build.formats.iter().filter_map(|format| format.tiles(plan.build.split)));
    let mut ours = HashSet::new();
    for record in site.records.iter().filter(|record| shard.is_none() || record.shard == shard) {
        for entry in record.entries()? {
            for file in entry?.files.into_iter().filter(|file| !planned.has(&file.name)) {
                let (Some(family), path) = (file.family(), folder.join(&file.name)) else { continue };
                let is_there = path.symlink_metadata().is_ok_and(|it| it.is_file());
                if !is_there || ours.contains(&key(&file.name)) {
                    continue;
                }
                let is_due = shard.is_none() && families.contains(&family);
                if !file.is_in(folder) || is_due && plan.world.is_made_from(&path) {
                    // A later line may know these bytes.
                    continue;
                }
                if is_due {
                    books.retire_manifest(folder);
                    fs::remove_file(path).map_err(|cause| site.outputs.failure(&file.name, cause))?;
                    summary.removed += 1;
                } else {
                    ours.insert(key(&file.name));
                    carry(file, carried).map_err(|cause| site.spool_failure(cause))?;
                }
            }
        }
    }
    Ok(())
}

/// The files in the folder that an importer would take for outputs of this build, and that are not.
pub(super) fn strays(site: &Site) -> Vec<String> {
    let (plan, folder) = (site.plan, site.outputs.folder());
    let ending = |name: &str| name.rsplit_once('.').map(|(_, ending)| ending.to_owned());
    let names_in = |folder: &Path| {
        fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok())
    };
    let (planned, mut strays) = (Planned::of(plan), Vec::new());
    for format in &plan.build.formats {
        if format.is_heightfield() {
            let inner = format!("{}/", format.name());
            let endings = BTreeSet::from_iter(plan.names().filter(|it| it.starts_with(&inner)).map(|it| ending(&it)));
            let names = names_in(&folder.join(format.name())).filter(|name| endings.contains(&ending(name)));
            strays.extend(names.map(|name| format!("{inner}{name}")).filter(|name| !planned.has(name)));
        } else {
            let is_tile =
                |name: &str| name.starts_with("chunk_") && ending(name).as_deref() == Some(format.extension());
            let names = names_in(folder).filter(|name| is_tile(name) || *name == format.world_file());
            strays.extend(names.filter(|name| !planned.has(name)));
        }
    }
    strays.retain(|name| folder.join(name).is_file());
    strays.sort_unstable();
    strays
}

/// The names of all that a build writes, kept small.
struct Planned(Vec<u64>);

impl Planned {
    fn of(plan: &Plan) -> Planned {
        let mut keys = Vec::from_iter(plan.names().map(|name| key(&name)));
        keys.sort_unstable();
        Planned(keys)
    }

    fn has(&self, name: &str) -> bool {
        self.0.binary_search(&key(name)).is_ok()
    }
}

fn key(name: &str) -> u64 {
    Digest::of(name.as_bytes()).0 as u64
}

fn carry(file: Filed, out: &mut impl Write) -> io::Result<()> {
    out.write_all(&record::line(&Entry::of_files(Unit::Other, Digest::default(), vec![file])))
}
