//! One site, leg of a route or edit, checked and made ready for the ground.

use super::bounds::{Bounds, SLACK, WIDEST_RING};
use super::earthworks::{Earthworks, towards};
use super::error::{EditError, sane_height, within};
use super::road::Road;
use super::roadbed::Roadbed;
use super::route::Leg;
use super::setting::Setting;
use super::site::{Pad, SitePlan};
use super::smooth::Blurred;
use super::stroke::Stroke;
use super::{Edit, Stamp, survey};
use crate::deferred::in_the_decoders;
use crate::fingerprint::{Fingerprint, Sink};
use crate::limits;
use crate::position::{ChunkPos, Point};
use crate::toolbox::math;
use crate::units::{CHUNK_SIZE, HEIGHT_LIMIT, Height, Pitch, metres, quantise};
use crate::version::Contract;

#[derive(Debug)]
pub(super) struct PreparedEdit {
    pub plan: Plan,
    pub work: Work,
    /// It changes no height outside these.
    pub bounds: Bounds,
    /// Where it looked at what comes before it, if it did.
    pub reads: Option<Bounds>,
    /// What could not be done as it was asked for.
    pub unmet: Option<EditError>,
}

/// What was asked for.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Plan {
    Site(SitePlan),
    Leg(Leg),
    Edit(Edit),
}

#[derive(Debug)]
pub(super) enum Work {
    /// It is yet to be surveyed, or cannot be built.
    Nothing,
    /// The metres to add, times the image if there is one.
    Add(Stroke, f32, Option<Stamp>),
    Level(Stroke, Height),
    /// With its strength.
    Smooth(Stroke, f32, Blurred),
    /// The factor, and the one layer that it is for.
    Scatter(Stroke, f32, Option<String>),
    Hole(Stroke),
    Road(Box<Roadbed>),
    Site(Pad),
}

impl Plan {
    pub(super) fn site(&self) -> Option<&SitePlan> {
        if let Plan::Site(site) = self { Some(site) } else { None }
    }

    pub(super) fn edit(&self) -> Option<&Edit> {
        if let Plan::Edit(edit) = self { Some(edit) } else { None }
    }

    /// The road, if it is one that was drawn.
    pub(super) fn road(&self) -> Option<&Road> {
        if let Plan::Edit(Edit::Road(road)) = self { Some(road) } else { None }
    }
}

impl PreparedEdit {
    /// Checks all of a plan that does not depend on the ground.
    pub(super) fn checked(plan: Plan) -> Result<PreparedEdit, EditError> {
        let nowhere = Bounds::round(Point::default(), [0.0; 2]);
        let bounds = match &plan {
            Plan::Site(site) => in_the_decoders(|| site.validate()).map(|()| nowhere)?,
            Plan::Leg(leg) => in_the_decoders(|| leg.validate()).map(|()| nowhere)?,
            Plan::Edit(Edit::Road(road)) => road.validate().map(|()| road.bounds())?,
            Plan::Edit(edit) => stroke_of(edit)?.bounds(),
        };
        Ok(PreparedEdit { plan, work: Work::Nothing, bounds, reads: None, unmet: None })
    }

    /// The same plan, fitted to the ground.
    pub(super) fn surveyed(&self, setting: &Setting) -> PreparedEdit {
        let (work, reads, unmet) = match &self.plan {
            Plan::Site(site) => match in_the_decoders(|| Pad::new(site, setting)) {
                Ok(pad) => (Work::Site(pad), None, None),
                Err(error) => (Work::Nothing, None, Some(error)),
            },
            Plan::Leg(leg) => match in_the_decoders(|| leg.find(setting)) {
                (Ok(road), searched) => (Work::Road(road.into()), Some(searched), None),
                (Err(error), searched) => (Work::Nothing, Some(searched), Some(error)),
            },
            Plan::Edit(Edit::Road(road)) => {
                let (roadbed, unmet) = survey::drawn(road, setting);
                (Work::Road(roadbed.into()), Some(road.bounds().grown(survey::APRON)), unmet)
            }
            Plan::Edit(edit) => {
                let work = brushwork(edit, setting);
                let reads = if let Work::Smooth(stroke, ..) = &work { Some(Blurred::apron(stroke)) } else { None };
                (work, reads.map(|apron| self.bounds.grown(apron + WIDEST_RING)), None)
            }
        };
        let bounds = match &work {
            Work::Road(road) => road.bounds(),
            Work::Site(pad) => pad.bounds(),
            _ => self.bounds,
        };
        PreparedEdit { plan: self.plan.clone(), work, bounds, reads, unmet }
    }

