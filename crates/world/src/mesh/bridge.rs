//! The stand-in of a bridge: stone arches on piers, with a parapet on each side.
//!
//! One cross-section is swept along the deck. Its underside follows the arches, and drops to the bed at each pier.

use glam::{Vec3, vec3};
use seamkit_contract::{CHUNK_SIZE, Chunk, ChunkPos, Colour, Crossing, CrossingKind, Seed, math, rgb, sort};

use super::Mesh;

const STONE: Colour = rgb(0xa39b8b);
const COPING: Colour = rgb(0xc9c2b2);
const SOFFIT: Colour = rgb(0x7d766a);
/// How much darker than its part a stone may be.
const MOTTLE: f32 = 0.13;
/// The usual span, and the thickness of a pier, in metres.
const SPAN: f32 = 14.0;
const PIER: f32 = 1.4;
/// The metres of stone over an arch's crown, and under the bed.
const CROWN: f32 = 0.5;
const FOOTING: f32 = 1.0;
/// A parapet's height and thickness in metres. It stands outside the deck's width.
const PARAPET: [f32; 2] = [0.9, 0.4];
/// The straight pieces of an arch.
const VOUSSOIRS: usize = 10;

impl Mesh {
    /// The parts of the bridges that lie over a chunk, if any do. Each triangle of a bridge is in one chunk's mesh, so a
    /// long bridge comes and goes with the ground under it. It is the same at every level of detail.
    pub fn bridges(chunk: &Chunk) -> Option<Mesh> {
        let mut faces = Vec::new();
        for crossing in &chunk.crossings {
            let [x, z] = crossing.owner().origin().relative_to(chunk.pos.origin());
            // The choice is made in the bridge's own frame, where every chunk gets the same bits.
            let is_ours = |(corners, _): &Face| {
                let middle = (corners[0] + corners[1] + corners[2]) / 3.0;
                [middle.x, middle.z].map(|it| -(it / CHUNK_SIZE as f32).floor() * CHUNK_SIZE as f32) == [x, z]
            };
            faces.extend(moved(Mason::build(crossing).into_iter().filter(is_ours), [x, z]));
        }
        mesh(&faces)
    }

    /// All of one bridge, with x and z from the origin of a chunk. A ford has none.
    pub fn bridge(crossing: &Crossing, from: ChunkPos) -> Option<Mesh> {
        let shift = crossing.owner().origin().relative_to(from.origin());
        mesh(&Vec::from_iter(moved(Mason::build(crossing).into_iter(), shift)))
    }
}

/// Counter-clockwise from outside.
type Face = ([Vec3; 3], Colour);

fn moved(faces: impl Iterator<Item = Face>, [x, z]: [f32; 2]) -> impl Iterator<Item = Face> {
    faces.map(move |(corners, colour)| (corners.map(|corner| corner + vec3(x, 0.0, z)), colour))
}

fn mesh(faces: &[Face]) -> Option<Mesh> {
    let mut mesh = Mesh { indices: (0..3 * faces.len() as u32).collect(), ..Mesh::default() };
    for (corners, colour) in faces {
        let corners = corners.map(Vec3::into);
        mesh.positions.extend(corners);
        mesh.normals.extend([super::face_normal(corners); 3]);
        mesh.colours.extend([*colour; 3]);
    }
    (!faces.is_empty()).then_some(mesh)
}

/// A bridge in the making, with x and z from the origin of its owner.
struct Mason<'a> {
    crossing: &'a Crossing,
    /// Each point of the deck, after its metres along it.
    line: Vec<(f32, Vec3)>,
    faces: Vec<Face>,
}

