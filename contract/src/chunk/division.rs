//! How one surface's weight is divided among the materials that stand on it.

use std::ops::Add;

use multiversion::multiversion;

use crate::field::Field;
use crate::kit::Coat;
use crate::material::{Resolved, Swatch};
use crate::surface::SurfaceWeights;
use crate::toolbox::math;

const RUN: usize = Coat::RUN;

/// The weights of each of `rivals`, which share a surface: its weight, in proportion to what shows of each.
///
/// The sums are whole numbers that are held exactly, and only their ratios count. So a vertex gets the same weights
/// whichever other blocks and materials its chunk has.
#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
pub(super) fn divide(layers: &[(Resolved, &Field)], surfaces: &[SurfaceWeights], rivals: &[&Swatch]) -> Vec<Vec<u8>> {
    let shift = 8 * rivals[0].material.surface as u32;
    let stacks = Vec::from_iter(layers.iter().map(|(paint, weights)| (Stack::of(paint, rivals), *weights)));
    let mut divided = vec![vec![0; surfaces.len().next_multiple_of(RUN)]; rivals.len()];
    let mut amounts = vec![Amount { shows: false, values: [0_u16; RUN] }; rivals.len()];
    let (mut sums, mut showing, mut whole) = (Vec::new(), Vec::new(), [0; RUN]);
    for (start, surfaces) in (0..).step_by(RUN).zip(surfaces.chunks(RUN)) {
        let mut any = 0;
        for (whole, weights) in whole.iter_mut().zip(surfaces) {
            *whole = (u64::from_le_bytes(weights.0) >> shift) as u8;
            any |= *whole;
        }
        if any == 0 {
            continue;
        }
        showing.clear();
        for (stack, weights) in &stacks {
            if stacks.len() == 1 || weights[start..][..surfaces.len()].iter().fold(0, |any, it| any | it.to_bits()) != 0
            {
                showing.push((stack, *weights));
            }
        }
        if let [(stack, _)] = showing[..] {
            // One block's weight cancels out, and a quotient of small whole numbers rounds alike in both widths.
            stack.lay(start, &mut amounts);
            share_out(&amounts, &whole, start, &mut divided, |part: f32, all| part / math::max(all, 1.0));
            continue;
        }
        sums.clear();
        sums.resize(rivals.len(), Amount { shows: false, values: [0.0_f64; RUN] });
        for (stack, weights) in &showing {
            stack.lay(start, &mut amounts);
            for (sum, amount) in sums.iter_mut().zip(&amounts).filter(|(_, amount)| amount.shows) {
                sum.shows = true;
                for ((sum, &amount), &weight) in sum.values.iter_mut().zip(&amount.values).zip(&weights[start..]) {
                    *sum += f64::from(amount) * f64::from(weight);
                }
            }
        }
        share_out(&sums, &whole, start, &mut divided, |part: f64, all| {
            (part / if all > 0.0 { all } else { 1.0 }) as f32
        });
    }
    divided.iter_mut().for_each(|weights| weights.truncate(surfaces.len()));
    divided
}

/// How much there is of one material in a run of vertices.
#[derive(Clone)]
struct Amount<T> {
    /// If not, there is none, and the values are leftovers.
    shows: bool,
    values: [T; RUN],
}

/// Gives each material its share of `whole`, in the run from `start`.
#[inline(always)]
fn share_out<T: Copy, Sum: Copy + Default + From<T> + Add<Output = Sum>>(
    amounts: &[Amount<T>],
    whole: &[u8; RUN],
    start: usize,
    divided: &mut [Vec<u8>],
    ratio: impl Fn(Sum, Sum) -> f32,
) {
    let Some(last) = amounts.iter().rposition(|amount| amount.shows) else { return };
    let mut given = [0_u8; RUN];
    if amounts[..last].iter().any(|amount| amount.shows) {
        let (mut all, mut running) = ([Sum::default(); RUN], [Sum::default(); RUN]);
        for amount in amounts.iter().filter(|amount| amount.shows) {
            for (all, &amount) in all.iter_mut().zip(&amount.values) {
                *all = *all + Sum::from(amount);
            }
        }
        // Rounding running totals, and only then taking their differences, makes them sum to the whole.
        for (amount, weights) in amounts[..last].iter().zip(&mut *divided).filter(|(amount, _)| amount.shows) {
            for (n, weight) in weights[start..][..RUN].iter_mut().enumerate() {
                running[n] = running[n] + Sum::from(amount.values[n]);
                let upto = math::round(ratio(running[n], all[n]) * f32::from(whole[n])) as u8;
                (*weight, given[n]) = (upto.wrapping_sub(given[n]), upto);
            }
        }
    }
    for (n, weight) in divided[last][start..][..RUN].iter_mut().enumerate() {
        *weight = whole[n].wrapping_sub(given[n]);
    }
}

/// The coats of one paint that bear on some rivals, each with the place among them of its own material.
struct Stack<'a> {
    first: Option<usize>,
    coats: Vec<(&'a Coat, Option<usize>)>,
}

