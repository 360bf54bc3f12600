//! A surveyed road, and what it does to the ground.

use super::error::EditError;
use super::prepared::{Bounds, WIDEST_RING, towards};
use super::road::{Road, Station};
use super::{RoadPoint, SurveyedRoad};
use crate::base::Base;
use crate::colour::{Colour, rgb};
use crate::field::Field;
use crate::grid::Grid;
use crate::kit::Paint;
use crate::position::{ChunkPos, Point};
use crate::seed::Seed;
use crate::sort;
use crate::surface::Surface;
use crate::toolbox::{Noise, math};
use crate::units::Height;

/// Nothing is scattered within this many metres of a road's edge, if its shoulder is as wide.
const VERGE: f32 = 2.0;

#[derive(Debug)]
pub(super) struct Roadbed {
    pub surveyed: SurveyedRoad,
    line: Vec<Station>,
    /// The lowest and the highest metres of the line.
    pub levels: [f32; 2],
    /// Each chunk with each piece of the line that can reach its samples, sorted. Piece `n` starts at station `n`.
    pieces: Vec<(ChunkPos, usize)>,
    /// Metres from the centre line to the road's edge.
    half: f32,
    /// Metres from the centre line to the foot of the shoulder.
    reach: f32,
    surface: Surface,
    colour: Colour,
}

/// What the road is to each sample of a grid.
struct Samples {
    /// Metres to the centre line, at most the reach.
    distance: Field,
    /// The sum of the pieces' weights, and of their weighted heights.
    sums: Vec<[f64; 2]>,
}

impl Roadbed {
    pub(super) fn new(road: &Road, base: &Base) -> Result<Roadbed, EditError> {
        let (line, half) = (road.survey(base)?, road.width / 2.0);
        let reach = half + road.shoulder;
        let mut pieces = Vec::new();
        for (n, pair) in line.windows(2).enumerate() {
            let near = Bounds::round(pair[0].at, [0.0; 2]).with(pair[1].at).grown(reach + WIDEST_RING);
            near.chunks().for_each(|pos| pieces.push((pos, n)));
        }
        sort::by(&mut pieces, Ord::cmp);
        let heights = line.iter().map(|station| station.height as f32);
        let levels = heights.fold([f32::MAX, f32::MIN], |[low, high], it| [math::min(low, it), math::max(high, it)]);
        let surveyed = SurveyedRoad {
            line: line.iter().map(|it| RoadPoint { at: it.at, height: it.height as f32 }).collect(),
            width: road.width,
            grade: road.grade,
            surface: road.surface,
            colour: road.colour,
            between: [None, None],
            crossings: Vec::new(),
        };
        Ok(Roadbed { surveyed, line, levels, pieces, half, reach, surface: road.surface, colour: road.colour })
    }

    pub(super) fn bounds(&self) -> Bounds {
        self.line.iter().fold(Bounds::round(self.line[0].at, [0.0; 2]), |all, it| all.with(it.at)).grown(self.reach)
    }

    /// The chunks that it may touch.
    pub(super) fn chunks(&self) -> impl Iterator<Item = ChunkPos> {
        self.pieces.chunk_by(|a, b| a.0 == b.0).map(|pieces| pieces[0].0)
    }

    /// Whether it reaches into the square of `half` metres round the middle of a chunk.
    pub(super) fn overlaps(&self, pos: ChunkPos, half: f32) -> bool {
        let corners = [(-half, -half), (-half, half), (half, -half), (half, half)];
        self.near(pos).any(|ends| {
            let gap =
                |end: &Station| end.at.relative_to(pos.centre()).map(|metres| math::max(metres.abs() - half, 0.0));
            // A piece is short, so it comes nearest at one of its ends or at a corner, or else it cuts that corner.
            let slack = math::max(self.reach, 2.0);
            ends.iter().map(gap).any(|[dx, dz]| math::length(dx, dz) < slack)
                || corners.iter().any(|&(x, z)| foot(ends, pos.centre().offset(x, z)).0 < self.reach)
        })
    }

    /// Grades the heights of a grid of the chunk at `pos`.
    pub(super) fn grade(&self, pos: ChunkPos, grid: Grid, heights: &mut [Height]) {
        let Samples { distance, sums } = self.sample(pos, grid);
        for ((height, &distance), [weight, sum]) in heights.iter_mut().zip(distance.iter()).zip(sums) {
            if weight > 0.0 {
                *height = towards(*height, Height::from_num(sum / weight), math::ramp(distance, self.reach, self.half));
            }
        }
    }

    /// Lays the road's coats over a paint.
    pub(super) fn coat(&self, pos: ChunkPos, grid: Grid, paint: Paint) -> Paint {
        let wear = Noise::new(9.0).octaves(3).gain(0.7).fill(Seed::new(0).named("road"), grid);
        let cover =
            |distance: f32, wear: f32| math::ramp(distance + 0.4 * (1.0 + wear), self.half + 0.5, self.half - 0.4);
        let cover = self.sample(pos, grid).distance.zip(&wear, cover);
        let stains = cover.zip(&wear, |cover, wear| cover * 0.16 * math::ramp(wear, -0.3, 0.7));
        paint.over(self.surface, self.colour, cover).tint(self.colour.mix(rgb(0), 0.8), stains)
    }

    /// Whether a point of the chunk at `pos` lies on the road or its verge.
    pub(super) fn covers(&self, pos: ChunkPos, point: Point) -> bool {
        self.near(pos).any(|ends| foot(ends, point).0 < math::min(self.half + VERGE, self.reach))
    }

    fn near(&self, pos: ChunkPos) -> impl Iterator<Item = &[Station]> {
        let [start, end] = [0, usize::MAX].map(|n| self.pieces.partition_point(|&piece| piece < (pos, n)));
        self.pieces[start..end].iter().map(|&(_, n)| &self.line[n..n + 2])
    }

    /// Taking only the nearest piece's height would leave a step on the inside of each bend, so all in reach count.
    /// Those out of reach add exactly nothing, which makes a sum the same whichever chunk works it out.
    fn sample(&self, pos: ChunkPos, grid: Grid) -> Samples {
        let mut samples =
            Samples { distance: Field::constant(grid.len(), self.reach), sums: vec![[0.0; 2]; grid.len()] };
        for ends in self.near(pos) {
            let [dx, dz] = ends[1].at.relative_to(ends[0].at);
            for index in grid.within(ends[0].at, self.reach + math::length(dx, dz)) {
                let (distance, along) = foot(ends, grid.point(index));
                if distance < self.reach {
                    let nearness = 1.0 - f64::from(distance / self.reach) * f64::from(distance / self.reach);
                    let weight = nearness * nearness * nearness * nearness;
                    let height = ends[0].height + f64::from(along) * (ends[1].height - ends[0].height);
                    let [weights, heights] = samples.sums[index];
                    samples.sums[index] = [weights + weight, heights + weight * height];
                    samples.distance[index] = math::min(samples.distance[index], distance);
                }
            }
        }
        samples
    }
}

/// The metres from a point to a piece of the line, and how far along the piece the nearest place is, from 0 to 1.
fn foot(ends: &[Station], point: Point) -> (f32, f32) {
    let ([x, z], [dx, dz]) = (point.relative_to(ends[0].at), ends[1].at.relative_to(ends[0].at));
    let along = math::clamp((x * dx + z * dz) / math::max(dx * dx + dz * dz, 1e-6), 0.0, 1.0);
    (math::length(x - along * dx, z - along * dz), along)
}
