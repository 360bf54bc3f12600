//! Building the units that a folder lacks, a batch of chunks at a time.

use std::collections::HashSet;

use rayon::prelude::*;
use seamkit_contract::{Chunk, ChunkPos};
use seamkit_formats::Skin;
use seamkit_formats::files::{self, WORLD, Writer};
use seamkit_output::Staged;
use seamkit_preview::Sketch;
use seamkit_world::{EdgeWatch, Piece};

use crate::counts::ChunkStats;
use crate::dir::{OutputDir, unzip};
use crate::entry::{Entry, Unit};
use crate::error::{BuildError, explained};
use crate::picture::PendingPreview;
use crate::progress::Meter;
use crate::seams::Edge;
use crate::spool::BufferedSpool;
use crate::state::BuildState;
use crate::walk::{batches, by_squares};

/// What any thread needs to work on a chunk.
pub(crate) struct UnitBuilder<'a> {
    pub dir: &'a OutputDir<'a>,
    /// The preview, unless it is drawn from sketches.
    pub picture: Option<&'a PendingPreview<'a>>,
    pub meter: &'a Meter<'a>,
}

/// Each file for the whole world, by name. They take every chunk, row by row.
pub(crate) type Writers = Vec<(String, Box<dyn Writer>)>;

/// A chunk's work, as it waits its turn. So do faults, so that threads never change which is reported.
struct Built {
    entry: Entry,
    staged: Vec<Staged>,
    /// For the writers, if there are any.
    piece: Option<(Piece, Skin)>,
}

