//! Coordinate reference systems, as far as they decide how large a pixel is and what a height is counted in.

use super::unit::{exact, named_unit};
use super::wkt::Node;

/// WGS 84's equatorial radius in metres, and the square of its eccentricity.
const RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;
pub(super) const RADIANS_A_DEGREE: f64 = std::f64::consts::PI / 180.0;

/// A coordinate reference system.
#[derive(Clone, Debug, Default)]
pub(crate) struct Crs {
    pub plane: Plane,
    /// The metres in one unit of its vertical system, which are negative if that counts depths.
    pub height_unit: Option<f64>,
    /// The EPSG code of its horizontal system.
    pub code: Option<u16>,
    /// The name of the same, to tell systems apart that have no code.
    pub name: Option<String>,
}

/// What x and y are.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Plane {
    /// Nothing is said, so they are taken for metres.
    #[default]
    Unstated,
    /// Something is said that is not understood, for this reason.
    Unknown(String),
    /// Longitude and latitude, in units of so many degrees.
    Geographic(f64),
    /// Lengths on a map, in units of so many metres. Any map but a Mercator is taken to be true to scale.
    Projected { unit: f64, mercator: Option<Mercator> },
}

/// A Mercator projection round the equator, whose metres shrink towards the poles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mercator {
    /// The equator's radius in metres.
    pub radius: f64,
    pub eccentricity_squared: f64,
    /// The scale on the equator, unless there is a standard parallel.
    pub scale: f64,
    /// The latitude of true scale in degrees, or 0.
    pub parallel: f64,
    /// The northing of the equator in metres.
    pub false_northing: f64,
}

impl Crs {
    pub(super) fn of_wkt(text: &str) -> Option<Crs> {
        let root = Node::parse(text)?;
        let map = root.find(&["PROJCS", "PROJCRS", "PROJECTEDCRS", "LOCAL_CS", "ENGCRS"]);
        let horizontal = map.or_else(|| root.find(&["GEOGCS", "GEOGCRS", "GEODCRS", "GEOGRAPHICCRS"]));
        let plane = match (map, horizontal) {
            (Some(map), _) => map.unit().map_or(Plane::Unstated, |unit| Plane::Projected {
                unit: exact(unit),
                mercator: Mercator::of_wkt(map, unit),
            }),
            (None, Some(globe)) => Plane::of_radians(globe.unit().unwrap_or(RADIANS_A_DEGREE)),
            (None, None) => Plane::Unstated,
        };
        let vertical = root.find(&["VERT_CS", "VERTCS", "VERTCRS", "VERTICALCRS"]);
        let height_unit = match vertical {
            Some(vertical) => vertical.unit().map(|unit| {
                let is_down = vertical.children(&["AXIS"]).any(|axis| axis.word(1) == "down")
                    || vertical.parameter(&["direction"]).and_then(|way| way.number(1)) == Some(-1.0);
                if is_down { -exact(unit) } else { exact(unit) }
            }),
            None => horizontal?.children(&["AXIS"]).find(|axis| axis.word(1) == "up").and_then(Node::unit).map(exact),
        };
        let (code, name) = (horizontal.and_then(Node::epsg_code), horizontal.map(|system| system.word(0)));
        Some(Crs { plane, height_unit, code, name })
    }

    /// From lines such as `Projection STATEPLANE`, `Units FEET` and `Zunits METERS`.
    pub(super) fn of_arc_info(text: &str) -> Option<Crs> {
        let text = text.to_ascii_lowercase();
        let value = |key: &str| {
            let mut lines = text.lines().map(str::split_whitespace);
            lines.find_map(|mut words| words.next().filter(|word| *word == key).and(words.next()))
        };
        // Its feet are US survey feet, and a number is so many units a metre.
        let length = |key| {
            let written = value(key)?;
            let per_metre = written.parse().ok().filter(|&count: &f64| count > 0.0 && count.is_finite());
            per_metre.map(|count| 1.0 / count).or_else(|| named_unit(&format!("US {written}")))
        };
        let plane = match (value("projection")?, value("units")) {
            ("geographic", Some("ds")) => Plane::Geographic(1.0 / 3600.0),
            ("geographic", _) => Plane::Geographic(1.0),
            ("mercator", _) => Plane::Unknown("its Mercator map is described in ArcInfo's old form".into()),
            _ => Plane::Projected { unit: length("units").unwrap_or(1.0), mercator: None },
        };
        let name = value("zone").or(value("fipszone")).map(Into::into);
        Some(Crs { plane, height_unit: length("zunits"), code: None, name })
    }

    /// Whether both are known to be different systems.
    pub(crate) fn differs_from(&self, other: &Crs) -> bool {
        let is_globe = |crs: &Crs| matches!(crs.plane, Plane::Geographic(_));
        match (self.code, other.code, &self.name, &other.name) {
            // Datums differ by less than a game can show.
            _ if is_globe(self) && is_globe(other) => self.plane != other.plane,
            (Some(a), Some(b), ..) => a != b,
            (Some(_), None, ..) | (None, Some(_), ..) => self.spacing([1.0; 2], 0.0) != other.spacing([1.0; 2], 0.0),
            (None, None, Some(a), Some(b)) => a != b,
            _ => false,
        }
    }

