//! What a scene tells its engine.

use seamkit::scene::{LayerPiece, PieceId, ScenePiece};

use crate::chunk::Scatter;
use crate::error::{Error, Failure};
use crate::ground::Ground;
use crate::owned::Owned;
use crate::palette::Palette;
use crate::props::Props;
use crate::vector::ChunkPos;

/// One step of keeping your copy of a scene up to date. The fields that its kind does not name are null or 0.
#[repr(C)]
#[derive(Default)]
pub struct SceneEvent {
    /// What to do.
    pub kind: SceneEventKind,
    /// Of a piece that is added: the chunk from whose corner its x and z count.
    pub corner: ChunkPos,
    /// Of a piece that is added: its id, which the scene gives to no other. A piece never changes; another takes its
    /// place.
    pub id: u64,
    /// The textures of the world's materials.
    pub palette: *const Palette,
    /// The ground of a chunk or of a far tile.
    pub ground: *const Ground,
    /// Instances of one mesh.
    pub props: *const Props,
    /// A chunk's instances of one of your own layers.
    pub layer: *const Scatter,
    /// How many pieces to show.
    pub shown_count: usize,
    /// The ids of pieces that were added, and are hidden.
    pub shown: *const u64,
    /// How many pieces to delete.
    pub removed_count: usize,
    /// Their ids. Some may never have been shown.
    pub removed: *const u64,
    /// What went wrong. It is part of the event: do not free it by itself.
    pub error: *const Error,
}

/// What a `SeamkitSceneEvent` asks for.
#[repr(u32)]
#[derive(Default)]
pub enum SceneEventKind {
    /// Upload `palette`. Each ground uses the last palette that was added before it.
    AddPalette = 0,
    /// Create `ground`, and keep it hidden.
    AddGround = 1,
    /// Create `props`, and keep them hidden.
    AddProps = 2,
    /// Create your own objects for `layer`, and keep them hidden.
    AddLayer = 3,
    /// Show `shown` and delete `removed`, all in one frame. No frame then has a crack, a hole or an overlap.
    #[default]
    Swap = 4,
    /// Log `error`. The rest of the scene goes on.
    Error = 5,
}

impl SceneEvent {
    /// Its id is still to be filled in.
    pub(crate) fn add(piece: ScenePiece) -> Owned<SceneEvent> {
        use SceneEventKind::*;
        let at = |kind, corner: seamkit::ChunkPos| SceneEvent { kind, corner: corner.into(), ..Default::default() };
        Owned::new(|storage| match piece {
            ScenePiece::Palette(it) => {
                let palette = storage.one(|storage| Palette::of(it, storage));
                SceneEvent { kind: AddPalette, palette, ..Default::default() }
            }
            ScenePiece::Ground(it) => {
                let event = at(AddGround, it.corner);
                SceneEvent { ground: storage.one(|storage| Ground::of(*it, storage)), ..event }
            }
            ScenePiece::Props(it) => {
                let event = at(AddProps, it.corner);
                SceneEvent { props: storage.one(|storage| Props::of(it, storage)), ..event }
            }
            ScenePiece::Layer(LayerPiece { corner, scatter, .. }) => {
                SceneEvent { layer: storage.one(|storage| Scatter::of(&scatter, storage)), ..at(AddLayer, corner) }
            }
            _ => unreachable!("this crate is built with its own release of seamkit, which has no other piece"),
        })
    }

    pub(crate) fn swap(shown: &[PieceId], removed: &[PieceId]) -> Owned<SceneEvent> {
        Owned::new(|storage| SceneEvent {
            kind: SceneEventKind::Swap,
            shown_count: shown.len(),
            shown: storage.list(shown.iter().map(|id| id.0)),
            removed_count: removed.len(),
            removed: storage.list(removed.iter().map(|id| id.0)),
            ..Default::default()
        })
    }

    pub(crate) fn error(failure: &Failure) -> Owned<SceneEvent> {
        Owned::new(|storage| {
            let error = storage.one(|storage| failure.stored(storage));
            SceneEvent { kind: SceneEventKind::Error, error, ..Default::default() }
        })
    }
}
