//! The two parts of a GLB that grow with the world, kept out of memory until the file is written.

use std::io::{self, Write};
use std::ops::Range;

use crate::files::Spool;

/// The binary buffer, and the JSON of the scattered objects' nodes. They take turns in one spool.
pub(super) struct Store<S> {
    spool: S,
    /// The length of the buffer.
    pub buffer_bytes: u64,
    node_bytes: u64,
    /// Where nodes lie in the spool. All else is the buffer.
    nodes: Vec<Range<u64>>,
}

impl<S: Spool> Store<S> {
    pub(super) fn new(spool: S) -> Store<S> {
        Store { spool, buffer_bytes: 0, node_bytes: 0, nodes: Vec::new() }
    }

    /// Adds to the buffer, and gives the offset there of the first byte.
    pub(super) fn append(&mut self, bytes: &[u8]) -> io::Result<u64> {
        let offset = self.buffer_bytes;
        self.write(bytes)?;
        self.buffer_bytes += bytes.len() as u64;
        Ok(offset)
    }

    pub(super) fn add_nodes(&mut self, text: &[u8]) -> io::Result<()> {
        let start = self.end();
        self.write(text)?;
        self.node_bytes += text.len() as u64;
        let start = self.nodes.pop_if(|last| last.end == start).map_or(start, |last| last.start);
        self.nodes.push(start..self.end());
        Ok(())
    }

    pub(super) fn pour_nodes(&mut self, out: &mut impl Write) -> io::Result<()> {
        self.nodes.iter().try_for_each(|run| self.spool.pour_run(run.clone(), out))
    }

    pub(super) fn pour_buffer(&mut self, out: &mut impl Write) -> io::Result<()> {
        let (mut start, end) = (0, self.end());
        for run in &self.nodes {
            self.spool.pour_run(start..run.start, out)?;
            start = run.end;
        }
        self.spool.pour_run(start..end, out)
    }

    fn end(&self) -> u64 {
        self.buffer_bytes + self.node_bytes
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        length_field(self.end() + bytes.len() as u64)?;
        self.spool.write_all(bytes)
    }
}

/// A length as a GLB states it, in 32 bits.
pub(crate) fn length_field(bytes: u64) -> io::Result<[u8; 4]> {
    let too_large = |_| io::Error::new(io::ErrorKind::FileTooLarge, "a GLB holds at most 4 GB");
    u32::try_from(bytes).map(u32::to_le_bytes).map_err(too_large)
}
