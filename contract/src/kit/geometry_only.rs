//! A kit's ground, without its paint and its scatter.

use std::sync::Arc;

use super::{Description, Feature, Ground, Kit, Knobs, LastPass, Paint, Pools, Recipe, Shape};
use crate::colour::Colour;
use crate::surface::Surface;

impl Recipe {
    /// The same heights, normals and water under one plain coat, for a check that reads nothing else.
    pub fn geometry_only(&self) -> Recipe {
        let mut recipe = self.clone();
        recipe.kit = Arc::new(GeometryOnly(recipe.kit));
        recipe
    }
}

struct GeometryOnly(Arc<dyn Kit>);

impl Kit for GeometryOnly {
    fn describe(&self) -> Description {
        self.0.describe()
    }

    fn features(&self, knobs: &Knobs) -> Vec<Feature> {
        self.0.features(knobs)
    }

    fn paint(&self, _: &Knobs, _: &Ground) -> Paint {
        Paint::new(Surface::Dirt, Colour::default())
    }

    fn pools(&self, knobs: &Knobs) -> Option<Pools> {
        self.0.pools(knobs)
    }

    fn shape(&self, knobs: &Knobs) -> Option<Shape> {
        self.0.shape(knobs)
    }

    fn last_pass(&self, knobs: &Knobs) -> Option<LastPass> {
        self.0.last_pass(knobs)
    }
}
