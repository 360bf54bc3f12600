//! Which kits show at each sample from afar. It follows the organic blend, without its exactness.

use super::source::bilinear;
use crate::block::Block;
use crate::chunk::transition;
use crate::field::Field;
use crate::kit::Habitat;
use crate::position::ChunkPos;
use crate::toolbox::Noise;
use crate::toolbox::math::{self, ramp, round};
use crate::units::{CHUNK_SIZE, CHUNK_TICKS};
use crate::window::Window;

/// The most nodes that a kit's share spreads beyond its chunks.
const SPREAD: i32 = 3;
/// The weight of the leading kit at a sample.
const FULL: f32 = 1024.0;

/// Each block that shows in a window, with its weights, which are whole numbers. One stands for all with its recipe.
pub(super) fn painters<'a>(
    window: &Window,
    block_at: &dyn Fn(ChunkPos) -> Option<&'a Block>,
) -> Vec<(&'a Block, Field)> {
    let (grid, seed) = (window.grid, window.base.seed().named("blend"));
    // The layout is read at nodes that are chunks, and no closer than the samples.
    let step = grid.step.max(CHUNK_TICKS);
    let (stride, end) = (step / CHUNK_TICKS, grid.end());
    let first = [grid.x, grid.z].map(|ticks| ticks.div_euclid(step) - SPREAD - 2);
    let size = [0, 1].map(|axis| (end[axis].div_euclid(step) + SPREAD + 3 - first[axis]) as usize);
    let node = |n: usize| {
        ChunkPos::new((first[0] + (n % size[0]) as i32) * stride, (first[1] + (n / size[0]) as i32) * stride)
    };
    let owners = Vec::from_iter((0..size[0] * size[1]).map(|n| block_at(node(n))));
    let is_alike = |a: &Block, b: &Block| std::ptr::eq(a.recipe(), b.recipe());
    let mut blocks: Vec<&Block> = Vec::new();
    for &block in owners.iter().flatten() {
        if !blocks.iter().any(|known| is_alike(known, block)) {
            blocks.push(block);
        }
    }

    let metres = (stride * CHUNK_SIZE) as f32;
    let [x, z] = [("x", 0), ("z", 1)].map(|(name, axis)| {
        let push = window.noise(Noise::new(130.0).octaves(2), seed.named(name)).clamp(-0.5, 0.5);
        let corner = grid.point(0).relative_to(node(0).centre())[axis];
        Field::from_fn(grid, |index| {
            let along = [index % grid.width, index / grid.width][axis] as f32 * grid.pitch();
            (corner + along + 56.0 * push[index]) / metres
        })
    });
    let ashore = window.base.sea_level().map(|_| (&window.metres - window.datum()).ramp(-0.5, 0.8));
    let claim = |block: &&Block| {
        let kit = block.recipe().description();
        let held = Vec::from_iter(owners.iter().map(|it| f32::from(it.is_some_and(|it| is_alike(it, block)))));
        let spread = blurred(&held, size, (round(0.5 * kit.transition / metres)).min(SPREAD) as usize);
        let share =
            x.zip(&z, |x, z| transition::joined(bilinear(&spread, size, [x, z]), bilinear(&held, size, [x, z])));
        let fray = Noise::new(math::max(0.6 * kit.transition, 60.0)).octaves(6).gain(0.75);
        let share = share.times(|| window.noise(fray, seed.named(&kit.name)) * 0.8 + 1.0);
        match (&ashore, kit.habitat) {
            (Some(ashore), Habitat::Land) => share * (ashore + 0.02),
            (Some(ashore), Habitat::Sea) => share * (1.02 - ashore),
            _ => share,
        }
    };
    let claims = Vec::from_iter(blocks.iter().map(claim));
    let leader = claims.iter().fold(Field::constant(grid.len(), 1e-6), |most, claim| most.max(claim));
    let weigh = |claim: &Field| claim.zip(&leader, |claim, leader| round(FULL * ramp(claim / leader, 0.3, 1.0)) as f32);
    blocks.into_iter().zip(claims.iter().map(weigh)).filter(|(_, weights)| !weights.is_zero()).collect()
}

/// The mean within `rings` of each node. It is left at 0 where that reaches past the edge.
fn blurred(values: &[f32], [width, depth]: [usize; 2], rings: usize) -> Vec<f32> {
    let (mut means, side) = (vec![0.0; values.len()], 2 * rings + 1);
    for (i, j) in (rings..depth - rings).flat_map(|j| (rings..width - rings).map(move |i| (i, j))) {
        let row = |j: usize| values[j * width + i - rings..][..side].iter().sum::<f32>();
        means[j * width + i] = (j - rings..=j + rings).map(row).sum::<f32>() / (side * side) as f32;
    }
    means
}
