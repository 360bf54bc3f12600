//! Boulders: blocks that are cut by planes, split by cracks and chipped at their edges.

use glam::{Vec3, vec3};
use seamkit_contract::math::{self, mix, ramp};

use super::dice::{Dice, mottle, on_ball, share};
use super::draft::{Draft, Stuff, Vertex, beside};
use crate::mesh::sculpt::{heading, up};

/// Stone lies where `normal.dot(at) <= offset`.
#[derive(Clone, Copy)]
struct Plane {
    normal: Vec3,
    offset: f32,
}

impl Plane {
    fn height_of(self, at: Vec3) -> f32 {
        self.normal.dot(at) - self.offset
    }

    fn through(at: Vec3, normal: Vec3) -> Plane {
        Plane { normal, offset: normal.dot(at) }
    }
}

pub(super) fn boulder(it: &mut Draft, dice: &mut Dice) {
    // The way that its cracks face, where they lie, and how many stones lie at its foot.
    let (radii, grain, cracks, stones): (_, _, &[f32], _) = [
        (vec3(0.7, 0.8, 0.58), vec3(1.0, 0.25, 0.3), &[0.24][..], 2),
        (vec3(0.76, 0.78, 0.6), vec3(0.25, 1.0, 0.1), &[0.14, 0.45], 1),
        (vec3(0.72, 0.8, 0.6), Vec3::X, &[], 3),
        (vec3(0.72, 0.82, 0.56), vec3(1.0, -0.45, 0.1), &[-0.3, 0.16], 2),
        (vec3(0.7, 0.8, 0.6), vec3(0.4, 0.3, 1.0), &[-0.2], 1),
    ][it.variant];
    let (centre, grain) = (up(0.16), grain.normalize());
    let whole = block(dice, centre, radii, 16);
    if it.level == 2 {
        return carve(it, dice, &whole, &[]);
    }
    let cracks: Vec<_> =
        cracks.iter().map(|&at| Plane::through(centre + grain * at, (grain + dice.nudge(0.15)).normalize())).collect();
    for piece in 0..=cracks.len() {
        // Each piece has weathered back by its own amount, which leaves a step at the crack.
        let mut planes: Vec<_> =
            whole.iter().map(|&it| Plane { offset: it.offset + dice.jitter(0.055), ..it }).collect();
        planes.extend(cracks.get(piece).map(|&crack| Plane { offset: crack.offset - 0.008, ..crack }));
        planes
            .extend(cracks[..piece].last().map(|crack| Plane { normal: -crack.normal, offset: -crack.offset - 0.008 }));
        carve(it, &mut dice.fork(), &planes, &cracks);
    }
    for n in 0..stones {
        let size = dice.within(0.13, 0.22) * if n == 0 { 1.2 } else { 0.8 };
        let centre = heading(0.1 + 0.13 * (n * n) as f32 + 0.2 * it.variant as f32) * radii * 0.98 + up(0.25 * size);
        let planes = block(dice, centre, vec3(1.0, 0.8, 0.9) * size, 9);
        carve(it, &mut dice.fork(), &planes, &[]);
    }
}

/// Planes that about touch a rounded box, and one for its foot.
fn block(dice: &mut Dice, centre: Vec3, radii: Vec3, count: usize) -> Vec<Plane> {
    let turn = dice.unit();
    let plane = |n| {
        let normal =
            (on_ball(n, count, turn, -0.3) + dice.nudge(0.22) + up(if n == 0 { 1.5 } else { 0.0 })).normalize();
        let reach = mix((normal * radii).length(), (normal * radii).abs().element_sum(), 0.35);
        Plane::through(centre + normal * reach * dice.within(0.76, 0.92), normal)
    };
    let foot = Plane::through(centre - up(0.6 * radii.y), Vec3::NEG_Y);
    (0..count).map(plane).chain([foot]).collect()
}

/// What the other planes leave of the `n`th, counter-clockwise from outside.
fn face(planes: &[Plane], n: usize) -> Vec<Vec3> {
    let Plane { normal, offset } = planes[n];
    let (across, along) = (beside(normal) * 4.0, normal.cross(beside(normal)) * 4.0);
    let mut corners = [across, along, -across, -along].map(|step| normal * offset + step).to_vec();
    for plane in planes[..n].iter().chain(&planes[n + 1..]) {
        let mut kept = Vec::new();
        for (from, to) in edges(&corners) {
            let (start, end) = (plane.height_of(from), plane.height_of(to));
            kept.extend((start <= 0.0).then_some(from));
            kept.extend(((start <= 0.0) != (end <= 0.0)).then(|| from.lerp(to, start / (start - end))));
        }
        corners = kept;
    }
    corners
}

