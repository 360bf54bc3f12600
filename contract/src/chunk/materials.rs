//! How each surface's weight is divided among the materials that stand on it.

use std::sync::Arc;

use multiversion::multiversion;

use super::Chunk;
use crate::field::Field;
use crate::kit::Coat;
use crate::material::{Material, Resolved, Swatch};
use crate::surface::{Surface, SurfaceWeights};
use crate::toolbox::math;

const RUN: usize = Coat::RUN;

/// The materials that show on some vertices, sorted by [`Swatch::key`].
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Materials(Vec<Shown>);

#[derive(Clone, Debug, PartialEq)]
struct Shown {
    swatch: Swatch,
    /// Its weight at each vertex, or nothing if it has all of its surface's.
    weights: Vec<u8>,
}

/// One of the materials that show in a chunk, with its weights.
#[derive(Clone, Copy, Debug)]
pub struct MaterialWeights<'a> {
    shown: &'a Shown,
    surfaces: &'a [SurfaceWeights],
}

impl Chunk {
    /// Each material that shows in it, by surface and then by name.
    ///
    /// At a vertex their weights sum to 255, and those of one surface sum to its weight in [`Chunk::surfaces`].
    pub fn materials(&self) -> impl ExactSizeIterator<Item = MaterialWeights<'_>> + DoubleEndedIterator + Clone {
        self.materials.0.iter().map(|shown| MaterialWeights { shown, surfaces: &self.surfaces })
    }
}

impl<'a> MaterialWeights<'a> {
    /// The material.
    pub fn material(self) -> &'a Arc<Material> {
        &self.shown.swatch.material
    }

    /// Its [id](Material::id), which this has ready.
    pub fn id(self) -> u64 {
        self.shown.swatch.id
    }

    /// Its weight at the vertex with this index, from 0 to 255.
    #[inline]
    pub fn at(self, index: usize) -> u8 {
        self.shown.weights.get(index).copied().unwrap_or_else(|| self.surfaces[index].get(self.material().surface))
    }
}

/// The bytes that a chunk's material weights take, beyond those of its surfaces.
pub fn material_bytes(chunk: &Chunk) -> usize {
    chunk.materials.0.iter().map(|shown| size_of::<Shown>() + shown.weights.capacity()).sum()
}

impl Materials {
    /// Divides `surfaces`, which are those of the same paints.
    pub(super) fn of(layers: &[(Resolved, &Field)], surfaces: &[SurfaceWeights]) -> Materials {
        let mut all = Materials::default();
        for (it, _) in layers {
            let showing = it.coats.iter().zip(&it.paint.coats).filter(|(_, coat)| !coat.runs.is_empty());
            showing.filter_map(|(swatch, _)| *swatch).chain([it.first]).for_each(|swatch| all.include(swatch));
        }
        let any = surfaces.iter().fold(0, |any, it| any | u64::from_le_bytes(it.0)).to_le_bytes();
        all.0.retain(|shown| any[shown.surface() as usize] != 0);
        for rivals in all.0.chunk_by_mut(|a, b| a.surface() == b.surface()).filter(|rivals| rivals.len() > 1) {
            divide(layers, surfaces, rivals);
        }
        all.pruned()
    }

    /// These materials and then, for the vertices that `surfaces` has after theirs, the `picks` of those of a line.
    pub(super) fn with(self, surfaces: &[SurfaceWeights], line: &Materials, picks: &[usize]) -> Materials {
        let (count, mut all) = (surfaces.len() - picks.len(), Materials::default());
        self.0.iter().chain(&line.0).for_each(|shown| all.include(&shown.swatch));
        for shown in &mut all.0 {
            let [own, added] = [&self, line].map(|from| from.0.iter().find(|it| it.swatch == shown.swatch));
            let weight = |index: usize| {
                let (from, at) = if index < count { (own, index) } else { (added, picks[index - count]) };
                from.map_or(0, |it| it.weights.get(at).copied().unwrap_or(surfaces[index].get(it.surface())))
            };
            shown.weights = (0..surfaces.len()).map(weight).collect();
        }
        all.pruned()
    }

    fn include(&mut self, swatch: &Swatch) {
        let place = self.0.partition_point(|shown| shown.swatch.key() < swatch.key());
        if self.0.get(place).is_none_or(|shown| shown.swatch != *swatch) {
            self.0.insert(place, Shown { swatch: swatch.clone(), weights: Vec::new() });
        }
    }

    /// Without those that show nowhere, or the weights that a surface's own repeat.
    fn pruned(mut self) -> Materials {
        self.0.retain(|shown| shown.weights.is_empty() || shown.weights.iter().fold(0, |any, it| any | it) != 0);
        for rivals in self.0.chunk_by_mut(|a, b| a.surface() == b.surface()) {
            if let [alone] = rivals {
                alone.weights = Vec::new();
            }
        }
        self
    }
}

impl Shown {
    fn surface(&self) -> Surface {
        self.swatch.material.surface
    }
}

