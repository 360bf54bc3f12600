//! The signs of a grid: creases, folds and colour borders that follow chunk lines.

use super::moments::Moments;
use super::plot::Plot;
use crate::survey::are_kin;

/// Metres on each side of a seam in which a crease is looked for.
const LINE_REACH: f32 = 6.0;
/// Metres on each side of a line that count as on it, for folds and for borders.
const NEAR: f32 = 4.0;
/// A curvature, per metre, too slight to see. It keeps a ratio at 1 on ground that does not bend at all.
const UNSEEN: f64 = 1e-4;

/// What has been seen of the grid so far.
#[derive(Default)]
pub(super) struct GridSigns {
    seam_creases: Moments,
    other_creases: Moments,
    across: Moments,
    along: Moments,
    /// For each piece of colour border, 100 if it is near a chunk line and otherwise 0.
    border: Moments,
}

/// A line as long as a chunk's side, in columns and rows.
#[derive(Clone, Copy)]
struct Line {
    start: [i32; 2],
    /// The step across it.
    across: [i32; 2],
}

impl GridSigns {
    pub(super) fn add(&mut self, plot: &Plot) {
        for pos in plot.chunks() {
            for [dx, dz] in [[1, 0], [0, 1]] {
                let next = pos.offset(dx, dz);
                if plot.at(plot.corner(next)).is_some() && !are_kin(plot.world, pos, next) {
                    self.add_seam(plot, Line { start: plot.corner(next), across: [dx, dz] });
                }
            }
        }
        self.add_borders(plot);
    }

    pub(super) fn line(&self) -> Option<f64> {
        ratio(self.seam_creases, self.other_creases)
    }

    pub(super) fn fold(&self) -> Option<f64> {
        ratio(self.across, self.along)
    }

    pub(super) fn border(&self) -> Option<f64> {
        self.border.mean()
    }

    fn add_seam(&mut self, plot: &Plot, seam: Line) {
        seam.creases(plot).for_each(|crease| self.seam_creases.add(crease));
        for middle in [-1, 1].map(|way| seam.shifted(way * plot.cells / 2)) {
            middle.creases(plot).for_each(|crease| self.other_creases.add(crease));
        }
        for at in seam.band(plot, NEAR).flat_map(|line| line.samples(plot)) {
            if let Some((across, along)) = curvature(plot, at, seam.across).zip(curvature(plot, at, seam.along())) {
                self.across.add(across);
                self.along.add(along);
            }
        }
    }

    fn add_borders(&mut self, plot: &Plot) {
        for ([i, j], sample) in plot.iter() {
            for [di, dj] in [[1, 0], [0, 1]] {
                if plot.at([i + di, j + dj]).is_some_and(|next| !std::ptr::eq(next.leader, sample.leader)) {
                    // The half step on both axes makes the bands 4 m wide on each side at every pitch.
                    let near = [i, j].iter().any(|&index| plot.off_line(index as f32 + 0.5) < NEAR);
                    self.border.add(if near { 100.0 } else { 0.0 });
                }
            }
        }
    }
}

impl Line {
    fn along(self) -> [i32; 2] {
        [self.across[1], self.across[0]]
    }

    fn shifted(self, steps: i32) -> Line {
        Line { start: moved(self.start, self.across, steps), ..self }
    }

    fn samples(self, plot: &Plot) -> impl Iterator<Item = [i32; 2]> {
        (0..plot.cells).map(move |n| moved(self.start, self.along(), n))
    }

    /// This line and those beside it, out to so many metres.
    fn band(self, plot: &Plot, metres: f32) -> impl Iterator<Item = Line> {
        let reach = (metres / plot.step) as i32;
        (-reach..=reach).map(move |steps| self.shifted(steps))
    }

    /// The mean curvature across each line of the band. Bumps cancel in it, and a straight crease does not.
    fn creases(self, plot: &Plot) -> impl Iterator<Item = f64> {
        self.band(plot, LINE_REACH).filter_map(move |line| {
            line.samples(plot).filter_map(|at| curvature(plot, at, line.across)).collect::<Moments>().mean()
        })
    }
}

fn curvature(plot: &Plot, at: [i32; 2], way: [i32; 2]) -> Option<f64> {
    let height = |steps| plot.at(moved(at, way, steps)).map(|sample| sample.height);
    Some((height(-1)? + height(1)? - 2.0 * height(0)?) / f64::from(plot.step * plot.step))
}

fn moved([i, j]: [i32; 2], [di, dj]: [i32; 2], steps: i32) -> [i32; 2] {
    [i + steps * di, j + steps * dj]
}

fn ratio(over: Moments, under: Moments) -> Option<f64> {
    Some((over.rms()? + UNSEEN) / (under.rms()? + UNSEEN))
}
