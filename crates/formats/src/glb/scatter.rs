//! Scattered objects in a GLB: a node for each, or on request `EXT_mesh_gpu_instancing`.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use seamkit_contract::{ChunkPos, Colour, Instance, Layer, Scatter, sort};
use seamkit_world::StandIn;
use serde::Serialize;

use super::{Glb, floats};
use crate::files::Spool;
use crate::own_model;
use crate::scene::{Kind, Look};

/// The attributes of a GPU instance, and the `f32`s in each. Each is stored in a run of its own.
pub(super) const ATTRIBUTES: [(&str, u64); 4] = [("TRANSLATION", 3), ("ROTATION", 4), ("SCALE", 3), ("_COLOR_0", 3)];
/// No [`Group`] is described in fewer bytes of JSON.
const LEAST_GROUP_BYTES: u64 = 140;
/// The same, with the accessors of its GPU instances.
const LEAST_INSTANCED_BYTES: u64 = 700;

/// Objects of one layer in one chunk, which make one child of the chunk's node.
pub(super) struct Group {
    pub name: String,
    /// The place in `roots` of the chunk's ground.
    pub parent: usize,
    pub kit: String,
    pub layer: Arc<Layer>,
    pub objects: Objects,
}

pub(super) enum Objects {
    /// Its children, by their places among the nodes of all objects.
    Nodes(Range<usize>),
    Instanced(Instances),
}

pub(super) struct Instances {
    /// The place in `parts` of their mesh.
    pub part: usize,
    /// The node stands on its first instance, so a reader without the extension shows one object in a right place.
    pub anchor: [f32; 3],
    /// Where their attributes start in the buffer.
    pub offset: u64,
    pub count: u64,
}

/// The node of one object.
#[derive(Serialize)]
struct Node {
    name: String,
    mesh: usize,
    translation: [f32; 3],
    rotation: [f32; 4],
    scale: [f32; 3],
}

impl<S: Spool> Glb<S> {
    pub(super) fn add_layer<const FULL: bool>(
        &mut self,
        parent: usize,
        name: String,
        scatter: &Scatter,
    ) -> io::Result<()> {
        let group =
            |name, objects| Group { name, parent, kit: scatter.kit.clone(), layer: scatter.layer.clone(), objects };
        let own = if FULL { own_model::figures(scatter)? } else { None };
        if !self.frame.gpu_instancing {
            let text = nodes(&name, scatter, |rank| {
                let part = match &own {
                    Some((figures, choices)) if FULL => self.figure(&figures[choices[rank]])?,
                    _ => self.stand_in(Look::nearest(&scatter.layer, scatter.instances[rank].tint))?,
                };
                Ok(self.parts[part].mesh)
            })?;
            self.store.add_nodes(&text)?;
            self.groups.push(group(name, Objects::Nodes(self.objects..self.objects + scatter.instances.len())));
            self.objects += scatter.instances.len();
            return Ok(());
        }
        let mut all = Vec::new();
        match &own {
            Some((figures, choices)) if FULL => {
                for (n, figure) in figures.iter().enumerate() {
                    let instances = scatter.instances.iter().zip(choices).filter(|it| *it.1 == n).map(|it| it.0);
                    let part = self.figure(figure)?;
                    all.push(self.add_instances(part, None, &Vec::from_iter(instances))?);
                }
            }
            _ => {
                for (look, instances) in batches(scatter) {
                    let part = self.stand_in(look)?;
                    all.push(self.add_instances(part, (!has_trunk(look)).then_some(look.tint), &instances)?);
                }
            }
        }
        let is_alone = all.len() == 1;
        for (n, instances) in all.into_iter().enumerate() {
            let name = if is_alone { name.clone() } else { format!("{name}_{n}") };
            self.groups.push(group(name, Objects::Instanced(instances)));
        }
        Ok(())
    }

