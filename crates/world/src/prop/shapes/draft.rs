//! The few surfaces that props are made of.

use glam::{Vec3, vec3};
use seamkit_contract::{math, rgb};

use crate::mesh::sculpt::{heading, rings, up};
use crate::prop::PropPart;

/// One level of one variant, in the making.
pub(super) struct Draft {
    pub variant: usize,
    pub level: usize,
    parts: [PropPart; 4],
}

/// What a surface is made of, which decides its part.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stuff {
    /// Solid, in its own colour.
    Bark,
    /// Solid and tinted.
    Body,
    /// Thin, in its own colour.
    Stem,
    /// Thin and tinted.
    Leaf,
}

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub at: Vec3,
    /// Of any length.
    pub normal: Vec3,
    pub colour: Vec3,
}

/// Points with a radius at each. A radius of 0 closes an end.
pub(super) type Path = [(Vec3, f32)];

/// A place on a tube.
pub(super) struct Spoke {
    pub ring: usize,
    pub side: usize,
    /// The share of the way round.
    pub turn: f32,
    pub at: Vec3,
    /// The unit vector from the path, or 0 at a closed end.
    pub out: Vec3,
}

pub(super) fn linear(hex: u32) -> Vec3 {
    rgb(hex).linear().into()
}

/// The colour of foliage, from dark and cool where `light` is 0 to bright and yellower where it is 1.
pub(super) fn leaf_colour(light: f32) -> Vec3 {
    let light = light.clamp(0.0, 1.2);
    vec3(0.22, 0.27, 0.3).lerp(vec3(1.7, 1.45, 1.05), light * (0.45 + 0.55 * light))
}

/// A unit vector that is level, and square to `along`.
pub(super) fn beside(along: Vec3) -> Vec3 {
    along.cross(Vec3::Y).normalize_or(Vec3::X)
}

/// The point at `t`, from 0 to 1, of the arc from `from` to `to` that is drawn towards `pull`.
pub(super) fn arc([from, pull, to]: [Vec3; 3], t: f32) -> Vec3 {
    from.lerp(pull, t).lerp(pull.lerp(to, t), t)
}

/// The values of `at` from 0 to 1, in so many steps.
pub(super) fn steps<T>(count: usize, at: impl FnMut(f32) -> T) -> Vec<T> {
    (0..=count).map(|n| n as f32 / count as f32).map(at).collect()
}

/// The rings of a closed shape of `2 * sides * bands` triangles, from its bottom up, with the vertex that `surface` gives
/// in each direction.
pub(super) fn ball([sides, bands]: [usize; 2], turn: f32, mut surface: impl FnMut(Vec3) -> Vertex) -> Vec<Vec<Vertex>> {
    let mut rows = vec![vec![surface(Vec3::NEG_Y); sides]];
    for band in 1..=bands {
        let tilt = heading(0.5 * band as f32 / (bands + 1) as f32);
        let spoke = |side: usize| heading(turn + (side as f32 + 0.5 * band as f32) / sides as f32);
        rows.push((0..sides).map(|side| surface(spoke(side) * -tilt.z - up(tilt.x))).collect());
    }
    rows.push(vec![surface(Vec3::Y); sides]);
    rows
}

impl Draft {
    pub(super) fn new(variant: usize, level: usize) -> Draft {
        let part = |n| PropPart { is_tinted: n % 2 == 1, is_foliage: n >= 2, ..PropPart::default() };
        Draft { variant, level, parts: std::array::from_fn(part) }
    }

    /// This level's choice.
    pub(super) fn pick<T: Copy, const N: usize>(&self, choices: [T; N]) -> T {
        choices[self.level]
    }

    /// Its parts, stretched to end at exactly `height`.
    pub(super) fn finish(mut self, height: Option<f32>) -> Vec<PropPart> {
        if let Some(height) = height {
            let top = self.parts.iter().flat_map(|part| &part.positions).map(|at| at[1]).fold(0.0, math::max);
            self.parts.iter_mut().flat_map(|part| &mut part.positions).for_each(|at| at[1] = at[1] / top * height);
        }
        self.parts.into_iter().filter(|part| !part.indices.is_empty()).collect()
    }

    /// Adds triangles by their places in `vertices`. Those with no area are left out, and so are unused vertices.
    fn add(&mut self, stuff: Stuff, vertices: &[Vertex], triangles: impl Iterator<Item = [usize; 3]>) {
        let (part, mut places) = (&mut self.parts[stuff as usize], vec![None; vertices.len()]);
        let has_area = |corners: &[usize; 3]| {
            let [a, b, c] = corners.map(|n| vertices[n].at);
            (b - a).cross(c - a).length_squared() > 1e-14
        };
        for n in triangles.filter(has_area).flatten() {
            let place = *places[n].get_or_insert_with(|| {
                part.positions.push(vertices[n].at.into());
                part.normals.push(vertices[n].normal.normalize_or(Vec3::Y).into());
                part.colours.push(vertices[n].colour.into());
                part.positions.len() as u32 - 1
            });
            part.indices.push(place);
        }
    }

