//! Temperatures that all kits go by, so that their woods end and their snow starts along the same lines.

/// Trees grow where [`Area::temperature`](crate::Area::temperature) is above this, in °C.
pub const TREE_LINE: f32 = 4.0;
/// Snow lies where [`Area::temperature`](crate::Area::temperature) is below this, in °C.
pub const SNOW_LINE: f32 = 0.0;

/// What the base of contract 2 knows of each point, besides its height and its water.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantity {
    /// The year's mean in °C, at the height of the base.
    Temperature,
    /// From 0 (desert) to 1 (rain forest).
    Moisture,
    /// How much land drains through a point: 0 on a ridge, about 0.5 in a gully, and 1 on the floor of a valley.
    Flow,
    /// Metres to the sea's edge: negative at sea, and within ±2,000.
    CoastDistance,
}
