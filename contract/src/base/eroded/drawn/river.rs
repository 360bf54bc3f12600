//! A drawn river: its line through the points, what it meets on the way, and its way on to the sea.

use std::collections::BTreeMap;

use super::curve::{self, Place};
use super::form::{Form, Kind};
use super::lake::Lake;
use super::profile::Course;
use super::survey::{CELL, Survey};
use crate::base::drawing::{DrawingError, DrawnItem, DrawnRiver};
use crate::base::eroded::network::BROOK;
use crate::base::eroded::valley::distance;
use crate::base::water::RiverPoint;
use crate::position::{ChunkPos, Point};
use crate::toolbox::gradient::Frame;
use crate::toolbox::math::{self, mix, ramp};

/// Metres between stations.
pub(super) const STEP: f32 = 5.0;
/// The metres that it lies under the land, where nothing holds it up.
const DEPTH: f32 = 3.0;
/// Its valley spreads by this many metres on level land.
const FLOOR: f32 = 60.0;
/// The deepest cut, in metres, through the crest of a drawn range, and through any land whose heights were given.
const DEEPEST_CUT: [f32; 2] = [25.0, 200.0];
/// A river that is drawn to within this many metres of another, or as far past it, ends in it.
const SLIP: f32 = 80.0;

/// What its way on to other water may cost, in metres. If none is so near, it ends in a lake of its own.
pub(super) const BUDGET: f32 = 40_000.0;

type Checked<T> = Result<T, Box<DrawingError>>;

/// A drawn river, or the outlet of a drawn lake, while it is fitted.
pub(super) struct River {
    pub item: DrawnItem,
    pub places: Vec<Place>,
    /// Its half width at the last of them.
    half: f32,
    /// Whether that was given, so that nothing which it gathers may change it.
    is_fixed: bool,
    /// The lake that each place is in or on the shore of.
    pub lakes: Vec<Option<usize>>,
    /// The height of the land at each place, and the one that the river must lie under there.
    ground: Vec<f32>,
    bed: Vec<f32>,
    /// Whether its last place is in the sea.
    is_at_sea: bool,
}

impl River {
    /// `is_given` says whether the designer knows the heights of the land, which noise changes with the seed.
    pub(super) fn new(
        index: usize,
        drawn: &DrawnRiver,
        lakes: &[Lake],
        survey: &mut Survey,
        is_given: bool,
    ) -> Checked<River> {
        let (item, size, sea) = (DrawnItem::River(index), survey.natural.waterways.size, survey.setting.sea);
        let length = curve::lengths(&drawn.points)[drawn.points.len() - 1];
        let half =
            math::max(0.5 * drawn.width.unwrap_or(size * math::min(9.0 + length / 300.0, 60.0)), BROOK * size.min(1.0));
        let mut places =
            curve::through(&drawn.points, false, STEP, survey.setting.seed.named("rivers"), 130.0 + 7.0 * half);
        places = meandering(&places, half, survey);
        let ground = survey.ground(&points(&places));
        if is_given && ground[0] < sea {
            let help = "list its points from the source down, and start on land";
            return Err(DrawingError::new(item, "points", "starts in the sea".into(), help).at(0));
        }
        // It ends in the last sea that it comes to. On noise, land is made for all of it but its last stretch.
        let least =
            if is_given { 1 } else { places.partition_point(|it| it.after + 2 < drawn.points.len() || it.share < 0.5) };
        let land = ground.iter().rposition(|&height| height >= sea - 1.0).map_or(0, |last| last + 1).max(least);
        let is_at_sea = land < places.len();
        places.truncate(land + 3);

        if !is_at_sea {
            wade(&mut places, half, lakes, survey);
        }
        places.reverse();
        wade(&mut places, BROOK, lakes, survey);
        places.reverse();
        let (ground, bed) = (survey.ground(&points(&places)), survey.bed(&points(&places)));
        let is_fixed = drawn.width.is_some();
        Ok(River { item, lakes: lakes_of(&places, half, lakes), places, half, is_fixed, ground, bed, is_at_sea })
    }

