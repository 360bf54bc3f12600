//! The entities of the chunks round the viewpoint.

use std::sync::Arc;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use seamkit::{Chunk, ChunkPos};

use crate::WorldOrigin;

/// A chunk near the viewpoint, with its heights, materials and scatter. Its entity lies at the chunk's corner.
///
/// The entity stays through edits, reloads and changes of detail. Its children are the meshes of its ground, water and
/// bridges, and whatever the game adds, which is despawned with it.
#[derive(Component, Clone, Debug, Deref)]
#[require(Transform)]
#[cfg_attr(feature = "render", require(Visibility))]
pub struct TerrainChunk(pub Arc<Chunk>);

/// What has happened to a [`TerrainChunk`]'s entity.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChunkEvent {
    /// It was spawned.
    Loaded(ChunkPos, Entity),
    /// An edit or a reload has built it anew.
    Changed(ChunkPos, Entity),
    /// It was despawned.
    Dropped(ChunkPos, Entity),
}

#[derive(Resource, Default)]
pub(crate) struct ChunkEntities(pub HashMap<ChunkPos, Entity>);

/// Gives the chunk's entity, which it spawns or brings up to date.
pub(crate) fn show(world: &mut World, chunk: Arc<Chunk>) -> Entity {
    let pos = chunk.pos;
    if let Some(&entity) = world.resource::<ChunkEntities>().0.get(&pos)
        && let Some(mut shown) = world.get_mut::<TerrainChunk>(entity)
    {
        if !Arc::ptr_eq(&shown.0, &chunk) {
            shown.0 = chunk;
            world.write_message(ChunkEvent::Changed(pos, entity));
        }
        return entity;
    }
    let corner = Transform::from_translation(world.resource::<WorldOrigin>().corner_of(pos));
    let entity = world.spawn((TerrainChunk(chunk), corner)).id();
    world.resource_mut::<ChunkEntities>().0.insert(pos, entity);
    world.write_message(ChunkEvent::Loaded(pos, entity));
    entity
}

pub(crate) fn remove(world: &mut World, pos: ChunkPos) {
    if let Some(entity) = world.resource_mut::<ChunkEntities>().0.remove(&pos) {
        world.try_despawn(entity).ok();
        world.write_message(ChunkEvent::Dropped(pos, entity));
    }
}
