//! A world at one pitch.

use seamkit_contract::{Fault, Pitch};

use crate::world::World;

impl World {
    /// The pitch of its finest block.
    pub fn finest_pitch(&self) -> Pitch {
        self.blocks().map(|(block, _)| block.pitch()).min().expect("a world has a block")
    }

    /// The same world with every block at one pitch. Its ground is generated at that pitch, never resampled.
    ///
    /// # Errors
    /// If a kit panics while it is set up.
    pub fn at_pitch(&self, pitch: Pitch) -> Result<World, Fault> {
        let mut world = World { layout: self.layout.at_pitch(pitch)?, ..self.clone() };
        world.chunk_settings.edge_pitch = None;
        Ok(world)
    }
}
