//! Level rectangles with graded banks round them.

use multiversion::multiversion;

use super::math;
use crate::field::Field;
use crate::kit::Patch;
use crate::position::{ChunkPos, Point};
use crate::units::{CHUNK_SIZE, metres};

/// The longest side of a lot with its banks and verges, in metres: a chunk knows its block's outline far enough out for that.
const LONGEST: f32 = 176.0;
/// A lot's banks keep this many metres inside the outline: the skirt, and as much again so as not to draw it.
const VERGE: f32 = 8.0;
/// A lot's banks keep this many metres from rivers and lakes.
const DRY: f32 = 3.0;
/// From this many metres above the sea, the shore no longer fades what a kit does.
const ASHORE: f32 = 3.6;

/// A level rectangle along the world's axes. [`Patch::grade`] lays it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Lot {
    corner: Point,
    size: [f32; 2],
    level: f32,
    value: f32,
}

/// What [`Patch::grade`] gives for each sample. The graded ground is `level + (1 - cover) * height`.
#[derive(Debug)]
#[non_exhaustive]
pub struct LotFields {
    /// 1 on a lot, falling to 0 at the foot of its bank. The banks of neighbours add up.
    pub cover: Field,
    /// The sum of each lot's level times its cover.
    pub level: Field,
    /// The lot's value on the lot, its edge included, and 0 elsewhere.
    pub value: Field,
}

impl Lot {
    /// A lot that runs `size` metres along x and z from `corner`, at a height of `level` metres. Its value is 1.
    pub fn new(corner: Point, size: [f32; 2], level: f32) -> Lot {
        Lot { corner, size, level, value: 1.0 }
    }

    /// A number of the kit's own, for [`LotFields::value`].
    pub fn value(self, value: f32) -> Lot {
        Lot { value, ..self }
    }

    /// The point at these shares of its sides.
    fn at(&self, x: f32, z: f32) -> Point {
        self.corner.offset(x * self.size[0], z * self.size[1])
    }
}

impl Patch<'_> {
    /// Lays lots with straight banks `bank` metres wide (1 to 16). Lots that are `bank` apart share one even slope,
    /// and none should be closer.
    ///
    /// A lot is never faded. It is cut back from the block's outline until its bank is 8 m inside, and dropped if little
    /// is left, if it is near water, or if the base at a corner is over `earthworks` metres from its level.
    pub fn grade(&self, lots: impl IntoIterator<Item = Lot>, bank: f32, earthworks: f32) -> LotFields {
        let (grid, bank) = (self.window.grid, bank.clamp(1.0, 16.0));
        let mut out = LotFields { cover: self.constant(0.0), level: self.constant(0.0), value: self.constant(0.0) };
        for lot in lots.into_iter().filter_map(|lot| self.trimmed(lot, bank + VERGE)) {
            let (centre, half) = (lot.at(0.5, 0.5), lot.size.map(|side| side / 2.0));
            let (columns, rows) = (grid.near(centre, half[0] + bank).0, grid.near(centre, half[1] + bank).1);
            if columns.is_empty() || rows.is_empty() {
                continue;
            }
            if !self.is_sound(&lot, bank, earthworks) {
                continue;
            }
            let [across, down] = grid.offsets(centre, columns.clone(), rows.clone());
            let cover = |away: f32, half: f32| math::clamp(1.0 - (away.abs() - half) / bank, 0.0, 1.0);
            let across: Vec<f32> = across.into_iter().map(|away| cover(away, half[0])).collect();
            for (j, away) in rows.zip(down) {
                let (start, LotFields { cover: covers, level, value }) = (j * grid.width + columns.start, &mut out);
                lay(&mut covers[start..], &mut level[start..], &mut value[start..], &across, cover(away, half[1]), lot);
            }
        }
        out
    }

    /// Whether [`Patch::grade`] would lay this lot. A kit may offer smaller ones instead.
    pub fn can_grade(&self, lot: Lot, bank: f32, earthworks: f32) -> bool {
        let bank = bank.clamp(1.0, 16.0);
        self.trimmed(lot, bank + VERGE).is_some_and(|lot| self.is_sound(&lot, bank, earthworks))
    }

    /// The part of a lot that is `margin` metres inside the block.
    fn trimmed(&self, lot: Lot, margin: f32) -> Option<Lot> {
        let (home, side) = (lot.at(0.5, 0.5).chunk(), CHUNK_SIZE as f32);
        let from = lot.corner.relative_to(home.origin());
        let limit = |dx, dz| if self.outline.contains(home.offset(dx, dz)) { side } else { -margin };
        let low = [math::max(from[0], -limit(-1, 0)), math::max(from[1], -limit(0, -1))];
        let size =
            [(0, limit(1, 0)), (1, limit(0, 1))].map(|(n, to)| math::min(from[n] + lot.size[n], side + to) - low[n]);
        let left = Lot { corner: home.origin().offset(low[0], low[1]), size, ..lot };
        // Just short of the margin, as a point on a chunk line belongs to the next chunk.
        let reach = margin - 0.25;
        let (first, last) =
            (left.corner.offset(-reach, -reach).chunk(), left.at(1.0, 1.0).offset(reach, reach).chunk());
        let inside =
            || (first.z..=last.z).all(|z| (first.x..=last.x).all(|x| self.outline.contains(ChunkPos::new(x, z))));
        let worthwhile =
            |n: usize| size[n] >= math::max(0.4 * lot.size[n], 8.0) && lot.size[n] + 2.0 * margin <= LONGEST;
        (worthwhile(0) && worthwhile(1) && inside()).then_some(left)
    }

    /// Whether a lot is near enough to the base, and far enough from water, to come out level.
    fn is_sound(&self, lot: &Lot, bank: f32, earthworks: f32) -> bool {
        let sea = self.window.base.sea_level().map_or(f32::MIN, metres);
        [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0], [0.5, 0.5]].into_iter().all(|[x, z]| {
            let base = self.base_at(lot.at(x, z));
            (base - lot.level).abs() <= earthworks && base - sea >= ASHORE && base - lot.level <= 0.4 * (base - sea)
        }) && self.is_dry(lot.at(0.5, 0.5), lot.size.map(|side| (side + bank) / 2.0))
    }

    /// Whether a rectangle is clear of rivers and lakes. It is halved until each part is plainly clear, or small.
    fn is_dry(&self, centre: Point, [x, z]: [f32; 2]) -> bool {
        let (away, reach) = (self.window.base.water_distance_at(centre) - DRY, math::length(x, z));
        let (dx, dz) = if x > z { (x / 2.0, 0.0) } else { (0.0, z / 2.0) };
        let part = |way: f32| self.is_dry(centre.offset(way * dx, way * dz), [x - dx, z - dz]);
        away >= reach || (away > 0.0 && reach > 4.0 && part(-1.0) && part(1.0))
    }
}

/// Adds a lot to one row, given its cover along x at each sample and its cover along z.
#[multiversion(targets("x86_64+avx2"))]
fn lay(covers: &mut [f32], levels: &mut [f32], values: &mut [f32], across: &[f32], down: f32, lot: Lot) {
    for (((cover, level), value), &across) in covers.iter_mut().zip(levels).zip(values).zip(across) {
        *cover += across * down;
        *level += across * down * lot.level;
        *value += if across * down == 1.0 { lot.value } else { 0.0 };
    }
}
