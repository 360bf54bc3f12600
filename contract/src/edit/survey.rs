//! Fitting a road to the ground: its heights, its shoulders, and its bridges and fords.
//!
//! Contract 1 has a promise to keep: a road that was sound by the base alone has the same bits for good. So there a road
//! follows the base, and each rule that it would not break leaves it as it is.

use std::ops::Range;
use std::sync::Arc;

use super::crossing::{Crossing, CrossingKind};
use super::error::EditError;
use super::junctions::{Junctions, Nearest, pin_loops};
use super::profile::{Profile, greater};
use super::reading::{FREEBOARD, Reading};
use super::road::{Road, Station};
use super::roadbed::{FORD_DEPTH, Piece, Roadbed};
use super::setting::Setting;
use super::surveyed::{RoadPoint, SurveyedRoad};
use crate::guard::BANK;
use crate::limits;
use crate::position::Point;
use crate::toolbox::math;
use crate::version::Contract;
use crate::window::WATER_MARGIN;

/// Nothing further than this many metres from a road's edge counts in its survey.
pub(super) const APRON: f32 = 56.0;
/// Metres from the water to the top of a bridge.
pub(super) const CLEARANCE: f32 = 2.2;
/// The most metres of cut or fill under a road that is drawn. With more, its grade is too low for the land.
const MOST_EARTHWORK: f64 = 25.0;
/// The same for a route, where a kit may stand high over the base that was searched.
const ROUTE_EARTHWORK: f64 = 60.0;
/// A shoulder is at least so many times as wide as the cut or the fill is deep.
pub(super) const BATTER: f32 = 2.0;
/// In contract 1 the end of a road may miss the ground by so many metres.
const GROUNDED: f64 = 1.0;
/// In contract 1 the end of a road may lie so many metres into a kit's features, and a shoulder be as high.
const LOW_WALL: f32 = 4.0;
/// A deck goes on for so many stations over the fill, which sags for a cell of the coarsest pitch before the bank.
const BEARING: usize = 3;
/// Decks that are fewer stations apart than this are one.
const LEAST_GAP: usize = 5;

/// A road that was drawn, and what it could not do. It is built all the same, at the least grade that works.
pub(super) fn drawn(road: &Road, setting: &Setting) -> (Roadbed, Option<EditError>) {
    fit(road, setting, MOST_EARTHWORK, &|_| road.crossing)
}

/// The way that a route has found. On a road that is drawn, it crosses water as that does.
pub(super) fn found(road: &Road, setting: &Setting) -> (Roadbed, Option<EditError>) {
    let others = setting.later_roads(road.bounds()).into_iter().filter(|other| other.crossing != road.crossing);
    let others = Vec::from_iter(others.map(|other| {
        let stations = other.trace().0.into_iter().map(|station| station.at);
        (other.crossing, Nearest::of(stations.enumerate(), (road.width + other.width) / 2.0))
    }));
    let kind =
        |at: Point| others.iter().find(|(_, it)| it.find(at, &|_| true).is_some()).map_or(road.crossing, |it| it.0);
    fit(road, setting, ROUTE_EARTHWORK, &kind)
}

