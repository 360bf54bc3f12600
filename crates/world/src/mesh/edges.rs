//! Proof, while chunks stream past, that each joins its neighbours.

use std::collections::BTreeMap;
use std::fmt;

use seamkit_contract::{Blend, Chunk, ChunkPos, Colour, Fault, Height, Point, Side, SurfaceWeights, open_edge};

use crate::world::World;

/// Compares each chunk of a world, exactly, with the neighbours that came before it.
///
/// It keeps only the edges that wait for a neighbour: one row of them, if the chunks come row by row.
#[derive(Debug)]
pub struct EdgeWatch<'a> {
    world: &'a World,
    waiting: BTreeMap<(ChunkPos, Side), Edge>,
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
        EdgeWatch { world, waiting: BTreeMap::new(), compared: 0 }
    }

    /// Takes the next chunk.
    ///
    /// # Errors
    /// If its height, normal, colour, surface or water differs at all from an earlier neighbour's on their shared edge.
    /// With [`Blend::None`], colour and surface may differ between blocks.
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
pub(crate) struct Edge(Vec<Vertex>);

impl Edge {
    pub(crate) fn of(chunk: &Chunk, side: Side) -> Edge {
        Edge(chunk.edge(side).map(|index| Vertex::of(chunk, index)).collect())
    }

    /// Its vertices, by rising x or z.
    pub(crate) fn vertices(&self) -> &[Vertex] {
        &self.0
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
        let first = chunk.edge(side).zip(&self.0).filter_map(differs).min_by_key(|(_, (what, _))| *what != "height");
        first.map(|(index, (quantity, values))| (chunk.point(index), quantity, values))
    }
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
