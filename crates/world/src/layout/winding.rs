//! Borders that wind between the large cells of a map, in contract 2.
//!
//! Each chunk looks a little aside, by noise, and wants the block that has most of the four cells round that point. So
//! steps become slopes, and straight lines bend. Borders then move a chunk at a time, and only where that cuts no block
//! in two and leaves each cell enough of its own.

use std::collections::VecDeque;

use seamkit_contract::{CHUNK_SIZE, ChunkPos, Noise, Seed};

use super::Map;

/// How far aside a chunk looks at most, in cells.
const PUSH: f32 = 1.0;
/// The cells across a bend.
const BEND: f32 = 2.2;
/// No bend is narrower than so many chunks. Finer ones would leave spikes of single chunks.
const LEAST_BEND: f32 = 3.0;
/// A cell keeps at least one of so many of its chunks.
const KEPT: u32 = 3;
/// The steps to the chunks round one, clockwise. The even ones are across its sides.
const RING: [(i32, i32); 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

/// The block of each chunk of the map, from those that were `drawn`. A chunk without one stays so, and no other loses its.
pub(super) fn wound(map: &Map, drawn: &[Option<usize>], seed: Seed) -> Vec<Option<usize>> {
    let (extent, cell, wanted) = (map.extent, map.cell as usize, wanted(map, drawn, seed));
    let width = extent.size[0] as usize;
    let cell_of = |index: usize| index / width / cell * (width / cell) + index % width / cell;
    let mut spare = vec![map.cell.pow(2) - map.cell.pow(2).div_ceil(KEPT); drawn.len() / (cell * cell)];
    let mut owners = drawn.to_vec();
    let around = |index: usize| RING.map(|(dx, dz)| extent.index_of(extent.chunk_at(index).offset(dx, dz)));
    let can_move = |owners: &[Option<usize>], index: usize| {
        let ring = around(index).map(|near| owners[near?]);
        ring.iter().step_by(2).any(|&block| block == wanted[index]) && stays_whole(ring.map(|it| it == owners[index]))
    };
    let on_border = (0..drawn.len()).filter(|&index| wanted[index] != drawn[index] && can_move(drawn, index));
    let mut open = VecDeque::from_iter(on_border);
    while let Some(index) = open.pop_front() {
        if owners[index] != wanted[index] && spare[cell_of(index)] > 0 && can_move(&owners, index) {
            (owners[index], spare[cell_of(index)]) = (wanted[index], spare[cell_of(index)] - 1);
            open.extend(around(index).into_iter().flatten().filter(|&near| owners[near] != wanted[near]));
        }
    }
    owners
}

/// The block that each chunk would have if nothing held it back.
fn wanted(map: &Map, drawn: &[Option<usize>], seed: Seed) -> Vec<Option<usize>> {
    let (extent, cell) = (map.extent, map.cell as i32);
    let octaves = (1 + ((BEND * cell as f32 / LEAST_BEND) as u32).max(1).ilog2()).min(8);
    let noise = Noise::new(BEND * (cell * CHUNK_SIZE) as f32).octaves(octaves).gain(0.55);
    let [across, down] = ["x", "z"].map(|axis| extent.noise(noise, seed.named(axis)));
    let cells = extent.size.map(|side| side as i32 / cell);
    let of_chunk = |(index, pos): (usize, ChunkPos)| {
        drawn[index]?;
        let pushed = [(pos.x - extent.at.x, across[index]), (pos.z - extent.at.z, down[index])];
        let [x, z] = pushed.map(|(chunk, push)| (chunk as f32 + 0.5) / cell as f32 - 0.5 + PUSH * push);
        let corners = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(di, dj)| {
            let (i, j) = (x.floor() as i32 + di, z.floor() as i32 + dj);
            let first = extent.at.offset(i.clamp(0, cells[0] - 1) * cell, j.clamp(0, cells[1] - 1) * cell);
            (
                extent.index_of(first).and_then(|at| drawn[at]),
                (1.0 - (x - i as f32).abs()) * (1.0 - (z - j as f32).abs()),
            )
        });
        let share = |block: usize| corners.iter().filter(|it| it.0 == Some(block)).map(|it| it.1).sum::<f32>();
        corners.iter().filter_map(|it| it.0).max_by(|&a, &b| share(a).total_cmp(&share(b))).or(drawn[index])
    };
    extent.chunks().enumerate().map(of_chunk).collect()
}

/// Whether the chunks of a block across the sides of one still join up without it. `held` goes round the [`RING`].
fn stays_whole(held: [bool; 8]) -> bool {
    let starts_a_run = |&n: &usize| held[n] && !(held[(n + 7) % 8] && held[(n + 6) % 8]);
    (0..8).step_by(2).filter(starts_a_run).count() == 1
}
