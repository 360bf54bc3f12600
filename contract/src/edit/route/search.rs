//! The search that drives a road from one end to the other.
//!
//! It is a hybrid A*: a state has any place, one of many headings, and the road's own height, which follows the ground as
//! fast as the grade allows. Each step is an arc that a cart could take, so hairpins come out round and nothing lies
//! along a grid. A grid only tells which states are too alike for both to be worth going on from.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::TAU;

use super::beaten;
use super::terrain::Terrain;
use crate::edit::banks::FLANK;
use crate::guard::embankment;
use crate::position::Point;
use crate::toolbox::math;
use crate::window::WATER_RIM;

const HEADINGS: i32 = 48;
/// The headings by which one step may turn. The sharpest makes a circle whose radius is one step.
const TURNS: [i32; 11] = [0, -1, 1, -2, 2, -4, 4, -6, 6, -8, 8];
const SHARPEST: i32 = 8;
/// The least metres of a step.
const STEP: f32 = 12.0;
/// A road keeps away from so many of its own last steps.
const MEMORY: usize = 48;

/// How hard one search tries.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// The share of the road's grade that it uses. The true ground needs the rest.
    pub share: f32,
    /// The most metres of cut or fill.
    pub earthwork: f32,
    /// The most rise over run between two legs of its switchbacks.
    pub bank: f32,
    /// How much more the rest of the way counts than the way so far. More is faster, and takes less care.
    pub haste: f32,
    /// Whether it is drawn to the roads that are there. On a mountainside they can be near, and yet out of reach.
    pub seeks_roads: bool,
    /// It gives up after going on from so many states.
    pub states: usize,
}

#[derive(Clone, Copy)]
struct State {
    place: [f32; 2],
    height: f32,
    cost: f32,
    /// The state before it. The first has itself.
    parent: u32,
    /// The mark of the road that it follows.
    mark: Option<u32>,
    heading: i8,
    turn: i8,
    /// Whether it is on the ground (0), near it (1), or far below or above (2, 3). One that lags cannot stand for another.
    lag: u8,
}

struct Search<'a> {
    terrain: &'a Terrain,
    guide: &'a [f32],
    grade: f32,
    effort: Effort,
    step: f32,
    goal: [f32; 2],
    states: Vec<State>,
    /// The likeliest first, by the bits of an estimate that is never negative.
    queue: BinaryHeap<Reverse<(u32, u32)>>,
    /// What has been gone on from, in each square and then at each mark: a bit for each three headings at each lag.
    closed: Vec<u64>,
    /// The metres along a square, and the squares in a row and in all.
    squares: (f32, usize, usize),
}

/// The points of a road within a grade, if one is found.
pub(super) fn way(terrain: &Terrain, guide: &[f32], grade: f32, effort: Effort) -> Option<Vec<Point>> {
    let Terrain { sheet, ends, beaten, .. } = terrain;
    let step = math::max(math::max(STEP, 2.0 * terrain.width), sheet.grid.pitch() / 2.0);
    // A step always leaves its square.
    let square = step / 1.45;
    let [columns, rows] =
        [sheet.grid.width, sheet.grid.depth].map(|n| (n as f32 * sheet.grid.pitch() / square) as usize + 1);
    let [start, goal] = ends.map(|end| sheet.place(end.at));
    let first =
        State { place: start, height: ends[0].height, cost: 0.0, parent: 0, mark: None, heading: 0, turn: 0, lag: 0 };
    let mut search = Search {
        terrain,
        guide,
        grade,
        effort,
        step,
        goal,
        states: vec![first],
        queue: [Reverse((0, 0))].into(),
        closed: vec![0; columns * rows + beaten.marks.len()],
        squares: (square, columns, columns * rows),
    };
    let last = search.run()?;
    let mut states = Vec::from_iter(search.ancestors(last).copied());
    states.reverse();
    let places = halved(&eased(&states));
    // This spreads a turn evenly over the old places and the new.
    let blurred =
        |three: &[[f32; 2]]| [0, 1].map(|axis| (three[0][axis] + 2.0 * three[1][axis] + three[2][axis]) / 4.0);
    let between = places.windows(3).map(|three| sheet.point(blurred(three)));
    Some([ends[0].at].into_iter().chain(between).chain([ends[1].at]).collect())
}

