//! Boils the EPSG list down to what decides a pixel's size and a height's unit. Its text takes megabytes, which would
//! all end up in the ES module.

// Only the reading of well-known text is used here.
#![allow(dead_code, unreachable_pub)]

#[path = "src/read/geo/crs.rs"]
mod crs;
#[path = "src/read/geo/unit.rs"]
mod unit;
#[path = "src/read/geo/wkt.rs"]
mod wkt;

use std::collections::BTreeMap;
use std::path::Path;

fn main() {
    let (mut kinds, mut runs, mut units) = (Vec::new(), Vec::new(), BTreeMap::new());
    for code in 1024..=i16::MAX as u16 {
        let text = epsg_utils::epsg_to_wkt2(code.into()).unwrap_or_default();
        let kind = crs::Crs::of_wkt(text).map(|crs| (crs.plane, crs.height_unit));
        let index = kinds.iter().position(|known| *known == kind).unwrap_or(kinds.len());
        kinds.extend((index == kinds.len()).then_some(kind));
        if runs.last().is_none_or(|&(_, last)| last != index) {
            runs.push((code, index));
        }
        for (at, _) in text.match_indices("UNIT[") {
            let node = text[at..].find("]]").and_then(|length| wkt::Node::parse(&text[at..at + length + 2]));
            units.extend(node.and_then(|node| Some((node.epsg_code()?, unit::exact(node.number(1)?)))));
        }
    }
    let table = format!(
        "static KINDS: &[Option<(Plane, Option<f64>)>] = &{kinds:?};\n\
         static RUNS: &[(u16, u16)] = &{runs:?};\n\
         static UNITS: &[(u16, f64)] = &{:?};\n",
        Vec::from_iter(units)
    );
    let folder = std::env::var_os("OUT_DIR").expect("cargo sets it");
    std::fs::write(Path::new(&folder).join("epsg.rs"), table).expect("the build folder can be written");
    println!("cargo::rerun-if-changed=build.rs");
}
