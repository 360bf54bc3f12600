//! How much a scene shows.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr;

use seamkit::scene;

use crate::argument::{given, list, text};
use crate::error::{Error, Failure, guard};

/// The settings of a scene. Start from `seamkit_scene_settings`. Distances are metres.
#[repr(C)]
pub struct SceneSettings {
    /// How far the far view reaches, up to 200,000. With 0 there is none, and only the chunks show.
    pub view_distance: f64,
    /// How far the chunks reach, up to 8,192. The default is 400.
    pub chunk_distance: f64,
    /// The radians that the far view's error may fill, from 0.001 to 0.05. The default is 0.005.
    pub screen_error: f64,
    /// How far the far view has single trees, up to 8,000. The default is 1,600.
    pub tree_distance: f64,
    /// How far ground cover reaches, up to 200. With 0 there is none. The default is 80.
    pub cover_distance: f64,
    /// The factor, from 0.1 to 4, on the distances at which props turn coarser and vanish. The default is 1.
    pub prop_detail: f64,
    /// Pixels along each texture of the palette, from 16 to 2,048, rounded up to a power of two. The default is 512.
    pub texture_size: u32,
    /// The threads that build chunks and tiles, from 1 to 256. The default is half of the machine's, and at most 4.
    pub workers: u32,
    /// How many own layers there are. The default is none.
    pub own_layer_count: usize,
    /// The names of the scatter layers that you show with your own objects. In chunks they come as
    /// `SEAMKIT_SCENE_EVENT_KIND_ADD_LAYER`, and not as props.
    pub own_layers: *const *const c_char,
}

/// Gives the default settings for a view of so many metres.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_scene_settings(
    view_distance: f64,
    settings: Option<&mut MaybeUninit<SceneSettings>>,
) -> *mut Error {
    guard(|| {
        let usual = scene::SceneSettings::new(view_distance);
        given(settings, "settings")?.write(SceneSettings {
            view_distance,
            chunk_distance: usual.chunk_distance,
            screen_error: usual.screen_error,
            tree_distance: usual.tree_distance,
            cover_distance: usual.cover_distance,
            prop_detail: usual.prop_detail,
            texture_size: usual.texture_size as u32,
            workers: usual.workers as u32,
            own_layer_count: 0,
            own_layers: ptr::null(),
        });
        Ok(usual.validate()?)
    })
}

/// # Safety
/// The own layers are as the header says.
pub(crate) unsafe fn read(settings: Option<&SceneSettings>) -> Result<scene::SceneSettings, Failure> {
    let from = given(settings, "settings")?;
    let mut settings = scene::SceneSettings::new(from.view_distance);
    settings.chunk_distance = from.chunk_distance;
    settings.screen_error = from.screen_error;
    settings.tree_distance = from.tree_distance;
    settings.cover_distance = from.cover_distance;
    settings.prop_detail = from.prop_detail;
    settings.texture_size = from.texture_size as usize;
    settings.workers = from.workers as usize;
    // SAFETY: as above.
    unsafe {
        for &name in list(from.own_layers, from.own_layer_count, "own_layers")? {
            settings.own_layers.push(text(name, "own_layers")?.into());
        }
    }
    Ok(settings)
}
