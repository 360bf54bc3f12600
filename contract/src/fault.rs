//! The ways in which a chunk can fail to build.

use std::fmt;

use crate::field::Field;
use crate::grid::Grid;
use crate::kit::watch;
use crate::position::{ChunkPos, Point};
use crate::remote::SECONDS;
use crate::units::{HEIGHT_LIMIT, Height};
use crate::window::Window;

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
    /// Two touching blocks that differ only in cosmetic knobs give a vertex on their border different heights.
    #[non_exhaustive]
    CosmeticCrack {
        /// The height that each gives it.
        heights: [Height; 2],
    },
    /// The kit panicked, with this message.
    Panic(String),
    /// The code of a kit file was stopped: it trapped, passed a limit, or broke the interface. The text says which.
    Crash(String),
    /// The code of a kit file did not return within its limit of time.
    Hang,
    /// A chunk does not join a neighbour that is loaded.
    #[non_exhaustive]
    OpenEdge {
        /// The neighbour, and then the chunk.
        chunks: [ChunkPos; 2],
        /// What differs, such as `height` or `colour`.
        quantity: &'static str,
        /// The value in each, as text.
        values: Box<[String; 2]>,
    },
}

/// The fault of a chunk of `kit` that does not join a neighbour.
pub fn open_edge(kit: &str, at: Point, chunks: [ChunkPos; 2], quantity: &'static str, values: [String; 2]) -> Fault {
    let kind = FaultKind::OpenEdge { chunks, quantity, values: values.into() };
    Fault::new(kit, &format!("chunk {}", chunks[1]), at, kind)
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
        Err(Fault::new(kit, &stage.to_string(), grid.point(index), FaultKind::of_value(field[index])))
    }

    /// Runs a kit's code that fills a window, and checks the field as [`Fault::check`] does.
    pub(crate) fn guard_field(
        kit: &str,
        stage: impl fmt::Display,
        window: &Window,
        limit: f32,
        fill: impl FnOnce() -> Field,
    ) -> Result<Field, Fault> {
        let grid = window.grid;
        let field = Fault::guard(kit, &stage, window, || {
            let field = fill();
            field.assert_of(grid);
            field
        })?;
        Fault::check(kit, stage, grid, &field, limit).map(|()| field)
    }

    /// Runs a kit's code on a window. A panic becomes a fault, and so does the failure of a kit file.
    pub(crate) fn guard<T>(
        kit: &str,
        stage: impl fmt::Display,
        window: &Window,
        run: impl FnOnce() -> T,
    ) -> Result<T, Fault> {
        let at = window.grid.point(window.grid.len() / 2);
        let result = Fault::catch(kit, &stage, at, run);
        window.session.take_failure().map_or(result, |kind| Err(Fault::new(kit, &stage.to_string(), at, kind)))
    }

    /// Runs a kit's code, and turns a panic into a fault.
    pub(crate) fn catch<T>(
        kit: &str,
        stage: impl fmt::Display,
        at: Point,
        run: impl FnOnce() -> T,
    ) -> Result<T, Fault> {
        watch::tell(Some((kit, &stage, at)));
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run));
        watch::tell(None);
        result.map_err(|payload| {
            let text = payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str));
            Fault::new(kit, &stage.to_string(), at, FaultKind::Panic(text.unwrap_or("no message").to_owned()))
        })
    }
}

impl FaultKind {
    /// That of a value that is not finite or is too large.
    pub(crate) fn of_value(value: f32) -> FaultKind {
        if value.is_finite() { FaultKind::Overflow(value) } else { FaultKind::NonFinite(value) }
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
            FaultKind::CosmeticCrack { heights: [ours, theirs] } => write!(
                f,
                "moves the ground at {at} from {ours} m to {theirs} m, which cracks the border of two blocks that \
                 differ only in such knobs; a knob that moves ground must not be `.cosmetic()`"
            ),
            FaultKind::Panic(message) => write!(f, "panicked near {at}: {message}"),
            FaultKind::Crash(why) => write!(f, "was stopped near {at}: {why}"),
            FaultKind::Hang => write!(f, "did not return within {SECONDS} s near {at}; look for a loop with no end"),
            FaultKind::OpenEdge { chunks: [neighbour, _], quantity, values } => write!(
                f,
                "does not join chunk {neighbour}: the {quantity} at {at} is {} there and {} here; \
                 a kit must compute each sample from its place alone, and keep no state",
                values[0], values[1]
            ),
        }
    }
}

impl std::error::Error for Fault {}
