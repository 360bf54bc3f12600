//! Plots, lots and steepness, as a kit sees them.

use seamkit_contract::prelude::*;
use seamkit_contract::{Base, BaseSettings, Block, Chunk, ChunkPos, ChunkSettings, Pitch, Recipe, Rivers, Side};

/// A kit whose ground is the field that it is made with.
struct Shows(fn(&Patch) -> Field);

impl Kit for Shows {
    fn describe(&self) -> Description {
        Description::new("shows", "For tests")
    }
    fn features(&self, _: &Knobs) -> Vec<Feature> {
        Vec::new()
    }
    fn paint(&self, _: &Knobs, _: &Ground) -> Paint {
        Paint::new(Surface::Grass, rgb(0))
    }
    fn shape(&self, _: &Knobs) -> Option<Shape> {
        let field = self.0;
        Some(Shape::new(move |patch, _| field(patch)))
    }
}

fn chunk(field: fn(&Patch) -> Field, pos: ChunkPos, pitch: Pitch) -> Chunk {
    let mut settings = BaseSettings::new(5);
    (settings.sea_level, settings.rivers) = (None, Rivers::NONE);
    let block = Block::new(Recipe::new(Shows(field)).unwrap(), pitch, None).unwrap();
    Chunk::build(&Base::new(settings).unwrap(), pos, &ChunkSettings::default(), |_| Some(&block)).unwrap().unwrap()
}

fn crooked(patch: &Patch) -> Field {
    let plots = patch.plots(Plots::new(20.0).skew(1.0).turn(33.0).warp(15.0));
    plots.border + plots.value * 9.0 + plots.along + plots.across * 2.0 + plots.r
}

/// Snapping the cuts of skewed plots leaves gaps between them.
fn gappy(patch: &Patch) -> Field {
    let plots = patch.plots(Plots::new(9.0).skew(1.0).snap(3.0).turn(10.0));
    plots.value * 9.0 + plots.along + plots.r
}

fn graded(patch: &Patch) -> Field {
    let lots = patch.list_plots(Plots::new(24.0).snap(4.0), 4.0).into_iter().map(|plot| {
        let [low, _, high, _] = plot.corners;
        let size = [high[0] - low[0] - 4.0, high[1] - low[1] - 4.0];
        Lot::new(plot.centre.offset(low[0], low[1]), size, 1.0 + patch.noise_at(Noise::new(30.0), plot.centre))
    });
    patch.grade(lots, 4.0, 1e4).level
}

fn steep(patch: &Patch) -> Field {
    patch.steepness(|patch| patch.base() + patch.noise(Noise::new(30.0)) * 9.0)
}

#[test]
fn a_sample_does_not_depend_on_its_chunk_or_pitch() {
    for field in [crooked, gappy, graded, steep] {
        for pos in [ChunkPos::new(-1, 0), ChunkPos::new(150_000, -150_000)] {
            let (fine, coarse) = (chunk(field, pos, Pitch::Half), chunk(field, pos, Pitch::Four));
            let next = chunk(field, pos.offset(1, 0), Pitch::Half);
            let edge = |chunk: &Chunk, side| chunk.edge(side).map(|index| chunk.heights[index]).collect::<Vec<_>>();
            assert_eq!(edge(&fine, Side::East), edge(&next, Side::West));
            for (index, height) in coarse.heights.iter().enumerate() {
                assert_eq!(*height, fine.heights[8 * (index / 17 * 129 + index % 17)]);
            }
            assert!(fine.heights.iter().any(|height| *height != fine.heights[0]));
        }
    }
}

#[test]
fn snapped_plots_have_their_borders_on_the_module() {
    let chunk = chunk(|patch| patch.plots(Plots::new(18.0).snap(4.0)).border, ChunkPos::new(-3, 2), Pitch::Half);
    let borders: Vec<_> = (0..chunk.heights.len()).filter(|&index| chunk.heights[index] == Height::ZERO).collect();
    assert!(borders.len() > 300);
    assert!(borders.iter().all(|&index| chunk.point(index).metres().iter().any(|axis| axis % 4.0 == 0.0)));
}

#[test]
fn steepness_is_rise_over_run() {
    let ramp = |patch: &Patch| patch.steepness(|patch| patch.each(|sample| 0.25 * sample.point().metres()[0] as f32));
    let chunk = chunk(ramp, ChunkPos::new(0, 0), Pitch::One);
    assert!(chunk.heights.iter().all(|height| (height.to_num::<f32>() - 0.25).abs() < 1e-3));
}
