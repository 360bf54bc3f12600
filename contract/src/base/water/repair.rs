//! Putting right the few places where a river would run uphill or dry.
//!
//! The level of the water is a blend of all the water nearby, which the base's spline and a mesh's triangles spread
//! further still. So a steep fall spills some of its height into a calm stretch beside it, at a confluence or round a
//! tight bend, and that stretch then climbs. In the same way a cliff can spill into a narrow bed and fill it.
//!
//! An owner whose [profiles](super::profile) show such a fault gets a [`Repair`], which takes just enough of the spill
//! out again. Everywhere else the base is left as it was carved, bit for bit.

use std::sync::Arc;

use super::carve::{Carved, channel, passes, section};
use super::course::RiverPoint;
use super::hydrography::Hydrography;
use super::profile::{self, Profile, Rise, WaterSample};
use crate::base::cache::Key;
use crate::field::Field;
use crate::grid::Grid;
use crate::toolbox::math;
use crate::window::WATER_FAR;

/// A repair changes nothing further than this many metres, along either axis, from a station of its owner.
pub(super) const REPAIR_REACH: f32 = 12.0;
/// A station's height on a mesh depends on coefficients up to this many metres off: a 4 m cell, and the spline.
const GAUGE_REACH: f32 = 7.5;
/// The water may move by this many metres before its bed and banks follow: half the height of a bank at the margin.
const FREEBOARD: f32 = 0.2;
/// A vertex is surely wet under this many metres of water, whatever is rounded.
const SHALLOWEST: f32 = 0.01;
/// Each step takes out this many times the excess of a rise. Steps that took out no more would never quite get there.
const OVERSHOOT: f32 = 1.3;
/// A repair gives up the rivers' own levels after this many rounds, which keeps the cost of a chunk bounded.
const MOST_ROUNDS: usize = 400;

/// Changes to the base's coefficients round one owner's rivers. Each coefficient is named by its ticks.
pub(in crate::base) struct Repair {
    /// Coefficients that get another water level.
    levels: Vec<([i32; 2], f32)>,
    /// Coefficients where the land is cut back to the channel.
    beds: Vec<[i32; 2]>,
}

/// The repairs of some owners, in the order in which they apply.
pub(super) fn of_all(all: &dyn Hydrography, keys: &mut dyn Iterator<Item = Key>) -> Vec<Arc<Repair>> {
    let mut repairs = Vec::from_iter(keys.filter_map(|key| Some((turn(all, key), all.repair(key)?))));
    crate::sort::by_key(&mut repairs, |&(turn, _)| turn);
    repairs.dedup_by_key(|&mut (turn, _)| turn);
    repairs.into_iter().map(|(_, repair)| repair).collect()
}

/// Where repairs overlap, each starts from what the earlier ones left. A random order keeps such chains short.
fn turn(all: &dyn Hydrography, key: Key) -> (u64, Key) {
    (all.lot(key), key)
}

impl Repair {
    /// The repair of the rivers that a key owns, if they need one.
    pub(in crate::base) fn of(all: &dyn Hydrography, key: Key) -> Option<Repair> {
        let (lines, channels) = (all.lines(key), all.channels());
        let profiles = Vec::from_iter(lines.iter().flat_map(|line| Profile::all(line, channels.rivers)));
        if profiles.iter().all(|profile| profile.samples.is_empty()) {
            return None;
        }
        let nodes = profile::nodes_under(lines.iter());
        let (land, waters) = all.land(nodes);
        // Only the coefficients round the stations are read.
        let water = waters.blend(channels, nodes, GAUGE_REACH * std::f32::consts::SQRT_2)?;
        let mut repair = Repair { levels: Vec::new(), beds: Vec::new() };
        if profiles.iter().any(|profile| profile.rise(nodes, &water.level).is_some()) {
            repair.levels = descending_levels(all, key, &lines, nodes);
        }
        let mut carved = water.carve(&land, channels.sea);
        repair.apply(&mut carved, nodes, &land, channels.sea);
        repair.beds = filled_beds(&profiles, nodes, &carved);
        (!repair.levels.is_empty() || !repair.beds.is_empty()).then_some(repair)
    }

    /// Makes its changes to the coefficients at `nodes`. `land` is the ground there before any water was cut into it.
    pub(super) fn apply(&self, carved: &mut Carved, nodes: Grid, land: &Field, sea: f32) {
        for (index, level) in self.levels_in(nodes) {
            let moved = level - carved.level[index];
            if moved.abs() > FREEBOARD {
                let followed = level - FREEBOARD.copysign(moved);
                carved.ground[index] = section(land[index], carved.distance[index], followed, sea);
            }
            carved.level[index] = level;
        }
        for index in self.beds.iter().filter_map(|&ticks| nodes.index_of(ticks)) {
            carved.ground[index] =
                math::min(carved.ground[index], channel(carved.distance[index], carved.level[index]));
        }
    }

