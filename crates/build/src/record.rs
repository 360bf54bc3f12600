//! The record that a build of tiles keeps in its folder: which files it wrote, and from what. Any build keeps one of the
//! outputs of earlier builds that it leaves there.
//!
//! It is JSON Lines: a head with the version, an [`Entry`] a line, and last a [`Footer`] if the build finished. A build
//! adds an entry *before* it renames that entry's files into place, and a reader passes over a line that fails its check. So wherever
//! a build stops, the record knows of every tile that is ours. An entry counts only for files that still match it.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::path::{Path, PathBuf};

use seamkit_output::{Digest, OutputError, Outputs};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::entry::{Entry, WrittenFile};
use crate::error::BuildError;
use crate::settings::Settings;
use crate::shard::Shard;

/// Goes up when a line loses a key, or a key changes its meaning.
const VERSION: u32 = 1;
const ENDING: &str = ".seamkit";
const WHOLE: &str = "build";
/// Each line but the head starts so, and goes on with the digest of all that follows the next comma.
const CHECK: &str = "{\"check\":\"";
/// Entries that come with no new file wait until they fill so many bytes.
const MOST_UNSAVED: usize = 1 << 20;

#[derive(Serialize, Deserialize)]
struct Head {
    seamkit_record: u32,
}

/// The part of an [`Entry`] that is quick to read.
#[derive(Deserialize)]
struct Listing {
    files: Vec<WrittenFile>,
}

/// The last line of a finished build's record.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Footer {
    /// The cache key of the whole world.
    pub world: Digest,
    /// How its cache keys were made. Version 0.1.0 wrote none, which reads as 0.
    #[serde(default)]
    pub key_version: u32,
    pub settings: Settings,
}

/// A record on disk.
#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub folder: PathBuf,
    pub shard: Option<Shard>,
}

impl Record {
    /// Those in a folder: the whole build's first, then the shards' in order.
    pub(crate) fn all_in(folder: &Path) -> io::Result<Vec<Record>> {
        let mut records = Vec::new();
        for entry in fs::read_dir(folder)? {
            let name = entry?.file_name();
            let Some(owner) = name.to_str().and_then(|name| name.strip_suffix(ENDING)) else { continue };
            let record = Record { folder: folder.into(), shard: shard_of(owner) };
            if owner == owner_name(record.shard) && record.path().is_file() {
                records.push(record);
            }
        }
        records.sort_by_key(|record| record.shard.map(|shard| (shard.count(), shard.number())));
        Ok(records)
    }

    pub(crate) fn path(&self) -> PathBuf {
        self.folder.join(file_name(self.shard))
    }

    /// Its entries, oldest first.
    pub(crate) fn entries(&self) -> Result<impl Iterator<Item = Result<Entry, BuildError>>, BuildError> {
        self.parsed()
    }

    /// The files of each of its entries.
    pub(crate) fn files(&self) -> Result<impl Iterator<Item = Result<Vec<WrittenFile>, BuildError>>, BuildError> {
        Ok(self.parsed()?.map(|listing| listing.map(|Listing { files }| files)))
    }

    /// Its footer, if its build finished and none has added to it since.
    pub(crate) fn footer(&self) -> Result<Option<Footer>, BuildError> {
        let last = self.lines()?.try_fold(Vec::new(), |_, line| line)?;
        Ok(parsed(&last))
    }

    fn parsed<T: DeserializeOwned>(&self) -> Result<impl Iterator<Item = Result<T, BuildError>>, BuildError> {
        Ok(self.lines()?.filter_map(|line| line.map(|line| parsed(&line)).transpose()))
    }

