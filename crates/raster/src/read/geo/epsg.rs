//! Systems and units by their EPSG codes.

use super::crs::Plane::{self, Geographic, Projected, Unstated};
use super::crs::{Crs, Mercator};

// `build.rs` takes these from the `epsg-utils` crate: the distinct `KINDS` of system, the first code and the kind of
// each of the `RUNS` of codes, and the size of the `UNITS`.
include!(concat!(env!("OUT_DIR"), "/epsg.rs"));

impl Crs {
    pub(in crate::read) fn of_code(code: u32) -> Option<Crs> {
        // The list has neither its own withdrawn codes for Mercator maps nor those of ESRI and Google, which GeoTIFF
        // cuts to 16 bits.
        let code = match code {
            3785 | 53_004 => 3857,
            _ if [102_100, 102_113, 900_913].iter().any(|&long| code == long || code == long & 0xffff) => 3857,
            41_001 | 54_004 => 3395,
            3349 => 3832,
            3752 => 3994,
            _ => u16::try_from(i16::try_from(code).ok()?).ok()?,
        };
        let run = RUNS.partition_point(|&(first, _)| first <= code).checked_sub(1)?;
        let (plane, height_unit) = KINDS[usize::from(RUNS[run].1)].clone()?;
        Some(Crs { plane, height_unit, code: Some(code), name: None })
    }

    /// From the text of a `.prj` file or the like: well-known text, ArcInfo's keywords, or a code such as `EPSG:2263`.
    pub(in crate::read) fn of_text(text: &str) -> Option<Crs> {
        match text.split_once(':').and_then(|(_, code)| code.trim().parse().ok()) {
            Some(code) => Crs::of_code(code),
            None => Crs::of_wkt(text).or_else(|| Crs::of_arc_info(text)),
        }
    }
}

/// The metres, or for an angle the radians, in the unit with this code.
pub(in crate::read) fn epsg_unit(code: u16) -> Option<f64> {
    UNITS.iter().find(|unit| unit.0 == code).map(|unit| unit.1)
}
