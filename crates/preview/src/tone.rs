//! From light to the bytes of a pixel.

use std::sync::LazyLock;

use glam::Vec3;
use seamkit_contract::math;

use crate::run::{Vectors, each, round};

/// Light up to this level is shown as it is.
const KNEE: f32 = 0.7;
/// Entries in the table of sRGB codes.
const STEPS: usize = 4096;

/// Rolls bright light off towards 1. All channels are scaled alike, so colours keep their hue and saturation.
#[inline(always)]
pub(crate) fn compress(light: Vec3) -> Vec3 {
    let (peak, room) = (light.max_element(), 1.0 - KNEE);
    let over = peak - KNEE + room;
    light * if peak <= KNEE { 1.0 } else { (over - room * room) / (over * peak) }
}

/// The sRGB code of each step, in eighths.
static CODES: LazyLock<[u16; STEPS + 1]> = LazyLock::new(|| {
    let code = |linear: f32| match linear {
        ..=0.003_130_8 => 12.92 * linear,
        _ => 1.055 * math::pow(linear, 1.0 / 2.4) - 0.055,
    };
    std::array::from_fn(|step| step as f32 / STEPS as f32).map(|root| (8.0 * (255.0 * code(root * root))) as u16)
});

/// The sRGB bytes of the pixel at `x`, `y`.
pub(crate) fn encode(light: Vec3, x: usize, y: usize) -> [u8; 3] {
    light.to_array().map(|linear| byte(&CODES, step(linear), x, y))
}

/// The same for a run of pixels from `x`, `y` on.
#[inline(always)]
pub(crate) fn encode_run(light: &Vectors, x: usize, y: usize, pixels: &mut [[u8; 3]]) {
    let codes = &*CODES;
    for channel in 0..3 {
        let steps = each(|n| step(light.axis(channel)[n]));
        for (n, (pixel, step)) in pixels.iter_mut().zip(steps).enumerate() {
            pixel[channel] = byte(codes, step, x + n, y);
        }
    }
}

#[inline(always)]
fn step(linear: f32) -> u32 {
    round(math::min(math::max(0.0, linear), 1.0).sqrt() * STEPS as f32)
}

/// An ordered dither of under one code keeps gradients from banding.
#[inline(always)]
fn byte(codes: &[u16; STEPS + 1], step: u32, x: usize, y: usize) -> u8 {
    ((codes[step as usize] + [[1, 5], [7, 3]][y % 2][x % 2]) / 8) as u8
}
