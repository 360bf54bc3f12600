//! The ways in which a chunk can fail to build.

use std::fmt;

use crate::field::Field;
use crate::grid::Grid;
use crate::position::Point;
use crate::units::{HEIGHT_LIMIT, Height};

/// Something that a kit or an edit did and the contract forbids.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fault {
    /// The kit's name.
    pub kit: String,
    /// The part of the kit, such as ``feature `hills` `` or `paint`.
    pub stage: String,
    /// Where in the world.
    pub at: Point,
    /// What went wrong.
    pub kind: FaultKind,
}

/// What a [`Fault`] is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum FaultKind {
    /// A value was NaN or infinite.
    NonFinite(f32),
    /// A height, in metres, lay beyond [`HEIGHT_LIMIT`].
    Overflow(f32),
    /// An edit took the ground beyond [`HEIGHT_LIMIT`]. The kit is only the one under it.
    #[non_exhaustive]
    EditOverflow {
        /// The edit's place among the world's, from 0 (from 1 in the message).
        edit: usize,
        /// The metres that the ground would have.
        height: f32,
    },
    /// A vertex on the block's outer edge was moved off the base.
    #[non_exhaustive]
    BrokenEdge {
        /// The vertex's height.
        height: Height,
        /// The height that it must have.
        base: Height,
    },
    /// The kit panicked, with this message.
    Panic(String),
}

impl Fault {
    pub(crate) fn new(kit: &str, stage: &str, at: Point, kind: FaultKind) -> Fault {
        Fault { kit: kit.to_owned(), stage: stage.to_owned(), at, kind }
    }

    /// Fails on the first value of `field` that is not finite or lies beyond `limit`.
    pub(crate) fn check(
        kit: &str,
        stage: impl fmt::Display,
        grid: Grid,
        field: &Field,
        limit: f32,
    ) -> Result<(), Fault> {
        let Some(index) = field.first_beyond(limit) else { return Ok(()) };
        let value = field[index];
        let kind = if value.is_finite() { FaultKind::Overflow(value) } else { FaultKind::NonFinite(value) };
        Err(Fault::new(kit, &stage.to_string(), grid.point(index), kind))
    }

    /// Runs a kit's code that fills `grid`, and checks the field as [`Fault::check`] does.
    pub(crate) fn guard_field(
        kit: &str,
        stage: impl fmt::Display,
        grid: Grid,
        limit: f32,
        fill: impl FnOnce() -> Field,
    ) -> Result<Field, Fault> {
        let field = Fault::catch(kit, &stage, grid.point(grid.len() / 2), || {
            let field = fill();
            assert!(field.count() == grid.len(), "the field belongs to a different patch");
            field
        })?;
        Fault::check(kit, stage, grid, &field, limit).map(|()| field)
    }

    /// Runs a kit's code, and turns a panic into a fault.
    pub(crate) fn catch<T>(
        kit: &str,
        stage: impl fmt::Display,
        at: Point,
        run: impl FnOnce() -> T,
    ) -> Result<T, Fault> {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).map_err(|payload| {
            let text = payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str));
            Fault::new(kit, &stage.to_string(), at, FaultKind::Panic(text.unwrap_or("no message").to_owned()))
        })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Fault { kit, stage, at, kind } = self;
        if !matches!(kind, FaultKind::EditOverflow { .. }) {
            write!(f, "kit `{kit}`: ")?;
        }
        write!(f, "{stage} ")?;
        match kind {
            FaultKind::EditOverflow { height, .. } => write!(
                f,
                "takes the ground at {at} to {height} m, and heights end at ±{HEIGHT_LIMIT} m; \
                 make it or the edits under it smaller, or remove one"
            ),
            FaultKind::NonFinite(value) => {
                write!(f, "gave {value} at {at}; look for a division by zero or the root of a negative number")
            }
            FaultKind::Overflow(value) => write!(f, "gave {value} m at {at}; keep heights within ±{HEIGHT_LIMIT} m"),
            FaultKind::BrokenEdge { height, base } => write!(
                f,
                "moved the block's edge at {at} to {height} m, off the base's {base} m; \
                 write heights with `Heights::set_under_skirt`"
            ),
            FaultKind::Panic(message) => write!(f, "panicked near {at}: {message}"),
        }
    }
}

impl std::error::Error for Fault {}