impl Search<'_> {
    /// The state that is at the goal.
    fn run(&mut self) -> Option<usize> {
        let arcs = Vec::from_iter(
            (0..HEADINGS).map(|n| n as f32 * TAU / HEADINGS as f32).map(|it| [math::cos(it), math::sin(it)]),
        );
        let mut left = self.effort.states;
        while let Some(Reverse((_, n))) = self.queue.pop().filter(|_| left > 0) {
            let (n, state) = (n as usize, self.states[n as usize]);
            if state.place == self.goal {
                return Some(n);
            }
            let (slot, bit) = self.slot(&state);
            if self.closed[slot] & bit != 0 || self.meets_itself(n) {
                continue;
            }
            (self.closed[slot], left) = (self.closed[slot] | bit, left - 1);
            let headings = if n == 0 { Vec::from_iter(0..HEADINGS) } else { Vec::new() };
            let turns = TURNS.iter().map(|turn| (i32::from(state.heading) + turn).rem_euclid(HEADINGS));
            for heading in headings.into_iter().chain(turns) {
                self.offer(
                    n,
                    [0, 1].map(|axis| state.place[axis] + self.step * arcs[heading as usize][axis]),
                    heading,
                    None,
                );
            }
            self.follow(n);
            if distance(state.place, self.goal) < 2.0 * self.step {
                self.offer(n, self.goal, heading(state.place, self.goal), None);
            }
        }
        None
    }

    /// Offers the steps along a road that a state is on or beside.
    fn follow(&mut self, n: usize) {
        let (Terrain { sheet, beaten, .. }, state) = (self.terrain, self.states[n]);
        let beside = sheet.cell(state.place).and_then(|cell| beaten.near(state.place, cell.corners()));
        let beside = beside.filter(|&(_, metres)| metres < self.step).map(|(mark, _)| mark);
        let marks = (self.step / 2.0) as isize;
        for from in state.mark.map(|mark| mark as usize).into_iter().chain(beside) {
            for mark in [-marks, marks].into_iter().filter_map(|by| beaten.along(from, by)) {
                let place = beaten.marks[mark].place;
                self.offer(n, place, heading(state.place, place), Some(mark));
            }
        }
    }

    /// Queues the step from a state to a place, if a road can take it.
    fn offer(&mut self, n: usize, place: [f32; 2], heading: i32, mark: Option<usize>) -> Option<()> {
        let (Terrain { sheet, beaten, levels, ends, .. }, from) = (self.terrain, self.states[n]);
        let turn =
            if n == 0 { 0 } else { (heading - i32::from(from.heading) + HEADINGS * 3 / 2) % HEADINGS - HEADINGS / 2 };
        let (run, is_last) = (distance(from.place, place), place == self.goal);
        let cell = sheet.cell(place).filter(|_| turn.abs() <= SHARPEST + i32::from(mark.is_some()) && run >= 1.0)?;
        let mut next = State {
            place,
            parent: n as u32,
            mark: mark.map(|it| it as u32),
            heading: heading as i8,
            turn: turn as i8,
            ..from
        };
        let rest = Some(cell.of(self.guide)).filter(|rest| rest.is_finite())?;

        let (ground, near) = (cell.of(&sheet.heights), beaten.near(place, cell.corners()));
        let met = mark.or(near.filter(|&(mark, metres)| metres < beaten.marks[mark].reach).map(|(mark, _)| mark));
        let site = levels.iter().find(|(middle, reach, _)| distance(*middle, place) < *reach).map(|&(.., level)| level);
        let pinned =
            if is_last { Some(ends[1].height) } else { site.or(met.and_then(|mark| beaten.marks[mark].height)) };
        let is_following = mark.is_some() && from.mark.is_some();
        let is_crossing = |mark: Option<usize>| mark.is_some_and(|mark| beaten.marks[mark].is_crossing);
        let is_branch = n > 0 && !is_last && !is_following;
        (!is_branch || !(is_crossing(met) || is_crossing(from.mark.map(|mark| mark as usize)))).then_some(())?;
        let rise = match pinned {
            // The road that it follows has used all of the grade, and bends between its marks.
            Some(_) if is_following => 1.08 * run * self.grade / self.effort.share,
            // A landing takes up some of the step that reaches it.
            Some(_) => 0.6 * run * self.grade,
            None => run * self.grade,
        };
        next.height = math::clamp(pinned.unwrap_or(ground), from.height - rise, from.height + rise);
        let off = if pinned.is_some() { 0.0 } else { (next.height - ground).abs() };
        (pinned.is_none_or(|pin| pin == next.height) && off <= self.effort.earthwork).then_some(())?;

        // No cut goes through the bank of a river, which is as high as the water.
        let beyond = cell.of(&sheet.water_distance) - sheet.grid.pitch() / 2.0 - WATER_RIM;
        let floor = math::min(cell.of(&sheet.water_level) + 1.0, ground - 0.5) - embankment(beyond, FLANK);
        (pinned.is_some() || next.height > floor).then_some(())?;
        next.lag = match off {
            ..2.0 => 0,
            ..6.0 => 1,
            _ => 2 + u8::from(next.height > ground),
        };
        let (slot, bit) = self.slot(&next);
        (is_last || self.closed[slot] & bit == 0).then_some(())?;

        let rate = match near {
            _ if mark.is_some() => beaten::COST,
            Some((_, metres)) if site.is_none() => cell.of(&self.terrain.costs) + 2.0 * math::ramp(metres, 24.0, 12.0),
            _ => cell.of(&self.terrain.costs),
        };
        let jerk = turn - i32::from(from.turn);
        let bends = if is_following { 0.0 } else { (0.3 * (turn * turn) as f32 + 0.15 * (jerk * jerk) as f32) * rate };
        next.cost += run * (rate + 0.12 * off + 0.025 * off * off) + bends;
        // Whatever it lags behind the ground, it has yet to climb or to descend.
        let rest = if is_last { 0.0 } else { rest + off / self.grade * math::min(cell.of(&self.terrain.costs), 4.0) };
        self.queue.push(Reverse(((next.cost + self.effort.haste * rest).to_bits(), self.states.len() as u32)));
        self.states.push(next);
        Some(())
    }

    /// Whether a state has come back to the road behind it, or too near for a bank between their heights.
    fn meets_itself(&self, n: usize) -> bool {
        let State { place, height, mark, .. } = self.states[n];
        // The road's own climb is no bank.
        let bank = math::max(self.effort.bank, 2.0 * self.grade);
        let room = |other: &State| self.terrain.width + (other.height - height).abs() / bank;
        let mut earlier = self.ancestors(n).take(MEMORY).skip(3);
        mark.is_none() && earlier.any(|other| distance(other.place, place) < math::max(1.4 * self.step, room(other)))
    }

    /// A state, and all before it.
    fn ancestors(&self, n: usize) -> impl Iterator<Item = &State> {
        std::iter::successors(Some(n), |&n| (n > 0).then(|| self.states[n].parent as usize)).map(|n| &self.states[n])
    }

    /// Where a state is recorded as closed.
    fn slot(&self, state: &State) -> (usize, u64) {
        let (side, columns, count) = self.squares;
        let square = || (state.place[1] / side) as usize * columns + (state.place[0] / side) as usize;
        (state.mark.map_or_else(square, |mark| count + mark as usize), 1 << (16 * state.lag + state.heading as u8 / 3))
    }
}