    /// Whether it reaches a chunk, or the ring of samples round it that the normals read.
    pub(super) fn touches(&self, pos: ChunkPos, pitch: Pitch) -> bool {
        let (inner, ring) = (CHUNK_SIZE as f32 / 2.0, pitch.metres() + SLACK);
        Bounds::round(pos.centre(), [inner + ring; 2]).meets(self.bounds)
            && match &self.work {
                Work::Add(it, ..) | Work::Level(it, _) | Work::Smooth(it, ..) => {
                    it.overlaps(pos.centre(), inner + ring)
                }
                Work::Hole(it) | Work::Scatter(it, ..) => it.overlaps(pos.centre(), inner),
                Work::Road(road) => road.overlaps(pos, inner + ring),
                Work::Site(pad) => pad.overlaps(pos.centre(), inner + ring),
                Work::Nothing => false,
            }
    }

    /// The chunks that it may touch at some pitch.
    pub(super) fn chunks(&self) -> Vec<ChunkPos> {
        match &self.work {
            Work::Add(it, ..) | Work::Level(it, _) | Work::Smooth(it, ..) | Work::Hole(it) | Work::Scatter(it, ..) => {
                it.chunks()
            }
            Work::Road(road) => road.chunks().collect(),
            Work::Site(_) => self.bounds.grown(WIDEST_RING).chunks().collect(),
            Work::Nothing => Vec::new(),
        }
    }

    /// Changes the heights of a grid of the chunk at `pos`, and gives the furthest that would pass the limit, if any.
    /// The heights are then of no use, and are held at the limit only so that later sums cannot overflow.
    pub(super) fn apply(&self, pos: ChunkPos, contract: Contract, ground: &mut Earthworks) -> Option<(Point, Height)> {
        let (grid, limit, mut excess) = (ground.grid, quantise(HEIGHT_LIMIT), None::<(Point, Height)>);
        let mut each = |stroke: &Stroke, change: &dyn Fn(Height, Point, f32) -> Height| {
            stroke.each(grid, &mut |index, weight| {
                let height = change(ground.heights[index], grid.point(index), weight);
                if height.abs() > excess.map_or(limit, |(_, furthest)| furthest.abs()) {
                    excess = Some((grid.point(index), height));
                }
                let ceiling = if contract == Contract::One { Height::MAX } else { ground.ceiling(index, 1.0) };
                ground.set(index, height.clamp(-limit, limit), ceiling);
            });
        };
        match &self.work {
            Work::Add(stroke, most, image) => each(stroke, &|height, point, weight| {
                let across = || stroke.footprint.across(point.relative_to(stroke.footprint.at));
                height + quantise(most * image.as_ref().map_or(1.0, |image| image.grey(across())) * weight)
            }),
            Work::Level(stroke, level) => each(stroke, &|height, _, weight| towards(height, *level, weight)),
            Work::Smooth(stroke, strength, blurred) => each(stroke, &|height, point, weight| {
                towards(height, blurred.height_at(point).unwrap_or(height), strength * weight)
            }),
            Work::Road(road) => road.grade(pos, ground),
            Work::Site(pad) => pad.grade(ground),
            Work::Hole(_) | Work::Scatter(..) | Work::Nothing => {}
        }
        excess
    }

