//! Which kits show at each sample from afar. It follows the organic blend, without its exactness.

use super::nodes::{FarNodes, FarOwner};
use super::source::bilinear;
use crate::block::Block;
use crate::chunk::{MOST_PAINT_REACH, organic, transition};
use crate::field::Field;
use crate::grid::Grid;
use crate::kit::Habitat;
use crate::position::ChunkPos;
use crate::toolbox::Noise;
use crate::toolbox::math::{self, ramp, round};
use crate::units::{CHUNK_SIZE, CHUNK_TICKS};
use crate::version::Contract;
use crate::window::Window;

/// The weight of the leading kit at a sample.
const FULL: f32 = 1024.0;

/// A block that shows in a window. It stands for all with its recipe.
pub(super) struct Painter<'a> {
    pub block: &'a Block,
    /// The weights of its paint, which are whole numbers.
    pub weights: Field,
    /// How much of its features is in the ground, from 0 to 1. They fade towards its edge.
    pub presence: Field,
}

/// The nodes that the painters of a grid follow from: every chunk, or one for every two samples.
pub(super) fn nodes(grid: Grid) -> FarNodes {
    let step = if 4 * grid.step <= CHUNK_TICKS { CHUNK_TICKS } else { 2 * grid.step.max(CHUNK_TICKS) };
    let (stride, end) = (step / CHUNK_TICKS, grid.end());
    let rings = spread(stride) as i32 + 1;
    let first = [grid.x, grid.z].map(|ticks| ticks.div_euclid(step) - rings);
    let size = [0, 1].map(|axis| (end[axis].div_euclid(step) + rings + 1 - first[axis]) as usize);
    FarNodes { first: ChunkPos::new(first[0] * stride, first[1] * stride), stride, size }
}

/// The most nodes that a kit's share spreads beyond its own.
fn spread(stride: i32) -> usize {
    ((MOST_PAINT_REACH - 1) / stride) as usize
}

pub(super) fn painters<'a>(window: &Window, nodes: FarNodes, owners: &[FarOwner<'a>]) -> Vec<Painter<'a>> {
    let (grid, size, contract) = (window.grid, nodes.size, window.base.contract());
    let is_alike = |a: &Block, b: &Block| std::ptr::eq(a.recipe(), b.recipe());
    let mut blocks: Vec<&Block> = Vec::new();
    for &FarOwner { block, .. } in owners {
        if !blocks.iter().any(|known| is_alike(known, block)) {
            blocks.push(block);
        }
    }
    let (seed, metres) = (window.base.seed().named("blend"), (nodes.stride * CHUNK_SIZE) as f32);
    let (corner, local) = (grid.point(0).relative_to(nodes.first.centre()), Grid { x: 0, z: 0, ..grid });
    let places = [0, 1].map(|axis| (Field::of_places(local, axis) + corner[axis]) * (1.0 / metres));
    let at = |values: &[f32], [x, z]: &[Field; 2]| match values.iter().all(|&it| it == values[0]) {
        true => Field::constant(grid.len(), values[0]),
        false => x.zip(z, |x, z| bilinear(values, size, [x, z])),
    };
    let held = |holds: &dyn Fn(&FarOwner) -> bool| Vec::from_iter(owners.iter().map(|it| f32::from(holds(it))));
    let edge = at(&held(&|it| it.is_inside), &places).map(|inside| ramp((inside - 0.5).abs(), 0.0, 0.5));
    if let [block] = blocks[..] {
        return vec![Painter { block, weights: Field::constant(grid.len(), FULL), presence: edge }];
    }

    let pushed = [("x", 0), ("z", 1)].map(|(name, axis)| {
        let push = window.noise(Noise::new(130.0).octaves(2), seed.named(name)).clamp(-0.5, 0.5);
        &places[axis] + push * (1.32 * organic::PUSH / metres)
    });
    let ashore = window.base.sea_level().map(|_| (&window.metres - window.datum()).ramp(-0.5, 0.8));
    let has_transitions = contract != Contract::One;
    let claim = |block: &&Block| {
        let (kit, held) = (block.recipe().description(), held(&|it| is_alike(it.block, block)));
        let mut share = at(&held, &pushed);
        if has_transitions {
            let rings = (round(transition::SPREAD * kit.transition / metres - 0.5) as usize).min(spread(nodes.stride));
            if rings > 0 {
                share = at(&blurred(&held, size, rings), &places).zip(&share, transition::joined);
            }
        }
        let (fray, own_seed) = organic::fray(block, seed, has_transitions);
        let share = share.times(|| window.noise(fray, own_seed) * 0.8 + 1.0);
        match (&ashore, kit.habitat) {
            (Some(ashore), Habitat::Land) => share * (ashore + 0.02),
            (Some(ashore), Habitat::Sea) => share * (1.02 - ashore),
            _ => share,
        }
    };
    let claims = Vec::from_iter(blocks.iter().map(claim));
    let leader = claims.iter().fold(Field::constant(grid.len(), 1e-6), |most, claim| most.max(claim));
    let painter = |(block, claim): (&'a Block, &Field)| {
        let least = if has_transitions { transition::threshold(block) } else { 0.45 };
        let weights = claim.zip(&leader, |claim, leader| round(FULL * ramp(claim / leader, least, 1.0)) as f32);
        if weights.is_zero() {
            return None;
        }
        let own = held(&|it| is_alike(it.block, block));
        let kin = held(&|it| is_alike(it.block, block) || it.block.is_kin(block, contract));
        let presence = match own == kin {
            true => at(&own, &places).ramp(0.5, 1.0),
            false => {
                at(&own, &places).zip(&at(&kin, &places), |own, kin| own / math::max(kin, 0.5) * ramp(kin, 0.5, 1.0))
            }
        };
        Some(Painter { block, weights, presence: presence * &edge })
    };
    blocks.into_iter().zip(&claims).filter_map(painter).collect()
}

/// The mean within `rings` of each node. It is left at 0 where that reaches past the edge.
fn blurred(values: &[f32], [width, depth]: [usize; 2], rings: usize) -> Vec<f32> {
    let (mut rows, mut means, side) = (vec![0.0; values.len()], vec![0.0; values.len()], 2 * rings + 1);
    for at in (0..depth).flat_map(|j| (rings..width - rings).map(move |i| j * width + i)) {
        rows[at] = values[at - rings..][..side].iter().sum::<f32>() / (side * side) as f32;
    }
    for at in rings * width..(depth - rings) * width {
        means[at] = rows[at - rings * width..].iter().step_by(width).take(side).sum();
    }
    means
}
