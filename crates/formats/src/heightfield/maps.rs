//! The maps that more than one engine takes.

use std::array::from_fn;
use std::ops::RangeInclusive;

use seamkit_contract::{Height, Surface};
use seamkit_raster::encode;

use super::patch::PatchView;

type Encode = dyn Fn(&PatchView) -> Vec<u8> + Send + Sync;

/// One kind of file, of which each tile gets one.
pub(super) struct Map {
    pub name: String,
    pub extension: &'static str,
    /// What its values mean, in a line.
    pub holds: String,
    pub encode: Box<Encode>,
}

/// How metres become 16 bits.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub low: f64,
    pub span: f64,
    /// The value that the top of the range stands at.
    steps: f64,
}

impl Map {
    pub(super) fn new(
        name: impl Into<String>,
        extension: &'static str,
        holds: impl Into<String>,
        encode: impl Fn(&PatchView) -> Vec<u8> + Send + Sync + 'static,
    ) -> Map {
        Map { name: name.into(), extension, holds: holds.into(), encode: Box::new(encode) }
    }

    /// The same map with south at the top.
    pub(super) fn turned(self) -> Map {
        let encode = self.encode;
        Map { encode: Box::new(move |tile| encode(&tile.turned())), ..self }
    }
}

impl Scale {
    /// Images put the top of the range at 65,535. Unity and Unreal put it at 65,536, a step above their last value.
    pub(super) fn new(range: &RangeInclusive<f32>, steps: u32) -> Scale {
        // As they were written, which is also how the manifest gives them.
        let [low, high] = [range.start(), range.end()].map(|end| end.to_string().parse().unwrap_or(f64::from(*end)));
        Scale { low, span: high - low, steps: steps.into() }
    }

    pub(super) fn holds(self, height: Height) -> bool {
        (0.0..=self.span).contains(&self.above_low(height))
    }

    fn above_low(self, height: Height) -> f64 {
        f64::from(height.to_bits()) / 65536.0 - self.low
    }

    /// The nearest value to a height in the range.
    pub(super) fn value(self, height: Height) -> u16 {
        (self.above_low(height) * (self.steps / self.span) + 0.5) as u16
    }

    pub(super) fn formula(self) -> String {
        format!("metres = {} + value * {} / {}", self.low, self.span, self.steps)
    }
}

pub(super) fn height_png(scale: Scale) -> Map {
    Map::new("height", "png", format!("16-bit grey: {}", scale.formula()), move |tile| {
        encode::png16(tile.rect.size, |x, z| scale.value(tile.at(x, z).height))
    })
}

pub(super) fn colour() -> Map {
    Map::new("colour", "png", "the ground's colour, in sRGB", |tile| {
        encode::srgb_png(tile.rect.size, |x, z| tile.at(x, z).colour)
    })
}

pub(super) fn holes() -> Map {
    Map::new("holes", "png", "8-bit grey, a pixel for each cell and so one fewer each way: 255 is a hole", |tile| {
        encode::png8(tile.rect.size.map(|samples| samples - 1), |x, z| [u8::MAX * u8::from(tile.is_hole(x, z))])
    })
}

/// Where the pixels of a splat map lie.
#[derive(Clone, Copy)]
pub(super) enum Texels {
    /// One on each vertex.
    OnVertices,
    /// One fewer each way, spread evenly from the first vertex to the last. Each takes the vertex nearest to it, so
    /// the middle row and column of vertices are left out, and tiles still share their edges.
    OneFewer,
}

impl Texels {
    /// An RGBA map, given the channels for a vertex's column and row.
    pub(super) fn encode(self, tile: &PatchView, channels: impl Fn(usize, usize) -> [u8; 4]) -> Vec<u8> {
        let fewer = matches!(self, Texels::OneFewer);
        let size = tile.rect.size.map(|samples| samples - usize::from(fewer));
        let vertex = |pixel: usize, axis: usize| pixel + usize::from(fewer && pixel >= size[axis] / 2);
        encode::png8(size, |x, z| channels(vertex(x, 0), vertex(z, 1)))
    }
}

/// The surfaces, four to a map. `splat` stands alone: it counts each further surface as the likest of its four.
pub(super) fn splats(texels: Texels) -> impl Iterator<Item = Map> {
    let holds = "for a shader with only four layers, RGBA: grass, dirt with gravel, rock with snow, coral and lava, \
                 and sand, which sum to 255";
    let splat = Map::new("splat", "png", holds, move |tile| {
        texels.encode(tile, |x, z| {
            let mut four = [0; 4];
            for (&surface, weight) in Surface::ALL.iter().zip(tile.at(x, z).surfaces) {
                four[likest(surface) as usize] += weight;
            }
            four
        })
    });
    let blends = Surface::ALL.chunks(4).enumerate().map(move |(n, four)| {
        let names = Vec::from_iter(four.iter().map(|surface| surface.name())).join(", ");
        Map::new(format!("blend{n}"), "png", format!("RGBA: {names}; all blend maps sum to 255"), move |tile| {
            texels.encode(tile, |x, z| {
                from_fn(|channel| tile.at(x, z).surfaces.get(4 * n + channel).copied().unwrap_or(0))
            })
        })
    });
    std::iter::once(splat).chain(blends)
}

fn likest(surface: Surface) -> Surface {
    match surface {
        Surface::Grass | Surface::Dirt | Surface::Sand => surface,
        Surface::Gravel => Surface::Dirt,
        _ => Surface::Rock,
    }
}
