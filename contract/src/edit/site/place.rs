//! Finding a good place for a site.

use super::{Pad, SitePlan};
use crate::edit::bounds::Bounds;
use crate::edit::error::EditError;
use crate::edit::setting::Setting;
use crate::edit::sheet::Sheet;
use crate::position::Point;
use crate::seed::Seed;
use crate::sort;
use crate::toolbox::math;
use crate::units::metres;

/// The metres that each search reaches from its middle. A wider one follows only where a nearer one finds nothing.
const REACHES: [f32; 4] = [2100.0, 6000.0, 20_000.0, 80_000.0];
/// So many of the best places on a sheet are tried on the true ground.
const TRIED: usize = 24;
/// A site would rather not stand on a kit's feature of over so many metres.
const LOW_FEATURE: f32 = 5.0;
/// Land that is steeper than this does not join two places.
const CLIFF: f32 = 0.6;

pub(super) fn find(plan: &SitePlan, setting: &Setting) -> Result<Pad, EditError> {
    let placed = setting.sites().map(|pad| (pad.site.at, pad.site.radius));
    let others = Vec::from_iter(placed.chain(setting.later_sites().filter_map(|it| Some((it.at?, it.radius)))));
    let [first, last] = setting.unedited.blocks.corners();
    let ([width, depth], world) = (last.offset(1, 1).origin().relative_to(first.origin()), first.origin().metres());
    let centre = Point::new(world[0] + f64::from(width) / 2.0, world[1] + f64::from(depth) / 2.0);
    // The sites of a large world gather round its first.
    let middle = others.first().filter(|_| math::max(width, depth) > 2.0 * REACHES[0]).map_or(centre, |it| it.0);
    for reach in REACHES {
        let sheet = Sheet::new(setting.unedited, Bounds::round(middle, [reach; 2]));
        let mut places = rated(plan, &sheet, &others, Seed::new(setting.base.settings().seed).named(plan.name.trim()));
        sort::by(&mut places, |a, b| a.0.total_cmp(&b.0));
        // The sheet has no kits, so a place that is good on it may be the top of a mesa.
        let kit = |at: Point| (setting.height_at(at) - metres(setting.base.height_at(at))).abs();
        let mut tried = Vec::from_iter(places.iter().take(TRIED).map(|place| place.1));
        let low = tried.iter().position(|&at| kit(at) < LOW_FEATURE).unwrap_or(0);
        tried.rotate_left(low);
        if let Some(pad) = tried.into_iter().find_map(|at| Pad::at(plan, at, setting).ok()) {
            return Ok(pad);
        }
        if 2.0 * reach > math::max(width, depth) && middle == centre {
            break;
        }
    }
    let expected =
        format!("given, since no dry place with a radius of {} m is left for {}", plan.radius, plan.quoted());
    Err(EditError::new("at", "left out", expected))
}

