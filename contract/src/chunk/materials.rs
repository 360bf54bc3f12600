//! The materials that show in a chunk, and their weights.

use std::sync::Arc;

use super::{Chunk, division, interpolate};
use crate::field::Field;
use crate::grid::Grid;
use crate::material::{Material, Resolved, Swatch};
use crate::surface::{SURFACES, Surface, SurfaceWeights};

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
        self.materials.over(&self.surfaces)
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
            let weights = division::divide(layers, surfaces, &Vec::from_iter(rivals.iter().map(|it| &it.swatch)));
            rivals.iter_mut().zip(weights).for_each(|(shown, weights)| shown.weights = weights);
        }
        all.pruned()
    }

    /// Each of them, on vertices that have these surfaces.
    pub(super) fn over<'a>(
        &'a self,
        surfaces: &'a [SurfaceWeights],
    ) -> impl ExactSizeIterator<Item = MaterialWeights<'a>> + DoubleEndedIterator + Clone {
        self.0.iter().map(move |shown| MaterialWeights { shown, surfaces })
    }

    /// One material all over.
    pub(super) fn only(swatch: Swatch) -> Materials {
        Materials(vec![Shown { swatch, weights: Vec::new() }])
    }

    /// These materials at twice the resolution of `grid`, where the surfaces have these running `totals`.
    pub(super) fn doubled(mut self, totals: &[[u8; SURFACES]], grid: Grid) -> Materials {
        for rivals in self.0.chunk_by_mut(|a, b| a.surface() == b.surface()).filter(|rivals| rivals.len() > 1) {
            // Each material is a span of the same running total, so together they still make up their surface.
            let before = 8 * rivals[0].surface() as u32;
            let start = |totals: &[u8; SURFACES]| [0, (u64::from_le_bytes(*totals) << 8 >> before) as u8];
            let mut spans = Vec::from_iter(totals.iter().map(start));
            for shown in rivals {
                for (span, &weight) in spans.iter_mut().zip(&shown.weights) {
                    *span = [span[1], span[1].wrapping_add(weight)];
                }
                shown.weights = interpolate::doubled(&spans, grid, |[from, to]| to.wrapping_sub(from));
            }
        }
        self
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
        self.0.retain(|shown| {
            shown.weights.is_empty() || shown.weights.chunks(256).any(|it| it.iter().fold(0, |any, it| any | it) != 0)
        });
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chunk::composite;
    use crate::colour::rgb;
    use crate::kit::{Coat, Paint};
    use crate::material::Palette;

    const RUN: usize = Coat::RUN;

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
