//! The grid, the scale bar, the roads and the names of a map.

use glam::{Vec2, vec2};
use rayon::prelude::*;
use seamkit_contract::{ChunkPos, Colour, CrossingKind, Figure, Point, math, rgb};
use seamkit_raster::{Picture, font};
use seamkit_world::{Atlas, Lake, SquareWater, World, atlas_by};

use crate::framing::{Framing, SUPERSAMPLING};

const INK: Colour = rgb(0xffffff);
const HALO: Colour = rgb(0x14181c);
const WATER_INK: Colour = rgb(0xb8e4ff);
const RANGE_INK: Colour = rgb(0xffdfa6);
const ROAD_INK: Colour = rgb(0xffe2a8);
const FORD_INK: Colour = rgb(0x5cd6ff);
/// A longer name is cut short.
const MOST_LETTERS: usize = 32;
/// The fewest dots of the font between two lines of the grid.
const GRID_DOTS: f32 = 64.0;

/// A map that is being written on. Places are in pixels from its top left.
struct Sheet {
    size: Vec2,
    pixels: Vec<[u8; 3]>,
    /// The world's x and z at the top left.
    corner: [f64; 2],
    /// Pixels to a metre, and to a dot of the font.
    scale: f32,
    dot: f32,
    /// The corners of all that a name must not cover.
    taken: Vec<[Vec2; 2]>,
}

/// A picture of the map view, with its labels.
pub(crate) fn labelled(picture: &Picture, framing: &Framing) -> Picture {
    let ([x, z], top_left) = (framing.base.origin.metres(), framing.camera.unproject(Vec2::ZERO, 0.0));
    let size = vec2(picture.width() as f32, picture.height() as f32);
    let mut sheet = Sheet {
        size,
        pixels: picture.pixels().to_vec(),
        corner: [x + f64::from(top_left.x), z + f64::from(top_left.z)],
        scale: framing.camera.scale / SUPERSAMPLING as f32,
        dot: (size.max_element() / 700.0).round().max(1.0),
        taken: Vec::new(),
    };
    let step = round_metres(GRID_DOTS * sheet.dot / sheet.scale);
    sheet.roads(framing.base.world);
    sheet.grid(step);
    sheet.scale_bar(step);
    named(framing.base.world).iter().for_each(|atlas| sheet.names(atlas));
    Picture::new(picture.width(), picture.height(), sheet.pixels)
}

/// The atlas of a world, with only the water near what is drawn and has a name. The rest would take far longer.
fn named(world: &World) -> Option<Atlas> {
    /// Meanders and shores stray no further from what is drawn, in metres.
    const STRAY: f32 = 256.0;
    let drawing = &world.base().settings().drawing;
    let rivers = drawing.rivers.iter().filter(|it| it.name.is_some()).map(|it| Figure::Stroke(it.points.clone(), 0.0));
    let lakes = drawing.lakes.iter().filter(|it| it.name.is_some()).map(|it| it.figure.clone());
    let bounds = Vec::from_iter(rivers.chain(lakes).map(|figure| figure.bounds()));
    let is_near = |&[x, z]: &[i32; 2]| {
        let at = ChunkPos::new(2 * x + 1, 2 * z + 1).origin();
        let is_within = |from: Point, to: Point| to.relative_to(from).iter().all(|&metres| metres > -STRAY);
        bounds.iter().any(|&[low, high]| is_within(low, at) && is_within(at, high))
    };
    let atlas = atlas_by(world, &|squares, survey| {
        squares.par_iter().map(|it| if is_near(it) { survey(it) } else { SquareWater::default() }).collect()
    });
    atlas.ok()
}

/// The least of 1, 2, 5, 10, 20 and so on that is at least so much.
fn round_metres(least: f32) -> i64 {
    let steps = (0..9).flat_map(|power| [1, 2, 5].map(|first| first * 10_i64.pow(power)));
    steps.into_iter().find(|&step| step as f32 >= least).unwrap_or(1 << 30)
}

impl Sheet {
    fn place(&self, point: Point) -> Vec2 {
        Vec2::from([0, 1].map(|axis| (point.metres()[axis] - self.corner[axis]) as f32)) * self.scale
    }

