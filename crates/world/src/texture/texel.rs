//! How the parts of a pixel become bytes, and back.

use std::sync::LazyLock;

use glam::Vec3;
use seamkit_contract::Colour;
use seamkit_contract::math::{max, min};

/// The nearest byte.
#[inline(always)]
pub(super) fn byte(value: f32) -> u8 {
    (value + 0.5) as u8
}

/// The parts to the right and up of a normal of any length.
#[inline(always)]
pub(super) fn normal_bytes(normal: Vec3) -> [u8; 2] {
    let unit = normal * (127.0 / max(normal.length(), 1e-6));
    [byte(128.0 + unit.x), byte(128.0 + unit.y)]
}

/// The unit normal with these parts to the right and up.
#[inline(always)]
pub(super) fn normal_of([right, up]: [u8; 2]) -> Vec3 {
    let (x, y) = ((f32::from(right) - 128.0) / 127.0, (f32::from(up) - 128.0) / 127.0);
    Vec3::new(x, y, max(1.0 - x * x - y * y, 0.0).sqrt())
}

/// The linear light of each sRGB code.
pub(super) fn lights() -> &'static [f32; 256] {
    static LIGHTS: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|code| Colour { r: code as u8, g: 0, b: 0 }.linear()[0]));
    &LIGHTS
}

/// The sRGB code nearest to some linear light.
pub fn srgb_code(light: f32) -> u8 {
    const STEPS: usize = 8191;
    static CODES: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let halfway = Vec::from_iter(lights().windows(2).map(|pair| 0.5 * (pair[0] + pair[1]) * STEPS as f32));
        (0..=STEPS).map(|step| halfway.partition_point(|&limit| limit < step as f32) as u8).collect()
    });
    CODES[((light * STEPS as f32 + 0.5) as usize).min(STEPS)]
}

/// Heights from 0 to 255, in the same order, and halfway to being spread evenly. So any two materials meet on even terms.
pub(super) fn spread_heights(heights: &[f32]) -> Vec<u8> {
    const BINS: usize = 4096;
    let [low, high] = heights.iter().fold([f32::MAX, f32::MIN], |[low, high], &it| [min(low, it), max(high, it)]);
    if high <= low {
        return vec![128; heights.len()];
    }
    let scale = (BINS - 1) as f32 / (high - low);
    let bin = |height: f32| (((height - low) * scale + 0.5) as usize).min(BINS - 1);
    let mut counts = vec![0; BINS];
    heights.iter().for_each(|&height| counts[bin(height)] += 1);
    let (mut under, others) = (0, (heights.len() - counts[BINS - 1]).max(1) as f32);
    let mut levels = Vec::with_capacity(BINS);
    for (bin, count) in counts.into_iter().enumerate() {
        levels.push(byte(127.5 * (under as f32 / others + bin as f32 / (BINS - 1) as f32)));
        under += count;
    }
    heights.iter().map(|&height| levels[bin(height)]).collect()
}