    /// The metres on the ground of a pixel's `step` along x and y, at this y.
    pub(crate) fn spacing(&self, step: [f64; 2], y: f64) -> Option<[f64; 2]> {
        let metres = match self.plane {
            Plane::Geographic(unit) => return degrees_to_metres(step.map(|step| step * unit), y * unit),
            Plane::Projected { unit, mercator } => unit * mercator.map_or(1.0, |map| map.ground_metres(y * unit)),
            Plane::Unstated | Plane::Unknown(_) => 1.0,
        };
        usable(step.map(|step| step * metres))
    }
}

impl Plane {
    /// Longitude and latitude in units of so many radians.
    pub(crate) fn of_radians(unit: f64) -> Plane {
        let degrees = unit / RADIANS_A_DEGREE;
        Plane::Geographic(if (degrees - 1.0).abs() < 1e-6 { 1.0 } else { degrees })
    }
}

impl Mercator {
    /// World Mercator, on WGS 84.
    pub(crate) const WORLD: Mercator = Mercator {
        radius: RADIUS,
        eccentricity_squared: ECCENTRICITY_SQUARED,
        scale: 1.0,
        parallel: 0.0,
        false_northing: 0.0,
    };

    fn of_wkt(map: &Node, unit: f64) -> Option<Mercator> {
        let method = map.find(&["METHOD", "PROJECTION"])?.word(0);
        let is_web = Mercator::is_web(&method) || Mercator::is_web(&map.word(0));
        if !method.starts_with("mercator") && !Mercator::is_web(&method) {
            return None;
        }
        let value = |names: &[&str]| map.parameter(names)?.number(1);
        let ellipsoid = map.find(&["ELLIPSOID", "SPHEROID"]);
        let northing = map.parameter(&["falsenorthing", "northingatfalseorigin"]);
        let mercator = Mercator {
            radius: ellipsoid.and_then(|it| it.number(1)).unwrap_or(RADIUS),
            scale: value(&["scalefactor", "scalefactoratnaturalorigin"]).unwrap_or(1.0),
            parallel: value(&["standardparallel1", "latitudeof1ststandardparallel"]).unwrap_or(0.0),
            false_northing: northing.and_then(|it| Some(it.number(1)? * it.unit().unwrap_or(unit))).unwrap_or(0.0),
            ..Mercator::WORLD
        };
        Some(mercator.flattened(if is_web { Some(0.0) } else { ellipsoid.and_then(|it| it.number(2)) }))
    }

    /// Whether a name in lower case is one of Web Mercator, which takes the Earth for a sphere.
    fn is_web(name: &str) -> bool {
        name.contains("mercator")
            && ["pseudo", "web", "auxiliary", "popular", "google"].iter().any(|it| name.contains(it))
    }

    /// On an ellipsoid of this inverse flattening, where 0 is a sphere.
    pub(crate) fn flattened(self, inverse: Option<f64>) -> Mercator {
        let squared = inverse.map(|inverse| if inverse > 1.0 { (2.0 - 1.0 / inverse) / inverse } else { 0.0 });
        Mercator { eccentricity_squared: squared.unwrap_or(self.eccentricity_squared), ..self }
    }

    /// The metres on the ground for one on the map, at a northing in metres.
    fn ground_metres(self, northing: f64) -> f64 {
        let Mercator { eccentricity_squared: squared, .. } = self;
        // The radius of a parallel, as a share of the equator's.
        let parallel = |sin: f64, cos: f64| cos / (1.0 - squared * sin * sin).sqrt();
        let (sin, cos) = libm::sincos(self.parallel * RADIANS_A_DEGREE);
        let scale = if self.parallel == 0.0 { self.scale } else { parallel(sin, cos) };
        let isometric = (northing - self.false_northing) / (self.radius * scale);
        // The isometric latitude of a sphere at the same latitude. Each round gains two digits.
        let round =
            |spherical: f64, _| isometric + squared.sqrt() * libm::atanh(squared.sqrt() * libm::tanh(spherical));
        let spherical = (0..8).fold(isometric, round);
        parallel(libm::tanh(spherical), 1.0 / libm::cosh(spherical)) / scale
    }
}

/// Steps of longitude and latitude as metres, at a latitude.
pub(crate) fn degrees_to_metres([east, north]: [f64; 2], latitude: f64) -> Option<[f64; 2]> {
    let (sin, cos) = libm::sincos(latitude * RADIANS_A_DEGREE);
    let flattening = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
    let degree = RADIUS * RADIANS_A_DEGREE / flattening.sqrt();
    usable([east * degree * cos, north * degree * (1.0 - ECCENTRICITY_SQUARED) / flattening])
}

fn usable(spacing: [f64; 2]) -> Option<[f64; 2]> {
    spacing.iter().all(|&step| step.is_finite() && step > 0.0).then_some(spacing)
}