    /// The lines after the head.
    fn lines(&self) -> Result<impl Iterator<Item = Result<Vec<u8>, BuildError>>, BuildError> {
        let unreadable = |cause| BuildError::Record { path: self.path(), cause };
        let mut lines = BufReader::new(File::open(self.path()).map_err(unreadable)?).split(b'\n');
        let head = lines.next().transpose().map_err(unreadable)?.unwrap_or_default();
        let flaw = match serde_json::from_slice::<Head>(&head).map(|head| head.seamkit_record) {
            Ok(VERSION) => return Ok(lines.map(move |line| line.map_err(unreadable))),
            Ok(version) => format!("it has version {version}, and this seamkit reads version {VERSION}"),
            Err(_) => "it does not start as a record does".into(),
        };
        Err(unreadable(io::Error::new(ErrorKind::InvalidData, flaw)))
    }
}

/// Adds entries to the record of the running build. It makes no file until it has to.
pub(crate) struct Journal {
    name: String,
    /// Whether the folder has a record of that name to add to.
    is_begun: bool,
    file: Option<File>,
    unsaved: Vec<u8>,
}

impl Journal {
    pub(crate) fn new(shard: Option<Shard>, records: &[Record]) -> Journal {
        let is_begun = records.iter().any(|record| record.shard == shard);
        // The break ends a line that an earlier build left torn.
        Journal { name: file_name(shard), is_begun, file: None, unsaved: b"\n".into() }
    }

    /// Adds a line, which is on disk on return if it is `urgent`.
    pub(crate) fn add(&mut self, line: &[u8], urgent: bool, outputs: &Outputs) -> Result<(), OutputError> {
        self.unsaved.extend(line);
        if !urgent && self.unsaved.len() < MOST_UNSAVED {
            return Ok(());
        }
        let file = match &mut self.file {
            Some(file) => file,
            unopened => unopened.insert(open(&self.name, self.is_begun, outputs)?),
        };
        file.write_all(&self.unsaved).map_err(|cause| outputs.failure(&self.name, cause))?;
        self.unsaved.clear();
        Ok(())
    }
}

fn open(name: &str, is_begun: bool, outputs: &Outputs) -> Result<File, OutputError> {
    let path = outputs.folder().join(name);
    if !is_begun || !path.exists() {
        outputs.place(outputs.stage(name, write_head)?)?;
    }
    OpenOptions::new().append(true).open(path).map_err(|cause| outputs.failure(name, cause))
}

pub(crate) fn write_head(out: &mut impl Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, &Head { seamkit_record: VERSION })?;
    out.write_all(b"\n")
}

/// The line of an [`Entry`] or a [`Footer`].
pub(crate) fn line(value: &impl Serialize) -> Vec<u8> {
    let json = serde_json::to_vec(value).expect("a record holds only plain data");
    let keys = &json[1..];
    [check_of(keys).as_bytes(), keys, b"\n"].concat()
}

/// What a line holds, unless it is torn or damaged or holds something else.
fn parsed<T: DeserializeOwned>(line: &[u8]) -> Option<T> {
    let (check, keys) = line.trim_ascii_end().split_at_checked(line.iter().position(|&byte| byte == b',')? + 1)?;
    (check == check_of(keys).as_bytes()).then(|| serde_json::from_slice(line).ok())?
}

fn check_of(keys: &[u8]) -> String {
    format!("{CHECK}{}\",", String::from(Digest::of(keys)))
}

pub(crate) fn file_name(shard: Option<Shard>) -> String {
    owner_name(shard) + ENDING
}

/// What a build is called in the names of its record and its stage.
pub(crate) fn owner_name(shard: Option<Shard>) -> String {
    shard.map_or(WHOLE.into(), |shard| format!("shard_{}_of_{}", shard.number(), shard.count()))
}

/// The shard that an [`owner_name`] stands for.
pub(crate) fn shard_of(owner: &str) -> Option<Shard> {
    let (number, count) = owner.strip_prefix("shard_")?.split_once("_of_")?;
    Shard::new(number.parse().ok()?, count.parse().ok()?)
}

/// Whether two builds are different shards of as many, which never write the same file.
pub(crate) fn are_siblings(one: Option<Shard>, other: Option<Shard>) -> bool {
    one.zip(other).is_some_and(|(one, other)| one.count() == other.count() && one != other)
}
