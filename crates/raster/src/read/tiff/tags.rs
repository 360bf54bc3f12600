//! What the tags of a GeoTIFF, and those that GDAL adds, say.

use tiff::tags::Tag;

use super::Tiff;
use crate::read::geo::{Crs, Georef, Mercator, Plane, epsg_unit, named_unit};
use crate::read::text;

const GDAL_METADATA: Tag = Tag::Unknown(42_112);

// The keys of GeoTIFF, and some of their values.
const MODEL: u16 = 1024;
const GEOGRAPHIC: u16 = 2;
const RASTER: u16 = 1025;
const PIXEL_IS_POINT: u16 = 2;
const CITATIONS: [u16; 3] = [3073, 1026, 2049];
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const ANGULAR_UNIT: u16 = 2054;
const ANGULAR_UNIT_SIZE: u16 = 2055;
const DEGREES: [u16; 2] = [9102, 9122];
const SEMI_MAJOR_AXIS: u16 = 2057;
const SEMI_MINOR_AXIS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const PROJECTED_SYSTEM: u16 = 3072;
const PROJECTION_METHOD: u16 = 3075;
const MERCATOR: u16 = 7;
const LINEAR_UNIT: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const FEET: [u16; 2] = [9002, 9003];
const STANDARD_PARALLEL: u16 = 3078;
const FALSE_NORTHING: u16 = 3083;
const SCALE_AT_ORIGIN: u16 = 3092;
const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_CITATION: u16 = 4097;
const VERTICAL_UNIT: u16 = 4099;
const USER_DEFINED: u16 = 32_767;

pub(super) fn georef(tiff: &mut Tiff) -> Georef {
    let mut numbers = |tag| tiff.get_tag_f64_vec(tag).unwrap_or_default();
    let (pixel_scale, tiepoint) = (numbers(Tag::ModelPixelScaleTag), numbers(Tag::ModelTiepointTag));
    let (matrix, doubles) = (numbers(Tag::ModelTransformationTag), numbers(Tag::GeoDoubleParamsTag));
    let directory = tiff.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
    let keys = Keys { directory, doubles, ascii: bytes(tiff, Tag::GeoAsciiParamsTag) };
    let (band_scale, band_unit) = first_band(&text(&bytes(tiff, GDAL_METADATA)));

    // A negative scale makes the rows run north, as the standard says. GDAL needs `GTIFF_HONOUR_NEGATIVE_SCALEY` for that.
    let transform = match (&pixel_scale[..], &tiepoint[..], &matrix[..]) {
        (&[across, down, ..], &[column, row, _, x, y, ..], _) => {
            Some([x - column * across, across, 0.0, y + row * down, 0.0, -down])
        }
        (&[across, down, ..], ..) => Some([f64::NAN, across, 0.0, f64::NAN, 0.0, -down]),
        (_, _, &[a, b, _, x, e, f, _, y, ..]) => Some([x, a, b, y, e, f]),
        _ => None,
    };
    // Only from GeoTIFF 1.1 on, and with a vertical system, do the third numbers mean anything.
    let has_heights = keys.directory.get(2).is_some_and(|&minor| minor >= 1) && keys.short(VERTICAL_SYSTEM).is_some();
    let model_scale = match (&pixel_scale[..], &tiepoint[..]) {
        (&[_, _, factor], &[_, _, stored, _, _, height]) if has_heights && factor != 0.0 => {
            Some([factor, height - stored * factor]).filter(|scale| scale.iter().all(|value| value.is_finite()))
        }
        _ => None,
    };
    let foot = keys.short(VERTICAL_UNIT).filter(|code| FEET.contains(code)).and_then(epsg_unit).unwrap_or(1.0);
    let (crs, height_unit) = (keys.horizontal(), keys.height_unit());
    Georef {
        transform,
        is_centred: keys.short(RASTER) == Some(PIXEL_IS_POINT),
        crs: Crs { height_unit: height_unit.clone().ok().flatten().or(crs.height_unit), ..crs },
        no_data: text(&bytes(tiff, Tag::GdalNodata)).trim().replace(',', ".").parse().ok(),
        scale: band_scale.or(model_scale).filter(|&scale| scale != [1.0, 0.0]),
        band_unit,
        applied: Some(band_scale.unwrap_or([1.0, 0.0]).map(|value| value * foot)).filter(|&it| it != [1.0, 0.0]),
        holds_heights: !(pixel_scale.is_empty() && matrix.is_empty() && keys.directory.is_empty()),
        doubt: height_unit.err(),
    }
}

