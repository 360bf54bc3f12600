//! From the samples of an image to ground that looks like ground.
//!
//! Every step is plain arithmetic in a fixed order, so an image gives the same heights on every platform.

mod sea;
mod spline;
mod terraces;
mod voids;

/// Steps of fewer metres than this do not show, and are left alone.
const LEAST_STEP: f64 = 0.02;

/// Samples in rows. NaN is a void.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Samples {
    pub width: usize,
    pub values: Vec<f32>,
}

/// What an image's samples stand for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    /// The metres of a sample of 0.
    pub zero: f64,
    /// The metres for each 1 of a sample.
    pub unit: f64,
    /// Metres between samples, along x and z.
    pub spacing: [f32; 2],
}

impl Samples {
    /// The heights in metres for an `ElevationGrid`. At least one sample must be no void.
    pub(crate) fn into_ground(mut self, scale: Scale, sea_level: Option<f32>, voids_are_sea: bool) -> Vec<f32> {
        let stepped = self.values.iter().all(|value| value.is_nan() || value.fract() == 0.0);
        let sea = sea_level.and_then(|level| sea::Sea::of(&self, scale, stepped, level, voids_are_sea));
        if stepped && scale.unit >= LEAST_STEP {
            terraces::smooth(&mut self);
        }
        voids::fill(&mut self);
        self.values.iter_mut().for_each(|value| *value = (scale.zero + scale.unit * f64::from(*value)) as f32);
        spline::fit(&mut self, scale.spacing);
        if let Some(sea) = sea {
            sea.deepen(&mut self, scale.spacing);
        }
        self.values
    }

    /// With its voids filled.
    pub(crate) fn filled(mut self) -> Samples {
        voids::fill(&mut self);
        self
    }

    fn depth(&self) -> usize {
        self.values.len() / self.width
    }

    /// The indices to the west, east, north and south of one. Past the border, that is the index itself.
    fn around(&self, index: usize) -> [usize; 4] {
        let (i, south) = (index % self.width, index + self.width);
        [
            index - usize::from(i > 0),
            index + usize::from(i + 1 < self.width),
            index.checked_sub(self.width).unwrap_or(index),
            if south < self.values.len() { south } else { index },
        ]
    }

    /// The mean of the four samples round one.
    fn mean_around(&self, index: usize) -> f32 {
        let [west, east, north, south] = self.around(index).map(|other| self.values[other]);
        ((west + east) + (north + south)) / 4.0
    }

    /// Lowers each of `distances` to the shortest way from another, in steps of `[x, z]` and diagonals between samples
    /// that are `joined`. It follows a way round a few bends only.
    fn spread(&self, distances: &mut [f32], [x, z]: [f32; 2], joined: impl Fn(usize, usize) -> bool) {
        let (width, depth, diagonal) = (self.width, self.depth(), (x * x + z * z).sqrt());
        for way in [1, -1, 1, -1] {
            let from_start = |n: usize, count: usize| if way == 1 { n } else { count - 1 - n };
            for j in (0..depth).map(|n| from_start(n, depth)) {
                for i in (0..width).map(|n| from_start(n, width)) {
                    for (di, dj, step) in [(-way, 0, x), (-1, -way, diagonal), (0, -way, z), (1, -way, diagonal)] {
                        let (from_i, from_j) = (i.wrapping_add_signed(di), j.wrapping_add_signed(dj));
                        if from_i < width && from_j < depth {
                            let (to, from) = (j * width + i, from_j * width + from_i);
                            if distances[from] + step < distances[to] && joined(from, to) {
                                distances[to] = distances[from] + step;
                            }
                        }
                    }
                }
            }
        }
    }
}
