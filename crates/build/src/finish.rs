//! The end of a build or a merge: the files that tell of the whole world, and the record.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};

use rayon::prelude::*;
use seamkit_contract::ChunkPos;
use seamkit_formats::files::Spool;
use seamkit_formats::write_atlas;
use seamkit_output::{Digest, Staged};
use seamkit_world::{Atlas, World, atlas_by};
use serde_json::{Value as Json, json};

use crate::changed_kit::changed_kits;
use crate::counts::InstanceCounts;
use crate::dir::OutputDir;
use crate::entry::{Entry, Unit, WrittenFile};
use crate::error::{BuildError, explained};
use crate::make::Writers;
use crate::manifest::Manifest;
use crate::picture::{self, PendingPreview};
use crate::progress::Listener;
use crate::record::{self, Footer, Record};
use crate::state::BuildState;
use crate::summary::Summary;
use crate::walk::z_order;
use crate::{ATLAS, MANIFEST, PREVIEW, backdrop, leftovers};

/// Finishes a build whose state has all of its tiles. `picture` is its preview, if that is begun.
pub(crate) fn finish(
    dir: OutputDir,
    mut state: BuildState,
    writers: Writers,
    picture: Option<PendingPreview>,
    progress: Listener,
) -> Result<Summary, BuildError> {
    let (plan, is_whole) = (dir.plan, dir.plan.build.shard.is_none());
    let (mut summary, counts) = tally(&dir, &state).map_err(|cause| dir.spool_failure(cause))?;
    let mut others = Vec::new();
    for (name, writer) in writers {
        let made = dir.make_with(&name, |file| writer.finish(file)).map_err(|error| explained(&name, error))?;
        others.push(state.hold(made));
    }
    for (name, text) in plan.companions().filter(|_| is_whole) {
        others.push(state.hold(dir.make(name, text.as_bytes())?));
    }
    if is_whole && plan.build.materials {
        let pictures = plan.catalogue.encode_pictures(|name, png| dir.make(name, png).map_err(BuildError::from))?;
        others.extend(pictures.into_iter().map(|made| state.hold(made)));
    }
    if is_whole {
        let atlas = atlas(plan.world)?;
        others.push(state.hold(dir.make_with(ATLAS, |file| write_atlas(&atlas, file))?));
    }
    let backdrop = plan.build.backdrop.filter(|_| is_whole).map(|metres| backdrop::make(&dir, metres)).transpose()?;
    let (made, backdrop) = backdrop.unzip();
    others.extend(made.map(|made| state.hold(made)));
    others.extend(preview(&dir, &mut state, picture, progress)?);
    let mut carried = BufWriter::new(dir.outputs.spool()?);
    leftovers::clear(&dir, &mut state, &mut summary, &mut carried)?;
    if is_whole {
        // Last, so that a program which waits for the manifest finds every file that it lists.
        let made =
            dir.make_with(MANIFEST, |file| write_manifest(file, &dir, &state, &summary, &counts, backdrop, &others))?;
        others.push(state.hold(made));
    }
    others.iter().for_each(|file| summary.list(file));
    summary.written = state.written;
    summary.changed_kits = changed_kits(plan.world, &dir.inventory.kits);
    summary.kept = summary.outputs.iter().map(|output| output.files).sum::<u64>() - summary.written;

    dir.protect_staged(&state.held)?;
    let mut carried = carried.into_inner().map_err(|cause| dir.spool_failure(cause.into()))?;
    let old = dir.inventory.records.iter().find(|record| record.shard == plan.build.shard).cloned();
    let record = match plan.footer() {
        Some(footer) => Some(dir.outputs.stage(record::file_name(plan.build.shard), |file| {
            write_record(file, &dir, &state, others, &mut carried, &footer)
        })?),
        None => record_of_leftovers(&dir, old.as_ref(), &mut carried)?,
    };
    let emptied = old.filter(|_| record.is_none());
    let files = record.into_iter().chain(state.held.drain(..)).collect();
    // This closes the old record, which some systems would not replace while it is open.
    drop(state);
    dir.outputs.commit(files)?;
    if let Some(record) = emptied {
        let _ = fs::remove_file(record.path());
    }
    Ok(summary)
}

/// Removes the records of shards that a finished build or merge has taken over. One that stays does no harm.
pub(crate) fn forget<'a>(records: impl IntoIterator<Item = &'a record::Record>) {
    for record in records.into_iter().filter(|record| record.shard.is_some()) {
        let _ = fs::remove_file(record.path());
    }
}

fn atlas(world: &World) -> Result<Atlas, BuildError> {
    Ok(atlas_by(world, &|squares, survey| {
        let (corner, mut order) = (world.extent().at, Vec::from_iter(squares.iter().enumerate()));
        order.sort_unstable_by_key(|&(_, &[x, z])| z_order(corner, ChunkPos::new(2 * x + 1, 2 * z + 1)));
        let mut waters = Vec::from_par_iter(order.into_par_iter().map(|(rank, square)| (rank, survey(square))));
        waters.sort_unstable_by_key(|&(rank, _)| rank);
        waters.into_iter().map(|(_, water)| water).collect()
    })?)
}

