//! The way from a scene's thread to the engine's.

use std::sync::mpsc::SyncSender;

use crate::{PieceId, SceneError, SceneEvent, ScenePiece};

pub(crate) enum Message<T> {
    Event(SceneEvent<T>),
    /// All that the request with this number calls for has been sent.
    Settled(u64),
}

/// Sending waits while the engine is behind, so what is on its way never piles up.
pub(crate) struct Outbox<T> {
    sender: SyncSender<Message<T>>,
    prepare: Box<dyn Fn(ScenePiece) -> T + Send>,
    next_id: u64,
    /// Since the last swap. The first is in order.
    added: Vec<PieceId>,
    removed: Vec<PieceId>,
    /// Whether the scene has been dropped, so that no more work is wanted.
    is_closed: bool,
}

impl<T> Outbox<T> {
    pub(crate) fn new(sender: SyncSender<Message<T>>, prepare: Box<dyn Fn(ScenePiece) -> T + Send>) -> Outbox<T> {
        Outbox { sender, prepare, next_id: 0, added: Vec::new(), removed: Vec::new(), is_closed: false }
    }

    pub(crate) fn add(&mut self, piece: ScenePiece) -> PieceId {
        self.next_id += 1;
        let id = PieceId(self.next_id);
        self.added.push(id);
        if !self.is_closed {
            self.send(Message::Event(SceneEvent::Add(id, (self.prepare)(piece))));
        }
        id
    }

    /// They go with the next swap.
    pub(crate) fn remove(&mut self, pieces: impl IntoIterator<Item = PieceId>) {
        self.removed.extend(pieces);
    }

    /// Shows what was added, and deletes what was removed.
    pub(crate) fn swap(&mut self) {
        let (mut shown, mut removed) = (std::mem::take(&mut self.added), std::mem::take(&mut self.removed));
        removed.sort_unstable();
        shown.retain(|id| removed.binary_search(id).is_err());
        if !removed.is_empty() || !shown.is_empty() {
            self.send(Message::Event(SceneEvent::Swap { shown, removed }));
        }
    }

    /// Deletes only those of the removed pieces that were never shown.
    pub(crate) fn prune(&mut self) {
        let removed = Vec::from_iter(self.removed.extract_if(.., |id| self.added.binary_search(id).is_ok()));
        if !removed.is_empty() {
            self.added.retain(|id| !removed.contains(id));
            self.send(Message::Event(SceneEvent::Swap { shown: Vec::new(), removed }));
        }
    }

    pub(crate) fn report(&mut self, error: SceneError) {
        self.send(Message::Event(SceneEvent::Error(error)));
    }

    pub(crate) fn send(&mut self, message: Message<T>) {
        self.is_closed |= self.sender.send(message).is_err();
    }
}
