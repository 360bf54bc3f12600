//! The nodes of a GLB.
//!
//! They come in this order: the roots, the groups of scatter, the levels of detail, the node that hides the coarser
//! levels, and the scattered objects.

use seamkit_contract::Lod;
use serde_json::{Value as Json, json};

use super::document::{INSTANCING, LEVELS};
use super::scatter::{ATTRIBUTES, Group, Instances, Objects};
use super::{ATTRIBUTE_BYTES, Glb, LevelNode, Root};
use crate::json::{collider, own_collider, setting};
use crate::scene::Kind;

impl<S> Glb<S> {
    /// All nodes but those of the scattered objects, which wait in the store.
    pub(super) fn nodes(&self) -> impl Iterator<Item = Json> {
        let roots = (0..self.roots.len()).map(|n| self.root_node(n));
        let groups = (0..self.groups.len()).map(|n| self.group_node(n));
        let levels = (0..self.levels.len()).map(|n| self.level_node(n));
        roots.chain(groups).chain(levels).chain((!self.levels.is_empty()).then(|| self.coarser_levels()))
    }

    fn root_node(&self, n: usize) -> Json {
        let Root { name, pos, part } = &self.roots[n];
        // A multiple of 64 m is an exact `f32` anywhere in the world.
        let [x, z] = self.frame.corner(*pos);
        let mut node = json!({ "name": name, "translation": [x, 0.0, z] });
        if let Some(part) = part {
            node["mesh"] = json!(self.parts[*part].mesh);
            if self.parts[*part].kind == Kind::Scatter {
                node["extras"]["collider"] = own_collider();
            }
        }
        let [first, end] = [n, n + 1].map(|root| self.roots.len() + self.groups.partition_point(|it| it.parent < root));
        let finest = self.levels.partition_point(|it| it.parent < n);
        let ground = self.levels.get(finest).filter(|it| it.parent == n).map(|_| self.level_index(finest));
        if ground.is_some() || first < end {
            node["children"] = ground.into_iter().chain(first..end).collect();
        }
        node
    }

    fn level_index(&self, n: usize) -> usize {
        self.roots.len() + self.groups.len() + n
    }

    /// Only level 0 is in the scene, and names the others. So a reader without the extension draws the ground once.
    fn level_node(&self, n: usize) -> Json {
        let LevelNode { part, error, distance, .. } = self.levels[n];
        let extras = json!({ "error": setting(error), "distance": setting(distance) });
        let mut node = json!({ "name": self.parts[part].name, "mesh": self.parts[part].mesh, "extras": extras });
        if is_finest(n) {
            node["extensions"] = json!({ LEVELS: { "ids": [self.level_index(n + 1), self.level_index(n + 2)] } });
        }
        node
    }

    /// Blender, and Godot up to 4.4, also load nodes that are in no scene. A scale of zero is glTF's way to hide them.
    fn coarser_levels(&self) -> Json {
        let coarser = (0..self.levels.len()).filter(|&n| !is_finest(n)).map(|n| self.level_index(n));
        json!({ "name": "coarser_levels", "scale": [0, 0, 0], "children": Json::from_iter(coarser) })
    }

    fn group_node(&self, n: usize) -> Json {
        let Group { name, kit, layer, objects, .. } = &self.groups[n];
        let mut node = json!({ "name": name });
        match objects {
            Objects::Nodes(places) => {
                let first = self.level_index(self.levels.len()) + usize::from(!self.levels.is_empty());
                node["children"] = places.clone().map(|place| first + place).collect();
            }
            Objects::Instanced(Instances { part, anchor, .. }) => {
                let first = self.lists.len() + ATTRIBUTE_BYTES.len() * self.parts.len() + ATTRIBUTES.len() * n;
                let attributes: Json = ATTRIBUTES.iter().map(|&(name, _)| name).zip(first..).collect();
                (node["mesh"], node["translation"]) = (json!(self.parts[*part].mesh), json!(anchor));
                node["extensions"] = json!({ INSTANCING: { "attributes": attributes } });
            }
        }
        node["extras"] = json!({
            "kit": kit,
            "layer": layer.name,
            "model": layer.model.name(),
            "draw_distance": setting(layer.draw_distance),
            "shadow": layer.shadow,
            "collider": collider(layer),
        });
        if let Some(model) = &layer.own_model {
            node["extras"]["own_model"] = json!(model.name);
        }
        node
    }
}

fn is_finest(level: usize) -> bool {
    level.is_multiple_of(Lod::ALL.len())
}
