//! The library of the Godot addon. It registers the node `SeamkitTerrain`, and a plugin that exports its worlds.

mod draw;
mod edit_keys;
mod export;
mod files;
mod frame;
mod load;
mod navigation;
mod physics;
mod records;
mod shift;
mod terrain;
mod watch;

#[expect(unsafe_code, reason = "Godot's entry point is a C function")]
mod entry {
    use godot::prelude::*;

    struct Seamkit;

    // SAFETY: only the main thread calls Godot, and every other thread is joined when its node is freed.
    #[gdextension]
    unsafe impl ExtensionLibrary for Seamkit {}
}
