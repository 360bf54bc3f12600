//! Convex polygons, and the ways to break the image into them.

use glam::Vec2;
use seamkit_contract::math::{max, min};

use super::SIDE;
use super::dice::{Dice, heading};

/// Corners round a middle, turning from +x to +y.
#[derive(Clone)]
pub(super) struct Polygon {
    pub middle: Vec2,
    corners: Vec<Vec2>,
}

/// A polygon's side: the direction out of it, and how far it is from the middle.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub out: Vec2,
    pub distance: f32,
}

impl Polygon {
    /// A ragged ellipse of so many corners.
    pub(super) fn shard(dice: &mut Dice, middle: Vec2, radii: Vec2, along: Vec2, corners: usize) -> Polygon {
        let corner = |n| along.rotate(heading((n as f32 + dice.within(0.36)) / corners as f32) * radii);
        Polygon { middle, corners: (0..corners).map(corner).collect() }
    }

    /// Cells that fill the image. Their middles are `apart` or more, and they are `tall` times as tall as wide.
    pub(super) fn cells(dice: &mut Dice, apart: f32, tall: f32, tries: usize) -> Vec<Polygon> {
        let squash = Vec2::new(1.0, 1.0 / tall);
        let round = |gap: f32| gap - SIDE * (f32::from(gap > 0.5 * SIDE) - f32::from(gap < -0.5 * SIDE));
        let between = |from: Vec2, to: Vec2| Vec2::new(round(to.x - from.x), round(to.y - from.y)) * squash;
        let mut sites: Vec<Vec2> = Vec::new();
        for _ in 0..tries {
            let site = dice.place();
            if sites.iter().all(|&other| between(site, other).length_squared() > apart * apart) {
                sites.push(site);
            }
        }
        let cell = |&middle: &Vec2| {
            let square = [Vec2::ONE, Vec2::new(-1.0, 1.0), Vec2::NEG_ONE, Vec2::new(1.0, -1.0)];
            let mut cell = Polygon { middle, corners: square.map(|corner| corner * 2.0 * apart / squash).into() };
            for gap in sites.iter().map(|&other| between(middle, other)) {
                if gap != Vec2::ZERO && gap.length_squared() < 16.0 * apart * apart {
                    cell = cell.cut(gap * squash, 0.5 * gap.length_squared());
                }
            }
            cell.centred()
        };
        sites.iter().map(cell).collect()
    }

    /// The two pieces on either side of a crack, which runs near the middle and square to `across`.
    pub(super) fn split(&self, dice: &mut Dice, across: Vec2) -> [Polygon; 2] {
        let distance = dice.within(0.4) * self.inner_radius();
        [self.cut(across, distance).centred(), self.cut(-across, -distance).centred()]
    }

    /// The direction of its furthest corner.
    pub(super) fn longest(&self) -> Vec2 {
        let further = |best: Vec2, &it: &Vec2| if it.length_squared() > best.length_squared() { it } else { best };
        self.corners.iter().fold(Vec2::ZERO, further).normalize()
    }

    pub(super) fn inner_radius(&self) -> f32 {
        self.sides().iter().fold(SIDE, |least, side| min(least, side.distance))
    }

    /// Half the size of a box round it, about its middle.
    pub(super) fn half(&self) -> Vec2 {
        self.corners.iter().fold(Vec2::ZERO, |half, corner| half.max(corner.abs()))
    }

    pub(super) fn sides(&self) -> Vec<Side> {
        let side = |(from, to): (Vec2, Vec2)| {
            let out = (from - to).perp().try_normalize()?;
            Some(Side { out, distance: out.dot(from) })
        };
        self.edges().filter_map(side).collect()
    }

    fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.corners.iter().copied().zip(self.corners.iter().copied().cycle().skip(1))
    }

    fn cut(&self, out: Vec2, distance: f32) -> Polygon {
        let mut corners = Vec::with_capacity(self.corners.len() + 1);
        for (from, to) in self.edges() {
            let (a, b) = (from.dot(out) - distance, to.dot(out) - distance);
            corners.extend((a <= 0.0).then_some(from));
            corners.extend(((a <= 0.0) != (b <= 0.0)).then(|| from + (to - from) * (a / (a - b))));
        }
        Polygon { middle: self.middle, corners }
    }

    fn centred(mut self) -> Polygon {
        let shift = self.corners.iter().sum::<Vec2>() / self.corners.len() as f32;
        self.corners.iter_mut().for_each(|corner| *corner -= shift);
        Polygon { middle: self.middle + shift, ..self }
    }
}

/// How far a place is inside some sides, with their corners rounded over about `round`.
#[inline(always)]
pub(super) fn inside(sides: &[Side], place: Vec2, round: f32) -> f32 {
    let (mut least, mut next) = (SIDE, SIDE);
    for side in sides {
        let distance = side.distance - side.out.dot(place);
        (least, next) = (min(least, distance), min(next, max(least, distance)));
    }
    seamkit_contract::math::smooth_min(least, next, round)
}

impl Side {
    pub(super) fn moved(self, outwards: f32) -> Side {
        Side { distance: self.distance + outwards, ..self }
    }
}
