//! Which samples a triangle covers.

use glam::{Vec3, Vec4};

/// Rows wider than this many samples are first narrowed to the triangle, so that slivers cost no more than their area.
const WIDE: usize = 8;

/// Calls `visit` with the index and the three corners' shares of each sample whose centre the triangle covers.
///
/// A sample on an edge belongs to both triangles, and they compute that edge to the same bits, so meshes have no cracks.
#[inline]
pub(crate) fn cover(corners: [Vec4; 3], [width, height]: [usize; 2], mut visit: impl FnMut(usize, Vec3)) {
    let [a, b, c] = corners;
    let (least, most) = (a.min(b).min(c), a.max(b).max(c));
    let span = |from: f32, to: f32, limit: usize| (from + 0.499) as usize..((to + 0.501) as usize).min(limit);
    let (columns, rows) = (span(least.x, most.x, width), span(least.y, most.y, height));
    if columns.is_empty() || rows.is_empty() {
        return;
    }
    let (xs, ys) = ([a.x, b.x, c.x].map(f64::from), [a.y, b.y, c.y].map(f64::from));
    let area = (xs[1] - xs[0]) * (ys[2] - ys[0]) - (xs[2] - xs[0]) * (ys[1] - ys[0]);
    if area == 0.0 {
        return;
    }
    let per_area = 1.0 / area;
    for row in rows {
        let y = row as f64 + 0.5;
        let [ay, by, cy] = [ys[0] - y, ys[1] - y, ys[2] - y];
        let mut columns = columns.clone();
        if columns.len() > WIDE {
            let [from, to] = crossings(xs, [ay, by, cy]);
            columns = columns.start.max((from - 1.0) as usize)..columns.end.min((to + 1.0) as usize);
        }
        for column in columns {
            let x = column as f64 + 0.5;
            let [ax, bx, cx] = [xs[0] - x, xs[1] - x, xs[2] - x];
            let (u, v, w) =
                ((bx * cy - cx * by) * per_area, (cx * ay - ax * cy) * per_area, (ax * by - bx * ay) * per_area);
            if u >= 0.0 && v >= 0.0 && w >= 0.0 {
                visit(row * width + column, Vec3::new(u as f32, v as f32, w as f32));
            }
        }
    }
}

/// The least and the greatest x at which a triangle meets the line y = 0.
fn crossings(xs: [f64; 3], ys: [f64; 3]) -> [f64; 2] {
    let edges = [(0, 1), (1, 2), (2, 0)].into_iter().filter(|&(a, b)| ys[a] * ys[b] <= 0.0 && ys[a] != ys[b]);
    let places = edges.map(|(a, b)| xs[a] + (xs[b] - xs[a]) * ys[a] / (ys[a] - ys[b]));
    places.fold([f64::INFINITY, f64::NEG_INFINITY], |[least, most], x| [least.min(x), most.max(x)])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn corner(x: f32, y: f32) -> Vec4 {
        Vec4::new(x, y, 0.0, 1.0)
    }

    #[test]
    fn a_fan_that_overhangs_the_grid_leaves_no_sample_out() {
        let rim = [corner(-9.5, -9.5), corner(20.5, -30.0), corner(70.3, -4.1), corner(55.5, 55.5), corner(-7.0, 48.0)];
        let mut covered = [false; 40 * 40];
        for n in 0..rim.len() {
            cover([corner(20.5, 20.5), rim[n], rim[(n + 1) % rim.len()]], [40, 40], |index, _| covered[index] = true);
        }
        assert!(covered.iter().all(|&covered| covered));
    }

    #[test]
    fn only_the_samples_inside_are_visited() {
        let mut visited = Vec::new();
        cover([corner(0.0, 0.0), corner(0.0, 2.2), corner(2.2, 0.0)], [4, 4], |index, _| visited.push(index));
        assert_eq!(visited, [0, 1, 4]);
    }
}
