//! Where a ray first meets the ground.
//!
//! The ray is walked over chunks, then over cells, and is clipped to each triangle as seen from above. Every square
//! and triangle counts as [`SLACK`] wider than it is, so neighbours overlap and no rounding lets a ray between them.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};
use seamkit_contract::{CHUNK_SIZE, Chunk, ChunkPos, Crossing, Fault, HEIGHT_LIMIT};

use super::cache::Built;
use super::query::Probe;
use super::terrain::Terrain;

/// How far a ray is followed across a world of more than 2^20 chunks, in metres on the map.
pub const ENDLESS_RAY_METRES: f64 = 16_384.0;

/// Metres. An `f64` steps by 2e-9 at 10,000 km.
const SLACK: f64 = 1e-7;
const CHUNK: f64 = CHUNK_SIZE as f64;

/// Where a ray met the ground or a bridge.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RayHit {
    /// Metres along the ray.
    pub distance: f64,
    /// `[x, y, z]` in world metres.
    pub point: [f64; 3],
    /// The ground there, or under that point of a bridge.
    pub ground: Probe,
    /// The bridge, if it met one.
    pub bridge: Option<Arc<Crossing>>,
}

/// The part of a line from `near` to `far` metres along its unit direction.
#[derive(Clone, Copy)]
struct Ray {
    origin: DVec3,
    direction: DVec3,
    near: f64,
    far: f64,
}

impl Terrain {
    /// Where a ray first meets the triangles of [`Mesh::ground`](crate::Mesh::ground) or of
    /// [`Mesh::bridges`](crate::Mesh::bridges), from above or below, within `reach` metres. It passes through holes, water and scatter.
    ///
    /// `origin` is `[x, y, z]` in world metres, and `direction` may have any length but 0. The chunks on the way are
    /// built, so keep `reach` short. It may be infinite, but in a world of more than 2^20 chunks a ray ends after
    /// 16,384 m on the map. A ray that is not finite meets nothing.
    ///
    /// # Errors
    /// If a kit breaks the contract in a chunk on the way.
    pub fn cast_ray(&self, origin: [f64; 3], direction: [f64; 3], reach: f64) -> Result<Option<RayHit>, Fault> {
        let Some((skipped, ray)) = Ray::new(origin, direction, reach).and_then(|ray| self.enter(ray)) else {
            return Ok(None);
        };
        let mut first: Option<RayHit> = None;
        for ([x, z], part) in ray.squares(CHUNK) {
            if first.as_ref().is_some_and(|hit| hit.distance <= part.near) {
                break;
            }
            let Some(built) = self.built(ChunkPos::new(x, z))? else { continue };
            let hits = first.into_iter().chain(part.hit_chunk(&built)).chain(part.hit_bridge(&built));
            first = hits.min_by(|a, b| a.distance.total_cmp(&b.distance));
        }
        Ok(first.map(|hit| RayHit { distance: skipped + hit.distance, ..hit }))
    }

    /// The metres to where a ray enters the box round the world, and the part inside as a ray that starts there.
    fn enter(&self, ray: Ray) -> Option<(f64, Ray)> {
        let [west, north] = self.extent.at.origin().metres();
        let [east, south] = self.extent.last().offset(1, 1).origin().metres();
        let (low, high) =
            (DVec3::new(west, -f64::from(HEIGHT_LIMIT), north), DVec3::new(east, HEIGHT_LIMIT.into(), south));
        let inside = (0..3).try_fold(ray, |ray, axis| ray.between(axis, low[axis], high[axis]))?;
        let mut far = (inside.far - inside.near).min(low.distance(high) + 1.0);
        if self.unedited.chunk_count().is_err() {
            far = far.min(ENDLESS_RAY_METRES / ray.direction.xz().length());
        }
        // From very far away, rounding can miss the box.
        let origin = Some(ray.at(inside.near)).filter(|at| at.clamp(low, high).abs_diff_eq(*at, 1.0))?;
        Some((inside.near, Ray { origin, near: 0.0, far, ..ray }))
    }
}

impl Ray {
    fn new(origin: [f64; 3], direction: [f64; 3], reach: f64) -> Option<Ray> {
        let (origin, direction) = (DVec3::from(origin), DVec3::from(direction));
        // Scaled first, so that the squares neither overflow nor vanish.
        let direction = (direction / direction.abs().max_element()).try_normalize()?;
        (origin.is_finite() && reach >= 0.0).then_some(Ray { origin, direction, near: 0.0, far: reach })
    }