/// The bytes of a text, which need not be the UTF-8 that the crate asks for.
fn bytes(tiff: &mut Tiff, tag: Tag) -> Vec<u8> {
    let length = tiff.inner().get_ref().len() as u64;
    let count = tiff.image_ifd().find_entry(tag).map_or(0, |entry| entry.count().min(length));
    let mut bytes = vec![0; count as usize];
    let read = tiff.image_ifd().find_tag_bytes(tag, &mut bytes, 0).ok().flatten().unwrap_or(0);
    bytes.truncate(bytes[..read.min(count as usize)].iter().take_while(|&&byte| byte != 0).count());
    bytes
}

/// The scale and the unit of the first band, from GDAL's XML.
fn first_band(xml: &str) -> (Option<[f64; 2]>, Option<String>) {
    let Ok(document) = roxmltree::Document::parse(xml) else { return (None, None) };
    let item = |attribute, value: &str| {
        let mut items = document.descendants().filter(|item| item.attribute("sample").is_none_or(|band| band == "0"));
        items.find(|item| item.attribute(attribute).is_some_and(|it| it.eq_ignore_ascii_case(value)))?.text()
    };
    let number = |role| item("role", role)?.trim().parse().ok().filter(|value: &f64| value.is_finite());
    let (factor, offset) = (number("scale"), number("offset"));
    let noted =
        || ["units", "unit"].into_iter().find_map(|name| item("name", name).filter(|it| named_unit(it).is_some()));
    let scale = factor.or(offset).map(|_| [factor.unwrap_or(1.0), offset.unwrap_or(0.0)]);
    (scale, item("role", "unittype").or_else(noted).map(Into::into))
}

/// The directory of GeoTIFF keys, and the two tags that hold their longer values.
struct Keys {
    directory: Vec<u16>,
    doubles: Vec<f64>,
    ascii: Vec<u8>,
}

impl Keys {
    /// The count and the value of a key that is kept in this tag, or with 0 in the directory itself.
    fn entry(&self, id: u16, tag: u16) -> Option<[u16; 2]> {
        self.directory.as_chunks::<4>().0.iter().skip(1).find(|key| key[..2] == [id, tag]).map(|key| [key[2], key[3]])
    }

    /// A value of 0 stands for none.
    fn short(&self, id: u16) -> Option<u16> {
        Some(self.entry(id, 0)?[1]).filter(|&value| value != 0)
    }

    fn code(&self, id: u16) -> Option<u16> {
        self.short(id).filter(|&code| code != USER_DEFINED)
    }

    fn double(&self, id: u16) -> Option<f64> {
        self.doubles.get(usize::from(self.entry(id, Tag::GeoDoubleParamsTag.to_u16())?[1])).copied()
    }

    fn text(&self, id: u16) -> Option<String> {
        let [count, first] = self.entry(id, Tag::GeoAsciiParamsTag.to_u16())?.map(usize::from);
        let rest = self.ascii.get(first..)?;
        Some(text(&rest[..count.min(rest.len())]).trim_end_matches('|').into())
    }

    fn horizontal(&self) -> Crs {
        let citations = Vec::from_iter(CITATIONS.into_iter().filter_map(|id| self.text(id)));
        let esri = citations.iter().find_map(|citation| Crs::of_text(citation.split_once("ESRI PE String = ")?.1));
        let is_map = [PROJECTED_SYSTEM, PROJECTION_METHOD, LINEAR_UNIT].iter().any(|&id| self.short(id).is_some());
        let is_globe = match self.code(MODEL) {
            Some(model) => model == GEOGRAPHIC,
            None => !is_map && esri.is_none() && self.short(GEOGRAPHIC_SYSTEM).is_some(),
        };
        let code = self.code(if is_globe { GEOGRAPHIC_SYSTEM } else { PROJECTED_SYSTEM });
        let crs = code.map(u32::from).and_then(Crs::of_code).or(esri).unwrap_or_default();
        let plane = match crs.plane {
            _ if is_globe => self.globe(&crs.plane),
            Plane::Geographic(_) => crs.plane,
            _ => self.map(&crs.plane, &citations.join("|").to_lowercase()),
        };
        Crs { plane, code: crs.code.or(code), ..crs }
    }

