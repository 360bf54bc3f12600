//! A site in its place, and what it does to the ground.

use super::{SitePlan, is_same_name, place};
use crate::base::{Base, Drawing, DrawnItem, Figure};
use crate::colour::rgb;
use crate::edit::bounds::Bounds;
use crate::edit::earthworks::{Earthworks, Grading};
use crate::edit::error::EditError;
use crate::edit::roadbed::CLAIM;
use crate::edit::setting::Setting;
use crate::edit::survey::BATTER;
use crate::edit::surveyed::SurveyedSite;
use crate::field::Field;
use crate::grid::Grid;
use crate::kit::Paint;
use crate::message::excerpt;
use crate::position::Point;
use crate::seed::Seed;
use crate::surface::Surface;
use crate::toolbox::{Noise, math};
use crate::units::{Pitch, metres, quantise};
use crate::version::Contract;

/// The ground is level so many metres beyond the radius, so that every cell within it is level at any pitch.
const MARGIN: f32 = 6.0;
/// The least metres from a site to a river or a lake.
const LEAST_BANK: f32 = 4.0;
/// The metres that a site keeps above the water beside it.
const FREEBOARD: f32 = 1.0;
/// The least and the most metres of a rim that is not given.
const RIMS: [f32; 2] = [20.0, 200.0];

#[derive(Debug)]
pub(in crate::edit) struct Pad {
    pub site: SurveyedSite,
}

impl Pad {
    pub(in crate::edit) fn new(plan: &SitePlan, setting: &Setting) -> Result<Pad, EditError> {
        if setting.base.contract() == Contract::One {
            return Err(EditError::new("contract", 1, "2 or more in a world that has sites"));
        }
        if setting.sites().any(|other| is_same_name(&other.site.name, &plan.name)) {
            return Err(EditError::new("name", plan.quoted(), "a name that no other site has"));
        }
        plan.at.map_or_else(|| place::find(plan, setting), |at| Pad::at(plan, at, setting))
    }

    /// The site with its middle at a point, if it can be level and dry there.
    pub(super) fn at(plan: &SitePlan, at: Point, setting: &Setting) -> Result<Pad, EditError> {
        let (base, radius) = (setting.base, plan.radius);
        let refuse = |expected: String| Err(EditError::new("at", at, expected));
        if !setting.unedited.blocks.contains(at.chunk()) {
            let [first, last] = setting.unedited.blocks.corners();
            let (low, high) = (first.origin(), last.offset(1, 1).origin());
            return refuse(format!("in the world, whose chunks lie between {low} and {high} m"));
        }
        if let Some(Pad { site }) = setting.sites().find(|other| other.is_near(at, radius + MARGIN)) {
            let least = site.radius + radius + 2.0 * MARGIN;
            return refuse(format!("at least {least} m from the middle of the site \"{}\"", excerpt(&site.name)));
        }
        let sea = base.sea_level().map_or(f32::MIN, metres);
        if plan.level.is_none() && metres(base.height_at(at)) < sea && base.water_level_at(at) == base.sea_level() {
            return refuse("on land, and this is in the sea".into());
        }
        let [x, z] = at.ticks();
        let step = if radius > 100.0 { Pitch::Four } else { Pitch::Two };
        let grid =
            Grid { x, z, step: step.ticks(), width: 1, depth: 1 }.grown(((radius + 20.0) / step.metres()) as usize);
        let (mut water, mut sum, mut count) = (sea, 0.0, 0.0);
        for point in (0..grid.len()).map(|index| grid.point(index)) {
            let [dx, dz] = point.relative_to(at);
            let beyond = math::length(dx, dz) - radius;
            if beyond <= 0.0 && base.water_distance_at(point) < LEAST_BANK {
                let [x, z] = point.metres();
                return refuse(format!(
                    "clear of {}, which comes into the site at ({x:.0}, {z:.0})",
                    water_at(base, point)
                ));
            }
            if beyond <= 0.0 {
                (sum, count) = (sum + f64::from(setting.height_at(point)), count + 1.0);
            }
            if beyond <= 2.0 * MARGIN {
                water = math::max(water, base.water_level_at(point).map_or(sea, metres));
            }
        }
        if let Some(level) = plan.level.filter(|&level| level < water + 0.3) {
            let least = ((water + 0.3) * 10.0).ceil() / 10.0;
            return Err(EditError::new(
                "level",
                level,
                format_args!("at least {least}, to be above the water beside it"),
            ));
        }
        // A quarter of a metre is exact in every format.
        let level = plan.level.unwrap_or((4.0 * math::max((sum / count) as f32, water + FREEBOARD)).ceil() / 4.0);
        let rim = plan.rim.unwrap_or_else(|| rim(at, radius, level, setting));
        let mut pad = Pad { site: SurveyedSite { name: plan.name.trim().into(), at, level, radius, rim } };
        let narrowest = plan.rim.unwrap_or(math::max(rim / 2.0, RIMS[0]));
        while let Err(error) = pad.spare_crests(plan, &base.settings().drawing) {
            pad.site.rim -= 4.0;
            if pad.site.rim < narrowest {
                return Err(error);
            }
        }
        Ok(pad)
    }

