//! Routes: roads that find their own way.
//!
//! A rough sheet of the land gets a cost for each metre ([`terrain`]), and from that the cost of the rest of the way from
//! anywhere ([`guide`]). That steers a search which drives the road itself, with its heading and its height ([`search`]).
//! What comes out is surveyed like any other road.

mod beaten;
mod guide;
mod search;
mod terrain;

use self::search::Effort;
use self::terrain::{End, KitSheet, Terrain};
use super::bounds::Bounds;
use super::crossing::CrossingKind;
use super::error::{EditError, in_reach};
use super::road::{Road, distance};
use super::roadbed::Roadbed;
use super::setting::Setting;
use super::sheet::Sheet;
use super::site::{SitePlan, is_same_name};
use super::survey;
use crate::colour::Colour;
use crate::limits;
use crate::message::excerpt;
use crate::position::Point;
use crate::surface::Surface;
use crate::toolbox::math;
use crate::units::metres;
use crate::version::Contract;

/// The most metres from one stop to the next, as the crow flies.
const LONGEST_LEG: f64 = 20_000.0;
/// Where no way is found, the grade is tried so many times as steep, to say what would work.
const STEEPER: [f32; 4] = [1.5, 2.5, 5.0, 12.0];
/// Each search is made only if those before it found no way, or one that the true ground does not allow.
const ATTEMPTS: [Effort; 5] = [
    Effort { share: 0.88, earthwork: 12.0, bank: 1.0, haste: 1.35, seeks_roads: true, states: 25_000 },
    Effort { share: 0.88, earthwork: 22.0, bank: 1.0, haste: 2.5, seeks_roads: true, states: 60_000 },
    Effort { share: 0.88, earthwork: 30.0, bank: 1.2, haste: 4.0, seeks_roads: false, states: 120_000 },
    Effort { share: 0.75, earthwork: 40.0, bank: 1.6, haste: 8.0, seeks_roads: false, states: 250_000 },
    Effort { share: 0.6, earthwork: 45.0, bank: 3.0, haste: 6.0, seeks_roads: true, states: 400_000 },
];

/// A road that finds its own way from stop to stop: within its grade, round the sea, the lakes and other sites, and along
/// the roads that are there. Start from [`Route::new`] and change the fields, which are those of a [`Road`].
///
/// ```
/// # use seamkit_contract::{CrossingKind, Route};
/// let mut lane = Route::new(["mill", "market"]);
/// lane.width = 3.0;
/// lane.crossing = CrossingKind::Ford;
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// From 2 to 100 stops, each within 20 km of the last.
    pub between: Vec<Stop>,
    /// As [`Road::width`].
    pub width: f32,
    /// As [`Road::shoulder`].
    pub shoulder: f32,
    /// As [`Road::grade`].
    pub grade: f32,
    /// As [`Road::surface`].
    pub surface: Surface,
    /// As a road's [material](Road::material).
    pub material: Option<String>,
    /// As [`Road::colour`].
    pub colour: Colour,
    /// As [`Road::crossing`].
    pub crossing: CrossingKind,
}

/// Where a [`Route`] goes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Stop {
    /// The middle of the site with this name.
    Site(String),
    /// A point on the ground.
    Point(Point),
}

/// The part of a route between two stops that follow one another.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Leg {
    /// The place of its route among the world's, and of its first stop in that.
    pub route: usize,
    pub first: usize,
    stops: [Stop; 2],
    /// Without its points.
    road: Road,
}

impl Route {
    /// A dirt road between these names of sites, [`Point`]s or [`Stop`]s.
    pub fn new(between: impl IntoIterator<Item = impl Into<Stop>>) -> Route {
        let Road { width, shoulder, grade, surface, colour, crossing, .. } = Road::new([Point::default()]);
        Route {
            between: between.into_iter().map(Into::into).collect(),
            width,
            shoulder,
            grade,
            surface,
            material: None,
            colour,
            crossing,
        }
    }

