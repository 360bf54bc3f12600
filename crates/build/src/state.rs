//! Taking finished work into a build: the one place where tiles reach their folder.

use std::fs;

use rayon::prelude::*;
use seamkit_output::{Digest, OutputError, Provenance, Staged};

use crate::MANIFEST;
use crate::dir::{Made, OutputDir};
use crate::entry::{Entry, Unit, WrittenFile};
use crate::entry_index::EntryIndex;
use crate::error::BuildError;
use crate::progress::Meter;
use crate::record::{self, Journal};
use crate::seams::Seams;
use crate::walk::batches;

/// What a build has so far.
pub(crate) struct BuildState {
    pub done: EntryIndex,
    pub seams: Seams,
    /// The files that appear together at the end.
    pub held: Vec<Staged>,
    /// How many files were written. The others were kept.
    pub written: u64,
    journal: Journal,
    /// Whether the manifest of an earlier build has been dealt with.
    is_manifest_retired: bool,
}

impl BuildState {
    pub(crate) fn open(dir: &OutputDir) -> Result<BuildState, OutputError> {
        Ok(BuildState {
            done: EntryIndex::new(dir.outputs.spool()?),
            seams: Seams::default(),
            held: Vec::new(),
            written: 0,
            journal: Journal::new(dir.plan.build.shard, &dir.inventory.records),
            is_manifest_retired: false,
        })
    }

    /// Takes each `wanted` unit that an earlier build made from the same values, if its files are still as they were.
    pub(crate) fn resume(
        &mut self,
        dir: &OutputDir,
        wanted: impl Fn(Unit) -> bool,
        meter: &Meter,
    ) -> Result<(), BuildError> {
        let plan = dir.plan;
        if plan.build.program.is_none() || plan.build.force {
            return Ok(());
        }
        let is_there = |entry: &Entry| {
            entry.files.iter().map(|file| &file.name).eq(&plan.names_of(entry.unit))
                && entry.files.iter().all(|file| dir.inventory.holds(file))
        };
        let kept = |entry: Entry| plan.keys(entry.unit)?.kept(entry).filter(is_there);
        for record in dir.resumable() {
            for batch in batches(record.entries()?) {
                let mut batch = batch.into_iter().collect::<Result<Vec<Entry>, _>>()?;
                batch.retain(|it| wanted(it.unit) && plan.holds(it.unit) && !self.done.has(it.unit));
                for entry in Vec::from_par_iter(batch.into_par_iter().filter_map(kept)) {
                    if !self.done.has(entry.unit) {
                        self.enter(dir, &entry, 0)?;
                        meter.add(plan.work(entry.unit));
                    }
                }
            }
        }
        Ok(())
    }

    /// Takes a unit that was just made, once its edges have passed.
    pub(crate) fn accept(&mut self, dir: &OutputDir, entry: &Entry, staged: Vec<Staged>) -> Result<(), BuildError> {
        self.enter(dir, entry, 0)?;
        self.deliver(dir, entry, staged)
    }

    /// Compares an entry's edges, and notes it as done by the shard of this number.
    pub(crate) fn enter(&mut self, dir: &OutputDir, entry: &Entry, shard: u32) -> Result<(), BuildError> {
        self.seams.admit(dir.plan, entry, shard)?;
        self.done.add(entry.unit, &record::line(entry)).map_err(|cause| dir.spool_failure(cause))
    }

    /// Puts an entry's files into place if they are tiles, and otherwise holds them.
    pub(crate) fn deliver(&mut self, dir: &OutputDir, entry: &Entry, staged: Vec<Staged>) -> Result<(), BuildError> {
        self.written += staged.len() as u64;
        if !dir.plan.is_tiled() {
            self.held.extend(staged);
            return Ok(());
        }
        dir.protect_staged(&staged)?;
        self.journal.add(&record::line(entry), !staged.is_empty(), &dir.outputs)?;
        if !staged.is_empty() {
            self.retire_manifest(dir)?;
        }
        Ok(staged.into_iter().try_for_each(|file| dir.outputs.place(file))?)
    }

    /// Holds one of the files that appear together at the end.
    pub(crate) fn hold(&mut self, Made { written_file, staged }: Made) -> WrittenFile {
        self.written += u64::from(staged.is_some());
        self.held.extend(staged);
        written_file
    }

    /// Removes our old manifest before a tile changes, so that a folder with a manifest is a finished build.
    pub(crate) fn retire_manifest(&mut self, dir: &OutputDir) -> Result<(), OutputError> {
        if std::mem::replace(&mut self.is_manifest_retired, true) {
            return Ok(());
        }
        let OutputDir { plan, outputs, inventory } = dir;
        let is_replaced = plan.build.overwrite && inventory.is_planned(MANIFEST);
        if is_replaced || inventory.provenance(MANIFEST) == Provenance::Unaltered {
            if !inventory.unrecorded.is_empty() {
                let entry = Entry::of_files(Unit::Other, Digest::default(), inventory.unrecorded.clone());
                self.journal.add(&record::line(&entry), true, outputs)?;
            }
            // Another shard may have been first.
            let _ = fs::remove_file(outputs.folder().join(MANIFEST));
        }
        Ok(())
    }
}