    /// Refuses to take a peak or a pass from its height, unless the site stands on that at a level that is given.
    fn spare_crests(&self, plan: &SitePlan, drawing: &Drawing) -> Result<(), EditError> {
        for (n, range) in drawing.ranges.iter().enumerate() {
            for &(point, height) in range.points.iter().filter(|it| plan.level.is_none() || !self.covers(it.0)) {
                let left = math::mix(height, self.site.level, self.weight(self.distance(point)));
                if (left - height).abs() > math::max(0.05 * height.abs(), 5.0) {
                    let range = drawing.called(DrawnItem::Range(n));
                    let other = if self.covers(point) { "give a `level`" } else { "give a narrower `rim`" };
                    let harm = format!("the site would take that from {height} m to {left:.0} m");
                    let expected = format!("further from the point {point} of {range}, since {harm}; or {other}");
                    return Err(EditError::new("at", self.site.at, expected));
                }
            }
        }
        Ok(())
    }

    pub(in crate::edit) fn bounds(&self) -> Bounds {
        Bounds::round(self.site.at, [self.reach(); 2])
    }

    /// Whether it reaches into the upright square of `half` metres round a point.
    pub(in crate::edit) fn overlaps(&self, middle: Point, half: f32) -> bool {
        let [dx, dz] = middle.relative_to(self.site.at).map(|metres| math::max(metres.abs() - half, 0.0));
        math::length(dx, dz) < self.reach()
    }

    /// Whether a point is within `margin` metres of its level ground.
    pub(in crate::edit) fn is_near(&self, point: Point, margin: f32) -> bool {
        self.distance(point) < self.level_to() + margin
    }

    /// Whether nothing may stand or lie at a point.
    pub(in crate::edit) fn covers(&self, point: Point) -> bool {
        self.is_near(point, 0.0)
    }

    /// How far the ground goes to its level at some metres from its middle, from 0 to 1.
    pub(in crate::edit) fn weight(&self, distance: f32) -> f32 {
        math::ramp(distance, self.reach(), self.level_to())
    }

    pub(in crate::edit) fn grade(&self, ground: &mut Earthworks) {
        let (grid, level) = (ground.grid, quantise(self.site.level));
        for index in grid.within(self.site.at, self.reach()) {
            let distance = self.distance(grid.point(index));
            if distance < self.reach() {
                let claim = math::ramp(distance, self.level_to() + CLAIM, self.level_to());
                // Beside water its fill is as steep as it must be, like a quay.
                let steepness = 1.0 / math::max(math::ramp(distance, self.site.radius, self.level_to() + MARGIN), 1e-4);
                let ceiling = ground.ceiling(index, steepness);
                ground.grade(index, Grading { level, weight: self.weight(distance), claim, yields: true, ceiling });
            }
        }
    }

    /// Wears the paint down to trodden earth: most in the middle, and in patches towards the edge.
    pub(in crate::edit) fn coat(&self, grid: Grid, paint: Paint) -> Paint {
        let (radius, earth) = (self.site.radius, rgb(0xa8926c));
        let wear = Noise::new(14.0).octaves(3).gain(0.6).fill(Seed::new(0).named("site"), grid);
        let out = Field::from_fn(grid, |index| self.distance(grid.point(index)) / radius);
        let trodden = out.zip(&wear, |out, wear| 0.3 * math::ramp(out + 0.1 * wear, 0.9, 0.7));
        let bare =
            out.zip(&wear, |out, wear| 0.85 * math::ramp(out + 0.45 * wear, 0.75, 0.25) * math::ramp(out, 1.0, 0.8));
        paint.tint(earth, trodden).over(Surface::Dirt, earth, bare)
    }

    /// The metres from its middle to the foot of its rim.
    pub(in crate::edit) fn reach(&self) -> f32 {
        self.site.radius + self.site.rim
    }

    /// The metres from its middle to which it is in fact level.
    pub(in crate::edit) fn level_to(&self) -> f32 {
        self.site.radius + math::min(MARGIN, 0.3 * self.site.rim)
    }

    fn distance(&self, point: Point) -> f32 {
        let [dx, dz] = point.relative_to(self.site.at);
        math::length(dx, dz)
    }
}

/// What to call the water at a point. Natural water keeps out of a site that has a place, so it is the nearest drawn.
fn water_at(base: &Base, point: Point) -> String {
    let drawing = &base.settings().drawing;
    let lakes = drawing.lakes.iter().enumerate().map(|(n, it)| (it.figure.distance(point), DrawnItem::Lake(n)));
    let course = |points: &[Point]| math::max(Figure::Stroke(points.into(), 0.0).distance(point), MARGIN);
    let rivers = drawing.rivers.iter().enumerate().map(|(n, it)| (course(&it.points), DrawnItem::River(n)));
    // A river runs on from its last point, and a lake has an outlet.
    let nearest = lakes.chain(rivers).filter(|it| it.0 < 100.0).min_by(|a, b| a.0.total_cmp(&b.0));
    nearest.map_or("a river or a lake".into(), |(_, item)| drawing.called(item))
}

/// The metres of a rim that is gentle enough for the deepest cut or fill round a site.
fn rim(at: Point, radius: f32, level: f32, setting: &Setting) -> f32 {
    const RAYS: usize = 32;
    let depth = |ray: usize| {
        let (angle, out) = (ray as f32 * std::f32::consts::TAU / RAYS as f32, radius + 2.0 * MARGIN);
        (setting.height_at(at.offset(out * math::cos(angle), out * math::sin(angle))) - level).abs()
    };
    math::clamp((MARGIN + 1.5 * BATTER * (0..RAYS).map(depth).fold(0.0, math::max)).ceil(), RIMS[0], RIMS[1])
}
