//! Pictures of a world, drawn on the CPU.
//!
//! Each chunk's triangles are drawn three times: from the camera, from the sun (for shadows) and from overhead (for
//! ambient occlusion). The chunk is then dropped, and light is worked out once, when all have been drawn.
//! Land that is too far for its chunks to show is drawn in the same way from [`seamkit_world::FarGround`]s.
//! A picture from eye level has a renderer of its own, in `eye/`.

mod base_heights;
mod batch;
mod canvas;
mod cut;
mod error;
mod eye;
mod far;
mod fragment;
mod framing;
mod instances;
mod labels;
mod landscape;
mod layer;
mod layer_place;
mod lens;
mod light;
mod open_sea;
mod prop_part;
mod render;
mod run;
mod scene;
mod sheet;
mod sketch;
mod sky;
mod tone;
mod triangle;
mod water;

use std::ops::RangeInclusive;

pub use canvas::Canvas;
pub use cut::cut_side;
pub use error::{PreviewError, validate};
pub use layer_place::LayerPlace;
pub use render::{Fit, render};
use seamkit_contract::fingerprint::{Fingerprint, Sink};
pub use seamkit_raster::Picture;
use seamkit_world::{Shading, World};
pub use sheet::contact_sheet;
pub use sketch::Sketch;

use crate::framing::Framing;

/// How to picture a world. Start from [`Preview::new`] and change the fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Preview {
    /// The kind of picture.
    pub view: View,
    /// Pixels across, within [`Preview::PIXELS`]. Without it, the width follows from the height.
    pub width: Option<u32>,
    /// Pixels down, within [`Preview::PIXELS`]. Without it, the height follows from the width.
    pub height: Option<u32>,
    /// How the ground's triangles are lit.
    pub shading: Shading,
    /// Whether scattered objects show, as their stand-ins.
    pub scatter: bool,
    /// The compass bearing that an oblique camera faces, in degrees: 0 is north (-z) and 90 is east (+x).
    pub azimuth: f32,
    /// How far the camera looks down, in degrees within [`Preview::TILT`], or from -90 at eye level. 90 is straight down.
    pub tilt: f32,
    /// The magnification, within [`Preview::ZOOM`]. At 1 the whole world just fits.
    pub zoom: f32,
    /// The `[x, z]` in world metres to put in the middle of the picture. It must lie on a block.
    pub look_at: Option<[f64; 2]>,
    /// Whether a map has a grid in metres, a scale bar, and the names of its sites, ranges, rivers and lakes.
    pub labels: bool,
    /// The `[x, z]` in world metres where the walker of [`View::Eye`] stands. It must lie on a block.
    pub eye: [f64; 2],
    /// For that view, the sun's compass bearing, and its height within [`Preview::SUN_HEIGHT`], in degrees. Without
    /// them it is low on the left.
    pub sun: Option<[f32; 2]>,
    /// The sky of that view.
    pub sky: Sky,
}

/// The skies of a picture from eye level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sky {
    /// Fair-weather clouds, which shade the land.
    #[default]
    Clouds,
    /// No clouds.
    Clear,
    /// No air: stars, black shadows and no haze.
    Space,
}

/// The kinds of picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum View {
    /// In perspective, with the sun on the left. It is 1600 by 900 pixels unless told otherwise.
    #[default]
    Oblique,
    /// From straight above, with north (-z) up and the sun in the north-west. It has the world's own proportions, and
    /// is as large as fits the width and height, or 1280 by 1280 pixels if neither is given.
    Map,
    /// In perspective from nearer by, with the land going on beyond the world to the horizon. The world about fills the
    /// width of the picture, which is 1600 by 900 pixels unless told otherwise. Only [`Preview::render`] draws one.
    Landscape,
    /// From 1.7 m above [`Preview::eye`] out to the horizon, with textures and ground cover. It is 1600 by 900 pixels
    /// unless told otherwise, and spans 70 degrees at a zoom of 1. Only [`Preview::render`] draws one.
    Eye,
}

impl Preview {
    /// The widths and heights that can be asked for.
    pub const PIXELS: RangeInclusive<u32> = 16..=4096;
    /// The azimuths that can be asked for.
    pub const AZIMUTH: RangeInclusive<f32> = -360.0..=360.0;
    /// The tilts that can be asked for.
    pub const TILT: RangeInclusive<f32> = 5.0..=90.0;
    /// The heights of the sun that can be asked for.
    pub const SUN_HEIGHT: RangeInclusive<f32> = 2.0..=90.0;
    /// The zooms that can be asked for.
    pub const ZOOM: RangeInclusive<f32> = 0.25..=1000.0;

    /// A picture of the whole world, with smooth shading and scatter.
    pub fn new(view: View) -> Preview {
        let (shading, scatter) = (Shading::Smooth, true);
        Preview {
            view,
            width: None,
            height: None,
            shading,
            scatter,
            azimuth: 330.0,
            tilt: match view {
                View::Landscape => 15.0,
                View::Eye => 2.0,
                _ => 33.0,
            },
            zoom: 1.0,
            look_at: None,
            labels: false,
            eye: [0.0; 2],
            sun: None,
            sky: Sky::default(),
        }
    }

    /// Builds the chunks that show, in parallel, and pictures them. `progress` is called once for each.
    ///
    /// Land that is far off, or more than 5 km wide in contract 2, is drawn from coarse tiles instead. Of its
    /// edits, they show only sites, roads and bridges.
    ///
    /// # Errors
    /// If an option is out of range, or a kit breaks the contract.
    pub fn render(&self, world: &World, progress: &(dyn Fn() + Sync)) -> Result<Picture, PreviewError> {
        render(self, world, Fit::Reach, &|_| progress())
    }

    /// Frames the world, and gives an empty canvas for chunks that are built elsewhere.
    ///
    /// # Errors
    /// If an option is out of range, or the view is a landscape or from eye level.
    pub fn begin<'a>(&self, world: &'a World) -> Result<Canvas<'a>, PreviewError> {
        validate(self, world)?;
        Ok(Canvas::new(self, Framing::new(self, world, &[])))
    }
}

impl Fingerprint for Preview {
    fn feed(&self, sink: Sink) {
        let Preview { view, width, height, shading, scatter, azimuth, tilt, zoom, look_at, labels, eye, sun, sky } =
            self;
        ((*view as u8, shading.name(), scatter), [width, height], [azimuth, tilt, zoom], look_at).feed(sink);
        if *labels {
            labels.feed(sink);
        }
        if *view == View::Eye {
            (eye, sun, *sky as u8).feed(sink);
        }
    }
}

impl Default for Preview {
    /// The oblique view.
    fn default() -> Preview {
        Preview::new(View::default())
    }
}

impl Canvas<'_> {
    /// Builds and draws all of [`Canvas::chunks`], and finishes. `progress` is called once for each.
    ///
    /// # Errors
    /// With the first chunk whose kit breaks the contract.
    pub fn render(self, progress: &(dyn Fn() + Sync)) -> Result<Picture, PreviewError> {
        render::draw(&self, progress)?;
        Ok(self.finish())
    }
}