    fn levels_in(&self, nodes: Grid) -> impl Iterator<Item = (usize, f32)> {
        self.levels.iter().filter_map(move |&(ticks, level)| Some((nodes.index_of(ticks)?, level)))
    }
}

/// The new levels with which a key's `lines` descend, and every other line that did still does. `under` are the
/// coefficients under those lines.
fn descending_levels(all: &dyn Hydrography, key: Key, lines: &[Vec<RiverPoint>], under: Grid) -> Vec<([i32; 2], f32)> {
    let (mut affected, channels) = (all.waters(under.grown(3)).lines, all.channels());
    affected.retain(|(_, line)| passes(line, under, REPAIR_REACH + GAUGE_REACH));
    let nodes = profile::nodes_under(affected.iter().map(|(_, line)| line));
    let waters = all.waters(nodes);
    let Some(mut levels) = waters.blend(channels, nodes, WATER_FAR).map(|water| water.level) else { return Vec::new() };
    for earlier in of_all(all, &mut waters.rivers_in(nodes).filter(|&other| turn(all, other) < turn(all, key))) {
        earlier.levels_in(nodes).for_each(|(index, level)| levels[index] = level);
    }

    let mut profiles = Vec::new();
    for (owner, line) in &affected {
        // Another owner's fault is left for its own turn.
        profiles.extend(
            Profile::all(line, channels.rivers).filter(|it| *owner == key || it.rise(nodes, &levels).is_none()),
        );
    }
    let mut free = vec![false; nodes.len()];
    lines
        .iter()
        .flatten()
        .flat_map(|station| nodes.within(station.point, REPAIR_REACH - 1.0))
        .for_each(|it| free[it] = true);

    let before = levels.clone();
    for round in 0..MOST_ROUNDS * if channels.may_average { 3 } else { 1 } {
        let mut descends = true;
        for profile in &profiles {
            if let Some(rise) = profile.rise(nodes, &levels) {
                let on_mesh = |it: WaterSample| it.terms(nodes).map(|(index, share)| share * levels[index]).sum();
                let [foot, top] =
                    rise.samples.map(|it| if round < MOST_ROUNDS { it.station.level } else { on_mesh(it) });
                flatten(&rise, math::mix(foot, top, 0.5), nodes, &free, &mut levels);
                descends = false;
            }
        }
        if descends {
            break;
        }
    }
    let changed = (0..nodes.len()).filter(|&index| levels[index] != before[index]);
    changed.map(|index| (nodes.point(index).ticks(), levels[index])).collect()
}

/// Takes a rise out, by drawing the `free` coefficients that cause it towards the river's `own` level there. Each goes a
/// share of the way that grows with its part in the rise. So none passes that level, and water that has it stays still.
fn flatten(rise: &Rise, own: f32, nodes: Grid, free: &[bool], levels: &mut [f32]) {
    let [foot, top] = rise.samples;
    let mut terms = Vec::from_iter(top.terms(nodes).chain(foot.terms(nodes).map(|(index, share)| (index, -share))));
    crate::sort::by(&mut terms, |a, b| a.0.cmp(&b.0));
    let parts = terms.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|it| it.1).sum::<f32>()));
    let causes = Vec::from_iter(parts.filter(|&(index, part)| free[index] && part * (levels[index] - own) > 0.0));
    let leverage: f32 = causes.iter().map(|&(index, part)| part * part * (levels[index] - own).abs()).sum();
    let excess = OVERSHOOT * (rise.metres - rise.allowed) + 0.25 * rise.allowed;
    for (index, part) in causes {
        levels[index] -= (levels[index] - own) * math::min(excess * part.abs() / leverage, 1.0);
    }
}

/// For each triangle on a centre line that has no wet vertex, the coefficients under its vertex nearest the middle.
fn filled_beds(profiles: &[Profile], nodes: Grid, carved: &Carved) -> Vec<[i32; 2]> {
    let at = |vertex: [i32; 2], value: &dyn Fn(usize) -> f32| -> f32 {
        profile::terms(vertex, nodes).map(|(index, share)| share * value(index)).sum()
    };
    let is_dry = |&vertex: &[i32; 2]| at(vertex, &|index| carved.level[index] - carved.ground[index]) < SHALLOWEST;
    let distance = |vertex| at(vertex, &|index| carved.distance[index]);
    let dry = profiles.iter().flat_map(|profile| &profile.samples).filter(|sample| sample.corners.iter().all(is_dry));
    let middles =
        dry.filter_map(|sample| sample.corners.into_iter().min_by(|&a, &b| distance(a).total_cmp(&distance(b))));
    middles.flat_map(|vertex| profile::terms(vertex, nodes)).map(|(index, _)| nodes.point(index).ticks()).collect()
}
