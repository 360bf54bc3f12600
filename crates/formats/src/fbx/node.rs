//! The tree of named records that an FBX is made of.

use std::io::{self, Seek, Write};

use fbxcel::low::FbxVersion;
use fbxcel::writer::v7400::binary::{Error, FbxFooter, Writer};

/// One value of a record.
#[derive(Clone, Copy)]
pub(super) enum Value<'a> {
    Int(i32),
    Id(i64),
    Real(f64),
    Text(&'a str),
    Bytes(&'a [u8]),
    Ints(&'a [i32]),
    Reals(&'a [f64]),
}

/// Records, written in order from the start of a file.
pub(super) struct Tree<W: Write>(Writer<W>);

impl<W: Write + Seek> Tree<W> {
    pub(super) fn new(file: W) -> io::Result<Tree<W>> {
        Writer::new(file, FbxVersion::V7_5).map(Tree).map_err(plain)
    }

    /// Starts a record, which holds those that follow until [`Tree::close`].
    pub(super) fn open(&mut self, name: &str, values: &[Value]) -> io::Result<()> {
        let mut record = self.0.new_node(name).map_err(plain)?;
        let append = |&value: &Value| match value {
            Value::Int(value) => record.append_i32(value),
            Value::Id(value) => record.append_i64(value),
            Value::Real(value) => record.append_f64(value),
            Value::Text(text) => record.append_string_direct(text),
            Value::Bytes(bytes) => record.append_binary_direct(bytes),
            Value::Ints(values) => record.append_arr_i32_from_iter(None, values.iter().copied()),
            Value::Reals(values) => record.append_arr_f64_from_iter(None, values.iter().copied()),
        };
        values.iter().try_for_each(append).map_err(plain)
    }

    pub(super) fn close(&mut self) -> io::Result<()> {
        self.0.close_node().map_err(plain)
    }

    /// A record that holds no others.
    pub(super) fn leaf(&mut self, name: &str, values: &[Value]) -> io::Result<()> {
        self.open(name, values)?;
        self.close()
    }

    /// Records of one value each.
    pub(super) fn fields(&mut self, fields: &[(&str, Value)]) -> io::Result<()> {
        fields.iter().try_for_each(|&(name, value)| self.leaf(name, &[value]))
    }

    /// A record that holds only [`Tree::fields`].
    pub(super) fn group(&mut self, name: &str, values: &[Value], fields: &[(&str, Value)]) -> io::Result<()> {
        self.open(name, values)?;
        self.fields(fields)?;
        self.close()
    }

    /// An object's properties. Each has a name, then its type, label and flags, then its values.
    pub(super) fn properties(&mut self, properties: &[(&str, [&str; 3], &[Value])]) -> io::Result<()> {
        self.open("Properties70", &[])?;
        for &(name, kind, values) in properties {
            self.leaf("P", &[&[Value::Text(name)][..], &kind.map(Value::Text), values].concat())?;
        }
        self.close()
    }

    pub(super) fn finish(self, footer_id: &[u8; 16]) -> io::Result<W> {
        self.0.finalize(&FbxFooter { unknown1: Some(footer_id), ..FbxFooter::default() }).map_err(plain)
    }
}

fn plain(error: Error) -> io::Error {
    match error {
        Error::Io(cause) => cause,
        other => io::Error::other(other.to_string()),
    }
}