    fn at(self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// The part where `start + rate * distance` metres is not below 0.
    fn clip(mut self, start: f64, rate: f64) -> Option<Ray> {
        let start = start + SLACK;
        if rate > 0.0 {
            self.near = self.near.max(-start / rate);
        } else if rate < 0.0 {
            self.far = self.far.min(-start / rate);
        } else if start < 0.0 {
            return None;
        }
        (self.near <= self.far).then_some(self)
    }

    fn between(self, axis: usize, low: f64, high: f64) -> Option<Ray> {
        let (start, rate) = (self.origin[axis], self.direction[axis]);
        self.clip(start - low, rate)?.clip(high - start, -rate)
    }

    /// Each strip of `size` metres across an axis that it touches, in the order of entry, with the part there.
    fn strips(self, axis: usize, size: f64) -> impl Iterator<Item = (i32, Ray)> {
        let step = if self.direction[axis] < 0.0 { -1 } else { 1 };
        let strip = |distance, out: i32| ((self.at(distance)[axis] + f64::from(out) * SLACK) / size).floor() as i32;
        let (first, last) = (strip(self.near, -step), strip(self.far, step));
        (0..=(last - first) * step).map(move |n| first + n * step).filter_map(move |index| {
            Some((index, self.between(axis, f64::from(index) * size, f64::from(index + 1) * size)?))
        })
    }

    /// Each square of `size` metres that it touches, with the part there. They come in rows across its main direction,
    /// so a ray along a line between squares takes both sides in step.
    fn squares(self, size: f64) -> impl Iterator<Item = ([i32; 2], Ray)> {
        let along_x = self.direction.x.abs() >= self.direction.z.abs();
        let [main, cross] = if along_x { [0, 2] } else { [2, 0] };
        self.strips(main, size).flat_map(move |(a, row)| {
            row.strips(cross, size).map(move |(b, part)| (if along_x { [a, b] } else { [b, a] }, part))
        })
    }

    fn hit_chunk(self, built: &Built) -> Option<RayHit> {
        let (chunk, [x, z]) = (&built.chunk, built.chunk.pos.origin().metres());
        let local = Ray { origin: self.origin - DVec3::new(x, 0.0, z), ..self };
        let (pitch, cells) = (f64::from(chunk.pitch.metres()), 0..chunk.pitch.cells() as i32);
        let mut first: Option<(f64, [usize; 2])> = None;
        for (cell, part) in local.between(1, built.span[0], built.span[1])?.squares(pitch) {
            if first.is_some_and(|(distance, _)| distance <= part.near) {
                break;
            }
            let [i, j] = cell.map(|index| index as usize);
            if cell.iter().all(|index| cells.contains(index)) && !chunk.is_hole(i, j) && part.may_hit(chunk, i, j) {
                let hits = chunk.cell(i, j).filter_map(|corners| part.hit_triangle(chunk, corners));
                first = first.into_iter().chain(hits.map(|at| (at, [i, j]))).min_by(|a, b| a.0.total_cmp(&b.0));
            }
        }
        let (distance, [i, j]) = first?;
        // The slack can put the point just outside its cell, where there may be no ground.
        let inside = |metres: f64, cell: usize| {
            let [low, high] = [cell, cell + 1].map(|line| line as f32 * pitch as f32);
            (metres as f32).clamp(low, high.next_down())
        };
        let triangle_point = chunk.triangle_point(inside(local.at(distance).x, i), inside(local.at(distance).z, j))?;
        Some(RayHit {
            distance,
            point: self.at(distance).into(),
            ground: Probe { chunk: chunk.clone(), triangle_point },
            bridge: None,
        })
    }

    fn hit_bridge(self, built: &Built) -> Option<RayHit> {
        let (chunk, [x, z]) = (&built.chunk, built.chunk.pos.origin().metres());
        let local = Ray { origin: self.origin - DVec3::new(x, 0.0, z), ..self };
        let hits = built.bridges.iter().filter_map(|bridge| {
            let [low, high] = bridge.bounds;
            let part = (0..3).try_fold(local, |ray, axis| ray.between(axis, low[axis], high[axis]))?;
            Some((bridge.hit(part.origin, part.direction, [part.near, part.far])?, &bridge.crossing))
        });
        let (distance, bridge) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let [x, z] = local.at(distance).xz().to_array().map(|it| (it as f32).clamp(0.0, (CHUNK as f32).next_down()));
        let ground = Probe { chunk: chunk.clone(), triangle_point: chunk.triangle_point(x, z)? };
        Some(RayHit { distance, point: self.at(distance).into(), ground, bridge: Some(bridge.clone()) })
    }

    /// False if it passes wholly over or under a cell's corners. A cell on a stitched side has more vertices than those.
    fn may_hit(self, chunk: &Chunk, i: usize, j: usize) -> bool {
        let (side, outermost) = (chunk.side(), [0, chunk.pitch.cells() - 1]);
        let corners = [0, 1, side, side + 1].map(|step| metres(chunk, j * side + i + step));
        let [low, high] = [f64::min, f64::max].map(|pick| corners.into_iter().fold(corners[0], pick));
        self.between(1, low, high).is_some()
            || (chunk.is_stitched() && (outermost.contains(&i) || outermost.contains(&j)))
    }

    fn hit_triangle(self, chunk: &Chunk, corners: [usize; 3]) -> Option<f64> {
        let points = corners.map(|index| {
            let [x, z] = chunk.place(index);
            DVec3::new(x.into(), metres(chunk, index), z.into())
        });
        let over = (0..3).try_fold(self, |ray, n| {
            let edge = points[(n + 1) % 3] - points[n];
            let inwards = DVec2::new(edge.z, -edge.x).normalize();
            ray.clip((ray.origin - points[n]).xz().dot(inwards), ray.direction.xz().dot(inwards))
        })?;
        let normal = (points[1] - points[0]).cross(points[2] - points[0]).normalize();
        let (start, rate) = ((self.origin - points[0]).dot(normal), self.direction.dot(normal));
        let on = over.clip(start, rate)?.clip(-start, -rate)?;
        // A ray that lies in the triangle's plane meets it where it comes in.
        Some(if rate.abs() < SLACK { on.near } else { (-start / rate).clamp(on.near, on.far) + 0.0 })
    }
}

fn metres(chunk: &Chunk, index: usize) -> f64 {
    f64::from(chunk.heights[index].to_bits()) / 65536.0
}
