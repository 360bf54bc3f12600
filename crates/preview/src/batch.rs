//! Which samples a run of triangles covers.
//!
//! Most triangles of a picture are smaller than a sample. So each takes a lane of a vector, and all step through the
//! samples of their own boxes together.

use glam::{Affine3A, Vec3, vec3};
use multiversion::multiversion;
use seamkit_contract::math::{self, max, min};

use crate::lens::Lens;
use crate::run::{RUN, Run, Vectors, round};
use crate::triangle;

/// A step of all lanes costs as much as so many samples of one triangle that is scanned alone.
const STEP_COST: u32 = 4;
/// A triangle with more samples in its box is always scanned alone, since it may be a sliver.
const LARGEST_BOX: f32 = 4096.0;

/// Up to [`RUN`] triangles.
#[derive(Clone, Default)]
pub(crate) struct Batch {
    corners: [Vectors; 3],
    count: u32,
}

/// Which triangles are drawn.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Faces {
    Both,
    /// Those whose corners are seen counter-clockwise.
    Front,
}

/// A sample that a triangle covers.
pub(crate) struct Hit {
    /// The triangle's place in its batch.
    pub lane: usize,
    /// The sample's place on the lens's grid.
    pub index: u32,
    pub nearness: f32,
    /// The three corners' shares, in perspective.
    pub shares: Vec3,
}

/// A batch as a lens sees it, and how far each lane has got.
#[derive(Default)]
pub(crate) struct Scan {
    /// Each corner's x, y and nearness, and its perspective weight.
    corners: [Vectors; 3],
    weights: [Run; 3],
    /// The centres of the first and the last column of each box.
    left: Run,
    right: Run,
    /// The samples in each box.
    samples: Run<u32>,
    /// The centre of the sample at hand.
    x: Run,
    y: Run,
    /// Twice the area between that sample and the side opposite each corner.
    areas: Vectors,
}

impl Batch {
    /// These triangles, of which there are at most [`RUN`].
    #[inline]
    pub(crate) fn set(&mut self, triangles: impl ExactSizeIterator<Item = [[f32; 3]; 3]>) {
        self.count = triangles.len() as u32;
        for (n, [a, b, c]) in (0..RUN).zip(triangles) {
            self.corners[0].set(n, a.into());
            self.corners[1].set(n, b.into());
            self.corners[2].set(n, c.into());
        }
    }

    /// Visits the triangles of a mesh in a pose, a batch at a time, with the vertices of each.
    pub(crate) fn each_of(
        positions: &[[f32; 3]],
        indices: &[u32],
        pose: &Affine3A,
        mut visit: impl FnMut(&Batch, &[[u32; 3]]),
    ) {
        let points = Vec::from_iter(positions.iter().map(|&point| pose.transform_point3a(point.into())));
        let (mut batch, at) = (Batch::default(), |index: u32| points[index as usize].into());
        for triangles in indices.as_chunks().0.chunks(RUN) {
            batch.set(triangles.iter().map(|&[a, b, c]| [at(a), at(b), at(c)]));
            visit(&batch, triangles);
        }
    }
}

/// Puts a batch in a pose.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn place(batch: &Batch, pose: &Affine3A, posed: &mut Batch) {
    let [x, y, z, origin] = pose.to_cols_array_2d().map(Vec3::from);
    for (from, to) in batch.corners.iter().zip(&mut posed.corners) {
        for n in 0..RUN {
            let point = from.at(n);
            to.set(n, x * point.x + y * point.y + z * point.z + origin);
        }
    }
    posed.count = batch.count;
}