    /// The most of its height that it adds in the upright square that reaches `half` metres round a point, from 0 to 1.
    pub(super) fn strength(&self, middle: Point, half: f32) -> f32 {
        match &self.work {
            Work::Add(stroke, ..) => stroke.most_weight(middle, half),
            _ => 1.0,
        }
    }

    /// The lowest and the highest that ground between these metres can be afterwards, where it has this strength.
    pub(super) fn widen(&self, [low, high]: [f32; 2], strength: f32) -> [f32; 2] {
        let with = |[low, high]: [f32; 2], level: f32| [math::min(low, level), math::max(high, level)];
        let [low, high] = match &self.work {
            Work::Add(_, most, _) => [low + math::min(most * strength, 0.0), high + math::max(most * strength, 0.0)],
            Work::Level(_, level) => with([low, high], metres(*level)),
            Work::Smooth(.., blurred) => blurred.levels().into_iter().fold([low, high], with),
            Work::Road(road) => road.levels.into_iter().fold([low, high], with),
            Work::Site(pad) => with([low, high], pad.site.level),
            Work::Hole(_) | Work::Scatter(..) | Work::Nothing => return [low, high],
        };
        [low - SLACK, high + SLACK]
    }
}

/// An edit without its stroke, and the points that it is dragged through.
fn undragged(edit: &Edit) -> (&Edit, &[Point]) {
    if let Edit::Stroke { edit, through } = edit { (edit, through) } else { (edit, &[]) }
}

/// The ground under any edit but a road, if its values are in range.
fn stroke_of(edit: &Edit) -> Result<Stroke, EditError> {
    let (still, through) = undragged(edit);
    let (brush, fading) = match still {
        Edit::Raise { brush, height } => sane_height("height", *height).map(|()| (brush, 1.0))?,
        Edit::Stamp { brush, height, .. } if still == edit => sane_height("height", *height).map(|()| (brush, 0.25))?,
        Edit::Flatten { brush, level } => sane_height("level", level.unwrap_or(0.0)).map(|()| (brush, 0.5))?,
        Edit::Smooth { brush, strength } => within("strength", *strength, limits::SHARE).map(|()| (brush, 0.5))?,
        Edit::Scatter { brush, density, .. } => {
            within("density", *density, limits::SCATTER_DENSITY).map(|()| (brush, 0.25))?
        }
        Edit::Hole(brush) => (brush, 0.0),
        _ => return Err(EditError::new("kind", "a stamp, a road or a stroke", "another kind, to be dragged")),
    };
    Stroke::new(brush, through, fading)
}

fn brushwork(edit: &Edit, setting: &Setting) -> Work {
    let stroke = stroke_of(edit).expect("the edit has been checked");
    match undragged(edit).0 {
        Edit::Raise { height, .. } => Work::Add(stroke, *height, None),
        Edit::Stamp { image, height, .. } => Work::Add(stroke, *height, Some(image.clone())),
        Edit::Flatten { brush, level } => {
            Work::Level(stroke, level.map_or_else(|| setting.base.height_at(brush.at), quantise))
        }
        Edit::Smooth { strength, .. } => {
            let blurred = in_the_decoders(|| Blurred::new(&stroke, setting));
            Work::Smooth(stroke, *strength, blurred)
        }
        Edit::Scatter { density, layer, .. } => Work::Scatter(stroke, *density, layer.clone()),
        _ => Work::Hole(stroke),
    }
}

/// With the base, this is all that decides what it does to a chunk.
impl Fingerprint for PreparedEdit {
    fn feed(&self, sink: Sink) {
        match (&self.work, &self.plan) {
            (Work::Road(road), _) => ("road", &**road).feed(sink),
            (Work::Site(pad), _) => ("site", &pad.site).feed(sink),
            (Work::Smooth(.., blurred), Plan::Edit(edit)) => (edit, blurred).feed(sink),
            (Work::Nothing, _) | (_, Plan::Site(_) | Plan::Leg(_)) => "nothing".feed(sink),
            (_, Plan::Edit(edit)) => edit.feed(sink),
        }
    }
}
