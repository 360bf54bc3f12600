//! Unreal's landscape: whole components and one sample more.
//!
//! Unreal lays tiles side by side, with no shared row, and makes one landscape of them. So it is their sum that must be
//! a valid size, and the tiles are equal parts of that.

use seamkit_contract::Surface;
use seamkit_raster::encode;
use serde_json::{Value as Json, json};

use super::error::HeightfieldError;
use super::maps::{self, Map, Scale};
use super::objects::{Axes, Frame};
use super::target::{Contents, Request, Target};
use super::tiling::{Rect, Tiling};
use super::{materials, meshes, water};
use crate::json::number;
use crate::materials::Catalogue;

/// The quads along a section, and the sections along a component, from the smallest component up.
const COMPONENTS: [[usize; 2]; 5] = [[63, 1], [63, 2], [127, 1], [127, 2], [255, 2]];
/// Each component is a draw call, and Epic advises at most this many along a side.
const ADVISED_COMPONENTS: usize = 32;
/// The largest advised side.
const LARGEST_IMAGE: usize = 8129;

pub(super) struct Unreal {
    request: Request,
    component: [usize; 2],
    tiling: Tiling,
}

impl Unreal {
    pub(super) fn new(request: Request) -> Result<Unreal, HeightfieldError> {
        request.fit("unreal", request.ground.size, LARGEST_IMAGE)?;
        let plans = COMPONENTS.map(|component| {
            let [x, z] = request.cells().map(|cells| cut(cells, component[0] * component[1], request.tile));
            Unreal { request, component, tiling: request.tiling([x.0, z.0], [x.1, z.1], false) }
        });
        let cost = |plan: &Unreal| {
            let ([x, z], [width, depth]) = (plan.components(), plan.tiling.whole().size);
            (x.max(z).max(ADVISED_COMPONENTS), width * depth)
        };
        Ok(plans.into_iter().min_by_key(cost).expect("there are sizes of component"))
    }

    fn components(&self) -> [usize; 2] {
        self.tiling.whole().size.map(|samples| (samples - 1) / (self.component[0] * self.component[1]))
    }
}

/// The samples along a tile and the count of tiles, for the shortest valid side that has `cells` and divides evenly
/// into tiles of between half of `tile` and all of it.
fn cut(cells: usize, quads: usize, tile: Option<usize>) -> (usize, usize) {
    let divide = |side: usize| match tile.filter(|&tile| side > tile) {
        None => Some((side, 1)),
        Some(tile) => (tile / 2..=tile).rfind(|&part| side.is_multiple_of(part)).map(|part| (part, side / part)),
    };
    let mut sides = (cells.div_ceil(quads)..).map(|components| components * quads + 1);
    sides.find_map(divide).expect("a part that has no factor in common with the quads divides some side")
}

fn scale(contents: &Contents) -> Scale {
    Scale::new(&contents.range, 1 << 16)
}

impl Target for Unreal {
    fn tiling(&self) -> Tiling {
        self.tiling
    }

    fn frame(&self) -> Frame {
        Frame { origin: self.request.origin, axes: Axes::Unreal }
    }

    /// No name has an x, y, u or v before a digit, which Unreal would take for a tile's index.
    fn maps(&self, contents: &Contents) -> Vec<Map> {
        let layers = Surface::ALL.iter().enumerate().map(|(n, surface)| {
            Map::new(format!("layer_{}", surface.name()), "png", "8-bit grey; all layers sum to 255", move |tile| {
                encode::png8(tile.rect.size, |x, z| [tile.at(x, z).surfaces[n]])
            })
        });
        let visibility = contents.has_holes().then(|| {
            Map::new("visibility", "png", "8-bit grey, for the visibility layer: 255 is inside a hole", |tile| {
                encode::png8(tile.rect.size, |x, z| [u8::MAX * u8::from(tile.is_inside_hole(x, z))])
            })
        });
        [maps::height_png(scale(contents))]
            .into_iter()
            .chain(layers)
            .chain([maps::colour(), water::level_png(scale(contents))])
            .chain(visibility)
            .chain([meshes::water_fbx(self.request.origin)])
            .collect()
    }

    fn material_maps(&self, catalogue: &Catalogue) -> Vec<Map> {
        materials::layers(catalogue)
    }

    fn settings(&self, contents: &Contents) -> Json {
        let (Scale { low, span, .. }, whole) = (scale(contents), self.tiling.whole());
        let ([quads, sections], across) = (self.component, f64::from(self.request.pitch.metres()) * 100.0);
        let location = |[x, z]: [f64; 2]| self.frame().position([x, low + span / 2.0, z]).map(number);
        let [first, last] = [whole.at, whole.end().map(|end| end - 1)].map(|sample| self.request.metres(sample));
        json!({
            "Flip Y Axis": false,
            // The dialog places the landscape's middle, and the actor that it makes stands at the corner.
            "Location": location([(first[0] + last[0]) / 2.0, (first[1] + last[1]) / 2.0]),
            "Scale": ([across, across, span * 100.0 / 512.0].map(number)),
            "Section Size": format!("{quads}x{quads} Quads"),
            "Sections Per Component": format!("{sections}x{sections}"),
            "Number of Components": self.components(),
            "Overall Resolution": whole.size,
            "Actor Location, once imported": location(first),
        })
    }

    fn tile_settings(&self, _: &Contents, _: Rect) -> Json {
        json!({})
    }
}

#[cfg(test)]
mod tests {
    use seamkit_contract::Pitch;

    use super::*;

    #[test]
    fn every_world_gets_a_valid_size_with_little_added() {
        for cells in (16..8128).step_by(80).chain([8128, 16_384, 65_536]) {
            for tile in [None, Some(64), Some(256), Some(1024), Some(4096)] {
                let ground = Rect { at: [0; 2], size: [cells + 1, cells / 2 + 1] };
                let Ok(plan) = Unreal::new(Request { ground, pitch: Pitch::One, tile, origin: [0.0; 2] }) else {
                    assert!(cells > 8128 && tile.is_none());
                    continue;
                };
                let (whole, quads) = (plan.tiling.whole(), plan.component[0] * plan.component[1]);
                assert_eq!(whole.size, plan.components().map(|count| count * quads + 1));
                assert!(whole.holds(ground) && whole.size[0] <= 2 * cells + 128, "{cells} {tile:?} {whole:?}");
                assert!(plan.tiling.first.size.iter().all(|&side| side <= tile.unwrap_or(LARGEST_IMAGE)));
            }
        }
    }
}
