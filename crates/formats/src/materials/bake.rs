//! The ground's shader, baked into two pictures of each chunk from above.
//!
//! The middles of the outermost pixels lie on the chunk's sides, so both chunks of a seam have the same pixels there.

use glam::{DVec3, Vec3};
use seamkit_contract::{CHUNK_SIZE, Chunk, Lod};
use seamkit_raster::encode;
use seamkit_world::{GroundPoint, GroundShader, Mesh, srgb_code};

const CHUNK: f32 = CHUNK_SIZE as f32;

/// How finely the ground is baked, in pixels a metre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bake(f32);

impl Bake {
    /// The fewest pixels a metre.
    pub const LEAST: f32 = 0.25;
    /// The most, at which a chunk's pictures are 2,048 pixels wide.
    pub const MOST: f32 = 32.0;

    /// So many pixels a metre, if they are from [`Bake::LEAST`] to [`Bake::MOST`].
    pub fn new(pixels: f32) -> Option<Bake> {
        (Bake::LEAST..=Bake::MOST).contains(&pixels).then_some(Bake(pixels))
    }

    /// Its pixels a metre.
    pub fn pixels(self) -> f32 {
        self.0
    }

    /// The pixels along a chunk.
    pub(super) fn side(self) -> usize {
        (self.0 * CHUNK).round() as usize
    }
}

/// A chunk's two PNGs.
pub(crate) struct Baked {
    side: usize,
    pub colour: Vec<u8>,
    /// In the space of [`Baked::tangent`], with green up the picture.
    pub normal: Vec<u8>,
}

impl Baked {
    /// `shaders` has one for each of the chunk's materials.
    pub(super) fn of(chunk: &Chunk, bake: Bake, shaders: &[&GroundShader]) -> Baked {
        let (side, [west, north]) = (bake.side(), chunk.pos.origin().metres());
        let metres = |pixel: usize| pixel as f64 * f64::from(CHUNK) / (side - 1) as f64;
        let (mut pixels, mut shown) = (vec![None; side * side], Vec::new());
        for corners in triangles(chunk) {
            let heights = Vec3::from(corners.map(|index| chunk.heights[index].to_num()));
            let normals = corners.map(|index| Vec3::from(chunk.normals[index]));
            let paints = corners.map(|index| Vec3::from(chunk.colours[index].linear()));
            let weights = chunk.materials().map(|it| Vec3::from(corners.map(|index| f32::from(it.at(index)))));
            let weights = Vec::from_iter(shaders.iter().copied().zip(weights).filter(|it| it.1 != Vec3::ZERO));
            rasterise(corners.map(|index| chunk.place(index)), side, |x, z, shares| {
                pixels[z * side + x].get_or_insert_with(|| {
                    let mixed = |[a, b, c]: [Vec3; 3]| a * shares.x + b * shares.y + c * shares.z;
                    shown.clear();
                    shown.extend(weights.iter().map(|&(shader, at)| (shader, at.dot(shares))).filter(|it| it.1 > 0.0));
                    shown.sort_by(|a, b| b.1.total_cmp(&a.1));
                    let normal = mixed(normals).normalize_or(Vec3::Y);
                    let position = DVec3::new(west + metres(x), heights.dot(shares).into(), north + metres(z));
                    // On a cliff a pixel is drawn out downhill.
                    let footprint = 1.0 / (bake.0 * normal.y.max(0.2).sqrt());
                    let look =
                        GroundShader::shade(&GroundPoint { position, normal, paint: mixed(paints), footprint }, &shown);
                    let right = Baked::tangent(normal);
                    let leaning =
                        [right, normal.cross(right), normal].map(|axis| (128.5 + 127.0 * look.normal.dot(axis)) as u8);
                    [look.albedo.to_array().map(srgb_code), leaning]
                });
            });
        }
        let pixel = |x: usize, z: usize| pixels[z * side + x].expect("the triangles cover the chunk");
        let colour = encode::srgb_png([side; 2], |x, z| pixel(x, z)[0]);
        Baked { side, colour, normal: encode::png8([side; 2], |x, z| pixel(x, z)[1]) }
    }

    /// The way along the ground in which u grows, which is what importers work out for themselves.
    pub(crate) fn tangent(normal: Vec3) -> Vec3 {
        Vec3::new(normal.y, -normal.x, 0.0).normalize_or(Vec3::X)
    }

    /// The place in the pictures of each vertex of the chunk's ground, with v running down.
    pub(crate) fn uvs(&self, mesh: &Mesh) -> Vec<[f32; 2]> {
        let along = |metres: f32| (0.5 + metres / CHUNK * (self.side - 1) as f32) / self.side as f32;
        mesh.positions.iter().map(|&[x, _, z]| [along(x), along(z)]).collect()
    }

    /// The same for formats whose v runs up.
    pub(crate) fn upward_uvs(&self, mesh: &Mesh) -> Vec<[f32; 2]> {
        self.uvs(mesh).into_iter().map(|[u, v]| [u, 1.0 - v]).collect()
    }
}

/// The ground's triangles, and then those that its holes took, so that no blank pixel bleeds over a rim.
fn triangles(chunk: &Chunk) -> impl Iterator<Item = [usize; 3]> {
    let (cells, side) = (chunk.pitch.cells(), chunk.side());
    let holes = (0..cells * cells).filter(move |cell| chunk.is_hole(cell % cells, cell / cells));
    let corners = holes.map(move |cell| cell / cells * side + cell % cells);
    let taken = corners.flat_map(move |at| [[at, at + side, at + side + 1], [at, at + side + 1, at + 1]]);
    chunk.triangles(Lod::Full).into_iter().chain(taken)
}

/// Visits each pixel in a triangle or on its edge, with the share of each corner there.
///
/// It counts in whole numbers, so a pixel on an edge gets the same shares from both of that edge's triangles.
fn rasterise(corners: [[f32; 2]; 3], side: usize, mut visit: impl FnMut(usize, usize, Vec3)) {
    const PIXEL: i64 = 2 * CHUNK_SIZE as i64;
    let [a, b, c] = corners.map(|corner| corner.map(|metres| (2.0 * metres) as i64 * (side as i64 - 1)));
    let area = |p: [i64; 2], q: [i64; 2], r: [i64; 2]| (q[1] - p[1]) * (r[0] - p[0]) - (q[0] - p[0]) * (r[1] - p[1]);
    let span = |n: usize| (a[n].min(b[n]).min(c[n]) + PIXEL - 1) / PIXEL..a[n].max(b[n]).max(c[n]) / PIXEL + 1;
    let whole = area(a, b, c) as f64;
    for z in span(1) {
        for x in span(0) {
            let at = [x * PIXEL, z * PIXEL];
            let (u, v, w) = (area(b, c, at), area(c, a, at), area(a, b, at));
            if u >= 0 && v >= 0 && w >= 0 {
                visit(x as usize, z as usize, (DVec3::new(u as f64, v as f64, w as f64) / whole).as_vec3());
            }
        }
    }
}
