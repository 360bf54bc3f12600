//! One tile of the far view, as it is whatever lies beside it.

use glam::Vec2;
use seamkit_contract::{FarRequest, FarSamples, Fault, Scatter};

use super::bintree::Bintree;
use super::mesh::Vertex;
use super::{FarGround, FarImage, FarLook, FarPlace, FarSettings, FarTexel, Morph, ground, image, roads};
use crate::world::World;

/// A layer that is drawn this many metres away is one of trees, which go on to [`FarSettings::tree_distance`].
const TREES: f64 = 600.0;
/// What is not drawn so many metres away is left out of the canopy too.
const SCRUB: f32 = 300.0;

/// A square of the far view. It is made from the base's coarse levels and the kits, and never from chunks.
///
/// Draw its [mesh](FarTile::mesh), with its image or with the mesh's own colours, and its scatter. All count their x and z
/// from the origin of its place's [corner](FarPlace::corner). [`FarSelection`](crate::FarSelection) has an example.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FarTile {
    /// Where it lies.
    pub place: FarPlace,
    /// Its colours and normals.
    pub image: FarImage,
    /// Those of the same square in the next coarser tile. Mix towards it by [`Morph::amount`] of `morph_distance`.
    pub morph_image: FarImage,
    /// The metres on the map at which the next coarser tile takes over.
    pub morph_distance: f32,
    /// Its trees, if it is near enough to have any. Its ground then has no canopy. Draw each with the last level of its
    /// layer's [`Prop`](crate::Prop), out to its [own distance](FarSettings::tree_distance) and not the layer's.
    pub scatter: Vec<Scatter>,
    /// The lowest and the highest of its ground and water, morphed or not, in metres.
    pub span: [f32; 2],
    pub(super) vertices: Vec<Vertex>,
    pub(super) triangles: Vec<[u16; 3]>,
    /// The indices of the vertices on its sides.
    pub(super) rim: Vec<u16>,
}

impl FarTile {
    /// Builds the tile at any place, in or beyond the world. The view's distance does not change it.
    ///
    /// # Errors
    /// If a kit breaks the contract.
    pub fn build(world: &World, place: FarPlace, settings: &FarSettings) -> Result<FarTile, Fault> {
        FarTile::at_pitch(world, place, settings, place.pitch())
    }

    /// The tile as the next coarser one shows its square, with no trees. It stands in while a streamer builds finer ones.
    pub(crate) fn rough(world: &World, place: FarPlace, settings: &FarSettings) -> Result<FarTile, Fault> {
        FarTile::at_pitch(world, place, &settings.with_tree_distance(0.0), place.parent().pitch())
    }

