//! Scattered objects in a USDZ: a class for each model, and a `PointInstancer` for each layer of a chunk.

use std::io::{self, Write};

use seamkit_contract::{ChunkPos, Scatter};

use super::text::{Tuple, array, identifier};
use super::{Binding, Usdz, materials};
use crate::decimal::Decimal;
use crate::files::Spool;
use crate::json::collider;
use crate::own_model::{self, Figure};
use crate::scene::{Kind, Look};

impl<S: Spool> Usdz<S> {
    fn figure(&mut self, figure: &Figure) -> io::Result<()> {
        if !self.own.insert(identifier(&figure.name)) {
            return Ok(());
        }
        let name = identifier(&figure.name);
        writeln!(self.text, "class Xform \"{name}\"\n{{")?;
        for (n, part) in figure.parts().enumerate() {
            let material = part.source.image.as_ref().map(|_| identifier(&part.coloured_material));
            if let Some(material) = material.as_ref().filter(|&name| self.own.insert(name.clone())) {
                self.picture(format!("{material}_colour.png"), &part.coloured_png().unwrap_or_default())?;
                self.materials += &materials::of_model(material, part.source.cutout.is_some());
            }
            let binding = Binding { kind: Kind::Scatter, material, is_two_sided: part.source.is_foliage };
            self.mesh(&format!("{name}_{n}"), binding, &part.mesh, &part.upward_uvs())?;
        }
        writeln!(self.text, "}}")
    }

    pub(super) fn models(&mut self, scatter: &Scatter) -> io::Result<()> {
        if let Some((figures, _)) = own_model::figures(scatter)? {
            return figures.iter().try_for_each(|figure| self.figure(figure));
        }
        for look in scatter.instances.iter().map(|instance| Look::nearest(&scatter.layer, instance.tint)) {
            if self.looks.insert(look) {
                let (name, mesh) = (identifier(&look.name()), look.mesh());
                writeln!(self.text, "class Xform \"{name}\"\n{{")?;
                self.mesh(&name, Kind::Scatter, &mesh, &self.frame.local().upward_uvs(ChunkPos::default(), &mesh))?;
                writeln!(self.text, "}}")?;
            }
        }
        Ok(())
    }

    pub(super) fn instancer(&mut self, chunk: &str, name: &str, scatter: &Scatter) -> io::Result<()> {
        let (text, Scatter { kit, layer, instances, .. }) = (&mut self.text, scatter);
        let (looks, choices) = prototypes(scatter)?;
        writeln!(text, "    def PointInstancer \"{name}\"\n    {{")?;
        let own = layer.own_model.as_ref().map(|model| ("own_model", model.name.as_str()));
        for (key, value) in
            [("kit", kit.as_str()), ("layer", &layer.name), ("model", layer.model.name())].into_iter().chain(own)
        {
            writeln!(text, "        custom string userProperties:{key} = {value:?}")?;
        }
        writeln!(text, "        custom string userProperties:collider = {:?}", collider(layer).to_string())?;
        array(text, "rel prototypes", looks.iter().map(|look| format!("</World/{chunk}/{name}/{look}>")), "")?;
        array(text, "int[] protoIndices", choices, "")?;
        array(text, "int64[] ids", instances.iter().map(|it| it.id.cast_signed()), "")?;
        array(text, "point3f[] positions", instances.iter().map(|it| Tuple(it.position)), "")?;
        let turns = instances.iter().map(|it| Tuple([3, 0, 1, 2].map(|part| Decimal::<5>(it.rotation[part].into()))));
        array(text, "quath[] orientations", turns, "")?;
        array(text, "float3[] scales", instances.iter().map(|it| Tuple([it.scale; 3])), "")?;
        for look in &looks {
            writeln!(
                text,
                "        def Xform \"{look}\" (prepend references = </World/{look}>)\n        {{\n        }}"
            )?;
        }
        writeln!(text, "    }}")
    }
}

/// The names of the models that a layer shows, and the place among them of each object's.
fn prototypes(scatter: &Scatter) -> io::Result<(Vec<String>, Vec<usize>)> {
    if let Some((figures, choices)) = own_model::figures(scatter)? {
        return Ok((figures.iter().map(|figure| identifier(&figure.name)).collect(), choices));
    }
    let mut looks = Vec::new();
    let choices = Vec::from_iter(scatter.instances.iter().map(|instance| {
        let look = Look::nearest(&scatter.layer, instance.tint);
        looks.iter().position(|&known| known == look).unwrap_or_else(|| {
            looks.push(look);
            looks.len() - 1
        })
    }));
    Ok((looks.iter().map(|look| identifier(&look.name())).collect(), choices))
}