    /// A line at each multiple of `step` metres, with its x along the top or its z down the left.
    fn grid(&mut self, step: i64) {
        let mut numbers = Vec::new();
        for (axis, along) in [(0, Vec2::X), (1, Vec2::Y)] {
            for metres in ((self.corner[axis] / step as f64).ceil() as i64..).map(|n| n * step) {
                let at = along * ((metres as f64 - self.corner[axis]) as f32 * self.scale).floor();
                if at[axis] >= self.size[axis] {
                    break;
                }
                self.fill([at, at + along + (1.0 - along) * self.size], INK, 0.3);
                numbers.push((format!("{} {metres}", ["x", "z"][axis]), at));
            }
        }
        for (text, at) in numbers {
            let middle = at + 0.5 * self.measure(&text) + 2.0 * self.dot;
            self.write(&text, INK, &[middle]);
        }
    }

    fn scale_bar(&mut self, metres: i64) {
        let (length, end) = (metres as f32 * self.scale, self.size - 8.0 * self.dot);
        let start = end - vec2(length, 3.0 * self.dot);
        self.fill([start - self.dot, end + self.dot], HALO, 1.0);
        for (part, colour) in [(0.0, INK), (1.0, rgb(0x70767c))] {
            let from = start + Vec2::X * (0.5 * length * part);
            self.fill([from, vec2(from.x + 0.5 * length, end.y)], colour, 1.0);
        }
        self.taken.push([start, end]);
        let text = if metres >= 1000 { format!("{} km", metres / 1000) } else { format!("{metres} m") };
        self.write(&text, INK, &[start + vec2(0.5 * length, -7.0 * self.dot)]);
    }

    /// A line with a dark casing along each road that is too thin to show by itself.
    fn roads(&mut self, world: &World) {
        for (colour, dots, opacity) in [(HALO, 1.4, 0.55), (ROAD_INK, 0.6, 1.0)] {
            let (reach, mut cover) = (dots * self.dot, vec![0.0; self.pixels.len()]);
            let thin = world.roads().filter(|road| road.width * self.scale < 4.0 * self.dot);
            for pair in thin.flat_map(|road| road.line.windows(2)) {
                let [from, to] = [pair[0].at, pair[1].at].map(|point| self.place(point));
                for (index, [x, y]) in self.within([from.min(to) - reach - 1.0, from.max(to) + reach + 1.0]) {
                    let (at, run) = (vec2(x as f32, y as f32) + 0.5 - from, to - from);
                    let away = at.distance(run * (at.dot(run) / run.length_squared().max(1e-9)).clamp(0.0, 1.0));
                    cover[index] = math::max(cover[index], math::min(reach + 0.5 - away, 1.0));
                }
            }
            for (pixel, cover) in self.pixels.iter_mut().zip(cover) {
                *pixel = mixed(*pixel, colour, opacity * cover);
            }
        }
    }

    /// Sites come first, since a name that finds no room is left out.
    fn names(&mut self, atlas: &Atlas) {
        for crossing in &atlas.crossings {
            let ink = if crossing.kind == CrossingKind::Bridge { INK } else { FORD_INK };
            self.marker(crossing.deck[crossing.deck.len() / 2].at, 1.0, ink);
        }
        atlas.sites.iter().for_each(|site| self.marker(site.at, 2.0, rgb(0xe8452c)));
        atlas.sites.iter().for_each(|site| self.name(Some(&site.name), INK, &[site.at], 6.0));
        for lake in atlas.lakes.iter().filter(|lake| lake.name.is_some()) {
            self.name(lake.name.as_ref(), WATER_INK, &[middle(lake), lake.outline[0]], 0.0);
        }
        for range in &atlas.ranges {
            let mut peaks = range.points.clone();
            peaks.sort_by(|a, b| b.1.total_cmp(&a.1));
            self.name(range.name.as_ref(), RANGE_INK, &Vec::from_iter(peaks.iter().map(|peak| peak.0)), 0.0);
        }
        for river in atlas.rivers.iter().filter(|river| river.name.is_some()) {
            let shows = |at: Vec2| at.cmpge(Vec2::ZERO).all() && at.cmplt(self.size).all();
            let seen = Vec::from_iter(river.line.iter().filter(|it| it.speed > 0.0 && shows(self.place(it.at))));
            let places = [5, 6, 4, 7, 3, 8, 2].iter().filter_map(|tenths| Some(seen.get(seen.len() * tenths / 10)?.at));
            self.name(river.name.as_ref(), WATER_INK, &Vec::from_iter(places), 6.0);
        }
    }

