//! The shapes that recipes stamp: pebbles, broken stones, blades, leaves, twigs and cracks.

use glam::{Vec2, Vec3};
use seamkit_contract::math::{clamp, max, min, ramp, wave};

use super::canvas::{Canvas, Texel, blend};
use super::dice::Dice;
use super::polygon::Polygon;

/// A blade, a stalk or a leaf.
#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub root: Vec2,
    pub along: Vec2,
    pub length: f32,
    /// Half its greatest width.
    pub width: f32,
    /// How far its middle bows to one side.
    pub bow: f32,
    /// At its root and at its tip.
    pub heights: [f32; 2],
    pub colours: [Vec3; 2],
}

/// How a broken stone is cut.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    /// The height of its outline.
    pub foot: f32,
    /// The height of its top over that.
    pub rise: f32,
    /// The least and greatest slope of its sides.
    pub slopes: [f32; 2],
    /// The greatest slope of the faces of its top.
    pub tilt: f32,
    /// How far it reaches beyond its polygon, under its foot.
    pub skirt: f32,
    pub colour: Vec3,
}

impl Canvas {
    /// A worn stone, whose widest part is at the height `foot`.
    pub(super) fn pebble(&mut self, dice: &mut Dice, middle: Vec2, radius: f32, foot: f32, colour: Vec3) {
        let radii = Vec2::new(dice.between(1.0, 1.35), dice.between(0.72, 1.0)) * radius;
        let (egg, lobe, tilt) = (dice.within(0.22), dice.within(0.16), dice.direction() * 0.18);
        let (scale, roughness) = (radii.recip(), dice.between(0.6, 0.8));
        self.stamp(middle, dice.direction(), radii * 1.15, |place, _, texel| {
            let Vec2 { x, y } = place * scale;
            let within = 1.0 - x * x * (1.0 + lobe * clamp(y, -1.0, 1.0)) - y * y * (1.0 + egg * clamp(x, -1.5, 1.5));
            if within > 0.0 {
                let dome = (within * (1.4 - 0.4 * within)).sqrt();
                let height = foot + 0.6 * radius * dome + tilt.dot(place);
                texel.lay(Texel::new(height, colour * (0.8 + 0.24 * dome), roughness), within * radius * 0.6);
            }
        });
    }

    /// Pebbles half sunk in whatever is there, one to each cell of a grid.
    pub(super) fn strew(&mut self, dice: &mut Dice, across: usize, [least, most]: [f32; 2], palette: &[u32]) {
        for place in dice.spread(across) {
            let (radius, colour) = (dice.mostly_small(least, most), dice.colour(palette, 0.1));
            self.pebble(dice, place, radius, self.height(place) - 0.1 * radius, colour);
        }
    }

    /// A stone of flat faces, each with a tone of its own.
    pub(super) fn facets(&mut self, dice: &mut Dice, outline: &Polygon, cut: Cut) {
        let (sides, radius) = (outline.sides(), outline.inner_radius());
        // Each face is a slope, a height over the middle, and a tone.
        let mut faces: Vec<(Vec2, f32, f32)> = Vec::with_capacity(sides.len() + 3);
        for side in &sides {
            let slope = dice.between(cut.slopes[0], cut.slopes[1]);
            faces.push((-side.out * slope, side.distance * slope, dice.between(0.9, 1.02)));
        }
        for _ in 0..3 {
            let (slope, through) =
                (dice.direction() * dice.between(0.3, 1.0) * cut.tilt, dice.direction() * radius * 0.4);
            faces.push((slope, cut.rise - slope.dot(through), dice.between(0.97, 1.07)));
        }
        let floor = -cut.skirt * cut.slopes[0];
        self.stamp(outline.middle, Vec2::X, outline.half() + 1.5 * cut.skirt, |place, _, texel| {
            let (mut height, mut next, mut tone) = (f32::MAX, f32::MAX, 1.0);
            for face in &faces {
                let own = face.1 + face.0.dot(place);
                if own < floor {
                    return;
                }
                tone = if own < height { face.2 } else { tone };
                (height, next) = (min(height, own), min(next, max(height, own)));
            }
            let worn = 1.0 + 0.09 * max(1.0 - (next - height) * 1.2, 0.0);
            texel.lay(Texel::new(cut.foot + height, cut.colour * (tone * worn), 0.85), height - floor);
        });
    }

    /// A small broken stone that lies at the height `foot`.
    pub(super) fn chip(&mut self, dice: &mut Dice, middle: Vec2, radius: f32, foot: f32, colour: Vec3) {
        let (radii, along) = (Vec2::new(dice.between(1.1, 1.6), dice.between(0.75, 1.05)) * radius, dice.direction());
        let corners = dice.between(5.0, 7.0) as usize;
        let outline = Polygon::shard(dice, middle, radii, along, corners);
        self.facets(
            dice,
            &outline,
            Cut { foot, rise: 0.45 * radius, slopes: [0.8, 2.2], tilt: 0.4, skirt: 0.0, colour },
        );
    }

