//! A streamer's threads, and the list of jobs that they share with the game's.

use std::collections::{BTreeSet, VecDeque};
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use super::StreamError;
use super::job::{Job, Outcome, Subject};
use crate::runtime::terrain::Terrain;

pub(super) struct WorkerPool {
    shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
}

/// A chunk or a tile for a game to build on any thread. The streamer's next update after that has the result.
///
/// One that is dropped without being run is offered again.
///
/// ```
/// # use std::sync::Arc;
/// # use seamkit_world::{StreamSettings, Streamer, Terrain, World};
/// # let kits = seamkit_kits::bundled();
/// let world = World::from_toml("auto = { size = 'endless', kits = ['forest'] }", "world.toml", &kits)?;
/// let mut streamer = Streamer::new(Arc::new(Terrain::new(world)), StreamSettings::new(0.0).with_own_threads())?;
/// assert!(streamer.update([32.0, 50.0, 32.0]).is_empty());
/// for job in streamer.take_jobs(4) {
///     std::thread::spawn(|| job.run()).join().unwrap();
/// }
/// assert_eq!(streamer.update([32.0, 50.0, 32.0]).len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct StreamJob {
    subject: Subject,
    /// None once it has run.
    job: Option<Job>,
    shared: Arc<Shared>,
}

struct Shared {
    terrain: Arc<Terrain>,
    queue: Mutex<JobQueue>,
    assigned: Condvar,
    finished: Condvar,
}

#[derive(Default)]
struct JobQueue {
    waiting: VecDeque<Job>,
    /// What is being built, or is in `done`.
    taken: BTreeSet<Subject>,
    /// A kit's panic is a fault. Any other is passed to the streamer's thread, which would else wait for ever.
    done: Vec<(Subject, thread::Result<Outcome>)>,
    closed: bool,
}

impl WorkerPool {
    pub(super) fn new(terrain: &Arc<Terrain>, workers: usize) -> Result<WorkerPool, StreamError> {
        let (queue, assigned, finished) = Default::default();
        let shared = Arc::new(Shared { terrain: terrain.clone(), queue, assigned, finished });
        let mut pool = WorkerPool { shared, threads: Vec::new() };
        for n in 0..workers {
            let shared = pool.shared.clone();
            let serve = move || std::iter::from_fn(|| shared.next()).for_each(StreamJob::run);
            let thread = thread::Builder::new().name(format!("seamkit-{n}")).spawn(serve);
            pool.threads.push(thread.map_err(StreamError::Thread)?);
        }
        Ok(pool)
    }

    /// Replaces the jobs that have not been started, which cancels those that are no longer wanted.
    pub(super) fn assign(&self, mut jobs: Vec<Job>) {
        let mut queue = self.shared.lock();
        jobs.retain(|job| !queue.taken.contains(&job.subject()));
        queue.waiting = jobs.into();
        if !queue.waiting.is_empty() {
            self.shared.assigned.notify_all();
        }
    }

    /// The first few jobs, for another thread than its own.
    pub(super) fn take(&self, most: usize) -> Vec<StreamJob> {
        let mut queue = self.shared.lock();
        std::iter::from_fn(|| self.shared.start(&mut queue)).take(most).collect()
    }

    /// Takes what has been finished.
    pub(super) fn finished(&self) -> Vec<Outcome> {
        let JobQueue { taken, done, .. } = &mut *self.shared.lock();
        let release = |(subject, outcome): (Subject, thread::Result<Outcome>)| {
            taken.remove(&subject);
            outcome.unwrap_or_else(|panic| resume_unwind(panic))
        };
        done.drain(..).map(release).collect()
    }

    /// Waits until no job is running, and its threads have none left.
    pub(super) fn wait(&self) {
        let has_threads = !self.threads.is_empty();
        let busy =
            |queue: &mut JobQueue| (has_threads && !queue.waiting.is_empty()) || queue.taken.len() > queue.done.len();
        drop(self.shared.finished.wait_while(self.shared.lock(), busy));
    }
}

impl Drop for WorkerPool {
    fn drop(&mut self) {
        self.shared.lock().closed = true;
        self.shared.assigned.notify_all();
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}

impl StreamJob {
    /// Does the work on this thread, and hands the result to the streamer.
    pub fn run(mut self) {
        let Some(job) = self.job.take() else { return };
        let outcome = catch_unwind(AssertUnwindSafe(|| job.run(&self.shared.terrain)));
        self.shared.lock().done.push((self.subject, outcome));
    }
}

impl Drop for StreamJob {
    fn drop(&mut self) {
        if self.job.is_some() {
            self.shared.lock().taken.remove(&self.subject);
        }
        self.shared.finished.notify_all();
    }
}

impl fmt::Debug for StreamJob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("StreamJob").field(&self.subject).finish()
    }
}

impl Shared {
    /// Waits for a job, until the pool is dropped.
    fn next(self: &Arc<Shared>) -> Option<StreamJob> {
        let queue = self.assigned.wait_while(self.lock(), |queue| queue.waiting.is_empty() && !queue.closed);
        let mut queue = queue.unwrap_or_else(PoisonError::into_inner);
        if queue.closed { None } else { self.start(&mut queue) }
    }

    fn start(self: &Arc<Shared>, queue: &mut JobQueue) -> Option<StreamJob> {
        let job = queue.waiting.pop_front()?;
        queue.taken.insert(job.subject());
        Some(StreamJob { subject: job.subject(), job: Some(job), shared: self.clone() })
    }

    fn lock(&self) -> MutexGuard<'_, JobQueue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