    /// The river that drains a lake, so far only the lake's middle.
    pub(super) fn outlet(index: usize, lake: &Lake, half: f32) -> River {
        let places = vec![Place { point: lake.middle(), after: 0, share: 0.0 }];
        River {
            item: lake.item,
            places,
            half,
            is_fixed: false,
            lakes: vec![Some(index)],
            ground: vec![lake.level],
            bed: vec![lake.level],
            is_at_sea: false,
        }
    }

    /// Lowers each lake on its way to the level that it gets there with, and raises it to that of the next.
    pub(super) fn settle(&self, lakes: &mut [Lake]) {
        let mut level = f32::MAX;
        for (&ground, lake) in self.bed.iter().zip(&self.lakes) {
            level = match lake.map(|index| &mut lakes[index]) {
                Some(lake) if lake.is_fixed => lake.level,
                Some(lake) => {
                    lake.level = math::max(math::min(lake.level, level), lake.least);
                    lake.level
                }
                None => math::min(level, ground - DEPTH),
            };
        }
        let mut next = None::<usize>;
        for &index in self.lakes.iter().rev().flatten() {
            let least = next.filter(|&next| next != index).map_or(f32::MIN, |next| lakes[next].level + 1.0);
            let lake = &mut lakes[index];
            if !lake.is_fixed {
                (lake.least, lake.level) = (math::max(lake.least, least), math::max(lake.level, least));
            }
            next = Some(index);
        }
    }

    /// Whether it is drawn to end in another, and not in a lake on that one's way.
    pub(super) fn ends_in(&self, other: &River) -> bool {
        let end = self.places[self.places.len() - 1].point;
        let is_near = |place: &Place| distance(place.point, end) < SLIP + other.half;
        !self.is_at_sea && self.lakes[self.places.len() - 1].is_none() && other.places.iter().any(is_near)
    }

    /// Its form, and its last stretch if that is yet to be joined to other water.
    pub(super) fn fit(
        mut self,
        lakes: &[Lake],
        survey: &mut Survey,
        is_given: bool,
    ) -> Checked<(Form, Option<Vec<RiverPoint>>)> {
        self.refuse_loops()?;
        self.refuse_steps(lakes, survey)?;
        let mut end = self.join(survey)?.or(self.is_at_sea.then_some(survey.setting.sea));
        self.refuse_climbs(lakes, survey, end, is_given)?;
        let (drawn, mut is_loose) = (self.places.len(), false);
        if end.is_none() && (self.lakes[drawn - 1].is_none() || drawn == 1) {
            (end, is_loose) = (Some(self.run_on(lakes, survey)), true);
        }
        let points = points(&self.places);
        let mut fixed = Vec::from_iter(self.lakes.iter().map(|lake| lake.map(|index| lakes[index].level)));
        fixed[points.len() - 1] = end.or(fixed[points.len() - 1]);
        let course = Course { lengths: curve::lengths(&points), points, ground: self.ground, fixed };
        // It is a brook at a spring, and well grown where it leaves a lake.
        let first = if self.lakes[0].is_some() { 0.7 * self.half } else { 0.0 };
        let first = math::clamp(first, BROOK * survey.natural.waterways.size.min(1.0), self.half);
        let half = |&length: &f32| {
            let share = math::min(length / math::max(course.lengths[drawn - 1], 1.0), 1.0);
            mix(first, self.half, mix(share, share.sqrt(), 0.5) * ramp(length, 0.0, 8.0 * self.half).max(share))
        };
        let stations =
            course.stations(&course.levels(&self.bed, DEPTH), &Vec::from_iter(course.lengths.iter().map(half)), FLOOR);
        let loose = (is_loose || self.is_at_sea)
            .then(|| stations[stations.len().saturating_sub(8)..].iter().map(|it| it.water()).collect());
        let widest = self.is_fixed.then_some(self.half);
        Ok((Form { widest, ..Form::new(Kind::River, Some(self.item), stations, false) }, loose))
    }

