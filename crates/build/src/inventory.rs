//! What earlier builds wrote into a folder, and which of it is still as they wrote it.
//!
//! Two things tell of that: the records, and the manifest. A build with no tiles keeps no record of its own outputs.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{File, Metadata};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;
use seamkit_output::{Digest, Outputs, Provenance};

use crate::MANIFEST;
use crate::changed_kit::KitPin;
use crate::entry::{WrittenFile, key};
use crate::error::BuildError;
use crate::manifest::old::{Listed, OldManifest};
use crate::plan::Plan;
use crate::record::{self, Record};
use crate::walk::batches;

pub(crate) struct Inventory {
    folder: PathBuf,
    /// All that can be read, those of other shards too. A shard has only its own, if no other can matter to it.
    pub records: Vec<Record>,
    /// The files that only the manifest tells of.
    pub unrecorded: Vec<WrittenFile>,
    /// The kits that the manifest tells of.
    pub kits: BTreeMap<String, KitPin>,
    /// The [`key`]s of the names that the build writes, sorted.
    planned: Vec<u64>,
    /// The files of those names that an earlier build lists, and the manifest.
    seen: HashMap<u64, Seen>,
}

/// A file as it was when it was hashed.
struct Seen {
    bytes: u64,
    modified: Option<SystemTime>,
    xxh3: Digest,
    is_unaltered: bool,
}

impl Inventory {
    /// Hashes each file that the plan would replace, and that an earlier build lists.
    pub(crate) fn take(plan: &Plan, outputs: &Outputs) -> Result<Inventory, BuildError> {
        let folder = outputs.folder();
        // Opened first, since another shard may move its list into a record and remove it.
        let manifest = Some(folder.join(MANIFEST)).filter(|path| path.is_file()).and_then(|it| File::open(it).ok());
        let mut records = Record::all_in(folder).map_err(|cause| outputs.failure("", cause))?;
        records.retain(|record| !plan.build.overwrite || record.files().is_ok());
        let mut planned = Vec::from_iter(plan.names().map(|name| key(&name)));
        planned.sort_unstable();
        let mut inventory = Inventory {
            folder: folder.into(),
            records,
            unrecorded: Vec::new(),
            kits: BTreeMap::new(),
            planned,
            seen: HashMap::new(),
        };

        let mut recorded = HashSet::new();
        let (own, mut others): (Vec<_>, Vec<_>) =
            inventory.records.iter().cloned().partition(|record| record.shard == plan.build.shard);
        own.iter().try_for_each(|record| inventory.read_record(record, &mut recorded))?;
        // If each shard read all records, the time of all would grow with the square of their number.
        let is_plain = |name: String| match inventory.seen.get(&key(&name)) {
            Some(seen) => seen.is_unaltered,
            None => folder.join(name).symlink_metadata().is_err(),
        };
        if plan.build.shard.is_some() && manifest.is_none() && plan.names().all(is_plain) {
            (inventory.records, others) = (own, Vec::new());
        }
        others.iter().try_for_each(|record| inventory.read_record(record, &mut recorded))?;
        if let Some(file) = manifest {
            inventory.read_manifest(file, &recorded).map_err(|cause| outputs.failure(MANIFEST, cause))?;
        }
        Ok(inventory)
    }

    /// Whether the build writes a file of this name.
    pub(crate) fn is_planned(&self, name: &str) -> bool {
        self.planned.binary_search(&key(name)).is_ok()
    }

    /// Whether the folder holds this file, byte for byte.
    pub(crate) fn holds(&self, file: &WrittenFile) -> bool {
        match self.seen.get(&key(&file.name)).filter(|seen| seen.is_current(&self.folder.join(&file.name))) {
            Some(seen) => (seen.bytes, seen.xxh3) == (file.bytes, file.xxh3),
            None => file.is_in(&self.folder),
        }
    }

