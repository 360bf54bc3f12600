//! What of the far view can be shown now, and what to build next.
//!
//! The tiles and chunks that a viewpoint calls for are the *target*. A piece that is shown stays until all that replace
//! it are built. Where much is missing, coarser tiles stand in: first one for each whole gap, and then a few that get
//! finer towards the viewpoint.

use std::collections::BTreeSet;

use seamkit_contract::ChunkPos;

use crate::far::{FarPlace, FarSettings, ROOT, places_near};

/// A tile that has been split merges only at this many times the distance, so that it does not flicker.
const HYSTERESIS: f64 = 1.04;
/// Tiles are built for this many times the view's distance, so that a moving viewpoint never meets the edge.
const LOOKAHEAD: f64 = 1.01;
/// A tile stands in for finer ones only from this share of its size away.
const STAND_IN: f64 = 0.3;

/// Tiles up to this level cost too little to be worth making rough.
const FINEST_ROUGH: u8 = 2;

/// Tiles and chunks that do not overlap.
#[derive(Default, PartialEq)]
pub(super) struct Cover {
    pub tiles: BTreeSet<FarPlace>,
    pub chunks: BTreeSet<ChunkPos>,
}

/// How soon a tile is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    /// Nothing else covers its ground.
    Gap,
    /// It is part of the rough view that comes before the chunks.
    Rough,
    Final,
}

/// A tile that is wanted.
#[derive(Clone, Copy)]
pub(super) struct Want {
    pub need: Need,
    pub place: FarPlace,
    /// Whether it only stands in for finer ones, so that a [rough](crate::FarTile::rough) one will do.
    pub is_rough: bool,
}

/// All that the next cover follows from.
pub(super) struct Survey<'a> {
    pub settings: &'a FarSettings,
    pub eye: [f64; 2],
    pub shown: &'a Cover,
    /// The places that hold a smaller piece which is shown.
    pub split: &'a BTreeSet<FarPlace>,
    /// The places that hold a chunk of the target, its own too.
    pub holders: &'a BTreeSet<FarPlace>,
    pub has_tile: &'a dyn Fn(FarPlace) -> bool,
    pub has_chunk: &'a dyn Fn(ChunkPos) -> bool,
}

/// What a [`Survey`] finds.
#[derive(Default)]
pub(super) struct Findings {
    /// The finest cover that is built, each with whether it is a chunk. It counts only if it is whole.
    pieces: Vec<(FarPlace, bool)>,
    is_whole: bool,
    /// The tiles that are wanted, built or not.
    pub wanted: Vec<Want>,
}

impl Findings {
    /// The next cover, unless it would have a hole.
    pub(super) fn cover(&self) -> Option<Cover> {
        let of =
            |kind: bool| self.pieces.iter().filter(move |(_, is_chunk)| *is_chunk == kind).map(|(place, _)| *place);
        self.is_whole.then(|| Cover { tiles: of(false).collect(), chunks: of(true).map(FarPlace::corner).collect() })
    }
}

impl Survey<'_> {
    pub(super) fn run(&self) -> Findings {
        let mut found = Findings { is_whole: true, ..Findings::default() };
        for root in places_near([self.eye; 2], self.reach(), ROOT) {
            found.is_whole &= self.visit(root, Need::Gap, &mut found);
        }
        found
    }

    fn reach(&self) -> f64 {
        LOOKAHEAD * self.settings.view_distance + 64.0
    }

    /// Covers a place at or above the target as finely as it can, and says whether it could.
    fn visit(&self, place: FarPlace, mut need: Need, found: &mut Findings) -> bool {
        let (away, level, size) = (place.distance(self.eye), place.level(), f64::from(place.size()));
        if away > self.reach() {
            return true;
        }
        let (was_split, is_holder) = (self.split.contains(&place), self.holders.contains(&place));
        let nearest = self.settings.nearest(level) * if was_split { HYSTERESIS } else { 1.0 };
        if !is_holder && (level <= 1 || away >= nearest) {
            if (self.has_tile)(place) {
                found.wanted.push(Want { need, place, is_rough: false });
                found.pieces.push((place, false));
                return true;
            }
            let is_kept = self.keep(place, found);
            let need = if is_kept && away <= self.settings.view_distance { Need::Final } else { need };
            found.wanted.push(Want { need, place, is_rough: false });
            return is_kept;
        } else if level == 0 && (self.has_chunk)(place.corner()) {
            found.pieces.push((place, true));
            return true;
        }

        let is_fine_enough = level <= 1 || away >= STAND_IN * size;
        let is_small = size <= self.settings.view_distance.max(128.0);
        let stands_in = match need {
            _ if self.shown.tiles.contains(&place) => true,
            Need::Gap => !was_split && is_small,
            Need::Rough => !was_split && is_fine_enough,
            Need::Final => false,
        };
        if stands_in {
            found.wanted.push(Want { need, place, is_rough: level > FINEST_ROUGH });
            need = if is_fine_enough { Need::Final } else { Need::Rough };
        }
        let before = found.pieces.len();
        if place.children().fold(level > 0, |is_whole, child| self.visit(child, need, found) & is_whole) {
            return true;
        } else if stands_in && (self.has_tile)(place) {
            found.pieces.truncate(before);
            found.pieces.push((place, false));
            return true;
        }
        away > self.settings.view_distance
    }

    /// Covers a place with what is shown in it, and says whether that is enough.
    fn keep(&self, place: FarPlace, found: &mut Findings) -> bool {
        if self.split.contains(&place) {
            return place.children().fold(true, |is_whole, child| self.keep(child, found) & is_whole);
        }
        let is_chunk = place.level() == 0 && self.shown.chunks.contains(&place.corner());
        if is_chunk || self.shown.tiles.contains(&place) {
            found.pieces.push((place, is_chunk));
            return true;
        }
        place.distance(self.eye) > self.settings.view_distance
    }
}
