//! What a file and its sidecars say of its place, its units and its voids.

mod crs;
mod epsg;
mod sidecar;
mod unit;
mod wkt;

pub(super) use self::crs::{Crs, Mercator, Plane, degrees_to_metres};
pub(super) use self::epsg::epsg_unit;
pub(super) use self::sidecar::Sidecars;
pub use self::unit::HeightUnit;
pub(super) use self::unit::named_unit;
use super::{HeightFormat, HeightImage, Metres};

/// Rows that run fewer degrees than this from an axis of the map count as running along it.
const LEAST_TURN: f64 = 1.0;
/// A cell that is smaller than this, in no stated unit, is more likely in degrees than in metres.
const LEAST_METRES: f64 = 0.1;

/// A file's georeferencing, and what its samples stand for. Each part is absent where the file does not say.
#[derive(Debug, Default)]
pub(super) struct Georef {
    /// GDAL's six numbers: x of the first corner, x a column, x a row, then the same of y.
    pub transform: Option<[f64; 6]>,
    /// Whether the transform starts from the middle of the first pixel instead.
    pub is_centred: bool,
    pub crs: Crs,
    /// The stored value that marks a void.
    pub no_data: Option<f64>,
    /// The factor and then the offset that turn a stored value into a height.
    pub scale: Option<[f64; 2]>,
    /// The unit of those heights, as the band's metadata spells it.
    pub band_unit: Option<String>,
    /// The factor and the offset that the decoder applies itself, before it rounds to an `f32`. Which part that is
    /// decides the last bit of the ground, so it is fixed: a GeoTIFF's own band scale, and its key for feet.
    pub applied: Option<[f64; 2]>,
    /// Whether the samples are heights even where they could be greys.
    pub holds_heights: bool,
    /// Why the unit of the heights cannot be told.
    pub doubt: Option<String>,
}

/// Where an image lies whose first row is its northern one, and whose first column its western one.
#[derive(Clone, Debug)]
pub(super) struct Place {
    pub crs: Crs,
    /// The north-west corner, in the map's units.
    pub corner: [f64; 2],
    /// A pixel's width and depth, in the same.
    pub step: [f64; 2],
}

impl Georef {
    /// Of heights that are known to be in metres, whatever the file says of them.
    pub(super) fn in_metres(self) -> Georef {
        let Georef { transform, is_centred, crs, .. } = self;
        let crs = Crs { height_unit: Some(1.0), ..crs };
        Georef { transform, is_centred, crs, holds_heights: true, ..Georef::default() }
    }

    /// Gives `image` its spacing and its unit, and turns north to the top. A `unit` overrules the file's.
    pub(super) fn apply(self, image: &mut HeightImage, unit: Option<HeightUnit>) {
        // A picture that was stretched from black to white keeps the unit of its source in its sidecar.
        let is_model = image.format == HeightFormat::Tiff && self.transform.is_some();
        if image.full_scale.is_none() || is_model || self.scale.is_some() || unit.is_some() {
            image.metres = match self.metres(unit) {
                Metres::Unstated if is_model && image.full_scale.is_some() => Metres::Stated([1.0, 0.0]),
                metres => metres,
            };
        }
        if let Metres::Stated([factor, _]) = &mut image.metres
            && *factor < 0.0
        {
            image.samples.iter_mut().for_each(|sample| *sample = 0.0 - *sample);
            (*factor, image.full_scale) = (-*factor, None);
        }
        if let Some(transform) = self.transform {
            self.place(image, transform);
        }
    }

    fn metres(&self, given: Option<HeightUnit>) -> Metres {
        let unit = match given.map_or_else(|| self.height_unit(), |unit| Ok(Some(unit.metres()))) {
            Ok(None) if self.scale.is_none() => return Metres::Unstated,
            Ok(unit) => unit.unwrap_or(1.0).copysign(self.crs.height_unit.unwrap_or(1.0)),
            Err(why) => return Metres::InDoubt(why),
        };
        let [factor, offset] = self.scale.unwrap_or([1.0, 0.0]).map(|value| value * unit);
        let [applied_factor, applied_offset] = self.applied.unwrap_or([1.0, 0.0]);
        let rest = if applied_factor == 0.0 { 1.0 } else { factor / applied_factor };
        Metres::Stated([rest, offset - rest * applied_offset])
    }

    /// The metres in one unit of height, if that is stated.
    fn height_unit(&self) -> Result<Option<f64>, String> {
        if let Some(why) = &self.doubt {
            return Err(why.clone());
        }
        let name = self.band_unit.as_deref().filter(|name| !unit::says_nothing(name));
        match (name.map(|name| (name, named_unit(name))), self.crs.height_unit) {
            (Some((name, None)), None) => Err(format!("its band's unit is {name:.40?}, which is no known length")),
            (Some((name, Some(band))), Some(system)) if !unit::are_alike(band, system.abs()) => Err(format!(
                "its band's unit is {name:.40?}, but its vertical system is in {}",
                unit::describe(system.abs())
            )),
            (_, Some(unit)) | (Some((_, Some(unit))), None) => Ok(Some(unit)),
            // Such models come with heights in feet and in metres alike.
            (None, None) => match self.crs.plane {
                Plane::Projected { unit, .. } if unit < 0.99 => {
                    Err(format!("its map is in {}, and it does not say what its heights are in", unit::describe(unit)))
                }
                _ => Ok(None),
            },
        }
    }

    fn place(self, image: &mut HeightImage, [x, x_across, x_down, y, y_across, y_down]: [f64; 6]) {
        let [columns, rows] = [image.width, image.height].map(f64::from);
        let middle = [x + (x_across * columns + x_down * rows) / 2.0, y + (y_across * columns + y_down * rows) / 2.0];
        let mut step = [libm::hypot(x_across, y_across), libm::hypot(x_down, y_down)];
        let is_transposed = y_across.abs() > x_across.abs();
        let (eastward, southward) = ([x_across, y_across], [x_down, y_down]);
        let (eastward, southward) = if is_transposed { (southward, eastward) } else { (eastward, southward) };
        let degrees = |off: f64, along: f64| libm::atan2(off.abs(), along.abs()) / crs::RADIANS_A_DEGREE;
        let turn = degrees(eastward[1], eastward[0]).max(degrees(southward[0], southward[1]));
        if turn >= LEAST_TURN {
            image.turn = Some(turn);
        }
        if is_transposed {
            image.transpose();
            step.reverse();
        }
        image.mirror([eastward[0] < 0.0, southward[1] > 0.0]);

        image.spacing = self.crs.spacing(step, middle[1]);
        image.spacing_doubt = match &self.crs.plane {
            Plane::Unknown(why) => Some(why.clone()),
            Plane::Unstated if step[0] < LEAST_METRES && x != 0.0 && x.abs() <= 360.0 && y.abs() <= 91.0 => {
                Some(format!("it names no coordinate system, and its cells of {} look like degrees", step[0] as f32))
            }
            _ => None,
        };
        let shift = if self.is_centred { 0.5 } else { 0.0 };
        let corner = [
            middle[0] - shift * (x_across + x_down) - step[0] * f64::from(image.width) / 2.0,
            middle[1] - shift * (y_across + y_down) + step[1] * f64::from(image.height) / 2.0,
        ];
        let is_usable = corner.iter().all(|at| at.is_finite()) && image.spacing.is_some();
        image.place = is_usable.then_some(Place { crs: self.crs, corner, step });
    }
}
