//! Drawn geography, laid over the natural land.
//!
//! A drawing is [`plan`]ned once: each thing becomes a [`form`] that fits the land, and each natural river that is cut
//! off gets a [new way](diversions). Forms [`shape`] the land, and those that lie together make an [`inset`], which has
//! levels of its own to erode it. Outside the insets, the land keeps every bit, but for the [`remnants`] of those rivers,
//! and for those that widen by [`gathering`] them.

mod crest;
mod curve;
mod diversions;
mod form;
mod gathering;
mod ground;
mod inset;
mod lake;
mod plan;
mod profile;
mod remnants;
mod river;
mod room;
mod search;
mod shape;
mod streams;
mod survey;

use std::sync::Arc;

pub(super) use self::ground::DrawnGround;
use self::inset::Inset;
use self::remnants::Remnants;
pub(super) use self::room::lowlands;
use self::shape::{DEEPEST, Setting};
use self::survey::Survey;
use super::erosion::Erosion;
use super::geology::runoff;
use super::rivers::NearWaters;
use super::sampler::Sampler;
use super::source::Source;
use super::tile::Plane;
use crate::base::batch::Batch;
use crate::base::cache::Cache;
use crate::base::drawing::{DrawingError, DrawnRange};
use crate::base::settings::BaseSettings;
use crate::base::water::RiverPoint;
use crate::field::Field;
use crate::position::ChunkPos;
use crate::toolbox::math;
use crate::units::CHUNK_SIZE;

/// No stretch of river reaches further from one of its stations, in metres.
const STRETCH_REACH: f32 = 60.0;
/// Where heights are given, the snow line lies at least this share of the way up the highest drawn peak.
const SNOWY: f32 = 0.55;
/// Ranges catch this many times the rain of the land round them.
const RAIN: f32 = 1.3;

/// All that is drawn on a land.
pub(super) struct Insets {
    natural: Arc<Erosion>,
    setting: Setting,
    all: Vec<Inset>,
    remnants: Remnants,
    /// By an inset's place among them.
    erosions: Cache<Erosion>,
    runoff: f32,
    /// The metres from the lowlands to the usual snow line. On given heights it suits the drawn peaks too.
    pub snow: f32,
    /// The most metres that a natural river's bank has moved outwards.
    pub gain: f32,
    /// What no form passes: `[low, high]` in metres.
    pub limits: [f32; 2],
}

impl Insets {
    /// `datum` is the height of the sea, or else of the lowlands.
    pub(super) fn new(
        natural: &Arc<Erosion>,
        settings: &BaseSettings,
        datum: f32,
    ) -> Result<Insets, Box<DrawingError>> {
        let (mut survey, [lowlands, mut snow]) = (Survey::new(natural), natural.proportions.climate);
        let streams = plan::plan(&settings.drawing, &mut survey, datum)?;
        if matches!(natural.source, Source::Given(_)) {
            let summits = settings.drawing.ranges.iter().map(DrawnRange::summit);
            snow = summits.fold(snow, |snow, summit| math::max(snow, SNOWY * (summit - lowlands)));
        }
        let levels = survey.forms.iter().flat_map(|form| &form.stations).map(|it| it.level).chain(settings.sea_level);
        let [low, high] =
            levels.fold([f32::MAX, f32::MIN], |[low, high], it| [math::min(low, it), math::max(high, it)]);
        Ok(Insets {
            natural: natural.clone(),
            setting: survey.setting,
            gain: streams.kept().map(|line| survey.remnants.gain(line)).fold(0.0, math::max),
            all: Inset::all(survey.forms, &streams, &survey.remnants),
            remnants: survey.remnants,
            erosions: Cache::new(12),
            runoff: RAIN * runoff(&Field::constant(1, settings.land.moisture))[0],
            snow,
            limits: [low - DEEPEST, high + DEEPEST],
        })
    }

