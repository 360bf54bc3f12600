//! The files beside an image that say more about it: `.aux.xml`, `.prj`, a world file such as `.tfw`, and `.msk`.

use roxmltree::{Document, Node};

use super::{Crs, Georef, Plane};
use crate::read::{ReadError, extension, file_text};

/// The files beside one image.
#[derive(Clone, Copy)]
pub(in crate::read) struct Sidecars<'a> {
    /// The image's name.
    pub name: &'a str,
    /// The bytes of the file with a name in any letter case, if there is one.
    pub find: &'a dyn Fn(&str) -> Found,
}

type Found = Result<Option<Vec<u8>>, ReadError>;

impl Sidecars<'_> {
    /// For an image that is read alone.
    pub(in crate::read) fn none(name: &str) -> Sidecars<'_> {
        Sidecars { name, find: &|_| Ok(None) }
    }

    /// Adds what they say, in GDAL's order: `.aux.xml` overrules the image, and the others only fill its gaps.
    pub(in crate::read) fn complete(&self, mut georef: Georef) -> Result<Georef, ReadError> {
        self.read(&format!("{}.aux.xml", self.name), "GDAL's XML", |text| auxiliary(text, &mut georef))?;
        if georef.crs.plane == Plane::Unstated {
            let what = "a coordinate system as well-known text";
            if let Some(crs) = self.read(&self.renamed("prj"), what, Crs::of_text)? {
                georef.crs = Crs { height_unit: georef.crs.height_unit.or(crs.height_unit), ..crs };
            }
        }
        let own = extension(self.name);
        let short = String::from_iter(own.chars().take(1).chain(own.chars().last()));
        for ending in [format!("{short}w"), format!("{own}w"), "wld".into()] {
            if georef.transform.is_none() {
                georef.transform = self.read(&self.renamed(&ending), "a world file's six numbers", world_file)?;
                georef.is_centred = false;
            }
        }
        Ok(georef)
    }

    /// What they say of an image that says nothing itself.
    pub(in crate::read) fn georef(&self) -> Result<Georef, ReadError> {
        self.complete(Georef::default())
    }

    /// The name and the bytes of a TIFF that is 0 on the voids.
    pub(in crate::read) fn mask(&self) -> Result<Option<(String, Vec<u8>)>, ReadError> {
        let name = format!("{}.msk", self.name);
        Ok((self.find)(&name)?.map(|bytes| (name, bytes)))
    }

    /// The image's name with another extension.
    fn renamed(&self, ending: &str) -> String {
        let own = extension(self.name).len();
        format!("{}.{ending}", &self.name[..self.name.len() - own - own.min(1)])
    }

    fn read<T>(&self, name: &str, what: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<Option<T>, ReadError> {
        let bytes = (self.find)(name)?.unwrap_or_default();
        let text = file_text(&bytes).map_err(|error| error.within(name))?;
        let unread = || ReadError::Unusable(format!("it does not hold {what}; export it again, or delete it"));
        let parsed = (!text.trim().is_empty()).then(|| parse(text.trim()).ok_or_else(|| unread().within(name)));
        parsed.transpose()
    }
}

/// Takes the place, and all about the first band, from the XML in which GDAL keeps what a format cannot hold.
fn auxiliary(text: &str, georef: &mut Georef) -> Option<()> {
    fn child<'a>(parent: Node<'a, '_>, name: &str) -> Option<&'a str> {
        Some(parent.children().find(|node| node.has_tag_name(name))?.text()?.trim()).filter(|text| !text.is_empty())
    }
    let document = Document::parse(text).ok()?;
    let root = document.root_element();
    // ArcGIS keeps its system in a part of its own.
    let of_arc_gis = || child(root.descendants().find(|node| node.has_tag_name("SpatialReference"))?, "WKT");
    if let Some(crs) = child(root, "SRS").or_else(of_arc_gis) {
        let crs = Crs::of_text(crs)?;
        georef.crs = Crs { height_unit: crs.height_unit.or(georef.crs.height_unit), ..crs };
    }
    if let Some(transform) = child(root, "GeoTransform") {
        (georef.transform, georef.is_centred) = (Some(six_numbers(transform.split(','))?), false);
    }
    let is_first = |node: &Node| node.has_tag_name("PAMRasterBand") && node.attribute("band") == Some("1");
    let Some(band) = root.children().find(is_first) else { return Some(()) };
    let number = |name| child(band, name).map(str::parse::<f64>).transpose().ok();
    let (factor, offset) = (number("Scale")?, number("Offset")?);
    if factor.or(offset).is_some() {
        let scale = [factor.unwrap_or(1.0), offset.unwrap_or(0.0)];
        georef.scale = Some(scale.iter().all(|value| value.is_finite()).then_some(scale)?);
    }
    georef.no_data = number("NoDataValue")?.or(georef.no_data);
    georef.band_unit = child(band, "UnitType").map(Into::into).or(georef.band_unit.take());
    Some(())
}

/// A world file gives the steps of a column and of a row, and then the middle of the first pixel.
fn world_file(text: &str) -> Option<[f64; 6]> {
    let [x_across, y_across, x_down, y_down, x, y] = six_numbers(text.replace(',', ".").split_whitespace())?;
    Some([x - (x_across + x_down) / 2.0, x_across, x_down, y - (y_across + y_down) / 2.0, y_across, y_down])
}

fn six_numbers<'a>(words: impl Iterator<Item = &'a str>) -> Option<[f64; 6]> {
    let numbers = words.take(6).map(|word| word.trim().parse().ok().filter(|number: &f64| number.is_finite()));
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}
