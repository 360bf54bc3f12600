//! The parts of a large world that stand for it.

use seamkit_contract::{ChunkPos, Contract, Seed, Side};
use seamkit_world::{Extent, LayoutKind, World};

use crate::survey::are_kin;

/// A world of up to this many chunks a side is taken whole.
const WHOLE: u32 = 16;
/// Of a larger one, squares of this many chunks a side are taken.
const SIDE: u32 = 6;
/// The chunks along the side of a world's [`heart`] at a `land.scale` of 1, which is 20 km.
const HEART: f32 = 320.0;
/// Chunks that are tried as the middle of a square: as many from the world's list as from anywhere in its extent.
const TRIES: usize = 512;
/// The most chunks of the list that are passed over for each one tried.
const LONGEST_STRIDE: usize = 2048;

/// The middle of a world that is large enough to hold all kinds of its land, or all of a smaller one.
pub(crate) fn heart(world: &World) -> Extent {
    let (Extent { at, size }, most) = (world.extent(), (HEART * world.base().settings().land.scale).clamp(64.0, HEART));
    let cut = size.map(|side| side.min(most as u32));
    Extent::new(at.offset(((size[0] - cut[0]) / 2) as i32, ((size[1] - cut[1]) / 2) as i32), cut)
}

/// Up to so many rectangles that do not overlap. Those with a seam in the middle come first.
pub(crate) fn extents(world: &World, squares: usize) -> Vec<Extent> {
    let extent = world.extent();
    if extent.size.iter().all(|&side| side <= WHOLE) {
        return vec![extent];
    }
    let seed = Seed::new(world.base().settings().seed).named("judge");
    // In contract 2, each far part of the base takes long to make, and an automatic layout must make it to pick a kit.
    let is_costly = world.base().contract() != Contract::One && world.layout() == LayoutKind::Auto;
    let within = if is_costly { heart(world) } else { extent };
    let anywhere = (0..TRIES as i32).map(|n| {
        let [x, z] = [0, 1].map(|axis| (seed.at(n, axis as i32).bits() % u64::from(within.size[axis])) as i32);
        within.at.offset(x, z)
    });
    // Where the world fills little of its extent, chance would miss it.
    let count = world.chunks().len();
    let from_list = if count as u64 == extent.count() { 0 } else { TRIES };
    let listed = world.chunks().step_by(count.div_ceil(TRIES).min(LONGEST_STRIDE) | 1).take(from_list);
    let mut tries: Vec<ChunkPos> = anywhere.chain(listed).collect();
    tries.sort_by_key(|&pos| seed.at(pos.x, pos.z).bits());

    let inside = || tries.iter().copied().filter(|&pos| world.block_at(pos).is_some());
    let mut middles: Vec<ChunkPos> = Vec::new();
    for pos in inside().filter(|&pos| on_seam(world, pos)).chain(inside()) {
        if middles.iter().all(|other| other.x.abs_diff(pos.x).max(other.z.abs_diff(pos.z)) >= SIDE) {
            middles.push(pos);
        }
        if middles.len() == squares {
            break;
        }
    }
    let back = -(SIDE as i32) / 2;
    middles.into_iter().map(|pos| Extent::new(pos.offset(back, back), [SIDE; 2])).collect()
}

fn on_seam(world: &World, pos: ChunkPos) -> bool {
    let mut across = Side::ALL.into_iter().map(|side| side.neighbour(pos));
    across.any(|near| world.block_at(near).is_some() && !are_kin(world, pos, near))
}
