//! From coats of paint to the colour and surface weights of each vertex, all in integers.

use multiversion::multiversion;

use crate::colour::Colour;
use crate::field::Field;
use crate::kit::Coat;
use crate::material::Resolved;
use crate::surface::{SURFACES, SurfaceWeights};
use crate::toolbox::math::{self, round};

/// Vertices handled at a time, so that all of their channels stay in the nearest cache.
const RUN: usize = Coat::RUN;
/// Red, green and blue, then the running totals of the surfaces but the last.
const CHANNELS: usize = 3 + SURFACES - 1;

/// Each channel of a run of vertices, from 0 to 255.
type Channels = [[u16; RUN]; CHANNELS];

/// Mixes each block's paint by its weights. The sum is in integers and is rounded once, so it is the same on both
/// sides of a seam, whatever order the blocks come in.
#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
pub(super) fn mix(layers: &[(Resolved, &Field)], len: usize) -> (Vec<Colour>, Vec<SurfaceWeights>) {
    let (mut colours, mut surfaces) = (Vec::with_capacity(len), Vec::with_capacity(len));
    let mut channels = [[0; RUN]; CHANNELS];
    let (mut run_colours, mut run_surfaces) = ([Colour::default(); RUN], [SurfaceWeights([0; SURFACES]); RUN]);
    for start in (0..len).step_by(RUN) {
        let count = RUN.min(len - start);
        match layers {
            [(paint, _)] => flatten(paint, start, &mut channels),
            _ => blend(layers, start, count, &mut channels),
        }
        for n in 0..RUN {
            run_colours[n] = Colour { r: channels[0][n] as u8, g: channels[1][n] as u8, b: channels[2][n] as u8 };
        }
        for n in 0..RUN {
            let pair = |surface: usize| u64::from(channels[3 + surface][n] | channels[4 + surface][n] << 8);
            let totals = pair(0) | pair(2) << 16 | pair(4) << 32 | u64::from(channels[9][n] | 0xff00) << 48;
            // Rounding running totals, and only then taking their differences, makes the surfaces sum to exactly 255.
            run_surfaces[n] = SurfaceWeights::of_totals(totals);
        }
        colours.extend_from_slice(&run_colours[..count]);
        surfaces.extend_from_slice(&run_surfaces[..count]);
    }
    (colours, surfaces)
}

/// The weighted mean of the paints. Where one has all of the weight, it is that one's channels exactly.
#[inline(always)]
fn blend(layers: &[(Resolved, &Field)], start: usize, count: usize, channels: &mut Channels) {
    let (mut sums, mut totals) = ([[0.0_f32; RUN]; CHANNELS], [0.0_f32; RUN]);
    for (paint, weights) in layers {
        let weights = &weights[start..][..count];
        if weights.iter().fold(0, |any, weight| any | weight.to_bits()) == 0 {
            continue;
        }
        flatten(paint, start, channels);
        // These are whole numbers under 2^24, which an `f32` adds exactly.
        for (sums, values) in sums.iter_mut().zip(&*channels) {
            for ((sum, &value), &weight) in sums.iter_mut().zip(values).zip(weights) {
                *sum += f32::from(value) * weight;
            }
        }
        for (total, weight) in totals.iter_mut().zip(weights) {
            *total += weight;
        }
    }
    for total in &mut totals {
        *total = 1.0 / math::max(*total, 1.0);
    }
    for (values, sums) in channels.iter_mut().zip(&sums) {
        for n in 0..RUN {
            values[n] = round(sums[n] * totals[n]) as u16;
        }
    }
}