    /// A square that reaches so many dots from a point.
    fn marker(&mut self, point: Point, dots: f32, colour: Colour) {
        let (at, half) = (self.place(point).round(), dots * self.dot);
        self.fill([at - half - self.dot, at + half + self.dot], HALO, 1.0);
        self.fill([at - half, at + half], colour, 1.0);
        self.taken.push([at - half, at + half]);
    }

    /// Writes a name on one of some points, or `gap` dots beside it. The font has only ASCII, so other letters are spelt
    /// in that.
    fn name(&mut self, name: Option<&String>, ink: Colour, points: &[Point], gap: f32) {
        let Some(name) = name else { return };
        let mut text = Vec::from_iter(deunicode::deunicode(name).split_whitespace()).join(" ");
        if text.len() > MOST_LETTERS {
            text.replace_range(MOST_LETTERS - 3.., "...");
        }
        let aside = 0.5 * self.measure(&text) + gap.max(4.0) * self.dot;
        let ways = [Vec2::ZERO, Vec2::X, Vec2::NEG_X, Vec2::NEG_Y, Vec2::Y].into_iter().skip(usize::from(gap > 0.0));
        let places = points.iter().map(|&point| self.place(point));
        let shown = places.filter(|at| at.cmpge(Vec2::ZERO).all() && at.cmplt(self.size).all());
        self.write(&text, ink, &Vec::from_iter(shown.flat_map(|at| ways.clone().map(move |way| at + way * aside))));
    }

    fn measure(&self, text: &str) -> Vec2 {
        vec2((text.len() * font::ADVANCE) as f32 - 1.0, font::HEIGHT as f32) * self.dot
    }

    /// Writes a line round the first of some middles where it has room.
    fn write(&mut self, text: &str, ink: Colour, middles: &[Vec2]) {
        let (size, dot) = (self.measure(text), self.dot);
        let has_room = |from: &Vec2| {
            let meets =
                |[low, high]: &[Vec2; 2]| (from - dot).cmplt(*high).all() && (from + size + dot).cmpgt(*low).all();
            from.cmpge(Vec2::ZERO).all() && (from + size).cmple(self.size).all() && !self.taken.iter().any(meets)
        };
        let Some(from) = middles.iter().map(|middle| (middle - 0.5 * size).round()).find(has_room) else { return };
        for (colour, spread, opacity) in [(HALO, dot, 0.6), (ink, 0.0, 1.0)] {
            for at in font::dots(text).map(|[x, y]| from + vec2(x as f32, y as f32) * dot) {
                self.fill([at - spread, at + dot + spread], colour, opacity);
            }
        }
        self.taken.push([from - dot, from + size + dot]);
    }

    fn fill(&mut self, corners: [Vec2; 2], colour: Colour, opacity: f32) {
        for (index, _) in self.within(corners) {
            self.pixels[index] = mixed(self.pixels[index], colour, opacity);
        }
    }

    /// The index and the place of each pixel between two corners.
    fn within(&self, corners: [Vec2; 2]) -> impl Iterator<Item = (usize, [u32; 2])> + use<> {
        let [from, to] = corners.map(|corner| corner.round().clamp(Vec2::ZERO, self.size).as_uvec2());
        let width = self.size.x as usize;
        (from.y..to.y).flat_map(move |y| (from.x..to.x).map(move |x| (y as usize * width + x as usize, [x, y])))
    }
}

fn mixed(pixel: [u8; 3], colour: Colour, opacity: f32) -> [u8; 3] {
    [0, 1, 2].map(|n| (math::mix(pixel[n].into(), colour.channels()[n].into(), opacity) + 0.5) as u8)
}

/// The mean of its shore.
fn middle(lake: &Lake) -> Point {
    let sum: Vec2 = lake.outline.iter().map(|point| Vec2::from(point.relative_to(lake.outline[0]))).sum();
    lake.outline[0].offset(sum.x / lake.outline.len() as f32, sum.y / lake.outline.len() as f32)
}
