//! What a kit makes of one setting of its knobs.

use std::sync::Arc;

use super::{Code, Feature, Ground, Kit, Knobs, LastPass, Layer, Paint, Pools, Recipe, Shape};
use crate::colour::Colour;
use crate::fault::FaultKind;
use crate::remote;
use crate::surface::Surface;

type Painter = dyn Fn(&Ground) -> Paint + Send + Sync;

/// All that a chunk calls of a kit.
pub(crate) struct Parts {
    pub features: Vec<Feature>,
    pub layers: Vec<Arc<Layer>>,
    pub pools: Option<Pools>,
    pub shape: Option<Shape>,
    pub last_pass: Option<LastPass>,
    pub paint: Box<Painter>,
}

impl Parts {
    /// Asks a recipe's kit for its parts. A kit that is compiled in may panic.
    pub(crate) fn of(recipe: &Recipe) -> Result<Parts, FaultKind> {
        let mut parts = match &recipe.code {
            Code::Compiled(kit) => Parts::compiled(kit, recipe.knobs()),
            Code::Packed { program, .. } => remote::parts(program, recipe)?,
        };
        if recipe.is_geometry_only {
            parts.layers.clear();
            parts.paint = Box::new(|_| Paint::new(Surface::Dirt, Colour::default()));
        }
        parts.flaw().map_or(Ok(parts), |flaw| Err(FaultKind::Panic(flaw)))
    }

    pub(crate) fn compiled(kit: &Arc<dyn Kit>, knobs: &Knobs) -> Parts {
        let (painter, setting) = (kit.clone(), knobs.clone());
        Parts {
            features: kit.features(knobs),
            layers: kit.scatter(knobs).into_iter().map(Arc::new).collect(),
            pools: kit.pools(knobs),
            shape: kit.shape(knobs),
            last_pass: kit.last_pass(knobs),
            paint: Box::new(move |ground| painter.paint(&setting, ground)),
        }
    }

    fn flaw(&self) -> Option<String> {
        let of_layer = |layer: &Arc<Layer>| Some(format!("layer `{}`: {}", layer.name, layer.flaw()?));
        repeated("features", &mut self.features.iter().map(|feature| feature.name.as_str()))
            .or_else(|| repeated("layers", &mut self.layers.iter().map(|layer| layer.name.as_str())))
            .or_else(|| self.layers.iter().find_map(of_layer))
    }
}

fn repeated(what: &str, names: &mut dyn Iterator<Item = &str>) -> Option<String> {
    let names = Vec::from_iter(names);
    let (_, name) = names.iter().enumerate().find(|&(index, name)| names[..index].contains(name))?;
    Some(format!("two {what} are named `{name}`; give each a name of its own"))
}
