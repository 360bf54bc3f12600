//! A painted factor on the density of scatter.

use std::sync::Arc;

use crate::edit::Stamp;
use crate::position::Point;
use crate::rows::{self, Pixels, RowsError};
use crate::toolbox::math::{max, mix};

/// Factors on the density of scatter layers, as pixels that tile a rectangle of the world. Outside it the factor is 1.
///
/// It only ever adds or removes instances, and moves none. A layer's spacing still limits how many there are.
#[derive(Clone, Debug, PartialEq)]
pub struct DensityMap {
    origin: Point,
    size: [f64; 2],
    width: usize,
    pixels: Pixels,
    /// The factors of a pixel of 0 and of one of 1.
    range: [f32; 2],
    kit: Option<String>,
    layer: Option<String>,
}

impl DensityMap {
    /// Rows of `width` factors by rising z, over `size` metres along x and z from the corner `origin`, for every layer
    /// of every kit.
    ///
    /// # Errors
    /// Unless they make whole rows of finite numbers from 0 up, and the size is above 0.
    pub fn new(
        origin: Point,
        size: [f64; 2],
        width: usize,
        factors: impl Into<Arc<[f32]>>,
    ) -> Result<DensityMap, RowsError> {
        let factors = factors.into();
        rows::whole(&factors, width)?;
        rows::within(&factors, 0.0..=f32::MAX)?;
        DensityMap::of_pixels(origin, size, width, Pixels::new(factors), [0.0, 1.0])
    }

    /// The same from an image that it shares, with the finite factors of black and of white.
    pub fn of_greys(origin: Point, size: [f64; 2], greys: &Stamp, range: [f32; 2]) -> Result<DensityMap, RowsError> {
        DensityMap::of_pixels(origin, size, greys.width(), greys.pixels.clone(), range)
    }

    fn of_pixels(
        origin: Point,
        size: [f64; 2],
        width: usize,
        pixels: Pixels,
        range: [f32; 2],
    ) -> Result<DensityMap, RowsError> {
        if !size.iter().all(|&side| side > 0.0 && side.is_finite()) {
            return Err(RowsError::NoArea { size });
        }
        Ok(DensityMap { origin, size, width, pixels, range, kit: None, layer: None })
    }

    /// For the layers of this kit alone.
    #[must_use]
    pub fn for_kit(self, kit: &str) -> DensityMap {
        DensityMap { kit: Some(kit.into()), ..self }
    }

    /// For layers of this name alone.
    #[must_use]
    pub fn for_layer(self, layer: &str) -> DensityMap {
        DensityMap { layer: Some(layer.into()), ..self }
    }

    /// Whether it scales this layer of this kit.
    pub(crate) fn applies_to(&self, kit: &str, layer: &str) -> bool {
        self.kit.as_ref().is_none_or(|name| name == kit) && self.layer.as_ref().is_none_or(|name| name == layer)
    }

    /// The factor at a point. It runs straight between the middles of the pixels.
    pub(crate) fn factor_at(&self, point: Point) -> f32 {
        let shares = [0, 1].map(|axis| (point.metres()[axis] - self.origin.metres()[axis]) / self.size[axis]);
        if !shares.iter().all(|share| (0.0..=1.0).contains(share)) {
            return 1.0;
        }
        let taps = |share: f64, count: usize| {
            let pixels = (share * count as f64 - 0.5).clamp(0.0, (count - 1) as f64);
            (pixels as usize, (pixels as usize + 1).min(count - 1), (pixels - pixels.floor()) as f32)
        };
        let (west, east, along_x) = taps(shares[0], self.width);
        let (north, south, along_z) = taps(shares[1], self.pixels.values.len() / self.width);
        let [black, white] = self.range;
        let factor = |at: usize| max(black + (white - black) * self.pixels.values[at], 0.0);
        let row = |j: usize| mix(factor(j * self.width + west), factor(j * self.width + east), along_x);
        mix(row(north), row(south), along_z)
    }
}

crate::fingerprint_fields!(DensityMap { origin, size, width, pixels, range, kit, layer });
