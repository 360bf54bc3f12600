//! Whole rivers, from the base's short stretches.

use std::collections::BTreeMap;

use seamkit_contract::{ChunkPos, Contract, Point, RiverPoint, math};

use super::lakes::{Lake, LakeFinder, Outlet};
use super::{distance, flow};
use crate::layout::Extent;
use crate::world::World;

/// Two stretches are one line if an end and a start lie within so many metres.
const JOINT: f32 = 0.25;
/// A river's meanders keep within so many metres of the points that it was drawn through.
const DRAWN_REACH: f32 = 60.0;

/// A river from its spring to its mouth. It runs on through lakes, and where two meet, one ends in the other.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct River {
    /// That of the drawn river which it is.
    pub name: Option<String>,
    /// Its centre line, running downstream: 2 or more stations, some metres apart.
    pub line: Vec<RiverStation>,
    /// What it flows into.
    pub mouth: Mouth,
}

/// A place on a [`River`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RiverStation {
    /// Where it is. The water flows towards the next.
    pub at: Point,
    /// The height of the water's surface, in metres.
    pub level: f32,
    /// Metres from bank to bank.
    pub width: f32,
    /// The water's mean speed in metres a second, estimated from its width and slope. In a lake it is 0.
    pub speed: f32,
    /// Cubic metres a second, estimated from its width.
    pub discharge: f32,
}

/// What a [`River`] flows into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mouth {
    /// The river at this place in the atlas.
    River(usize),
    /// The lake at this place in the atlas.
    Lake(usize),
    /// The sea.
    Sea,
    /// Nothing in the atlas: it runs on beyond the edge.
    Beyond,
}

/// Things by the chunk of a point of each.
struct ByChunk<T>(BTreeMap<ChunkPos, Vec<T>>);

impl<T: Copy> ByChunk<T> {
    fn of(items: impl Iterator<Item = (Point, T)>) -> ByChunk<T> {
        let mut chunks = BTreeMap::<_, Vec<T>>::new();
        items.for_each(|(point, item)| chunks.entry(point.chunk()).or_default().push(item));
        ByChunk(chunks)
    }

    /// All within a chunk's width of a point, and some more.
    fn near(&self, point: Point) -> impl Iterator<Item = T> {
        Extent::new(point.chunk(), [1; 2]).grown(1).chunks().filter_map(|pos| self.0.get(&pos)).flatten().copied()
    }
}

/// The rivers of these stretches. It gives the lakes their outlets.
pub(super) fn join(world: &World, stretches: &[Vec<RiverPoint>], lakes: &mut [Lake]) -> Vec<River> {
    let river = |line: &Vec<_>| River { name: None, line: flow::stations(line), mouth: Mouth::Beyond };
    let mut rivers = Vec::from_iter(lines(stretches).iter().filter(|line| line.len() > 1).map(river));
    let pieces = rivers.iter().enumerate().flat_map(|(index, river)| {
        river.line[1..].iter().enumerate().map(move |(piece, station)| (station.at, [index, piece]))
    });
    let (pieces, finder) = (ByChunk::of(pieces), LakeFinder::new(lakes));
    let mut outlets = vec![None::<(f32, Outlet)>; lakes.len()];
    for index in 0..rivers.len() {
        let within = Vec::from_iter(rivers[index].line.iter().map(|it| finder.lake_at(it.at, it.level)));
        for (n, lake) in within.iter().enumerate().filter_map(|(n, lake)| Some((n, (*lake)?))) {
            rivers[index].line[n].speed = 0.0;
            let next =
                rivers[index].line.get(n + 1).filter(|next| within[n + 1].is_none() && world.contains(next.at.chunk()));
            if let Some(next) = next.filter(|next| outlets[lake].is_none_or(|(width, _)| next.width >= width)) {
                outlets[lake] = Some((next.width, Outlet { river: index, station: n + 1 }));
            }
        }
        let end = rivers[index].line[within.len() - 1];
        let is_sea = world.base().settings().sea_level.is_some_and(|sea| end.level <= sea + 0.01);
        // Two rivers that end together flow into whatever lies there, not into each other.
        let is_estuary = is_sea && world.base().settings().contract != Contract::One;
        let goes_on = |other: usize| {
            let own = last(&rivers[other].line);
            other != index && distance(own.at, end.at) > if is_estuary { own.width } else { 1.0 }
        };
        let joined = nearest(&rivers, &pieces, end.at, &goes_on).filter(|&(away, _)| away < 0.0);
        rivers[index].mouth = match (within[within.len() - 1], joined) {
            (Some(lake), _) => Mouth::Lake(lake),
            (_, Some((_, other))) => Mouth::River(other),
            _ if is_sea && !runs_out(world, end.at) => Mouth::Sea,
            _ => Mouth::Beyond,
        };
        // It had only grazed the shore.
        if let Mouth::Lake(lake) = rivers[index].mouth {
            outlets[lake].take_if(|(_, outlet)| outlet.river == index);
        }
    }
    lakes.iter_mut().zip(outlets).for_each(|(lake, outlet)| lake.outlet = outlet.map(|it| it.1));
    for drawn in world.base().settings().drawing.rivers.iter().filter(|drawn| drawn.name.is_some()) {
        // Its last point may well lie on another river.
        let upper = drawn.points[..drawn.points.len() - 1].iter();
        let near =
            upper.filter_map(|&point| nearest(&rivers, &pieces, point, &|_| true).filter(|it| it.0 < DRAWN_REACH));
        let mut votes = BTreeMap::<usize, u32>::new();
        near.for_each(|(_, river)| *votes.entry(river).or_default() += 1);
        if let Some((river, _)) = votes.into_iter().max_by_key(|vote| vote.1) {
            rivers[river].name = rivers[river].name.take().or(drawn.name.clone());
        }
    }
    rivers
}