    /// `colour` is that of the part, if each instance turns it into its own tint.
    fn add_instances(&mut self, part: usize, colour: Option<Colour>, instances: &[&Instance]) -> io::Result<Instances> {
        let (anchor, store) = (instances[0].position, &mut self.store);
        let from_anchor = |it: &&Instance| [0, 1, 2].map(|axis| it.position[axis] - anchor[axis]);
        let tint = |it: &&Instance| colour.map_or([1.0; 3], |colour| factor(colour, it.tint));
        let offset = store.append(&floats(&Vec::from_iter(instances.iter().map(from_anchor))))?;
        store.append(&floats(&Vec::from_iter(instances.iter().map(|it| it.rotation))))?;
        store.append(&floats(&Vec::from_iter(instances.iter().map(|it| [it.scale; 3]))))?;
        store.append(&floats(&Vec::from_iter(instances.iter().map(tint))))?;
        Ok(Instances { part, anchor, offset, count: instances.len() as u64 })
    }

    /// The place in `parts` of a stand-in, which is written unless it is there.
    fn stand_in(&mut self, look: Look) -> io::Result<usize> {
        if let Some(&part) = self.looks.get(&look) {
            return Ok(part);
        }
        let mesh = look.mesh();
        let uvs = self.frame.local().uvs(ChunkPos::default(), &mesh);
        let part = self.add_part(look.name(), Kind::Scatter, &mesh, &uvs)?;
        self.looks.insert(look, part);
        Ok(part)
    }
}

/// The JSON of the node of each of a layer's objects, with a comma before it. `mesh` goes by an object's rank.
fn nodes(name: &str, scatter: &Scatter, mut mesh: impl FnMut(usize) -> io::Result<usize>) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    for (rank, it) in scatter.instances.iter().enumerate() {
        let (name, mesh) = (format!("{name}_{rank}"), mesh(rank)?);
        let node = Node { name, mesh, translation: it.position, rotation: it.rotation, scale: [it.scale; 3] };
        text.push(b',');
        serde_json::to_writer(&mut text, &node)?;
    }
    Ok(text)
}

/// A layer's GPU instances, by their mesh. An instance's colour multiplies all of that mesh, so a model with a trunk
/// takes a mesh for each shade instead.
fn batches(scatter: &Scatter) -> Vec<(Look, Vec<&Instance>)> {
    let layer = &scatter.layer;
    let middle = Look { model: layer.model, tint: layer.tint[0].mix(layer.tint[1], 0.5) };
    let mut batches = Vec::<(Look, Vec<&Instance>)>::new();
    for instance in &scatter.instances {
        let look = if has_trunk(middle) { Look::nearest(layer, instance.tint) } else { middle };
        match batches.iter_mut().find(|(other, _)| other.tint == look.tint) {
            Some((_, batch)) => batch.push(instance),
            None => batches.push((look, vec![instance])),
        }
    }
    sort::by_key(&mut batches, |(look, _)| look.tint.channels());
    batches
}

fn has_trunk(look: Look) -> bool {
    StandIn::of(look.model).facets().iter().any(|facet| !facet.is_tinted())
}

/// The least bytes that a chunk's layer takes.
pub(super) fn least_bytes(name: &str, scatter: &Scatter, gpu_instancing: bool) -> u64 {
    if !gpu_instancing {
        return LEAST_GROUP_BYTES + nodes(name, scatter, |_| Ok(0)).map_or(0, |text| text.len() as u64);
    }
    let each: u64 = ATTRIBUTES.iter().map(|(_, floats)| 4 * floats).sum();
    LEAST_INSTANCED_BYTES * batches(scatter).len() as u64 + each * scatter.instances.len() as u64
}

/// What turns the mesh's colour into an instance's, in linear light.
fn factor(mesh: Colour, instance: Colour) -> [f32; 3] {
    let (from, to) = (mesh.linear(), instance.linear());
    [0, 1, 2].map(|channel| if from[channel] > 0.0 { to[channel] / from[channel] } else { 1.0 })
}
