//! Keeping the coast where it was drawn.
//!
//! The base smooths its grid, and in contract 1 bends it, which would drown an islet and fill a strait. So the cells along the coast are
//! overstated until they survive that.

use seamkit_contract::Habitat;

use super::sheet::Sheet;

/// The most metres that a cell is overstated by.
const MOST: f32 = 30.0;
/// Each round makes up for a little under half of what an islet lacks.
const ROUNDS: usize = 6;

/// `wanted`, overstated along the coast. `altitudes(heights, cells)` says what the base makes of those cells.
///
/// A chunk on the coast should lie `clearance` metres from the sea's surface on average, unless less was wanted.
pub(super) fn held(
    sheet: &Sheet,
    wanted: &[f32],
    clearance: f32,
    altitudes: impl Fn(&[f32], &[usize]) -> Vec<f32>,
) -> Vec<f32> {
    let coast: Vec<usize> = (0..wanted.len()).filter(|&index| sheet.is_coast(index)).collect();
    let mut heights = wanted.to_vec();
    for _ in 0..ROUNDS {
        for (&index, altitude) in coast.iter().zip(altitudes(&heights, &coast)) {
            let side = if sheet.cells[index].kit.habitat == Habitat::Sea { -1.0 } else { 1.0 };
            let lack = wanted[index].abs().min(clearance) - side * altitude;
            heights[index] = side * (side * heights[index] + lack.max(0.0)).min(wanted[index].abs() + MOST);
        }
    }
    heights
}

/// [`held`] for a base that only runs a spline through the heights.
pub(super) fn held_when_smoothed(sheet: &Sheet, wanted: &[f32]) -> Vec<f32> {
    let width = sheet.extent.size[0] as usize;
    held(sheet, wanted, 1.0, |heights, cells| {
        // The coast is inside the sheet's margin.
        let row = |at: usize| (heights[at - 1] + 4.0 * heights[at] + heights[at + 1]) / 6.0;
        cells.iter().map(|&at| (row(at - width) + 4.0 * row(at) + row(at + width)) / 6.0).collect()
    })
}