impl Mason<'_> {
    fn build(crossing: &Crossing) -> Vec<Face> {
        let mut mason = Mason { crossing, line: Vec::new(), faces: Vec::new() };
        for point in &crossing.deck {
            let [x, z] = point.at.relative_to(crossing.owner().origin());
            let along = mason.line.last().map_or(0.0, |&(along, last)| along + math::length(x - last.x, z - last.z));
            mason.line.push((along, vec3(x, point.height, z)));
        }
        mason.line.dedup_by_key(|point| point.0);
        let length = mason.line[mason.line.len() - 1].0;
        if crossing.kind != CrossingKind::Bridge || length == 0.0 {
            return Vec::new();
        }
        // With an odd number of spans, no pier stands in the middle of the stream.
        let (spans, pier) = (2.0 * (0.5 * length / SPAN).floor() + 1.0, math::min(PIER, 0.15 * length));
        // The middle of each pier. The first and the last are the abutments.
        let piers = Vec::from_iter((0..=spans as usize).map(|n| 0.5 * pier + (length - pier) * n as f32 / spans));
        mason.body(&mason.stations(&piers, pier, length));
        for (n, &along) in piers.iter().enumerate() {
            mason.posts(along, 0.5 * pier, n == 0 || n + 1 == piers.len());
        }
        mason.faces
    }

    /// The metres along the deck of each cross-section, with the height of its underside.
    fn stations(&self, piers: &[f32], pier: f32, length: f32) -> Vec<[f32; 2]> {
        let foot = self.crossing.bed - FOOTING;
        let mut stations = vec![[0.0, foot]];
        for pair in piers.windows(2) {
            let (middle, half) = (0.5 * (pair[0] + pair[1]), 0.5 * (pair[1] - pair[0] - pier));
            stations.push([middle - half, foot]);
            for n in 0..=VOUSSOIRS {
                let angle = std::f32::consts::PI * n as f32 / VOUSSOIRS as f32;
                let along = middle - half * math::cos(angle);
                let top = self.frame(along).0.y - CROWN;
                let spring = math::min(math::max(self.crossing.water_level - 0.3, top - half), top - 0.3);
                stations.push([along, math::max(math::mix(spring, top, math::sin(angle)), foot)]);
            }
            stations.push([middle + half, foot]);
        }
        stations.push([length, foot]);
        // The top must also bend wherever the deck does.
        let bends = Vec::from_iter(self.line.iter().filter_map(|&(along, _)| {
            let next = stations.partition_point(|station| station[0] < along);
            let ([from, low], [to, high]) = (stations[next.checked_sub(1)?], *stations.get(next)?);
            (along - from > 0.05 && to - along > 0.05)
                .then(|| [along, math::mix(low, high, (along - from) / (to - from))])
        }));
        stations.extend(bends);
        sort::by_key(&mut stations, |station| (station[0] * 1000.0).round() as i64);
        stations
    }

    fn body(&mut self, stations: &[[f32; 2]]) {
        let (inner, [high, thick], road) = (0.5 * self.crossing.width, PARAPET, self.crossing.colour);
        let section = |&[along, under]: &[f32; 2]| {
            let (middle, right) = self.frame(along);
            let (outer, under) = (inner + thick, under - middle.y);
            // Its right half, from the deck round to the underside. A string course marks the deck's level.
            let half = [
                [inner, 0.0],
                [inner, high],
                [outer, high],
                [outer, 0.0],
                [outer + 0.12, -0.12],
                [outer, math::max(-0.3, under)],
                [outer, under],
            ];
            let place = |side: f32| move |[out, up]: [f32; 2]| middle + right * (side * out) + Vec3::Y * up;
            Vec::from_iter(half.map(place(1.0)).into_iter().chain(half.map(place(-1.0)).into_iter().rev()))
        };
        let sections = Vec::from_iter(stations.iter().map(section));
        let half = [STONE, COPING, STONE, COPING, COPING, STONE];
        let colours = Vec::from_iter(half.into_iter().chain([SOFFIT]).chain(half.into_iter().rev()).chain([road]));
        for pair in sections.windows(2) {
            self.skin(&pair[1], &pair[0], &colours);
        }
        for (ring, is_first) in [(&sections[0], true), (&sections[sections.len() - 1], false)] {
            for mut quad in [[0, 1, 2, 3], [10, 11, 12, 13], [3, 6, 7, 10]] {
                if is_first {
                    quad.reverse();
                }
                self.quad(quad.map(|n| ring[n]), STONE);
            }
        }
    }

    /// On each side of a pier, a cutwater that rises into a post. An abutment's is square and taller.
    fn posts(&mut self, along: f32, half: f32, is_abutment: bool) {
        let (middle, right) = self.frame(along);
        let (inner, foot) = (0.5 * self.crossing.width + 0.05, self.crossing.bed - FOOTING);
        let (top, nose) = (middle.y + PARAPET[0] + if is_abutment { 0.4 } else { 0.15 }, f32::from(!is_abutment));
        for out in [right, -right] {
            let ring = |height: f32, scale: f32| {
                let plan = [[0.0, -1.0], [0.0, 1.0], [0.7, 1.0], [0.7 + 0.55 * nose, 0.0], [0.7, -1.0]];
                plan.map(|[across, ahead]| {
                    let across = inner + 0.35 + scale * (across - 0.35);
                    (middle + out * across + Vec3::Y.cross(out) * (scale * half * ahead)).with_y(height)
                })
            };
            let rings = [ring(top + 0.25, 0.0), ring(top, 1.0), ring(top - 0.2, 1.0), ring(foot, 1.0)];
            for (pair, colour) in rings.windows(2).zip([COPING, COPING, STONE]) {
                self.skin(&pair[1], &pair[0], &[colour; 5]);
            }
        }
    }

    /// The middle of the deck so many metres along it, and the level unit vector to its right.
    fn frame(&self, along: f32) -> (Vec3, Vec3) {
        let at = |along: f32| {
            let next = self.line.partition_point(|point| point.0 < along).clamp(1, self.line.len() - 1);
            let ((from, a), (to, b)) = (self.line[next - 1], self.line[next]);
            a + (b - a) * ((along - from) / (to - from))
        };
        let ahead = at(along + 1.0) - at(along - 1.0);
        (at(along), vec3(-ahead.z, 0.0, ahead.x).normalize_or(Vec3::X))
    }

    /// Joins two rings, each clockwise as seen from beyond the second.
    fn skin(&mut self, from: &[Vec3], to: &[Vec3], colours: &[Colour]) {
        for (n, &colour) in colours.iter().enumerate() {
            let next = (n + 1) % colours.len();
            self.quad([from[n], to[n], to[next], from[next]], colour);
        }
    }

    /// What has no area is left out.
    #[inline(never)]
    fn quad(&mut self, [a, b, c, d]: [Vec3; 4], colour: Colour) {
        let mottle = if colour == self.crossing.colour { 0.3 * MOTTLE } else { MOTTLE };
        let colour = colour.mix(rgb(0), mottle * Seed::new(0).nth(self.faces.len() as u64).unit());
        for corners @ [a, b, c] in [[a, b, c], [a, c, d]] {
            if (b - a).cross(c - a).length_squared() > 1e-6 {
                self.faces.push((corners, colour));
            }
        }
    }
}
