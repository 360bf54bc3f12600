//! What a brush does to one chunk, as part of that chunk's cache key.

use seamkit_contract::{Base, Brush, BrushShape, ChunkPos, Edit, Figure, Point};
use seamkit_output::Digest;

/// No sample that a chunk edits lies further from its middle, in metres.
const CHUNK_REACH: f32 = 56.0;

/// A brush whose own fingerprint says too much of a chunk, or too little.
#[derive(Clone, Debug)]
pub(crate) struct BrushKey {
    /// Of what it does, wherever that is.
    work: Digest,
    /// If it is dragged: the ground that each step covers, and the hash of that step.
    steps: Vec<(Figure, Digest)>,
}

impl BrushKey {
    /// That of a stroke, or of a flattening that takes its level from the base. Smoothing has none, since it counts by
    /// all the ground that it has read.
    pub(crate) fn of(edit: &Edit, base: &Base) -> Option<BrushKey> {
        let (mut still, through) = match edit {
            Edit::Stroke { edit, through } => (Edit::clone(edit), &through[..]),
            Edit::Flatten { level: None, .. } => (edit.clone(), &[][..]),
            _ => return None,
        };
        let (brush, level) = match &mut still {
            Edit::Flatten { brush, level } => {
                let of_base = level.is_none().then(|| base.height_at(brush.at).to_bits());
                (brush, of_base)
            }
            Edit::Raise { brush, .. } | Edit::Scatter { brush, .. } | Edit::Hole(brush) => (brush, None),
            _ => return None,
        };
        let steps = match *brush {
            Brush { at, shape: BrushShape::Circle(radius), .. } if !through.is_empty() => {
                brush.at = Point::default();
                let step = |ends: &[Point]| (Figure::Stroke(ends.into(), radius), Digest::of_value(&ends));
                [&[at], through].concat().windows(2).map(step).collect()
            }
            _ => Vec::new(),
        };
        Some(BrushKey { work: Digest::of_value(&(still, level)), steps })
    }

    /// It counts only the steps of a stroke that reach the chunk. So a stroke that grows leaves its start as it is.
    pub(crate) fn at(&self, pos: ChunkPos) -> Digest {
        let near = self.steps.iter().filter(|(step, _)| step.distance(pos.centre()) < CHUNK_REACH);
        Digest::of_all([self.work].into_iter().chain(near.map(|&(_, hash)| hash)))
    }
}
