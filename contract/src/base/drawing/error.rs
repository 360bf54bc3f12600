//! Why a drawing cannot become land.

use std::fmt;

use super::Drawing;
use crate::message::excerpt;

/// One thing of a [`Drawing`](super::Drawing), by its place in its list, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DrawnItem {
    /// A range.
    Range(usize),
    /// A river.
    River(usize),
    /// A lake.
    Lake(usize),
    /// A dry area.
    Dry(usize),
    /// An area of land or of sea.
    Coast(usize),
}

/// Something that is drawn and cannot be made, such as a river over a peak.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DrawingError {
    /// The thing at fault.
    pub item: DrawnItem,
    /// Its value that is at fault, as a world file names it.
    pub key: &'static str,
    /// Which of its points, from 0, if it is one of them.
    pub point: Option<usize>,
    /// Another thing that is in its way.
    pub other: Option<DrawnItem>,
    /// What is wrong.
    pub message: String,
    /// The way out.
    pub help: String,
}

impl DrawingError {
    /// `what` goes on from the item's name.
    pub(in crate::base) fn new(item: DrawnItem, key: &'static str, what: String, help: &str) -> Box<DrawingError> {
        let message = format!("{item} {what}");
        Box::new(DrawingError { item, key, point: None, other: None, message, help: help.into() })
    }

    /// With names in place of the numbers of those things that have one.
    pub(in crate::base) fn named(mut self: Box<Self>, drawing: &Drawing) -> Box<DrawingError> {
        let what = self.message.split_off(self.item.to_string().len());
        let with_other = self.other.map(|other| what.replacen(&other.to_string(), &drawing.called(other), 1));
        self.message = drawing.called(self.item) + &with_other.unwrap_or(what);
        self
    }

    pub(in crate::base) fn at(mut self: Box<Self>, point: usize) -> Box<DrawingError> {
        self.point = Some(point);
        self
    }

    pub(in crate::base) fn with(mut self: Box<Self>, other: DrawnItem) -> Box<DrawingError> {
        self.other = Some(other);
        self
    }
}

impl Drawing {
    /// What a message calls one of its things: by its name, or else by its number.
    pub(crate) fn called(&self, item: DrawnItem) -> String {
        let (kind, name) = match item {
            DrawnItem::Range(n) => ("range", &self.ranges[n].name),
            DrawnItem::River(n) => ("river", &self.rivers[n].name),
            DrawnItem::Lake(n) => ("lake", &self.lakes[n].name),
            DrawnItem::Dry(_) | DrawnItem::Coast(_) => ("", &None),
        };
        name.as_ref().map_or(item.to_string(), |name| format!("the {kind} \"{}\"", excerpt(name)))
    }
}

impl fmt::Display for DrawnItem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, index) = match self {
            DrawnItem::Range(index) => ("range", index),
            DrawnItem::River(index) => ("river", index),
            DrawnItem::Lake(index) => ("lake", index),
            DrawnItem::Dry(index) => ("dry area", index),
            DrawnItem::Coast(index) => ("area", index),
        };
        write!(f, "{kind} {}", index + 1)
    }
}

impl fmt::Display for DrawingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.message, self.help)
    }
}

impl std::error::Error for DrawingError {}
