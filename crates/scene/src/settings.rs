//! How much a scene shows.

use seamkit_world::{CoverRange, FarError, FarSettings, StreamSettings, TextureSet};

use crate::SceneError;

/// The most metres to which ground cover reaches. Its clumps are then some 200,000.
pub(crate) const FURTHEST_COVER: f64 = 200.0;

/// The settings of a [`Scene`](crate::Scene). Distances are metres.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SceneSettings {
    /// How far the far view reaches, up to 200,000. With 0 there is none, and only the chunks show.
    pub view_distance: f64,
    /// How far the chunks reach, up to 8,192. The default is 400.
    pub chunk_distance: f64,
    /// As [`FarSettings::screen_error`], from 0.001 to 0.05. The default is 0.005.
    pub screen_error: f64,
    /// How far the far view has single trees, up to 8,000. The default is 1,600.
    pub tree_distance: f64,
    /// How far ground cover reaches, up to 200. With 0 there is none. The default is 80.
    pub cover_distance: f64,
    /// The factor, from 0.1 to 4, on the distances at which props turn coarser and small ones vanish. The default of 1
    /// suits a 1080p picture.
    pub prop_detail: f64,
    /// Pixels along each texture of the [`Palette`](crate::Palette), from 16 to 2,048. It is rounded up to a power of two.
    /// The default is 512, which the built-in ones have.
    pub texture_size: usize,
    /// The threads that build chunks and tiles, from 1 to 256. The default is half of the machine's, and at most 4.
    pub workers: usize,
    /// The layers, by name in any letter case, that the game shows itself. In chunks they come as
    /// [`ScenePiece::Layer`](crate::ScenePiece::Layer), and in no batch.
    pub own_layers: Vec<String>,
}

impl SceneSettings {
    /// The default settings for a view of so many metres.
    pub fn new(view_distance: f64) -> SceneSettings {
        let far = FarSettings::new(view_distance);
        SceneSettings {
            view_distance,
            chunk_distance: far.chunk_distance(),
            screen_error: far.screen_error,
            tree_distance: far.tree_distance,
            cover_distance: CoverRange::default().end.into(),
            prop_detail: 1.0,
            texture_size: 512,
            workers: std::thread::available_parallelism().map_or(1, |threads| (threads.get() / 2).clamp(1, 4)),
            own_layers: Vec::new(),
        }
    }

    /// How ground cover thins out, which a shader needs for [`BatchKind::Cover`](crate::BatchKind::Cover).
    pub fn cover_range(&self) -> CoverRange {
        let (usual, end) = (CoverRange::default(), self.cover_distance as f32);
        CoverRange { full: usual.full * end / usual.end, end }
    }

    /// Checks every field.
    ///
    /// # Errors
    /// With one that is out of range.
    pub fn validate(&self) -> Result<(), SceneError> {
        let own = |FarError { name, value, range, .. }| SceneError::Setting { name, value, range };
        self.far().validate().map_err(own)?;
        let fields = [
            ("chunk_distance", self.chunk_distance, 0.0..=8192.0),
            ("cover_distance", self.cover_distance, 0.0..=FURTHEST_COVER),
            ("prop_detail", self.prop_detail, 0.1..=4.0),
            ("texture_size", self.texture_size as f64, 16.0..=TextureSet::MOST_SIZE as f64),
            ("workers", self.workers as f64, 1.0..=256.0),
        ];
        let flawed = fields.into_iter().find(|(_, value, range)| !range.contains(value));
        flawed.map_or(Ok(()), |(name, value, range)| Err(SceneError::Setting { name, value, range }))
    }

    pub(crate) fn far(&self) -> FarSettings {
        FarSettings::new(self.view_distance).with_screen_error(self.screen_error).with_tree_distance(self.tree_distance)
    }

    pub(crate) fn stream(&self) -> StreamSettings {
        let near = StreamSettings::new(self.chunk_distance).with_workers(self.workers);
        if self.view_distance > 0.0 { near.with_far(self.far()) } else { near }
    }

    pub(crate) fn is_own(&self, layer: &str) -> bool {
        self.own_layers.iter().any(|name| name.trim().eq_ignore_ascii_case(layer))
    }
}
