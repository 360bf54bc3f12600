//! The measures of one world.

use seamkit_world::World;

use super::dullness::Dullness;
use super::grid::GridSigns;
use super::plot::Plot;
use super::repetition::Repetition;
use super::{JudgeError, Measure, boxes};
use crate::sample;

/// The most squares that a large world is judged by.
const SQUARES: usize = 7;

/// Every [`Measure`] of one world under one seed.
#[derive(Clone, Debug, PartialEq)]
pub struct Scores {
    seed: u64,
    chunks: usize,
    values: Vec<(&'static Measure, Option<f64>)>,
}

impl Scores {
    /// Builds and measures a world, on rayon's threads. One over 16 chunks across is sampled, in squares on its seams.
    /// Its edits are left out: it is the kits that are judged.
    ///
    /// # Errors
    /// If a kit breaks the contract.
    pub fn of(world: &World) -> Result<Scores, JudgeError> {
        let world = &world.clone().without_edits();
        let (mut grid, mut dullness, mut chunks) = (GridSigns::default(), Dullness::default(), 0);
        let mut repetition = Repetition::default();
        for extent in sample::extents(world, SQUARES) {
            let plot = Plot::new(world, extent)?;
            rayon::join(|| grid.add(&plot), || rayon::join(|| dullness.add(&plot), || repetition.add(&plot)));
            chunks += plot.chunks().count();
        }
        let values = vec![
            (&Measure::LINE, grid.line()),
            (&Measure::FOLD, grid.fold()),
            (&Measure::BORDER, grid.border()),
            (&Measure::RELIEF, dullness.relief()),
            (&Measure::SLOPE, dullness.slope()),
            (&Measure::COLOUR, dullness.colour()),
            (&Measure::BOXY, boxes::straight_share(world, sample::heart(world))),
            (&Measure::VARIETY, repetition.variety()),
        ];
        Ok(Scores { seed: world.base().settings().seed, chunks, values })
    }

    /// The world's seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// How many chunks were measured.
    pub fn chunks(&self) -> usize {
        self.chunks
    }

    /// The value of a measure, unless it had nothing to measure.
    pub fn get(&self, measure: &Measure) -> Option<f64> {
        self.values.iter().find(|(known, _)| known.id == measure.id)?.1
    }
}
