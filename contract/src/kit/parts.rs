//! What a kit makes of one setting of its knobs.

use std::sync::Arc;

use super::{Code, Feature, Ground, Kit, Knobs, LastPass, Layer, Paint, Pools, Recipe, Shape};
use crate::colour::Colour;
use crate::fault::FaultKind;
use crate::message::{excerpt, which_it_lacks};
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
        if !recipe.is_geometry_only {
            parts = parts.dressed(recipe)?;
        } else {
            parts.layers.clear();
            parts.paint = Box::new(|_| Paint::new(Surface::Dirt, Colour::default()));
        }
        parts.flaw().map_or(Ok(parts), |flaw| Err(FaultKind::Panic(flaw)))
    }

    /// With the files of its layers' own models, and the world's changes.
    fn dressed(self, recipe: &Recipe) -> Result<Parts, FaultKind> {
        let mut layers = Vec::from_iter(self.layers.into_iter().map(Arc::unwrap_or_clone));
        for Layer { name, own_model, .. } in &mut layers {
            let Some(model) = own_model else { continue };
            *model = recipe.description().models.iter().find(|it| it.name == model.name).cloned().ok_or_else(|| {
                FaultKind::Panic(format!(
                    "layer `{}` shows the model `{}`, {}; declare it with `Description::model`",
                    excerpt(name),
                    excerpt(&model.name),
                    which_it_lacks(&mut recipe.description().models.iter().map(|it| &it.name))
                ))
            })?;
        }
        let mut paint = self.paint;
        if let Some(amendment) = recipe.amendment.clone() {
            amendment.layers(&mut layers);
            paint = Box::new(move |ground| amendment.paint(paint(ground), ground));
        }
        Ok(Parts { layers: layers.into_iter().map(Arc::new).collect(), paint, ..self })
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