    /// Draws a stroke whose width is `profile` of the way along it. `tone` is by that way, and the pixels from its spine.
    #[inline]
    fn stroke(&mut self, it: Stroke, profile: impl Fn(f32) -> f32, tone: impl Fn(f32, f32) -> f32) {
        let middle = it.root + it.along * (0.5 * it.length) + it.along.perp() * (0.5 * it.bow);
        let (half, scale) = (Vec2::new(0.5 * it.length, it.width + 0.5 * it.bow.abs()), 1.0 / it.length);
        self.stamp(middle, it.along, half, |place, _, texel| {
            let way = place.x * scale + 0.5;
            let aside = place.y + it.bow * (0.5 - 4.0 * way * (1.0 - way));
            let inside = it.width * profile(way) - aside.abs() + 0.5;
            if inside > 0.0 && way > 0.0 && way < 1.0 {
                let height = it.heights[0] + (it.heights[1] - it.heights[0]) * way + 0.4 * min(inside, 3.0);
                let colour = blend(it.colours[0], it.colours[1], way) * tone(way, aside);
                texel.lay(Texel::new(height, colour, 0.8), inside);
            }
        });
    }

    pub(super) fn blade(&mut self, blade: Stroke) {
        self.stroke(blade, |way| min(0.6 + 1.6 * way, 1.15 - 1.2 * way * way), |_, aside| 1.0 + 0.03 * aside);
    }

    pub(super) fn stalk(&mut self, stalk: Stroke) {
        self.stroke(stalk, |way| 1.0 - 0.25 * way, |_, _| 1.0);
    }

    /// A leaf with a midrib and veins. Its edge is cut into lobes by the share `lobed`.
    pub(super) fn leaf(&mut self, leaf: Stroke, lobed: f32) {
        let profile = |way: f32| 4.3 * way * (1.0 - way) * (1.25 - 0.6 * way) * (1.0 - lobed * wave(way * 4.0));
        self.stroke(leaf, profile, |way, aside| {
            let vein = ramp(wave((way - aside.abs() / leaf.length) * 5.0), 0.6, 1.0);
            1.0 + 0.05 * clamp(aside, -1.0, 1.0) + max(0.1 * vein, 0.22 * (1.0 - aside.abs()))
        });
    }

    /// A crooked twig with side shoots.
    pub(super) fn twig(&mut self, dice: &mut Dice, mut root: Vec2, width: f32, height: f32, colour: Vec3) {
        let mut along = dice.direction();
        for joint in 0..3 {
            let (length, width) = (dice.between(9.0, 16.0) * width, width * (1.0 - 0.2 * joint as f32));
            let (bow, heights, colours) = (dice.within(1.5), [height; 2], [colour; 2]);
            let part = Stroke { root, along, length, width, bow, heights, colours };
            self.stalk(part);
            if joint > 0 {
                self.stalk(Stroke { along: dice.veer(along, 0.16), length: 0.7 * length, width: 0.6 * width, ..part });
            }
            (root, along) = (root + along * (length - 1.0), dice.veer(along, 0.07));
        }
    }

    /// A jagged line of so many steps that thins to both ends. `mark` gets how much of each pixel it covers.
    pub(super) fn crack(
        &mut self,
        dice: &mut Dice,
        [mut from, heading]: [Vec2; 2],
        steps: usize,
        mark: impl Fn(&mut Texel, f32),
    ) {
        for step in 0..steps {
            let (along, half) = (dice.veer(heading, 0.1), dice.between(3.0, 8.0));
            self.stamp(from + along * half, along, Vec2::new(half, 1.5), |place, _, texel| {
                let way = (step as f32 + 0.5 + 0.5 * place.x / half) / steps as f32;
                if place.x.abs() <= half {
                    mark(texel, clamp(5.0 * way * (1.0 - way), 0.0, 1.0) * clamp(1.3 - place.y.abs(), 0.0, 1.0));
                }
            });
            from += along * (2.0 * half);
        }
    }

    /// A round hollow with a raised lip, which is `depth` deep and darker by the share `shade`.
    pub(super) fn pit(&mut self, middle: Vec2, along: Vec2, radii: Vec2, depth: f32, shade: f32) {
        let scale = radii.recip();
        self.stamp(middle, along, radii * 1.6, |place, _, texel| {
            let out = (place * scale).length();
            let bowl = ramp(out, 1.05, 0.2);
            texel.height += depth * (0.25 * ramp(out, 1.6, 1.0) - 1.25 * bowl);
            texel.colour *= 1.0 - shade * bowl;
        });
    }

    /// A soft, flat stroke of a brush.
    pub(super) fn dab(&mut self, middle: Vec2, along: Vec2, radii: Vec2, colour: Vec3, strength: f32) {
        let scale = radii.recip();
        self.stamp(middle, along, radii, |place, _, texel| {
            texel.stain(colour, strength * ramp((place * scale).length_squared(), 1.0, 0.65));
        });
    }

    /// Strokes of a brush all over, of about this radius.
    pub(super) fn brush(&mut self, dice: &mut Dice, across: usize, radius: f32, palette: &[u32], strength: f32) {
        for place in dice.spread(across) {
            let radii = Vec2::new(dice.between(0.9, 1.8), dice.between(0.5, 0.9)) * radius;
            self.dab(place, dice.direction(), radii, dice.colour(palette, 0.04), strength);
        }
    }

    /// Specks of a pixel or two, which change the colour by a share and the height by `bumps`.
    pub(super) fn grain(&mut self, dice: &mut Dice, share: f32, bumps: f32) {
        let grain = super::plane::Plane::noise(dice, [300; 2]);
        self.each(|at, texel| {
            texel.colour *= 1.0 + share * grain[at];
            texel.height += bumps * grain[at];
        });
    }
}
