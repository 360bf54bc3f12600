//! The `[[site]]` and `[[route]]` tables.

use seamkit_contract::message::excerpt;
use seamkit_contract::{Colour, CrossingKind, Point, Route, SitePlan, Stop, Surface, is_same_name, limits};
use toml::Spanned;

use super::table::{CROSSING, GRADE, material_name, usual_road};
use super::tables;
use crate::file::grammar::Form;
use crate::file::grammar::check::Node;
use crate::file::grammar::read::{Keys, Read, quoted, table};
use crate::file::names::suggest;
use crate::file::problem::{Problem, Span};
use crate::file::syntax::Tree;
use crate::file::values::{HEIGHT, POINT, SURFACE};

/// The value of `site`.
pub(crate) const SITES: Form = Form::List(&Form::Table(SiteTable::TABLE), limits::SITES_OR_ROUTES);
/// The value of `route`.
pub(crate) const ROUTES: Form = Form::List(&Form::Table(RouteTable::TABLE), limits::SITES_OR_ROUTES);

const STOP: Form = Form::Worded(&Form::Either(&[POINT, Form::Text]), "a site's name in quotes, or [x, z] in metres");
/// The metres of a rim that is not given, as far as can be told before there is ground.
const USUAL_RIM: f32 = 20.0;

table! {
    struct SiteTable("this site") {
        /// What routes and the game call it
        name: String = Form::Text;
        /// Its middle, as [x, z] in metres. Without it, a good place is found
        at: Option<Point> = POINT;
        /// The metres from its middle to which it is level
        radius: f32 = Form::Number(limits::SITE_RADIUS), default SitePlan::new("").radius;
        /// The metres beyond that over which it meets the ground. Without it, they follow the cut and the fill
        rim: Option<f32> = Form::Number(limits::SITE_RIM);
        /// Its height. Without it, cut and fill balance
        level: Option<f32> = HEIGHT;
    }
}

table! {
    struct RouteTable("this route") {
        /// Its stops in order, such as ["mill", [900, 1200]]: each is a site's name, or [x, z] in metres
        between: Vec<Spanned<Stop>> = Form::List(&STOP, limits::ROUTE_STOPS);
        /// Metres across the road's level part
        width: f32 = Form::Number(limits::ROAD_WIDTH), default usual_road().width;
        /// The least metres on each side, to meet the ground
        shoulder: f32 = Form::Number(limits::ROAD_SHOULDER), default usual_road().shoulder;
        /// The road's steepest rise over run
        grade: f32 = GRADE, default usual_road().grade;
        /// What the road is made of
        surface: Surface = SURFACE, default quoted(usual_road().surface.name());
        /// The material that it is painted with, in the place of the plain surface
        material: Option<String> = Form::Text;
        /// The road's paint, as "#rrggbb"
        colour: Colour = Form::Colour, default quoted(usual_road().colour);
        /// How the road crosses rivers
        crossing: CrossingKind = CROSSING, default quoted(usual_road().crossing.name());
    }
}

impl Read for Stop {
    fn read(tree: &Tree<'_>) -> Option<Stop> {
        String::read(tree).map(Stop::Site).or_else(|| Point::read(tree).map(Stop::Point))
    }
}

/// A site whose place the file gives.
pub(crate) struct SiteDisc {
    pub at: Point,
    pub radius: f32,
    /// The metres from its middle to about where its rim ends.
    pub reach: f32,
    pub span: Span,
}

/// The sites that have an `at`, which can be read before there is a base.
pub(crate) fn site_discs(tree: &Tree<'_>, text: &str) -> Result<Vec<SiteDisc>, Problem> {
    let disc = |(site, table): (SitePlan, &Tree<'_>)| {
        let reach = site.radius + site.rim.unwrap_or(USUAL_RIM);
        Some(SiteDisc { at: site.at?, radius: site.radius, reach, span: table.get_ref().get("at")?.span() })
    };
    Ok(sites(tree, text)?.into_iter().zip(tables(tree, "site")?).filter_map(disc).collect())
}

pub(super) fn sites(tree: &Tree<'_>, text: &str) -> Result<Vec<SitePlan>, Problem> {
    let site = |SiteTable { name, at, radius, rim, level }| {
        let mut site = SitePlan::new(name);
        (site.at, site.radius, site.rim, site.level) = (at, radius, rim, level);
        site
    };
    Ok(list(tree, text, "site", &SITES)?.into_iter().map(site).collect())
}

/// The routes, each of whose names is that of one of the `sites`.
pub(super) fn routes(tree: &Tree<'_>, text: &str, sites: &[SitePlan]) -> Result<Vec<Route>, Problem> {
    let names = || sites.iter().map(|site| site.name.trim());
    let known = |stop: Spanned<Stop>| match stop.get_ref() {
        Stop::Site(name) if !names().any(|known| is_same_name(known, name)) => {
            let add = "add a `[[site]]` with this `name`, or write a point as [x, z]";
            let mut help = if sites.is_empty() { add.into() } else { suggest(name.trim(), "sites", names()) };
            let has_loose_accent = |name: &str| name.contains(|letter| ('\u{300}'..='\u{36f}').contains(&letter));
            if has_loose_accent(name) != names().any(has_loose_accent) {
                help += "; one name has an accent as a character of its own, which looks the same, so copy the site's";
            }
            Err(Problem::at(stop.span(), format!("this world has no site `{}`", excerpt(name))).help(help))
        }
        _ => Ok(stop.into_inner()),
    };
    let route = |table: RouteTable| {
        let mut route = Route::new(table.between.into_iter().map(known).collect::<Result<Vec<_>, _>>()?);
        (route.width, route.shoulder, route.grade) = (table.width, table.shoulder, table.grade);
        (route.surface, route.colour, route.crossing) = (table.surface, table.colour, table.crossing);
        route.material = material_name(table.material.as_deref());
        Ok(route)
    };
    list(tree, text, "route", &ROUTES)?.into_iter().map(route).collect()
}

fn list<T: Read>(tree: &Tree<'_>, text: &str, key: &str, form: &Form) -> Result<Vec<T>, Problem> {
    tables(tree, key)?;
    tree.get_ref().get(key).map_or(Ok(Vec::new()), |tree| Node { key, tree, text }.read(form))
}
