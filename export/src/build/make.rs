//! Building the units that a folder lacks, a batch of chunks at a time.

use std::collections::HashSet;

use rayon::prelude::*;
use seamkit_contract::{Chunk, ChunkPos};
use seamkit_world::Piece;
use seamkit_world::internal::EdgeWatch;

use super::books::Books;
use super::entry::{Entry, Unit};
use super::error::{BuildError, explained};
use super::picture::Picture;
use super::progress::Meter;
use super::seams::Edge;
use super::site::{Site, unzip};
use super::walk::{batches, by_squares};
use crate::census::Facts;
use crate::format::{WORLD, Writer};
use crate::output::Staged;
use crate::preview::Sketch;

/// What any thread needs to work on a chunk.
pub(super) struct Maker<'a> {
    pub site: &'a Site<'a>,
    /// The preview, unless it is drawn from sketches.
    pub picture: Option<&'a Picture<'a>>,
    pub meter: &'a Meter<'a>,
}

/// Each file for the whole world, by name. They take every chunk, row by row.
pub(super) type Writers = Vec<(String, Box<dyn Writer>)>;

/// A chunk's work, as it waits its turn. So do faults, so that threads never change which is reported.
struct Built {
    entry: Entry,
    staged: Vec<Staged>,
    /// For the writers, if there are any.
    piece: Option<Piece>,
}

impl Maker<'_> {
    /// Makes every unit that the books lack, and gives the writers that have taken the chunks.
    pub(super) fn run(&self, books: &mut Books) -> Result<Writers, BuildError> {
        let Site { plan, outputs, .. } = self.site;
        let mut writers = Writers::new();
        for format in &plan.whole {
            let (name, writer) = (format.world_file(), format.writer(outputs.spool()?, plan.frame, WORLD));
            writers.push((name.clone(), writer.map_err(|cause| outputs.failure(name, cause))?));
        }
        for index in plan.jobs.clone().map(|index| index as u32) {
            if !books.ledger.has(Unit::Job(index)) {
                self.job(index, books, &mut writers)?;
            }
        }
        if writers.is_empty() {
            self.chunks(by_squares(plan.chunks()), books, &mut writers)?;
        } else {
            self.chunks(plan.chunks(), books, &mut writers)?;
        }
        Ok(writers)
    }

    /// Builds each batch while the one before it is taken in.
    fn chunks(
        &self,
        places: impl Iterator<Item = ChunkPos>,
        books: &mut Books,
        writers: &mut Writers,
    ) -> Result<(), BuildError> {
        let build = |&pos: &ChunkPos| {
            let mut chunk = self.site.plan.world.chunk(pos)?;
            if !self.site.plan.build.scatter {
                chunk.scatter.clear();
            }
            self.picture.inspect(|picture| picture.offer(&chunk));
            self.encode(&chunk)
        };
        let mut waiting: Vec<Result<Built, BuildError>> = Vec::new();
        for mut next in batches(places).chain([Vec::new()]) {
            next.retain(|&pos| !books.ledger.has(pos.into()));
            let take = || waiting.into_iter().try_for_each(|built| self.take(built?, books, writers));
            let (taken, built) = rayon::join(take, || next.par_iter().map(build).collect());
            taken?;
            waiting = built;
        }
        Ok(())
    }

    /// Cuts the tiles of one job. The chunks that it builds serve the meshes and the preview too, where they can.
    fn job(&self, index: u32, books: &mut Books, writers: &mut Writers) -> Result<(), BuildError> {
        let (plan, unit) = (self.site.plan, Unit::Job(index));
        let (fields, job) = plan.job(index);
        // Only a lone job gives the world's chunks row by row.
        let serves = plan.even.is_none() && (writers.is_empty() || fields.jobs().len() == 1);
        let is_wanted = |&pos: &ChunkPos| serves && plan.holds(pos.into()) && !books.ledger.has(pos.into());
        let wanted: HashSet<ChunkPos> = job.ringed.chunks().filter(is_wanted).collect();
        let look = |chunk: &Chunk| {
            self.picture.filter(|_| plan.even.is_none()).inspect(|picture| picture.offer(chunk));
            wanted.contains(&chunk.pos).then(|| self.encode(chunk))
        };
        // Chunks of another world than the meshes' have no entries, so their edges are compared here.
        let (mut watch, mut gathered) = (plan.even.map(EdgeWatch::new), 0);
        let patch = fields.gather(job, look, |chunk, built| {
            watch.iter_mut().try_for_each(|watch| watch.admit(chunk))?;
            gathered += 1;
            self.meter.add(1);
            built.map_or(Ok(()), |built| self.take(built?, books, writers))
        })?;
        let (files, staged) = unzip(fields.encode(job, &patch, |name, bytes| self.site.make(name, bytes))?);
        let entry = Entry { edges: fields.edges(job, &patch), ..Entry::of_files(unit, plan.stamp(unit), files) };
        self.meter.add(plan.work(unit) - gathered);
        books.accept(self.site, &entry, staged)
    }

    fn encode(&self, chunk: &Chunk) -> Result<Built, BuildError> {
        let Site { plan, outputs, .. } = self.site;
        let (unit, piece, mut files) = (chunk.pos.into(), plan.build.piece(chunk), Vec::new());
        for (format, name) in plan.split.iter().zip(plan.names_of(unit)) {
            let bytes = format.encode(std::slice::from_ref(&piece), plan.frame, WORLD);
            let bytes = bytes.map_err(|cause| outputs.failure(&name, cause))?;
            files.push(self.site.make(name, &bytes)?);
        }
        let (files, staged) = unzip(files);
        let (edges, facts) = (Edge::of_chunk(plan.world, chunk), Some(Facts::of(plan.world, chunk, &piece)));
        let sketch = plan.sketch_cells.and_then(|cells| Sketch::of(plan.world, chunk, cells));
        let entry = Entry { unit, stamp: plan.stamp(unit), files, edges, facts, sketch };
        Ok(Built { entry, staged, piece: (!plan.whole.is_empty()).then_some(piece) })
    }

    fn take(&self, built: Built, books: &mut Books, writers: &mut Writers) -> Result<(), BuildError> {
        books.accept(self.site, &built.entry, built.staged)?;
        if let Some(piece) = &built.piece {
            for (name, writer) in writers {
                writer.add(piece).map_err(|cause| explained(name, self.site.outputs.failure(&*name, cause)))?;
            }
        }
        self.meter.add(1);
        Ok(())
    }
}
