//! The land round a world, as one more file of its build.

use rayon::prelude::*;
use seamkit_formats::json::number;
use seamkit_formats::write_backdrop;
use seamkit_world::{ChunkError, FarError, FarMesh, FarSelection, FarSettings, FarTile};
use serde_json::{Value as Json, json};

use crate::BACKDROP;
use crate::dir::{Made, OutputDir};
use crate::error::BuildError;

/// A backdrop is as fine all along the world's edge as a view is round one point, so it gets less than a view does.
const SCREEN_ERROR: f64 = 0.01;

/// Those of a backdrop that reaches so many metres. It has a canopy from the world's edge on.
pub(crate) fn settings(metres: f64) -> Result<FarSettings, FarError> {
    let settings = FarSettings::new(metres).with_screen_error(SCREEN_ERROR).with_tree_distance(0.0);
    settings.validate().map(|()| settings)
}

/// Makes the file, and gives what the manifest says of it.
pub(crate) fn make(dir: &OutputDir, metres: f64) -> Result<(Made, Json), BuildError> {
    let (world, settings) = (dir.plan.world, settings(metres)?);
    let places = FarSelection::round(world.chunks(), world.extent(), &settings)?.tiles;
    let tiles = Vec::from_par_iter(places.par_iter().map(|&place| FarTile::build(world, place, &settings)));
    let tiles = tiles.into_iter().collect::<Result<Vec<_>, _>>().map_err(ChunkError::Kit)?;
    let mesh = |tile: &FarTile| -> Result<FarMesh, ChunkError> {
        let touching = tile.place.extent().grown(1).chunks().filter(|&pos| world.contains(pos));
        Ok(tile.mesh(&tiles, &touching.map(|pos| world.chunk(pos)).collect::<Result<Vec<_>, _>>()?))
    };
    let meshes = Vec::from_par_iter(tiles.par_iter().map(mesh)).into_iter().collect::<Result<Vec<_>, _>>()?;
    let ground: usize = meshes.iter().map(|it| it.ground.triangles().len()).sum();
    let water: usize = meshes.iter().flat_map(|it| &it.water).map(|it| it.triangles().len()).sum();
    let about = json!({
        "file": BACKDROP,
        "distance": number(metres),
        "tiles": tiles.len(),
        "triangles": { "ground": ground, "water": water },
    });
    let joined = Vec::from_iter(tiles.iter().zip(meshes));
    Ok((dir.make_with(BACKDROP, |file| write_backdrop(&joined, &dir.plan.frame, file))?, about))
}
