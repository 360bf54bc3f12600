//! The ground divided into four-sided plots.

mod draw;

use super::{Noise, math};
use crate::field::Field;
use crate::grid::Grid;
use crate::kit::Area;
use crate::position::Point;
use crate::seed::Seed;
use crate::window::Pattern;

/// The length and width of the bricks that are cut into plots, as multiples of a plot's size.
const BRICK: [f32; 2] = [5.0, 3.4];

type Corners = [[f32; 2]; 4];

/// A patchwork of four-sided plots of many sizes: fields, lots, paddocks. Large bricks, each row set off from the
/// last, are cut in two again and again.
///
/// [`Area::plots`] fills a patch with it, and [`Area::list_plots`] gives the plots one by one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Plots {
    size: f32,
    module: f32,
    skew: f32,
    turn: f32,
    warp: f32,
    kinship: f32,
    name: Option<&'static str>,
}

/// What [`Plots`] give for each sample.
#[derive(Debug)]
#[non_exhaustive]
pub struct PlotFields {
    /// Metres to the plot's border.
    pub border: Field,
    /// The plot's [`Plot::value`].
    pub value: Field,
    /// Metres from the plot's centre along its first side.
    pub along: Field,
    /// Metres from the plot's centre at right angles to that.
    pub across: Field,
    /// 0 at the centre and 1 on about the largest oval that fits, for a [`profile`](crate::profile).
    pub r: Field,
}

/// One of the [`Plots`], before any warp.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Plot {
    /// The mean of its corners.
    pub centre: Point,
    /// Its corners, in metres from the centre. Unless it is turned, the first has the least x and z and the third
    /// the greatest.
    pub corners: [[f32; 2]; 4],
    /// A random number from 0 up to 1.
    pub value: f32,
    seed: Seed,
}

impl Plots {
    /// Rectangles along the world's axes, about `size` metres across (at least 8).
    pub const fn new(size: f32) -> Plots {
        Plots { size: size.max(8.0), module: 0.5, skew: 0.0, turn: 0.0, warp: 0.0, kinship: 0.0, name: None }
    }

    /// Puts the borders on the world's grid of this many metres, up to half the size. It holds for plots that are
    /// not skewed, turned or warped.
    pub const fn snap(self, module: f32) -> Plots {
        Plots { module: module.clamp(0.5, 0.5 * self.size), ..self }
    }

    /// Cuts the plots askew, from 0 (square) to 1.
    pub const fn skew(self, amount: f32) -> Plots {
        Plots { skew: amount.clamp(0.0, 1.0), ..self }
    }

    /// Turns the whole pattern by this many degrees, clockwise on a map.
    pub const fn turn(self, degrees: f32) -> Plots {
        Plots { turn: degrees, ..self }
    }

    /// Bends the borders in long curves, by up to this many metres, and at most the size.
    pub const fn warp(self, metres: f32) -> Plots {
        Plots { warp: metres.clamp(0.0, self.size), ..self }
    }

    /// Gives this share of the plots a value like their neighbours', so that they form districts. Values stay evenly
    /// spread from 0 to 1.
    pub const fn kinship(self, share: f32) -> Plots {
        Plots { kinship: share, ..self }
    }

    /// Seeds the plots from this name, as [`Noise::named`] does.
    pub const fn named(self, name: &'static str) -> Plots {
        Plots { name: Some(name), ..self }
    }

    fn snapped(&self, metres: f32) -> f32 {
        (metres / self.module + 0.5).floor() * self.module
    }

    /// The fields of [`PlotFields`] on a grid so coarse that no two samples share a plot. Each lies at a random place in
    /// a usual plot, which costs nothing for the plots between them.
    fn guessed(&self, grid: Grid, seed: Seed) -> [Field; 5] {
        let draws = Vec::from_iter(grid.zs().flat_map(|z| grid.xs().map(move |x| seed.at(x, z).units())));
        let [value, u, v] = [0, 1, 2].map(|n| Field::of(&draws, |units| units[n]));
        let [(u, long), (v, wide)] = [(u, 0.6), (v, 0.5)].map(|(unit, half)| (unit * 2.0 - 1.0, half * self.size));
        let border = ((1.0 - u.abs()) * long).min(&((1.0 - v.abs()) * wide));
        [border, value, &u * long, &v * wide, u.zip(&v, math::length)]
    }

    /// Cuts a plot across its length until the parts are small enough, and hands each to `found`.
    fn cut(&self, corners: Corners, seed: Seed, found: &mut impl FnMut(Corners, Seed)) {
        let [a, b, c, d] = corners;
        let (wide, deep) = (span(a, b) + span(d, c), span(a, d) + span(b, c));
        let [stop, place, lean, _] = seed.units();
        if math::max(wide, deep) / 2.0 < self.size * (1.15 + 1.1 * stop * stop) {
            return found(corners, seed);
        }
        let (share, lean) = (0.36 + 0.28 * place, 0.3 * self.skew * (lean - 0.5));
        let between = |from: [f32; 2], to: [f32; 2], share: f32| {
            [0, 1].map(|axis| math::mix(from[axis], to[axis], share)).map(|at| self.snapped(at))
        };
        let halves = if wide >= deep {
            let (p, q) = (between(a, b, share + lean), between(d, c, share - lean));
            [[a, p, q, d], [p, b, c, q]]
        } else {
            let (p, q) = (between(a, d, share + lean), between(b, c, share - lean));
            [[a, b, q, p], [p, q, c, d]]
        };
        for (n, half) in (0..).zip(halves) {
            self.cut(half, seed.nth(n), found);
        }
    }
}

