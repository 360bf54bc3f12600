//! A grey image to press into the ground.

use std::sync::Arc;

use crate::rows::{self, Pixels, RowsError};

/// Grey pixels from 0 (black) to 1 (white). On a brush that is not turned, the first row is the one with the lowest z.
#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
    width: usize,
    pub(crate) pixels: Pixels,
    file: Option<String>,
}

impl Stamp {
    /// Rows of `width` pixels.
    ///
    /// # Errors
    /// Unless they make whole rows, and each is from 0 to 1.
    pub fn new(width: usize, pixels: impl Into<Arc<[f32]>>) -> Result<Stamp, RowsError> {
        let pixels = pixels.into();
        rows::whole(&pixels, width)?;
        rows::within(&pixels, 0.0..=1.0)?;
        Ok(Stamp { width, pixels: Pixels::new(pixels), file: None })
    }

    /// This image, known by the name of its file. A world file can hold only a stamp that has one.
    #[must_use]
    pub fn named(self, file: impl Into<String>) -> Stamp {
        Stamp { file: Some(file.into()), ..self }
    }

    /// The name of its file, as a world file gives it.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// Pixels in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The pixels, row by row.
    pub fn pixels(&self) -> &[f32] {
        &self.pixels.values
    }

    /// The grey so far across and down. A quadratic spline leaves no crease between pixels, and never overshoots.
    pub(super) fn grey(&self, [across, down]: [f32; 2]) -> f32 {
        let taps = |share: f32, count: usize| {
            let (pixel, last) = ((share * count as f32).floor(), (count - 1) as f32);
            let t = share * count as f32 - pixel;
            let weights = [0.5 * (1.0 - t) * (1.0 - t), 0.5 + t * (1.0 - t), 0.5 * t * t];
            [0, 1, 2].map(|n| (crate::math::clamp(pixel + n as f32 - 1.0, 0.0, last) as usize, weights[n]))
        };
        let columns = taps(across, self.width);
        let row = |j: usize| columns.iter().map(|&(i, weight)| weight * self.pixels()[j * self.width + i]).sum::<f32>();
        taps(down, self.pixels().len() / self.width).iter().map(|&(j, weight)| weight * row(j)).sum()
    }
}

crate::fingerprint_fields!(Stamp { width, pixels, file });
