//! A z-buffer that any number of threads draw on at once.

use std::sync::{Mutex, PoisonError};

use glam::{Affine3A, Vec2, Vec3, vec2};
use seamkit_contract::math;
use seamkit_world::{Mesh, PropPart};

use crate::batch::{Batch, Faces, Hit, Scan};
use crate::framing::SUPERSAMPLING;
use crate::lens::Lens;
use crate::prop_part;
use crate::run::{RUN, Run, Vectors, each, round};

/// The samples that a pen draws before it takes its layer's lock.
const MARKS: usize = 2048;
/// A layer notes which stretches of so many samples have been drawn on.
const STRETCH: usize = RUN * SUPERSAMPLING;

/// What the nearest triangle leaves at each sample of a lens: the [`rank`] of its nearness, and whatever follows that.
///
/// Drawing only ever keeps the greater of two values, so the order of drawing changes no bit.
pub(crate) struct Layer<T = u32> {
    pub lens: Lens,
    drawn: Mutex<Drawn<T>>,
}

/// A layer that is finished.
pub(crate) struct Drawn<T = u32> {
    pub lens: Lens,
    samples: Vec<T>,
    /// For each stretch. The memory of the others is left alone, so the system need not provide it.
    is_touched: Vec<bool>,
}

/// One thread's means of drawing on a layer. All that it drew is there once it is dropped.
pub(crate) struct Pen<'a, T: Copy + Default + Ord = u32> {
    layer: &'a Layer<T>,
    scan: Scan,
    marks: Vec<(u32, T)>,
}

impl<T: Copy + Default + Ord> Layer<T> {
    pub(crate) fn new(lens: Lens) -> Layer<T> {
        let count = (lens.size[0] * lens.size[1]).next_multiple_of(STRETCH);
        let (samples, is_touched) = (vec![T::default(); count], vec![false; count / STRETCH]);
        Layer { lens, drawn: Mutex::new(Drawn { lens, samples, is_touched }) }
    }

    pub(crate) fn pen(&self) -> Pen<'_, T> {
        Pen { layer: self, scan: Scan::default(), marks: Vec::with_capacity(MARKS) }
    }

    pub(crate) fn finish(self) -> Drawn<T> {
        self.drawn.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn take(&self, marks: &mut Vec<(u32, T)>) {
        let Drawn { samples, is_touched, .. } = &mut *self.drawn.lock().unwrap_or_else(PoisonError::into_inner);
        for (index, mark) in marks.drain(..).map(|(index, mark)| (index as usize, mark)) {
            if !std::mem::replace(&mut is_touched[index / STRETCH], true) {
                // Fresh memory that is read before it is written takes two page faults.
                samples[index - index % STRETCH..][..STRETCH].fill(T::default());
            }
            samples[index] = samples[index].max(mark);
        }
    }
}

impl Layer {
    /// Draws a mesh whose origin lies at `offset`.
    pub(crate) fn draw(&self, mesh: &Mesh, offset: Vec3) {
        let (mut pen, pose) = (self.pen(), Affine3A::from_translation(offset));
        Batch::each_of(&mesh.positions, &mesh.indices, &pose, |batch, _| pen.draw(batch, Faces::Both));
    }
}

impl<T: Copy + Default + Ord> Pen<'_, T> {
    /// Draws what `mark` gives at each sample that a batch covers.
    #[inline]
    pub(crate) fn mark(&mut self, batch: &Batch, faces: Faces, mut mark: impl FnMut(&Hit) -> Option<T>) {
        let Pen { layer, scan, marks } = self;
        scan.cover(&layer.lens, batch, faces, |hit| {
            let Some(mark) = mark(&hit) else { return };
            if marks.len() == MARKS {
                layer.take(marks);
            }
            marks.push((hit.index, mark));
        });
    }
}

impl Pen<'_> {
    pub(crate) fn draw(&mut self, batch: &Batch, faces: Faces) {
        self.mark(batch, faces, |hit| Some(rank(hit.nearness)));
    }

    /// Draws a part of a prop, where that is not cut out.
    pub(crate) fn draw_part(&mut self, part: &PropPart, pose: &Affine3A) {
        Batch::each_of(&part.positions, &part.indices, pose, |batch, triangles| {
            self.mark(batch, Faces::Both, |hit| {
                let corners = triangles[hit.lane].map(|index| index as usize);
                prop_part::is_solid(part, corners, hit.shares).then(|| rank(hit.nearness))
            });
        });
    }
}

impl<T: Copy + Default + Ord> Drop for Pen<'_, T> {
    fn drop(&mut self) {
        if !self.marks.is_empty() {
            self.layer.take(&mut self.marks);
        }
    }
}

impl<T: Copy + Default> Drawn<T> {
    /// The sample at `x`, `y` and the like ones of the next pixels, unless it is plain that nothing was drawn there.
    #[inline(always)]
    pub(crate) fn run(&self, x: usize, y: usize) -> Option<impl Iterator<Item = T>> {
        let width = self.lens.size[0];
        let (first, last) = (y * width + x, y * width + (x + STRETCH).min(width) - 1);
        let is_touched = self.is_touched[first / STRETCH] || self.is_touched[last / STRETCH];
        is_touched.then(|| self.samples[first..=last].iter().step_by(SUPERSAMPLING).copied())
    }
}

impl Drawn {
    /// The nearness of the sample that holds `place` (minus infinity off the grid), and that sample's centre.
    #[inline]
    pub(crate) fn near(&self, place: Vec2) -> (f32, Vec2) {
        let ([width, height], x, y) = (self.lens.size, place.x as i32, place.y as i32);
        let inside = (x as usize) < width && (y as usize) < height;
        let rank = if inside { self.samples[y as usize * width + x as usize] } else { 0 };
        (nearness(rank), vec2(x as f32 + 0.5, y as f32 + 0.5))
    }

    /// The same for a run of places: the x and the y of each centre, and then the nearness.
    #[inline(always)]
    pub(crate) fn near_each(&self, place: impl Fn(usize) -> Vec2) -> Vectors {
        let [width, height] = self.lens.size.map(|samples| samples as u32);
        let (mut found, mut indices) = (Vectors::default(), Run::<u32>::default());
        for (n, index) in indices.iter_mut().enumerate() {
            let Vec2 { x, y } = place(n).floor();
            let inside = (x >= 0.0) & (y >= 0.0) & (x < width as f32) & (y < height as f32);
            *index = if inside { round(y).wrapping_mul(width).wrapping_add(round(x)) } else { u32::MAX };
            found.set(n, Vec3::new(x + 0.5, y + 0.5, 0.0));
        }
        let ranks = gather(&self.samples, &indices);
        Vectors::of(|n| found.at(n).with_z(nearness(ranks[n])))
    }
}

/// The samples at some indices, or 0 beyond the last. Inlined, it would pick each index out of a vector, which is slower.
#[inline(never)]
fn gather(samples: &[u32], indices: &Run<u32>) -> Run<u32> {
    each(|n| samples.get(indices[n] as usize).copied().unwrap_or(0))
}

/// An integer that orders as the nearness does. 0 is left for an empty sample.
#[inline(always)]
pub(crate) fn rank(nearness: f32) -> u32 {
    let bits = nearness.to_bits();
    if nearness.is_sign_negative() { !bits } else { bits | 1 << 31 }
}

/// The nearness of a rank, or minus infinity where nothing was drawn.
#[inline(always)]
pub(crate) fn nearness(rank: u32) -> f32 {
    math::max(f32::NEG_INFINITY, f32::from_bits(if rank >> 31 == 0 { !rank } else { rank ^ 1 << 31 }))
}
