//! A file for the unfinished work of a whole world's writer.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};

use seamkit_formats::files::Spool;
use seamkit_output::LARGE_BUFFER;

/// It is written in large pieces, which takes the system half the time that a piece for each mesh does.
pub(crate) struct BufferedSpool(BufWriter<File>);

impl BufferedSpool {
    pub(crate) fn new(file: File) -> BufferedSpool {
        BufferedSpool(BufWriter::with_capacity(LARGE_BUFFER, file))
    }
}

impl Spool for BufferedSpool {}

impl Read for BufferedSpool {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.flush()?;
        self.0.get_mut().read(bytes)
    }
}

impl Write for BufferedSpool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Seek for BufferedSpool {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}
