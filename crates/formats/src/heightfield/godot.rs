//! Godot's Terrain3D: square regions of 2^n samples that share no edge, on a grid round the scene's origin.

use std::array::from_fn;

use seamkit_contract::Surface;
use seamkit_raster::encode;
use serde_json::{Value as Json, json};

use super::error::HeightfieldError;
use super::maps::Map;
use super::objects::{Axes, Frame};
use super::target::{Contents, LARGEST_IMAGE, Request, Target};
use super::tiling::{Rect, Tiling};
use super::{meshes, water};
use crate::json::{number, setting};
use crate::materials::Catalogue;

const REGION_SIZES: [usize; 6] = [64, 128, 256, 512, 1024, 2048];
/// Terrain3D's own default.
const USUAL_REGION: usize = 256;
/// Regions along a side of the grid.
const GRID: usize = 32;
/// The importer takes no position beyond this, in its own unit: vertices from version 1.1, and metres before.
const FARTHEST_IMPORT: f64 = 8192.0;
/// The colour map's alpha changes the roughness, and this one leaves it alone.
const NEUTRAL_ROUGHNESS: u8 = 128;
/// The ids of textures that a control map can hold.
const TEXTURES: usize = 32;
/// The control bit of a vertex that is left out, with the triangles round it.
const HOLE: u32 = 1 << 2;

pub(super) struct Godot {
    request: Request,
    region: usize,
    tiling: Tiling,
    /// The sample at the scene's origin.
    origin: [i64; 2],
}

impl Godot {
    /// Keeps the world in its place if the grid reaches that far, and otherwise centres it.
    pub(super) fn new(request: Request) -> Result<Godot, HeightfieldError> {
        request.fit("godot", request.cells(), LARGEST_IMAGE - 1)?;
        let largest = request.tile.unwrap_or(usize::MAX).min(REGION_SIZES[REGION_SIZES.len() - 1]);
        let smallest = USUAL_REGION.min(largest).min(request.longest().next_power_of_two().max(REGION_SIZES[0]));
        let regions = || REGION_SIZES.into_iter().filter(|size| (smallest..=largest).contains(size));
        let in_place = regions().map(|region| Godot::in_place(request, region)).filter(Godot::can_be_typed);
        let mut plans = in_place.chain(regions().map(|region| Godot::centred(request, region)));
        plans.find(Godot::fits).ok_or(HeightfieldError::TooLargeForEngine {
            format: "godot",
            cells: request.longest(),
            pitch: request.pitch,
            most: GRID * largest,
        })
    }

    fn in_place(request: Request, region: usize) -> Godot {
        let origin = request.origin.map(|metres| (metres / f64::from(request.pitch.metres())).round() as i64);
        let before = from_fn(|axis| (request.ground.at[axis] - origin[axis]).rem_euclid(region as i64) as usize);
        Godot { request, region, tiling: cover(request, region, before), origin }
    }

    fn centred(request: Request, region: usize) -> Godot {
        let tiling = cover(request, region, [0; 2]).in_range(request.pitch);
        let Rect { at, size } = tiling.whole();
        Godot { request, region, tiling, origin: from_fn(|axis| at[axis] + (size[axis] / region / 2 * region) as i64) }
    }

    fn fits(&self) -> bool {
        let (grid, whole) = (Rect { at: self.origin, size: [0; 2] }.grown(GRID / 2 * self.region), self.tiling.whole());
        grid.holds(whole) && Rect::everywhere(self.request.pitch).holds(whole)
    }

    fn can_be_typed(&self) -> bool {
        let corners = [[0; 2], self.tiling.count.map(|count| count - 1)].map(|index| self.tiling.tile(index));
        corners.into_iter().flat_map(|tile| self.position(tile)).flatten().all(|it| it.abs() <= FARTHEST_IMPORT)
    }

    /// A tile's first sample from the scene's origin: in vertices, and in metres.
    fn position(&self, tile: Rect) -> [[f64; 2]; 2] {
        let vertices = from_fn(|axis| tile.at[axis] - self.origin[axis]);
        [vertices.map(|count| count as f64), self.request.metres(vertices)]
    }
}

