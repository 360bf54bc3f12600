//! What a check found.

use std::fmt;
use std::path::PathBuf;

use seamkit_contract::{BaseSettings, Height, Pitch, Point, Recipe};
use seamkit_report::{Check, Reading, reading};

/// One fault, with all that it takes to see it again.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The check that found it.
    pub check: &'static Check,
    /// What is wrong, in one line.
    pub message: String,
    /// The kits of the blocks involved, with their knobs. On a seam the western or northern one is first.
    /// After them come any others whose paint reaches the place.
    pub kits: Vec<Recipe>,
    /// The settings of the world's base, with its seed and sea level.
    pub base: BaseSettings,
    /// The pitch of each of those blocks, in the order of `kits`.
    pub pitches: Vec<Pitch>,
    /// Where in the world.
    pub position: Point,
    /// The two values that should agree, or a value and its limit.
    pub values: [Reading; 2],
    /// The id of the case, which holds all that it takes to run it.
    pub case: String,
    /// The shell command that runs that case alone.
    pub command: String,
    /// How often this check found this kit at fault. The other fields describe the first time.
    pub count: u64,
    /// For each of `kits`, the kit file that the command line gave.
    pub(crate) files: Vec<Option<PathBuf>>,
}

/// A height as one of a finding's values.
pub(crate) fn height_reading(of: impl fmt::Display, height: Height) -> Reading {
    reading(of, format_args!("{} m", height.to_num::<f64>()))
}

/// What a check knows of a finding. A [`Tally`](crate::tally::Tally) adds the rest.
pub(crate) struct Flaw {
    pub message: String,
    pub at: Point,
    pub values: [Reading; 2],
    /// The kit at fault, where the check can tell.
    pub culprit: Option<String>,
    /// Tells apart two faults that one check finds in one kit: a knob's name, or a stage.
    pub part: String,
    /// Whether it is in the paint, to which the kits of nearby blocks add.
    pub in_paint: bool,
}

impl Flaw {
    pub(crate) fn new(message: impl Into<String>, at: Point, values: [Reading; 2]) -> Flaw {
        Flaw { message: message.into(), at, values, culprit: None, part: String::new(), in_paint: false }
    }

    pub(crate) fn blame(self, kit: Option<&str>) -> Flaw {
        Flaw { culprit: kit.map(String::from), ..self }
    }

    pub(crate) fn in_paint(self, in_paint: bool) -> Flaw {
        Flaw { in_paint, ..self }
    }

    pub(crate) fn part(self, part: &str) -> Flaw {
        Flaw { part: part.into(), ..self }
    }
}

/// The exact metres by which `a` lies above `b`.
pub(crate) fn metres_above(a: Height, b: Height) -> f64 {
    a.to_num::<f64>() - b.to_num::<f64>()
}
