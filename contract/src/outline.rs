//! A block's outline as one chunk sees it: the skirt, and the distance to the edge.

use crate::field::Field;
use crate::grid::Grid;
use crate::position::{ChunkPos, Point};
use crate::toolbox::{math, spline};
use crate::units::{CHUNK_SIZE, CHUNK_TICKS, Height, SKIRT_WIDTH, TICKS_PER_METRE, quantise};

/// The distance to the outline saturates here, in metres.
pub(crate) const FAR: f32 = 128.0;
/// How many chunks an outline reaches on each side: enough for `FAR` from anywhere in a chunk and its apron.
pub const REACH: i32 = 3;
const SIDE: i32 = 2 * REACH + 1;

/// Squared metres along one axis, for each row or column of an outline's chunks.
type Gaps = [f32; SIDE as usize];

/// Which of the chunks round one chunk belong to its block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Outline {
    pub centre: ChunkPos,
    pub members: u64,
}

impl Outline {
    pub(crate) fn new(centre: ChunkPos, is_member: impl Fn(ChunkPos) -> bool) -> Outline {
        let members = around(centre).enumerate().fold(0, |bits, (bit, pos)| bits | u64::from(is_member(pos)) << bit);
        Outline { centre, members }
    }

    /// That of a block with no edge, as a picture from afar takes every block to be.
    pub(crate) const ENDLESS: Outline = Outline { centre: ChunkPos::new(0, 0), members: u64::MAX };

    pub(crate) fn contains(&self, pos: ChunkPos) -> bool {
        if self.members == u64::MAX {
            return true;
        }
        let (i, j) = (pos.x - self.centre.x + REACH, pos.z - self.centre.z + REACH);
        (0..SIDE).contains(&i) && (0..SIDE).contains(&j) && self.members >> (j * SIDE + i) & 1 == 1
    }

    /// Whether every chunk within `rings` of the centre is in the block.
    pub(crate) fn surrounds(&self, rings: i32) -> bool {
        (-rings..=rings).all(|dz| (-rings..=rings).all(|dx| self.contains(self.centre.offset(dx, dz))))
    }

    /// The skirt's weight at a place in ticks: 0 on the outline and outside it, 1 from 4 m inside.
    pub(crate) fn skirt_at(&self, x: i32, z: i32) -> Height {
        let ((i, di, sx), (j, dj, sz)) = (nearest_line(x), nearest_line(z));
        quantise(skirt_weight(self.members_towards(i, di, j, dj), sx, sz))
    }

    /// [`Outline::skirt_at`] for each sample of a grid. An `f32` holds each exactly.
    pub(crate) fn skirt(&self, grid: Grid) -> Field {
        if self.surrounds(1) {
            return Field::constant(grid.len(), 1.0);
        }
        let columns: Vec<_> = grid.xs().map(nearest_line).collect();
        let (mut weights, mut members) = (Field::scratch(grid.len()), Vec::new());
        let (mut known, mut previous) = (None, None);
        for (row, z) in grid.zs().enumerate() {
            let ((j, dj, sz), start) = (nearest_line(z), row * grid.width);
            // Away from the chunk lines, one row is like the last.
            if previous.replace((j, dj, sz)) == Some((j, dj, sz)) {
                weights.copy_within(start - grid.width..start, start);
                continue;
            }
            if known.replace((j, dj)) != Some((j, dj)) {
                members = columns.iter().map(|&(i, di, _)| self.members_towards(i, di, j, dj)).collect();
            }
            for ((weight, &members), &(.., sx)) in weights[start..].iter_mut().zip(&members).zip(&columns) {
                *weight = skirt_weight(members, sx, sz);
            }
        }
        weights
    }

    /// 1 for each that is in the block: a chunk, the next along x, the next along z, and the one between those.
    fn members_towards(&self, i: i32, di: i32, j: i32, dj: i32) -> [f32; 4] {
        let member = |di, dj| f32::from(self.contains(ChunkPos::new(i + di, j + dj)));
        [member(0, 0), member(di, 0), member(0, dj), member(di, dj)]
    }

    /// Metres from a point to the outline: positive inside the block, negative outside, and within [`FAR`].
    pub(crate) fn distance_at(&self, point: Point) -> f32 {
        let (inside, [along_x, along_z]) = (self.contains(point.chunk()), self.gaps(point));
        signed_distance(&self.least_gaps(&along_x, inside), &along_z, inside)
    }

    /// The distance for each sample of a grid, 0 outside. A spline rounds off the creases that run in from corners.
    pub(crate) fn distance(&self, grid: Grid) -> Field {
        if self.members == u64::MAX {
            return Field::constant(grid.len(), FAR);
        }
        let lattice = spline::lattice(grid, 8 * TICKS_PER_METRE, [0, 0]);
        let column = |x: i32| {
            let [along_x, _] = self.gaps(Point::from_ticks(x, lattice.z));
            (x.div_euclid(CHUNK_TICKS), [false, true].map(|inside| self.least_gaps(&along_x, inside)))
        };
        let (columns, mut nodes) = (Vec::from_iter(lattice.xs().map(column)), Field::scratch(lattice.len()));
        for (row, z) in nodes.chunks_exact_mut(lattice.width).zip(lattice.zs()) {
            let [_, along_z] = self.gaps(Point::from_ticks(lattice.x, z));
            for (node, (chunk, least)) in row.iter_mut().zip(&columns) {
                let inside = self.contains(ChunkPos::new(*chunk, z.div_euclid(CHUNK_TICKS)));
                *node = signed_distance(&least[usize::from(inside)], &along_z, inside);
            }
        }
        spline::resample(&nodes, lattice, grid).into_map(|metres| math::clamp(metres, 0.0, FAR))
    }

