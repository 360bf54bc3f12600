//! Boxy regions: borders between unlike blocks that run straight along chunk lines, for longer than any blend hides.

use seamkit_contract::{Block, ChunkPos};
use seamkit_world::{Extent, World};

/// A border is straight where it keeps to one chunk line for so many chunks.
const STRAIGHT: usize = 4;
/// With fewer chunks' sides of border than this, there are no regions to speak of.
const LEAST_BORDER: usize = 48;

/// The percentage of the border within a rectangle that lies in straight runs, if there is enough border.
pub(super) fn straight_share(world: &World, extent: Extent) -> Option<f64> {
    let blocks = Vec::from_iter(extent.chunks().map(|pos| world.block_at(pos)));
    let at = |pos: ChunkPos| {
        blocks[(pos.z - extent.at.z) as usize * extent.size[0] as usize + (pos.x - extent.at.x) as usize]
    };
    let (mut straight, mut all) = (0, 0);
    for axis in 0..2 {
        let chunk = |line, n| if axis == 0 { extent.at.offset(line, n) } else { extent.at.offset(n, line) };
        for line in 1..extent.size[axis] as i32 {
            let sides = (0..extent.size[1 - axis] as i32).map(|n| at(chunk(line - 1, n)).zip(at(chunk(line, n))));
            let borders = Vec::from_iter(sides.map(|pair| pair.is_some_and(|(a, b)| !look_alike(a, b))));
            for run in borders.split(|is_border| !is_border).map(<[bool]>::len) {
                (straight, all) = (straight + if run >= STRAIGHT { run } else { 0 }, all + run);
            }
        }
    }
    (all >= LEAST_BORDER).then(|| 100.0 * straight as f64 / all as f64)
}

fn look_alike(a: &Block, b: &Block) -> bool {
    let [ours, theirs] = [a, b].map(|block| block.recipe().knobs().iter().filter(|(knob, _)| knob.name != "clearing"));
    std::ptr::eq(a, b) || (a.recipe().description().name == b.recipe().description().name && ours.eq(theirs))
}
