//! Cheaper levels of a model, by clustering its vertices on a grid.

use std::collections::{HashMap, HashSet};

use glam::{Vec2, Vec3};
use seamkit_contract::Colour;

use super::{append, bounds, crown, like};
use crate::prop::PropPart;

/// The cells along a part's longest side that are tried.
const GRIDS: [f32; 14] = [2.0, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0, 12.0, 16.0, 20.0, 26.0, 34.0, 46.0, 62.0];
/// A part may keep so many triangles, however small it is.
const LEAST_TRIANGLES: usize = 12;
/// With fewer triangles than this, foliage is one shape.
const LEAFY: usize = 300;
/// Any more would give a trunk the width of its limbs, and a ball the corners of its box.
const MOST_WIDENING: f32 = 1.3;
/// Where a triangle's image is sampled, as the weights of its second and third corner.
const SAMPLES: [[f32; 2]; 7] =
    [[0.33, 0.33], [0.1, 0.1], [0.8, 0.1], [0.1, 0.8], [0.45, 0.1], [0.1, 0.45], [0.45, 0.45]];

/// The parts with about `most` triangles in all, which they share by their areas.
pub(super) fn each(parts: &[PropPart], most: usize) -> Vec<PropPart> {
    let areas: Vec<f32> = parts.iter().map(|part| triangles(part).map(|it| area(part, it).length()).sum()).collect();
    let all: f32 = areas.iter().sum();
    let simpler = parts.iter().zip(areas).map(|(part, area)| {
        let most = ((most as f32 * area / all) as usize).max(LEAST_TRIANGLES);
        if part.indices.len() <= 3 * most {
            return part.clone();
        }
        if part.is_foliage && part.image.is_none() && most < LEAFY {
            return crown::round(part, most);
        }
        let fitting = GRIDS.partition_point(|&cells| Clusters::of(part, cells).triangles.len() <= most);
        Clusters::of(part, GRIDS[fitting.max(1) - 1]).part(part)
    });
    simpler.filter(|part| !part.indices.is_empty()).collect()
}

/// The parts with their images' colours on their vertices, merged as far as tint and foliage allow.
pub(super) fn baked(parts: &[PropPart]) -> Vec<PropPart> {
    let mut merged: Vec<PropPart> = Vec::new();
    for part in parts {
        // A few large cards are nothing without their holes.
        if part.cutout.is_some() && part.indices.len() <= 3 * LEAST_TRIANGLES {
            merged.push(part.clone());
            continue;
        }
        let plain = PropPart { image: None, cutout: None, uvs: Vec::new(), colours: colours(part), ..part.clone() };
        match merged
            .iter_mut()
            .find(|it| (it.is_tinted, it.is_foliage, it.cutout) == (part.is_tinted, part.is_foliage, None))
        {
            Some(all) => append(all, plain),
            None => merged.push(plain),
        }
    }
    merged
}

/// Each vertex's colour times the mean of what shows of the image on its triangles.
fn colours(part: &PropPart) -> Vec<[f32; 3]> {
    let Some(image) = &part.image else { return part.colours.clone() };
    let (mut sums, mut all) = (vec![(Vec3::ZERO, 0.0); part.colours.len()], (Vec3::ZERO, 0.0));
    for corners in triangles(part) {
        let [a, b, c] = corners.map(|corner| Vec2::from(part.uvs[corner]));
        for [towards_b, towards_c] in SAMPLES {
            let uv = a + (b - a) * towards_b + (c - a) * towards_c;
            let [x, y] =
                [0, 1].map(|n| (((uv[n] - uv[n].floor()) * image.size[n] as f32) as usize).min(image.size[n] - 1));
            let [r, g, b, alpha] = image.pixels[y * image.size[0] + x];
            if f32::from(alpha) >= 255.0 * part.cutout.unwrap_or(0.0) {
                let add = |(sum, count): (Vec3, f32)| (sum + Vec3::from(Colour { r, g, b }.linear()), count + 1.0);
                corners.into_iter().for_each(|corner| sums[corner] = add(sums[corner]));
                all = add(all);
            }
        }
    }
    let mean = |(sum, count): (Vec3, f32)| (count > 0.0).then(|| sum / count);
    let shown = sums.into_iter().map(|sum| mean(sum).or(mean(all)).unwrap_or(Vec3::ONE));
    shown.zip(&part.colours).map(|(shown, &own)| (shown * Vec3::from(own)).into()).collect()
}

