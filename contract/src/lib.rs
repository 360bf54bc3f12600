//! The contract that lets terrain generators ("kits") join without knowing of each other.
//!
//! ```text
//! own(p)    = shape(base(p) + sum over features of weight(p) * feature(p))
//! height(p) = base(p) + skirt(p) * (own(p) - base(p))
//! ```
//!
//! The skirt is exactly 0 on a block's outer edge, so there every [`Kit`] gives the shared [`Base`], bit for bit.
//! A [`Chunk`] is the rule applied to one square of the world. This crate does no IO and prints nothing.
//!
//! The frame is right-handed with Y up, in metres. Rows are stored as `values[z * width + x]`.

// With `seamkit_slim`, which `seamkit pack` sets, this is only what a kit is written with. That halves its build.
#![cfg_attr(seamkit_slim, allow(dead_code, unused_imports))]

pub mod decimal;
pub mod deferred;
#[cfg(not(seamkit_slim))]
pub mod fingerprint;
pub mod limits;
pub mod message;
pub mod remote;
pub mod sort;

#[cfg(not(seamkit_slim))]
mod base;
#[cfg(not(seamkit_slim))]
mod block;
#[cfg(not(seamkit_slim))]
mod chunk;
#[cfg(not(seamkit_slim))]
mod chunk_noise;
#[cfg(not(seamkit_slim))]
mod clearing;
mod climate;
mod colour;
#[cfg(not(seamkit_slim))]
mod edit;
mod fault;
mod field;
mod grid;
mod guard;
mod kit;
mod material;
mod outline;
mod position;
#[cfg(not(seamkit_slim))]
mod rows;
mod rule;
mod seed;
mod surface;
mod toolbox;
mod units;
mod version;
mod window;

#[cfg(not(seamkit_slim))]
pub use base::{
    Base, BaseError, BaseReads, BaseSettings, Coast, Drawing, DrawingError, DrawnItem, DrawnLake, DrawnRange,
    DrawnRiver, Elevation, ElevationGrid, Figure, Geography, LakeSamples, Land, RiverPoint, Rivers, drawing_limits,
    drawn_near, with_sea_level,
};
#[cfg(not(seamkit_slim))]
pub use block::{Block, Middle};
#[cfg(not(seamkit_slim))]
pub use chunk::{
    Blend, Chunk, ChunkSettings, Content, DensityMap, FarLayer, FarNodes, FarOwner, FarRequest, FarSamples, Instance,
    Lod, MOST_PAINT_REACH, MaterialWeights, Scatter, Side, TrianglePoint, base_reads, material_bytes, paint_reach,
};
#[cfg(not(seamkit_slim))]
pub use chunk_noise::noise_by_chunk;
#[cfg(not(seamkit_slim))]
pub use clearing::Clearing;
pub use climate::{SNOW_LINE, TREE_LINE};
pub use colour::{Colour, rgb};
#[cfg(not(seamkit_slim))]
pub use edit::{
    Blocks, Brush, BrushShape, Crossing, CrossingKind, Edit, EditError, EditId, Edits, Road, RoadPoint, Route,
    SitePlan, Stamp, Stop, Subject, SurveyedRoad, SurveyedSite, Unedited, Unmet, Waypoint, add_edit, add_route,
    add_site, chunks_changed_by, edit_fingerprints, is_same_name, may_pass_limit, past_limit, refit, replan, resurvey,
    unknown_material, unmet,
};
pub use fault::{Fault, FaultKind, open_edge};
pub use field::Field;
/// The crate of [`Height`] and [`Coordinate`].
pub use fixed;
pub use kit::{
    Amendment, Area, Biome, Collider, Description, Feature, Ground, Habitat, Heights, Kit, KitError, Knob, KnobError,
    KnobKind, KnobValue, Knobs, Landform, LastPass, Layer, Model, OwnModel, Paint, Patch, Pools, Recipe, Registry,
    Sample, Shape, amended, name_flaw, replaceable, seeded_by_world, thinned, watch, with_every_site,
};
pub use material::{Asset, Cover, CoverKind, Material, MaterialName, Texture};
pub use outline::REACH as OUTLINE_REACH;
pub use position::{ChunkPos, Point};
#[cfg(not(seamkit_slim))]
pub use rows::RowsError;
pub use seed::Seed;
pub use surface::{Surface, SurfaceWeights};
pub use toolbox::{
    CellFields, Cells, Gullies, Lot, LotFields, Noise, Plot, PlotFields, Plots, Site, Sites, Spot, math, profile,
};
pub use units::{BLEND_WIDTH, CHUNK_SIZE, CONTRACT_VERSION, Coordinate, HEIGHT_LIMIT, Height, Pitch, SKIRT_WIDTH};
pub use version::Contract;

/// Everything that a kit is written with.
pub mod prelude {
    pub use crate::math::{self, mix, ramp};
    pub use crate::{
        Area, Biome, CellFields, Cells, Collider, Colour, Contract, Cover, CoverKind, Description, Feature, Field,
        Ground, Gullies, Height, Heights, Kit, Knob, Knobs, Landform, LastPass, Layer, Lot, LotFields, Material, Model,
        Noise, OwnModel, Paint, Patch, Plot, PlotFields, Plots, Point, Pools, SNOW_LINE, Sample, Seed, Shape, Site,
        Sites, Spot, Surface, TREE_LINE, Texture, asset, profile, rgb,
    };
}
