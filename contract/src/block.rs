//! A kit with its knobs set, ready to build chunks.

use std::fmt;
use std::sync::Arc;

use crate::clearing::Clearing;
use crate::fault::Fault;
use crate::fingerprint;
use crate::kit::{Habitat, Layer, Parts, Recipe, Role};
use crate::material::{Material, Palette};
use crate::position::Point;
use crate::units::Pitch;
use crate::version::Contract;

/// What the chunks of one block share. Chunks are in one block when they have the very same `Block` value.
pub struct Block {
    setup: Arc<Setup>,
    clearing: Option<Clearing>,
}

/// What a kit makes of its knobs. It is the same wherever a block lies, so blocks can share it.
struct Setup {
    recipe: Recipe,
    pitch: Pitch,
    parts: Parts,
    palette: Palette,
    /// A fingerprint of all that its heights follow from.
    ground: Vec<u8>,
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
        let (stage, at) = ("setting up", middle.map_or(Point::default(), |middle| middle.point));
        let parts = Fault::catch(recipe.name(), stage, at, || Parts::of(&recipe))?;
        let parts = parts.map_err(|kind| Fault::new(recipe.name(), stage, at, kind))?;
        let (kit, knobs) = (recipe.description(), recipe.knobs().iter());
        let knobs = Vec::from_iter(knobs.filter(|(knob, _)| knob.geometry).map(|(_, value)| value));
        let code = (recipe.name(), &kit.name, kit.version, recipe.sha256(), recipe.forces_sites);
        let ground = fingerprint::bytes(&(code, knobs, pitch));
        let mut materials = kit.materials.clone();
        recipe.amendment.iter().for_each(|amendment| amendment.materials(&mut materials));
        let palette = Palette::new(materials);
        Ok(Block { setup: Arc::new(Setup { recipe, pitch, parts, palette, ground }), clearing: None }.twin(middle))
    }

    /// Another block of the same kit, knobs and pitch. It shares this one's features and layers, and so costs little.
    #[must_use]
    pub fn twin(&self, middle: Option<Middle>) -> Block {
        let clearing = middle.and_then(|middle| Clearing::fit(self.setup.recipe.knobs().clearing(), middle));
        Block { setup: self.setup.clone(), clearing }
    }

    /// Whether the two are one block for heights, so that their border is a chunk line with no skirt. Every block is its
    /// own kin. From contract 2 on, so are all blocks of one kit and pitch that differ only in cosmetic knobs.
    pub fn is_kin(&self, other: &Block, contract: Contract) -> bool {
        std::ptr::eq(self, other) || (contract != Contract::One && self.setup.ground == other.setup.ground)
    }

    pub(crate) fn parts(&self) -> &Parts {
        &self.setup.parts
    }

    pub(crate) fn palette(&self) -> &Palette {
        &self.setup.palette
    }

    /// The materials that it can paint with: one for each surface, in their order, and then any others.
    pub fn materials(&self) -> impl ExactSizeIterator<Item = &Arc<Material>> {
        self.palette().materials()
    }

    /// The kit's scatter layers, at these knobs.
    pub fn layers(&self) -> &[Arc<Layer>] {
        &self.parts().layers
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
            || self.parts().features.iter().any(|feature| feature.role == Role::Unguarded)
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
