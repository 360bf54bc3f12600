//! How far a build has come.

use std::sync::atomic::{AtomicU64, Ordering};

/// How far a build or a merge has come. Reports come from any thread, so two can pass each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What it is doing.
    pub step: Step,
    /// How much of this step is done.
    pub done: u64,
    /// What `done` will reach.
    pub total: u64,
}

/// The parts of a build or a merge that take time. One that has nothing to do is never reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Step {
    /// Building the chunks and the heightfields, or finding them built.
    Building,
    /// Reading the shards' tiles, and comparing their edges.
    Checking,
    /// Copying the tiles of shards that lie in other folders.
    Copying,
    /// Drawing the chunks that the preview still lacks.
    Drawing,
}

/// The caller's listener.
pub(crate) type Listener<'a> = &'a (dyn Fn(Progress) + Sync);

/// Counts one step.
pub(crate) struct Meter<'a> {
    listener: Listener<'a>,
    step: Step,
    done: AtomicU64,
    total: u64,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(listener: Listener<'a>, step: Step, total: u64) -> Meter<'a> {
        Meter { listener, step, done: AtomicU64::new(0), total }
    }

    pub(crate) fn add(&self, work: u64) {
        if work > 0 {
            let done = self.done.fetch_add(work, Ordering::Relaxed) + work;
            (self.listener)(Progress { step: self.step, done, total: self.total });
        }
    }
}