/// The places of a way, with the corners between its arcs eased. Taubin's two passes do that and shrink no wide bend.
fn eased(states: &[State]) -> Vec<[f32; 2]> {
    let mut places = Vec::from_iter(states.iter().map(|state| state.place));
    // A hairpin would come out tighter.
    let is_loose = |n: usize| states[n].mark.is_none() && states[n..].iter().take(3).all(|it| it.turn.abs() < 6);
    for pull in [0.5, -0.52].repeat(4) {
        let before = places.clone();
        for n in (1..places.len() - 1).filter(|&n| is_loose(n)) {
            let middle = |axis: usize| (before[n - 1][axis] + before[n + 1][axis]) / 2.0;
            places[n] = [0, 1].map(|axis| before[n][axis] + pull * (middle(axis) - before[n][axis]));
        }
    }
    places
}

/// The places with one more on the curve between each two, by the four-point rule. A road through points that turn
/// sharply does most of its turning at them.
fn halved(places: &[[f32; 2]]) -> Vec<[f32; 2]> {
    let mut all = places[..2].to_vec();
    for four in places.windows(4) {
        let middle = [0, 1].map(|axis| (9.0 * (four[1][axis] + four[2][axis]) - four[0][axis] - four[3][axis]) / 16.0);
        all.extend((distance(four[1], four[2]) > STEP / 2.0).then_some(middle).into_iter().chain([four[2]]));
    }
    all.extend(places.last().filter(|_| places.len() > 2));
    all
}

fn heading(from: [f32; 2], to: [f32; 2]) -> i32 {
    math::round(math::angle(to[0] - from[0], to[1] - from[1]) * HEADINGS as f32 / TAU).rem_euclid(HEADINGS)
}

fn distance(from: [f32; 2], to: [f32; 2]) -> f32 {
    math::length(to[0] - from[0], to[1] - from[1])
}