    /// Where the file that now has a planned name, or the manifest's, came from.
    pub(crate) fn provenance(&self, name: &str) -> Provenance {
        match self.seen.get(&key(name)) {
            Some(&Seen { bytes, xxh3, is_unaltered: true, .. })
                if self.holds(&WrittenFile { name: name.into(), bytes, xxh3 }) =>
            {
                Provenance::Unaltered
            }
            Some(_) => Provenance::Altered,
            None if self.records.iter().any(|it| record::file_name(it.shard) == name) => Provenance::Unaltered,
            None => Provenance::Unknown,
        }
    }

    /// Compares the files that matter with this list of them. Each is hashed once, however often it is listed.
    fn look_at(&mut self, files: &[WrittenFile]) {
        let matters = |file: &&WrittenFile| file.name == MANIFEST || self.is_planned(&file.name);
        let new = files.par_iter().filter(matters).filter(|file| !self.seen.contains_key(&key(&file.name)));
        let new =
            Vec::from_par_iter(new.filter_map(|it| Some((key(&it.name), Seen::of(&self.folder.join(&it.name))?))));
        self.seen.extend(new);
        for file in files {
            if let Some(seen) = self.seen.get_mut(&key(&file.name)) {
                seen.is_unaltered |= (seen.bytes, seen.xxh3) == (file.bytes, file.xxh3);
            }
        }
    }

    fn read_record(&mut self, record: &Record, recorded: &mut HashSet<u64>) -> Result<(), BuildError> {
        for batch in batches(record.files()?) {
            let files = batch.into_iter().collect::<Result<Vec<_>, _>>()?.concat();
            recorded.extend(files.iter().map(WrittenFile::key));
            self.look_at(&files);
        }
        Ok(())
    }

    fn read_manifest(&mut self, file: File, recorded: &HashSet<u64>) -> std::io::Result<()> {
        let (about, mut hashed, mut unhashed) = (file.metadata()?, Vec::new(), Vec::new());
        let manifest = OldManifest::read(file, &mut |Listed { name, bytes, xxh3 }| {
            let file = WrittenFile { name, bytes, xxh3: xxh3.unwrap_or_default() };
            if file.stays_inside() && !recorded.contains(&file.key()) {
                if xxh3.is_some() { hashed.push(file) } else { unhashed.push(file) }
            }
        })?;
        let Some(manifest) = manifest else { return Ok(()) };

        // Of a manifest with no hashes, the record that was written with it knows better.
        let in_record = self.seen.get(&key(MANIFEST)).map(|seen| seen.is_unaltered);
        let has_record = in_record.is_some_and(|is_unaltered| is_unaltered || manifest.split) && !manifest.has_check;
        let is_unaltered = in_record == Some(true) || manifest.looks_unaltered && !has_record;
        self.seen.insert(key(MANIFEST), Seen { is_unaltered, ..Seen::new(&about, manifest.xxh3) });
        if !has_record {
            hashed.par_extend(unhashed.into_par_iter().map(|file| self.by_length(file)));
        }
        hashed.retain(|file| file.name != MANIFEST);
        self.look_at(&hashed);
        (self.unrecorded, self.kits) = (hashed, manifest.kits);
        Ok(())
    }

    /// A file that was listed with no hash. If it still has its length, it counts as unaltered.
    fn by_length(&self, file: WrittenFile) -> WrittenFile {
        let found = Seen::of(&self.folder.join(&file.name)).filter(|seen| seen.bytes == file.bytes);
        WrittenFile { xxh3: found.map_or(file.xxh3, |seen| seen.xxh3), ..file }
    }
}

impl Seen {
    fn new(about: &Metadata, xxh3: Digest) -> Seen {
        Seen { bytes: about.len(), modified: about.modified().ok(), xxh3, is_unaltered: false }
    }

    fn of(path: &Path) -> Option<Seen> {
        let about = path.metadata().ok().filter(Metadata::is_file)?;
        Some(Seen::new(&about, Digest::of_file(path).ok()?))
    }

    /// Whether nothing has written to the file since.
    fn is_current(&self, path: &Path) -> bool {
        let is_same =
            |now: Metadata| now.len() == self.bytes && now.modified().is_ok_and(|it| Some(it) == self.modified);
        path.metadata().is_ok_and(is_same)
    }
}
