//! A kit with its knobs set, ready to build chunks.

use std::fmt;
use std::sync::Arc;

use crate::clearing::Clearing;
use crate::fault::Fault;
use crate::kit::{Feature, Habitat, LastPass, Layer, Pools, Recipe, Role, Shape};
use crate::position::Point;
use crate::units::Pitch;

/// What the chunks of one block share. Chunks are in one block when they have the very same `Block` value.
pub struct Block {
    pub(crate) setup: Arc<Setup>,
    clearing: Option<Clearing>,
}

/// What a kit makes of its knobs. It is the same wherever a block lies, so blocks can share it.
pub(crate) struct Setup {
    recipe: Recipe,
    pitch: Pitch,
    pub(crate) features: Vec<Feature>,
    layers: Vec<Arc<Layer>>,
    pub(crate) pools: Option<Pools>,
    pub(crate) shape: Option<Shape>,
    pub(crate) last_pass: Option<LastPass>,
}

/// The point of a block that is farthest from its outline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Middle {
    /// Where it is.
    pub point: Point,
    /// Metres from there to the outline.
    pub room: f32,
}

impl Block {
    /// Asks the recipe's kit for its features. An endless block has no `middle`, and so no clearing.
    ///
    /// # Errors
    /// If the kit panics, or gives flawed features or layers.
    pub fn new(recipe: Recipe, pitch: Pitch, middle: Option<Middle>) -> Result<Block, Fault> {
        let (kit, knobs) = (recipe.kit(), recipe.knobs());
        Fault::catch(recipe.name(), "setting up", middle.map_or(Point::default(), |middle| middle.point), || {
            let (features, layers) = (kit.features(knobs), kit.scatter(knobs));
            assert_distinct("features", features.iter().map(|feature| &feature.name));
            assert_distinct("layers", layers.iter().map(|layer| &layer.name));
            if let Some((layer, flaw)) = layers.iter().find_map(|layer| Some((layer, layer.flaw()?))) {
                panic!("layer `{}`: {flaw}", layer.name);
            }
            let setup = Setup {
                recipe: recipe.clone(),
                pitch,
                features,
                layers: layers.into_iter().map(Arc::new).collect(),
                pools: kit.pools(knobs),
                shape: kit.shape(knobs),
                last_pass: kit.last_pass(knobs),
            };
            Block { setup: Arc::new(setup), clearing: None }.twin(middle)
        })
    }

    /// Another block of the same kit, knobs and pitch. It shares this one's features and layers, and so costs little.
    #[must_use]
    pub fn twin(&self, middle: Option<Middle>) -> Block {
        let clearing = middle.and_then(|middle| Clearing::fit(self.setup.recipe.knobs().clearing(), middle));
        Block { setup: self.setup.clone(), clearing }
    }

    /// The kit's scatter layers, at these knobs.
    pub fn layers(&self) -> &[Arc<Layer>] {
        &self.setup.layers
    }

    /// The kit and its knobs.
    pub fn recipe(&self) -> &Recipe {
        &self.setup.recipe
    }

    /// The distance between vertices.
    pub fn pitch(&self) -> Pitch {
        self.setup.pitch
    }

    /// The clearing as it fits the block, if it has one.
    pub fn clearing(&self) -> Option<Clearing> {
        self.clearing
    }

    /// Whether its kit says that it may move the sea's edge: it is a shore kit, or has an `unguarded` feature.
    pub fn may_move_shoreline(&self) -> bool {
        self.setup.recipe.description().habitat == Habitat::Shore
            || self.setup.features.iter().any(|feature| feature.role == Role::Unguarded)
    }
}

fn assert_distinct<'a>(what: &str, names: impl Iterator<Item = &'a String>) {
    let mut seen = std::collections::BTreeSet::new();
    for name in names {
        assert!(seen.insert(name.as_str()), "two {what} are named `{name}`; give each a name of its own");
    }
}

impl fmt::Debug for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Block")
            .field("recipe", &self.setup.recipe)
            .field("pitch", &self.setup.pitch)
            .finish_non_exhaustive()
    }
}
