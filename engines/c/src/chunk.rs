//! One chunk's samples and scatter.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use seamkit::Height;

use crate::argument::{output, owner};
use crate::error::{Error, guard};
use crate::owned::{Owned, Storage, first};
use crate::query::Surface;
use crate::terrain::{Terrain, live};
use crate::vector::{ChunkPos, Float2, Float3, Float4};

/// The samples of one chunk. The grid comes first, at `z * side + x`. Beside a finer neighbour, more vertices follow
/// it.
#[repr(C)]
pub struct Chunk {
    /// How many times an edit that touches it has been added or removed.
    pub revision: u64,
    /// The name of the kit that made it.
    pub kit: *const c_char,
    /// The metres between the vertices of its grid: 0.5, 1, 2 or 4.
    pub pitch: f32,
    /// How many vertices lie along a side of its grid.
    pub side: u32,
    /// How many vertices it has.
    pub vertex_count: usize,
    /// The metres along x and z from its corner to each vertex.
    pub places: *const Float2,
    /// The ground's height at each vertex, in metres.
    pub heights: *const f64,
    /// The height that the ground would have with no kit.
    pub base: *const f64,
    /// The level of the water. A vertex is wet where this is above the ground.
    pub water: *const f64,
    /// Unit normals.
    pub normals: *const Float3,
    /// Linear light.
    pub colours: *const Float3,
    /// `SEAMKIT_SURFACE_COUNT` weights for each vertex, which sum to 255.
    pub surfaces: *const u8,
    /// Whether each cell is a hole, at `z * (side - 1) + x`. It is null if none is.
    pub holes: *const bool,
    /// How many materials show in it.
    pub material_count: usize,
    /// Those materials.
    pub materials: *const MaterialWeights,
    /// How many layers have an instance on it.
    pub scatter_count: usize,
    /// Those layers.
    pub scatter: *const Scatter,
}

/// One of the materials that show in a chunk.
#[repr(C)]
pub struct MaterialWeights {
    /// What tells it from every other. Two kits may give one name to unlike materials.
    pub id: u64,
    /// Its name.
    pub name: *const c_char,
    /// Its weight at each vertex. Those of all the materials sum to 255.
    pub weights: *const u8,
    /// The surface that it counts as.
    pub surface: Surface,
}

/// The instances of one layer, such as a forest's pines.
#[repr(C)]
pub struct Scatter {
    /// The name of the kit that declares the layer.
    pub kit: *const c_char,
    /// The layer's name within that kit.
    pub layer: *const c_char,
    /// The name of its stand-in model, such as "conifer".
    pub model: *const c_char,
    /// How many instances there are.
    pub instance_count: usize,
    /// The instances. Every 4th, or every 16th, is an even thinning.
    pub instances: *const Instance,
    /// The metres beyond which it need not be drawn.
    pub draw_distance: f32,
    /// Whether it casts a shadow.
    pub has_shadow: bool,
}

/// One tree, rock or other thing on the ground.
#[repr(C)]
pub struct Instance {
    /// The same in every build of the world, and another for every instance.
    pub id: u64,
    /// Where its foot is, with x and z from the corner of the chunk or piece.
    pub position: Float3,
    /// A unit quaternion.
    pub rotation: Float4,
    /// The factor on the model's size.
    pub scale: f32,
    /// The colour of its leaves, petals or stone, as linear light.
    pub tint: Float3,
}

/// Gives the samples and the scatter of one chunk. Later edits do not change the result.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_terrain_chunk(
    terrain: Option<&Terrain>,
    pos: ChunkPos,
    chunk: Option<&mut MaybeUninit<*mut Chunk>>,
) -> *mut Error {
    guard(|| {
        let chunk = owner(chunk, "chunk")?;
        let (built, revision) = live(terrain)?.chunk_and_revision(pos.into())?;
        *chunk = Owned::new(|storage| {
            storage.hold(built.clone());
            Chunk::of(&built, revision, storage)
        })
        .into_raw();
        Ok(())
    })
}

/// Gives a chunk's revision, which rises when an edit that touches it is added or removed. This builds nothing.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_terrain_revision(
    terrain: Option<&Terrain>,
    pos: ChunkPos,
    revision: Option<&mut MaybeUninit<u64>>,
) -> *mut Error {
    guard(|| {
        let revision = output(revision, "revision")?;
        *revision = live(terrain)?.revision(pos.into())?;
        Ok(())
    })
}

impl Chunk {
    fn of(chunk: &seamkit::Chunk, revision: u64, storage: &mut Storage) -> Chunk {
        let (vertices, cells) = (0..chunk.heights.len(), if chunk.has_holes() { chunk.pitch.cells() } else { 0 });
        let metres = |height: &Height| height.to_num::<f64>();
        let surfaces = chunk.surfaces.iter().flat_map(|all| seamkit::Surface::ALL.iter().map(|&it| all.get(it)));
        Chunk {
            revision,
            kit: storage.text(chunk.kit()),
            pitch: chunk.pitch.metres(),
            side: chunk.side() as u32,
            vertex_count: vertices.len(),
            places: storage.list(vertices.clone().map(|index| chunk.place(index))).cast(),
            heights: storage.list(chunk.heights.iter().map(metres)),
            base: storage.list(chunk.base.iter().map(metres)),
            water: storage.list(chunk.water.iter().map(metres)),
            normals: first(&chunk.normals).cast(),
            colours: storage.list(chunk.colours.iter().map(|&colour| colour.into())),
            surfaces: storage.list(surfaces),
            holes: storage.list((0..cells * cells).map(|n| chunk.is_hole(n % cells, n / cells))),
            material_count: chunk.materials().len(),
            materials: storage.each(chunk.materials(), |it, storage| MaterialWeights {
                id: it.id(),
                name: storage.text(&it.material().name),
                weights: storage.list(vertices.clone().map(|index| it.at(index))),
                surface: it.material().surface.into(),
            }),
            scatter_count: chunk.scatter.len(),
            scatter: storage.each(&chunk.scatter, Scatter::of),
        }
    }
}

impl Scatter {
    pub(crate) fn of(
        seamkit::Scatter { kit, layer, instances, .. }: &seamkit::Scatter,
        storage: &mut Storage,
    ) -> Scatter {
        Scatter {
            kit: storage.text(kit),
            layer: storage.text(&layer.name),
            model: storage.text(layer.model.name()),
            instance_count: instances.len(),
            instances: storage.list(instances.iter().map(|it| Instance {
                id: it.id,
                position: it.position.into(),
                rotation: it.rotation.into(),
                scale: it.scale,
                tint: it.tint.into(),
            })),
            draw_distance: layer.draw_distance,
            has_shadow: layer.shadow,
        }
    }
}
