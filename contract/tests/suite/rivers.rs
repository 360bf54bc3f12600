//! The rivers of contract 2, as centre lines over whole regions.

use std::collections::BTreeMap;

use proptest::prelude::*;
use seamkit_contract::{Base, ChunkPos, Point, RiverPoint, math};

use crate::land::{base, config};

/// The stretches of a square of chunks, and those round it.
pub(crate) struct Network {
    stretches: Vec<Vec<RiverPoint>>,
    /// How many of them, from the first, lie in the square.
    inner: usize,
    /// The pieces that start in or beside each chunk, as their stretch and their first station.
    pieces: BTreeMap<ChunkPos, Vec<(usize, usize)>>,
}

fn square(first: ChunkPos, side: i32) -> impl Iterator<Item = ChunkPos> + Clone {
    (0..side * side).map(move |n| first.offset(n % side, n / side))
}

/// The metres from a point to a piece, and the piece's level at its nearest.
fn nearest(point: Point, [from, to]: [RiverPoint; 2]) -> [f32; 2] {
    let ([x, z], [dx, dz]) = (point.relative_to(from.point), to.point.relative_to(from.point));
    let along = ((x * dx + z * dz) / (dx * dx + dz * dz).max(1e-9)).clamp(0.0, 1.0);
    [math::length(x - along * dx, z - along * dz), math::mix(from.level, to.level, along)]
}

/// Whether one piece has an end on each side of another's line, and is more than a rounding past it.
fn straddles(piece: [RiverPoint; 2], [from, to]: [RiverPoint; 2]) -> bool {
    let [dx, dz] = to.point.relative_to(from.point);
    let [a, b] =
        piece.map(|it| it.point.relative_to(from.point)).map(|[x, z]| (dx * z - dz * x) / math::length(dx, dz));
    a.min(b) < -0.5 && a.max(b) > 0.5
}

impl Network {
    pub(crate) fn of(base: &Base, first: ChunkPos, side: i32) -> Network {
        let mut stretches = Vec::from_iter(square(first, side).flat_map(|pos| base.rivers(pos)));
        let is_outside = |pos: &ChunkPos| [pos.x - first.x, pos.z - first.z].iter().any(|it| !(0..side).contains(it));
        let (inner, mut pieces) = (stretches.len(), BTreeMap::<_, Vec<_>>::new());
        stretches.extend(square(first.offset(-2, -2), side + 4).filter(is_outside).flat_map(|pos| base.rivers(pos)));
        for (index, stretch) in stretches.iter().enumerate() {
            for (n, station) in stretch[..stretch.len() - 1].iter().enumerate() {
                for pos in square(station.point.chunk().offset(-1, -1), 3) {
                    pieces.entry(pos).or_default().push((index, n));
                }
            }
        }
        Network { stretches, inner, pieces }
    }

    /// The pieces near a point, but for those of one stretch.
    fn others(&self, point: Point, own: usize) -> impl Iterator<Item = [RiverPoint; 2]> {
        let near = self.pieces.get(&point.chunk()).into_iter().flatten().filter(move |it| it.0 != own);
        near.map(|&(index, n)| [self.stretches[index][n], self.stretches[index][n + 1]])
    }

    /// No river climbs, narrows, crosses another, or stops short of other water.
    pub(crate) fn holds(&self, base: &Base) -> Result<(), TestCaseError> {
        let sea = base.settings().sea_level.unwrap_or(f32::MIN);
        for (index, stretch) in self.stretches[..self.inner].iter().enumerate() {
            for &[from, to] in stretch.array_windows() {
                prop_assert!(to.level <= from.level && to.half_width >= from.half_width, "{from:?} to {to:?}");
                let crosses = |other: &[RiverPoint; 2]| straddles([from, to], *other) && straddles(*other, [from, to]);
                let crossed = self.others(from.point, index).find(crosses).filter(|_| from.level > sea);
                prop_assert!(crossed.is_none(), "{from:?} crosses {crossed:?}");
            }
            let end = stretch[stretch.len() - 1];
            let onward = self.others(end.point, index).filter(|piece| piece[1].point != end.point);
            let goes_on =
                onward.map(|it| nearest(end.point, it)).any(|[away, level]| away < 0.1 && level < end.level + 0.01);
            let in_sea = end.level == sea && base.height_at(end.point) < sea;
            let in_lake = base.water_distance_at(end.point) < -math::min(end.half_width + 2.0, 30.0);
            prop_assert!(goes_on || in_sea || in_lake, "a river stops at {end:?}");
        }
        Ok(())
    }

    /// The first station of each stretch that no other leads to.
    pub(crate) fn springs(&self) -> impl Iterator<Item = RiverPoint> {
        let is_fed = |index: usize, first: Point| self.others(first, index).any(|piece| piece[1].point == first);
        let firsts = self.stretches.iter().enumerate().map(|(index, stretch)| (index, stretch[0]));
        firsts.filter(move |&(index, first)| !is_fed(index, first.point)).map(|it| it.1)
    }

    /// No river in the square rises much wider than a brook, unless in a lake.
    pub(crate) fn rises_in_brooks(&self, base: &Base) {
        let is_inner = |spring: &RiverPoint| self.stretches[..self.inner].iter().any(|it| it[0] == *spring);
        let is_blunt = |it: &RiverPoint| it.half_width > 4.1 && base.water_distance_at(it.point) > -it.half_width - 2.0;
        assert_eq!(self.springs().filter(is_blunt).find(is_inner), None);
    }

