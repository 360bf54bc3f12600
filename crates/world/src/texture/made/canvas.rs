//! The buffer that a texture is painted in.

use glam::{Vec2, Vec3};
use seamkit_contract::math::{clamp, max, min};

use super::dice::Dice;
use super::plane::Plane;
use super::{SIZE, whole, wrapped};

#[derive(Clone, Copy)]
pub(super) struct Texel {
    pub height: f32,
    pub colour: Vec3,
    pub roughness: f32,
    pub glow: f32,
}

impl Texel {
    #[inline(always)]
    pub(super) fn new(height: f32, colour: Vec3, roughness: f32) -> Texel {
        Texel { height, colour, roughness, glow: 0.0 }
    }

    /// Shows `other` where that is the higher. It covers the pixel if its outline lies a whole pixel `inside`.
    #[inline(always)]
    pub(super) fn lay(&mut self, other: Texel, inside: f32) {
        let share = clamp(inside, 0.0, 1.0) * clamp((other.height - self.height) * 2.0 + 0.5, 0.0, 1.0);
        self.height += share * max(other.height - self.height, 0.0);
        self.roughness += share * (other.roughness - self.roughness);
        self.glow += share * (other.glow - self.glow);
        self.stain(other.colour, share);
    }

    #[inline(always)]
    pub(super) fn stain(&mut self, colour: Vec3, share: f32) {
        self.colour = blend(self.colour, colour, share);
    }
}

pub(super) struct Canvas {
    pub texels: Vec<Texel>,
    /// How far each pixel is pushed before a shape is drawn there, so that no outline is ruled.
    wobble: Vec<Vec2>,
    most_wobble: f32,
}

impl Canvas {
    /// Paints each pixel by its index.
    pub(super) fn new(ground: impl FnMut(usize) -> Texel) -> Canvas {
        Canvas { texels: (0..SIZE * SIZE).map(ground).collect(), wobble: Vec::new(), most_wobble: 0.0 }
    }

    /// From now on shapes are bent by up to `reach`, in so many bends across the image.
    pub(super) fn wobble(&mut self, dice: &mut Dice, bends: usize, reach: f32) {
        let [x, y] = [(); 2].map(|()| Plane::clouds(dice, [bends; 2]));
        self.wobble = x.iter().zip(&*y).map(|(&x, &y)| Vec2::new(x, y).clamp_length_max(1.0) * reach).collect();
        self.most_wobble = reach;
    }

    pub(super) fn steady(&mut self) {
        (self.wobble, self.most_wobble) = (Vec::new(), 0.0);
    }

    pub(super) fn height(&self, place: Vec2) -> f32 {
        self.texels[wrapped(whole(place.x), whole(place.y))].height
    }

    pub(super) fn each(&mut self, mut paint: impl FnMut(usize, &mut Texel)) {
        self.texels.iter_mut().enumerate().for_each(|(at, texel)| paint(at, texel));
    }

    /// Paints a rectangle that is turned `along` a direction. `paint` gets each pixel's place along it and across it,
    /// from its middle, and the pixel's index.
    #[inline]
    pub(super) fn stamp(
        &mut self,
        middle: Vec2,
        along: Vec2,
        half: Vec2,
        mut paint: impl FnMut(Vec2, usize, &mut Texel),
    ) {
        let half = half + self.most_wobble + 1.0;
        let reach = Vec2::new(half.dot(along.abs()), half.dot(along.perp().abs()));
        // The x on a row for which `slope * x + offset` is within `half`.
        let span = |slope: f32, offset: f32, half: f32| {
            let (centre, width) = (-offset / slope, half / slope.abs());
            if slope.abs() < 0.01 { [-reach.x, reach.x] } else { [centre - width, centre + width] }
        };
        for y in whole(middle.y - reach.y) + 1..=whole(middle.y + reach.y) {
            let down = y as f32 - middle.y;
            let ([a, b], [c, d]) = (span(along.x, down * along.y, half.x), span(-along.y, down * along.x, half.y));
            for x in whole(middle.x + max(max(a, c), -reach.x)) + 1..whole(middle.x + min(min(b, d), reach.x)) + 1 {
                let (at, mut offset) = (wrapped(x, y), Vec2::new(x as f32 - middle.x, down));
                if let Some(&wobble) = self.wobble.get(at) {
                    offset += wobble;
                }
                paint(Vec2::new(offset.dot(along), along.perp_dot(offset)), at, &mut self.texels[at]);
            }
        }
    }
}

/// The colour written `0xRRGGBB`.
#[inline(always)]
pub(super) const fn colour(hex: u32) -> Vec3 {
    Vec3::new((hex >> 16) as f32, (hex >> 8 & 255) as f32, (hex & 255) as f32)
}

#[inline(always)]
pub(super) fn blend(from: Vec3, to: Vec3, share: f32) -> Vec3 {
    from + (to - from) * share
}

/// The place of the pixel with this index.
#[inline(always)]
pub(super) fn place(at: usize) -> Vec2 {
    Vec2::new((at % SIZE) as f32, (at / SIZE) as f32)
}