/// The places of a sheet that have room for a site, each with how bad it is.
fn rated(plan: &SitePlan, sheet: &Sheet, others: &[(Point, f32)], seed: Seed) -> Vec<(f32, Point)> {
    let (grid, room) = (sheet.grid, plan.radius + 12.0);
    let is_dry = Vec::from_iter((0..grid.len()).map(|index| sheet.open[index] && sheet.water_distance[index] > 6.0));
    let (mainland, to_water) = (mainland(sheet, others), distances_to_water(sheet));
    let apart = math::min(0.3 * grid.pitch() * grid.width.min(grid.depth) as f32, 1200.0);
    let stride = ((plan.radius / 2.0 / grid.pitch()) as usize).max(2);
    let rate = |index: usize| {
        let at = grid.point(index);
        let gaps = others.iter().map(|&(other, radius)| sheet.distance(index, other) - radius - plan.radius);
        let gap = gaps.fold(f32::INFINITY, math::min);
        let (mut low, mut high) = (f32::MAX, f32::MIN);
        // The sheet must hold all of it.
        [-room, room].iter().try_for_each(|&by| sheet.cell(sheet.place(at.offset(by, by))).map(drop))?;
        for near in grid.within(at, room + grid.pitch() / 2.0) {
            if sheet.distance(near, at) <= room + grid.pitch() / 2.0 {
                is_dry[near].then_some(())?;
                (low, high) = (math::min(low, sheet.heights[near]), math::max(high, sheet.heights[near]));
            }
        }
        let uneven = plan.level.map_or(high - low, |level| math::max(high, level) - math::min(low, level)) / room;
        let [x, z] = sheet.place(at);
        let [width, depth] = [grid.width, grid.depth].map(|count| count as f32 * grid.pitch());
        let inside = math::min(math::min(x, width - x), math::min(z, depth - z));
        let [column, row] = at.ticks();
        let badness = 10.0 * uneven
            + math::min((to_water[index] - room - 30.0).abs() / 250.0, 1.5)
            + 5.0 * math::ramp(gap, apart, 0.0)
            + 1.5 * math::ramp(inside, apart / 2.0, 0.0)
            + 0.6 * seed.at(column >> 9, row >> 9).unit();
        (gap > 30.0).then_some((badness + if mainland[index] { 0.0 } else { 100.0 }, at))
    };
    let samples =
        (0..grid.depth).step_by(stride).flat_map(|j| (0..grid.width).step_by(stride).map(move |i| j * grid.width + i));
    samples.filter(|&index| is_dry[index]).filter_map(rate).collect()
}

/// Whether each sample can be reached by land from the first of the other sites, or else lies on the largest land.
fn mainland(sheet: &Sheet, others: &[(Point, f32)]) -> Vec<bool> {
    let (mut lands, mut sizes) = (vec![0; sheet.grid.len()], vec![0]);
    // Land counts only where a road has room on it.
    let is_wide = |index: usize| {
        let is_open = |by: &[isize; 2]| sheet.beside(index, *by).is_some_and(|next| sheet.open[next]);
        [[0, 0], [1, 0], [0, 1], [1, 1]].iter().all(is_open) && sheet.slope(index) < CLIFF
    };
    for start in 0..lands.len() {
        let (mut left, mut size) = (vec![start], 0);
        while let Some(index) = left.pop() {
            if lands[index] == 0 && is_wide(index) {
                (lands[index], size) = (sizes.len(), size + 1);
                left.extend([[1, 0], [-1, 0], [0, 1], [0, -1]].into_iter().filter_map(|by| sheet.beside(index, by)));
            }
        }
        sizes.extend((size > 0).then_some(size));
    }
    let land_of = |&(at, radius): &(Point, f32)| {
        sheet.grid.within(at, radius).map(|index| lands[index]).max_by_key(|&it| sizes[it])
    };
    let chosen =
        others.iter().filter_map(land_of).find(|&land| land > 0).or((0..sizes.len()).max_by_key(|&it| sizes[it]));
    lands.iter().map(|&land| Some(land) == chosen).collect()
}

/// About how many metres each sample is from a river, a lake or the sea.
fn distances_to_water(sheet: &Sheet) -> Vec<f32> {
    let (grid, pitch) = (sheet.grid, sheet.grid.pitch());
    let is_wet = |index: usize| sheet.water_distance[index] < pitch / 2.0 || sheet.heights[index] <= sheet.shore;
    let mut distances = Vec::from_iter((0..grid.len()).map(|index| if is_wet(index) { 0.0 } else { 1e6 }));
    let sweeps = (0..grid.len()).map(|index| (index, -1)).chain((0..grid.len()).rev().map(|index| (index, 1)));
    for (index, way) in sweeps {
        for (by, run) in [([way, 0], 1.0), ([0, way], 1.0), ([way, way], 1.4), ([-way, way], 1.4)] {
            let through = sheet.beside(index, by).map_or(f32::MAX, |next| distances[next] + run * pitch);
            distances[index] = math::min(distances[index], through);
        }
    }
    distances
}
