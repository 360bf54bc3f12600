//! About what the rest of the way costs from each sample of a sheet: Dijkstra's method, backwards from the goal.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::beaten;
use super::terrain::Terrain;
use crate::toolbox::math;

/// With so many, no direction is much dearer than another, and a road has no reason to lie along the grid.
const MOVES: [[isize; 2]; 12] =
    [[1, 0], [0, 1], [1, 1], [1, -1], [2, 1], [2, -1], [1, 2], [1, -2], [3, 1], [3, -1], [1, 3], [1, -3]];

/// The cost at each sample, which is infinite where no land leads to the goal. It is `None` if none does from the start.
pub(super) fn to_goal(terrain: &Terrain, grade: f32, seeks_roads: bool) -> Option<Vec<f32>> {
    let Terrain { sheet, beaten, ends, .. } = terrain;
    let (width, pitch) = (sheet.grid.width as isize, sheet.grid.pitch());
    let rate = |(index, (&cost, mark)): (usize, (&f32, &Option<u32>))| {
        let on_road = |&mark: &u32| sheet.distance(index, sheet.point(beaten.marks[mark as usize].place)) < 0.8 * pitch;
        if seeks_roads && mark.as_ref().is_some_and(on_road) { beaten::COST } else { cost }
    };
    let rates = Vec::from_iter(terrain.costs.iter().zip(&beaten.nearest).enumerate().map(rate));
    let (mut costs, mut queue) = (vec![f32::INFINITY; rates.len()], BinaryHeap::new());
    for index in sheet.cell(sheet.place(ends[1].at))?.corners() {
        costs[index] = sheet.distance(index, ends[1].at);
        queue.push(Reverse((costs[index].to_bits(), index as u32)));
    }
    let moves = Vec::from_iter(MOVES.iter().flat_map(|&[i, j]| [[i, j], [-i, -j]]));
    let runs = Vec::from_iter(moves.iter().map(|&[i, j]| pitch * math::length(i as f32, j as f32)));
    while let Some(Reverse((bits, index))) = queue.pop() {
        let (cost, index) = (f32::from_bits(bits), index as usize);
        if cost > costs[index] {
            continue;
        }
        let (column, row) = (index as isize % width, index as isize / width);
        for (&[i, j], &run) in moves.iter().zip(&runs) {
            if !(0..width).contains(&(column + i)) || !(0..sheet.grid.depth as isize).contains(&(row + j)) {
                continue;
            }
            // The samples that a move passes between.
            let passed = if (i * j).abs() == 1 { [[i, 0], [0, j]] } else { [[i / 2, j / 2], [i - i / 2, j - j / 2]] };
            let [next, a, b] = [[i, j], passed[0], passed[1]].map(|[i, j]| index.wrapping_add_signed(j * width + i));
            if costs[next] > cost && sheet.open[next] && sheet.open[a] && sheet.open[b] {
                // Ground that is steeper than the grade takes a longer road.
                let length = math::max(run, (sheet.heights[next] - sheet.heights[index]).abs() / grade);
                let total = cost + length * (rates[index] + rates[next] + rates[a] + rates[b]) / 4.0;
                if total < costs[next] {
                    costs[next] = total;
                    queue.push(Reverse((total.to_bits(), next as u32)));
                }
            }
        }
    }
    sheet.cell(sheet.place(ends[0].at))?.corners().iter().all(|&index| costs[index].is_finite()).then_some(costs)
}
