//! What a road's survey reads of the ground and the water.

use std::ops::Range;

use super::banks::headroom;
use super::crossing::CrossingKind;
use super::profile::greater;
use super::road::{Road, Station};
use super::roadbed::ABUTMENT;
use super::setting::Setting;
use super::unedited::SURVEY_PITCH;
use crate::position::Point;
use crate::toolbox::math;
use crate::version::Contract;
use crate::window::{WATER_FAR, WATER_MARGIN, WATER_RIM};

/// Metres that a road keeps above any water.
pub(super) const FREEBOARD: f64 = 0.8;

/// The ground and the water at one station.
pub(super) struct Reading {
    /// The metres of the base at the centre line.
    pub base: f64,
    /// The level of the highest water at or just beside it.
    pub water: Option<f64>,
    /// At one edge, the centre line and the other edge.
    pub across: [Spot; 3],
    /// The lowest that the road can be cut without breaching a bank. In contract 1 there is none.
    pub floor: f64,
    /// Whether the road would ford a river here.
    pub is_ford: bool,
    /// Whether the road must be right here. In contract 1 it need not be outside the world.
    pub counts: bool,
}

pub(super) struct Spot {
    /// The metres of the ground, with its kit and all that comes earlier.
    pub ground: f32,
    /// The highest that a road may fill it without burying water.
    pub ceiling: f32,
    /// Metres to a river or a lake.
    pub distance: f32,
}

impl Reading {
    pub(super) fn at(road: &Road, line: &[Station], n: usize, crossing: CrossingKind, setting: &Setting) -> Reading {
        let (at, base) = (line[n].at, setting.base);
        let [dx, dz] = line[(n + 1).min(line.len() - 1)].at.relative_to(line[n.saturating_sub(1)].at);
        let scale = road.width / 2.0 / math::max(math::length(dx, dz), 1e-3);
        let spot = |point: Point| {
            let (ground, distance) = (setting.height_at(point), base.water_distance_at(point));
            let ceiling = setting.unedited.height_at(point) + headroom(distance, ABUTMENT);
            Spot { ground, ceiling: math::max(ceiling, ground), distance }
        };
        let points = |scale: f32| [-scale, 0.0, scale].map(|side| at.offset(-dz * side, dx * side));
        let across = points(scale).map(spot);
        // The cells at these points lie within the road.
        let inner = points(scale * math::max(1.0 - 2.0 * SURVEY_PITCH.metres() / road.width, 0.0));
        let minds_banks = base.contract() != Contract::One && across[1].distance < WATER_FAR;
        let by_water = inner.into_iter().filter(|_| minds_banks);
        let floor = by_water.map(|point| setting.unedited.floor_at(point).into()).fold(f64::MIN, greater);
        let is_inside = |by: f32| setting.unedited.blocks.contains(at.offset(by, by).chunk());
        let counts = base.contract() != Contract::One || is_inside(0.0) || is_inside(-1.0);
        Reading {
            base: base.height_at(at).to_num(),
            water: base.water_level_at(at).map(|it| it.to_num()),
            across,
            floor,
            is_ford: crossing == CrossingKind::Ford,
            counts,
        }
    }

    /// The level of a river or a lake that the road is in.
    pub(super) fn river(&self) -> Option<f64> {
        self.water.filter(|_| self.across[1].distance < WATER_MARGIN)
    }

    /// Whether the road is in a ford, or on its banks.
    pub(super) fn is_by_ford(&self) -> bool {
        self.is_ford && self.across[1].distance < WATER_RIM
    }

    /// The ground, or the least that a road stands above the water.
    pub(super) fn surface(&self) -> f64 {
        greater(self.across[1].ground.into(), self.water.map_or(f64::MIN, |level| level + FREEBOARD))
    }

    /// Whether it is in the water, or no fill can reach a road of this height at one of some spots.
    pub(super) fn needs_deck(&self, height: f64, spots: Range<usize>) -> bool {
        let is_wet = self.river().is_some_and(|level| f64::from(self.across[1].ground) < level);
        is_wet || self.across[spots].iter().any(|spot| height as f32 > spot.ceiling + 0.3)
    }

    /// The most metres of cut or fill under a road of this height. What a deck spans is neither.
    pub(super) fn depth(&self, height: f32) -> f32 {
        self.across.iter().map(|it| (math::min(height, it.ceiling) - it.ground).abs()).fold(0.0, math::max)
    }
}
