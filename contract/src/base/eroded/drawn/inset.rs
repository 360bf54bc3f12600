//! Forms that lie together, and so are eroded together. Nothing else of a drawing changes the land round them.

use std::sync::Arc;

use super::form::{Form, Kind};
use super::ground::DrawnGround;
use super::remnants::Remnants;
use super::river::STEP;
use super::shape::Setting;
use super::streams::Streams;
use crate::base::batch::Batch;
use crate::base::cache::Cache;
use crate::base::drawing::Figure;
use crate::base::eroded::courses::INCISION;
use crate::base::eroded::erosion::Erosion;
use crate::base::eroded::network::Waterways;
use crate::base::eroded::rivers::stretches;
use crate::base::eroded::source::{Proportions, Source};
use crate::base::eroded::tile::Tile;
use crate::base::eroded::valley::{River, Valley};
use crate::base::eroded::valley_index::ValleyIndex;
use crate::base::water::{RiverPoint, between};
use crate::fingerprint::{self};
use crate::position::ChunkPos;
use crate::seed::Seed;
use crate::toolbox::math;

/// Streams end this many metres inside the shore of a drawn lake, and further if they are larger than usual.
const OFFSHORE: f32 = 8.0;

/// Forms that shape no ground within this many metres of each other have nothing to do with each other.
const APART: f32 = 130.0;

pub(super) struct Inset {
    pub forms: Arc<[Form]>,
    /// The stretches of their rivers, each with the chunk that owns it.
    pub stretches: Vec<(ChunkPos, Vec<RiverPoint>)>,
    /// The natural rivers that its streams can end in.
    outlets: Vec<Vec<RiverPoint>>,
    /// Of its forms, its outlets and the widths of both, which decide all of it.
    pub hash: u64,
    /// The spacing of its top level.
    top: f32,
}

/// The spacing, in metres, of the coarsest level that erodes a form.
fn top(form: &Form) -> f32 {
    let spread = form.stations.iter().fold(0.0, |most, it| math::max(most, it.spread));
    (if form.kind == Kind::Ridge { math::clamp(spread / 7.0, 64.0, 2048.0) } else { 64.0 } as u32).next_power_of_two()
        as f32
}

/// The metres beyond a form's reach that its streams can run.
pub(super) fn margin(form: &Form) -> f32 {
    if form.kind == Kind::Ridge { 1.6 * top(form) } else { 0.0 }
}

impl Inset {
    /// The insets of some forms, which keep their order in each.
    pub(super) fn all(forms: Vec<Form>, streams: &Streams, remnants: &Remnants) -> Vec<Inset> {
        let meet = |a: &Form, b: &Form| {
            let gap = margin(a) + margin(b);
            let reaches = |a: &Form, b: &Form| b.bounds[1].relative_to(a.bounds[0]).iter().all(|&it| it >= -gap);
            reaches(a, b) && reaches(b, a) && a.comes_near(b, gap + APART)
        };
        // Each form is named after the first that it is joined to.
        let mut names = Vec::from_iter(0..forms.len());
        for (a, b) in (0..forms.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let (old, new) = (names[a].max(names[b]), names[a].min(names[b]));
            if old != new && meet(&forms[a], &forms[b]) {
                names.iter_mut().filter(|name| **name == old).for_each(|name| *name = new);
            }
        }
        let mut groups = vec![Vec::new(); forms.len()];
        forms.into_iter().zip(names).for_each(|(form, name)| groups[name].push(form));
        groups.into_iter().filter(|forms| !forms.is_empty()).map(|forms| Inset::new(forms, streams, remnants)).collect()
    }

    fn new(forms: Vec<Form>, streams: &Streams, remnants: &Remnants) -> Inset {
        let mut all = Vec::new();
        for form in forms.iter().filter(|form| form.is_channel()) {
            let line = Vec::from_iter(form.stations.iter().map(|it| it.water()));
            all.extend(stretches(STEP, &line).map(|(pos, stretch)| (pos, stretch.to_vec())));
        }
        let ridges = Vec::from_iter(forms.iter().filter(|form| form.kind == Kind::Ridge));
        let is_near = |line: &&[RiverPoint]| {
            let batch = Batch::of(&[line[0].point]);
            ridges.iter().any(|form| form.touches(&batch, margin(form)))
        };
        let mut outlets =
            Vec::from_iter(streams.kept().filter(|_| !ridges.is_empty()).filter(is_near).map(<[_]>::to_vec));
        for line in all.iter_mut().map(|it| &mut it.1).chain(&mut outlets) {
            remnants.keeps(line);
        }
        let halves = Vec::from_iter(all.iter().flat_map(|it| &it.1).map(|it| it.half_width));
        let hash = wyhash::wyhash(&fingerprint::bytes(&(&forms, &outlets, halves)), 0);
        Inset { top: forms.iter().map(top).fold(0.0, math::max), forms: forms.into(), stretches: all, outlets, hash }
    }

