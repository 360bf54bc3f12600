//! A variant's levels of detail: those of its file, and cheaper ones after them.

use std::collections::BTreeSet;

use glam::Vec3;

use super::{bounds, simplify};
use crate::prop::{PropLevel, PropPart};

/// The most levels that a file may have.
const MOST_LEVELS: usize = 8;
/// The metres that a model's longest side may be.
const SIZES: std::ops::RangeInclusive<f32> = 0.01..=120.0;
/// The triangles that the levels which are made aim at, and whether they keep their images.
const MADE: [(usize, bool); 4] = [(4000, true), (1000, true), (240, false), (48, false)];
/// A level is made if it has under this share of the triangles of the one before.
const WORTHWHILE: f32 = 0.6;
/// A level of `n` triangles takes over at a distance of the prop's size times this over the root of `n`. Its triangles
/// are then about 10 pixels wide, in a picture 1,000 pixels high.
const REACH: f32 = 130.0;
/// Leaves with holes are kept down to this coverage, about 60 pixels in that picture. Nearer, a closed crown is a blob.
const HOLES_KEPT: f32 = 1.0 / 16.0;

/// The numbers of a file's levels, in order.
pub(super) fn numbers(named: impl Iterator<Item = u32>) -> Result<BTreeSet<u32>, String> {
    let numbers: BTreeSet<u32> = named.collect();
    match numbers.len() {
        0 => Ok([0].into()),
        1..=MOST_LEVELS => Ok(numbers),
        count => Err(format!("it has {count} levels of detail, and the limit is {MOST_LEVELS}; leave some out")),
    }
}

pub(super) fn complete(mut levels: Vec<Vec<PropPart>>) -> Result<Vec<PropLevel>, String> {
    levels.retain(|parts| !parts.is_empty());
    let finest = bounds(levels.first().ok_or("it has no triangles; export it with its meshes selected and visible")?);
    for parts in &mut levels {
        bring_home(parts, finest);
        check_place(bounds(&*parts))?;
    }
    for (most, keeps_images) in MADE {
        let last = &levels[levels.len() - 1];
        let is_worthwhile = |count: usize| (count as f32) < WORTHWHILE * triangles(last) as f32;
        if is_worthwhile(most) {
            let made =
                if keeps_images { simplify::each(last, most) } else { simplify::each(&simplify::baked(last), most) };
            if !made.is_empty() && is_worthwhile(triangles(&made)) {
                levels.push(made);
            }
        }
    }
    let has_holes = |parts: &[PropPart]| parts.iter().any(|part| part.cutout.is_some());
    let change = |pair: &[Vec<PropPart>]| {
        let coverage = (triangles(&pair[1]) as f32).sqrt() / REACH;
        if has_holes(&pair[0]) && !has_holes(&pair[1]) { coverage.min(HOLES_KEPT) } else { coverage }
    };
    let changes: Vec<f32> = levels.windows(2).map(change).chain([0.0]).collect();
    let mut coverage = f32::INFINITY;
    let levels = levels.into_iter().zip(changes).map(|(parts, change)| {
        coverage = change.min(0.7 * coverage);
        PropLevel { parts, coverage }
    });
    Ok(levels.collect())
}

fn triangles(parts: &[PropPart]) -> usize {
    parts.iter().map(|part| part.indices.len() / 3).sum()
}

/// Artists often lay the levels out in a row.
fn bring_home(parts: &mut [PropPart], [home_least, home_most]: [Vec3; 2]) {
    let [least, most] = bounds(&*parts);
    if least.cmpgt(home_most).any() || most.cmplt(home_least).any() {
        let shift = ((home_least + home_most - least - most) / 2.0).with_y(home_least.y - least.y);
        parts.iter_mut().flat_map(|part| &mut part.positions).for_each(|at| *at = (Vec3::from(*at) + shift).into());
    }
}

fn check_place([least, most]: [Vec3; 2]) -> Result<(), String> {
    let (size, away) = ((most - least).max_element(), least.max(-most).max_element());
    if !SIZES.contains(&size) {
        let hint = if size > 1.0 { "if it was made in centimetres, scale it by 0.01" } else { "scale it up" };
        let (least, most) = (SIZES.start(), SIZES.end());
        Err(format!("it is {size} m across, and a model must be from {least} to {most} m; {hint} and export it again"))
    } else if away > size.max(1.0) {
        Err(format!("it lies {away:.1} m from its origin; move its foot to the origin and export it again"))
    } else {
        Ok(())
    }
}
