//! The calls of a host, and the questions of a guest.

use super::encoding::{Encode, fields, variants};
use crate::climate::Quantity;
use crate::grid::Grid;
use crate::kit::{Layer, Role, Taper};
use crate::outline::Outline;
use crate::position::Point;
use crate::seed::Seed;
use crate::toolbox::Noise;

/// What a host wants. Each says what the reply is.
#[derive(Clone, Copy)]
pub(super) enum Call {
    /// The guest's version of the interface, and then the kit's description.
    Describe,
    /// A [`Listing`].
    List,
    /// The field of the feature with this index, before its fade.
    Feature(usize, Grid, Outline),
    /// The field of the reshaped heights.
    Shape(Grid, Outline),
    /// The field of the pools' depth.
    Pools(Grid, Outline),
    /// The place and the value of any fault, and then each height.
    LastPass(Grid),
    /// The paint.
    Paint(Grid),
    /// The field of the mask of the layer with this index.
    Mask(usize, Grid),
}

/// What a guest wants. Each says what the answer is, and the guest must make exactly so much room.
#[derive(Clone, Copy)]
pub(super) enum Question {
    /// The [`Call`]. Unless that is for the description, the knobs' values and whether sites are forced follow it.
    Call,
    /// Nothing. The reply to the call follows the question, and its samples, if it has any, lie in the room.
    Reply,
    /// Nothing. The message of a panic follows the question.
    Panic,
    /// The world's seed.
    Seed,
    /// The sea's level, or the least height of all in a dry world.
    SeaLevel,
    /// The base's height at a point.
    HeightAt(Point),
    /// The metres from a point to a river or a lake.
    WaterDistanceAt(Point),
    /// Whether a river or a lake is near any sample.
    IsInland(Grid),
    /// A value of the base at each sample.
    Base(Plane, Grid),
    /// A value at each sample of the call's own grid.
    Given(Given),
    /// An [ordinary](Noise::is_ordinary) noise at each sample. A guest works out any other itself.
    Noise(Noise, Seed, Grid),
    /// The number of the world's contract, as a byte.
    Contract,
    /// A quantity of contract 2 at each sample.
    Quantity(Quantity, Grid),
}

/// One of the base's quantities.
#[derive(Clone, Copy)]
pub(super) enum Plane {
    Height,
    Slope,
    Relief,
    WaterDistance,
    WaterLevel,
}

/// What a call is about, besides the base.
#[derive(Clone, Copy)]
pub(super) enum Given {
    /// The heights so far, in metres.
    Metres,
    /// The steepness of finished ground.
    Slope,
    /// The feature with this index. On finished ground, the index after the last is the depth of the pools.
    Feature(usize),
    /// The fixed-point heights that a last pass rewrites.
    Heights,
    /// The skirt's weights that go with those.
    Skirt,
}

/// A kit's parts at one setting, without their code.
pub(super) struct Listing {
    pub features: Vec<(String, (Role, Taper))>,
    pub layers: Vec<Layer>,
    pub has_pools: bool,
    /// Its taper, and whether it is held within the kit's reach.
    pub shape: Option<(Taper, bool)>,
    /// Its apron.
    pub last_pass: Option<u32>,
}

impl Call {
    pub(super) fn grid(self) -> Option<Grid> {
        match self {
            Call::Describe | Call::List => None,
            Call::Feature(_, grid, _) | Call::Shape(grid, _) | Call::Pools(grid, _) => Some(grid),
            Call::LastPass(grid) | Call::Paint(grid) | Call::Mask(_, grid) => Some(grid),
        }
    }
}

fields!(Listing { features, layers, has_pools, shape, last_pass });
variants! {
    Call {
        0 => Describe,
        1 => List,
        2 => Feature(index, grid, outline),
        3 => Shape(grid, outline),
        4 => Pools(grid, outline),
        5 => LastPass(grid),
        6 => Paint(grid),
        7 => Mask(index, grid),
    }
    Question {
        0 => Call,
        1 => Reply,
        2 => Panic,
        3 => Seed,
        4 => SeaLevel,
        5 => HeightAt(point),
        6 => WaterDistanceAt(point),
        7 => IsInland(grid),
        8 => Base(plane, grid),
        9 => Given(given),
        10 => Noise(noise, seed, grid),
        11 => Contract,
        12 => Quantity(quantity, grid),
    }
    Quantity { 0 => Temperature, 1 => Moisture, 2 => Flow, 3 => CoastDistance }
    Plane { 0 => Height, 1 => Slope, 2 => Relief, 3 => WaterDistance, 4 => WaterLevel }
    Given { 0 => Metres, 1 => Slope, 2 => Feature(index), 3 => Heights, 4 => Skirt }
}
