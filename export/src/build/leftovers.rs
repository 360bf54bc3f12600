//! The tiles of earlier builds that this build does not write.
//!
//! An importer that takes a whole folder would mix them with the new ones. So a tile goes if a record says that we wrote
//! it, it still has those bytes, and this build writes that format. No other file is ever removed.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io::{self, Write};

use super::books::{Books, Site};
use super::entry::{Entry, Filed, Unit};
use super::error::BuildError;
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
    let key = |name: &str| Digest::of(name.as_bytes()).0 as u64;
    let mut planned = Vec::from_iter(plan.names().map(|name| key(&name)));
    planned.sort_unstable();
    let families = Vec::from_iter(plan.build.formats.iter().filter_map(|format| format.tiles(plan.build.split)));
    let (mut ours, mut changed) = (HashSet::new(), BTreeSet::new());
    for record in site.records.iter().filter(|record| shard.is_none() || record.shard == shard) {
        for entry in record.entries()? {
            for file in entry?.files.into_iter().filter(|file| planned.binary_search(&key(&file.name)).is_err()) {
                let (Some(family), path) = (file.family(), folder.join(&file.name)) else { continue };
                let is_there = path.symlink_metadata().is_ok_and(|it| it.is_file());
                if !is_there || ours.contains(&key(&file.name)) {
                    continue;
                }
                let is_due = shard.is_none() && families.contains(&family);
                if !file.is_in(folder) || is_due && plan.world.is_made_from(&path) {
                    // A later line may know these bytes.
                    changed.extend(is_due.then_some(file.name));
                } else if is_due {
                    books.retire_manifest(folder);
                    fs::remove_file(path).map_err(|cause| site.outputs.failure(&file.name, cause))?;
                    changed.remove(&file.name);
                    summary.removed += 1;
                } else {
                    ours.insert(key(&file.name));
                    carry(file, carried).map_err(|cause| site.spool_failure(cause))?;
                }
            }
        }
    }
    summary.spared = changed.into_iter().collect();
    Ok(())
}

fn carry(file: Filed, out: &mut impl Write) -> io::Result<()> {
    out.write_all(&record::line(&Entry::of_files(Unit::Other, Digest::default(), vec![file])))
}
