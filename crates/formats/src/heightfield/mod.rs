//! Heightfields: a world as images, in each engine's own sizes.
//!
//! Each engine's file is a [`Target`], which chooses a [`tiling`] and its [`maps`]. Tiles of all formats that lie on
//! the same ground make one [`Job`], whose chunks are built once into a [`patch`]. A tile's bytes depend on the world
//! and the options, and on no other job.

mod density;
mod edges;
mod error;
mod fingerprint;
mod gather;
mod godot;
mod heightmap;
mod maps;
mod materials;
mod meshes;
mod notes;
mod objects;
mod patch;
mod target;
mod tile_size;
mod tiling;
mod unity;
mod unreal;
mod water;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use seamkit_contract::ChunkPos;
use seamkit_world::{Extent, MOST_CHUNKS, World};

pub use self::edges::SharedEdge;
pub use self::error::HeightfieldError;
use self::maps::Map;
pub use self::patch::Patch;
use self::target::{Contents, Request, Target};
pub use self::tile_size::{TileSize, TileSizeError};
use self::tiling::Rect;
use crate::content::Content;
use crate::format::Format;
use crate::frame::Frame;
use crate::materials::Catalogue;
use crate::own_model::own_layers;

/// The most files that are encoded at once, and so are in memory.
const MOST_ENCODED: usize = 16;

/// All that is settled about a build's heightfields before any chunk is built.
pub struct Heightfields<'a> {
    contents: Contents<'a>,
    request: Request,
    sheets: Vec<Sheet>,
    jobs: Vec<Job>,
}

/// One format's folder.
struct Sheet {
    folder: &'static str,
    target: Box<dyn Target>,
    maps: Vec<Map>,
}

/// Tiles that are cut from one patch of ground.
pub struct Job {
    /// Its row and column in the grid of [squares](square).
    square: [i64; 2],
    ground: Rect,
    /// The chunks under its ground, and a ring that gives the edges' kit and the density near them.
    pub ringed: Extent,
    /// Each tile's sheet, and its place there.
    tiles: Vec<(usize, [usize; 2])>,
}

