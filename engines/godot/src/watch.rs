//! Notices that a world's files were saved.

use std::hash::{DefaultHasher, Hasher};
use std::time::{Duration, Instant, SystemTime};

use godot::classes::FileAccess;

use crate::files;

const INTERVAL: Duration = Duration::from_millis(200);
/// So many of the files that a world names are looked at each time, in turn.
const FILES_PER_POLL: usize = 8;
/// Godot gives a file's time in whole seconds, and some file systems in steps of two.
const TIME_STEP: u64 = 2;

/// A file's time of change and its length, or `None` if it is missing.
type Stamp = Option<(u64, u64)>;

fn stamp(path: &str) -> Stamp {
    files::size(path).map(|size| (FileAccess::get_modified_time(path), size))
}

fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}

fn is_recent(stamp: Stamp) -> bool {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    stamp.is_some_and(|(time, _)| time.abs_diff(now) <= TIME_STEP)
}

/// A file as it was when it was read.
pub(crate) struct Watched {
    pub(crate) path: String,
    stamp: Stamp,
    /// The hash of a file that is so new that a second save could leave its stamp the same.
    hash: Option<u64>,
}

impl Watched {
    pub(crate) fn before_reading(path: String) -> Watched {
        Watched { stamp: stamp(&path), path, hash: None }
    }

    pub(crate) fn was_read(&mut self, bytes: &[u8]) {
        self.hash = is_recent(self.stamp).then(|| hash(bytes));
    }

    fn has_changed(&mut self) -> bool {
        stamp(&self.path) != self.stamp
            || (self.hash.take_if(|_| !is_recent(self.stamp)))
                .is_some_and(|old| old != hash(FileAccess::get_file_as_bytes(&self.path).as_slice()))
    }
}

/// Watches a world file, which comes first, and the files that it names.
#[derive(Default)]
pub(crate) struct Watch {
    files: Vec<Watched>,
    turn: usize,
    polled: Option<Instant>,
    /// A file that has changed, and may still be being written.
    changing: Option<(usize, Stamp)>,
}

impl Watch {
    pub(crate) fn new(files: Vec<Watched>) -> Watch {
        Watch { files, ..Watch::default() }
    }

    /// Whether a file has changed and then come to rest.
    pub(crate) fn poll(&mut self) -> bool {
        if self.files.is_empty() || self.polled.is_some_and(|it| it.elapsed() < INTERVAL) {
            return false;
        }
        self.polled = Some(Instant::now());
        if let Some((index, last)) = &mut self.changing {
            let now = stamp(&self.files[*index].path);
            return std::mem::replace(last, now) == now;
        }
        let count = self.files.len();
        let others = (0..FILES_PER_POLL.min(count)).map(|n| (self.turn + n) % count).filter(|&index| index > 0);
        let changed = [0].into_iter().chain(others).find(|&index| self.files[index].has_changed());
        self.changing = changed.map(|index| (index, stamp(&self.files[index].path)));
        self.turn = (self.turn + FILES_PER_POLL) % count;
        false
    }
}
