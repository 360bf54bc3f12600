//! A piece of the scene, as entities that only wait to be spawned.

use std::sync::Arc;

use bevy::prelude::*;
use seamkit::scene::{LayerPiece, ScenePiece};
use seamkit::{Chunk, ChunkPos, Instance, Layer};

/// One instance of a layer that is among the settings' `own_layers`. Give its entity a mesh or a scene when it is added.
///
/// The entity has the instance's `Transform`, and is despawned with its chunk.
#[derive(Component, Clone, Debug)]
#[non_exhaustive]
pub struct ScatterInstance {
    /// Its layer, with that one's `name`.
    pub layer: Arc<Layer>,
    /// The same in every run, and another for every instance.
    pub id: u64,
    /// The colour of its leaves, petals or stone.
    pub tint: seamkit::Colour,
}

/// Marks the mesh of a square of the far view. Its entity lies at the square's corner.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FarTileMesh {
    /// The metres along its side.
    pub size: f32,
}

/// Spawns one hidden entity, given the local place of its piece's corner.
pub(crate) type Spawner = Box<dyn FnOnce(&mut World, Vec3) -> Entity + Send + Sync>;

pub(crate) fn spawner(from_corner: Transform, bundle: impl Bundle) -> Spawner {
    #[cfg(feature = "render")]
    let bundle = (bundle, Visibility::Hidden);
    Box::new(move |world, corner| {
        world.spawn((bundle, from_corner.with_translation(corner + from_corner.translation))).id()
    })
}

pub(crate) struct Prepared {
    pub corner: ChunkPos,
    /// The chunk that it is the ground of.
    pub chunk: Option<Arc<Chunk>>,
    pub spawners: Vec<Spawner>,
}

/// This runs on the scene's thread, and so does `draw`.
pub(crate) fn prepare(piece: ScenePiece, draw: impl Fn(ScenePiece) -> Vec<Spawner>) -> Prepared {
    let (corner, chunk) = match &piece {
        ScenePiece::Ground(ground) => (ground.corner, ground.chunk.as_ref().map(|(chunk, _)| chunk.clone())),
        ScenePiece::Props(batch) => (batch.corner, None),
        ScenePiece::Layer(layer) => return Prepared { corner: layer.corner, chunk: None, spawners: instances(layer) },
        _ => default(),
    };
    Prepared { corner, chunk, spawners: draw(piece) }
}

fn instances(LayerPiece { scatter, .. }: &LayerPiece) -> Vec<Spawner> {
    let one = |&Instance { id, position, rotation, scale, tint, .. }: &Instance| {
        let (translation, rotation, scale) = (position.into(), Quat::from_array(rotation), Vec3::splat(scale));
        spawner(Transform { translation, rotation, scale }, ScatterInstance { layer: scatter.layer.clone(), id, tint })
    };
    scatter.instances.iter().map(one).collect()
}
