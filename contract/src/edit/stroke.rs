//! The ground that a brush covers, where it stands or as it is dragged.

use super::bounds::{Bounds, WIDEST_RING};
use super::brush::{Brush, BrushShape, Footprint};
use super::error::{EditError, in_reach, within_longest};
use crate::grid::Grid;
use crate::limits;
use crate::position::{ChunkPos, Point};
use crate::sort;
use crate::toolbox::math::{self, Segment};
use crate::units::CHUNK_SIZE;

#[derive(Debug)]
pub(super) struct Stroke {
    /// The brush at its first point.
    pub footprint: Footprint,
    /// Where it is dragged: nothing if it stands, and otherwise from its first point on, in steps of at most a chunk.
    path: Vec<Point>,
}

impl Stroke {
    /// `fading` is the share of the way from the rim to the middle over which it fades, unless the brush says.
    pub(super) fn new(brush: &Brush, through: &[Point], fading: f32) -> Result<Stroke, EditError> {
        let mut stroke = Stroke { footprint: Footprint::new(brush, fading)?, path: Vec::new() };
        if through.is_empty() {
            return Ok(stroke);
        }
        if !matches!(brush.shape, BrushShape::Circle(_)) {
            return Err(EditError::new("size", "given for a stroke", "a `radius`: only a round brush can be dragged"));
        }
        if !limits::STROKE_POINTS.contains(&(through.len() + 1)) {
            let expected = format!("a list of up to {} points", limits::STROKE_POINTS.end());
            return Err(EditError::new("points", format_args!("a list of {}", through.len() + 1), expected));
        }
        through.iter().try_for_each(|&point| in_reach("points", point))?;
        within_longest([brush.at].iter().chain(through).copied(), "stroke")?;
        stroke.path.push(brush.at);
        for (&from, &to) in [brush.at].iter().chain(through).zip(through) {
            let [dx, dz] = to.relative_to(from);
            let steps = (math::length(dx, dz) / CHUNK_SIZE as f32).ceil();
            let between = (1..steps as usize).map(|n| from.offset(dx * n as f32 / steps, dz * n as f32 / steps));
            stroke.path.extend(between.chain([to]));
        }
        Ok(stroke)
    }

    pub(super) fn bounds(&self) -> Bounds {
        let Footprint { at, .. } = self.footprint;
        if self.path.is_empty() {
            Bounds::round(at, self.footprint.reach())
        } else {
            Bounds::of(self.path.iter().copied()).grown(self.reach())
        }
    }

    /// Rectangles that between them hold all of it.
    pub(super) fn parts(&self) -> Vec<Bounds> {
        let mut parts: Vec<Bounds> = Vec::new();
        // One part takes in as much of the path as the brush is wide, so that few overlap.
        let (mut first, span) = (0, math::max(self.reach(), CHUNK_SIZE as f32));
        for (n, point) in self.path.iter().enumerate().skip(1) {
            if n + 1 == self.path.len() || point.relative_to(self.path[first]).iter().any(|it| it.abs() > span) {
                parts.push(Bounds::of(self.path[first..=n].iter().copied()).grown(self.reach()));
                first = n;
            }
        }
        if parts.is_empty() { vec![self.bounds()] } else { parts }
    }

    /// The chunks that it may touch at some pitch, row by row.
    pub(super) fn chunks(&self) -> Vec<ChunkPos> {
        sort::each_once(self.parts().into_iter().flat_map(|part| part.grown(WIDEST_RING).chunks()).collect())
    }

    /// Calls `visit` with the index and the weight of each sample of a grid that it may cover.
    pub(super) fn each(&self, grid: Grid, visit: &mut dyn FnMut(usize, f32)) {
        let Stroke { footprint, path } = self;
        if path.is_empty() {
            for index in grid.within(footprint.at, self.reach()) {
                visit(index, footprint.weight(grid.point(index).relative_to(footprint.at)));
            }
            return;
        }
        let least = self.distances(grid, 0.0);
        for (index, squared) in least.into_iter().enumerate().filter(|&(_, it)| it < self.reach() * self.reach()) {
            visit(index, footprint.weight([squared.sqrt(), 0.0]));
        }
    }

