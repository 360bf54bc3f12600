//! Fractal noise, plain, ridged and warped.

use super::gradient::Frame;
use super::{math, spline};
use crate::field::Field;
use crate::grid::Grid;
use crate::position::{ChunkPos, Point};
use crate::seed::Seed;
use crate::units::{Pitch, TICKS_PER_METRE};

/// Octaves finer than this many metres cannot show on the finest pitch, and are left out.
const FINEST: f32 = 1.0;
/// Nodes lie at least this many ticks apart wherever that leaves two to a cell. Closer ones are most of the cost.
const CLOSE: f32 = 4.0;

/// Fractal noise between -1 and 1, with a mean of 0 and a spread of about 0.4. [`Area::noise`](crate::Area::noise)
/// fills a patch with it.
///
/// Each octave is evaluated on a lattice just fine enough for it, and splines carry the sum down to the samples. So
/// the cost hardly depends on the number of octaves, only on the size of the finest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Noise {
    pub(crate) size: f32,
    pub(crate) octaves: u32,
    pub(crate) gain: f32,
    pub(crate) warp: f32,
    pub(crate) ridged: bool,
    pub(crate) name: Option<&'static str>,
}

impl Noise {
    /// One octave, whose hills and hollows are each about `size` metres across (at least 1).
    pub const fn new(size: f32) -> Noise {
        Noise { size: size.max(FINEST), octaves: 1, gain: 0.5, warp: 0.0, ridged: false, name: None }
    }

    /// So many octaves in all, each half the size of the last.
    pub const fn octaves(self, octaves: u32) -> Noise {
        Noise { octaves, ..self }
    }

    /// The height of each octave as a share of the last. The default is 0.5; more is rougher.
    pub const fn gain(self, gain: f32) -> Noise {
        Noise { gain, ..self }
    }

    /// Bends the pattern by pushing it sideways about this many metres, up to its size.
    pub const fn warp(self, metres: f32) -> Noise {
        Noise { warp: metres.clamp(0.0, self.size), ..self }
    }

    /// Folds each octave into sharp, winding crests that reach 1.
    pub const fn ridged(self) -> Noise {
        Noise { ridged: true, ..self }
    }

    /// Seeds the noise from this name, so that it is the same in all of a kit's features and in its paint.
    ///
    /// Without a name, it is seeded from its size and from the feature that asks for it.
    pub const fn named(self, name: &'static str) -> Noise {
        Noise { name: Some(name), ..self }
    }

    /// The noise at each vertex of a chunk, for use outside a kit.
    ///
    /// # Panics
    /// If `pos` is not [in range](ChunkPos::in_range).
    pub fn over_chunk(&self, seed: Seed, pos: ChunkPos, pitch: Pitch) -> Field {
        self.fill(self.name.map_or(seed, |name| seed.named(name)), Grid::of_chunk(pos, pitch))
    }

    /// The noise at the half-metre lattice point nearest to `point`: the same bits as a patch has there, but slow.
    pub fn at(&self, seed: Seed, point: Point) -> f32 {
        let [x, z] = point.ticks();
        self.fill(self.name.map_or(seed, |name| seed.named(name)), Grid { x, z, step: 1, width: 1, depth: 1 })[0]
    }

    /// Whether it is sure to be quick, and finite at every sample.
    pub(crate) fn is_ordinary(&self) -> bool {
        (FINEST..=65_536.0).contains(&self.size)
            && (0.0..=2.0).contains(&self.gain)
            && (0.0..=self.size).contains(&self.warp)
    }

    pub(crate) fn fill(&self, seed: Seed, grid: Grid) -> Field {
        let seed = seed.nth(self.size.to_bits().into());
        let warp = Warp::new(seed, self.size, self.warp);
        let octaves = self.each_octave(seed);
        if self.ridged {
            let total: f32 = octaves.iter().map(|octave| octave.weight).sum();
            let mut sum = Field::constant(grid.len(), 0.0);
            for octave in &octaves {
                let share = octave.weight / total;
                let layer = bounded_sum(&[Octave { weight: 1.0, ..*octave }], warp, grid);
                sum.update(&layer, |sum, value| sum + share * math::max(1.0 - 2.6 * value.abs(), -1.0));
            }
            sum
        } else {
            bounded_sum(&octaves, warp, grid)
        }
    }

    /// About what [`Noise::fill`] gives, less the octaves that are too fine for the grid. Its cost goes by the number
    /// of samples, however far apart they are.
    pub(crate) fn fill_far(&self, seed: Seed, grid: Grid) -> Field {
        let seed = seed.nth(self.size.to_bits().into());
        let (octaves, mut sum) = (self.each_octave(seed), Field::constant(grid.len(), 0.0));
        let push = Warp::new(seed, self.size, self.warp).map(|warp| warp.frames.map(|it| it.over(grid) * warp.metres));
        let (total, mut size) = (octaves.iter().map(|octave| octave.weight).sum::<f32>(), self.size);
        for octave in octaves.iter().rev() {
            let weight = octave.weight * math::ramp(size / grid.pitch(), 0.5, 1.5);
            if weight == 0.0 {
                break;
            } else if self.ridged {
                let mut layer = Field::constant(grid.len(), 0.0);
                octave.frame.add_over(&mut layer, 1.0, grid, push.as_ref());
                sum = sum + (1.0 - layer.abs() * 2.6).clamp(-1.0, 1.0) * (weight / total);
            } else {
                octave.frame.add_over(&mut sum, weight, grid, push.as_ref());
            }
            size /= 2.0;
        }
        if self.ridged { sum } else { sum.into_map(ease_into_range) }
    }