    /// Whether it may change the land or the water within `metres` of the box round some points.
    pub(super) fn touches(&self, batch: &Batch, metres: f32) -> bool {
        self.forms.iter().any(|form| form.touches(batch, metres + margin(form)))
    }

    /// Whether it has anything but dry areas, which move no ground.
    pub(super) fn has_ground(&self) -> bool {
        self.forms.iter().any(|form| form.kind != Kind::Dry)
    }

    /// The levels that wear it down. `runoff` is the share of a range that counts towards the flow of rivers.
    pub(super) fn erosion(&self, natural: &Arc<Erosion>, setting: Setting, runoff: f32) -> Erosion {
        let (outlets, forms, squares) =
            (self.valleys(setting.seed, natural.waterways).into(), self.forms.clone(), Cache::new(512));
        let ground = DrawnGround { natural: natural.clone(), setting, forms, outlets, runoff, squares };
        let proportions = Proportions { top: self.top, warp: 0.0, detail: 1.0, ..natural.proportions };
        let waterways = Waterways { has_chance_lakes: false, ..natural.waterways };
        Erosion::new(setting.seed, Source::Drawn(ground.into()), proportions, waterways)
    }

    /// All the water that was there before erosion, as straight valleys with no river of their own. Their flows keep
    /// each stream from being wider than the river that it ends in, or than the widest in its lake.
    fn valleys(&self, seed: Seed, waterways: Waterways) -> Tile {
        let lakes = self.forms.iter().filter(|form| form.is_still());
        let shores = Vec::from_iter(lakes.flat_map(|lake| offshore(lake, OFFSHORE * math::max(waterways.size, 1.0))));
        let rivers = self.stretches.iter().map(|it| &it.1).chain(&self.outlets);
        let widest = |level: f32| {
            let within = self.stretches.iter().flat_map(|it| &it.1).filter(|it| it.level == level);
            within.fold(0.0, |most, it| math::max(most, it.half_width))
        };
        let shores = shores.iter().filter_map(|line| Some((line, Some(widest(line.first()?.level)))));
        let lines = rivers.map(|line| (line, None)).chain(shores);
        let valley = |[from, to]: &[RiverPoint; 2], widest: Option<f32>| {
            let points = [from.point, between(from.point, to.point, 0.5), to.point];
            let levels = [from.level, 0.5 * (from.level + to.level), to.level].map(|level| level + INCISION);
            let river = River { meanders: Vec::new().into(), course: Vec::new().into(), is_stub: false.into() };
            let (river, half_widths) = (Some(Box::new(river)), [from.half_width, to.half_width]);
            let flows = half_widths.map(|half| waterways.flow(widest.unwrap_or(half)));
            Valley { flows, half_widths, river, ..Valley::new(points, levels, seed) }
        };
        let valleys = lines.flat_map(|(line, widest)| line.array_windows().map(move |piece| valley(piece, widest)));
        let (valleys, origin) = (Vec::from_iter(valleys), self.forms[0].bounds[0]);
        Tile { planes: Default::default(), origin, valleys: [ValleyIndex::new(valleys, origin), Default::default()] }
    }
}

/// Lines round a lake, so many metres out in its water. They keep out of the bays that are too narrow for that.
fn offshore(lake: &Form, metres: f32) -> Vec<Vec<RiverPoint>> {
    let shore = Figure::Outline(lake.stations.iter().map(|it| it.point).collect());
    let mut lines = vec![Vec::new()];
    for [from, to] in lake.pieces().chain(lake.pieces().take(1)) {
        let [x, z] = to.point.relative_to(from.point);
        let scale = metres / math::max(math::length(x, z), 1e-3);
        let sides = [scale, -scale].map(|by| to.point.offset(-z * by, x * by));
        match (sides.into_iter().find(|&it| shore.distance(it) < -0.9 * metres), lines.last_mut()) {
            (Some(point), Some(line)) => line.push(RiverPoint { point, half_width: metres, level: to.level }),
            _ => lines.push(Vec::new()),
        }
    }
    lines
}
