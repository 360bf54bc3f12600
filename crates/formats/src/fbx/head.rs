//! All that comes before an FBX's objects.

use std::io::{self, Seek, Write};

use super::node::Tree;
use super::node::Value::{Bytes, Id, Int, Real, Text};

/// Autodesk's reader checks a file's time, its id and its footer against each other. These three are known to agree.
const CREATION_TIME: &str = "1970-01-01 10:00:00:000";
const FILE_ID: [u8; 16] = 0x28b3_2aeb_b624_ccc2_bfc8_b02a_a92b_fcf1_u128.to_be_bytes();
pub(super) const FOOTER_ID: [u8; 16] = 0xfabc_ab09_d0c8_d466_b176_fb83_1cf7_267e_u128.to_be_bytes();
/// FBX measures its unit in centimetres.
const METRE: f64 = 100.0;
pub(super) const INTEGER: [&str; 3] = ["int", "Integer", ""];
pub(super) const NUMBER: [&str; 3] = ["double", "Number", ""];
/// The classes of object that the head counts.
const CLASSES: [&str; 6] = ["Model", "Geometry", "Material", "NodeAttribute", "Texture", "Video"];

/// Writes the head, given the count of each of [`CLASSES`]. Its length does not depend on them.
pub(super) fn write(tree: &mut Tree<impl Write + Seek>, counts: [usize; CLASSES.len()]) -> io::Result<()> {
    tree.open("FBXHeaderExtension", &[])?;
    tree.fields(&[("FBXHeaderVersion", Int(1003)), ("FBXVersion", Int(7500)), ("EncryptionType", Int(0))])?;
    let date = [("Version", 1000), ("Year", 1970), ("Month", 1), ("Day", 1)];
    let time = [("Hour", 10), ("Minute", 0), ("Second", 0), ("Millisecond", 0)];
    tree.group("CreationTimeStamp", &[], [date, time].map(|half| half.map(|(key, n)| (key, Int(n)))).as_flattened())?;
    tree.fields(&[("Creator", Text("seamkit"))])?;
    tree.close()?;
    tree.fields(&[("FileId", Bytes(&FILE_ID)), ("CreationTime", Text(CREATION_TIME)), ("Creator", Text("seamkit"))])?;

    tree.open("GlobalSettings", &[])?;
    tree.fields(&[("Version", Int(1000))])?;
    tree.properties(&[
        ("UpAxis", INTEGER, &[Int(1)]),
        ("UpAxisSign", INTEGER, &[Int(1)]),
        ("FrontAxis", INTEGER, &[Int(2)]),
        ("FrontAxisSign", INTEGER, &[Int(1)]),
        ("CoordAxis", INTEGER, &[Int(0)]),
        ("CoordAxisSign", INTEGER, &[Int(1)]),
        ("OriginalUpAxis", INTEGER, &[Int(1)]),
        ("OriginalUpAxisSign", INTEGER, &[Int(1)]),
        ("UnitScaleFactor", NUMBER, &[Real(METRE)]),
        ("OriginalUnitScaleFactor", NUMBER, &[Real(METRE)]),
    ])?;
    tree.close()?;

    tree.open("Documents", &[])?;
    tree.fields(&[("Count", Int(1))])?;
    tree.group("Document", &[Id(1), Text("Scene"), Text("Scene")], &[("RootNode", Id(0))])?;
    tree.close()?;
    tree.leaf("References", &[])?;

    tree.open("Definitions", &[])?;
    tree.fields(&[("Version", Int(100)), ("Count", Int(1 + counts.iter().sum::<usize>() as i32))])?;
    for (class, count) in [("GlobalSettings", 1)].into_iter().chain(CLASSES.into_iter().zip(counts)) {
        tree.group("ObjectType", &[Text(class)], &[("Count", Int(count as i32))])?;
    }
    tree.close()
}