    /// The samples of a grid that may be the first corner of a cell, `margin` metres across, that it overlaps.
    pub(super) fn candidates(&self, grid: Grid, margin: f32) -> Vec<usize> {
        if self.path.is_empty() {
            return grid.within(self.footprint.at, self.reach() + margin).collect();
        }
        let (least, reach) = (self.distances(grid, 2.0 * margin), self.reach() + 2.0 * margin);
        (0..grid.len()).filter(|&index| least[index] < reach * reach).collect()
    }

    /// The squared metres from the path to each sample. They are right within `margin` metres of the rim.
    fn distances(&self, grid: Grid, margin: f32) -> Vec<f32> {
        let mut least = vec![f32::INFINITY; grid.len()];
        for pair in self.path.windows(2) {
            let run = pair[1].relative_to(pair[0]);
            let (columns, rows) = grid.near(pair[0], self.reach() + margin + math::length(run[0], run[1]));
            if columns.is_empty() || rows.is_empty() {
                continue;
            }
            let (segment, [xs, zs]) =
                (Segment::new([0.0; 2], run), grid.offsets(pair[0], columns.clone(), rows.clone()));
            for (j, z) in rows.zip(zs) {
                for (least, &x) in least[j * grid.width..][columns.clone()].iter_mut().zip(&xs) {
                    *least = math::min(*least, segment.nearest(x, z).0);
                }
            }
        }
        least
    }

    /// 1 where it acts in full, and 0 on its rim and beyond.
    pub(super) fn weight_at(&self, point: Point) -> f32 {
        self.footprint.weight(self.place(point))
    }

    /// No less than its weight anywhere in the upright square that reaches `half` metres round a point.
    pub(super) fn most_weight(&self, middle: Point, half: f32) -> f32 {
        self.footprint.most_weight(self.place(middle), self.spread(half))
    }

    /// Whether it shares ground with the upright square that reaches `half` metres round a point.
    pub(super) fn overlaps(&self, middle: Point, half: f32) -> bool {
        let corners = [(-half, -half), (-half, half), (half, -half), (half, half)];
        let is_near = |pair: &[Point]| {
            let (from, to) = (pair[0].relative_to(middle), pair[1].relative_to(middle));
            let segment = Segment::new(from, to);
            // A line that is not near an end or a corner comes near only by passing through.
            let side = |(x, z): (f32, f32)| (x - from[0]) * (to[1] - from[1]) > (z - from[1]) * (to[0] - from[0]);
            let spans = |axis: usize| math::min(from[axis], to[axis]) < half && math::max(from[axis], to[axis]) > -half;
            [from, to].iter().any(|&end| self.footprint.overlaps(end, half))
                || corners.iter().any(|&(x, z)| segment.nearest(x, z).0 < self.reach() * self.reach())
                || (spans(0) && spans(1) && corners.iter().any(|&corner| side(corner) != side(corners[0])))
        };
        self.footprint.overlaps(middle.relative_to(self.footprint.at), half) || self.path.windows(2).any(is_near)
    }

    /// The most metres along either axis from the brush's middle to its rim.
    pub(super) fn reach(&self) -> f32 {
        math::max(self.footprint.reach()[0], self.footprint.reach()[1])
    }

    /// Where a point lies to the brush. To one that is dragged, only its distance from the path counts.
    fn place(&self, point: Point) -> [f32; 2] {
        let squared = self.path.windows(2).map(|pair| {
            let [x, z] = point.relative_to(pair[0]);
            Segment::new([0.0; 2], pair[1].relative_to(pair[0])).nearest(x, z).0
        });
        squared.reduce(math::min).map_or(point.relative_to(self.footprint.at), |least| [least.sqrt(), 0.0])
    }

    /// How far a square reaches towards a path, which may pass its corner.
    fn spread(&self, half: f32) -> f32 {
        if self.path.is_empty() { half } else { 1.5 * half }
    }
}
