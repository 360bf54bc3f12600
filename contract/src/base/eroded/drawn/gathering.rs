//! How a river grows below each drawn or diverted one that runs into it, also through a lake.
//!
//! A drawn river adds up all that it gathers. Any other becomes as wide as the widest that it takes in.

use std::collections::{BTreeMap, BTreeSet};

use super::streams::{Role, Streams};
use super::survey::Survey;
use crate::base::eroded::valley::distance;
use crate::toolbox::math;

/// A river is followed across a lake for at most so many stretches.
const LONGEST_LAKE: usize = 1000;

/// Widens each river to suit those that run into it, as far as it has room.
pub(super) fn widen(streams: &mut Streams, survey: &mut Survey) {
    let new = (0..streams.all.len()).filter(|&it| matches!(streams.all[it].role, Role::Drawn | Role::Diversion));
    // The highest comes first, so that each is seldom worked out twice.
    let turn = |streams: &Streams, index: usize| ((-256.0 * streams.all[index].line[0].level) as i32, index);
    let (mut waiting, mut lakes) = (BTreeSet::new(), BTreeMap::new());
    for index in Vec::from_iter(new) {
        match streams.onward(index) {
            Some(next) => waiting.extend([turn(streams, next)]),
            None => lakes.extend(way_through(streams, survey, index).map(|way| (index, way))),
        }
    }
    waiting.extend(lakes.values().map(|way| turn(streams, way.0)));
    while let Some((_, index)) = waiting.pop_first() {
        streams.look_along(survey, index);
        let mut feeders = streams.feeders(index);
        feeders.retain(|it| streams.next(it.0) == Some(index));
        feeders.extend(lakes.iter().filter(|(_, way)| way.0 == index).map(|(&other, way)| (other, way.1)));
        let (own, now) = (&streams.all[index], survey.remnants.halves(&streams.all[index].line));
        let (mut halves, mut half, is_drawn) = (Vec::new(), 0.0, own.role == Role::Drawn);
        // A drawn river's stretches meet at one width, by which it can be told from a tributary at the joint.
        feeders.iter_mut().filter(|it| is_drawn && it.0 + 1 != index).for_each(|it| it.1 = it.1.max(1));
        for (n, station) in own.line.iter().enumerate() {
            half += if is_drawn { station.half_width - own.line[n.saturating_sub(1)].half_width } else { 0.0 };
            for other in feeders.iter().filter(|it| it.1 == n) {
                let other = survey.remnants.last_half(&streams.all[other.0].line);
                let is_sum = is_drawn && half > 0.0;
                half = if is_sum { survey.natural.waterways.joined(half, other) } else { math::max(half, other) };
            }
            half = math::max(half, station.half_width * f32::from(is_drawn));
            halves.push(math::max(math::min(half, own.most), now[n]));
        }
        if halves.iter().zip(&now).any(|(half, now)| half - now > 0.01) {
            survey.remnants.set(&own.line, halves);
            let next = streams.onward(index).or(lakes.get(&index).map(|way| way.0));
            waiting.extend(next.map(|next| turn(streams, next)));
        }
    }
}

/// For a stretch that ends in a lake: the nearest that leads out of it, and the first of its stations at that level.
fn way_through(streams: &mut Streams, survey: &Survey, index: usize) -> Option<(usize, usize)> {
    let end = Some(streams.all[index].end()).filter(|end| end.level > survey.setting.sea)?;
    let others = streams.all.iter().enumerate().filter(|(_, it)| it.role != Role::Gone);
    let mut level = Vec::from_iter(others.filter_map(|(other, it)| {
        let n = it.line.iter().position(|it| it.level == end.level)?;
        Some((distance(it.line[n].point, end.point), other, n))
    }));
    crate::sort::by(&mut level, |a, b| a.0.total_cmp(&b.0));
    let mut leads_out = |first: usize| {
        let mut at = first;
        for _ in 0..LONGEST_LAKE {
            streams.look_along(survey, at);
            match streams.onward(at) {
                Some(next) if streams.all[at].end().level == end.level => at = next,
                _ => break,
            }
        }
        streams.all[at].end().level < end.level
    };
    level.into_iter().find(|it| leads_out(it.1)).map(|(_, other, n)| (other, n))
}
