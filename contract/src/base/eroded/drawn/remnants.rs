//! What is left of a natural river below the place where a drawing cuts it off.
//!
//! It rises again as a brook, and widens with the rivers that still run into it, until it is as wide as it was.

use super::streams::{Role, Streams};
use super::survey::Survey;
use crate::base::eroded::valley::distance;
use crate::base::water::RiverPoint;
use crate::position::Point;
use crate::toolbox::math;

/// One that has no more stretches than this, and that nothing runs into, runs dry.
const SHORT: usize = 6;
/// The land beside it adds a metre to its half width in this many, which bounds how far a drawing is felt.
const RECOVERY: f32 = 600.0;
/// A stretch changes nothing further than this many metres from its start, however wide it was.
const REACH: f32 = 400.0;

/// The stretches that have changed, sorted by [`name`], with the half width at each station: 0 where it is dry.
#[derive(Default)]
pub(super) struct Remnants(Vec<([i32; 4], Vec<f32>)>);

/// The ticks of a stretch's two ends.
fn name(line: &[RiverPoint]) -> [i32; 4] {
    let ([a, b], [c, d]) = (line[0].point.ticks(), line[line.len() - 1].point.ticks());
    [a, b, c, d]
}

impl Remnants {
    /// Changes a stretch to what is left of it, and says whether anything is.
    pub(super) fn keeps(&self, line: &mut Vec<RiverPoint>) -> bool {
        let Some(halves) = self.changed(line) else { return true };
        line.iter_mut().zip(halves).for_each(|(station, &half)| station.half_width = half);
        line.retain(|station| station.half_width > 0.0);
        !line.is_empty()
    }

    /// The half width that each station of a stretch has now.
    pub(super) fn halves(&self, line: &[RiverPoint]) -> Vec<f32> {
        self.changed(line).map_or_else(|| line.iter().map(|it| it.half_width).collect(), <[_]>::to_vec)
    }

    pub(super) fn last_half(&self, line: &[RiverPoint]) -> f32 {
        let last = line.len() - 1;
        self.changed(line).map_or(line[last].half_width, |halves| halves[last])
    }

    /// The most metres that a stretch's half width has grown.
    pub(super) fn gain(&self, line: &[RiverPoint]) -> f32 {
        self.halves(line).iter().zip(line).fold(0.0, |most, (half, was)| math::max(most, half - was.half_width))
    }

    /// The hash of those that may change the land within `margin` metres of a point, if there are any.
    pub(super) fn hash_near(&self, point: Point, margin: f32) -> Option<u64> {
        let is_near = |&[x, z, ..]: &[i32; 4]| {
            Point::from_ticks(x, z).relative_to(point).iter().all(|it| it.abs() < margin + REACH)
        };
        let near = self.0.iter().filter(|it| is_near(&it.0));
        near.fold(None, |hash, it| Some(wyhash::wyhash(&crate::fingerprint::bytes(it), hash.unwrap_or(0))))
    }

    fn changed(&self, line: &[RiverPoint]) -> Option<&[f32]> {
        self.0.binary_search_by_key(&name(line), |it| it.0).ok().map(|place| &self.0[place].1[..])
    }

    pub(super) fn set(&mut self, line: &[RiverPoint], halves: Vec<f32>) {
        match self.0.binary_search_by_key(&name(line), |it| it.0) {
            Ok(place) => self.0[place].1 = halves,
            Err(place) => self.0.insert(place, (name(line), halves)),
        }
    }
}

/// Dries up the scraps of river between a cut and the next, or between a cut and their mouths.
pub(super) fn dry_scraps(streams: &mut Streams, survey: &mut Survey) {
    let mut heads = streams.cut_off();
    while let Some(head) = heads.pop() {
        let (mut scrap, mut next) = (Vec::new(), Some(head));
        while let Some(index) = next.filter(|&it| streams.all[it].role == Role::Kept && scrap.len() <= SHORT) {
            streams.look_along(survey, index);
            if streams.feeders(index).iter().any(|it| !scrap.contains(&it.0)) {
                break;
            }
            scrap.push(index);
            next = streams.next(index);
        }
        if (1..=SHORT).contains(&scrap.len()) {
            for index in scrap {
                streams.all[index].role = Role::Gone;
                survey.remnants.set(&streams.all[index].line, vec![0.0; streams.all[index].line.len()]);
            }
            heads.extend(next);
        }
    }
}

/// Gives each river that was cut off, and its diversion if it has one, the width of what it now gathers.
pub(super) fn narrow(streams: &mut Streams, survey: &mut Survey) {
    let (waterways, mut changed) = (survey.natural.waterways, streams.cut_off());
    while let Some(index) = changed.pop() {
        streams.look_along(survey, index);
        let (line, feeders) = (&streams.all[index].line, streams.feeders(index));
        let half_now = |index: usize| survey.remnants.last_half(&streams.all[index].line);
        let (mut halves, mut half) = (Vec::new(), 0.0);
        for (n, station) in line.iter().enumerate() {
            half += distance(line[n.saturating_sub(1)].point, station.point) / RECOVERY;
            for other in feeders.iter().filter(|it| it.1 == n).map(|it| half_now(it.0)) {
                half = if half == 0.0 { other } else { waterways.joined(half, other) };
            }
            half = math::min(math::max(half, waterways.half_width(0.0)), station.half_width);
            halves.push(half);
        }
        // The few metres above the first river to run into a new head would be a thumb on that one's bank.
        halves[..feeders.iter().map(|it| it.1.saturating_sub(1)).min().unwrap_or(0)].fill(0.0);
        // A tributary that met it early has left a stub of its own width there, with no water.
        let is_stub = |&it: &usize| streams.all[it].role == Role::Kept && streams.feeders(it).is_empty();
        changed.extend(feeders.iter().map(|it| it.0).filter(is_stub));
        if halves[0] > 0.999 * line[0].half_width || streams.all[index].role == Role::Drawn {
            continue;
        }
        let is_narrower = half < half_now(index);
        survey.remnants.set(line, halves);
        changed.extend(streams.onward(index).filter(|_| is_narrower));
    }
}
