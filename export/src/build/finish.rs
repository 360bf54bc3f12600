//! The end of a build or a merge: the files that tell of the whole world, and the record.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};

use seamkit_contract::ChunkPos;
use serde_json::json;

use super::books::Books;
use super::entry::{Entry, Filed, Unit};
use super::error::{BuildError, explained};
use super::make::Writers;
use super::picture::{self, Picture};
use super::progress::Listener;
use super::record::{self, Record, Seal};
use super::site::Site;
use super::summary::Summary;
use super::{MANIFEST, PREVIEW, leftovers};
use crate::census::Census;
use crate::digest::Digest;
use crate::format::Spool;
use crate::manifest::Manifest;
use crate::output::Staged;

/// Finishes a build whose books have all of its tiles. `picture` is its preview, if that is begun.
pub(super) fn finish(
    site: Site,
    mut books: Books,
    writers: Writers,
    picture: Option<Picture>,
    progress: Listener,
) -> Result<Summary, BuildError> {
    let (plan, is_whole) = (site.plan, site.plan.build.shard.is_none());
    let (mut summary, census) = tally(&site, &books).map_err(|cause| site.spool_failure(cause))?;
    let mut others = Vec::new();
    for (name, writer) in writers {
        let made = site.make_with(&name, |file| writer.finish(file)).map_err(|error| explained(&name, error))?;
        others.push(books.hold(made));
    }
    for (name, text) in plan.companions().filter(|_| is_whole) {
        others.push(books.hold(site.make(name, text.as_bytes())?));
    }
    others.extend(preview(&site, &mut books, picture, progress)?);
    let mut carried = BufWriter::new(site.outputs.spool()?);
    leftovers::clear(&site, &mut books, &mut summary, &mut carried)?;
    if is_whole {
        // Last, so that a program which waits for the manifest finds every file that it lists.
        let made = site.make_with(MANIFEST, |file| write_manifest(file, &site, &books, &summary, &census, &others))?;
        others.push(books.hold(made));
    }
    others.iter().for_each(|file| summary.list(file));
    summary.written = books.written;
    summary.kept = summary.outputs.iter().map(|output| output.files).sum::<u64>() - summary.written;

    site.protect_staged(&books.held)?;
    let mut carried = carried.into_inner().map_err(|cause| site.spool_failure(cause.into()))?;
    let old = site.inventory.records.iter().find(|record| record.shard == plan.build.shard).cloned();
    let record = match plan.seal() {
        Some(seal) => Some(site.outputs.stage(record::file_name(plan.build.shard), |file| {
            write_record(file, &site, &books, others, &mut carried, &seal)
        })?),
        None => record_of_leftovers(&site, old.as_ref(), &mut carried)?,
    };
    let emptied = old.filter(|_| record.is_none());
    let files = record.into_iter().chain(books.held.drain(..)).collect();
    // This closes the old record, which some systems would not replace while it is open.
    drop(books);
    site.outputs.commit(files)?;
    if let Some(record) = emptied {
        let _ = fs::remove_file(record.path());
    }
    Ok(summary)
}

/// Removes the records of shards that a finished build or merge has taken over. One that stays does no harm.
pub(super) fn forget<'a>(records: impl IntoIterator<Item = &'a record::Record>) {
    for record in records.into_iter().filter(|record| record.shard.is_some()) {
        let _ = fs::remove_file(record.path());
    }
}

/// Adds up the entries of the tiles.
fn tally(site: &Site, books: &Books) -> io::Result<(Summary, Census)> {
    let (mut summary, mut census) = (Summary::empty(site.plan.frame.origin), Census::default());
    for unit in site.plan.tiles() {
        let entry = books.ledger.entry(unit)?;
        entry.files.iter().for_each(|file| summary.list(file));
        if let (Unit::Chunk(x, z), Some(facts)) = (unit, &entry.facts) {
            facts.add_to(&mut summary);
            census.count(site.plan.world, ChunkPos::new(x, z), facts);
        }
    }
    (summary.edges_compared, summary.edges_between_shards) = (books.seams.compared, books.seams.between_shards);
    Ok((summary, census))
}