    /// Goes on by the easiest way towards the sea, a lake or a river of its own size, and gives its level at the end.
    /// It stops short of that water, so that its valley leaves it whole.
    fn run_on(&mut self, lakes: &[Lake], survey: &mut Survey) -> f32 {
        let lowest = |level: f32, (ground, lake): (&f32, &Option<usize>)| {
            lake.map_or(math::min(level, ground - DEPTH), |index| lakes[index].level)
        };
        let level = math::max(self.bed.iter().zip(&self.lakes).fold(f32::MAX, lowest), survey.setting.sea + 1.0);
        let last = self.places[self.places.len() - 1];
        survey.overlook(if self.places.len() == 1 { 0.0 } else { 0.7 * self.half });
        let behind = Vec::from_iter(self.places.iter().rev().step_by(16).skip(1).take(400).map(|it| it.point));
        let from = RiverPoint { point: last.point, half_width: self.half, level };
        let Some(way) = survey.way_to_water(from, &behind, BUDGET) else { return level };
        let mut onward = curve::smoothed(way.points, STEP, survey.setting.seed).split_off(1);
        let gap = 1.5 * (FLOOR + 2.5 * self.half) + 2.0 * way.end.half_width;
        onward.truncate(onward.iter().position(|&it| distance(it, way.end.point) < gap).unwrap_or(0));
        let ground = survey.ground(&onward);
        self.places.extend(onward.iter().map(|&point| Place { point, ..last }));
        self.lakes = lakes_of(&self.places, self.half, lakes);
        // A lake that it passes too close by has no say in its level.
        let passed = |lake: &Option<usize>| lake.filter(|&index| lakes[index].level == level);
        let count = self.ground.len();
        self.lakes[count..].iter_mut().for_each(|lake| *lake = passed(lake));
        let lowest = ground.iter().fold(level, |level, ground| math::min(level, ground - DEPTH));
        self.bed.extend(&ground);
        self.ground.extend(ground);
        if self.lakes[self.lakes.len() - 1].is_some() {
            level
        } else {
            math::min(math::max(lowest, way.end.level + 0.3), level)
        }
    }

    /// Ends it in a river that is fitted already, if it comes to one, and gives the level there.
    fn join(&mut self, survey: &Survey) -> Checked<Option<f32>> {
        let count = self.places.len();
        let mut first: Option<(usize, &Form, RiverPoint)> = None;
        for form in survey.forms.iter().filter(|form| form.kind == Kind::River) {
            let index = Index::of(form.stations.iter().map(|it| it.point));
            let meeting = (0..count).filter(|&n| self.lakes[n].is_none()).find_map(|n| {
                let (nearest, away) = index.nearest(self.places[n].point, |_| true)?;
                let reach = self.half + form.stations[nearest].half + if n + 1 == count { SLIP } else { 8.0 };
                (away < reach).then(|| (n, form, form.stations[nearest].water()))
            });
            first = meeting.filter(|it| first.is_none_or(|first| it.0 < first.0)).or(first);
        }
        let Some((n, form, water)) = first else { return Ok(None) };
        let other = form.item.expect("a river was drawn");
        if (count - n) as f32 * STEP > 2.0 * (SLIP + self.half + water.half_width) || n == 0 {
            let what = format!("{} {other} at {}", if n == 0 { "starts in" } else { "crosses" }, rounded(water.point));
            let help = "rivers join, but never cross or part: end one where it meets the other, or move it away";
            return Err(DrawingError::new(self.item, "points", what, help).at(self.places[n].nearest()).with(other));
        }
        let last = self.places[n];
        self.places.truncate(n);
        let link = curve::through(&[last.point, water.point], false, STEP, survey.setting.seed, 20.0);
        self.places.extend(link.iter().map(|it| Place { point: it.point, ..last }));
        self.lakes.truncate(n);
        self.lakes.resize(self.places.len(), None);
        (self.ground, self.is_at_sea) = (survey.ground(&points(&self.places)), false);
        self.bed.truncate(n);
        self.bed.extend(&self.ground[n..]);
        Ok(Some(water.level))
    }

