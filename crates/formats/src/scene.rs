//! The names, materials and colours that all mesh formats share.

use seamkit_contract::{ChunkPos, Colour, Layer, Lod, Model, Scatter, rgb};
use seamkit_world::{Mesh, Piece, StandIn};

/// How many colours a layer's objects come in, where they share their meshes.
const SHADES: usize = 5;
/// The colour of every vertex of water, for the formats whose materials must have it too.
pub(crate) const WATER: Colour = rgb(0x2f86b5);
pub(crate) const WHITE: Colour = rgb(0xffffff);

/// What a mesh is, and so its material.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Ground,
    Water,
    Scatter,
}

impl Kind {
    pub(crate) const ALL: [Kind; 3] = [Kind::Ground, Kind::Water, Kind::Scatter];

    pub(crate) fn material(self) -> &'static str {
        match self {
            Kind::Ground => "ground",
            Kind::Water => "water",
            Kind::Scatter => "scatter",
        }
    }

    /// How much it hides of what lies behind.
    pub(crate) fn opacity(self) -> f32 {
        if self == Kind::Water { 0.55 } else { 1.0 }
    }

    /// Water is glossy enough to catch the sun, without being a mirror.
    pub(crate) fn roughness(self) -> f32 {
        if self == Kind::Water { 0.15 } else { 1.0 }
    }

    /// The roughness as Phong's exponent, from 0 to `most`, on the curve by which Blender turns it back.
    pub(crate) fn shininess(self, most: f32) -> f32 {
        (most * (1.0 - self.roughness()) * (1.0 - self.roughness())).round()
    }
}

/// The name of a chunk's ground. No kit's name goes in here: importers act on endings such as `-col` and `_wheel`.
pub(crate) fn ground_name(piece: &Piece) -> String {
    format!("chunk_{}_{}", piece.pos.x, piece.pos.z)
}

/// The name of the material of a chunk's baked ground.
pub(crate) fn baked_name(pos: ChunkPos) -> String {
    format!("ground_baked_{}_{}", pos.x, pos.z)
}

/// One level of detail of a chunk's ground.
pub(crate) struct Level<'a> {
    pub lod: Lod,
    /// It ends in `_LOD0`, `_LOD1` or `_LOD2`, by which importers group the levels.
    pub name: String,
    pub mesh: &'a Mesh,
    /// Its height error and its switch distance, in metres.
    pub error: f32,
    pub distance: f32,
}

/// A chunk's ground at each level, if it has levels and a triangle.
pub(crate) fn levels(piece: &Piece) -> Option<[Level<'_>; 3]> {
    let (full, ([half, quarter], levels)) = ground(piece).zip(piece.coarser.as_ref())?;
    Some(Lod::ALL.map(|lod| Level {
        lod,
        name: format!("{}_LOD{}", ground_name(piece), lod.level()),
        mesh: [full, half, quarter][lod.level()],
        error: levels.error(lod),
        distance: levels.distance(lod),
    }))
}

/// A chunk's ground, if it has a triangle.
pub(crate) fn ground(piece: &Piece) -> Option<&Mesh> {
    Some(&piece.ground).filter(|mesh| !mesh.indices.is_empty())
}

/// A chunk's water and its name, if it has a triangle.
pub(crate) fn water(piece: &Piece) -> Option<(String, &Mesh)> {
    let mesh = piece.water.as_ref().filter(|mesh| !mesh.indices.is_empty())?;
    Some((format!("water_{}_{}", piece.pos.x, piece.pos.z), mesh))
}

/// A chunk's parts of bridges and their name, if it has any. They have the material of scatter.
pub(crate) fn bridges(piece: &Piece) -> Option<(String, &Mesh)> {
    Some((format!("bridges_{}_{}", piece.pos.x, piece.pos.z), piece.bridges.as_ref()?))
}

/// A chunk's layers that have an object, each with its name.
pub(crate) fn layers(piece: &Piece) -> impl Iterator<Item = (String, &Scatter)> {
    let filled = piece.scatter.iter().filter(|scatter| !scatter.instances.is_empty());
    filled.map(|scatter| (format!("{}_{}_{}", stand_in_name(scatter), piece.pos.x, piece.pos.z), scatter))
}

/// Importers act on endings such as `_col`, even before a number, so a name never ends with the author's words.
pub(crate) fn stand_in_name(scatter: &Scatter) -> String {
    format!("{}_{}_scatter", scatter.kit, scatter.layer.name)
}

/// The least and the greatest position on each axis.
pub(crate) fn bounds(positions: &[[f32; 3]]) -> [[f32; 3]; 2] {
    positions.iter().fold([[f32::MAX; 3], [f32::MIN; 3]], |[low, high], point| {
        [[0, 1, 2].map(|axis| low[axis].min(point[axis])), [0, 1, 2].map(|axis| high[axis].max(point[axis]))]
    })
}

/// The mean of one or more colours.
pub(crate) fn mean(colours: impl IntoIterator<Item = Colour>) -> Colour {
    let (mut sums, mut count) = ([0_u64; 3], 0);
    for colour in colours {
        sums = [0, 1, 2].map(|channel| sums[channel] + u64::from(colour.channels()[channel]));
        count += 1;
    }
    let [r, g, b] = sums.map(|sum| ((sum + count / 2) / count.max(1)) as u8);
    Colour { r, g, b }
}

/// A stand-in in one colour, which many objects share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Look {
    pub model: Model,
    pub tint: Colour,
}

impl Look {
    /// Of a few even steps between a layer's tints, the nearest to `tint`.
    pub(crate) fn nearest(layer: &Layer, tint: Colour) -> Look {
        let shades = (0..SHADES).map(|n| layer.tint[0].mix(layer.tint[1], (n as f32 + 0.5) / SHADES as f32));
        let distance = |shade: &Colour| -> u32 {
            shade.channels().into_iter().zip(tint.channels()).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
        };
        Look { model: layer.model, tint: shades.min_by_key(distance).unwrap_or(tint) }
    }

    pub(crate) fn name(self) -> String {
        let Colour { r, g, b } = self.tint;
        format!("{}_{r:02x}{g:02x}{b:02x}", self.model.name())
    }

    pub(crate) fn mesh(self) -> Mesh {
        StandIn::of(self.model).mesh(self.tint)
    }
}