impl UnitBuilder<'_> {
    /// Makes every unit that the state lacks, and gives the writers that have taken the chunks.
    pub(crate) fn run(&self, state: &mut BuildState) -> Result<Writers, BuildError> {
        let OutputDir { plan, outputs, .. } = self.dir;
        let mut writers = Writers::new();
        for &format in &plan.whole {
            let (name, writer) = (
                files::world_file(format),
                files::writer(format, BufferedSpool::new(outputs.spool()?), plan.frame, WORLD),
            );
            writers.push((name.clone(), writer.map_err(|cause| outputs.failure(name, cause))?));
        }
        for index in plan.jobs.clone().map(|index| index as u32) {
            if !state.done.has(Unit::Job(index)) {
                self.job(index, state, &mut writers)?;
            }
        }
        if writers.is_empty() {
            self.chunks(by_squares(plan.world, plan.chunks()), state, &mut writers)?;
        } else {
            self.chunks(plan.chunks(), state, &mut writers)?;
        }
        Ok(writers)
    }

    /// Builds each batch while the one before it is taken in.
    fn chunks(
        &self,
        places: impl Iterator<Item = ChunkPos>,
        state: &mut BuildState,
        writers: &mut Writers,
    ) -> Result<(), BuildError> {
        let build = |&pos: &ChunkPos| {
            let mut chunk = self.dir.plan.world.chunk(pos)?;
            if !self.dir.plan.build.scatter {
                chunk.scatter.clear();
            }
            self.picture.inspect(|picture| picture.offer(&chunk));
            self.encode(&chunk)
        };
        let mut waiting: Vec<Result<Built, BuildError>> = Vec::new();
        // A chunk's baked pictures can take 20 MB.
        let most = self.dir.plan.build.bake.map_or(usize::MAX, |_| 2 * rayon::current_num_threads());
        let cut = |batch: Vec<ChunkPos>| Vec::from_iter(batch.chunks(most).map(<[_]>::to_vec));
        for mut next in batches(places).flat_map(cut).chain([Vec::new()]) {
            next.retain(|&pos| !state.done.has(pos.into()));
            let take = || waiting.into_iter().try_for_each(|built| self.take(built?, state, writers));
            let (taken, built) = rayon::join(take, || next.par_iter().map(build).collect());
            taken?;
            waiting = built;
        }
        Ok(())
    }

    /// Cuts the tiles of one job. The chunks that it builds serve the meshes and the preview too, where they can.
    fn job(&self, index: u32, state: &mut BuildState, writers: &mut Writers) -> Result<(), BuildError> {
        let (plan, unit) = (self.dir.plan, Unit::Job(index));
        let (fields, job) = plan.job(index);
        // Only a lone job gives the world's chunks row by row.
        let serves =
            plan.even.is_none() && plan.build.bake.is_none() && (writers.is_empty() || fields.jobs().len() == 1);
        let is_wanted = |&pos: &ChunkPos| serves && plan.holds(pos.into()) && !state.done.has(pos.into());
        let wanted: HashSet<ChunkPos> = job.ringed.chunks().filter(is_wanted).collect();
        let (keys, is_bare) = (plan.keys(unit), |chunk: &Chunk| plan.world.block_at(chunk.pos).is_none());
        let look = |chunk: &Chunk| {
            self.picture.filter(|_| plan.even.is_none() && !is_bare(chunk)).inspect(|picture| picture.offer(chunk));
            (wanted.contains(&chunk.pos).then(|| self.encode(chunk)), keys.as_ref().and_then(|it| it.foundation(chunk)))
        };
        // Chunks of another world than the meshes' have no entries, so their edges are compared here.
        let (mut watch, mut gathered, mut foundations) = (plan.even.map(EdgeWatch::new), 0, Vec::new());
        let patch = fields.gather(job, look, |chunk, (built, foundation)| {
            foundations.push(foundation);
            if is_bare(chunk) {
                return Ok(());
            }
            watch.iter_mut().try_for_each(|watch| watch.admit(chunk))?;
            gathered += 1;
            self.meter.add(1);
            built.map_or(Ok(()), |built| self.take(built?, state, writers))
        })?;
        let (files, staged) = unzip(fields.encode(job, &patch, |name, bytes| self.dir.make(name, bytes))?);
        let entry = Entry {
            foundations: Option::from_iter(foundations).unwrap_or_default(),
            edges: fields.edges(job, &patch).iter().map(Edge::of_tile).collect(),
            ..Entry::of_files(unit, plan.cache_key(unit), files)
        };
        self.meter.add(plan.work(unit) - gathered);
        state.accept(self.dir, &entry, staged)
    }

    fn encode(&self, chunk: &Chunk) -> Result<Built, BuildError> {
        let OutputDir { plan, outputs, .. } = self.dir;
        let (unit, piece, mut files) = (chunk.pos.into(), plan.build.content().piece(chunk), Vec::new());
        let (skin, mut names) = (plan.skins.of(chunk), plan.names_of(unit).into_iter());
        for (&format, name) in plan.split.iter().zip(&mut names) {
            let bytes = files::encode_tile(format, &piece, &skin, plan.frame);
            let bytes = bytes.map_err(|cause| outputs.failure(&name, cause))?;
            files.push(self.dir.make(name, &bytes)?);
        }
        for (name, png) in names.zip(skin.pictures()) {
            files.push(self.dir.make(name, png)?);
        }
        let (files, staged) = unzip(files);
        let (edges, stats) = (Edge::of_chunk(plan.world, chunk), Some(ChunkStats::of(plan.world, chunk, &piece)));
        let sketch = plan.sketch_cells.and_then(|cells| Sketch::of(plan.world, chunk, cells));
        let keyed = plan.keys(unit).map(|keys| (keys.cache_key(), Vec::from_iter(keys.foundation(chunk))));
        let (cache_key, foundations) = keyed.unwrap_or_default();
        let entry = Entry { unit, cache_key, files, foundations, edges, stats, sketch };
        Ok(Built { entry, staged, piece: (!plan.whole.is_empty()).then_some((piece, skin)) })
    }

    fn take(&self, built: Built, state: &mut BuildState, writers: &mut Writers) -> Result<(), BuildError> {
        state.accept(self.dir, &built.entry, built.staged)?;
        if let Some((piece, skin)) = &built.piece {
            for (name, writer) in writers {
                writer.add(piece, skin).map_err(|cause| explained(name, self.dir.outputs.failure(&*name, cause)))?;
            }
        }
        self.meter.add(1);
        Ok(())
    }
}
