//! Keeps a Rapier world's colliders in step with a terrain.

use std::collections::{BTreeMap, BTreeSet};

use rapier3d::prelude::{ColliderBuilder, ColliderHandle, InteractionGroups, PhysicsWorld, Vector};
use seamkit_world::chunks_near;

use super::shapes::{bridges, corner, ground, obstacles};
use crate::colliders::{Colliders, DEFAULT_FRICTION};
use crate::{ChunkError, ChunkPos, Point, Terrain};

/// A chunk stays until it is this many metres beyond the radius, so pacing to and fro rebuilds nothing.
const SLACK: f64 = 16.0;

/// The colliders of the chunks round some points of one [`Terrain`], in one [`PhysicsWorld`].
///
/// Rapier counts in `f32`, so its zero is the corner of a chunk near the action: the [origin](Self::move_origin).
#[derive(Debug)]
pub struct TerrainColliders {
    origin: ChunkPos,
    friction: f32,
    groups: InteractionGroups,
    chunks: BTreeMap<ChunkPos, Loaded>,
}

#[derive(Debug)]
struct Loaded {
    revision: u64,
    ground: Option<ColliderHandle>,
    obstacles: Option<ColliderHandle>,
    bridges: Option<ColliderHandle>,
}

/// What one [`TerrainColliders::update`] did. Each list is row by row.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Changes {
    /// The chunks that came into range.
    pub loaded: Vec<ChunkPos>,
    /// The chunks that an edit had touched. Their old colliders are removed.
    pub reloaded: Vec<ChunkPos>,
    /// The chunks that went out of range.
    pub dropped: Vec<ChunkPos>,
}

impl TerrainColliders {
    /// No colliders yet, with the corner of the chunk `origin` at Rapier's zero.
    pub fn new(origin: ChunkPos) -> TerrainColliders {
        let groups = InteractionGroups::all();
        TerrainColliders { origin, friction: DEFAULT_FRICTION, groups, chunks: BTreeMap::new() }
    }

    /// Gives the colliders that are made from now on this friction, in place of [`DEFAULT_FRICTION`].
    #[must_use]
    pub fn with_friction(self, friction: f32) -> TerrainColliders {
        TerrainColliders { friction, ..self }
    }

    /// Puts the colliders that are made from now on in these collision groups.
    #[must_use]
    pub fn with_groups(self, groups: InteractionGroups) -> TerrainColliders {
        TerrainColliders { groups, ..self }
    }

    /// Gives every chunk within `radius` metres of any of the `points` colliders of its present revision, and removes
    /// those more than 16 m further off. With no points, it removes them all. Rapier's queries see this after its next
    /// step.
    ///
    /// A chunk that the terrain has not cached is built on this thread.
    ///
    /// # Errors
    /// If a kit breaks the contract. Nothing has then changed.
    pub fn update(
        &mut self,
        terrain: &Terrain,
        physics: &mut PhysicsWorld,
        points: &[Point],
        radius: f64,
    ) -> Result<Changes, ChunkError> {
        let radius = radius.max(0.0);
        let near = points.iter().flat_map(|point| chunks_near(terrain, point.metres(), radius + SLACK));
        let near = near.filter(|(pos, distance)| *distance <= radius || self.chunks.contains_key(pos));
        let wanted = BTreeSet::from_iter(near.map(|(pos, _)| pos));
        let dropped = Vec::from_iter(self.chunks().filter(|pos| !wanted.contains(pos)));

        let mut fresh = Vec::new();
        for pos in wanted {
            if self.chunks.get(&pos).map(|loaded| loaded.revision) != Some(terrain.revision(pos)?) {
                let (chunk, revision) = terrain.chunk_and_revision(pos)?;
                fresh.push((Colliders::of(&chunk), revision));
            }
        }

        let mut changes = Changes { dropped, ..Changes::default() };
        for &pos in &changes.dropped {
            self.release(physics, pos);
        }
        for (colliders, revision) in fresh {
            let list = if self.release(physics, colliders.pos) { &mut changes.reloaded } else { &mut changes.loaded };
            list.push(colliders.pos);
            let [ground, obstacles, bridges] = [ground, obstacles, bridges].map(|shape| {
                let dress = |it: ColliderBuilder| it.friction(self.friction).collision_groups(self.groups);
                shape(&colliders, self.origin).map(|builder| physics.insert_collider(dress(builder), None))
            });
            self.chunks.insert(colliders.pos, Loaded { revision, ground, obstacles, bridges });
        }
        Ok(changes)
    }

    /// The chunk whose corner is at Rapier's zero.
    pub fn origin(&self) -> ChunkPos {
        self.origin
    }

    /// Puts the corner of another chunk at Rapier's zero, and moves every rigid body and collider to match.
    ///
    /// It returns what it added to each position. Add that to any that you keep yourself, and to soft bodies.
    pub fn move_origin(&mut self, physics: &mut PhysicsWorld, origin: ChunkPos) -> Vector {
        let shift = corner(std::mem::replace(&mut self.origin, origin), origin);
        for (_, body) in physics.bodies.iter_mut() {
            let next = body.next_position().translation;
            body.set_translation(body.translation() + shift, false);
            if body.is_kinematic() {
                body.set_next_kinematic_translation(next + shift);
            }
        }
        for (_, collider) in physics.colliders.iter_mut().filter(|(_, collider)| collider.parent().is_none()) {
            collider.set_translation(collider.translation() + shift);
        }
        shift
    }

    /// Where a point of the world, at a height in metres, is in Rapier.
    pub fn to_physics(&self, point: Point, height: f32) -> Vector {
        let [x, z] = point.relative_to(self.origin.origin());
        Vector::new(x, height, z)
    }

    /// Where a place in Rapier is in the world. Its y is the height in both.
    pub fn to_world(&self, place: Vector) -> Point {
        self.origin.origin().offset(place.x, place.z)
    }

    /// The chunks that are loaded, row by row.
    pub fn chunks(&self) -> impl ExactSizeIterator<Item = ChunkPos> {
        self.chunks.keys().copied()
    }

    /// The collider of a loaded chunk's ground.
    pub fn ground(&self, pos: ChunkPos) -> Option<ColliderHandle> {
        self.chunks.get(&pos)?.ground
    }

    /// The one collider of a loaded chunk's scatter.
    pub fn obstacles(&self, pos: ChunkPos) -> Option<ColliderHandle> {
        self.chunks.get(&pos)?.obstacles
    }

    /// The one collider of the bridges over a loaded chunk.
    pub fn bridges(&self, pos: ChunkPos) -> Option<ColliderHandle> {
        self.chunks.get(&pos)?.bridges
    }

    /// Removes a chunk's colliders, and says whether it was loaded.
    fn release(&mut self, physics: &mut PhysicsWorld, pos: ChunkPos) -> bool {
        let Some(loaded) = self.chunks.remove(&pos) else { return false };
        for handle in [loaded.ground, loaded.obstacles, loaded.bridges].into_iter().flatten() {
            physics.remove_collider(handle);
        }
        true
    }
}