    /// A polygon, as a fan round its first corner.
    pub(super) fn fan(&mut self, stuff: Stuff, corners: &[Vertex]) {
        self.add(stuff, corners, (2..corners.len()).map(|n| [0, n - 1, n]));
    }

    /// Joins rows of equally many vertices. If `is_closed` they are rings, each counter-clockwise as seen from the next.
    pub(super) fn skin(&mut self, stuff: Stuff, rows: &[Vec<Vertex>], is_closed: bool) {
        let width = rows[0].len();
        let quad = move |row: usize, n: usize| {
            let [a, b] = [n, (n + 1) % width].map(|n| row * width + n);
            [[a, b, a + width], [b, b + width, a + width]]
        };
        let band = |row| (0..width - usize::from(!is_closed)).flat_map(move |n| quad(row, n));
        self.add(stuff, &rows.concat(), (0..rows.len() - 1).flat_map(band));
    }

    /// A [`Draft::skin`] whose normals follow its shape. Those given count only where it comes to a point.
    pub(super) fn smooth_skin(&mut self, stuff: Stuff, mut rows: Vec<Vec<Vertex>>, is_closed: bool) {
        let (height, width) = (rows.len(), rows[0].len());
        let around = |n: usize, count: usize| [n.saturating_sub(1), (n + 1).min(count - 1)];
        for (row, n) in (0..height).flat_map(|row| (0..width).map(move |n| (row, n))) {
            let [left, right] = if is_closed { [(n + width - 1) % width, (n + 1) % width] } else { around(n, width) };
            let [below, above] = around(row, height);
            let normal = (rows[row][right].at - rows[row][left].at).cross(rows[above][n].at - rows[below][n].at);
            rows[row][n].normal = normal.normalize_or(rows[row][n].normal);
        }
        self.skin(stuff, &rows, is_closed);
    }

    /// A limb along a path. `surface` gives each place a factor on its radius, and its colour.
    pub(super) fn tube(
        &mut self,
        stuff: Stuff,
        path: &Path,
        sides: usize,
        mut surface: impl FnMut(Spoke) -> (f32, Vec3),
    ) {
        let row = |(ring, points): (usize, Vec<Vec3>)| {
            let centre = path[ring].0;
            let end = (centre - path[if ring == 0 { 1 } else { ring - 1 }].0).normalize();
            let vertex = |(side, at): (usize, Vec3)| {
                let (turn, out) = (side as f32 / sides as f32, (at - centre).normalize_or_zero());
                let (swell, colour) = surface(Spoke { ring, side, turn, at, out });
                Vertex { at: centre + (at - centre) * swell, normal: end, colour }
            };
            points.into_iter().enumerate().map(vertex).collect()
        };
        let rows = rings(path, sides).into_iter().enumerate().map(row).collect();
        self.smooth_skin(stuff, rows, true);
    }

    /// A thin strip that ends in a point. From 0 to 1, `spine` gives its middle and the step from there to its edge.
    pub(super) fn ribbon(&mut self, stuff: Stuff, segments: usize, spine: impl Fn(f32) -> (Vertex, Vec3)) {
        let row = |t: f32| {
            let (middle, edge) = spine(t);
            let edge = if t < 1.0 { edge } else { Vec3::ZERO };
            [-1.0, 1.0].map(|side| Vertex { at: middle.at + edge * side, ..middle }).to_vec()
        };
        self.skin(stuff, &steps(segments, row), false);
    }

    /// A row of teeth on each side of a spine. `place` takes a share of the spine, and a side: -1 or 1 for the tip of the
    /// tooth that springs from there, and 0 for the spine itself. A tooth's root is `root` times the step between two.
    pub(super) fn feather(&mut self, stuff: Stuff, teeth: usize, root: f32, mut place: impl FnMut(f32, f32) -> Vertex) {
        let step = 1.0 / (teeth as f32 - 1.0 + root.max(1.0));
        for n in 0..teeth {
            let (from, to) = (n as f32 * step, (n as f32 + root) * step);
            let middle = 0.5 * (from + to);
            let corners = [place(from, 0.0), place(to, 0.0), place(middle, -1.0), place(middle, 1.0)];
            self.add(stuff, &corners, [[0, 1, 2], [1, 0, 3]].into_iter());
        }
    }
}