    /// Beside a lake it has that one's level and joins nothing, so it must not run into a river that has another.
    fn refuse_steps(&self, lakes: &[Lake], survey: &Survey) -> Checked<()> {
        for form in survey.forms.iter().filter(|form| form.kind == Kind::River) {
            let index = Index::of(form.stations.iter().map(|it| it.point));
            let step = self.places.iter().zip(&self.lakes).find_map(|(place, lake)| {
                let (lake, (nearest, away)) = (&lakes[(*lake)?], index.nearest(place.point, |_| true)?);
                let water = &form.stations[nearest];
                (away < water.half && (water.level - lake.level).abs() > DEPTH).then_some((place, lake, water))
            });
            if let Some(((place, lake, water), other)) = step.zip(form.item) {
                let (at, theirs, ours) = (rounded(water.point), water.level, lake.level);
                let what =
                    format!("meets {other} at {at}, where that lies at {theirs:.0} m and its lake at {ours:.0} m");
                let help = "lead both rivers into the lake, or end this one there";
                return Err(DrawingError::new(self.item, "points", what, help).at(place.nearest()).with(other));
            }
        }
        Ok(())
    }

    fn refuse_loops(&self) -> Checked<()> {
        let (index, reach) = (Index::of(self.places.iter().map(|it| it.point)), 2.0 * self.half + 6.0);
        let apart = (4.0 * reach / STEP) as usize + 4;
        for (n, place) in self.places.iter().enumerate().filter(|&(n, _)| self.lakes[n].is_none()) {
            if index.nearest(place.point, |other| other + apart < n).is_some_and(|(_, away)| away < reach) {
                let what = format!("runs into itself at {}", rounded(place.point));
                let help = "move its points apart, or make it narrower";
                return Err(DrawingError::new(self.item, "points", what, help).at(place.nearest()));
            }
        }
        Ok(())
    }

    /// `end` is the level of the water that it ends in.
    fn refuse_climbs(&self, lakes: &[Lake], survey: &Survey, end: Option<f32>, is_given: bool) -> Checked<()> {
        let crests = survey.along(&points(&self.places), CELL, |land| land.crest);
        let (mut level, mut above, mut worst) = (f32::MAX, None::<&Lake>, (1.0, 0, 0.0));
        for (n, place) in self.places.iter().enumerate() {
            let lake = self.lakes[n].map(|index| &lakes[index]);
            let fixed = lake.map(|it| it.level).or(end.filter(|_| n + 1 == self.places.len()));
            if let Some((fixed, above)) = fixed.zip(above).filter(|(fixed, above)| *fixed > above.level) {
                let what =
                    format!("would climb from {} at {} m to water at {fixed:.0} m", above.item, above.level.round());
                let help = "list its points from the source down, or give that lake a higher `level`";
                return Err(DrawingError::new(self.item, "points", what, help).at(place.nearest()).with(above.item));
            }
            (level, above) = (fixed.unwrap_or(math::min(level, self.ground[n])), lake.or(above));
            let cut = self.ground[n] - math::max(level, survey.setting.sea);
            let most = if crests[n] > 0.5 {
                DEEPEST_CUT[0]
            } else if is_given {
                DEEPEST_CUT[1]
            } else {
                f32::MAX
            };
            worst = if cut / most > worst.0 && lake.is_none() { (cut / most, n, cut) } else { worst };
        }
        let (_, n, cut) = worst;
        if cut == 0.0 {
            return Ok(());
        }
        let (place, height) = (self.places[n], self.ground[n]);
        let what = format!("would have to climb {cut:.0} m, to ground {height:.0} m high at {}", rounded(place.point));
        let help = "list its points from the source down, and lead it round the high ground or lower that";
        let error = DrawingError::new(self.item, "points", what, help).at(place.nearest());
        let is_under = |form: &&Form| {
            form.kind == Kind::Ridge && form.stations.iter().any(|it| distance(it.point, place.point) < 0.5 * it.spread)
        };
        Err(survey.forms.iter().find(is_under).and_then(|form| form.item).into_iter().fold(error, DrawingError::with))
    }
}