    /// For points that lie `pitch` metres apart, a sampler of each inset that changes them, with how much it does.
    pub(super) fn samplers(&self, batch: &Batch, pitch: f32) -> Vec<(Sampler, Field)> {
        let sampler = |erosion: Arc<Erosion>| {
            let sampler = Sampler::new(&erosion, erosion.level_for(pitch), batch);
            let change = sampler.plane(Plane::Change);
            (sampler, change)
        };
        self.near(batch, 0.0).filter_map(|(_, erosion)| erosion).map(sampler).collect()
    }

    /// Changes the natural water within `margin` metres of some points to what the drawing makes of it.
    pub(super) fn rework(&self, waters: &mut NearWaters, batch: &Batch, margin: f32) {
        let (mut own, bounds) =
            (NearWaters { lines: Vec::new(), lakes: Vec::new() }, batch.bounds(margin + STRETCH_REACH));
        for (inset, erosion) in self.near(batch, margin + STRETCH_REACH) {
            waters.lines.retain(|(_, line)| !self.setting.buries(&inset.forms, line));
            if !waters.lakes.is_empty() {
                let clear = self.setting.shape(&inset.forms, batch, Field::constant(batch.x.count(), 0.0)).clear;
                waters.lakes.iter_mut().for_each(|(distance, ..)| *distance = distance.max(&-&clear));
            }
            let is_near = |line: &[RiverPoint]| {
                let (place, half) = (line[0].point.relative_to(batch.origin), line[0].half_width);
                (0..2).all(|axis| place[axis] + half > bounds[axis][0] && place[axis] - half < bounds[axis][1])
            };
            let drawn = inset.stretches.iter().filter(|it| is_near(&it.1));
            own.lines.extend(drawn.map(|(pos, line)| ([pos.x, pos.z], line.clone())));
            own.lines.extend(erosion.into_iter().flat_map(|it| it.waters_near(batch, batch, margin, 0.0).lines));
            for form in inset.forms.iter().filter(|form| form.is_still()) {
                own.lakes.extend(form.measure(batch).map(|it| (it.edge, form.stations[0].level, 1.0)));
            }
        }
        waters.lines.extend(own.lines);
        waters.lines.retain_mut(|(_, line)| self.remnants.keeps(line));
        waters.lakes.extend(own.lakes);
    }

    /// The same for the stretches that a chunk owns.
    pub(super) fn rework_stretches(&self, stretches: &mut Vec<Vec<RiverPoint>>, pos: ChunkPos) {
        let mut own = Vec::new();
        for (inset, erosion) in self.near(&Batch::of(&[pos.centre()]), CHUNK_SIZE as f32 + STRETCH_REACH) {
            stretches.retain(|line| !self.setting.buries(&inset.forms, line));
            own.extend(inset.stretches.iter().filter(|it| it.0 == pos).map(|it| it.1.clone()));
            own.extend(erosion.into_iter().flat_map(|it| it.stretches_of(pos)));
        }
        stretches.extend(own);
        stretches.retain_mut(|line| self.remnants.keeps(line));
    }

    /// The hash of each inset that may change the land within `margin` metres of a chunk.
    pub(super) fn hashes_near(&self, pos: ChunkPos, margin: f32) -> Vec<u64> {
        let batch = Batch::of(&[pos.centre()]);
        self.all.iter().filter(|it| it.touches(&batch, margin + 0.5 * CHUNK_SIZE as f32)).map(|it| it.hash).collect()
    }

    /// The same of the rivers that have shrunk or grown, if any are near.
    pub(super) fn remnants_near(&self, pos: ChunkPos, margin: f32) -> Option<u64> {
        self.remnants.hash_near(pos.centre(), margin + 0.5 * CHUNK_SIZE as f32)
    }

    /// Each inset that comes within so many metres of some points, with its erosion if it moves any ground.
    fn near<'a>(&'a self, batch: &'a Batch, metres: f32) -> impl Iterator<Item = (&'a Inset, Option<Arc<Erosion>>)> {
        (0..).zip(&self.all).filter(move |(_, inset)| inset.touches(batch, metres)).map(|(index, inset)| {
            let make = || inset.erosion(&self.natural, self.setting, self.runoff);
            (inset, inset.has_ground().then(|| self.erosions.get([index, 0], make)))
        })
    }
}