fn edges(corners: &[Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// The solid within some planes.
fn carve(it: &mut Draft, dice: &mut Dice, planes: &[Plane], cracks: &[Plane]) {
    let mut planes = planes.to_vec();
    let corners: Vec<Vec3> = (0..planes.len()).flat_map(|n| face(&planes, n)).collect();
    let size = corners.iter().map(|at| at.distance(corners[0])).fold(0.0, math::max);
    let (chips, turn) = (it.pick([(size * 11.0) as usize, 0, 0]), dice.unit());
    for n in 0..chips {
        let normal = (on_ball(n, chips, turn, -0.4) + dice.nudge(0.3)).normalize();
        let reach = corners.iter().map(|at| at.dot(normal)).fold(f32::MIN, math::max);
        planes.push(Plane { normal, offset: reach - size * dice.within(0.015, 0.05) });
    }
    let moss = [0.7, 0.25, 0.9, 0.0, 0.5][it.variant];
    let vertex = |at: Vec3, normal: Vec3, shade: Vec3| {
        let crack = cracks.iter().map(|crack| ramp(crack.height_of(at).abs(), 0.045, 0.005)).fold(0.0, math::max);
        let stain = 1.0 + 0.24 * mottle(at * vec3(1.3, 3.5, 1.3)) + 0.1 * mottle(at * 6.0);
        let mossy = moss * ramp(0.7 * normal.y + mottle(at * 1.1 + 2.0), 0.5, 0.75);
        let shade = shade * stain * mix(0.5, 1.0, ramp(at.y, -0.1, 0.45)) * (1.0 + 0.12 * normal.y);
        let rough = Vec3::from([0.0, 3.3, 7.1].map(|shift| mottle(at * 2.2 + shift)));
        let colour = shade * Vec3::ONE.lerp(vec3(0.5, 0.64, 0.24), mossy);
        (Vertex { at: at + rough * 0.018, normal: normal + rough * 0.16, colour }, crack)
    };
    for (n, plane) in planes.iter().enumerate() {
        let (corners, tone) = (face(&planes, n), Vec3::splat(1.0 + 0.25 * mottle(plane.normal * 2.0)));
        if corners.len() < 3 {
            continue;
        }
        let is_crack = cracks.iter().any(|crack| crack.normal.dot(plane.normal).abs() > 0.9999);
        if it.level > 0 || plane.normal.y < -0.99 {
            let tone = if is_crack { tone * 0.5 } else { tone };
            it.fan(Stuff::Body, &corners.iter().map(|&at| vertex(at, plane.normal, tone).0).collect::<Vec<_>>());
            continue;
        }
        let middle = corners.iter().sum::<Vec3>() / corners.len() as f32;
        let split = |(from, to): (Vec3, Vec3)| {
            let count = 1 + (from.distance(to) / 0.24) as usize;
            (0..count).map(move |n| from.lerp(to, n as f32 / count as f32))
        };
        let rim: Vec<Vec3> = edges(&corners).flat_map(split).collect();
        // The rim takes the normals of all faces that meet there, so it is lit as a bevel. Wear has made it paler.
        let bevel = |&at: &Vec3| {
            let normal = planes.iter().filter(|it| it.height_of(at) > -1e-4).map(|it| it.normal).sum::<Vec3>();
            let (vertex, crack) = vertex(at, normal.normalize(), Vec3::splat(1.25 + 0.45 * mottle(at * 3.0)));
            Vertex { colour: vertex.colour * (1.0 - 0.72 * crack), ..vertex }
        };
        let inset = |share: f32| {
            let inner = |&at: &Vec3| at.lerp(middle, (0.016 / at.distance(middle)).min(0.4).max(share));
            let tone = tone * if is_crack { 0.55 } else { 1.0 - 0.08 * share };
            rim.iter().map(|at| vertex(inner(at), plane.normal, tone).0).collect()
        };
        it.skin(Stuff::Body, &[rim.iter().map(bevel).collect(), inset(0.0)], true);
        let mut rows: Vec<Vec<Vertex>> = vec![inset(0.0)];
        rows.extend((rim.len() > 7 && !is_crack).then(|| inset(0.5)));
        rows.push(vec![vertex(middle, plane.normal, tone * if is_crack { 0.2 } else { 0.92 }).0; rim.len()]);
        weather(it, dice, rows, plane.normal);
    }
}

/// The inside of a face, as shallow flat facets with spots of lichen.
fn weather(it: &mut Draft, dice: &mut Dice, mut rows: Vec<Vec<Vertex>>, normal: Vec3) {
    if let [_, inner, _] = &mut rows[..] {
        inner
            .iter_mut()
            .for_each(|vertex| vertex.at += dice.nudge(0.025).reject_from(normal) + normal * dice.jitter(0.009));
    }
    let count = rows[0].len();
    for (band, n) in rows.windows(2).flat_map(|band| (0..count).map(move |n| (band, n))) {
        let next = (n + 1) % count;
        for [a, b, c] in [[band[0][n], band[0][next], band[1][n]], [band[0][next], band[1][next], band[1][n]]] {
            let (cross, tone) = ((b.at - a.at).cross(c.at - a.at), 1.0 + dice.jitter(0.035));
            let normal = cross.normalize_or_zero() + normal * 0.5;
            it.fan(Stuff::Body, &[a, b, c].map(|corner| Vertex { normal, colour: corner.colour * tone, ..corner }));
            // The circle within the facet, so that a spot lies flat on it.
            let sides = [(b, c), (c, a), (a, b)].map(|(from, to)| from.at.distance(to.at));
            let round: f32 = sides.iter().sum();
            let (middle, room) =
                ((a.at * sides[0] + b.at * sides[1] + c.at * sides[2]) / round, cross.length() / round);
            if room > 0.015 && middle.y > 0.15 && mottle(middle * 1.2 + 5.0) + dice.jitter(0.1) > 0.36 {
                let (across, radius) = ((b.at - a.at).normalize(), room * dice.within(0.8, 1.3));
                let colour = a.colour * if it.variant % 2 == 1 { vec3(1.2, 1.1, 0.66) } else { vec3(1.08, 1.22, 0.98) };
                let rim = |n: usize| {
                    let spoke = heading(share(n, 7)) * radius * dice.within(0.5, 1.0);
                    let step = across * spoke.x - cross.normalize().cross(across) * spoke.z;
                    Vertex { at: middle + step + normal * 0.003, normal, colour }
                };
                it.fan(Stuff::Body, &(0..7).map(rim).collect::<Vec<_>>());
            }
        }
    }
}
