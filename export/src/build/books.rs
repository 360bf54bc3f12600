//! Taking finished work into a build: the one place where tiles reach their folder.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use rayon::prelude::*;

use super::MANIFEST;
use super::entry::{Entry, Filed, Unit};
use super::error::BuildError;
use super::ledger::Ledger;
use super::plan::Plan;
use super::progress::Meter;
use super::record::{self, Journal, Record};
use super::seams::Seams;
use super::walk::batches;
use crate::digest::Digest;
use crate::output::{OutputError, Outputs, Staged, spare_sources};

/// A plan and its folder, which all threads share.
pub(super) struct Site<'a> {
    pub plan: &'a Plan<'a>,
    pub outputs: Outputs,
    /// The records of the earlier builds whose tiles this one may keep or replace.
    pub records: Vec<Record>,
}

/// A file that is ready. It is not staged if the folder has these bytes already.
pub(super) struct Made {
    pub filed: Filed,
    pub staged: Option<Staged>,
}

/// What a build has so far.
pub(super) struct Books {
    pub ledger: Ledger,
    pub seams: Seams,
    /// The files that appear together at the end.
    pub held: Vec<Staged>,
    /// How many files were written. The others were kept.
    pub written: u64,
    journal: Journal,
    /// The manifests of earlier builds.
    manifests: Vec<Filed>,
}

/// Opens the folder of a build of tiles, unless another is writing the same tiles there.
pub(super) fn claim(folder: &Path, shard: Option<super::Shard>) -> Result<Outputs, OutputError> {
    let outputs = Outputs::open(folder)?;
    outputs.claim(&record::owner_name(shard), |other| !record::are_siblings(shard, record::shard_of(other)))?;
    Ok(outputs)
}

impl<'a> Site<'a> {
    /// Refuses a folder in which something that must stay has an output's name.
    pub(super) fn new(plan: &'a Plan<'a>, outputs: Outputs) -> Result<Site<'a>, BuildError> {
        let shard = plan.build.shard;
        for name in plan.names().chain(plan.is_tiled().then(|| record::file_name(shard))) {
            outputs.check(&name)?;
            spare_sources(plan.world, &outputs.folder().join(name))?;
        }
        let mut records = Vec::new();
        if plan.is_tiled() {
            records = Record::all_in(outputs.folder()).map_err(|cause| outputs.failure("", cause))?;
            records.retain(|record| !record::are_siblings(shard, record.shard));
        }
        Ok(Site { plan, outputs, records })
    }

    /// Makes a file of these bytes.
    pub(super) fn make(&self, name: String, bytes: &[u8]) -> Result<Made, OutputError> {
        let filed = Filed { name, bytes: bytes.len() as u64, xxh3: Digest::of(bytes) };
        let stage = || self.outputs.stage(&filed.name, |file| file.write_all(bytes));
        Ok(Made { staged: (!self.may_keep(&filed)).then(stage).transpose()?, filed })
    }

    /// Makes a file that is too large to hold in memory.
    pub(super) fn make_with(
        &self,
        name: &str,
        fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<Made, OutputError> {
        let staged = self.outputs.stage(name, fill)?;
        let digest = self.plan.is_tiled().then(|| Digest::of_file(&self.outputs.waiting(&staged))).transpose();
        let xxh3 = digest.map_err(|cause| self.outputs.failure(name, cause))?.unwrap_or_default();
        let filed = Filed { name: name.into(), bytes: staged.bytes, xxh3 };
        Ok(Made { staged: (!self.may_keep(&filed)).then_some(staged), filed })
    }

    /// The error for a failure of the ledger's spool.
    pub(super) fn spool_failure(&self, cause: io::Error) -> BuildError {
        self.outputs.failure("", cause).into()
    }

    fn may_keep(&self, filed: &Filed) -> bool {
        self.plan.is_tiled() && !self.plan.build.force && filed.is_in(self.outputs.folder())
    }
}

impl Books {
    pub(super) fn open(site: &Site) -> Result<Books, OutputError> {
        Ok(Books {
            ledger: Ledger::new(site.outputs.spool()?),
            seams: Seams::default(),
            held: Vec::new(),
            written: 0,
            journal: Journal::new(site.plan.build.shard),
            manifests: Vec::new(),
        })
    }

    /// Takes each `wanted` unit that an earlier build made from the same stamp, if its files are still as they were.
    pub(super) fn resume(
        &mut self,
        site: &Site,
        wanted: impl Fn(Unit) -> bool,
        meter: &Meter,
    ) -> Result<(), BuildError> {
        let (plan, folder) = (site.plan, site.outputs.folder());
        let trusted = plan.build.program.is_some() && !plan.build.force;
        let is_current = |entry: &Entry| {
            entry.stamp == plan.stamp(entry.unit)
                && entry.files.iter().map(|file| &file.name).eq(&plan.names_of(entry.unit))
                && entry.files.iter().all(|file| file.is_in(folder))
        };
        for record in &site.records {
            for batch in batches(record.entries()?) {
                let mut batch = batch.into_iter().collect::<Result<Vec<Entry>, _>>()?;
                self.manifests.extend(batch.iter().flat_map(|it| &it.files).filter(|it| it.name == MANIFEST).cloned());
                batch.retain(|it| trusted && wanted(it.unit) && plan.holds(it.unit) && !self.ledger.has(it.unit));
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
        self.journal.add(&record::line(entry), !staged.is_empty(), &site.outputs)?;
        if !staged.is_empty() {
            self.retire_manifest(site.outputs.folder());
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
    pub(super) fn retire_manifest(&mut self, folder: &Path) {
        if std::mem::take(&mut self.manifests).iter().any(|manifest| manifest.is_in(folder)) {
            // Another shard may have been first.
            let _ = fs::remove_file(folder.join(MANIFEST));
        }
    }
}

/// The files of an entry, and those of them that are new.
pub(super) fn unzip(files: Vec<Made>) -> (Vec<Filed>, Vec<Staged>) {
    let (filed, staged): (_, Vec<_>) = files.into_iter().map(|made| (made.filed, made.staged)).unzip();
    (filed, staged.into_iter().flatten().collect())
}
