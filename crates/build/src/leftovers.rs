//! The files of earlier builds that this build does not write.
//!
//! An importer that takes a whole folder would mix them with the new ones. So a build of tiles removes a tile of its own
//! formats, if seamkit wrote it and it still has those bytes. No other file is ever removed. The others stay in the
//! record, so that a later build may replace them, and the summary names them.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use seamkit_formats::Format;
use seamkit_formats::files::{self, BAKED, TEXTURES, WORLD};
use seamkit_output::Digest;

use crate::dir::OutputDir;
use crate::entry::{Entry, Unit, WrittenFile};
use crate::error::BuildError;
use crate::state::BuildState;
use crate::summary::{Output, Summary};
use crate::{MANIFEST, PREVIEW, record};

/// The notes that every heightfield's folder has.
const NOTES: &str = "import.txt";

/// Removes the leftovers that may go, writes an entry to `carried` for each that stays, and names those in the summary.
///
/// A shard removes and names nothing, since it does not know what the others write. It hands its own on to the merge.
pub(crate) fn clear(
    dir: &OutputDir,
    state: &mut BuildState,
    summary: &mut Summary,
    carried: &mut impl Write,
) -> Result<(), BuildError> {
    let (plan, folder, shard) = (dir.plan, dir.outputs.folder(), dir.plan.build.shard);
    let takes_over = plan.is_tiled() && shard.is_none();
    let mut families =
        Vec::from_iter(plan.build.formats.iter().filter_map(|&format| files::tiles(format, plan.build.split)));
    families.extend(plan.build.materials.then(|| format!("{TEXTURES}/*")));
    families.extend(plan.split.contains(&Format::Obj).then(|| format!("{BAKED}/*")));
    let is_there = |file: &WrittenFile| folder.join(&file.name).symlink_metadata().is_ok_and(|it| it.is_file());
    let is_left = |file: &WrittenFile| !dir.inventory.is_planned(&file.name) && file.stays_inside() && is_there(file);
    let is_due = |file: &WrittenFile| {
        takes_over
            && file.family().is_some_and(|family| families.contains(&family))
            && file.is_in(folder)
            && !plan.world.is_made_from(folder.join(&file.name))
    };

    let (mut kept, mut known) = (Vec::new(), HashSet::new());
    let mut sort = |files: Vec<WrittenFile>| -> Result<(), BuildError> {
        for file in files.into_iter().filter(|file| is_left(file) && known.insert(file.key())) {
            if is_due(&file) {
                state.retire_manifest(dir)?;
                fs::remove_file(folder.join(&file.name)).map_err(|cause| dir.outputs.failure(&file.name, cause))?;
                summary.removed += 1;
            } else {
                kept.push(file);
            }
        }
        Ok(())
    };
    for record in dir.inventory.records.iter().filter(|record| takes_over || record.shard == shard) {
        record.files()?.try_for_each(|files| sort(files?))?;
    }
    sort(dir.inventory.unrecorded.clone())?;
    // A later line may have known the bytes of one that was kept.
    kept.retain(is_there);

    if shard.is_none() {
        summary.strays = strays(dir);
        summary.older = older(dir, &kept, &summary.strays);
    }
    kept.into_iter().try_for_each(|file| carry(file, carried)).map_err(|cause| dir.spool_failure(cause))
}

/// The files in the folder that an importer would take for outputs of this build, and that are not.
fn strays(dir: &OutputDir) -> Vec<String> {
    let (plan, folder, mut strays) = (dir.plan, dir.outputs.folder(), Vec::new());
    for &format in &plan.build.formats {
        let mut names = named_like(format, folder);
        if format.is_heightfield() {
            let inner = format!("{}/", format.name());
            let endings = BTreeSet::from_iter(plan.names().filter(|it| it.starts_with(&inner)).map(|it| ending(&it)));
            names.retain(|name| endings.contains(&ending(name)));
        }
        strays.extend(names.into_iter().filter(|name| !dir.inventory.is_planned(name)));
    }
    strays.retain(|name| folder.join(name).is_file());
    strays.sort_unstable();
    strays
}

/// The other outputs of earlier builds: those that are `listed`, and those that only their names give away.
fn older(dir: &OutputDir, listed: &[WrittenFile], strays: &[String]) -> Vec<Output> {
    let (formats, folder) = (&dir.plan.build.formats, dir.outputs.folder());
    let mut names = BTreeSet::from_iter(listed.iter().map(|file| file.name.clone()).chain([PREVIEW.into()]));
    for &format in Format::ALL.iter().filter(|format| !formats.contains(format)) {
        if !format.is_heightfield() || folder.join(format.name()).join(NOTES).exists() {
            names.extend(
                named_like(format, folder).into_iter().chain(files::companion(format, WORLD).map(|(name, _)| name)),
            );
        }
    }
    names.retain(|name| name != MANIFEST && !dir.inventory.is_planned(name) && strays.binary_search(name).is_err());
    let mut older = Vec::new();
    for name in names {
        if let Some(about) = folder.join(&name).metadata().ok().filter(|about| about.is_file()) {
            Output::count(&mut older, &WrittenFile { name, bytes: about.len(), xxh3: Digest::default() });
        }
    }
    older
}

/// The names in the folder that a build of this format could have written.
fn named_like(format: Format, folder: &Path) -> Vec<String> {
    let names_in = |folder: &Path| {
        fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok())
    };
    if format.is_heightfield() {
        return names_in(&folder.join(format.name())).map(|name| format!("{}/{name}", format.name())).collect();
    }
    let is_tile = |name: &str| name.starts_with("chunk_") && ending(name).as_deref() == Some(format.extension());
    names_in(folder).filter(|name| is_tile(name) || *name == files::world_file(format)).collect()
}

fn ending(name: &str) -> Option<String> {
    name.rsplit_once('.').map(|(_, ending)| ending.to_owned())
}

fn carry(file: WrittenFile, out: &mut impl Write) -> io::Result<()> {
    out.write_all(&record::line(&Entry::of_files(Unit::Other, Digest::default(), vec![file])))
}