    /// From a point to each column of chunks, and to each row.
    fn gaps(&self, point: Point) -> [Gaps; 2] {
        let mut gaps = [Gaps::default(); 2];
        for n in 0..SIDE {
            let local = point.relative_to(self.centre.offset(n - REACH, n - REACH).origin());
            for (gaps, local) in gaps.iter_mut().zip(local) {
                let gap = math::max(math::max(-local, local - CHUNK_SIZE as f32), 0.0);
                gaps[n as usize] = gap * gap;
            }
        }
        gaps
    }

    /// In each row of chunks, the gap along x to the nearest that lies across the outline.
    fn least_gaps(&self, along_x: &Gaps, inside: bool) -> Gaps {
        let (mut across, mut least) = (if inside { !self.members } else { self.members }, [FAR * FAR; SIDE as usize]);
        for least in &mut least {
            for &gap in along_x {
                *least = math::min(*least, if across & 1 == 1 { gap } else { FAR * FAR });
                across >>= 1;
            }
        }
        least
    }
}

fn signed_distance(along_x: &Gaps, along_z: &Gaps, inside: bool) -> f32 {
    let least = along_x.iter().zip(along_z).fold(FAR * FAR, |least, (x, z)| math::min(least, x + z));
    if inside { least.sqrt() } else { -least.sqrt() }
}

/// A tensor product of the ramps along x and z, because the least distance would leave a crease at every corner.
#[inline(always)]
fn skirt_weight([own, a, b, g]: [f32; 4], sx: f32, sz: f32) -> f32 {
    own * (sx * sz + a * (1.0 - sx) * sz + b * sx * (1.0 - sz) + a * b * g * (1.0 - sx) * (1.0 - sz))
}

fn around(centre: ChunkPos) -> impl Iterator<Item = ChunkPos> {
    (0..SIDE * SIDE).map(move |n| centre.offset(n % SIDE - REACH, n / SIDE - REACH))
}

/// For a coordinate in ticks: its chunk, the way to the nearer chunk line, and the skirt's ramp from that line.
fn nearest_line(ticks: i32) -> (i32, i32, f32) {
    let (chunk, local) = (ticks.div_euclid(CHUNK_TICKS), ticks.rem_euclid(CHUNK_TICKS));
    let (way, distance) = if local < CHUNK_TICKS / 2 { (-1, local) } else { (1, CHUNK_TICKS - local) };
    (chunk, way, math::ramp(distance as f32, 0.0, (SKIRT_WIDTH * TICKS_PER_METRE) as f32))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::units::Pitch;

    /// An L of three chunks, with its concave corner at (64, 64).
    fn ell(centre: ChunkPos) -> Outline {
        Outline::new(centre, |pos| [(0, 0), (1, 0), (0, 1)].contains(&(pos.x, pos.z)))
    }

    #[test]
    fn the_skirt_is_zero_on_the_outline_and_one_four_metres_in() {
        let outline = ell(ChunkPos::new(0, 0));
        for (x, z) in [(0, 40), (40, 0), (128, 128), (128, 200), (200, 128), (256, 3), (-1, 40), (200, 200)] {
            assert_eq!(outline.skirt_at(x, z), Height::ZERO, "at ({x}, {z})");
        }
        for (x, z) in [(8, 8), (128, 60), (60, 128), (120, 120)] {
            assert_eq!(outline.skirt_at(x, z), Height::ONE, "at ({x}, {z})");
        }
        assert_eq!(outline.skirt_at(4, 60), Height::ONE / 2);
    }

    #[test]
    fn a_grid_of_skirt_weights_matches_the_point_version() {
        let pos = ChunkPos::new(1, 0);
        let grid = Grid::of_chunk(pos, Pitch::Half).grown(24);
        let expected: Vec<_> = grid.zs().flat_map(|z| grid.xs().map(move |x| ell(pos).skirt_at(x, z))).collect();
        assert_eq!(ell(pos).skirt(grid), Field::of(&expected, crate::units::metres));
    }

    #[test]
    fn the_distance_is_signed_and_saturates() {
        let origin = ChunkPos::new(0, 0);
        assert_eq!(ell(origin).distance_at(Point::new(61.0, 60.0)), 5.0);
        assert_eq!(ell(origin).distance_at(Point::new(-7.0, 60.0)), -7.0);
        assert_eq!(Outline::new(origin, |_| true).distance_at(origin.centre()), FAR);
    }

    #[test]
    fn a_grid_of_distances_is_a_spline_through_the_point_version() {
        let centre = ChunkPos::new(-1, ChunkPos::LIMIT);
        let grid = Grid::of_chunk(centre, Pitch::Two).grown(9);
        let lattice = spline::lattice(grid, 8 * TICKS_PER_METRE, [0, 0]);
        for members in (0..40).map(|n| crate::Seed::new(n).bits() | crate::Seed::new(n / 2).bits()) {
            let outline = Outline { centre, members };
            let nodes = Field::from_fn(lattice, |index| outline.distance_at(lattice.point(index)));
            assert_eq!(outline.distance(grid), spline::resample(&nodes, lattice, grid).clamp(0.0, FAR));
        }
    }
}