/// Gives the materials of one surface its weight, in proportion to what shows of each.
///
/// The sums are whole numbers that an `f64` holds exactly, and only their ratios count. So a vertex gets the same
/// weights whichever other blocks and materials its chunk has.
#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
fn divide(layers: &[(Resolved, &Field)], surfaces: &[SurfaceWeights], rivals: &mut [Shown]) {
    let surface = rivals[0].surface();
    let (mut amounts, mut totals) = (vec![[0; RUN]; rivals.len()], vec![[0.0_f64; RUN]; rivals.len()]);
    rivals.iter_mut().for_each(|shown| shown.weights = vec![0; surfaces.len()]);
    for (start, surfaces) in (0..).step_by(RUN).zip(surfaces.chunks(RUN)) {
        let (mut whole, mut any) = ([0.0; RUN], 0);
        for (whole, weights) in whole.iter_mut().zip(surfaces) {
            (*whole, any) = (f32::from(weights.get(surface)), any | weights.get(surface));
        }
        if any == 0 {
            continue;
        }
        totals.fill([0.0; RUN]);
        for (paint, weights) in layers {
            let weights = if layers.len() == 1 { &[1.0; RUN] } else { &weights[start..][..surfaces.len()] };
            if weights.iter().fold(0, |any, weight| any | weight.to_bits()) == 0 {
                continue;
            }
            lay(paint, rivals, start, &mut amounts);
            let mut running = [0_u32; RUN];
            for (totals, amounts) in totals.iter_mut().zip(&amounts) {
                for (((total, running), &amount), &weight) in
                    totals.iter_mut().zip(&mut running).zip(amounts).zip(weights)
                {
                    *running += u32::from(amount);
                    *total += f64::from(*running as i32) * f64::from(weight);
                }
            }
        }
        // Rounding running totals, and only then taking their differences, makes them sum to the surface's weight.
        let (all, mut given) = (totals[rivals.len() - 1], [0_u8; RUN]);
        for (shown, totals) in rivals.iter_mut().zip(&totals) {
            for (n, weight) in shown.weights[start..][..surfaces.len()].iter_mut().enumerate().take(RUN) {
                let share = (totals[n] / if all[n] > 0.0 { all[n] } else { 1.0 }) as f32;
                let upto = math::round(share * whole[n]) as u8;
                (*weight, given[n]) = (upto.wrapping_sub(given[n]), upto);
            }
        }
    }
}

/// What shows of each of some materials in a run of one paint, from the first coat up.
///
/// As with the surfaces, a full coat hides all under it but a trace of the first, and any other leaves at least 1 of
/// each. So hidden coats change nothing, and a surface with any weight has a material to give it to.
#[inline(always)]
fn lay(paint: &Resolved, rivals: &[Shown], start: usize, amounts: &mut [[u16; RUN]]) {
    let place = |swatch: &Swatch| rivals.iter().position(|shown| shown.swatch == *swatch);
    amounts.fill([0; RUN]);
    let first = place(paint.first);
    if let Some(first) = first {
        amounts[first] = [u16::MAX; RUN];
    }
    for (coat, swatch) in paint.paint.coats.iter().zip(&paint.coats) {
        let (Some(mask), Some(swatch)) = (coat.run(start), swatch) else { continue };
        let (own, hides) = (place(swatch), coat.colour.is_some());
        if own.is_none() && !hides {
            continue;
        }
        let mut taken = [0_u16; RUN];
        for (index, amounts) in amounts.iter_mut().enumerate() {
            let full = if hides && Some(index) != first { u32::from(u16::MAX) } else { u32::MAX };
            for n in 0..RUN {
                let share = u32::from(mask[n]) + u32::from(u32::from(mask[n]) == full);
                let part = ((u32::from(amounts[n]) * share) >> 16) as u16;
                (amounts[n], taken[n]) = (amounts[n].wrapping_sub(part), taken[n].saturating_add(part));
            }
        }
        let Some(own) = own else { continue };
        for (amount, &more) in amounts[own].iter_mut().zip(if hides { mask } else { &taken }) {
            *amount = amount.saturating_add(more);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chunk::composite;
    use crate::colour::rgb;
    use crate::kit::Paint;
    use crate::material::Palette;

    #[test]
    fn a_coat_that_is_wholly_hidden_changes_no_weight() {
        let palette = Palette::new([Material::new("ripples", Surface::Sand)]);
        let (all, colour) = (Field::constant(RUN, 1.0), rgb(0));
        let weights = |under: Paint| {
            let layers = [under.over("ripples", colour, all.clone()), Paint::new(Surface::Sand, colour)]
                .map(|paint| (palette.resolve(paint).unwrap(), &all));
            Materials::of(&layers, &composite::mix(&layers, RUN).1)
                .0
                .into_iter()
                .map(|it| it.weights[0])
                .collect::<Vec<_>>()
        };
        let grass = || Paint::new(Surface::Grass, colour);
        assert_eq!(weights(grass().over(Surface::Sand, colour, all.clone())), weights(grass()));
        assert_eq!(weights(grass()), [128, 127], "half of 255 rounds to the even number");
    }
}