fn triangles(part: &PropPart) -> impl Iterator<Item = [usize; 3]> {
    part.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|corner| corner as usize))
}

fn area(part: &PropPart, corners: [usize; 3]) -> Vec3 {
    let [a, b, c] = corners.map(|corner| Vec3::from(part.positions[corner]));
    (b - a).cross(c - a)
}

struct Clusters {
    /// The cell of each vertex.
    cells: Vec<u32>,
    /// One triangle for each three cells that any joins.
    triangles: Vec<[usize; 3]>,
}

impl Clusters {
    fn of(part: &PropPart, along: f32) -> Clusters {
        let [least, most] = bounds(std::slice::from_ref(part));
        let size = (most - least).max(Vec3::splat(1e-6));
        // Each side has two cells at least. Four meet on the upright through the origin, so that a trunk keeps a width.
        let counts = (size * along / size.max_element()).round().max(Vec3::splat(2.0));
        let wall = |n: usize| {
            let is_round_origin = n != 1 && (least[n] + most[n]).abs() < size[n] / 2.0;
            let origin = if is_round_origin { -least[n] / size[n] * counts[n] } else { 0.0 };
            origin - origin.round()
        };
        let shift = Vec3::new(wall(0), wall(1), wall(2));
        let cell = |&at: &[f32; 3]| {
            let cell = ((Vec3::from(at) - least) / size * counts - shift).min(counts - 1.0).as_uvec3();
            cell.x << 16 | cell.y << 8 | cell.z
        };
        let cells: Vec<u32> = part.positions.iter().map(cell).collect();
        let mut seen = HashSet::new();
        let triangles = triangles(part).filter(|corners| {
            let mut key @ [a, b, c] = corners.map(|corner| cells[corner]);
            // Foliage shows from both sides, so the order of its corners does not count.
            if part.is_foliage {
                key.sort_unstable();
            }
            let first = (0..3).min_by_key(|&n| key[n]).unwrap_or(0);
            key.rotate_left(first);
            a != b && b != c && c != a && seen.insert(key)
        });
        Clusters { triangles: triangles.collect(), cells }
    }

    fn part(&self, whole: &PropPart) -> PropPart {
        let mut sums: HashMap<u32, ([Vec3; 3], f32)> = HashMap::new();
        // By area, so that twigs with many vertices do not outweigh a trunk.
        let weights = triangles(whole).flat_map(|it| it.map(|vertex| (vertex, area(whole, it).length().max(1e-12))));
        let weights = Vec::from_iter(weights);
        for &(vertex, weight) in &weights {
            let ([position, normal, colour], count) = sums.entry(self.cells[vertex]).or_default();
            *position += Vec3::from(whole.positions[vertex]) * weight;
            *normal += Vec3::from(whole.normals[vertex]) * weight;
            *colour += Vec3::from(whole.colours[vertex]) * weight;
            *count += weight;
        }
        let (mut part, mut known) = (like(whole), HashMap::new());
        for &vertex in self.triangles.as_flattened() {
            // With an image, a triangle keeps its own place in it.
            let key = if whole.image.is_some() { vertex as u32 } else { self.cells[vertex] };
            let index = *known.entry(key).or_insert_with(|| {
                let ([position, normal, colour], count) = sums[&self.cells[vertex]];
                part.positions.push((position / count).into());
                part.normals.push(normal.normalize_or(Vec3::Y).into());
                part.colours.push((colour / count).into());
                part.uvs.extend(whole.uvs.get(vertex));
                part.positions.len() as u32 - 1
            });
            part.indices.push(index);
        }
        swell(&mut part, whole);
        part
    }
}

/// Means lie inside a shape, so it is stretched back to the height that it had, and widened a little within its box.
fn swell(part: &mut PropPart, whole: &PropPart) {
    let [[least, most], [whole_least, whole_most]] = [&*part, whole].map(|it| bounds(std::slice::from_ref(it)));
    let factor = (whole_most - whole_least) / (most - least).max(Vec3::splat(1e-6));
    let (middle, wider) = ((least + most) / 2.0, factor.min(Vec3::splat(MOST_WIDENING)));
    for at in &mut part.positions {
        let swollen =
            (middle + (Vec3::from(*at) - middle) * wider).with_y(whole_least.y + (at[1] - least.y) * factor.y);
        *at = swollen.max(whole_least).min(whole_most).into();
    }
}