/// Whole regions that start so many samples `before` the world. Its last row of vertices, which would need regions of
/// its own, is left out.
fn cover(request: Request, region: usize, before: [usize; 2]) -> Tiling {
    let needed: [usize; 2] = from_fn(|axis| before[axis] + request.cells()[axis]);
    let size = needed.map(|samples| request.tile.unwrap_or(samples.next_multiple_of(region)));
    let first = Rect { at: from_fn(|axis| request.ground.at[axis] - before[axis] as i64), size };
    Tiling { first, count: from_fn(|axis| needed[axis].div_ceil(size[axis])), shared_edges: false }
}

impl Target for Godot {
    fn tiling(&self) -> Tiling {
        self.tiling
    }

    fn frame(&self) -> Frame {
        Frame { origin: self.request.metres(self.origin), axes: Axes::Ours }
    }

    fn maps(&self, _: &Contents) -> Vec<Map> {
        let textures = Surface::ALL.iter().enumerate().map(|(id, surface)| format!("{id} {}", surface.name()));
        let textures = format!("Terrain3D's control bits, for the textures {}", Vec::from_iter(textures).join(", "));
        vec![
            Map::new("height", "exr", "32-bit floats: metres", |tile| {
                encode::exr32(tile.rect.size, |x, z| tile.at(x, z).height.to_num())
            }),
            Map::new("control", "exr", textures, |tile| {
                encode::exr32(tile.rect.size, |x, z| {
                    f32::from_bits(control(&tile.at(x, z).surfaces) | if tile.is_inside_hole(x, z) { HOLE } else { 0 })
                })
            }),
            Map::new("colour", "png", "the ground's colour, in sRGB; its alpha leaves the roughness alone", |tile| {
                encode::srgb_png(tile.rect.size, |x, z| {
                    let [r, g, b] = tile.at(x, z).colour;
                    [r, g, b, NEUTRAL_ROUGHNESS]
                })
            }),
            water::level_exr(),
            meshes::water_glb(self.frame().origin),
        ]
    }

    fn material_maps(&self, catalogue: &Catalogue) -> Vec<Map> {
        let labels = catalogue.labels().take(TEXTURES).enumerate().map(|(id, (label, _))| format!("{id} {label}"));
        let holds = format!("in place of control.exr, for the textures {}", Vec::from_iter(labels).join(", "));
        // A material that gets no id counts as its surface, whose own comes among the first.
        let id = |(place, surface): (usize, Surface)| if place < TEXTURES { place } else { surface as usize };
        let ids = Vec::from_iter(catalogue.surfaces().enumerate().map(id));
        vec![Map::new("materials", "exr", holds, move |tile| {
            encode::exr32(tile.rect.size, |x, z| {
                let mut weights = [0; TEXTURES];
                ids.iter().enumerate().for_each(|(place, &id)| weights[id] += tile.material(place, x, z));
                f32::from_bits(control(&weights) | if tile.is_inside_hole(x, z) { HOLE } else { 0 })
            })
        })]
    }

    fn settings(&self, _: &Contents) -> Json {
        json!({
            "Region Size": self.region,
            "Vertex Spacing": setting(self.request.pitch.metres()),
            "Import Scale": 1,
            "Height Offset": 0,
        })
    }

    fn tile_settings(&self, _: &Contents, tile: Rect) -> Json {
        let [vertices, metres] = self.position(tile).map(|position| position.map(number));
        json!({ "Import Position": vertices, "Import Position, in Terrain3D 1.0": metres })
    }
}

/// The heaviest as the base texture, and the next as the overlay.
fn control(weights: &[u8]) -> u32 {
    let weight = |id: usize| u32::from(weights[id]);
    let heaviest = |but| (0..weights.len()).rev().filter(|&id| Some(id) != but).max_by_key(|&id| weight(id));
    let base = heaviest(None).unwrap_or(0);
    let Some(overlay) = heaviest(Some(base)).filter(|&id| weight(id) > 0) else {
        return (base as u32) << 27 | (base as u32) << 22;
    };
    let both = weight(base) + weight(overlay);
    (base as u32) << 27 | (overlay as u32) << 22 | ((255 * weight(overlay) + both / 2) / both) << 14
}
