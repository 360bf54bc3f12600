//! A surveyed road, and what it does to the ground.

use super::bounds::{Bounds, WIDEST_RING};
use super::crossing::CrossingKind;
use super::earthworks::{Earthworks, Grading};
use super::road::{Road, Station};
use super::surveyed::SurveyedRoad;
use crate::colour::rgb;
use crate::field::Field;
use crate::fingerprint::{Fingerprint, Sink};
use crate::grid::Grid;
use crate::kit::Paint;
use crate::material::MaterialName;
use crate::position::{ChunkPos, Point};
use crate::seed::Seed;
use crate::sort;
use crate::toolbox::{Noise, math};
use crate::units::{Height, quantise};

/// Nothing is scattered within this many metres of a road's edge, if its shoulder is as wide.
const VERGE: f32 = 2.0;
/// Over so many metres beyond its edge, a road stops being the one that a later road must leave alone.
pub(super) const CLAIM: f32 = 3.0;
/// A road's fill rises from the water so many times as steeply as a natural bank.
pub(super) const ABUTMENT: f32 = 1.5;
/// The metres of water over a ford.
pub(super) const FORD_DEPTH: f32 = 0.25;
/// The ground stays so many metres under a deck, which would otherwise flicker with it.
const UNDER_DECK: f64 = 0.15;

#[derive(Debug)]
pub(super) struct Roadbed {
    pub surveyed: SurveyedRoad,
    line: Vec<Station>,
    /// Piece `n` starts at station `n`.
    pieces: Vec<Piece>,
    /// The lowest and the highest metres of the line.
    pub levels: [f32; 2],
    /// Each chunk with each piece that can reach its samples, sorted.
    filed: Vec<(ChunkPos, usize)>,
    /// Metres from the centre line to the road's edge.
    half: f32,
    /// The pieces within so many metres decide the height of its surface.
    near: f32,
    /// Whether its shoulders follow the cut and the fill. If not, all reach just as far as `near`.
    widens: bool,
    /// Whether it leaves earlier sites and roads as they are.
    yields: bool,
    spares_water: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    /// Metres from the centre line to the foot of the shoulder.
    pub reach: f32,
    /// What carries it, if not the ground.
    pub deck: Option<CrossingKind>,
}

/// What the road is to one sample. The sums are of the pieces' weights, and of their weighted heights.
#[derive(Clone, Copy)]
struct Sample {
    /// Metres to the centre line.
    distance: f32,
    near: [f64; 2],
    /// With all pieces whose shoulders reach it, so that the slope between two legs of a hairpin is even.
    far: [f64; 2],
    /// The least share of the way across any piece's shoulder.
    across: f32,
}

impl Roadbed {
    pub(super) fn new(
        road: &Road,
        surveyed: SurveyedRoad,
        line: Vec<Station>,
        pieces: Vec<Piece>,
        [widens, yields, spares_water]: [bool; 3],
    ) -> Roadbed {
        let half = road.width / 2.0;
        let near = half + if widens { math::min(road.shoulder, CLAIM) } else { road.shoulder };
        let mut filed = Vec::new();
        for (n, pair) in line.windows(2).enumerate() {
            let bounds = Bounds::of(pair.iter().map(|station| station.at)).grown(pieces[n].reach + WIDEST_RING);
            bounds.chunks().for_each(|pos| filed.push((pos, n)));
        }
        sort::by(&mut filed, Ord::cmp);
        let sunk = |n: usize| line[n].height - if pieces[n].deck.is_some() { UNDER_DECK } else { 0.0 };
        let heights = (0..line.len()).flat_map(|n| [line[n].height as f32, sunk(n) as f32]);
        let levels = heights.fold([f32::MAX, f32::MIN], |[low, high], it| [math::min(low, it), math::max(high, it)]);
        Roadbed { surveyed, line, pieces, levels, filed, half, near, widens, yields, spares_water }
    }

    pub(super) fn bounds(&self) -> Bounds {
        let reach = self.pieces.iter().map(|piece| piece.reach).fold(0.0, math::max);
        Bounds::of(self.line.iter().map(|station| station.at)).grown(reach)
    }

    /// The chunks that it may touch.
    pub(super) fn chunks(&self) -> impl Iterator<Item = ChunkPos> {
        self.filed.chunk_by(|a, b| a.0 == b.0).map(|filed| filed[0].0)
    }