/// Surveys a road with so many metres of cut or fill at most, which crosses water at each point in some `way`.
fn fit(
    road: &Road,
    setting: &Setting,
    earthwork: f64,
    way: &dyn Fn(Point) -> CrossingKind,
) -> (Roadbed, Option<EditError>) {
    let ((mut line, marks), is_first) = (road.trace(), setting.base.contract() == Contract::One);
    // All is read in one pass, since a long road crosses more of the base than that keeps.
    let readings = Vec::from_iter((0..line.len()).map(|n| Reading::at(road, &line, n, way(line[n].at), setting)));
    let given = road.given_heights(&line, &marks);
    let Junctions { pins, on_deck, grades, conflict, .. } = Junctions::of(road, &line, &given, setting);
    let has_junctions = pins.iter().any(Option::is_some);
    let survey = Survey { road, line: &line, readings: &readings, given: &given, setting };
    let (heights, grade) = survey.heights(&marks, pins, earthwork);
    line.iter_mut().zip(heights).for_each(|(station, height)| station.height = height);

    let depths = Vec::from_iter(line.iter().zip(&readings).map(|(station, it)| it.depth(station.height as f32)));
    let is_wall = |(&depth, it): (&f32, &Reading)| it.counts && depth > math::max(1.25 * road.shoulder, LOW_WALL);
    let widens = !is_first || depths.iter().zip(&readings).any(is_wall);
    let reaches = reaches(road, &line, &depths, widens);
    let spares_water =
        !is_first || readings.iter().zip(&reaches).any(|(it, reach)| it.across[1].distance < reach + WATER_MARGIN);
    let mut pieces = Vec::from_iter(reaches.into_iter().map(|reach| Piece { reach, deck: None }));
    let mut crossings = Vec::new();
    for stations in decks(&line, &readings).into_iter().filter(|_| spares_water) {
        let crossing = crossing(road, &line[stations.clone()], &readings[stations.clone()]);
        pieces[stations.start..stations.end - 1].iter_mut().for_each(|piece| piece.deck = Some(crossing.kind));
        let is_carried = |n: usize| on_deck[n] || !readings[n].needs_deck(line[n].height, 1..2);
        if !(on_deck[stations.clone()].contains(&true) && stations.into_iter().all(is_carried)) {
            crossings.push(Arc::new(crossing));
        }
    }
    let site_at = |it: &Station| Some(setting.sites().find(|pad| pad.is_near(it.at, 0.0))?.site.name.clone());
    let surveyed = SurveyedRoad {
        line: line.iter().map(point).collect(),
        width: road.width,
        grade: held_grade(&line, grade, &grades),
        surface: road.surface,
        material: road.material.clone(),
        colour: road.colour,
        between: [&line[0], &line[line.len() - 1]].map(site_at),
        route: None,
        crossings,
    };
    let yields = conflict.is_none() && (has_junctions || widens);
    let too_steep = (grade > road.grade).then(|| {
        if !is_first && !limits::ROAD_GRADE.contains(&grade) {
            let expected = "one that leads round the steepest ground, or else the stops of a route";
            return EditError::new("points", "a list that no `grade` can follow", expected);
        }
        let why = "to meet the ground at its ends and the roads on its way, with no cut or fill over";
        EditError::new("grade", road.grade, format_args!("at least {grade} for the road {why} {earthwork} m"))
    });
    (Roadbed::new(road, surveyed, line, pieces, [widens, yields, spares_water]), conflict.or(too_steep))
}

struct Survey<'a> {
    road: &'a Road,
    line: &'a [Station],
    readings: &'a [Reading],
    /// The heights that the road's points decide.
    given: &'a [Option<f64>],
    setting: &'a Setting<'a>,
}

impl Survey<'_> {
    /// The height of each station, and the grade that they keep.
    fn heights(&self, marks: &[usize], junctions: Vec<Option<f64>>, earthwork: f64) -> (Vec<f64>, f32) {
        let Survey { road, line, readings, given, .. } = *self;
        let is_first = self.setting.base.contract() == Contract::One;
        let dry = |it: &Reading| match (it.river(), it.water) {
            (_, Some(_)) if it.is_by_ford() => f64::MIN,
            (Some(level), _) => level + f64::from(CLEARANCE),
            (None, level) => level.map_or(f64::MIN, |level| level + FREEBOARD),
        };
        let ground = |it: &Reading| if is_first { it.base } else { greater(it.across[1].ground.into(), dry(it)) };
        let mut profile = Profile {
            line,
            ground: readings.iter().map(ground).collect(),
            dry: readings.iter().map(dry).collect(),
            pins: vec![None; line.len()],
            limits: vec![[f64::MIN, f64::MAX]; line.len()],
            slack: if junctions.iter().any(Option::is_some) { 0.1 } else { 0.0 },
        };
        road.fixed().into_iter().for_each(|(n, height)| profile.pins[marks[n]] = Some(height));
        let free =
            Vec::from_iter(profile.heights(road.grade, false).into_iter().zip(given).map(|(h, it)| it.unwrap_or(h)));

        let ford = |it: &Reading| {
            let bank = math::clamp(0.15 * (it.across[1].distance + WATER_MARGIN) - FORD_DEPTH, -FORD_DEPTH, BANK);
            it.river().filter(|_| it.is_ford).map(|level| level + f64::from(bank))
        };
        profile.pins = (0..line.len()).map(|n| given[n].or(junctions[n]).or(ford(&readings[n]))).collect();
        for end in [0, line.len() - 1].into_iter().filter(|&end| readings[end].counts) {
            let is_grounded = is_first && self.is_grounded(end, free[end]);
            profile.pins[end].get_or_insert(if is_grounded { free[end] } else { readings[end].surface() });
        }
        // Whoever fixes a point far from the ground means the road to leave it.
        let off = |(height, it): (&Option<f64>, &Reading)| Some(1.5 * ((*height)? - it.surface()).abs());
        let earthwork = given.iter().zip(readings).filter_map(off).fold(earthwork, greater);
        let is_free = road.fixed().is_empty();
        let limits = |it: &Reading| {
            let afloat = it.river().filter(|_| is_free).map_or(f64::MIN, |level| level + 0.3);
            let floor = if is_free && !it.is_by_ford() { it.floor } else { f64::MIN };
            [greater(greater(it.surface() - earthwork, afloat), floor), it.surface() + earthwork]
        };
        profile.limits = readings.iter().map(|it| if it.counts { limits(it) } else { [f64::MIN, f64::MAX] }).collect();

        let obeys = |n: usize| {
            let [low, high] = profile.limits[n];
            profile.pins[n].map_or((low..=high).contains(&free[n]), |pin| pin == free[n])
        };
        let solve = |profile: &Profile| {
            let grade = if profile.allows(road.grade) { road.grade } else { profile.least_grade() };
            (profile.heights(grade, !is_first), grade)
        };
        let (heights, grade) =
            if is_first && (0..line.len()).all(obeys) { (free, road.grade) } else { solve(&profile) };
        if !pin_loops(line, road.width, &heights, &mut profile.pins) {
            return (heights, grade);
        }
        profile.slack = 0.1;
        solve(&profile)
    }

    /// Whether an end at this height is on the ground, or on the base where a kit has only low features.
    fn is_grounded(&self, end: usize, height: f64) -> bool {
        let reading = &self.readings[end];
        let kit = f64::from(self.setting.unedited.height_at(self.line[end].at)) - reading.base;
        let without_kit =
            greater(f64::from(reading.across[1].ground) - kit, reading.water.map_or(f64::MIN, |it| it + FREEBOARD));
        (height - reading.surface()).abs() <= GROUNDED
            || ((height - without_kit).abs() <= GROUNDED && kit.abs() <= f64::from(LOW_WALL))
    }
}

