//! The contract's samples, with their woods, roads and water.

use seamkit_contract::math::{self, ramp};
use seamkit_contract::{Block, ChunkPos, Colour, FarNodes, FarRequest, FarSamples, Fault, SurfaceWeights, rgb};

use super::{FarPlace, canopy, roads};
use crate::world::World;

/// A river that is too narrow for a surface of its own.
const BROOK: Colour = rgb(0x35709e);
/// The bed of a river or a lake falls by this for each metre from its edge, down to [`DEEPEST`] metres.
const SHELVING: f32 = 0.1;
pub(super) const DEEPEST: f32 = 6.0;

/// What a [`FarGround`] shows.
#[derive(Clone, Copy, Debug)]
pub struct FarLook<'a> {
    /// The share of the trees whose colour it takes, from 0 to 1.
    pub woods: f32,
    /// Whether those raise it too.
    pub has_canopy: bool,
    /// Whether it has roads and sites.
    pub has_roads: bool,
    /// The block beyond the world's edge, in the place of the world's own kits.
    pub outside: Option<&'a Block>,
}

/// A square of the far view as a plain grid, for pictures. Each list has [`FarGround::side`] rows of as many samples:
/// the corners of its cells, and one ring more.
#[derive(Debug)]
pub struct FarGround {
    /// The first cell starts at this chunk's origin.
    pub corner: ChunkPos,
    /// The metres between samples.
    pub pitch: f32,
    /// The samples along a side.
    pub side: usize,
    /// The ground or the canopy, in metres.
    pub heights: Vec<f32>,
    /// Its colours.
    pub colours: Vec<Colour>,
    /// What it is made of.
    pub surfaces: Vec<SurfaceWeights>,
    /// The level of the water. Beside water, it lies as far under the ground as puts the shore where it belongs.
    pub levels: Vec<f32>,
    /// The share that is painted as water, since it is too narrow for a surface.
    pub brooks: Vec<f32>,
}

impl FarGround {
    /// The ground of a place.
    ///
    /// # Errors
    /// If a kit breaks the contract.
    pub fn build(world: &World, place: FarPlace, look: FarLook) -> Result<FarGround, Fault> {
        let request =
            FarRequest { corner: place.corner(), pitch: place.pitch(), cells: place.cells(), draw_distance: 0.0 };
        Ok(FarGround::of(world, request, &samples(world, request, look.outside)?, look))
    }

    pub(super) fn of(world: &World, request: FarRequest, samples: &FarSamples, look: FarLook) -> FarGround {
        let mut ground = FarGround {
            corner: request.corner,
            pitch: request.pitch as f32,
            side: request.cells + 3,
            heights: samples.heights.clone(),
            colours: samples.colours.clone(),
            surfaces: samples.surfaces.clone(),
            levels: Vec::new(),
            brooks: Vec::new(),
        };
        ground.soften();
        if look.woods > 0.0 {
            canopy::add(&mut ground, samples, look);
        }
        if look.has_roads {
            roads::add(&mut ground, samples, world);
        }
        ground.add_water(samples, world.base().settings().sea_level);
        ground
    }

    /// The index of a cell's first corner, or of the last cell's last.
    #[inline]
    pub fn index(&self, [i, j]: [usize; 2]) -> usize {
        (j + 1) * self.side + i + 1
    }

    /// The unit normal at a sample that is not on the ring.
    #[inline]
    pub fn normal(&self, at: usize) -> [f32; 3] {
        let (heights, y) = (&self.heights, 2.0 * self.pitch);
        let (x, z) = (heights[at - 1] - heights[at + 1], heights[at - self.side] - heights[at + self.side]);
        let scale = 1.0 / (x * x + y * y + z * z).sqrt();
        [x * scale, y * scale, z * scale]
    }

    /// Blurs the paint of gentle land where its fields are no wider than the cells, and so come out as speckle.
    fn soften(&mut self) {
        let (side, most) = (self.side, 0.7 * ramp(self.pitch, 12.0, 32.0));
        if most == 0.0 {
            return;
        }
        let sharp = self.colours.clone();
        for row in (1..side - 1).map(|j| j * side) {
            for at in row + 1..row + side - 1 {
                let amount = most * ramp(self.normal(at)[1], 0.958, 0.989);
                let around = [sharp[at - 1], sharp[at + 1], sharp[at - side], sharp[at + side]];
                let mean = |of: fn(Colour) -> u8| {
                    let [a, b, c, d] = around;
                    ((u16::from(of(a)) + u16::from(of(b)) + u16::from(of(c)) + u16::from(of(d)) + 2) / 4) as u8
                };
                self.colours[at] =
                    sharp[at].mix(Colour { r: mean(|it| it.r), g: mean(|it| it.g), b: mean(|it| it.b) }, amount);
            }
        }
    }

    /// Digs the beds of rivers and lakes, tints the brooks, and finds the water's level.
    fn add_water(&mut self, samples: &FarSamples, sea: Option<f32>) {
        let shore = 1.5 * self.pitch;
        for (at, ground) in self.heights.iter_mut().enumerate() {
            let (away, level) = (samples.water_distance[at], samples.water_level[at]);
            let is_dry = away >= 0.0 && sea.is_none_or(|sea| *ground > sea);
            let brook = if is_dry { math::min(1.3 * samples.water_cover[at], 1.0) } else { 0.0 };
            if brook > 0.0 {
                self.colours[at] = self.colours[at].mix(BROOK, brook);
            }
            let inland = if away < 0.0 {
                *ground = math::min(*ground, level + math::max(SHELVING * away, -DEEPEST));
                level
            } else if away < shore {
                math::min(level, *ground - SHELVING * away)
            } else {
                *ground - DEEPEST
            };
            // Dry ground beside the sea carries its level on.
            self.levels.push(sea.filter(|&sea| away >= shore || sea > inland).unwrap_or(inland));
            self.brooks.push(brook);
        }
    }
}

/// Runs the kits.
pub(super) fn samples(world: &World, request: FarRequest, outside: Option<&Block>) -> Result<FarSamples, Fault> {
    let owners = |nodes: FarNodes| {
        let mut owners = world.layout.owners_afar(world.base(), nodes);
        owners.iter_mut().filter(|it| !it.is_inside).for_each(|it| it.block = outside.unwrap_or(it.block));
        owners
    };
    FarSamples::build(world.base(), world.chunk_settings(), request, &owners)
}