    /// Whether it reaches into the square of `half` metres round the middle of a chunk.
    pub(super) fn overlaps(&self, pos: ChunkPos, half: f32) -> bool {
        let corners = [(-half, -half), (-half, half), (half, -half), (half, half)];
        self.pieces_at(pos).any(|n| {
            let gap =
                |end: &Station| end.at.relative_to(pos.centre()).map(|metres| math::max(metres.abs() - half, 0.0));
            // A piece is short, so it comes nearest at one of its ends or at a corner, or else it cuts that corner.
            let reach = self.pieces[n].reach;
            self.line[n..n + 2].iter().map(gap).any(|[dx, dz]| math::length(dx, dz) < math::max(reach, 2.0))
                || corners.iter().any(|&(x, z)| self.foot(n, pos.centre().offset(x, z)).0 < reach)
        })
    }

    /// Grades the heights of a grid of the chunk at `pos`.
    pub(super) fn grade(&self, pos: ChunkPos, ground: &mut Earthworks) {
        let Roadbed { half, near, yields, .. } = *self;
        let has_ford = self.pieces_at(pos).any(|n| self.pieces[n].deck == Some(CrossingKind::Ford));
        let fords = has_ford.then(|| self.distances(pos, ground.grid, &|it| it.deck == Some(CrossingKind::Ford)));
        for (index, sample) in self.sample(pos, ground.grid).into_iter().enumerate() {
            let mean = |[weights, heights]: [f64; 2]| (weights > 0.0).then(|| heights / weights);
            let claim = math::ramp(sample.distance, math::min(near, half + CLAIM), half);
            let (level, weight) = match (mean(sample.near), mean(sample.far)) {
                (Some(near), None) => (near, math::ramp(sample.distance, self.near, half)),
                (near, Some(far)) => {
                    (far + f64::from(claim) * (near.unwrap_or(far) - far), math::ramp(sample.across, 1.0, 0.0))
                }
                (None, None) => continue,
            };
            let mut ceiling = if self.spares_water { ground.ceiling(index, ABUTMENT) } else { Height::MAX };
            if let Some(fords) = fords.as_ref().filter(|fords| fords[index] < near) {
                let water = ground.banks.as_ref().and_then(|banks| banks.level(index));
                let depth = FORD_DEPTH + 4.0 * math::ramp(fords[index], half, near);
                ceiling = ceiling.max(water.map_or(Height::MIN, |level| level - quantise(depth)));
            }
            ground.grade(index, Grading { level: Height::from_num(level), weight, claim, yields, ceiling });
        }
    }

    /// Lays the road's coats over a paint.
    pub(super) fn coat(&self, pos: ChunkPos, grid: Grid, paint: Paint) -> Paint {
        let SurveyedRoad { surface, ref material, colour, .. } = self.surveyed;
        let wear = Noise::new(9.0).octaves(3).gain(0.7).fill(Seed::new(0).named("road"), grid);
        let cover =
            |distance: f32, wear: f32| math::ramp(distance + 0.4 * (1.0 + wear), self.half + 0.5, self.half - 0.4);
        let cover = self.distances(pos, grid, &|piece| piece.deck != Some(CrossingKind::Bridge)).zip(&wear, cover);
        let stains = cover.zip(&wear, |cover, wear| cover * 0.16 * math::ramp(wear, -0.3, 0.7));
        let material = material.as_deref().map_or(surface.into(), MaterialName::from);
        paint.over(material, colour, cover).tint(colour.mix(rgb(0), 0.8), stains)
    }

    /// Whether a point of the chunk at `pos` lies on the road or its verge.
    pub(super) fn covers(&self, pos: ChunkPos, point: Point) -> bool {
        self.pieces_at(pos).any(|n| self.foot(n, point).0 < math::min(self.half + VERGE, self.near))
    }

    /// The nearest point of its centre line, if its edge comes within `margin` metres of a point; and whether it is on a
    /// deck there.
    pub(super) fn beside(&self, point: Point, margin: f32) -> Option<(Station, bool)> {
        let pieces = Bounds::round(point, [margin; 2]).chunks().flat_map(|pos| self.pieces_at(pos));
        let (n, (distance, along)) = pieces.map(|n| (n, self.foot(n, point))).min_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
        let (from, to) = (self.line[n], self.line[n + 1]);
        let [dx, dz] = to.at.relative_to(from.at);
        let height = from.height + f64::from(along) * (to.height - from.height);
        let foot = Station { at: from.at.offset(along * dx, along * dz), height, ..from };
        (distance < self.half + margin).then_some((foot, self.pieces[n].deck.is_some()))
    }

    /// Whether any of these stations is on a deck. They may run past its end.
    pub(super) fn has_deck(&self, stations: std::ops::Range<usize>) -> bool {
        self.pieces.iter().take(stations.end).skip(stations.start).any(|piece| piece.deck.is_some())
    }

