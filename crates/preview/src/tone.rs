//! From light to the bytes of a pixel.

use std::sync::LazyLock;

use glam::Vec3;
use seamkit_contract::math;

/// Light up to this level is shown as it is.
const KNEE: f32 = 0.7;
/// Entries in the table of sRGB codes.
const STEPS: usize = 4096;

/// Rolls bright light off towards 1. All channels are scaled alike, so colours keep their hue and saturation.
pub(crate) fn compress(light: Vec3) -> Vec3 {
    let peak = light.max_element();
    if peak <= KNEE {
        return light;
    }
    let room = 1.0 - KNEE;
    light * ((1.0 - room * room / (peak - KNEE + room)) / peak)
}

/// The sRGB bytes of the pixel at `x`, `y`. An ordered dither of under one code keeps gradients from banding.
pub(crate) fn encode(light: Vec3, x: usize, y: usize) -> [u8; 3] {
    static CODES: LazyLock<Vec<f32>> = LazyLock::new(|| {
        let code = |linear: f32| match linear {
            ..=0.003_130_8 => 12.92 * linear,
            _ => 1.055 * math::pow(linear, 1.0 / 2.4) - 0.055,
        };
        (0..=STEPS).map(|step| step as f32 / STEPS as f32).map(|root| 255.0 * code(root * root)).collect()
    });
    let dither = [[0.125, 0.625], [0.875, 0.375]][y % 2][x % 2];
    light.to_array().map(|linear| (CODES[((linear.sqrt() * STEPS as f32 + 0.5) as usize).min(STEPS)] + dither) as u8)
}
