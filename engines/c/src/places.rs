//! Sites, roads and bridges.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr;

use seamkit::roads::{CrossingKind, RoadPoint, SurveyedRoad, SurveyedSite};

use crate::argument::owner;
use crate::error::{Error, guard};
use crate::owned::{Owned, Storage};
use crate::query::Surface;
use crate::terrain::{Terrain, live};
use crate::vector::Double3;

/// A world's sites and roads, as they lie on the ground.
#[repr(C)]
pub struct Places {
    /// How many sites there are.
    pub site_count: usize,
    /// The sites, in the world file's order.
    pub sites: *const Site,
    /// How many roads there are.
    pub road_count: usize,
    /// The roads of the routes, and then those of the edits.
    pub roads: *const Road,
}

/// A named place that is level, dry and clear of scatter.
#[repr(C)]
pub struct Site {
    /// Its name, which no other site has.
    pub name: *const c_char,
    /// Its middle, on the ground.
    pub at: Double3,
    /// The metres from its middle to which it is level.
    pub radius: f32,
}

/// A road. A route has one for each two stops that follow one another.
#[repr(C)]
pub struct Road {
    /// How many points its line has.
    pub point_count: usize,
    /// Its centre line, over its bridges too, with a point about every 2 m.
    pub points: *const Double3,
    /// The name of the site on which it starts, or null.
    pub from_site: *const c_char,
    /// The name of the site on which it ends, or null.
    pub to_site: *const c_char,
    /// How many bridges and fords it has.
    pub crossing_count: usize,
    /// Those, in order. One that it shares with an earlier road is only that road's.
    pub crossings: *const Crossing,
    /// Metres across its level part.
    pub width: f32,
    /// What it is made of.
    pub surface: Surface,
}

/// A bridge or a ford.
#[repr(C)]
pub struct Crossing {
    /// How many points its deck has: 2 or more.
    pub point_count: usize,
    /// The centre line of the top of its deck, from bank to bank.
    pub points: *const Double3,
    /// Metres across the deck.
    pub width: f32,
    /// The height of the water at it, in metres.
    pub water_level: f32,
    /// Whether it is a bridge, and not a ford.
    pub is_bridge: bool,
}

/// Lists the sites and the roads, with the roads of the edits so far.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_terrain_places(
    terrain: Option<&Terrain>,
    places: Option<&mut MaybeUninit<*mut Places>>,
) -> *mut Error {
    guard(|| {
        let (places, world) = (owner(places, "places")?, live(terrain)?.world());
        *places = Owned::new(|storage| Places {
            site_count: world.sites().count(),
            sites: storage.each(world.sites(), site),
            road_count: world.roads().count(),
            roads: storage.each(world.roads(), road),
        })
        .into_raw();
        Ok(())
    })
}

fn site(site: &SurveyedSite, storage: &mut Storage) -> Site {
    Site { name: storage.text(&site.name), at: Double3::at(site.at, site.level), radius: site.radius }
}

fn road(road: &SurveyedRoad, storage: &mut Storage) -> Road {
    let [from_site, to_site] =
        road.between.each_ref().map(|name| name.as_ref().map_or(ptr::null(), |it| storage.text(it)));
    Road {
        point_count: road.line.len(),
        points: line(&road.line, storage),
        from_site,
        to_site,
        crossing_count: road.crossings.len(),
        crossings: storage.each(&road.crossings, |crossing, storage| Crossing {
            point_count: crossing.deck.len(),
            points: line(&crossing.deck, storage),
            width: crossing.width,
            water_level: crossing.water_level,
            is_bridge: crossing.kind == CrossingKind::Bridge,
        }),
        width: road.width,
        surface: road.surface.into(),
    }
}

fn line(points: &[RoadPoint], storage: &mut Storage) -> *const Double3 {
    storage.list(points.iter().map(|point| Double3::at(point.at, point.height)))
}
