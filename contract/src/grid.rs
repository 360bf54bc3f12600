//! A rectangle of evenly spaced samples.

use std::ops::Range;

use crate::position::{ChunkPos, Point};
use crate::units::{CHUNK_TICKS, Pitch, TICKS_PER_METRE};

/// Where the samples of a patch lie, in ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    pub x: i32,
    pub z: i32,
    /// A power of two.
    pub step: i32,
    pub width: usize,
    pub depth: usize,
}

impl Grid {
    /// The vertices of a chunk.
    pub(crate) fn of_chunk(pos: ChunkPos, pitch: Pitch) -> Grid {
        assert!(pos.in_range(), "chunk {pos} is more than 10,000 km out");
        let side = pitch.cells() + 1;
        Grid { x: pos.x * CHUNK_TICKS, z: pos.z * CHUNK_TICKS, step: pitch.ticks(), width: side, depth: side }
    }

    /// This grid with `rings` more samples on every side.
    pub(crate) fn grown(self, rings: usize) -> Grid {
        let back = -(rings as i32) * self.step;
        Grid { width: self.width + 2 * rings, depth: self.depth + 2 * rings, ..self.shifted(back, back) }
    }

    pub(crate) fn shifted(self, dx: i32, dz: i32) -> Grid {
        Grid { x: self.x + dx, z: self.z + dz, ..self }
    }

    /// The samples of this grid that lie `step` ticks apart, which is a multiple of its own step that fits its sides.
    pub(crate) fn thinned(self, step: i32) -> Grid {
        let count = |count: usize| (count - 1) * self.step as usize / step as usize + 1;
        Grid { step, width: count(self.width), depth: count(self.depth), ..self }
    }

    /// Whether every sample of `part` is one of this grid's.
    pub(crate) fn holds(self, part: Grid) -> bool {
        let (offsets, [end, part_end]) = ([part.x - self.x, part.z - self.z, part.step], [self.end(), part.end()]);
        offsets.iter().all(|&ticks| ticks >= 0 && ticks % self.step == 0)
            && part_end[0] <= end[0]
            && part_end[1] <= end[1]
    }

    pub(crate) fn len(self) -> usize {
        self.width * self.depth
    }

    pub(crate) fn xs(self) -> impl Iterator<Item = i32> + Clone {
        (0..self.width as i32).map(move |i| self.x + i * self.step)
    }

    pub(crate) fn zs(self) -> impl Iterator<Item = i32> + Clone {
        (0..self.depth as i32).map(move |j| self.z + j * self.step)
    }

    /// The ticks of the last sample.
    pub(crate) fn end(self) -> [i32; 2] {
        [self.x + (self.width as i32 - 1) * self.step, self.z + (self.depth as i32 - 1) * self.step]
    }

    pub(crate) fn point(self, index: usize) -> Point {
        let (i, j) = ((index % self.width) as i32, (index / self.width) as i32);
        Point::from_ticks(self.x + i * self.step, self.z + j * self.step)
    }

    /// The index of the sample at these ticks, if the grid reaches that far. They must be on its lattice.
    pub(crate) fn index_of(self, [x, z]: [i32; 2]) -> Option<usize> {
        let [i, j] = [x - self.x, z - self.z].map(|ticks| (ticks >> self.step.ilog2()) as usize);
        (i < self.width && j < self.depth).then(|| j * self.width + i)
    }

    /// The columns and rows of a square that holds every sample within `metres` of `centre`.
    pub(crate) fn near(self, centre: Point, metres: f32) -> (Range<usize>, Range<usize>) {
        let [x, z] = centre.ticks();
        let reach = (metres * TICKS_PER_METRE as f32) as i32 + 1;
        let span = |from: i32, count: usize| {
            let index = |ticks: i32| ((ticks + self.step - 1) >> self.step.ilog2()).clamp(0, count as i32) as usize;
            index(from - reach)..index(from + reach + 1)
        };
        (span(x - self.x, self.width), span(z - self.z, self.depth))
    }

    /// The indices of the samples in that square.
    pub(crate) fn within(self, centre: Point, metres: f32) -> impl Iterator<Item = usize> {
        let (columns, rows) = self.near(centre, metres);
        rows.flat_map(move |j| columns.clone().map(move |i| j * self.width + i))
    }

    /// The metres from `origin` to each of these columns, and to each of these rows.
    pub(crate) fn offsets(self, origin: Point, columns: Range<usize>, rows: Range<usize>) -> [Vec<f32>; 2] {
        let offset = |n: usize| {
            Point::from_ticks(self.x + n as i32 * self.step, self.z + n as i32 * self.step).relative_to(origin)
        };
        [columns.map(|i| offset(i)[0]).collect(), rows.map(|j| offset(j)[1]).collect()]
    }

    /// The metres from one sample to the next.
    pub(crate) fn pitch(self) -> f32 {
        self.step as f32 / TICKS_PER_METRE as f32
    }

    /// This grid's `values` from the start of each row of `part`, whose samples must all be among this grid's.
    #[inline(always)]
    pub(crate) fn rows<T>(self, values: &[T], part: Grid) -> impl Iterator<Item = &[T]> {
        let first = self.index_of([part.x, part.z]).expect("the grid holds the part");
        values[first..].chunks(self.width * (part.step / self.step) as usize).take(part.depth)
    }

    /// Copies to `out` those of this grid's `values` that lie on `part`.
    pub(crate) fn pick_into<T: Copy>(self, values: &[T], part: Grid, out: &mut [T]) {
        let stride = (part.step / self.step) as usize;
        for (source, row) in self.rows(values, part).zip(out.chunks_exact_mut(part.width)) {
            match stride {
                1 => row.copy_from_slice(&source[..part.width]),
                2 => {
                    row.iter_mut().zip(source.as_chunks::<2>().0).for_each(|(to, from)| *to = from[0]);
                    row[part.width - 1] = source[2 * (part.width - 1)];
                }
                _ => row.iter_mut().zip(source.chunks(stride)).for_each(|(to, from)| *to = from[0]),
            }
        }
    }

    /// [`Grid::pick_into`] a new vector.
    pub(crate) fn pick<T: Copy + Default>(self, values: &[T], part: Grid) -> Vec<T> {
        if part.step == self.step {
            let mut out = Vec::with_capacity(part.len());
            self.rows(values, part).for_each(|row| out.extend_from_slice(&row[..part.width]));
            return out;
        }
        let mut out = vec![T::default(); part.len()];
        self.pick_into(values, part, &mut out);
        out
    }
}
