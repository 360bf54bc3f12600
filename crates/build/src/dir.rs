//! The folder of a running build: what may be replaced there, and what need not be.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use seamkit_output::{Digest, OutputError, Outputs, Protection, Role, Staged};
use seamkit_world::source_files;

use crate::entry::WrittenFile;
use crate::error::BuildError;
use crate::inventory::Inventory;
use crate::plan::Plan;
use crate::record::{self, Record};

/// A plan and its folder, which all threads share.
pub(crate) struct OutputDir<'a> {
    pub plan: &'a Plan<'a>,
    pub outputs: Outputs,
    pub inventory: Inventory,
}

/// A file that is ready. It is not staged if the folder has these bytes already.
pub(crate) struct Made {
    pub written_file: WrittenFile,
    pub staged: Option<Staged>,
}

/// Opens the folder of a build, unless another is writing the same files there.
pub(crate) fn claim(folder: &Path, shard: Option<super::Shard>) -> Result<Outputs, OutputError> {
    let outputs = Outputs::open(folder)?;
    outputs.claim(&record::owner_name(shard), |other| !record::are_siblings(shard, record::shard_of(other)))?;
    Ok(outputs)
}

impl<'a> OutputDir<'a> {
    pub(crate) fn new(plan: &'a Plan<'a>, outputs: Outputs) -> Result<OutputDir<'a>, BuildError> {
        Ok(OutputDir { plan, inventory: Inventory::take(plan, &outputs)?, outputs })
    }

    /// Refuses a folder in which something that must stay has an output's name.
    pub(crate) fn protect_all(&self) -> Result<(), OutputError> {
        self.protect(self.plan.names().chain([record::file_name(self.plan.build.shard)]))
    }

    /// Asks again just before these files go into place, since someone may have saved theirs while the build ran.
    pub(crate) fn protect_staged(&self, files: &[Staged]) -> Result<(), OutputError> {
        self.protect(files.iter().map(|file| file.name.to_string_lossy().into()))
    }

    /// The records of the earlier builds whose tiles this one may keep.
    pub(crate) fn resumable(&self) -> impl Iterator<Item = &Record> {
        let is_resumable =
            |it: &&Record| self.plan.is_tiled() && !record::are_siblings(self.plan.build.shard, it.shard);
        self.inventory.records.iter().filter(is_resumable)
    }

    /// Makes a file of these bytes.
    pub(crate) fn make(&self, name: String, bytes: &[u8]) -> Result<Made, OutputError> {
        let written_file = WrittenFile { name, bytes: bytes.len() as u64, xxh3: Digest::of(bytes) };
        let stage = || self.outputs.stage(&written_file.name, |file| file.write_all(bytes));
        Ok(Made { staged: (!self.may_keep(&written_file)).then(stage).transpose()?, written_file })
    }

    /// Makes a file that is too large to hold in memory.
    pub(crate) fn make_with(
        &self,
        name: &str,
        fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<Made, OutputError> {
        let staged = self.outputs.stage_large(name, fill)?;
        let xxh3 =
            Digest::of_file(&self.outputs.waiting(&staged)).map_err(|cause| self.outputs.failure(name, cause))?;
        let written_file = WrittenFile { name: name.into(), bytes: staged.bytes, xxh3 };
        Ok(Made { staged: (!self.may_keep(&written_file)).then_some(staged), written_file })
    }

    /// The error for a failure of the entry index's spool.
    pub(crate) fn spool_failure(&self, cause: io::Error) -> BuildError {
        self.outputs.failure("", cause).into()
    }

    fn protect(&self, names: impl Iterator<Item = String>) -> Result<(), OutputError> {
        let output =
            |name: String| (self.outputs.folder().join(&name), Role::Unnamed(self.inventory.provenance(&name)));
        Protection::new(self.plan.build.overwrite).with_sources(source_files(self.plan.world)).check(names.map(output))
    }

    fn may_keep(&self, written_file: &WrittenFile) -> bool {
        self.plan.is_tiled() && !self.plan.build.force && self.inventory.holds(written_file)
    }
}

/// The files of an entry, and those of them that are new.
pub(crate) fn unzip(files: Vec<Made>) -> (Vec<WrittenFile>, Vec<Staged>) {
    let (written_file, staged): (_, Vec<_>) = files.into_iter().map(|made| (made.written_file, made.staged)).unzip();
    (written_file, staged.into_iter().flatten().collect())
}