/// Draws the preview, unless the build has none or has kept it.
fn preview(
    site: &Site,
    books: &mut Books,
    begun: Option<Picture>,
    progress: Listener,
) -> Result<Vec<Filed>, BuildError> {
    let (plan, unit) = (site.plan, Unit::Preview);
    let Some(preview) = &plan.build.preview else { return Ok(Vec::new()) };
    if !books.ledger.has(unit) {
        let png = match (begun, plan.sketch_cells) {
            (Some(picture), _) => picture.finish(progress)?,
            (None, None) => Picture::begin(preview, plan.world)?.finish(progress)?,
            (None, Some(cells)) => {
                let sketch = |pos: ChunkPos| books.ledger.entry(pos.into()).map(|entry| entry.sketch);
                let sketch = |pos| sketch(pos).map_err(|cause| site.spool_failure(cause));
                picture::of_sketches(preview.begin(plan.world)?, cells, sketch, progress)?
            }
        };
        let filed = books.hold(site.make(PREVIEW.into(), &png)?);
        books.enter(site, &Entry::of_files(unit, plan.stamp(unit), vec![filed]), 0)?;
    }
    Ok(books.ledger.entry(unit).map_err(|cause| site.spool_failure(cause))?.files)
}

fn write_manifest(
    out: &mut (impl Write + Seek),
    site: &Site,
    books: &Books,
    summary: &Summary,
    census: &Census,
    others: &[Filed],
) -> io::Result<()> {
    let plan = site.plan;
    let levels = plan.chunks().map(|pos| Ok(json!(books.ledger.entry(pos.into())?.facts.map(|it| it.levels(pos)))));
    let files = plan.tiles().flat_map(|unit| match books.ledger.entry(unit) {
        Ok(entry) => entry.files.into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error)],
    });
    let files = files.chain(others.iter().cloned().map(Ok));
    let files = files.map(|file| file.map(|file| json!(file)));
    let heightfields = plan.heightfields.as_ref();
    Manifest { world: plan.world, build: &plan.build, summary, census, heightfields }.write(out, levels, files)
}

/// The record anew: one entry for each unit, in an order that the way to it does not change.
fn write_record(
    out: &mut impl Write,
    site: &Site,
    books: &Books,
    mut others: Vec<Filed>,
    carried: &mut impl Spool,
    seal: &Seal,
) -> io::Result<()> {
    record::write_head(out)?;
    let units = site.plan.tiles().chain(Some(Unit::Preview).filter(|&unit| books.ledger.has(unit)));
    units.into_iter().try_for_each(|unit| out.write_all(&books.ledger.line(unit)?))?;
    others.retain(|file| file.name != PREVIEW);
    out.write_all(&record::line(&Entry::of_files(Unit::Other, Digest::default(), others)))?;
    carried.pour(out)?;
    out.write_all(&record::line(seal))
}

/// The record of a build with no tiles, if it leaves outputs of earlier builds. Their tiles can still be resumed from.
fn record_of_leftovers(site: &Site, old: Option<&Record>, carried: &mut File) -> Result<Option<Staged>, BuildError> {
    if carried.stream_position().map_err(|cause| site.spool_failure(cause))? == 0 {
        return Ok(None);
    }
    let entries = old.map(Record::entries).transpose()?.into_iter().flatten();
    Ok(Some(site.outputs.stage(record::file_name(None), |out| {
        record::write_head(out)?;
        for entry in entries.filter(|entry| !matches!(entry, Ok(Entry { unit: Unit::Other, .. }))) {
            out.write_all(&record::line(&entry.map_err(io::Error::other)?))?;
        }
        carried.pour(out)
    })?))
}
