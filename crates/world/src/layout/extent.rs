//! Rectangles of chunks.

use seamkit_contract::{ChunkPos, Field, Noise, Seed, noise_by_chunk};

/// A rectangle of chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Extent {
    /// The chunk with the lowest x and z.
    pub at: ChunkPos,
    /// Chunks along x and along z.
    pub size: [u32; 2],
}

seamkit_contract::fingerprint_fields!(Extent { at, size });

impl Extent {
    /// Every chunk that is [in range](ChunkPos::in_range): a square of 20,000 km round the origin.
    pub const ENDLESS: Extent =
        Extent::new(ChunkPos::new(-ChunkPos::LIMIT, -ChunkPos::LIMIT), [2 * ChunkPos::LIMIT as u32 + 1; 2]);

    /// The rectangle of `size` chunks that starts at `at`.
    pub const fn new(at: ChunkPos, size: [u32; 2]) -> Extent {
        Extent { at, size }
    }

    /// The chunk with the highest x and z. A size of 0 counts as 1.
    pub fn last(self) -> ChunkPos {
        let end = |start: i32, size: u32| start.saturating_add_unsigned(size.saturating_sub(1));
        ChunkPos::new(end(self.at.x, self.size[0]), end(self.at.z, self.size[1]))
    }

    /// How many chunks it holds.
    pub fn count(self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }

    /// Its chunks, row by row.
    pub fn chunks(self) -> impl Iterator<Item = ChunkPos> {
        let row = move |dz: u32| (0..self.size[0]).map(move |dx| self.at.offset(dx as i32, dz as i32));
        (0..self.size[1]).flat_map(row)
    }

    /// The least rectangle that holds both.
    pub(crate) fn union(self, other: Extent) -> Extent {
        let at = ChunkPos::new(self.at.x.min(other.at.x), self.at.z.min(other.at.z));
        let (a, b) = (self.last(), other.last());
        Extent::new(at, [a.x.max(b.x).abs_diff(at.x) + 1, a.z.max(b.z).abs_diff(at.z) + 1])
    }

    /// The chunks that both hold, if there are any.
    pub(crate) fn overlap(self, other: Extent) -> Option<Extent> {
        let at = ChunkPos::new(self.at.x.max(other.at.x), self.at.z.max(other.at.z));
        let (a, b) = (self.last(), other.last());
        let size = || [a.x.min(b.x).abs_diff(at.x) + 1, a.z.min(b.z).abs_diff(at.z) + 1];
        (self.contains(at) && other.contains(at)).then(|| Extent::new(at, size()))
    }

    /// Whether it holds a chunk.
    pub fn contains(self, pos: ChunkPos) -> bool {
        let last = self.last();
        self.count() > 0 && (self.at.x..=last.x).contains(&pos.x) && (self.at.z..=last.z).contains(&pos.z)
    }

    /// A corner chunk that is not [in range](ChunkPos::in_range), if there is one.
    pub(crate) fn stray_corner(self) -> Option<ChunkPos> {
        [self.at, self.last()].into_iter().find(|chunk| !chunk.in_range())
    }

    /// This rectangle with so many more chunks on each side.
    pub fn grown(self, rings: u32) -> Extent {
        Extent::new(self.at.offset(-(rings as i32), -(rings as i32)), self.size.map(|side| side + 2 * rings))
    }

    /// This rectangle with so many fewer chunks on each side.
    pub(super) fn shrunk(self, rings: u32) -> Extent {
        Extent::new(self.at.offset(rings as i32, rings as i32), self.size.map(|side| side - 2 * rings))
    }

    /// A noise at each of its chunks.
    pub(super) fn noise(self, noise: Noise, seed: Seed) -> Field {
        noise_by_chunk(noise, seed, self.at, self.size)
    }

    /// For each chunk at least `rings` inside it, the sum of the values within so many chunks, of which the nearer count
    /// more. `values` has one for each of its own chunks.
    pub(super) fn blurred<const N: usize>(self, values: &[[f32; N]], rings: u32) -> Vec<[f32; N]> {
        let ([width, depth], span) = (self.size.map(|side| side as usize), 2 * rings as usize);
        let sum = |values: &[[f32; N]], first: usize, stride: usize| {
            let mut sums = [0.0; N];
            for n in 0..span + 1 {
                let (value, weight) = (&values[first + n * stride], (1 + n.min(span - n)) as f32);
                for part in 0..N {
                    sums[part] += weight * value[part];
                }
            }
            sums
        };
        let down = Vec::from_iter((0..width * (depth - span)).map(|first| sum(values, first, width)));
        (0..down.len()).filter(|first| first % width < width - span).map(|first| sum(&down, first, 1)).collect()
    }

    /// A chunk's place among [`Extent::chunks`].
    pub(crate) fn index_of(self, pos: ChunkPos) -> Option<usize> {
        let index = || (pos.z - self.at.z) as usize * self.size[0] as usize + (pos.x - self.at.x) as usize;
        self.contains(pos).then(index)
    }

    /// The chunk at a place among [`Extent::chunks`].
    pub(crate) fn chunk_at(self, index: usize) -> ChunkPos {
        let width = self.size[0] as usize;
        self.at.offset((index % width) as i32, (index / width) as i32)
    }
}