    fn globe(&self, listed: &Plane) -> Plane {
        match (self.code(ANGULAR_UNIT), self.double(ANGULAR_UNIT_SIZE), listed) {
            (Some(code), ..) if DEGREES.contains(&code) => Plane::Geographic(1.0),
            (Some(code), ..) => epsg_unit(code).map_or_else(|| unknown_unit(code), Plane::of_radians),
            (None, Some(radians), _) => Plane::of_radians(radians),
            (None, None, Plane::Geographic(_)) => listed.clone(),
            (None, None, _) => Plane::Geographic(1.0),
        }
    }

    /// A key for the unit overrules the system that is `listed` under the file's code.
    fn map(&self, listed: &Plane, citation: &str) -> Plane {
        let cited = || named_unit(citation.split_once("units = ")?.1.split(['|', '\n']).next()?);
        let unit = match (self.code(LINEAR_UNIT), listed) {
            (Some(code), _) => match epsg_unit(code) {
                None => return unknown_unit(code),
                unit => unit,
            },
            (None, Plane::Projected { unit, .. }) => self.double(LINEAR_UNIT_SIZE).or(Some(*unit)),
            (None, _) => self.double(LINEAR_UNIT_SIZE).or_else(cited),
        };
        let is_mercator =
            citation.contains("mercator") && !["transverse", "oblique"].iter().any(|it| citation.contains(it));
        let mercator = match (listed, self.code(PROJECTION_METHOD)) {
            (Plane::Projected { mercator, .. }, _) => *mercator,
            (_, Some(MERCATOR)) => Some(self.mercator(unit.unwrap_or(1.0))),
            (_, None) if is_mercator => {
                return Plane::Unknown("it names a Mercator map, but does not define it".into());
            }
            _ => None,
        };
        match (unit, self.code(PROJECTED_SYSTEM)) {
            (None, Some(code)) => Plane::Unknown(format!("its coordinate system, {code}, is not in the EPSG list")),
            (None, None) if mentions_feet(citation) => Plane::Unknown("it mentions feet, but states no unit".into()),
            (None, None) if mercator.is_none() => Plane::Unstated,
            (unit, _) => Plane::Projected { unit: unit.unwrap_or(1.0), mercator },
        }
    }

    fn mercator(&self, unit: f64) -> Mercator {
        let radius = self.double(SEMI_MAJOR_AXIS).unwrap_or(Mercator::WORLD.radius);
        let mercator = Mercator {
            radius,
            scale: self.double(SCALE_AT_ORIGIN).unwrap_or(1.0),
            parallel: self.double(STANDARD_PARALLEL).unwrap_or(0.0),
            false_northing: self.double(FALSE_NORTHING).unwrap_or(0.0) * unit,
            ..Mercator::WORLD
        };
        let of_axes = || self.double(SEMI_MINOR_AXIS).map(|minor| radius / (radius - minor));
        mercator.flattened(self.double(INVERSE_FLATTENING).or_else(of_axes))
    }

    /// The metres in a unit of height, which are negative for depths; or why that cannot be told.
    fn height_unit(&self) -> Result<Option<f64>, String> {
        let listed = self.code(VERTICAL_SYSTEM).map(u32::from).and_then(Crs::of_code).and_then(|crs| crs.height_unit);
        match (self.code(VERTICAL_UNIT).map(|code| epsg_unit(code).ok_or(code)), listed) {
            (Some(Err(code)), _) => Err(format!("the unit of its heights, {code}, is not in the EPSG list")),
            (Some(Ok(1.0)), Some(listed)) if listed.abs() != 1.0 => {
                Err("its heights are said to be in metres, but its vertical system is in feet".into())
            }
            // Surveys in feet often give the code of the same datum in metres.
            (Some(Ok(unit)), _) => Ok(Some(unit.copysign(listed.unwrap_or(1.0)))),
            (None, None) if self.text(VERTICAL_CITATION).is_some_and(|citation| mentions_feet(&citation)) => {
                Err("its vertical system mentions feet, but states no unit".into())
            }
            (None, listed) => Ok(listed),
        }
    }
}

fn mentions_feet(citation: &str) -> bool {
    named_unit(citation).is_some_and(|unit| (0.3..0.31).contains(&unit))
}

fn unknown_unit(code: u16) -> Plane {
    Plane::Unknown(format!("the unit of its map, {code}, is not in the EPSG list"))
}
