//! The flow of one chunk: heights, edits, normals, water, paint, stitched sides, scatter.

use std::borrow::Cow;

use super::blend::BlendInputs;
use super::kin::Shapes;
use super::neighbours::Neighbours;
use super::paint_and_scatter::{PaintAndScatter, painted_samples};
use super::painted::Painted;
use super::vertices::Vertices;
use super::{Chunk, ChunkSettings, Content, Reads, Side, heights, normals, pools};
use crate::base::Base;
use crate::block::Block;
use crate::edit::Nearby;
use crate::fault::Fault;
use crate::field::Field;
use crate::grid::Grid;
use crate::outline::Outline;
use crate::position::ChunkPos;
use crate::toolbox::math;
use crate::units::{Height, metres};
use crate::window::Window;

impl Chunk {
    /// Builds the chunk at `pos`, or gives `None` if no block holds it. `block_at` says which block holds a chunk.
    ///
    /// Of blocks that are not its [kin](Block::is_kin), only the pitch is read, and only the paint and the scatter are
    /// run. The result is what the kit really produced, even with a broken edge: see [`Chunk::verify_edge`].
    ///
    /// # Errors
    /// If a kit panics, or gives a value that is not finite or is out of range.
    ///
    /// # Panics
    /// If a block holds a `pos` that is not [in range](ChunkPos::in_range).
    pub fn build<'a>(
        base: &Base,
        pos: ChunkPos,
        chunk_settings: &ChunkSettings,
        block_at: impl Fn(ChunkPos) -> Option<&'a Block>,
    ) -> Result<Option<Chunk>, Fault> {
        let Some(block) = block_at(pos) else { return Ok(None) };
        let outline =
            Outline::new(pos, |other| block_at(other).is_some_and(|other| block.is_kin(other, base.contract())));
        let neighbours = Neighbours::of(pos, base.contract(), chunk_settings.blend, &block_at);
        let watched = base.watched(pos);
        let base = watched.as_ref().unwrap_or(base);
        let edits = chunk_settings.edits.near(base, pos, block.pitch());
        let chunk = ChunkInputs { base, pos, chunk_settings, block, outline, neighbours, edits }.chunk()?;
        Ok(Some(Chunk { reads: Reads(base.reads()), ..chunk }))
    }
}

/// All that one chunk is made from.
struct ChunkInputs<'a> {
    base: &'a Base,
    pos: ChunkPos,
    chunk_settings: &'a ChunkSettings,
    block: &'a Block,
    outline: Outline,
    neighbours: Neighbours<'a>,
    edits: Nearby<'a>,
}