    /// No river in the square ends in a narrower one.
    pub(crate) fn widens_at_each_mouth(&self) {
        for (index, stretch) in self.stretches[..self.inner].iter().enumerate() {
            let end = stretch[stretch.len() - 1];
            let onward = self.others(end.point, index).filter(|piece| piece[1].point != end.point);
            let widest =
                onward.filter(|&it| nearest(end.point, it)[0] < 0.1).map(|it| it[1].half_width).reduce(f32::max);
            assert!(widest.is_none_or(|half| half > end.half_width - 0.02), "{end:?} runs into {widest:?}");
        }
    }

    /// Those within about 100 m of a place.
    pub(crate) fn round(base: &Base, [x, z]: [f64; 2]) -> Network {
        Network::of(base, Point::new(x, z).chunk().offset(-1, -1), 3)
    }

    pub(crate) fn nearest_spring(&self, point: Point) -> RiverPoint {
        let away = |spring: &RiverPoint| nearest(point, [*spring; 2])[0];
        self.springs().min_by(|a, b| away(a).total_cmp(&away(b))).unwrap()
    }

    /// Where the lines that lead on from a station end.
    pub(crate) fn mouth(&self, mut at: RiverPoint) -> RiverPoint {
        loop {
            let near =
                self.pieces.get(&at.point.chunk()).into_iter().flatten().map(|&(index, n)| (&self.stretches[index], n));
            let mut on = near.filter(|(stretch, n)| nearest(at.point, [stretch[*n], stretch[n + 1]])[0] < 0.1);
            let Some(next) = on.find_map(|(stretch, _)| stretch.last().filter(|end| end.point != at.point)) else {
                return at;
            };
            at = *next;
        }
    }

    fn length(&self) -> f32 {
        let pieces = self.stretches[..self.inner].iter().flat_map(|stretch| stretch.array_windows());
        pieces.map(|[from, to]| to.point.relative_to(from.point)).map(|[x, z]| math::length(x, z)).sum()
    }
}

proptest! {
    #![proptest_config(config(10))]

    #[test]
    fn rivers_never_climb_cross_or_break(
        seed in any::<u64>(),
        [x, z] in prop::array::uniform2(prop_oneof![-300..300, Just(ChunkPos::LIMIT - 90), Just(9 - ChunkPos::LIMIT)]),
        scale in prop_oneof![Just(1.0), 0.05f32..=0.5],
        (amount, size) in prop_oneof![Just((1.0, 1.0)), (0.3f32..=3.0, 0.5f32..=2.0)],
        is_dry in prop::bool::weighted(0.2),
    ) {
        let base = base(seed, |settings| {
            (settings.land.scale, settings.land.sea) = (scale, 0.1);
            (settings.rivers.amount, settings.rivers.size) = (amount, size);
            settings.sea_level = (!is_dry).then_some(0.0);
        });
        Network::of(&base, ChunkPos::new(x, z), 64).holds(&base)?;
    }
}

#[test]
fn a_level_tributary_ends_on_the_line_of_a_falling_river() {
    for (seed, scale, place) in [(21, 0.2, [2709.0, 2096.0]), (5076, 0.05, [1950.0, 2886.0])] {
        let base = base(seed, |settings| settings.land.scale = scale);
        Network::round(&base, place).holds(&base).unwrap();
    }
}

#[test]
fn the_head_of_a_large_valley_has_a_brook() {
    for (seed, scale, place) in [(28, 1.0, [1554.0, 570.0]), (47, 0.2, [1489.0, 850.0])] {
        let base = base(seed, |settings| settings.land.scale = scale);
        let network = Network::round(&base, place);
        assert!(network.springs().next().is_some());
        network.rises_in_brooks(&base);
        network.holds(&base).unwrap();
    }
}

#[test]
fn a_great_river_is_over_a_hundred_metres_wide_and_runs_on_to_the_sea() {
    let base = base(7, |_| {});
    let network = Network::of(&base, ChunkPos::new(-310, -230), 32);
    network.holds(&base).unwrap();
    let widest = network.stretches.iter().flatten().max_by(|a, b| a.half_width.total_cmp(&b.half_width));
    let mut at = *widest.unwrap();
    assert!(at.half_width > 50.0 && at.level > 5.0, "{at:?}");
    for _ in 0..20_000 {
        let near = square(at.point.chunk().offset(-1, -1), 3).flat_map(|pos| base.rivers(pos));
        let is_next = |stretch: &Vec<RiverPoint>| {
            let is_on = |&piece: &[RiverPoint; 2]| nearest(at.point, piece)[0] < 0.1;
            stretch[stretch.len() - 1].point != at.point && stretch.array_windows().any(is_on)
        };
        let Some(next) = near.filter(is_next).map(|stretch| stretch[stretch.len() - 1]).next() else { break };
        assert!(next.level <= at.level + 0.01, "{at:?} to {next:?}");
        at = next;
    }
    assert!(at.level == 0.0 && base.height_at(at.point) < 0, "{at:?}");
}

#[test]
fn dry_country_has_few_rivers_and_the_setting_can_leave_none() {
    let length = |moisture, amount| {
        let base = base(3, |settings| {
            (settings.land.scale, settings.land.moisture, settings.rivers.amount) = (0.1, moisture, amount);
        });
        Network::of(&base, ChunkPos::new(0, 0), 48).length()
    };
    let usual = length(0.6, 1.0);
    assert!(length(0.05, 1.0) < 0.35 * usual, "{} of {usual}", length(0.05, 1.0));
    assert!(length(0.6, 3.0) > 1.2 * usual);
    assert_eq!(length(0.6, 0.0), 0.0);
}