/// A line that swings from side to side where the land is gentle, and still goes through the points that were drawn.
fn meandering(places: &[Place], half: f32, survey: &Survey) -> Vec<Place> {
    let line = points(places);
    let (lengths, ground, last) = (curve::lengths(&line), curve::blurred(&survey.ground(&line), 12), line.len() - 1);
    let (seed, bend) = (survey.setting.seed.named("meanders"), 40.0 + 9.0 * half);
    let [swings, moods] = [bend, 5.0 * bend].map(|size| Frame::new(seed.nth(size as u64), size));
    let drawn = Vec::from_iter((0..=last).filter(|&n| places[n].share == 0.0).map(|n| lengths[n]));
    let swung = |(n, place): (usize, &Place)| {
        let (before, after) = (n.saturating_sub(12), (n + 12).min(last));
        let slope = (ground[before] - ground[after]) / (lengths[after] - lengths[before]);
        let (from, to) = (drawn[place.after], drawn[(place.after + 1).min(drawn.len() - 1)]);
        let free = ramp(math::min(lengths[n] - from, to - lengths[n]), 0.0, 0.7 * bend);
        // Noise along a straight line gives a swing to each metre of the river, wherever that turns.
        let along = line[0].offset(lengths[n], 0.0);
        let width = mix(0.25, 1.0, ramp(slope, 0.14, 0.02)) * mix(0.5, 1.0, ramp(moods.at(along), -0.6, 0.4));
        let [x, z] = line[after].relative_to(line[before]);
        let aside = 0.55 * bend * free * width * swings.at(along) / math::max(math::length(x, z), 1.0);
        Place { point: place.point.offset(-z * aside, x * aside), ..*place }
    };
    places.iter().enumerate().map(swung).collect()
}

/// If a line ends near the shore of a lake, takes it on until all its width is in the water.
fn wade(places: &mut Vec<Place>, half: f32, lakes: &[Lake], survey: &Survey) {
    let last = places[places.len() - 1];
    let Some(lake) = lakes.iter().find(|lake| lake.distance(lake.shore.bounds(), last.point) < half + SLIP / 2.0)
    else {
        return;
    };
    let is_shallow = |place: &&Place| lake.shore.distance(place.point) > -half - 8.0;
    if is_shallow(&&last) {
        let onward = curve::through(&[last.point, lake.middle()], false, STEP, survey.setting.seed, 20.0);
        let count = onward.iter().take_while(is_shallow).count();
        places.extend(onward.iter().skip(1).take(count).map(|it| Place { point: it.point, ..last }));
    }
}

fn points(places: &[Place]) -> Vec<Point> {
    places.iter().map(|place| place.point).collect()
}

/// The lake that each place of a river with this half width is in. One that it leaves and enters again holds all between.
fn lakes_of(places: &[Place], half: f32, lakes: &[Lake]) -> Vec<Option<usize>> {
    let mut of = vec![None; places.len()];
    for (index, lake) in lakes.iter().enumerate() {
        let bounds = lake.shore.bounds();
        let is_in = |place: &Place| lake.distance(bounds, place.point) < half + 12.0;
        if let Some((first, last)) = places.iter().position(is_in).zip(places.iter().rposition(is_in)) {
            of[first..=last].fill(Some(index));
        }
    }
    of
}

/// A point in whole metres, for a message.
pub(super) fn rounded(point: Point) -> Point {
    let [x, z] = point.metres().map(f64::round);
    Point::new(x, z)
}

/// Finds the points near a place, without going through them all.
struct Index(BTreeMap<ChunkPos, Vec<(usize, Point)>>);

impl Index {
    /// Squares are this many chunks wide, and any two waters that meet lie in neighbouring ones.
    const SIDE: i32 = 5;

    fn of(points: impl Iterator<Item = Point>) -> Index {
        let mut squares = BTreeMap::<_, Vec<_>>::new();
        points.enumerate().for_each(|it| squares.entry(Index::square(it.1)).or_default().push(it));
        Index(squares)
    }

    fn square(point: Point) -> ChunkPos {
        ChunkPos::new(point.chunk().x.div_euclid(Index::SIDE), point.chunk().z.div_euclid(Index::SIDE))
    }

    /// The nearest of those that count, and the metres to it.
    fn nearest(&self, point: Point, counts: impl Fn(usize) -> bool) -> Option<(usize, f32)> {
        let squares = (0..9).filter_map(|n| self.0.get(&Index::square(point).offset(n % 3 - 1, n / 3 - 1)));
        let near = squares.flatten().filter(|it| counts(it.0)).map(|&(n, other)| (n, distance(point, other)));
        near.min_by(|a, b| a.1.total_cmp(&b.1))
    }
}