impl ChunkInputs<'_> {
    fn chunk(&self) -> Result<Chunk, Fault> {
        let ChunkInputs { base, pos, block, outline, ref edits, .. } = *self;
        let grid = Grid::of_chunk(pos, block.pitch());
        let wide = Window::new(base, heights::working_grid(block, pos));
        let shapes = Shapes::of(base, block, &self.neighbours, &outline, &wide)?;
        let shaped = shapes.own();
        let ringed = match edits.is_empty() && wide.grid == grid.grown(1) {
            true => Cow::Borrowed(&shaped.heights[..]),
            false => Cow::Owned(edits.applied(grid.grown(1), shaped.heights_on(grid.grown(1)))),
        };
        let gradient = normals::gradient(&outline, pos, grid, &ringed, |line| self.seam_gradient(line));
        let heights = grid.grown(1).pick(&ringed, grid);

        let mut water = wide.water_levels(grid, &heights);
        if let Some(levels) = &shaped.pools {
            let mut levels = wide.grid.pick(levels, grid.grown(1));
            for (index, level) in levels.iter_mut().enumerate().filter(|_| !edits.is_empty()) {
                if *level != pools::DRY && edits.drains(grid.grown(1).point(index)) {
                    *level = pools::DRY;
                }
            }
            pools::fill(&mut water, &heights, grid, &levels);
        }

        let bare = edits.applied(grid, wide.grid.pick(&wide.heights, grid));
        let normals = normals::of(&gradient);
        let window = self.painted_window(&wide, grid);
        let paint_and_scatter = window
            .as_ref()
            .map(|window| self.paint_and_scatter(window, grid, [&heights, &bare], gradient, Some(&shapes)));
        let Painted { colours, surfaces, materials } = paint(paint_and_scatter.as_ref(), grid)?;

        let at_sea = base.is_open_sea(pos);
        let mut chunk = Chunk {
            pos,
            pitch: block.pitch(),
            heights,
            base: bare,
            normals,
            colours,
            surfaces,
            materials,
            water,
            scatter: Vec::new(),
            crossings: edits.crossings(),
            vertices: self.vertices(),
            holes: edits.holes(block.pitch()),
            open_sea: Side::ALL.map(|side| at_sea && base.is_open_sea(side.neighbour(pos))),
            borders: self.beyond().map(|other| !other.is_some_and(|other| std::ptr::eq(other, block))),
            crack: shapes.crack(&self.neighbours, grid).map(Box::new),
            outline,
            kit: block.recipe().name().to_owned(),
            reads: Reads(None),
        };
        Side::ALL.into_iter().try_for_each(|side| self.stitch(&mut chunk, &wide, side))?;
        edits.verify(block.recipe().name())?;
        if let Some(paint_and_scatter) = paint_and_scatter {
            chunk.scatter = paint_and_scatter.scatter(&chunk, self.chunk_settings)?;
        }
        Ok(chunk)
    }

    /// The block across each side.
    fn beyond(&self) -> [Option<&Block>; 4] {
        [1, 5, 7, 3].map(|n| self.neighbours.adjacent[n])
    }

    /// Each side takes the finer pitch of its two chunks.
    fn vertices(&self) -> Vertices {
        let pitch = self.block.pitch();
        let beyond = self.beyond().map(|other| other.map(Block::pitch).or(self.chunk_settings.edge_pitch));
        Vertices { pitch, edges: beyond.map(|other| other.map_or(pitch, |other| other.min(pitch))) }
    }

    /// Adds the extra vertices of a side that is finer than the chunk. They lie on a seam, where no kit moves ground.
    fn stitch(&self, chunk: &mut Chunk, window: &Window, side: Side) -> Result<(), Fault> {
        let vertices = chunk.vertices;
        if vertices.pieces(side) == 1 {
            return Ok(());
        }
        let line = side.line(Grid::of_chunk(self.pos, chunk.edge_pitch(side)));
        let window = window.beside(line);
        let heights = self.edits.applied(line, window.heights.clone());
        let gradient = self.seam_gradient(line);
        let normals = normals::of(&gradient);
        let painted = self.painted_window(&window, line);
        let paint_and_scatter =
            painted.as_ref().map(|it| self.paint_and_scatter(it, line, [&heights; 2], gradient, None));
        let Painted { colours, surfaces, materials } = paint(paint_and_scatter.as_ref(), line)?;

        chunk.water.extend(vertices.extra(side, window.water_levels(line, &heights)));
        chunk.base.extend(vertices.extra(side, heights.clone()));
        chunk.heights.extend(vertices.extra(side, heights));
        chunk.normals.extend(vertices.extra(side, normals));
        chunk.colours.extend(vertices.extra(side, colours));
        chunk.surfaces.extend(vertices.extra(side, surfaces));
        let picks = Vec::from_iter(vertices.extra(side, (0..line.len()).collect()));
        chunk.materials = std::mem::take(&mut chunk.materials).with(&chunk.surfaces, &materials, &picks);
        Ok(())
    }

    fn seam_gradient(&self, line: Grid) -> [Field; 2] {
        self.base.gradient(line, |grid, heights| self.edits.applied(grid, heights))
    }

    /// The part of `window` that kits paint for these vertices, if paint is wanted.
    fn painted_window<'b>(&self, window: &Window<'b>, vertices: Grid) -> Option<Window<'b>> {
        let is_wanted = self.chunk_settings.content != Content::Heights;
        is_wanted.then(|| window.part(painted_samples(vertices, self.base.contract())))
    }

    /// `heights`, `bare` and the gradient are those of `vertices`.
    fn paint_and_scatter<'b>(
        &'b self,
        window: &'b Window<'b>,
        vertices: Grid,
        [heights, bare]: [&[Height]; 2],
        gradient: [Field; 2],
        shapes: Option<&'b Shapes<'b>>,
    ) -> PaintAndScatter<'b> {
        let painted = |values: Field| if window.grid == vertices { values } else { values.pick(vertices, window.grid) };
        let in_metres = |heights: &[Height]| painted(Field::of(heights, metres));
        let (height, bare) = (in_metres(heights), (!self.edits.is_empty()).then(|| in_metres(bare)));
        let [dx, dz] = gradient.map(painted);
        let slope = dx.zip(&dz, math::length);
        let inputs = BlendInputs { pos: self.pos, window, height, bare, own: self.block, neighbours: &self.neighbours };
        PaintAndScatter::new(self.chunk_settings.blend, inputs, &self.edits, slope, shapes)
    }
}

fn paint(paint_and_scatter: Option<&PaintAndScatter>, vertices: Grid) -> Result<Painted, Fault> {
    paint_and_scatter.map_or_else(|| Ok(Painted::blank(vertices.len())), |it| it.paint(vertices))
}
