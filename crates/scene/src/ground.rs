//! The ground of a chunk or of a far tile, in one layout for one shader.

use std::collections::HashMap;
use std::sync::Arc;

use seamkit_contract::{CHUNK_SIZE, Chunk, ChunkPos, Lod, math};
use seamkit_world::{FarMesh, Mesh, Streamed, StreamedTile};

use crate::{Image, MaterialTable, far_image, far_surfaces, water_image, weights_image};

/// What a dry place has for its depth of water, at the least. A dry vertex's level can lie any way down.
pub const DRY: f32 = -2.0;
/// The distance of the morph of a vertex that has none.
const NEVER: f32 = 1e9;
/// The depth from which water looks the same.
const DEEP: f32 = 3.0;

/// A square of ground. All its x and z count from the corner.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GroundPiece {
    /// The chunk with its lowest x and z.
    pub corner: ChunkPos,
    /// The metres along its side.
    pub size: f32,
    /// The lowest and the highest metres of all its meshes, morphed or not.
    pub span: [f32; 2],
    /// Smooth triangles, with the paint as their colours. A chunk that is all hole has none.
    pub mesh: Mesh,
    /// For each vertex: the height and the distance of its [`Morph`](seamkit_world::Morph), and the water's level. That
    /// lies under dry ground. A chunk's vertices morph to where they are.
    pub morphs: Vec<[f32; 3]>,
    /// A layer for every four of its materials, with their weights on a square grid. Each layer has one more row, whose
    /// first texel holds those four materials' rows in the [`MaterialTable`].
    pub weights: Image,
    /// Its sea, lakes and rivers, if it has any.
    pub water: Option<WaterPiece>,
    /// The parts of bridges that lie over it, if any do. They have only their own colours.
    pub bridges: Option<Mesh>,
    /// Of a chunk: its samples, and the level of detail of `mesh`.
    pub chunk: Option<(Arc<Chunk>, Lod)>,
    /// Of a far tile: its colours and normals, which take the place of the mesh's.
    pub far: Option<FarImages>,
}

/// The look of a far tile, which is finer than its triangles.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FarImages {
    /// One layer has the sRGB colour and the share that is water. The other has the normal's x and z, in 127ths from 128.
    pub own: Image,
    /// The same of the next coarser tile. Mix towards it by [`Morph::amount`](seamkit_world::Morph::amount).
    pub morph: Image,
    /// The metres on the map at which that mix ends.
    pub morph_distance: f32,
}

/// The surface of the water over a [`GroundPiece`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WaterPiece {
    /// Its triangles.
    pub mesh: Mesh,
    /// The metres of water under each vertex, for when there is no image.
    pub depths: Vec<f32>,
    /// At each of a chunk's vertices: the depth from -1 to 3 m; the flow along x and z, in 40ths of a metre a second from
    /// 128; and the bed's slope in 2,000ths. A far tile has none, and neither has deep, still water.
    pub image: Option<Image>,
}

impl GroundPiece {
    pub(crate) fn of_chunk(streamed: Streamed, table: &MaterialTable) -> GroundPiece {
        let Streamed { chunk, lod, ground: mesh, water, bridges, .. } = streamed;
        let depth = |index: usize| (chunk.water[index].to_num::<f32>() - chunk.heights[index].to_num::<f32>()).max(DRY);
        let index_of = vertex_finder(&chunk);
        let morphs = Vec::from_iter(mesh.positions.iter().map(|&[x, y, z]| [y, NEVER, y + depth(index_of([x, z]))]));
        let materials = chunk.materials().map(|it| (table.row(it.id(), it.material().surface), move |n| it.at(n)));
        let weights = weights_image(chunk.side(), materials);
        let heights = [Some(&mesh), water.as_ref(), bridges.as_ref()].into_iter().flatten();
        let span = span(heights.flat_map(|it| &it.positions).map(|at| at[1]));
        let water = water.map(|mesh| WaterPiece {
            depths: vec![DEEP; mesh.positions.len()],
            image: water_image(&chunk, depth),
            mesh,
        });
        let (corner, size, chunk) = (chunk.pos, CHUNK_SIZE as f32, Some((chunk.clone(), lod)));
        GroundPiece { corner, size, span, mesh, morphs, weights, water, bridges, chunk, far: None }
    }

    pub(crate) fn of_tile(StreamedTile { tile, mesh, .. }: StreamedTile) -> GroundPiece {
        let morphs = far_morphs(&mesh);
        let materials = far_surfaces(&tile.image).into_iter().map(|(it, weight)| (MaterialTable::plain(it), weight));
        let heights = mesh.ground.positions.iter().zip(&morphs).flat_map(|(at, morph)| [at[1], morph[0], morph[2]]);
        let (own, morph) = (far_image(&tile.image), far_image(&tile.morph_image));
        GroundPiece {
            corner: tile.place.corner(),
            size: tile.place.size() as f32,
            span: span(heights),
            mesh: mesh.ground,
            morphs,
            weights: weights_image(tile.image.side, materials),
            water: mesh.water.map(|water| WaterPiece { mesh: water, depths: mesh.depths, image: None }),
            bridges: None,
            chunk: None,
            far: Some(FarImages { own, morph, morph_distance: tile.morph_distance }),
        }
    }
}

/// The [`GroundPiece::morphs`] of a far tile.
pub fn far_morphs(mesh: &FarMesh) -> Vec<[f32; 3]> {
    let place = |[x, _, z]: [f32; 3]| [x, z].map(f32::to_bits);
    let levels: HashMap<_, _> = mesh.water.iter().flat_map(|it| &it.positions).map(|&at| (place(at), at[1])).collect();
    Vec::from_iter(mesh.ground.positions.iter().zip(&mesh.morphs).map(|(&at, morph)| {
        [morph.height, morph.distance, levels.get(&place(at)).map_or(math::min(at[1], morph.height) + DRY, |&it| it)]
    }))
}

/// From the place of a chunk's vertex to its index. Those of stitched sides come after the grid's.
fn vertex_finder(chunk: &Chunk) -> impl Fn([f32; 2]) -> usize + use<> {
    let (side, pitch) = (chunk.side(), chunk.pitch.metres());
    let added = (side * side..chunk.heights.len()).map(|index| (chunk.place(index).map(f32::to_bits), index));
    let added = HashMap::<_, _>::from_iter(added);
    move |place| {
        let [i, j] = place.map(|metres| (metres / pitch) as usize);
        let is_on_grid = [i, j].map(|n| n as f32 * pitch) == place;
        if is_on_grid { j * side + i } else { added[&place.map(f32::to_bits)] }
    }
}

fn span(mut heights: impl Iterator<Item = f32>) -> [f32; 2] {
    let widen = |[low, high]: [f32; 2], height: f32| [math::min(low, height), math::max(high, height)];
    heights.next().map_or([0.0; 2], |first| heights.fold([first; 2], widen))
}
