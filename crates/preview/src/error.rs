//! Why a preview cannot be made.

use std::fmt::Display;
use std::ops::RangeInclusive;

use seamkit_contract::{CHUNK_SIZE, Point};
use seamkit_world::{AssetError, ChunkError, Prop, World};

use crate::{Preview, View};

/// Why a preview cannot be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PreviewError {
    /// An option is out of range.
    #[error("the {option} cannot be {value}; give a number from {least} to {most}")]
    #[non_exhaustive]
    OutOfRange {
        /// The field of [`Preview`].
        option: &'static str,
        /// The value that it has.
        value: String,
        /// The least that it takes.
        least: f64,
        /// The most that it takes.
        most: f64,
    },
    /// No block holds the point to look at.
    #[error(
        "there is no block at {},{}; choose a point on one, in metres (what is pictured lies within x {} to {} and z {} to {})",
        .point[0], .point[1], .from[0], .to[0], .from[1], .to[1]
    )]
    #[non_exhaustive]
    NothingThere {
        /// The `[x, z]` that was asked for, in metres.
        point: [f64; 2],
        /// The world's lowest x and z.
        from: [f64; 2],
        /// The world's highest x and z.
        to: [f64; 2],
    },
    /// The ground has a hole where the eye is, or where it looks.
    #[error("the ground has a hole at {},{}; choose a point beside it", .point[0], .point[1])]
    #[non_exhaustive]
    Hole {
        /// The `[x, z]` that was asked for, in metres.
        point: [f64; 2],
    },
    /// An image or a model cannot be used.
    #[error(transparent)]
    Asset(#[from] AssetError),
    /// A landscape or a view from eye level was asked of chunks that are built elsewhere, as those of a build are.
    #[error("this view shows more than the world's chunks, so only `Preview::render` draws one; choose another view")]
    Landscape,
    /// A chunk cannot be built.
    #[error(transparent)]
    Chunk(#[from] ChunkError),
}

/// Refuses a preview that cannot be drawn from a world's chunks, before any work is spent on it.
pub fn validate(preview: &Preview, world: &World) -> Result<(), PreviewError> {
    if matches!(preview.view, View::Landscape | View::Eye) {
        Err(PreviewError::Landscape)
    } else {
        check_options(preview, world)
    }
}

pub(crate) fn check_options(preview: &Preview, world: &World) -> Result<(), PreviewError> {
    preview.width.map_or(Ok(()), |width| within("width", width, Preview::PIXELS))?;
    preview.height.map_or(Ok(()), |height| within("height", height, Preview::PIXELS))?;
    within("azimuth", preview.azimuth, Preview::AZIMUTH)?;
    let is_eye = preview.view == View::Eye;
    within("tilt", preview.tilt, if is_eye { -90.0..=90.0 } else { Preview::TILT })?;
    if let Some([bearing, height]) = preview.sun {
        within("sun's bearing", bearing, Preview::AZIMUTH)?;
        within("sun's height", height, Preview::SUN_HEIGHT)?;
    }
    within("zoom", preview.zoom, Preview::ZOOM)?;
    let layers = world.blocks().flat_map(|(block, _)| block.layers());
    layers
        .filter(|layer| preview.scatter && layer.own_model.is_some())
        .try_for_each(|layer| Prop::of(layer).map(drop))?;
    match is_eye.then_some(preview.eye).into_iter().chain(preview.look_at).find(|&point| !holds(world, point)) {
        Some(point) => {
            let extent = world.extent();
            let to = extent.last().origin().metres().map(|metres| metres + f64::from(CHUNK_SIZE));
            Err(PreviewError::NothingThere { point, from: extent.at.origin().metres(), to })
        }
        None => Ok(()),
    }
}

/// Whether a point lies on a block, its outline included.
fn holds(world: &World, [x, z]: [f64; 2]) -> bool {
    let on_block = |(dx, dz)| world.contains(Point::new(x, z).offset(dx, dz).chunk());
    x.is_finite() && z.is_finite() && [(0.0, 0.0), (-0.01, 0.0), (0.0, -0.01), (-0.01, -0.01)].into_iter().any(on_block)
}

fn within<T>(option: &'static str, value: T, range: RangeInclusive<T>) -> Result<(), PreviewError>
where
    T: Copy + Display + PartialOrd + Into<f64>,
{
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = ((*range.start()).into(), (*range.end()).into());
    Err(PreviewError::OutOfRange { option, value: value.to_string(), least, most })
}