/// Adds up the entries of the tiles.
fn tally(dir: &OutputDir, state: &BuildState) -> io::Result<(Summary, InstanceCounts)> {
    let (mut summary, mut counts) = (Summary::empty(dir.plan.frame.origin), InstanceCounts::default());
    for unit in dir.plan.tiles() {
        let entry = state.done.entry(unit)?;
        entry.files.iter().for_each(|file| summary.list(file));
        if let (Unit::Chunk(x, z), Some(stats)) = (unit, &entry.stats) {
            stats.add_to(&mut summary);
            counts.count(dir.plan.world, ChunkPos::new(x, z), stats);
        }
    }
    (summary.edges_compared, summary.edges_between_shards) = (state.seams.compared, state.seams.between_shards);
    Ok((summary, counts))
}

/// Draws the preview, unless the build has none or has kept it.
fn preview(
    dir: &OutputDir,
    state: &mut BuildState,
    begun: Option<PendingPreview>,
    progress: Listener,
) -> Result<Vec<WrittenFile>, BuildError> {
    let (plan, unit) = (dir.plan, Unit::Preview);
    let Some(preview) = &plan.build.preview else { return Ok(Vec::new()) };
    if !state.done.has(unit) {
        let png = match (begun, plan.sketch_cells) {
            (Some(picture), _) => picture.finish(progress)?,
            (None, None) => PendingPreview::begin(preview, plan.world)?.finish(progress)?,
            (None, Some(cells)) => {
                let sketch = |pos: ChunkPos| state.done.entry(pos.into()).map(|entry| entry.sketch);
                let sketch = |pos| sketch(pos).map_err(|cause| dir.spool_failure(cause));
                picture::of_sketches(plan.world, preview.begin(plan.world)?, cells, sketch, progress)?
            }
        };
        let written_file = state.hold(dir.make(PREVIEW.into(), &png)?);
        state.enter(dir, &Entry::of_files(unit, plan.cache_key(unit), vec![written_file]), 0)?;
    }
    Ok(state.done.entry(unit).map_err(|cause| dir.spool_failure(cause))?.files)
}

fn write_manifest(
    out: &mut (impl Write + Seek),
    dir: &OutputDir,
    state: &BuildState,
    summary: &Summary,
    counts: &InstanceCounts,
    backdrop: Option<Json>,
    others: &[WrittenFile],
) -> io::Result<()> {
    let plan = dir.plan;
    let levels = plan.chunks().map(|pos| Ok(json!(state.done.entry(pos.into())?.stats.map(|it| it.levels(pos)))));
    let files = plan.tiles().flat_map(|unit| match state.done.entry(unit) {
        Ok(entry) => entry.files.into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error)],
    });
    let files = files.chain(others.iter().cloned().map(Ok));
    let files = files.map(|file| file.map(|file| json!(file)));
    let heightfields = plan.heightfields.as_ref();
    Manifest {
        world: plan.world,
        build: &plan.build,
        catalogue: &plan.catalogue,
        summary,
        counts,
        heightfields,
        backdrop,
    }
    .write(out, levels, files)
}

/// The record anew: one entry for each unit, in an order that the way to it does not change.
fn write_record(
    out: &mut impl Write,
    dir: &OutputDir,
    state: &BuildState,
    mut others: Vec<WrittenFile>,
    carried: &mut impl Spool,
    footer: &Footer,
) -> io::Result<()> {
    record::write_head(out)?;
    let units = dir.plan.tiles().chain(Some(Unit::Preview).filter(|&unit| state.done.has(unit)));
    units.into_iter().try_for_each(|unit| out.write_all(&state.done.line(unit)?))?;
    others.retain(|file| file.name != PREVIEW);
    out.write_all(&record::line(&Entry::of_files(Unit::Other, Digest::default(), others)))?;
    carried.pour(out)?;
    out.write_all(&record::line(footer))
}

/// The record of a build with no tiles, if it leaves outputs of earlier builds. Their tiles can still be resumed from.
fn record_of_leftovers(
    dir: &OutputDir,
    old: Option<&Record>,
    carried: &mut File,
) -> Result<Option<Staged>, BuildError> {
    if carried.stream_position().map_err(|cause| dir.spool_failure(cause))? == 0 {
        return Ok(None);
    }
    let entries = old.map(Record::entries).transpose()?.into_iter().flatten();
    Ok(Some(dir.outputs.stage(record::file_name(None), |out| {
        record::write_head(out)?;
        for entry in entries.filter(|entry| !matches!(entry, Ok(Entry { unit: Unit::Other, .. }))) {
            out.write_all(&record::line(&entry.map_err(io::Error::other)?))?;
        }
        carried.pour(out)
    })?))
}
