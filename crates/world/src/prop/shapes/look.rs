//! Makes every level of a prop show its tint, however much of its dark inside can be seen.

use glam::{Vec2, Vec3, vec2, vec3};

use crate::mesh::sculpt::{heading, up};
use crate::prop::PropPart;

/// Pixels along each side of a view.
const SIDE: usize = 32;

/// Scales the colours of the tinted parts, so that what is seen of them averages 1. What grows in a crowd, with a copy
/// every `spacing` metres, shows little but its top.
pub(super) fn balance(parts: &mut [PropPart], spacing: Option<f32>) {
    let views = [(0.03, 0.15), (0.36, 0.35), (0.7, 0.8)].map(|(turn, rise)| (heading(turn) + up(rise)).normalize());
    let seen: Vec<Vec3> = views.into_iter().flat_map(|view| tinted_pixels(parts, view, spacing)).collect();
    let gain = seen.len() as f32 / seen.iter().sum::<Vec3>();
    for colour in parts.iter_mut().filter(|part| part.is_tinted).flat_map(|part| &mut part.colours) {
        *colour = (Vec3::from(*colour) * gain).into();
    }
}

/// The colours of the pixels that show a tinted part above the ground, in a small view from far away.
fn tinted_pixels(parts: &[PropPart], towards_eye: Vec3, spacing: Option<f32>) -> Vec<Vec3> {
    let right = Vec3::Y.cross(towards_eye).normalize();
    let upwards = towards_eye.cross(right);
    let project = |&at: &[f32; 3]| vec2(right.dot(at.into()), upwards.dot(at.into()));
    let tinted = || parts.iter().filter(|part| part.is_tinted);
    let points = tinted().flat_map(|part| &part.positions).map(project);
    let [least, most] =
        points.fold([Vec2::INFINITY, Vec2::NEG_INFINITY], |[low, high], at| [low.min(at), high.max(at)]);
    // The picture wraps round, so one that is smaller than the prop shows it among its copies.
    let zoom = SIDE as f32 / spacing.map_or(most - least, |spacing| vec2(1.0, towards_eye.y) * spacing);

    // The eye looks down, so of two points on its ray the higher is the nearer.
    let mut pixels = vec![(0.0, None); SIDE * SIDE];
    for part in tinted() {
        let points: Vec<Vec2> = part.positions.iter().map(|at| (project(at) - least) * zoom).collect();
        for triangle in part.indices.chunks_exact(3) {
            let corners = [0, 1, 2].map(|n| triangle[n] as usize);
            let [a, b, c] = corners.map(|n| points[n]);
            let (low, high, area) = (a.min(b).min(c), a.max(b).max(c), (b - a).perp_dot(c - a));
            let span = |low: f32, high: f32| low as usize + 1..=high as usize;
            for (x, y) in span(low.y, high.y).flat_map(|y| span(low.x, high.x).map(move |x| (x, y))) {
                let [a, b, c] = [a, b, c].map(|corner| corner - vec2(x as f32, y as f32));
                let weights = vec3(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / area;
                if !weights.cmpge(Vec3::ZERO).all() {
                    continue;
                }
                let blend = |of: &dyn Fn(usize) -> f32| weights.dot(corners.map(of).into());
                let (height, pixel) = (blend(&|n| part.positions[n][1]), &mut pixels[y % SIDE * SIDE + x % SIDE]);
                if height > pixel.0 {
                    let colour = [0, 1, 2].map(|channel| blend(&|n| part.colours[n][channel]));
                    *pixel = (height, Some(Vec3::from(colour)));
                }
            }
        }
    }
    pixels.into_iter().filter_map(|(_, colour)| colour).collect()
}