impl<'a> Stack<'a> {
    fn of(paint: &'a Resolved, rivals: &[&Swatch]) -> Stack<'a> {
        let place = |swatch: &Swatch| rivals.iter().position(|&rival| rival == swatch);
        let coats =
            paint.paint.coats.iter().zip(&paint.coats).filter_map(|(coat, swatch)| Some((coat, place((*swatch)?))));
        let coats = coats.filter(|(coat, own)| own.is_some() || coat.colour.is_some()).collect();
        Stack { first: place(paint.first), coats }
    }

    /// What shows of each rival in the run from `start`, from the first coat up.
    ///
    /// As with the surfaces, a full coat hides all under it but a trace of the first, and any other leaves at least 1
    /// of each. So hidden coats change nothing, and a surface with any weight has a material to give it to.
    #[inline(always)]
    fn lay(&self, start: usize, amounts: &mut [Amount<u16>]) {
        let share_of = |whole: u16, share: u16| ((u32::from(whole) * u32::from(share)) >> 16) as u16;
        amounts.iter_mut().for_each(|amount| amount.shows = false);
        if let Some(first) = self.first {
            amounts[first] = Amount { shows: true, values: [u16::MAX; RUN] };
        }
        for &(coat, own) in &self.coats {
            let Some(mask) = coat.run(start) else { continue };
            let mut taken;
            let more = if coat.colour.is_some() {
                for (index, amount) in amounts.iter_mut().enumerate().filter(|(_, amount)| amount.shows) {
                    let trace = if Some(index) == self.first { u16::MAX } else { 0 };
                    for (amount, &mask) in amount.values.iter_mut().zip(mask) {
                        let kept = if mask == u16::MAX { trace } else { u16::MAX };
                        *amount = amount.wrapping_sub(share_of(*amount, mask)) & kept;
                    }
                }
                mask
            } else {
                taken = [0_u16; RUN];
                for amount in amounts.iter_mut().filter(|amount| amount.shows) {
                    for ((amount, taken), &mask) in amount.values.iter_mut().zip(&mut taken).zip(mask) {
                        let part = share_of(*amount, mask);
                        (*amount, *taken) = (amount.wrapping_sub(part), taken.saturating_add(part));
                    }
                }
                &taken
            };
            let Some(own) = own.map(|own| &mut amounts[own]) else { continue };
            let kept = if std::mem::replace(&mut own.shows, true) { u16::MAX } else { 0 };
            for (amount, &more) in own.values.iter_mut().zip(more) {
                *amount = (*amount & kept).saturating_add(more);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chunk::composite;
    use crate::colour::rgb;
    use crate::kit::Paint;
    use crate::material::{Material, Palette};
    use crate::surface::Surface;

    const LEN: usize = 5 * RUN + 9;

    /// Whole runs of zeros and of ones, and runs of every value.
    fn mask(n: usize) -> Field {
        let value = |at: usize| match (at / RUN + n) % 4 {
            0 => 0.0,
            1 if n.is_multiple_of(3) => 1.0,
            _ => ((at * (n + 3)) % 41) as f32 / 20.0 - 0.6,
        };
        Field::of(&Vec::from_iter(0..LEN), value)
    }

    /// What shows of each rival at one vertex of one paint.
    fn plain_amounts(paint: &Resolved, rivals: &[&Swatch], at: usize) -> Vec<u32> {
        let mut amounts = Vec::from_iter(rivals.iter().map(|&it| if it == paint.first { 65_535 } else { 0 }));
        for (coat, swatch) in paint.paint.coats.iter().zip(&paint.coats) {
            let (Some(run), Some(swatch)) = (coat.run(at), *swatch) else { continue };
            let (mask, hides, own) =
                (u32::from(run[at % RUN]), coat.colour.is_some(), rivals.iter().position(|&it| it == swatch));
            let mut taken = 0;
            for (amount, &rival) in amounts.iter_mut().zip(rivals).filter(|_| hides || own.is_some()) {
                let part =
                    if hides && mask == 65_535 && rival != paint.first { *amount } else { (*amount * mask) >> 16 };
                (*amount, taken) = (*amount - part, taken + part);
            }
            if let Some(own) = own {
                amounts[own] = (amounts[own] + if hides { mask } else { taken }).min(65_535);
            }
        }
        amounts
    }

    #[test]
    fn it_gives_the_bits_of_the_plain_division() {
        let names = ["clover", "moss", "wheat"];
        let palette = Palette::new(names.map(|name| Material::new(name, Surface::Grass)));
        let paint = |first: &'static str, n: usize| {
            let paint = Paint::new(first, rgb(0)).over("moss", rgb(0), mask(n)).swap("wheat", mask(n + 1));
            palette.resolve(paint.over(Surface::Rock, rgb(0), mask(n + 2)).over("clover", rgb(0), mask(n + 5))).unwrap()
        };
        let weights =
            [mask(4).map(|it| (it.max(0.0) * 900.0).floor()), mask(7).map(|it| (it.abs() * 70.0).floor() + 1.0)];
        let layers = [(paint("wheat", 0), &weights[0]), (paint("clover", 3), &weights[1])];
        let rivals = Vec::from_iter([3, 0, 1].map(|coat| layers[0].0.coats[coat].unwrap()));
        for layers in [&layers[..], &layers[1..]] {
            let surfaces = composite::mix(layers, LEN).1;
            let divided = divide(layers, &surfaces, &rivals);
            for (at, surfaces) in surfaces.iter().enumerate() {
                let upto = |count: usize| {
                    let of_layer = |(paint, weights): &(Resolved, &Field)| {
                        f64::from(plain_amounts(paint, &rivals, at)[..count].iter().sum::<u32>())
                            * f64::from(weights[at])
                    };
                    layers.iter().map(of_layer).sum::<f64>()
                };
                let whole = f32::from(surfaces.get(Surface::Grass));
                let given = |count: usize| math::round((upto(count) / upto(3).max(1.0)) as f32 * whole);
                for (n, weights) in divided.iter().enumerate() {
                    assert_eq!(i32::from(weights[at]), given(n + 1) - given(n), "material {n} at {at}");
                }
            }
        }
    }
}
