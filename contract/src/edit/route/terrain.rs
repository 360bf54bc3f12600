//! The land as a route sees it: where it may go, at what height, and what a metre costs.

use super::beaten::Beaten;
use crate::edit::crossing::CrossingKind;
use crate::edit::road::Road;
use crate::edit::roadbed::CLAIM;
use crate::edit::setting::Setting;
use crate::edit::sheet::Sheet;
use crate::edit::survey::CLEARANCE;
use crate::position::Point;
use crate::seed::Seed;
use crate::toolbox::{Noise, math};
use crate::units::metres;

/// What a metre over a river costs, in metres of level road. It makes crossings few, short and square.
const BRIDGE: f32 = 9.0;
/// How much the cost of good ground varies, so that a road over a plain still winds a little.
const WANDER: f32 = 0.7;
/// A road goes round a kit's feature of so many metres, and must find a way up one of so many that it ends on.
pub(super) const TOWERING: f32 = 12.0;
const LOW: f32 = 3.0;

/// A stop, on the ground.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub at: Point,
    pub height: f32,
}

pub(super) struct Terrain {
    /// Its heights are those that a road would like: with the sites, and clear of the rivers.
    pub sheet: Sheet,
    /// What a metre of new road costs at each sample, in metres of level road.
    pub costs: Vec<f32>,
    pub ends: [End; 2],
    /// The sites at its ends, on which its height is theirs: the place of each, how far it is level, and its level.
    pub levels: Vec<([f32; 2], f32, f32)>,
    pub beaten: Beaten,
    /// Metres across the road.
    pub width: f32,
}

impl Terrain {
    pub(super) fn new(road: &Road, ends: &[End; 2], mut sheet: Sheet, setting: &Setting) -> Terrain {
        let bounds = sheet.bounds();
        let (grid, pitch, half) = (sheet.grid, sheet.grid.pitch(), road.width / 2.0);
        let above = if road.crossing == CrossingKind::Ford { 0.0 } else { CLEARANCE };
        // The true distance dips between samples.
        let wet = Vec::from_iter(
            sheet.water_distance.iter().map(|&it| math::ramp(it, half + 10.0 + pitch / 2.0, pitch / 2.0)),
        );
        for (index, &wet) in wet.iter().enumerate().filter(|(_, wet)| **wet > 0.0) {
            let (ground, deck) = (sheet.heights[index], sheet.water_level[index] + above);
            sheet.heights[index] = math::mix(ground, if above > 0.0 { math::max(ground, deck) } else { deck }, wet);
        }
        let mut levels = Vec::new();
        for pad in setting.sites().filter(|pad| pad.bounds().meets(bounds)) {
            let (site, is_end) = (&pad.site, ends.iter().any(|end| pad.is_near(end.at, half + pitch)));
            for index in grid.within(site.at, pad.reach() + half + pitch) {
                let distance = sheet.distance(index, site.at);
                sheet.heights[index] = math::mix(sheet.heights[index], site.level, pad.weight(distance));
                if pad.is_near(grid.point(index), half + CLAIM) {
                    sheet.open[index] = is_end;
                }
            }
            levels.extend(is_end.then(|| (sheet.place(site.at), pad.level_to() + half + CLAIM, site.level)));
        }
        for end in ends {
            // A kit may have moved the ground there, and the shore or the world's edge may be near.
            let off = sheet.cell(sheet.place(end.at)).map_or(0.0, |cell| end.height - cell.of(&sheet.heights));
            for index in grid.within(end.at, 4.0 * pitch) {
                let distance = sheet.distance(index, end.at);
                sheet.heights[index] += off * math::ramp(distance, 4.0 * pitch, pitch);
                sheet.open[index] |= distance < 2.5 * pitch;
            }
        }
        let wander =
            Noise::new(220.0).octaves(2).fill_far(Seed::new(setting.base.settings().seed).named("routes"), grid);
        let cost = |index: usize| {
            let (slope, shore) = (sheet.slope(index), math::ramp(sheet.heights[index] - sheet.shore, 2.0, 0.0));
            math::max(1.3 + WANDER * wander[index], 0.8) + 2.5 * slope * slope + BRIDGE * wet[index] + 2.0 * shore
        };
        let costs = (0..grid.len()).map(cost).collect();
        Terrain { beaten: Beaten::new(&sheet, half, setting), sheet, costs, ends: *ends, levels, width: road.width }
    }
}

/// A sheet with what the kits build here and there. To read the kits everywhere would cost far more than the search.
pub(super) struct KitSheet {
    pub sheet: Sheet,
    /// Whether each sample has its kit.
    is_read: Vec<bool>,
}

impl KitSheet {
    /// It has the kits round an end that stands on their features.
    pub(super) fn new(sheet: Sheet, ends: &[End; 2], setting: &Setting) -> KitSheet {
        let mut land = KitSheet { is_read: vec![false; sheet.grid.len()], sheet };
        land.add_kits(&ends.map(|end| end.at), LOW, setting);
        land
    }

    /// Adds what the kits build near those of some `points` at which that is over so many metres high, as a mesa is.
    /// It says whether that changed anything.
    pub(super) fn add_kits(&mut self, points: &[Point], least: f32, setting: &Setting) -> bool {
        /// How far round such a point the sheet is put right.
        const AROUND: f32 = 200.0;
        let kit = |point: Point| setting.unedited.height_at(point) - metres(setting.base.height_at(point));
        let (grid, mut has_changed) = (self.sheet.grid, false);
        for index in points.iter().filter(|&&point| kit(point).abs() > least).flat_map(|&it| grid.within(it, AROUND)) {
            if !std::mem::replace(&mut self.is_read[index], true) {
                let height = kit(grid.point(index));
                self.sheet.heights[index] += height * math::ramp(height.abs(), least / 4.0, least / 1.5);
                has_changed = true;
            }
        }
        has_changed
    }
}
