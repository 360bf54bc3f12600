//! A picture in the making.

use std::fmt;

use glam::Vec3;
use rayon::prelude::*;
use seamkit_contract::{Chunk, ChunkPos, Side};
use seamkit_raster::Picture;
use seamkit_world::{Mesh, Shading, World};

use crate::base_heights::is_border;
use crate::batch::Faces;
use crate::cut::Post;
use crate::fragment::Fragment;
use crate::framing::{Framing, Surround};
use crate::layer::Layer;
use crate::scene::Scene;
use crate::{Preview, View, cut, instances, labels};

/// A picture in the making, from [`Preview::begin`]. Its size in memory follows the picture's, and not the world's.
///
/// Chunks may be drawn in any order and from any number of threads: the picture is the same.
pub struct Canvas<'a> {
    shading: Shading,
    labels: bool,
    pub(crate) scatter: bool,
    pub(crate) framing: Framing<'a>,
    /// What the camera sees, water aside.
    pub(crate) solids: Layer<Fragment>,
    pub(crate) water: Layer,
    pub(crate) from_sun: Layer,
    pub(crate) from_above: Layer,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(preview: &Preview, framing: Framing<'a>) -> Canvas<'a> {
        let [water, from_sun, from_above] = [framing.camera, framing.sun, framing.overhead].map(Layer::new);
        let (shading, scatter) = (preview.shading, preview.scatter);
        Canvas {
            labels: preview.labels && preview.view == View::Map,
            shading,
            scatter,
            solids: Layer::new(framing.camera),
            water,
            from_sun,
            from_above,
            framing,
        }
    }

    /// The chunks that can show in the picture or cast a shadow into it, row by row.
    pub fn chunks(&self) -> &[ChunkPos] {
        &self.framing.chunks
    }

    /// Draws chunks of the world. Those that are not among [`Canvas::chunks`] are passed over.
    pub fn draw(&self, chunks: &[Chunk]) {
        let wanted = chunks.par_iter().filter(|chunk| self.chunks().binary_search(&chunk.pos).is_ok());
        wanted.for_each(|chunk| self.draw_chunk(chunk));
    }

    /// Lights what has been drawn.
    pub fn finish(self) -> Picture {
        // Bridges are drawn whole, so that they also show over sketches and far tiles.
        for bridge in self.world().crossings().filter(|it| self.shows(it.owner())) {
            let mesh = Mesh::bridge(bridge, bridge.owner());
            mesh.iter().for_each(|mesh| self.draw_solid(mesh, self.framing.base.offset(bridge.owner())));
        }
        let layers = [self.water, self.from_sun, self.from_above].map(Layer::finish);
        let picture = Scene::new(&self.framing, self.solids.finish(), layers).picture();
        if self.labels { labels::labelled(&picture, &self.framing) } else { picture }
    }

    fn shows(&self, pos: ChunkPos) -> bool {
        self.world().contains(pos) || self.chunks().binary_search(&pos).is_ok()
    }

    pub(crate) fn world(&self) -> &World {
        self.framing.base.world
    }

    fn draw_chunk(&self, chunk: &Chunk) {
        let offset = self.framing.base.offset(chunk.pos);
        self.draw_solid(&Mesh::ground(chunk, self.shading), offset);
        if chunk.has_holes() {
            self.draw_solid(&cut::darkness(chunk), offset);
        }
        if self.scatter {
            chunk.scatter.iter().for_each(|scatter| instances::draw(self, scatter, offset));
        }
        if let Some(water) = Mesh::water(chunk) {
            self.water.draw(&water, offset);
        }
        self.draw_cuts(chunk, offset);
    }

    /// Draws the sides of a chunk at which the world ends.
    pub(crate) fn draw_cuts(&self, chunk: &Chunk, offset: Vec3) {
        let is_cut = |side: &Side| !self.framing.is_landscape() && is_border(self.world(), chunk.pos, *side);
        for side in Side::ALL.into_iter().filter(is_cut) {
            self.draw_cut(&cut::posts(chunk, side), side, offset);
        }
    }

    pub(crate) fn draw_cut(&self, posts: &[Post], side: Side, offset: Vec3) {
        let sea = if let Surround::Sea(level) = self.framing.surround { level + 0.01 } else { f32::NEG_INFINITY };
        self.draw_solid(&cut::earth(posts, side, self.framing.floor), offset);
        self.solids.pen().draw_mesh(&cut::water(posts, sea), offset, |_| {});
    }

    /// Draws any opaque mesh, so that it shows, casts shadows and hides the sky from its neighbours.
    pub(crate) fn draw_solid(&self, mesh: &Mesh, offset: Vec3) {
        let mut maps = [self.from_sun.pen(), self.from_above.pen()];
        self.solids.pen().draw_mesh(mesh, offset, |batch| maps.iter_mut().for_each(|map| map.draw(batch, Faces::Both)));
    }
}

impl fmt::Debug for Canvas<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Canvas").field("chunks", &self.chunks().len()).finish_non_exhaustive()
    }
}
