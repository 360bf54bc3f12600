//! The images that tables of a world file name. [`import`](crate::import) reads them.

#![cfg_attr(not(feature = "images"), expect(dead_code, reason = "only the importer reads most of this"))]

use seamkit_contract::message::printable;
use toml::Spanned;

use super::grammar::Form;
use super::grammar::read::{choice, quoted, table};
use super::looks::{Vet, vet};
use super::problem::Problem;
use super::values::Size;
use super::{Files, Import};
use crate::import::Importer;
use crate::warning::Warning;

/// Reads the images of one world file, and keeps what the world should remember of them.
pub(crate) struct Images<'a> {
    pub files: &'a dyn Files,
    pub importer: Importer,
    pub imports: Vec<Import>,
    pub warnings: Vec<Warning>,
    /// Refuses a world with a bad image or model. A program that holds no decoder has none.
    pub vet: Option<Vet>,
}

/// The keys that say which image, and how to read it.
pub(crate) struct ImageKeys<'a> {
    pub table: &'static str,
    pub file: &'a Spanned<String>,
    pub how: &'a ImageTable,
}

/// The cells of a painted map.
pub(crate) struct PaintedCells {
    /// The size of the image.
    pub pixels: [u32; 2],
    /// Cells in a row.
    pub width: usize,
    /// The place in the legend of each cell's colour, row by row. A transparent one has none.
    pub entries: Vec<Option<u16>>,
}

table! {
    /// The keys beside `file`, in every table that names an image.
    #[derive(Default)]
    pub(crate) struct ImageTable("this image") {
        /// The side that the image's first row lies on
        pub(crate) first_row: Option<FirstRow> = FirstRow::FORM, default quoted(FirstRow::North.name());
        /// The samples of a file without a header, as [across, down]
        pub(crate) pixels: Option<Spanned<Size>> = Form::Worded(&Size::FORM, "[across, down], in whole numbers from 1 up");
        /// The byte order of a RAW file
        pub(crate) byte_order: Option<Spanned<ByteOrderName>> = ByteOrderName::FORM, default quoted(ByteOrderName::Little.name());
    }
}

choice! {
    pub(crate) enum ByteOrderName { Little = "little", Big = "big" }
}

choice! {
    pub(crate) enum FirstRow { North = "north", South = "south" }
}

impl<'a> Images<'a> {
    pub(crate) fn new(files: &'a dyn Files) -> Images<'a> {
        Images { vet: Some(vet), ..Images::with(files, Importer::new()) }
    }

    pub(crate) fn with(files: &'a dyn Files, importer: Importer) -> Images<'a> {
        Images { files, importer, imports: Vec::new(), warnings: Vec::new(), vet: None }
    }
}

impl ImageKeys<'_> {
    /// A problem with the file itself.
    pub(crate) fn refuse(&self, why: impl ToString) -> Problem {
        refuse_file(self.file, why)
    }
}

pub(crate) fn refuse_file(file: &Spanned<String>, why: impl ToString) -> Problem {
    Problem::at(file.span(), format!("cannot use `{}`: {}", printable(file.get_ref()), why.to_string()))
}