    fn pieces_at(&self, pos: ChunkPos) -> impl Iterator<Item = usize> {
        let [start, end] = [0, usize::MAX].map(|n| self.filed.partition_point(|&filed| filed < (pos, n)));
        self.filed[start..end].iter().map(|&(_, n)| n)
    }

    /// The metres from each sample to the nearest piece that counts, and at most `near`.
    fn distances(&self, pos: ChunkPos, grid: Grid, counts: &dyn Fn(Piece) -> bool) -> Field {
        let mut distances = Field::constant(grid.len(), self.near);
        let least = &mut distances[..];
        for n in self.pieces_at(pos).filter(|&n| counts(self.pieces[n])) {
            self.each(n, grid, self.near, |index, distance, _| least[index] = math::min(least[index], distance));
        }
        distances
    }

    /// Taking only the nearest piece's height would leave a step on the inside of each bend, so all in reach count.
    /// Those out of reach add exactly nothing, which makes a sum the same whichever chunk works it out.
    fn sample(&self, pos: ChunkPos, grid: Grid) -> Vec<Sample> {
        let mut samples = vec![Sample { distance: self.near, near: [0.0; 2], far: [0.0; 2], across: 1.0 }; grid.len()];
        let nearness = |share: f32| 1.0 - f64::from(share) * f64::from(share);
        let add =
            |[weights, heights]: [f64; 2], weight: f64, height: f64| [weights + weight, heights + weight * height];
        for n in self.pieces_at(pos) {
            let (Piece { reach, deck }, ends) = (self.pieces[n], &self.line[n..n + 2]);
            let start = ends[0].height - if deck == Some(CrossingKind::Bridge) { UNDER_DECK } else { 0.0 };
            self.each(n, grid, reach, |index, distance, along| {
                let (sample, height) =
                    (&mut samples[index], start + f64::from(along) * (ends[1].height - ends[0].height));
                if distance < self.near {
                    let nearness = nearness(distance / self.near);
                    sample.near = add(sample.near, nearness * nearness * nearness * nearness, height);
                    sample.distance = math::min(sample.distance, distance);
                }
                if self.widens {
                    let (beyond, nearness) = (math::max(distance - self.half, 0.0), nearness(distance / reach));
                    sample.far = add(sample.far, nearness * nearness / f64::from(1.0 + beyond * beyond), height);
                    sample.across = math::min(sample.across, beyond / (reach - self.half));
                }
            });
        }
        samples
    }

    /// Calls `visit` with each sample within `reach` of a piece, its distance, and how far along the piece it lies.
    fn each(&self, n: usize, grid: Grid, reach: f32, mut visit: impl FnMut(usize, f32, f32)) {
        let (from, run) = (self.line[n].at, self.line[n + 1].at.relative_to(self.line[n].at));
        let (columns, rows) = grid.near(from, reach + math::length(run[0], run[1]));
        if columns.is_empty() || rows.is_empty() {
            return;
        }
        let [xs, zs] = grid.offsets(from, columns.clone(), rows.clone());
        for (j, z) in rows.zip(zs) {
            for (i, &x) in columns.clone().zip(&xs) {
                let (distance, along) = foot([x, z], run);
                if distance < reach {
                    visit(j * grid.width + i, distance, along);
                }
            }
        }
    }

    fn foot(&self, n: usize, point: Point) -> (f32, f32) {
        foot(point.relative_to(self.line[n].at), self.line[n + 1].at.relative_to(self.line[n].at))
    }
}

/// The metres from a place to a piece that runs from the origin, and how far along it the nearest place is, from 0 to 1.
/// It rounds otherwise than a `Segment`, and contract 1 holds it to that.
fn foot([x, z]: [f32; 2], [dx, dz]: [f32; 2]) -> (f32, f32) {
    let along = math::clamp((x * dx + z * dz) / math::max(dx * dx + dz * dz, 1e-6), 0.0, 1.0);
    (math::length(x - along * dx, z - along * dz), along)
}

impl Fingerprint for Roadbed {
    fn feed(&self, sink: Sink) {
        let Roadbed { surveyed, line, pieces, levels: _, filed: _, half, near, widens, yields, spares_water } = self;
        ((line, pieces), (half, near), [widens, yields, spares_water], surveyed.surface, surveyed.colour).feed(sink);
        surveyed.material.iter().for_each(|name| name.feed(sink));
        surveyed.crossings.iter().for_each(|crossing| crossing.feed(sink));
    }
}

crate::fingerprint_fields!(Piece { reach, deck });