/// A road's own `grade`, or the greatest of the `others` that it lies on where it is steeper than that.
fn held_grade(line: &[Station], grade: f32, others: &[f32]) -> f32 {
    let is_steeper =
        |[a, b]: &[Station; 2]| (b.height - a.height).abs() > f64::from(grade) * (b.along - a.along) + 0.01;
    let steeper = line.array_windows().zip(others).filter(|(pair, _)| is_steeper(pair));
    steeper.fold(grade, |most, (_, &other)| math::max(most, other))
}

/// The metres from each station to the foot of its shoulder.
fn reaches(road: &Road, line: &[Station], depths: &[f32], widens: bool) -> Vec<f32> {
    /// The most metres by which a shoulder narrows along a metre of road.
    const TAPER: f32 = 0.6;
    let widest = *limits::ROAD_SHOULDER.end();
    let shoulder = |&depth: &f32| math::clamp(if widens { BATTER * depth } else { 0.0 }, road.shoulder, widest);
    let mut shoulders = Vec::from_iter(depths.iter().map(shoulder));
    let forwards = (1..line.len()).map(|n| (n - 1, n));
    for (from, to) in forwards.clone().chain(forwards.rev().map(|(to, from)| (from, to))) {
        let run = (line[to].along - line[from].along).abs() as f32;
        shoulders[to] = math::max(shoulders[to], shoulders[from] - TAPER * run);
    }
    shoulders.into_iter().map(|shoulder| road.width / 2.0 + shoulder).collect()
}

/// The stations of each stretch that no fill can carry, and of its bearings.
fn decks(line: &[Station], readings: &[Reading]) -> Vec<Range<usize>> {
    let mut decks: Vec<Range<usize>> = Vec::new();
    for (n, (station, reading)) in line.iter().zip(readings).enumerate() {
        if reading.needs_deck(station.height, 0..3) {
            let end = (n + 1 + BEARING).min(line.len());
            match decks.last_mut().filter(|last| n < last.end + LEAST_GAP) {
                Some(last) => last.end = end,
                None => decks.push(n.saturating_sub(BEARING)..end),
            }
        }
    }
    decks
}

fn crossing(road: &Road, stations: &[Station], readings: &[Reading]) -> Crossing {
    let distance = |n: &usize| readings[*n].across[1].distance;
    let middle = (0..readings.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
    let bed = readings.iter().flat_map(|it| &it.across).map(|spot| spot.ground).fold(f32::MAX, math::min);
    let water_level = readings[middle].water.map_or(bed, |level| level as f32);
    Crossing {
        kind: if (stations[middle].height as f32) < water_level { CrossingKind::Ford } else { CrossingKind::Bridge },
        deck: stations.iter().map(point).collect(),
        width: road.width,
        water_level,
        bed,
        surface: road.surface,
        colour: road.colour,
    }
}

fn point(station: &Station) -> RoadPoint {
    RoadPoint { at: station.at, height: station.height as f32 }
}