    /// `route` is its place among the world's.
    pub(super) fn legs(&self, route: usize) -> Result<Vec<Leg>, EditError> {
        let Route { ref between, width, shoulder, grade, surface, ref material, colour, crossing } = *self;
        if !limits::ROUTE_STOPS.contains(&between.len()) {
            let (least, most) = limits::ROUTE_STOPS.into_inner();
            let value = format!("a list of {}", between.len());
            return Err(EditError::new("between", value, format_args!("a list of {least} to {most} stops")));
        }
        let road =
            Road { points: Vec::new(), width, shoulder, grade, surface, material: material.clone(), colour, crossing };
        let leg = |first: usize| Leg {
            route,
            first,
            stops: [first, first + 1].map(|n| between[n].clone()),
            road: road.clone(),
        };
        Ok((0..between.len() - 1).map(leg).collect())
    }
}

impl Leg {
    pub(super) fn validate(&self) -> Result<(), EditError> {
        self.road.validate_section()?;
        self.stops
            .iter()
            .try_for_each(|stop| if let Stop::Point(at) = stop { in_reach("between", *at) } else { Ok(()) })
    }

    /// Refuses stops that lie too far apart, as far as can be told before any way is searched for.
    pub(super) fn check_among(&self, sites: &[SitePlan]) -> Result<(), EditError> {
        let place = |stop: &Stop| match stop {
            Stop::Site(name) => sites.iter().find(|site| is_same_name(&site.name, name))?.at,
            Stop::Point(at) => Some(*at),
        };
        self.validate()?;
        place(&self.stops[0]).zip(place(&self.stops[1])).map_or(Ok(()), |ends| self.check_length(ends.into()))
    }

    fn check_length(&self, [start, end]: [Point; 2]) -> Result<(), EditError> {
        if (1.0..=LONGEST_LEG).contains(&distance(start, end)) {
            return Ok(());
        }
        let [from, to] = &self.stops;
        let expected = "two stops from 1 m to 20 km apart; put another between those that are further";
        Err(EditError::new("between", format_args!("{from} to {to}"), expected))
    }

    /// Its road, and the ground that was searched for it.
    pub(super) fn find(&self, setting: &Setting) -> (Result<Roadbed, EditError>, Bounds) {
        let mut searched = Bounds::round(Point::default(), [0.0; 2]);
        (self.search(setting, &mut searched), searched.grown(survey::APRON + self.road.width))
    }

    fn search(&self, setting: &Setting, searched: &mut Bounds) -> Result<Roadbed, EditError> {
        if setting.base.contract() == Contract::One {
            return Err(EditError::new("contract", 1, "2 or more in a world that has routes"));
        }
        let ([from, to], grade) = (&self.stops, self.road.grade);
        let ends = [end(from, setting)?, end(to, setting)?];
        let refuse = |expected: &str| Err(EditError::new("between", format_args!("{from} to {to}"), expected));
        self.check_length([ends[0].at, ends[1].at])?;
        match self.within(grade, &ends, usize::MAX, setting, searched) {
            Ok(roadbed) => Ok(roadbed),
            Err(NoWay::Parted) => {
                refuse("stops that land joins: the sea, a lake, a site or the world's edge lies between these")
            }
            Err(NoWay::TooSteep) => {
                let steeper = STEEPER.iter().map(|times| (grade * times * 100.0).ceil() / 100.0);
                let mut steeper = steeper.filter(|it| limits::ROAD_GRADE.contains(it));
                let works = steeper.find(|&grade| self.within(grade, &ends, 2, setting, searched).is_ok());
                let (such_as, [low, high]) =
                    (works.map_or(String::new(), |it| format!(", such as {it}")), ends.map(|end| end.height));
                let why = format!("no way within it was found from {from}, at {low:.0} m, to {to}, at {high:.0} m");
                Err(EditError::new("grade", grade, format_args!("steeper{such_as}: {why}")))
            }
        }
    }