impl Plot {
    /// The plot's `n`th random number, from 0 up to 1.
    pub fn random(&self, n: u64) -> f32 {
        self.seed.nth(n).unit()
    }

    /// Metres from the centre to the nearest side.
    pub fn room(&self) -> f32 {
        self.sides().iter().fold(f32::INFINITY, |least, side| math::min(least, side[2]))
    }

    /// Each side's inward normal, and its distance from the centre.
    fn sides(&self) -> [[f32; 3]; 4] {
        std::array::from_fn(|n| {
            let (from, to) = (self.corners[n], self.corners[(n + 1) % 4]);
            let [x, z] = [from[1] - to[1], to[0] - from[0]].map(|part| part / span(from, to));
            [x, z, -(x * from[0] + z * from[1])]
        })
    }

    /// Metres from the centre to the furthest corner, along either axis.
    fn extent(&self) -> f32 {
        self.corners.as_flattened().iter().fold(0.0, |most, part| math::max(most, part.abs()))
    }
}

impl Area<'_> {
    /// A patchwork of plots.
    pub fn plots(&self, plots: Plots) -> PlotFields {
        let (grid, seed) = (self.window.grid, self.seed_for(plots.name));
        let bend = Noise::new(4.0 * plots.size).octaves(2).gain(0.3);
        let push = |axis| {
            if plots.warp > 0.0 { self.window.noise(bend, seed.named(axis)) * plots.warp } else { self.constant(0.0) }
        };
        // Snapping the end of a cut can take it off a skewed side, and so leave a narrow gap between plots.
        let overreach = if plots.skew > 0.0 { 1.5 * plots.module } else { 0.25 };
        let near = || self.list_plots(plots, plots.warp + 4.0 * overreach);
        let fill = || match self.window.is_far() && grid.pitch() > plots.size {
            true => plots.guessed(grid, seed),
            false => draw::draw(grid, &near(), &["x", "z"].map(push), overreach),
        };
        let [border, value, along, across, r] = self.once(plots.name, Pattern::Plots(seed, plots), fill);
        PlotFields { border, value, along, across, r }
    }

    /// Every plot within `margin` metres (up to 256) of the area, and perhaps more, in an order that is the same for
    /// every area. Where the far view's samples lie several plots apart, it gives only some.
    pub fn list_plots(&self, plots: Plots, margin: f32) -> Vec<Plot> {
        let (grid, margin) = (self.window.grid, margin.clamp(0.0, 256.0));
        let seed = self.seed_for(plots.name).named("plots");
        let radians = plots.turn * (std::f32::consts::PI / 180.0);
        let [cos, sin] = [math::cos(radians), math::sin(radians)].map(f64::from);
        let [length, width] = BRICK.map(|sizes| plots.snapped(sizes * plots.size));

        // The area's middle and reach in the pattern's own frame.
        let [low, high] = [grid.point(0).metres(), grid.point(grid.len() - 1).metres()];
        let [x, z] = [0, 1].map(|axis| (low[axis] + high[axis]) / 2.0 / (cos * cos + sin * sin));
        let reach =
            ((high[0] - low[0]).max(high[1] - low[1]) / 2.0 + f64::from(margin) + 1.0) * (cos.abs() + sin.abs());
        let stride = if self.window.is_far() { (0.4 * grid.pitch() / plots.size) as usize + 1 } else { 1 };
        let bricks = |middle: f64, side: f32| {
            let [first, last] = [-reach, reach].map(|way| ((middle + way) / f64::from(side)).floor() as i32);
            (first..=last).filter(move |index| index % stride as i32 == 0)
        };
        let shift = |seed: Seed, side: f32| f64::from(plots.snapped(seed.unit() * side));
        let (mut list, down) = (Vec::new(), shift(seed, width));
        for j in bricks(cos * z - sin * x - down, width) {
            let right = shift(seed.named("row").at(0, j), length);
            for i in bricks(cos * x + sin * z - right, length) {
                let origin = [f64::from(i) * f64::from(length) + right, f64::from(j) * f64::from(width) + down];
                let brick = [[0.0, 0.0], [length, 0.0], [length, width], [0.0, width]];
                let district = seed.at(i, j).named("district").unit();
                plots.cut(brick, seed.at(i, j), &mut |corners, seed| {
                    let middle = [0, 1].map(|axis| corners.iter().map(|corner| corner[axis]).sum::<f32>() / 4.0);
                    let turned = |[u, v]: [f64; 2]| [cos * u - sin * v, sin * u + cos * v];
                    let [x, z] = turned([0, 1].map(|axis| origin[axis] + f64::from(middle[axis])));
                    let corners =
                        corners.map(|at| turned([0, 1].map(|n| f64::from(at[n] - middle[n]))).map(|n| n as f32));
                    let [own, roll, ..] = seed.named("value").units();
                    let value = if roll < plots.kinship { (district + 0.3 * own).fract() } else { own };
                    let plot = Plot { centre: Point::new(x, z), corners, value, seed };
                    let (columns, rows) = grid.near(plot.centre, plot.extent() + margin);
                    if !columns.is_empty() && !rows.is_empty() {
                        list.push(plot);
                    }
                });
            }
        }
        list
    }
}

fn span(from: [f32; 2], to: [f32; 2]) -> f32 {
    math::length(to[0] - from[0], to[1] - from[1])
}
