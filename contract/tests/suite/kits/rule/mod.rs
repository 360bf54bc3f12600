//! The height rule and all that weighs on it, held to plain versions that take one vertex at a time.

mod outline;
mod water;

use seamkit_contract::prelude::*;
use seamkit_contract::{
    Base, BaseSettings, Block, Chunk, ChunkPos, ChunkSettings, Fault, Middle, Pitch, Recipe, Rivers,
};

/// A kit that paints white over black through a mask.
struct Trial {
    describe: fn(Description) -> Description,
    features: Box<dyn Fn() -> Vec<Feature> + Send + Sync>,
    shape: fn() -> Option<Shape>,
    last_pass: fn() -> Option<LastPass>,
    white: fn(&Ground) -> Field,
    /// The middle of a clearing, and its width in metres.
    clearing: Option<(Point, f32)>,
}

impl Kit for Trial {
    fn describe(&self) -> Description {
        (self.describe)(Description::new("trial", "For tests"))
    }
    fn features(&self, _: &Knobs) -> Vec<Feature> {
        (self.features)()
    }
    fn paint(&self, _: &Knobs, ground: &Ground) -> Paint {
        Paint::new(Surface::Rock, rgb(0)).tint(rgb(0xffffff), (self.white)(ground))
    }
    fn shape(&self, _: &Knobs) -> Option<Shape> {
        (self.shape)()
    }
    fn last_pass(&self, _: &Knobs) -> Option<LastPass> {
        (self.last_pass)()
    }
}

impl Trial {
    fn of(features: impl Fn() -> Vec<Feature> + Send + Sync + 'static) -> Trial {
        let (features, white) = (Box::new(features), |ground: &Ground| ground.constant(0.0));
        Trial { describe: |it| it, features, shape: || None, last_pass: || None, white, clearing: None }
    }

    fn block(self, pitch: Pitch) -> Block {
        let (middle, width) = self.clearing.map(|(point, width)| (Middle { point, room: 999.0 }, width)).unzip();
        let recipe = Recipe::new(self).unwrap().with("clearing", f64::from(width.unwrap_or(0.0))).unwrap();
        Block::new(recipe, pitch, middle).unwrap()
    }

    /// A chunk at 1 m that lies far from the block's outline.
    fn inland(self, base: &Base, pos: ChunkPos) -> Chunk {
        chunk(base, &self.block(Pitch::One), pos, |_| true).unwrap()
    }
}

/// The same metres everywhere.
fn up(metres: f32) -> Feature {
    Feature::new("up", move |patch| patch.constant(metres))
}

fn base(sea_level: Option<f32>, rivers: Rivers) -> Base {
    let mut settings = BaseSettings::new(5);
    (settings.sea_level, settings.rivers) = (sea_level, rivers);
    Base::new(settings).unwrap()
}

fn chunk(base: &Base, block: &Block, pos: ChunkPos, holds: impl Fn(ChunkPos) -> bool) -> Result<Chunk, Fault> {
    Chunk::build(base, pos, &ChunkSettings::default(), |pos| holds(pos).then_some(block)).map(Option::unwrap)
}

/// The metres that the kit added at a vertex.
fn lift(chunk: &Chunk, index: usize) -> f32 {
    (chunk.heights[index] - chunk.base[index]).to_num()
}

/// Holds each vertex to the metres that `wanted` adds to the base, given its index and the base's height. Kits work in
/// `f32`, so this allows a millimetre.
#[track_caller]
fn assert_lifts(chunk: &Chunk, wanted: impl Fn(usize, f32) -> f32) {
    for index in 0..chunk.heights.len() {
        let (found, wanted) = (lift(chunk, index), wanted(index, chunk.base[index].to_num()));
        assert!((found - wanted).abs() < 0.001, "{found} m at {}, and not {wanted} m", chunk.point(index));
    }
}