    /// Its road at a grade, from so many `attempts` at most.
    fn within(
        &self,
        grade: f32,
        ends: &[End; 2],
        mut attempts: usize,
        setting: &Setting,
        searched: &mut Bounds,
    ) -> Result<Roadbed, NoWay> {
        // A long climb needs room for its switchbacks, and a bay may have to be gone round.
        let climb = (ends[1].height - ends[0].height).abs() / grade;
        let near = math::clamp(0.3 * math::max(distance(ends[0].at, ends[1].at) as f32, climb), 400.0, 3000.0);
        let (section, mut failure) = (Road { grade, ..self.road.clone() }, NoWay::Parted);
        for margin in [near, 3.0 * near + 1000.0] {
            let bounds = Bounds::of(ends.iter().map(|end| end.at)).grown(margin);
            let mut land = KitSheet::new(Sheet::new(setting.unedited, bounds), ends, setting);
            let (mut terrain, mut has_kits) = (Terrain::new(&section, ends, land.sheet.clone(), setting), false);
            *searched = land.sheet.bounds();
            for effort in ATTEMPTS {
                attempts = attempts.checked_sub(1).ok_or(failure)?;
                let grade = effort.share * grade;
                let way = |terrain: &Terrain| {
                    Some(search::way(terrain, &guide::to_goal(terrain, grade, effort.seeks_roads)?, grade, effort))
                };
                let Some(found) = way(&terrain) else { break };
                failure = NoWay::TooSteep;
                let Some(mut points) = found else { continue };
                if !has_kits && land.add_kits(&points, terrain::TOWERING, setting) {
                    (terrain, has_kits) = (Terrain::new(&section, ends, land.sheet.clone(), setting), true);
                    points = way(&terrain).flatten().unwrap_or(points);
                }
                let road = Road { points: points.into_iter().map(Into::into).collect(), ..section.clone() };
                if let Some((mut roadbed, None)) = road.validate().is_ok().then(|| survey::found(&road, setting)) {
                    roadbed.surveyed.route = Some(self.route);
                    return Ok(roadbed);
                }
            }
        }
        Err(failure)
    }
}

/// Why a leg has no road.
#[derive(Clone, Copy)]
enum NoWay {
    /// No land joins its stops.
    Parted,
    TooSteep,
}

fn end(stop: &Stop, setting: &Setting) -> Result<End, EditError> {
    let refuse = |expected: &str| Err(EditError::new("between", format_args!("a list with {stop}"), expected));
    match stop {
        Stop::Site(name) => match setting.sites().find(|pad| is_same_name(&pad.site.name, name)) {
            Some(pad) => Ok(End { at: pad.site.at, height: pad.site.level }),
            None => refuse("a list of points, and of the names of the world's sites"),
        },
        &Stop::Point(at)
            if !setting.unedited.blocks.contains(at.chunk())
                && !setting.unedited.blocks.contains(at.offset(-1.0, -1.0).chunk()) =>
        {
            refuse("a list of places in the world, in metres")
        }
        &Stop::Point(at) => {
            let (height, water) = (setting.height_at(at), setting.base.water_level_at(at).map_or(f32::MIN, metres));
            let is_river = setting.base.water_distance_at(at) < 0.0;
            if height < water && !is_river {
                return refuse("a list of places on land, and that one is in the sea");
            }
            Ok(End { at, height: math::max(height, water + 0.8) })
        }
    }
}

impl From<Point> for Stop {
    fn from(at: Point) -> Stop {
        Stop::Point(at)
    }
}

impl From<&str> for Stop {
    fn from(name: &str) -> Stop {
        Stop::Site(name.into())
    }
}

impl std::fmt::Display for Stop {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Stop::Site(name) => write!(f, "\"{}\"", excerpt(name)),
            Stop::Point(at) => at.fmt(f),
        }
    }
}