impl Scan {
    /// Visits the samples that [`triangle::cover`] does for each triangle, in no order.
    #[inline]
    pub(crate) fn cover(&mut self, lens: &Lens, batch: &Batch, faces: Faces, mut visit: impl FnMut(Hit)) {
        project(self, lens, batch);
        let (steps, large) = begin(self, lens, batch.count, faces);
        for done in 0..steps {
            for lane in lanes(step(self, done) & !large) {
                let [column, row] = [round(self.x[lane] - 0.5), round(self.y[lane] - 0.5)];
                visit(self.hit(lane, row * lens.size[0] as u32 + column, self.areas.at(lane)));
            }
        }
        for lane in lanes(large) {
            let corners = self.corners.each_ref().map(|corner| corner.at(lane).extend(0.0));
            triangle::cover(corners, lens.size, |index, shares| visit(self.hit(lane, index as u32, shares)));
        }
    }

    #[inline(always)]
    fn hit(&self, lane: usize, index: u32, areas: Vec3) -> Hit {
        let ([a, b, c], weights) = (&self.corners, &self.weights);
        let nearness = vec3(a.at(lane).z, b.at(lane).z, c.at(lane).z).dot(areas);
        let shares = areas * vec3(weights[0][lane], weights[1][lane], weights[2][lane]);
        Hit { lane, index, nearness: nearness / areas.element_sum(), shares: shares * (1.0 / shares.element_sum()) }
    }
}

/// The lanes whose bits are set.
#[inline(always)]
fn lanes(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize % RUN)?;
        bits &= bits - 1;
        Some(lane)
    })
}

#[multiversion(targets("x86_64+avx2"))]
fn project(scan: &mut Scan, lens: &Lens, batch: &Batch) {
    let [right, down] = [lens.right * lens.scale, lens.down * lens.scale];
    let zero = vec3(
        lens.centre.x - right.dot(lens.target),
        lens.centre.y - down.dot(lens.target),
        -lens.back.dot(lens.target),
    );
    for ((points, seen), weights) in batch.corners.iter().zip(&mut scan.corners).zip(&mut scan.weights) {
        if lens.convergence == 0.0 {
            for n in 0..RUN {
                let point = points.at(n);
                seen.set(n, vec3(point.dot(right), point.dot(down), point.dot(lens.back)) + zero);
            }
            *weights = [1.0; RUN];
            continue;
        }
        for (n, slot) in weights.iter_mut().enumerate() {
            let (point, weight) = lens.see(points.at(n));
            seen.set(n, point);
            *slot = weight;
        }
    }
}

/// Finds the boxes of so many triangles. Gives the steps that they take, and a bit for each that is too large to join in.
#[multiversion(targets("x86_64+avx2"))]
fn begin(scan: &mut Scan, lens: &Lens, count: u32, faces: Faces) -> (u32, u32) {
    let [width, height] = lens.size.map(|samples| samples as f32);
    let (shows_backs, mut total) = (faces == Faces::Both, 0_u32);
    for n in 0..RUN {
        let (a, b, c) = (scan.corners[0].at(n), scan.corners[1].at(n), scan.corners[2].at(n));
        let ([left, right], [top, bottom]) = (span([a.x, b.x, c.x], width), span([a.y, b.y, c.y], height));
        let samples = max(0.0, right - left + 1.0) * max(0.0, bottom - top + 1.0);
        let samples = round(math::clamp(samples, 0.0, LARGEST_BOX + 1.0));
        let (along, against) = ((b.x - a.x) * (c.y - a.y), (c.x - a.x) * (b.y - a.y));
        let shows = (along < against) | (shows_backs & (along >= against));
        scan.samples[n] = if shows & ((n as u32) < count) { samples } else { 0 };
        total = total.wrapping_add(scan.samples[n]);
        (scan.left[n], scan.right[n], scan.x[n], scan.y[n]) = (left, right, left - 1.0, top);
    }
    let (most, mut steps, mut large) = ((total / STEP_COST + 1).min(LARGEST_BOX as u32), 0, 0);
    for (n, &samples) in scan.samples.iter().enumerate() {
        large |= u32::from(samples > most) << n;
        steps = steps.max(if samples > most { 0 } else { samples });
    }
    (steps, large)
}