/// Joins each stretch to the one that starts at its end. Of two that end there, the one that has its width goes on, or
/// else the wider.
fn lines(stretches: &[Vec<RiverPoint>]) -> Vec<Vec<RiverPoint>> {
    let starts = ByChunk::of(stretches.iter().enumerate().map(|(index, stretch)| (stretch[0].point, index)));
    let mut before = vec![None::<usize>; stretches.len()];
    for (index, end) in stretches.iter().map(|stretch| last(stretch)).enumerate() {
        let follows = |&next: &usize| next != index && distance(stretches[next][0].point, end.point) < JOINT;
        let claim = |end: RiverPoint, next: usize| (end.half_width == stretches[next][0].half_width, end.half_width);
        if let Some(next) = starts.near(end.point).find(follows)
            && before[next].is_none_or(|rival| claim(last(&stretches[rival]), next) < claim(end, next))
        {
            before[next] = Some(index);
        }
    }
    let mut after = vec![None; stretches.len()];
    for (next, index) in before.iter().enumerate().filter_map(|(next, index)| Some((next, (*index)?))) {
        after[index] = Some(next);
    }
    let line = |spring: usize| {
        let parts = std::iter::successors(Some(spring), |&index| after[index]);
        let mut line = Vec::from_iter(parts.flat_map(|index| &stretches[index]).copied());
        line.dedup_by(|next, kept| distance(next.point, kept.point) < JOINT);
        line
    };
    (0..stretches.len()).filter(|&index| before[index].is_none()).map(line).collect()
}

/// Whether a stretch of a chunk outside the world starts at a point.
fn runs_out(world: &World, end: Point) -> bool {
    let outside = Extent::new(end.chunk(), [1; 2]).grown(1).chunks().filter(|&pos| !world.contains(pos));
    outside.flat_map(|pos| world.base().rivers(pos)).any(|stretch| distance(stretch[0].point, end) < JOINT)
}

/// The metres from a point to the nearest bank of the rivers that count, negative in the water, and that river.
fn nearest(
    rivers: &[River],
    pieces: &ByChunk<[usize; 2]>,
    at: Point,
    counts: &dyn Fn(usize) -> bool,
) -> Option<(f32, usize)> {
    let away = |[river, piece]: [usize; 2]| {
        let (from, to) = (rivers[river].line[piece], rivers[river].line[piece + 1]);
        let [point, run] = [at, to.at].map(|it| glam::Vec2::from(it.relative_to(from.at)));
        let along = math::clamp(point.dot(run) / run.length_squared(), 0.0, 1.0);
        (point.distance(run * along) - 0.5 * to.width, river)
    };
    pieces.near(at).filter(|piece| counts(piece[0])).map(away).min_by(|a, b| a.0.total_cmp(&b.0))
}

fn last<T: Copy>(line: &[T]) -> T {
    line[line.len() - 1]
}
