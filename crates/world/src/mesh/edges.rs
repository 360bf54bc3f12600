//! Proof, while chunks stream past, that each joins its neighbours.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use seamkit_contract::{
    Blend, Chunk, ChunkPos, Colour, Fault, Height, Material, MaterialWeights, Point, Side, SurfaceWeights, open_edge,
};

use crate::world::World;

/// Compares each chunk of a world, exactly, with the neighbours that came before it.
///
/// It keeps only the edges that wait for a neighbour: one row of them, if the chunks come row by row.
#[derive(Debug)]
pub struct EdgeWatch<'a> {
    world: &'a World,
    waiting: HashMap<(ChunkPos, Side), Edge>,
    compared: u64,
}

/// Two chunks that disagree on a vertex which they share.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OpenEdge {
    /// The chunks, the earlier first.
    pub chunks: [ChunkPos; 2],
    /// Their kits.
    pub kits: [String; 2],
    /// The vertex.
    pub at: Point,
    /// What differs, such as `height` or `colour`.
    pub quantity: &'static str,
    /// The two values, as text.
    pub values: [String; 2],
}

impl fmt::Display for OpenEdge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let OpenEdge { chunks, kits, at, quantity, values } = self;
        write!(
            f,
            "chunks {} (kit `{}`) and {} (kit `{}`) do not join: the {quantity} at {at} is {} in one and {} in the other; \
     a kit's result must not depend on the patch that it is given",
            chunks[0], kits[0], chunks[1], kits[1], values[0], values[1]
        )
    }
}

impl std::error::Error for OpenEdge {}

impl<'a> EdgeWatch<'a> {
    /// A watch that has seen no chunk of `world` yet.
    pub fn new(world: &'a World) -> EdgeWatch<'a> {
        EdgeWatch { world, waiting: HashMap::new(), compared: 0 }
    }

    /// Takes the next chunk.
    ///
    /// # Errors
    /// If its height, normal, colour, surface, material or water differs at all from an earlier neighbour's on their
    /// shared edge. With [`Blend::None`], colour, surface and material may differ between blocks.
    pub fn admit(&mut self, chunk: &Chunk) -> Result<(), Box<OpenEdge>> {
        for side in Side::ALL {
            let neighbour = side.neighbour(chunk.pos);
            let Some(block) = self.world.block_at(neighbour) else { continue };
            let Some(theirs) = self.waiting.remove(&(neighbour, side.opposite())) else {
                self.waiting.insert((chunk.pos, side), Edge::of(chunk, side));
                continue;
            };
            if let Some((at, quantity, values)) = theirs.difference(chunk, side, self.world.blend()) {
                let (chunks, kits) = ([neighbour, chunk.pos], [block.recipe().name(), chunk.kit()].map(String::from));
                return Err(Box::new(OpenEdge { chunks, kits, at, quantity, values }));
            }
            self.compared += 1;
        }
        Ok(())
    }

    /// How many shared edges it has compared and found equal.
    pub fn compared(&self) -> u64 {
        self.compared
    }
}

/// The vertices on one side of a chunk.
#[derive(Debug)]
pub(crate) struct Edge {
    vertices: Vec<Vertex>,
    materials: Vec<Showing>,
}

/// A material that shows on an edge, with its weight at each vertex.
#[derive(Debug)]
struct Showing {
    id: u64,
    material: Arc<Material>,
    weights: Vec<u8>,
}

impl Edge {
    pub(crate) fn of(chunk: &Chunk, side: Side) -> Edge {
        Edge {
            vertices: chunk.edge(side).map(|index| Vertex::of(chunk, index)).collect(),
            materials: showing(chunk, side),
        }
    }

    /// Its vertices, by rising x or z.
    pub(crate) fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// Refuses a chunk that does not join this edge of the neighbour across its `side`.
    pub(crate) fn admit(&self, chunk: &Chunk, side: Side, blend: Blend) -> Result<(), Fault> {
        let Some((at, quantity, values)) = self.difference(chunk, side, blend) else { return Ok(()) };
        Err(open_edge(chunk.kit(), at, [side.neighbour(chunk.pos), chunk.pos], quantity, values))
    }

    /// Where a chunk's side differs from it, in what, and both values.
    fn difference(&self, chunk: &Chunk, side: Side, blend: Blend) -> Option<(Point, &'static str, [String; 2])> {
        let painted_alike = blend != Blend::None || !chunk.is_border(side);
        let differs = |(index, theirs): (usize, &Vertex)| {
            Some((index, theirs.differs(&Vertex::of(chunk, index), painted_alike)?))
        };
        // A moved vertex tilts the normals beside it, so name the cause first.
        let first =
            chunk.edge(side).zip(&self.vertices).filter_map(differs).min_by_key(|(_, (what, _))| *what != "height");
        let first = first.or_else(|| self.unlike_materials(chunk, side).filter(|_| painted_alike));
        first.map(|(index, (quantity, values))| (chunk.point(index), quantity, values))
    }

    fn unlike_materials(&self, chunk: &Chunk, side: Side) -> Option<(usize, (&'static str, [String; 2]))> {
        let both = [&self.materials, &showing(chunk, side)];
        let shown = |which: usize, n: usize| both[which].iter().filter(move |it| it.weights.get(n) > Some(&0));
        let weights = |which, n| shown(which, n).map(move |it| (it.id, it.weights[n]));
        let (n, index) = chunk.edge(side).enumerate().find(|&(n, _)| weights(0, n).ne(weights(1, n)))?;
        let text = |which| Vec::from_iter(shown(which, n).map(|it| format!("{} {}", it.material.name, it.weights[n])));
        Some((index, ("material", [0, 1].map(|which| text(which).join(", ")))))
    }
}

fn showing(chunk: &Chunk, side: Side) -> Vec<Showing> {
    let shown = chunk.materials().filter(|it| chunk.edge(side).any(|index| it.at(index) > 0));
    let weights = |it: MaterialWeights| chunk.edge(side).map(|index| it.at(index)).collect();
    shown.map(|it| Showing { id: it.id(), material: it.material().clone(), weights: weights(it) }).collect()
}

#[derive(Debug)]
pub(crate) struct Vertex {
    pub height: Height,
    pub normal: [f32; 3],
    pub colour: Colour,
    pub surface: SurfaceWeights,
    pub water: Height,
}

impl Vertex {
    fn of(chunk: &Chunk, index: usize) -> Vertex {
        Vertex {
            height: chunk.heights[index],
            normal: chunk.normals[index],
            colour: chunk.colours[index],
            surface: chunk.surfaces[index],
            water: chunk.water[index],
        }
    }

    /// The first quantity that differs, with both values.
    fn differs(&self, other: &Vertex, painted_alike: bool) -> Option<(&'static str, [String; 2])> {
        let both = |show: fn(&Vertex) -> String| [self, other].map(show);
        if self.height != other.height {
            Some(("height", both(|vertex| format!("{} m", vertex.height))))
        } else if self.normal != other.normal {
            Some(("normal", both(|vertex| format!("{:?}", vertex.normal))))
        } else if painted_alike && self.colour != other.colour {
            Some(("colour", both(|vertex| vertex.colour.to_string())))
        } else if painted_alike && self.surface != other.surface {
            Some(("surface", both(|vertex| format!("{:?}", vertex.surface))))
        } else if self.water != other.water {
            Some(("water level", both(|vertex| format!("{} m", vertex.water))))
        } else {
            None
        }
    }
}