    fn at_pitch(world: &World, place: FarPlace, settings: &FarSettings, pitch: u32) -> Result<FarTile, Fault> {
        let (level, above) = (place.level(), FarPlace::holding(place.corner(), place.level().max(1) + 1));
        let request = |pitch: u32| FarRequest {
            corner: place.corner(),
            pitch,
            cells: (place.size() / pitch) as usize,
            draw_distance: SCRUB,
        };
        let dressed = |request: FarRequest, samples: &FarSamples, level: u8| {
            let trees = settings.tree_share(level);
            let look = FarLook {
                woods: 1.0 - trees.unwrap_or(0.0),
                has_canopy: trees.is_none(),
                has_roads: true,
                outside: None,
            };
            FarGround::of(world, request, samples, look)
        };
        let (own, coarser) = (request(pitch), request(above.pitch()));
        let samples = ground::samples(world, own, None)?;
        let coarse_samples = (coarser.pitch != own.pitch).then(|| ground::samples(world, coarser, None)).transpose()?;
        let fine = dressed(own, &samples, level);
        let coarse = dressed(coarser, coarse_samples.as_ref().unwrap_or(&samples), above.level());

        let tolerance = |level: u8| (settings.screen_error * settings.nearest(level)) as f32;
        let coarse_tree = Bintree::of(&coarse, tolerance(above.level()), None);
        let tree = Bintree::of(&fine, tolerance(level), Some(&coarse_tree));
        let (targets, distance) = (coarse_tree.surface(&coarse, own.cells), settings.nearest(above.level()) as f32);
        let vertex = |[i, j]: [usize; 2]| {
            let at = fine.index([i, j]);
            Vertex {
                position: [i as f32 * fine.pitch, fine.heights[at], j as f32 * fine.pitch],
                normal: fine.normal(at),
                colour: fine.colours[at],
                surface: fine.surfaces[at],
                water: fine.levels[at],
                morph: Morph { height: targets[j * (own.cells + 1) + i], distance },
            }
        };
        let vertices = Vec::from_iter(tree.vertices().map(vertex));
        let is_on_rim = |(at, _): &([usize; 2], u16)| at.contains(&0) || at.contains(&own.cells);
        let span = vertices.iter().fold([f32::INFINITY, f32::NEG_INFINITY], |[low, high], it| {
            [low.min(it.position[1]).min(it.morph.height), high.max(it.position[1]).max(it.morph.height).max(it.water)]
        });
        let scatter = match settings.tree_share(level) {
            Some(_) => trees(world, place, settings, &samples, &tree.surface(&fine, own.cells)),
            None => Vec::new(),
        };
        Ok(FarTile {
            place,
            image: FarImage::of(&fine),
            morph_image: FarImage::of(&coarse),
            morph_distance: distance,
            scatter,
            span,
            vertices,
            triangles: tree.triangles(),
            rim: tree.vertices().zip(0..).filter(is_on_rim).map(|(_, index)| index).collect(),
        })
    }

    /// The look of its ground at `[x, z]` metres from its corner, for a viewpoint so many metres from there on the map.
    pub fn texel(&self, place: [f32; 2], distance: f32) -> FarTexel {
        let shares = place.map(|metres| metres / self.place.size() as f32);
        let (own, amount) = (self.image.at(shares), Morph::amount(distance, self.morph_distance));
        if amount > 0.0 { own.mix(self.morph_image.at(shares), amount) } else { own }
    }
}

/// The instances that can show in a tile, on the `surface` of its triangles.
fn trees(
    world: &World,
    place: FarPlace,
    settings: &FarSettings,
    samples: &FarSamples,
    surface: &[f32],
) -> Vec<Scatter> {
    let (side, size, pitch) = (place.cells() + 1, place.size() as f32, place.pitch() as f32);
    let ground = |at: [f32; 2]| {
        let corners = image::corners(side, at.map(|metres| metres / size));
        let [a, b, c, d] = corners.map(|(at, _)| surface[at]);
        let height = corners.iter().map(|&(at, weight)| weight * surface[at]).sum();
        (height, [b + d - a - c, c + d - a - b].map(|rise| rise / (2.0 * pitch)))
    };
    let clearings = roads::clearings(world, place.corner().origin().offset(size / 2.0, size / 2.0), size / 2.0);
    let is_clear = |[x, _, z]: [f32; 3]| {
        let place = Vec2::new(x, z) - size / 2.0;
        clearings.iter().any(|(middle, radius)| middle.distance_squared(place) < radius * radius)
    };
    // The finest tiles come as near as the chunks end.
    let nearest = if place.level() > 1 { settings.nearest(place.level()) } else { 0.0 };
    let layers = samples.layers.iter().filter(|it| f64::from(it.layer.draw_distance) >= TREES);
    let mut all = Vec::from_iter(layers.map(|layer| layer.scatter(&ground)));
    for Scatter { instances, .. } in &mut all {
        instances.retain(|it| settings.vanishing_distance(it.id) > nearest && !is_clear(it.position));
        instances.shrink_to_fit();
    }
    all.retain(|it| !it.instances.is_empty());
    all
}
