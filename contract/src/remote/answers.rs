//! What a host tells a guest of the world.

use super::encoding::write_words;
use super::messages::{Given, Plane, Question};
use crate::grid::Grid;
use crate::kit::{Ground, Heights, Patch};
use crate::units::{Height, Pitch};
use crate::window::Window;

/// A guest may ask about samples this many ticks outside the call's own, which a steepness of a steepness reads.
const MARGIN: i32 = 256;

/// What a call hands a kit.
#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    /// A patch, with the heights that a shape or pools are given.
    Patch(&'a Patch<'a>, Option<&'a [f32]>),
    Ground(&'a dyn Finished),
    Heights(&'a Heights<'a>),
}

/// A [`Ground`] of any lifetime.
pub(super) trait Finished {
    fn window(&self) -> &Window<'_>;
    fn given(&self, given: Given) -> Option<&[f32]>;
}

impl Finished for Ground<'_> {
    fn window(&self) -> &Window<'_> {
        self.area.window
    }

    fn given(&self, given: Given) -> Option<&[f32]> {
        match given {
            Given::Metres => Some(self.height),
            Given::Slope => Some(self.slope),
            Given::Feature(index) if index <= self.features.len() => Some((self.values)(index)),
            _ => None,
        }
    }
}

impl<'a> Subject<'a> {
    pub(super) fn window(self) -> &'a Window<'a> {
        match self {
            Subject::Patch(patch, _) => patch.area.window,
            Subject::Ground(ground) => ground.window(),
            Subject::Heights(heights) => heights.area.window,
        }
    }

    /// Fills `out`, unless this call has no answer to the question, or that is of another length.
    pub(super) fn answer(self, question: Question, out: &mut [u8]) -> Option<()> {
        let base = self.window().base;
        match question {
            Question::Contract => fill(&[base.contract().number() as u8], out),
            Question::Quantity(quantity, grid) if self.may_ask_about(grid) => {
                write_words(&base.quantity_on(quantity, grid)?, out)
            }
            Question::Seed => fill(&base.seed().bits().to_le_bytes(), out),
            Question::SeaLevel => write_words(&[base.sea_level().unwrap_or(Height::MIN)], out),
            Question::HeightAt(point) => write_words(&[base.height_at(point)], out),
            Question::WaterDistanceAt(point) => write_words(&[base.water_distance_at(point)], out),
            Question::IsInland(grid) => self.on(grid, &mut |window| fill(&[window.inland.is_some().into()], out)),
            Question::Base(Plane::Height, grid) if grid != self.window().grid && self.may_ask_about(grid) => {
                write_words(&base.heights_on(grid), out)
            }
            Question::Base(plane, grid) => self.on(grid, &mut |window| match plane {
                Plane::Height => write_words(&window.heights, out),
                Plane::Slope => write_words(window.slope(), out),
                Plane::Relief => write_words(window.relief(), out),
                Plane::WaterDistance => write_words(&window.inland.as_ref()?.distance, out),
                Plane::WaterLevel => write_words(&window.inland.as_ref()?.levels, out),
            }),
            Question::Given(given) => match (self, given) {
                (Subject::Patch(_, metres), Given::Metres) => write_words(metres?, out),
                (Subject::Patch(patch, _), Given::Feature(index)) => write_words(patch.earlier.feature(index)?, out),
                (Subject::Ground(ground), _) => write_words(ground.given(given)?, out),
                (Subject::Heights(heights), Given::Heights) => write_words(heights.values, out),
                (Subject::Heights(heights), Given::Skirt) => write_words(heights.skirt, out),
                _ => None,
            },
            Question::Noise(noise, seed, grid) if self.may_ask_about(grid) => write_words(&noise.fill(seed, grid), out),
            Question::Noise(..) | Question::Quantity(..) | Question::Call | Question::Reply | Question::Panic => None,
        }
    }

    fn on(self, grid: Grid, read: &mut dyn FnMut(&Window) -> Option<()>) -> Option<()> {
        let window = self.window();
        if grid == window.grid {
            return read(window);
        }
        self.may_ask_about(grid).then(|| read(&Window::new(window.base, grid)))?
    }

    /// Whether a grid is the call's own, or a coarse one near it.
    fn may_ask_about(self, grid: Grid) -> bool {
        let (own, step) = (self.window().grid, grid.step);
        // From afar, how the base bends is measured on the call's own samples and a ring more.
        if grid == own || (self.window().is_far() && grid == own.grown(1)) {
            return true;
        }
        let end = own.end();
        let fits = |first: i32, count: usize, low: i32, high: i32| {
            (low - MARGIN..=high).contains(&first)
                && first % step == 0
                && (1..=((high + MARGIN - first) / step) as usize).contains(&count)
        };
        [Pitch::Four.ticks(), Window::SMOOTHED_STEP].contains(&step)
            && fits(grid.x, grid.width, own.x, end[0])
            && fits(grid.z, grid.depth, own.z, end[1])
    }
}

pub(super) fn fill(bytes: &[u8], out: &mut [u8]) -> Option<()> {
    (bytes.len() == out.len()).then(|| out.copy_from_slice(bytes))
}