/// The first and the last centre of a sample among three places, on a grid of so many.
#[inline(always)]
fn span([a, b, c]: [f32; 3], samples: f32) -> [f32; 2] {
    let (least, most) = (max(min(min(a, b), c), 0.0), min(max(max(a, b), c), samples));
    [(least - 0.5).ceil() + 0.5, (most - 0.5).floor() + 0.5]
}

/// Moves each lane on to its next sample, and gives a bit for each whose triangle covers that.
#[multiversion(targets("x86_64+avx2"))]
fn step(scan: &mut Scan, done: u32) -> u32 {
    let mut covered = 0;
    for n in 0..RUN {
        let (x, y, left) = (scan.x[n], scan.y[n], scan.left[n]);
        let wraps = x >= scan.right[n];
        let (x, y) = (if wraps { left } else { x + 1.0 }, if wraps { y + 1.0 } else { y });
        (scan.x[n], scan.y[n]) = (x, y);
        // Two triangles work out the side that they share to the same bits, so no sample falls between them.
        let (a, b, c) = (scan.corners[0].at(n), scan.corners[1].at(n), scan.corners[2].at(n));
        let areas = (vec3(a.x, b.x, c.x) - x).cross(vec3(a.y, b.y, c.y) - y);
        scan.areas.set(n, areas);
        let is_inside = (areas.min_element() >= 0.0) != (areas.max_element() <= 0.0);
        covered |= u32::from(is_inside & (done < scan.samples[n])) << n;
    }
    covered
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use glam::vec2;
    use seamkit_contract::Seed;

    use super::*;

    #[test]
    fn a_batch_covers_what_its_triangles_do_one_by_one() {
        let lens = Lens { convergence: 0.004, centre: vec2(50.0, 40.0), size: [100, 80], ..Lens::facing(20.0, 50.0) };
        let (mut scan, mut batch, mut hits) = (Scan::default(), Batch::default(), 0);
        for case in 0..300 {
            let random = |n: i32| 2.0 * Seed::new(7).at(case, n).unit() - 1.0;
            let vector = |n: i32| vec3(random(3 * n), random(3 * n + 1), random(3 * n + 2));
            let size = |n: i32| if n == 5 { 90.0 } else { [0.7, 3.0, 12.0][case as usize % 3] };
            let triangle = |n: i32| [1, 2, 3].map(|corner| 60.0 * vector(4 * n) + size(n) * vector(4 * n + corner));
            let triangles = Vec::from_iter((0..=case % RUN as i32).map(triangle));
            let faces = [Faces::Both, Faces::Front][case as usize / RUN % 2];

            let mut expected = BTreeMap::new();
            for (lane, &[a, b, c]) in triangles.iter().enumerate() {
                let corners = [a, b, c].map(|corner| lens.project(corner));
                if faces == Faces::Both || (b - a).cross(c - a).dot(lens.eye() - a) > 0.0 {
                    triangle::cover(corners, lens.size, |index, shares| {
                        expected.insert((lane, index), shares.dot(corners.map(|it| it.z).into()));
                    });
                }
            }
            batch.set(triangles.iter().map(|corners| corners.map(Vec3::into)));
            scan.cover(&lens, &batch, faces, |Hit { lane, index, nearness, shares }| {
                let (index, [a, b, c]) = (index as usize, triangles[lane]);
                assert!((expected.remove(&(lane, index)).unwrap() - nearness).abs() < 0.01, "{case}");
                let seen = lens.unproject(vec2((index % 100) as f32, (index / 100) as f32) + 0.5, nearness);
                assert!(seen.distance(a * shares.x + b * shares.y + c * shares.z) < 0.01, "{case}");
                hits += 1;
            });
            assert_eq!(expected, BTreeMap::new(), "{case}");
        }
        assert!(hits > 50_000, "{hits}");
    }
}
