//! Makes every level of a prop show its tint, however much of its dark inside can be seen.

use glam::{Vec2, Vec3, vec3};

use crate::mesh::sculpt::{heading, up};
use crate::prop::PropPart;

/// Pixels along each side of a view.
const SIDE: usize = 40;

/// Scales the colours of the tinted parts, so that what is seen of them averages 1.
pub(super) fn balance(parts: &mut [PropPart]) {
    let views = [(0.03, 0.1), (0.36, 0.35), (0.7, 0.9)].map(|(turn, rise)| (heading(turn) + up(rise)).normalize());
    let seen: Vec<Vec3> = views.into_iter().flat_map(|towards_eye| tinted_pixels(parts, towards_eye)).collect();
    let gain = seen.len() as f32 / seen.iter().sum::<Vec3>();
    for colour in parts.iter_mut().filter(|part| part.is_tinted).flat_map(|part| &mut part.colours) {
        *colour = (Vec3::from(*colour) * gain).into();
    }
}

/// The colours of the pixels that show a tinted part above the ground, in a small view from far away.
fn tinted_pixels(parts: &[PropPart], towards_eye: Vec3) -> Vec<Vec3> {
    let right = Vec3::Y.cross(towards_eye).normalize();
    let upwards = towards_eye.cross(right);
    let project = |&at: &[f32; 3]| vec3(right.dot(at.into()), upwards.dot(at.into()), towards_eye.dot(at.into()));
    let tinted = || parts.iter().filter(|part| part.is_tinted);
    let points = tinted().flat_map(|part| &part.positions).map(|at| project(at).truncate());
    let [least, most] =
        points.fold([Vec2::INFINITY, Vec2::NEG_INFINITY], |[low, high], at| [low.min(at), high.max(at)]);
    let (origin, zoom) = (least.extend(0.0), ((SIDE - 1) as f32 / (most - least)).extend(1.0));

    let mut pixels = vec![(f32::NEG_INFINITY, None); SIDE * SIDE];
    for part in tinted() {
        let points: Vec<Vec3> = part.positions.iter().map(|at| (project(at) - origin) * zoom).collect();
        for triangle in part.indices.chunks_exact(3) {
            let corners = [0, 1, 2].map(|n| triangle[n] as usize);
            let [a, b, c] = corners.map(|n| points[n].truncate());
            let (low, high, area) = (a.min(b).min(c), a.max(b).max(c), (b - a).perp_dot(c - a));
            let span = |low: f32, high: f32| low as usize + 1..=high as usize;
            for (x, y) in span(low.y, high.y).flat_map(|y| span(low.x, high.x).map(move |x| (x, y))) {
                let [a, b, c] = [a, b, c].map(|corner| corner - Vec2::new(x as f32, y as f32));
                let weights = vec3(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / area;
                if !weights.cmpge(Vec3::ZERO).all() {
                    continue;
                }
                let blend = |of: &dyn Fn(usize) -> f32| weights.dot(corners.map(of).into());
                let depth = blend(&|n| points[n].z);
                if depth > pixels[y * SIDE + x].0 && blend(&|n| part.positions[n][1]) >= 0.0 {
                    let colour = [0, 1, 2].map(|channel| blend(&|n| part.colours[n][channel]));
                    pixels[y * SIDE + x] = (depth, Some(Vec3::from(colour)));
                }
            }
        }
    }
    pixels.into_iter().filter_map(|(_, colour)| colour).collect()
}
