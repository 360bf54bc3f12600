//! The nearest place where something can stand.

use std::collections::BTreeMap;

use glam::{DVec2, Vec3, dvec2};
use seamkit_contract::{CHUNK_SIZE, ChunkPos, Collider, Fault, Point, limits, sort};

use super::query::Probe;
use super::terrain::Terrain;
use crate::colliders::Obstacle;
use crate::layout::Extent;

const CHUNK: f64 = CHUNK_SIZE as f64;
/// An obstacle of the next chunk is looked for within so many metres.
const WIDEST_OBSTACLE: f64 = 8.0;

/// What [`Terrain::spawn_point`] looks for. Start from the default and change the fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footing {
    /// The metres round the place that must be dry, level and clear, up to [`Footing::WIDEST`]. The default is 1.
    pub radius: f32,
    /// The steepest rise over run that counts as level. The default is 0.2, about 11°.
    pub slope: f32,
    /// How many metres away it may lie, up to [`Footing::FURTHEST`]. The default is 256.
    pub reach: f32,
}

impl Footing {
    /// A greater `radius` counts as this.
    pub const WIDEST: f32 = 32.0;
    /// A greater `reach` counts as this.
    pub const FURTHEST: f32 = 2048.0;
}

impl Default for Footing {
    fn default() -> Footing {
        Footing { radius: 1.0, slope: 0.2, reach: 256.0 }
    }
}

struct Search<'a> {
    terrain: &'a Terrain,
    radius: f64,
    slope: f32,
    /// The middle and the radius, as seen from above, of each obstacle of a chunk.
    obstacles: BTreeMap<ChunkPos, Vec<(DVec2, f64)>>,
    /// The last few points that were no footing. One of them usually rules out the next place too.
    flaws: [DVec2; 8],
}

impl Terrain {
    /// The nearest place to a point that is dry, level and clear, as `[x, y, z]` in world metres, if there is one within
    /// reach. Clear ground has no hole, no obstacle and no bridge over it.
    ///
    /// It is the point itself if that will do, and else has whole metres for x and z. The chunks on the way are built.
    ///
    /// # Errors
    /// If a kit breaks the contract in one of those.
    pub fn spawn_point(&self, x: f64, z: f64, footing: Footing) -> Result<Option<[f64; 3]>, Fault> {
        let (from, reach) = (dvec2(x, z), f64::from(footing.reach.clamp(0.0, Footing::FURTHEST)));
        let is_in_range = [x, z].iter().all(|&metres| limits::POSITION.contains(&(metres as f32)));
        if !is_in_range || [footing.radius, footing.slope, footing.reach].iter().any(|it| it.is_nan()) {
            return Ok(None);
        }
        let (radius, flaws) = (footing.radius.clamp(0.0, Footing::WIDEST).into(), [DVec2::INFINITY; _]);
        let mut search = Search { terrain: self, radius, slope: footing.slope, obstacles: BTreeMap::new(), flaws };
        if let Some(place) = search.try_at(from)? {
            return Ok(Some(place));
        }
        let mut chunks = Vec::from_iter(chunks_near(from, reach).filter(|&pos| self.contains(pos)));
        sort::by(&mut chunks, |&a, &b| distance(a, from).total_cmp(&distance(b, from)));
        let (mut least, mut nearest) = (reach.next_up(), None);
        for pos in chunks {
            if distance(pos, from) >= least {
                break;
            }
            let corner = DVec2::from(pos.origin().metres());
            for at in
                (0..CHUNK_SIZE * CHUNK_SIZE).map(|n| corner + dvec2((n % CHUNK_SIZE).into(), (n / CHUNK_SIZE).into()))
            {
                if at.distance(from) < least
                    && let Some(place) = search.try_at(at)?
                {
                    (least, nearest) = (at.distance(from), Some(place));
                }
            }
        }
        Ok(nearest)
    }
}

impl Search<'_> {
    fn try_at(&mut self, at: DVec2) -> Result<Option<[f64; 3]>, Fault> {
        if self.flaws.iter().any(|flaw| flaw.distance(at) <= self.radius) {
            return Ok(None);
        }
        let Some(probe) = self.terrain.probe(at.x, at.y)?.filter(|probe| self.bears(probe)) else { return Ok(None) };
        let is_good = self.is_clear(at)? && self.is_sound(at, probe.chunk.pitch.metres().into())?;
        Ok(is_good.then(|| [at.x, probe.height(), at.y]))
    }

    /// Whether both triangles of every cell within the radius bear.
    fn is_sound(&mut self, at: DVec2, pitch: f64) -> Result<bool, Fault> {
        let [low, high] = [-self.radius, self.radius].map(|reach| ((at + reach) / pitch).floor().as_ivec2());
        for corner in (low.y..=high.y).flat_map(|j| (low.x..=high.x).map(move |i| dvec2(i.into(), j.into()) * pitch)) {
            if at.clamp(corner, corner + pitch).distance(at) >= self.radius {
                continue;
            }
            for point in [dvec2(0.25, 0.75), dvec2(0.75, 0.25)].map(|share| corner + share * pitch) {
                if !self.terrain.probe(point.x, point.y)?.is_some_and(|probe| self.bears(&probe)) {
                    self.flaws.rotate_right(1);
                    self.flaws[0] = point;
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn bears(&self, probe: &Probe) -> bool {
        let (chunk, corners) = (&probe.chunk, probe.triangle_point.corners);
        let [dx, dz] = chunk.gradient(corners);
        !corners.iter().any(|&corner| chunk.is_wet(corner))
            && (dx * dx + dz * dz).sqrt() <= self.slope
            && probe.bridge().is_none()
    }

    fn is_clear(&mut self, at: DVec2) -> Result<bool, Fault> {
        for pos in chunks_near(at, self.radius + WIDEST_OBSTACLE) {
            if !self.obstacles.contains_key(&pos) {
                let all = self.terrain.built(pos)?.map(|built| Obstacle::all_of(&built.chunk)).unwrap_or_default();
                self.obstacles.insert(pos, all.iter().map(|obstacle| circle(obstacle, pos)).collect());
            }
            if self.obstacles[&pos].iter().any(|(middle, radius)| middle.distance(at) < radius + self.radius) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// A circle that holds an obstacle as seen from above, however it leans.
fn circle(obstacle: &Obstacle, pos: ChunkPos) -> (DVec2, f64) {
    let lean = (glam::Quat::from_array(obstacle.rotation) * Vec3::Y).with_y(0.0).length();
    let radius = match obstacle.shape {
        Collider::Cylinder { radius, height } => radius + 0.5 * height * lean,
        Collider::Box { size: [x, y, z] } => 0.5 * ((x * x + z * z).sqrt() + y * lean),
        _ => 0.0,
    };
    (DVec2::from(pos.origin().metres()) + dvec2(obstacle.centre[0].into(), obstacle.centre[2].into()), radius.into())
}

/// The chunks that have some part within so many metres of a point.
fn chunks_near(at: DVec2, metres: f64) -> impl Iterator<Item = ChunkPos> {
    let square = Extent::new(Point::new(at.x, at.y).chunk(), [1; 2]).grown((metres / CHUNK) as u32 + 1);
    square.chunks().filter(move |&pos| distance(pos, at) <= metres)
}

fn distance(pos: ChunkPos, at: DVec2) -> f64 {
    let corner = DVec2::from(pos.origin().metres());
    at.clamp(corner, corner + CHUNK).distance(at)
}
