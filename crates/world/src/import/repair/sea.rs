//! A floor for the sea of an elevation model that shows only its surface, or leaves it out.

use super::{Samples, Scale};

/// The floor falls towards this many metres under the surface.
const DEPTH: f32 = 30.0;
/// It is half as deep this many metres from the shore.
const SHELF: f32 = 220.0;
/// A surface lies less than so many metres under the sea's level, for a tide or another datum.
const LOW_TIDE: f64 = 2.0;
/// Such a surface has at least one in so many of the samples.
const LEAST_SHARE: usize = 50;

/// The samples that get a floor.
pub(super) struct Sea {
    /// The metres of the surface.
    level: f32,
    kinds: Vec<Kind>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Ground,
    Surface,
    Void,
}

impl Sea {
    /// That of an image, with the sea at `level` metres. The samples are whole numbers if they are `stepped`.
    pub(super) fn of(samples: &Samples, scale: Scale, stepped: bool, level: f32, has_voids: bool) -> Option<Sea> {
        let sample = (f64::from(level) - scale.zero) / scale.unit;
        let sample = if stepped { sample.round() } else { sample } as f32;
        let metres = |sample: f32| scale.zero + scale.unit * f64::from(sample);
        let low = || low_surface(samples, sample).filter(|&low| f64::from(level) - metres(low) < LOW_TIDE);
        let surface = is_surface(samples, sample, sample).then_some((sample, level));
        let surface = surface.or_else(|| low().map(|low| (low, metres(low) as f32)));
        let kind = |value: &f32| match surface {
            Some((surface, _)) if *value == surface => Kind::Surface,
            _ if value.is_nan() && has_voids => Kind::Void,
            _ => Kind::Ground,
        };
        let level = surface.map_or(level, |(_, level)| level);
        (surface.is_some() || has_voids).then(|| Sea { level, kinds: samples.values.iter().map(kind).collect() })
    }

    /// Lowers its samples, which are in metres by now, by their distance from the shore.
    pub(super) fn deepen(&self, samples: &mut Samples, spacing: [f32; 2]) {
        let is_ground = |index: usize| self.kinds[index] == Kind::Ground;
        let on_shore = |at: usize| {
            is_ground(at) || self.kinds[at] == Kind::Surface && samples.around(at).into_iter().any(is_ground)
        };
        let mut distances =
            Vec::from_iter((0..self.kinds.len()).map(|at| if on_shore(at) { 0.0 } else { f32::INFINITY }));
        samples.spread(&mut distances, spacing, |_, _| true);
        for ((height, away), kind) in samples.values.iter_mut().zip(distances).zip(&self.kinds) {
            let floor = self.level - DEPTH * (1.0 - SHELF / (SHELF + away));
            match kind {
                Kind::Ground => {}
                Kind::Surface => *height = floor,
                // Beside a floor that was surveyed, a void is as deep as that.
                Kind::Void => *height = height.min(floor),
            }
        }
    }
}

/// Whether nearly all samples up to the sea's `level` have this value. If not, the image has a floor of its own.
fn is_surface(samples: &Samples, surface: f32, level: f32) -> bool {
    let others = samples.values.iter().filter(|&&value| value < level && value != surface).count();
    samples.values.iter().filter(|&&value| value == surface).count() > 10 * others
}

/// The sample of a wide surface under the sea's `level`. It reaches the border, as the bottom of a pond does not.
fn low_surface(samples: &Samples, level: f32) -> Option<f32> {
    // Boyer and Moore's vote finds the value that most have.
    let vote = |(leader, lead): (f32, usize), &value: &f32| match lead {
        0 => (value, 1),
        _ => (leader, if value == leader { lead + 1 } else { lead - 1 }),
    };
    let (surface, _) = samples.values.iter().filter(|&&value| value < level).fold((f32::NAN, 0), vote);
    let own = || (0..samples.values.len()).filter(|&at| samples.values[at] == surface);
    let is_wide = own().count() > samples.values.len() / LEAST_SHARE + 8;
    let is_open = is_wide && own().any(|at| samples.around(at).contains(&at));
    (is_open && is_surface(samples, surface, level)).then_some(surface)
}
