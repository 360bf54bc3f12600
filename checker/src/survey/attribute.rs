//! The things that two chunks must agree on at a vertex.

use seamkit_contract::{Chunk, Surface};

use super::Vertex;

/// One property of a vertex. Comparisons are exact.
pub(crate) struct Attribute {
    pub name: &'static str,
    /// Whether it comes from paint, which blends across seams.
    pub painted: bool,
    pub same: fn(&Vertex, &Vertex) -> bool,
    pub show: fn(&Vertex) -> String,
}

impl Attribute {
    pub(crate) const HEIGHT: Attribute = Attribute {
        name: "height",
        painted: false,
        same: |a, b| a.height == b.height,
        show: |vertex| format!("{} m", vertex.height.to_num::<f64>()),
    };
    pub(crate) const POSITION: Attribute = Attribute {
        name: "mesh position",
        painted: false,
        same: |a, b| a.position == b.position,
        show: |vertex| format!("{:?} m", vertex.position),
    };
    pub(crate) const NORMAL: Attribute = Attribute {
        name: "normal",
        painted: false,
        same: |a, b| a.normal.map(f32::to_bits) == b.normal.map(f32::to_bits),
        show: |vertex| format!("{:?}", vertex.normal),
    };
    pub(crate) const COLOUR: Attribute = Attribute {
        name: "colour",
        painted: true,
        same: |a, b| a.colour == b.colour,
        show: |vertex| vertex.colour.to_string(),
    };
    pub(crate) const SURFACES: Attribute = Attribute {
        name: "surface weights",
        painted: true,
        same: |a, b| a.surfaces == b.surfaces,
        show: show_surfaces,
    };
    pub(crate) const MATERIALS: Attribute = Attribute {
        name: "material weights",
        painted: true,
        same: |a, b| a.materials().map(|it| (it.0, it.1)).eq(b.materials().map(|it| (it.0, it.1))),
        show: |vertex| {
            Vec::from_iter(vertex.materials().map(|(_, weight, it)| format!("{} {weight}", it.name))).join(", ")
        },
    };
    pub(crate) const WATER: Attribute = Attribute {
        name: "water level",
        painted: false,
        same: |a, b| a.water == b.water,
        show: |vertex| format!("{} m", vertex.water.to_num::<f64>()),
    };
    /// Causes come before their effects: a wrong height makes a wrong normal, and that a wrong colour.
    pub(crate) const ALL: [Attribute; 7] =
        [Self::HEIGHT, Self::POSITION, Self::NORMAL, Self::COLOUR, Self::SURFACES, Self::MATERIALS, Self::WATER];

    /// The name, vertex and values of the first difference between two builds of one chunk at one pitch.
    pub(crate) fn first_unequal_in(first: &Chunk, second: &Chunk) -> Option<(&'static str, usize, [String; 2])> {
        if first == second {
            return None;
        }
        Attribute::ALL.iter().find_map(|attribute| {
            (0..first.heights.len()).find_map(|index| {
                let [a, b] = [first, second].map(|chunk| Vertex::of(chunk, index));
                (!(attribute.same)(&a, &b)).then(|| (attribute.name, index, [&a, &b].map(attribute.show)))
            })
        })
    }
}

fn show_surfaces(vertex: &Vertex) -> String {
    let present = Surface::ALL.iter().filter(|&&surface| vertex.surfaces.get(surface) > 0);
    present
        .map(|&surface| format!("{} {}", surface.name(), vertex.surfaces.get(surface)))
        .collect::<Vec<_>>()
        .join(", ")
}
