//! How a streamer behaves.

use std::{fmt, io};

use crate::far::{FarError, FarSettings};
use crate::mesh::Shading;

/// The most metres of any distance. A circle this wide holds some 50,000 chunks.
const FURTHEST: f64 = 8192.0;
const MOST_WORKERS: usize = 256;

/// The settings of a [`Streamer`](super::Streamer). Distances are metres, from 0 to 8192.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StreamSettings {
    /// A chunk is loaded when any part of it is this near on the map.
    pub radius: f64,
    /// A chunk is dropped only when it is this much further than the radius. The default is 32.
    pub margin: f64,
    /// A chunk this near keeps every vertex however flat it is, since its colours are on them. The default is 64.
    pub full_detail: f64,
    /// How the ground's meshes are lit.
    pub shading: Shading,
    /// The threads that build chunks, up to 256. With none, each update builds some on the calling thread.
    /// The default is 1, and 0 on WebAssembly.
    pub workers: usize,
    /// The most chunks and tiles that an update builds when there are no workers. The default is 2.
    pub chunks_per_update: usize,
    /// The far view, whose tiles cover all that the chunks do not. By default there is none.
    pub far: Option<FarSettings>,
    /// Whether the game [takes the jobs](super::Streamer::take_jobs) and runs them on its own threads. The streamer then
    /// starts no thread, and an update builds nothing. The default is that it does not.
    pub own_threads: bool,
}

/// Why a [`Streamer`](super::Streamer) cannot be made.
#[derive(Debug)]
#[non_exhaustive]
pub enum StreamError {
    /// A setting is out of range.
    #[non_exhaustive]
    Setting {
        /// The field of [`StreamSettings`].
        name: &'static str,
        /// What it is.
        value: f64,
        /// What it must be.
        expected: String,
    },
    /// A setting of the far view is out of range.
    Far(FarError),
    /// A thread could not be started.
    Thread(io::Error),
}

impl fmt::Display for StreamError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            StreamError::Setting { name, value, expected } => write!(f, "`{name}` is {value}, and must be {expected}"),
            StreamError::Far(it) => it.fmt(f),
            StreamError::Thread(it) => {
                write!(f, "cannot start a thread ({it}); set `workers` to 0 to build chunks on the calling thread")
            }
        }
    }
}

impl From<FarError> for StreamError {
    fn from(cause: FarError) -> StreamError {
        StreamError::Far(cause)
    }
}

impl std::error::Error for StreamError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        if let StreamError::Thread(cause) = self { Some(cause) } else { None }
    }
}

impl StreamSettings {
    /// The default settings for a radius in metres.
    pub fn new(radius: f64) -> StreamSettings {
        let workers = usize::from(!cfg!(target_family = "wasm"));
        StreamSettings {
            radius,
            margin: 32.0,
            full_detail: 64.0,
            shading: Shading::Smooth,
            workers,
            chunks_per_update: 2,
            far: None,
            own_threads: false,
        }
    }

    /// These settings with so many workers.
    #[must_use]
    pub fn with_workers(self, workers: usize) -> StreamSettings {
        StreamSettings { workers, ..self }
    }

    /// These settings with a [far view](StreamSettings::far).
    #[must_use]
    pub fn with_far(self, far: FarSettings) -> StreamSettings {
        StreamSettings { far: Some(far), ..self }
    }

    /// These settings for a game that runs the jobs on its [own threads](StreamSettings::own_threads).
    #[must_use]
    pub fn with_own_threads(self) -> StreamSettings {
        StreamSettings { own_threads: true, ..self }
    }

    /// Whether a loaded chunk stays at this distance on the map.
    pub(super) fn keeps(&self, distance: f64) -> bool {
        distance <= self.radius + self.margin
    }

    pub(super) fn validate(&self) -> Result<(), StreamError> {
        let refuse = |name, value, expected| Err(StreamError::Setting { name, value, expected });
        for (name, metres) in [("radius", self.radius), ("margin", self.margin), ("full_detail", self.full_detail)] {
            if !(0.0..=FURTHEST).contains(&metres) {
                return refuse(name, metres, format!("from 0 to {FURTHEST} m"));
            }
        }
        if self.workers > MOST_WORKERS {
            return refuse("workers", self.workers as f64, format!("at most {MOST_WORKERS}"));
        }
        if self.workers == 0 && !self.own_threads && self.chunks_per_update == 0 {
            return refuse("chunks_per_update", 0.0, "at least 1 when there are no workers".into());
        }
        Ok(self.far.as_ref().map_or(Ok(()), FarSettings::validate)?)
    }
}
