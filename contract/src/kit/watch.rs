//! Seeing when a kit's code runs, for a process that must find out which kit hangs or kills it.

use std::fmt::Display;
use std::sync::OnceLock;

use crate::position::Point;

/// A kit's code is about to run: the kit's name, its part, and the place. `None` says that it has returned, or
/// that it is a kit file's, which its host stops by itself.
pub type Event<'a> = Option<(&'a str, &'a dyn Display, Point)>;

static WATCHER: OnceLock<fn(Event)> = OnceLock::new();

/// Has `watcher` called, on the kit's own thread, round each call of any kit. Only a process's first watcher counts.
pub fn start(watcher: fn(Event)) {
    WATCHER.get_or_init(|| watcher);
}

pub(crate) fn tell(event: Event) {
    if let Some(watcher) = WATCHER.get() {
        watcher(event);
    }
}