impl<'a> Heightfields<'a> {
    /// The plan for the heightfields among some formats, if there are any. The world must have one pitch.
    ///
    /// They are cut into tiles if they have a `tile_size`, or are to be `split` at a size that suits the world.
    /// They get maps of `materials` if those are given.
    pub fn plan(
        formats: &[Format],
        content: Content,
        split: bool,
        tile_size: Option<TileSize>,
        materials: Option<&Catalogue>,
        world: &'a World,
    ) -> Result<Option<Heightfields<'a>>, HeightfieldError> {
        let (extent, pitch) = (world.extent(), world.finest_pitch());
        let origin = Frame::new(content.mesh, extent).origin.origin().metres();
        let mut request = Request { ground: Rect::of(extent, pitch), pitch, tile: None, origin };
        let usual = split.then(|| TileSize::suiting(request.longest()));
        request.tile = tile_size.or(usual).map(|size| size.cells() as usize);
        if extent.count() > MOST_CHUNKS && formats.iter().any(|format| format.is_heightfield()) {
            return Err(HeightfieldError::TooSpread { size: extent.size });
        }
        let mut targets: Vec<(Format, Box<dyn Target>)> = Vec::new();
        for &format in formats {
            targets.push(match format {
                Format::Heightmap => (format, Box::new(heightmap::Heightmap::new(request)?)),
                Format::Unity => (format, Box::new(unity::Unity::new(request)?)),
                Format::Unreal => (format, Box::new(unreal::Unreal::new(request)?)),
                Format::Godot => (format, Box::new(godot::Godot::new(request)?)),
                _ => continue,
            });
        }
        let Some(ground) = targets.iter().map(|(_, target)| target.tiling().whole()).reduce(Rect::union) else {
            return Ok(None);
        };
        let range = world.given_height_range().unwrap_or_else(|| world.height_bounds(ground.chunks(pitch)));
        let contents = Contents { world, range, scatter: content.scatter, materials: materials.cloned() };
        let sheets = Vec::from_iter(targets.into_iter().map(|(format, target)| {
            let mut maps = target.maps(&contents);
            maps.extend(materials.into_iter().flat_map(|catalogue| target.material_maps(catalogue)));
            maps.extend(meshes::bridges(
                world,
                format,
                if format == Format::Godot { target.frame().origin } else { origin },
            ));
            maps.extend(content.scatter.then(|| objects::table(target.frame(), own_layers(world).next().is_some())));
            Sheet { folder: format.name(), target, maps }
        }));
        Ok(Some(Heightfields { jobs: jobs(&sheets, request), contents, request, sheets }))
    }

    /// The work, row by row. With one job, the world's chunks come row by row too.
    pub fn jobs(&self) -> &[Job] {
        &self.jobs
    }

    /// The index of the job on a chunk's ground, or of one near it.
    pub fn job_at(&self, pos: ChunkPos) -> usize {
        let square = square(self.request, Rect::of(Extent::new(pos, [1; 2]), self.request.pitch));
        self.jobs.partition_point(|job| job.square < square).min(self.jobs.len() - 1)
    }

    /// The names of all maps of a job's tiles.
    pub fn names(&self, job: &Job) -> impl Iterator<Item = String> {
        self.files(job).map(|(sheet, index, map)| self.path(sheet, index, map))
    }

    /// Hands `save`, on any thread, the name and the bytes of each of a job's files.
    pub fn encode<T: Send, E: Send>(
        &self,
        job: &Job,
        patch: &Patch,
        save: impl Fn(String, &[u8]) -> Result<T, E> + Sync,
    ) -> Result<Vec<T>, E> {
        let encode = |&(sheet, index, map): &(&Sheet, [usize; 2], &Map)| {
            let tiling = sheet.target.tiling();
            save(self.path(sheet, index, map), &(map.encode)(&patch.tile(tiling.tile(index), tiling.stride())))
        };
        let files = Vec::from_iter(self.files(job));
        files.chunks(MOST_ENCODED).flat_map(|batch| Vec::from_par_iter(batch.par_iter().map(encode))).collect()
    }

    fn files(&self, job: &Job) -> impl Iterator<Item = (&Sheet, [usize; 2], &Map)> {
        job.tiles.iter().flat_map(|&(sheet, index)| {
            let sheet = &self.sheets[sheet];
            sheet.maps.iter().map(move |map| (sheet, index, map))
        })
    }

    fn path(&self, sheet: &Sheet, index: [usize; 2], map: &Map) -> String {
        format!("{}/{}", sheet.folder, self.file_name(sheet, index, map))
    }

    fn file_name(&self, sheet: &Sheet, index: [usize; 2], map: &Map) -> String {
        let suffix = if self.request.tile.is_some() { sheet.target.suffix(index) } else { String::new() };
        format!("{}{suffix}.{}", map.name, map.extension)
    }
}

/// Groups tiles by their squares.
fn jobs(sheets: &[Sheet], request: Request) -> Vec<Job> {
    let mut squares = BTreeMap::new();
    for (sheet, tiling) in sheets.iter().map(|sheet| sheet.target.tiling()).enumerate() {
        for index in tiling.indices() {
            let tile = tiling.tile(index);
            let (ground, tiles) = squares.entry(square(request, tile)).or_insert((tile, Vec::new()));
            *ground = ground.union(tile);
            tiles.push((sheet, index));
        }
    }
    let job = |(square, (ground, tiles)): (_, (Rect, _))| {
        let under = ground.chunks(request.pitch);
        Job { square, ground, ringed: Extent::new(under.at.offset(-1, -1), under.size.map(|side| side + 2)), tiles }
    };
    squares.into_iter().map(job).collect()
}

/// The row and the column of the square, of a tile's size, that holds the middle of these samples.
fn square(request: Request, rect: Rect) -> [i64; 2] {
    let middle = [1, 0].map(|axis| rect.at[axis] + (rect.size[axis] as i64 - 1) / 2 - request.ground.at[axis]);
    request.tile.map_or([0; 2], |cells| middle.map(|at| at.div_euclid(cells as i64)))
}

/// The names of a world's kits, sorted.
fn kit_names(world: &World) -> Vec<&str> {
    Vec::from_iter(BTreeSet::from_iter(world.blocks().map(|(block, _)| block.recipe().name())))
}
