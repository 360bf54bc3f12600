//! The entries of the running build. They lie on disk, and memory holds only where.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use crate::entry::{Entry, Unit};

pub(crate) struct EntryIndex {
    spool: File,
    length: u64,
    /// The offset and the length of each unit's line.
    lines: BTreeMap<Unit, (u64, u32)>,
}

impl EntryIndex {
    pub(crate) fn new(spool: File) -> EntryIndex {
        EntryIndex { spool, length: 0, lines: BTreeMap::new() }
    }

    pub(crate) fn has(&self, unit: Unit) -> bool {
        self.lines.contains_key(&unit)
    }

    /// Takes the line of a unit's entry.
    pub(crate) fn add(&mut self, unit: Unit, line: &[u8]) -> io::Result<()> {
        self.spool.seek(SeekFrom::Start(self.length))?;
        self.spool.write_all(line)?;
        self.lines.insert(unit, (self.length, line.len() as u32));
        self.length += line.len() as u64;
        Ok(())
    }

    /// The line of a unit that it [has](EntryIndex::has).
    pub(crate) fn line(&self, unit: Unit) -> io::Result<Vec<u8>> {
        let (offset, length) = self.lines[&unit];
        let (mut spool, mut line) = (&self.spool, vec![0; length as usize]);
        spool.seek(SeekFrom::Start(offset))?;
        spool.read_exact(&mut line).map(|()| line)
    }

    /// The entry of a unit that it [has](EntryIndex::has).
    pub(crate) fn entry(&self, unit: Unit) -> io::Result<Entry> {
        Ok(serde_json::from_slice(&self.line(unit)?)?)
    }
}
