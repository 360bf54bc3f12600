//! A streamer's threads, and the list of jobs that they share.

use std::collections::{BTreeSet, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use seamkit_contract::ChunkPos;

use super::StreamError;
use super::job::{Done, Job};
use crate::runtime::terrain::Terrain;

pub(super) struct WorkerPool {
    shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<JobQueue>,
    assigned: Condvar,
    finished: Condvar,
}

#[derive(Default)]
struct JobQueue {
    waiting: VecDeque<Job>,
    /// The chunks that are being built, or are in `done`.
    taken: BTreeSet<ChunkPos>,
    /// A kit's panic is a fault. Any other is passed to the streamer's thread, which would else wait for ever.
    done: Vec<thread::Result<Done>>,
    closed: bool,
}

impl WorkerPool {
    pub(super) fn new(terrain: &Arc<Terrain>, workers: usize) -> Result<WorkerPool, StreamError> {
        let mut pool = WorkerPool { shared: Arc::default(), threads: Vec::new() };
        for n in 0..workers {
            let (shared, terrain) = (pool.shared.clone(), terrain.clone());
            let thread = thread::Builder::new().name(format!("seamkit-{n}")).spawn(move || shared.serve(&terrain));
            pool.threads.push(thread.map_err(StreamError::Thread)?);
        }
        Ok(pool)
    }

    /// Replaces the jobs that have not been started, which cancels those that are no longer wanted.
    pub(super) fn assign(&self, mut jobs: Vec<Job>) {
        let mut queue = self.shared.lock();
        jobs.retain(|job| !queue.taken.contains(&job.pos));
        queue.waiting = jobs.into();
        if !queue.waiting.is_empty() {
            self.shared.assigned.notify_all();
        }
    }

    /// Does the first few jobs on this thread.
    pub(super) fn work(&self, terrain: &Terrain, jobs: usize) {
        let JobQueue { waiting, done, .. } = &mut *self.shared.lock();
        done.extend(waiting.drain(..).take(jobs).map(|job| Ok(job.run(terrain))));
    }

    /// Takes what has been finished.
    pub(super) fn finished(&self) -> Vec<Done> {
        let JobQueue { taken, done, .. } = &mut *self.shared.lock();
        let done: Vec<Done> = done.drain(..).map(|done| done.unwrap_or_else(|panic| resume_unwind(panic))).collect();
        for done in &done {
            taken.remove(&done.pos);
        }
        done
    }

    /// Waits until the threads have no job left.
    pub(super) fn wait(&self) {
        if !self.threads.is_empty() {
            let busy = |queue: &mut JobQueue| !queue.waiting.is_empty() || queue.taken.len() > queue.done.len();
            drop(self.shared.finished.wait_while(self.shared.lock(), busy));
        }
    }
}

impl Drop for WorkerPool {
    fn drop(&mut self) {
        self.shared.lock().closed = true;
        self.shared.assigned.notify_all();
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}

impl Shared {
    fn serve(&self, terrain: &Terrain) {
        while let Some(job) = self.next() {
            let done = catch_unwind(AssertUnwindSafe(|| job.run(terrain)));
            self.lock().done.push(done);
            self.finished.notify_all();
        }
    }

    /// Waits for a job, until the pool is dropped.
    fn next(&self) -> Option<Job> {
        let queue = self.assigned.wait_while(self.lock(), |queue| queue.waiting.is_empty() && !queue.closed);
        let mut queue = queue.unwrap_or_else(PoisonError::into_inner);
        let job = queue.waiting.pop_front().filter(|_| !queue.closed)?;
        queue.taken.insert(job.pos);
        Some(job)
    }

    fn lock(&self) -> MutexGuard<'_, JobQueue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
