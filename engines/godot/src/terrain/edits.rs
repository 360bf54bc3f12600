//! Edits while the game runs.

use std::io;

use godot::prelude::*;
use seamkit::{CHUNK_SIZE, Edited};

use super::SeamkitTerrain;
use crate::edit_keys;
use crate::files::{self, Reader};

#[godot_api(secondary)]
impl SeamkitTerrain {
    /// Changes the ground, and returns the edit's id. If the edit is refused, it logs why and returns 0.
    ///
    /// The keys are those of an edit in a world file, such as
    /// `{"kind": "lower", "at": position, "radius": 8, "depth": 3}`. A place is a `Vector3` in the scene, or an array
    /// of the world's x and z. Queries see the edit at once, and the colliders under a body by the next tick.
    #[func]
    fn add_edit(&mut self, keys: AnyDictionary) -> i64 {
        self.try_edit(&keys).inspect_err(|error| godot_error!("seamkit: add_edit: {error}")).map_or(0, |edited| {
            self.last_edit += 1;
            let id = self.last_edit;
            self.edits.insert(id, edited.id);
            self.announce(&edited);
            id
        })
    }

    /// Takes back an edit, and returns whether there was one with this id.
    #[func]
    fn remove_edit(&mut self, id: i64) -> bool {
        let (Some(terrain), Some(id)) = (self.terrain(), self.edits.remove(&id)) else { return false };
        self.keeping_bodies_above(|_| terrain.remove_edit(id)).inspect(|edited| self.announce(edited)).is_some()
    }
}

impl SeamkitTerrain {
    fn try_edit(&mut self, keys: &AnyDictionary) -> Result<Edited, String> {
        let terrain = self.terrain().ok_or("there is no world; set `world_file`")?;
        let (text, world_file) = (edit_keys::to_toml(keys, self.frame)?, self.world_file.to_string());
        let read =
            |name: &str| -> io::Result<Vec<u8>> { Ok(Reader::open(&files::path_of(&world_file, name))?.finish()) };
        let edit = terrain.world().read_edit(&text, "the edit", &read);
        // The error's line and column are those of a text that the user never saw.
        let edit =
            edit.map_err(|error| Vec::from_iter([error.message()].into_iter().chain(error.help())).join("; "))?;
        self.keeping_bodies_above(|_| terrain.add_edit(edit)).map_err(|error| error.to_string())
    }

    fn announce(&mut self, edited: &Edited) {
        let squares = edited.chunks.iter().map(|&pos| {
            let corner = self.frame.corner(pos).origin;
            Rect2::new(Vector2::new(corner.x, corner.z), Vector2::splat(CHUNK_SIZE as f32))
        });
        if let Some(area) = squares.reduce(Rect2::merge) {
            self.was_settled = false;
            self.base_mut().emit_signal("edited", &[area.to_variant()]);
        }
    }
}