/// The channels of one paint. It goes from the top coat down, each taking its share of what still shows through.
#[inline(always)]
fn flatten(Resolved { paint, first, coats }: &Resolved, start: usize, channels: &mut Channels) {
    let share_of = |whole: u16, share: u16| ((u32::from(whole) * u32::from(share)) >> 16) as u16;
    let in_256ths = |colour: Colour| [u16::from(colour.r) << 8, u16::from(colour.g) << 8, u16::from(colour.b) << 8];
    *channels = [[0; RUN]; CHANNELS];
    let ([red, green, blue], surfaces) = channels.split_first_chunk_mut().expect("three channels are colour");
    let (mut colour_left, mut surface_left) = ([u16::MAX; RUN], [u16::MAX; RUN]);
    for (coat, swatch) in paint.coats.iter().zip(coats).rev() {
        let (Some(mask), Some(colour)) = (coat.run(start), coat.colour) else { continue };
        let [r, g, b] = in_256ths(colour);
        for n in 0..RUN {
            let share = share_of(colour_left[n], mask[n]);
            colour_left[n] = colour_left[n].wrapping_sub(share);
            red[n] = red[n].wrapping_add(share_of(r, share));
            green[n] = green[n].wrapping_add(share_of(g, share));
            blue[n] = blue[n].wrapping_add(share_of(b, share));
        }
        let Some(surface) = swatch.map(|it| it.material.surface) else { continue };
        let mut last = [0; RUN];
        let weights = surfaces.get_mut(surface as usize).unwrap_or(&mut last);
        for n in 0..RUN {
            let share = share_of(surface_left[n], mask[n]);
            (weights[n], surface_left[n]) = (weights[n].wrapping_add(share), surface_left[n].wrapping_sub(share));
        }
    }
    for (channel, first_coat) in [red, green, blue].into_iter().zip(in_256ths(paint.colour)) {
        for n in 0..RUN {
            channel[n] = channel[n].wrapping_add(share_of(first_coat, colour_left[n])).wrapping_add(128) >> 8;
        }
    }
    let mut totals = [0_u16; RUN];
    for (surface, weights) in surfaces.iter_mut().enumerate() {
        let first_coat = if surface == first.material.surface as usize { u16::MAX } else { 0 };
        for n in 0..RUN {
            totals[n] = totals[n].wrapping_add(weights[n]).wrapping_add(surface_left[n] & first_coat);
            weights[n] = totals[n] >> 8;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::colour::rgb;
    use crate::kit::Paint;
    use crate::material::Palette;
    use crate::surface::Surface;

    const LEN: usize = 700;

    fn mixed<const N: usize>(layers: [(Paint, &Field); N]) -> (Vec<Colour>, Vec<SurfaceWeights>) {
        let palette = Palette::new([]);
        mix(&layers.map(|(paint, weights)| (palette.resolve(paint).unwrap(), weights)), LEN)
    }

    fn mask(n: usize) -> Field {
        let values: Vec<f32> = (0..LEN).map(|at| ((at * (n + 3)) % 41) as f32 / 20.0 - 0.6).collect();
        Field::of(&values, |value| value)
    }

    #[test]
    fn coats_mix_as_plain_arithmetic_does() {
        let coats: Vec<_> =
            (0..24).map(|n| (Surface::ALL[n * 5 % 8], rgb(0x0f_4d_e3 * (n as u32 + 1)), mask(n))).collect();
        let first = Paint::new(Surface::Sand, rgb(0xff_00_80));
        let paint =
            coats.iter().fold(first, |paint, (surface, colour, mask)| paint.over(*surface, *colour, mask.clone()));
        let (colours, surfaces) = mixed([(paint, &Field::constant(LEN, 1.0))]);
        for at in 0..LEN {
            let plain = |first: f32, of: &dyn Fn(Surface, Colour) -> f32| {
                let lay = |under, (surface, colour, mask): &(Surface, Colour, Field)| {
                    math::mix(under, of(*surface, *colour), mask[at].clamp(0.0, 1.0))
                };
                coats.iter().fold(first, lay)
            };
            for (n, first) in [255.0, 0.0, 128.0].into_iter().enumerate() {
                let error = f32::from(colours[at].channels()[n]) - plain(first, &|_, it| it.channels()[n].into());
                assert!(error.abs() < 0.75, "channel {n} at {at} is off by {error}");
            }
            for &surface in Surface::ALL {
                let weight = |it: Surface| 255.0 * f32::from(it == surface);
                let error = f32::from(surfaces[at].get(surface)) - plain(weight(Surface::Sand), &|it, _| weight(it));
                assert!(error.abs() < 2.0, "{surface:?} at {at} is off by {error}");
            }
            assert_eq!(surfaces[at].0.iter().map(|&weight| u32::from(weight)).sum::<u32>(), 255);
        }
    }

    #[test]
    fn a_paint_with_all_of_the_weight_is_as_if_it_were_alone() {
        let paint = || Paint::new(Surface::Lava, rgb(0xfe_01_7f)).over(Surface::Rock, rgb(0x13_57_9b), mask(1));
        let (weights, none) = (mask(2).map(|value| (value.abs() * 40_000.0).floor() + 1.0), Field::constant(LEN, 0.0));
        let other = Paint::new(Surface::Snow, rgb(0xff_ff_ff));
        assert_eq!(mixed([(other, &none), (paint(), &weights)]), mixed([(paint(), &weights)]));
    }
}
