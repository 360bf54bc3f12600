//! The numbers that all of the shaders share. They are in one buffer, so that no material changes from frame to frame.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::storage::ShaderBuffer;
use seamkit::Point;

use crate::chunk::ChunkEntities;
use crate::stream::Stream;
use crate::terrain::LiveTerrain;
use crate::viewpoint::Eye;
use crate::{TerrainChunk, WorldOrigin};

/// The metres after which the shaders' small and large noise repeat.
const REPEATS: [f64; 2] = [4096.0, 262_144.0];
/// The level of the sea in a world that has none.
const NO_SEA: f32 = -1e6;

/// `Frame` in `frame.wgsl`.
type Floats = [[f32; 4]; 5];

#[derive(Resource)]
pub(super) struct FrameBuffer(pub Handle<ShaderBuffer>);

impl FromWorld for FrameBuffer {
    fn from_world(world: &mut World) -> FrameBuffer {
        FrameBuffer(world.add_asset(ShaderBuffer::with_size(size_of::<Floats>(), RenderAssetUsages::default())))
    }
}

pub(super) fn update(
    (buffer, mut buffers): (Res<FrameBuffer>, ResMut<Assets<ShaderBuffer>>),
    (terrain, stream): (If<Res<LiveTerrain>>, If<Res<Stream>>),
    (origin, time, sky): (Res<WorldOrigin>, Res<Time>, Res<ClearColor>),
    (entities, chunks): (Res<ChunkEntities>, Query<&TerrainChunk>),
    eye: Eye,
) {
    let (Some(eye), Some(mut buffer)) = (eye.place(), buffers.get_mut(&buffer.0)) else { return };
    let place = origin.to_world(eye);
    let chunk = entities.0.get(&Point::new(place.x, place.z).chunk()).and_then(|&entity| chunks.get(entity).ok());
    let water = chunk.and_then(|chunk| {
        let within = eye - origin.corner_of(chunk.pos);
        chunk.water_level(&chunk.triangle_point(within.x, within.z)?)
    });
    let submerged = water.map_or(0.0, |level| (level as f32 - eye.y).max(0.0));
    let sea = terrain.0.0.world().base().sea_level().map_or(NO_SEA, |level| level.to_num());
    let ([near, wide], settings) = (REPEATS.map(|period| origin.0.within(period)), stream.settings());
    let horizon = if settings.view_distance > 0.0 { settings.view_distance as f32 } else { 1e9 };
    let cover = settings.cover_range();
    let floats: Floats = [
        eye.extend(sea).into(),
        [near[0], near[1], wide[0], wide[1]],
        sky.to_linear().to_vec3().extend(submerged).into(),
        [cover.full, cover.end, time.elapsed_secs_wrapped(), time.delta_secs()],
        [horizon, 0.0, 0.0, 0.0],
    ];
    buffer.data = Some(bytemuck::bytes_of(&floats).to_vec());
}
