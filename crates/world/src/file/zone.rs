//! The `[[zone]]` tables.

use seamkit_contract::{Figure, Point, Registry, drawing_limits, limits};
use toml::Spanned;

use super::grammar::read::{Keys, table};
use super::grammar::{Form, Rule};
use super::problem::Problem;
use super::recipe::RecipeTable;
use super::values::POINT;
use crate::layout::{Zone, ZoneError};
use crate::world::World;

/// The value of `zone`.
pub(crate) const ZONES: Form = Form::List(&Form::Table(ZoneTable::TABLE), drawing_limits::AREAS);

const ADD_RADIUS: &str = "add a line `radius = ...`, in metres; or, for the area inside some points, write `outline`";
/// What must hold between the keys of a figure.
pub(super) const ONE_FIGURE: &[Rule] = &[
    Rule::OneOf {
        keys: &["at", "outline", "points"],
        help_for_both: "it is a circle (`at`), an `outline` or a stroke (`points`); remove one",
        help_for_none: Some("add `at = [x, z]` and a `radius`, or `outline = [[x, z], ...]`, in metres"),
    },
    Rule::Needs { keys: &["at", "points"], needed: "radius", help: ADD_RADIUS },
    Rule::NotBoth {
        keys: ["outline", "radius"],
        help: "remove `radius`, or write `points` for a stroke along the line",
    },
];

table! {
    /// A `[[zone]]` as it was written.
    pub(crate) struct ZoneTable("this zone", ONE_FIGURE) {
        /// The middle of a circle, as [x, z] in metres
        at: Option<Point> = POINT;
        /// Metres from the middle of a circle or a stroke to its edge
        radius: Option<f32> = Form::Positive(*limits::POSITION.end());
        /// The corners of an area, each as [x, z] in metres
        outline: Option<Vec<Point>> = Form::List(&POINT, 3..=usize::MAX);
        /// The line of a stroke, each point as [x, z] in metres
        points: Option<Vec<Point>> = Form::List(&POINT, 1..=usize::MAX);
        ..recipe: RecipeTable
    }
}

/// `world` with these zones over its layout.
pub(crate) fn apply(tables: &[Spanned<ZoneTable>], world: World, registry: &Registry) -> Result<World, Problem> {
    let zones = tables.iter().map(|table| table.get_ref().zone(registry)).collect::<Result<_, _>>()?;
    world.with_zones(zones).map_err(|error| {
        let problem = Problem::of_file(&error);
        match error {
            ZoneError::OverBlocks => problem
                .mark(tables[0].span(), "")
                .help("write a `[map]` or an `[auto]` in place of the `[[block]]` tables, or make this one a block"),
            ZoneError::Zone { zone, .. } => problem.mark(tables[zone].span(), ""),
            ZoneError::TooLong { zone } => {
                problem.mark(tables[zone].span(), "").help("draw large zones with fewer points, or as outlines")
            }
            ZoneError::Kit(_) => problem,
        }
    })
}

impl ZoneTable {
    fn zone(&self, registry: &Registry) -> Result<Zone, Problem> {
        Ok(Zone::new(self.recipe.resolve(registry)?, figure(self.at, self.radius, &self.outline, &self.points)))
    }
}

/// The figure of keys that obey [`ONE_FIGURE`].
pub(super) fn figure(
    at: Option<Point>,
    radius: Option<f32>,
    outline: &Option<Vec<Point>>,
    points: &Option<Vec<Point>>,
) -> Figure {
    match (at, outline) {
        (Some(at), _) => Figure::Circle(at, radius.unwrap_or_default()),
        (_, Some(outline)) => Figure::Outline(outline.clone()),
        _ => Figure::Stroke(points.clone().unwrap_or_default(), radius.unwrap_or_default()),
    }
}