    /// The octaves, finest first, weighted to keep the spread of one.
    fn each_octave(&self, seed: Seed) -> Vec<Octave> {
        let (mut size, mut weight, mut octaves) = (self.size, 1.0, Vec::<Octave>::with_capacity(12));
        while octaves.is_empty() || (size >= FINEST && octaves.len() < self.octaves as usize) {
            octaves.push(Octave::new(seed.nth(octaves.len() as u64), size, weight));
            (size, weight) = (size / 2.0, weight * self.gain);
        }
        let spread = octaves.iter().map(|octave| octave.weight * octave.weight).sum::<f32>().sqrt();
        octaves.iter_mut().for_each(|octave| octave.weight /= spread);
        octaves.reverse();
        octaves
    }
}

#[derive(Clone, Copy)]
struct Octave {
    frame: Frame,
    weight: f32,
    /// Makes up for what the spline smooths away.
    boost: f32,
    /// Ticks between nodes: three to six nodes a cell, and from two in the finest octaves.
    step: i32,
    offset: [i32; 2],
}

impl Octave {
    fn new(seed: Seed, size: f32, weight: f32) -> Octave {
        let ticks = size * TICKS_PER_METRE as f32;
        let step = 1 << (math::max(ticks / 3.0, math::min(ticks / 2.0, CLOSE)) as i32).clamp(1, spline::WIDEST).ilog2();
        let blur = 3.6 * (step as f32 / ticks) * (step as f32 / ticks);
        let offset = [8, 16].map(|shift| (seed.bits() >> shift) as i32 & (step - 1));
        Octave { frame: Frame::new(seed, size), weight, boost: 1.0 + blur + 0.5 * blur * blur, step, offset }
    }
}

/// A smooth sideways push of up to about so many metres.
#[derive(Clone, Copy)]
struct Warp {
    frames: [Frame; 2],
    metres: f32,
}

impl Warp {
    fn new(seed: Seed, size: f32, metres: f32) -> Option<Warp> {
        (metres > 0.0).then(|| Warp { frames: ["x", "z"].map(|axis| Frame::new(seed.named(axis), size)), metres })
    }
}

/// The sum of octaves (finest first), eased into -1..1.
fn bounded_sum(octaves: &[Octave], warp: Option<Warp>, grid: Grid) -> Field {
    let (nodes, lattice) = sum_at_nodes(octaves, warp, grid);
    // A spline stays between its nodes, so bounding them bounds every sample.
    spline::resample(&nodes.into_map(ease_into_range), lattice, grid)
}

/// The sum of octaves on the part of the finest one's lattice that `grid` needs.
fn sum_at_nodes(octaves: &[Octave], warp: Option<Warp>, grid: Grid) -> (Field, Grid) {
    let lattice = spline::lattice(grid, octaves[0].step, octaves[0].offset);
    let (here, coarser) = octaves.split_at(octaves.partition_point(|octave| octave.step == lattice.step));
    let mut sum = if coarser.is_empty() {
        Field::constant(lattice.len(), 0.0)
    } else {
        let (nodes, coarse_lattice) = sum_at_nodes(coarser, warp, lattice);
        spline::resample(&nodes, coarse_lattice, lattice)
    };
    let push = warp.map(|warp| warp.frames.map(|frame| frame.over(lattice) * warp.metres));
    for octave in here {
        octave.frame.add_over(&mut sum, octave.weight * octave.boost, lattice, push.as_ref());
    }
    (sum, lattice)
}

/// Close to `value` near 0, and levelling off just short of ±1.
#[inline(always)]
pub(crate) fn ease_into_range(value: f32) -> f32 {
    let x = math::clamp(value, -1.5, 1.5);
    x * (0.9999 - x * x * (4.0 / 27.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spread(noise: Noise, at: i32) -> f32 {
        let grid = Grid { width: 400, depth: 400, ..Grid::of_chunk(ChunkPos::new(at, -at), Pitch::One) };
        let values = noise.fill(Seed::new(1), grid);
        assert_eq!(values.first_beyond(1.0), None);
        (values.iter().map(|value| value * value).sum::<f32>() / values.len() as f32).sqrt()
    }

    #[test]
    fn the_spread_is_the_same_at_any_size_and_distance() {
        for size in [2.0, 3.9, 4.0, 5.9, 6.0, 17.0] {
            for at in [0, ChunkPos::LIMIT] {
                let spread = spread(Noise::new(size).octaves(3), at);
                assert!((0.35..0.47).contains(&spread), "{spread} at size {size}, chunk {at}");
            }
        }
    }

    #[test]
    fn from_afar_it_is_the_same_pattern_without_its_grain() {
        let (seed, grid) = (Seed::new(4), Grid { x: -4096, z: 512, step: 32, width: 40, depth: 40 });
        let plain = Noise::new(400.0).octaves(4);
        for noise in [plain, plain.warp(90.0), plain.ridged()] {
            assert_eq!((noise.fill(seed, grid) - noise.fill_far(seed, grid)).first_beyond(0.2), None, "{noise:?}");
        }
        assert!(Noise::new(6.0).octaves(3).fill_far(seed, grid).is_zero());
    }

    #[test]
    fn a_sample_does_not_depend_on_its_patch() {
        let grid = Grid::of_chunk(ChunkPos::new(-3, ChunkPos::LIMIT), Pitch::Two);
        let plain = Noise::new(300.0).octaves(9);
        for noise in [plain, plain.warp(40.0), plain.ridged()] {
            let values = noise.fill(Seed::new(2), grid);
            for index in (0..grid.len()).step_by(37) {
                let [x, z] = grid.point(index).ticks();
                let alone = noise.fill(Seed::new(2), Grid { x, z, step: 1, width: 1, depth: 1 });
                assert_eq!(alone[0].to_bits(), values[index].to_bits());
            }
        }
    }
}
