//! Taking finished work into a build: the one place where tiles reach their folder.

use std::fs;

use rayon::prelude::*;

use super::MANIFEST;
use super::entry::{Entry, Filed, Unit};
use super::error::BuildError;
use super::ledger::Ledger;
use super::progress::Meter;
use super::record::{self, Journal};
use super::seams::Seams;
use super::site::{Made, Site};
use super::walk::batches;
use crate::digest::Digest;
use crate::output::{OutputError, Provenance, Staged};

/// What a build has so far.
pub(super) struct Books {
    pub ledger: Ledger,
    pub seams: Seams,
    /// The files that appear together at the end.
    pub held: Vec<Staged>,
    /// How many files were written. The others were kept.
    pub written: u64,
    journal: Journal,
    /// Whether the manifest of an earlier build has been dealt with.
    is_manifest_retired: bool,
}

impl Books {
    pub(super) fn open(site: &Site) -> Result<Books, OutputError> {
        Ok(Books {
            ledger: Ledger::new(site.outputs.spool()?),
            seams: Seams::default(),
            held: Vec::new(),
            written: 0,
            journal: Journal::new(site.plan.build.shard, &site.inventory.records),
            is_manifest_retired: false,
        })
    }

    /// Takes each `wanted` unit that an earlier build made from the same stamp, if its files are still as they were.
    pub(super) fn resume(
        &mut self,
        site: &Site,
        wanted: impl Fn(Unit) -> bool,
        meter: &Meter,
    ) -> Result<(), BuildError> {
        let plan = site.plan;
        if plan.build.program.is_none() || plan.build.force {
            return Ok(());
        }
        let is_current = |entry: &Entry| {
            entry.stamp == plan.stamp(entry.unit)
                && entry.files.iter().map(|file| &file.name).eq(&plan.names_of(entry.unit))
                && entry.files.iter().all(|file| site.inventory.holds(file))
        };
        for record in site.resumable() {
            for batch in batches(record.entries()?) {
                let mut batch = batch.into_iter().collect::<Result<Vec<Entry>, _>>()?;
                batch.retain(|it| wanted(it.unit) && plan.holds(it.unit) && !self.ledger.has(it.unit));
                for entry in Vec::from_par_iter(batch.into_par_iter().filter(is_current)) {
                    if !self.ledger.has(entry.unit) {
                        self.enter(site, &entry, 0)?;
                        meter.add(plan.work(entry.unit));
                    }
                }
            }
        }
        Ok(())
    }

    /// Takes a unit that was just made, once its edges have passed.
    pub(super) fn accept(&mut self, site: &Site, entry: &Entry, staged: Vec<Staged>) -> Result<(), BuildError> {
        self.enter(site, entry, 0)?;
        self.deliver(site, entry, staged)
    }

    /// Compares an entry's edges, and notes it as done by the shard of this number.
    pub(super) fn enter(&mut self, site: &Site, entry: &Entry, shard: u32) -> Result<(), BuildError> {
        self.seams.admit(site.plan, entry, shard)?;
        self.ledger.add(entry.unit, &record::line(entry)).map_err(|cause| site.spool_failure(cause))
    }

    /// Puts an entry's files into place if they are tiles, and otherwise holds them.
    pub(super) fn deliver(&mut self, site: &Site, entry: &Entry, staged: Vec<Staged>) -> Result<(), BuildError> {
        self.written += staged.len() as u64;
        if !site.plan.is_tiled() {
            self.held.extend(staged);
            return Ok(());
        }
        site.protect_staged(&staged)?;
        self.journal.add(&record::line(entry), !staged.is_empty(), &site.outputs)?;
        if !staged.is_empty() {
            self.retire_manifest(site)?;
        }
        Ok(staged.into_iter().try_for_each(|file| site.outputs.place(file))?)
    }

    /// Holds one of the files that appear together at the end.
    pub(super) fn hold(&mut self, Made { filed, staged }: Made) -> Filed {
        self.written += u64::from(staged.is_some());
        self.held.extend(staged);
        filed
    }

    /// Removes our old manifest before a tile changes, so that a folder with a manifest is a finished build.
    pub(super) fn retire_manifest(&mut self, site: &Site) -> Result<(), OutputError> {
        if std::mem::replace(&mut self.is_manifest_retired, true) {
            return Ok(());
        }
        let Site { plan, outputs, inventory } = site;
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
