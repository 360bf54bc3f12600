//! A buffer that can seek.

use std::io::{self, Seek, SeekFrom, Write};

/// How many bytes gather before they go to the spool.
const HELD_BYTES: usize = 1 << 20;

/// Keeps the end of a file in memory. FBX goes back to the start of every node, and that would empty a `BufWriter`.
pub(super) struct Tail<S> {
    spool: S,
    /// Where `held` starts in the file.
    start: u64,
    held: Vec<u8>,
    at: u64,
}

impl<S: Write + Seek> Tail<S> {
    pub(super) fn new(spool: S) -> Tail<S> {
        Tail { spool, start: 0, held: Vec::new(), at: 0 }
    }

    pub(super) fn into_spool(mut self) -> io::Result<S> {
        self.flush()?;
        Ok(self.spool)
    }
}

impl<S: Write + Seek> Write for Tail<S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.held.len() >= HELD_BYTES {
            self.flush()?;
        }
        let count = if self.at < self.start {
            self.spool.seek(SeekFrom::Start(self.at))?;
            self.spool.write(&bytes[..(bytes.len() as u64).min(self.start - self.at) as usize])?
        } else {
            let from = (self.at - self.start) as usize;
            self.held.resize(self.held.len().max(from + bytes.len()), 0);
            self.held[from..from + bytes.len()].copy_from_slice(bytes);
            bytes.len()
        };
        self.at += count as u64;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.spool.seek(SeekFrom::Start(self.start))?;
        self.spool.write_all(&self.held)?;
        self.start += self.held.len() as u64;
        self.held.clear();
        Ok(())
    }
}

impl<S> Seek for Tail<S> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.at = match to {
            SeekFrom::Start(at) => at,
            SeekFrom::Current(step) => self.at.saturating_add_signed(step),
            SeekFrom::End(step) => (self.start + self.held.len() as u64).saturating_add_signed(step),
        };
        Ok(self.at)
    }
}
